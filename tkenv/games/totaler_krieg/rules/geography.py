"""Questions about a hex: distance, weather, control, zones of control and markers.

The busiest predicates use & and | in place of `and` and `or`: a mispredicted branch costs more than it saves.
"""

from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    FIRST_POLICY,
    NOWHERE,
    NUM_FACTIONS,
    NUM_HEXES,
    Hexside,
    MarkerKind,
    Status,
)

BLITZ_RANGE = 2
FAILURE_RANGE = 5


@kernel
def distance(board: Board, a: int, b: int) -> int:
    dq = board.hexes[a].q - board.hexes[b].q
    dr = board.hexes[a].r - board.hexes[b].r
    return (abs(dq) + abs(dr) + abs(dq + dr)) >> 1


@kernel
def hexside_between(board: Board, a: int, b: int) -> int:
    """The kind of hexside between two hexes, or NONE if they are not adjacent."""
    for side in board.hexes[a].sides:
        if side.to == b:
            return side.kind
    return NONE


@kernel
def carries_zoc(hexside: int) -> bool:
    """Rule 8."""
    return hexside < Hexside.MOUNTAIN


@kernel
def find_rarity(board: Board, state: State, hex_: int, kind: int) -> int:
    """The first Airdrop, Beachhead, Partisan Base, Devastation or political marker in a hex, by kind; or NONE."""
    for index in range(board.rarities.count if state.cells[hex_].rarities else 0):
        unit = board.rarities.units[index]
        if state.counters[unit].place == hex_ and state.counters[unit].kind == kind:
            return unit
    return NONE


@kernel
def is_beachhead_side(board: Board, state: State, a: int, b: int) -> bool:
    """Whether a Beachhead marker in either hex points to the other."""
    for faction in range(NUM_FACTIONS):
        shore = state.shores[faction].hex
        touches = shore != NOWHERE and (shore == a or shore == b)
        if touches and state.counters[board.beachheads[faction]].place == a + b - shore:
            return True
    return False


@kernel
def is_under_policy(state: State, area: int) -> bool:
    """Whether a nation, or a piece of land, belongs to an active Policy Affected Country (13.6.1)."""
    return state.areas[area].posture >= FIRST_POLICY


@kernel
def is_pac_hex(board: Board, state: State, hex_: int) -> bool:
    return is_under_policy(state, board.hexes[hex_].area)


@kernel
def weather_at(board: Board, state: State, hex_: int) -> int:
    return board.turns[state.turn].weather[board.hexes[hex_].weather_area]


@kernel
def is_neutral(board: Board, state: State, hex_: int) -> bool:
    """Whether the hex is land that nothing may enter or be traced through (13.4)."""
    return board.hexes[hex_].land and state.areas[board.hexes[hex_].area].status == Status.NEUTRAL


@kernel
def in_home_country(board: Board, state: State, nation: int, hex_: int) -> bool:
    area = state.areas[board.hexes[hex_].area]
    return (area.country == nation) & (not area.dependent)


@kernel
def in_active_enemy_country(board: Board, state: State, faction: int, hex_: int) -> bool:
    area = state.areas[board.hexes[hex_].area]
    return (area.faction != faction) & (area.status == Status.ACTIVE) & (not area.dependent)


@kernel
def is_enemy(owner: int, faction: int) -> bool:
    return (owner != NONE) & (owner != faction)


@kernel
def has_enemy_unit(state: State, faction: int, hex_: int) -> bool:
    cell = state.cells[hex_]
    return is_enemy(cell.ground_faction, faction) | is_enemy(cell.air_faction, faction)


@kernel
def has_enemy_piece(state: State, faction: int, hex_: int) -> bool:
    """An enemy unit, Detachment or Logistics marker."""
    return has_enemy_unit(state, faction, hex_) | is_enemy(state.cells[hex_].marker_faction, faction)


@kernel
def has_friend(state: State, faction: int, hex_: int, unit: int) -> bool:
    """Whether a friendly ground or air unit other than `unit` is there to negate an EZOC (8.1)."""
    cell = state.cells[hex_]
    if cell.ground_faction == faction and (cell.first != unit or state.counters[unit].next != NONE):
        return True
    return cell.air_faction == faction


@kernel
def in_enemy_zoc(state: State, faction: int, hex_: int) -> bool:
    return state.cells[hex_].enemy_zoc[faction] > 0


@kernel
def controller(board: Board, state: State, hex_: int) -> int:
    """The faction in control of a hex, or NONE (Glossary). Control is not kept after leaving."""
    cell, area = state.cells[hex_], state.areas[board.hexes[hex_].area]
    holder = max(cell.ground_faction, cell.marker_faction)  # where there are both, they are friends
    owner = AXIS if area.status == Status.CONQUERED else area.faction
    return owner if holder == NONE else holder


@kernel
def near_marker(board: Board, state: State, kind: int, faction: int, hex_: int, reach: int) -> bool:
    for index in range(state.num_markers):
        marker = state.markers[index]
        if marker.kind == kind and marker.faction == faction and distance(board, marker.hex, hex_) <= reach:
            return hex_ < NUM_HEXES
    return False


@kernel
def is_blitz_enabled(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Rule 14.6."""
    return near_marker(board, state, MarkerKind.BLITZ, faction, hex_, BLITZ_RANGE)


@kernel
def is_failure_hex(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Rule 14.12, for either kind of Failure."""
    return near_marker(board, state, MarkerKind.SUPPLY_FAILURE, faction, hex_, FAILURE_RANGE) or near_marker(
        board, state, MarkerKind.COMMAND_FAILURE, faction, hex_, FAILURE_RANGE
    )


@kernel
def faces_internment(board: Board, state: State, unit: int) -> bool:
    """Whether the counter is in neutral land, or is Allied and in land just ceded (16.7)."""
    counter = state.counters[unit]
    expelled = counter.faction != AXIS and state.areas[board.hexes[counter.place].area].expelling
    return counter.place < NUM_HEXES and (expelled or is_neutral(board, state, counter.place))


@kernel
def is_expeditionary(board: Board, state: State, unit: int) -> bool:
    """A unit is Exp only while it has one step (3.1.4)."""
    return board.prints[unit].expeditionary and state.counters[unit].steps == 1


@kernel
def may_enter(board: Board, state: State, unit: int, hex_: int) -> bool:
    """The political limits on where a ground unit may go (3.1.4)."""
    counter, land = state.counters[unit], board.hexes[hex_]
    area = state.areas[land.area]
    if area.status == Status.NEUTRAL:  # the sea is an area too, and always neutral
        return False
    if land.box != NOWHERE and board.boxes[land.box - NUM_HEXES].faction != counter.faction:
        return False
    if counter.faction == AXIS and area.faction == AXIS and area.country != counter.nation:
        return board.countries[counter.nation].major or is_expeditionary(board, state, unit)
    return True
