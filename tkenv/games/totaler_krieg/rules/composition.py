"""Which units can make up an army, a fortress or a garrison, and where (2.3.1, 2.3.2)."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied
from .board import ANY_MINOR, Board
from .geography import has_enemy_unit, in_home_country
from .numbering import POOL
from .pieces import find_kind
from .state import Scratch, State
from .terms import Kind


@kernel
def _suits_site(board: Board, state: State, unit: int, place: int) -> bool:
    """Rule 2.3.2.4."""
    printed = board.prints[unit]
    if printed.needs_no_retreat and state.displays.no_retreat == NONE:
        return False
    for index in range(printed.num_sites):
        if printed.sites[index] == place:
            return True
    for index in range(printed.num_bordering if in_home_country(board, state, printed.nation, place) else 0):
        for side in board.hexes[place].sides:
            if in_home_country(board, state, printed.bordering[index], side.to):
                return True
    return printed.num_sites + printed.num_bordering == 0


@kernel
def _has_nationality(board: Board, state: State, whole: int, step: int, part: int) -> bool:
    """Whether a unit is of the nation that a step calls for (2.3, 13.8.3)."""
    printed, nation = board.prints[whole], state.counters[part].nation
    if printed.partner == ANY_MINOR and step == 1:
        return not board.countries[nation].major
    if printed.partner >= 0 and step > 0:
        return nation == printed.partner or (step == 2 and nation == printed.nation)
    return nation == printed.nation


@kernel
def fits_step(board: Board, state: State, whole: int, step: int, part: int) -> bool:
    """Whether a unit on the map can become the step with this index of another counter."""
    printed, piece, counter = board.prints[whole], board.prints[part], state.counters[part]
    if counter.steps != 1 or counter.kind != printed.parts[step] or counter.faction != state.phasing:
        return False
    if part == whole or (step == 0 and printed.needs_model != NONE and piece.model != printed.needs_model):
        return False
    return _has_nationality(board, state, whole, step, part) and not piece.garrison and (piece.ss or not printed.ss)


@kernel
def has_part(board: Board, state: State, scratch: Scratch, whole: int, step: int, base: int) -> bool:
    """Whether a unit stacked with `base` fits that step, and both may combine where they are (2.3.1.2)."""
    place = state.counters[base].place
    part = state.cells[place].first
    while part != NONE:
        fits = part != base and fits_step(board, state, whole, step, part)
        if fits and (
            state.counters[part].nation == state.counters[base].nation or is_supplied(board, state, scratch, part)
        ):
            break
        part = state.counters[part].next
    if part == NONE or has_enemy_unit(state, state.counters[base].faction, place):
        return False
    return is_supplied(board, state, scratch, base)


@kernel
def may_found(board: Board, state: State, scratch: Scratch, whole: int, unit: int) -> bool:
    """Whether the unit can be the first step of a two-step counter from the Force Pool."""
    place = state.counters[unit].place
    return (
        place < POOL
        and fits_step(board, state, whole, 0, unit)
        and _suits_site(board, state, whole, place)
        and has_part(board, state, scratch, whole, 1, unit)
    )


@kernel
def may_fortify(board: Board, state: State, whole: int, unit: int) -> bool:
    """Whether the unit can become this fortress or garrison from the Force Pool (2.3.2.1, 2.3.2.3)."""
    printed, counter = board.prints[whole], state.counters[unit]
    if counter.nation != printed.nation or counter.steps != 1 or not board.hexes[counter.place].land:
        return False
    if (counter.kind != Kind.INFANTRY and counter.kind != Kind.ARMOR) or (printed.ss and not board.prints[unit].ss):
        return False
    if state.counters[whole].kind == Kind.FORTRESS:
        free = find_kind(state, counter.place, Kind.FORTRESS) == NONE
    else:
        free = not board.prints[unit].garrison
    return free and _suits_site(board, state, whole, counter.place)


@kernel
def built_one(board: Board, state: State, whole: int) -> bool:
    """Whether a fortress of this model has been built in this segment (2.3.2.4)."""
    model = unit = board.prints[whole].model
    while unit != NONE and not (state.counters[unit].acted and board.prints[unit].model == model):
        unit = board.prints[unit].next_of_nation
    return unit != NONE
