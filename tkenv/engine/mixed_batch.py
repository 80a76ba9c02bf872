"""Games on different boards, behind the interface of one table."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.batch import ScenarioBatch
from tkenv.engine.playing import Playing
from tkenv.engine.ruleset import Batch, GameBatch, Progress, Ruleset, Slots
from tkenv.engine.threads import ThreadPool


class MixedBatch(GameBatch[Any]):
    """Each slot is a place at a small table, of which there is one for each board in play."""

    def __init__(self, num_games: int, places: int, pool: ThreadPool) -> None:
        self.to_move = np.full(num_games, -1, np.int32)
        self._places, self._pool = places, pool
        self._tables: dict[int, tuple[Ruleset[Any], GameBatch[Any]]] = {}
        self._opened = 0
        self._table_of = np.full(num_games, -1)
        self._place_of = np.zeros(num_games, np.int64)

    def rules(self, slot: int) -> Ruleset[Any]:
        return self._tables[int(self._table_of[slot])][0]

    def move(self, slot: int, rules: Ruleset[Any]) -> None:
        """Give a slot a place at a board, ready for `seat`. A table that this leaves empty is dropped."""
        if self._table_of[slot] >= 0 and self.rules(slot) is rules:
            return
        self._table_of[slot] = -1
        self._tables = {key: pair for key, pair in self._tables.items() if key in self._table_of}
        for key, (theirs, _) in self._tables.items():
            taken = set(self._place_of[self._table_of == key].tolist())
            if theirs is rules and len(taken) < self._places:
                self._table_of[slot], self._place_of[slot] = key, min(set(range(self._places)) - taken)
                return
        self._tables[self._opened] = rules, rules.table(self._places, self._pool)
        self._table_of[slot], self._place_of[slot] = self._opened, 0
        self._opened += 1

    def _find(self, slot: int) -> tuple[GameBatch[Any], int]:
        return self._tables[int(self._table_of[slot])][1], int(self._place_of[slot])

    def _split(self, which: Slots) -> Iterator[tuple[GameBatch[Any], Slots, Slots]]:
        """The tables of these slots, each with its rows in `which` and their places. There is always one."""
        keys = self._table_of[which]
        for key in dict.fromkeys(keys.tolist() or [int(self._table_of[0])]):
            rows = np.flatnonzero(keys == key)
            yield self._tables[key][1], rows, self._place_of[which[rows]]

    def state(self, slot: int) -> Any:
        table, place = self._find(slot)
        return table.state(place)

    def legal_actions(self, slot: int) -> tuple[int, ...]:
        table, place = self._find(slot)
        return table.legal_actions(place)

    def seat(self, slot: int, state: Any) -> None:
        table, place = self._find(slot)
        table.seat(place, state)
        self.to_move[slot] = table.to_move[place]

    def show(self, slot: int, state: Any, legal: Sequence[int]) -> None:
        table, place = self._find(slot)
        table.show(place, state, legal)
        self.to_move[slot] = table.to_move[place]

    def first_illegal(self, which: Slots, actions: Slots) -> int:
        found = ((rows, table.first_illegal(places, actions[rows])) for table, rows, places in self._split(which))
        return min((int(rows[row]) for rows, row in found if row >= 0), default=-1)

    def step(self, which: Slots, actions: Slots) -> None:
        for table, rows, places in self._split(which):
            table.step(places, actions[rows])
            self.to_move[which[rows]] = table.to_move[places]

    def play(self, playing: Playing, which: Slots) -> None:
        for table, rows, places in self._split(which):
            playing.at(cast(ScenarioBatch, table), which[rows], places)
            self.to_move[which[rows]] = table.to_move[places]

    def observe(self, which: Slots, features: bool) -> Batch:
        split = list(self._split(which))
        rows, parts = [own for _, own, _ in split], [table.observe(places, features) for table, _, places in split]
        if len(parts) == 1:
            return parts[0]
        counts = [np.diff(part.offsets) for part in parts]
        offsets = np.concatenate(([0], np.cumsum(_gather(rows, counts))))
        entries = [
            np.repeat(offsets[own] - part.offsets[:-1], count) + np.arange(len(part.actions))
            for own, part, count in zip(rows, parts, counts, strict=True)
        ]
        return Batch(
            _gather(entries, [part.actions for part in parts]),
            offsets,
            _gather(rows, [part.to_move for part in parts]),
            _gather(rows, [part.decision_kind for part in parts]),
            _gather(entries, [part.features for part in parts]),
            _gather(rows, [part.state_features for part in parts]),
            parts[0].feature_names,
        )

    def progress(self, which: Slots) -> Progress:
        split = list(self._split(which))
        rows, parts = [own for _, own, _ in split], [table.progress(places) for table, _, places in split]
        return Progress(*(_gather(rows, list(columns)) for columns in zip(*parts, strict=True)))


def _gather(rows: list[Slots], parts: list[NDArray[Any]]) -> NDArray[Any]:
    """One array, with each part in its rows."""
    whole = np.empty((sum(map(len, parts)), *parts[0].shape[1:]), parts[0].dtype)
    for own, part in zip(rows, parts, strict=True):
        whole[own] = part
    return whole
