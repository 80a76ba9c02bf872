"""The record that is a game, and the scratch space that kernels share."""

from typing import Annotated

from tkenv.engine.agenda import Agenda
from tkenv.engine.dice import Dice
from tkenv.engine.parts import BaseScratch
from tkenv.hexmap.search import Search
from tkenv.jit.bits import Roster
from tkenv.jit.chains import stacks_linked_by
from tkenv.jit.records import DERIVED, I8, I16, I32, I64, Flag, Keyed, Named, Record, array, record

from .board import CounterList, Field
from .displays import Displays
from .numbering import MAX_AREAS, MAX_COUNTERS, MAX_MARKERS, MAX_OBJECTIVES, MAX_ZONES, NUM_FACTIONS, NUM_PLACES

FactionId = Annotated[I8, Named("faction")]
PlaceId = Annotated[I16, Named("place")]
TurnId = Annotated[I8, Named("turn")]
BLOCK = 16
stack = stacks_linked_by(top="first", link="next")  # the ground units in a place


@record
class Counter(Record):
    place: PlaceId
    next: Annotated[I16, DERIVED]  # the next ground unit in its place, or NONE
    held: Annotated[I16, Named("counter")]  # the unit in its Holding Box, or NONE (2.3)
    # No rule reads these two. They let a player see what it would be taking back.
    came_from: PlaceId  # where its last change was a move from; its own place if that was a combination; or NOWHERE
    came_in: TurnId
    face: I8
    due: I8  # turns left on the Turn Track
    acted: Flag  # has moved, fought or converted in this segment
    role: Annotated[I8, Named("role")]
    ranged: Flag  # takes part in the battle through Ranged Support
    may_advance: Flag
    seized: Flag  # serves the Axis while its country is neutral (13.8.6.1)
    faction: Annotated[I8, DERIVED]
    nation: Annotated[I8, DERIVED]
    partner: Annotated[I8, DERIVED]  # a multi-national unit's second nationality; any other counter's own
    kind: Annotated[I8, DERIVED]
    attack: Annotated[I8, DERIVED]
    defence: Annotated[I8, DERIVED]
    movement: Annotated[I8, DERIVED]
    steps: Annotated[I8, DERIVED]


# The bits of `State.hazards`
ZOCS = 7  # how many enemy stacks project a ZOC here
FRIENDLESS = 8  # nothing is here to negate them (8.1)
CLOSED = 16  # to supply (10.2): a neutral, or an enemy's City or Port without a garrison. A rare marker means perhaps
ENEMY_MARKER = 32  # an Airdrop, Detachment or Logistics marker
ENEMY_UNIT = 64


@record
class Cell(Record):
    """An index of what is in a place. Factions are NONE where there is no such piece."""

    first: I16  # its ground units, linked in ascending order
    marker: I16  # a Detachment or Logistics marker
    ground_faction: I8
    marker_faction: I8
    air_faction: I8
    air_nation: I8
    rarities: I8  # how many Airdrop, Beachhead, Partisan Base, Devastation and political markers are here
    airdrop_faction: I8


@record
class Zone(Record):
    """An index of a Naval Zone's On Station and Convoys Boxes: how many of each a faction has there."""

    fleets: Annotated[list[int], array(I8, NUM_FACTIONS)]
    air: Annotated[list[int], array(I8, NUM_FACTIONS)]
    supply: Annotated[list[int], array(I8, NUM_FACTIONS)]
    troops: Annotated[list[int], array(I8, NUM_FACTIONS)]


@record
class Shore(Record):
    hex: PlaceId  # the Land hex that a faction's Beachhead marker points to, or NOWHERE


@record
class Totals(Record):
    """A faction's ground units and markers that are in play."""

    key: I64  # a sum of hashes of their places and faces
    units: I16
    steps: I16
    attack: I32
    armor_steps: I16
    outposts: I16  # its Detachments and Logistics markers in enemy Cities
    air: I16  # its Air Forces in hexes or the Force Pool
    fielded: Roster  # its ground units in hexes and Off-Map Boxes
    pooled: Roster  # all its counters in the Force Pool


@record
class Area(Record):
    """A Country, Dependent or Region. A Country's index is also the nationality of its units."""

    country: Annotated[I8, Named("area")]  # the Country that the land belongs to, or NONE
    dependent: Flag
    status: Annotated[I8, Named("status")]  # that of its Country, as is the faction
    faction: FactionId
    fell: TurnId  # when it was first conquered, or NONE
    posture: Annotated[I8, Named("posture")]  # that of its Country while that is active and Allied; otherwise War
    leaning: Annotated[I8, Named("leaning")]
    claims: I8  # the factions whose Force Pool holds its Ceded Land marker, one bit each
    ceded: Flag  # its Ceded Land marker is in the Ceded Lands Box
    free_passage: Flag  # these three are markers in a Country's Capital
    mobilizing: Flag
    no_occupation: Flag
    provoked: Flag  # a Country that the West has declared war on in this Game Turn (3.1.4)
    liberated: Flag  # at any time
    partner: Flag  # a Partnership Country (13.8.5)
    expelling: Flag  # Allied counters here are about to be interned
    infantry: I8  # replacement steps in hand
    armor: I8
    colonial: I8


