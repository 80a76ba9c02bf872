"""Pale maps with heat on them. The page holds each map once, and every picture refers to it."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from markupsafe import Markup

from tkenv.render import MapArt, Scene, geometry
from tkenv.render.geometry import HEX_WIDTH, Point, Window, straight, trails
from tkenv.render.markup import element, fill, stroke, text

RAMPS = {
    "presence": ("#c6dbef", "#9ecae1", "#6baed6", "#3182bd", "#08519c", "#08306b"),
    "losses": ("#fdd0a2", "#fdae6b", "#fd8d3c", "#e6550d", "#b5300a", "#7f1d04"),
}
LEVELS = 6  # each holds twice as much as the one before
_SEA, _LAND = "#dfe9ee", "#fbf8ef"
_HEX = "M30 17v-34l-30 -18l-30 18v34l30 18z"
_COAST_DETAIL = 7  # points of a coast are at least this far apart
_ABOVE_STACK = 26
_NAMES = 14  # cities named on a picture


@dataclass(frozen=True)
class Backdrop:
    """The part of a map on which a scenario is fought."""

    window: Window
    under: Markup  # land, sea and rivers
    over: Markup  # borders and names
    centres: Mapping[str, Point]  # by hex name


class Atlas:
    """The shared parts of a page's pictures."""

    def __init__(self) -> None:
        self._parts: dict[str, str] = {}

    def backdrop(self, scene: Scene, hexes: Iterable[str], lettering: float) -> Backdrop:
        """The map around a position and some more hexes. `lettering` is the size of names, as a share of its width."""
        art = scene.art
        indexes = {tile.number: hex_ for hex_, tile in art.tiles.items()}
        shown = {*scene.focus, *(indexes[name] for name in hexes if name in indexes)} & set(art.tiles)
        window = _window(art, shown or art.tiles)
        centres = {name: geometry.centre(art.grid, hex_) for name, hex_ in indexes.items()}
        return Backdrop(
            window,
            self._share(_ground(art)),
            self._share(_borders(scene) + _cities(scene, window, lettering * window.width)),
            centres,
        )

    def definitions(self) -> Markup:
        """An invisible SVG for the page to hold once."""
        marks = (
            element(
                "marker",
                fill(_HEX, colour, fill_opacity=0.88),
                id=f"{kind}-{level}",
                markerUnits="userSpaceOnUse",
                overflow="visible",
            )
            for kind, ramp in RAMPS.items()
            for level, colour in enumerate(ramp)
        )
        parts = (element("g", markup, id=name) for markup, name in self._parts.items())
        return Markup(element("svg", element("defs", *marks, *parts), aria_hidden="true", id="atlas"))

    def _share(self, markup: str) -> Markup:
        name = self._parts.setdefault(markup, f"map-{len(self._parts)}-{zlib.crc32(markup.encode()):x}")
        return Markup(element("use", href=f"#{name}"))


def ceiling(values: Iterable[float]) -> float:
    """Where the darkest level starts: the power of two that about one hex in twenty reaches."""
    positive = [value for value in values if value > 0]
    return float(2 ** np.floor(np.log2(np.quantile(positive, 0.95)))) if positive else 1.0


def legend(kind: str, top: float) -> list[tuple[str, str]]:
    """Each level's colour, and the least value that has it."""
    starts = [top / 2**halvings for halvings in reversed(range(LEVELS - 1))]
    return list(zip(RAMPS[kind], [">0", *(str(Fraction(start)) for start in starts)], strict=True))


