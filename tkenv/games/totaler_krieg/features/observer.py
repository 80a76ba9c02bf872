"""Features for a batch of games."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.core.kernels import FloatTable, Int32s, Int64s, kernel
from tkenv.core.prefetch import CACHE_LINE, prefetch
from tkenv.core.records import NONE, Record, RecordArray, dtype_of, fields_of
from tkenv.games.totaler_krieg.features.atlas import Atlas
from tkenv.games.totaler_krieg.features.decisions import write_decision
from tkenv.games.totaler_krieg.features.lens import Lens, note_sites
from tkenv.games.totaler_krieg.features.overview import write_overview
from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.features.survey import Spot, Surveys
from tkenv.games.totaler_krieg.grid import GRID
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.state import Area, Cell, Counter, State, Work
from tkenv.games.totaler_krieg.rules.terms import MAX_AREAS


def _column_names(cls: Any) -> tuple[str, ...]:
    names: list[str] = []
    for name, (ctype, *_) in fields_of(cls).items():
        names += [f"{name}_{inner}" for inner in _column_names(ctype)] if issubclass(ctype, Record) else [name]
    return tuple(names)


FEATURE_NAMES = _column_names(Row)
STATE_FEATURE_NAMES = _column_names(Overview)
NUM_FEATURES = len(FEATURE_NAMES)
_COUNTER_BYTES, _CELL_BYTES, _SPOT_BYTES = (dtype_of(cls).itemsize for cls in (Counter, Cell, Spot))
_AREAS_BYTES = MAX_AREAS * dtype_of(Area).itemsize  # they lie just before the counters
_ROW = len(GRID.columns)


@kernel
def _prefetch(board: Board, atlas: Atlas, state: State, surveys: Surveys) -> None:
    """Start on the memory that a game's features will read: its counters, objectives and the mover's surroundings."""
    frame = state.agenda.frames[max(state.agenda.depth - 1, 0)]
    for offset in range(-_AREAS_BYTES, board.num_counters * _COUNTER_BYTES, CACHE_LINE):
        prefetch(state.counters[0], offset)
    for index in range(atlas.num_sites):
        prefetch(state.cells[atlas.sites[index].hex], 0)
    if frame.unit != NONE:
        place = state.counters[frame.unit].place
        for row in range(-4 * _ROW, 5 * _ROW, _ROW):
            for offset in (-CACHE_LINE, 0, CACHE_LINE):
                prefetch(state.cells[place], row * _CELL_BYTES + offset)
            prefetch(surveys.of[frame.faction].spots[place], row * _SPOT_BYTES - CACHE_LINE // 2)
            prefetch(surveys.of[frame.faction].spots[place], row * _SPOT_BYTES + CACHE_LINE // 2)


@kernel
def _write_batch(
    board: Board,
    atlas: Atlas,
    states: Sequence[State],
    surveys: Sequence[Surveys],
    work: Work,
    lens: Lens,
    which: Int64s,
    actions: Int32s,
    offsets: Int64s,
    cells: FloatTable,
    rows: Sequence[Row],
    overviews: Sequence[Overview],
) -> None:
    """`cells` is the memory of `rows`, which is zeroed game by game while it is in the cache."""
    for index in range(len(which)):
        state, start, stop = states[which[index]], offsets[index], offsets[index + 1]
        following = which[min(index + 1, len(which) - 1)]
        _prefetch(board, atlas, states[following], surveys[following])
        note_sites(board, atlas, state, lens)
        write_overview(board, atlas, state, work, lens, overviews[index])
        for row in range(start, stop):
            for column in range(NUM_FEATURES):
                cells[row, column] = 0
        if stop > start:
            survey = surveys[which[index]].of[state.agenda.frames[state.agenda.depth - 1].faction]
            write_decision(board, atlas, state, work, survey, lens, actions[start:stop], rows[start:stop])


class Observer:
    """The scratch space for the features of some games. Features depend on the position alone."""

    def __init__(self, board: Board, atlas: Atlas, num_games: int) -> None:
        self._board, self._atlas = board, atlas
        self._surveys = RecordArray(Surveys, num_games)
        self._work, self._lens = Work(), Lens()

    def observe(
        self,
        states: RecordArray[State],
        which: NDArray[np.int64],
        actions: NDArray[np.int32],
        offsets: NDArray[np.int64],
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        cells = np.empty((len(actions), NUM_FEATURES), np.float32)
        overviews = np.zeros((len(which), len(STATE_FEATURE_NAMES)), np.float32)
        as_rows: Any = np.frombuffer(cells, dtype_of(Row))
        as_overviews: Any = np.frombuffer(overviews, dtype_of(Overview))
        _write_batch(
            self._board, self._atlas, states.array, self._surveys.array, self._work, self._lens,
            which, actions, offsets, cells, as_rows, as_overviews,
        )  # fmt: skip
        return cells, overviews
