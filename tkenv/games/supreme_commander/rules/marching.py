"""Where a land unit can go in the Movement Phase (6.1, 6.2, 12.0, 12.1)."""

from tkenv.hexmap.search import arrive, begin, reach, take, was_reached
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import NONE

from .board import FREEZING, IMPASSABLE, Board, Edge, has, is_large
from .lands import EASTERN_POLAND, USSR
from .nations import is_soviet_war, weather_at
from .numbering import SIBERIA, turn
from .pieces import enter, is_infantry, steps_of
from .stacking import has_quarters, is_legal_stack
from .state import Scratch, State
from .supply import is_supplied
from .terms import INFANTRY, MUD, SNOW, Cause

MOTORIZED_LEVEL, POLISH_GARRISON, END_OF_1939 = 4, 7, turn(3)


@kernel
def allowance(board: Board, state: State, scratch: Scratch, unit: int) -> int:
    """Its movement points (7.3, 10.3.2). It may move one hex whatever they are."""
    counter = state.counters[unit]
    motorized = state.nations[counter.nation].techs[INFANTRY].level >= MOTORIZED_LEVEL
    points = board.prints[unit].moves[counter.face] + (motorized and is_infantry(board, state, unit))
    return points if is_supplied(board, state, scratch, unit) else max(0, points - 2)


@kernel
def _fort_cost(board: Board, state: State, edge: Edge, large: bool) -> int:
    """A Fort replaces the terrain's cost (18.4)."""
    charts, weather = board.charts, weather_at(board, state, edge.to)
    river = edge.river != 0 and not (edge.river == FREEZING and weather == SNOW)
    cost = charts.fort_costs[weather] + river * charts.river_costs[weather] + edge.strait * charts.strait_costs[weather]
    return min(cost, charts.rail_costs[weather]) if edge.rail and not (large and weather == MUD) else cost


@large_kernel
def find_moves(board: Board, state: State, scratch: Scratch, unit: int, points: int, fresh: bool, also: int) -> None:
    """Reach every hex that it can enter, in `scratch.search`. A `fresh` unit has not left its hex yet.

    `also` are areas that it may enter for once.
    """
    search, start, ours = scratch.search, int(state.counters[unit].place), state.relations[state.counters[unit].nation]
    large, weather = is_large(board, unit), board.days[state.turn].weather
    gait, areas = 2 * weather + large, (ours.enters | also | 1 << board.hexes[start].area) & ~1
    strangers, foes, shuns = ~ours.friends, ours.foes, ours.shuns
    begin(search)
    reach(search, start, 0)
    for index in range(board.num_exits if start == SIBERIA else 0):
        to = board.exits[index]
        if not (state.cells[to].units & strangers or state.cells[to].zones & shuns):
            cost, scratch.came_from[to] = board.charts.terrain_costs[8 * weather + board.hexes[to].terrain], start
            arrive(search, to, cost, cost < points and state.cells[to].zones & foes == 0)
    here = take(search)
    while here != NONE:
        spent = int(search.nodes[here].cost)
        most = IMPASSABLE - 1 if fresh and here == start else points
        tied = state.cells[here].zones & foes != 0
        for edge in board.hexes[here].sides:
            cell, cost = state.cells[edge.to], spent + edge.costs[gait]
            if cell.fort and cost < IMPASSABLE:
                cost = spent + _fort_cost(board, state, edge, large)
            if cost <= most and not (was_reached(search, edge.to) and search.nodes[edge.to].cost <= cost):
                stops = cell.zones & foes != 0
                barred = (cell.units & strangers | cell.zones & shuns != 0) | (stops & tied & (cell.units == 0))
                if has(areas, board.hexes[edge.to].area) and not barred:
                    scratch.came_from[edge.to] = here
                    arrive(search, edge.to, cost, (not stops) & (cost < points))
        here = take(search)


@kernel
def steps_in_eastern_poland(board: Board, state: State) -> int:
    steps = 0
    for unit in members(state.troops):
        counter = state.counters[unit]
        if counter.nation == USSR and board.hexes[counter.place].area == EASTERN_POLAND:
            steps += steps_of(board, state, unit)
    return steps


@kernel
def is_garrisoning(board: Board, state: State, unit: int) -> bool:
    """Whether it must stay in annexed land (17.1, 17.4, 17.12, 17.13)."""
    counter = state.counters[unit]
    if counter.nation != USSR or is_soviet_war(state) or counter.pinned:
        return counter.pinned
    there = board.hexes[counter.place].area == EASTERN_POLAND and state.areas[EASTERN_POLAND].owner == USSR
    needed = there and state.turn > END_OF_1939
    return needed and steps_in_eastern_poland(board, state) - steps_of(board, state, unit) < POLISH_GARRISON


@kernel
def may_stop(board: Board, state: State, unit: int, hex_: int) -> bool:
    """It may overstack a hex from which others can still move away (6.4)."""
    roomy = state.cells[hex_].units == 0 or is_legal_stack(board, state, hex_, unit, True, True)
    return roomy and has_quarters(board, state, unit, hex_)


@kernel
def follow_path(board: Board, state: State, scratch: Scratch, unit: int, goal: int) -> None:
    """Along the way that the last search found. It takes what it passes (3.3). The log has each hex that matters."""
    path, start, ours = scratch.spots, state.counters[unit].place, state.relations[state.counters[unit].nation]
    path.count, here = 0, int(scratch.came_from[goal])
    while here != start:
        path.places[path.count], here = here, scratch.came_from[here]
        path.count += 1
    for index in range(path.count - 1, -1, -1):
        hex_ = path.places[index]
        matters = has(ours.foes, state.control[hex_]) or board.hexes[hex_].area != board.hexes[start].area
        matters |= state.cells[hex_].first != NONE and state.cells[hex_].units == 0  # something to overrun
        for edge in board.hexes[hex_].sides:
            matters |= has(ours.foes, state.control[edge.to])
        if matters:
            enter(board, state, scratch, unit, hex_, Cause.MOVE)
    enter(board, state, scratch, unit, goal, Cause.MOVE)
