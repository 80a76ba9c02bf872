"""The schema of a map."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from tkenv.files import Refers, Rows, Spec, Spelling, one_of
from tkenv.hexmap.numbering import as_number

from ..rules.lands import AREAS
from ..rules.numbering import BOXES, NUMBERING, ZONES

HexNumber = Annotated[
    str, Spelling(lambda text: as_number(text) or text), Refers("hex number"), AfterValidator(NUMBERING.checked_hex)
]
Chain = Annotated[str, Refers("hex number", several=True), AfterValidator(NUMBERING.checked_chain)]
AreaName = Annotated[str, Refers("area"), one_of("area", AREAS[1:])]
ZoneName = Annotated[str, Refers("zone"), one_of("Sea Zone", ZONES)]
BoxName = Annotated[str, Refers("place"), one_of("box", BOXES)]


class HexSpec(Spec):
    terrain: Literal["sea", "prohibited", "clear", "desert", "forest", "marsh", "mountain"] = "clear"
    area: AreaName | None = None  # of every hex that is neither sea nor prohibited
    front: Literal["West", "East", "South"] = "West"  # its Air Zone (11.1)
    name: str | None = None
    city: bool = False
    port: bool = False  # ports and capitals are cities too (2.2)
    capital: bool = False
    victory: bool = False  # 20.0
    msp: int = Field(default=0, ge=0, le=50)
    factory: bool = False  # its MSP can be moved to Siberia (9.1.10)
    zones: list[ZoneName] = Field(default=[], max_length=2)  # of a port or a sea hex. A sea hex with none is a lake
    source: str = "reconstructed"


class HexsidesSpec(Spec):
    """Chains of adjacent hexes; the feature lies on, or runs across, each hexside between them."""

    river: list[Chain] = []
    freezing_river: list[Chain] = []  # 8.0
    sea: list[Chain] = []  # between land hexes: all-sea, lake or prohibited
    strait: list[Chain] = []
    rail: list[Chain] = []


class MapSpec(Spec):
    """A hex that is not listed is off the map."""

    format: Literal[1] = 1
    name: str = "custom"
    hexes: Annotated[dict[HexNumber, HexSpec], Rows("hex")]
    hexsides: HexsidesSpec = HexsidesSpec()
    boxes: dict[BoxName, HexNumber] = Field(min_length=len(BOXES))  # where each is drawn
