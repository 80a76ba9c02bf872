"""Features for a batch of games."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tkenv.core.calls import BoundKernel
from tkenv.core.columns import as_records, column_names
from tkenv.core.crew import Crew
from tkenv.core.kernels import Int32s, Int64s, kernel
from tkenv.core.memory import CACHE_LINE, prefetch
from tkenv.core.records import NONE, RecordArray, dtype_of
from tkenv.decision import Decision
from tkenv.games.totaler_krieg.features.atlas import Atlas
from tkenv.games.totaler_krieg.features.decisions import write_decision
from tkenv.games.totaler_krieg.features.lens import Lens, note_sites
from tkenv.games.totaler_krieg.features.overview import write_overview
from tkenv.games.totaler_krieg.features.rows import Overview, Piece, Row
from tkenv.games.totaler_krieg.features.survey import Spot, Surveys
from tkenv.games.totaler_krieg.features.ways import Ways
from tkenv.games.totaler_krieg.grid import GRID
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.prefetching import prefetch_agenda, prefetch_around
from tkenv.games.totaler_krieg.rules.state import Area, Counter, State, Work
from tkenv.games.totaler_krieg.rules.supply import hold_still, let_go

FEATURE_NAMES = column_names(Row)
STATE_FEATURE_NAMES = column_names(Overview)
UNIT_FEATURE_NAMES = column_names(Piece)
NUM_FEATURES = len(FEATURE_NAMES)
_AREA_BYTES, _COUNTER_BYTES, _SPOT_BYTES, _WAYS_BYTES = (dtype_of(cls).itemsize for cls in (Area, Counter, Spot, Ways))
_ROW = len(GRID.columns)


@kernel
def _prefetch(board: Board, atlas: Atlas, state: State, surveys: Surveys) -> None:
    """Start on the memory that a game's features will read: its counters, objectives and the mover's surroundings."""
    frame = state.agenda.frames[max(state.agenda.depth - 1, 0)]
    survey = surveys.of[frame.faction]
    for index in range(atlas.num_sites):
        prefetch(state.cells[atlas.sites[index].hex], 0)
    for offset in range(0, board.num_areas * _AREA_BYTES, CACHE_LINE):
        prefetch(state.areas[0], offset)
    for offset in range(0, 0 if board.political else board.num_counters * _COUNTER_BYTES, CACHE_LINE):
        prefetch(state.counters[0], offset)
    for offset in range(0, 12 * CACHE_LINE, CACHE_LINE):
        prefetch(survey, offset)
    if frame.unit != NONE:
        place = state.counters[frame.unit].place
        prefetch_around(state, place, 4)
        for row in range(-3 * _ROW, 4 * _ROW, _ROW):
            for offset in (-CACHE_LINE // 2, CACHE_LINE // 2):
                prefetch(survey.spots[place], row * _SPOT_BYTES + offset)
                if board.political:
                    prefetch(survey.fronts.chart.ways[place], row * _WAYS_BYTES + offset)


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
    rows: Sequence[Row],
    overviews: Sequence[Overview],
) -> None:
    for index in range(len(which)):
        state, start, stop = states[which[index]], offsets[index], offsets[index + 1]
        if index + 1 < len(which):
            prefetch_agenda(states[which[min(index + 2, len(which) - 1)]])
            _prefetch(board, atlas, states[which[index + 1]], surveys[which[index + 1]])
        note_sites(board, atlas, state, lens)
        hold_still(work)
        write_overview(board, atlas, state, work, surveys[which[index]], lens, overviews[index])
        if stop > start:
            survey = surveys[which[index]].of[state.agenda.frames[state.agenda.depth - 1].faction]
            write_decision(board, atlas, state, work, survey, lens, actions[start:stop], rows[start:stop])
        let_go(work)


class Observer:
    """The scratch space for the features of some games. Features depend on the position alone."""

    def __init__(self, board: Board, atlas: Atlas, num_games: int, crew: Crew) -> None:
        self._board, self._atlas, self._crew = board, atlas, crew
        self._surveys = RecordArray(Surveys, num_games, dense=board.political)
        self._scratch = [(Work(), Lens()) for _ in range(crew.size)]

    def observe(
        self,
        states: RecordArray[State],
        which: NDArray[np.int64],
        actions: NDArray[np.int32],
        offsets: NDArray[np.int64],
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        cells = np.empty((len(actions), NUM_FEATURES), np.float32)
        overviews = np.empty((len(which), len(STATE_FEATURE_NAMES)), np.float32)
        as_rows, as_overviews = as_records(cells, Row), as_records(overviews, Overview)

        def write(thread: int, start: int, stop: int) -> None:
            _write_batch(
                self._board, self._atlas, states.array, self._surveys.array, *self._scratch[thread],
                which[start:stop], actions, offsets[start:], as_rows, as_overviews[start:],
            )  # fmt: skip

        self._crew.share(write, len(which))
        return cells, overviews

    def bind(self, states: RecordArray[State], decision: Decision) -> BoundKernel:
        batch, games = decision.batch, (self._board, self._atlas, states.array, self._surveys.array, *self._scratch[0])
        rows, overviews = as_records(batch.features, Row), as_records(batch.state_features, Overview)
        return BoundKernel(_write_batch, *games, decision.place, batch.actions, batch.offsets, rows, overviews)
