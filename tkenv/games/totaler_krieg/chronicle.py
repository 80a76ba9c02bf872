"""What `tk balance` reports of its wars."""

from tkenv.kit import FALLEN, Chronicle

from .pack.ruleset import TotalerKrieg
from .rules.state import State
from .rules.terms import FACTION_NAMES, Status


def _countries(rules: TotalerKrieg, state: State) -> dict[str, str]:
    """Case Yellow may leave a fallen country neutral."""
    return {
        name: FACTION_NAMES[area.faction] if area.status == Status.ACTIVE else FALLEN
        for number, (name, area) in enumerate(zip(rules.names.areas, state.areas, strict=False))
        if area.country == number and (area.status != Status.NEUTRAL or area.fell >= 0)
    }


def _threshold(rules: TotalerKrieg, score: float) -> str:
    par = rules.spec.victory.par
    return f"Set victory.par to {par + score:g}, in place of {par:g}."


CHRONICLE = Chronicle(
    _countries, ("choose card", "war and peace", "choose friend", "choose target", "choose course"), _threshold
)
