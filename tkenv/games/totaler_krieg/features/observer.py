"""Features for a batch of games."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.core.kernels import FloatTable, Int32s, Int64s, kernel
from tkenv.core.records import Record, RecordArray, dtype_of, fields_of
from tkenv.games.totaler_krieg.features.atlas import Atlas
from tkenv.games.totaler_krieg.features.decisions import write_decision
from tkenv.games.totaler_krieg.features.lens import Lens
from tkenv.games.totaler_krieg.features.overview import write_overview
from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.features.survey import Surveys
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.state import State, Work


def _column_names(cls: Any) -> tuple[str, ...]:
    names: list[str] = []
    for name, (ctype, *_) in fields_of(cls).items():
        names += [f"{name}_{inner}" for inner in _column_names(ctype)] if issubclass(ctype, Record) else [name]
    return tuple(names)


FEATURE_NAMES = _column_names(Row)
STATE_FEATURE_NAMES = _column_names(Overview)
NUM_FEATURES = len(FEATURE_NAMES)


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
        write_overview(board, atlas, state, overviews[index])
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
        as_rows: Any = cells.reshape(-1).view(dtype_of(Row))
        as_overviews: Any = overviews.reshape(-1).view(dtype_of(Overview))
        _write_batch(
            self._board, self._atlas, states.array, self._surveys.array, self._work, self._lens,
            which, actions, offsets, cells, as_rows, as_overviews,
        )  # fmt: skip
        return cells, overviews
