"""What `tk balance` reports of its wars."""

import math

from tkenv.kit import FALLEN, Chronicle

from .pack.ruleset import UnconditionalSurrender
from .rules.state import State
from .rules.terms import FACTION_NAMES, Status


def _countries(rules: UnconditionalSurrender, state: State) -> dict[str, str]:
    return {
        name: FALLEN if country.status == Status.CONQUERED else FACTION_NAMES[country.faction]
        for name, country in zip(rules.names.countries, state.countries, strict=False)
        if country.status >= Status.ACTIVE
    }


def _threshold(rules: UnconditionalSurrender, score: float) -> str:
    """An aim is met or not, so what can be moved is its deadline. Each turn to spare counts a half, beyond 1."""
    side, turns = rules.spec.victory.side.title(), rules.names.turns
    if (lead := score * rules.board.aim.sign) < 1:
        return f"Give the {side} a later last_turn, or a smaller aim under victory." * (lead < 0)
    last = max(rules.turns[0], rules.turns[-1] - math.floor(2 * (lead - 1)) - 1)
    return f"Set last_turn to {turns[last]}, in place of {turns[rules.turns[-1]]}."


CHRONICLE = Chronicle(_countries, ("declare war", "choose country", "choose unit"), _threshold)
