"""Features for a batch of games."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tkenv.core.calls import BoundKernel
from tkenv.core.columns import as_records, column_names
from tkenv.core.crew import Crew
from tkenv.core.kernels import Int32s, Int64s, kernel
from tkenv.core.records import RecordArray
from tkenv.decision import Decision
from tkenv.games.munich_war.features.atlas import Atlas
from tkenv.games.munich_war.features.census import take_census
from tkenv.games.munich_war.features.decisions import write_decision
from tkenv.games.munich_war.features.overview import write_overview
from tkenv.games.munich_war.features.prefetching import prefetch_cells, prefetch_counters
from tkenv.games.munich_war.features.rows import Overview, Piece, Row
from tkenv.games.munich_war.features.scratch import Scratch
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.state import State, Work
from tkenv.kernel_table import Features
from tkenv.ruleset import Slots

FEATURE_NAMES, STATE_FEATURE_NAMES, UNIT_FEATURE_NAMES = map(column_names, (Row, Overview, Piece))


@kernel
def _write_batch(
    board: Board,
    atlas: Atlas,
    states: Sequence[State],
    work: Work,
    scratch: Scratch,
    spare: Row,
    which: Int64s,
    actions: Int32s,
    offsets: Int64s,
    rows: Sequence[Row],
    overviews: Sequence[Overview],
) -> None:
    for index, slot in enumerate(which):
        start, stop = offsets[index], offsets[index + 1]
        if index + 2 < len(which):
            prefetch_counters(board, states[which[index + 2]])
        take_census(board, atlas, states[slot], scratch.census)
        write_overview(board, atlas, states[slot], scratch, overviews[index])
        if index + 1 < len(which):
            prefetch_cells(board, states[which[index + 1]])
        if stop > start:
            write_decision(board, atlas, states[slot], work, scratch, spare, actions[start:stop], rows[start:stop])


class Observer:
    """Scratch space for each of a crew's threads. Features depend on the position alone."""

    def __init__(self, board: Board, atlas: Atlas, crew: Crew) -> None:
        self._board, self._atlas, self._crew = board, atlas, crew
        self._scratch = [(Work(), Scratch(), Row()) for _ in range(crew.size)]

    def observe(self, states: RecordArray[State], which: Slots, actions: NDArray[np.int32], offsets: Slots) -> Features:
        rows = np.empty((len(actions), len(FEATURE_NAMES)), np.float32)
        overviews = np.empty((len(which), len(STATE_FEATURE_NAMES)), np.float32)

        def write(thread: int, start: int, stop: int) -> None:
            games = self._board, self._atlas, states.array, *self._scratch[thread], which[start:stop]
            _write_batch(
                *games, actions, offsets[start:], as_records(rows, Row), as_records(overviews, Overview)[start:]
            )

        self._crew.share(write, len(which))
        return rows, overviews

    def bind(self, states: RecordArray[State], decision: Decision) -> BoundKernel:
        batch, games = decision.batch, (self._board, self._atlas, states.array, *self._scratch[0])
        rows, overviews = as_records(batch.features, Row), as_records(batch.state_features, Overview)
        return BoundKernel(_write_batch, *games, decision.place, batch.actions, batch.offsets, rows, overviews)
