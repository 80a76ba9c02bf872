"""Supply (10).

A line is traced afresh from the counter whenever it is needed. After the two free hexes it is a depth-first search of
the network in three layers, by what is left of the one stretch of road or Connected Strait. The search tries the way
home first, so it usually visits a dozen hexes. Traces in one series share what they learn.
"""

from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import (
    has_enemy_piece,
    in_active_enemy_country,
    in_enemy_zoc,
    in_home_country,
    weather_at,
)
from tkenv.games.totaler_krieg.rules.state import NUM_LAYERS, State, Tracer, Work
from tkenv.games.totaler_krieg.rules.terms import MAX_BOXES, NOWHERE, NUM_HEXES, Hexside, Route, Status, Weather

ROAD_UNUSED, ON_ROAD, ROAD_SPENT = range(3)


@kernel
def carries_supply(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether a supply line may be traced into the hex (10.2)."""
    land, cell = board.hexes[hex_], state.cells[hex_]
    negated = (cell.ground_faction == faction) | (cell.air_faction == faction)
    garrisoned = (cell.ground_faction == faction) | (cell.marker_faction == faction)
    needs_garrison = (land.city | (land.port != 0)) & in_active_enemy_country(board, state, faction, hex_)
    return not (
        (state.areas[land.area].status == Status.NEUTRAL)
        | has_enemy_piece(state, faction, hex_)
        | (in_enemy_zoc(state, faction, hex_) & (not negated))
        | (needs_garrison & (not garrisoned))
    )


@kernel
def is_source(board: Board, state: State, nation: int, faction: int, hex_: int) -> bool:
    """Rule 10.1. The hexes along a box count as part of it."""
    land = board.hexes[hex_]
    if land.box != NOWHERE and board.boxes[land.box - NUM_HEXES].faction == faction:
        return True
    return land.city and in_home_country(board, state, nation, hex_) and not has_enemy_piece(state, faction, hex_)


@kernel
def is_open_port(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether a Port hex is an Open Port (Glossary)."""
    cell, area = state.cells[hex_], state.areas[board.hexes[hex_].area]
    if has_enemy_piece(state, faction, hex_):
        return False
    if board.hexes[hex_].ice and weather_at(board, state, hex_) == Weather.SNOW:
        return False
    if cell.ground_faction == faction or cell.marker_faction == faction:
        return True
    return area.faction == faction and area.status == Status.ACTIVE and not area.dependent


@kernel
def _visit(tracer: Tracer, node: int, parent: int, depth: int) -> int:
    """Stack a node, unless it has been seen or is known to lead nowhere. Returns the stack's depth."""
    waypoint = tracer.waypoints[node]
    if waypoint.seen == tracer.trace or waypoint.known == -tracer.series:
        return depth
    waypoint.seen = tracer.trace
    waypoint.parent = parent
    tracer.visited[tracer.count] = node
    tracer.count += 1
    tracer.stack[depth] = node
    return depth + 1


@kernel
def _layer_after(layer: int, hexside: int, route: int) -> int:
    """The layer after following a road or railway across a hexside, or NONE if that is not allowed."""
    if hexside == Hexside.STRAIT:
        return ROAD_SPENT if layer == ROAD_UNUSED else NONE
    if route == Route.ROAD:
        return NONE if layer == ROAD_SPENT else ON_ROAD
    return ROAD_UNUSED if layer == ROAD_UNUSED else ROAD_SPENT


@kernel
def _sails_to_box(board: Board, faction: int, zones: int) -> bool:
    for index in range(MAX_BOXES):
        if board.boxes[index].faction == faction and board.boxes[index].zones & zones:
            return True
    return False


@kernel
def _succeed(tracer: Tracer, node: int) -> bool:
    """Remember that the way to this node leads to a source."""
    while node != NONE:
        tracer.waypoints[node].known = tracer.series
        node = tracer.waypoints[node].parent
    return True


@kernel
def _follow_network(board: Board, state: State, tracer: Tracer, nation: int, start: int, convoys: int) -> bool:
    faction, homeward = state.areas[nation].faction, board.homeward[nation]
    depth = _visit(tracer, start * NUM_LAYERS, NONE, 0)
    while depth > 0:
        depth -= 1
        node = tracer.stack[depth]
        here, layer = node // NUM_LAYERS, node % NUM_LAYERS
        zones = board.hexes[here].port & convoys
        sails = zones != 0 and is_open_port(board, state, faction, here)
        if is_source(board, state, nation, faction, here) or (sails and _sails_to_box(board, faction, zones)):
            return _succeed(tracer, node)
        for index in range(board.ports.count if sails else 0):
            port = board.ports.hexes[index]
            if board.hexes[port].port & zones == 0 or not is_open_port(board, state, faction, port):
                continue
            if carries_supply(board, state, faction, port):
                depth = _visit(tracer, port * NUM_LAYERS + _layer_after(layer, Hexside.OPEN, Route.RAIL), node, depth)
        floor = depth
        for exit_ in range(board.hexes[here].num_routes):
            side = board.hexes[here].sides[board.hexes[here].routes[exit_]]
            onward = _layer_after(layer, side.kind, side.route)
            if (onward == NONE) | (not carries_supply(board, state, faction, side.to)):
                continue
            if tracer.waypoints[side.to * NUM_LAYERS + onward].known == tracer.series:
                return _succeed(tracer, node)
            before, depth = depth, _visit(tracer, side.to * NUM_LAYERS + onward, node, depth)
            if depth > before > floor and homeward.at[side.to] > homeward.at[tracer.stack[before - 1] // NUM_LAYERS]:
                tracer.stack[before], tracer.stack[before - 1] = tracer.stack[before - 1], tracer.stack[before]
    return False


@kernel
def _may_start(board: Board, tracer: Tracer, hex_: int) -> bool:
    """Whether the hex is on the network or could be a source, and has not been tried in vain."""
    land, waypoint = board.hexes[hex_], tracer.waypoints[hex_ * NUM_LAYERS]
    useful = land.on_route | land.city | (land.port != 0) | (land.box != NOWHERE)
    return useful & (waypoint.seen != tracer.trace) & (waypoint.known != -tracer.series)


@kernel
def begin_series(work: Work) -> None:
    """Start a series of traces for one nation, during which nothing on the map changes."""
    work.tracer.series += 1


@kernel
def trace(board: Board, state: State, work: Work, nation: int, origin: int, overland: bool) -> bool:
    """Whether a counter of the nation would be supplied in a place, as one of a series of traces."""
    tracer, faction = work.tracer, state.areas[nation].faction
    if origin >= NUM_HEXES or tracer.waypoints[origin * NUM_LAYERS].known == tracer.series:
        return True
    convoys = 0 if overland else board.convoys[faction]
    tracer.trace += 1
    tracer.count = 0
    for first in board.hexes[origin].sides:  # in a series, the answer is usually next door
        known = tracer.waypoints[first.to * NUM_LAYERS].known == tracer.series
        if known and first.kind != Hexside.SEA and carries_supply(board, state, faction, first.to):
            return True
    if _may_start(board, tracer, origin) and _follow_network(board, state, tracer, nation, origin, convoys):
        return True
    for first in board.hexes[origin].sides:
        if first.kind == Hexside.SEA or not carries_supply(board, state, faction, first.to):
            continue
        if _may_start(board, tracer, first.to) and _follow_network(board, state, tracer, nation, first.to, convoys):
            return True
        for second in board.hexes[first.to].sides:
            open_ = _may_start(board, tracer, second.to) & (second.kind != Hexside.SEA)
            if (
                open_
                and carries_supply(board, state, faction, second.to)
                and _follow_network(board, state, tracer, nation, second.to, convoys)
            ):
                return True
    for index in range(tracer.count):
        tracer.waypoints[tracer.visited[index]].known = -tracer.series
    return False


@kernel
def is_supplied(board: Board, state: State, work: Work, unit: int) -> bool:
    begin_series(work)
    return trace(board, state, work, state.counters[unit].nation, state.counters[unit].place, False)


@kernel
def is_supplied_overland(board: Board, state: State, work: Work, unit: int) -> bool:
    begin_series(work)
    return trace(board, state, work, state.counters[unit].nation, state.counters[unit].place, True)
