"""Retreats (5.3.5), Naval Evacuation (14.8) and advances (5.3.7)."""

from tkenv.engine.dice import roll
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, distance
from .cities import enter
from .combat import clear_battle, eliminate_defender
from .home_defense import duties_of, is_frozen, keeps
from .lands import UK
from .marching import may_halt
from .numbering import CENTRAL_RUSSIA, NUM_HEXES
from .pieces import delay, may_act, put, reduce
from .retreat_paths import attacker_of, may_retreat_east, may_retreat_to
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_option, offer_unit, then, then_at
from .terms import ATTACKER, FIRST_PLACE, GROUND, ON_LAND, Cause, Fight, Kind, Option, Result, Step
from .territory import faction_of, may_enter
from .waters import first_canal, haven, is_at_hand, may_berth, num_havens


@kernel
def _find_refuges(board: Board, state: State, scratch: Scratch, unit: int, offering: bool) -> bool:
    """Offer the ports to which a unit could be evacuated; or else only say whether there is one."""
    origin = state.counters[unit].place
    if board.prints[unit].nation != UK or board.prints[unit].slot != GROUND or not board.hexes[origin].coastal:
        return False
    zones = board.hexes[origin].waters & (1 << first_canal(board)) - 1
    duties = duties_of(board, state, unit) if faction_of(board, state, unit) == state.phasing else 0
    for number in range(num_havens(board)):
        port = haven(board, state, number)
        if (
            port < NUM_HEXES
            and port != origin
            and board.hexes[port].waters & zones
            and may_berth(board, state, unit, port)
            and keeps(board, state, unit, duties, port)
        ):
            if not offering:
                return True
            offer_hex(scratch, port)
    return False


@kernel
def offer_retreats(board: Board, state: State, scratch: Scratch, faction: int, unit: int) -> None:
    battle, counter = state.battles[ON_LAND], state.counters[unit]
    for direction in range(DIRECTIONS):
        if may_retreat_to(board, state, battle, direction):
            offer_hex(scratch, board.hexes[battle.hex].sides[direction].to)
    if may_retreat_east(board, battle):
        offer_hex(scratch, CENTRAL_RUSSIA)
    if scratch.offers.count == 0 or (counter.fortified and not counter.reduced and battle.result == Result.DR):
        offer_option(scratch, Option.HOLD)
    for index in range(board.num_markers if board.prints[unit].nation == UK else 0):
        marker = board.markers[index]
        if (
            board.prints[marker].kind == Kind.NAVAL_EVACUATION
            and is_at_hand(board, state, marker, faction)
            and _find_refuges(board, state, scratch, unit, False)
        ):
            offer_unit(scratch, marker)


@kernel
def retreat(board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int, picked: int) -> None:
    if action >= FIRST_PLACE:
        enter(board, state, scratch, unit, picked, Cause.RETREAT)
    elif action != Option.HOLD:
        delay(board, state, scratch, picked, roll(state.dice, 6))
        then(state, Step.EVACUATE, faction, unit)
    elif state.counters[unit].reduced:
        eliminate_defender(board, state, scratch, state.battles[ON_LAND])
    else:
        reduce(state, scratch, unit)


STEPS.decision(Step.RETREAT, offer_retreats, retreat, once=True, about_unit=True)
STEPS.words(
    Step.RETREAT,
    "{unit} has lost the battle at {at}, and must retreat (5.3.5).",
    hex="Retreat to {picked}",
    hold="Stand fast and lose a step",
    unit="Play {picked}",
)


@kernel
def may_evacuate(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """In its own Operations Phase."""
    if state.counters[unit].acted or not may_act(board, state, unit) or is_frozen(board, state, unit):
        return False
    return _find_refuges(board, state, scratch, unit, False)


@kernel
def offer_evacuees(board: Board, state: State, scratch: Scratch) -> None:
    offer_option(scratch, Option.DONE)
    for unit in range(board.nations[UK].counters.start, board.nations[UK].counters.stop):
        if may_evacuate(board, state, scratch, unit):
            offer_unit(scratch, unit)


@kernel
def choose_evacuee(board: Board, state: State, scratch: Scratch, unit: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        state.counters[unit].acted = True
    else:
        state.counters[picked].acted = True
        delay(board, state, scratch, unit, roll(state.dice, 6))
        then(state, Step.EVACUATE, state.phasing, picked)


STEPS.decision(Step.EVACUEE, offer_evacuees, choose_evacuee, once=True, about_unit=True)
STEPS.words(
    Step.EVACUEE,
    "Choose a UK army on a coast to take off by sea (14.8).",
    done="Keep the marker",
    unit="Evacuate {picked}",
)


@kernel
def offer_refuges(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    _find_refuges(board, state, scratch, unit, True)


@kernel
def evacuate(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> None:
    state.counters[unit].reduced = True
    put(board, state, scratch, unit, hex_, Cause.EVACUATION)


STEPS.decision(Step.EVACUATE, offer_refuges, evacuate, once=True, about_unit=True)
STEPS.words(Step.EVACUATE, "Choose the port to which {unit} is evacuated (14.8).", hex="Land it in {picked}")


@kernel
def after_battle(board: Board, state: State, scratch: Scratch) -> None:
    """An invader that has cleared its beach must land (6.3.2.4)."""
    battle = state.battles[ON_LAND]
    hex_, unit = battle.hex, battle.forces[ATTACKER].unit
    if battle.kind != Fight.LANDING:
        then_at(state, Step.ADVANCE, state.phasing, NONE, hex_)
    else:
        won = battle.result >= Result.DR and not state.cells[hex_].army and state.activation.unit == unit
        clear_battle(battle)
        if won and may_enter(board, state, unit, hex_):
            enter(board, state, scratch, unit, hex_, Cause.LANDING)


STEPS.procedure(Step.AFTER_BATTLE, after_battle, once=True)


@kernel
def may_advance(board: Board, state: State, unit: int, hex_: int) -> bool:
    if unit == NONE or distance(board, state.counters[unit].place, hex_) != 1 or not may_act(board, state, unit):
        return False
    return not state.cells[hex_].army and may_halt(board, state, unit, duties_of(board, state, unit), hex_)


@kernel
def offer_advances(board: Board, state: State, scratch: Scratch, place: int) -> None:
    battle = state.battles[ON_LAND]
    offer_option(scratch, Option.STAY)
    for number in range(3 if battle.result >= Result.DR else 0):
        if may_advance(board, state, attacker_of(battle.forces[ATTACKER], number), place):
            offer_unit(scratch, attacker_of(battle.forces[ATTACKER], number))


@kernel
def advance(board: Board, state: State, scratch: Scratch, place: int, action: int, picked: int) -> None:
    clear_battle(state.battles[ON_LAND])
    if action != Option.STAY:
        enter(board, state, scratch, picked, place, Cause.ADVANCE)


STEPS.decision(Step.ADVANCE, offer_advances, advance, once=True, places=range(NUM_HEXES))
STEPS.words(
    Step.ADVANCE, "One attacker may advance into {place} (5.3.7).", stay="Do not advance", unit="Advance with {picked}"
)
