"""Questions about a hex: distance, weather, control, zones of control and markers.

The busiest predicates use & and | in place of `and` and `or`: a mispredicted branch costs more than it saves.
"""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .numbering import NOWHERE, NUM_FACTIONS, NUM_HEXES, POOL, TURN_TRACK
from .state import ENEMY_MARKER, ENEMY_UNIT, ZOCS, State
from .terms import (
    AXIS,
    FIRST_POLICY,
    NO_WEATHER,
    REPUBLICAN,
    SOVIET,
    Hexside,
    Kind,
    MarkerKind,
    Posture,
    Status,
    Token,
    War,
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
def count_airdrops(board: Board, state: State, hex_: int) -> int:
    count = 0
    for index in range(board.rarities.count if state.cells[hex_].rarities else 0):
        marker = state.counters[board.rarities.units[index]]
        count += marker.place == hex_ and marker.kind == Kind.AIRDROP
    return count


@kernel
def find_token(board: Board, state: State, hex_: int, token: int) -> int:
    """The first political marker of a type in a hex, or NONE."""
    for index in range(board.rarities.count if state.cells[hex_].rarities else 0):
        unit = board.rarities.units[index]
        if state.counters[unit].place == hex_ and board.prints[unit].token == token:
            return unit
    return NONE


@kernel
def has_beachhead(board: Board, state: State, faction: int, hex_: int) -> bool:
    return state.shores[faction].hex != NOWHERE and state.counters[board.beachheads[faction]].place == hex_


@kernel
def is_invasion_under_way(state: State) -> bool:
    """Whether any Beachhead is on the map."""
    found = False
    for shore in state.shores:
        found |= shore.hex != NOWHERE
    return found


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
def may_break_policy(board: Board, state: State, area: int) -> bool:
    """Whether the Axis may choose to end the Policy of a nation, or of a piece of land (13.6.1.2)."""
    peace = board.tokens[Token.ENFORCED_PEACE.value]
    enforced = peace != NONE and state.counters[peace].place == TURN_TRACK
    return state.displays.war != War.PRE_WAR and not (enforced and state.areas[area].posture == Posture.OSTLAND)


@kernel
def posture_of(state: State, unit: int) -> int:
    """A multi-national unit has the stricter Posture of its two (13.8.3)."""
    counter = state.counters[unit]
    return max(state.areas[counter.nation].posture, state.areas[counter.partner].posture)


@kernel
def is_pac_unit(state: State, unit: int) -> bool:
    return posture_of(state, unit) >= FIRST_POLICY


@kernel
def truce_between(state: State, unit: int, other: int) -> int:
    """The Truce that binds an Axis counter and an Allied one, whichever is which (13.6.2); otherwise War."""
    posture = max(posture_of(state, unit), posture_of(state, other))
    opposed = (state.counters[unit].faction == AXIS) != (state.counters[other].faction == AXIS)
    return posture if opposed and posture < FIRST_POLICY else Posture.WAR.value


@kernel
def weather_at(board: Board, state: State, hex_: int) -> int:
    """A Beachhead has the weather of its shore (11.1)."""
    weather_area = board.hexes[hex_].weather_area
    if weather_area == NO_WEATHER:
        for faction in range(NUM_FACTIONS):
            if has_beachhead(board, state, faction, hex_):
                weather_area = board.hexes[state.shores[faction].hex].weather_area
    return board.turns[state.turn].weather[weather_area]


@kernel
def is_neutral(board: Board, state: State, hex_: int) -> bool:
    """Whether the hex is land that nothing may enter or be traced through (13.4)."""
    return board.hexes[hex_].land and state.areas[board.hexes[hex_].area].status == Status.NEUTRAL


@kernel
def in_home_country(board: Board, state: State, nation: int, hex_: int) -> bool:
    area = state.areas[board.hexes[hex_].area]
    return (area.country == nation) & (not area.dependent)


@kernel
def is_active_enemy_country(state: State, faction: int, area: int) -> bool:
    land = state.areas[area]
    return (land.faction != faction) & (land.status == Status.ACTIVE) & (not land.dependent)


@kernel
def in_active_enemy_country(board: Board, state: State, faction: int, hex_: int) -> bool:
    return is_active_enemy_country(state, faction, board.hexes[hex_].area)


@kernel
def is_enemy(owner: int, faction: int) -> bool:
    return (owner != NONE) & (owner != faction)


@kernel
def has_enemy_unit(state: State, faction: int, hex_: int) -> bool:
    return state.hazards[faction].at[hex_] >= ENEMY_UNIT


@kernel
def has_enemy_piece(state: State, faction: int, hex_: int) -> bool:
    """An enemy unit, or an enemy Airdrop, Detachment or Logistics marker."""
    return state.hazards[faction].at[hex_] >= ENEMY_MARKER


@kernel
def has_friend(state: State, faction: int, hex_: int, unit: int) -> bool:
    """Whether a friendly Airdrop marker, or a unit other than `unit`, is there to negate an EZOC (8.1)."""
    cell = state.cells[hex_]
    if cell.ground_faction == faction and (cell.first != unit or state.counters[unit].next != NONE):
        return True
    return (cell.air_faction == faction) | (cell.airdrop_faction == faction)


@kernel
def in_enemy_zoc(state: State, faction: int, hex_: int) -> bool:
    return state.hazards[faction].at[hex_] & ZOCS != 0


@kernel
def _is_devastated_for(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether a faction's Devastation marker would give it control of the hex (14.10)."""
    powers, area, strategic = board.powers, state.areas[board.hexes[hex_].area], board.hexes[hex_].strategic
    if strategic == NONE or area.dependent or (strategic == AXIS) == (faction == AXIS):
        return False
    if faction != AXIS:
        return area.country == powers.germany
    french = area.country == powers.france and not state.displays.vichy
    return french or area.country == powers.britain or area.country == powers.russia


@kernel
def _marked_controller(board: Board, state: State, hex_: int, holder: int) -> int:
    """Who controls a hex through its Red Army, Devastation or Stronghold marker; failing those, `holder`."""
    if find_token(board, state, hex_, Token.RED_ARMY) != NONE:
        return SOVIET
    for index in range(board.rarities.count):
        unit = board.rarities.units[index]
        counter, token = state.counters[unit], board.prints[unit].token
        if counter.place != hex_:
            continue
        ruin = counter.kind == Kind.DEVASTATION or token == Token.ATOMIC_DEVASTATION
        if ruin and _is_devastated_for(board, state, counter.faction, hex_):
            return counter.faction
        if token == Token.CIVIL_WAR_STRONGHOLD and holder == NONE:
            holder = state.displays.republican_support if counter.face == REPUBLICAN else AXIS
    return holder


@kernel
def controller(board: Board, state: State, hex_: int) -> int:
    """The faction in control of a hex, or NONE (Glossary). Control is not kept after leaving."""
    cell, area = state.cells[hex_], state.areas[board.hexes[hex_].area]
    holder = max(cell.ground_faction, cell.marker_faction)  # where there are both, they are friends
    if cell.rarities:
        holder = _marked_controller(board, state, hex_, holder)
    owner = area.faction * (area.status != Status.CONQUERED)  # or else the Axis
    return holder + (holder == NONE) * (owner - NONE)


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
def is_expeditionary(board: Board, state: State, unit: int) -> bool:
    """A unit is Exp only while it has one step (3.1.4)."""
    return board.prints[unit].expeditionary and state.counters[unit].steps == 1


@kernel
def is_kept_home(board: Board, state: State, unit: int, hex_: int, retreating: bool) -> bool:
    """Whether a Free Passage, Mobilizing or No Occupation marker keeps a unit from a place (14.13, 14.22, 14.24)."""
    nation = state.counters[unit].partner  # of two nations, only the second can be a Minor Country
    home = state.areas[nation]
    confined = home.free_passage or home.no_occupation or (home.mobilizing and not retreating)
    return confined and state.areas[board.hexes[hex_].area].country != nation


@kernel
def is_forbidden_ground(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether a marker there keeps the unit out, even in retreat: by a Truce (13.6.2.1), or the Red Army (14.29)."""
    marker = state.cells[hex_].marker
    if marker != NONE and truce_between(state, unit, marker) >= Posture.ARMISTICE:
        return True
    return state.counters[unit].faction == AXIS and find_token(board, state, hex_, Token.RED_ARMY) != NONE


@kernel
def _admits(board: Board, state: State, nation: int, hex_: int) -> bool:
    """Whether Pre-War and the Policies let a nation's units into a Land hex (12.1, 13.6.1.1, 13.6.1.2)."""
    area = board.hexes[hex_].area
    if state.displays.war == War.PRE_WAR:
        return state.areas[area].country == nation
    if is_under_policy(state, nation):
        return state.areas[area].posture == state.areas[nation].posture
    return not is_under_policy(state, area) or (
        state.areas[nation].faction == AXIS and may_break_policy(board, state, area)
    )


@kernel
def _politics_allow(board: Board, state: State, unit: int, hex_: int) -> bool:
    counter, area = state.counters[unit], state.areas[board.hexes[hex_].area]
    if is_kept_home(board, state, unit, hex_, False) or is_forbidden_ground(board, state, unit, hex_):
        return False
    if not board.hexes[hex_].land:
        return True
    if counter.faction == SOVIET and area.faction == AXIS and state.areas[area.country].provoked:
        return False
    return _admits(board, state, counter.nation, hex_) and _admits(board, state, counter.partner, hex_)


@kernel
def is_minor(board: Board, state: State, unit: int) -> bool:
    """Whether a Minor Country's limits bind the unit: it has a step of one, and is not Exp (13.8.3)."""
    return not (board.countries[state.counters[unit].partner].major or is_expeditionary(board, state, unit))


@kernel
def may_enter(board: Board, state: State, unit: int, hex_: int) -> bool:
    """The political limits on the hexes and Off-Map Boxes that a ground unit may go to (3.1.4)."""
    counter, land = state.counters[unit], board.hexes[hex_]
    area = state.areas[land.area]
    if area.status == Status.NEUTRAL:  # the sea is an area too, and always neutral
        own_box = NUM_HEXES <= hex_ < POOL and board.boxes[hex_ - NUM_HEXES].faction == counter.faction
        if not own_box and not has_beachhead(board, state, counter.faction, hex_):
            return False
    elif land.box != NOWHERE and board.boxes[land.box - NUM_HEXES].faction != counter.faction:
        return False
    foreign = counter.faction == AXIS and area.faction == AXIS and area.country != counter.partner
    if foreign and land.land and is_minor(board, state, unit):
        return False
    return not board.political or _politics_allow(board, state, unit, hex_)


@kernel
def _is_trespassing(board: Board, state: State, unit: int) -> bool:
    """The cases of 16.7 that only a campaign has."""
    counter = state.counters[unit]
    area = state.areas[board.hexes[counter.place].area]
    if counter.kind == Kind.PARTISAN_BASE:
        return area.status == Status.ACTIVE and area.faction != counter.faction
    if counter.faction == AXIS:
        is_unit = counter.kind != Kind.DETACHMENT
        return is_unit and area.country == board.powers.germany and is_minor(board, state, unit)
    return is_under_policy(state, counter.nation) and not _admits(board, state, counter.nation, counter.place)


@kernel
def faces_internment(board: Board, state: State, unit: int) -> bool:
    """Whether rule 16.7 interns the counter, and leaves its owner no choice."""
    counter = state.counters[unit]
    if counter.place >= NUM_HEXES or counter.kind >= Kind.DEVASTATION or not board.hexes[counter.place].land:
        return False
    expelled = counter.faction != AXIS and state.areas[board.hexes[counter.place].area].expelling
    return (
        expelled or is_neutral(board, state, counter.place) or (board.political and _is_trespassing(board, state, unit))
    )
