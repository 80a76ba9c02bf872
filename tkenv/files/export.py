"""Writing a scenario out as files to edit: TOML, with a sheet for everything that can be one."""

import re
from collections.abc import Mapping
from typing import Any

import tomli_w
from pydantic import BaseModel

from tkenv.errors import Key
from tkenv.files.cells import Cell, as_csv
from tkenv.files.names import plain
from tkenv.files.positions import POSITION
from tkenv.files.spec import Chart, Rows, fields_of, shape_of
from tkenv.files.text import cleaned

FEWEST_ROWS = 4  # a shorter list stays in the TOML file


def as_files(data: Mapping[str, Any], spec: type[BaseModel]) -> tuple[str, dict[str, bytes]]:
    """The TOML, and the sheets that it names."""
    sheets: dict[str, bytes] = {}

    def stored(key: Key, sheet: bytes) -> str:
        words = re.sub(r"[^a-z0-9]+", "-", plain(" ".join(map(str, key[-2:])))).strip("-")
        name = f"{words}.csv" if f"{words}.csv" not in sheets else f"{words}-{len(sheets)}.csv"
        sheets[name] = sheet
        return name

    def written(value: Any, hint: Any, key: Key) -> Any:
        shape = shape_of(hint)
        if (rows := shape.note(Rows)) and isinstance(value, dict | list) and len(value) >= FEWEST_ROWS:
            listed = [{rows.key: name, **each} for name, each in value.items()] if isinstance(value, dict) else value
            if _fits_a_sheet(listed):
                return stored(key, _rows_as_csv(listed))
        if not isinstance(value, dict):
            return value
        table, headed = {}, set()
        for name, each in value.items():
            inner = fields_of(shape.spec)[name] if shape.spec else shape.entry and shape.entry[1]
            if chart := shape_of(inner).note(Chart):
                table[name] = stored((*key, name), _chart_as_csv(chart.corner, *chart.write(name, value)))
                headed.add(chart.headings)
            else:
                table[name] = written(each, inner, (*key, name))
        return {name: each for name, each in table.items() if name not in headed}

    usual = {key: each for key, each in data.items() if key != POSITION}
    return as_toml({**without_nulls(data), **written(without_nulls(usual), spec, ())}), sheets


def as_toml(data: dict[str, Any]) -> str:
    """If reading would change a character, such as a no-break space, all but ASCII is written by number."""
    text = tomli_w.dumps(data)
    return text if cleaned(text) == text else re.sub(r"[^\0-~]", lambda char: f"\\U{ord(char[0]):08X}", text)


def _fits_a_sheet(value: Any) -> bool:
    """Whether cells give it back as it is. They cannot hold empty text, or a list's item with a semicolon in it."""
    if isinstance(value, str):
        return bool(value) and "\0" not in value and cleaned(value) == value
    if _is_one_cell(value) and _as_cell(value).items() != list(map(str, value)):
        return False
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(map(_fits_a_sheet, inner))


def _is_one_cell(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(each, dict) for each in value)


def _as_cell(items: list[Any]) -> Cell:
    return Cell.of(list(map(str, items)))


def _flat(value: Any, name: str = "") -> dict[str, str]:
    if _is_one_cell(value):
        return {name: _as_cell(value)}
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value, 1)
        return {key: text for step, each in pairs for key, text in _flat(each, f"{name} {step}".strip()).items()}
    return {name: {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)}


def _rows_as_csv(entries: list[Any]) -> bytes:
    rows = list(map(_flat, entries))
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    return as_csv([headings, *([row.get(heading, "") for heading in headings] for row in rows)])


def _chart_as_csv(corner: str, headings: list[str], rows: list[list[str]]) -> bytes:
    return as_csv([[corner, *headings], *([str(roll), *row] for roll, row in enumerate(rows, 1))])


def without_nulls(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, Mapping):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return [without_nulls(each) for each in value if each is not None] if isinstance(value, list) else value
