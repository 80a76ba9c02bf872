"""CSV as spreadsheets save it: rows of entries under named columns, and charts with a row for each roll of the die."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from tkenv.errors import Key, ScenarioError
from tkenv.files.cells import MAX_COLUMNS, Cell, Row, looks_like_a_date, parse_rows
from tkenv.files.names import closest, plain, unknown
from tkenv.files.problems import Entry, Items, Problems, Table, Where
from tkenv.files.remarks import without_captions, without_notes
from tkenv.files.spec import fields_of, keys_of, shape_of
from tkenv.files.text import read_text

MAX_ROWS = 10_000
TITLE_ROWS = 20  # the header is among the first so many that are not blank
_FREE_TEXT = ("source",)  # where 4.2.10 is a rule


def _sheet(path: Path, likeness: Callable[[list[Row]], int], wanted: str, below: int = 1) -> list[Row]:
    """The rows from the header on. `likeness` rates the first of some rows as a header, and picks the delimiter too.

    It is shown at least `below` rows under any header.
    """
    text = read_text(path)
    tops = {delimiter: list(islice(parse_rows(text, delimiter, False), TITLE_ROWS + below)) for delimiter in ",;\t|"}
    rated = [(likeness(rows[at:]), at, delimiter) for delimiter, rows in tops.items() for at in range(len(rows))]
    rating, start, delimiter = max(rated, key=lambda each: each[0], default=(0, 0, ""))
    if not rating:
        raise ScenarioError(f"{path} has no header; it needs {wanted}")
    try:
        rows = list(islice(parse_rows(text, delimiter, True), start, start + MAX_ROWS + 2))
    except ScenarioError as problem:
        raise ScenarioError(f"{path}, {problem}") from None
    if len(rows) > MAX_ROWS + 1 or any(len(cells) > MAX_COLUMNS for _, cells in rows):
        raise ScenarioError(f"{path} has more than the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS} columns")
    for line, cells in tops[delimiter][:start]:
        if len(cells) == len(rows[0][1]) > 2 and all(cells):
            raise ScenarioError(f"{path}, line {line}: a full row stands above the header; move it below, or delete it")
    return [rows[0], *(row for row in rows[1:] if row[1] != rows[0][1])]


def _is_date(text: str, where: Where, problems: Problems) -> bool:
    if found := looks_like_a_date(text):
        cause = f"{text!r} is a date or a time: a spreadsheet has converted a value such as 3-1, 1/2 or 1-2-3"
        problems.add(where.problem(f"{cause}. Format the column as text and type it again, with an apostrophe first"))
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

    sheet = _sheet(
        path, lambda rows: len({*map(column, rows[0][1])} - {None}), f"columns such as {', '.join(known[:4])}"
    )
    (top, headings), *rows = without_notes(
        without_captions(sheet), lambda heading: bool(heading) and column(heading) is not None
    )
    columns, header = list(map(column, headings)), Where(str(path), top)
    for number, (heading, each) in enumerate(zip(headings, columns, strict=True)):
        if each is None and heading:
            advice = "" if closest(heading, known) else ", or head it 'notes' to have it passed over"
            problems.add(header.problem(unknown("column", heading, known) + advice))
        elif each is not None and any(_overlap(each, other) for other in columns[:number]):
            problems.add(header.problem(f"the column {heading!r} repeats another"))
            columns[number] = None
    found: dict[str | int, Entry] = {}
    may_be_dates = {each for each in columns if each and _may_be_a_date(each, hint)}
    for line, cells in rows:
        where, stated = Where(str(path), line), []
        for heading, each, text in zip_longest(headings, columns, cells):
            if text and not heading:
                advice = "quote a cell that holds the separator, and head a column of remarks 'notes'"
                problems.add(where.problem(f"{text[:60]!r} is under no heading; {advice}"))
            elif (
                text
                and each is not None
                and (each in may_be_dates or not _is_date(text, where.within(*each), problems))
            ):
                stated.append((each, text))
        name, values = dict(stated).get((), ""), [pair for pair in stated if pair[0]]
        if key and (not name or name in found):
            problems.add(where.problem(f"{name!r} has a row already" if name else f"the row has no {key}"))
        else:
            entry = _nested(values, where) if values else Table()
            entry.pruned = len(stated) < sum(map(bool, cells))
            found[name or line] = (name or line, entry, where)
    return Table(found.values()) if key else Items(found.values())


def _may_be_a_date(column: Key, hint: Any) -> bool:
    for step in column:
        shape = shape_of(hint)
        hint = fields_of(shape.spec)[step] if shape.spec and isinstance(step, str) else shape.item
    return column[-1] in _FREE_TEXT or shape_of(hint).holds_dates


def _overlap(one: Key, other: Key | None) -> bool:
    return one == other or bool(one and other and all(a == b for a, b in zip(one, other, strict=False)))


def _roll(cells: list[str]) -> str:
    """The first cell that is filled, without what a spreadsheet adds to a whole number."""
    return re.sub(r"^(\d\d?)(?:[.,]0*)?(?:[eE]\+?0+)?$", r"\1", next(filter(None, cells), ""))


def _faces(rolls: int, first: int = 1) -> set[str]:
    return set(map(str, range(first, first + rolls)))


def _unindexed(rows: list[Row], rolls: int) -> list[Row]:
    """A chart without the column from 0 up that pandas writes before the rolls."""
    is_indexed = {cells[0] for _, cells in rows[1 : rolls + 1]} == _faces(rolls, 0)
    return [(line, cells[1:]) for line, cells in rows] if is_indexed else rows


def _indent(cells: list[str]) -> int:
    return next((at for at, text in enumerate(cells) if text), 0)


def _likeness_to_a_chart(rolls: int, rows: list[Row]) -> int:
    """A header may begin with a number too, under an empty corner."""
    (_, header), *below = _unindexed(rows, rolls)
    if not (below and len(first := below[0][1]) > 1 and _roll(first) in _faces(rolls)):
        return 0
    return len(rows[0][1]) if _roll(header) not in _faces(rolls) or _indent(header) > _indent(first) else 0


def read_chart(path: Path, rolls: int, problems: Problems) -> tuple[Row, Items]:
    """The header without its corner, and the rows for the rolls from 1 to `rolls` without their numbers."""
    wanted = f"a row of headings, and the rolls from 1 to {rolls} in its first column"
    sheet = _unindexed(_sheet(path, partial(_likeness_to_a_chart, rolls), wanted, rolls), rolls)
    chart, legend = sheet[: rolls + 1], sheet[rolls + 1 :]
    further_rolls = [
        cells for _, cells in legend if re.fullmatch(r"\W?\d+\W?", _roll(cells)) and sum(map(bool, cells)) > 2
    ]
    if further_rolls or {_roll(cells) for _, cells in chart[1:]} != _faces(rolls):
        raise ScenarioError(f"{path} needs one row for each roll from 1 to {rolls}, with the roll in its first column")
    skipped = 1 + _indent(chart[1][1])
    chart = [(line, [_roll(cells) if at else "die", *cells[skipped:]]) for at, (line, cells) in enumerate(chart)]
    (top, (_, *headings)), *rows = without_notes(chart, lambda heading: False)
    before = len(problems)
    for text in headings:
        _is_date(text, Where(str(path), top), problems)
    found: list[Entry] = []
    for line, cells in sorted(rows, key=lambda row: int(row[1][0])):
        where, results = Where(str(path), line), cells[1:]
        if len(results) != len(headings) or not all(results):
            problems.add(where.problem(f"the row needs one result under each of the {len(headings)} headings"))
        columns = [where.within(f"column {heading}") for heading in headings]
        placed = [(0, text, at) for text, at in zip(results, columns, strict=False) if not _is_date(text, at, problems)]
        found.append((0, Items(placed), where))
    return (top, headings), Items(found if len(problems) == before else ())
