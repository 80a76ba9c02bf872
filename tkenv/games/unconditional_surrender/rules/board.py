"""What no move changes: the map, the counters' prints, the charts and the scenario's terms."""

from typing import Annotated

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I16, I64, NONE, Flag, Record, array, record

from .lands import NUM_AREAS, NUM_COUNTRIES
from .numbering import (
    MAX_CANALS,
    MAX_CITIES,
    MAX_COUNTERS,
    MAX_DEPOTS,
    MAX_SHIPS,
    MAX_STRAITS,
    MAX_WATERS,
    NUM_HEXES,
    NUM_PLACES,
)
from .terms import CONVOY, NUM_FACTIONS, NUM_RESULTS, Kind, Reason

HIGHEST = 16  # final value of a die (5.1)
FAR = 99


@record
class Edge(Record):
    to: I16  # NOWHERE beyond the edge of the map
    open: Flag  # to ground units
    rail: Flag
    extra: I8  # movement points
    penalty: I8  # on an attack across it


@record
class Hex(Record):
    sides: Annotated[list[Edge], array(Edge, DIRECTIONS)]
    city: I16  # its number among the cities, or NONE
    area: I8
    q: I8
    r: I8
    row: I8  # as printed
    climate: I8
    firm: Flag  # ground units may enter it
    rough: Flag
    rail: Flag
    coastal: Flag
    island: Flag
    east_edge: Flag  # it joins Central Russia
    waters: I64  # as bits
    borders: I64  # the areas beside it, as bits
    near: I64  # and those within three hexes


@record
class Site(Record):
    """A city."""

    hex: I16
    port: Flag
    factory: Flag
    depot: I8  # its number among those that can be a Limited Supply Source, or NONE


@record
class Span(Record):
    """Some entries of a list."""

    start: I16
    stop: I16


@record
class Region(Record):
    """An area."""

    hexes: Span  # of `Board.by_area`
    cities: Span
    borders: I64  # the areas with which it has a land border (1.3.4), as bits
    waters: I64


@record
class Nation(Record):
    counters: Span
    will: I8
    capital: I16
    multiplier: I8
    budget: I8  # production that the scenario fixes, or NONE
    on_land: I8  # its modifier there
    aloft: I8
    modern: Flag  # it has an air or tank unit somewhere in the game (14.5)


@record
class Print(Record):
    """A counter, as it is printed."""

    kind: I8
    nation: I8
    slot: I8  # for stacking; NONE for a marker
    elite: Flag
    shock: Flag
    upgrade: Flag  # it comes into play in place of another unit (8.2)
    fleeting: Flag  # a Convoy Action or Surface Action marker
    cost: I8  # to mobilize, refit or buy back
    ship: I8  # its number in `Board.ships`
    site: I16  # of a fort
    lag: I8  # turns from the entry of the USA to the arrival of one of its counters


@record
class Water(Record):
    adjacent: I64  # by open water, as bits
    place: I16  # the Map Box that it is, or the hex in which a marker in it is drawn
    cost: I8
    climate: I8
    coast: Span  # of `Board.coasts`


@record
class Passage(Record):
    """A strait between two waters, or a canal."""

    waters: Annotated[list[int], array(I8, 2)]
    length: I8
    hexes: Annotated[list[int], array(I16, 16)]


@record
class Effect(Record):
    """What a combat result does in the air, at sea and to factories."""

    sorties: Annotated[list[int], array(I8, 2)]
    supports: Annotated[list[int], array(I8, 2)]
    factories: Annotated[list[int], array(I8, 2)]


@record
class Charts(Record):
    results: Annotated[list[int], array(I8, HIGHEST * HIGHEST)]  # by the defender's value, and then the attacker's
    effects: Annotated[list[Effect], array(Effect, NUM_RESULTS)]
    modifiers: Annotated[list[int], array(I8, len(Reason))]
    type_modifiers: Annotated[list[int], array(I8, len(Kind))]  # in air/naval combat
    skies: Annotated[list[int], array(I8, 3 * 12 * 3 * 6)]  # by climate, month, last month's weather and die
    mud: I8  # on a ground attack in Poor weather
    rough_cost: I8
    enemy_city_cost: I8
    russia_cost: I8
    strait_cost: I8  # at sea
    capital_will: I8
    city_will: I8
    overseas_will: I8


