"""A shortcut to the destinations of most moves, which works on all the hexes around a unit at once.

`movement` holds the rules. This gives up wherever one of their special cases could arise: an overrun, a Failure, a
Truce, a landing or a box. It finds no costs. A test holds the two to the same answers.
"""

import numba

from tkenv.engine.actions import offer_bits
from tkenv.hexmap.patches import CENTRE, SIZE, Patch, centre, exceeding, north, row_of, rows_in, south, stored
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..grid import GRID
from ..rules.board import (
    AT_EDGE,
    BY_LAND,
    BY_ROUTE,
    CROSSING_ROWS,
    CROSSING_SETS,
    FIRST_Q,
    FOR_ONE,
    FOR_THREE,
    FOR_TWO,
    Board,
    Crossings,
)
from ..rules.geography import distance, in_active_enemy_country, in_enemy_zoc, may_enter, weather_at
from ..rules.limits import breaks_policy
from ..rules.movement import POINT, bars_single_hexes, overruns
from ..rules.numbering import NOWHERE
from ..rules.state import ENEMY_MARKER, ENEMY_UNIT, FRIENDLESS, ZOCS, Scratch, State
from ..rules.terms import FIRST_PLACE, MarkerKind, Segment, Weather

FASTEST = 4  # `Crossings` has no dearer hexsides than such a unit can pay for after its first
COMPILED = not numba.config.DISABLE_JIT
_WIDTH, _FIRST_ROW = len(GRID.columns), GRID.rows.start
_RIM = 1 | 1 << SIZE - 1


@kernel
def tabulated(board: Board, table: Crossings, origin: int, number: int) -> Patch:
    """One of a table's sets, around a hex."""
    hex_ = board.hexes[origin]
    return stored(table, ((hex_.q - FIRST_Q) * CROSSING_SETS + number) * CROSSING_ROWS + hex_.r - _FIRST_ROW)


@kernel
def _set(board: Board, origin: int, number: int) -> Patch:
    return tabulated(board, board.crossings, origin, number)


@kernel
def beyond(board: Board, origin: int, hexes: Patch, sides: int) -> Patch:
    """Where one step leads from these hexes, across the hexsides of one kind."""
    up = hexes & _set(board, origin, sides + 1) | (hexes & _set(board, origin, sides + 2)) >> 1
    down = hexes & _set(board, origin, sides + 4) | (hexes & _set(board, origin, sides + 5)) << 1
    along = (hexes & _set(board, origin, sides)) << 1 | (hexes & _set(board, origin, sides + 3)) >> 1
    return along | north(up) | south(down)


@kernel
def _first_in_row(board: Board, origin: int, row: int) -> int:
    """The hex of a row's lowest bit."""
    return origin + (row - CENTRE) * _WIDTH + ((board.hexes[origin].r & 1) + row - CENTRE >> 1) - CENTRE


@kernel
def hazardous(board: Board, state: State, faction: int, origin: int, hazards: int, limit: int) -> Patch:
    return exceeding(state.hazards[faction], origin, board.hexes[origin].r & 1, _WIDTH, 0, hazards, limit)


@kernel
def _is_ordinary(board: Board, state: State, unit: int) -> bool:
    counter = state.counters[unit]
    origin, faction, land = counter.place, counter.faction, board.hexes[counter.place]
    special = (not land.land) | (land.box != NOWHERE) | (counter.movement > FASTEST) | (state.red_armies > 0)
    special |= board.prints[unit].marine | bars_single_hexes(state, faction)
    for index in range(state.num_markers):
        special |= (state.markers[index].kind != MarkerKind.BLITZ) & (state.markers[index].faction == faction)
    if state.shores[faction].hex != NOWHERE:
        special |= distance(board, origin, state.counters[board.beachheads[faction]].place) <= 1
    held = (state.segment == Segment.RESERVE_MOVEMENT) | (weather_at(board, state, origin) != Weather.CLEAR)
    return not (special | (held & in_enemy_zoc(state, faction, origin)))


