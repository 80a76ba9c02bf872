"""The moves of land units in the Movement Phase (12.0)."""

from tkenv.engine.agenda import Frame, pop, push
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel

from .board import Board, is_land
from .marching import allowance, find_moves, follow_path, is_garrisoning, may_stop
from .nations import faction_of, foes_of, is_friendly
from .numbering import AMERICA, NOWHERE, TRANSFER_BOX
from .pieces import enter, is_mobile
from .stacking import fits
from .state import Scratch, State, note_departure
from .steps import STEPS, offer_hex, offer_option, offer_unit, then, then_for
from .terms import ALLIES, FIRST_PLACE, Cause, Mode, Option, Step


@kernel
def may_march(board: Board, state: State, faction: int, unit: int) -> bool:
    counter = state.counters[unit]
    ready = not counter.asked and counter.place != AMERICA and faction_of(state, unit) == faction
    return ready and is_mobile(board, state, unit)


@kernel
def next_mover(board: Board, state: State, frame: Frame, faction: int) -> None:
    if state.notes.alarm:
        then(state, Step.UPKEEP, faction)
        return
    for unit in members(state.troops, max(frame.unit, 0)):
        if may_march(board, state, faction, unit):
            frame.unit = unit
            state.counters[unit].asked = True
            then_for(state, Step.MOVE, faction, unit)
            return
    pop(state.agenda)


@kernel
def offer_ferries(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """Between the Transfer Box and Suez or Basra, without a fleet (12.2.3)."""
    counter, allied = state.counters[unit], min(faction_of(state, unit), 1) == ALLIES
    if allied and not state.notes.ferried:
        for port in (board.at.suez, board.at.basra):
            to = port if counter.place == TRANSFER_BOX else TRANSFER_BOX
            usable = is_friendly(state, counter.nation, port) and board.in_play >> board.hexes[port].area & 1
            if usable and (counter.place == port or to == port) and fits(board, state, unit, to):
                offer_hex(scratch, to)


@kernel
def search_moves(board: Board, state: State, scratch: Scratch, frame: Frame) -> int:
    """Returns its movement points. A unit that goes step by step has those that are left in the frame's amount."""
    unit, under_way = int(frame.unit), state.counters[frame.unit].moved
    points = frame.amount if under_way else allowance(board, state, scratch, unit)
    also = 1 << state.notes.annexing if frame.mode == Mode.ANNEXING else 0
    find_moves(board, state, scratch, unit, points, not under_way, also)
    return points


@kernel
def _may_pass(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> bool:
    """Whether it could stop there, or just beyond."""
    found = may_stop(board, state, unit, hex_)
    for edge in board.hexes[hex_].sides:
        onward = scratch.search.nodes[edge.to].search == scratch.search.number and scratch.came_from[edge.to] == hex_
        found = found or (onward and is_land(edge) and may_stop(board, state, unit, edge.to))
    return found


@kernel
def _has_other_mover(board: Board, state: State, faction: int, unit: int) -> bool:
    for other in members(state.troops, unit):
        if may_march(board, state, faction, other):
            return True
    return False


@kernel
def offer_moves(board: Board, state: State, scratch: Scratch, frame: Frame, faction: int, unit: int) -> None:
    place, search, far = int(state.counters[unit].place), scratch.search, False
    search_moves(board, state, scratch, frame)
    area = board.hexes[place].area if is_garrisoning(board, state, unit) else 0
    area = state.notes.annexing if frame.mode == Mode.ANNEXING else area
    for index in range(1, search.count):
        hex_ = int(search.reached[index])
        if area == 0 or board.hexes[hex_].area == area:
            if frame.mode == Mode.STEPWISE:
                if scratch.came_from[hex_] == place and _may_pass(board, state, scratch, unit, hex_):
                    offer_hex(scratch, hex_)
            elif fits(board, state, unit, hex_) if frame.mode == Mode.ANNEXING else may_stop(board, state, unit, hex_):
                offer_hex(scratch, hex_)
                far |= scratch.came_from[hex_] != place
    if frame.mode == Mode.ANNEXING:
        return
    if frame.mode != Mode.STEPWISE:
        offer_ferries(board, state, scratch, unit)
    in_zone = state.cells[place].zones & foes_of(state, unit) != 0  # a friend may yet open a way out (6.2)
    if scratch.offers.count == 0 and not (in_zone and frame.mode == Mode.PLAIN):
        return
    if not state.counters[unit].moved or may_stop(board, state, unit, place):
        offer_option(scratch, Option.STAY)
    if far:
        offer_option(scratch, Option.STEP_BY_STEP)
    if frame.mode == Mode.PLAIN and _has_other_mover(board, state, faction, unit):
        offer_option(scratch, Option.ANOTHER_UNIT)


@kernel
def move(board: Board, state: State, scratch: Scratch, frame: Frame, faction: int, action: int, hex_: int) -> None:
    unit, mode = int(frame.unit), int(frame.mode)
    counter = state.counters[unit]
    if action == Option.STEP_BY_STEP:
        frame.mode = Mode.STEPWISE
        return
    if action < FIRST_PLACE:
        pop(state.agenda)
        if action == Option.ANOTHER_UNIT:
            counter.asked = False
            then_for(state, Step.CHOOSE_UNIT, faction, unit)
        return
    points = 0
    if not counter.moved:
        note_departure(state, unit)
    if hex_ == TRANSFER_BOX or counter.place == TRANSFER_BOX:
        state.notes.ferried = True
        enter(board, state, scratch, unit, hex_, Cause.VOYAGE)
    else:
        points = search_moves(board, state, scratch, frame) - scratch.search.nodes[hex_].cost
        follow_path(board, state, scratch, unit, hex_)
    counter.moved = counter.asked = True
    counter.pinned |= mode == Mode.ANNEXING
    pop(state.agenda)
    if mode == Mode.STEPWISE and points > 0 and not state.cells[hex_].zones & state.relations[counter.nation].foes:
        push(state.agenda, Step.MOVE, faction, unit, NOWHERE, points, mode)


STEPS.procedure(Step.NEXT_MOVER, next_mover)
STEPS.decision(Step.MOVE, offer_moves, move, about_unit=True)
STEPS.words(
    Step.MOVE,
    "Move {unit}, which is at {at} (12.0).",
    hex="Move to {picked}",
    stay="Stay",
    another_unit="Move another unit first",
    step_by_step="Choose its way hex by hex",
)


@kernel
def offer_movers(board: Board, state: State, scratch: Scratch, faction: int, unit: int) -> None:
    for other in members(state.troops):
        if other != unit and may_march(board, state, faction, other):
            offer_unit(scratch, other)


@kernel
def choose_mover(state: State, faction: int, picked: int) -> None:
    state.counters[picked].asked = True
    push(state.agenda, Step.MOVE, faction, picked, NOWHERE, 0, Mode.CHOSEN)


STEPS.decision(Step.CHOOSE_UNIT, offer_movers, choose_mover, once=True)
STEPS.words(Step.CHOOSE_UNIT, "Choose the unit to move next (12.0).", unit="Move {picked}")
