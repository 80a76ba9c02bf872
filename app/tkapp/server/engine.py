"""All that the server needs from beneath `Game`'s public interface."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv import Game, ScenarioInfo, saves
from tkenv.ruleset import Ruleset


def info(game: Game) -> ScenarioInfo:
    return game._rules.info


def from_bytes(data: bytes, origin: str) -> Game:
    return Game._resume(*saves.decode(data, origin))


def to_bytes(game: Game) -> bytes:
    return saves.encode(game._rules, game._state, game.events())


def as_seen_by(game: Game, faction: str) -> Game:
    """The game with the dice and the other factions' secrets drawn afresh. One that is over has no secrets."""
    if game.is_over:
        return game.clone()
    return Game._resume(game._rules, game.view(faction).sample_game()._state, game.events(faction))


def rules(game: Game) -> Ruleset[Any]:
    return game._rules


def steps(game: Game) -> NDArray[np.int32]:
    """Each faction's steps in play."""
    table = game._rules.table(1)
    table.seat(0, game._state)
    return np.asarray(table.progress(np.zeros(1, np.int64)).steps[0])
