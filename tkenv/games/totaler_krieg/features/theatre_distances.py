"""How far each place is from the enemy's cities in every theatre of a campaign.

A theatre's distances are kept until one of its goals, a port or the set of neutrals changes.
"""

from typing import Annotated

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite
from tkenv.jit.records import I8, I16, I64, NONE, Record, array, record

from ..rules.board import Board, Field
from ..rules.geography import controller, is_neutral, is_pac_hex
from ..rules.numbering import CONVOYS, MAX_BOXES, MAX_ZONES, NOWHERE, NUM_HEXES, NUM_PLACES, ON_STATION, POOL
from ..rules.state import State
from ..rules.terms import Status
from .goals import POST, beachhead_of, head_start, is_harbour
from .snapshot import Changes, is_foe
from .tables import FeatureTables
from .theatres import NUM_THEATRES

UNREACHED = 120
CROSSING, ASSAULT = 4, 28  # the movement points that stand for a crossing to a friendly port, and to a hostile one
HARBOUR, HOSTILE = 1, 2
QUEUE = 1 << 15


@record
class TheatreDistances(Record):
    """Movement points from a place to the nearest goal in each theatre."""

    overland: Annotated[list[int], array(I8, NUM_THEATRES)]
    any_way: Annotated[list[int], array(I8, NUM_THEATRES)]


@record
class Town(Record):
    start: I8  # a goal's head start plus one, or 0
    port: I8  # HARBOUR, HOSTILE or 0


@record
class Chart(Record):
    """A Naval Zone has ways too: at its Convoys Box to a friendly port, and at its On Station Box to a hostile one."""

    politics: I64  # each key is of what something was worked out from, or would be now
    land_key: I64
    port_key: I64
    goal_keys: Annotated[list[int], array(I64, NUM_THEATRES)]
    overland_keys: Annotated[list[int], array(I64, NUM_THEATRES)]
    sea_keys: Annotated[list[int], array(I64, NUM_THEATRES)]
    goals: Annotated[list[int], array(I16, NUM_THEATRES)]
    towns: Annotated[list[Town], array(Town, NUM_HEXES)]
    blank: Field  # UNREACHED, or NONE where nothing may pass
    ways: Annotated[list[TheatreDistances], array(TheatreDistances, NUM_PLACES)]


@record
class Flood(Record):
    """Scratch space for a search over the whole map. A place is queued again whenever it gets cheaper."""

    costs: Field
    head: I64
    tail: I64
    queue: Annotated[list[int], array(I16, QUEUE)]


@kernel
def _tally_town(board: Board, tables: FeatureTables, state: State, chart: Chart, hex_: int, sign: int) -> None:
    town, theatre = chart.towns[hex_], tables.theatres[board.hexes[hex_].area]
    chart.goal_keys[theatre] += sign * town.start * tables.salt[hex_]
    chart.port_key += sign * town.port * tables.salt[NUM_HEXES - 1 - hex_]
    chart.goals[theatre] += sign * (0 < town.start <= POST and not is_pac_hex(board, state, hex_))


@kernel
def _review_town(board: Board, tables: FeatureTables, state: State, chart: Chart, faction: int, hex_: int) -> None:
    if hex_ >= NUM_HEXES or not (board.hexes[hex_].city or board.hexes[hex_].port != 0):
        return
    town = chart.towns[hex_]
    _tally_town(board, tables, state, chart, hex_, -1)
    if board.hexes[hex_].city:
        town.start = head_start(board, tables, state, faction, hex_) + 1
    if board.hexes[hex_].port != 0:
        hostile = is_foe(controller(board, state, hex_), faction)
        town.port = HARBOUR if is_harbour(board, state, faction, hex_) else HOSTILE * hostile
    _tally_town(board, tables, state, chart, hex_, 1)


@kernel
def _review_all(board: Board, tables: FeatureTables, state: State, chart: Chart, faction: int) -> None:
    key = 4099 * beachhead_of(board, state, faction) * (state.shores[faction].hex != NOWHERE)
    key += state.shores[faction].hex + 1
    for area in range(board.num_areas):
        key += (state.areas[area].status == Status.NEUTRAL) * (tables.salt[area] >> 1)
    for place in range(NUM_PLACES if key != chart.land_key else 0):
        chart.blank.at[place] = NONE if is_neutral(board, state, place) else UNREACHED
    chart.land_key, chart.port_key = key, 0
    for theatre in range(NUM_THEATRES):
        chart.goal_keys[theatre] = chart.goals[theatre] = 0
    for town in chart.towns:
        town.start = town.port = 0
    for index in range(board.cities.count):
        _review_town(board, tables, state, chart, faction, board.cities.hexes[index])
    for index in range(board.ports.count):
        _review_town(board, tables, state, chart, faction, board.ports.hexes[index])


@kernel
def review_towns(
    board: Board, tables: FeatureTables, state: State, chart: Chart, changes: Changes, faction: int
) -> None:
    displays = state.displays
    politics = 64 * state.map_key + 16 * displays.war + 8 * displays.vichy + displays.republican_support
    if politics != chart.politics:
        chart.politics = politics
        _review_all(board, tables, state, chart, faction)
        return
    for index in range(changes.count):
        for posting in (changes.of[index].before, changes.of[index].after):
            if posting != NONE:
                _review_town(board, tables, state, chart, faction, posting >> 1)


@kernel
def _lower(flood: Flood, place: int, cost: int) -> None:
    if cost < flood.costs.at[place]:
        flood.costs.at[place] = cost
        flood.queue[flood.tail & QUEUE - 1] = place
        flood.tail += 1


