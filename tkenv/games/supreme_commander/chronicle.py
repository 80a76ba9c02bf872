"""What `tk balance` reports of its wars."""

import math

from tkenv.kit import FALLEN, Chronicle

from .pack.ruleset import SupremeCommander
from .rules.lands import NATIONS
from .rules.state import State
from .rules.terms import FACTION_NAMES, Status


def _countries(rules: SupremeCommander, state: State) -> dict[str, str]:
    return {
        name: FALLEN if nation.status == Status.CONQUERED or nation.faction < 0 else FACTION_NAMES[nation.faction]
        for name, nation in zip(NATIONS, state.nations, strict=False)
        if nation.status >= Status.ACTIVE
    }


def _threshold(rules: SupremeCommander, score: float) -> str:
    """A margin counts the Victory Locations beyond those that draw."""
    victory = rules.spec.victory
    if victory.goals:
        return "Name fewer victory.goals." if score < 0 else "Name more victory.goals."
    least = math.floor(score) + (victory.axis_least if score > 0 else victory.allied_most + 2)
    if least < 1:
        return "No threshold is low enough, since the Axis is usually left with no Victory Location."
    return f"Set victory.axis_least to {least}, and victory.allied_most to {least - 1}."


CHRONICLE = Chronicle(
    _countries, ("declare war", "diplomacy", "research", "annex", "choose course"), _threshold, holds_every_hex=True
)
