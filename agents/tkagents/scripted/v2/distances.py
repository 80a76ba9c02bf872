"""Movement points overland, around the neutrals. They are measured from Cities, when first asked for."""

from typing import Annotated

from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.rules.board import Board, Field
from tkenv.games.totaler_krieg.rules.geography import distance, is_neutral
from tkenv.games.totaler_krieg.rules.numbering import NUM_HEXES, NUM_PLACES, POOL
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS, Status
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite
from tkenv.jit.records import I16, I64, NONE, Record, array, record

FAR = 120  # no way leads there
MAX_CITIES = 192  # on a map with more, the rest are measured from their neighbours
QUEUE = 1 << 13


@record
class Queue(Record):
    head: I64
    tail: I64
    places: Annotated[list[int], array(I16, QUEUE)]


@record
class Distances(Record):
    map_key: I64
    neutrals: I64  # a key of the countries that are
    blank: Field  # FAR, or NONE where nothing may pass
    tolls: Field  # what it costs to cross the land of an Axis minor, which German armies must avoid (16.1.2)
    nearest: Annotated[list[int], array(I16, NUM_PLACES)]  # the number of the nearest City, or NONE
    queue: Queue
    keys: Annotated[list[int], array(I64, MAX_CITIES)]
    fields: Annotated[list[Field], array(Field, MAX_CITIES)]


@kernel
def lower(field: Field, queue: Queue, place: int, cost: int) -> bool:
    """Note a cheaper way to a place, and queue it."""
    if cost >= field.at[place]:
        return False
    field.at[place] = cost
    queue.places[queue.tail & QUEUE - 1] = place
    queue.tail += 1
    return True


@kernel
def take(queue: Queue) -> int:
    queue.head += 1
    return queue.places[queue.head - 1 & QUEUE - 1]


@kernel
def step_out(tables: FeatureTables, field: Field, queue: Queue, here: int, toll: int) -> None:
    """`lower` for each neighbour, without a branch to mispredict."""
    cost, strides, tail = field.at[here] + toll, tables.strides[here], queue.tail
    for direction in range(DIRECTIONS):
        there, onward = strides.to[direction], cost + strides.cost[direction]
        known = field.at[there]
        queue.places[tail & QUEUE - 1], field.at[there] = there, min(known, onward)
        tail += onward < known
    queue.tail = tail


@kernel
def _find_nearest_cities(board: Board, tables: FeatureTables, distances: Distances) -> None:
    field, queue = distances.fields[0], distances.queue
    overwrite(field, distances.blank)
    distances.keys[0] = 0
    for place in range(NUM_PLACES):
        distances.nearest[place] = NONE
    for city in range(min(board.cities.count, MAX_CITIES)):
        distances.nearest[board.cities.hexes[city]] = city
        lower(field, queue, board.cities.hexes[city], 0)
    while queue.head < queue.tail:
        here = take(queue)
        strides = tables.strides[here]
        for direction in range(DIRECTIONS):
            if lower(field, queue, strides.to[direction], field.at[here] + strides.cost[direction]):
                distances.nearest[strides.to[direction]] = distances.nearest[here]


@kernel
def _takes_toll(board: Board, state: State, area: int) -> bool:
    land = state.areas[area]
    return land.status == Status.ACTIVE and land.faction == AXIS and not board.countries[land.country].major


@kernel
def note_neutrals(board: Board, tables: FeatureTables, state: State, distances: Distances) -> None:
    """The first thing to do in a position."""
    if distances.map_key == state.map_key:
        return
    key, distances.map_key = 1, state.map_key
    for area in range(board.num_areas):
        key += ((state.areas[area].status == Status.NEUTRAL) + 2 * _takes_toll(board, state, area)) * tables.salt[area]
    if key != distances.neutrals:
        distances.neutrals = key
        for place in range(NUM_PLACES):
            distances.blank.at[place] = NONE if is_neutral(board, state, place) else FAR
            distances.tolls.at[place] = _takes_toll(board, state, board.areas.at[place])
        _find_nearest_cities(board, tables, distances)


@kernel
def _measure(board: Board, tables: FeatureTables, distances: Distances, city: int) -> None:
    """A way to a neutral's City may cross that neutral, so that an army can gather on its border."""
    field, queue, source = distances.fields[city], distances.queue, board.cities.hexes[city]
    overwrite(field, distances.blank)
    for place in range(NUM_HEXES if field.at[source] == NONE else 0):
        field.at[place] = FAR if board.areas.at[place] == board.areas.at[source] else field.at[place]
    lower(field, queue, source, 0)
    while queue.head < queue.tail:
        here = take(queue)
        step_out(
            tables, field, queue, here, distances.tolls.at[here] * (board.areas.at[here] != board.areas.at[source])
        )
    for place in range(NUM_PLACES):
        field.at[place] = min(field.at[place] & 127, FAR)
    for index in range(board.edge.count):
        edge = board.edge.hexes[index]
        field.at[board.hexes[edge].box] = min(field.at[board.hexes[edge].box], field.at[edge] + 2)
    distances.keys[city] = distances.neutrals


@kernel
def city_near(board: Board, tables: FeatureTables, distances: Distances, hex_: int) -> int:
    """The number of the City from which ways to a hex are measured, or NONE. Its field is made ready."""
    city = distances.nearest[hex_]
    if city != NONE and distances.keys[city] != distances.neutrals:
        _measure(board, tables, distances, city)
    return city


@kernel
def way(board: Board, distances: Distances, city: int, hex_: int, place: int) -> int:
    """From a place to a hex whose `city_near` is given. It is exact for a City, and otherwise may fall short."""
    field = distances.fields[city]
    straight = distance(board, place, hex_) * (place < NUM_HEXES)
    return FAR if field.at[place] == FAR else max(straight, field.at[place] - field.at[hex_])


@kernel
def way_between(board: Board, tables: FeatureTables, distances: Distances, place: int, hex_: int) -> int:
    city = NONE if hex_ == NONE or place >= POOL else city_near(board, tables, distances, hex_)
    return FAR if city == NONE else way(board, distances, city, hex_, place)
