"""What `tk balance` asks of a game, to say how its wars went."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

FALLEN = "fallen"


@dataclass(frozen=True)
class Chronicle:
    """Its functions take the `Ruleset` first."""

    # Of a state: the faction of each country that is at war, or FALLEN.
    countries: Callable[[Any, Any], Mapping[str, str]] = lambda rules, state: {}
    choices: tuple[str, ...] = ()  # the decision kinds that choose a card or a strategy
    # Of a score: a sentence on the change to the scenario by which the first side wins only above that score, if any.
    threshold: Callable[[Any, float], str] = lambda rules, score: ""
    holds_every_hex: bool = False  # its scene gives each hex's holder, and not just that of its country
