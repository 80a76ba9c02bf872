"""What the enemy's ground units make of each hex. It is brought up to date for those that have changed."""

from typing import Annotated

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import F32, I8, I16, I32, I64, Record, array, record

from ..rules.board import RING_ENDS, Board
from ..rules.geography import is_under_policy
from ..rules.numbering import MAX_COUNTERS, NUM_FACTIONS, NUM_PLACES
from ..rules.state import State
from ..rules.terms import Hexside, Kind, Status
from .fronts import Fronts
from .snapshot import Changes, CounterSnapshot, find_changes, forget_counters, is_foe, is_in_hex
from .tables import MAX_SITES, FeatureTables
from .theatre_distances import QUEUE, Flood

HORIZON = 12
QUARTERS = 4
MOST_REPAIRS = 6  # with more hexes left than this, distances are quicker measured afresh


@record
class Spot(Record):
    threat: I16  # enemy attack factors within reach, in quarters; those at the limit of their reach count less
    behind: I16
    armor_in_reach: I16
    enemies: I8
    enemy_distance: I8


@record
class ThreatMap(Record):
    map_key: I64
    armies_key: I64
    attack: I64
    remoteness: I64
    front: F32  # the mean distance of the enemy's attack factors from our capital
    site_distance: Annotated[list[int], array(I8, MAX_SITES)]  # of the enemy from each site
    urgency: Annotated[list[float], array(F32, MAX_SITES)]
    snapshot: CounterSnapshot
    spots: Annotated[list[Spot], array(Spot, NUM_PLACES)]
    fronts: Fronts


@record
class Stand(Record):
    """One side's ground units, summed."""

    remoteness: I32
    near_objectives: F32
    in_contact: I16
    surrounded: I16


@record
class ThreatMaps(Record):
    """All that is kept for one game."""

    stands_key: I64
    axis: Stand
    allied: Stand
    of: Annotated[list[ThreatMap], array(ThreatMap, NUM_FACTIONS)]


@kernel
def _add_enemy(
    board: Board, tables: FeatureTables, threats: ThreatMap, faction: int, unit: int, posting: int, sign: int
) -> None:
    place, face, depth = posting >> 1, board.prints[unit].faces[posting & 1], tables.from_capital[faction].at
    attack, steps, overruns = sign * face.attack, sign * face.steps, sign * (face.kind == Kind.ARMOR and face.steps > 1)
    threats.attack += attack
    threats.remoteness += attack * depth[place]
    threats.spots[place].enemies += sign
    threats.spots[place].threat += QUARTERS * attack
    start = 0
    for ring in range(len(RING_ENDS) - (face.movement < 3 and not overruns)):
        weight = QUARTERS if ring == 0 else min(max(face.movement + 1 - ring, 0), QUARTERS - ring)
        threat, behind, here = weight * attack, steps * (ring < 3), depth[place]
        for index in range(start, RING_ENDS[ring]):
            hex_ = board.rings[place].hexes[index]
            spot = threats.spots[hex_]
            spot.threat += threat
            spot.armor_in_reach += overruns
            spot.behind += behind * (depth[hex_] > here)
        start = RING_ENDS[ring]


@kernel
def _queue(flood: Flood, hex_: int, wanted: bool) -> None:
    flood.queue[flood.tail & QUEUE - 1] = hex_
    flood.tail += wanted


@kernel
def _withdraw(board: Board, state: State, threats: ThreatMap, flood: Flood) -> None:
    """Forget the distances that were measured from the queued hexes, and queue the rim of what is forgotten."""
    spots, start = threats.spots, flood.head
    for index in range(start, start + QUEUE):
        if index == flood.tail:
            break
        here = flood.queue[index & QUEUE - 1]
        distance, farther = spots[here].enemy_distance, 0
        holds = (distance == HORIZON) | (spots[here].enemies > 0)
        for direction in range(DIRECTIONS):
            side = board.hexes[here].sides[direction]
            beside = HORIZON if side.kind == Hexside.SEA else spots[side.to].enemy_distance
            holds |= beside < distance
            farther |= ((beside == distance + 1) & (beside < HORIZON)) << direction
        if not holds:
            spots[here].enemy_distance = HORIZON
            for direction in range(DIRECTIONS):
                _queue(flood, board.hexes[here].sides[direction].to, farther >> direction & 1 == 1)
    flood.head = flood.tail
    for index in range(start, flood.head):
        here = flood.queue[index & QUEUE - 1]
        if spots[here].enemy_distance == HORIZON and state.areas[board.hexes[here].area].status != Status.NEUTRAL:
            nearest = HORIZON
            for side in board.hexes[here].sides:
                nearest = min(nearest, HORIZON if side.kind == Hexside.SEA else spots[side.to].enemy_distance + 1)
            spots[here].enemy_distance = nearest
            _queue(flood, here, nearest < HORIZON)


