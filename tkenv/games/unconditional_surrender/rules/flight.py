"""Air movement paths (4.2.2)."""

from tkenv.hexmap.search import Search, arrive, begin, reach, take, was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, distance, has
from .numbering import NOWHERE, NUM_HEXES
from .state import Scratch, State

SUPPORT_RANGE, STRIKE_RANGE, BOMBING_RANGE, AIRDROP_RANGE = 5, 7, 20, 3


@kernel
def spread(board: Board, state: State, search: Search, nation: int, most: int) -> None:
    """Carry on a search that has been begun, to every hex within so many."""
    allowed, here = state.countries[nation].enters, take(search)
    while here != NONE:
        cost = search.nodes[here].cost + 1
        for edge in board.hexes[here].sides:
            if cost <= most and edge.to != NOWHERE and has(allowed, board.hexes[edge.to].area):
                arrive(search, edge.to, cost, cost < most)
        here = take(search)


@kernel
def fly_from(board: Board, state: State, search: Search, nation: int, origin: int, most: int) -> None:
    begin(search)
    reach(search, origin, 0)
    spread(board, state, search, nation, most)


@kernel
def _has_straight_path(board: Board, allowed: int, origin: int, target: int) -> bool:
    here = origin
    for left in range(distance(board, origin, target) - 1, -1, -1):
        onward = NOWHERE
        for edge in board.hexes[here].sides:
            if distance(board, edge.to, target) == left and has(allowed, board.hexes[edge.to].area):
                onward = edge.to
        if onward == NOWHERE:
            return False
        here = onward
    return True


@kernel
def can_fly_to(board: Board, state: State, scratch: Scratch, unit: int, target: int, most: int) -> bool:
    """Whether an air unit has a path of at most so many hexes."""
    nation, origin = board.prints[unit].nation, state.counters[unit].place
    allowed = state.countries[nation].enters
    if max(origin, target) >= NUM_HEXES or distance(board, origin, target) > most:
        return False
    if not has(allowed, board.hexes[target].area):
        return False
    if _has_straight_path(board, allowed, origin, target):
        return True
    fly_from(board, state, scratch.flight, nation, origin, most)
    return was_reached(scratch.flight, target)
