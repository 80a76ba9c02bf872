"""The schema of the files that say what modern geography cannot: 1937 borders, trunk lines and the rulebook's facts."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from tkenv.files import Spec, read_toml, validate
from tkenv.games.totaler_krieg.grid import hex_index
from tkenv.games.totaler_krieg.pack.map_spec import AreaSpec, BoxSpec, HexNumber, HexSpec, TerrainName, ZoneSpec

FOLDER = Path(__file__).parent / "corrections"


def _hex_list(text: str) -> list[int]:
    """Read "w3825 w3926-e3902": single hexes, and runs along a row."""
    runs = [word.split("-") for word in text.split()]
    return [index for run in runs for index in range(hex_index(run[0]), hex_index(run[-1]) + 1)]


def _side_list(text: str) -> list[list[int]]:
    """Read "w3524|w3523 w3524|w3625"."""
    return [sorted(map(hex_index, word.split("|"))) for word in text.split()]


def _points(text: str) -> list[list[str]]:
    """Read "2.3,48.9 13.4,52.5": longitude and latitude in degrees."""
    return [word.split(",") for word in text.split()]


Point = tuple[float, float]
Side = tuple[int, int]  # two adjacent hexes, the lower index first
Hexes = Annotated[list[int], BeforeValidator(_hex_list)]
Sides = Annotated[list[Side], BeforeValidator(_side_list)]
Outline = Annotated[list[Point], BeforeValidator(_points)]


class Anchor(Spec):
    """A real position, and where it goes on the grid."""

    at: Point
    hex: HexNumber
    offset: Point = (0, 0)


class Area(AreaSpec):
    """Its land is that of the `modern` countries, then what `outline` takes from those `within`, then `hexes`."""

    seat: str | None = None  # the place that is its Capital or Provisional Capital
    modern: tuple[str, ...] = ()
    outline: Outline = Field(default_factory=list)
    within: tuple[str, ...] = ()
    hexes: Hexes = Field(default_factory=list)


class Zone(ZoneSpec):
    outline: Outline  # where outlines overlap, the first zone has the water
    label: Point


class Place(HexSpec):
    """It lies in `hex`, or at the anchor of its name, or at the gazetteer's entry for `modern` or for its name."""

    hex: HexNumber | None = None
    modern: str | None = None


class Coast(Spec):
    land: Hexes
    sea: Hexes
    dry: Sides
    wet: Sides
    straits: Sides
    canals: Sides


class Relief(Spec):
    terrain: dict[TerrainName, Hexes]
    mountains: Sides
    passes: Sides
    woodland: Outline  # dark ground is forest only in here
    deserts: list[Outline]  # beyond those of the Desert Weather Area


class Rivers(Spec):
    surveyed: list[str]  # names in the geography
    moved: dict[str, Hexes]  # hexes on the bank of a surveyed river that belong on the other bank
    banks: dict[str, tuple[Hexes, Hexes]]  # the river runs wherever a hex of one bank touches one of the other


class Routes(Spec):
    """Lines of waypoints, each a place or a hex number, with commas between."""

    rail: list[str]
    road: list[str]


class Corrections(Spec):
    format: Literal[1]
    anchors: dict[str, Anchor]
    areas: dict[str, Area]
    zones: dict[str, Zone]
    boxes: dict[str, BoxSpec]
    places: dict[str, Place]
    hexes: dict[HexNumber, HexSpec]
    coast: Coast
    relief: Relief
    rivers: Rivers
    routes: Routes


def load_corrections(folder: Path = FOLDER) -> Corrections:
    tables: dict[str, Any] = {}
    for path in sorted(folder.glob("*.toml")):
        tables |= read_toml(path)
    return validate(Corrections, tables, str(folder))
