"""Many games of Totaler Krieg! in one block of memory."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tkenv.core.batch import DECISION_KIND, NUM_CHOICES, PENDING, TO_MOVE
from tkenv.core.calls import BoundKernel
from tkenv.core.crew import LEAST_SHARE, Crew
from tkenv.core.events import Log
from tkenv.core.records import NONE, RecordArray
from tkenv.decision import Decision
from tkenv.games.totaler_krieg.chronicler import Chronicler, step_and_read
from tkenv.games.totaler_krieg.features import regions
from tkenv.games.totaler_krieg.features.observer import Observer
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.runner import ROUTINE, run_tasks
from tkenv.games.totaler_krieg.politics.tasks import Menu
from tkenv.games.totaler_krieg.rules import batch
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.kernel_table import Features, KernelTable
from tkenv.regions import RegionLog
from tkenv.ruleset import Chronicle, Progress, Slots

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg


class TotalerKriegTable(KernelTable):
    def __init__(self, rules: "TotalerKrieg", num_games: int, crew: Crew) -> None:
        super().__init__(rules, State, num_games, crew)
        self._rules = rules
        self._works = [Work() for _ in range(crew.size)]
        self._europes: dict[int, Europe] = {}
        self._menus: dict[int, Menu] = {}  # of the political decisions that games wait at
        self._chronicler: Chronicler | None = None
        self.listener: Callable[[Log], None] | None = None  # hears what the political steps log, before it is dropped

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self._rules.board, self._rules.atlas, len(self.to_move), self._crew)

    def seat(self, slot: int, state: State) -> None:
        self._menus.pop(slot, None)
        super().seat(slot, state)

    def step(self, which: Slots, actions: Slots) -> None:
        if len(which) and self._run_kernels(which, actions):
            self.settle(which)

    def settle(self, which: Slots) -> None:
        while waiting := which[self.to_move[which] == batch.NEEDS_PYTHON].tolist():
            which = np.array([slot for slot in waiting if not self._asks_in_python(slot)], np.int64)
            if not (len(which) and self._run_kernels(which, np.array([NONE] * len(which), np.int64))):
                break

    def _run_kernels(self, which: Slots, actions: Slots) -> int:
        """Returns how many games have stopped at a step that is written in Python."""
        games = self._rules.board, self._rules.almanac, self._states.array, self._legal.array, self._summary
        if self._chronicler:
            return step_and_read(*games, self._works[0], which, actions, *self._chronicler.arguments)
        if len(which) < 2 * LEAST_SHARE:
            return batch.step_games(*games, self._works[0], which, actions)

        def run(thread: int, start: int, stop: int) -> int:
            return batch.step_games(*games, self._works[thread], which[start:stop], actions[start:stop])

        return sum(self._crew.share(run, len(which)))

    def _asks_in_python(self, slot: int) -> bool:
        """Run a game's political steps. Returns whether they end in a decision of their own."""
        if slot not in self._europes:
            self._europes[slot] = self._rules.europe(self._states[slot], self._works[0])
        europe = self._europes[slot]
        europe.log.count = 0
        menu = run_tasks(europe, self._summary.item(PENDING, slot), self._menus.pop(slot, None), ROUTINE)
        if self.listener:
            self.listener(europe.log)
        if self._chronicler:
            self._chronicler.read_tasks(slot, europe.log, menu is not None)
        if menu is None:
            return False
        step, task, on = europe.top()
        if task not in ROUTINE:  # the kernels may answer those, and would leave its menu here
            self._menus[slot] = menu
        legal, summary, actions = self._legal[slot], self._summary, menu.actions()
        legal.count = summary[NUM_CHOICES, slot] = len(actions)
        legal.actions[: len(actions)] = actions
        summary[TO_MOVE, slot], summary[DECISION_KIND, slot] = europe.board.seats[on.faction], step
        return True

    def show(self, slot: int, state: State, legal: Sequence[int]) -> None:
        self._menus.pop(slot, None)
        super().show(slot, state, legal)

    def keep_chronicles(self) -> None:
        self._chronicler = Chronicler(self._rules, self._states)
        self._bound.clear()

    def chronicle(self, slot: int) -> Chronicle:
        assert self._chronicler is not None, "keep_chronicles comes first"
        return self._chronicler.chronicle(slot)

    def region_log(self) -> RegionLog:
        rules, count = self._rules, len(self.to_move)
        games = (
            rules.board,
            rules.atlas,
            self._states.array,
            RecordArray(regions.Memory, count).array,
            regions.Scratch(),
        )
        return RegionLog(regions.watch_games, games, regions.centres(), len(rules.region_feature_names), count)

    def _features(self, which: Slots, actions: NDArray[np.int32], offsets: Slots) -> Features:
        return self._observer.observe(self._states, which, actions, offsets)

    def _measure(self, which: Slots, progress: Progress) -> None:
        batch.measure(self._rules.board, self._states.array, which, *progress)

    def _bind_features(self, decision: Decision) -> BoundKernel:
        return self._observer.bind(self._states, decision)

    def _bind_rules(self, decision: Decision) -> tuple[BoundKernel, BoundKernel]:
        board, almanac, states, work = self._rules.board, self._rules.almanac, self._states.array, self._works[0]
        measure = BoundKernel(batch.measure, board, states, decision.place, *decision.progress)
        step = board, almanac, states, *self.offers, work, decision.place, decision.action
        if self._chronicler:
            return measure, BoundKernel(step_and_read, *step, *self._chronicler.arguments)
        return measure, BoundKernel(batch.step_games, *step)
