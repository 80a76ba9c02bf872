"""Counters and their stacks. A counter is drawn 40 units square, around the origin.

Its body has the nation's colour and the band at its foot has the faction's. Each counter in a stack lies a band's
height above the one under it, so every unit's factors show. Markers lie beside the stack.
"""

import math
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tkenv.render import geometry
from tkenv.render.geometry import Point, coordinates
from tkenv.render.markup import INK, PAPER, element, escape, fill, ink_on, stroke, text
from tkenv.render.scene import Box, MapArt, Piece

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
    "anti-aircraft": "M-11 7q11 -16 22 0",
    "fortress": _RAMPART,
    "port-a-fort": _RAMPART + "M-4 1.8h8",
}
_FIXED = ("fortress", "port-a-fort", "garrison")  # their step pips are square
_WARNING = "M0 -15L16 13H-16zM-2 -5v10h4v-10zM-2 7v4h4v-4z"
_MARKER_SHAPES = {
    "air": "M0 -16q2.5 1 2.5 10L17 0v4.5L2.5 3l-1 8l5 2.5V16L0 15l-6.5 1v-2.5l5 -2.5l-1 -8L-17 4.5V0"
    "L-2.5 -6q0 -9 2.5 -10z",
    "interceptor": "M0 -17q2.5 2 2.5 10L15 6v4L2.5 5l-1 6l5 3.5V17L0 15l-6.5 2v-2.5l5 -3.5l-1 -6L-15 10V6"
    "L-2.5 -7q0 -8 2.5 -10z",
    "bomber": "M0 -15q2.5 1 2.5 8h3v-3h2.5v3.5h3v-3h2.5v3.5L22 -4v4L2.5 1l-1 9L9 11v4H-9v-4l7.5 -1l-1 -9L-22 0v-4"
    "l8.5 -2v-3.5h2.5v3h3v-3.5h2.5v3h3q0 -7 2.5 -8z",
    "cv fleet": "M-23 -1H4v-7h3v-4h2v4h3v7H23v3h-3l-3 8h-34l-3 -8h-3z",
    "surface fleet": "M-23 3h7v-4h-5v-1.5h10V1h3v-6h4v-9h2v9h3v-4h4v10h4v-3.5h10V-1h-5v4H23l-5 7h-38z",
    "sub fleet": "M-23 5q3 -4 12 -4h7v-7h2v-6h1.5v6H5v7h8q8 0 10 4q-2 4 -10 4h-24q-9 0 -12 -4z",
    "supply convoy": "M-22 2h3v-8h9v8h2v-8h9v8h2v-8h9v8h2v-13h4v13H22l-4 9h-36z",
    "troop convoy": "M-22 2h7v-6h6v-8h5v8h6v-8h5v8h7v6H22l-4 9h-36z",
    "airdrop": "M-15 -3a15 13 0 0 1 30 0L2 12v5h-4v-5zM-11 -2L-1 10V-2zM1 -2V10L11 -2z",
    "beachhead": "M0 -16L13 -2H5V7H-5V-2H-13zM-18 11q4.5 -4 9 0t9 0t9 0t9 0v4q-4.5 4 -9 0t-9 0t-9 0t-9 0z",
    "partisan base": "M0 -15L18 14H-18zM0 -1L-6 12H6z",
    "devastation": "M0 -17l4 10l10 -6l-4 10l9 4l-10 3l4 11l-10 -6l-4 9l-3 -10l-11 5l6 -10l-10 -4l11 -2l-4 -10l9 5z",
    "blitz": "M6 -17L-11 3h9L-6 17L11 -4H2z",
    "detachment": "M-10 -15h3v1L14 -6L-7 2v13h-3z",
    "logistics": "M0 -14a14 14 0 1 0 .01 0zM0 -11a11 11 0 0 1 10.5 14h-21A11 11 0 0 1 0 -11z",
    "supply failure": "M-14 -10l4 -4L0 -4L10 -14l4 4L4 0L14 10l-4 4L0 4L-10 14l-4 -4L-4 0z",
    "command failure": _WARNING,
    "flak": "M-16 14v-4h9l2 -9h4L13 -17l3 2.5L4 2l3 8h9v4z",
    "face down": "M-10 -6a10 10 0 1 1 15 8.6q-2 1.2 -2 4.4h-6q0 -6.5 5 -9.5a4 4 0 1 0 -6 -3.5zM-3 10h6v6h-6z",
    "fort": "M-18 13v-24h7v6h7.3v-6h7.4v6H11v-6h7v24H4V5a4 4 0 0 0 -8 0v8z",
}
_MARKER_SHAPES |= {"cv strike": _MARKER_SHAPES["air"], "convoy": _MARKER_SHAPES["troop convoy"]}
_PLAIN = (
    "blitz",
    "detachment",
    "logistics",
    "supply failure",
    "command failure",
)  # only a shape, on the faction's colour
_CAPTIONS = {
    "air": "AIR", "cv fleet": "CV", "cv strike": "STRIKE", "surface fleet": "FLEET", "sub fleet": "SUB",
    "convoy": "TROOPS", "troop convoy": "ESCORT", "supply convoy": "SUPPLY", "partisan base": "PARTISAN",
    "interceptor": "INT", "devastation": "RUIN",
}  # fmt: skip
_BAND, _BOX_ROOM = 12, 52
_MARKER_SPOTS = ((-22, -11), (22, 8), (-22, 8), (0, -26))


