"""Positions to start games from, so that every stage of a long war is practised however it is usually decided."""

from typing import Any

import numpy as np

from tkenv import Game, VectorGame
from tkenv.play import snapshots

KEPT = 4  # for each faction turn


class Starts:
    """The saved games that a config names, and the latest few that play has passed through in each faction turn."""

    def __init__(self, saved: list[Game], share: float, rng: np.random.Generator) -> None:
        self._saved, self._share, self._rng = saved, share, rng
        self._passed: dict[int, list[Game]] = {}

    def note(self, games: VectorGame) -> None:
        """Keep where each game stands."""
        for slot, turn in enumerate(games.progress().faction_turn.tolist() if self._share else ()):
            self._passed[turn] = [*self._passed.get(turn, [])[1 - KEPT :], games.game(slot)]

    def games_snapshot(self) -> list[Any]:
        return [[turn, list(map(snapshots.of_game, passed))] for turn, passed in self._passed.items()]

    def return_to(self, games: VectorGame, games_snapshot: list[Any]) -> None:
        self._passed = {
            turn: [snapshots.game_at(games, each) for each in passed] for turn, passed in games_snapshot if passed
        }

    def begin(self, games: VectorGame, slot: int) -> bool:
        """Perhaps move a game that has just started to a saved position. Returns whether it did."""
        stages = [*([game] for game in self._saved), *self._passed.values()]
        if not stages or self._rng.random() >= self._share:
            return False
        stage = stages[self._rng.integers(len(stages))]
        game = stage[self._rng.integers(len(stage))]
        if not games.fits(game, slot):  # as in a family, whose next game has another map
            return False
        games.place(slot, game.view().sample_game(int(games.seeds[slot])))
        return True
