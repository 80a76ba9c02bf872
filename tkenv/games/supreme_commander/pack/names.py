"""The names of counters and places, and their numbers."""

from typing import NamedTuple

from tkenv.engine import names
from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems

from ..rules import terms
from ..rules.lands import AREAS, NATIONS
from ..rules.numbering import BOXES, DISPLAYS, MAX_CITIES, MAX_COUNTERS, NUMBERING, TURN_NAMES, ZONES
from .chart_spec import KINDS
from .scenario_spec import LEANINGS, GroupSpec, ScenarioSpec

_ENUMS = {
    "mode": terms.Mode, "status": terms.Status, "errand": terms.Errand, "posting": terms.Posting,
    "factory": terms.Factory, "reason": terms.Reason,
}  # fmt: skip
# Units are offered their moves in the order of their numbers, so strong armies come first, and infantry corps last.
_FIRST = ("tank army", "afrika army", "mechanized army", "infantry army", "tank corps", "hq")


class Entry(NamedTuple):
    name: str
    group: GroupSpec


def names_in(title: str, listed: list[str] | None, count: object) -> list[str]:
    """Of a group's counters."""
    numbered = [f"{title} {number + 1}" for number in range(min(count, 99))] if isinstance(count, int) else []
    return listed or (numbered if len(numbered) > 1 else [title])


def _entries(spec: ScenarioSpec) -> list[Entry]:
    found, seen, order = list[Entry](), set[str](), [*_FIRST, *KINDS]
    with Problems() as problems:
        for index, group in enumerate(spec.forces.groups):
            listed = names_in(group.title, group.names, group.count)
            listed = listed + [f"{name} (second)" for name in listed if group.level and "double decoys" in spec.options]
            for name in (name for name in {*listed, group.title} if name in seen or listed.count(name) > 1):
                problems.add(Problem(("forces", "groups", index), f"two counters or groups are named {name!r}"))
            seen |= {*listed, group.title}
            if group.band != "alternative" or "choice of decoy" in spec.options:
                found += [Entry(name, group) for name in listed]
    return sorted(found, key=lambda entry: (order.index(entry.group.type), -int((entry.group.values or "0")[0])))


class Names(names.Names):
    def __init__(self, spec: ScenarioSpec) -> None:
        self.entries, hexes = _entries(spec), spec.map.hexes
        self.cities = sorted(number for number, each in hexes.items() if each.city or each.port or each.capital)
        if len(self.entries) > MAX_COUNTERS:
            raise ScenarioError(f"there may be at most {MAX_COUNTERS} counters, not {len(self.entries)}")
        if len(self.cities) > MAX_CITIES:
            raise ScenarioError(f"a map may have at most {MAX_CITIES} cities")
        counters, places = [entry.name for entry in self.entries], [*NUMBERING.numbers, *BOXES, *DISPLAYS]
        super().__init__(terms.FACTION_NAMES, TURN_NAMES, counters, places, hexes, NATIONS, (), ZONES, _ENUMS)
        self.pickable.numbers = {**self.pickable.numbers, **{box: self.places.numbers[box] for box in BOXES}}

    def in_sentence(self, place: str) -> str:
        return f"the {place}" if place in BOXES and place != "Siberia" else super().in_sentence(place)

    def tables(self) -> dict[str, dict[int, str]]:
        lists = {"land": AREAS, "city": self.cities, "tech": terms.TECH_NAMES}
        standings = {"standing": dict(enumerate(LEANINGS, -3))}
        return super().tables() | {table: dict(enumerate(each)) for table, each in lists.items()} | standings
