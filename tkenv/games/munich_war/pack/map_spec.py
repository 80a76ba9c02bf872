"""The schema of a map."""

from typing import Annotated, Literal

from pydantic import AfterValidator

from tkenv.files import Refers, Rows, Spec, Spelling
from tkenv.hexmap.numbering import as_number

from ..rules.numbering import NUMBERING

TerrainName = Literal["sea", "clear", "forest", "rough", "marsh", "mountain"]
SeaName = Literal["North Sea", "Baltic Sea", "Mediterranean", "Adriatic Sea", "Black Sea"]


HexNumber = Annotated[
    str, Spelling(lambda text: as_number(text) or text), Refers("hex number"), AfterValidator(NUMBERING.checked_hex)
]
Chain = Annotated[str, Refers("hex number", several=True), AfterValidator(NUMBERING.checked_chain)]
Country = Annotated[str, Refers("country")]


class HexSpec(Spec):
    terrain: TerrainName = "clear"
    country: Country | None = None  # of every land hex
    name: str | None = None
    city: Literal["city", "centre", "capital"] | None = None  # a centre is a mobilization center
    port: bool = False
    seas: list[SeaName] = []  # that it lies in or on
    objective: bool = False  # a Reich Strategic Objective
    fort: bool = False  # has the fortification symbol
    entrenchment: bool = False
    rail_exit: bool = False  # 8.6.1
    source: str = "reconstructed"


class HexsidesSpec(Spec):
    """Chains of adjacent hexes; the feature lies on, or runs across, each hexside between them."""

    river: list[Chain] = []
    sea: list[Chain] = []  # between land hexes; every side of a sea hex is one already
    rail: list[Chain] = []


class MapSpec(Spec):
    """A hex that is not listed is off the map."""

    format: Literal[1] = 1
    name: str = "custom"
    hexes: Annotated[dict[HexNumber, HexSpec], Rows("hex")]
    hexsides: HexsidesSpec = HexsidesSpec()
