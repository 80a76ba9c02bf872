"""How the hexes of a decision lie to the enemy's stacks and to the prizes."""

import ctypes
from typing import Annotated

import numpy as np

from tkenv.engine.actions import MAX_ACTIONS
from tkenv.engine.prizes.tables import FAR, MAX_PRIZES, Camp, CounterSnapshot, Distances, Prizes, stake_of
from tkenv.jit.bits import lowest_bit
from tkenv.jit.bytewise import keep_greatest, keep_least
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import F32, I16, I64, Record, array, record
from tkenv.jit.sums import SUM_LANES, faded_sum

NEAR, OUT_OF_SIGHT = 3, 12  # hexes
LANES = 32  # hexes that are measured together, in vector instructions


@record
class Block(Record):
    q: Annotated[list[int], array(I16, LANES)]
    r: Annotated[list[int], array(I16, LANES)]
    nearest: Annotated[list[int], array(I16, LANES)]  # the distance to the enemy
    threat: Annotated[list[int], array(I16, LANES)]  # the attack factors of his that are NEAR
    goal_distance: Annotated[list[float], array(F32, LANES)]
    goal_pull: Annotated[list[float], array(F32, LANES)]
    home_pull: Annotated[list[float], array(F32, LANES)]


@record
class Weights(Record):
    """The points of each prize, if it is of that kind. A ward's are the fewer the farther the enemy is."""

    goals: Annotated[list[float], array(ctypes.c_double, MAX_PRIZES)]
    wards: Annotated[list[float], array(ctypes.c_double, MAX_PRIZES)]


@record
class Spots(Record):
    """The hex of each row, and after them the one in which the decision's unit stands."""

    weights: Weights
    nearest: Distances  # of these hexes
    farthest: Distances
    menace: Distances  # from the nearest of the enemy's stacks that can attack
    contenders: I64  # as bits: the goals that may be the best for one of these hexes
    close_wards: I64  # and the wards that are in or next to one
    first_ranks: Annotated[list[int], array(I16, MAX_PRIZES)]  # of each goal's points, in `Prizes.ranks`
    hexes: Annotated[list[int], array(I16, MAX_ACTIONS)]
    blocks: Annotated[list[Block], array(Block, MAX_ACTIONS // LANES)]


@kernel
def _approach(block: Block, q: int, r: int, attack: int) -> None:
    """The casts keep every lane to 16 bits."""
    for lane in range(LANES):
        dq, dr = np.int16(block.q[lane] - q), np.int16(block.r[lane] - r)
        away = max(max(np.abs(dq), np.abs(dr)), np.abs(np.int16(dq + dr)))
        block.nearest[lane] = int(min(np.int16(block.nearest[lane]), away))
        block.threat[lane] += attack if away <= NEAR else 0


@kernel
def _find_enemies(prizes: Prizes, enemy: Camp, spots: Spots, count: int) -> None:
    overwrite(spots.menace, prizes.nowhere)
    for index in range(enemy.num_forces):
        force = enemy.forces[index]
        keep_least(spots.menace, prizes.distances[force.hex if force.attack else prizes.num_hexes])
        block = 0
        while block * LANES < count:
            _approach(spots.blocks[block], prizes.q[force.hex], prizes.r[force.hex], force.attack)
            block += 1


@kernel
def _weigh_goals(prizes: Prizes, snapshot: CounterSnapshot, spots: Spots, goals: int) -> None:
    """A goal can be the best one for some hex only if at its nearest it equals every other at its farthest."""
    floor, rest = 1, goals
    while rest:
        prize, rest = lowest_bit(rest), rest & rest - 1
        points = stake_of(prizes, snapshot, prize)
        spots.weights.goals[prize], spots.first_ranks[prize] = points, points * (FAR + 1)
        floor = max(floor, prizes.ranks[points * (FAR + 1) + spots.farthest.to[prize]])
    spots.contenders = 0
    while goals:
        prize, goals = lowest_bit(goals), goals & goals - 1
        spots.contenders |= int(prizes.ranks[spots.first_ranks[prize] + spots.nearest.to[prize]] >= floor) << prize


@kernel
def _weigh_wards(prizes: Prizes, snapshot: CounterSnapshot, spots: Spots, wards: int) -> None:
    spots.close_wards = 0
    while wards:
        prize, wards = lowest_bit(wards), wards & wards - 1
        urgency = max(0, min(8, OUT_OF_SIGHT - spots.menace.to[prize]))
        spots.weights.wards[prize] = stake_of(prizes, snapshot, prize) * urgency / 8
        spots.close_wards |= int((spots.nearest.to[prize] <= 1) & (urgency > 0)) << prize


@kernel
def _best_goal_distance(prizes: Prizes, spots: Spots, distances: Distances) -> int:
    """Of goals that rank alike, the first counts."""
    best, found, goals = 0, FAR, spots.contenders
    while goals:
        prize, goals = lowest_bit(goals), goals & goals - 1
        rank = prizes.ranks[spots.first_ranks[prize] + distances.to[prize]]
        best, found = max(best, rank), distances.to[prize] if rank > best else found
    return found


@kernel
def _add_pulls(prizes: Prizes, spots: Spots, spot: int) -> None:
    block, lane, distances = spots.blocks[spot // LANES], spot % LANES, prizes.distances[spots.hexes[spot]]
    pull, home = 0.0, 0.0
    for start in range(0, prizes.count, SUM_LANES):
        pull += faded_sum(spots.weights.goals, distances.to, start, 1)
        home += faded_sum(spots.weights.wards, distances.to, start, 1)
    block.goal_pull[lane], block.home_pull[lane] = pull / 5, home / 5
    block.goal_distance[lane] = min(_best_goal_distance(prizes, spots, distances) / 12, 2.0)


@kernel
def measure_spots(
    prizes: Prizes, snapshot: CounterSnapshot, spots: Spots, side: int, count: int, goals: int, wards: int
) -> None:
    """As bits, `goals` are the prizes that the side is after, and `wards` those that it has to keep."""
    overwrite(spots.nearest, prizes.nowhere)
    wipe(spots.farthest)
    for spot in range(count):
        block, lane, hex_ = spots.blocks[spot // LANES], spot % LANES, spots.hexes[spot]
        block.q[lane], block.r[lane] = prizes.q[hex_], prizes.r[hex_]
        block.nearest[lane], block.threat[lane] = OUT_OF_SIGHT, 0
        if hex_ < prizes.num_hexes:
            keep_least(spots.nearest, prizes.distances[hex_])
            keep_greatest(spots.farthest, prizes.distances[hex_])
    _find_enemies(prizes, snapshot.camps[1 - side], spots, count)
    wipe(spots.weights)
    _weigh_goals(prizes, snapshot, spots, goals)
    _weigh_wards(prizes, snapshot, spots, wards)
    for spot in range(count):
        _add_pulls(prizes, spots, spot)


@kernel
def threat_to(spots: Spots, spot: int) -> int:
    return spots.blocks[spot // LANES].threat[spot % LANES]
