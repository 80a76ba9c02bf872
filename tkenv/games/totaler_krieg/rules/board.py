"""The static record: a scenario's map, counters, charts and schedule. Nothing changes it once it is built."""

from typing import Annotated

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.patches import SIZE
from tkenv.jit.records import F32, I8, I16, I32, Flag, Record, array, record

from ..grid import GRID
from .numbering import (
    MAX_AREAS,
    MAX_BOXES,
    MAX_CONQUESTS,
    MAX_COUNTERS,
    MAX_GRANTS,
    MAX_OBJECTIVES,
    MAX_TURNS,
    MAX_ZONES,
    NUM_COLUMNS,
    NUM_FACTIONS,
    NUM_HEXES,
    NUM_PLACES,
)
from .terms import Hexside, Token

ANY_MINOR = -2
MAX_WATERWAYS = 16
IMPASSABLE = 127
TABULATED = 64
PLAIN, NETWORK, EDGE = range(3)  # the network is every hex with a road, railway, City or Port
RING_ENDS = (6, 18, 36, 60)  # how many hexes lie within 1, 2, 3 and 4 of a hex


@record
class Side(Record):
    to: I16
    kind: I8
    route: I8
    cost: I8  # half movement points to cross it and enter the hex beyond, off any route
    least: I8  # the least that any unit pays, or IMPASSABLE
    area: I8  # that of the hex beyond
    beyond: I8  # whether that hex is PLAIN, on the NETWORK, or at a box's EDGE


@record
class Hex(Record):
    sides: Annotated[list[Side], array(Side, DIRECTIONS)]
    routes: Annotated[list[int], array(I8, DIRECTIONS)]  # the directions in which a road or railway leaves
    num_routes: I8
    port: I32  # the Naval Zones of its Port, one bit each
    zones: I32  # the Naval Zones that the hex lies in, likewise
    box: I16  # the Off-Map Box that it adjoins, or NOWHERE
    q: I8
    r: I8
    area: I8
    cost: I8  # half movement points
    shift: I8
    weather_area: I8
    strategic: I8
    exists: Flag
    land: Flag
    city: Flag
    on_route: Flag
    ice: Flag
    limited_stacking: Flag
    closed_in_snow: Flag
    rough: Flag
    key_port: Flag


@record
class Rings(Record):
    hexes: Annotated[list[int], array(I16, RING_ENDS[-1])]  # nearest first


@record
class Field(Record):
    """A small number for every place."""

    at: Annotated[list[int], array(I8, NUM_PLACES)]


@record
class HexList(Record):
    count: I16
    hexes: Annotated[list[int], array(I16, NUM_HEXES)]


@record
class CounterList(Record):
    count: I16
    units: Annotated[list[int], array(I16, MAX_COUNTERS)]  # in ascending order


@record
class Waterway(Record):
    """A Restricted Waterway between two Naval Zones (2.2.3.1). A canal has two ports, and any other the same twice."""

    zones: I32
    ports: Annotated[list[int], array(I16, 2)]


@record
class Sea(Record):
    """A Naval Zone."""

    adjacent: I32  # one bit each
    closed_to_submarines: Flag
    ports: HexList
    waters: HexList  # its All-Sea hexes


@record
class Box(Record):
    zones: I32
    adjacent: I8  # other boxes, one bit each
    faction: I8
    country: I8


@record
class Country(Record):
    capital: I16
    first_counter: I16  # of this nationality, or NONE; `Print.next_of_nation` gives the rest
    part_of: I8  # the area that a Region or Dependent belongs to in 1937, or 0
    major: Flag
    blitzes_in_snow: Flag
    off_limits: Flag  # a scenario keeps it out of the war


@record
class Powers(Record):
    """The countries that the rules name. Any that the map lacks is NONE."""

    germany: I8
    britain: I8
    united_states: I8
    russia: I8
    france: I8
    occupied_france: I8


@record
class Face(Record):
    kind: I8
    attack: I8
    defence: I8
    movement: I8
    steps: I8


@record
class Print(Record):
    """What is printed on a counter, and when it enters play."""

    faces: Annotated[list[Face], array(Face, 2)]
    parts: Annotated[list[int], array(I8, 3)]
    sites: Annotated[list[int], array(I16, 4)]
    bordering: Annotated[list[int], array(I8, 8)]
    model: I16  # equal for counters that differ only in name
    twin: I16  # the previous counter of the same model, or NONE
    next_of_nation: I16
    needs_model: I16  # the model of unit that must be its first step, or NONE (2.3)
    arrives_turn: I16
    arrives_at: I16
    enters_boxes: I8  # one bit each
    enters_country: I8
    price: I8  # in replacement steps
    num_sites: I8
    num_bordering: I8
    nation: I8
    exile_of: I8
    partner: I8  # of a multi-national unit: its second nationality or ANY_MINOR (13.8.3). Otherwise NONE
    land: I8  # the area that a Ceded Land marker names, or NONE
    group: I8
    token: I8
    convoy: I8
    marine: Flag
    reserve: Flag  # its country's Res unit
    needs_no_retreat: Flag  # an FE fortress (2.3.2.4)
    irreplaceable: Flag  # leaves the game when it is eliminated (4.2.6.2)
    stripe: Flag
    elite: Flag
    colonial: Flag
    expeditionary: Flag
    ss: Flag
    garrison: Flag
    one_per_turn: Flag
    vichy: Flag


