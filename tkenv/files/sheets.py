"""CSV as spreadsheets save it: rows of entries under named columns, and charts with a row for each roll of the die."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from tkenv.errors import Key, ScenarioError
from tkenv.files.names import plain, unknown
from tkenv.files.problems import Entry, Items, Problems, Table, Where
from tkenv.files.spec import fields_of, keys_of, shape_of
from tkenv.files.text import read_text

MAX_ROWS, MAX_COLUMNS = 10_000, 200
TITLE_ROWS = 20  # the header is among the first so many that are not blank
FACES = [str(face) for face in range(1, 7)]
_MONTH = (
    r"(?:jan|janv|ene|gen|feb|f[eé]vr?|m[aä]r|mrz|mars|mrt|a[pbv]r|ma[iyg]|mei|jun|juin|giu|jul|juil|lug|aug|ago|août"
    r"|sep|sept|set|o[cku]t|ott|nov|d[eéi][cz]|january|february|march|april|june|july|august|september|october"
    r"|november|december)\.?"
)
_DATE = re.compile(
    rf"(?:\d\d?[-./ ]+{_MONTH}(?:[-./ ]+\d{{2,4}})?|{_MONTH}[-./ ]+\d\d?(?:,? \d{{4}})?"
    r"|\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2\d{4}|\d\d?([./])\d\d?\3\d\d|\d\d?-(?:0\d-\d\d|\d\d?-0\d)"
    r"|[345]\d{4}|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)(?:[ t]\d\d?:\d\d(?::\d\d)?)?",
    re.IGNORECASE,
)
_FREE_TEXT = ("source",)  # where 4.2.10 is a rule
_AT_RISK = re.compile(r"[=+\-@'\t].*|\d+([-/:.]\d+){1,2}|0\d+", re.DOTALL)

Row = tuple[int, list[str]]


class Cell(str):
    """Text from a sheet, which may stand for a list."""


def _cell(text: str) -> str:
    """Without the apostrophe or the ="..." that keeps a spreadsheet from converting it."""
    text = text.strip()
    return (text[2:-1] if re.fullmatch('=".*"', text) else text.removeprefix("'")).strip()


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield line, list(map(_cell, cells[: MAX_COLUMNS + 1]))
            line = reader.line_num + 1
    except csv.Error as problem:
        if strict:
            raise ScenarioError(f"line {line}: {problem}; check its quotation marks") from None


def _sheet(path: Path, likeness: Callable[[list[Row]], int], wanted: str) -> list[Row]:
    """The rows from the header on. `likeness` rates the first of some rows as a header, and picks the delimiter too."""
    text = re.sub(r'" +(?=[,;\t|\n])', '"', read_text(path))
    tops = {delimiter: list(islice(_rows(text, delimiter, False), TITLE_ROWS + 1)) for delimiter in ",;\t|"}
    rated = [(likeness(rows[at:]), at, delimiter) for delimiter, rows in tops.items() for at in range(len(rows))]
    rating, start, delimiter = max(rated, key=lambda each: each[0], default=(0, 0, ""))
    if not rating:
        raise ScenarioError(f"{path} has no header; it needs {wanted}")
    try:
        rows = list(islice(_rows(text, delimiter, True), start, start + MAX_ROWS + 2))
    except ScenarioError as problem:
        raise ScenarioError(f"{path}, {problem}") from None
    if len(rows) > MAX_ROWS + 1 or any(len(cells) > MAX_COLUMNS for _, cells in rows):
        raise ScenarioError(f"{path} has more than the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS} columns")
    for line, cells in tops[delimiter][:start]:
        if len(cells) == len(rows[0][1]) > 2 and all(cells):
            raise ScenarioError(f"{path}, line {line}: a full row stands above the header; move it below, or delete it")
    return [rows[0], *(row for row in rows[1:] if row[1] != rows[0][1])]


def _is_date(text: str, where: Where, problems: Problems) -> bool:
    if found := bool(_DATE.fullmatch(text)):
        cause = f"{text!r} is a date or a time: a spreadsheet has converted a value such as 3-1, 1/2 or 1-2-3"
        problems.add(where.problem(f"{cause}. Format the column as text, and type the value again"))
    return found


def _column(words: list[str], hint: Any) -> Key | None:
    """The key that a heading such as "faces 1 values" or "key port" names."""
    shape = shape_of(hint)
    if not words:
        return () if shape.spec is None and shape.entry is None else None
    if shape.item is not None and re.fullmatch("[1-9]", words[0]):
        rest = _column(words[1:], shape.item)
        return None if rest is None else (int(words[0]) - 1, *rest)
    for length in range(min(len(words), 3), 0, -1) if shape.spec else ():
        assert shape.spec is not None
        for name in keys_of(shape.spec).matches(" ".join(words[:length])):
            if (rest := _column(words[length:], fields_of(shape.spec)[name])) is not None:
                return (name, *rest)
    return None


def _nested(cells: list[tuple[Key, str]], where: Where) -> Any:
    if not cells[0][0]:
        return Cell(cells[0][1])
    steps = list(dict.fromkeys(key[0] for key, _ in cells))
    is_list = isinstance(steps[0], int)
    found: list[Entry] = [
        (step, _nested([(key[1:], text) for key, text in cells if key[0] == step], inner := where.within(step)), inner)
        for step in (sorted(steps) if is_list else steps)
    ]
    return Items(found) if is_list else Table(found)


def read_rows(path: Path, hint: Any, key: str | None, problems: Problems) -> Table | Items:
    """Entries of the type `hint`: a list, or a table by the column `key`. An empty cell states nothing."""
    spec = shape_of(hint).spec
    assert spec is not None
    known = [*filter(None, [key]), *spec.model_fields]

    def column(heading: str) -> Key | None:
        return () if plain(heading) == key else _column(plain(heading).split()[:9], hint)

    (top, headings), *rows = _sheet(
        path, lambda rows: len({*map(column, rows[0][1])} - {None}), f"columns such as {', '.join(known[:4])}"
    )
    columns, header = list(map(column, headings)), Where(str(path), top)
    for number, (heading, each) in enumerate(zip(headings, columns, strict=True)):
        if each is None and heading:
            problems.add(header.problem(unknown("column", heading, known)))
        elif each is not None and any(_overlap(each, other) for other in columns[:number]):
            problems.add(header.problem(f"the column {heading!r} repeats another"))
            columns[number] = None
    found: dict[str | int, Entry] = {}
    for line, cells in rows:
        where, stated = Where(str(path), line), []
        for heading, each, text in zip_longest(headings, columns, cells):
            if text and not heading:
                problems.add(where.problem(f"{text[:60]!r} is under no heading; quote a cell that holds the separator"))
            elif text and each is not None and (_is_free(each) or not _is_date(text, where.within(*each), problems)):
                stated.append((each, text))
        name, values = dict(stated).get((), ""), [pair for pair in stated if pair[0]]
        if key and (not name or name in found):
            problems.add(where.problem(f"{name!r} has a row already" if name else f"the row has no {key}"))
        else:
            entry = _nested(values, where) if values else Table()
            entry.pruned = len(stated) < sum(map(bool, cells))
            found[name or line] = (name or line, entry, where)
    return Table(found.values()) if key else Items(found.values())


def _is_free(column: Key) -> bool:
    return bool(column) and column[-1] in _FREE_TEXT


def _overlap(one: Key, other: Key | None) -> bool:
    return one == other or bool(one and other and all(a == b for a, b in zip(one, other, strict=False)))


def read_chart(path: Path, problems: Problems) -> tuple[Row, Items]:
    """The header without its corner, and the rows for the rolls from 1 to 6 without their numbers."""

    def roll(cells: list[str]) -> str:
        return next(filter(None, cells), "").removesuffix(".0").removesuffix(",0")

    def likeness(rows: list[Row]) -> int:
        above_rolls = len(rows) > 1 and len(rows[1][1]) > 1 and roll(rows[1][1]) in FACES
        return len(rows[0][1]) if above_rolls and roll(rows[0][1]) not in FACES else 0

    (top, headings), *rows = _sheet(path, likeness, "a row of headings, and below it the rolls from 1 to 6")
    if sorted(roll(cells) for _, cells in rows) != FACES:
        raise ScenarioError(f"{path} needs one row for each roll from 1 to 6, with the roll in its first column")
    skipped = 1 + rows[0][1].index(next(filter(None, rows[0][1])))
    headings, before = headings[skipped:], len(problems)
    for text in headings:
        _is_date(text, Where(str(path), top), problems)
    found: list[Entry] = []
    for line, cells in sorted(rows, key=lambda row: roll(row[1])):
        where, results = Where(str(path), line), cells[skipped:]
        if len(results) != len(headings) or not all(results):
            problems.add(where.problem(f"the row needs one result under each of the {len(headings)} headings"))
        columns = [where.within(f"column {heading}") for heading in headings]
        placed = [(0, text, at) for text, at in zip(results, columns, strict=False) if not _is_date(text, at, problems)]
        found.append((0, Items(placed), where))
    return (top, headings), Items(found if len(problems) == before else ())


def _flat(value: Any, name: str = "") -> dict[str, str]:
    if isinstance(value, list) and not any(isinstance(each, dict) for each in value):
        return {name: "; ".join(value)}
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else enumerate(value, 1)
        return {key: text for step, each in pairs for key, text in _flat(each, f"{name} {step}".strip()).items()}
    return {name: {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)}


def rows_as_csv(entries: Mapping[str, Any] | Sequence[Any], key: str | None) -> bytes:
    listed = [{key: name, **each} for name, each in entries.items()] if isinstance(entries, Mapping) else entries
    rows = list(map(_flat, listed))
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    return _as_csv([headings, *([row.get(heading, "") for heading in headings] for row in rows)])


def chart_as_csv(headings: list[str], rows: list[list[str]]) -> bytes:
    return _as_csv([["die", *headings], *([face, *row] for face, row in zip(FACES, rows, strict=True))])


def _as_csv(rows: list[list[str]]) -> bytes:
    """An apostrophe goes before whatever a spreadsheet would take for a date, a number or a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(["'" * bool(_AT_RISK.fullmatch(cell)) + cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")
