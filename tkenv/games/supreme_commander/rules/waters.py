"""Which Sea Zones a side can pass between (12.2.1, 12.3.2). Sets of zones are bits."""

from tkenv.jit.kernels import kernel

from .board import Board, has
from .nations import is_friendly, side_of_nation
from .numbering import (
    ATLANTIC,
    BALTIC,
    BLACK_SEA,
    EASTERN_MED,
    GULF,
    NUM_HEXES,
    NUM_ZONES,
    TRANSFER_BOX,
)
from .state import State
from .terms import ALLIES

NORTHERN_SEAS = (1 << ATLANTIC + 1) - 1


@kernel
def is_gate_open(board: Board, state: State, nation: int, zone: int) -> bool:
    """Between a zone and the next in the row."""
    at = board.at
    if zone == BALTIC:
        return is_friendly(state, nation, at.kiel) or is_friendly(state, nation, at.copenhagen)
    if zone == ATLANTIC or zone == EASTERN_MED:
        return is_friendly(state, nation, at.gibraltar if zone == ATLANTIC else at.istanbul)
    return zone < BLACK_SEA


@kernel
def waters_of(board: Board, state: State, nation: int, port: int) -> int:
    """Those that a nation's ships can enter from a port or a box."""
    waters = int(board.hexes[port].waters)
    if port >= NUM_HEXES and side_of_nation(state, nation) != ALLIES:
        return 0
    return (
        waters & ~(1 << EASTERN_MED)
        if port == TRANSFER_BOX and not is_friendly(state, nation, board.at.suez)
        else waters
    )


@kernel
def spread(board: Board, state: State, nation: int, waters: int) -> int:
    """All the zones that can be sailed to from these."""
    for zone in range(BLACK_SEA):
        if has(waters, zone) and is_gate_open(board, state, nation, zone):
            waters |= 2 << zone
    for zone in range(BLACK_SEA - 1, -1, -1):
        if has(waters, zone + 1) and is_gate_open(board, state, nation, zone):
            waters |= 1 << zone
    return waters


@kernel
def route_between(board: Board, state: State, nation: int, start: int, end: int) -> int:
    """The zones from one to another, or 0 if a gate is shut."""
    if start == GULF or end == GULF:
        return (start == end) << GULF
    for zone in range(min(start, end), max(start, end)):
        if not is_gate_open(board, state, nation, zone):
            return 0
    return (2 << max(start, end)) - (1 << min(start, end))


@kernel
def route_from(board: Board, state: State, nation: int, starts: int, ends: int, but: int) -> int:
    """A shortest route that does not include all of the route `but`; or 0. No voyage has more than two."""
    best, least = 0, NUM_ZONES
    for start in range(NUM_ZONES):
        for end in range(NUM_ZONES if has(starts, start) else 0):
            route = route_between(board, state, nation, start, end) if has(ends, end) else 0
            if route and abs(start - end) < least and (but == 0 or route & but != but):
                best, least = route, abs(start - end)
    return best
