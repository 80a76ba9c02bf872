"""Coast, lakes, terrain, rivers and mountains, and the front between the two countries."""

from collections.abc import Iterator
from functools import cache

from ..grid import GRID, hex_index
from .chance import Chance
from .land import HEX, ROUGH, Edge, Land, around, cheapest_way, distance, edge, spread
from .plan import Plan

SOUTH_WEST = hex_index("e2001")
ROW = 7  # the distance between rows, where neighbours are HEX apart
# Percent of the land under hills, forest, swamp and desert, and the chance of each mountain range.
LANDSCAPES = (
    (6, 12, 3, 0, 15),  # plains
    (8, 28, 4, 0, 25),  # woodland
    (24, 12, 0, 0, 90),  # highlands
    (4, 16, 14, 0, 0),  # marshes
    (16, 3, 0, 35, 55),  # dry country
)


def shape_land(plan: Plan, chance: Chance, test: bool) -> Land:
    has_coast = chance.percent(40)
    land = _sheet(plan, chance, has_coast)
    height, damp = _noise(land, chance), _noise(land, chance)
    dry = _flood(land, plan, chance, height, has_coast)
    _draw_front(land, plan, chance, dry)
    hills, forest, swamp, desert, mountains = chance.pick(LANDSCAPES)
    land.terrain = {hex_: "clear" if hex_ in land.owner else "sea" for hex_ in land.depth}
    _cover(land, "hills", hills, height)
    _cover(land, "swamp", swamp, {hex_: damp[hex_] - 2 * height[hex_] for hex_ in dry})
    _cover(land, "forest", forest, damp)
    _cover(land, "desert", desert, {hex_: -damp[hex_] for hex_ in dry})
    _mark_series(land, damp, test)

    if plan.battle.river:
        for hex_ in land.front(plan.attacker):
            across = [other for other in land.neighbours(hex_) if land.owner[other] == plan.defender]
            land.barriers |= {edge(hex_, other): "river" for other in across}
    for _ in range(plan.size.scale - plan.battle.river + chance.below(2)):
        _run_river(land, plan, chance, height)
    for _ in range(plan.size.scale):
        if chance.percent(mountains):
            _raise_range(land, plan, chance, height)
    return land


