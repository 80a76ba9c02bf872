"""All that the server needs from beneath `Game`'s public interface."""

from collections.abc import Mapping

import numpy as np

from tkenv import Game, ScenarioInfo, saves


def info(game: Game) -> ScenarioInfo:
    return game._rules.info


def from_bytes(data: bytes, origin: str) -> Game:
    return Game._resume(*saves.decode(data, origin))


def to_bytes(game: Game) -> bytes:
    return saves.encode(game._rules, game._state, game.events())


def as_seen_by(game: Game, faction: str) -> Game:
    """The game with its whole log, but with the dice and the other factions' secrets drawn afresh."""
    return Game._resume(game._rules, game.view(faction).sample_game()._state, game.events())


def shaping(game: Game) -> Mapping[str, float]:
    return game._rules.shaping


def step_lead(game: Game) -> int:
    """How many more steps the first faction's side has in play than the other."""
    table = game._rules.table(1)
    table.seat(0, game._state)
    return int(table.progress(np.zeros(1, np.int64)).steps[0] @ game._rules.sides)