@kernel
def _could_overrun(board: Board, state: State, unit: int, passed: Patch) -> bool:
    """Whether a lone step stands in the open beside any of these hexes."""
    origin, faction = state.counters[unit].place, state.counters[unit].faction
    enemies = beyond(board, origin, passed, BY_LAND) & hazardous(board, state, faction, origin, ENEMY_UNIT, 0)
    rows = rows_in(enemies)
    while rows:
        first, bits = _first_in_row(board, origin, lowest_bit(rows)), row_of(enemies, lowest_bit(rows))
        rows &= rows - 1
        while bits:
            hex_ = first + lowest_bit(bits)
            bits &= bits - 1
            victim = state.cells[hex_].first
            lone = victim != NONE and state.counters[victim].steps == 1 and state.counters[victim].next == NONE
            if lone and board.hexes[hex_].shift <= 0:
                return True
    return False


@kernel
def offer_open_country(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """Offer what `find_moves` would find for a unit that has yet to move; or nothing, and return False."""
    if not COMPILED or not _is_ordinary(board, state, unit):
        return False
    counter, reserve = state.counters[unit], state.segment == Segment.RESERVE_MOVEMENT
    origin, faction, allowance, nothing = counter.place, counter.faction, POINT * counter.movement, centre(0)
    barred = hazardous(board, state, faction, origin, ENEMY_UNIT + ZOCS * reserve, 0)
    halting = hazardous(board, state, faction, origin, ENEMY_MARKER + FRIENDLESS + ZOCS, FRIENDLESS)
    known, wary, reached, passed = nothing, nothing, centre(1), centre(1)
    # Where the unit can go on from, having spent one half point less than now, two less, and so on.
    less_1, less_2, less_3, less_4, less_5, less_6 = centre(1), nothing, nothing, nothing, nothing, nothing
    for spent in range(1, allowance + 1):
        quick = beyond(board, origin, less_1, BY_ROUTE) if counter.steps == 1 else nothing
        slow = beyond(board, origin, less_2, FOR_ONE)
        if spent >= 2 * POINT:
            slow = slow | beyond(board, origin, less_4, FOR_TWO) | beyond(board, origin, less_6, FOR_THREE)
        if spent == allowance:  # one hex can always be entered (3.1)
            slow = slow | beyond(board, origin, centre(1), BY_LAND)
        while rows_in((quick | slow) & ~known):  # each area is looked at when it is first come to
            row = lowest_bit(rows_in((quick | slow) & ~known))
            hex_ = _first_in_row(board, origin, row) + lowest_bit(row_of((quick | slow) & ~known, row))
            if board.hexes[hex_].box != NOWHERE:
                return False
            area = ~exceeding(board.areas, origin, board.hexes[origin].r & 1, _WIDTH, board.areas.at[hex_], 127, 0)
            known = known | area
            if not may_enter(board, state, unit, hex_):
                barred = barred | area
            elif breaks_policy(board, state, faction, hex_):
                halting = halting | area
            elif weather_at(board, state, hex_) != Weather.CLEAR:
                halting = halting | area & hazardous(board, state, faction, origin, ZOCS, 0)
            if reserve and in_active_enemy_country(board, state, faction, hex_):
                wary = wary | area
        fresh = (quick & ~wary | slow) & ~(barred | reached)
        reached = reached | fresh
        passed = reached if spent < allowance else passed
        less_1, less_2, less_3, less_4, less_5, less_6 = fresh & ~halting, less_1, less_2, less_3, less_4, less_5
    at_rim = (rows_in(passed) & _RIM) | rows_in(passed << SIZE - 1) | rows_in(passed >> SIZE - 1)
    if at_rim or rows_in(reached & _set(board, origin, AT_EDGE)):
        return False
    if overruns(state, unit) and _could_overrun(board, state, unit, passed):
        return False
    reached = reached & ~centre(1)
    rows = rows_in(reached)
    while rows:
        row = lowest_bit(rows)
        rows &= rows - 1
        offer_bits(scratch.offers, FIRST_PLACE + _first_in_row(board, origin, row), row_of(reached, row))
    return True
