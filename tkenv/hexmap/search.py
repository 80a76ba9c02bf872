"""Cheapest paths over a small graph, without allocating or clearing anything between searches.

The caller owns the loop: `begin`, `reach` the starting nodes, then `take` a node and `reach` its neighbours until
none is left. A node comes up again if a cheaper way to it is found.
"""

from typing import Annotated

from tkenv.jit.kernels import kernel
from tkenv.jit.records import I16, I32, I64, NONE, Flag, Record, array, record

MAX_NODES = 8192


@record
class Node(Record):
    search: I64  # the search that last reached it
    cost: I16
    waiting: Flag


@record
class Search(Record):
    number: I64
    head: I32
    tail: I32
    count: I32
    reached: Annotated[list[int], array(I16, MAX_NODES)]  # the first `count` are the nodes found
    queue: Annotated[list[int], array(I16, MAX_NODES)]
    nodes: Annotated[list[Node], array(Node, MAX_NODES)]


@kernel
def begin(search: Search) -> None:
    search.number += 1
    search.head = search.tail = search.count = 0


@kernel
def was_reached(search: Search, index: int) -> bool:
    return search.nodes[index].search == search.number


@kernel
def arrive(search: Search, index: int, cost: int, onward: bool) -> None:
    """As `reach`, but the node comes up only if the way goes `onward`. There is no branch to mispredict."""
    node = search.nodes[index]
    fresh = node.search != search.number
    cheaper, waiting = fresh | (cost < node.cost), node.waiting & (not fresh)
    queued = cheaper & onward & (not waiting)
    node.search, node.waiting = search.number, waiting | queued
    node.cost = cost if cheaper else node.cost
    search.reached[search.count] = search.queue[search.tail & (MAX_NODES - 1)] = index
    search.count += fresh
    search.tail += queued


@kernel
def reach(search: Search, index: int, cost: int) -> None:
    arrive(search, index, cost, True)


@kernel
def take(search: Search) -> int:
    """The next node to expand, or NONE."""
    if search.head == search.tail:
        return NONE
    index = search.queue[search.head & (MAX_NODES - 1)]
    search.head += 1
    search.nodes[index].waiting = False
    return index
