"""The changes that the editor can make. Each alters a copy of the scenario's data."""

import copy
from itertools import groupby, pairwise
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, JsonValue

from tkenv.editing.forms import Json, fields_within, inner_hint
from tkenv.editing.revision import Revision
from tkenv.editing.sites import Holder, Site, Sites, value_at
from tkenv.engine.ruleset import Ruleset
from tkenv.errors import Key, ScenarioError
from tkenv.files import Spec, unknown
from tkenv.files.export import without_nulls
from tkenv.files.spec import Chart, Refers, Shape, shape_of
from tkenv.files.tidy import EXTENDS, names_a_sheet
from tkenv.files.toml import MAX_DEPTH

Path = Annotated[tuple[str | int, ...], Field(min_length=1, max_length=MAX_DEPTH)]
MOST_AT_ONCE = 5000


class Subject(NamedTuple):
    """What a change may consult. `rules` are the latest that could be built."""

    revision: Revision
    sites: Sites
    rules: Ruleset[Any]

    def shape(self, path: Key) -> Shape:
        hint: Any = self.revision.spec
        for step in path:
            hint = inner_hint(hint, step)
        return shape_of(hint)

    def checked(self, number: str) -> str:
        if number not in self.sites.names:
            raise ScenarioError(f"the map has no hex {number[:20]}")
        return number

    def site(self, number: int) -> Site:
        if not 0 <= number < len(self.sites.all):
            raise ScenarioError("there is no such entry on the map")
        return self.sites.all[number]


def _set(data: Any, path: Key, value: Any) -> None:
    """None removes. Missing tables are made on the way, and the index after a list's last adds to it."""
    step, *rest = path
    if isinstance(data, list) and isinstance(step, int) and 0 <= step <= len(data) - (value is None or bool(rest)):
        if rest:
            return _set(data[step], tuple(rest), value)
        data[step : step + 1] = [] if value is None else [value]
    elif not (isinstance(data, dict) and isinstance(step, str)) or step == EXTENDS:
        raise ScenarioError(f"the scenario has no such entry as {str(step)[:60]!r} there")
    elif rest and (value is not None or step in data):
        _set(data.setdefault(step, [] if isinstance(rest[0], int) else {}), tuple(rest), value)
    elif value is None:
        data.pop(step, None)
    else:
        data[step] = value
    return None


class SetValue(Spec):
    do: Literal["set"]
    path: Path
    value: JsonValue

    def apply(self, data: Json, subject: Subject) -> None:
        if self.path[0] in ("game", "format"):
            raise ScenarioError(f"the {self.path[0]} of a scenario cannot be changed")
        if names_a_sheet(self.value):
            raise ScenarioError("a sheet is named in the file itself, and not in the editor")
        _set(data, self.path, without_nulls(self.value))


class Paint(Spec):
    do: Literal["paint"]
    hexes: list[str] = Field(max_length=MOST_AT_ONCE)
    field: str
    value: JsonValue

    def apply(self, data: Json, subject: Subject) -> None:
        spec = subject.shape(("map", "hexes", "")).spec
        usual = getattr(spec and spec.model_fields.get(self.field), "default", None)
        for number in map(subject.checked, self.hexes):
            path, drawn = ("map", "hexes", number), subject.rules.names.hexes.get(number)
            if value_at(data, path) is None and isinstance(drawn, Spec):  # a block has made it
                _set(data, path, drawn.model_dump(mode="json", exclude_defaults=True))
            is_moot = self.value == usual and value_at(subject.revision.below, (*path, self.field)) is None
            _set(data, (*path, self.field), None if is_moot else without_nulls(self.value))


class Link(Spec):
    """Draw or erase a kind of hexside or route, between pairs of hexes."""

    do: Literal["link"]
    kind: str
    pairs: list[tuple[str, str]] = Field(max_length=MOST_AT_ONCE)
    erase: bool = False

    def apply(self, data: Json, subject: Subject) -> None:
        path = ("map", "hexsides", self.kind)
        shape, pairs = subject.shape((*path, 0)), {frozenset(map(subject.checked, pair)): pair for pair in self.pairs}
        chains = []
        for chain in value_at(data, path, []):
            links = list(pairwise(subject.sites.places(chain, shape)))
            if self.erase and any(frozenset(link) in pairs for link in links):
                runs = groupby(links, lambda link: frozenset(link) in pairs)
                chains += [chain for erased, run in runs if not erased for chain in _chains(list(run))]
            else:
                chains.append(chain)
            for link in () if self.erase else links:
                pairs.pop(frozenset(link), None)
        chains += [] if self.erase else _chains(list(pairs.values()))
        _set(data, path, chains or (None if value_at(data, path) is None else []))


