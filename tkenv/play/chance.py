"""What the dice may bring, found by playing an action again with one more roll fixed each time."""

from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from tkenv.engine.dice import MAX_LOADED
from tkenv.engine.ruleset import Ruleset
from tkenv.jit.records import NONE, copy_of

Rolls = tuple[int, ...]


class Attempt(NamedTuple):
    state: Any
    legal: tuple[int, ...]
    events: bytes
    sides: int  # of the first roll that was left to the position's own dice, or 0 if there was none


def attempt(rules: Ruleset[Any], state: Any, action: int | None, rolls: Rolls) -> Attempt:
    """Play on a copy, with these rolls after any that are fixed already. A draw from a cup is a roll too."""
    dice = (after := copy_of(state)).dice
    fixed = [*reversed(rolls), *dice.loaded[: dice.num_loaded]]
    dice.num_loaded, dice.loaded[: len(fixed)], dice.next_sides = len(fixed), fixed, NONE
    legal, events = rules.play(after, action)
    sides, dice.next_sides = max(dice.next_sides, 0), 0
    return Attempt(after, legal, events, sides)


def can_fix_more(state: Any, rolls: Rolls) -> bool:
    return bool(state.dice.num_loaded + len(rolls) < MAX_LOADED)


def branches(rules: Ruleset[Any], state: Any, action: int, most: int) -> Iterator[tuple[float, Rolls, Attempt]]:
    """At most so many, with their chances. The earlier rolls are gone through first."""
    waiting, count = deque[tuple[float, Rolls]]([(1.0, ())]), 1
    while waiting:
        chance, rolls = waiting.popleft()
        tried = attempt(rules, state, action, rolls)
        if tried.sides and count + tried.sides - 1 <= most and can_fix_more(state, rolls):
            waiting += [(chance / tried.sides, (*rolls, die)) for die in range(1, tried.sides + 1)]
            count += tried.sides - 1
        else:
            yield chance, rolls, tried
