"""Supply as the engine traces it. `rules.supply` states the rule, and gives the same answers.

A line is traced from the counter whenever it is needed. After the two free hexes it follows the way home if that is
open, and otherwise searches the network in three layers, by what is left of the one stretch of road or Connected
Strait. Traces in one series share what they learn. A Naval Zone is one node, under the number of its Convoys Box, so
its ports are listed once and only when the land has failed.
"""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import NONE

from ..rules.board import PLAIN, Board
from ..rules.geography import controller, in_active_enemy_country, is_enemy, is_neutral
from ..rules.numbering import CONVOYS, NOWHERE, NUM_FACTIONS, NUM_HEXES
from ..rules.ports import (
    CERTAIN,
    PRESUMED,
    SURVEY_LAYER,
    SURVEYED,
    box_zones,
    open_zones,
    patrolled_zones,
    policy_permits,
    port_garrison,
    port_zones,
    rarity_owner,
)
from ..rules.state import CLOSED, FRIENDLESS, LAYER, Scratch, State, Tracer
from ..rules.supply import OVERLAND, ROAD_UNUSED, is_source, may_cross, road_after, supply_lanes
from ..rules.terms import Hexside, Kind, Route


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
    """Whether a supply line may be traced into the hex, Policies aside (10.2).

    Up to FRIENDLESS, the hazards are either no EZOC or one that a friend negates.
    """
    hazards = state.hazards[faction].at[hex_]
    if hazards <= FRIENDLESS:
        return True
    return (hazards & ~CLOSED <= FRIENDLESS) & (state.cells[hex_].rarities > 0) and _markers_let_pass(
        board, state, faction, hex_
    )


@kernel
def _carries(board: Board, state: State, nation: int, hex_: int, area: int) -> bool:
    if board.political and area != 0 and not policy_permits(state, nation, area):
        return False
    return carries_supply(board, state, state.areas[nation].faction, hex_)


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
def _succeed(tracer: Tracer, node: int) -> bool:
    """Remember that the way to this node leads to a source."""
    tracer.end = node
    while node != NONE:
        tracer.waypoints[node].known = tracer.series
        node = tracer.waypoints[node].parent
    return True


@kernel
def _follow_way_home(board: Board, state: State, tracer: Tracer, nation: int, home: int, start: int) -> bool:
    """Try the one line that is open more often than not."""
    here, layer, parent, homeward = start, ROAD_UNUSED, NONE, board.homeward[nation]
    while True:
        node = layer * LAYER + here
        tracer.waypoints[node].parent, parent = parent, node
        if abs(tracer.waypoints[node].known) == tracer.series:
            return tracer.waypoints[node].known > 0 and _succeed(tracer, node)
        if homeward.at[here] == NONE:
            return is_source(board, state, home, state.areas[nation].faction, here) and _succeed(tracer, node)
        side = board.hexes[here].sides[homeward.at[here]]
        here, layer = side.to, road_after(layer, side.kind, side.route)
        if layer == NONE or not _carries(board, state, nation, here, side.area):
            return False


@kernel
def _cross_zone(board: Board, state: State, tracer: Tracer, nation: int, node: int, depth: int, survey: int) -> int:
    """Stack the Open Ports of a Naval Zone, as reached from the port that led to it. Returns the stack's depth."""
    faction, zone = state.areas[nation].faction, node % LAYER - CONVOYS
    for index in range(board.seas[zone].ports.count):
        port = board.seas[zone].ports.hexes[index]
        carries = _carries(board, state, nation, port, board.hexes[port].area)
        if carries and open_zones(board, state, tracer, faction, port, survey) >> zone & 1:
            depth = _visit(tracer, node - node % LAYER + port, tracer.waypoints[node].parent, depth)
    return depth


