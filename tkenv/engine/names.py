"""The names of the things that a game's records number."""

from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from typing import Any

from tkenv.engine.words import word
from tkenv.errors import ScenarioError
from tkenv.files import unknown
from tkenv.files.names import as_name
from tkenv.files.places import named_hexes
from tkenv.jit.records import NONE


class NameTable(list[str]):
    """Names by number. `numbers` says what may be looked up: by default every name from the number `first` on."""

    def __init__(
        self,
        kind: str,
        names: Iterable[str] = (),
        first: int = 0,
        numbers: Mapping[str, int] | None = None,
        is_hex_number: Callable[[str], object] = lambda name: False,
    ) -> None:
        super().__init__(names)
        self.kind, self.first, self._is_hex_number = kind, first, is_hex_number
        self.numbers = numbers or {name: number for number, name in enumerate(self) if number >= first}

    def number(self, name: str) -> int:
        """An unknown name is a ScenarioError that suggests another."""
        if as_name(self.kind, name) not in self.numbers:
            missing = self._is_hex_number(name)
            raise ScenarioError(f"the map has no hex {name}" if missing else unknown(self.kind, name, self.numbers))
        return self.numbers[name]

    def find(self, name: str) -> int:
        return self.numbers.get(name, NONE)


class Names:
    """`places` are the hexes of the grid, and then whatever lies off the map. `hexes` has those that are on the map,
    each with anything that has a `name`. Country 0 stands for none. `enums` are for the state's other `Named` fields.
    """

    def __init__(
        self,
        factions: Iterable[str],
        turns: Iterable[str],
        counters: Iterable[str],
        places: Iterable[str],
        hexes: Mapping[str, Any],
        countries: Iterable[str] = ("none",),
        cards: Iterable[str] = (),
        zones: Iterable[str] = (),
        enums: Mapping[str, type[IntEnum]] | None = None,
    ) -> None:
        self.factions, self.turns = NameTable("faction", factions), NameTable("turn", turns)
        self.counters, self.places, self.hexes = NameTable("unit", counters), NameTable("place", places), hexes
        self.countries = NameTable("country", countries, first=1)
        self.cards, self.zones, self._enums = NameTable("card", cards), NameTable("zone", zones), enums or {}
        titles = named_hexes({number: spec.name for number, spec in hexes.items()}, self.places.numbers)
        numbers = {name: self.places.numbers[number] for name, number in (titles | {n: n for n in hexes}).items()}
        self.pickable = NameTable("hex", self.places, numbers=numbers, is_hex_number=str.isdecimal)  # the places

    def counter(self, name: str) -> int:
        return self.counters.number(name)

    def country(self, name: str) -> int:
        return self.countries.number(name)

    def hex(self, name: str) -> int:
        """By its number or its name."""
        return self.pickable.number(name)

    def describe(self, place: str) -> str:
        """As in "Prague (1923)"."""
        name = self.hexes[place].name if place in self.hexes else None
        return f"{name} ({place})" if name else place

    def describe_place(self, place: int) -> str:
        return self.describe(self.places[place])

    def in_sentence(self, place: str) -> str:
        return self.hexes[place].name or place if place in self.hexes else place

    def tables(self) -> dict[str, dict[int, str]]:
        """What the `Named` and `Keyed` fields of the state refer to, in a save."""
        lists = {"faction": self.factions, "turn": self.turns, "counter": self.counters, "place": self.places}
        lists |= {"area": self.countries, "card": self.cards, "zone": self.zones}
        enums = {table: {each.value: word(each) for each in members} for table, members in self._enums.items()}
        return {"mode": {0: "plain"}} | {table: dict(enumerate(names)) for table, names in lists.items()} | enums
