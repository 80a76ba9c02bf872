"""Writing a scenario out as files to edit: TOML, with a sheet for everything that can be one."""

import re
from collections.abc import Mapping
from typing import Any

import tomli_w
from pydantic import BaseModel

from tkenv.errors import Key
from tkenv.files.names import plain
from tkenv.files.sheets import chart_as_csv, rows_as_csv
from tkenv.files.spec import Chart, Rows, fields_of, shape_of

FEWEST_ROWS = 4  # a shorter list stays in the TOML file


def as_files(data: Mapping[str, Any], spec: type[BaseModel]) -> tuple[str, dict[str, bytes]]:
    """The TOML, and the sheets that it names."""
    sheets: dict[str, bytes] = {}

    def stored(key: Key, sheet: bytes) -> str:
        words = re.sub(r"[^a-z0-9]+", "-", plain(" ".join(map(str, key[-2:]))))
        name = f"{words}.csv" if f"{words}.csv" not in sheets else f"{words}-{len(sheets)}.csv"
        sheets[name] = sheet
        return name

    def written(value: Any, hint: Any, key: Key) -> Any:
        shape = shape_of(hint)
        if (rows := shape.note(Rows)) and isinstance(value, dict | list) and len(value) >= FEWEST_ROWS:
            return stored(key, rows_as_csv(value, rows.key))
        if not isinstance(value, dict):
            return value
        table, headed = {}, set()
        for name, each in value.items():
            inner = fields_of(shape.spec)[name] if shape.spec else shape.entry and shape.entry[1]
            if chart := shape_of(inner).note(Chart):
                table[name] = stored((*key, name), chart_as_csv(*chart.write(name, value)))
                headed.add(chart.headings)
            else:
                table[name] = written(each, inner, (*key, name))
        return {name: each for name, each in table.items() if name not in headed}

    return tomli_w.dumps(written(_stated(data), spec, ())), sheets


def _stated(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, Mapping):
        return {key: _stated(each) for key, each in value.items() if each is not None}
    return list(map(_stated, value)) if isinstance(value, list) else value