@kernel
def _search_network(
    board: Board, state: State, tracer: Tracer, nation: int, home: int, start: int, survey: int
) -> bool:
    faction, homeward = state.areas[nation].faction, board.homeward[nation]
    tracer.trace += 1
    tracer.count = 0
    depth = _visit(tracer, start, NONE, 0)
    while depth > 0:
        depth -= 1
        node = tracer.stack[depth]
        here, layer = node % LAYER, node // LAYER
        if here >= CONVOYS:
            depth = _cross_zone(board, state, tracer, nation, node, depth, survey)
            continue
        if is_source(board, state, home, faction, here):
            return _succeed(tracer, node)
        zones = 0 if survey == OVERLAND else port_zones(board, state, here)
        zones = supply_lanes(board, state, nation, zones) if zones else 0
        tracer.lanes |= zones
        zones = zones & open_zones(board, state, tracer, faction, here, survey) if zones else 0
        if zones and zones & box_zones(board, faction):
            return _succeed(tracer, node)
        while zones:
            afloat = road_after(layer, Hexside.OPEN, Route.RAIL) * LAYER + CONVOYS + lowest_bit(zones)
            depth = _visit(tracer, afloat, node, depth)
            zones &= zones - 1
        best = NONE  # where the way home is on the stack
        for exit_ in range(board.hexes[here].num_routes):
            direction = board.hexes[here].routes[exit_]
            side = board.hexes[here].sides[direction]
            onward = road_after(layer, side.kind, side.route)
            if (onward == NONE) | (not _carries(board, state, nation, side.to, side.area)):
                continue
            if tracer.waypoints[onward * LAYER + side.to].known == tracer.series:
                return _succeed(tracer, node)
            best = depth if direction == homeward.at[here] else best
            depth = _visit(tracer, onward * LAYER + side.to, node, depth)
        if NONE < best < depth:
            tracer.stack[best], tracer.stack[depth - 1] = tracer.stack[depth - 1], tracer.stack[best]
    for index in range(tracer.count):
        tracer.waypoints[tracer.visited[index]].known = -tracer.series
    return False


@kernel
def _joins(board: Board, state: State, tracer: Tracer, nation: int, home: int, hex_: int, survey: int) -> bool:
    """Whether the hex is a source, or the network leads from it to one."""
    land, known = board.hexes[hex_], tracer.waypoints[hex_].known
    if abs(known) == tracer.series:
        return known > 0
    useful = land.on_route | land.city | (land.port != 0) | (land.box != NOWHERE) | (state.cells[hex_].rarities > 0)
    return useful and (
        _follow_way_home(board, state, tracer, nation, home, hex_)
        or _search_network(board, state, tracer, nation, home, hex_, survey)
    )


@kernel
def _leads_on(board: Board, state: State, tracer: Tracer, nation: int, home: int, first: int, survey: int) -> bool:
    """Whether a line that has entered the first of its two free hexes gets through."""
    faction, likely = state.areas[nation].faction, 0  # one bit for each direction, found without a branch
    for direction in range(DIRECTIONS):
        side = board.hexes[first].sides[direction]
        hopeless = tracer.waypoints[side.to].known == -tracer.series
        clear = state.hazards[faction].at[side.to] <= FRIENDLESS
        open_ = ((side.beyond != PLAIN) & clear) | (state.cells[side.to].rarities > 0)
        likely |= (open_ & (not hopeless)) << direction
    if _joins(board, state, tracer, nation, home, first, survey):
        return True
    while likely:
        side = board.hexes[first].sides[lowest_bit(likely)]
        likely &= likely - 1
        enters = may_cross(board, state, first, side) and _carries(board, state, nation, side.to, side.area)
        if enters and _joins(board, state, tracer, nation, home, side.to, survey):
            return True
    return False


@kernel
def _is_known_supplied(board: Board, tracer: Tracer, origin: int) -> bool:
    """In a series, the answer is usually next door."""
    known = origin >= NUM_HEXES
    for side in board.hexes[origin].sides:
        known |= (tracer.first_hexes[side.to] == tracer.series) & (side.kind != Hexside.SEA)
    return known


@kernel
def _search(board: Board, state: State, tracer: Tracer, nation: int, home: int, origin: int, survey: int) -> bool:
    """Look for a line to a box, or to a source in the country `home`."""
    if origin >= NUM_HEXES or _joins(board, state, tracer, nation, home, origin, survey):
        return True
    for side in board.hexes[origin].sides:
        if tracer.first_hexes[side.to] == -tracer.series or not may_cross(board, state, origin, side):
            continue
        leads = _carries(board, state, nation, side.to, side.area)
        leads = leads and _leads_on(board, state, tracer, nation, home, side.to, survey)
        tracer.first_hexes[side.to] = tracer.series if leads else -tracer.series
        if leads:
            return True
    return False


@kernel
def _new_series(tracer: Tracer, subject: int) -> None:
    tracer.series += 1
    tracer.subject, tracer.lanes = subject, 0


