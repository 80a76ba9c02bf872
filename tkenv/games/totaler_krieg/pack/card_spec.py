"""The schema of option cards and political tables: their requirements and effects (docs/scenarios.md)."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from tkenv.files import Spec, Spelling, unknown, written_like
from tkenv.files.names import dashed

from .map_spec import FactionName
from .references import AnyArea, AnyHex, CardName, CardNumber, EventName, Kind, Season, TableName, Turn

WarName = Literal["pre war", "limited war", "total war"]
BoxName = Literal["united states", "britain", "france", "western minors", "russia", "soviet minors"]
PolicyName = Literal["appeasement", "cordon", "entente", "guarantees", "pact", "locarno", "rapallo"]
Standing = Literal["neutral", "axis", "western", "soviet", "conquered"]
Faces = Annotated[str, Spelling(dashed), written_like("[1-6](-[1-6])?", "5 or 2-4")]
Count = Annotated[int, Field(ge=1, le=200)]
Steps = Annotated[int, Field(ge=0, le=30)]

SELECTED = "selected"  # in place of a nationality: the country that the roll is for

_POLITICAL_EVENTS = (
    "allies support resistance", "border war", "ceded land", "civil war defeat", "civil war victory",
    "country joins axis", "country resists", "coup attempt", "coup detat", "declare war", "delay reduction",
    "diplomatic settlement", "diplomatic success", "failure", "free passage", "further concessions", "gradual decline",
    "hitler supports nationalists", "influence", "mandated offensive", "military aid", "military defeat",
    "military takeover", "military victory", "minor country created", "minor country politics", "neutrality",
    "neutrals pressured", "no pasaran", "pacific commitment", "political option", "production success",
    "project success", "provincial independence", "republican infighting", "special weapons success",
    "successful challenge", "successful improvements", "the bell tolls for thee", "volkssturm",
)  # fmt: skip
CARD_EVENTS = {name: f"15.{number}" for number, name in enumerate(_POLITICAL_EVENTS, 1)} | {
    "partnership": "13.8.5",
    "case yellow": "16.2.1",
    "ostland accord": "16.2.2",
    "french liberation": "16.4.1",
    "operation avalanche": "16.4.2",
}
EVENTS_IN_A_COUNTRY = frozenset({
    "border war", "ceded land", "country joins axis", "country resists", "coup detat", "declare war",
    "diplomatic settlement", "free passage", "further concessions", "gradual decline", "influence", "military victory",
    "neutrality",
})  # fmt: skip
_ARGUMENTS = {"failure": "failure", "diplomatic success": "area", "successful challenge": "box"}
_ACTIONS = (
    "add", "flip", "remove", "remove_one", "event", "table", "roll", "choose", "do", "start", "set_policy",
    "end_policy", "axis_vp",
)  # fmt: skip


def faces(span: str) -> range:
    """The faces of a die that "2-4" or "5" stands for."""
    return range(int(span[0]), int(span[-1]) + 1)


class HeldSpec(Spec):
    nation: AnyArea
    hexes: list[AnyHex] = Field(min_length=1)
    at_least: int | None = Field(default=None, ge=1)  # of the hexes; without it, all of them

    @property
    def needed(self) -> int:
        return self.at_least or len(self.hexes)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.needed > len(set(self.hexes)):
            raise ValueError(f"{self.needed} hexes are needed, but it lists {len(set(self.hexes))} different ones")
        return self


class RequirementSpec(Spec):
    """Everything that is stated must hold."""

    played: CardNumber | None = None  # a card of the same deck, by number
    war: list[WarName] = []
    since: Turn | None = None  # a turn, such as "Mar-Apr 1942"
    before: Turn | None = None
    season: list[Season] = []  # turns of any year, such as "Mar-Apr"
    at_war: BoxName | None = None
    has_policy: BoxName | None = None
    policy: dict[BoxName, list[PolicyName]] = {}
    status: dict[AnyArea, list[Standing]] = {}  # "France" is the country before its conquest, and "Vichy" after
    selected: list[AnyArea] = []  # the country in question is one of these
    unceded: AnyArea | None = None
    civil_war: bool = False
    tide: int | None = Field(default=None, ge=0, le=4)  # the VP marker reads Axis Tide, in this box or a higher one
    crusade: int | None = Field(default=None, ge=0, le=4)
    occupies: list[AnyHex] = []  # the faction has ground units in all these hexes
    supplied_in: HeldSpec | None = None  # supplied ground units of one nation are in these hexes
    any: "list[RequirementSpec]" = []
    unless: "RequirementSpec | None" = None


class StepsSpec(Spec):
    infantry: Steps = 0
    armor: Steps = 0
    colonial: Steps = 0


class EffectSpec(Spec):
    """One action, or none for No Result, with what qualifies it."""

    when: RequirementSpec | None = None
    otherwise: "EffectSpec | None" = None
    by: FactionName | None = None  # another faction performs it
    country: AnyArea | None = None  # this and `land` pass to the effects within, and to tables
    land: AnyArea | None = None
    select: Literal["friend", "target"] | None = None  # the faction first selects a neutral, to court or to harm
    among: list[AnyArea] = []

    add: dict[Kind, Count] = {}  # counters to enter, by kind: markers, and those of the group "card" (1.1.2.2)
    to: Literal["pool", "delay", "strategic warfare", "map"] = "pool"  # on the map, in a Home Country City
    flip: Kind | None = None  # a kind of marker that has entered play, to its +2 side
    remove: list[CardNumber] = []  # cards of the same deck, by number
    remove_one: CardName | None = None  # any one card in the hand with this name (1.1.2)
    replacements: dict[AnyArea, StepsSpec] = {}
    minor_replacements: Steps = 0
    event: EventName | None = None
    failure: Literal["supply", "command"] | None = None
    area: TableName | None = None  # an Area Table
    box: BoxName | None = None
    table: TableName | None = None
    roll: "dict[Faces, EffectSpec]" = {}  # a face that is not listed is No Result
    unmodified: bool = False
    choose: "list[EffectSpec]" = Field(default=[], max_length=6)
    do: "list[EffectSpec]" = []
    die_at_most: Literal["german ceded lands"] | None = None  # the action needs a die no higher than this count
    start: WarName | None = None
    set_policy: dict[BoxName, PolicyName] = {}  # replaces a Policy; a box without one is left alone
    end_policy: BoxName | None = None
    axis_vp: int = Field(default=0, ge=0, le=4)

    @model_validator(mode="after")
    def _check(self) -> Self:
        actions = [name for name in _ACTIONS if getattr(self, name)]
        actions += ["replacements"] * bool(self.replacements or self.minor_replacements)
        if len(actions) > 1:
            raise ValueError(f"an effect has one action, not {' and '.join(actions)}; list several under `do`")
        if self.event is not None and self.event not in CARD_EVENTS:
            raise ValueError(unknown("event", self.event, CARD_EVENTS))
        for event, argument in _ARGUMENTS.items():
            if (self.event == event) != (getattr(self, argument) is not None):
                raise ValueError(f"the event {event!r}, and nothing else, states `{argument}`")
        needs = {"otherwise": "when", "among": "select", "unmodified": "roll", "to": "add"}
        for key, other in needs.items():
            if getattr(self, key) not in (None, [], False, "pool") and not getattr(self, other):
                raise ValueError(f"`{key}` needs `{other}`")
        listed = [face for span in self.roll for face in faces(span)]
        if len(set(listed)) < len(listed) or not all(map(faces, self.roll)):
            raise ValueError("the spans of a `roll` run upwards, and do not overlap")
        return self


class CardSpec(Spec):
    name: str
    war: WarName = "pre war"
    blitz: int = Field(default=0, ge=0, le=4)
    rearmament: bool = False
    recyclable: bool = False
    requires: RequirementSpec | None = None
    forced: RequirementSpec | None = None  # while this holds, the faction must select a forced card if it can
    option_card: list[EffectSpec] = []
    replacements: dict[AnyArea, StepsSpec] = {}
    minor_replacements: Steps = 0
    political_events: list[EffectSpec] = []
    conditional_events: list[EffectSpec] = []
    produces: list[Kind] = []  # a Production Directive's kinds of counter, in order (15.32)
    source: str = "reconstructed"

    @property
    def offensive(self) -> bool:
        return "Offensive" in self.name

    def reinforcements(self) -> dict[str, int]:
        """How many counters of each kind the card enters when it is revealed."""
        total: dict[str, int] = {}
        for effect in self.option_card:
            for kind, count in effect.add.items():
                total[kind] = total.get(kind, 0) + count
        return total


class CardsSpec(Spec):
    format: Literal[1] = 1
    axis: dict[str, CardSpec] = {}  # by number
    western: dict[str, CardSpec] = {}
    soviet: dict[str, CardSpec] = {}
    tables: dict[str, Annotated[list[EffectSpec], Field(min_length=6, max_length=6)]] = {}  # by the die, from 1
    area_tables: dict[str, Annotated[list[AnyArea], Field(min_length=6, max_length=6)]] = {}  # likewise (15.13)
