"""The solved values that ship beside the puzzles. `python -m tktraining.puzzles` writes them afresh."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tkenv
from tkenv.storage.atomic import write_atomically
from tktraining.puzzles.catalogue import Puzzle, folders, shipped, solution

FORMAT_VERSION = 1
FILE = "solutions.json"


def entry(puzzle: Puzzle) -> dict[str, Any]:
    """What is stored of a puzzle, as today's rules solve it."""
    solved = solution(puzzle)
    return {
        "rules_version": tkenv.Game(puzzle.path, seed=0).rules_version,
        "scenario_digest": tkenv.scenario_digest(puzzle.path),
        "tree_digest": solved.digest,
        "positions": solved.positions,
        "perfect": str(solved.root.value),
        "random": str(solved.root.random),
        "worst": str(solved.root.worst),
    }


def read(folder: Path) -> dict[str, dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = json.loads((folder / FILE).read_text(encoding="utf-8"))["puzzles"]
    return entries


def digest(puzzles: Sequence[Puzzle] | None = None) -> str:
    """Names these puzzles, by default all, and their solutions. Regrets are comparable only under one digest."""
    solved = [(puzzle.name, puzzle.faction, solution(puzzle).digest) for puzzle in puzzles or shipped()]
    return hashlib.blake2b(json.dumps(solved).encode(), digest_size=8).hexdigest()


def write() -> None:
    for folder in folders():
        entries = {puzzle.name: entry(puzzle) for puzzle in shipped() if puzzle.path.parent == folder}
        text = json.dumps({"format_version": FORMAT_VERSION, "puzzles": entries}, indent=2)
        write_atomically(folder / FILE, text.encode() + b"\n")
        print(f"Wrote {folder / FILE}.")
