"""Brings data as people write it to the form that a schema wants, and notes what it cannot understand.

It goes on after a problem, with its best guess or without the value, so that one reading finds them all.
"""

import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from tkenv.errors import ScenarioError
from tkenv.files.cells import Cell
from tkenv.files.names import Vocabulary, closest, plain, unknown
from tkenv.files.problems import Entry, Items, Problems, Table, Where, entries, problems_of
from tkenv.files.sheets import read_chart, read_rows
from tkenv.files.spec import Chart, Refers, Rows, Shape, Spelling, fields_of, keys_of, shape_of
from tkenv.files.text import WORKBOOKS
from tkenv.files.toml import MAX_DEPTH

MAX_FILES = 64
MAX_TEXT = 4000
EXTENDS, REMOVE = "extends", "(remove)"
_DROPPED = object()
_LONGEST_NAME = 4  # words
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "x", "1", "wahr", "ja", "vrai", "oui"), True),
    **dict.fromkeys(("false", "no", "n", "0", "falsch", "nein", "faux", "non"), False),
}
_DECIMAL = re.compile(r"[-+]?[0-9]*\.?[0-9]{1,30}(?:[eE][-+]?[0-9]{1,3})?")
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def beside(file: Path, name: str) -> Path:
    """A path that a file states: from the file's own folder, or from the home folder if it starts with `~`."""
    name = name.replace("\\", "/")
    return Path.home() / name[2:] if name.partition("/")[0] == "~" else file.parent / name


class Edits(Table):
    """A table in the place of a list: items to `add` or `remove`, and changes to others by their names."""


