"""What the scripted agents share: rating the rows of a batch in a kernel, and playing the best."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv import Batch, VectorGame, View
from tkenv.core.records import dtype_of
from tkenv.games.totaler_krieg.features.rows import Overview, Row


def best_rated(batch: Batch, kernel: Callable[..., None], *extra: Any) -> NDArray[np.int32]:
    rows = np.frombuffer(np.ascontiguousarray(batch.features), dtype_of(Row))
    overviews = np.frombuffer(np.ascontiguousarray(batch.state_features), dtype_of(Overview))
    picks = np.empty(len(batch.to_move), np.int64)
    kernel(rows, overviews, batch.offsets, batch.decision_kind, batch.to_move, picks, *extra)
    return batch.actions[picks]


class Script:
    def __init__(self, seed: int = 0) -> None:
        """The seed is accepted as by every agent, and changes nothing."""

    def choose(self, batch: Batch) -> NDArray[np.int32]:
        raise NotImplementedError

    def act(self, view: View) -> int:
        return int(self.choose(view.features())[0])

    def act_batch(self, games: VectorGame, which: NDArray[np.int64]) -> NDArray[np.int32]:
        return self.act_observed(games, which, games.observe(features=True, which=which))

    def act_observed(self, games: VectorGame, which: NDArray[np.int64], batch: Batch) -> NDArray[np.int32]:
        """For a caller that has the features of these slots already."""
        return self.choose(batch)
