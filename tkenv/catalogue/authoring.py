"""Help for those who write scenarios: checking one, copying one out to edit, and schemas for an editor."""

import copy
from pathlib import Path
from typing import Any, NamedTuple

from tkenv.catalogue import scenarios
from tkenv.catalogue.games import all_games
from tkenv.engine.ruleset import Ruleset
from tkenv.errors import Key, Problem, ScenarioError
from tkenv.files.export import as_files
from tkenv.files.schemas import json_schema
from tkenv.storage.atomic import write_atomically

SCHEMA_FILE = "schema.json"


class Findings(NamedTuple):
    problems: list[Problem]
    rules: Ruleset[Any] | None  # without the faulty entries, if that can be built
    base: str | None = None  # the scenario on which a pack was tried


def check(source: str, on: str | None = None) -> Findings:
    """Everything that is wrong with a scenario, or with a pack when it is laid over the scenario `on`."""
    path = Path(source)
    if not path.suffix and not path.exists():
        return Findings([], scenarios.load_ruleset(source))
    draft = None if on else scenarios.draft_of(path)
    if draft is None or not draft.format.required & draft.data.keys():
        on = draft.format.example if draft else on
        draft = scenarios.draft_of({"extends": [on, str(path)], "name": path.stem})
    problems, rules = draft.examine(scenarios.load_data)
    return Findings(sorted(problems, key=lambda each: (each.file, each.line or 0)), rules, on)


def copy_out(source: str, folder: Path, whole: bool = False) -> Path:
    """Write a scenario and its sheets into a new folder, and return its file. `whole` includes every shipped part."""
    rules = scenarios.load_ruleset(source)
    data, format_ = rules.as_data(), scenarios.format_of(rules.game)
    for key in () if whole else format_.bulky:
        data = _without(data, key)
    text, sheets = as_files(data, format_.spec)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ScenarioError(f"{folder} is not an empty folder; choose another, since a copy overwrites nothing")
    folder.mkdir(parents=True, exist_ok=True)
    files = {**sheets, SCHEMA_FILE: schema(rules.game).encode()}
    files[name := f"{Path(source).stem}.toml"] = f"#:schema {SCHEMA_FILE}\n{text}".encode()
    for each, contents in files.items():
        write_atomically(folder / each, contents)
    return folder / name


def _without(data: dict[str, Any], key: Key) -> dict[str, Any]:
    """The scenario without a part, if the shipped one then takes its place and nothing changes."""
    lean = table = copy.deepcopy(data)
    for step in key[:-1]:
        table = table.get(str(step), {})
    table.pop(str(key[-1]), None)
    try:
        return lean if scenarios.load_data(lean).as_data() == scenarios.load_data(data).as_data() else data
    except ScenarioError:
        return data


def schema(game: str) -> str:
    """The JSON Schema of a game's scenarios and packs."""
    return json_schema(scenarios.format_of(game).spec, f"A tkenv scenario or pack for {game}", extensible=True)


def games() -> list[str]:
    return [game.name for game in all_games() if game.listed]
