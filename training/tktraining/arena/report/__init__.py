"""A tournament's results as JSON, CSV and one HTML page."""

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from tkenv.storage.atomic import write_atomically
from tktraining.arena.report import data
from tktraining.arena.report.findings import Findings
from tktraining.arena.results import GameResult
from tktraining.arena.storage import ResultsError, Tournament

__all__ = ["summary", "write_all"]


def summary(tournament: Tournament) -> dict[str, Any]:
    """The ratings, the payoff matrix and the conditions of play, as plain data."""
    return data.summary(Findings(tournament))


def write_all(tournament: Tournament, folder: str | os.PathLike[str]) -> list[Path]:
    """Write summary.json, games.csv, ratings.csv and report.html in the folder, and return their paths."""
    folder, paths = Path(folder), []
    for name, contents in _files(Findings(_seen_from(tournament, folder))):
        paths.append(folder / name)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            write_atomically(paths[-1], contents)
        except OSError as problem:
            raise ResultsError(f"cannot write {paths[-1]}: {problem.strerror}") from None
    return paths


def _files(found: Findings) -> Iterator[tuple[str, bytes]]:
    from tktraining.arena.report.page import render

    yield "summary.json", json.dumps(data.summary(found), indent=2).encode() + b"\n"
    yield "games.csv", data.games_csv(found)
    yield "ratings.csv", data.ratings_csv(found)
    yield "report.html", render(found).encode()


def _seen_from(tournament: Tournament, folder: Path) -> Tournament:
    """With the paths of its replays relative to the folder."""
    old, new = (tournament.folder or folder).resolve(), folder.resolve()

    def moved(game: GameResult) -> GameResult:
        if game.replay is None:
            return game
        path = old / game.replay
        return replace(game, replay=Path(os.path.relpath(path, new) if path.drive == new.drive else path).as_posix())

    return replace(tournament, games=tuple(map(moved, tournament.games)), folder=new)
