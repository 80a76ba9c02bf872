"""Counters and their stacks. Every change to a counter goes through `put`."""

from tkenv.engine.log import note
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.records import NONE

from .board import Board
from .numbering import ASIDE, AVAILABLE, EAST, ELIMINATED, NUM_HEXES, NUM_PLACES, SURRENDERED, UTILIZED
from .state import NEUTRAL_UNITS, Scratch, State, stack
from .terms import Cause, Kind, Status
from .territory import is_neutral, serves, side_of

LEVELS = 128  # a log entry holds the level that a counter left times this, plus the one that it came to
REDUCED, SHOWN, ALLIED_SIDE = 1, 2, 4  # the bits of its value


@kernel
def is_land(board: Board, unit: int) -> bool:
    return board.prints[unit].kind <= Kind.ANTI_AIRCRAFT


@kernel
def is_air(board: Board, unit: int) -> bool:
    return board.prints[unit].kind == Kind.AIRSTRIKE or board.prints[unit].kind == Kind.AIRLIFT


@kernel
def is_mobile(board: Board, unit: int) -> bool:
    return board.prints[unit].kind == Kind.MOBILE


@kernel
def attack_of(board: Board, state: State, unit: int) -> int:
    return board.prints[unit].faces[int(state.counters[unit].reduced)].attack


@kernel
def defence_of(board: Board, state: State, unit: int) -> int:
    return board.prints[unit].faces[int(state.counters[unit].reduced)].defence


@kernel
def movement_of(board: Board, state: State, unit: int) -> int:
    return board.prints[unit].faces[int(state.counters[unit].reduced)].movement


@kernel
def steps_of(board: Board, state: State, unit: int) -> int:
    return board.prints[unit].steps - state.counters[unit].reduced


@kernel
def land_steps(board: Board, state: State, unit: int) -> int:
    return steps_of(board, state, unit) if is_land(board, unit) and state.counters[unit].place != ELIMINATED else 0


@kernel
def is_shown(board: Board, state: State, unit: int) -> bool:
    """Whether the other side may look at it now (15). Lost units were seen to go."""
    counter, side = state.counters[unit], side_of(board, state, unit)
    if counter.veiled or side == NONE:
        return False
    if counter.place >= NUM_HEXES:
        return counter.place == ELIMINATED or counter.place == SURRENDERED
    cell = state.cells[counter.place]
    examined = (counter.fighting or counter.examined) and state.battle.declared
    return cell.top == unit or examined or cell.watched[1 - side] > 0 or not is_land(board, unit)


@kernel
def is_known(board: Board, state: State, unit: int, side: int) -> bool:
    """Whether a side may look at a counter. NONE stands for both."""
    return (side_of(board, state, unit) == side and not state.counters[unit].veiled) or is_shown(board, state, unit)


@kernel
def _report(
    board: Board, state: State, scratch: Scratch, cause: int, unit: int, origin: int, level: int, shown: bool
) -> None:
    counter = state.counters[unit]
    if shown:
        counter.seen, counter.seen_reduced = True, counter.reduced
    value = REDUCED * counter.reduced + SHOWN * shown + ALLIED_SIDE * (side_of(board, state, unit) == 1)
    note(scratch.log, cause, unit, origin, counter.place, value, level * LEVELS + counter.level)


@kernel
def show(board: Board, state: State, scratch: Scratch, unit: int, cause: int) -> None:
    _report(board, state, scratch, cause, unit, state.counters[unit].place, state.counters[unit].level, True)


@kernel
def _project(board: Board, state: State, unit: int, change: int) -> None:
    """Add or remove a unit's zone of control (10.1), or an air unit's sight (15)."""
    place, side = state.counters[unit].place, side_of(board, state, unit)
    if state.counters[unit].veiled:
        return
    if is_air(board, unit):
        state.cells[place].watched[side] += change
        for direction in range(DIRECTIONS):
            state.cells[board.hexes[place].sides[direction].to].watched[side] += change
    elif is_mobile(board, unit) and serves(board, state, unit, side):
        for direction in range(DIRECTIONS):
            edge = board.hexes[place].sides[direction]
            state.cells[edge.to].zones[side] += change * (edge.dry & (not is_neutral(board, state, edge.to)))


@kernel
def _link(board: Board, state: State, unit: int) -> None:
    """Put a counter into its stack by its level."""
    counter = state.counters[unit]
    _project(board, state, unit, 1)
    if is_land(board, unit) or counter.veiled:
        cell, country = state.cells[counter.place], state.countries[board.prints[unit].nation]
        cell.side = NEUTRAL_UNITS if country.status == Status.NEUTRAL else country.side
        above, counter.below = NONE, cell.top
        while counter.below != NONE and state.counters[counter.below].level > counter.level:
            above, counter.below = int(counter.below), state.counters[counter.below].below
        if above == NONE:
            cell.top = unit
        else:
            state.counters[above].below = unit


