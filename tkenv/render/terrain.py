"""The ground: sea and land, terrain, the hex grid, hexside features and routes."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

from tkenv.render import geometry
from tkenv.render.geometry import Point, between, coordinates, curved, meander, outline, straight, trails
from tkenv.render.markup import PAPER, element, fill, stroke
from tkenv.render.scene import Link, MapArt

SEA, SHALLOWS, COAST, RIVER = "#a3c6dc", "#c3deea", "#4f7f9c", "#3d86c0"
LAND, SHORE = "#efe8c8", "#d3dbd0"  # land in a sea hex is only scenery


def _scattered(shape: str) -> str:
    """Path data that repeats a shape over a pattern's 36 by 30 tile."""
    return "".join(f"M{x} {y}{shape}" for x, y in ((3, 9), (21, 12), (10, 23), (26, 27)))


_TEXTURES = {  # terrain: its colour, and the marks on it
    "desert": ("#f0dca2", stroke(_scattered("h.1m4 -3h.1m3 4h.1"), "#c9a862", 1.1)),
    "hills": ("#d9c191", stroke(_scattered("q4.5 -8 9 0"), "#a5854f", 1.1)),
    "mountain": ("#b9a07a", fill(_scattered("h10l-5 -9z"), "#6f5334")),
    "forest": ("#b4c990", fill(_scattered("h3v2h1v-2h3l-3.5 -8z"), "#7a9d62")),
    "swamp": ("#c3d8c0", stroke(_scattered("h9m-4.5 0v-5m-2 5l-1.5 -3.5m5.5 3.5l1.5 -3.5"), "#5c938f", 0.8)),
    "prohibited": ("#8f887c", stroke(_scattered("l6 -6m-6 0l6 6"), "#5c564c", 1)),
}


@lru_cache(maxsize=8)
def _coast(art: MapArt) -> tuple[str, str]:
    """An id for the land's outline, and its path data. Pictures in one page share ids, so each shape has its own."""
    data = _rings(art.land) if art.land else straight(outline(art.grid, art.land_hexes))
    return f"coast-{zlib.crc32(data.encode()):x}", data


def on_land(art: MapArt, *layers: str) -> str:
    """Layers cut off at the coast, for a picture that has the map's `ground`."""
    return element("g", *layers, clip_path=f"url(#inside-{_coast(art)[0]})")


@lru_cache(maxsize=8)
def ground(art: MapArt) -> str:
    """Everything on the map but its symbols and lettering."""
    name, data = _coast(art)
    coast = f"#{name}"
    patterns = (
        element("pattern", marks, id=f"{terrain}-texture", width=36, height=30, patternUnits="userSpaceOnUse")
        for terrain, (_, marks) in _TEXTURES.items()
    )
    clip = element("clipPath", element("use", href=coast), id=f"inside-{name}")
    playable = straight(outline(art.grid, art.land_hexes))
    faded = straight(outline(art.grid, [hex_ for hex_, tile in art.tiles.items() if tile.faded]))
    edge = straight(outline(art.grid, art.tiles))
    left, top, width, height = geometry.window(art.grid, art.tiles, geometry.HEX_WIDTH)
    lines = trails(side for hex_ in art.tiles for _, side in geometry.sides(art.grid, hex_))
    return "".join(
        [
            element("defs", element("path", id=name, d=data, clip_rule="evenodd"), clip, *patterns),
            fill(edge, SEA),
            fill(playable, SHALLOWS, fill_opacity=0.55),
            element("use", href=coast, fill=SHORE, stroke=SHALLOWS, stroke_width=7, paint_order="stroke"),
            on_land(art, fill(playable, LAND), *(_terrain(art, terrain) for terrain in _TEXTURES)),
            *([on_land(art, fill(faded, PAPER, fill_opacity=0.6))] if faded else []),
            element("use", href=coast, fill="none", stroke=COAST, stroke_width=0.9),
            fill(_rings(art.lakes), SHALLOWS, stroke=COAST, stroke_width=0.7),
            stroke(straight(lines), "#4a4a40", 0.6, stroke_opacity=0.35),
            _hexsides(art),
            _routes(art),
            fill(f"M{left} {top}h{width}v{height}h{-width}z{edge}", PAPER),
        ]
    )


def _rings(rings: Sequence[Sequence[float]]) -> str:
    return "".join(straight([list(map(geometry.project, ring[::2], ring[1::2]))]) + "z" for ring in rings if ring)


def _terrain(art: MapArt, name: str) -> str:
    hexes = [hex_ for hex_, tile in art.tiles.items() if tile.terrain == name]
    area = curved(meander(line, 0.12) for line in outline(art.grid, hexes))
    return fill(area, _TEXTURES[name][0]) + fill(area, f"url(#{name}-texture)")


def _hexsides(art: MapArt) -> str:
    def along(kind: str) -> list[list[Point]]:
        return trails(geometry.hexside(art.grid, link) for link in art.hexsides.get(kind, ()))

    rivers = curved(meander(line, 0.16) for line in along("river"))
    ridges = [geometry.hexside(art.grid, link) for link in art.hexsides.get("mountain", ())]
    peaks = sorted((between(*side, share) for side in ridges for share in (1 / 6, 1 / 2, 5 / 6)), key=lambda p: p[1])
    return "".join(
        [
            stroke(straight(along("sea")), SHALLOWS, 5),
            stroke(straight(along("sea")), COAST, 1.6, stroke_dasharray="1 3.5"),
            stroke(rivers, SHALLOWS, 4.6),
            stroke(rivers, RIVER, 2.4),
            stroke(straight(along("canal")), RIVER, 4),
            stroke(straight(along("canal")), SHALLOWS, 1.4),
            stroke(straight(along("zone")), "#ffffff", 4.4, stroke_opacity=0.7),
            stroke(straight(along("zone")), "#0f7b8a", 2.4, stroke_dasharray="9 6"),
            stroke(curved(along("mountain")), "#a98a5e", 13, stroke_opacity=0.6),
            fill("".join(f"M{coordinates(peak)}m-6 4l6 -10l6 10z" for peak in peaks), "#6f5334"),
            fill("".join(f"M{coordinates(peak)}m-4.6 3.4l4.6 -8l-.6 8z" for peak in peaks), "#e3d2ac"),
        ]
    )


def _routes(art: MapArt) -> str:
    def ends(link: Link) -> tuple[Point, Point]:
        return geometry.centre(art.grid, link[0]), geometry.centre(art.grid, link[1])

    cities = {geometry.centre(art.grid, hex_) for hex_, tile in art.tiles.items() if tile.city}
    road, rail = (curved(trails(map(ends, art.hexsides.get(kind, ())), cities)) for kind in ("road", "rail"))
    arrows = straight(
        [between(a, b, 0.36, 0.06), between(a, b, 0.28), between(a, b, 0.36, -0.06), between(a, b, 0.28), between(a, b)]
        for pair in map(ends, art.hexsides.get("strait", ()))
        for a, b in (pair, pair[::-1])
    )
    return "".join(
        [
            stroke(road, "#96552a", 3),
            stroke(road, "#f7dfa5", 1.4),
            stroke(rail, "#453f38", 1.1),
            stroke(rail, "#453f38", 4, stroke_dasharray="0.9 6", stroke_linecap="butt"),
            stroke(arrows, "#ffffff", 4.4),
            stroke(arrows, "#b3261e", 2.2),
        ]
    )
