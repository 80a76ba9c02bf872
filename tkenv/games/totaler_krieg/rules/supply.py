"""Supply (10).

A line is traced afresh from the counter whenever it is needed. After the two free hexes it is a depth-first search of
the network in three layers, by what is left of the one stretch of road or Connected Strait. The search tries the way
home first, so it usually visits a dozen hexes. Traces in one series share what they learn. A Naval Zone is one node,
under the number of its Convoys Box, so its ports are listed once and only when the land has failed.
"""

from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.core.search import lowest_bit
from tkenv.games.totaler_krieg.rules.board import Board, Side
from tkenv.games.totaler_krieg.rules.geography import (
    controller,
    has_enemy_piece,
    in_active_enemy_country,
    in_enemy_zoc,
    in_home_country,
    is_enemy,
    is_neutral,
)
from tkenv.games.totaler_krieg.rules.ports import (
    CERTAIN,
    PRESUMED,
    SURVEY_LAYER,
    SURVEYED,
    box_zones,
    is_beachhead,
    open_zones,
    patrolled_zones,
    policy_permits,
    port_garrison,
    port_zones,
    rarity_owner,
)
from tkenv.games.totaler_krieg.rules.state import NUM_LAYERS, State, Tracer, Work
from tkenv.games.totaler_krieg.rules.terms import (
    CONVOYS,
    NOWHERE,
    NUM_FACTIONS,
    NUM_HEXES,
    Hexside,
    Kind,
    Route,
    Status,
)

ROAD_UNUSED, ON_ROAD, ROAD_SPENT = range(3)
OVERLAND = NONE  # in place of a survey of Naval Bases: the line may not cross the sea


@kernel
def _markers_let_pass(board: Board, state: State, faction: int, hex_: int) -> bool:
    """The limits that a Partisan Base, a Beachhead or a marker that gives control can change."""
    land, partisans = board.hexes[hex_], rarity_owner(board, state, hex_, Kind.PARTISAN_BASE)
    if is_neutral(board, state, hex_) or (is_enemy(partisans, faction) and state.cells[hex_].ground_faction != faction):
        return False
    needs_control = (land.city or land.port != 0) and in_active_enemy_country(board, state, faction, hex_)
    return not needs_control or controller(board, state, hex_) == faction


