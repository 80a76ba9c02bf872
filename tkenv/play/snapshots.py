"""Where a `VectorGame` stands, in a form that is quick to write.

Unlike a saved game, a snapshot fits only the same scenario with the same records. Training keeps one to resume exactly.
"""

import base64
import ctypes
import zlib
from collections.abc import Mapping
from typing import Any

from tkenv.catalogue.scenarios import is_family, load_ruleset
from tkenv.engine.naming import from_names, to_names
from tkenv.jit.records import from_bytes
from tkenv.play.game import Game
from tkenv.play.vector import VectorGame


def of_games(games: VectorGame) -> dict[str, Any]:
    return {
        "edition": _edition(games),
        "seeds": games.seeds.tolist(),
        "upcoming": games._later.upcoming.tolist(),
        "positions": [of_game(games.game(slot)) for slot in range(games.num_games)],
    }


def return_to(games: VectorGame, snapshot: Mapping[str, Any]) -> None:
    """Raises ValueError if the snapshot does not fit."""
    if snapshot["edition"] != _edition(games):
        raise ValueError("the scenario or the rules have changed")
    games.reset(seeds=snapshot["seeds"])
    games._later.upcoming[:] = snapshot.get("upcoming", games._later.upcoming)  # without them, those after its seeds
    for slot, position in zip(range(games.num_games), snapshot["positions"], strict=True):
        games.place(slot, game_at(games, position))


def of_game(game: Game) -> list[str]:
    return [game.scenario, base64.b64encode(zlib.compress(bytes(game._state), 1)).decode()]


def game_at(games: VectorGame, position: list[str]) -> Game:
    """The bytes never reach a kernel: they are read by name and checked, as a saved game is."""
    name, packed = position
    rules = load_ruleset(name) if is_family(games.scenario) and name.startswith(games.scenario) else games._rules
    state, tables = rules.opening(0), rules.name_tables
    raw = zlib.decompressobj().decompress(base64.b64decode(packed), ctypes.sizeof(state))
    if len(raw) != ctypes.sizeof(state):
        raise ValueError("a position is cut short")
    from_names(state, to_names(from_bytes(type(state), raw), tables), tables)
    rules.restore(state)
    return Game._resume(rules, state)


def _edition(games: VectorGame) -> list[Any]:
    return [*games._rules.edition, zlib.crc32(str(games._rules.as_data()).encode())]