class Tidier:
    def __init__(self) -> None:
        self.problems = Problems()
        self.vocabularies: Mapping[str, Vocabulary] = {}  # names are left alone until these are known
        self.dropped: set[str] = set()  # the names of entries that were left out
        self.files = 0

    def path(self, name: str, where: Where) -> Path:
        """A file that another names, beside which it is looked for."""
        self.files += 1
        if self.files > MAX_FILES:
            raise ScenarioError(f"it uses more than the limit of {MAX_FILES} files")
        return beside(Path(where.file), name)

    def tidy(self, data: dict[str, Any], spec: type[BaseModel], where: Where, editing: bool = False) -> Table:
        """With `editing`, the data may hold the directions by which one file changes another."""
        table: Table = self._value(data, shape_of(spec), where, editing, 0)
        return table

    def names_in(self, text: str, shape: Shape) -> str | None:
        """The usual form of a text that refers to things, or None. Its problems are not kept."""
        found = self._text(text, shape, Where(""))
        self.problems.clear()
        return None if found is _DROPPED else str(found)

    def _drop(self, where: Where, text: str) -> object:
        self.problems.add(where.problem(text))
        return _DROPPED

    def _value(self, value: Any, shape: Shape, where: Where, editing: bool, depth: int) -> Any:
        if depth > MAX_DEPTH:
            return self._drop(where, f"it is nested deeper than the limit of {MAX_DEPTH}")
        if isinstance(value, str):
            if editing and value.strip().lower() == REMOVE:
                return REMOVE
            if (rows := shape.note(Rows)) and _is_sheet(value):
                value = self._rows(value.strip(), shape, rows, where)
            elif shape.item is not None and isinstance(value, Cell):
                value = value.items()
        if value is _DROPPED:
            return value
        if _is_lone_item(value, shape):
            value = Items([(0, value, where)])
        if isinstance(value, dict) and (shape.spec or shape.entry or (editing and shape.item is not None)):
            return self._table(value, shape, where, editing, depth)
        if isinstance(value, list) and shape.item is not None:
            item = shape_of(shape.item)
            found = [
                (at, self._value(each, item, inner, False, depth + 1), inner)
                for at, each, inner in entries(value, where)
            ]
            items = Items(each for each in found if each[1] is not _DROPPED)
            items.pruned = len(items) < len(value) or getattr(value, "pruned", False)
            return items
        return self._scalar(value, shape, where)

    def _rows(self, name: str, shape: Shape, rows: Rows, where: Where) -> Any:
        try:
            entry = shape.entry[1] if shape.entry else shape.item
            return read_rows(self.path(name, where), entry, rows.key, self.problems)
        except ScenarioError as error:
            return self._failed(error, where)

    def _failed(self, error: ScenarioError, where: Where) -> object:
        if error.problems:  # there are too many to go on
            raise error
        return self._drop(where, problems_of(error)[0].text)

    def _chart(self, key: str, name: str, chart: Chart, where: Where) -> list[Entry]:
        try:
            (line, headings), rows = read_chart(path := self.path(name, where), chart.rolls, self.problems)
            where = Where(str(path), line)
            return [(each, value, where) for each, value in chart.read(key, headings, rows).items()] if rows else []
        except ScenarioError as error:
            self._failed(error, where)
            return []

    def _table(self, value: dict[str, Any], shape: Shape, where: Where, editing: bool, depth: int) -> Table:
        table = Table() if shape.spec or shape.entry else Edits()
        table.pruned = getattr(value, "pruned", False)
        waiting = entries(value, where)
        for written, each, inner in waiting:
            key, inside = self._key(str(written), shape, inner, editing, value)
            if inside and isinstance(each, str) and (chart := inside.note(Chart)) and _is_sheet(each):
                waiting += (read := self._chart(key, each.strip(), chart, inner))
                table.pruned |= not read
                continue
            if isinstance(table, Edits) and key in ("add", "remove") and isinstance(each, dict):
                each = Items([(0, each, inner)])
            each = self._value(each, inside, inner, editing, depth + 1) if inside else _DROPPED
            if each is not _DROPPED and key in table and table[key] != each:
                each = self._drop(inner, f"{key!r} is stated twice, with different values")
            if each is _DROPPED:
                table.pruned = True
                self.dropped |= {key} if shape.entry else set()
            else:
                table[key], table.wheres[key] = each, inner
        return table

    def _key(
        self, text: str, shape: Shape, where: Where, editing: bool, others: dict[str, Any]
    ) -> tuple[str, Shape | None]:
        """The key as the schema spells it, and what its value may be."""
        if editing and plain(text) == EXTENDS:
            return EXTENDS, shape_of(str)
        if shape.spec:
            keys = keys_of(shape.spec)
            if not (key := next(iter(keys.matches(text)), None)):
                self._drop(where, unknown("key", text, keys.names))
                key = closest(text, keys.names)
                return (key, shape_of(fields_of(shape.spec)[key])) if key and key not in others else (text, None)
            return key, shape_of(fields_of(shape.spec)[key])
        if shape.entry:
            name = self._scalar(text, shape_of(shape.entry[0]), where)
            return (text, None) if name is _DROPPED else (name, shape_of(shape.entry[1]))
        return (plain(text), shape) if plain(text) in ("add", "remove") else (text.strip(), shape_of(shape.item))

    def _scalar(self, value: Any, shape: Shape, where: Where) -> Any:
        scalars, is_text = shape.scalars, str in shape.scalars or shape.words is not None
        if type(value) is int and is_text and int not in scalars and abs(value) < 1 << 63:
            value = str(value)
        if isinstance(value, date) and shape.holds_dates:
            value = str(value)
        if isinstance(value, str):
            if len(text := str(value).strip()) > MAX_TEXT:
                return self._drop(where, f"the text is longer than the limit of {MAX_TEXT:,} characters")
            if is_text:
                return self._text(text, shape, where)
            if bool in scalars and text.lower() in _TRUTHS:
                return _TRUTHS[text.lower()]
            if scalars & {int, float} and (whole := re.fullmatch(r"([-+]?[0-9]{1,18})([.,]00?)?", text)):
                return int(whole[1])
            if scalars & {int, float} and _DECIMAL.fullmatch(text) and (float in scalars or "e" in text.lower()):
                return self._scalar(float(text), shape, where)
        elif type(value) is float and int in scalars and float not in scalars:
            if is_whole(value):
                return int(value)
        elif type(value) in scalars or (type(value) in (int, float) and scalars & {int, float}):
            return value
        wanted = [kind for each, kind in _KINDS.items() if each in scalars or (each is str and is_text)]
        wanted += ["a list in [ ]"] * (shape.item is not None) + ["a table"] * bool(shape.spec or shape.entry)
        wanted += ["the name of a .csv file"] * bool(shape.note(Rows) or shape.note(Chart))
        found = "a table" if isinstance(value, dict) else "a list" if isinstance(value, list) else f"{value!r:.60}"
        return self._drop(where, f"it should be {' or '.join(wanted)}, not {found}")

    def _text(self, text: str, shape: Shape, where: Where) -> Any:
        if str not in shape.scalars and shape.words:
            return self._name(text, shape.words, False, where)
        if spelling := shape.note(Spelling):
            text = spelling.usual(text)
        refers = shape.note(Refers)
        if refers is None or (vocabulary := self.vocabularies.get(refers.vocabulary)) is None:
            return text
        if not refers.several:
            return self._name(text, vocabulary, refers.open, where)
        words, names = re.split(r"[\s,;]+", text) if text else [], []
        while words:
            lengths = range(min(len(words), _LONGEST_NAME), 1, -1)
            length = next((each for each in lengths if vocabulary.matches(" ".join(words[:each]))), 1)
            names.append(self._name(" ".join(words[:length]), vocabulary, False, where))
            del words[:length]
        return _DROPPED if _DROPPED in names else " ".join(names)

    def _name(self, text: str, vocabulary: Vocabulary, is_open: bool, where: Where) -> Any:
        found = vocabulary.matches(text)
        if len(found) == 1 or is_open:
            return found[0] if len(found) == 1 else text
        if found:
            return self._drop(where, f"{text!r} could be {' or '.join(map(repr, found))}; write one of them exactly")
        if text not in self.dropped:
            self._drop(where, unknown(vocabulary.kind, text, vocabulary.names))
        guess = closest(text, vocabulary.names)
        # A unit in a place that was only guessed could make problems of its own.
        return vocabulary.names[guess] if guess and not vocabulary.has_numbers else _DROPPED


def is_whole(number: float) -> bool:
    """Such as 1e6, which TOML and Python read as a float."""
    return number.is_integer() and abs(number) < 1 << 63


def _is_lone_item(value: Any, shape: Shape) -> bool:
    """Whether one name or number stands where only a list of them can."""
    if shape.item is None or shape.words or shape.scalars - {type(None)}:
        return False
    item = shape_of(shape.item)
    return isinstance(value, str | int) and value != "" and bool(item.scalars or item.words)


def _is_sheet(text: str) -> bool:
    """A workbook counts, so that reading it says what to do."""
    return text.strip().lower().endswith((".csv", ".tsv", ".txt", *WORKBOOKS))


def names_a_sheet(value: Any) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return _is_sheet(value) if isinstance(value, str) else any(map(names_a_sheet, inner))
