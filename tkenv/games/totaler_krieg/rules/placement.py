"""Where each kind of support unit and Convoy marker can be placed (2.2.3.1, 2.2.3.4, 2.2.3.6)."""

from tkenv.hexmap.search import begin, reach
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import find_bases, fleet_paths, fly, serves
from .beachheads import is_shore, may_open_beachhead
from .board import Board
from .geography import controller, is_enemy, is_neutral
from .markers import is_near_enemy
from .numbering import CONVOYS, NUM_HEXES, ON_STATION, STRATEGIC_WARFARE, USED
from .pieces import has_nation, is_available
from .ports import box_zones
from .restrictions import flag_of, is_grounded, is_near_air, is_open_to
from .state import Scratch, State
from .terms import AXIS, WESTERN, Convoy, Kind

AIR_RANGE = 3
BOMBER_RANGE = 9


@kernel
def _convoy_zones(board: Board, state: State, unit: int) -> int:
    """The Naval Zones with the port, or the escort, that a Convoy marker needs."""
    faction, nation, model = state.counters[unit].faction, state.counters[unit].nation, board.prints[unit].convoy
    atlantic = box_zones(board, WESTERN)  # of these, Occupied France has ports only in the North Atlantic
    zones = atlantic if faction == WESTERN else 0
    for index in range(board.ports.count):
        port = board.ports.hexes[index]
        land, cell = board.hexes[port], state.cells[port]
        if model == Convoy.STANDARD and state.areas[land.area].country == nation:
            occupied = nation == board.powers.germany and land.area == board.powers.occupied_france
            zones |= land.port & ~atlantic if occupied else land.port
        elif model == Convoy.SCRATCH and land.key_port:
            zones |= land.port * (faction in (cell.ground_faction, cell.marker_faction, cell.air_faction))
        elif model == Convoy.FLEET_TRAIN and land.key_port:
            marked = cell.marker != NONE and serves(board, state, cell.marker, nation)
            zones |= land.port * (marked or cell.air_nation == nation or has_nation(state, port, nation))
    for index in range(board.supports.count if model == Convoy.STANDARD else 0):
        escort = state.counters[board.supports.units[index]]
        at_sea = escort.faction == faction and CONVOYS <= escort.place < USED
        if at_sea and board.prints[board.supports.units[index]].convoy == Convoy.ESCORT:
            zones |= 1 << (escort.place - CONVOYS)
    return zones


@kernel
def find_range(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """Search out into `scratch.search` the hexes and boxes that a counter's bases and paths bring within its reach."""
    kind, search = state.counters[unit].kind, scratch.search
    if kind >= Kind.TROOP_CONVOY:
        zones, strategic = _convoy_zones(board, state, unit), False
    else:
        zones = find_bases(board, state, scratch, flag_of(board, state, unit))
        strategic = search.count > 0 if kind == Kind.BOMBER else kind == Kind.SUB_FLEET and zones != 0
    if kind <= Kind.BOMBER:
        fly(board, state, scratch, BOMBER_RANGE if kind == Kind.BOMBER else AIR_RANGE, False)
    else:
        begin(search)
        if zones and kind != Kind.SUB_FLEET and board.prints[unit].convoy != Convoy.SCRATCH:
            zones &= fleet_paths(board, state, scratch, unit)
    for zone in range(0 if kind == Kind.BOMBER else board.num_zones):
        if zones >> zone & 1 and not (kind == Kind.SUB_FLEET and board.seas[zone].closed_to_submarines):
            reach(search, zone + (CONVOYS if kind >= Kind.TROOP_CONVOY else ON_STATION), 0)
            waters = board.seas[zone].waters
            for index in range(waters.count if kind == Kind.CV_FLEET or kind == Kind.SURFACE_FLEET else 0):
                reach(search, waters.hexes[index], 0)
    if strategic:
        reach(search, STRATEGIC_WARFARE, 0)


@kernel
def may_strike(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether a CV Fleet in or beside the hex may place its CV Strike there."""
    passable = board.hexes[hex_].exists and not is_neutral(board, state, hex_)
    return (
        passable and not is_near_air(board, state, NONE, hex_) and is_open_to(board, state, unit, Kind.CV_STRIKE, hex_)
    )


@kernel
def may_place(board: Board, state: State, unit: int, place: int) -> bool:
    """Whether a counter may go to a place that is within its range."""
    kind, faction = state.counters[unit].kind, state.counters[unit].faction
    if kind >= Kind.TROOP_CONVOY:
        return True
    if place < NUM_HEXES:
        if is_near_air(board, state, NONE if kind == Kind.AIR else faction, place):
            return False
        if kind == Kind.BOMBER and not board.hexes[place].land:
            return False
        if kind == Kind.SURFACE_FLEET and not may_open_beachhead(board, state, faction, place):
            return False
        strikes = kind != Kind.CV_FLEET or may_strike(board, state, unit, place)
        for side in board.hexes[place].sides:
            strikes = strikes or may_strike(board, state, unit, side.to)
        if not strikes:
            return False
    return is_open_to(board, state, unit, kind, place)


@kernel
def _may_place_in_any(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    for index in range(scratch.search.count):
        if may_place(board, state, unit, scratch.search.reached[index]):
            return True
    return False


@kernel
def is_placeable(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """Whether the counter stands for a model in the phasing faction's Force Pool that could be placed somewhere."""
    kind = state.counters[unit].kind
    if kind == Kind.INTERCEPTOR or not is_available(board, state, unit, state.phasing):
        return False
    if kind < Kind.TROOP_CONVOY and is_grounded(board, state, unit):
        return False
    if kind <= Kind.BOMBER:  # a base itself will usually do, which saves the flight
        find_bases(board, state, scratch, flag_of(board, state, unit))
        if _may_place_in_any(board, state, scratch, unit):
            return True
    find_range(board, state, scratch, unit)
    return _may_place_in_any(board, state, scratch, unit)


@kernel
def is_likely(board: Board, state: State, unit: int, place: int) -> bool:
    """Whether a place is on the usual list: a box, a target, or the sea off a shore to invade."""
    kind, faction = state.counters[unit].kind, state.counters[unit].faction
    if place >= NUM_HEXES:
        return True
    if kind == Kind.BOMBER:
        side = board.hexes[place].strategic
        return is_enemy(state.cells[place].marker_faction, faction) or (
            side != NONE and (side == AXIS) != (faction == AXIS)
        )
    found = is_near_enemy(board, state, faction, place)
    if not found and kind != Kind.CV_FLEET and may_open_beachhead(board, state, faction, place):
        for beside in board.hexes[place].sides:
            found |= is_shore(board, state, beside.to) and is_enemy(controller(board, state, beside.to), faction)
    return found