@record
class Marker(Record):
    kind: Annotated[I8, Named("marker")]
    faction: FactionId
    hex: PlaceId


@record
class Battle(Record):
    target: PlaceId
    defenders_at: PlaceId
    defender: FactionId
    result: Annotated[I8, Named("result")]
    pursuit: I8  # the Exploitation Distance so far (4.2.8)
    had_armor: Flag
    attacker_bled: Flag
    amphibious: Flag  # a marine attacks across water (4.2.6.1)
    converted: Flag  # the defender has lost a step in place of a retreat
    mandated: Flag  # fought in the Political Events Segment (15.20)
    all_german_attack: Flag  # these two allow Airmobile Doctrine (14.2)
    all_german_defence: Flag


@record
class State(Record):
    dice: Dice
    agenda: Agenda
    turn: TurnId
    faction_turn: I16  # counted from the start of the scenario
    phasing: FactionId
    segment: Annotated[I8, Named("segment")]
    over: Flag
    case_yellow_used: Flag
    minor_steps: I8
    displays: Displays
    shores: Annotated[list[Shore], array(Shore, NUM_FACTIONS), Keyed("faction")]
    battle: Battle
    num_markers: I8
    markers: Annotated[list[Marker], array(Marker, MAX_MARKERS)]
    objectives_won: Annotated[list[int], array(I8, MAX_OBJECTIVES)]
    areas: Annotated[list[Area], array(Area, MAX_AREAS), Keyed("area")]
    counters: Annotated[list[Counter], array(Counter, MAX_COUNTERS), Keyed("counter")]
    attacked: Annotated[list[int], array(I8, NUM_PLACES), Keyed("place")]
    armies: Annotated[list[Totals], array(Totals, NUM_FACTIONS), DERIVED]
    in_play: Annotated[Roster, Roster, DERIVED]  # every counter in a hex or an Off-Map Box
    red_armies: Annotated[I16, DERIVED]  # such markers on the map
    upheaval: Annotated[I16, DERIVED]  # Allied Collapse less Military Takeover markers in force (0.1.1)
    # Hashes that tell a cache what has changed: the political map, and each block of counters in play.
    map_key: Annotated[I64, DERIVED]
    block_keys: Annotated[list[int], array(I64, MAX_COUNTERS // BLOCK), DERIVED]
    zones: Annotated[list[Zone], array(Zone, MAX_ZONES), DERIVED]
    hazards: Annotated[list[Field], array(Field, NUM_FACTIONS), DERIVED]  # what each place holds for each faction
    cells: Annotated[list[Cell], array(Cell, NUM_PLACES), DERIVED]


@record
class Force(Record):
    """Units that could attack one hex: at most three from each side, and an HQ."""

    count: I16
    units: Annotated[list[int], array(I16, 24)]


@record
class Odds(Record):
    """A combat's totals and shifts (4.2.2, 4.2.3)."""

    attack: I16
    defence: I16
    column: I8  # after shifts
    attacker_air: I8
    attacker_armor: I8
    attacker_hq: I8
    defender_air: I8
    defender_hq: I8
    attacker_airdrop: I8
    attacker_marines: I8
    fortress: I8
    mud: I8
    terrain: I8
    hexside: I8


NUM_LAYERS = 4
LAYER = 4096  # a node of a trace is its layer times this, plus its place


@record
class Waypoint(Record):
    seen: I64  # the trace that last came here
    known: I64  # plus or minus the series of traces that found it to lead, or not to lead, to a source
    parent: I16


@record
class Tracer(Record):
    trace: I64
    series: I64
    subject: I64  # whose line the series is of
    still: Flag  # nothing on the map is changing, so that the series goes on from one question to the next
    surveyed: Flag  # the Naval Bases are known
    lanes: I32  # the Naval Zones whose convoys the series has come to
    end: I16  # the last node of the line that was found last
    count: I32
    visited: Annotated[list[int], array(I16, NUM_LAYERS * NUM_PLACES)]
    stack: Annotated[list[int], array(I16, NUM_LAYERS * NUM_PLACES)]
    first_hexes: Annotated[list[int], array(I64, NUM_PLACES)]  # as `Waypoint.known`, for the first of the free hexes
    waypoints: Annotated[list[Waypoint], array(Waypoint, NUM_LAYERS * LAYER)]


@record
class Scratch(BaseScratch):
    stacks_checked: Flag  # and no counter has moved since
    admitted: Annotated[list[int], array(I64, MAX_AREAS)]  # plus or minus the last search that could enter it, or not
    search: Search
    tracer: Tracer
    recruits: CounterList  # one-step units that could be combined or converted
    detaching: Annotated[list[int], array(I8, MAX_AREAS)]  # by nation: whether it has a Detachment to place
    ready: Force
    force: Force
    odds: Odds
