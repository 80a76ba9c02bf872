"""The schema of a campaign: its cards, its forces, and the state of the political displays at its start."""

from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from tkenv.files import Rows, Spec

from .card_spec import CardsSpec, WarName
from .counter_spec import CounterSpec
from .map_spec import FactionName
from .references import Area, CardNumber, Kind

GroupName = Literal[
    "start", "card", "event", "outbreak of war", "their finest hour", "paris threatened", "emergency mobilization",
    "partnership",
]  # fmt: skip
BoxName = Literal["united states", "britain", "france", "western minors", "russia", "soviet minors"]
PostureName = Literal[
    "war", "negotiation", "armistice", "reassess policy",
    "appeasement", "cordon", "entente", "guarantees", "isolationism", "pact", "ostland", "locarno", "rapallo",
]  # fmt: skip
OnceOnly = Literal[
    "outbreak of war", "their finest hour", "paris threatened", "emergency mobilization",
    "case yellow", "ostland accord", "french liberation", "operation avalanche",
]  # fmt: skip
VpBox = Annotated[int, Field(ge=0, le=5)]


class ForceSpec(Spec):
    """Counters of one kind in the countermix, and what brings them into play."""

    counter: Kind
    count: int = Field(default=1, ge=1, le=200)
    names: list[str] = []  # for the first few; the rest are numbered from the counter's label
    group: GroupName = "start"

    @model_validator(mode="after")
    def _names_fit(self) -> Self:
        if len(self.names) > self.count:
            raise ValueError(f"{len(self.names)} names are more than its `count` of {self.count}")
        return self


class ForcesSpec(Spec):
    format: Literal[1] = 1
    counters: dict[str, CounterSpec] = {}
    forces: list[ForceSpec] = []


def _named_or_stated(value: object) -> str:
    return "name" if isinstance(value, str) else "table"


CardsChoice = Annotated[
    Annotated[Literal["europe"], Tag("name")] | Annotated[CardsSpec, Tag("table")], Discriminator(_named_or_stated)
]
ForcesChoice = Annotated[
    Annotated[Literal["europe"], Tag("name")] | Annotated[list[ForceSpec], Tag("table")],
    Discriminator(_named_or_stated),
]


class CampaignSpec(Spec):
    """With this table a scenario has option cards, diplomacy and every conditional event."""

    cards: CardsChoice = "europe"
    forces: Annotated[ForcesChoice, Rows()] = "europe"  # `units` are drawn from these, and the rules' markers
    war: WarName = "total war"
    postures: dict[BoxName, PostureName] = {}  # War, if not stated
    played: dict[FactionName, list[CardNumber]] = {}  # card numbers. The counters that they add have entered play
    removed: dict[FactionName, list[CardNumber]] = {}
    current: dict[FactionName, CardNumber] = {}  # revealed before the start; need not be listed as played
    pending: dict[FactionName, CardNumber] = {}
    occurred: list[OnceOnly] = []
    influence: dict[Area, FactionName | Literal["neutrality"]] = {}
    free_passage: list[Area] = []
    no_occupation: list[Area] = []
    partners: list[Area] = []
    fallen: list[Area] = []  # active countries that have been conquered or liberated before (13.8.5)
    off_limits: list[Area] = []  # neutrals that stay out of the scenario
    claims: dict[FactionName, list[Area]] = {}  # the areas whose Ceded Land marker is in a faction's Force Pool
    vichy: bool = False
    civil_war: Area | None = None
    republican_support: Literal["western", "soviet"] | None = None
    axis_tide: bool = False  # the side of the VP marker, if the Current Strategic Value leaves that open (0.1.2)
    no_retreat: VpBox | None = None
    ss_europa: VpBox | None = None
    uscl: int = Field(default=0, ge=0, le=4)
    pacific: dict[Literal["western", "soviet"], Literal["limited war", "total war"]] = {}
