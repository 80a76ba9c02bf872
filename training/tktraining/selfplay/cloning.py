"""Rollouts that follow recorded games. The recorded action is both the one that is played and the teacher's."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import tkenv
from tkagents.kernels import Floats, Ints, choose
from tkagents.network import Network
from tktraining.data.following import Follower
from tktraining.learn.credit import RolloutBuffer
from tktraining.selfplay.rollout import Choices, Collector


class Cloner(Collector):
    """Each slot draws a recorded game, follows it to its end, and draws another."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._lessons, self._follower = self.files.lessons[self.config.scenarios[self.scenario]], Follower(self.games)
        self._following = np.zeros(self.games.num_games, np.int64)
        for slot in range(self.games.num_games):
            self._draw(slot)

    def _draw(self, slot: int) -> None:
        self._following[slot] = self.rng.integers(len(self._lessons))
        self._follower.begin(slot, self._lessons[self._following[slot]].history)

    def stagger(self) -> None:
        lengths = [len(self._lessons[number].learned) for number in self._following]
        targets = self.rng.integers(lengths)
        while len(behind := np.flatnonzero(self._follower.played < targets)):
            batch = self.games.observe(which=behind)
            self.games.step(batch.actions[self._follower.advance(behind, batch)[0]], behind)

    def games_snapshot(self) -> dict[str, Any]:
        places = zip(self._following.tolist(), self._follower.played.tolist(), strict=True)
        return super().games_snapshot() | {"following": [(self._lessons[at].number, played) for at, played in places]}

    def return_to(self, snapshot: Mapping[str, Any]) -> None:
        super().return_to(snapshot)
        numbers = [lesson.number for lesson in self._lessons]
        for slot, (number, played) in enumerate(snapshot["following"]):
            self._following[slot] = numbers.index(number)
            self._follower.go_on(slot, self._lessons[self._following[slot]].history, played)
        if self._follower.is_spent.any():
            raise ValueError("the data set has changed")

    def _recorder(self, network: Network, learners: int) -> None:
        """Nothing but Python follows a record."""

    def _choose(self, network: Network, batch: tkenv.Batch, logits: Floats, seats: Ints, dice: Any) -> Choices:
        places = zip(self._following.tolist(), self._follower.played.tolist(), strict=True)
        learned = np.array([self._lessons[at].learned[played] for at, played in places])
        rows, chances = self._follower.advance(self._slots, batch)[0], choose(logits, batch.offsets, 1.0, dice)[1]
        return Choices(rows, chances.clip(1e-30), rows, batch.actions[rows], learned)

    def _play(self, actions: Ints) -> tkenv.StepResult:
        """A record that stops before the end of its game is truncated."""
        result = self.games.step(actions)
        if (cut := self._follower.is_spent & ~result.terminated).any():
            progress = self.games.progress(np.flatnonzero(cut))
            result.truncated[cut], result.final_score[cut], result.final_steps[cut] = (
                True,
                progress.score,
                progress.steps,
            )
        return result

    def _next_game(self, slot: int, buffer: RolloutBuffer, result: float) -> None:
        self._draw(slot)
