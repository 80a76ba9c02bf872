"""Many games of Munich War in one block of memory."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tkenv.core.calls import BoundKernel
from tkenv.core.crew import Crew
from tkenv.decision import Decision
from tkenv.games.munich_war.chronicler import Chronicler, step_and_read
from tkenv.games.munich_war.features.observer import Observer
from tkenv.games.munich_war.rules import batch
from tkenv.games.munich_war.rules.state import State, Work
from tkenv.kernel_table import Features, KernelTable
from tkenv.ruleset import Chronicle, Progress, Slots

if TYPE_CHECKING:
    from tkenv.games.munich_war.ruleset import MunichWar


class MunichWarTable(KernelTable):
    def __init__(self, rules: "MunichWar", num_games: int, crew: Crew) -> None:
        super().__init__(rules, State, num_games, crew)
        self._rules, self._works = rules, [Work() for _ in range(crew.size)]
        self._chronicler: Chronicler | None = None

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self._rules.board, self._rules.atlas, self._crew)

    def step(self, which: Slots, actions: Slots) -> None:
        games = self._rules.board, self._states.array, self._legal.array, self._summary

        def run(thread: int, start: int, stop: int) -> None:
            batch.step_games(*games, self._works[thread], which[start:stop], actions[start:stop])

        if self._chronicler:
            step_and_read(*games, self._works[0], which, actions, *self._chronicler.arguments)
        else:
            self._crew.share(run, len(which))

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

    def keep_chronicles(self) -> None:
        self._chronicler = Chronicler(self._rules, self._states)
        self._bound.clear()

    def chronicle(self, slot: int) -> Chronicle:
        assert self._chronicler is not None, "keep_chronicles comes first"
        return self._chronicler.chronicle(slot)
