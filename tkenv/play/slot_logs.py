"""The events of a batch's games. Its kernels keep none, so they are worked out when asked for, from the actions."""

from collections.abc import Iterable
from typing import Any

from tkenv.jit.records import copy_of
from tkenv.play.game import Game
from tkenv.play.history import History


class SlotLog:
    """A game that trails one in a slot."""

    def __init__(self, game: Game, previous: "SlotLog | None" = None) -> None:
        self._game, self._pending = game, list[int]()
        self.previous = previous  # the slot's game before this one
        if previous:
            previous.previous = None

    def add(self, actions: Iterable[int]) -> None:
        self._pending += actions

    def game(self) -> Game:
        """It is this log's own, so clone it to play on."""
        for action in self._pending:
            self._game.step(action)
        self._pending.clear()
        return self._game

    def branch(self, state: Any) -> Game:
        """The same events, leading to a position that has other dice. Its actions start there."""
        game = self.game()
        return Game._resume(game._rules, copy_of(state), game.events(), History().begun(game._rules, state))