@kernel
def _reach_zones(flood: Flood, zones: int, first_box: int, cost: int) -> None:
    while zones:
        _lower(flood, first_box + lowest_bit(zones), cost)
        zones &= zones - 1


@kernel
def _reach_coasts(board: Board, chart: Chart, flood: Flood, faction: int, box: int, cost: int) -> None:
    zone = (box - ON_STATION) % MAX_ZONES
    for index in range(board.seas[zone].ports.count):
        port = board.seas[zone].ports.hexes[index]
        if chart.towns[port].port == HARBOUR:
            _lower(flood, port, cost + 2)
    for index in range(MAX_BOXES if box >= CONVOYS else 0):  # an invasion is mounted from ports on the map
        if board.boxes[index].faction == faction and board.boxes[index].zones >> zone & 1:
            _lower(flood, NUM_HEXES + index, cost + 2)


@kernel
def _leave_land(board: Board, state: State, chart: Chart, flood: Flood, faction: int, here: int, by_sea: bool) -> None:
    """The ways from a place that do not lead from one Land hex to another."""
    cost, land, beachhead = flood.costs.at[here], board.hexes[here], beachhead_of(board, state, faction)
    if here >= POOL:
        _reach_coasts(board, chart, flood, faction, here, cost)
    elif here >= NUM_HEXES:
        for index in range(MAX_BOXES):
            if board.boxes[here - NUM_HEXES].adjacent >> index & 1:
                _lower(flood, NUM_HEXES + index, cost + CROSSING)
        _reach_zones(flood, board.boxes[here - NUM_HEXES].zones * by_sea, CONVOYS, cost + CROSSING)
    elif here == beachhead:
        for side in land.sides:
            if state.areas[side.area].status != Status.NEUTRAL:
                _lower(flood, side.to, cost + 1)
        _reach_zones(flood, land.zones * by_sea, CONVOYS, cost + CROSSING)
    else:
        if land.box < POOL and board.boxes[land.box - NUM_HEXES].faction == faction:
            _lower(flood, land.box, cost + 1)
        if here == state.shores[faction].hex:
            _lower(flood, beachhead, cost + 1)
        if by_sea and chart.towns[here].port == HARBOUR:
            _reach_zones(flood, land.port, CONVOYS, cost + CROSSING)
        elif by_sea and chart.towns[here].port == HOSTILE:
            _reach_zones(flood, land.port, ON_STATION, cost + ASSAULT)


@kernel
def _spread(
    board: Board, tables: FeatureTables, state: State, chart: Chart, flood: Flood, faction: int, by_sea: bool
) -> None:
    """Search outward from the places queued so far: the reverse of the way that a unit would take."""
    costs, shore = flood.costs.at, state.shores[faction].hex
    while flood.head < flood.tail:
        here = flood.queue[flood.head & QUEUE - 1]
        flood.head += 1
        cost, strides, tail = costs[here], tables.strides[here], flood.tail
        if cost >= UNREACHED - ASSAULT:
            continue
        for direction in range(DIRECTIONS):  # without a branch to mispredict
            there, onward = strides.to[direction], cost + strides.cost[direction]
            known = costs[there]
            flood.queue[tail & QUEUE - 1], costs[there] = there, min(known, onward)
            tail += onward < known
        flood.tail = tail
        if strides.leaves_land | (strides.port & by_sea) | (here == shore):
            _leave_land(board, state, chart, flood, faction, here, by_sea)


@kernel
def _measure_overland(
    board: Board, tables: FeatureTables, state: State, chart: Chart, flood: Flood, faction: int, theatre: int
) -> None:
    overwrite(flood.costs, chart.blank)
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        if chart.towns[city].start and tables.theatres[board.hexes[city].area] == theatre:
            _lower(flood, city, chart.towns[city].start - 1)
    _spread(board, tables, state, chart, flood, faction, False)
    for place in range(NUM_PLACES):
        chart.ways[place].overland[theatre] = min(flood.costs.at[place] & 127, UNREACHED)


@kernel
def _measure_by_sea(
    board: Board, tables: FeatureTables, state: State, chart: Chart, flood: Flood, faction: int, theatre: int
) -> None:
    """Start again from the coasts, and follow only the ways that a crossing shortens."""
    for place in range(NUM_PLACES):
        cost, strides = chart.ways[place].overland[theatre], tables.strides[place]
        flood.costs.at[place] = min(cost, chart.blank.at[place])
        flood.queue[flood.tail & QUEUE - 1] = place
        flood.tail += (cost < UNREACHED) & (strides.port | strides.leaves_land)
    _spread(board, tables, state, chart, flood, faction, True)
    for place in range(NUM_PLACES):
        chart.ways[place].any_way[theatre] = min(flood.costs.at[place] & 127, UNREACHED)


@kernel
def update_ways(
    board: Board, tables: FeatureTables, state: State, chart: Chart, flood: Flood, faction: int, by_sea: bool
) -> bool:
    """The ways by sea are brought up to date only if they are asked for. Returns whether those overland changed."""
    changed = False
    for theatre in range(NUM_THEATRES):
        key = chart.land_key + chart.goal_keys[theatre]
        if chart.overland_keys[theatre] != key:
            chart.overland_keys[theatre], changed = key, True
            _measure_overland(board, tables, state, chart, flood, faction, theatre)
        if by_sea and chart.sea_keys[theatre] != key + chart.port_key:
            chart.sea_keys[theatre] = key + chart.port_key
            _measure_by_sea(board, tables, state, chart, flood, faction, theatre)
    return changed
