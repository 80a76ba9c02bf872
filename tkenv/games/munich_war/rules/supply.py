"""Supply (14)."""

from tkenv.jit.kernels import kernel

from ..fast.supply_lines import finds_line
from .board import Board, distance
from .numbering import EAST, NUM_HEXES
from .state import Scratch, State, stack
from .terms import Kind, Segment


@kernel
def _has_carrier(board: Board, state: State, nation: int, hex_: int) -> bool:
    """Air supply (16.10.2), or amphibious supply (18.3). A transport is on the map in combat only for that."""
    for carrier in range(board.lands[nation].first_counter, board.lands[nation].end_counter):
        counter, model = state.counters[carrier], board.prints[carrier]
        if counter.place < NUM_HEXES and not counter.veiled:
            by_air = model.kind == Kind.AIRLIFT and counter.load == 0
            by_sea = model.kind == Kind.TRANSPORT and state.segment == Segment.COMBAT
            if (by_air or by_sea) and distance(board, counter.place, hex_) <= 1:
                return True
    return False


@kernel
def _has_landed(state: State, hex_: int) -> bool:
    """Units that came by sea supply their stack for combat (18.2.1, 18.2.2)."""
    for unit in stack(state, hex_):
        if state.counters[unit].supplied:
            return True
    return False


@kernel
def is_supplied(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    place = state.counters[unit].place
    return (
        place == EAST
        or finds_line(board, state, scratch, unit, place)
        or _has_carrier(board, state, board.prints[unit].nation, place)
        or (state.segment == Segment.COMBAT and _has_landed(state, place))
    )
