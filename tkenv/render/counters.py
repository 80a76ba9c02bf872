"""Counters and their stacks. A counter is drawn 40 units square, around the origin.

Its body has the nation's colour and the band at its foot has the faction's. Each counter in a stack lies a band's
height above the one under it, so every unit's factors show. Markers lie beside the stack.
"""

from collections import defaultdict
from collections.abc import Sequence

from tkenv.render import geometry
from tkenv.render.geometry import Point, coordinates
from tkenv.render.markup import INK, PAPER, element, escape, fill, ink_on, stroke, text
from tkenv.render.scene import MapArt, Piece

# NATO symbols, in a box from (-11, -7) to (11, 7).
_CROSS, _SLASH = "M-11 -7L11 7M-11 7L11 -7", "M-11 7L11 -7"
_TRACK = "M-3.5 -3.8h7a3.8 3.8 0 0 1 0 7.6h-7a3.8 3.8 0 0 1 0 -7.6z"
_RAMPART = "M-8 4v-8h3.5v3.5h2.7v-3.5h3.6v3.5h2.7v-3.5h3.5v8z"
_UNIT_SYMBOLS = {
    "infantry": _CROSS,
    "garrison": _CROSS + "M-11 4.5h22",
    "mountain": _CROSS + "M-3.5 7L0 2.5L3.5 7zM-1.5 6L0 4L1.5 6z",
    "ski": _CROSS + "M-3 6.5l5 -3.5M3 6.5l-5 -3.5",
    "cavalry": _SLASH,
    "airborne": _CROSS + "M-4 6q2 -3.5 4 0q2 -3.5 4 0",
    "marine": _CROSS + "M-5 5.5q1.25 -2 2.5 0t2.5 0t2.5 0t2.5 0",
    "armor": _TRACK,
    "mechanized": _CROSS + _TRACK,
    "cav-mech": _SLASH + _TRACK,
    "helicopter": "M-7 -3.5L7 3.5v-7L-7 3.5z",
    "hq": "M-7.5 -3.5v7m0 -3.5h5.5m0 -3.5v7M4.5 -3.5a3.2 3.5 0 1 0 .01 0M5.3 1.5l2.7 2.7",
    "fortress": _RAMPART,
    "port-a-fort": _RAMPART + "M-4 1.8h8",
}
_FIXED = ("fortress", "port-a-fort", "garrison")  # their step pips are square
_WARNING = "M0 -15L16 13H-16zM-2 -5v10h4v-10zM-2 7v4h4v-4z"
_MARKER_SHAPES = {
    "air": "M0 -16q2.5 1 2.5 10L17 0v4.5L2.5 3l-1 8l5 2.5V16L0 15l-6.5 1v-2.5l5 -2.5l-1 -8L-17 4.5V0"
    "L-2.5 -6q0 -9 2.5 -10z",
    "blitz": "M6 -17L-11 3h9L-6 17L11 -4H2z",
    "detachment": "M-10 -15h3v1L14 -6L-7 2v13h-3z",
    "logistics": "M0 -14a14 14 0 1 0 .01 0zM0 -11a11 11 0 0 1 10.5 14h-21A11 11 0 0 1 0 -11z",
    "supply failure": "M-14 -10l4 -4L0 -4L10 -14l4 4L4 0L14 10l-4 4L0 4L-10 14l-4 -4L-4 0z",
    "command failure": _WARNING,
}
_BAND = 12
_MARKER_SPOTS = ((-22, -11), (22, 8), (-22, 8), (0, -26))


def stacks(art: MapArt, pieces: Sequence[Piece]) -> str:
    """Every stack on the map, the northernmost first."""
    by_place: dict[Point, list[Piece]] = defaultdict(list)
    for piece in pieces:
        if piece.hex in art.tiles:
            by_place[geometry.centre(art.grid, piece.hex)].append(piece)
    return "".join(_stack(art, at, by_place[at]) for at in sorted(by_place, key=lambda at: at[::-1]))


