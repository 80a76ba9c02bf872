"""Air Bases, Naval Bases and the paths that support units trace from them (Glossary, 2.2.3.1)."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.search import arrive, begin, reach, take, was_reached
from tkenv.jit.bits import lowest_bit, members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied, survey_bases
from .board import Board
from .geography import has_enemy_unit, in_home_country, is_neutral, is_pac_hex, weather_at
from .numbering import NOWHERE, NUM_HEXES, POOL
from .pieces import is_of
from .ports import (
    PRESUMED,
    SURVEYED,
    box_zones,
    clear_zones,
    holds_port,
    is_icebound,
    open_zones,
    port_garrison,
    port_zones,
)
from .state import Scratch, State
from .terms import WESTERN, Kind, Weather


@kernel
def is_open_port(board: Board, state: State, scratch: Scratch, faction: int, place: int, zone: int) -> bool:
    """Whether a hex or box is an Open Port in a Naval Zone, or with NONE in any."""
    wanted = port_zones(board, state, place) & (-1 if zone == NONE else 1 << zone)
    if wanted == 0 or not holds_port(board, state, faction, place):
        return False
    if clear_zones(board, state, scratch.tracer, faction, place, PRESUMED) & wanted:
        return True
    survey_bases(board, state, scratch.tracer)
    return clear_zones(board, state, scratch.tracer, faction, place, SURVEYED) & wanted != 0


@kernel
def serves(board: Board, state: State, unit: int, nation: int) -> bool:
    """Whether the counter is of a nationality. A Western Logistics marker is both British and US (14.18)."""
    counter = state.counters[unit]
    shared = counter.kind == Kind.LOGISTICS and counter.faction == WESTERN
    western_power = nation == board.powers.britain or nation == board.powers.united_states
    return is_of(state, unit, nation) or (shared and western_power)


@kernel
def is_air_base(board: Board, state: State, scratch: Scratch, nation: int, hex_: int) -> bool:
    land, cell = board.hexes[hex_], state.cells[hex_]
    if not (land.city or land.on_route or land.port != 0) or has_enemy_unit(state, state.areas[nation].faction, hex_):
        return False
    unit = cell.first if cell.marker == NONE else cell.marker
    while unit != NONE:
        if serves(board, state, unit, nation) and is_supplied(board, state, scratch, unit):
            return True
        unit = cell.first if unit == cell.marker else state.counters[unit].next
    return False


@kernel
def is_naval_base(board: Board, state: State, scratch: Scratch, nation: int, place: int) -> bool:
    if place >= NUM_HEXES:
        return board.boxes[place - NUM_HEXES].faction == WESTERN and state.areas[nation].faction == WESTERN
    return port_garrison(board, state, place) != NONE and is_air_base(board, state, scratch, nation, place)


@kernel
def find_bases(board: Board, state: State, scratch: Scratch, nation: int) -> int:
    """Start `scratch.search` from the nation's Air Bases. Returns the Naval Zones that contain its Naval Bases."""
    faction = state.areas[nation].faction
    zones = box_zones(board, WESTERN) if faction == WESTERN else 0
    begin(scratch.search)
    for unit in members(state.in_play):
        counter = state.counters[unit]
        here, land = counter.place, board.hexes[counter.place]
        if counter.faction != faction or counter.kind >= Kind.AIR or not (land.city or land.on_route or land.port != 0):
            continue
        if not serves(board, state, unit, nation) or has_enemy_unit(state, faction, here):
            continue
        if not was_reached(scratch.search, here) and is_supplied(board, state, scratch, unit):
            reach(scratch.search, here, 0)
            zones |= 0 if is_icebound(board, state, here) else land.port
    return zones


@kernel
def fly(board: Board, state: State, scratch: Scratch, hexes: int, over_mud: bool) -> None:
    """Extend `scratch.search` by Air Unit Paths or Airdrop Paths. One that comes to a PAC hex ends there."""
    search = scratch.search
    here = take(search)
    while here != NONE:
        flown, fresh = search.nodes[here].cost, 0  # one bit for each direction, found without a branch
        for direction in range(DIRECTIONS if flown == 0 or not is_pac_hex(board, state, here) else 0):
            fresh |= (not was_reached(search, board.hexes[here].sides[direction].to)) << direction
        while fresh:
            there = board.hexes[here].sides[lowest_bit(fresh)].to
            fresh &= fresh - 1
            passable = board.hexes[there].exists and not is_neutral(board, state, there)
            if passable and (over_mud or not board.hexes[there].land or weather_at(board, state, there) != Weather.MUD):
                arrive(search, there, flown + 1, flown + 1 < hexes)
        here = take(search)


@kernel
def _onward_zones(board: Board, state: State, scratch: Scratch, faction: int, zone: int) -> int:
    """The neighbours of a Naval Zone that no Restricted Waterway cuts off. A canal needs both of its ends."""
    restricted = passable = 0
    for index in range(board.num_waterways):
        waterway = board.waterways[index]
        if waterway.zones >> zone & 1 == 0:
            continue
        restricted |= waterway.zones
        one, other = waterway.ports[0], waterway.ports[1]
        held = holds_port(board, state, faction, one) and holds_port(board, state, faction, other)
        clear = clear_zones(board, state, scratch.tracer, faction, one, SURVEYED)
        if held and clear | clear_zones(board, state, scratch.tracer, faction, other, SURVEYED):
            passable |= waterway.zones
    return board.seas[zone].adjacent & (passable | ~restricted)


@kernel
def fleet_paths(board: Board, state: State, scratch: Scratch, unit: int) -> int:
    """The Naval Zones to which a fleet or convoy can trace a Fleet Unit Path."""
    counter, tracer = state.counters[unit], scratch.tracer
    faction, nation = counter.faction, counter.nation
    survey_bases(board, state, tracer)
    reached = box_zones(board, WESTERN) if faction == WESTERN else 0
    served = 0  # the zones with a friendly Open Port
    for box in range(NUM_HEXES, POOL):
        served |= open_zones(board, state, tracer, faction, box, SURVEYED)
    if state.shores[faction].hex != NOWHERE:
        served |= open_zones(board, state, tracer, faction, state.counters[board.beachheads[faction]].place, SURVEYED)
    for index in range(board.ports.count):
        port = board.ports.hexes[index]
        home = in_home_country(board, state, nation, port)
        usable = holds_port(board, state, faction, port) or (home and counter.seized)  # 13.8.6.1
        zones = clear_zones(board, state, tracer, faction, port, SURVEYED) if usable else 0
        served |= zones
        if home:
            unsettled = board.hexes[port].port & ~(reached | zones) != 0
            reached |= (
                board.hexes[port].port if unsettled and is_naval_base(board, state, scratch, nation, port) else zones
            )
    passed = 0
    while reached & served & ~passed:
        zone = lowest_bit(reached & served & ~passed)
        passed |= 1 << zone
        reached |= _onward_zones(board, state, scratch, faction, zone)
    return reached


@kernel
def zone_of(board: Board, hex_: int) -> int:
    """The Naval Zone of a hex, or failing that of a neighbour."""
    zones = board.hexes[hex_].zones
    for side in board.hexes[hex_].sides:
        zones = zones if zones else board.hexes[side.to].zones
    return lowest_bit(zones) if zones else 0
