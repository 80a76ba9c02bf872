"""Many games of Munich War in one block of memory."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.batch import Features, ScenarioBatch
from tkenv.engine.decision import Decision
from tkenv.engine.ruleset import GameHistory, Progress, Slots
from tkenv.engine.threads import ThreadPool
from tkenv.games.munich_war.features.observer import Observer
from tkenv.games.munich_war.history import HistoryRecorder, step_and_read
from tkenv.games.munich_war.rules import batch
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.jit.calls import BoundKernel

if TYPE_CHECKING:
    from tkenv.games.munich_war.ruleset import MunichWar


class MunichWarTable(ScenarioBatch):
    def __init__(self, rules: "MunichWar", num_games: int, pool: ThreadPool) -> None:
        super().__init__(rules, State, num_games, pool)
        self._rules, self._works = rules, [Scratch() for _ in range(pool.size)]
        self._chronicler: HistoryRecorder | None = None

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self._rules.board, self._rules.tables, self._pool)

    def step(self, which: Slots, actions: Slots) -> None:
        games = self._rules.board, self._states.array, self._legal.array, self._summary

        def run(thread: int, start: int, stop: int) -> None:
            batch.step_games(*games, self._works[thread], which[start:stop], actions[start:stop])

        if self._chronicler:
            step_and_read(*games, self._works[0], which, actions, *self._chronicler.arguments)
        else:
            self._pool.share(run, len(which))

    def _features(self, which: Slots, actions: NDArray[np.int32], offsets: Slots) -> Features:
        return self._observer.observe(self._states, which, actions, offsets)

    def _measure(self, which: Slots, progress: Progress) -> None:
        batch.measure(self._rules.board, self._states.array, which, *progress)

    def _bind_features(self, decision: Decision) -> BoundKernel:
        return self._observer.bind(self._states, decision)

    def _bind_rules(self, decision: Decision) -> tuple[BoundKernel, BoundKernel]:
        games = self._rules.board, self._states.array
        measure = BoundKernel(batch.measure, *games, decision.place, *decision.progress)
        step = *games, *self.offers, self._works[0], decision.place, decision.action
        if self._chronicler:
            return measure, BoundKernel(step_and_read, *step, *self._chronicler.arguments)
        return measure, BoundKernel(batch.step_games, *step)

    def keep_histories(self) -> None:
        self._chronicler = HistoryRecorder(self._rules, self._states)
        self._bound.clear()

    def history(self, slot: int) -> GameHistory:
        assert self._chronicler is not None, "keep_histories comes first"
        return self._chronicler.history(slot)
