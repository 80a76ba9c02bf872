"""Features of building units, combining them and breaking them down."""

from tkenv.engine.agenda import Frame
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.composition import fits_step, may_fortify, may_found
from ..rules.geography import has_enemy_piece
from ..rules.numbering import MAX_COUNTERS, NUM_HEXES, POOL
from ..rules.organization import can_break_down
from ..rules.pieces import find_kind
from ..rules.replacements import suits_city
from ..rules.stacking import MAX_LIMITED_STEPS, MAX_STEPS, is_overstacked
from ..rules.state import Scratch, State, stack
from ..rules.terms import FIRST_COUNTER, WESTERN, Kind, Option, Step
from .context import DecisionContext
from .fronts import appeal, is_full
from .places import NEAR
from .rows import Row
from .threats import ThreatMap


@kernel
def _is_marooned(board: Board, state: State, threats: ThreatMap, context: DecisionContext, unit: int) -> bool:
    """Whether the unit's way to a front leads over the sea. For one in the Force Pool, whether all its parts' do."""
    counter = state.counters[unit]
    if counter.faction != WESTERN:  # only the West has the shipping for whole armies
        return False
    if counter.place < POOL:
        afar = threats.spots[counter.place].enemy_distance > NEAR + 2 and counter.movement > 0
        return afar and appeal(threats.fronts, context.forces, counter.faction, counter.place, True)[1]
    part = board.countries[counter.nation].first_counter
    while part != NONE:
        other = state.counters[part]
        if other.place < NUM_HEXES and other.steps == 1 and other.next != NONE:
            near = threats.spots[other.place].enemy_distance <= NEAR + 2
            if near or not appeal(threats.fronts, context.forces, counter.faction, other.place, True)[1]:
                return False
        part = board.prints[part].next_of_nation
    return True


@kernel
def _is_just_combined(state: State, unit: int) -> bool:
    counter = state.counters[unit]
    return counter.came_from == counter.place and counter.came_in == state.turn


@kernel
def _has_partner(state: State, unit: int) -> bool:
    """Whether another one-step unit of its nation is stacked with it."""
    found = False
    for other in stack(state, state.counters[unit].place):
        counter = state.counters[other]
        found |= other != unit and counter.steps == 1 and counter.nation == state.counters[unit].nation
    return found


@kernel
def _would_be_marooned(board: Board, state: State, threats: ThreatMap, context: DecisionContext, whole: int) -> bool:
    """Whether a Western counter from the Force Pool could be built only where it would have to sail."""
    for unit in members(state.armies[WESTERN].fielded):
        founds = state.counters[unit].steps == 1 and fits_step(board, state, whole, 0, unit)
        if founds and _has_partner(state, unit) and not _is_marooned(board, state, threats, context, unit):
            return False
    return True


@kernel
def _has_room_to_split(board: Board, state: State, unit: int) -> bool:
    return not is_full(state, state.counters[unit].place) and can_break_down(board, state, unit)


@kernel
def write_organization(
    board: Board, state: State, threats: ThreatMap, context: DecisionContext, step: int, row: Row, action: int
) -> None:
    """An army that must sail has to be broken down, so to build one is to undo it."""
    sails, unit = context.sees_fronts and context.may_sail, action - FIRST_COUNTER
    if sails and row.picks_counter:
        row.overseas = _is_marooned(board, state, threats, context, unit)
    if step == Step.COMBINE or step == Step.COMBINE_PART:
        new = sails and row.in_pool and state.phasing == WESTERN
        row.undoes = row.overseas or (new and _would_be_marooned(board, state, threats, context, unit))
    elif step == Step.BREAK_DOWN:
        row.overstacks = not _has_room_to_split(board, state, unit)
        row.undoes = _is_just_combined(state, unit) or not row.overseas
    elif step == Step.REDUCE and action != Option.DONE:
        row.undoes = 1
        for army in members(state.armies[state.phasing].fielded, 0 if sails and row.detours else MAX_COUNTERS):
            marooned = state.counters[army].steps > 1 and _is_marooned(board, state, threats, context, army)
            if marooned and _has_room_to_split(board, state, army):
                row.overseas = 1
                row.undoes *= _is_just_combined(state, army)


@kernel
def _has_only_full_cities(board: Board, state: State, unit: int) -> bool:
    """Whether a replacement has Cities to arrive in, and would overstack in each."""
    found = False
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        if suits_city(board, state, unit, city) and not has_enemy_piece(state, state.counters[unit].faction, city):
            if not is_overstacked(board, state, city, unit):
                return False
            found = True
    return found


@kernel
def _would_crowd(board: Board, state: State, whole: int, part: int) -> bool:
    """Whether a counter from the Force Pool would overstack, if it were made from this unit."""
    counter, place, steps = state.counters[whole], state.counters[part].place, 0
    if place >= NUM_HEXES:
        return False
    if counter.kind != Kind.FORTRESS:
        return counter.kind == Kind.HQ and find_kind(state, place, Kind.HQ) != NONE
    for other in stack(state, place):
        steps = steps + state.counters[other].steps
    return steps - 1 + counter.steps > (MAX_LIMITED_STEPS if board.hexes[place].limited_stacking else MAX_STEPS)


@kernel
def _would_crowd_anywhere(board: Board, state: State, scratch: Scratch, whole: int, converts: bool) -> bool:
    for part in members(state.armies[state.phasing].fielded):
        if state.counters[part].steps != 1 or _would_crowd(board, state, whole, part):
            continue
        if may_fortify(board, state, whole, part) if converts else may_found(board, state, scratch, whole, part):
            return False
    return True


@kernel
def write_crowding(board: Board, state: State, scratch: Scratch, frame: Frame, row: Row, unit: int) -> None:
    """Whether picking the unit leads to an overstack that no later choice can avoid (9.1, 9.2)."""
    counter, step = state.counters[unit], frame.step
    if step == Step.TAKE_REPLACEMENT:
        few_places = board.prints[unit].colonial or not board.countries[counter.nation].major
        row.crowds = few_places and _has_only_full_cities(board, state, unit)
    elif step == Step.COMBINE or step == Step.CONVERT:
        special = counter.place == POOL and (counter.kind == Kind.HQ or counter.kind == Kind.FORTRESS)
        row.crowds = special and _would_crowd_anywhere(board, state, scratch, unit, step == Step.CONVERT)
    elif step == Step.CONVERT_FROM or (step == Step.COMBINE_PART and frame.amount == 0):
        row.crowds = _would_crowd(board, state, frame.unit, unit)
