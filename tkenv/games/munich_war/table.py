"""Many games of Munich War in one block of memory."""

from collections import Counter as Tally
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tkenv.core.calls import BoundKernel
from tkenv.core.crew import Crew
from tkenv.decision import Decision
from tkenv.games.munich_war.features.observer import Observer
from tkenv.games.munich_war.rules import batch
from tkenv.games.munich_war.rules.state import State, Work
from tkenv.games.munich_war.rules.terms import EDGE, ELIMINATED, NUM_HEXES, Kind, Status
from tkenv.kernel_table import Features, KernelTable
from tkenv.ruleset import Chronicle, Progress, Slots

if TYPE_CHECKING:
    from tkenv.games.munich_war.ruleset import MunichWar


class _History:
    """One game's chronicle. Kernels do not stop between turns, so a turn's end is read at the next decision."""

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.presence, self.losses = (Tally[str](), Tally[str]()), (Tally[str](), Tally[str]())
        self.steps: dict[int, tuple[int, int]] = {}  # each land unit's hex and steps, as last seen


class MunichWarTable(KernelTable):
    def __init__(self, rules: "MunichWar", num_games: int, crew: Crew) -> None:
        super().__init__(rules, State, num_games, crew)
        self._rules, self._works = rules, [Work() for _ in range(crew.size)]
        self._histories: list[_History] = []
        self._maps = False

    @cached_property
    def _observer(self) -> Observer:
        return Observer(self._rules.board, self._rules.atlas, self._crew)

    def step(self, which: Slots, actions: Slots) -> None:
        games = self._rules.board, self._states.array, self._legal.array, self._summary

        def run(thread: int, start: int, stop: int) -> None:
            batch.step_games(*games, self._works[thread], which[start:stop], actions[start:stop])

        self._crew.share(run, len(which))
        for slot in which.tolist() if self._histories else ():
            self._follow(self._histories[slot], self._states[slot])

    def _features(self, which: Slots, actions: NDArray[np.int32], offsets: Slots) -> Features:
        return self._observer.observe(self._states, which, actions, offsets)

    def _measure(self, which: Slots, progress: Progress) -> None:
        batch.measure(self._rules.board, self._states.array, which, *progress)

    def _bind_features(self, decision: Decision) -> BoundKernel:
        return self._observer.bind(self._states, decision)

    def _bind_rules(self, decision: Decision) -> tuple[BoundKernel, BoundKernel]:
        games = self._rules.board, self._states.array
        return (
            BoundKernel(batch.measure, *games, decision.place, *decision.progress),
            BoundKernel(batch.step_games, *games, *self.offers, self._works[0], decision.place, decision.action),
        )

    def keep_chronicles(self, maps: bool) -> None:
        self._histories, self._maps = [_History() for _ in self.to_move], maps

    def _follow(self, history: _History, state: State) -> None:
        board, places = self._rules.board, self._rules.names.places
        ended = len(history.scores) < state.turn + state.over
        for unit, (model, counter) in enumerate(
            zip(board.prints[: board.num_counters * self._maps], state.counters, strict=False)
        ):
            if model.kind > Kind.ANTI_AIRCRAFT:
                continue
            side, steps = (
                state.countries[model.nation].side,
                (model.steps - counter.reduced) * (counter.place != ELIMINATED),
            )
            hex_, before = history.steps.get(unit, (EDGE, 0))
            if steps < before and hex_ < NUM_HEXES:
                history.losses[side][places[hex_]] += before - steps
            history.steps[unit] = counter.place, steps
            if ended and counter.place < NUM_HEXES and state.countries[model.nation].status == Status.BELLIGERENT:
                history.presence[side][places[counter.place]] += steps
        while len(history.scores) < state.turn + state.over:
            history.scores.append(self._rules.score(state))

    def chronicle(self, slot: int) -> Chronicle:
        history = self._histories[slot]
        return Chronicle(tuple(history.scores), tuple(map(dict, history.presence)), tuple(map(dict, history.losses)))
