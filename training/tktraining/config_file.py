"""Reading a training config, as forgivingly as a scenario."""

import json
import os
from pathlib import Path
from typing import Any

import tkagents
import tkenv
from tkagents import sources
from tkagents.own_code import OwnCode
from tkenv.errors import ScenarioError
from tkenv.files import validate
from tkenv.files.draft import check_version
from tkenv.files.layers import Layer
from tkenv.files.names import plain
from tkenv.files.problems import Entry, Table, Where, entries, refusal, trace
from tkenv.files.schemas import json_schema
from tkenv.files.spec import REQUIRED
from tkenv.files.tidy import Tidier, beside
from tkenv.files.toml import read_located
from tktraining.config import ConfigError, TrainConfig, make_config
from tktraining.data.sets import DATA_SET_FILE, DataSet

_PATH_KEYS = {"scenarios", "opponents", "final_opponents", "start_from", "stagger_with", "positions", "agent"}
_PATH_KEYS |= {"model", "features", "function", "data"}
_OWN_KEYS = {"scenario", *map(plain, TrainConfig.model_fields)} - {"seed"}


def is_config(path: Path) -> bool:
    """Whether a file is a config, and not a scenario or a pack."""
    if path.suffix.lower() != ".toml":
        return False
    keys = set(map(plain, read_located(path, ConfigError)))
    return bool(keys & _OWN_KEYS) and not keys & {"extends", "game", "first turn"}


def read_settings(scenario_or_config: str) -> dict[str, Any]:
    """The settings that a command's first argument stands for. Paths in a config are relative to it."""
    path = Path(scenario_or_config)
    if (path / DATA_SET_FILE).is_file():
        return {"scenarios": DataSet(path).scenarios(), "clone": {"data": scenario_or_config}}
    if not is_config(path):
        return {"scenarios": [scenario_or_config]}
    settings: dict[str, Any] = json.loads(json.dumps(_checked(path)))
    if settings.get("faction"):
        settings["faction"] = plain(settings["faction"])
    for table in (
        settings,
        *(settings.get(key, {}) for key in ("rollout", "reward", "evaluation", "teacher", "clone")),
    ):
        table.update({key: _located(table[key], key, path) for key in table.keys() & _PATH_KEYS})
    for specialist in settings.get("teacher", {}).get("specialists", ()):
        specialist["agent"] = _located(specialist.get("agent", ""), "agent", path)
    if experts := settings.get("teacher", {}).get("experts"):
        located = {_located(key, "scenarios", path): _located(name, "agent", path) for key, name in experts.items()}
        settings["teacher"]["experts"] = located
    return settings


def _located(value: Any, key: str, config: Path) -> Any:
    """A bare word is a name that `key` knows, or else a file or folder beside the config if there is one."""
    if isinstance(value, list):
        return [_located(each, key, config) for each in value]
    if key in ("opponents", "final_opponents", "stagger_with", "agent"):
        return sources.changed(value, lambda each: _source(each, key, config), config.parent)
    return _source(value, key, config)


def _source(value: str, key: str, config: Path) -> str:
    known, path = {plain(name): name for name in _names_for(key)}, beside(config, value)
    if not set(value) & set("./\\~"):
        if plain(value) in known:
            return known[plain(value)]
        if not value or not (os.path.isfile if key == "scenarios" else os.path.exists)(path):
            return value
    return f"./{path}" if str(path) in known.values() else str(path)


def _names_for(key: str) -> list[str]:
    if key == "start_from":
        return [name for name in tkagents.names() if name.startswith("trained")]
    return (
        tkenv.scenarios() if key == "scenarios" else [] if key in ("positions", "data") else [*tkagents.names(), "none"]
    )


def check(path: str) -> None:
    """Raise an error unless the config is sound, with the scenarios and agents that it names."""
    config = make_config(read_settings(path), origin=path)
    for scenario in config.scenarios:
        tkenv.scenario_info(scenario)
    for agent in config.agents:
        tkagents.load(agent)
    OwnCode(*config.own_code)


def schema() -> str:
    whole = json.loads(json_schema(TrainConfig, "A tkenv training config", extensible=False))
    whole["properties"] |= {"format": {"const": 1}, "scenario": {"type": "string", "description": "The only scenario"}}
    del whole["required"]
    return json.dumps(whole, indent=1) + "\n"


def _checked(path: Path) -> Table:
    """Refuses the file with all of its faulty values. How they fit together is checked once the flags are known."""
    layer, tidier = Layer(read_located(path, ConfigError), Where(str(path))), Tidier()
    check_version(layer, ConfigError)
    stated: list[Entry] = []
    for key, value, where in entries(*layer):
        if plain(str(key)) == "scenario" and layer.stated("scenarios") is None:
            stated.append(("scenarios", value, where))
        elif plain(str(key)) != "format" or value != 1:
            stated.append((key, value, where))
    try:
        table = tidier.tidy(Table(stated), TrainConfig, layer.where)
        validate(TrainConfig, table, "", ConfigError)
    except ScenarioError as error:  # there are too many to go on
        raise refusal(error.problems, error=ConfigError) from None
    except ConfigError as error:
        faulty = [each for each in error.problems if each.key and each.text != REQUIRED]
        tidier.problems += [trace(table, layer.where, each.key)[0].problem(each.text) for each in faulty]
    if tidier.problems:
        raise refusal(tidier.problems, error=ConfigError)
    return table
