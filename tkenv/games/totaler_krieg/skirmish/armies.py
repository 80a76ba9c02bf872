"""The two armies: what they have, where it stands, and what they receive."""

from collections import Counter as Tally
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from ..pack.files import shipped_counters
from .chance import Chance
from .land import Land, distance
from .plan import Plan
from .towns import supplied_hexes

MOST_UNITS, MOST_STEPS = 3, 6  # in a hex (9.1)
RUSSIAN_MASS = 30  # percent more for a Soviet attacker, whose units are slower and defend less well


class Kind(NamedTuple):
    counter: str
    steps: int = 1


class Roster(NamedTuple):
    """A kind that is listed twice is drawn twice as often."""

    line: tuple[Kind, ...]
    assault: tuple[Kind, ...]
    armor: tuple[Kind, ...]  # armies
    tanks: Kind  # a corps
    corps: Kind  # can become a detachment
    hq: Kind
    infantry: Kind
    air: Kind


ROSTERS = {
    "axis": Roster(
        line=(Kind("german-infantry", 2), Kind("german-infantry"), Kind("german-infantry"), Kind("german-army", 2)),
        assault=(Kind("german-infantry", 2), Kind("german-infantry", 2), Kind("german-army", 3), Kind("german-armor")),
        armor=(Kind("german-panzer-army", 2), Kind("german-panzer-army", 3)),
        tanks=Kind("german-armor"),
        corps=Kind("german-infantry-detachment"),
        hq=Kind("german-hq", 2),
        infantry=Kind("german-infantry"),
        air=Kind("german-air"),
    ),
    "soviet": Roster(
        line=(*[Kind("russian-infantry", 2)] * 3, Kind("russian-infantry"), Kind("russian-guards", 2)),
        assault=(
            Kind("russian-guards", 2),
            Kind("russian-shock", 2),
            Kind("russian-infantry", 2),
            Kind("russian-guards-tank"),
        ),
        armor=(Kind("russian-tank-army", 2), Kind("russian-tank-army", 3)),
        tanks=Kind("russian-guards-tank"),
        corps=Kind("russian-infantry-detachment"),
        hq=Kind("russian-hq", 2),
        infantry=Kind("russian-infantry"),
        air=Kind("russian-air"),
    ),
}


@cache
def factors(kind: Kind) -> tuple[int, int, int]:
    """Attack, defence and movement."""
    face = next(face for face in shipped_counters()[kind.counter].faces if face.steps == kind.steps)
    attack, defence, movement = map(int, (face.values or "0-0-0").split("-"))
    return attack, defence, movement


@dataclass
class Army:
    faction: str
    sites: list[int]  # where it may set up
    units: list[tuple[Kind, int]] = field(default_factory=list)  # each with its hex
    pool: Tally[Kind] = field(default_factory=Tally)
    blitz: list[int] = field(default_factory=list)  # markers, in each turn
    replacements: int = 0  # infantry steps at the end of each of its turns

    @property
    def attack(self) -> int:
        return sum(factors(kind)[0] for kind, _ in self.units)

    @property
    def defence(self) -> int:
        return sum(factors(kind)[1] for kind, _ in self.units)

    def deploy(self, kind: Kind, near: int, among: list[int] | None = None) -> None:
        """In the nearest hex that has room for it, or one of `among` unless that is two hexes further."""
        hq, preferred = ROSTERS[self.faction].hq, set(among or self.sites)

        def has_room(hex_: int) -> bool:
            stack = [kind, *(other for other, at in self.units if at == hex_)]
            return len(stack) <= MOST_UNITS and sum(each.steps for each in stack) <= MOST_STEPS and stack.count(hq) < 2

        ranked = sorted(self.sites, key=lambda hex_: distance(hex_, near) + 2 * (hex_ not in preferred))
        self.units.append((kind, next(filter(has_room, ranked))))


