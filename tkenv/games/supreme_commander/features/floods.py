"""Distances over the whole map, on the compact graph of the tables."""

from typing import Annotated

from tkenv.jit.kernels import kernel
from tkenv.jit.records import I16, I32, NONE, Record, array, record

from ..rules.numbering import NUM_HEXES, NUM_PLACES
from .tables import FeatureTables

UNREACHED, CLOSED, MOST_ENTRIES = 480, -1, 8 * NUM_HEXES


@record
class Flood(Record):
    costs: Annotated[list[int], array(I16, NUM_PLACES)]
    count: I32
    heads: Annotated[list[int], array(I16, UNREACHED)]  # of a list of entries for each cost
    hexes: Annotated[list[int], array(I16, MOST_ENTRIES)]
    links: Annotated[list[int], array(I16, MOST_ENTRIES)]


@kernel
def open_flood(tables: FeatureTables, flood: Flood, areas: int) -> None:
    """It keeps to these areas."""
    flood.count = 0
    for place in range(NUM_PLACES):
        flood.costs[place] = UNREACHED if areas >> tables.areas[place] & 1 else CLOSED
    for cost in range(UNREACHED):
        flood.heads[cost] = NONE


@kernel
def add_source(flood: Flood, hex_: int, cost: int) -> None:
    entry = flood.count
    flood.hexes[entry], flood.links[entry], flood.heads[cost] = hex_, flood.heads[cost], entry
    flood.costs[hex_], flood.count = cost, entry + 1


@kernel
def spread_costs(tables: FeatureTables, flood: Flood) -> None:
    """In half movement points, with a liking for railways."""
    for spent in range(UNREACHED):
        entry = flood.heads[spent]
        while entry != NONE:
            here, entry = flood.hexes[entry], flood.links[entry]
            if flood.costs[here] == spent:
                node = tables.nodes[here]
                for direction in range(6):
                    if spent + node.costs[direction] < flood.costs[node.ways[direction]]:
                        add_source(flood, node.ways[direction], spent + node.costs[direction])


@kernel
def spread_steps(tables: FeatureTables, flood: Flood, most: int) -> None:
    """In hexes, from sources at 0. There is no branch to mispredict."""
    head, tail = 0, int(flood.count)
    while head < tail and flood.costs[flood.hexes[head]] < most:
        here, head = flood.hexes[head], head + 1
        gone = flood.costs[here] + 1
        for direction in range(6):
            to = tables.nodes[here].ways[direction]
            fresh = flood.costs[to] > gone
            flood.hexes[tail], flood.costs[to], tail = to, min(flood.costs[to], gone), tail + fresh
