"""The schemas of a scenario and of the nations' counters."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from tkenv.engine.words import word
from tkenv.errors import ScenarioError
from tkenv.files import Refers, Rows, Spec, Spelling, one_of, read_toml, validate, written_like
from tkenv.files.names import dashed
from tkenv.files.turns import usual_turn

from ..rules.board import MOST_GOALS, MOST_LEVELS
from ..rules.lands import NATIONS, NUM_POWERS
from ..rules.numbering import MAX_COUNTERS, MAX_SITES, NUM_TURNS, TURN_NAMES
from ..rules.terms import Band, Rule
from .chart_spec import ChartsSpec, KindName, Msp, PowerName, Tech
from .map_spec import AreaName, MapSpec, ZoneName

DATA = Path(__file__).parents[1] / "data"
PARTS = {"map": "supreme-europe", "forces": "forces", "charts": "charts"}  # and their files
OPTIONS, BANDS = [word(rule) for rule in Rule], [word(band) for band in Band]
LEANINGS = ("A3", "A2", "A1", "N", "G1", "G2", "G3")


def _turn(text: str) -> str:
    """The rulebook's number of a turn serves too."""
    if (number := re.fullmatch(r"(?:turn *)?([0-9]{1,2})(?:[.,]0*)?", text, re.I)) and 0 < int(number[1]) <= NUM_TURNS:
        return TURN_NAMES[int(number[1]) - 1]
    if text not in TURN_NAMES:
        raise ValueError(f"{text[:60]!r} is no turn; write its number, or a name such as {TURN_NAMES[0]}")
    return text


NationName = Annotated[str, Refers("nation"), one_of("nation", NATIONS[1:])]
PlaceName = Annotated[str, Refers("place")]
Turn = Annotated[str, Spelling(usual_turn), AfterValidator(_turn)]
Values = Annotated[str, Spelling(lambda text: "".join(dashed(text).split())), written_like("[0-9]-[0-9]", "5-3")]
Leaning = Annotated[str, Spelling(str.upper), one_of("space on the Diplomacy Chart", LEANINGS)]


class GroupSpec(Spec):
    """Some counters that are alike. They have the `names`, or else are numbered after the title."""

    title: str = Field(min_length=1, max_length=60)  # by which a scenario asks for any of them
    nation: NationName
    type: KindName
    count: int = Field(default=1, ge=1, le=99)
    names: list[Annotated[str, Field(min_length=1, max_length=60)]] = Field(default=[], max_length=99)
    values: Values | None = None  # a land unit's strength and movement
    back: Values | None = None  # those of a reduced army, a static corps or a corps that has dropped
    band: Annotated[str, one_of("band", BANDS)] = "regular"
    level: int = Field(default=0, ge=0, le=MOST_LEVELS)  # of technology, at which a Decoy comes
    steps: Literal[2, 3] = 3  # of an army or HQ
    drawn: bool = False  # an HQ that a scenario may draw at random
    source: str = "reconstructed"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        large = "army" in self.type or self.type == "hq"
        if (large or "corps" in self.type or self.type in ("partisan", "fort")) != (self.values is not None):
            raise ValueError("a land unit has values, and nothing else has")
        if large and not self.back:
            raise ValueError("an army or HQ needs the values of its back")
        if ("decoy" in self.type) != (self.level > 0):
            raise ValueError("a Decoy has a level, and nothing else has")
        if self.drawn and self.type != "hq":
            raise ValueError("only an HQ is drawn")
        return self


class ForcesSpec(Spec):
    format: Literal[1] = 1
    groups: Annotated[list[GroupSpec], Rows()] = Field(max_length=MAX_COUNTERS)


class PlacementSpec(Spec):
    """Counters on the map, one in each place of `at`; or else so many in a Force Pool, now or when they arrive."""

    unit: Annotated[str, Refers("unit")]  # a counter's name or a group's title
    at: list[PlaceName] = Field(default=[], max_length=99)
    count: int = Field(default=1, ge=1, le=99)
    arrives: Turn | None = None
    back: bool = False  # reduced or static
    draw: bool = False  # any of the nation's HQs that are still to be drawn comes in its stead
    site: Annotated[str, Refers("site")] | None = None  # where a player may set it up instead
    nation: Literal["Vichy"] | None = None  # of a French corps

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.at and (self.arrives or self.count > 1):
            raise ValueError("counters are either `at` some places, or have a `count` and may arrive later")
        if (self.site or self.back) and not self.at:
            raise ValueError("only a counter on the map has a site or shows its back")
        return self


