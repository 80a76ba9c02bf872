"""Hints to the processor. The games of a batch do not fit its cache, and a census would wait for each hex in turn."""

from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.state import Counter, State
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import CACHE_LINE, prefetch
from tkenv.jit.records import dtype_of

_COUNTER = dtype_of(Counter).itemsize


@kernel
def prefetch_counters(board: Board, state: State) -> None:
    """And the fields before them, as far as the usual depth of the agenda."""
    for offset in range(0, 5 * CACHE_LINE, CACHE_LINE):
        prefetch(state, offset)
    for offset in range(0, board.num_counters * _COUNTER, CACHE_LINE):
        prefetch(state.counters[0], offset)


@kernel
def prefetch_cells(board: Board, state: State) -> None:
    """Those of the counters and the prizes."""
    for unit in range(board.num_counters):
        prefetch(state.cells[state.counters[unit].place], 0)
    for index in range(board.num_prizes):
        prefetch(state.cells[board.prizes[index]], 0)
