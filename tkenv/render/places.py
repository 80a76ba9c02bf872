"""The map's symbols and lettering: cities, ports, strategic hexes, names and hex numbers."""

from collections.abc import Collection

from tkenv.render import geometry
from tkenv.render.geometry import Point, between, coordinates, straight
from tkenv.render.markup import INK, PAPER, SERIF, element, fill, stroke, text
from tkenv.render.scene import MapArt, Tile

_STAR = "m0 -6l1.4 4.1h4.3l-3.5 2.6l1.3 4.2l-3.5 -2.6l-3.5 2.6l1.3 -4.2l-3.5 -2.6h4.3z"
_ANCHOR = "m0 -4.5v9m-2.4 -6.6h4.8m-6.4 3.2q1 3.4 4 3.4t4 -3.4"
_NAVY = "#174a7c"


def places(art: MapArt, occupied: Collection[int] = ()) -> str:
    """The symbols and lettering. The name of an occupied hex moves down, clear of the counters."""
    tiles = [(geometry.centre(art.grid, hex_), hex_, tile) for hex_, tile in art.tiles.items()]
    numbers = (text(tile.number, (x, y - 21)) for (x, y), _, tile in tiles)
    names = (_name(tile, (x, y + (27 if hex_ in occupied else 18))) for (x, y), hex_, tile in tiles if tile.name)
    return "".join(
        [
            element("g", *numbers, font_size=6, fill="#4a4a40", fill_opacity=0.6),
            _labels(art, "country", fill="#5b4630", fill_opacity=0.5, font_weight="bold"),
            _labels(art, "sea", fill="#35688c", fill_opacity=0.8, font_style="italic"),
            *(_strategic(art, hex_) for _, hex_, tile in tiles if tile.strategic),
            *(_trench(art, hex_) for _, hex_, tile in tiles if tile.entrenched),
            *(_city(at, tile.city) for at, _, tile in tiles if tile.city),
            *(_port((x + 14 * bool(tile.city), y)) for (x, y), _, tile in tiles if tile.port),
            *(_worth((x - 15, y), tile.worth) for (x, y), _, tile in tiles if tile.worth),
            element("g", *names, fill=INK, stroke=PAPER, stroke_width=2.4, stroke_opacity=0.85, paint_order="stroke"),
        ]
    )


def _labels(art: MapArt, kind: str, **style: str | float) -> str:
    labels = (
        text(label.text.upper() if kind == "country" else label.text, geometry.project(label.x, label.y))
        for label in art.labels
        if label.kind == kind
    )
    return element("g", *labels, font_family=SERIF, font_size=16, letter_spacing=2.5, **style)


def _strategic(art: MapArt, hex_: int) -> str:
    middle = geometry.centre(art.grid, hex_)
    ring = straight([[between(middle, corner, 0.9) for corner in geometry.corners(art.grid, hex_)]]) + "z"
    return stroke(ring, "#ffffff", 4, stroke_opacity=0.8) + stroke(
        ring, art.faction_colour(art.tiles[hex_].strategic), 2.2
    )


def _trench(art: MapArt, hex_: int) -> str:
    middle = geometry.centre(art.grid, hex_)
    ring = straight([[between(middle, corner, 0.8) for corner in geometry.corners(art.grid, hex_)]]) + "z"
    return stroke(ring, "#4a3a28", 2.6, stroke_dasharray="3 3", stroke_linecap="butt")


def _city(at: Point, kind: str) -> str:
    x, y = at
    if kind == "city":
        return element("circle", cx=x, cy=y, r=5, fill="#f5c542", stroke=INK, stroke_width=1.5)
    if kind == "centre":
        return element("rect", x=x - 5.5, y=y - 5.5, width=11, height=11, fill="#b3261e", stroke=INK, stroke_width=1.5)
    disc, star = ("#b3261e", "#ffffff") if kind == "capital" else ("#ffffff", "#b3261e")
    ring = element("circle", cx=x, cy=y, r=7.5, fill=disc, stroke=INK, stroke_width=1.3)
    return ring + fill(f"M{coordinates(at)}{_STAR}", star)


def _worth(at: Point, figure: str) -> str:
    plate = element("rect", x=at[0] - 7.5, y=at[1] - 6, width=15, height=12, rx=3, fill="#ffffff", stroke="#b3261e")
    return plate + text(figure, (at[0], at[1] + 3.3), font_size=9, font_weight="bold", fill="#b3261e")


def _port(at: Point) -> str:
    disc = element("circle", cx=at[0], cy=at[1], r=6.2, fill=_NAVY)
    return disc + stroke(f"M{coordinates(at)}{_ANCHOR}", "#ffffff", 1.1)


def _name(tile: Tile, at: Point) -> str:
    """It says which hex it belongs to, so that the page can hide it while counters stand there."""
    if tile.city:
        size = 9.5 if tile.city == "capital" else 8.5
        return text(tile.name, at, font_size=size, font_weight="bold", data_name_of=tile.number)
    return text(tile.name, at, font_size=8, data_name_of=tile.number)
