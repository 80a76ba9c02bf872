"""Generated maps and armies, as ordinary scenarios.

What a name generates never changes, since results cite it. A generator that makes anything else needs new names.
"""

from collections import Counter as Tally
from typing import Any, NamedTuple

from ..grid import hex_name
from ..pack.files import shipped_counters
from .armies import Army, Kind, muster
from .chance import Chance
from .goals import Goal, par, set_goals
from .land import Land
from .nature import shape_land
from .plan import COUNTRIES, SEASONAL, SIZES, Plan, draw_plan
from .towns import can_deploy, has_room, settle

VERSION = 1
_ADJECTIVES = {"axis": "German", "soviet": "Soviet"}


class Skirmish(NamedTuple):
    plan: Plan
    land: Land
    armies: dict[str, Army]
    goals: list[Goal]


def draw(family: str, index: int, test: bool) -> Skirmish:
    """The family `skirmish` takes the sizes in turn."""
    size = SIZES[family.partition("-")[2] or list(SIZES)[index % len(SIZES)]]
    chance = Chance(f"skirmish/{VERSION}/{size.name}/{'test' if test else 'train'}/{index}")
    plan = draw_plan(size, chance)
    while True:
        land = shape_land(plan, chance, test)
        if has_room(land, plan):
            settle(land, plan, chance)
            if can_deploy(land, plan):
                break
    armies = {army.faction: army for army in muster(land, plan, chance)}
    return Skirmish(plan, land, armies, set_goals(land, plan, chance, armies))


def generate(family: str, index: int, test: bool) -> dict[str, Any]:
    """A member, as the data of a scenario file."""
    plan, land, armies, goals = draw(family, index, test)
    prize = land.cities[max((goal for goal in goals if goal.holder == plan.defender), key=lambda goal: goal.points).hex]
    objectives = [
        {"hex": land.cities[goal.hex], "points": goal.points, "turn": plan.turns[goal.turn]} for goal in goals
    ]
    return {
        "format": 1,
        "game": "totaler-krieg",
        "title": plan.battle.title.format(prize),
        "description": plan.battle.story.format(COUNTRIES[plan.attacker], prize),
        "source": f"skirmish generator {VERSION}: {plan.size.name} {plan.battle.name}",
        "first_turn": plan.turns[0],
        "last_turn": plan.turns[-1],
        "start": {"faction": plan.attacker},
        "weather": dict(zip(plan.turns, plan.weather, strict=True)),
        "countries": {country: faction for faction, country in COUNTRIES.items()},
        "units": [unit for faction in COUNTRIES for unit in _units(armies[faction])],
        "schedule": [entry for faction in COUNTRIES for entry in _schedule(plan, armies[faction])],
        "victory": {"par": par(plan, goals), "objectives": objectives},
        "map": _map(land),
    }


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _units(army: Army) -> list[dict[str, Any]]:
    seen: Tally[str] = Tally()

    def named(kind: Kind) -> dict[str, Any]:
        label = shipped_counters()[kind.counter].label
        seen[label] += 1
        return {"name": f"{_ordinal(seen[label])} {_ADJECTIVES[army.faction]} {label}", "counter": kind.counter}

    on_map = [named(kind) | {"at": hex_name(hex_), "steps": kind.steps} for kind, hex_ in army.units]
    return on_map + [named(kind) for kind in army.pool.elements()]


def _schedule(plan: Plan, army: Army) -> list[dict[str, Any]]:
    entries, country = [], COUNTRIES[army.faction]
    for number, (turn, blitz) in enumerate(zip(plan.turns, army.blitz, strict=True)):
        entry: dict[str, Any] = {"faction": army.faction, "turns": [turn], "blitz": blitz}
        if army.replacements:
            entry["conditional_replacements"] = {country: {"infantry": army.replacements}}
        if number and turn.split()[0] in SEASONAL:
            entry["replacements"] = {country: {"infantry": plan.size.scale, "armor": plan.size.scale // 2}}
        entries.append(entry)
    return entries


def _map(land: Land) -> dict[str, Any]:
    hexes = {hex_: {"terrain": terrain} for hex_, terrain in land.terrain.items()}
    for hex_, faction in land.owner.items():
        hexes[hex_]["area"] = COUNTRIES[faction]
    for hex_, name in land.cities.items():
        hexes[hex_] |= {"name": name, "city": "capital" if hex_ in land.capitals.values() else "city"}
    hexsides: dict[str, list[str]] = {}
    for (a, b), kind in [*sorted(land.barriers.items()), *sorted(land.routes.items())]:
        hexsides.setdefault(kind, []).append(f"{hex_name(a)} {hex_name(b)}")
    return {
        "name": "skirmish",
        "areas": {name: {"kind": "major", "capital": hex_name(land.capitals[of])} for of, name in COUNTRIES.items()},
        "hexes": {hex_name(hex_): spec for hex_, spec in hexes.items()},
        "hexsides": hexsides,
    }
