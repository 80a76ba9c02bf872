"""Recorded games, played again in the slots of a `VectorGame`."""

import numpy as np
from numpy.typing import NDArray

from tkagents.kernels import Ints, find_rows
from tkenv import Batch, VectorGame
from tkenv.play.history import ASSISTED, History
from tktraining.data.sets import DataError


class Follower:
    def __init__(self, games: VectorGame) -> None:
        self._games, self._histories = games, [History()] * games.num_games
        self.played, self._lengths = np.zeros((2, games.num_games), np.int64)  # decisions, by slot

    def begin(self, slot: int, history: History) -> None:
        if isinstance(history.start, int):
            self._games._start(slot, history.start)
        else:
            self._games._table.seat(slot, history.start)
        self.go_on(slot, history, 0)

    def go_on(self, slot: int, history: History, played: int) -> None:
        """With a game that is in the slot already."""
        self._histories[slot], self.played[slot], self._lengths[slot] = history, played, len(history.numbers)

    @property
    def is_spent(self) -> NDArray[np.bool_]:
        return self.played >= self._lengths

    def advance(self, which: Ints, batch: Batch) -> tuple[Ints, Ints]:
        """The rows of the slots' next actions, which the caller must then play, and whether the page took each."""
        numbers = np.array([self._histories[slot].numbers[self.played[slot]] for slot in which.tolist()], np.int64)
        rows = find_rows(batch.actions, batch.offsets, numbers % ASSISTED)
        for slot in which[rows < 0].tolist():
            then, now = self._histories[slot].rules_version, self._games.rules_version
            cause = "it is damaged" if then == now else f"it began under rules version {then}, and this is {now}"
            raise DataError(f"action {self.played[slot] + 1:,} of a recorded game is not legal: {cause}")
        self.played[which] += 1
        return rows, numbers // ASSISTED
