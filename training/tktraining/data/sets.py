"""A data set: a folder of Parquet tables, one of games and one of their decisions."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

import tkenv
from tkenv.catalogue.scenarios import is_family, load_ruleset, scenario_for_seed
from tkenv.errors import TkError
from tkenv.files import Spec, unknown, validate
from tkenv.files.sizes import MAX_RECORD_BYTES, read_bytes
from tkenv.play.history import History, HistorySpec, read_history

FORMAT_VERSION = 1
DATA_SET_FILE, GAMES_FILE, DECISIONS, SCENARIOS = "dataset.json", "games.parquet", "decisions", "scenarios"


class DataError(TkError, ValueError):
    """A data set cannot be written or read."""


class ScenarioEntry(Spec):
    digest: str
    file: str | None = None  # in SCENARIOS. A family has none


class Description(Spec):
    """It is written last, so a folder that has it is whole."""

    kind: Literal["tkenv data set"] = "tkenv data set"
    format_version: Literal[1] = 1
    game: str
    rules_version: int
    scenarios: dict[str, ScenarioEntry]
    games: int
    decisions: int
    feature_names: tuple[str, ...]
    state_feature_names: tuple[str, ...]


class Lesson(NamedTuple):
    """A game to clone from."""

    number: int
    history: History
    learned: NDArray[np.bool_]  # for each of its decisions


class DataSet:
    def __init__(self, folder: Path) -> None:
        self.folder, file = folder, folder / DATA_SET_FILE
        if not file.is_file():
            raise DataError(f"{folder} is no data set, or its recording was not finished: it has no {DATA_SET_FILE}")
        try:
            data = json.loads(read_bytes(file, MAX_RECORD_BYTES, DataError))
            version = data["format_version"]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise DataError(f"{file} is damaged") from None
        if version != FORMAT_VERSION:
            raise DataError(f"{file} has format {version!r} and this tkenv reads {FORMAT_VERSION}; upgrade tkenv")
        self.description = validate(Description, data, str(file), DataError)

    def scenarios(self) -> list[str]:
        return list(map(self._source, self.description.scenarios))

    def _source(self, name: str) -> str:
        """A shipped scenario's name, for as long as it is still the same; and otherwise the data set's copy."""
        entry = self.description.scenarios[name]
        if name in tkenv.scenarios() and tkenv.scenario_digest(name) == entry.digest:
            return name
        if entry.file is None:
            raise DataError(f"{self.folder} holds games of {name}, whose maps have changed since; record them again")
        return str(self.folder / SCENARIOS / Path(entry.file).name)

    def lessons(self, scenario: str, players: Sequence[str], faction: str | None) -> list[Lesson]:
        """A decision is learned if it still has its row, and is of any of these players and of the faction."""
        digest, entries = tkenv.scenario_digest(scenario), self.description.scenarios
        names = [name for name, entry in entries.items() if entry.digest == digest or self._source(name) == scenario]
        if not names:
            raise DataError(f"{self.folder} holds no game of {scenario}, only of {', '.join(self.scenarios())}")
        games = self._read(GAMES_FILE, ["game", "scenario", "history"])
        rows = self._read(DECISIONS, ["game", "decision", "player", "faction"])
        known = np.unique(rows["player"]).tolist()
        for player in set(players) - set(known):
            raise DataError(f"clone.players: {unknown('player', player, known)}")
        wanted = np.isin(rows["player"], players or known) & ((rows["faction"] == faction) | (faction is None))
        order = np.flatnonzero(wanted)[np.argsort(rows["game"][wanted], kind="stable")]
        numbers, starts = np.unique(rows["game"][order], return_index=True)
        learned = dict(zip(numbers.tolist(), np.split(rows["decision"][order], starts[1:]), strict=False))
        found = []
        for number, name, text in zip(*(column.tolist() for column in games.values()), strict=True):
            if name in names and number in learned:
                history = self._history(scenario, number, text)
                found.append(Lesson(number, history, np.isin(np.arange(len(history.numbers)), learned[number])))
        if not found:
            raise DataError(
                f"{self.folder} holds no decision of {scenario} by the players and the faction to be cloned"
            )
        return found

    def _read(self, name: str, columns: list[str]) -> dict[str, NDArray[Any]]:
        try:
            table = pq.read_table(self.folder / name, columns=columns)
        except (OSError, pa.ArrowException) as problem:
            raise DataError(f"cannot read {self.folder / name}: {str(problem).splitlines()[0][:200]}") from None
        return {column: table[column].to_numpy() for column in columns}

    def _history(self, scenario: str, number: int, text: str) -> History:
        try:
            spec = validate(HistorySpec, json.loads(text), "", DataError)
            member = scenario_for_seed(scenario, spec.seed or 0) if is_family(scenario) else scenario
            history = read_history(load_ruleset(member), spec)
            if not history.packed or (is_family(scenario) and spec.seed is None):
                raise ValueError("it has no start, or no action")
        except (ValueError, TypeError) as problem:
            raise DataError(f"game {number} of {self.folder} is damaged: {problem}") from None
        return history
