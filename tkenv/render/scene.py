"""What the renderer draws, as plain data. A hex is an index of the map's grid."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from tkenv.hexmap.grid import Grid

Link = tuple[int, int]  # two adjacent hexes


@dataclass(frozen=True)
class Tile:
    """One hex of a map."""

    number: str  # as printed
    terrain: str = "clear"  # sea, clear, desert, hills, forest, swamp or mountain
    name: str = ""
    city: str = ""  # "", "city", "centre" (of industry), "capital" or "provisional"
    port: bool = False
    strategic: str = ""  # the faction whose strategic hex it is
    entrenched: bool = False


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
    hexsides: Mapping[str, Sequence[Link]] = field(default_factory=dict)  # river, canal, mountain, sea, strait
    routes: Mapping[str, Sequence[Link]] = field(default_factory=dict)  # rail, road
    land: Sequence[Sequence[float]] = ()  # rings [x0, y0, x1, y1...], filled even-odd; the land hexes if empty
    lakes: Sequence[Sequence[float]] = ()
    labels: Sequence[Label] = ()
    faction_colours: Mapping[str, str] = field(default_factory=dict)  # "#rrggbb"
    nation_colours: Mapping[str, str] = field(default_factory=dict)  # a nation that is not listed takes its faction's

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
