"""Cities, their names, and the railways and roads between them."""

from collections.abc import Iterator
from itertools import pairwise

from .chance import Chance
from .land import Land, around, cheapest_way, distance, edge, spread
from .plan import COUNTRIES, ENEMY, Plan

_STEMS = {
    "axis": "Aller Birn Dorn Eber Falk Gelm Harl Isen Kalm Lorn Mald Norn Orl Pell Rall Sall Tann Uhl Varn Wend Zell",
    "soviet": "Bel Cher Dub Gor Yel Kal Lud Mir Nev Ozer Pol Rud Sos Tor Ust Vel Yar Zor Bor Kras Lip Svet",
}
_ENDINGS = {
    "axis": "au bruck burg feld furt hagen heim itz stadt stein walde",
    "soviet": "ansk avl ensk evka ichi ino itsa ograd opol ovets yany",
}


def has_room(land: Land, plan: Plan) -> bool:
    """Whether the sea and the front have left each country enough of a rear."""
    return all(len(_safe(land, faction)) >= 7 * plan.size.scale for faction in COUNTRIES)


def can_deploy(land: Land, plan: Plan) -> bool:
    return all(len(supplied_hexes(land, faction)) >= 8 * plan.size.scale for faction in COUNTRIES)


def settle(land: Land, plan: Plan, chance: Chance) -> None:
    for faction in COUNTRIES:
        _found_cities(land, plan, chance, faction)
    _lay_railways(land, plan)
    for faction in COUNTRIES:
        _lay_supply_roads(land, faction)


def objectives_in(plan: Plan, faction: str) -> int:
    """How many of the objectives a faction holds at the start."""
    total = plan.size.objectives
    attackers = total // 2 if plan.battle.meeting else total // 4
    return attackers if faction == plan.attacker else total - attackers


def _drawback(land: Land, hex_: int) -> int:
    on_rim = any(other not in land.terrain for other in around(hex_))
    return 3 * on_rim + (land.terrain[hex_] != "clear") + (land.terrain[hex_] == "swamp")


def _found_cities(land: Land, plan: Plan, chance: Chance, faction: str) -> None:
    """A capital in the rear, the objectives nearer the front, and a few more wherever there is room."""
    behind, home = land.steps_from(land.front(faction)), chance.shuffled(land.home(faction))
    rear = max(behind[hex_] for hex_ in home)
    stems, endings = chance.shuffled(_STEMS[faction].split()), _ENDINGS[faction].split()

    drawback = {hex_: _drawback(land, hex_) for hex_ in home}
    crowding = (1000, 30, 2 if plan.size.scale > 1 else 0, 0)  # by the distance to the nearest city

    def found(least: int, most: int) -> int:
        """In a hex that lies so far behind the front, and apart from the other cities, as nearly as can be."""
        apart = land.steps_from(land.cities, 2)

        def fault(hex_: int) -> int:
            astray = max(0, least - behind[hex_], behind[hex_] - most)
            return crowding[apart.get(hex_, 3)] + drawback[hex_] + 3 * astray

        site = min(home, key=fault)
        land.cities[site] = stems.pop() + chance.pick(endings)
        return site

    land.capitals[faction] = found(max(rear - 1, 1), rear)
    count = objectives_in(plan, faction)
    depth = plan.size.scale + (0 if plan.battle.meeting else 1)
    for number in range(count):
        target = 1 if faction == plan.attacker and not plan.battle.meeting else number * (depth + 1) // count
        found(target, target + (number > 0))
    for _ in range(plan.size.scale - 1):
        found(2, rear)


def _lay(land: Land, way: list[int], kind: str) -> None:
    for here, there in pairwise(way):
        land.routes.setdefault(edge(here, there), kind)


