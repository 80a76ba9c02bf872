"""What no move changes: the map, the counters as they are printed, the charts and the scenario's terms."""

from typing import Annotated

from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I16, I64, NONE, Flag, Record, array, record

from .lands import NUM_NATIONS, NUM_POWERS
from .numbering import MAX_CITIES, MAX_COUNTERS, MAX_SITES, NOWHERE, NUM_HEXES, NUM_PLACES, NUM_TURNS
from .terms import DIE, NUM_FACTIONS, NUM_KINDS, NUM_TECHS, Kind

IMPASSABLE, NEAREST_CITIES, MOST_LEVELS, MOST_VICTORY_HEXES, MOST_GOALS = 99, 96, 6, 64, 8
WIDEST, WIDEST_ALOFT = 7, 4  # the last columns of the Combat Results Table, and of the Naval and Air Combat Table
COLUMNS = 2 * WIDEST + 1
FREEZING = 2


@record
class Edge(Record):
    to: I16
    dry: Flag  # Zones of Control reach across it
    strait: Flag
    rail: Flag
    river: I8  # 1, or FREEZING
    costs: Annotated[list[int], array(I8, 6)]  # in each weather: of a corps, and then of an army or HQ


@record
class Hex(Record):
    area: I8
    terrain: I8
    front: I8
    waters: I8  # the Sea Zones of a port, a box or a sea hex, as bits
    shore: I8  # those of the sea hexes beside a land hex
    landmass: I8
    q: I8
    r: I8
    rail: Flag
    east_edge: Flag
    city: I16
    sides: Annotated[list[Edge], array(Edge, 6)]


@record
class City(Record):
    hex: I16
    port: Flag
    capital: Flag
    victory: Flag
    factory: Flag
    msp: I8


@record
class Cities(Record):
    """Their hexes, with the nearest first. NOWHERE fills the list."""

    hexes: Annotated[list[int], array(I16, NEAREST_CITIES)]


@record
class Railways(Record):
    """For each hex, the next on a shortest line to a nation's cities of 1939; or NOWHERE."""

    next: Annotated[list[int], array(I16, NUM_HEXES)]


@record
class Print(Record):
    nation: I8
    kind: I8
    band: I8
    level: I8  # of technology, at which a Decoy comes
    digs_in: Flag  # its back is a static corps
    model: I16  # the first counter that is just like it
    strengths: Annotated[list[int], array(I8, 2)]  # by face
    moves: Annotated[list[int], array(I8, 2)]
    steps: I8
    recipe: Annotated[list[int], array(I8, 3)]  # the kind of corps in each step; NONE for any


@record
class Table(Record):
    """A result for each column and roll."""

    cells: Annotated[list[int], array(I8, COLUMNS * DIE)]
    first: I8
    last: I8


@record
class Price(Record):
    base: I16
    per_level: I16
    tech: I8
    delay: I8  # turns that it is out of play when it is lost


@record
class Science(Record):
    costs: Annotated[list[int], array(I16, MOST_LEVELS)]  # of each level from the first; 0 if there is no such level
    bonuses: Annotated[list[int], array(I8, MOST_LEVELS + 1)]  # by level


@record
class Charts(Record):
    attacker_losses: Table
    defender_losses: Table
    duels: Table
    convoys: Table
    murmansk: Table
    annexation: Table  # by Baltic States, Finland and Bessarabia
    partisans: Table
    prices: Annotated[list[Price], array(Price, NUM_KINDS)]
    sciences: Annotated[list[Science], array(Science, NUM_TECHS)]
    terrain_defence: Annotated[list[int], array(I8, 8)]
    terrain_costs: Annotated[list[int], array(I8, 3 * 8)]  # by weather, and then terrain
    river_costs: Annotated[list[int], array(I8, 3)]
    rail_costs: Annotated[list[int], array(I8, 3)]
    fort_costs: Annotated[list[int], array(I8, 3)]
    strait_costs: Annotated[list[int], array(I8, 3)]
    city_defence: I8
    river_defence: I8
    strait_defence: I8
    fort_defence: I8


@record
class Day(Record):
    """One box of the Turn Record Track."""

    weather: I8
    rises: Annotated[list[int], array(I16, NUM_POWERS)]  # in each power's income
    strategic_moves: Annotated[list[int], array(I8, NUM_POWERS)]


@record
class Site(Record):
    """Where some counters may be set up."""

    places: Annotated[list[int], array(I8, NOWHERE)]  # 1 for each that is in it
    alone: Flag  # one unit to a hex, a Fort apart
    in_steps: Flag  # its infantry may be corps, static corps or reduced armies (19.2)


