"""Many games of Totaler Krieg! in one block of memory."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.batch import Features, ScenarioBatch
from tkenv.engine.decision import Decision
from tkenv.engine.log import Log
from tkenv.engine.regions import RegionLog
from tkenv.engine.ruleset import GameHistory, Progress, Slots
from tkenv.engine.summary import DECISION_KIND, NUM_CHOICES, PENDING, TO_MOVE
from tkenv.engine.threads import LEAST_SHARE, ThreadPool
from tkenv.games.totaler_krieg.features import regions
from tkenv.games.totaler_krieg.features.observer import Observer
from tkenv.games.totaler_krieg.history import HistoryRecorder, step_and_read
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.runner import ROUTINE, run_tasks
from tkenv.games.totaler_krieg.politics.tasks import Menu
from tkenv.games.totaler_krieg.rules import batch
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.jit.calls import BoundKernel
from tkenv.jit.records import NONE, RecordArray

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg


class TotalerKriegTable(ScenarioBatch):
    def __init__(self, rules: "TotalerKrieg", num_games: int, pool: ThreadPool) -> None:
        super().__init__(rules, State, num_games, pool)
        self._rules = rules
        self._works = [Scratch() for _ in range(pool.size)]
        self._europes: dict[int, Europe] = {}
        self._menus: dict[int, Menu] = {}  # of the political decisions that games wait at
        self._chronicler: HistoryRecorder | None = None
        self.listener: Callable[[Log], None] | None = None  # hears what the political steps log, before it is dropped

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self._rules.board, self._rules.tables, len(self.to_move), self._pool)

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

        return sum(self._pool.share(run, len(which)))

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
        step, task, args = europe.top()
        if task not in ROUTINE:  # the kernels may answer those, and would leave its menu here
            self._menus[slot] = menu
        legal, summary, actions = self._legal[slot], self._summary, menu.actions()
        legal.count = summary[NUM_CHOICES, slot] = len(actions)
        legal.actions[: len(actions)] = actions
        summary[TO_MOVE, slot], summary[DECISION_KIND, slot] = europe.board.seats[args.faction], step
        return True

    def show(self, slot: int, state: State, legal: Sequence[int]) -> None:
        self._menus.pop(slot, None)
        super().show(slot, state, legal)

    def keep_histories(self) -> None:
        self._chronicler = HistoryRecorder(self._rules, self._states)
        self._bound.clear()

    def history(self, slot: int) -> GameHistory:
        assert self._chronicler is not None, "keep_histories comes first"
        return self._chronicler.history(slot)

    def region_log(self) -> RegionLog:
        rules, count = self._rules, len(self.to_move)
        games = (
            rules.board,
            rules.tables,
            self._states.array,
            RecordArray(regions.Memory, count).array,
            regions.RegionTotals(),
        )
        return RegionLog(regions.watch_games, games, regions.centres(), len(rules.region_feature_names), count)

    def _features(self, which: Slots, actions: NDArray[np.int32], offsets: Slots) -> Features:
        return self._observer.observe(self._states, which, actions, offsets)

    def _measure(self, which: Slots, progress: Progress) -> None:
        batch.measure(self._rules.board, self._states.array, which, *progress)

    def _bind_features(self, decision: Decision) -> BoundKernel:
        return self._observer.bind(self._states, decision)

    def _bind_rules(self, decision: Decision) -> tuple[BoundKernel, BoundKernel]:
        board, almanac, states, scratch = self._rules.board, self._rules.almanac, self._states.array, self._works[0]
        measure = BoundKernel(batch.measure, board, states, decision.place, *decision.progress)
        step = board, almanac, states, *self.offers, scratch, decision.place, decision.action
        if self._chronicler:
            return measure, BoundKernel(step_and_read, *step, *self._chronicler.arguments)
        return measure, BoundKernel(batch.step_games, *step)