def _lay_railways(land: Land, plan: Plan) -> None:
    """Each country's cities are joined to its capital. A few lines cross the front, and roads cut the worst detours."""

    def survey(start: int, goal: int, within: str | None = None) -> list[int]:
        def links(here: int) -> Iterator[tuple[int, int]]:
            for there in land.neighbours(here):
                if within in (None, land.owner[there]):
                    yield there, 2 if edge(here, there) in land.routes else 2 + land.effort(here, there)

        return cheapest_way([start], links, goal.__eq__)

    def apart(pair: tuple[int, int]) -> int:
        return distance(*pair)

    cities = {faction: [city for city in land.cities if land.owner[city] == faction] for faction in COUNTRIES}
    for faction, own in cities.items():
        joined = [land.capitals[faction]]
        while pairs := [(old, new) for old in joined for new in own if new not in joined]:
            old, new = min(pairs, key=apart)
            _lay(land, survey(old, new, faction), "rail")
            joined.append(new)

    crossings = [(ours, theirs) for ours in cities[plan.attacker] for theirs in cities[plan.defender]]
    for _ in range(plan.size.scale):
        ours, theirs = min(crossings, key=apart)
        _lay(land, survey(ours, theirs), "rail")
        crossings = [pair for pair in crossings if pair[0] != ours and pair[1] != theirs]

    for city in land.cities:
        for other in land.cities:
            if (
                city < other
                and (direct := distance(city, other)) <= 4
                and _by_route(land, city, other) > 2 * direct + 1
            ):
                _lay(land, survey(city, other), "road")


def _by_route(land: Land, city: int, other: int) -> int:
    found = spread([city], lambda here: ((to, 1) for to in around(here) if edge(here, to) in land.routes))
    return next(cost for hex_, cost, _ in found if hex_ == other)


def _network(land: Land, faction: str, safe: set[int]) -> list[int]:
    """The hexes from which a line runs home through these: along one stretch of road, and then by rail (10.2)."""
    hexes = [city for city in land.cities if city in safe and land.owner[city] == faction]
    for kind in ("rail", "road"):

        def links(here: int, kind: str = kind) -> Iterator[tuple[int, int]]:
            return ((to, 1) for to in around(here) if to in safe and land.routes.get(edge(here, to)) == kind)

        hexes = [hex_ for hex_, _, _ in spread(hexes, links)]
    return hexes


def _safe(land: Land, faction: str) -> set[int]:
    """The hexes of a country that no enemy Zone of Control can reach at the start."""
    return set(land.home(faction)) - set(land.front(faction))


def supplied_hexes(land: Land, faction: str) -> list[int]:
    """Where a unit is in supply at the start, however the enemy sets up."""
    safe = _safe(land, faction)
    near = {other for hex_ in _network(land, faction, safe) for other in (hex_, *around(hex_)) if other in safe}
    return [hex_ for hex_ in land.home(faction) if hex_ in near or not near.isdisjoint(around(hex_))]


def _lay_supply_roads(land: Land, faction: str) -> None:
    """Roads to the stretches of the front that no railway serves, and on to the enemy's network."""
    safe, theirs = _safe(land, faction), set(_network(land, ENEMY[faction], _safe(land, ENEMY[faction])))

    def onward(here: int) -> Iterator[tuple[int, int]]:
        return ((to, land.effort(here, to)) for to in land.neighbours(here))

    def links(here: int) -> Iterator[tuple[int, int]]:
        open_ = (to for to in around(here) if to in safe and edge(here, to) not in land.routes)
        return ((to, land.effort(here, to)) for to in open_)

    supplied = supplied_hexes(land, faction)
    for hex_ in land.front(faction):
        if hex_ not in supplied:
            goals = {other for near in around(hex_) if near in safe for other in around(near)}
            way = cheapest_way(_network(land, faction, safe), links, goals.__contains__)
            _lay(land, way, "road")
            _lay(land, cheapest_way(way[:1], onward, theirs.__contains__), "road")
            supplied = supplied_hexes(land, faction)