def _chains(links: list[tuple[str, str]]) -> list[str]:
    """Links that follow on from each other are joined."""
    chains: list[list[str]] = []
    for first, second in links:
        if not chains or chains[-1][-1] != first:
            chains.append([first])
        chains[-1].append(second)
    return list(map(" ".join, chains))


def _written(places: list[Any], shape: Shape) -> Any:
    return places if shape.item is not None else " ".join(places)


def _place(subject: Subject, number: str, shape: Shape) -> str:
    """By its name, where a number will not do."""
    refers = shape_of(shape.item).note(Refers) if shape.item is not None else shape.note(Refers)
    if refers is None or subject.revision.draft.vocabularies[refers.vocabulary].matches(subject.checked(number)):
        return subject.checked(number)
    if not subject.sites.names[number]:
        raise ScenarioError(f"{number} is no {refers.vocabulary}")
    return subject.sites.names[number]


class Move(Spec):
    """`sites` are indexes of `Sites.all`."""

    do: Literal["move"]
    sites: list[int] = Field(max_length=MOST_AT_ONCE)
    to: str

    def apply(self, data: Json, subject: Subject) -> None:
        for site in map(subject.site, self.sites):
            path = (*site.entry, site.field) if site.field else site.entry
            places = subject.sites.places(value_at(data, path), shape := subject.shape(path))
            places[site.number] = _place(subject, self.to, shape)
            _set(data, path, _written(places, shape))


class Remove(Spec):
    do: Literal["remove"]
    site: int

    def apply(self, data: Json, subject: Subject) -> None:
        site = subject.site(self.site)
        if site.field is None:
            return _set(data, (*site.entry, site.number), None)
        row, shape = value_at(data, site.entry), subject.shape((*site.entry, site.field))
        if isinstance(site.entry[-1], str):
            raise ScenarioError("every counter of a position has a place; give this one another, off the map")
        if len(places := subject.sites.places(row[site.field], shape)) == 1:
            return _set(data, site.entry, None)
        if len(row.get("names", ())) == len(places):
            del row["names"][site.number]
        del places[site.number]
        row[site.field] = _written(places, shape)
        return None


class Put(Spec):
    """Add a row in a hex, or the hex to a plain list of places."""

    do: Literal["put"]
    path: Path
    hex: str
    row: dict[str, JsonValue] = Field(default={})

    def apply(self, data: Json, subject: Subject) -> None:
        holder: Holder | None = next((each for each in subject.sites.holders if each.path == self.path), None)
        if holder is None:
            raise ScenarioError("nothing can be placed in that list")
        place = _place(subject, self.hex, holder.shape)
        item = without_nulls(self.row) | {holder.field: _written([place], holder.shape)} if holder.field else place
        _set(data, (*self.path, len(value_at(data, self.path, []))), item)


class SetChart(Spec):
    do: Literal["chart"]
    path: Path
    headings: list[str]
    rows: list[list[str]]

    def apply(self, data: Json, subject: Subject) -> None:
        found = {key: (shape.note(Chart), table) for key, shape, table in fields_within(data, subject.revision.spec)}
        chart, table = found.get(self.path, (None, {}))
        if chart is None:
            raise ScenarioError(unknown("chart", self.path[-1], ()))
        rows: Any = [[cell.strip() for cell in row] for row in self.rows]
        for key, value in chart.read(str(self.path[-1]), self.headings, rows).items():
            old = table.get(key, [])  # a row that differs only in its spaces is kept as it was typed
            pairs = zip([*old, *value], value, strict=False)
            table[key] = [was if str(was).split() == str(now).split() else now for was, now in pairs]


Change = Annotated[SetValue | Paint | Link | Move | Remove | Put | SetChart, Field(discriminator="do")]


def after(change: Change, subject: Subject) -> Revision:
    change.apply(data := copy.deepcopy(subject.revision.data), subject)
    return subject.revision.changed_to(data)
