"""Air Bases and ranges (11.1, 23.8). The engine finds each flight a base, and moves others' if that makes room."""

from tkenv.hexmap.search import begin, reach, take, was_reached
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import NONE

from .board import Board, distance, has, is_ground
from .lands import UK, USA
from .nations import faction_of, is_friendly, is_home, side_of, steward_of, tech_bonus
from .numbering import ALOFT, FIRST_FRONT, FIRST_TRANSFER, NOWHERE, NUM_HEXES
from .state import Scratch, State, stack
from .strength import is_winter_war
from .supply import is_supplied
from .terms import AIRCRAFT, AXIS, Kind, Rule

FIGHTER_RANGE, BOMBER_RANGE, TO_A_BASE = 3, 5, 2


@kernel
def uses(board: Board, rule: int) -> bool:
    return has(board.options, rule)


@kernel
def air_bonus(board: Board, state: State, nation: int, target: int) -> int:
    attacking = state.nations[nation].faction == AXIS and state.side == AXIS
    return 0 if attacking and is_winter_war(board, state, target) else tech_bonus(board, state, nation, AIRCRAFT)


@kernel
def range_of(board: Board, state: State, unit: int, target: int) -> int:
    kind = board.prints[unit].kind
    bomber = kind == Kind.BOMBER or kind == Kind.BOMBER_DECOY
    return (BOMBER_RANGE if bomber else FIGHTER_RANGE) + air_bonus(board, state, state.counters[unit].nation, target)


@kernel
def is_base(board: Board, state: State, scratch: Scratch, nation: int, hex_: int) -> bool:
    on_hq = uses(board, Rule.AIR_ON_THE_MAP) and state.cells[hex_].hq
    if not (is_friendly(state, nation, hex_) and (board.hexes[hex_].city != NONE or on_hq)):
        return False
    power = steward_of(state, nation)
    partner = (UK + USA - power) if (power == UK or power == USA) else power
    if on_hq or is_home(board, state, nation, hex_) or is_home(board, state, power, hex_):
        return True
    if is_home(board, state, partner, hex_):
        return True
    for unit in stack(state, hex_):
        own = state.counters[unit].nation
        if (
            (own == nation or own == power or own == partner)
            and is_ground(board, unit)
            and is_supplied(board, state, scratch, unit)
        ):
            return True
    return False


@kernel
def is_available(state: State, unit: int) -> bool:
    """An air unit that is face down in a Front Air Box, and has not been set aside in this phase."""
    counter = state.counters[unit]
    return FIRST_FRONT <= counter.place < FIRST_TRANSFER and not (counter.shown or counter.asked)


@kernel
def front_of(state: State, unit: int) -> int:
    counter = state.counters[unit]
    return counter.place - FIRST_FRONT if FIRST_FRONT <= counter.place < FIRST_TRANSFER else counter.front


@kernel
def has_base_within(board: Board, state: State, scratch: Scratch, unit: int, target: int, most: int) -> bool:
    """However busy it is. This does not depend on what the counter is."""
    counter = state.counters[unit]
    if uses(board, Rule.AIR_ON_THE_MAP):
        return counter.field < NUM_HEXES and distance(board, counter.field, target) <= most
    for base in board.near[target].hexes:
        if base == NOWHERE or distance(board, base, target) > most:
            break
        if board.hexes[base].front == front_of(state, unit) and is_base(board, state, scratch, counter.nation, base):
            return True
    return False


@kernel
def _has_room(state: State, side: int, base: int) -> bool:
    flights = 0
    for unit in members(state.planes):
        flights += state.counters[unit].base == base and side_of(state, unit) == side
    return flights < TO_A_BASE


@kernel
def _try_bases(board: Board, state: State, scratch: Scratch, unit: int, target: int) -> int:
    """Returns a base of its own that has room. Those that have none are queued, with the unit that wants them."""
    most, front, nation = range_of(board, state, unit, target), front_of(state, unit), state.counters[unit].nation
    for base in board.near[target].hexes:
        if base == NOWHERE or distance(board, base, target) > most:
            break
        if (
            board.hexes[base].front == front
            and not was_reached(scratch.search, base)
            and is_base(board, state, scratch, nation, base)
        ):
            scratch.came_from[base] = unit
            if _has_room(state, side_of(state, unit), base):
                return base
            reach(scratch.search, base, 0)
    return NONE


@large_kernel
def find_base(board: Board, state: State, scratch: Scratch, unit: int, target: int) -> int:
    """A base with room, from which a chain of flights changing bases would let this one fly; or NONE."""
    if uses(board, Rule.AIR_ON_THE_MAP):
        near = has_base_within(board, state, scratch, unit, target, range_of(board, state, unit, target))
        return state.counters[unit].field if near else NONE
    begin(scratch.search)
    found = _try_bases(board, state, scratch, unit, target)
    while found == NONE:
        busy = take(scratch.search)
        if busy == NONE:
            break
        for other in stack(state, ALOFT):
            if (
                found == NONE
                and state.counters[other].base == busy
                and faction_of(state, other) == faction_of(state, unit)
            ):
                found = _try_bases(board, state, scratch, other, state.counters[other].aim)
    return found


@kernel
def assign_base(board: Board, state: State, scratch: Scratch, unit: int, target: int) -> None:
    base = find_base(board, state, scratch, unit, target)
    while base != NONE:
        flight = unit if uses(board, Rule.AIR_ON_THE_MAP) else scratch.came_from[base]
        freed, state.counters[flight].base = state.counters[flight].base, base
        base = NONE if flight == unit else freed


@kernel
def has_field(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> bool:
    """23.8: whether the unit could stand there."""
    others = 0
    for other in members(state.planes):
        others += other != unit and state.counters[other].field == hex_
    room = TO_A_BASE if board.hexes[hex_].city != NONE else 1
    return others < room and is_base(board, state, scratch, state.counters[unit].nation, hex_)
