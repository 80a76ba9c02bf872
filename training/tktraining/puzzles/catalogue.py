"""The shipped puzzles. Each game keeps its own in data/puzzles/: a scenario for each, and an index."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import tkenv
from tkenv.catalogue.games import all_games
from tkenv.files import Spec, read_toml, unknown, validate
from tktraining.puzzles.solver import Solution, solve

INDEX = "index.toml"


class _Entry(Spec):
    faction: str
    idea: str
    key: list[str]


class _Index(Spec):
    format: Literal[1]
    themes: dict[str, dict[str, _Entry]]


@dataclass(frozen=True)
class Puzzle:
    name: str  # starts with its theme
    theme: str
    path: Path  # an ordinary scenario, whose description says what to do
    faction: str  # the one to play
    idea: str
    key: tuple[str, ...]  # the choices that carry the idea, as "decision kind: what is picked"

    @property
    def title(self) -> str:
        return tkenv.scenario_info(self.path).title

    @property
    def task(self) -> str:
        return tkenv.scenario_info(self.path).description


def folders() -> list[Path]:
    found = (game.data / "puzzles" for game in all_games())
    return [folder for folder in found if (folder / INDEX).exists()]


@cache
def _shipped() -> tuple[Puzzle, ...]:
    return tuple(
        Puzzle(f"{theme}-{name}", theme, folder / f"{theme}-{name}.toml", entry.faction, entry.idea, tuple(entry.key))
        for folder in folders()
        for theme, entries in validate(_Index, read_toml(folder / INDEX), str(folder / INDEX)).themes.items()
        for name, entry in entries.items()
    )


def themes() -> list[str]:
    return list(dict.fromkeys(puzzle.theme for puzzle in _shipped()))


def shipped(theme: str | None = None) -> list[Puzzle]:
    """All the puzzles, or those of one theme."""
    if theme is not None and theme not in themes():
        raise tkenv.TkError(unknown("theme", theme, themes()))
    return [puzzle for puzzle in _shipped() if theme in (None, puzzle.theme)]


def find(name: str) -> Puzzle:
    for puzzle in _shipped():
        if puzzle.name == name:
            return puzzle
    raise tkenv.TkError(unknown("puzzle", name, (puzzle.name for puzzle in _shipped())))


@cache
def solution(puzzle: Puzzle) -> Solution:
    """Solved under today's rules, once in a process."""
    return solve(puzzle.path, puzzle.faction)