@record
class Aim(Record):
    """What one side has to achieve, all of it, before time runs out."""

    sign: I8  # 1 if that is the Axis
    earliest: I8  # the turn from which it counts
    conquer: I64  # countries, as bits
    shaken: I8  # a country whose National Will must fall below
    will: I8
    take: Annotated[list[int], array(I16, 8)]  # hexes; NOWHERE after the last
    keep: Annotated[list[int], array(I16, 8)]  # holding all of these at the end will do instead
    clear: I64  # areas, as bits, in which the Axis may be left at most
    cities: I8  # this many cities, or NONE
    armies: I8  # and this many German field units, or NONE


@record
class Board(Record):
    first_turn: I8
    last_turn: I8
    politics: Flag  # there are declarations of war and diplomacy
    home_defense: Flag
    cooperation_limits: Flag
    fixed_weather: Flag  # in the first turn
    seats: Annotated[list[int], array(I8, NUM_FACTIONS)]  # of each faction in the scenario, or NONE
    aim: Aim
    charts: Charts
    nations: Annotated[list[Nation], array(Nation, NUM_COUNTRIES)]
    regions: Annotated[list[Region], array(Region, NUM_AREAS)]
    num_counters: I16
    num_craft: I16
    num_markers: I16
    num_ships: I16
    num_cities: I16
    num_ports: I16
    num_factories: I16
    num_waters: I16
    num_straits: I16
    num_canals: I16
    num_exits: I16
    num_depots: I16
    atlantic: I8  # the waters that count in strategic combat (9.2.2)
    norwegian: I8
    mulberry: I16  # counters, or NONE
    italian_tobruk: I16
    british_tobruk: I16
    prints: Annotated[list[Print], array(Print, MAX_COUNTERS)]
    craft: Annotated[list[int], array(I16, MAX_COUNTERS)]  # the air and naval units
    markers: Annotated[list[int], array(I16, MAX_COUNTERS)]  # the event markers that are not ships
    ships: Annotated[list[int], array(I16, MAX_SHIPS)]
    sites: Annotated[list[Site], array(Site, MAX_CITIES)]  # by area
    ports: Annotated[list[int], array(I16, MAX_CITIES)]  # hexes, as are the next five
    exits: Annotated[list[int], array(I16, MAX_CITIES)]  # to Central Russia
    factories: Annotated[list[int], array(I16, MAX_CITIES)]
    depots: Annotated[list[int], array(I16, MAX_DEPOTS)]
    by_area: Annotated[list[int], array(I16, NUM_HEXES)]
    coasts: Annotated[list[int], array(I16, NUM_HEXES)]  # by water
    waters: Annotated[list[Water], array(Water, MAX_WATERS)]
    straits: Annotated[list[Passage], array(Passage, MAX_STRAITS)]
    canals: Annotated[list[Passage], array(Passage, MAX_CANALS)]  # they are the last waters
    hexes: Annotated[list[Hex], array(Hex, NUM_PLACES)]


@kernel
def has(bits: int, member: int) -> bool:
    return bits >> member & 1 == 1


@kernel
def distance(board: Board, a: int, b: int) -> int:
    """In hexes; FAR if either place is none."""
    if max(a, b) >= NUM_HEXES:
        return FAR
    dq, dr = board.hexes[a].q - board.hexes[b].q, board.hexes[a].r - board.hexes[b].r
    return max(abs(dq), abs(dr), abs(dq + dr))


@kernel
def direction_to(board: Board, origin: int, to: int) -> int:
    """NONE unless they are adjacent."""
    for direction in range(DIRECTIONS):
        if board.hexes[origin].sides[direction].to == to:
            return direction
    return NONE


@kernel
def is_open_between(board: Board, origin: int, to: int) -> bool:
    direction = direction_to(board, origin, to)
    return direction != NONE and board.hexes[origin].sides[direction].open


@kernel
def is_air(board: Board, unit: int) -> bool:
    return board.prints[unit].kind == Kind.FIGHTER or board.prints[unit].kind == Kind.BOMBER


@kernel
def is_naval(board: Board, unit: int) -> bool:
    return board.prints[unit].slot >= CONVOY


@kernel
def is_field(board: Board, unit: int) -> bool:
    return board.prints[unit].kind <= Kind.TANK and board.prints[unit].kind != Kind.GARRISON


@kernel
def is_leg(board: Board, unit: int) -> bool:
    return board.prints[unit].kind <= Kind.GARRISON
