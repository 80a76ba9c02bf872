"""Writes a map as TOML that a person can read and edit."""

import json
import re
from collections.abc import Iterable

from tkenv.files import Spec
from tkenv.hexmap.numbering import Numbering
from tools.mapbuilder.schema import Side

LONGEST_CHAIN = 18  # hexes that fit on a line of the file


def to_toml(header: str, spec: Spec) -> str:
    tables = spec.model_dump(exclude_defaults=True)
    lines = [header, f"format = {dict(spec)['format']}", _pair("name", tables.pop("name"))]
    hexsides = tables.pop("hexsides")
    for table, entries in tables.items():
        heading, repeats = (f"[[{table}]]", entries) if isinstance(entries, list) else (f"[{table}]", [entries])
        for each in repeats:
            lines += ["", heading, *(_pair(key, value) for key, value in each.items())]
    lines += ["", "[hexsides]"]
    for feature, found in hexsides.items():
        lines += [f"{feature} = [", *(f"    {_value(chain)}," for chain in found), "]"]
    return "\n".join(lines) + "\n"


def _pair(key: str, value: object) -> str:
    return f"{key if re.fullmatch('[A-Za-z0-9-]+', key) else json.dumps(key)} = {_value(value)}"


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_pair(key, item) for key, item in value.items()) + " }"
    return json.dumps(value)


def chains(numbering: Numbering, features: Iterable[set[Side]]) -> list[str]:
    """Chains of hexes that between them cross each hexside once."""
    found = []
    written: set[Side] = set()
    for feature in features:
        left = sorted(feature - written)
        written |= feature
        while left:
            chain = list(left.pop(0))
            for _ in range(2):
                chain.reverse()
                while len(chain) < LONGEST_CHAIN and (step := next((s for s in left if chain[-1] in s), None)):
                    left.remove(step)
                    chain.append(sum(step) - chain[-1])
            found.append(" ".join(map(numbering.name, chain)))
    return found
