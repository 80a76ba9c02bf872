"""Checking what a caller gives to a game or a view."""

import operator
from collections.abc import Iterable
from typing import Any

from tkenv.engine.ruleset import Ruleset
from tkenv.errors import IllegalActionError, TkError
from tkenv.files import unknown


def check_faction(faction: str | None, factions: tuple[str, ...]) -> None:
    """None stands for a default, and passes."""
    if faction is not None and not (isinstance(faction, str) and faction in factions):
        raise TkError(unknown("faction", faction, factions))


def names_in(units: Iterable[str]) -> list[str]:
    """One name stands for a list of one."""
    if not isinstance(units, Iterable):
        raise TkError(f"expected a list of the names of units, not {units!r}")
    return [units] if isinstance(units, str) else list(units)


def legal_number(action: Any, legal: tuple[int, ...], rules: Ruleset[Any], state: Any) -> int:
    """The action as a plain integer, or IllegalActionError."""
    try:
        number = operator.index(action)
    except TypeError:
        raise IllegalActionError(f"an action is an integer, not {action!r}") from None
    if number not in legal:
        picked = rules.action(number)
        what = f"{picked.kind} {getattr(picked, picked.kind)!r}" if picked else "nothing"
        raise IllegalActionError(f"action {number}, which picks {what}, is not legal now. {rules.prompt(state)}")
    return number
