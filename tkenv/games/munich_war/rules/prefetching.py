"""Hints to the processor. The games of a batch do not fit its cache, and a search would wait for each hex in turn."""

import ctypes
from typing import Any

from tkenv.core.kernels import kernel
from tkenv.core.memory import CACHE_LINE, prefetch
from tkenv.games.munich_war.grid import COLUMNS
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.state import Cell, Counter, State, Way

_STRUCTS: Any = Counter, Cell, Way
_COUNTER, _CELL, _WAY = map(ctypes.sizeof, _STRUCTS)
_RADIUS = 5  # hexes


@kernel
def prefetch_counters(board: Board, state: State) -> None:
    """And the fields before them, as far as the usual depth of the agenda."""
    for offset in range(0, 5 * CACHE_LINE, CACHE_LINE):
        prefetch(state, offset)
    for offset in range(0, board.num_counters * _COUNTER, CACHE_LINE):
        prefetch(state.counters[0], offset)


@kernel
def prefetch_around(state: State, hex_: int) -> None:
    for row in range(-_RADIUS, _RADIUS + 1):
        for offset in (-CACHE_LINE, 0, CACHE_LINE):
            prefetch(state.cells[hex_], row * COLUMNS * _CELL + offset)
        prefetch(state.trail.ways[hex_], row * COLUMNS * _WAY)
