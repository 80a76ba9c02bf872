"""Cheapest paths over a small graph, without allocating or clearing anything between searches.

The caller owns the loop: `begin`, `reach` the starting nodes, then `take` a node and `reach` its neighbours until
none is left. A node comes up again if a cheaper way to it is found.
"""

from typing import Annotated

import numba
from numba.cpython.unsafe import numbers

from tkenv.core.kernels import kernel
from tkenv.core.records import I16, I32, I64, NONE, Flag, Record, array, record

MAX_NODES = 4096
_trailing_zeros = (lambda bits: (bits & -bits).bit_length() - 1) if numba.config.DISABLE_JIT else numbers.trailing_zeros


@record
class Node(Record):
    search: I64  # the search that last reached it
    cost: I16
    parent: I16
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
def lowest_bit(bits: int) -> int:
    """The position of the lowest bit that is set."""
    return int(_trailing_zeros(bits))


@kernel
def begin(search: Search) -> None:
    search.number += 1
    search.head = search.tail = search.count = 0


@kernel
def was_reached(search: Search, index: int) -> bool:
    return search.nodes[index].search == search.number


@kernel
def reach(search: Search, index: int, cost: int, parent: int) -> None:
    node = search.nodes[index]
    if node.search != search.number:
        node.search = search.number
        node.waiting = False
        search.reached[search.count] = index
        search.count += 1
    elif node.cost <= cost:
        return
    node.cost = cost
    node.parent = parent
    if not node.waiting:
        node.waiting = True
        search.queue[search.tail & (MAX_NODES - 1)] = index
        search.tail += 1


@kernel
def take(search: Search) -> int:
    """The next node to expand, or NONE."""
    if search.head == search.tail:
        return NONE
    index = search.queue[search.head & (MAX_NODES - 1)]
    search.head += 1
    search.nodes[index].waiting = False
    return index
