"""Many games of Totaler Krieg! in one block of memory."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tkenv.core.actions import Choices
from tkenv.core.crew import Crew
from tkenv.core.events import Log
from tkenv.core.records import NONE, RecordArray
from tkenv.games.totaler_krieg.chronicler import Chronicler
from tkenv.games.totaler_krieg.features.observer import Observer
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.runner import run_tasks
from tkenv.games.totaler_krieg.politics.tasks import Menu
from tkenv.games.totaler_krieg.rules import batch
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.ruleset import Batch, Chronicle, Progress, SingleTable, Slots

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg


class TotalerKriegTable(SingleTable[State]):
    def __init__(self, rules: "TotalerKrieg", num_games: int, crew: Crew) -> None:
        self._rules, self._crew = rules, crew
        self._states = RecordArray(State, num_games)
        self._legal = RecordArray(Choices, num_games, dense=False)
        self._summary = np.zeros((4, num_games), np.int32)
        self._works = [Work() for _ in range(crew.size)]
        self._europes: dict[int, Europe] = {}
        self._menus: dict[int, Menu] = {}  # of the political decisions that games wait at
        self._chronicler: Chronicler | None = None
        self.listener: Callable[[Log], None] | None = None  # hears what the political steps log, before it is dropped
        self.to_move = self._summary[batch.TO_MOVE]

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self._rules.board, self._rules.atlas, len(self.to_move), self._crew)

    def state(self, slot: int) -> State:
        return self._states[slot]

    def legal_actions(self, slot: int) -> tuple[int, ...]:
        choices = self._legal[slot]
        return tuple(choices.actions[: choices.count])

    def seat(self, slot: int, state: State) -> None:
        self._states[slot] = state
        self._menus.pop(slot, None)
        self.step(np.array([slot], np.int64), np.array([NONE], np.int64))

    def first_illegal(self, which: Slots, actions: Slots) -> int:
        return batch.first_illegal(self._legal.array, which, actions)

    def step(self, which: Slots, actions: Slots) -> None:
        stepped = which
        while len(which) and self._run_kernels(which, actions):
            which = which[self.to_move[which] == batch.NEEDS_PYTHON]
            which = np.array([slot for slot in which.tolist() if not self._asks_in_python(slot)], np.int64)
            actions = np.array([NONE] * len(which), np.int64)
        if self._chronicler:
            self._chronicler.note_turns(stepped)

    def _run_kernels(self, which: Slots, actions: Slots) -> int:
        """Returns how many games have stopped at a step that is written in Python."""
        games = self._rules.board, self._states.array, self._legal.array, self._summary
        if self._chronicler and self._chronicler.maps:
            return self._chronicler.step_games(*games, self._works[0], which, actions)

        def run(thread: int, start: int, stop: int) -> int:
            return batch.step_games(*games, self._works[thread], which[start:stop], actions[start:stop])

        return sum(self._crew.share(run, len(which)))

    def _asks_in_python(self, slot: int) -> bool:
        """Run a game's political steps. Returns whether they end in a decision of their own."""
        if slot not in self._europes:
            self._europes[slot] = self._rules.europe(self._states[slot], self._works[0])
        europe = self._europes[slot]
        europe.log.count = 0
        menu = run_tasks(europe, self._summary.item(batch.PENDING, slot), self._menus.pop(slot, None))
        if self.listener:
            self.listener(europe.log)
        if menu:
            self._menus[slot] = menu
            self._offer(slot, europe.state, menu.actions())
        return menu is not None

    def _offer(self, slot: int, state: State, actions: Sequence[int]) -> None:
        legal = self._legal[slot]
        legal.count, legal.actions[: len(actions)] = len(actions), actions
        batch.note_decision(self._rules.board, state, legal, self._summary, slot)

    def show(self, slot: int, state: State, legal: Sequence[int]) -> None:
        self._states[slot] = state
        self._menus.pop(slot, None)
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
        turns, phases, rolls = np.empty((3, len(which)), np.int32)
        progress = Progress(turns, np.empty(len(which), np.float32), steps, phases, rolls)
        batch.measure(self._rules.board, self._states.array, which, *progress)
        return progress
