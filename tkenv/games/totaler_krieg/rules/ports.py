"""Open Ports (Glossary). A set of Naval Zones has one bit for each.

An enemy Air Force On Station closes only the ports near a Naval Base, which must be supplied, perhaps through ports
that are closed in their turn. `fast.supply.survey_bases` settles that in rounds, and a `survey` names one of them.
"""

from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import RING_ENDS, Board
from .geography import find_rarity, has_beachhead, has_enemy_piece, is_enemy, weather_at
from .numbering import MAX_BOXES, NUM_FACTIONS, NUM_HEXES
from .state import LAYER, NUM_LAYERS, State, Tracer
from .terms import AXIS, FIRST_POLICY, Posture, Status, War, Weather

# Which garrisoned ports count as Naval Bases: all; those supplied even so; and those supplied if only the latter count.
PRESUMED, CERTAIN, SURVEYED = range(3)
SURVEY_LAYER = NUM_LAYERS - 1  # no line uses it, so a port's `parent` there has a bit for each round that it passed
WITHIN_THREE = RING_ENDS[2]


@kernel
def in_pre_war(board: Board, state: State) -> bool:
    return board.political and state.displays.war == War.PRE_WAR


@kernel
def policy_permits(state: State, nation: int, area: int) -> bool:
    """Whether a nation may trace supply through this land, or use this country's convoys (13.6.1.1)."""
    own, other = state.areas[nation], state.areas[area]
    if own.posture < FIRST_POLICY:
        return other.posture < FIRST_POLICY or own.posture != Posture.WAR or own.faction == AXIS
    return other.country == nation if state.displays.war == War.PRE_WAR else other.posture == own.posture


@kernel
def is_beachhead(board: Board, state: State, hex_: int) -> bool:
    """Whether any faction has a Beachhead in the hex. No other rare marker can be at sea."""
    return not board.hexes[hex_].land and state.cells[hex_].rarities > 0


@kernel
def rarity_owner(board: Board, state: State, hex_: int, kind: int) -> int:
    """The faction with a rare marker of this kind in the hex, or NONE."""
    marker = find_rarity(board, state, hex_, kind)
    return NONE if marker == NONE else state.counters[marker].faction


@kernel
def box_zones(board: Board, faction: int) -> int:
    """The Naval Zones in which the faction has an Off-Map Box."""
    zones = 0
    for index in range(MAX_BOXES):
        zones |= board.boxes[index].zones * (board.boxes[index].faction == faction)
    return zones


@kernel
def port_zones(board: Board, state: State, place: int) -> int:
    """The Naval Zones that a Port, a Beachhead or an Off-Map Box faces."""
    if NUM_HEXES <= place < NUM_HEXES + MAX_BOXES:
        return board.boxes[place - NUM_HEXES].zones
    return board.hexes[place].zones if is_beachhead(board, state, place) else board.hexes[place].port


@kernel
def is_icebound(board: Board, state: State, hex_: int) -> bool:
    return board.hexes[hex_].ice and weather_at(board, state, hex_) == Weather.SNOW


@kernel
def holds_port(board: Board, state: State, faction: int, place: int) -> bool:
    """Whether a Port, Beachhead or box is an Open Port but for enemies On Station."""
    if place >= NUM_HEXES:
        return board.boxes[place - NUM_HEXES].faction == faction
    if has_enemy_piece(state, faction, place) or is_icebound(board, state, place):
        return False
    cell, area = state.cells[place], state.areas[board.hexes[place].area]
    if not board.hexes[place].land:
        return has_beachhead(board, state, faction, place)
    if cell.ground_faction == faction or cell.marker_faction == faction or cell.airdrop_faction == faction:
        return True
    return area.faction == faction and area.status == Status.ACTIVE and not area.dependent


@kernel
def port_garrison(board: Board, state: State, hex_: int) -> int:
    """The faction that has a Naval Base in the hex if its counters there are supplied, or NONE."""
    cell = state.cells[hex_]
    faction = max(cell.ground_faction, cell.marker_faction)
    if board.hexes[hex_].port == 0 or is_enemy(cell.air_faction, faction) or is_icebound(board, state, hex_):
        return NONE
    return faction


@kernel
def _is_near_base(board: Board, state: State, tracer: Tracer, faction: int, place: int, survey: int) -> bool:
    for index in range(WITHIN_THREE):
        base = board.rings[place].hexes[index]
        passed = survey == PRESUMED or tracer.waypoints[SURVEY_LAYER * LAYER + base].parent >> survey & 1 == 1
        if passed and port_garrison(board, state, base) == faction:
            return True
    return False


@kernel
def clear_zones(board: Board, state: State, tracer: Tracer, faction: int, place: int, survey: int) -> int:
    """The Naval Zones of a port in which no enemy On Station closes it."""
    zones = waiting = port_zones(board, state, place)
    while waiting:
        zone = lowest_bit(waiting)
        waiting &= waiting - 1
        for enemy in range(NUM_FACTIONS):
            patrolled = state.zones[zone].air[enemy] > 0 and enemy != faction
            blockaded = state.zones[zone].fleets[enemy] > 0 and enemy != faction
            if blockaded or (patrolled and _is_near_base(board, state, tracer, enemy, place, survey)):
                zones &= ~(1 << zone)
    return zones


@kernel
def open_zones(board: Board, state: State, tracer: Tracer, faction: int, place: int, survey: int) -> int:
    """The Naval Zones in which a hex or box is an Open Port for the faction."""
    return clear_zones(board, state, tracer, faction, place, survey) if holds_port(board, state, faction, place) else 0


@kernel
def patrolled_zones(board: Board, state: State, faction: int) -> int:
    """The Naval Zones in which the faction has an Air Force On Station."""
    zones = 0
    for zone in range(board.num_zones):
        zones |= (state.zones[zone].air[faction] > 0) << zone
    return zones
