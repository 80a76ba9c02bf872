"""The sequence of play (1.2), the weather roll (11.1) and the end of a turn (12.2)."""

from tkenv.engine.agenda import Frame
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .economy import can_pay, paymaster, produce
from .lands import USA
from .logistics import open_boxes
from .numbering import AT_HAND, ELIMINATED, FIRST_MONTH, MOBILIZATION, NOWHERE, TRACK, UPGRADES
from .pieces import take_out
from .state import PENDING, Scratch, State
from .steps import STEPS, then, then_with
from .supply import wither
from .terms import (
    AXIS,
    COLD,
    DIPLOMACY_COST,
    MILD,
    NUM_FACTIONS,
    SEVERE,
    SOVIET,
    WARM,
    WESTERN,
    Cause,
    Occasion,
    Segment,
    Step,
)
from .territory import faction_of, serves, weather_of
from .victory import check_victory

_WEST_INVADED, _EAST_INVADED = int(Occasion.WEST_INVADED), int(Occasion.EAST_INVADED)


@kernel
def _roll_sky(board: Board, state: State, climate: int) -> int:
    row = (climate * 12 + (state.turn + FIRST_MONTH) % 12) * 3 + weather_of(state, climate)
    return board.charts.skies[6 * row + roll(state.dice, 6) - 1]


@kernel
def _roll_weather(board: Board, state: State, scratch: Scratch) -> None:
    world = state.world
    if not (board.fixed_weather and state.turn == board.first_turn):
        world.cold = SEVERE if world.winter else _roll_sky(board, state, COLD)
        world.mild = _roll_sky(board, state, MILD)
        world.warm = _roll_sky(board, state, WARM)
    note(scratch.log, Cause.WEATHER, world.cold, world.mild, NOWHERE, world.warm, 0)


@kernel
def _open_diplomacy(board: Board, state: State, faction: int) -> None:
    """10.2.1"""
    payer, world = paymaster(state, faction), state.world
    talks = board.politics and (world.appeasement or world.pact or world.treaty)
    if talks and serves(state, payer, faction) and can_pay(state, payer, DIPLOMACY_COST):
        then(state, Step.DIPLOMACY, faction, NONE)


@kernel
def _open_movement(board: Board, state: State, faction: int, step: int) -> None:
    then(state, step, faction, NONE)
    if board.home_defense:
        then(state, Step.HOME_DEFENSE, faction, NONE)


@kernel
def _open_supply_check(state: State, faction: int) -> None:
    """The two invasions are performed at the end of an Axis Operations Phase: 13.3 first, unless 15.29 applies."""
    first = _WEST_INVADED if serves(state, USA, WESTERN) else _EAST_INVADED
    for occasion in (_WEST_INVADED + _EAST_INVADED - first, first):
        if faction == AXIS and state.occasions[occasion] == PENDING:
            then_with(state, Step.CONDITIONAL_EVENT, faction, occasion)
    then(state, Step.TRACE_SUPPLY, faction, NONE)
    if state.withholding:
        then(state, Step.WITHHOLD, faction, NONE)


@kernel
def open_phase(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    faction, segment = int(state.phasing), int(state.segment)
    frame.step, frame.faction = Step.CLOSE_PHASE, faction
    note(scratch.log, Cause.SEGMENT, NONE, state.turn, NONE, faction, segment)
    if segment == Segment.WEATHER:
        _roll_weather(board, state, scratch)
    elif segment == Segment.DECLARE_WAR and board.politics:
        then(state, Step.DECLARE_WAR, faction, NONE)
    elif segment == Segment.ECONOMY:
        produce(board, state, faction)
        then(state, Step.TRANSFER, faction, NONE)
    elif segment == Segment.STRATEGIC_WARFARE:
        for ally in (WESTERN, SOVIET):
            if board.seats[ally] != NONE:
                then(state, Step.STRATEGIC_COMBAT, ally, NONE)
    elif segment == Segment.STRATEGIC_MOVEMENT:
        for unit in range(board.num_counters):
            state.counters[unit].railed &= faction_of(board, state, unit) != faction
        _open_movement(board, state, faction, Step.STRATEGIC_MOVE)
    elif segment == Segment.ACTIONS:
        then(state, Step.END_ACTIONS, faction, NONE)
        _open_movement(board, state, faction, Step.ACTIVATE)
    elif segment == Segment.SUPPLY_CHECK:
        _open_supply_check(state, faction)
    elif segment == Segment.NO_SUPPLY:
        wither(board, state, scratch, faction)
        then(state, Step.DISBAND, faction, NONE)
    elif segment == Segment.REPLACEMENTS or segment == Segment.UPGRADE:
        then(state, Step.REPLACE if segment == Segment.REPLACEMENTS else Step.UPGRADE, faction, NONE)
    elif segment == Segment.MOBILIZATION:
        open_boxes(state)
        then(state, Step.MOBILIZE, faction, NONE)
    elif segment == Segment.DIPLOMACY:
        _open_diplomacy(board, state, faction)
    elif segment == Segment.VICTORY_CHECK:
        check_victory(board, state)


STEPS.procedure(Step.OPEN_PHASE, open_phase)


@kernel
def _end_turn(board: Board, state: State, scratch: Scratch) -> None:
    state.turn, state.faction_turn = state.turn + 1, state.faction_turn + 1
    open_boxes(state)
    for unit in range(board.num_counters):
        counter, model = state.counters[unit], board.prints[unit]
        counter.recalled = False
        if counter.place == TRACK and counter.due <= state.turn:
            box = AT_HAND if model.slot == NONE or model.fleeting else UPGRADES if model.upgrade else MOBILIZATION
            take_out(board, state, scratch, unit, box, Cause.DISPLAY)
        elif counter.place == ELIMINATED:
            take_out(board, state, scratch, unit, MOBILIZATION, Cause.DISPLAY)
    for track in state.tracks:
        if track.due == state.turn:
            then(state, Step.CALENDAR, AXIS, NONE)
            break


@kernel
def _next_faction(board: Board, faction: int) -> int:
    """NONE after the last."""
    for later in range(faction + 1, NUM_FACTIONS):
        if board.seats[later] != NONE:
            return later
    return NONE


@kernel
def close_phase(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """Only the Axis has the first, fourth and last phases. A faction's supply check follows its own Actions."""
    segment = int(state.segment)
    alone = segment == Segment.WEATHER or segment == Segment.STRATEGIC_WARFARE or segment == Segment.VICTORY_CHECK
    following = NONE if alone else _next_faction(board, state.phasing)
    frame.step, state.phase = Step.OPEN_PHASE, state.phase + 1
    for index in range(board.num_factories if segment == Segment.STRATEGIC_WARFARE else 0):
        state.cities[board.hexes[board.factories[index]].city].bombed = False
    if segment == Segment.ACTIONS:
        state.segment = Segment.SUPPLY_CHECK
    elif segment == Segment.VICTORY_CHECK:
        state.segment = Segment.WEATHER
        _end_turn(board, state, scratch)
    elif following == NONE:
        state.segment, state.phasing = segment + 1, AXIS
    elif segment == Segment.SUPPLY_CHECK:
        state.segment, state.phasing, state.faction_turn = Segment.ACTIONS, following, state.faction_turn + 1
    else:
        state.phasing = following


STEPS.procedure(Step.CLOSE_PHASE, close_phase)


@kernel
def clock(state: State) -> tuple[int, int]:
    """A faction turn begins with each game turn, and with each Allied Operations Phase."""
    return int(state.faction_turn), int(state.phase)
