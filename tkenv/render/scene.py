"""What the renderer draws, as plain data. A hex is an index of the map's grid."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tkenv.hexmap.grid import Grid
from tkenv.hexmap.map import HexMap

Link = tuple[int, int]  # two adjacent hexes


@dataclass(frozen=True)
class Tile:
    """One hex of a map."""

    number: str  # as printed
    terrain: str = "clear"  # sea, clear, desert, hills, forest, swamp, mountain or prohibited
    name: str = ""
    city: str = ""  # "", "city", "centre" (of industry), "capital" or "provisional"
    port: bool = False
    strategic: str = ""  # the faction whose strategic hex it is
    entrenched: bool = False
    faded: bool = False  # no army may enter it
    worth: str = ""  # a figure beside its city, such as its production


@dataclass(frozen=True)
class Label:
    """A name written across the map, at a point in the plane of `Grid.centre`."""

    text: str
    x: float
    y: float
    kind: str = "country"  # or "sea"


@dataclass(frozen=True, eq=False)
class MapArt:
    """The part of a picture that no move changes. It is compared by identity, so that its drawing can be cached."""

    grid: Grid
    tiles: Mapping[int, Tile]
    hexsides: Mapping[str, Sequence[Link]] = field(
        default_factory=dict
    )  # river, canal, mountain, sea, strait, rail, road, zone
    land: Sequence[Sequence[float]] = ()  # rings [x0, y0, x1, y1...], filled even-odd; the land hexes if empty
    lakes: Sequence[Sequence[float]] = ()
    labels: Sequence[Label] = ()
    faction_colours: Mapping[str, str] = field(default_factory=dict)  # "#rrggbb"
    nation_colours: Mapping[str, str] = field(default_factory=dict)  # a nation that is not listed takes its faction's

    USUAL_COLOURS = ("#cf4a0c", "#3f72b8", "#23262b")  # for factions without their own

    @classmethod
    def of(
        cls, hexmap: HexMap, colours: Mapping[str, str], tile: Callable[[str, Any], Tile] | None = None, **more: Any
    ) -> "MapArt":
        """`tile` turns a hex's number and spec into what is drawn. By default one with a name is a city."""
        tile = tile or (lambda number, spec: Tile(number, spec.terrain, spec.name or "", "city" if spec.name else ""))
        tiles = {hex_: tile(hexmap.numbering.name(hex_), spec) for hex_, spec in hexmap.hexes.items()}
        return cls(hexmap.grid, tiles, hexmap.links, faction_colours=colours, **more)

    @property
    def land_hexes(self) -> list[int]:
        return [hex_ for hex_, tile in self.tiles.items() if tile.terrain != "sea"]

    def faction_colour(self, faction: str) -> str:
        return self.faction_colours.get(faction, "#8c8c8c")


@dataclass(frozen=True)
class Piece:
    """A counter on the map."""

    hex: int
    name: str
    faction: str
    nation: str
    symbol: str  # a unit type such as "armor", or a marker such as "blitz"
    values: str  # "8-6-4", or ""
    steps: int
    elite: bool = False
    colonial: bool = False
    caption: str = ""  # on a counter without values: "+2"
    light: bool = False  # a small formation: its band is pale, with the faction's colour in the figures

    @classmethod
    def unknown(cls, nation: str, faction: str = "") -> "Piece":
        """A counter that may not be examined."""
        return cls(0, "Unknown", faction, nation, "unknown", "?", 0)


@dataclass(frozen=True)
class Box:
    """A place that is no hex, drawn over one. Its counters lie side by side."""

    hex: int
    heading: str
    size: float  # in hexes
    pieces: Sequence[Piece] = ()


@dataclass(frozen=True)
class Scene:
    """A position."""

    art: MapArt
    pieces: Sequence[Piece] = ()  # the bottom of each stack first
    countries: Mapping[int, str] = field(default_factory=dict)  # by land hex; borders are drawn from this
    sides: Mapping[int, str] = field(default_factory=dict)  # the faction of each hex; other land is neutral
    tint: float = 0.07  # how strongly a faction's colour lies on its land
    hatched: Mapping[int, str] = field(default_factory=dict)  # the colour of the stripes over each hex
    objectives: Mapping[int, str] = field(default_factory=dict)  # a short label, such as the hex's points
    caption: str = ""
    focus: Collection[int] = ()  # the hexes to crop around; the whole map if empty
    boxes: Sequence[Box] = ()
    washes: Mapping[str, str] = field(default_factory=dict)  # the colour of a faction's land, if not its own
