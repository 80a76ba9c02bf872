"""What the scripted agents share: rating the rows of a batch in a kernel, and playing the best."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkagents.scripted import munich_v1
from tkenv import Batch, ScenarioInfo, VectorGame, View
from tkenv.core.columns import as_records
from tkenv.games.munich_war.features import rows as munich_war
from tkenv.games.totaler_krieg.features import rows as totaler_krieg


def best_rated(batch: Batch, kernel: Callable[..., None], *extra: Any, of: Any = totaler_krieg) -> NDArray[np.int32]:
    """`of` is the module that declares the batch's rows."""
    rows, overviews = as_records(batch.features, of.Row), as_records(batch.state_features, of.Overview)
    picks = np.empty(len(batch.to_move), np.int64)
    kernel(rows, overviews, batch.offsets, batch.decision_kind, batch.to_move, picks, *extra)
    return batch.actions[picks]


class Script:
    boldness = 0.0  # in Munich War, from -1 to 1

    def __init__(self, seed: int = 0) -> None:
        """The seed is accepted as by every agent, and changes nothing."""

    def choose(self, batch: Batch) -> NDArray[np.int32]:
        """In Totaler Krieg!"""
        raise NotImplementedError

    def _choose_in(self, info: ScenarioInfo, batch: Batch) -> NDArray[np.int32]:
        if info.game == "munich-war":
            return best_rated(batch, munich_v1.choose, self.boldness, of=munich_war)
        return self.choose(batch)

    def act(self, view: View) -> int:
        return int(self._choose_in(view.info, view.features())[0])

    def act_batch(self, games: VectorGame, which: NDArray[np.int64]) -> NDArray[np.int32]:
        return self.act_observed(games, which, games.observe(features=True, which=which))

    def act_observed(self, games: VectorGame, which: NDArray[np.int64], batch: Batch) -> NDArray[np.int32]:
        """For a caller that has the features of these slots already."""
        return self._choose_in(games.info, batch)