@kernel
def carries_supply(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether a supply line may be traced into the hex, Policies aside (10.2)."""
    land, cell = board.hexes[hex_], state.cells[hex_]
    negated = (cell.ground_faction == faction) | (cell.air_faction == faction) | (cell.airdrop_faction == faction)
    blocked = has_enemy_piece(state, faction, hex_) | (in_enemy_zoc(state, faction, hex_) & (not negated))
    if cell.rarities:
        return not blocked and _markers_let_pass(board, state, faction, hex_)
    garrisoned = (cell.ground_faction == faction) | (cell.marker_faction == faction)
    needs_garrison = (land.city | (land.port != 0)) & in_active_enemy_country(board, state, faction, hex_)
    return not (blocked | (state.areas[land.area].status == Status.NEUTRAL) | (needs_garrison & (not garrisoned)))


@kernel
def _carries(board: Board, state: State, nation: int, hex_: int) -> bool:
    if board.political and board.hexes[hex_].land and not policy_permits(state, nation, board.hexes[hex_].area):
        return False
    return carries_supply(board, state, state.areas[nation].faction, hex_)


@kernel
def _crosses(board: Board, state: State, hex_: int, side: Side) -> bool:
    """An All-Sea hexside stops a line unless it is part of a Beachhead's hex."""
    return side.kind != Hexside.SEA or is_beachhead(board, state, hex_) or is_beachhead(board, state, side.to)


@kernel
def is_source(board: Board, state: State, nation: int, faction: int, hex_: int) -> bool:
    """Rule 10.1. The hexes along a box count as part of it. With NONE for the nation, only a box will do."""
    land = board.hexes[hex_]
    if land.box != NOWHERE and board.boxes[land.box - NUM_HEXES].faction == faction:
        return True
    if not (land.city or state.cells[hex_].rarities > 0) or nation == NONE:
        return False
    if not in_home_country(board, state, nation, hex_) or has_enemy_piece(state, faction, hex_):
        return False
    return land.city or (
        not board.countries[nation].major and rarity_owner(board, state, hex_, Kind.PARTISAN_BASE) == faction
    )


@kernel
def _supply_lanes(board: Board, state: State, nation: int, zones: int) -> int:
    """Those of these Naval Zones that have a Supply Convoy which the nation may use."""
    faction = state.areas[nation].faction
    lanes = zones & board.convoys[faction]
    zones &= ~lanes
    while zones:
        zone = lowest_bit(zones)
        zones &= zones - 1
        for index in range(board.supports.count if state.zones[zone].supply[faction] else 0):
            convoy = state.counters[board.supports.units[index]]
            if convoy.place == CONVOYS + zone and convoy.kind == Kind.SUPPLY_CONVOY and convoy.faction == faction:
                lanes |= policy_permits(state, nation, convoy.nation) << zone
    return lanes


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
def _succeed(tracer: Tracer, node: int) -> bool:
    """Remember that the way to this node leads to a source."""
    while node != NONE:
        tracer.waypoints[node].known = tracer.series
        node = tracer.waypoints[node].parent
    return True


@kernel
def _cross_zone(board: Board, state: State, tracer: Tracer, nation: int, node: int, depth: int, survey: int) -> int:
    """Stack the Open Ports of a Naval Zone, as reached from the port that led to it. Returns the stack's depth."""
    faction, zone = state.areas[nation].faction, 1 << (node // NUM_LAYERS - CONVOYS)
    for index in range(board.ports.count):
        port = board.ports.hexes[index]
        if board.hexes[port].port & zone == 0 or open_zones(board, state, tracer, faction, port, survey) & zone == 0:
            continue
        if _carries(board, state, nation, port):
            depth = _visit(tracer, port * NUM_LAYERS + node % NUM_LAYERS, tracer.waypoints[node].parent, depth)
    return depth


@kernel
def _follow_network(
    board: Board, state: State, tracer: Tracer, nation: int, home: int, start: int, survey: int
) -> bool:
    faction, homeward = state.areas[nation].faction, board.homeward[nation]
    depth = _visit(tracer, start * NUM_LAYERS, NONE, 0)
    while depth > 0:
        depth -= 1
        node = tracer.stack[depth]
        here, layer = node // NUM_LAYERS, node % NUM_LAYERS
        if here >= CONVOYS:
            depth = _cross_zone(board, state, tracer, nation, node, depth, survey)
            continue
        if is_source(board, state, home, faction, here):
            return _succeed(tracer, node)
        zones = 0 if survey == OVERLAND else port_zones(board, state, here)
        zones = _supply_lanes(board, state, nation, zones) if zones else 0
        zones = zones & open_zones(board, state, tracer, faction, here, survey) if zones else 0
        if zones and zones & box_zones(board, faction):
            return _succeed(tracer, node)
        while zones:
            afloat = (CONVOYS + lowest_bit(zones)) * NUM_LAYERS + _layer_after(layer, Hexside.OPEN, Route.RAIL)
            depth = _visit(tracer, afloat, node, depth)
            zones &= zones - 1
        floor = depth
        for exit_ in range(board.hexes[here].num_routes):
            side = board.hexes[here].sides[board.hexes[here].routes[exit_]]
            onward = _layer_after(layer, side.kind, side.route)
            if (onward == NONE) | (not _carries(board, state, nation, side.to)):
                continue
            if tracer.waypoints[side.to * NUM_LAYERS + onward].known == tracer.series:
                return _succeed(tracer, node)
            before, depth = depth, _visit(tracer, side.to * NUM_LAYERS + onward, node, depth)
            if depth > before > floor and homeward.at[side.to] > homeward.at[tracer.stack[before - 1] // NUM_LAYERS]:
                tracer.stack[before], tracer.stack[before - 1] = tracer.stack[before - 1], tracer.stack[before]
    return False


@kernel
def _may_start(board: Board, state: State, tracer: Tracer, hex_: int) -> bool:
    """Whether the hex is on the network or could be a source, and has not been tried in vain."""
    land, waypoint = board.hexes[hex_], tracer.waypoints[hex_ * NUM_LAYERS]
    useful = land.on_route | land.city | (land.port != 0) | (land.box != NOWHERE) | (state.cells[hex_].rarities > 0)
    return useful & (waypoint.seen != tracer.trace) & (waypoint.known != -tracer.series)


@kernel
def _search(board: Board, state: State, tracer: Tracer, nation: int, home: int, origin: int, survey: int) -> bool:
    """Look for a line to a box, or to a source in the country `home`."""
    if origin >= NUM_HEXES or tracer.waypoints[origin * NUM_LAYERS].known == tracer.series:
        return True
    tracer.trace += 1
    tracer.count = 0
    for first in board.hexes[origin].sides:  # in a series, the answer is usually next door
        known = tracer.waypoints[first.to * NUM_LAYERS].known == tracer.series
        if known and first.kind != Hexside.SEA and _carries(board, state, nation, first.to):
            return True
    if _may_start(board, state, tracer, origin) and _follow_network(board, state, tracer, nation, home, origin, survey):
        return True
    for first in board.hexes[origin].sides:
        near = first.to
        if not _crosses(board, state, origin, first) or not _carries(board, state, nation, near):
            continue
        if _may_start(board, state, tracer, near) and _follow_network(board, state, tracer, nation, home, near, survey):
            return True
        for second in board.hexes[near].sides:
            if (
                _may_start(board, state, tracer, second.to)
                and _crosses(board, state, near, second)
                and _carries(board, state, nation, second.to)
                and _follow_network(board, state, tracer, nation, home, second.to, survey)
            ):
                return True
    for index in range(tracer.count):
        tracer.waypoints[tracer.visited[index]].known = -tracer.series
    return False


@kernel
def _garrison_is_supplied(board: Board, state: State, tracer: Tracer, port: int, survey: int) -> bool:
    cell = state.cells[port]
    unit = cell.first if cell.marker == NONE else cell.marker
    while unit != NONE:
        counter, lines = state.counters[unit], 0
        for nation in (counter.nation, counter.partner):
            tracer.series += 1
            lines += _search(board, state, tracer, nation, nation, port, survey)
        if lines == 2:
            return True
        unit = cell.first if unit == cell.marker else counter.next
    return False


@kernel
def survey_bases(board: Board, state: State, tracer: Tracer) -> None:
    """Find the Naval Bases of every faction with air On Station. Two ports that would close each other both close."""
    patrolling = 0
    for faction in range(NUM_FACTIONS):
        patrolling |= (patrolled_zones(board, state, faction) != 0) << faction
    for survey in (CERTAIN, SURVEYED):
        for index in range(board.ports.count if patrolling else 0):
            port = board.ports.hexes[index]
            verdict, owner = tracer.waypoints[port * NUM_LAYERS + SURVEY_LAYER], port_garrison(board, state, port)
            passed = verdict.parent if survey == SURVEYED else 0
            matters = owner != NONE and patrolling >> owner & 1 == 1
            if matters and (passed != 0 or _garrison_is_supplied(board, state, tracer, port, survey - 1)):
                passed |= 1 << survey
            verdict.parent = passed
    tracer.series += 1


@kernel
def _met_patrol(board: Board, state: State, tracer: Tracer, nation: int) -> bool:
    """Whether the last search came to a convoy's port in a Naval Zone where enemy air is On Station."""
    patrolled = 0
    for enemy in range(NUM_FACTIONS):
        patrolled |= 0 if enemy == state.areas[nation].faction else patrolled_zones(board, state, enemy)
    lanes = _supply_lanes(board, state, nation, patrolled)
    for index in range(tracer.count if lanes else 0):
        if port_zones(board, state, tracer.visited[index] // NUM_LAYERS) & lanes:
            return True
    return False


@kernel
def _find_line(board: Board, state: State, tracer: Tracer, nation: int, home: int, origin: int, overland: bool) -> bool:
    """Enemy Naval Bases are surveyed only when presuming them all has cut the line."""
    if _search(board, state, tracer, nation, home, origin, OVERLAND if overland else PRESUMED):
        return True
    if overland or not _met_patrol(board, state, tracer, nation):
        return False
    survey_bases(board, state, tracer)
    return _search(board, state, tracer, nation, home, origin, SURVEYED)


@kernel
def begin_series(work: Work) -> None:
    """Start a series of traces for one nation, during which nothing on the map changes."""
    work.tracer.series += 1


@kernel
def trace(board: Board, state: State, work: Work, nation: int, origin: int, overland: bool) -> bool:
    """Whether a counter of the nation would be supplied in a place, as one of a series of traces."""
    return _find_line(board, state, work.tracer, nation, nation, origin, overland)


@kernel
def is_supplied(board: Board, state: State, work: Work, unit: int) -> bool:
    """A multi-national unit needs a line for each of its nations (13.8.3)."""
    counter = state.counters[unit]
    begin_series(work)
    if counter.partner != counter.nation:
        if not trace(board, state, work, counter.partner, counter.place, False):
            return False
        begin_series(work)
    return trace(board, state, work, counter.nation, counter.place, False)


@kernel
def is_supplied_overland(board: Board, state: State, work: Work, unit: int) -> bool:
    begin_series(work)
    return trace(board, state, work, state.counters[unit].nation, state.counters[unit].place, True)


@kernel
def is_supplied_from_box(board: Board, state: State, work: Work, unit: int) -> bool:
    """Whether a line reaches a friendly Off-Map Box, and so by way of the others any of them (10.2, 14.18)."""
    begin_series(work)
    return _find_line(board, state, work.tracer, state.counters[unit].nation, NONE, state.counters[unit].place, False)
