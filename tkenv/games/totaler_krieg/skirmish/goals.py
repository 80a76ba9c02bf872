"""The objectives, and a par that makes a contest of them.

Par is the number of points that the Axis can expect between two `scripted-v1` agents. It is estimated, not played out:
each objective's chance of changing hands is a weighted sum of its `Outlook`, squashed.
"""

from math import isqrt
from typing import NamedTuple

from . import weights
from .armies import ROSTERS, Army, factors
from .chance import Chance
from .land import Land, edge
from .plan import COUNTRIES, ENEMY, Plan
from .towns import objectives_in, supplied_hexes

ONE = 1000  # chances, weights and offsets are in thousandths
SPREAD = 10 * ONE  # the weighted sum that gives a chance of 85%


class Outlook(NamedTuple):
    """What bears on whether a raider takes a city from its holder in time. Each is of the order of ten."""

    constant: int
    scale: int
    turns: int
    foul_turns: int
    is_last_turn: int
    attacks: int
    river_line: int
    salient: int
    meeting: int
    worth: int
    behind_front: int
    raider_distance: int
    armor_distance: int
    holder_distance: int
    garrison: int
    local_share: int
    nearby_share: int
    overall_share: int
    unit_share: int
    raider_armor: int
    holder_armor: int
    holder_hqs: int
    blitz: int
    raider_air: int
    holder_air: int
    replacements: int
    obstacles: int
    approaches: int
    beyond_supply: int
    other_cities: int
    front_density: int


class Goal(NamedTuple):
    hex: int
    points: int
    turn: int  # counted from 0
    holder: str
    outlook: Outlook


def set_goals(land: Land, plan: Plan, chance: Chance, armies: dict[str, Army]) -> list[Goal]:
    """The cities nearest the front count twice: for a point half way, and for more at the end."""
    goals, last = [], plan.size.turns - 1
    for holder in (plan.defender, plan.attacker):
        raider = ENEMY[holder]
        behind, unsupplied = land.steps_from(land.front(holder)), land.steps_from(supplied_hexes(land, raider))
        cities = sorted((city for city in land.cities if land.owner[city] == holder), key=behind.__getitem__)
        for city, effort in land.efforts_to(cities[: objectives_in(plan, holder)]).items():
            worth = 3 if city == land.capitals[holder] else chance.between(1, 2)
            for points, turn in ((1, last // 2), (worth, last)):
                outlook = _outlook(land, plan, armies[raider], armies[holder], city, effort, turn)
                outlook = outlook._replace(
                    worth=5 * worth, behind_front=3 * behind[city], beyond_supply=3 * unsupplied[city]
                )
                goals.append(Goal(city, points, turn, holder, outlook))
    return goals


def _outlook(
    land: Land, plan: Plan, raider: Army, holder: Army, city: int, effort: dict[int, int], turn: int
) -> Outlook:
    def share(ours: int, theirs: int) -> int:
        return 100 * ours // (ours + theirs + 1) - 50

    def weight(army: Army, factor: int, radius: int) -> int:
        """Attack or defence factors, each counting for less the further off it is."""
        return sum(factors(kind)[factor] * max(0, radius - effort[hex_]) ** 2 for kind, hex_ in army.units)

    def fast(army: Army) -> list[tuple[int, int]]:
        return [(factors(kind)[0], hex_) for kind, hex_ in army.units if factors(kind)[2] > 3]

    scale, battle = plan.size.scale, plan.battle
    nearest = min(effort[hex_] for _, hex_ in raider.units)
    first = int(raider.faction == "axis" and plan.attacker == "soviet")  # it misses the first turn
    neighbours = land.neighbours(city)
    return Outlook(
        constant=10,
        scale=5 * scale,
        turns=3 * (turn + 1 - first),
        foul_turns=5 * sum(weather != "clear" for weather in plan.weather[first : turn + 1]),
        is_last_turn=10 * (turn == plan.size.turns - 1),
        attacks=10 * (raider.faction == plan.attacker),
        river_line=10 * battle.river,
        salient=10 * battle.salient,
        meeting=10 * battle.meeting,
        worth=0,
        behind_front=0,
        raider_distance=3 * nearest,
        armor_distance=2 * min((effort[hex_] for _, hex_ in fast(raider)), default=12),
        holder_distance=3 * min(effort[hex_] for _, hex_ in holder.units),
        garrison=3 * sum(factors(kind)[1] for kind, hex_ in holder.units if hex_ == city),
        local_share=share(weight(raider, 0, nearest + 3), weight(holder, 1, nearest + 3)),
        nearby_share=share(weight(raider, 0, nearest + 8), weight(holder, 1, nearest + 8)),
        overall_share=share(raider.attack, holder.defence),
        unit_share=share(len(raider.units), len(holder.units)),
        raider_armor=sum(attack for attack, _ in fast(raider)) // scale,
        holder_armor=2 * sum(attack for attack, _ in fast(holder)) // scale,
        holder_hqs=10 * sum(kind == ROSTERS[holder.faction].hq for kind, _ in holder.units) // scale,
        blitz=3 * sum(raider.blitz[: turn + 1]) // scale,
        raider_air=10 * raider.pool[ROSTERS[raider.faction].air] // scale,
        holder_air=10 * holder.pool[ROSTERS[holder.faction].air] // scale,
        replacements=5 * holder.replacements * turn // scale,
        obstacles=3 * sum(edge(hex_, city) in land.barriers for hex_ in neighbours),
        approaches=2 * len(neighbours),
        beyond_supply=0,
        other_cities=4 * sum(0 < effort[other] <= 3 for other in land.cities if land.owner[other] == holder.faction),
        front_density=4 * holder.defence // len(land.front(holder.faction)),
    )


def chance_to_fall(goal: Goal) -> int:
    raider = list(COUNTRIES).index(ENEMY[goal.holder])
    pressure: int = sum(weights.RAIDS[name][raider] * value for name, value in goal.outlook._asdict().items())
    return (ONE + ONE * pressure // isqrt(pressure**2 + SPREAD**2)) // 2


def par(plan: Plan, goals: list[Goal]) -> float:
    """It ends in a half, so that no game is drawn, and each side can win."""
    expected = weights.OFFSETS[plan.size.name][plan.attacker]
    for goal in goals:
        expected += goal.points * (chance_to_fall(goal) if goal.holder == "soviet" else ONE - chance_to_fall(goal))
    at_start = sum(goal.points for goal in goals if goal.holder == "axis")
    least, most = 0, sum(goal.points for goal in goals) - 1
    if not plan.battle.meeting:  # an attacker that stays put must lose
        least, most = (at_start, most) if plan.attacker == "axis" else (least, at_start - 1)
    return min(max(expected // ONE, least), most) + 0.5
