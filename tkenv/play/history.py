"""The actions of a game, with what it takes to play them again."""

import base64
import struct
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from tkenv.engine.actions import Action
from tkenv.engine.naming import from_names, to_names
from tkenv.engine.ruleset import Ruleset
from tkenv.engine.seeds import SEED_LIMIT
from tkenv.files import Spec
from tkenv.jit.records import copy_of

ASSISTED = 1 << 15  # added to an action that the page took for a person
_ACTION = struct.Struct("<H")


class HistorySpec(Spec):
    """As a save holds it. Actions are known by what they pick, so they survive new numbering."""

    rules_version: int
    seed: int | None = Field(default=None, ge=0, lt=SEED_LIMIT)
    start: dict[str, Any] | None = None  # a position, in place of the seed's set-up
    actions: str  # little-endian 16-bit numbers, in Base64
    picks: dict[int, tuple[str, str | int]]  # what each of those numbers stands for
    dice: tuple[tuple[int, tuple[int, ...]], ...] = ()


class History(NamedTuple):
    """It never changes, so clones share it."""

    start: Any = None  # a seed, or a position; None until something is played
    packed: bytes = b""
    dice: tuple[tuple[int, tuple[int, ...]], ...] = ()  # the rolls that were fixed, each after so many actions
    rules_version: int = 0  # under which it began

    def begun(self, rules: Ruleset[Any], state: Any) -> "History":
        """Call before anything is done to a position."""
        return self if self.start is not None else History(copy_of(state), rules_version=rules.rules_version)

    def then(self, action: int) -> "History":
        return History(self.start, self.packed + _ACTION.pack(action), self.dice, self.rules_version)

    def with_dice(self, results: tuple[int, ...]) -> "History":
        return self._replace(dice=(*self.dice, (len(self.packed) // _ACTION.size, results)))

    @property
    def numbers(self) -> NDArray[np.uint16]:
        return np.frombuffer(self.packed, _ACTION.format)

    @property
    def actions(self) -> list[int]:
        found: list[int] = (self.numbers & ASSISTED - 1).tolist()
        return found

    def opening(self, rules: Ruleset[Any]) -> Any:
        return rules.opening(self.start) if isinstance(self.start, int) else copy_of(self.start)

    def moves(self) -> Iterator[tuple[int, tuple[int, ...] | None]]:
        """Each action, with the rolls that were fixed just before it, if any."""
        fixed = dict(self.dice)
        return ((action, fixed.get(number)) for number, action in enumerate(self.actions))

    def as_data(self, rules: Ruleset[Any]) -> dict[str, Any]:
        start = {"seed": self.start} if isinstance(self.start, int) else {"start": _named(rules, bytes(self.start))}
        picked = ((number, rules.action(number)) for number in np.unique(self.numbers & ASSISTED - 1).tolist())
        picks = {number: (each.kind, getattr(each, each.kind)) for number, each in picked if each}
        actions = base64.b64encode(self.packed).decode()
        return {"rules_version": self.rules_version, **start, "actions": actions, "picks": picks, "dice": self.dice}


@lru_cache(maxsize=4)
def _named(rules: Ruleset[Any], position: bytes) -> dict[str, Any]:
    """The page saves its game at every click."""
    return to_names(rules.definition.state.from_buffer_copy(position), rules.name_tables)


def read_position(rules: Ruleset[Any], data: Mapping[str, Any]) -> Any:
    """Raises ValueError if it is impossible."""
    from_names(state := rules.opening(0), data, rules.name_tables)
    rules.restore(state)
    return state


def read_history(rules: Ruleset[Any], spec: HistorySpec) -> History:
    """Raises ValueError if it is damaged."""
    if (spec.seed is None) == (spec.start is None):
        raise ValueError("its actions need either a seed or a position to start from")
    stored, today = (
        np.frombuffer(base64.b64decode(spec.actions, validate=True), _ACTION.format),
        np.zeros(ASSISTED, int),
    )
    for number in np.unique(stored & ASSISTED - 1).tolist():
        kind, name = spec.picks.get(number, ("", ""))
        if kind not in rules.space.firsts or isinstance(name, int) != (kind == "amount"):
            raise ValueError(f"it does not say what action {number} picks")
        picked: dict[str, Any] = {kind: name}
        today[number] = rules.action_number(Action(kind, **picked))
    packed = (today[stored & ASSISTED - 1] | stored & ASSISTED).astype(_ACTION.format).tobytes()
    start = spec.seed if spec.start is None else read_position(rules, spec.start)
    return History(start, packed, spec.dice, spec.rules_version)
