"""Hints to the processor. The games of a batch do not fit its cache, and a snapshot would wait for each hex in turn."""

from tkenv.jit.kernels import kernel
from tkenv.jit.memory import CACHE_LINE, prefetch
from tkenv.jit.records import dtype_of

from ..rules.board import Board
from ..rules.state import Counter, State

_COUNTER = dtype_of(Counter).itemsize


@kernel
def prefetch_games(board: Board, state: State, later: State) -> None:
    """A later game's counters and the fields before them, and the cells of the next one's counters and prizes."""
    for offset in range(0, 5 * CACHE_LINE, CACHE_LINE):
        prefetch(later, offset)
    for offset in range(0, board.num_counters * _COUNTER, CACHE_LINE):
        prefetch(later.counters[0], offset)
    for unit in range(board.num_counters):
        prefetch(state.cells[state.counters[unit].place], 0)
    for index in range(board.num_prizes):
        prefetch(state.cells[board.prizes[index]], 0)
