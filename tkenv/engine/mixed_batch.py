"""Games on different boards, behind the interface of one `ScenarioBatch`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.batch import ScenarioBatch
from tkenv.engine.decision import Progress, Slots
from tkenv.engine.observation import Batch
from tkenv.engine.observer import Asked
from tkenv.engine.ruleset import Ruleset
from tkenv.engine.threads import ThreadPool


class MixedBatch:
    """Each slot is a place at a small batch, of which there is one for each board in play."""

    def __init__(self, num_games: int, places: int, pool: ThreadPool) -> None:
        self.to_move = np.full(num_games, -1, np.int32)
        self._places, self._pool = places, pool
        self._batches: dict[int, tuple[Ruleset[Any], ScenarioBatch]] = {}
        self._opened = 0
        self._batch_of = np.full(num_games, -1)
        self._place_of = np.zeros(num_games, np.int64)

    def rules(self, slot: int) -> Ruleset[Any]:
        return self._batches[int(self._batch_of[slot])][0]

    def move(self, slot: int, rules: Ruleset[Any]) -> None:
        """Give a slot a place at a board, ready for `seat`. A batch that this leaves empty is dropped."""
        if self._batch_of[slot] >= 0 and self.rules(slot) is rules:
            return
        self._batch_of[slot] = -1
        self._batches = {key: pair for key, pair in self._batches.items() if key in self._batch_of}
        for key, (theirs, _) in self._batches.items():
            taken = set(self._place_of[self._batch_of == key].tolist())
            if theirs is rules and len(taken) < self._places:
                self._batch_of[slot], self._place_of[slot] = key, min(set(range(self._places)) - taken)
                return
        self._batches[self._opened] = rules, ScenarioBatch(rules, self._places, self._pool)
        self._batch_of[slot], self._place_of[slot] = self._opened, 0
        self._opened += 1

    def _find(self, slot: int) -> tuple[ScenarioBatch, int]:
        return self._batches[int(self._batch_of[slot])][1], int(self._place_of[slot])

    def _split(self, which: Slots) -> Iterator[tuple[ScenarioBatch, Slots, Slots]]:
        """The batches of these slots, each with its rows in `which` and their places. There is always one."""
        keys = self._batch_of[which]
        for key in dict.fromkeys(keys.tolist() or [int(self._batch_of[0])]):
            rows = np.flatnonzero(keys == key)
            yield self._batches[key][1], rows, self._place_of[which[rows]]

    def state(self, slot: int) -> Any:
        batch, place = self._find(slot)
        return batch.state(place)

    def legal_actions(self, slot: int) -> tuple[int, ...]:
        batch, place = self._find(slot)
        return batch.legal_actions(place)

    def seat(self, slot: int, state: Any) -> None:
        batch, place = self._find(slot)
        batch.seat(place, state)
        self.to_move[slot] = batch.to_move[place]

    def show(self, slot: int, state: Any, legal: Sequence[int]) -> None:
        batch, place = self._find(slot)
        batch.show(place, state, legal)
        self.to_move[slot] = batch.to_move[place]

    def first_illegal(self, which: Slots, actions: Slots) -> int:
        found = ((rows, batch.first_illegal(places, actions[rows])) for batch, rows, places in self._split(which))
        return min((int(rows[row]) for rows, row in found if row >= 0), default=-1)

    def step(self, which: Slots, actions: Slots) -> None:
        for batch, rows, places in self._split(which):
            batch.step(places, actions[rows])
            self.to_move[which[rows]] = batch.to_move[places]

    def play(self, at: Callable[[ScenarioBatch, Slots, Slots], None], which: Slots) -> None:
        for batch, rows, places in self._split(which):
            at(batch, which[rows], places)
            self.to_move[which[rows]] = batch.to_move[places]

    def copy(self, sources: Slots, targets: Slots, seeds: Slots) -> None:
        for index, (source, target) in enumerate(zip(sources.tolist(), targets.tolist(), strict=True)):
            self.move(target, self.rules(source))
            (origin, taken), (batch, place) = self._find(source), self._find(target)
            batch.copy_from(origin, np.array([taken]), np.array([place]), seeds[index : index + 1])
            self.to_move[target] = batch.to_move[place]

    def observe(self, which: Slots, asked: Asked) -> Batch:
        split = list(self._split(which))
        parts = [batch.observe(places, asked) for batch, _, places in split]
        if len(parts) == 1:
            return parts[0]
        return Batch.join(parts).take(np.argsort(np.concatenate([rows for _, rows, _ in split])))

    def progress(self, which: Slots) -> Progress:
        split = list(self._split(which))
        rows, parts = [own for _, own, _ in split], [batch.progress(places) for batch, _, places in split]
        return Progress(*(_gather(rows, list(columns)) for columns in zip(*parts, strict=True)))

    def region_log(self) -> None:
        """Generated scenarios are too short to need one."""


GameBatch = ScenarioBatch | MixedBatch


def _gather(rows: list[Slots], parts: list[NDArray[Any]]) -> NDArray[Any]:
    """One array, with each part in its rows."""
    whole = np.empty((sum(map(len, parts)), *parts[0].shape[1:]), parts[0].dtype)
    for own, part in zip(rows, parts, strict=True):
        whole[own] = part
    return whole
