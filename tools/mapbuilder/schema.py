"""The parts of the files that say what modern geography cannot: old borders, trunk lines and a rulebook's facts."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationInfo

from tkenv.files import Spec, read_toml, validate
from tkenv.files.spec import Model
from tkenv.hexmap.numbering import Numbering

FOLDER = Path(__file__).parent / "corrections"


def _hex(text: str, info: ValidationInfo) -> int:
    assert isinstance(info.context, Numbering)
    return info.context.index(text)


def _hex_list(text: str, info: ValidationInfo) -> list[int]:
    """Read "w3825 w3926-e3902": single hexes, and runs along a row."""
    runs = [word.split("-") for word in text.split()]
    return [index for run in runs for index in range(_hex(run[0], info), _hex(run[-1], info) + 1)]


def _side_list(text: str, info: ValidationInfo) -> list[list[int]]:
    """Read "w3524|w3523 w3524|w3625"."""
    return [sorted(_hex(end, info) for end in word.split("|")) for word in text.split()]


def _points(text: str) -> list[list[str]]:
    """Read "2.3,48.9 13.4,52.5": longitude and latitude in degrees."""
    return [word.split(",") for word in text.split()]


Point = tuple[float, float]
Side = tuple[int, int]  # two adjacent hexes, the lower index first
Hex = Annotated[int, BeforeValidator(_hex)]
Hexes = Annotated[list[int], BeforeValidator(_hex_list)]
Sides = Annotated[list[Side], BeforeValidator(_side_list)]
Outline = Annotated[list[Point], BeforeValidator(_points)]


class Anchor(Spec):
    """A real position, and where it goes on the grid."""

    at: Point
    hex: Hex
    offset: Point = (0, 0)


class Extent(Spec):
    """The land of the `modern` countries, then what `outline` takes from the areas `within`, then `hexes`."""

    modern: tuple[str, ...] = ()
    outline: Outline = Field(default_factory=list)
    within: tuple[str, ...] = ()
    hexes: Hexes = Field(default_factory=list)


class Region(Spec):
    """The hexes whose centres lie in `outlines`, and `hexes`, but not `spared`."""

    outlines: tuple[Hexes, ...] = ()  # the hexes at the corners of each
    hexes: Hexes = Field(default_factory=list)
    spared: Hexes = Field(default_factory=list)


class Waters(Spec):
    outline: Outline  # where outlines overlap, the first has the water
    label: Point


class Site(Spec):
    """It lies in `hex`, or `at` a real position, or at the gazetteer's entry for `modern` or for its name."""

    hex: Hex | None = None
    at: Point | None = None
    modern: str | None = None


class Coast(Spec):
    land: Hexes
    sea: Hexes
    dry: Sides
    wet: Sides
    straits: Sides
    canals: Sides


class Rivers(Spec):
    surveyed: list[str]  # names in the geography
    moved: dict[str, Hexes]  # hexes on the bank of a surveyed river that belong on the other bank
    banks: dict[str, tuple[Hexes, Hexes]]  # the river runs wherever a hex of one bank touches one of the other


class Routes(Spec):
    lines: list[str]  # waypoints, each a place or a hex number, with commas between
    avoid: Hexes


def stated(entry: Spec, schema: type[Spec]) -> dict[str, Any]:
    return entry.model_dump(include=set(schema.model_fields), exclude_unset=True)


def load_corrections(model: type[Model], name: str, numbering: Numbering) -> Model:
    tables: dict[str, Any] = {}
    for path in sorted((FOLDER / name).glob("*.toml")):
        tables |= read_toml(path)
    return validate(model, tables, str(FOLDER / name), context=numbering)