@kernel
def _lift(board: Board, state: State, unit: int) -> None:
    counter = state.counters[unit]
    _project(board, state, unit, -1)
    if is_land(board, unit):
        cell = state.cells[counter.place]
        above = int(cell.top)
        if above == unit:
            cell.top = counter.below
        while above != unit and above != counter.below:
            other = state.counters[above]
            other.level -= 1
            if other.below == unit:
                other.below = counter.below
            above = int(other.below)
        if cell.top == NONE:
            cell.side = NONE
    counter.below, counter.level = NONE, 0


@kernel
def _lay(board: Board, state: State, unit: int) -> None:
    """A unit goes under the mobile units that are there, and a static one to the very bottom."""
    counter = state.counters[unit]
    if is_land(board, unit):
        for other in stack(state, counter.place):
            if is_mobile(board, other) or not is_mobile(board, unit):
                state.counters[other].level += 1
            else:
                counter.level += 1
    _link(board, state, unit)


@kernel
def put(board: Board, state: State, scratch: Scratch, unit: int, place: int, reduced: bool, cause: int) -> None:
    counter = state.counters[unit]
    origin, level, shown = int(counter.place), int(counter.level), is_shown(board, state, unit)
    uncovers = origin != place and origin < NUM_HEXES and state.cells[origin].top == unit
    if origin != place:
        if origin < NUM_HEXES:
            _lift(board, state, unit)
        counter.place = place
        if place < NUM_HEXES:
            _lay(board, state, unit)
    counter.reduced = reduced
    shown |= is_shown(board, state, unit)
    if place == AVAILABLE or place == UTILIZED:
        counter.believed = place if shown or origin > UTILIZED else counter.believed
    _report(board, state, scratch, cause, unit, origin, level, shown)
    if uncovers and state.cells[origin].top != NONE:
        show(board, state, scratch, state.cells[origin].top, Cause.UNCOVERED)
    if place < NUM_HEXES:
        _look_around(board, state, scratch, unit)


@kernel
def _look_around(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """An air unit sees what lies under the enemy's stacks in and next to its hex."""
    place, enemy = state.counters[unit].place, 1 - side_of(board, state, unit)
    for direction in range(DIRECTIONS + 1 if is_air(board, unit) else 0):
        for other in stack(state, place if direction == DIRECTIONS else board.hexes[place].sides[direction].to):
            if side_of(board, state, other) == enemy and state.cells[state.counters[other].place].top != other:
                show(board, state, scratch, other, Cause.EXAMINED)


@kernel
def send(board: Board, state: State, scratch: Scratch, unit: int, place: int, cause: int) -> None:
    put(board, state, scratch, unit, place, state.counters[unit].reduced, cause)


@kernel
def reduce(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """Flip or eliminate a unit (11.17)."""
    if steps_of(board, state, unit) > 1:
        put(board, state, scratch, unit, state.counters[unit].place, True, Cause.LOSS)
    else:
        send(board, state, scratch, unit, ELIMINATED, Cause.LOSS)


@kernel
def find_in(board: Board, state: State, hex_: int, kind: int, nation: int) -> int:
    """A unit of a kind in a stack, of one nation or of any (NONE); or NONE."""
    for unit in stack(state, hex_):
        if board.prints[unit].kind == kind and (nation == NONE or board.prints[unit].nation == nation):
            return unit
    return NONE


@kernel
def has_nation(board: Board, state: State, hex_: int, nation: int) -> bool:
    for unit in stack(state, hex_):
        if board.prints[unit].nation == nation:
            return True
    return False


@kernel
def has_flak(board: Board, state: State, hex_: int) -> bool:
    for unit in stack(state, hex_):
        if board.prints[unit].flak:
            return True
    return False


@kernel
def rebuild_index(board: Board, state: State) -> None:
    """Work out the derived fields. A veiled counter stands in for any: whether a stack is mobile shows on its top."""
    for place in range(NUM_PLACES):
        cell = state.cells[place]
        cell.top = cell.side = NONE
        cell.zones[0] = cell.zones[1] = cell.watched[0] = cell.watched[1] = 0
    for unit in range(board.num_counters):
        state.counters[unit].below = NONE
    for unit in range(board.num_counters):
        if state.counters[unit].place < NUM_HEXES:
            _link(board, state, unit)


@kernel
def count_steps(board: Board, state: State, steps: Int32s) -> None:
    for unit in range(board.num_counters):
        place, side = state.counters[unit].place, side_of(board, state, unit)
        if (place <= EAST or place == ASIDE) and is_land(board, unit) and serves(board, state, unit, side):
            steps[side] += steps_of(board, state, unit)
