"""Reading a training config, as forgivingly as a scenario."""

import json
from pathlib import Path
from typing import Any

import tkagents
import tkenv
from tkenv.errors import ScenarioError
from tkenv.files import validate
from tkenv.files.draft import check_version
from tkenv.files.layers import Layer
from tkenv.files.names import plain
from tkenv.files.problems import Entry, Items, Table, Where, entries, refusal, trace
from tkenv.files.schemas import json_schema
from tkenv.files.spec import REQUIRED
from tkenv.files.tidy import Tidier
from tkenv.files.toml import read_located
from tktraining.config import ConfigError, TrainConfig, make_config

_PATH_KEYS = {"scenarios", "opponents", "final_opponents", "start_from", "stagger_with", "positions", "agent"}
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
    if not is_config(path):
        return {"scenarios": [scenario_or_config]}
    settings: dict[str, Any] = json.loads(json.dumps(_checked(path)))
    shipped = {plain(name): name for name in (*tkenv.scenarios(), *tkagents.names(), "none")}
    if settings.get("faction"):
        settings["faction"] = plain(settings["faction"])

    def located(value: Any) -> Any:
        if isinstance(value, list):
            return [located(each) for each in value]
        return str(path.parent / value) if "." in value or "/" in value else shipped.get(plain(value), value)

    for table in (settings, *(settings.get(key, {}) for key in ("rollout", "evaluation", "teacher"))):
        table.update({key: located(table[key]) for key in table.keys() & _PATH_KEYS})
    return settings


def check(path: str) -> None:
    """Raise an error unless the config is sound, with the scenarios and agents that it names."""
    config = make_config(read_settings(path), origin=path)
    for scenario in config.scenarios:
        tkenv.scenario_info(scenario)
    for agent in config.agents:
        tkagents.load(agent)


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
            stated.append(("scenarios", Items([(0, value, where)]), where))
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
