"""Where the page draws what is not a hex: the Off-Map Boxes, the Naval Zones' boxes and the Strategic Warfare Box."""

import math
from collections.abc import Iterable
from itertools import combinations
from typing import TYPE_CHECKING

from tkenv.render import geometry
from tkenv.render.geometry import HEX_WIDTH, Point
from tkenv.ui import Json

from ..pack.names import OFF_MAP, ZONE_BOXES
from ..rules.numbering import NOWHERE, ON_STATION, POOL, STRATEGIC_WARFARE

if TYPE_CHECKING:
    from ..pack.ruleset import TotalerKrieg

UNDRAWN = frozenset({*OFF_MAP, "nowhere"} - {"strategic warfare"})
SMALL = 0.6  # of a box in a narrow sea
Spot = tuple[Point, ...]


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
    """Spots for three boxes: in the open sea, where no Beachhead can go, and around the map's edge."""

    def __init__(self, rules: "TotalerKrieg") -> None:
        art, hexes = rules.art, rules.board.hexes
        self.centres = {hex_: geometry.centre(art.grid, hex_) for hex_ in art.tiles}
        offshore = [hex_ for hex_ in art.tiles if not any(hexes[side.to].land for side in hexes[hex_].sides)]
        offshore = [hex_ for hex_ in offshore if not hexes[hex_].land]
        self.at_sea = {
            tuple(sorted(self.centres[each] for each in (hex_, *pair))): hexes[hex_].zones
            for hex_ in offshore
            for pair in combinations([side.to for side in hexes[hex_].sides if side.to in offshore], 2)
        }
        waters = {hex_ for hex_ in art.tiles if not hexes[hex_].land}
        self.waters = {hex_: hexes[hex_].zones for hex_ in waters}
        self.beside = {hex_: [side.to for side in hexes[hex_].sides if side.to in waters] for hex_ in waters}
        left, top, width, height = geometry.window(art.grid, art.tiles)
        self.corner = (left, top)
        edge = [
            *((x, y) for x in range(left + 90, left + max(width, 900), 110) for y in (top - 70, top + height + 70)),
            *((x, y) for x in (left - 100, left + width + 100) for y in range(top + 60, top + max(height, 900), 65)),
        ]
        self.margin: list[Spot] = [((x - HEX_WIDTH, y), (x, y), (x + HEX_WIDTH, y)) for x, y in edge]
        self.lettering = [geometry.project(label.x, label.y) for label in art.labels if label.kind == "sea"]
        self.taken: list[Point] = []

    def take(self, near: Point, zone: int | None = None) -> Spot:
        def cost(spot: Spot) -> float:
            x, y = _middle(spot)
            foreign = zone is not None and not self.at_sea.get(spot, 0) >> zone & 1
            bent = len({y for _, y in spot}) > 1
            hides = any(abs(x - a) < 190 and -50 < y - b < 70 for a, b in self.lettering)
            crowds = any(abs(x - a) < 200 and abs(y - b) < 120 for a, b in self.taken)
            return math.dist((x, y), near) / HEX_WIDTH + 8 * foreign + 3 * bent + 2 * hides + 100 * crowds

        spot = min([*self.margin, *(self.at_sea if zone is not None else ())], key=cost)
        self.taken.append(_middle(spot))
        return spot

    def take_corners(self, near: Point, zone: int) -> Spot:
        """Three corners of the zone's most open hex, which leave its centre free for a Beachhead."""

        def cost(hex_: int) -> float:
            return math.dist(self.centres[hex_], near) / HEX_WIDTH - 3 * len(self.beside[hex_])

        x, y = self.centres[min((hex_ for hex_, zones in self.waters.items() if zones >> zone & 1), key=cost)]
        self.taken.append((x, y))
        return (
            (x - HEX_WIDTH / 2, y + HEX_WIDTH * 0.29),
            (x, y - HEX_WIDTH * 0.58),
            (x + HEX_WIDTH / 2, y + HEX_WIDTH * 0.29),
        )


def _box(at: Point, label: str, inside: str, heading: str | None) -> Json:
    return {"x": at[0], "y": at[1], "label": label, "box": inside} | ({"heading": heading} if heading else {})


def boxes(rules: "TotalerKrieg") -> Json:
    """Entries for `MapInfo.hexes`."""
    room, board, found = _Room(rules), rules.board, {}
    waters = {
        zone: [at for hex_, at in room.centres.items() if board.hexes[hex_].zones >> index & 1] or [room.corner]
        for index, zone in enumerate(rules.names.zones)
    }
    for zone in sorted(waters, key=lambda zone: len(waters[zone])):  # the narrow seas have the least choice
        number = rules.names.zones.index(zone)
        spot = room.take(_middle(waters[zone]), number)
        is_narrow = not room.at_sea.get(spot, 0) >> number & 1 and any(z >> number & 1 for z in room.waters.values())
        if is_narrow:
            room.taken.pop()
            spot = room.take_corners(_middle(waters[zone]), number)
        highest = min((spot[1], *spot), key=lambda at: at[1])
        for at, box in zip(spot, ZONE_BOXES, strict=True):
            found[f"{zone} {box}"] = _box(at, f"{zone}: {box} Box", box, zone if at == highest else None)
            found[f"{zone} {box}"] |= {"size": SMALL} if is_narrow else {}
        for faction in (name for name, zones in rules.pack.scenario.convoys.items() if zone in zones):
            found[f"{zone} Convoys"]["label"] += f", with an inherent {faction.title()} Supply Convoy"
    for name, spec in rules.pack.map.boxes.items():
        beside = [room.centres[rules.names.hex(edge)] for edge in spec.hexes]
        spot = room.take(_middle(beside or [_middle(waters[zone]) for zone in spec.zones] or [room.corner]))
        found[name] = _box(spot[1], f"{name}: Off-Map Box", "Off-Map", name)
    spot = room.take(_middle(waters.get("North Atlantic", [room.corner])))
    return found | {"strategic warfare": _box(spot[1], "Strategic Warfare Box", "Box", "Strategic Warfare")}
