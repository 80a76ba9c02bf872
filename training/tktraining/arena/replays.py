"""Which games get a replay, and making one from the actions that were played."""

import base64
import hashlib
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import tkenv
from tkenv.engine.decision import Slots
from tktraining.arena.plan import Field, Seats
from tktraining.arena.results import GameResult
from tktraining.arena.storage import REPLAYS, key_of

_STORED = np.dtype("<u2")


def worth_keeping(games: Sequence[GameResult], sides: Sequence[int], ordinary: bool) -> list[int]:
    """The positions of the forfeits and, with `ordinary`, of each agent's best and worst game on each side of a match.

    Games with mixed partners are no part of that. Applied to the games that it kept, it keeps them all again.
    """
    matches: dict[Seats, list[int]] = {}
    for index, game in enumerate(games):
        if ordinary and not game.forfeit and len(set(zip(game.seats, sides, strict=True))) == 2:
            matches.setdefault(game.seats, []).append(index)
    extremes = {pick(each, key=lambda index: games[index].score) for each in matches.values() for pick in (min, max)}
    return [index for index, game in enumerate(games) if game.forfeit or index in extremes]


def pack(actions: Slots) -> str:
    return base64.b64encode(zlib.compress(actions.astype(_STORED).tobytes())).decode()


def name_of(game: GameResult) -> str:
    """A path within the tournament's folder, which nothing in an agent's name can lead out of."""
    words = [_plain(game.scenario), str(game.seed), "-v-".join(map(_plain, game.seats))]
    words += ["forfeit"] if game.forfeit else []
    return f"{REPLAYS}/{'-'.join(words)}-{hashlib.sha256(repr(key_of(game)).encode()).hexdigest()[:8]}.tkgame"


def _plain(text: str) -> str:
    return "-".join(re.findall(r"[A-Za-z0-9]+", text))[-32:].lstrip("-") or "x"


def write(field: Field, result: GameResult, packed: str, folder: Path) -> None:
    """Play the game again, this time with its log, unless that has been done."""
    if (path := folder / name_of(result)).exists():
        return
    game = tkenv.Game(field.for_seed(result.seed), result.seed)
    for action in np.frombuffer(zlib.decompress(base64.b64decode(packed)), _STORED).tolist():
        game.step(action)
    path.parent.mkdir(exist_ok=True)
    game.save(path)
