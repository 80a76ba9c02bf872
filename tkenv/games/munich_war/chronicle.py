"""What `tk balance` reports of its wars."""

import math

from tkenv.kit import FALLEN, Chronicle

from .pack.ruleset import MunichWar
from .rules.state import State
from .rules.terms import FACTION_NAMES, Status
from .rules.victory import PAR


def _countries(rules: MunichWar, state: State) -> dict[str, str]:
    return {
        name: FALLEN if country.status == Status.SURRENDERED else FACTION_NAMES[country.side]
        for name, country in zip(rules.names.countries, state.countries, strict=False)
        if country.status != Status.NEUTRAL
    }


def _threshold(rules: MunichWar, score: float) -> str:
    return f"The Axis should need a lead of {math.floor(PAR + score) + 1} points, where 22.1 asks {math.ceil(PAR)}."


CHRONICLE = Chronicle(_countries, threshold=_threshold)
