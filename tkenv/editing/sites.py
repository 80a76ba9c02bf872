"""Which of a scenario's entries lie in which hex: its units, its objectives and its problems."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from tkenv.editing.forms import Json, fields_within
from tkenv.editing.revision import Revision
from tkenv.errors import Key, Problem
from tkenv.files.names import Vocabulary
from tkenv.files.positions import POSITION
from tkenv.files.problems import Table, Where, trace
from tkenv.files.spec import Refers, Shape, fields_of, shape_of
from tkenv.files.tidy import Tidier
from tkenv.hexmap.numbering import as_number

UNIT_FIELD = "at"
PLACE_FIELDS = (UNIT_FIELD, "hex")  # by which a row says where it is


class Site(NamedTuple):
    """One mention of a hex."""

    hex: str
    label: str
    entry: Key  # a row, or a plain list of places
    field: str | None  # of the row
    number: int  # among the places that it names


class Holder(NamedTuple):
    """A list that can take more."""

    path: Key
    field: str | None  # None if it lists plain places
    shape: Shape  # of that field, or of the list


class Sites:
    """`hexes` gives the name of each hex, if it has one."""

    def __init__(self, revision: Revision, hexes: Mapping[str, str]) -> None:
        self._revision, self.names, self._tidier = revision, hexes, Tidier()
        self._tidier.vocabularies = revision.draft.vocabularies
        self._hexes = Vocabulary(
            "hex", {each: number for number, name in hexes.items() for each in (name, number)}, as_number
        )

    def hex_of(self, place: object) -> str | None:
        return next((each for each in self._hexes.matches(str(place)) if each in self.names), None) if place else None

    def places(self, value: Any, shape: Shape) -> list[Any]:
        """Those that a field names, in order."""
        if isinstance(value, str) and (refers := shape.note(Refers)) and refers.several:
            return (self._tidier.names_in(value, shape) or value).split()
        return list(value) if isinstance(value, list) else [] if value is None else [value]

    @cached_property
    def holders(self) -> list[Holder]:
        """In a scenario that starts at a position, the lists of units no longer say where anything is."""
        found, data = [], self._revision.data
        for key, shape, _ in fields_within(data, self._revision.spec):
            item = shape_of(shape.item or object)
            fields = fields_of(item.spec) if item.spec else {}
            for name in (name for name in PLACE_FIELDS if name in fields):
                found += [Holder(key, name, shape_of(fields[name]))] * (name != UNIT_FIELD or POSITION not in data)
            if key[0] == "victory" and (refers := item.note(Refers)) and self._lists_hexes(refers.vocabulary):
                found.append(Holder(key, None, shape))
        return found

    def _lists_hexes(self, vocabulary: str) -> bool:
        names = self._revision.draft.vocabularies[vocabulary].names
        return 2 * sum(name in self._hexes.names for name in names) > len(names)

    @cached_property
    def all(self) -> list[Site]:
        data = self._revision.data
        found = [site for holder in self.holders for site in self._in(holder)]
        for name, counter in value_at(data, (POSITION, "counters"), {}).items():
            if number := self.hex_of(value_at(counter, ("place",))):
                found.append(Site(number, name, (POSITION, "counters", name), "place", 0))
        return found

    def _in(self, holder: Holder) -> Iterator[Site]:
        rows = value_at(self._revision.data, holder.path, [])
        for at, row in enumerate(rows if isinstance(rows, list) else ()):
            if holder.field is None:
                if number := self.hex_of(row):
                    yield Site(number, " ".join(map(str, holder.path)), holder.path, None, at)
                continue
            places = self.places(row.get(holder.field), holder.shape)
            for index, place in enumerate(places):
                if number := self.hex_of(place):
                    label = _label(row, holder, index if len(places) > 1 else None)
                    yield Site(number, label, (*holder.path, at), holder.field, index)

    def locate(self, problem: Problem) -> list[str]:
        """The hexes that a problem is about."""
        keyed = [step for before, step in zip(problem.key, problem.key[1:], strict=False) if before == "hexes"]
        mentioned = [word for word in re.findall(r"\w+", problem.text) if word in self.names]
        for length in range(len(problem.key), 0, -1):
            if own := self._written.get((problem.file, problem.key[:length])):
                return [each for each in own if each in mentioned or (self.names[each] or each) in problem.text] or own
        return [each for each in map(self.hex_of, keyed) if each] or mentioned

    @cached_property
    def _written(self) -> dict[tuple[str, Key], list[str]]:
        """The hexes of each row, by where in the files the row or one of its fields was written."""
        found: dict[tuple[str, Key], list[str]] = {}
        for site in (site for site in self.all if site.entry[0] != POSITION):
            key = site.entry if site.field else (*site.entry, site.number)
            where, _, row = trace(self._revision.draft.merged, Where(str(self._revision.path)), key)
            for each in (where, *(row.wheres.values() if isinstance(row, Table) else ())):
                found.setdefault((each.file, each.key), []).append(site.hex)
        return found


def value_at(data: Any, key: Key, default: Any = None) -> Any:
    for step in key:
        if step not in (data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()):
            return default
        data = data[step]
    return data


def _label(row: Json, holder: Holder, index: int | None) -> str:
    if names := row.get("names"):
        return ", ".join(names if index is None else names[index : index + 1])
    texts = [each for key, each in row.items() if isinstance(each, str) and key != holder.field]
    return str(
        row.get("name") or (texts[0] if texts and holder.field == UNIT_FIELD else " ".join(map(str, holder.path)))
    )
