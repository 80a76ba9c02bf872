"""The names of counters, countries and places, and their numbers."""

from collections.abc import Mapping

from tkenv.engine.words import word
from tkenv.errors import Key, Problem, ScenarioError
from tkenv.files import Problems, unknown
from tkenv.files.names import as_name
from tkenv.files.places import named_hexes, unknown_place
from tkenv.games.munich_war.grid import hex_index, hex_name
from tkenv.games.munich_war.pack.scenario_spec import ScenarioSpec
from tkenv.games.munich_war.rules.terms import (
    DISPLAYS,
    FACTION_NAMES,
    MAX_COUNTERS,
    MAX_COUNTRIES,
    NUM_HEXES,
    Mode,
    Segment,
    Step,
)
from tkenv.jit.records import NONE

MONTHS, WEEKS = ("October", "November"), ("I", "II", "III", "IV")
TURN_NAMES = tuple(f"{month} {week} 1938" for month in MONTHS for week in WEEKS)


class Names:
    def __init__(self, spec: ScenarioSpec) -> None:
        self.countries = ["sea", *spec.forces.countries]
        groups = [(nation, unit) for nation, country in spec.forces.countries.items() for unit in country.units]
        self.counters = [name for _, unit in groups for name in unit.names]
        self.models = [unit for _, unit in groups for _ in unit.names]
        self.nations = [nation for nation, unit in groups for _ in unit.names]
        self.places = [*map(hex_name, range(NUM_HEXES)), *DISPLAYS]
        self.hexes = spec.map.hexes
        self.place_numbers = {name: place for place, name in enumerate(self.places)}
        self.counter_numbers = {name: unit for unit, name in enumerate(self.counters)}
        named = named_hexes({number: each.name for number, each in self.hexes.items()}, self.place_numbers)
        self._spots = {name: hex_index(number) for name, number in named.items()}
        if len(self.counters) > MAX_COUNTERS or len(self.countries) >= MAX_COUNTRIES:
            raise ScenarioError(f"there may be at most {MAX_COUNTERS} counters and {MAX_COUNTRIES - 2} countries")
        self.origins: list[Key] = [  # where each counter is stated
            ("forces", "countries", nation, "units", index)
            for nation, country in spec.forces.countries.items()
            for index, unit in enumerate(country.units)
            for _ in unit.names
        ]
        with Problems() as problems:
            if "sea" in spec.forces.countries:
                problems.add(Problem(("forces", "countries", "sea"), "the name 'sea' is reserved; choose another"))
            for unit, name in enumerate(self.counters):
                if self.counters.index(name) != unit:
                    problems.add(Problem(self.origins[unit], f"two counters are named {name!r}"))

    def hex(self, name: str) -> int:
        """By its number or its name."""
        if as_name("hex", name) in self.hexes or name in self._spots:
            return hex_index(name) if name in self.hexes else self._spots[name]
        raise ScenarioError(unknown_place("hex", name, self._spots, name.isdecimal()))

    def find_hex(self, name: str) -> int:
        return self._spots.get(name, NONE)

    def counter(self, name: str) -> int:
        if as_name("unit", name) not in self.counter_numbers:
            raise ScenarioError(unknown("unit", name, self.counters))
        return self.counter_numbers[name]

    def country(self, name: str) -> int:
        if as_name("country", name) not in self.countries[1:]:
            raise ScenarioError(unknown("country", name, self.countries[1:]))
        return self.countries.index(name)

    def find_country(self, name: str) -> int:
        return self.countries.index(name) if name in self.countries else NONE

    def describe(self, place: str) -> str:
        """As in "Prague (1923)"."""
        name = self.hexes[place].name if place in self.hexes else None
        return f"{name} ({place})" if name else place

    def tables(self) -> Mapping[str, Mapping[int, str]]:
        return {
            "counter": dict(enumerate(self.counters)),
            "place": dict(enumerate(self.places)),
            "hex": {hex_index(number): number for number, each in self.hexes.items() if each.terrain != "sea"},
            "area": dict(enumerate(self.countries)),
            "faction": dict(enumerate(FACTION_NAMES)),
            "task": {0: "none"},
            **{kind.__name__.lower(): {int(each): word(each) for each in kind} for kind in (Step, Mode, Segment)},
        }
