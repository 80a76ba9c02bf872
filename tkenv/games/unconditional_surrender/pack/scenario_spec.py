"""The schemas of a scenario and of the countries' counters."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from tkenv.errors import ScenarioError
from tkenv.files import Refers, Rows, Spec, Spelling, one_of, read_toml, validate
from tkenv.files.turns import usual_month

from ..rules.lands import COUNTRIES
from ..rules.numbering import MAX_COUNTERS, TURN_NAMES
from .chart_spec import ChartsSpec, Cost, Modifier
from .map_spec import AreaName, MapSpec

DATA = Path(__file__).parents[1] / "data"
PARTS = {"map": "europe-1939", "forces": "forces", "charts": "charts"}  # and their files


def _turn(text: str) -> str:
    if text not in TURN_NAMES:
        raise ValueError(f"{text[:60]!r} is no turn; write a month from {TURN_NAMES[0]} to {TURN_NAMES[-1]}")
    return text


FactionName = Literal["axis", "western", "soviet"]
WeatherName = Literal["fair", "poor", "severe"]
CountryName = Annotated[str, Refers("country"), one_of("country", COUNTRIES[1:])]
CityName = Annotated[str, Refers("city")]
Turn = Annotated[str, Spelling(usual_month, dates=True), AfterValidator(_turn)]
Box = Annotated[int, Field(ge=1, le=9)]
Will = Annotated[int, Field(ge=1, le=99)]
CounterType = Literal[
    "infantry", "paratroop", "garrison", "motorized", "tank", "fighter", "bomber", "convoy", "surface", "carrier",
    "convoy action", "surface action", "fort", "mulberry", "airdrop", "surprise attack", "naval evacuation",
    "partisans", "free forces", "ground support", "heavy arty", "jets", "rockets", "snafu", "submarines", "tanks",
    "ultra",
]  # fmt: skip
ExtraName = Literal[
    "economic reforms", "commonwealth trade", "lend lease to uk", "lend lease to ussr", "urals factories"
]
TimerName = ExtraName | Literal["policy evaluation", "policies end", "usa entry", "russian winter"]


class CounterSpec(Spec):
    """Some counters that are alike."""

    names: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1, max_length=MAX_COUNTERS)
    type: CounterType
    elite: bool = False
    shock: bool = False
    upgrade: bool = False
    site: Annotated[str, Refers("place")] | None = None  # of a fort
    after_entry: int = Field(default=1, ge=1, le=60)  # for the USA: turns until it arrives
    source: str = "reconstructed"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.type == "fort") != (self.site is not None):
            raise ValueError("a fort has a site, and nothing else has one")
        if self.upgrade and self.type not in ("infantry", "paratroop", "motorized", "tank"):
            raise ValueError("only a field unit can be an upgrade")
        return self


class CountrySpec(Spec):
    will: Will
    capital: CityName | None = None
    multiplier: int = Field(default=1, ge=1, le=4)
    ground_modifier: Modifier = 0
    air_modifier: Modifier = 0
    surprise_cost: Cost = 20
    units: Annotated[list[CounterSpec], Rows()] = []


class ForcesSpec(Spec):
    format: Literal[1] = 1
    countries: dict[CountryName, CountrySpec] = Field(min_length=len(COUNTRIES) - 1)


class PlacementSpec(Spec):
    """A counter of a country that is active. One with no place starts in its fort's hex, or else as it would arrive."""

    name: Annotated[str, Refers("unit")]
    at: Annotated[str, Refers("place")] | None = None  # a hex, a city, a Map Box, "conditional" or "holding"
    arrives: Turn | None = None
    reduced: bool = False
    sorties: int = Field(default=0, ge=0, le=6)
    supply: Literal["full", "low", "no"] = "full"
    fortified: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.at and self.arrives:
            raise ValueError("a counter is either `at` a place or `arrives` later")
        return self


class VictorySpec(Spec):
    """One side wins as soon as all of its aim holds at a Victory Check. The other wins if time runs out."""

    side: Literal["axis", "allies"]
    not_before: Turn | None = None
    conquer: list[CountryName] = []
    will_below: dict[CountryName, Will] = Field(default={}, max_length=1)
    take: list[CityName] = Field(default=[], max_length=8)
    keep: list[CityName] = Field(default=[], max_length=8)  # holding these at the end wins as well
    clear: list[AreaName] = []  # the areas in which the next two are counted
    most_axis_cities: int | None = Field(default=None, ge=0, le=99)
    most_german_armies: int | None = Field(default=None, ge=0, le=99)  # then a collapse of the USSR loses the game
    source: str = "reconstructed"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.clear) != (self.most_axis_cities is not None or self.most_german_armies is not None):
            raise ValueError("`clear` goes with most_axis_cities or most_german_armies")
        if not (self.conquer or self.will_below or self.take or self.clear):
            raise ValueError("it needs an aim: conquer, will_below, take or clear")
        return self


class ScenarioSpec(Spec):
    """A scenario with all that it refers to. Its map, forces and charts are the shipped ones unless it has its own."""

    format: Literal[1] = 1
    game: Literal["unconditional-surrender"]
    name: str = "custom"
    title: str = ""
    description: str = ""
    first_turn: Turn
    last_turn: Turn
    victory: VictorySpec
    politics: bool = False  # declarations of war and diplomacy. Without them a neutral stays out
    policies: list[Literal["home defense", "cooperation limits", "appeasement", "nazi-soviet pact"]] = []
    occurred: list[
        Literal["west invaded", "east invaded", "mediterranean crisis", "northern border", "southern border"]
    ] = []
    weather: dict[Literal["cold", "mild", "warm"], WeatherName] = {}  # if given, the first turn's is not rolled
    axis: list[CountryName] = Field(min_length=1)
    western: list[CountryName] = []
    soviet: list[CountryName] = []
    conquered: dict[CountryName, FactionName] = {}  # with the faction that each had joined
    ceded: list[AreaName] = []
    vichy: bool = False
    strict_neutrality: list[CountryName] = []
    leanings: dict[CountryName, FactionName] = {}
    cup: dict[
        Literal[
            "no event", "political success", "political failure", "area seized", "pro axis", "pro western", "pro soviet"
        ],
        Annotated[int, Field(ge=0, le=8)],
    ] = {}
    control: dict[CityName, FactionName] = {}
    will: dict[CountryName, Will] = {}
    production: dict[CountryName, Annotated[int, Field(ge=0, le=59)]] = {}  # a fixed share, in place of its factories'
    factories_lost: dict[Literal["Germany", "United Kingdom", "USSR"], Box] = {}
    extra_factories: dict[ExtraName, Box] = {}
    timers: dict[TimerName, Turn] = {}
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