def _sheet(plan: Plan, chance: Chance, has_coast: bool) -> Land:
    """A rectangle of hexes, which the attacker crosses in one of the four directions."""
    deep, wide = chance.between(*plan.size.depth), chance.between(*plan.size.width) + 2 * has_coast
    sideways, backward, mirrored = chance.percent(60), chance.percent(50), chance.percent(50)
    rows, columns = (wide, deep) if sideways else (deep, wide)
    land = Land({}, {})
    for row in range(rows):
        for column in range(columns):
            x, y = HEX * column + HEX // 2 * (row % 2), ROW * row
            across = (x, HEX * (columns - 1) + HEX // 2 - x), (y, ROW * (rows - 1) - y)
            hex_ = SOUTH_WEST + row * len(GRID.columns) + column
            land.depth[hex_], land.flank[hex_] = across[not sideways][backward], across[sideways][mirrored]
    return land


def _noise(land: Land, chance: Chance) -> dict[int, int]:
    """Values of about -1000 to 1000 that change little from a hex to the next."""
    values = {hex_: chance.between(-3000, 3000) for hex_ in land.depth}
    for _ in range(2):
        values = {h: (2 * own + sum(values.get(other, 0) for other in around(h))) // 8 for h, own in values.items()}
    return values


def _wave(chance: Chance, length: int, swing: int) -> list[int]:
    """A line that wanders up to `swing` to either side, at every point from 0 to `length`."""
    span = 3 * HEX
    knots = [chance.between(-swing, swing) for _ in range(length // span + 2)]
    return [
        (knots[at // span] * (span - at % span) + knots[at // span + 1] * (at % span)) // span
        for at in range(length + 1)
    ]


def _flood(land: Land, plan: Plan, chance: Chance, height: dict[int, int], has_coast: bool) -> list[int]:
    """The hexes that stay dry, which are all connected."""
    shore = _wave(chance, max(land.depth.values()), HEX + 2)
    dry = {h: None for h in land.depth if not has_coast or land.flank[h] > 3 * HEX // 2 + shore[land.depth[h]]}
    for _ in range(chance.below(plan.size.scale + 1 - has_coast)):
        inland = [hex_ for hex_ in dry if all(other in dry for other in around(hex_))]
        lowest = chance.pick(sorted(inland, key=height.__getitem__)[: len(inland) // 4 + 1])
        for hex_ in [lowest, *sorted(around(lowest), key=height.__getitem__)][: chance.between(1, plan.size.scale)]:
            del dry[hex_]
    return _largest_piece(list(dry))


def _largest_piece(hexes: list[int]) -> list[int]:
    left, pieces = dict.fromkeys(hexes), []
    while left:
        piece = [h for h, _, _ in spread([next(iter(left))], lambda h: ((to, 1) for to in around(h) if to in left))]
        pieces.append(sorted(piece))
        for hex_ in piece:
            del left[hex_]
    return max(pieces, key=len)


def _draw_front(land: Land, plan: Plan, chance: Chance, dry: list[int]) -> None:
    deep, battle = max(land.depth.values()), plan.battle
    near, far = min(land.flank[hex_] for hex_ in dry), max(land.flank[hex_] for hex_ in dry)
    line = deep * (50 if battle.meeting else 55 if battle.salient else 36) // 100
    wave = _wave(chance, far, HEX // 2 + 2 * plan.size.scale)
    tip, reach = near + (far - near) * chance.between(40, 60) // 100, (far - near) * 2 // 5

    def is_attackers(hex_: int) -> bool:
        flank = land.flank[hex_]
        bulge = min(reach, 3 * max(0, reach - abs(flank - tip)) // 2) * deep // (4 * reach) if battle.salient else 0
        return land.depth[hex_] < max(2 * HEX, line + wave[flank] - bulge)

    # A lake or a bay may cut a corner off one country, and then it goes to the other.
    attackers = set(_largest_piece([hex_ for hex_ in dry if is_attackers(hex_)]))
    defenders = set(_largest_piece([hex_ for hex_ in dry if hex_ not in attackers]))
    land.owner = {hex_: plan.defender if hex_ in defenders else plan.attacker for hex_ in dry}


def _cover(land: Land, terrain: str, percent: int, suitability: dict[int, int]) -> None:
    clear = sorted((h for h in land.owner if land.terrain[h] == "clear"), key=lambda hex_: -suitability[hex_])
    land.terrain |= dict.fromkeys(clear[: len(land.owner) * percent // 100], terrain)


def _mark_series(land: Land, damp: dict[int, int], test: bool) -> None:
    """A test map has an odd number of rough hexes and a training map an even one, so no map can be both."""
    if sum(terrain in ROUGH for terrain in land.terrain.values()) % 2 != test:
        land.terrain[max((h for h in land.owner if land.terrain[h] == "clear"), key=damp.__getitem__)] = "forest"


@cache
def _corners(side: Edge) -> list[int]:
    """The hexes at the two ends of a hexside."""
    return [hex_ for hex_ in around(side[0]) if hex_ in around(side[1])]


def _onward(land: Land, side: Edge) -> Iterator[Edge]:
    """The hexsides on land that share an end with one."""
    return (edge(own, corner) for corner in _corners(side) if corner in land.owner for own in side)


def _sides(land: Land) -> list[Edge]:
    return [(hex_, other) for hex_ in land.owner for other in land.neighbours(hex_) if hex_ < other]


def _run_river(land: Land, plan: Plan, chance: Chance, height: dict[int, int]) -> None:
    """From a spring on high ground, down the valleys to the sea, the edge of the map or another river."""
    wet = land.steps_from((hex_ for side in land.barriers for hex_ in side), 1)
    springs = [side for side in _sides(land) if side[0] not in wet and side[1] not in wet]
    if not springs:
        return
    springs.sort(key=lambda side: -height[side[0]] - height[side[1]])
    spring = chance.pick(springs[: len(springs) // 4 + 1])
    length = 2 + 2 * plan.size.scale

    def downhill(side: Edge) -> Iterator[tuple[Edge, int]]:
        return ((to, max(100, 1200 + height[to[0]] + height[to[1]])) for to in _onward(land, side))

    def is_mouth(side: Edge) -> bool:
        at_shore = any(corner not in land.owner for corner in _corners(side))
        joins = any(other in land.barriers for other in _onward(land, side))
        return joins or (at_shore and distance(side[0], spring[0]) >= length)

    land.barriers |= dict.fromkeys(cheapest_way([spring], downhill, is_mouth), "river")


def _raise_range(land: Land, plan: Plan, chance: Chance, height: dict[int, int]) -> None:
    """From a hill, along the highest ground."""
    free = [side for side in _sides(land) if side not in land.barriers]
    peaks = [side for side in free if land.terrain[side[0]] == land.terrain[side[1]] == "hills"]
    if not peaks:
        return
    peak, length = chance.pick(peaks), chance.between(2, 1 + plan.size.scale)

    def uphill(side: Edge) -> Iterator[tuple[Edge, int]]:
        sides = (to for to in _onward(land, side) if to not in land.barriers)
        return ((to, max(100, 2000 - height[to[0]] - height[to[1]])) for to in sides)

    ridge = cheapest_way([peak], uphill, lambda side: distance(side[0], peak[0]) >= length)
    land.barriers |= dict.fromkeys(ridge, "mountain")