def muster(land: Land, plan: Plan, chance: Chance) -> tuple[Army, Army]:
    """The attacker's army and the defender's."""
    defender = _defender(land, plan, chance)
    superiority = chance.between(*plan.battle.superiority) + RUSSIAN_MASS * (plan.attacker == "soviet")
    attacker = _attacker(land, plan, chance, defender.defence * superiority // 100)
    scale, turns, battle = plan.size.scale, plan.size.turns, plan.battle
    first = chance.between(1, 2) if scale == 2 else (scale + 1) // 2
    attacker.blitz = [first if 2 * turn < turns else max(1, first - 1) for turn in range(turns)]
    defender.blitz = [int(battle.meeting or (battle.salient and 2 * turn >= turns)) for turn in range(turns)]
    attacker.replacements = scale // 2 if battle.meeting else scale // 3
    defender.replacements = scale // 2 if battle.meeting else chance.between(scale - 1, scale)
    for army, air in ((attacker, chance.between(scale // 2, scale)), (defender, chance.below(scale // 2 + 2))):
        roster = ROSTERS[army.faction]
        armored = sum(kind in roster.armor for kind, _ in army.units)
        army.pool.update({roster.air: air, roster.tanks: armored + 1, roster.infantry: 2 * scale})
        army.pool[roster.corps] = 1 + 2 * scale
    return attacker, defender


def _lines(land: Land, plan: Plan, chance: Chance, faction: str) -> tuple[Army, list[int], list[int]]:
    """An empty army, the hexes of its first line from flank to flank, and those of its second."""
    behind, sites = land.steps_from(land.front(faction)), chance.shuffled(supplied_hexes(land, faction))
    back = min(max(behind[hex_] for hex_ in sites) - 1, 1 + plan.size.scale // 3) if plan.battle.meeting else 0
    back = min(behind[hex_] for hex_ in sites if behind[hex_] >= back)
    first = sorted((hex_ for hex_ in sites if behind[hex_] == back), key=lambda hex_: (land.flank[hex_], hex_))
    return Army(faction, sites), first, [hex_ for hex_ in sites if behind[hex_] == back + 1]


def _evenly(line: list[int], count: int) -> list[int]:
    return [line[(2 * number + 1) * len(line) // (2 * count)] for number in range(count)]


def _defender(land: Land, plan: Plan, chance: Chance) -> Army:
    army, first, second = _lines(land, plan, chance, plan.defender)
    roster, scale, battle = ROSTERS[army.faction], plan.size.scale, plan.battle
    mobile = battle.meeting or battle.salient
    for hex_ in _evenly(first, chance.between(*plan.size.line) - scale * battle.meeting):
        army.deploy(chance.pick(roster.assault if battle.meeting else roster.line), hex_)
    for hex_ in _evenly(first, scale - 1 + (scale == 1 and chance.percent(40))):
        army.deploy(roster.hq, hex_, second)
    for hex_ in _evenly(first, scale - (not mobile and chance.percent(50))):
        army.deploy(
            roster.armor[0] if battle.meeting or (mobile and chance.percent(50)) else roster.tanks, hex_, second
        )
    cities = [city for city in chance.shuffled(land.cities) if city in army.sites]
    for city in cities[:scale]:
        army.deploy(chance.pick((roster.corps, roster.infantry)), city)
    return army


def _attacker(land: Land, plan: Plan, chance: Chance, attack: int) -> Army:
    """A screen along the front, and the rest at one or two points of main effort, up to so many attack factors."""
    army, first, second = _lines(land, plan, chance, plan.attacker)
    roster, scale = ROSTERS[army.faction], plan.size.scale
    if plan.battle.salient:
        points = _evenly(first, 4)[::3]
    else:
        points = [chance.pick(_evenly(first, 8)[part : part + 3]) for part in ((1, 4) if scale > 1 else (2,))]

    def add(kind: Kind, near: int, among: list[int]) -> None:
        if 2 * army.attack + factors(kind)[0] <= 2 * attack or len(army.units) < 3 * scale:
            army.deploy(kind, near, among)

    for number in range(scale):
        add(chance.pick(roster.armor), points[number % len(points)], first)
    for number in range(scale - 1 + (scale == 1 and chance.percent(40))):
        add(roster.hq, points[number % len(points)], second)
    for number in range(scale):
        army.deploy(roster.corps, points[number % len(points)], second)
    for hex_ in _evenly(first, 2 * scale):
        add(chance.pick(roster.assault), hex_, first)
    for number in range(5 * scale):
        add(chance.pick(roster.assault), points[number % len(points)], first)
    return army
