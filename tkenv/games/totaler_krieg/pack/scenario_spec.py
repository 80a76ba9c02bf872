"""The schema of a scenario. A turn is written "May-June 1941"; a place is a hex number or a name on the map."""

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from tkenv.files import Rows, Spec

from ..rules.numbering import MAX_COUNTERS
from .campaign_spec import CampaignSpec, GroupName
from .counter_spec import ChartsSpec, CounterSpec, Small, WeatherName
from .map_spec import FactionName, MapSpec
from .references import Anywhere, Area, Kind, Place, Turn, UnitName, Zone

SegmentName = Literal[
    "option card", "logistics", "replacements", "political events", "support", "organization",
    "operational movement", "blitz combat", "regular combat", "markers", "reserve movement", "war and peace",
    "conditional events",
]  # fmt: skip
Points = Annotated[int, Field(ge=-1000, le=1000)]
MapChoice = Annotated[
    Annotated[Literal["europe"], Tag("name")] | Annotated[MapSpec, Tag("table")],
    Discriminator(lambda value: "name" if isinstance(value, str) else "table"),
]
WeatherChoice = Annotated[
    Annotated[WeatherName, Tag("name")] | Annotated[dict[Turn, WeatherName], Tag("table")],
    Discriminator(lambda value: "name" if isinstance(value, str) else "table"),
]


class StartSpec(Spec):
    faction: FactionName | None = None  # the first in play, if not stated
    segment: SegmentName = "option card"


class UnitSpec(Spec):
    """Counters of one kind, and where they start."""

    counter: Kind
    at: Anywhere = "pool"  # a place, "pool" (the Force Pool), "delay" (the Delay Box) or another box or track
    name: str | None = None  # unique; numbered from the counter's label if not stated
    count: int = Field(default=1, ge=1, le=200)
    steps: int | None = Field(default=None, ge=1, le=3)  # the face that shows; the first, if not stated
    flipped: bool = False  # shows its detachment or port-a-fort face
    arrives: Turn | None = None  # the turn in which it enters the Force Pool or Delay Box, or leaves the "turn track"
    facing: Place | None = None  # the Land hex that a Beachhead marker points to
    holds: UnitName | None = None  # the name of the unit in a multi-national unit's Holding Box
    group: GroupName = "start"


class MarkerSpec(Spec):
    kind: Literal["blitz", "supply failure", "command failure"]
    faction: FactionName
    at: Place


class GrantSpec(Spec):
    infantry: Small = 0
    armor: Small = 0
    colonial: Small = 0


class ScheduleSpec(Spec):
    """What a faction receives in each of these turns, in place of an option card."""

    faction: FactionName
    turns: list[Turn]
    blitz: int = Field(default=0, ge=0, le=4)
    failure: Literal["supply", "command"] | None = None  # 15.14
    replacements: dict[Area, GrantSpec] = {}  # by country, in Seasonal Turns only (1.3)
    minor_replacements: Small = 0  # for any of its Minor Countries (1.3.3.1)
    conditional_replacements: dict[Area, GrantSpec] = {}  # by country, at the end of its turn (6.2)
    case_yellow: bool = False  # event 16.2.1 is checked


class ObjectiveSpec(Spec):
    """Points to the Axis for controlling a hex at the end of a turn."""

    hex: Place
    points: Points = 1
    turn: Turn | None = None  # the last turn, if not stated


class ConquestSpec(Spec):
    """Points to the Axis for conquering a country by the end of a turn."""

    country: Area
    points: Points = 1
    by: Turn | None = None


class VictorySpec(Spec):
    """The score is the Axis's points less `par`. Above zero the Axis wins, below it the Allies."""

    track: bool = False  # a campaign that is won on the VP Track (0), without objectives
    par: float = Field(default=0, ge=-10000, le=10000)
    objectives: Annotated[list[ObjectiveSpec], Rows()] = Field(default=[], max_length=32)
    conquests: list[ConquestSpec] = Field(default=[], max_length=16)
    ends_with_conquest_of: Area | None = None


class ScenarioSpec(Spec):
    format: Literal[1] = 1
    game: Literal["totaler-krieg"] = "totaler-krieg"
    name: str = "custom"
    title: str = ""
    description: str = ""
    source: str = "reconstructed"
    map: MapChoice = "europe"
    charts: ChartsSpec | None = None  # the shipped charts, if not stated
    counters: Annotated[dict[Kind, CounterSpec], Rows("counter")] = {}  # beside the shipped ones, or in their place
    first_turn: Turn
    last_turn: Turn | None = None  # the first, if not stated
    start: StartSpec = StartSpec()
    weather: WeatherChoice | None = None  # everywhere, in place of the turn track's: in every turn, or by turn
    countries: dict[Area, FactionName]  # the active ones; their factions play. The rest are neutral
    conquered: dict[Area, FactionName] = {}
    ceded: dict[Area, Area] = {}  # area: the country that it is now part of (13.8.1)
    dependents: dict[Area, Area] = {}  # area: the country whose Dependent it now is
    ceded_on_conquest: dict[Area, Area] = {}  # area: the country that takes it when its owner falls (16.1.1)
    convoys: dict[FactionName, list[Zone]] = {}  # the Naval Zones in which a faction has a Supply Convoy
    delay_drm: dict[FactionName, Annotated[int, Field(ge=-6, le=6)]] = {}
    units: Annotated[list[UnitSpec], Rows()] = Field(default=[], max_length=MAX_COUNTERS)
    markers: list[MarkerSpec] = Field(default=[], max_length=6)
    schedule: list[ScheduleSpec] = []
    campaign: CampaignSpec | None = None
    victory: VictorySpec = VictorySpec()
