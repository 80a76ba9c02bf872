"""Files that extend others: finding them, and laying each over those before it."""

from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from tkenv.errors import Key, ScenarioError
from tkenv.files.names import Vocabulary, plain, unknown
from tkenv.files.problems import Items, Table, Where, entries, refusal
from tkenv.files.tidy import EXTENDS, REMOVE, Edits, Tidier
from tkenv.files.toml import read_located
from tkenv.files.turns import usual_turn

NOTHING, SHIPPED = "nothing", "shipped"


@dataclass(frozen=True)
class Format:
    """What the reader needs to know of a game's scenario files."""

    spec: type[BaseModel]
    required: frozenset[str]  # the keys that tell a scenario from a pack
    example: str  # a shipped scenario with every part, on which a pack can be tried
    shipped: Callable[[Key], Mapping[str, Callable[[], Any]]] = lambda key: {}  # what the table at a key may extend
    vocabularies: Callable[[Mapping[str, Any]], Mapping[str, Vocabulary]] = lambda data: {}  # of a tidied scenario
    bulky: tuple[Key, ...] = ()  # the parts that a copy leaves out unless asked


def whole_parts(parts: Container[Any], read: Callable[[str], Any]) -> Callable[[Key], Mapping[str, Callable[[], Any]]]:
    """`Format.shipped`, for a game that ships one file for each of some keys."""
    return lambda key: {SHIPPED: lambda: read(str(key[0]))} if len(key) == 1 and key[0] in parts else {}


class Layer(NamedTuple):
    data: dict[str, Any]
    where: Where

    def stated(self, key: str) -> tuple[Any, Where] | None:
        found = [(value, where) for each, value, where in entries(self.data, self.where) if plain(str(each)) == key]
        if len(found) > 1:
            raise refusal([found[1][1].problem(f"{key!r} is stated twice")])
        return found[0] if found else None


def layers_of(top: Layer, shipped: Mapping[str, Path], tidier: Tidier, chain: tuple[Path, ...] = ()) -> Iterator[Layer]:
    """What a file extends, from the bottom up, and then the file."""
    names, where = top.stated(EXTENDS) or ([], top.where)
    for name in names if isinstance(names, list) else [names]:
        try:
            if not isinstance(name, str):
                raise ScenarioError("it should be a scenario's name, a file, or a list of them")
            known = Vocabulary("scenario", list(shipped)).matches(name)
            path = tidier.path(str(shipped[known[0]]) if known else name.strip(), where)
            if not known and "." not in name:
                raise ScenarioError(unknown("scenario", name, shipped))
            base, above = Layer(read_located(path, ScenarioError), Where(str(path))), (*chain, Path(top.where.file))
            if path.resolve() in [each.resolve() for each in above]:
                circle = " extends ".join(each.name for each in (*above, path))
                raise ScenarioError(f"files extend one another in a circle: {circle}")
        except ScenarioError as error:
            raise refusal([where.problem(str(error))]) from None
        yield from layers_of(base, shipped, tidier, above)
    yield top


class Merger:
    def __init__(self, format_: Format, tidier: Tidier) -> None:
        self._format, self._problems = format_, tidier.problems

    def merged(self, base: Any, change: Any, key: Key, where: Where, overlay: bool) -> Any:
        """Tables merge key by key, and anything else replaces. An `overlay` changes shipped parts, too."""
        if not isinstance(change, dict):
            return change
        parts = self._format.shipped(key)
        if (name := change.get(EXTENDS)) is not None:
            choices = [*parts, NOTHING]
            found = Vocabulary("table", choices).matches(name)
            if not found:
                self._problems.add(where.within(EXTENDS).problem(unknown("table to extend", name, choices)))
            base = parts[found[0]]() if found and found[0] in parts else None
            overlay = overlay and base is not None
        elif (overlay or isinstance(change, Edits)) and SHIPPED in parts and not isinstance(base, dict | list):
            base = parts[SHIPPED]()
        if isinstance(change, Edits):
            return self._edited(Items(entries(base if isinstance(base, list) else [], where)), change, key)
        table = Table(entries(base if isinstance(base, dict) else {}, where._replace(line=None)))
        table.pruned = getattr(base, "pruned", False) or getattr(change, "pruned", False)
        keys = _names(table) if change.keys() - table.keys() else None
        for step, value, inner in entries(change, where):
            found = [str(step)] if keys is None or step in table else keys.matches(str(step)) or [str(step)]
            if len(found) > 1:
                self._problems.add(inner.problem(f"{step!r} could be {' or '.join(found)}; use one of those"))
            elif value == REMOVE and found[0] not in table:
                self._problems.add(inner.problem(unknown("entry to remove", step, table)))
            elif value == REMOVE:
                del table[found[0]]
            elif step != EXTENDS:
                table[found[0]] = self.merged(table.get(found[0]), value, (*key, found[0]), inner, overlay)
                table.wheres[found[0]] = inner
        return table

    def _edited(self, items: Items, edits: Edits, key: Key) -> Items:
        listed: list[Any] = entries(items, Where(""))
        named = {each["name"]: str(at) for at, each in enumerate(items) if isinstance(each, dict) and "name" in each}
        names = Vocabulary("name", named)
        for step, value, where in entries(edits, Where("")):
            if step in ("add", "remove") and not isinstance(value, list):
                self._problems.add(where.problem("it should be a list in [ ]"))
            elif step == "add":
                listed += entries(value, where)
            elif step == "remove":
                for _, gone, inner in entries(value, where):
                    like = [at for at, each in enumerate(listed) if each and is_like(each[1], gone)]
                    if not like:
                        self._problems.add(inner.problem("the list has no such item to remove"))
                    for at in like:
                        listed[at] = None
            elif len(found := names.matches(str(step)) or names.matches(usual_turn(str(step)))) != 1:
                self._problems.add(where.problem(f"{unknown('name', step, named)} (list new items under `add`)"))
            elif value == REMOVE:
                listed[int(found[0])] = None
            else:
                listed[int(found[0])] = (0, self.merged(items[int(found[0])], value, (*key, 0), where, False), where)
        return Items(filter(None, listed))


def _names(table: dict[str, Any]) -> Vocabulary:
    """An entry goes by its key, or by its `name`: a hex by its city, a card by its title."""
    vocabulary = Vocabulary("key", list(table))
    for key, value in table.items():
        if isinstance(value, dict) and isinstance(name := value.get("name"), str):
            vocabulary.add(name, key)
    return vocabulary


def is_like(item: Any, pattern: Any) -> bool:
    if isinstance(item, dict) and isinstance(pattern, dict):
        return all(key in item and is_like(item[key], value) for key, value in pattern.items())
    return (
        plain(item) == plain(pattern) if isinstance(item, str) and isinstance(pattern, str) else bool(item == pattern)
    )
