"""The names of counters, places and waters, and their numbers."""

from typing import NamedTuple

from tkenv.engine import names
from tkenv.errors import Key, Problem, ScenarioError
from tkenv.files import Problems, unknown

from ..rules import terms
from ..rules.lands import AREAS, COUNTRIES, EASTERN_USSR, SEA
from ..rules.numbering import BOXES, DISPLAYS, FIRST_ZONE, MAX_COUNTERS, NUMBERING, TURN_NAMES
from .map_spec import HexSpec
from .scenario_spec import CounterSpec, ScenarioSpec

STARTING_DISPLAYS = ("conditional", "holding")
_ENUMS = {
    "mode": terms.Mode, "status": terms.Status, "fight": terms.Fight, "result": terms.Result, "errand": terms.Errand,
    "chit": terms.Chit, "occasion": terms.Occasion, "timer": terms.Timer, "reason": terms.Reason,
}  # fmt: skip


class Entry(NamedTuple):
    name: str
    nation: int
    model: CounterSpec
    key: Key  # in the file


def area_of(hex_: HexSpec) -> int:
    return SEA if hex_.area is None else EASTERN_USSR if hex_.restricted else AREAS.index(hex_.area)


def _entries(spec: ScenarioSpec) -> list[Entry]:
    """The counters that can come into play: those that the scenario lists, and those of countries that may yet join."""
    every = [
        Entry(name, nation, model, ("forces", "countries", country, "units", index))
        for nation, country in enumerate(COUNTRIES[1:], 1)
        for index, model in enumerate(spec.forces.countries[country].units)
        for name in model.names
    ]
    known, active, listed = dict[str, Entry](), {*spec.axis, *spec.western, *spec.soviet}, set[str]()
    with Problems() as problems:
        for entry in every:
            if known.setdefault(entry.name, entry) is not entry:
                problems.add(Problem(entry.key, f"two counters are named {entry.name!r}"))
        for index, name in enumerate(unit.name for unit in spec.units):
            if name not in known:
                problems.add(Problem(("units", index, "name"), unknown("unit", name, known)))
            elif name in listed or COUNTRIES[known[name].nation] not in active:
                fault = "is listed twice" if name in listed else "belongs to a country that is not active"
                problems.add(Problem(("units", index, "name"), f"{name} {fault}"))
            listed.add(name)
    waiting = {*COUNTRIES} - active - spec.conquered.keys() if spec.politics else {"USA"} - active
    waiting -= set() if spec.politics or "usa entry" in spec.timers else {"USA"}
    return [entry for entry in every if entry.name in listed or COUNTRIES[entry.nation] in waiting]


class Names(names.Names):
    def __init__(self, spec: ScenarioSpec) -> None:
        self.entries, chart = _entries(spec), spec.map
        if len(self.entries) > MAX_COUNTERS:
            raise ScenarioError(f"at most {MAX_COUNTERS} counters can be in play, not {len(self.entries)}")
        zones = sorted(chart.zones, key=int)
        self.waters = {int(zone): water for water, zone in enumerate(zones, FIRST_ZONE)}  # by the printed number
        titles = [f"{chart.zones[zone].name} ({zone})" for zone in zones]
        waters = ["port", *BOXES, *titles, *(canal.name for canal in chart.canals)]
        counters, places = [entry.name for entry in self.entries], [*NUMBERING.numbers, *BOXES, *DISPLAYS]
        super().__init__(terms.FACTION_NAMES, TURN_NAMES, counters, places, chart.hexes, COUNTRIES, (), waters, _ENUMS)
        self.pickable.numbers = {**self.pickable.numbers, **{box: self.places.numbers[box] for box in BOXES}}
        short = {name: self.waters[int(zone)] for zone in zones for name in (zone, chart.zones[zone].name)}
        self.zones.numbers = {**short, **self.zones.numbers}
        cities = (number for number, each in chart.hexes.items() if each.city or each.port or each.factory)
        self.cities = sorted(cities, key=lambda number: (area_of(chart.hexes[number]), number))

    def in_sentence(self, place: str) -> str:
        return f"the {place} Box" if place in BOXES else super().in_sentence(place)

    def tables(self) -> dict[str, dict[int, str]]:
        lists = {"land": AREAS, "city": self.cities, "weather": terms.WEATHER_NAMES, "supply": terms.SUPPLY_NAMES}
        return super().tables() | {table: dict(enumerate(each)) for table, each in lists.items()}
