"""The prizes, how far each place is from them, and who stands where."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from tkenv.hexmap.search import MAX_NODES
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I16, I64, Flag, Record, array, dtype_of, record

FAR = 60
MAX_PRIZES, MAX_STACKS = 64, 1024
MAX_STAKE = 23  # points


@record
class Distances(Record):
    """From one place."""

    to: Annotated[list[int], array(I8, MAX_PRIZES)]


@record
class Prizes(Record):
    count: I16
    num_hexes: I16  # the places from this one on are off the map
    hexes: Annotated[list[int], array(I16, MAX_PRIZES)]
    stakes: Annotated[list[int], array(I8, 2 * MAX_PRIZES)]  # of each prize: usually, and while it is coveted
    ranks: Annotated[list[int], array(I16, (MAX_STAKE + 1) * (FAR + 1))]  # of a goal by points and distance; 0 is none
    nowhere: Distances  # all FAR
    q: Annotated[list[int], array(I8, MAX_NODES)]  # each place's axial coordinates
    r: Annotated[list[int], array(I8, MAX_NODES)]
    distances: Annotated[list[Distances], array(Distances, MAX_NODES)]


def chart_prizes(prizes: Prizes, stakes: dict[int, tuple[int, int]], links: Sequence[tuple[int, int, int]]) -> None:
    """`stakes` is by hex, and a link is a step from one hex to another with its length."""
    struct: Any = prizes
    starts, ends, lengths = np.array(links or [(0, 0, 1)], np.int32).T
    graph = csr_array((lengths, (ends, starts)), shape=(MAX_NODES, MAX_NODES))
    prizes.count, prizes.nowhere.to[:] = len(stakes), [FAR] * MAX_PRIZES
    distances = np.frombuffer(struct, dtype_of(Prizes))[0]["distances"]["to"]
    for prize, (hex_, both) in enumerate(stakes.items()):
        prizes.hexes[prize], prizes.stakes[2 * prize : 2 * prize + 2] = hex_, both
        distances[:, prize] = dijkstra(graph, indices=[hex_])[0].clip(max=FAR)
    points, away = np.indices((MAX_STAKE + 1, FAR + 1)).reshape(2, -1)
    prizes.ranks[:] = np.unique(points / (1 + away) / (3 + away) * (away < FAR), return_inverse=True)[1].tolist()


@record
class Force(Record):
    """A stack, as both sides see it."""

    hex: I16
    units: I16
    attack: I16
    mobile: Flag  # on top
    in_contact: Flag


@record
class Camp(Record):
    """A side's stacks, in the order of their top counters, and some sets of prizes as bits."""

    held: I64
    manned: I64
    abroad: I64  # in the enemy's land
    num_forces: I64
    forces: Annotated[list[Force], array(Force, MAX_STACKS)]


@record
class CounterSnapshot(Record):
    neutral: I64  # prizes, as bits
    coveted: I64  # likewise: those that have their second stake
    camps: Annotated[list[Camp], array(Camp, 2)]


@kernel
def stake_of(prizes: Prizes, snapshot: CounterSnapshot, prize: int) -> int:
    return prizes.stakes[2 * prize + (snapshot.coveted >> prize & 1)]
