"""The odds of a battle, as the page shows them."""

from itertools import groupby

from tkenv.engine.words import listed
from tkenv.ui import Json

from ..rules.terms import DIE
from ..view.odds import Odds, Side
from ..view.questions import SupremeView
from .words import PARTS, result_words


def column(odds: Odds) -> str:
    return f"{odds.column:+d}"


def is_rash(odds: Odds) -> bool:
    ours, theirs = odds.expected_losses
    return ours > theirs


def _side(label: str, side: Side) -> Json:
    parts = [{"reason": PARTS[part], "effect": f"{amount:+d}"} for part, amount in side.parts.items()]
    return {"label": label, "die": f"Strength {side.total}", "modifiers": parts}


def shown_odds(view: SupremeView, odds: Odds) -> Json:
    names, rows = view._rules.names, []
    for result, faces in groupby(enumerate(odds.results, 1), lambda each: each[1]):
        dice = [die for die, _ in faces]
        rolls, share = f"{dice[0]}" + f"-{dice[-1]}" * (len(dice) > 1), len(dice) / DIE
        meaning = f"on {rolls}. {result_words(*result)}"
        rows.append(
            {"table": "", "dice": rolls, "chance": share, "result": "{}/{}".format(*result), "meaning": meaning}
        )
    notes = [
        f"{whose} can still add {listed((f'{hq} (+{view.unit(hq).strength})' for hq in side.hqs_in_range), 'or')}."
        for whose, side in (("The attacker", odds.attack), ("The defender", odds.defence))
        if side.hqs_in_range
    ]
    if view.decision_kind in ("attack", "commit air", "air target"):
        notes.append("Air support is settled after all attacks are declared, and modifies the die (13.2.2).")
    origin = f"From {names.in_sentence(odds.origin)}" if odds.origin else "From the air"
    return {
        "title": f"Attack on {names.describe(odds.hex)}",
        "attack": odds.attack.total,
        "defence": odds.defence.total,
        "base_column": "",
        "column": column(odds),
        "sides": [_side(origin, odds.attack), _side("Defender", odds.defence)],
        "shifts": [{"reason": f"On the die: {why}", "columns": by, "rule": ""} for why, by in odds.modifiers.items()],
        "outcomes": rows,
        "notes": notes,
    }
