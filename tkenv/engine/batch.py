"""Many games of one scenario in one block of memory. Each game adds the kernels that play and describe them."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine import summary
from tkenv.engine.actions import Choices
from tkenv.engine.decision import Decision, GameKernels
from tkenv.engine.playing import Playing
from tkenv.engine.ruleset import Batch, Progress, Ruleset, SingleBatch, Slots
from tkenv.engine.threads import ThreadPool
from tkenv.jit.calls import BoundKernel
from tkenv.jit.records import NONE, RecordArray

Features = tuple[NDArray[np.float32], NDArray[np.float32]]  # a row for each action, and one for each game


class ScenarioBatch(SingleBatch[Any]):
    def __init__(self, rules: Ruleset[Any], state: type[Any], num_games: int, pool: ThreadPool) -> None:
        self._ruleset, self._pool = rules, pool
        self._states = RecordArray(state, num_games)
        self._legal = RecordArray(Choices, num_games, dense=False)
        self._summary = np.zeros((4, num_games), np.int32)
        self.to_move = self._summary[summary.TO_MOVE]
        self.offers = self._legal.array, self._summary  # where each game stands, for `playing`
        self._bound: dict[tuple[Decision, bool], GameKernels] = {}

    @abstractmethod
    def _features(self, which: Slots, actions: NDArray[np.int32], offsets: Slots) -> Features: ...

    @abstractmethod
    def _measure(self, which: Slots, progress: Progress) -> None:
        """Fill it in. Its steps are zero to begin with."""

    @abstractmethod
    def _bind_features(self, decision: Decision) -> BoundKernel: ...

    @abstractmethod
    def _bind_rules(self, decision: Decision) -> tuple[BoundKernel, BoundKernel]:
        """The kernels that measure and step the game at `decision.place`."""

    def kernels_for(self, decision: Decision, features: bool) -> GameKernels:
        if (decision, features) not in self._bound:
            observe = self._bind_features(decision) if features else None
            self._bound[decision, features] = GameKernels(observe, *self._bind_rules(decision))
        return self._bound[decision, features]

    def play(self, playing: Playing, which: Slots) -> None:
        playing.at(self, which, which)

    def settle(self, which: Slots) -> None:
        """Play on in any of these games that the bound `step` has left at a step written in Python."""

    def state(self, slot: int) -> Any:
        return self._states[slot]

    def legal_actions(self, slot: int) -> tuple[int, ...]:
        choices = self._legal[slot]
        return tuple(choices.actions[: choices.count])

    def seat(self, slot: int, state: Any) -> None:
        self._states[slot] = state
        self.step(np.array([slot], np.int64), np.array([NONE], np.int64))

    def show(self, slot: int, state: Any, legal: Sequence[int]) -> None:
        self._states[slot] = state
        self._offer(slot, state, legal)

    def _offer(self, slot: int, state: Any, actions: Sequence[int]) -> None:
        legal, rules = self._legal[slot], self._ruleset
        legal.count, legal.actions[: len(actions)] = len(actions), actions
        seat = rules.info.factions.index(rules.to_move(state) or "")
        self._summary[: summary.PENDING, slot] = seat, state.agenda.frames[state.agenda.depth - 1].step, len(actions)

    def first_illegal(self, which: Slots, actions: Slots) -> int:
        return summary.first_illegal(self._legal.array, which, actions)

    def observe(self, which: Slots, features: bool) -> Batch:
        offsets = np.empty(len(which) + 1, np.int64)
        to_move, kinds = np.empty(len(which), np.int32), np.empty(len(which), np.int32)
        actions = np.empty(summary.count_actions(self._summary, which, offsets, to_move, kinds), np.int32)
        summary.list_actions(self._legal.array, which, actions)
        if not features:
            no_rows, no_states = np.empty((len(actions), 0), np.float32), np.empty((len(which), 0), np.float32)
            return Batch(actions, offsets, to_move, kinds, no_rows, no_states, ())
        rows, overviews = self._features(which, actions, offsets)
        return Batch(actions, offsets, to_move, kinds, rows, overviews, self._ruleset.feature_names)

    def progress(self, which: Slots) -> Progress:
        steps = np.zeros((len(which), len(self._ruleset.sides)), np.int32)
        turns, phases, rolls = np.empty((3, len(which)), np.int32)
        progress = Progress(turns, np.empty(len(which), np.float32), steps, phases, rolls)
        self._measure(which, progress)
        return progress
