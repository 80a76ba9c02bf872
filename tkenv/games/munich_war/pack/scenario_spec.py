"""The schemas of a scenario and of the orders of battle."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems, Refers, Rows, Spec, Spelling, read_toml, unknown, validate
from tkenv.files.names import dashed

from ..rules.numbering import MAX_COUNTERS, MAX_TURNS
from .chart_spec import ChartsSpec, check_charts
from .map_spec import Country, MapSpec, SeaName

DATA = Path(__file__).parents[1] / "data"
PARTS = {"map": "munich", "forces": "forces", "charts": "charts"}  # and their files
FactionName = Literal["axis", "allied"]
Small = Annotated[int, Field(ge=0, le=20)]
Values = Annotated[str, Spelling(dashed)]
UnitName = Annotated[str, Refers("unit")]
UnitType = Literal[
    "armor", "mechanized", "armored cavalry", "motorized anti-aircraft", "infantry", "second line", "alpine", "cavalry",
    "security", "marines", "anti-aircraft", "fortification", "airstrike", "airlift", "bombardment", "transport",
    "special forces",
]  # fmt: skip
_FACTOR = r"([0-9]{1,2})"
_FORMS = {
    "airstrike": (f"{_FACTOR}-{_FACTOR}", "2-6"),
    "airlift": (f"{_FACTOR}-{_FACTOR}", "0-8"),
    "bombardment": (_FACTOR, "1"),
    "special forces": ("([0-6])", "4"),
    "transport": ("", ""),
    "fortification": (f"(0)-{_FACTOR}-(0)", "0-4-0"),
    "anti-aircraft": (f"(0)-{_FACTOR}-(0)", "0-1-0"),
}
_MOBILE_FORM = (rf"{_FACTOR}\+?-{_FACTOR}-([1-9]|1[0-9])", "6+-4-6")


class UnitSpec(Spec):
    """Some counters that are alike."""

    names: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1, max_length=MAX_COUNTERS)
    type: UnitType
    size: Literal["army", "corps", "division", "brigade", "regiment"] = "corps"
    values: Values = ""
    back: Values | None = None
    at: Annotated[str, Refers("place", several=True)] = ""  # a place for each
    available: bool = False
    reduced: bool = False
    zone: Annotated[str, Refers("zone")] | None = None  # where it may deploy: "fixed", "city", or next to a country
    optional: bool = False  # 23.1

    def factors(self, values: str) -> tuple[int, int, int]:
        """Attack, defence and movement, or what stands in their place."""
        form, example = _FORMS.get(self.type, _MOBILE_FORM)
        if not (match := re.fullmatch(form, values)):
            raise ValueError(f"the values of {self.type} are written like {example!r}, not {values!r}")
        numbers = [int(group) for group in match.groups()] or [0]
        return numbers[0], numbers[1] if len(numbers) == 3 else 0, numbers[-1] if len(numbers) > 1 else 0

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for values in filter(lambda side: side is not None, (self.values, self.back)):
            self.factors(values or "")
        on_land = self.type not in ("airstrike", "airlift", "bombardment", "transport", "special forces")
        if self.at and len(self.at.split()) != len(self.names):
            raise ValueError(f"at needs one place for each of the {len(self.names)} names")
        if self.available if on_land else self.at:
            raise ValueError("land units start `at` a place, and support units are `available`")
        if self.reduced and self.back is None:
            raise ValueError("a unit without a back cannot start reduced")
        return self


class ArmorOptionSpec(Spec):
    """What 23.1 changes, beside adding the optional units."""

    eliminated: list[UnitName] = []
    full_strength: list[UnitName] = []


class CountrySpec(Spec):
    rail: Small = 1
    surrender: int = Field(default=0, ge=0, le=6)
    capital_points: Small = 3
    city_points: dict[Annotated[str, Refers("city")], Small] = {}
    off_map_points: Small = 0
    mobilizes: bool = True
    edge_entry: bool = False
    seas: list[SeaName] = []
    bombards: list[SeaName] = []
    invades: list[Country] = []
    kept_by: FactionName | None = None  # who deploys a neutral that is set up in every scenario
    part_of: Country | None = None
    units: Annotated[list[UnitSpec], Rows()] = []
    armor_option: ArmorOptionSpec = ArmorOptionSpec()


class ForcesSpec(Spec):
    format: Literal[1] = 1
    countries: dict[str, CountrySpec]


class OptionsSpec(Spec):
    deployment: Literal["ask", "default", "free"] = "ask"
    additional_armor: bool = False  # 23.1
    surprise_attack: bool = False  # 23.2
    naval_evacuation: bool = False  # 23.3
    naval_moves: bool = False  # 23.4
    polish_politics: bool = False  # 23.5
    soviet_preparedness: bool = False  # 23.6


class SidesSpec(Spec):
    axis: list[Country] = []
    allied: list[Country] = []


@cache
def shipped(part: str) -> dict[str, Any]:
    return read_toml(DATA / f"{PARTS[part]}.toml", ScenarioError)


class ScenarioSpec(SidesSpec):
    """A scenario with all that it refers to. Its map, forces and charts are the shipped ones unless it has its own."""

    format: Literal[1] = 1
    game: Literal["munich-war"]
    name: str = "custom"
    title: str = ""
    description: str = ""
    turns: int = Field(ge=1, le=MAX_TURNS)
    intervention: SidesSpec = SidesSpec()
    options: OptionsSpec = OptionsSpec()
    map: MapSpec
    forces: ForcesSpec
    charts: ChartsSpec


def resolve(data: Mapping[str, Any]) -> ScenarioSpec:
    spec = validate(ScenarioSpec, {part: shipped(part) for part in PARTS} | dict(data), "", ScenarioError)
    named: set[str] = set()
    with Problems() as problems:
        for key, sides in (((), spec), (("intervention",), spec.intervention)):
            for side in ("axis", "allied"):
                for index, name in enumerate(getattr(sides, side)):
                    if name not in spec.forces.countries:
                        problems.add(Problem((*key, side, index), unknown("country", name, spec.forces.countries)))
                    elif name in named:
                        problems.add(Problem((*key, side, index), f"{name} is listed twice"))
                    named.add(name)
                if not (key or getattr(sides, side)):
                    problems.add(Problem((side,), "axis and allied each need a country"))
        with problems.at():
            check_charts(spec.charts)
    return spec
