"""Which units the Home Defense policy holds where they are (10.3.1). A *duty* is one of its rules for a country."""

from tkenv.jit.kernels import kernel

from .board import Board, has, is_air, is_field
from .lands import BRITAIN, FRANCE, GERMANY, UK, USA, USSR
from .numbering import AMERICA, NORTH_ATLANTIC, NOWHERE
from .state import UNTRIGGERED, State
from .terms import GROUND, UNSUPPLIED, WESTERN, Occasion
from .territory import owner_of, serves

NUM_DUTIES = 2  # Germany has one for each front, and any other country only the first


@kernel
def quota(nation: int, duty: int, air: bool) -> int:
    if nation == GERMANY:
        return 2 if air else 3
    if duty > 0 or nation == USA:
        return 0
    if nation == USSR:
        return 2 if air else 5
    return 1 if nation == UK or not air else 0


@kernel
def satisfies(board: Board, state: State, nation: int, duty: int, place: int) -> bool:
    """Whether a unit in that place would count."""
    site, mainland = board.hexes[place], state.countries[nation].mainland
    if nation == GERMANY:
        anywhere = serves(state, USA, WESTERN) and not state.world.treaty
        at_home = has(mainland, site.area) and (anywhere or site.borders & state.fronts[duty] != 0)
        return at_home or has(state.fronts[duty], site.area)
    if nation == UK:
        return has(site.near, BRITAIN) or place == AMERICA or place == NORTH_ATLANTIC
    return site.near & mainland != 0


@kernel
def may_count(board: Board, state: State, unit: int, air: bool) -> bool:
    if state.counters[unit].place >= NOWHERE or state.counters[unit].supply == UNSUPPLIED:
        return False
    if air:
        return is_air(board, unit)
    return is_field(board, unit) if board.prints[unit].nation == GERMANY else board.prints[unit].slot == GROUND


@kernel
def surplus(board: Board, state: State, nation: int, duty: int, air: bool) -> int:
    """How many units more than its quota a country has at a duty; at most 1."""
    count, counters = -quota(nation, duty, air), board.nations[nation].counters
    for unit in range(counters.start, counters.stop):
        if count > 0:
            break
        if may_count(board, state, unit, air):
            count += satisfies(board, state, nation, duty, state.counters[unit].place)
    return count


@kernel
def duties_of(board: Board, state: State, unit: int) -> int:
    """Those that could not spare the unit, as bits."""
    nation, air, duties = board.prints[unit].nation, is_air(board, unit), 0
    for duty in range(NUM_DUTIES if board.home_defense and may_count(board, state, unit, air) else 0):
        if quota(nation, duty, air) and satisfies(board, state, nation, duty, state.counters[unit].place):
            duties |= (surplus(board, state, nation, duty, air) <= 0) << duty
    return duties


@kernel
def keeps(board: Board, state: State, unit: int, duties: int, place: int) -> bool:
    """Whether the unit would still satisfy these duties in that place."""
    for duty in range(NUM_DUTIES if duties else 0):
        if has(duties, duty) and not satisfies(board, state, board.prints[unit].nation, duty, place):
            return False
    return True


@kernel
def _is_awaited(state: State, occasion: int) -> bool:
    return state.occasions[occasion] == UNTRIGGERED


@kernel
def is_frozen(board: Board, state: State, unit: int) -> bool:
    """Whether it may not move at all before some Conditional Event."""
    nation, counter = board.prints[unit].nation, state.counters[unit]
    if not board.home_defense:
        return False
    if nation == UK:
        abroad = owner_of(board, state, counter.place) == UK and state.areas[board.hexes[counter.place].area].overseas
        return (
            abroad and _is_awaited(state, Occasion.WEST_INVADED) and _is_awaited(state, Occasion.MEDITERRANEAN_CRISIS)
        )
    if nation == FRANCE:
        return counter.fortified and _is_awaited(state, Occasion.WEST_INVADED)
    return nation == USSR and counter.fortified and _is_awaited(state, Occasion.EAST_INVADED)
