"""Features for some games of one scenario. They depend on the position alone."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.decision import Decision, Slots
from tkenv.engine.definition import GameDef
from tkenv.engine.threads import ThreadPool
from tkenv.jit.calls import BoundKernel
from tkenv.jit.columns import as_records
from tkenv.jit.records import RecordArray


class Observer:
    def __init__(self, rules: Any, states: RecordArray[Any], pool: ThreadPool) -> None:
        self._game: GameDef = rules.definition
        self._features, self._pool, self.states = self._game.own_features, pool, states
        memories = RecordArray(self._features.memory, len(states.raw), dense=rules.info.is_campaign)
        self._games = rules.board, rules.tables, states.array, memories.array
        self._scratch = [(self._game.scratch(), self._features.context()) for _ in range(pool.size)]

    def _as_records(self, rows: NDArray[np.float32], overviews: NDArray[np.float32]) -> tuple[Any, Any]:
        return as_records(rows, self._features.row), as_records(overviews, self._features.overview)

    def observe(self, which: Slots, actions: NDArray[np.int32], offsets: Slots) -> tuple[NDArray[Any], NDArray[Any]]:
        """A row for each action, and one for each game."""
        rows = np.empty((len(actions), len(self._game.feature_names)), np.float32)
        overviews = np.empty((len(which), len(self._game.state_feature_names)), np.float32)
        row_records, overview_records = self._as_records(rows, overviews)

        def write(part: int, start: int, stop: int) -> None:
            own = which[start:stop], actions, offsets[start:], row_records, overview_records[start:]
            self._game.write_batch(*self._games, *self._scratch[part], *own)

        self._pool.share(write, len(which))
        return rows, overviews

    def bind(self, decision: Decision) -> BoundKernel:
        batch = decision.batch
        own = decision.place, batch.actions, batch.offsets, *self._as_records(batch.features, batch.state_features)
        return BoundKernel(self._game.write_batch, *self._games, *self._scratch[0], *own)