@record
class Landmarks(Record):
    """The hexes that rules name. One that the map lacks is NOWHERE."""

    algiers: I16
    basra: I16
    beirut: I16
    copenhagen: I16
    gibraltar: I16
    istanbul: I16
    kiel: I16
    lyon: I16
    marseille: I16
    suez: I16
    tallinn: I16


@record
class Aim(Record):
    """19.1 and 19.2"""

    allied_most: I8  # the Allies win if the Axis holds no more Victory Locations than this
    axis_least: I8
    num_goals: I8  # if there are any, the Axis must hold them and force a Soviet collapse
    goals: Annotated[list[int], array(I16, MOST_GOALS)]


@record
class Board(Record):
    first_turn: I8
    last_turn: I8
    first_side: I8
    first_ally: I8  # the faction that speaks for the Allies
    options: I16
    politics: Flag  # neutrals can be swayed and attacked
    opening_war: Flag  # 17.11
    guests: Flag  # Italian units are raised and supplied in Germany (19.2)
    convoy_by_die: Flag  # 19.2
    unpaid: I16  # the powers that collect nothing on the first turn
    in_play: I64  # areas
    traceable: I64
    aim: Aim
    at: Landmarks
    seats: Annotated[list[int], array(I8, NUM_FACTIONS)]
    free_levels: Annotated[list[int], array(I8, NUM_POWERS)]
    set_up_order: Annotated[list[int], array(I8, NUM_POWERS + 1)]  # nations, and then zeros
    capitals: Annotated[list[int], array(I16, NUM_NATIONS)]
    own_corps: Annotated[list[int], array(I8, NUM_NATIONS)]  # how many infantry corps each has
    borders: Annotated[list[int], array(I64, 64)]  # of each area, the areas that it adjoins by land
    num_counters: I16
    num_cities: I16
    num_ports: I16
    num_exits: I16
    num_stars: I16
    num_shores: I16
    charts: Charts
    days: Annotated[list[Day], array(Day, NUM_TURNS)]
    prints: Annotated[list[Print], array(Print, MAX_COUNTERS)]
    cities: Annotated[list[City], array(City, MAX_CITIES)]
    ports: Annotated[list[int], array(I16, MAX_CITIES + 2)]  # the two boxes that act as ports included
    exits: Annotated[list[int], array(I16, 64)]  # the east edge of the USSR
    stars: Annotated[list[int], array(I16, MOST_VICTORY_HEXES)]
    shores: Annotated[list[int], array(I16, NUM_HEXES)]
    hexes: Annotated[list[Hex], array(Hex, NUM_PLACES)]
    near: Annotated[list[Cities], array(Cities, NUM_HEXES)]
    homeward: Annotated[list[Railways], array(Railways, NUM_NATIONS)]
    sites: Annotated[list[Site], array(Site, MAX_SITES)]


@kernel
def has(bits: int, number: int) -> bool:
    return bits >> number & 1 == 1


@kernel
def distance(board: Board, one: int, other: int) -> int:
    q, r = board.hexes[one].q - board.hexes[other].q, board.hexes[one].r - board.hexes[other].r
    return (abs(q) + abs(r) + abs(q + r)) >> 1


@kernel
def is_land(edge: Edge) -> bool:
    """Whether a unit can move, attack or trace supply across it."""
    return edge.dry | edge.strait


@kernel
def direction_to(board: Board, origin: int, to: int) -> int:
    for direction in range(6):
        if board.hexes[origin].sides[direction].to == to:
            return direction
    return NONE


@kernel
def is_port(board: Board, place: int) -> bool:
    site = board.hexes[place]
    return site.waters != 0 and (site.city != NONE or place >= NUM_HEXES)


@kernel
def look_up(table: Table, column: int, die: int) -> int:
    """Both are held to the table's edges."""
    row = max(1, min(DIE, die)) - 1
    return table.cells[COLUMNS * row + max(table.first, min(table.last, column)) - table.first]


@kernel
def is_corps(board: Board, unit: int) -> bool:
    return board.prints[unit].kind <= Kind.TANK_CORPS


@kernel
def is_large(board: Board, unit: int) -> bool:
    """An army or an HQ."""
    return Kind.INFANTRY_ARMY <= board.prints[unit].kind <= Kind.HQ


@kernel
def is_ground(board: Board, unit: int) -> bool:
    return board.prints[unit].kind <= Kind.HQ


@kernel
def is_air(board: Board, unit: int) -> bool:
    return Kind.FIGHTER <= board.prints[unit].kind <= Kind.BOMBER_DECOY


@kernel
def is_naval(board: Board, unit: int) -> bool:
    return board.prints[unit].kind >= Kind.SURFACE_FLEET


@kernel
def is_decoy(board: Board, unit: int) -> bool:
    return board.prints[unit].level > 0
