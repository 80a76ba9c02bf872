"""Features for a batch of games."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.decision import Decision
from tkenv.engine.threads import ThreadPool
from tkenv.games.totaler_krieg.fast.prefetching import prefetch_agenda, prefetch_around
from tkenv.games.totaler_krieg.features.context import DecisionContext, note_sites
from tkenv.games.totaler_krieg.features.decisions import write_decision
from tkenv.games.totaler_krieg.features.overview import write_overview
from tkenv.games.totaler_krieg.features.rows import Overview, Piece, Row
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.features.theatre_distances import TheatreDistances
from tkenv.games.totaler_krieg.features.threats import Spot, ThreatMaps
from tkenv.games.totaler_krieg.grid import GRID
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.state import Area, Counter, Scratch, State
from tkenv.games.totaler_krieg.rules.supply import begin_supply_cache, end_supply_cache
from tkenv.jit.calls import BoundKernel
from tkenv.jit.columns import as_records, column_names
from tkenv.jit.kernels import Int32s, Int64s, kernel
from tkenv.jit.memory import CACHE_LINE, prefetch
from tkenv.jit.records import NONE, RecordArray, dtype_of

FEATURE_NAMES = column_names(Row)
STATE_FEATURE_NAMES = column_names(Overview)
UNIT_FEATURE_NAMES = column_names(Piece)
NUM_FEATURES = len(FEATURE_NAMES)
_AREA_BYTES, _COUNTER_BYTES, _SPOT_BYTES, _WAYS_BYTES = (
    dtype_of(cls).itemsize for cls in (Area, Counter, Spot, TheatreDistances)
)
_ROW = len(GRID.columns)


@kernel
def _prefetch(board: Board, tables: FeatureTables, state: State, threat_maps: ThreatMaps) -> None:
    """Start on the memory that a game's features will read: its counters, objectives and the mover's surroundings."""
    frame = state.agenda.frames[max(state.agenda.depth - 1, 0)]
    threats = threat_maps.of[frame.faction]
    for index in range(tables.num_sites):
        prefetch(state.cells[tables.sites[index].hex], 0)
    for offset in range(0, board.num_areas * _AREA_BYTES, CACHE_LINE):
        prefetch(state.areas[0], offset)
    for offset in range(0, 0 if board.political else board.num_counters * _COUNTER_BYTES, CACHE_LINE):
        prefetch(state.counters[0], offset)
    for offset in range(0, 12 * CACHE_LINE, CACHE_LINE):
        prefetch(threats, offset)
    if frame.unit != NONE:
        place = state.counters[frame.unit].place
        prefetch_around(state, place, 4)
        for row in range(-3 * _ROW, 4 * _ROW, _ROW):
            for offset in (-CACHE_LINE // 2, CACHE_LINE // 2):
                prefetch(threats.spots[place], row * _SPOT_BYTES + offset)
                if board.political:
                    prefetch(threats.fronts.chart.ways[place], row * _WAYS_BYTES + offset)


@kernel
def _write_batch(
    board: Board,
    tables: FeatureTables,
    states: Sequence[State],
    threat_maps: Sequence[ThreatMaps],
    scratch: Scratch,
    context: DecisionContext,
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
            _prefetch(board, tables, states[which[index + 1]], threat_maps[which[index + 1]])
        note_sites(board, tables, state, context)
        begin_supply_cache(scratch)
        write_overview(board, tables, state, scratch, threat_maps[which[index]], context, overviews[index])
        if stop > start:
            threats = threat_maps[which[index]].of[state.agenda.frames[state.agenda.depth - 1].faction]
            write_decision(board, tables, state, scratch, threats, context, actions[start:stop], rows[start:stop])
        end_supply_cache(scratch)


class Observer:
    """The scratch space for the features of some games. Features depend on the position alone."""

    def __init__(self, board: Board, tables: FeatureTables, num_games: int, pool: ThreadPool) -> None:
        self._board, self._tables, self._pool = board, tables, pool
        self._threat_maps = RecordArray(ThreatMaps, num_games, dense=board.political)
        self._scratch = [(Scratch(), DecisionContext()) for _ in range(pool.size)]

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
                self._board, self._tables, states.array, self._threat_maps.array, *self._scratch[thread],
                which[start:stop], actions, offsets[start:], as_rows, as_overviews[start:],
            )  # fmt: skip

        self._pool.share(write, len(which))
        return cells, overviews

    def bind(self, states: RecordArray[State], decision: Decision) -> BoundKernel:
        batch, games = (
            decision.batch,
            (self._board, self._tables, states.array, self._threat_maps.array, *self._scratch[0]),
        )
        rows, overviews = as_records(batch.features, Row), as_records(batch.state_features, Overview)
        return BoundKernel(_write_batch, *games, decision.place, batch.actions, batch.offsets, rows, overviews)
