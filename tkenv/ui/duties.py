"""The kinds of decision that a person can leave to the AI."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from tkenv.play.game import View

Ranking = Callable[[View], Sequence[int]]  # the legal actions, the best first
PASSES = ("stay", "done")
MOST_OPTIONS = 64  # which come first among the actions


class Duty(NamedTuple):
    """Some kinds of decision. A routine one is passed over: "always", or only while the AI sees no "use" for it."""

    label: str
    kinds: tuple[str, ...]
    routine: Literal["", "always", "use"] = ""


def pass_of(view: View) -> int | None:
    """The action that does nothing, and gives up the least."""
    options = {view.action(number).option: number for number in view.legal_actions()[:MOST_OPTIONS]}
    return next((options[option] for option in PASSES if option in options), None)


def best_of(view: View, ranking: Ranking, allowed: Callable[[int], bool] = lambda number: True) -> int:
    """The AI keeps to the unit in question, so that it decides nothing that was not handed over."""
    ranked = ranking(view)
    best = next(
        (n for n in ranked if allowed(n) and view.action(n).option not in ("another unit", "waypoint")), ranked[0]
    )
    passing = pass_of(view) if view.action(best).option in PASSES else None
    return best if passing is None else passing
