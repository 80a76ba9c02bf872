"""The agents that follow written rules of thumb. Both are deterministic, and compile when they first act."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkagents.scripted import greedy, statesman, wargamer
from tkagents.scripted.style import STANDARD, pack_styles
from tkenv import Batch, VectorGame, View
from tkenv.core.records import dtype_of
from tkenv.games.totaler_krieg.features.rows import Overview, Row
from tkenv.games.totaler_krieg.ruleset import TotalerKrieg
from tkenv.games.totaler_krieg.view import TotalerKriegView

_IS_POLITICAL = np.array([kind in statesman.DECISIONS for kind in TotalerKrieg.decision_kinds])


def _choose(batch: Batch, kernel: Callable[..., None], *extra: Any) -> NDArray[np.int32]:
    rows = batch.features.reshape(-1).view(dtype_of(Row))
    overviews = batch.state_features.reshape(-1).view(dtype_of(Overview))
    picks = np.empty(len(batch.to_move), np.int64)
    kernel(rows, overviews, batch.offsets, batch.decision_kind, batch.to_move, picks, *extra)
    return batch.actions[picks]


class _Script:
    def __init__(self, seed: int = 0) -> None:
        """The seed is accepted as by every agent, and changes nothing."""

    def choose(self, batch: Batch) -> NDArray[np.int32]:
        raise NotImplementedError

    def act(self, view: View) -> int:
        return int(self.choose(view.features())[0])

    def act_batch(self, games: VectorGame, which: NDArray[np.int64]) -> NDArray[np.int32]:
        return self.choose(games.observe(features=True, which=which))


class GreedyAgent(_Script):
    """Walks toward objectives and attacks at good odds."""

    def choose(self, batch: Batch) -> NDArray[np.int32]:
        return _choose(batch, greedy.choose)


class ScriptedAgent(_Script):
    """Holds a line, keeps supply, masses armor and air, cuts retreats, garrisons cities and builds armies.

    In a campaign it also selects cards, conducts diplomacy, runs convoys and mounts invasions.
    """

    styles = pack_styles(STANDARD)

    def choose(self, batch: Batch) -> NDArray[np.int32]:
        return _choose(batch, wargamer.choose, self.styles)

    def act(self, view: View) -> int:
        if view.decision_kind in statesman.DECISIONS and isinstance(view, TotalerKriegView):
            return statesman.decide(view)
        return super().act(view)

    def act_batch(self, games: VectorGame, which: NDArray[np.int64]) -> NDArray[np.int32]:
        batch = games.observe(features=True, which=which)
        chosen = self.choose(batch)
        for row in np.flatnonzero(_IS_POLITICAL[batch.decision_kind]):
            chosen[row] = self.act(games.view(which[row]))
        return chosen
