"""Where a unit can go by land: across country, by road and by rail (8, 10.3)."""

from typing import Any

from tkenv.engine.words import word
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.search import arrive, begin, take, was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import CLOSED, Board, Side, home_of
from .numbering import EAST, NUM_HEXES
from .pieces import movement_of, send
from .stacking import has_other_nation
from .state import Scratch, State
from .steps import offer_hex
from .terms import ALPINE, MECHANIZED, POINT, Terrain
from .territory import closed_countries, in_enemy_zoc, is_barred, neutral_countries, side_of, tread


def cost_of(charts: Any, board: Board, edge: Side, gait: int, storms: bool) -> int:
    """Of crossing a hexside (8.4, 8.5, 19 and 20d). The board is built with these."""
    site, column = board.hexes[edge.to], "mechanized" if gait == MECHANIZED else "foot"
    muddy = storms and site.country == board.russia
    if not edge.dry or (site.terrain == Terrain.MOUNTAIN and gait != ALPINE and not edge.rail):
        return CLOSED
    if edge.rail:
        return POINT if muddy else POINT // 2
    costs = {str(name): getattr(cost, column) for name, cost in charts.terrain.items()}
    cost: int = 2 if muddy and site.terrain in (Terrain.CLEAR, Terrain.FOREST) else costs[word(Terrain(site.terrain))]
    return POINT * (cost + edge.river * int(getattr(charts.river, column)))


@kernel
def allowance(board: Board, state: State, unit: int, supplied: bool) -> int:
    """In halves. Out of supply it is halved, and rounded up (14.6)."""
    factor = movement_of(board, state, unit)
    return POINT * (factor if supplied else (factor + 1) // 2)


@kernel
def gait_of(board: Board, state: State, unit: int) -> int:
    """Which of a hexside's costs the unit pays."""
    return board.prints[unit].gait + 3 * state.storms


@kernel
def is_defended(board: Board, state: State, side: int, hex_: int) -> bool:
    """Whether a hex has entrenchments that are not the side's own."""
    return board.hexes[hex_].entrenchment & (state.countries[board.hexes[hex_].country].side != side)


@kernel
def step_cost(edge: Side, gait: int, defended: bool) -> int:
    """A defended hex costs a point more, except by road."""
    return edge.costs[gait] + POINT * (defended & (not edge.rail))


@kernel
def spread(board: Board, state: State, scratch: Scratch, unit: int, points: int, fresh: bool, goal: int) -> None:
    """Search the hexes that a unit can reach, and leave its trail. One that is `fresh` has not begun to move.

    The search ends early when it comes to `goal` at the cost that the trail has for it; EDGE is never come to.
    An invasion interrupts a move, since it brings zones of control to life.
    """
    search, nation, start = scratch.search, int(board.prints[unit].nation), int(state.counters[unit].place)
    side, gait, least = state.countries[nation].side, gait_of(board, state, unit), state.trail.ways[goal].cost
    neutral = neutral_countries(board, state)
    engaged, closed = in_enemy_zoc(state, side, start), closed_countries(board, nation, neutral)
    begin(search)
    arrive(search, start, 0, True)
    while search.head != search.tail and not (was_reached(search, goal) and search.nodes[goal].cost == least):
        here = take(search)
        spent, first = search.nodes[here].cost, here == start
        limit = CLOSED - 1 if first and fresh else points  # 8.3
        for direction in range(DIRECTIONS):
            edge = board.hexes[here].sides[direction]
            to, cost = edge.to, spent + step_cost(edge, gait, is_defended(board, state, side, edge.to))
            site, cell, node = board.hexes[to], state.cells[to], search.nodes[to]
            zoc, better = cell.zones[1 - side] > 0, (node.search != search.number) | (cost < node.cost)
            barred = (closed >> site.country & 1 == 1) | ((cell.side != NONE) & (cell.side != side))
            if better & (cost <= limit) & (not (barred | (first & engaged & zoc))):
                state.trail.ways[to].side, state.trail.ways[to].cost = direction, cost
                arrive(search, to, cost, (cost < points) & (not zoc) & (neutral >> site.country & 1 == 0))


@kernel
def retrace(board: Board, state: State, scratch: Scratch, start: int, hex_: int) -> None:
    """Turn the trail to a hex into a way to `walk`."""
    while hex_ != start:
        back = (state.trail.ways[hex_].side + DIRECTIONS // 2) % DIRECTIONS
        scratch.came_from[hex_] = board.hexes[hex_].sides[back].to
        hex_ = scratch.came_from[hex_]


@kernel
def may_entrain(board: Board, state: State, unit: int) -> bool:
    """Supply aside (8.6, 8.6.2)."""
    nation, place = board.prints[unit].nation, state.counters[unit].place
    on_track = place == EAST or (board.hexes[place].rail and home_of(board, place) == nation)
    return on_track and state.countries[nation].railed < board.lands[nation].rail


@kernel
def ride(board: Board, state: State, scratch: Scratch, unit: int, most: int) -> bool:
    """Search the hexes that a unit can reach by rail, until `most` are found. Returns whether it can leave the map."""
    search, nation, start = scratch.search, int(board.prints[unit].nation), int(state.counters[unit].place)
    side, leaves = state.countries[nation].side, False
    begin(search)
    arrive(search, start, 0, start != EAST)
    for index in range(board.num_sites if start == EAST else 0):
        hex_ = board.sites[index]
        if board.hexes[hex_].rail_exit and not is_barred(state, side, hex_):
            scratch.came_from[hex_] = start
            arrive(search, hex_, 1, not in_enemy_zoc(state, side, hex_))
    while search.count <= most and search.head != search.tail:
        here = take(search)
        leaves |= board.hexes[here].rail_exit and start != EAST and nation == board.russia
        for direction in range(DIRECTIONS):
            edge = board.hexes[here].sides[direction]
            if edge.rail and home_of(board, edge.to) == nation and not was_reached(search, edge.to):
                zoc = in_enemy_zoc(state, side, edge.to)
                if not is_barred(state, side, edge.to) and not (zoc and in_enemy_zoc(state, side, here)):
                    scratch.came_from[edge.to] = here
                    arrive(search, edge.to, search.nodes[here].cost + 1, not zoc)
    return leaves


@kernel
def offer_found(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """The hexes of the last search, but for the unit's own and those with another nation's units (8.2)."""
    for index in range(1, scratch.search.count):
        hex_ = scratch.search.reached[index]
        if state.cells[hex_].top == NONE or not has_other_nation(board, state, hex_, board.prints[unit].nation):
            offer_hex(scratch, hex_)


@kernel
def walk(board: Board, state: State, scratch: Scratch, unit: int, goal: int, cause: int) -> None:
    """Take a unit along the last search's way to `goal`, and the hexes on it with it (2.3)."""
    side, start, length = side_of(board, state, unit), int(state.counters[unit].place), 0
    hex_ = goal
    while hex_ != start:
        scratch.path[length], length, hex_ = hex_, length + 1, int(scratch.came_from[hex_])
    if start < NUM_HEXES:
        tread(board, state, scratch, side, start)
    for index in range(length - 1, -1, -1):
        tread(board, state, scratch, side, scratch.path[index])
    send(board, state, scratch, unit, goal, cause)
