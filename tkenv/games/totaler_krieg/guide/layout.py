"""Where the page draws what is not a hex: the Off-Map Boxes, the Naval Zones' boxes and the Strategic Warfare Box."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tkenv.games.totaler_krieg.pack.names import OFF_MAP, ZONE_BOXES
from tkenv.games.totaler_krieg.rules.terms import NOWHERE, ON_STATION, POOL, STRATEGIC_WARFARE
from tkenv.guide import Json
from tkenv.render import geometry
from tkenv.render.geometry import HEX_WIDTH, Point

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg

UNDRAWN = frozenset({*OFF_MAP, "nowhere"} - {"strategic warfare"})
_FOREIGN_WATER = 2 * HEX_WIDTH  # how much farther a spot counts for lying outside the zone


def is_drawn(place: int) -> bool:
    return place < POOL or place == STRATEGIC_WARFARE or ON_STATION <= place < NOWHERE


def seat_of(rules: "TotalerKrieg", area: int) -> str | None:
    """The hex that stands for an area: its Capital, or else a City or any hex of it."""
    capital, gazetteer = rules.board.countries[area].capital, rules.gazetteer
    hexes = [capital] * (capital != NOWHERE) + gazetteer.cities[area] + gazetteer.hexes[area]
    return rules.names.places[hexes[0]] if hexes else None


def _middle(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


class _Room:
    """Spots for a row of three boxes: in the open sea, where no Beachhead can go, and around the map's edge."""

    def __init__(self, rules: "TotalerKrieg") -> None:
        art, hexes = rules.art, rules.board.hexes
        self.centres = {hex_: geometry.centre(art.grid, hex_) for hex_ in art.tiles}
        offshore = {
            at: hexes[hex_].zones
            for hex_, at in self.centres.items()
            if not hexes[hex_].land and not any(hexes[side.to].land for side in hexes[hex_].sides)
        }
        self.at_sea = {
            (x, y): zones
            for (x, y), zones in offshore.items()
            if (x - HEX_WIDTH, y) in offshore and (x + HEX_WIDTH, y) in offshore
        }
        left, top, width, height = geometry.window(art.grid, art.tiles)
        self.corner = (left, top)
        self.margin: list[Point] = [
            *((x, y) for x in range(left + 90, left + max(width, 900), 110) for y in (top - 70, top + height + 70)),
            *((x, y) for x in (left - 110, left + width + 110) for y in range(top + 60, top + max(height, 900), 65)),
        ]
        self.taken: list[Point] = []

    def take(self, near: Point, zone: int | None = None) -> Point:
        spots = dict.fromkeys(self.margin, 0) | (self.at_sea if zone is not None else {})
        free = [(x, y) for x, y in spots if all(abs(x - a) > 200 or abs(y - b) > 120 for a, b in self.taken)]
        bit = 0 if zone is None else 1 << zone
        self.taken.append(
            min(free or spots, key=lambda at: math.dist(at, near) + _FOREIGN_WATER * (not spots[at] & bit))
        )
        return self.taken[-1]


def boxes(rules: "TotalerKrieg") -> Json:
    """Entries for `MapInfo.hexes`."""
    room, board, found = _Room(rules), rules.board, {}
    waters = {
        zone: [at for hex_, at in room.centres.items() if board.hexes[hex_].zones >> index & 1] or [room.corner]
        for index, zone in enumerate(rules.names.zones)
    }
    for zone in sorted(waters, key=lambda zone: len(waters[zone])):  # the narrow seas have the least choice
        x, y = room.take(_middle(waters[zone]), rules.names.zones.index(zone))
        for offset, box in enumerate(ZONE_BOXES, -1):
            heading = {"heading": zone} if offset == 0 else {}
            found[f"{zone} {box}"] = {
                "x": x + offset * HEX_WIDTH,
                "y": y,
                "label": f"{zone}: {box}",
                "box": box,
            } | heading
    for name, spec in rules.pack.map.boxes.items():
        beside = [room.centres[rules.names.hex(edge)] for edge in spec.hexes]
        x, y = room.take(_middle(beside or [_middle(waters[zone]) for zone in spec.zones] or [room.corner]))
        found[name] = {"x": x, "y": y, "label": f"{name}: Off-Map Box", "box": "Off-Map", "heading": name}
    x, y = room.take(_middle(waters.get("North Atlantic", [room.corner])))
    label = "Strategic Warfare"
    return found | {"strategic warfare": {"x": x, "y": y, "label": f"{label} Box", "box": "Box", "heading": label}}