class SiteSpec(Spec):
    """The hexes of some areas, or the part of them that the other keys leave; and some more `places`."""

    areas: list[AreaName] = []
    places: list[PlaceName] = []
    cities: Literal["in", "in or beside"] | None = None
    near: Annotated[str, Refers("place or area")] | None = None  # a hex or an area
    within: int = Field(default=1, ge=0, le=20)
    zones: list[ZoneName] = []  # only ports on these
    alone: bool = False  # one unit to a hex, a Fort apart
    in_steps: bool = False  # its infantry may be corps, static corps or reduced armies (19.2)


class PowerSpec(Spec):
    active: bool = True
    income: Msp
    treasury: int = Field(default=0, ge=-2000, le=2000)
    unpaid: bool = False  # it collects nothing on the first turn
    technology: dict[Tech, Annotated[int, Field(ge=0, le=MOST_LEVELS)]] = {}
    free_levels: int = Field(default=0, ge=0, le=4)
    strategic_moves: int = Field(ge=0, le=20)
    later_strategic_moves: dict[Turn, Annotated[int, Field(ge=0, le=20)]] = {}
    income_changes: dict[Turn, Annotated[int, Field(ge=-500, le=500)]] = {}
    leaning: Leaning | None = None  # Italy's, while it is inactive


class MinorSpec(Spec):
    """A neutral has a leaning, an ally a patron, and a conquered nation a conqueror as well."""

    leaning: Leaning | None = None
    patron: PowerName | None = None
    conqueror: PowerName | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.leaning and self.patron) or (self.conqueror and not self.patron):
            raise ValueError("it has a leaning, or a patron, or a patron and a conqueror")
        return self


class ControlSpec(Spec):
    """Land that is not in the hands of its owner or its conqueror."""

    nation: NationName
    areas: list[AreaName] = []
    hexes: list[PlaceName] = []


class VictorySpec(Spec):
    """With `goals`, the Axis must hold them all and force a Soviet collapse. Otherwise Victory Locations count."""

    allied_most: int = Field(default=1, ge=0, le=62)
    axis_least: int = Field(default=4, ge=1, le=63)
    goals: list[PlaceName] = Field(default=[], max_length=MOST_GOALS)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.axis_least <= self.allied_most:
            raise ValueError("axis_least must be more than allied_most")
        return self


class ScenarioSpec(Spec):
    """A scenario with all that it refers to. Its map, forces and charts are the shipped ones unless it has its own."""

    format: Literal[1] = 1
    game: Literal["supreme-commander"]
    name: str = "custom"
    title: str = ""
    description: str = ""
    first_turn: Turn
    last_turn: Turn
    first_side: Literal["axis", "allies"] = "axis"
    options: list[Annotated[str, Refers("option"), one_of("optional rule", OPTIONS)]] = []
    victory: VictorySpec = VictorySpec()
    eastern_front: bool = False  # the rules of 19.2: no politics, Italians raised in Germany, and Murmansk by a die
    outbreak: bool = False  # those of 16.2 and 17.11: the West is not yet at war, and Poland is set up
    mobilization: Literal["to come", "due", "done"] = "to come"  # 17.13.1
    winter_over: bool = False  # 17.13.2
    factories_moved: bool = False
    in_play: list[AreaName] = []  # if any are listed, no other is
    out_of_play: list[AreaName] = []
    supply_only: list[AreaName] = []
    annexed: list[Literal["Eastern Poland", "Danzig Corridor", "Karelia", "Bessarabia"]] = []
    set_up_order: list[NationName] = Field(default=[], max_length=NUM_POWERS)
    powers: Annotated[dict[PowerName, PowerSpec], Field(min_length=2)]
    minors: Annotated[dict[NationName, MinorSpec], Rows("nation")] = {}  # France and Italy too, once they have fallen
    control: list[ControlSpec] = []
    sites: dict[str, SiteSpec] = Field(default={}, max_length=MAX_SITES)
    units: Annotated[list[PlacementSpec], Rows()] = Field(default=[], max_length=MAX_COUNTERS)
    map: MapSpec
    forces: ForcesSpec
    charts: ChartsSpec


@cache
def shipped(part: str) -> dict[str, Any]:
    return read_toml(DATA / f"{PARTS[part]}.toml", ScenarioError)


@cache
def shipped_map() -> MapSpec:
    return validate(MapSpec, shipped("map"), "", ScenarioError)


def resolve(data: Mapping[str, Any]) -> ScenarioSpec:
    parts = {"map": shipped_map(), "forces": shipped("forces"), "charts": shipped("charts")}
    return validate(ScenarioSpec, parts | dict(data), "", ScenarioError)