class Paint(NamedTuple):
    ground: str
    ink: str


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


def box_svg(art: MapArt, box: Box) -> str:
    """A box, with its counters in rows."""
    x, y = middle = geometry.centre(art.grid, box.hex)
    corners = [geometry.between(middle, corner, box.size) for corner in geometry.corners(art.grid, box.hex)]
    halo: dict[str, str | float] = {"stroke": PAPER, "stroke_width": 3, "paint_order": "stroke"}
    drawn = [
        fill(geometry.straight([corners]) + "z", "#eef3f2", stroke="#35688c", stroke_width=1.6),
        text(box.heading, (x, y - 41 * box.size), font_size=13, font_weight="bold", fill="#174a7c", **halo),
    ]
    columns = max(2, math.ceil(math.sqrt(len(box.pieces))))
    rows, cell = math.ceil(len(box.pieces) / columns), min(42, _BOX_ROOM * box.size / columns)
    for number, piece in enumerate(box.pieces):
        row, column = divmod(number, columns)
        at = x + cell * (column - (min(columns, len(box.pieces)) - 1) / 2), y + cell * (row - (rows - 1) / 2)
        drawn.append(_placed(art, piece, at, cell / 42))
    return "".join(drawn)


def face_svg(art: MapArt, piece: Piece, paint: Paint | None = None) -> str:
    """One counter, around the origin. `paint` replaces its faction's colours."""
    colour = art.faction_colour(piece.faction)
    face = (_unit if piece.values else _marker)(art, piece, paint or Paint(colour, ink_on(colour)))
    shadow = element("rect", x=-19, y=-18.5, width=40.5, height=40.5, rx=3.5, fill_opacity=0.35)
    edge = element("rect", x=-20, y=-20, width=40, height=40, rx=3, fill="none", stroke=INK, stroke_width=0.8)
    return shadow + face + edge


def _placed(art: MapArt, piece: Piece, at: Point, scale: float) -> str:
    title = element("title", escape(f"{piece.name} ({piece.nation})" if piece.nation else piece.name))
    return element("g", title, face_svg(art, piece), transform=f"translate({coordinates(at)}) scale({scale:.2f})")


def _body(colour: str) -> str:
    return element("rect", x=-20, y=-20, width=40, height=40, rx=3, fill=colour)


def _band(words: str, paint: Paint, size: float) -> str:
    plate = fill(f"M-20 {20 - _BAND}h40v{_BAND - 3}q0 3 -3 3h-34q-3 0 -3 -3z", paint.ground)
    return plate + text(words, (0, 18), font_size=size, font_weight="bold", fill=paint.ink)


def _unit(art: MapArt, unit: Piece, paint: Paint) -> str:
    body = art.nation_colours.get(unit.nation, art.faction_colour(unit.faction))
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
            symbol,
            element("g", *pips, text(name, (0, -12), font_size=min(6.2, 62 / max(1, len(name)))), fill=ink),
            _band(unit.values, Paint(PAPER, paint.ground) if unit.light else paint, min(11, 58 / len(unit.values))),
        ]
    )


def _marker(art: MapArt, marker: Piece, paint: Paint) -> str:
    if marker.symbol == "marker":
        return _body(paint.ground) + _wording(f"{marker.name} {marker.caption}", paint.ink)
    shape = _MARKER_SHAPES.get(marker.symbol, _WARNING)
    if marker.symbol in _PLAIN:
        gilded = marker.symbol == "blitz" and paint.ink != INK
        return _body(paint.ground) + fill(shape, "#ffd75e" if gilded else paint.ink)
    body = art.nation_colours.get(marker.nation, art.faction_colour(marker.faction))
    caption = marker.caption or _CAPTIONS.get(marker.symbol, marker.symbol.upper())
    picture = fill(shape, ink_on(body), transform="translate(0 -6) scale(0.76)")
    return _body(body) + picture + _band(caption, paint, min(10, 50 / len(caption)))


def _wording(words: str, ink: str) -> str:
    """A marker that is only its name."""
    lines = textwrap.wrap(words, 9, break_long_words=False, max_lines=4, placeholder="")
    size = min(10, 54 / max(map(len, lines), default=1), 34 / max(1, len(lines)))
    rows = (text(line, (0, 1.1 * size * (row - len(lines) / 2 + 0.82))) for row, line in enumerate(lines))
    return element("g", *rows, font_size=size, font_weight="bold", fill=ink)


def _short(name: str, room: int = 13) -> str:
    """As many of a name's first words as fit on a counter."""
    words = name.split()
    if len(name) > room and len(words) > 2 and words[:2] == ["Army", "Group"]:
        words = ["AG", *words[2:]]
    while len(words) > 1 and len(" ".join(words)) > room:
        words.pop()
    return " ".join(words)[:room]
