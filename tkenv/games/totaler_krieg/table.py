"""Many games of Totaler Krieg! in one block of memory."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tkenv.core.actions import Choices
from tkenv.core.agenda import top
from tkenv.core.events import Log
from tkenv.core.records import NONE, RecordArray
from tkenv.games.totaler_krieg.chronicler import Chronicler
from tkenv.games.totaler_krieg.features.observer import Observer
from tkenv.games.totaler_krieg.politics.runner import run_tasks
from tkenv.games.totaler_krieg.rules import batch
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.ruleset import Batch, Chronicle, Progress, SingleTable, Slots

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg


class TotalerKriegTable(SingleTable[State]):
    def __init__(self, rules: "TotalerKrieg", num_games: int) -> None:
        self._rules = rules
        self._states = RecordArray(State, num_games)
        self._legal = RecordArray(Choices, num_games)
        self._summary = np.zeros((4, num_games), np.int32)
        self._work = Work()
        self._chronicler: Chronicler | None = None
        self.listener: Callable[[Log], None] | None = None  # hears what the political steps log, before it is dropped
        self.to_move = self._summary[batch.TO_MOVE]

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self._rules.board, self._rules.atlas, len(self.to_move))

    def state(self, slot: int) -> State:
        return self._states[slot]

    def legal_actions(self, slot: int) -> tuple[int, ...]:
        choices = self._legal[slot]
        return tuple(choices.actions[: choices.count])

    def seat(self, slot: int, state: State) -> None:
        self._states[slot] = state
        self.step(np.array([slot], np.int64), np.array([NONE], np.int64))

    def first_illegal(self, which: Slots, actions: Slots) -> int:
        return batch.first_illegal(self._legal.array, which, actions)

    def step(self, which: Slots, actions: Slots) -> None:
        board, states, legal = self._rules.board, self._states.array, self._legal.array
        chronicler, stepped = self._chronicler, which
        step_games = chronicler.step_games if chronicler and chronicler.maps else batch.step_games
        while step_games(board, states, legal, self._summary, self._work, which, actions):
            which = which[self.to_move[which] == batch.NEEDS_PYTHON]
            which = np.array([slot for slot in which.tolist() if not self._asks_in_python(slot)], np.int64)
            actions = np.full(len(which), NONE, np.int64)
        if chronicler:
            chronicler.note_turns(stepped)

    def _asks_in_python(self, slot: int) -> bool:
        """Run a game's political steps. Returns whether they end in a decision of their own."""
        state, summary, self._work.log.count = self._states[slot], self._summary, 0
        asked = run_tasks(self._rules.europe(state, self._work), int(summary[batch.PENDING, slot]))
        if self.listener:
            self.listener(self._work.log)
        if asked:
            self._offer(slot, state, asked)
        return bool(asked)

    def _offer(self, slot: int, state: State, actions: Sequence[int]) -> None:
        legal, frame = self._legal[slot], top(state.agenda)
        legal.count, legal.actions[: len(actions)] = len(actions), actions
        self._summary[: batch.PENDING, slot] = self._rules.board.seats[frame.faction], frame.step, len(actions)

    def show(self, slot: int, state: State, legal: Sequence[int]) -> None:
        self._states[slot] = state
        self._offer(slot, state, legal)

    def keep_chronicles(self, maps: bool) -> None:
        self._chronicler = Chronicler(self._rules, self._states, maps)

    def chronicle(self, slot: int) -> Chronicle:
        assert self._chronicler is not None, "keep_chronicles comes first"
        return self._chronicler.chronicle(slot)

    def observe(self, which: Slots, features: bool) -> Batch:
        offsets = np.empty(len(which) + 1, np.int64)
        to_move, kinds = np.empty(len(which), np.int32), np.empty(len(which), np.int32)
        actions = np.empty(batch.count_actions(self._summary, which, offsets, to_move, kinds), np.int32)
        batch.list_actions(self._legal.array, which, actions)
        if not features:
            no_rows, no_states = np.empty((len(actions), 0), np.float32), np.empty((len(which), 0), np.float32)
            return Batch(actions, offsets, to_move, kinds, no_rows, no_states, ())
        rows, overviews = self._observer.observe(self._states, which, actions, offsets)
        return Batch(actions, offsets, to_move, kinds, rows, overviews, self._rules.feature_names)

    def progress(self, which: Slots) -> Progress:
        steps = np.zeros((len(which), len(self._rules.sides)), np.int32)
        progress = Progress(np.empty(len(which), np.int32), np.empty(len(which), np.float32), steps)
        batch.measure(self._rules.board, self._states.array, which, *progress)
        return progress
