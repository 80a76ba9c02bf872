"""The schema of a map."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tkenv.files import Refers, Rows, Spec, Spelling, one_of
from tkenv.hexmap.numbering import as_number

from ..rules.lands import AREAS, OCEANS
from ..rules.numbering import MAX_CANALS, MAX_STRAITS, NUMBERING

MAX_ZONES = 44
LAND_AREAS = tuple(area for area in AREAS[OCEANS + 1 :] if area != "Eastern USSR")


Climate = Literal["cold", "mild", "warm", "desert"]
BoxName = Literal[
    "North Atlantic", "South Atlantic", "Western Indian Ocean", "Arabian Sea", "Eastern North America", "Central Russia"
]
HexNumber = Annotated[
    str, Spelling(lambda text: as_number(text) or text), Refers("hex number"), AfterValidator(NUMBERING.checked_hex)
]
Chain = Annotated[str, Refers("hex number", several=True), AfterValidator(NUMBERING.checked_chain)]
Hexes = Annotated[str, Refers("hex number", several=True), Field(max_length=79)]
AreaName = Annotated[str, Refers("area"), one_of("area", LAND_AREAS)]
Zone = Annotated[int, Field(ge=1, le=MAX_ZONES)]
TwoZones = Annotated[list[Zone], Field(min_length=2, max_length=2)]


class HexSpec(Spec):
    terrain: Literal["sea", "clear", "desert", "hills", "forest", "swamp"] = "clear"  # the last four are Rough
    area: AreaName | None = None  # of every land hex
    name: str | None = None
    city: bool = False
    capital: bool = False  # only for the picture: the forces say which city is each country's capital
    factory: bool = False
    port: bool = False
    inland: bool = False  # a port that is not on a coast (1.3.6)
    zones: list[Zone] = []  # the Sea Zones that it lies in
    weather: Climate = "mild"
    faded: bool = False  # 1.3.2
    restricted: bool = False  # 1.3.10
    source: str = "reconstructed"


class HexsidesSpec(Spec):
    """Chains of adjacent hexes; the feature lies on, or runs across, each hexside between them."""

    river: list[Chain] = []
    canal: list[Chain] = []
    mountain: list[Chain] = []
    sea: list[Chain] = []  # between land hexes; every side of a sea hex is one already
    strait: list[Chain] = []
    rail: list[Chain] = []  # Transport Lines


class ZoneSpec(Spec):
    name: str
    label: HexNumber  # where the page draws what is in it
    weather: Climate = "mild"  # of most of its hexes (5.2.3)
    adjacent: list[Zone] = []  # by open water


class StraitSpec(Spec):
    name: str
    hexes: Chain = Field(max_length=79)
    zones: TwoZones


class CanalSpec(Spec):
    name: str
    ports: Hexes
    zones: TwoZones
    hexes: Hexes  # those beside it


class BoxSpec(Spec):
    zones: list[Zone] = []
    label: HexNumber


class MapSpec(Spec):
    """A hex that is not listed is off the map."""

    format: Literal[1] = 1
    name: str = "custom"
    hexes: Annotated[dict[HexNumber, HexSpec], Rows("hex")]
    hexsides: HexsidesSpec = HexsidesSpec()
    zones: dict[Annotated[str, one_of("Sea Zone", [str(zone + 1) for zone in range(MAX_ZONES)])], ZoneSpec] = {}
    straits: list[StraitSpec] = Field(default=[], max_length=MAX_STRAITS)
    canals: list[CanalSpec] = Field(default=[], max_length=MAX_CANALS)
    boxes: dict[BoxName, BoxSpec] = Field(min_length=6)
