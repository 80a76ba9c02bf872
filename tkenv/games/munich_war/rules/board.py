"""What no move changes: the map, the counters' print, the charts and the scenario."""

from typing import Annotated

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I16, I32, Flag, Record, array, record

from .hex_sets import WORDS, HexSet, Links
from .numbering import MAX_COLUMNS, MAX_COUNTERS, MAX_COUNTRIES, MAX_SITES, NUM_PLACES
from .terms import MOST_POINTS

CLOSED = 100  # the cost of what may not be entered
MAX_CROSSINGS = 16  # five terrains and mud, each with and without a river, and railways
GROUP = 4  # countries whose every union is kept


@record
class Side(Record):
    to: I16
    costs: Annotated[list[int], array(I8, 6)]  # by gait, and then by gait in storms; without entrenchments
    dry: Flag  # land on both sides, and no sea between
    river: Flag
    rail: Flag


@record
class Hex(Record):
    sides: Annotated[list[Side], array(Side, DIRECTIONS)]
    q: I8
    r: I8
    terrain: I8
    shift: I8
    country: I8
    seas: I8
    city: Flag
    centre: Flag  # a capital or mobilization center
    capital: Flag
    port: Flag
    objective: Flag
    fort: Flag
    entrenchment: Flag
    rail: Flag
    rails: I8  # a bit for each side that has one
    rail_exit: Flag
    on_edge: Flag
    points: I8  # to a side that takes it from its enemy (22)


@record
class Crossing(Record):
    """The hexsides that cost the same."""

    cost: I8
    by_rail: Flag
    links: Links


@record
class Gait(Record):
    affordable: Annotated[list[int], array(I8, MOST_POINTS + 1)]  # by points left: how many of the crossings
    crossings: Annotated[list[Crossing], array(Crossing, MAX_CROSSINGS)]  # the cheapest first


@record
class Face(Record):
    attack: I8  # or the factor of a support unit
    defence: I8
    movement: I8  # or an air unit's range


@record
class Print(Record):
    faces: Annotated[list[Face], array(Face, 2)]
    steps: I8
    nation: I8
    kind: I8
    gait: I8
    army: Flag
    pursuit: Flag
    marines: Flag
    flak: Flag
    points: I8  # to the enemy, once it is lost (22)
    reinforcement: Flag
    zone: I8
    border: I8  # the country that it must be deployed next to
    start: I16


@record
class Land(Record):
    """A country."""

    rail: I8
    surrender: I8  # the highest roll on which it does
    off_map_points: I8
    mobilizes: Flag
    edge_entry: Flag
    minor: Flag  # deployed first, in every scenario (3.4.1)
    seas: I8
    bombards: I8
    invades: I32  # a bit for each country
    shuns: I32  # likewise: those that its units keep out of (23.5)
    joins: I8  # the side that intervention brings it to, or NONE
    part_of: I8  # the country whose hexes its own count as (5.6); usually itself
    first_counter: I16  # its counters are numbered in a row
    end_counter: I16
    first_centre: I16  # in `sites`
    hexes: HexSet
    homeward: Annotated[list[int], array(I8, NUM_PLACES)]  # the side of each hex on the way to supply, or NONE


@record
class Outcome(Record):
    """What a combat result does. A loss of EVERY hits each unit, and one of TOTAL eliminates each."""

    attacker_loss: I8
    defender_loss: I8
    attacker_retreat: I8
    defender_retreat: I8
    advance: Flag


EVERY, TOTAL, MATCHING = 50, 51, 52


@record
class Options(Record):
    ask_deployment: Flag
    free_deployment: Flag
    surprise_attack: Flag
    naval_evacuation: Flag
    naval_moves: Flag
    soviet_preparedness: Flag


@record
class Board(Record):
    turns: I8
    options: Options
    num_counters: I16
    num_countries: I8
    num_sites: I16
    num_prizes: I16
    num_valued: I16
    num_columns: I8
    city_shift: I8
    river_shift: I8
    # The countries and hexes that rules name, or NONE.
    germany: I8
    russia: I8
    finland: I8
    britain: I8
    france: I8
    italy: I8
    romania: I8
    copenhagen: I16
    mannerheim: I16
    columns: Annotated[list[int], array(I16, MAX_COLUMNS)]
    results: Annotated[list[int], array(I8, 2 * MAX_COLUMNS * 6)]  # by table, column and roll
    outcomes: Annotated[list[Outcome], array(Outcome, 15)]
    dogfights: Annotated[list[int], array(I8, 3 * 6)]  # by column and roll
    bombings: Annotated[list[int], array(I8, 3 * 6)]
    sites: Annotated[list[int], array(I16, MAX_SITES)]  # the cities, ports and objectives
    prizes: Annotated[list[int], array(I16, MAX_SITES)]  # those that can be worth victory points
    valued: Annotated[list[int], array(I16, MAX_COUNTERS)]  # the counters whose loss is
    lands: Annotated[list[Land], array(Land, MAX_COUNTRIES)]
    prints: Annotated[list[Print], array(Print, MAX_COUNTERS)]
    hexes: Annotated[list[Hex], array(Hex, NUM_PLACES)]
    # The map again, as sets.
    gaits: Annotated[list[Gait], array(Gait, 6)]  # as the costs of a side
    adjacent: Links
    inland: Links  # within one country
    forward: Annotated[list[Links], array(Links, 3)]  # by gait: the hexsides that it can cross
    backward: Annotated[list[Links], array(Links, 3)]  # the same, turned round
    entrenchments: HexSet
    depots: HexSet  # the centers and ports
    unions: Annotated[list[HexSet], array(HexSet, MAX_COUNTRIES // GROUP << GROUP)]  # by group, and by its bits


@kernel
def separation(dq: int, dr: int) -> int:
    return max(abs(dq), abs(dr), abs(dq + dr))


@kernel
def distance(board: Board, one: int, other: int) -> int:
    return separation(board.hexes[one].q - board.hexes[other].q, board.hexes[one].r - board.hexes[other].r)


@kernel
def home_of(board: Board, hex_: int) -> int:
    """The country whose own hex it is."""
    return board.lands[board.hexes[hex_].country].part_of


@kernel
def gather_land(board: Board, countries: int, hexes: HexSet) -> None:
    """The hexes of some countries, which are given as bits."""
    for word in range(WORDS):
        bits = 0
        for group in range(MAX_COUNTRIES // GROUP):
            bits |= board.unions[group << GROUP | countries >> GROUP * group & (1 << GROUP) - 1].words[word]
        hexes.words[word] = bits
