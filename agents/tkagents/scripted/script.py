"""What the scripted agents share: rating the rows of a batch in a kernel, and playing the best."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkagents.chances import Judgement
from tkagents.scripted import munich_v1, supreme, surrender
from tkenv import Batch, ScenarioInfo, VectorGame, View
from tkenv.engine.decision import Policy
from tkenv.errors import AgentError
from tkenv.games.munich_war.features import rows as munich_war
from tkenv.games.supreme_commander.features import rows as supreme_commander
from tkenv.games.totaler_krieg.features import rows as totaler_krieg
from tkenv.games.unconditional_surrender.features import rows as unconditional_surrender
from tkenv.jit.calls import BoundKernel
from tkenv.jit.columns import as_records

Rater = tuple[Callable[..., None], *tuple[Any, ...]]  # a kernel, and the arguments that follow the batch's


def _arguments(batch: Batch, picks: NDArray[np.int64], of: Any) -> tuple[Any, ...]:
    """`of` is the module that declares the batch's rows."""
    rows, overviews = as_records(batch.features, of.Row), as_records(batch.state_features, of.Overview)
    return rows, overviews, batch.offsets, batch.decision_kind, batch.to_move, picks


def best_rated(batch: Batch, rater: Rater, of: Any = totaler_krieg) -> NDArray[np.int32]:
    picks = np.empty(len(batch.to_move), np.int64)
    rater[0](*_arguments(batch, picks, of), *rater[1:])
    return batch.actions[picks]


class Script:
    """A script is written for one game's features, so it refuses a game that it has no rater for."""

    games = ("totaler-krieg", "munich-war", "unconditional-surrender", "supreme-commander")
    boldness = 0.0  # in the other games, from -1 to 1

    def __init__(self, seed: int = 0) -> None:
        """The seed is accepted as by every agent, and changes nothing."""

    @property
    def rater(self) -> Rater:
        """In Totaler Krieg!"""
        raise NotImplementedError

    def choose(self, batch: Batch) -> NDArray[np.int32]:
        """In Totaler Krieg!"""
        return best_rated(batch, self.rater)

    def _munich_rater(self) -> Rater:
        return munich_v1.choose, np.array([self.boldness], np.float32)

    def _surrender_rater(self, *slots: NDArray[np.int64]) -> Rater:
        """In a batch, `slots` are the seeds of all its games, and those that decide."""
        return surrender.rater(surrender.tempered(self.boldness))

    def _supreme_rater(self) -> Rater:
        return supreme.choose, supreme.tempered(self.boldness)

    def _rater_in(self, game: str, *slots: NDArray[np.int64]) -> tuple[Rater, Any]:
        """With the module that declares the game's rows."""
        if game == "totaler-krieg":
            return self.rater, totaler_krieg
        if game == "munich-war":
            return self._munich_rater(), munich_war
        if game == "supreme-commander":
            return self._supreme_rater(), supreme_commander
        return self._surrender_rater(*slots), unconditional_surrender

    def check_game(self, info: ScenarioInfo) -> None:
        if info.game not in self.games:
            raise AgentError(f"there is no script for {info.game}; use random, or train a bot with tk train")

    def _choose_in(self, info: ScenarioInfo, batch: Batch, *slots: NDArray[np.int64]) -> NDArray[np.int32]:
        self.check_game(info)
        if info.game == "totaler-krieg":
            return self.choose(batch)
        return best_rated(batch, *self._rater_in(info.game, *slots))

    def act(self, view: View) -> int:
        return int(self._choose_in(view.info, view.features())[0])

    def evaluate(self, view: View) -> Judgement:
        return Judgement.of_choice(self, view)

    def act_batch(self, games: VectorGame, which: NDArray[np.int64]) -> NDArray[np.int32]:
        return self.act_observed(games, which, games.observe(features=True, which=which))

    def act_observed(self, games: VectorGame, which: NDArray[np.int64], batch: Batch) -> NDArray[np.int32]:
        """For a caller that has the features of these slots already."""
        return self._choose_in(games.info, batch, games._seeds, np.asarray(which, np.int64))

    def compiled_policy(self, games: VectorGame, factions: tuple[str, ...]) -> Policy:
        self.check_game(games.info)
        rater, of = self._rater_in(games.info.game, games._seeds, games._decision.place)
        return Policy(BoundKernel(rater[0], *_arguments(games._decision.batch, games._decision.pick, of), *rater[1:]))
