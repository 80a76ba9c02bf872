"""A game's memory is asked for in stages, while the games before it play. Each stage reads what the last fetched."""

from collections.abc import Sequence

from tkenv.engine.actions import Choices
from tkenv.hexmap.patches import CENTRE
from tkenv.jit.bits import members
from tkenv.jit.kernels import Int64s, kernel
from tkenv.jit.memory import CACHE_LINE, prefetch
from tkenv.jit.records import NONE, dtype_of

from ..grid import GRID
from ..rules.state import Cell, State
from ..rules.terms import FIRST_PLACE, Step

_COLUMNS = len(GRID.columns)
_ROW_BYTES = _COLUMNS * dtype_of(Cell).itemsize


@kernel
def prefetch_agenda(state: State) -> None:
    for offset in range(0, 3 * CACHE_LINE, CACHE_LINE):
        prefetch(state, offset)
    prefetch(state.displays, 0)
    prefetch(state.displays, -CACHE_LINE)
    prefetch(state.shores[0], 0)


@kernel
def prefetch_counters(state: State, choices: Choices) -> None:
    unit, army = max(state.agenda.frames[max(state.agenda.depth - 1, 0)].unit, 0), state.armies[state.phasing]
    for offset in range(0, 3 * CACHE_LINE, CACHE_LINE):
        prefetch(state.counters[unit], offset)
        prefetch(army, offset)
    prefetch(state.in_play, unit >> 3)
    prefetch(state.in_play, 2 * CACHE_LINE + (unit >> 1))
    prefetch(choices, 0)


@kernel
def prefetch_around(state: State, place: int, rows: int) -> None:
    for row in range(-rows * _ROW_BYTES, (rows + 1) * _ROW_BYTES, _ROW_BYTES):
        prefetch(state.cells[place], row - CACHE_LINE // 2)
        prefetch(state.cells[place], row + CACHE_LINE // 2)


@kernel
def prefetch_cells(state: State, action: int) -> None:
    frame = state.agenda.frames[max(state.agenda.depth - 1, 0)]
    if frame.step != Step.MOVE or frame.unit == NONE:
        return
    for place in (max(state.counters[frame.unit].place, 0), max(action - FIRST_PLACE, 0)):
        prefetch(state.cells[place], 0)
        for hazards in state.hazards:
            for offset in (-_COLUMNS, 0, _COLUMNS):
                prefetch(hazards, place + offset)
    for unit in members(state.armies[frame.faction].fielded, frame.unit + 1):  # usually the next to move
        for row in range(-CENTRE, CENTRE):
            prefetch(state.hazards[frame.faction], state.counters[unit].place + row * _COLUMNS)
        break


@kernel
def prefetch_games(
    states: Sequence[State], legal: Sequence[Choices], which: Int64s, actions: Int64s, index: int
) -> None:
    second, third = which[min(index + 2, len(which) - 1)], which[min(index + 3, len(which) - 1)]
    prefetch_agenda(states[third])
    prefetch_counters(states[second], legal[second])
    prefetch_cells(states[which[index + 1]], actions[index + 1])
