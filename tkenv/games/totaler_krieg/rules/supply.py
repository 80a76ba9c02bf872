"""Supply (10), stated plainly.

A line runs from a counter through at most two hexes of any kind, and then along railways, roads and Naval Zones to a
source. The engine asks `fast.supply`, which remembers what it has found; tests/test_shortcuts.py holds it to this.
"""

from tkenv.hexmap.search import Search, begin, reach, take
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, Side
from .geography import (
    controller,
    has_enemy_piece,
    has_friend,
    in_active_enemy_country,
    in_enemy_zoc,
    in_home_country,
    is_enemy,
    is_neutral,
)
from .numbering import CONVOYS, NOWHERE, NUM_HEXES, NUM_PLACES
from .ports import box_zones, is_beachhead, open_zones, policy_permits, port_zones, rarity_owner
from .state import State, Tracer
from .terms import Hexside, Kind, Route

# A line may use one stretch of road, or one Connected Strait. This is how far it has come with that.
ROAD_UNUSED, ON_ROAD, ROAD_SPENT = range(3)
OVERLAND = NONE  # in place of a survey of Naval Bases (see `ports`): the line may not cross the sea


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
def may_trace_into(board: Board, state: State, nation: int, hex_: int) -> bool:
    """The restrictions of 10.2, in the rulebook's order."""
    faction, land = state.areas[nation].faction, board.hexes[hex_]
    if in_enemy_zoc(state, faction, hex_) and not has_friend(state, faction, hex_, NONE):
        return False
    if has_enemy_piece(state, faction, hex_):
        return False
    partisans = rarity_owner(board, state, hex_, Kind.PARTISAN_BASE)
    if is_enemy(partisans, faction) and state.cells[hex_].ground_faction != faction:
        return False
    enemy_town = (land.city or land.port != 0) and in_active_enemy_country(board, state, faction, hex_)
    if enemy_town and controller(board, state, hex_) != faction:
        return False
    if is_neutral(board, state, hex_):
        return False
    return not (board.political and land.land) or policy_permits(state, nation, land.area)


@kernel
def may_cross(board: Board, state: State, hex_: int, side: Side) -> bool:
    """An All-Sea hexside stops a line unless it is part of a Beachhead's hex."""
    return side.kind != Hexside.SEA or is_beachhead(board, state, hex_) or is_beachhead(board, state, side.to)


@kernel
def road_after(road: int, hexside: int, route: int) -> int:
    """How far the line has come with its road after a road or railway across a hexside; NONE if it may not cross."""
    if hexside == Hexside.STRAIT:
        return ROAD_SPENT if road == ROAD_UNUSED else NONE
    if route == Route.ROAD:
        return NONE if road == ROAD_SPENT else ON_ROAD
    return ROAD_UNUSED if road == ROAD_UNUSED else ROAD_SPENT


@kernel
def supply_lanes(board: Board, state: State, nation: int, zones: int) -> int:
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
def _start_with_free_hexes(board: Board, state: State, search: Search, nation: int, origin: int) -> None:
    """The Two Hex Free Trace. The counter's own hex is not counted, and may be any hex."""
    reach(search, origin, 0)
    for first in board.hexes[origin].sides:
        if may_cross(board, state, origin, first) and may_trace_into(board, state, nation, first.to):
            reach(search, first.to, 0)
            for second in board.hexes[first.to].sides:
                if may_cross(board, state, first.to, second) and may_trace_into(board, state, nation, second.to):
                    reach(search, second.to, 0)


@kernel
def has_supply_line(
    board: Board, state: State, search: Search, bases: Tracer, nation: int, origin: int, survey: int
) -> bool:
    """Rule 10.2. The search comes to a hex once for each state of the stretch of road."""
    if origin >= NUM_HEXES:  # an Off-Map Box is a source
        return True
    faction = state.areas[nation].faction
    begin(search)
    _start_with_free_hexes(board, state, search, nation, origin)
    while search.head != search.tail:
        road, here = divmod(take(search), NUM_PLACES)
        if is_source(board, state, nation, faction, here):
            return True
        for side in board.hexes[here].sides:  # the Road/Rail Trace
            onward = NONE if side.route == Route.NONE else road_after(road, side.kind, side.route)
            if onward != NONE and may_trace_into(board, state, nation, side.to):
                reach(search, onward * NUM_PLACES + side.to, 0)
        if survey == OVERLAND or port_zones(board, state, here) == 0:
            continue
        zones = supply_lanes(board, state, nation, open_zones(board, state, bases, faction, here, survey))
        if zones & box_zones(board, faction):  # the Naval Zone Trace, to a box or to another Open Port
            return True
        for index in range(board.ports.count):
            port = board.ports.hexes[index]
            if zones & open_zones(board, state, bases, faction, port, survey) and may_trace_into(
                board, state, nation, port
            ):
                reach(search, road_after(road, Hexside.OPEN, Route.RAIL) * NUM_PLACES + port, 0)
    return False
