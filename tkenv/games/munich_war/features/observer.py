"""Features for a batch of games."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.batch import Features
from tkenv.engine.decision import Decision
from tkenv.engine.ruleset import Slots
from tkenv.engine.threads import ThreadPool
from tkenv.games.munich_war.features.decisions import write_decision
from tkenv.games.munich_war.features.overview import write_overview
from tkenv.games.munich_war.features.prefetching import prefetch_cells, prefetch_counters
from tkenv.games.munich_war.features.rows import Overview, Piece, Row
from tkenv.games.munich_war.features.scratch import FeatureScratch
from tkenv.games.munich_war.features.snapshot import take_snapshot
from tkenv.games.munich_war.features.tables import FeatureTables
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.jit.calls import BoundKernel
from tkenv.jit.columns import as_records, column_names
from tkenv.jit.kernels import Int32s, Int64s, kernel
from tkenv.jit.records import RecordArray

FEATURE_NAMES, STATE_FEATURE_NAMES, UNIT_FEATURE_NAMES = map(column_names, (Row, Overview, Piece))


@kernel
def _write_batch(
    board: Board,
    tables: FeatureTables,
    states: Sequence[State],
    scratch: Scratch,
    room: FeatureScratch,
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
        take_snapshot(board, tables, states[slot], room.snapshot)
        write_overview(board, tables, states[slot], room, overviews[index])
        if index + 1 < len(which):
            prefetch_cells(board, states[which[index + 1]])
        if stop > start:
            write_decision(board, tables, states[slot], scratch, room, spare, actions[start:stop], rows[start:stop])


class Observer:
    """Scratch space for each of a crew's threads. Features depend on the position alone."""

    def __init__(self, board: Board, tables: FeatureTables, pool: ThreadPool) -> None:
        self._board, self._tables, self._pool = board, tables, pool
        self._scratch = [(Scratch(), FeatureScratch(), Row()) for _ in range(pool.size)]

    def observe(self, states: RecordArray[State], which: Slots, actions: NDArray[np.int32], offsets: Slots) -> Features:
        rows = np.empty((len(actions), len(FEATURE_NAMES)), np.float32)
        overviews = np.empty((len(which), len(STATE_FEATURE_NAMES)), np.float32)

        def write(thread: int, start: int, stop: int) -> None:
            games = self._board, self._tables, states.array, *self._scratch[thread], which[start:stop]
            _write_batch(
                *games, actions, offsets[start:], as_records(rows, Row), as_records(overviews, Overview)[start:]
            )

        self._pool.share(write, len(which))
        return rows, overviews

    def bind(self, states: RecordArray[State], decision: Decision) -> BoundKernel:
        batch, games = decision.batch, (self._board, self._tables, states.array, *self._scratch[0])
        rows, overviews = as_records(batch.features, Row), as_records(batch.state_features, Overview)
        return BoundKernel(_write_batch, *games, decision.place, batch.actions, batch.offsets, rows, overviews)
