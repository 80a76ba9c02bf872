"""The schemas of a scenario, of the orders of battle and of the charts."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from tkenv.errors import ScenarioError
from tkenv.files import Spec, read_toml, unknown, validate
from tkenv.games.munich_war.pack.map_spec import MapSpec, SeaName
from tkenv.games.munich_war.rules.terms import MAX_COLUMNS, MAX_TURNS, Dogfight, Result, Terror

DATA = Path(__file__).parents[1] / "data"
FactionName = Literal["axis", "allied"]
Small = Annotated[int, Field(ge=0, le=20)]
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

    names: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1)
    type: UnitType
    size: Literal["army", "corps", "division", "brigade", "regiment"] = "corps"
    values: str = ""
    back: str | None = None
    at: str = ""  # a place of one word, or a hex number, for each
    available: bool = False
    reduced: bool = False
    zone: str | None = None  # where it may deploy: "fixed", "city", or next to a country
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

    eliminated: list[str] = []
    full_strength: list[str] = []


class CountrySpec(Spec):
    rail: Small = 1
    surrender: int = Field(default=0, ge=0, le=6)
    capital_points: Small = 3
    city_points: dict[str, Small] = {}
    off_map_points: Small = 0
    mobilizes: bool = True
    edge_entry: bool = False
    seas: list[SeaName] = []
    bombards: list[SeaName] = []
    invades: list[str] = []
    kept_by: FactionName | None = None  # who deploys a neutral that is set up in every scenario
    part_of: str | None = None
    units: list[UnitSpec] = []
    armor_option: ArmorOptionSpec = ArmorOptionSpec()


class ForcesSpec(Spec):
    format: Literal[1] = 1
    countries: dict[str, CountrySpec]


class CostSpec(Spec):
    foot: Small
    mechanized: Small
    shift: Small


Rows = Annotated[list[str], Field(min_length=6, max_length=6)]


class ChartsSpec(Spec):
    format: Literal[1] = 1
    columns: list[Annotated[int, Field(ge=0, le=10_000)]] = Field(min_length=2, max_length=MAX_COLUMNS)
    assault: Rows
    mobile: Rows
    interception: Rows
    terror: Rows
    city_shift: Small
    river: CostSpec
    terrain: dict[Literal["clear", "forest", "rough", "marsh", "mountain"], CostSpec] = Field(min_length=5)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.columns != sorted(set(self.columns)) or self.columns[0]:
            raise ValueError("columns must rise from 0")
        if any(min(cost.foot, cost.mechanized) < 1 for cost in self.terrain.values()):
            raise ValueError("terrain costs at least 1 to enter")
        width = len(self.columns)
        tables = {
            "assault": (Result, width),
            "mobile": (Result, width),
            "interception": (Dogfight, 3),
            "terror": (Terror, 3),
        }
        for name, (results, cells) in tables.items():
            for row in getattr(self, name):
                if len(row.split()) != cells:
                    raise ValueError(f"{name}: {row!r} needs {cells} results")
                for cell in set(row.upper().split()) - set(results.__members__):
                    raise ValueError(f"{name}: {unknown('result', cell, results.__members__)}")
        return self


class OptionsSpec(Spec):
    deployment: Literal["ask", "default", "free"] = "ask"
    additional_armor: bool = False  # 23.1
    surprise_attack: bool = False  # 23.2
    naval_evacuation: bool = False  # 23.3
    naval_moves: bool = False  # 23.4
    polish_politics: bool = False  # 23.5
    soviet_preparedness: bool = False  # 23.6


class SidesSpec(Spec):
    axis: list[str] = []
    allied: list[str] = []


@cache
def _shipped(name: str) -> dict[str, Any]:
    return read_toml(DATA / f"{name}.toml", ScenarioError)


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

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        named = [*self.axis, *self.allied, *self.intervention.axis, *self.intervention.allied]
        for name in named:
            if name not in self.forces.countries:
                raise ValueError(unknown("country", name, self.forces.countries))
            if named.count(name) > 1:
                raise ValueError(f"{name} is listed twice")
        if not (self.axis and self.allied):
            raise ValueError("axis and allied each need a country")
        return self


def resolve(data: Mapping[str, Any], origin: str) -> ScenarioSpec:
    parts = {part: _shipped(file) for part, file in {"map": "munich", "forces": "forces", "charts": "charts"}.items()}
    return validate(ScenarioSpec, parts | dict(data), origin, ScenarioError)
