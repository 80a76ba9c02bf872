"""Finding a scenario by name, path or data, and loading its ruleset once."""

import importlib
import json
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from tkenv.errors import ScenarioError
from tkenv.files import read_toml, unknown
from tkenv.games import TITLES
from tkenv.ruleset import Ruleset, ScenarioInfo

Scenario = str | os.PathLike[str] | Mapping[str, Any]


def _shipped() -> dict[str, Path]:
    return {name: path for title in TITLES for name, path in title.scenario_files().items()}


def scenarios() -> list[str]:
    """The names of the shipped scenarios."""
    return list(_shipped())


def scenario_info(scenario: Scenario) -> ScenarioInfo:
    """What a scenario is about. Raises ScenarioError if it is invalid."""
    return load_ruleset(scenario).info


def load_ruleset(scenario: Scenario, origin: str = "scenario") -> Ruleset[Any]:
    """`scenario` is the name of a shipped one, the path of a file, or the contents of one as a mapping."""
    if isinstance(scenario, Mapping):
        return _from_data(scenario, origin)
    if not isinstance(scenario, str | os.PathLike):
        raise ScenarioError(f"a scenario is a name, a path or a mapping, not {scenario!r}")
    return _from_name(os.fspath(scenario)) or _from_file(Path(scenario))


@lru_cache(maxsize=64)
def _from_name(name: str) -> Ruleset[Any] | None:
    path = _shipped().get(name)
    return _from_file(path) if path else None


def _from_file(path: Path) -> Ruleset[Any]:
    if not path.suffix and not path.exists():
        raise ScenarioError(unknown("scenario", str(path), scenarios()))
    return _from_data({"name": path.stem} | read_toml(path, ScenarioError), str(path))


def _from_data(data: Mapping[str, Any], origin: str) -> Ruleset[Any]:
    try:
        text = json.dumps(dict(data))
    except (TypeError, ValueError) as problem:
        raise ScenarioError(f"{origin}: values must be text, numbers, lists or tables ({problem})") from None
    return _from_json(text, origin)


@lru_cache(maxsize=16)
def _from_json(text: str, origin: str) -> Ruleset[Any]:
    data = json.loads(text)
    game = data.get("game", TITLES[0].name)
    for title in TITLES:
        if title.name == game:
            ruleset: Ruleset[Any] = importlib.import_module(f"tkenv.games.{title.package}.ruleset").load(data, origin)
            return ruleset
    raise ScenarioError(f"{origin}: {unknown('game', game, (title.name for title in TITLES))}")
