"""Many games of one scenario in one block of memory, stepped inside kernels. Each waits at a decision, or is over."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tkenv.engine import summary
from tkenv.engine.actions import Choices
from tkenv.engine.agenda import top
from tkenv.engine.context import Context
from tkenv.engine.decision import Decision, GameKernels, Progress, Slots
from tkenv.engine.history import GameHistory, HistoryRecorder
from tkenv.engine.log import Log
from tkenv.engine.observation import Batch
from tkenv.engine.observer import Asked, Observer
from tkenv.engine.regions import RegionLog
from tkenv.engine.ruleset import Ruleset
from tkenv.engine.tasks import Question
from tkenv.engine.threads import LEAST_SHARE, ThreadPool
from tkenv.jit.calls import BoundKernel
from tkenv.jit.records import NONE, RecordArray


class ScenarioBatch:
    def __init__(self, rules: Ruleset[Any], num_games: int, pool: ThreadPool) -> None:
        self._rules, self._game, self._pool = rules, rules.definition, pool
        self.states = RecordArray(self._game.state, num_games)
        self._legal = RecordArray(Choices, num_games, dense=False)
        self._summary = np.zeros((4, num_games), np.int32)
        self.to_move, self.decision_kinds = self._summary[summary.TO_MOVE], self._summary[summary.DECISION_KIND]
        self.offers = self._legal.array, self._summary  # where each game stands, for `playing`
        self._games = rules.board, rules.shortcut_tables, rules.seats, self.states.array, *self.offers
        self._scratch = [self._game.scratch() for _ in range(pool.size)]
        self._bound: dict[tuple[Decision, bool], GameKernels] = {}
        self._contexts: dict[int, Context] = {}
        self._questions: dict[int, Question] = {}  # of the decisions in Python that games wait at
        self._compiled_tasks = {self._game.steps.task_numbers[name] for name in self._game.shortcuts.tasks}
        self._recorder: HistoryRecorder | None = None
        self.listener: Callable[[Log], None] | None = None  # hears what the steps in Python log, before it is dropped

    def state(self, slot: int) -> Any:
        """The live record."""
        return self.states[slot]

    def legal_actions(self, slot: int) -> tuple[int, ...]:
        choices = self._legal[slot]
        return tuple(choices.actions[: choices.count])

    def seat(self, slot: int, state: Any) -> None:
        """Copy a position in, and play on to its first decision."""
        self._questions.pop(slot, None)
        self.states[slot] = state
        self.step(np.array([slot], np.int64), np.array([NONE], np.int64))

    def show(self, slot: int, state: Any, legal: Sequence[int]) -> None:
        """Copy in a position that waits at a decision, without playing anything. It may be a concealed one."""
        self._questions.pop(slot, None)
        self.states[slot], frame = state, top(state.agenda)
        self._offer(slot, frame.faction, frame.step, legal)

    def copy_from(self, other: "ScenarioBatch", sources: Slots, targets: Slots, seeds: Slots) -> None:
        """Of a batch of the same scenario, which may be this one. The copies get new dice if there are `seeds`."""
        for slot in targets.tolist() if self._questions else ():
            self._questions.pop(slot, None)
        tables = other.states.array, *other.offers, self.states.array, *self.offers
        self._game.copy_games(*tables, sources, targets, seeds)

    def copy(self, sources: Slots, targets: Slots, seeds: Slots) -> None:
        self.copy_from(self, sources, targets, seeds)

    def _offer(self, slot: int, faction: int, step: int, actions: Sequence[int]) -> None:
        legal, rows = self._legal[slot], self._summary
        legal.count = rows[summary.NUM_CHOICES, slot] = len(actions)
        legal.actions[: len(actions)] = actions
        rows[summary.TO_MOVE, slot], rows[summary.DECISION_KIND, slot] = self._rules.seats.of[faction], step

    def first_illegal(self, which: Slots, actions: Slots) -> int:
        """The position in `which` of the first game that may not play its action, or -1."""
        return summary.first_illegal(self._legal.array, which, actions)

    def step(self, which: Slots, actions: Slots) -> None:
        if len(which) and self._run_kernels(which, actions):
            self.settle(which)

    def play(self, at: Callable[["ScenarioBatch", Slots, Slots], None], which: Slots) -> None:
        """`at` is that of a `Playing`."""
        at(self, which, which)

    def settle(self, which: Slots) -> None:
        """Play on in any of these games that the kernels have left at a step written in Python."""
        while waiting := which[self.to_move[which] == summary.NEEDS_PYTHON].tolist():
            which = np.array([slot for slot in waiting if not self._asks_in_python(slot)], np.int64)
            if not (len(which) and self._run_kernels(which, np.array([NONE] * len(which), np.int64))):
                break

    def _run_kernels(self, which: Slots, actions: Slots) -> int:
        """Returns how many games have stopped at a step that is written in Python."""

        def run(part: int, start: int, stop: int) -> int:
            return int(self._game.step_games(*self._games, self._scratch[part], which[start:stop], actions[start:stop]))

        if self._recorder or len(which) < 2 * LEAST_SHARE:
            kernel, *more = self._stepper()
            return int(kernel(*self._games, self._scratch[0], which, actions, *more))
        return sum(self._pool.share(run, len(which)))

    def _stepper(self) -> tuple[Any, ...]:
        return (self._game.step_and_read, *self._recorder.arguments) if self._recorder else (self._game.step_games,)

    def _asks_in_python(self, slot: int) -> bool:
        """Run a game's steps in Python. Returns whether they end in a decision of their own."""
        if slot not in self._contexts:
            self._contexts[slot] = self._rules.context(self.states[slot], self._scratch[0])
        context, action = self._contexts[slot], self._summary.item(summary.PENDING, slot)
        context.log.count = 0
        asked = context.run(action, self._questions.pop(slot, None), self._compiled_tasks)
        if self.listener:
            self.listener(context.log)
        if self._recorder:
            self._recorder.read(slot, context.log, asked is not None)
        if asked is None:
            return False
        step, task, args = context.top()
        if task not in self._compiled_tasks:  # the kernels may answer those, and would leave its question here
            self._questions[slot] = asked
        self._offer(slot, args.faction, step, asked.actions)
        return True

    def kernels_for(self, decision: Decision, features: bool) -> GameKernels:
        """Those that describe, measure and step the game at `decision.place`."""
        if (decision, features) not in self._bound:
            (kernel, *more), place = self._stepper(), decision.place
            self._bound[decision, features] = GameKernels(
                self._observer.bind(decision) if features else None,
                BoundKernel(self._game.measure, self._rules.board, self.states.array, place, *decision.progress),
                BoundKernel(kernel, *self._games, self._scratch[0], place, decision.action, *more),
            )
        return self._bound[decision, features]

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self._rules, self.states, self._pool)

    def observe(self, which: Slots, asked: Asked) -> Batch:
        offsets = np.empty(len(which) + 1, np.int64)
        to_move, kinds = np.empty(len(which), np.int32), np.empty(len(which), np.int32)
        actions = np.empty(summary.count_actions(self._summary, which, offsets, to_move, kinds), np.int32)
        summary.list_actions(self._legal.array, which, actions)
        batch = self._rules.listing(actions, offsets, to_move, kinds)
        return self._observer.complete(batch, which, asked) if any(asked) else batch

    def progress(self, which: Slots) -> Progress:
        steps = np.zeros((len(which), len(self._rules.sides)), np.int32)
        turns, phases, rolls = np.empty((3, len(which)), np.int32)
        progress = Progress(turns, np.empty(len(which), np.float32), steps, phases, rolls)
        self._game.measure(self._rules.board, self.states.array, which, *progress)
        return progress

    def region_log(self) -> RegionLog | None:
        """A new one for these games, if their map is divided into regions."""
        make = self._game.own_features.region_log
        return make(self._rules, self.states.array) if make else None

    def keep_histories(self) -> None:
        """Follow the games that have just been seated, whether they are then stepped or played."""
        self._recorder = HistoryRecorder(self._rules, self.states)
        self._bound.clear()

    def history(self, slot: int) -> GameHistory:
        assert self._recorder is not None, "keep_histories comes first"
        return self._recorder.history(slot)
