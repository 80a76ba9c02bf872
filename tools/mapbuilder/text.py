"""Writes a MapSpec as TOML that a person can read and edit."""

import json
import re

from tkenv.games.totaler_krieg.pack.map_spec import MapSpec

HEADER = """\
# Europe, North Africa and the Near East in 1937, on the printed game's hex numbers. See docs/map.md.
# Built by `python -m tools.mapbuilder` from Natural Earth, NOAA ETOPO5 and NASA Blue Marble; not the publisher's map.
# `source` is the rule that mentions an entry. Whatever that rule does not state is reconstructed, as is every
# entry without a `source` and every hexside that tests/test_map.py does not tie to a rule.
"""


def to_toml(spec: MapSpec) -> str:
    tables = spec.model_dump(exclude_defaults=True)
    lines = [HEADER, f"format = {spec.format}", f"name = {_value(spec.name)}"]
    for table in ("areas", "zones", "boxes", "hexes"):
        lines += ["", f"[{table}]", *(_pair(key, value) for key, value in tables[table].items())]
    lines += ["", "[hexsides]"]
    for feature, chains in tables["hexsides"].items():
        lines += [f"{feature} = [", *(f"    {_value(chain)}," for chain in chains), "]"]
    return "\n".join(lines) + "\n"


def _pair(key: str, value: object) -> str:
    return f"{key if re.fullmatch('[A-Za-z0-9-]+', key) else json.dumps(key)} = {_value(value)}"


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair(key, item) for key, item in value.items()) + " }"
    return json.dumps(value)
