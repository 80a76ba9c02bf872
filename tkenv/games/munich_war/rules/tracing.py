"""Lines of supply over land (14.1 to 14.4), traced the plain way."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.search import arrive, begin, take, was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import CLOSED, Board
from .pieces import find_in, is_mobile, movement_of
from .state import Scratch, State
from .terms import BALTIC, NORTH_SEA, Kind
from .territory import controller, is_barred, is_neutral, side_of


@kernel
def friendly_seas(board: Board, state: State, nation: int) -> int:
    """The Baltic is closed to the western navies while Germany controls Copenhagen (18.1)."""
    seas = int(board.lands[nation].seas)
    if seas & NORTH_SEA and board.copenhagen != NONE and board.germany != NONE:
        german = state.countries[board.germany].side
        if controller(state, board.copenhagen) == german:
            return seas & ~BALTIC
    return seas


@kernel
def is_source(board: Board, state: State, nation: int, hex_: int) -> bool:
    """14.2, and 16.8.2."""
    site, cell, side = board.hexes[hex_], state.cells[hex_], state.countries[nation].side
    if not (site.centre | site.port) or cell.terror:
        return False
    if site.centre and site.country == nation and cell.holder == side:
        return True
    return site.port and site.seas & friendly_seas(board, state, nation) != 0 and controller(state, hex_) == side


@kernel
def is_open(board: Board, state: State, side: int, hex_: int) -> bool:
    """Whether a line may pass through the hex (14.3)."""
    cell = state.cells[hex_]
    free = (cell.side == NONE) & (cell.zones[1 - side] == 0)
    return (cell.side == side) | (free & (not is_neutral(board, state, hex_)))


@kernel
def is_our_track(board: Board, state: State, side: int, hex_: int) -> bool:
    """14.4."""
    cell = state.cells[hex_]
    free = (cell.side == NONE) & (cell.zones[1 - side] == 0)
    return board.hexes[hex_].rail & ((cell.side == side) | (free & (cell.control == side)))


@kernel
def has_usual_line(board: Board, state: State, nation: int, hex_: int, reach: int) -> bool:
    """Follows the way that an empty map would give, which is nearly always open."""
    side, start, by_rail = state.countries[nation].side, hex_, False
    while not is_source(board, state, nation, hex_):
        direction = board.lands[nation].homeward[hex_]
        if direction == NONE or (hex_ != start and not is_open(board, state, side, hex_)):
            return False
        edge = board.hexes[hex_].sides[direction]
        if edge.rail and is_our_track(board, state, side, hex_):
            by_rail = True
        elif by_rail or reach == 0:
            return False
        else:
            reach -= 1
        hex_ = edge.to
    return not is_barred(state, side, hex_)


@kernel
def search_line(board: Board, state: State, scratch: Scratch, unit: int, hex_: int, reach: int) -> bool:
    """First overland. Every railway hex that this reaches then starts a search along the tracks."""
    search, nation, gait = scratch.tracing, board.prints[unit].nation, board.prints[unit].gait
    side = state.countries[nation].side
    begin(search)
    arrive(search, hex_, 0, True)
    while search.head != search.tail:
        here = take(search)
        cost = search.nodes[here].cost + 1
        for direction in range(DIRECTIONS if cost <= reach else 0):
            edge = board.hexes[here].sides[direction]
            if edge.costs[gait] != CLOSED and not was_reached(search, edge.to) and not is_barred(state, side, edge.to):
                if is_source(board, state, nation, edge.to):
                    return True
                if is_open(board, state, side, edge.to):
                    arrive(search, edge.to, cost, True)
    index = 0
    while index < search.count:
        here, index = int(search.reached[index]), index + 1
        for direction in range(DIRECTIONS if is_our_track(board, state, side, here) else 0):
            edge = board.hexes[here].sides[direction]
            if edge.rail and not was_reached(search, edge.to) and not is_barred(state, side, edge.to):
                if is_source(board, state, nation, edge.to):
                    return True
                arrive(search, edge.to, 0, False)
    return False


@kernel
def overland_reach(board: Board, state: State, unit: int) -> int:
    return movement_of(board, state, unit) - state.storms


@kernel
def has_own_fort(board: Board, state: State, unit: int, hex_: int) -> bool:
    ours = state.cells[hex_].side == side_of(board, state, unit)
    return ours and find_in(board, state, hex_, Kind.FORTIFICATION, board.prints[unit].nation) != NONE


@kernel
def can_trace(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> bool:
    """Whether a unit in that hex would have supply over land (14.1 to 14.4, 20b)."""
    nation, reach = board.prints[unit].nation, overland_reach(board, state, unit)
    if not is_mobile(board, unit) or has_usual_line(board, state, nation, hex_, reach):
        return True
    return has_own_fort(board, state, unit, hex_) or search_line(board, state, scratch, unit, hex_, reach)