@kernel
def _advance(board: Board, state: State, threats: ThreatMap, flood: Flood) -> None:
    """Shorten distances outward from the queued hexes, without a branch to mispredict."""
    head, tail = flood.head, flood.tail
    while head < tail:
        here = flood.queue[head & QUEUE - 1]
        head += 1
        distance = threats.spots[here].enemy_distance + 1
        for side in board.hexes[here].sides:
            spot = threats.spots[side.to]
            open_ = (side.kind != Hexside.SEA) & (state.areas[side.area].status != Status.NEUTRAL)
            fresh = (spot.enemy_distance > distance) & open_
            spot.enemy_distance -= fresh * (spot.enemy_distance - distance)
            flood.queue[tail & QUEUE - 1] = side.to
            tail += fresh & (distance < HORIZON - 1)
    flood.head = flood.tail = tail


@kernel
def _threatens(board: Board, state: State, faction: int, unit: int, posting: int) -> bool:
    counter = state.counters[unit]
    hostile = is_foe(counter.faction, faction) and not is_under_policy(state, counter.nation)
    return hostile and is_in_hex(board, unit, posting)


@kernel
def _measure_distances(board: Board, state: State, threats: ThreatMap, flood: Flood, faction: int) -> None:
    """The hexes that enemies have left are queued."""
    if flood.tail - flood.head > MOST_REPAIRS:
        flood.head = flood.tail
        for spot in threats.spots:
            spot.enemy_distance = HORIZON
    _withdraw(board, state, threats, flood)
    for foe in range(NUM_FACTIONS):
        for unit in members(state.armies[foe].fielded, 0 if is_foe(foe, faction) else MAX_COUNTERS):
            place = state.counters[unit].place
            if (threats.spots[place].enemies > 0) & (threats.spots[place].enemy_distance > 0):
                threats.spots[place].enemy_distance = 0
                _queue(flood, place, True)
    _advance(board, state, threats, flood)


@kernel
def update_threats(
    board: Board, tables: FeatureTables, state: State, threats: ThreatMap, changes: Changes, flood: Flood, faction: int
) -> None:
    """Leaves in `changes` the counters that have changed. Outside a campaign it looks only if an enemy has."""
    changes.count, changes.afresh = 0, threats.map_key != state.map_key
    key = 0
    for other in range(NUM_FACTIONS):
        key += state.armies[other].key * is_foe(other, faction)
    disturbed = changes.afresh or threats.armies_key != key
    if changes.afresh:
        forget_counters(threats.snapshot)
        threats.attack = threats.remoteness = 0
        for spot in threats.spots:
            wipe(spot)
            spot.enemy_distance = HORIZON
    if disturbed or board.political:
        find_changes(board, state, threats.snapshot, changes, faction)
    if not disturbed:
        return
    threats.map_key, threats.armies_key = state.map_key, key
    for index in range(changes.count):
        change = changes.of[index]
        if _threatens(board, state, faction, change.unit, change.before):
            _add_enemy(board, tables, threats, faction, change.unit, change.before, -1)
            _queue(flood, change.before >> 1, threats.spots[change.before >> 1].enemies == 0)
        if _threatens(board, state, faction, change.unit, change.after):
            _add_enemy(board, tables, threats, faction, change.unit, change.after, 1)
    threats.front = threats.remoteness / max(threats.attack, 1)
    _measure_distances(board, state, threats, flood, faction)
    for index in range(tables.num_sites):
        threats.site_distance[index] = threats.spots[tables.sites[index].hex].enemy_distance
        threats.urgency[index] = 3 / (2 + threats.site_distance[index])