@record
class Outcome(Record):
    result: I8
    attacker_losses: I8
    defender_losses: I8


@record
class Column(Record):
    attack: I8
    defence: I8
    outcomes: Annotated[list[Outcome], array(Outcome, 6)]


@record
class Orders(Record):
    """What the schedule gives a faction in one turn."""

    blitz: I8
    failure: I8
    minor_steps: I8
    case_yellow: Flag


@record
class Turn(Record):
    seasonal: Flag
    weather: Annotated[list[int], array(I8, 3)]
    orders: Annotated[list[Orders], array(Orders, NUM_FACTIONS)]


@record
class Grant(Record):
    turn: I16
    nation: I8
    conditional: Flag
    infantry: I8
    armor: I8
    colonial: I8


@record
class Goal(Record):
    """Points for a hex, or a country, by a turn."""

    target: I16
    points: I16
    turn: I16


MAX_BORDERLANDS = 6


@record
class Borderland(Record):
    """A Region that Russia must man once it is ceded (16.5.4). An area that the map lacks is NONE."""

    region: I8
    lands: Annotated[list[int], array(I8, 3)]  # the areas that its Ceded Land marker may cover
    watched: Annotated[list[int], array(I8, 2)]  # the countries whose Border is manned hex by hex
    by_hex: Flag  # otherwise it is manned as a whole
    hexes: HexList  # of those areas


# The sets of `Crossings`. The first five are six each: the hexes that can be left in each direction.
BY_ROUTE, FOR_ONE, FOR_TWO, FOR_THREE, BY_LAND = range(0, 5 * DIRECTIONS, DIRECTIONS)  # at most so many movement points
AT_EDGE = 5 * DIRECTIONS
CROSSING_SETS, CROSSING_ROWS = AT_EDGE + 1, len(GRID.rows) + SIZE - 1
FIRST_Q, LAST_Q = (function(GRID.axial(hex_)[0] for hex_ in range(NUM_HEXES)) for function in (min, max))


@record
class Crossings(Record):
    """The map's hexsides as patches."""

    rows: Annotated[list[int], array(I16, (LAST_Q - FIRST_Q + 1) * CROSSING_SETS * CROSSING_ROWS)]


@record
class Board(Record):
    hexes: Annotated[list[Hex], array(Hex, NUM_PLACES)]
    rings: Annotated[list[Rings], array(Rings, NUM_PLACES)]
    areas: Field  # as in `hexes`
    crossings: Crossings
    cities: HexList
    ports: HexList
    strategic: HexList
    edge: HexList  # the hexes that adjoin a box
    boxes: Annotated[list[Box], array(Box, MAX_BOXES)]
    seas: Annotated[list[Sea], array(Sea, MAX_ZONES)]
    waterways: Annotated[list[Waterway], array(Waterway, MAX_WATERWAYS)]
    num_zones: I8
    num_waterways: I8
    powers: Powers
    countries: Annotated[list[Country], array(Country, MAX_AREAS)]
    # By nation, the direction along the network to the nearest home City, or NONE. It only orders the supply search.
    homeward: Annotated[list[Field], array(Field, MAX_AREAS)]
    num_areas: I16
    borderlands: Annotated[list[Borderland], array(Borderland, MAX_BORDERLANDS)]

    prints: Annotated[list[Print], array(Print, MAX_COUNTERS)]
    hqs: Annotated[list[int], array(I16, MAX_COUNTERS)]
    supports: CounterList  # support units and Convoy markers
    logistics: CounterList
    rarities: CounterList  # the counters with a face of a kind that `Cell` only counts
    tokens: Annotated[list[int], array(I16, len(Token))]  # the first counter of each, or NONE
    beachheads: Annotated[list[int], array(I16, NUM_FACTIONS)]  # each faction's marker, or NONE
    num_counters: I16
    num_hqs: I16

    side_cost: Annotated[list[int], array(I8, len(Hexside))]
    side_shift: Annotated[list[int], array(I8, len(Hexside))]
    columns: Annotated[list[Column], array(Column, NUM_COLUMNS)]
    raw_columns: Annotated[list[int], array(I8, TABULATED * TABULATED)]  # by attack and defence

    plays: Annotated[list[int], array(I8, NUM_FACTIONS)]
    seats: Annotated[list[int], array(I8, NUM_FACTIONS)]  # a faction's position among those that play
    convoys: Annotated[list[int], array(I32, NUM_FACTIONS)]  # the Naval Zones with an inherent Supply Convoy
    political: Flag  # a campaign, with cards, diplomacy and every conditional event
    uses_vp_track: Flag  # won by rule 0, and not by objectives
    delay_drm: Annotated[list[int], array(I8, NUM_FACTIONS)]
    turns: Annotated[list[Turn], array(Turn, MAX_TURNS)]
    grants: Annotated[list[Grant], array(Grant, MAX_GRANTS)]
    num_grants: I16
    first_turn: I16
    last_turn: I16

    objectives: Annotated[list[Goal], array(Goal, MAX_OBJECTIVES)]
    conquests: Annotated[list[Goal], array(Goal, MAX_CONQUESTS)]
    num_objectives: I8
    num_conquests: I8
    final_conquest: I8  # the country whose fall ends the game, or NONE
    par: F32