def _stack(art: MapArt, at: Point, pieces: Sequence[Piece]) -> str:
    x, y = at
    units = [piece for piece in pieces if piece.values]
    markers = [piece for piece in pieces if not piece.values]
    drawn = []
    if units:
        scale = min(1.0, 52 / (40 + _BAND * (len(units) - 1)))
        for level, unit in enumerate(units):
            place = (x + 3 * (level - (len(units) - 1) / 2), y + 19 - scale * (20 + _BAND * level))
            drawn.append(_placed(art, unit, place, scale))
    else:
        first = markers.pop(0)
        drawn.append(_placed(art, first, at, 0.7))
    for number, marker in enumerate(markers):
        lap, spot = divmod(number, len(_MARKER_SPOTS))
        dx, dy = _MARKER_SPOTS[spot]
        drawn.append(_placed(art, marker, (x + dx + 3 * lap, y + dy + 3 * lap), 0.45))
    return "".join(drawn)


def face_svg(art: MapArt, piece: Piece) -> str:
    """One counter, around the origin."""
    face = _unit(art, piece) if piece.values else _marker(art, piece)
    shadow = element("rect", x=-19, y=-18.5, width=40.5, height=40.5, rx=3.5, fill_opacity=0.35)
    edge = element("rect", x=-20, y=-20, width=40, height=40, rx=3, fill="none", stroke=INK, stroke_width=0.8)
    return shadow + face + edge


def _placed(art: MapArt, piece: Piece, at: Point, scale: float) -> str:
    title = element("title", escape(f"{piece.name} ({piece.nation})" if piece.nation else piece.name))
    return element("g", title, face_svg(art, piece), transform=f"translate({coordinates(at)}) scale({scale:.2f})")


def _body(colour: str) -> str:
    return element("rect", x=-20, y=-20, width=40, height=40, rx=3, fill=colour)


def _unit(art: MapArt, unit: Piece) -> str:
    band = art.faction_colour(unit.faction)
    body = art.nation_colours.get(unit.nation, band)
    ink, name = ink_on(body), _short(unit.name)
    box, lines = ("#ffffff", INK) if unit.colonial else ("#3a3a3a", "#ffd75e") if unit.elite else (PAPER, INK)
    symbol = element(
        "g",
        element("rect", x=-11, y=-7, width=22, height=14, fill=box, stroke=lines, stroke_width=1.2),
        stroke(_UNIT_SYMBOLS.get(unit.symbol, ""), lines, 1.2),
        transform="translate(2.5 -2)",
    )
    pips = (
        element("rect", x=-16.5, y=1.5 - 5.5 * step, width=4.2, height=4.2, rx=0 if unit.symbol in _FIXED else 2.1)
        for step in range(unit.steps)
    )
    return "".join(
        [
            _body(body),
            fill(f"M-20 {20 - _BAND}h40v{_BAND - 3}q0 3 -3 3h-34q-3 0 -3 -3z", band),
            symbol,
            element("g", *pips, text(name, (0, -12), font_size=min(6.2, 62 / max(1, len(name)))), fill=ink),
            text(unit.values, (0, 18), font_size=min(11, 58 / len(unit.values)), font_weight="bold", fill=ink_on(band)),
        ]
    )


def _marker(art: MapArt, marker: Piece) -> str:
    colour = art.faction_colour(marker.faction)
    ink = "#ffd75e" if marker.symbol == "blitz" and ink_on(colour) != INK else ink_on(colour)
    return _body(colour) + fill(_MARKER_SHAPES.get(marker.symbol, _WARNING), ink)


def _short(name: str, room: int = 13) -> str:
    """As many of a name's first words as fit on a counter."""
    words = name.split()
    if len(name) > room and len(words) > 2 and words[:2] == ["Army", "Group"]:
        words = ["AG", *words[2:]]
    while len(words) > 1 and len(" ".join(words)) > room:
        words.pop()
    return " ".join(words)[:room]