@kernel
def _garrison_is_supplied(board: Board, state: State, tracer: Tracer, port: int, survey: int) -> bool:
    cell = state.cells[port]
    unit = cell.first if cell.marker == NONE else cell.marker
    while unit != NONE:
        counter, lines = state.counters[unit], 0
        for nation in (counter.nation, counter.partner):
            _new_series(tracer, NONE)
            lines += _search(board, state, tracer, nation, nation, port, survey)
        if lines == 2:
            return True
        unit = cell.first if unit == cell.marker else counter.next
    return False


@kernel
def survey_bases(board: Board, state: State, tracer: Tracer) -> None:
    """Find the Naval Bases of every faction with air On Station. Two ports that would close each other both close."""
    if tracer.still and tracer.surveyed:
        return
    patrolling = 0
    for faction in range(NUM_FACTIONS):
        patrolling |= (patrolled_zones(board, state, faction) != 0) << faction
    for survey in (CERTAIN, SURVEYED):
        for index in range(board.ports.count if patrolling else 0):
            port = board.ports.hexes[index]
            verdict, owner = tracer.waypoints[SURVEY_LAYER * LAYER + port], port_garrison(board, state, port)
            passed = verdict.parent if survey == SURVEYED else 0
            matters = owner != NONE and patrolling >> owner & 1 == 1
            if matters and (passed != 0 or _garrison_is_supplied(board, state, tracer, port, survey - 1)):
                passed |= 1 << survey
            verdict.parent = passed
    _new_series(tracer, NONE)
    tracer.surveyed = True


@kernel
def _met_patrol(board: Board, state: State, tracer: Tracer, nation: int) -> bool:
    """Whether the series has come to a convoy's port in a Naval Zone where enemy air is On Station."""
    patrolled = 0
    for enemy in range(NUM_FACTIONS if tracer.lanes else 0):
        patrolled |= 0 if enemy == state.areas[nation].faction else patrolled_zones(board, state, enemy)
    return patrolled & tracer.lanes != 0


@large_kernel
def _look_for_line(
    board: Board, state: State, tracer: Tracer, nation: int, home: int, origin: int, overland: bool
) -> bool:
    """Enemy Naval Bases are surveyed only when presuming them all has cut the line."""
    survey = OVERLAND if overland else SURVEYED if tracer.surveyed else PRESUMED
    if _search(board, state, tracer, nation, home, origin, survey):
        return True
    if survey != PRESUMED or not _met_patrol(board, state, tracer, nation):
        return False
    subject = tracer.subject
    survey_bases(board, state, tracer)
    tracer.subject = subject
    return _search(board, state, tracer, nation, home, origin, SURVEYED)


@kernel
def _find_line(board: Board, state: State, tracer: Tracer, nation: int, home: int, origin: int, overland: bool) -> bool:
    subject = 4 * nation + 2 * (home == nation) + overland
    if tracer.still and tracer.subject == subject:
        if _is_known_supplied(board, tracer, origin):
            return True
    else:
        _new_series(tracer, subject)
        tracer.surveyed &= tracer.still
    return _look_for_line(board, state, tracer, nation, home, origin, overland)


@kernel
def forget_lines(scratch: Scratch) -> None:
    """Call after supposing a counter elsewhere, and after putting it back."""
    scratch.tracer.subject, scratch.tracer.surveyed = NONE, False


@kernel
def begin_supply_cache(scratch: Scratch) -> None:
    """Promise that nothing on the map changes until `end_supply_cache`, so that traces can share what they learn."""
    forget_lines(scratch)
    scratch.tracer.still = True


@kernel
def end_supply_cache(scratch: Scratch) -> None:
    scratch.tracer.still = False


@kernel
def trace(board: Board, state: State, scratch: Scratch, nation: int, origin: int) -> bool:
    """Whether a counter of the nation would be supplied in a place."""
    return _find_line(board, state, scratch.tracer, nation, nation, origin, False)


@kernel
def is_supplied(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """A multi-national unit needs a line for each of its nations (13.8.3)."""
    counter = state.counters[unit]
    if counter.partner != counter.nation and not trace(board, state, scratch, counter.partner, counter.place):
        return False
    return trace(board, state, scratch, counter.nation, counter.place)


@kernel
def is_supplied_overland(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    counter = state.counters[unit]
    return _find_line(board, state, scratch.tracer, counter.nation, counter.nation, counter.place, True)


@kernel
def is_supplied_from_box(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """Whether a line reaches a friendly Off-Map Box, and so by way of the others any of them (10.2, 14.18)."""
    return _find_line(
        board, state, scratch.tracer, state.counters[unit].nation, NONE, state.counters[unit].place, False
    )