def heat_map(backdrop: Backdrop, kind: str, values: Mapping[str, float], top: float, label: str) -> Markup:
    """Places that are not on the map, such as boxes, are left out."""
    levels: dict[int, list[Point]] = defaultdict(list)
    for name, value in values.items():
        if value > 0 and name in backdrop.centres:
            level = LEVELS - 1 + int(np.floor(np.log2(value / top)))
            levels[min(max(level, 0), LEVELS - 1)].append(backdrop.centres[name])
    layers = []
    for level, points in sorted(levels.items()):
        mark = f"url(#{kind}-{level})"  # a hex drawn at each point costs ten bytes
        listed = " ".join(f"{x:.0f},{y:.0f}" for x, y in [*points, points[-1]][: max(len(points), 2)])
        ends = {"marker_end": mark} if len(points) > 1 else {}
        layers.append(element("polyline", points=listed, fill="none", marker_start=mark, marker_mid=mark, **ends))
    view = " ".join(map(str, backdrop.window))
    under, over = str(backdrop.under), str(backdrop.over)
    return Markup(element("svg", under, *layers, over, viewBox=view, role="img", aria_label=label))


def _window(art: MapArt, hexes: Collection[int]) -> Window:
    """Around the hexes, no taller than it is wide, and inside the map."""
    whole, near = geometry.window(art.grid, art.tiles), geometry.window(art.grid, hexes, HEX_WIDTH)
    width, height = min(max(near.width, near.height), whole.width), min(near.height, whole.height)
    left = min(max(near.left - (width - near.width) // 2, whole.left), whole.left + whole.width - width)
    return Window(left, min(max(near.top, whole.top), whole.top + whole.height - height), width, height)


def _ground(art: MapArt) -> str:
    left, top, width, height = geometry.window(art.grid, art.tiles)
    land = _rings(art.land) if art.land else straight(geometry.outline(art.grid, art.land_hexes))
    rivers = trails(geometry.hexside(art.grid, link) for link in art.hexsides.get("river", ()))
    return "".join(
        [
            element("rect", x=left, y=top, width=width, height=height, fill=_SEA),
            fill(land, _LAND, fill_rule="evenodd", stroke="#a9bcc6", stroke_width=2),
            fill(_rings(art.lakes), _SEA),
            stroke(straight(rivers), "#a9c9de", 4, stroke_linejoin="round"),
        ]
    )


def _rings(rings: Sequence[Sequence[float]]) -> str:
    lines = []
    for ring in rings:
        kept: list[Point] = []
        for x, y in map(geometry.project, ring[::2], ring[1::2]):
            if not kept or abs(x - kept[-1][0]) + abs(y - kept[-1][1]) >= _COAST_DETAIL:
                kept.append((round(x), round(y)))
        if len(kept) > 2:
            lines.append(straight([kept]) + "z")
    return "".join(lines)


def _borders(scene: Scene) -> str:
    countries = scene.countries
    lines = trails(
        side
        for hex_, country in countries.items()
        for beyond, side in geometry.sides(scene.art.grid, hex_)
        if beyond is not None and countries.get(beyond, country) != country
    )
    return stroke(straight(lines), "#6b6257", 3, stroke_opacity=0.45, stroke_linejoin="round")


def _cities(scene: Scene, window: Window, size: float) -> str:
    """Objectives first, then capitals, then other cities, as long as their names have room."""
    art = scene.art
    cities = sorted(
        (hex_ for hex_, tile in art.tiles.items() if tile.name and (tile.city or hex_ in scene.objectives)),
        key=lambda hex_: (hex_ not in scene.objectives, art.tiles[hex_].city != "capital", hex_),
    )
    placed: dict[Point, str] = {}
    for hex_ in cities:
        x, y = geometry.centre(art.grid, hex_)
        inside = 3 * size < x - window.left < window.width - 3 * size and 2 * size < y - window.top < window.height
        if inside and len(placed) < _NAMES and all(abs(x - a) > 6 * size or abs(y - b) > 2 * size for a, b in placed):
            placed[x, y] = art.tiles[hex_].name
    marks = (
        element("circle", cx=x, cy=y, r=size / 5) + text(name, (x, y - max(size / 2, _ABOVE_STACK)))
        for (x, y), name in placed.items()
    )
    halo = {"stroke": "#ffffff", "stroke_linejoin": "round", "paint_order": "stroke"}
    return element("g", *marks, font_size=size, text_anchor="middle", fill="#222b33", stroke_width=size / 5, **halo)
