"""Whole pictures as SVG: the map alone, or a position on it."""

from collections import defaultdict
from collections.abc import Mapping

from tkenv.render import geometry
from tkenv.render.counters import box_svg, stacks
from tkenv.render.crop import crop
from tkenv.render.geometry import HEX_WIDTH, Point, Window, outline, straight, trails
from tkenv.render.markup import INK, PAPER, SANS, element, fill, stroke, text
from tkenv.render.places import places
from tkenv.render.scene import MapArt, Scene
from tkenv.render.terrain import ground, on_land

_FOCUS_MARGIN = HEX_WIDTH * 3 // 2


def map_svg(art: MapArt) -> str:
    """The map alone, as a background. Its coordinates are those of `tkenv.render.geometry`."""
    window = geometry.window(art.grid, art.tiles)
    return _document(window, ground(art), places(art))


def territory_svg(scene: Scene) -> str:
    """Who holds which land, and the borders: a layer for a document that holds `map_svg` of the same art."""
    return _politics(scene.art, scene)


def pieces_svg(scene: Scene) -> str:
    """The counters, boxes and objectives: another such layer."""
    return "".join(_pieces(scene.art, scene))


def _pieces(art: MapArt, scene: Scene) -> list[str]:
    boxes = (box_svg(art, box) for box in scene.boxes if box.hex in art.tiles)
    return [*boxes, stacks(art, scene.pieces), _objectives(art, scene.objectives)]


def _politics(art: MapArt, scene: Scene) -> str:
    return on_land(art, _territory(art, scene), _stripes(art, scene.hatched), _borders(art, scene.countries))


def to_svg(scene: Scene) -> str:
    """A position, as an SVG document."""
    window = _window(scene)
    art = crop(scene.art, window)
    layers = [
        ground(art),
        _politics(art, scene),
        places(art, {piece.hex for piece in scene.pieces}),
        *_pieces(art, scene),
    ]
    if scene.caption:
        bar = max(18, window.width // 36)
        window = window._replace(top=window.top - bar, height=window.height + bar)
        layers.append(_caption(scene.caption, window._replace(height=bar)))
    return _document(window, *layers)


def _window(scene: Scene) -> Window:
    whole = geometry.window(scene.art.grid, scene.art.tiles)
    focus = [hex_ for hex_ in scene.focus if hex_ in scene.art.tiles]
    if not focus:
        return whole
    near = geometry.window(scene.art.grid, focus, _FOCUS_MARGIN)
    left, top = max(whole.left, near.left), max(whole.top, near.top)
    right = min(whole.left + whole.width, near.left + near.width)
    bottom = min(whole.top + whole.height, near.top + near.height)
    return Window(left, top, right - left, bottom - top)


def _document(window: Window, *layers: str) -> str:
    return element(
        "svg",
        element("rect", x=window.left, y=window.top, width=window.width, height=window.height, fill=PAPER),
        *layers,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(map(str, window)),
        font_family=SANS,
        text_anchor="middle",
        fill_rule="evenodd",
        stroke_linejoin="round",
        stroke_linecap="round",
    )


def _territory(art: MapArt, scene: Scene) -> str:
    """A wash of each faction's colour over its land, and of grey over neutral land."""
    held: dict[str | None, list[int]] = defaultdict(list)
    for hex_ in (hex_ for hex_ in art.land_hexes if art.tiles[hex_].terrain != "prohibited"):
        held[scene.sides.get(hex_)].append(hex_)
    washes = []
    for faction, hexes in held.items():
        colour = "#c6c8cb" if faction is None else scene.washes.get(faction, art.faction_colour(faction))
        opacity = 0.68 if faction is None else scene.tint
        washes.append(fill(straight(outline(art.grid, hexes)), colour, fill_opacity=opacity))
    return "".join(washes)


def _stripes(art: MapArt, hatched: Mapping[int, str]) -> str:
    """Parallel lines between the hexes' corners, which join up from hex to hex."""
    lines: dict[str, list[list[Point]]] = defaultdict(list)
    for hex_, colour in hatched.items():
        if hex_ in art.tiles:
            corners = geometry.corners(art.grid, hex_)
            lines[colour] += [[corners[1], corners[4]], [corners[0], corners[5]]]
    return "".join(
        stroke(straight(each), colour, 7, stroke_opacity=0.22, stroke_linecap="butt") for colour, each in lines.items()
    )


def _borders(art: MapArt, countries: Mapping[int, str]) -> str:
    lines = trails(
        side
        for hex_ in art.tiles
        for beyond, side in geometry.sides(art.grid, hex_)
        if beyond is not None and hex_ in countries and countries.get(beyond, countries[hex_]) != countries[hex_]
    )
    data = straight(lines)
    band = stroke(data, "#8e2a63", 6, stroke_opacity=0.25)
    return band + stroke(data, "#6d1546", 1.6, stroke_dasharray="6 3.5 0.1 3.5")


def _objectives(art: MapArt, objectives: Mapping[int, str]) -> str:
    badges = []
    for hex_, label in objectives.items():
        x, y = geometry.centre(art.grid, hex_)
        width = 8 + 6 * len(label)
        plate = element(
            "rect", x=x + 25 - width / 2, y=y - 28, width=width, height=14, rx=7, fill="#ffd75e", stroke=INK
        )
        badges.append(plate + text(label, (x + 25, y - 17.7), font_size=9, font_weight="bold", fill=INK))
    return "".join(badges)


def _caption(words: str, bar: Window) -> str:
    size = min(0.55 * bar.height, 1.6 * bar.width / len(words))
    plate = element("rect", x=bar.left, y=bar.top, width=bar.width, height=bar.height, fill="#2b2824")
    at = (bar.left + bar.width / 2, bar.top + bar.height / 2 + 0.35 * size)
    return plate + text(words, at, font_size=size, fill=PAPER)
