"""A `Prospect` as the page's `Odds`: both dice with their modifiers, and the chance of each result."""

from collections.abc import Sequence

from tkenv.ui import Json

from ..pack.ruleset import UnconditionalSurrender
from ..view.prospects import Prospect, Side
from .words import meaning, reason_words, signed


def _side(side: Side) -> Json:
    lines = [{"reason": reason_words(reason), "effect": signed(amount)} for reason, amount in side.modifiers.items()]
    lines += [{"reason": reason_words(reason), "effect": "½"} for reason in side.halved]
    die = f"Die {signed(side.total)}{', ½' * bool(side.halved)}: {side.values[0]} to {side.values[-1]}"
    return {"label": side.units[0] if side.units else side.faction.title(), "die": die, "modifiers": lines}


def percent(prospect: Prospect) -> str:
    return f"{prospect.win_chance:.0%}"


def is_rash(prospect: Prospect) -> bool:
    return prospect.chances["AA"] + prospect.chances["AS"] > prospect.win_chance


def shown_odds(rules: UnconditionalSurrender, prospect: Prospect, title: str, notes: Sequence[str] = ()) -> Json:
    fight = prospect.fight
    outcomes = [
        {"table": "", "dice": "", "chance": chance, "result": result, "meaning": meaning(rules, fight, result)}
        for result, chance in reversed(prospect.chances.items())
        if chance
    ]
    found = {"title": title, "attack": prospect.attacker.total, "defence": prospect.defender.total, "shifts": []}
    sides = [_side(prospect.attacker), _side(prospect.defender)]
    return found | {
        "base_column": "",
        "column": percent(prospect),
        "sides": sides,
        "outcomes": outcomes,
        "notes": notes,
    }
