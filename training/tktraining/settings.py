"""Settings under dotted names, as in `--set ppo.epochs=1,2`."""

import copy
import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

from tkagents import sources
from tkenv.files import unknown
from tkenv.files.names import plain
from tkenv.files.spec import Shape, fields_of, shape_of
from tktraining.config import ConfigError, TrainConfig

_PIECES = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'|.""", re.DOTALL)


def read_assignments(assignments: Iterable[str]) -> dict[str, list[Any]]:
    """The values of each key. Several are written 1,2 or [1,2]; but for a setting that is a list, [[a],[b,c]]."""
    found: dict[str, list[Any]] = {}
    for assignment in assignments:
        typed, _, text = (part.strip() for part in assignment.partition("="))
        if not text:
            raise ConfigError(f"--set takes KEY=VALUE, as in ppo.epochs=2, and not {assignment!r:.60}")
        key, shape = _setting(typed)
        if key in found:
            raise ConfigError(f"--set names {key} twice; give all its values at once, as in {key}=1,2")
        value: Any = text if sources.seats_in(text) else _value(text, shape)
        is_list = isinstance(value, list) and bool(value)
        several = is_list and (shape.item is None or all(isinstance(each, list) for each in value))
        found[key] = value if several else [value]
    return found


def _setting(typed: str) -> tuple[str, Shape]:
    names, shape = list[str](), shape_of(TrainConfig)
    for name in typed.split("."):
        if shape.entry is not None:
            names, shape = [*names, name], shape_of(shape.entry[1])
            continue
        known = fields_of(shape.spec) if shape.spec and shape.item is None else {}
        if (name := plain(name).replace(" ", "_")) not in known:
            raise ConfigError(
                f"--set: {unknown('setting', typed, flattened(TrainConfig(scenarios=('',)).model_dump()))}"
            )
        names, shape = [*names, name], shape_of(known[name])
    return ".".join(names), shape


def _value(text: str, shape: Shape) -> Any:
    """As TOML reads it, but text needs no quotes, and a list no brackets."""
    items, depth = [""], 0
    for piece in _PIECES.findall(text):
        depth += (piece in "[{") - (piece in "]}")
        items = [*items, ""] if piece == "," and not depth else [*items[:-1], items[-1] + piece]
    if len(items) > 1:
        return [_value(item.strip(), shape) for item in items if item.strip()]
    try:
        value = tomllib.loads(f"value = {text.lower() if text.lower() in ('true', 'false') else text}")["value"]
    except tomllib.TOMLDecodeError:
        if text.startswith("[") and text.endswith("]"):
            return _value(text[1:-1] + ",", shape)
        return None if text.lower() == "none" else text
    return text if shape.scalars & {str, int, float, bool} == {str} and not isinstance(value, str | list) else value


def nested(settings: Mapping[str, Any], under: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """With a table for each section, as `train` takes them. They replace those of the same name `under` them."""
    tables: dict[str, Any] = copy.deepcopy(dict(under or {}))
    for key, value in settings.items():
        *sections, name = key.split(".")
        table = tables
        for section in sections:
            if not isinstance(table := table.setdefault(section, {}), dict):
                raise ConfigError(f"{key} cannot be set, since {section} is no table")
        table[name] = value
    return tables


def flattened(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in settings.items():
        found |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) and value else {prefix + key: value}
    return found


def shown(value: Any) -> str:
    return value if isinstance(value, str) else "none" if value is None else json.dumps(value, default=str)
