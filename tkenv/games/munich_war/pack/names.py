"""The names of counters, countries and places, and their numbers."""

from tkenv.engine import names
from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems

from ..rules.numbering import DISPLAYS, MAX_COUNTERS, MAX_COUNTRIES, NUMBERING
from ..rules.terms import FACTION_NAMES, TURN_NAMES, Mode
from .scenario_spec import ScenarioSpec


class Names(names.Names):
    def __init__(self, spec: ScenarioSpec) -> None:
        countries = spec.forces.countries
        groups = [(nation, *each) for nation, country in countries.items() for each in enumerate(country.units)]
        each = [(name, nation, index, unit) for nation, index, unit in groups for name in unit.names]
        counters, places = [name for name, *_ in each], [*NUMBERING.numbers, *DISPLAYS]
        super().__init__(
            FACTION_NAMES, TURN_NAMES, counters, places, spec.map.hexes, ["sea", *countries], enums={"mode": Mode}
        )
        self.models, self.nations = [unit for *_, unit in each], [nation for _, nation, _, _ in each]
        self.origins = [("forces", "countries", nation, "units", index) for _, nation, index, _ in each]  # in the file
        if len(counters) > MAX_COUNTERS or len(self.countries) >= MAX_COUNTRIES:
            raise ScenarioError(f"there may be at most {MAX_COUNTERS} counters and {MAX_COUNTRIES - 2} countries")
        with Problems() as problems:
            if "sea" in countries:
                problems.add(Problem(("forces", "countries", "sea"), "the name 'sea' is reserved; choose another"))
            for unit, name in enumerate(counters):
                if counters.index(name) != unit:
                    problems.add(Problem(self.origins[unit], f"two counters are named {name!r}"))

    def in_sentence(self, place: str) -> str:
        return super().in_sentence(place) if place in self.hexes else "the east" if "east" in place else "its display"

    def tables(self) -> dict[str, dict[int, str]]:
        land = {self.hex(number): number for number, each in self.hexes.items() if each.terrain != "sea"}
        return super().tables() | {"hex": land, "task": {0: "none"}}
