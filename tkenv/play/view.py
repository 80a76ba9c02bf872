"""What one faction may know of a game at one moment."""

import operator
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.agenda import top
from tkenv.engine.dice import Dice, reseed
from tkenv.engine.ruleset import Action, Batch, Ruleset
from tkenv.engine.seeds import checked_seed
from tkenv.errors import IllegalActionError, TkError
from tkenv.files import unknown
from tkenv.jit.records import copy_of

if TYPE_CHECKING:
    from tkenv.play.game import Game

_NO_DICE = Dice()
_PICKS = ("unit", "hex", "card", "country", "option")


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


class View:
    """A snapshot: it does not change as the game goes on, and holds nothing about the dice or another's secrets.

    Each game adds questions in its own words to these.
    """

    def __init__(self, rules: Ruleset[Any], state: Any, faction: str, legal: tuple[int, ...]) -> None:
        self._rules = rules
        self._state = copy_of(state)
        self._state.dice = _NO_DICE
        rules.conceal(self._state, faction)
        self._legal = legal if faction == rules.to_move(state) else ()
        self.faction = faction
        self.info = rules.info
        self.factions = rules.info.factions
        self.decision_kinds = rules.decision_kinds
        self.feature_names = rules.feature_names
        self.state_feature_names = rules.state_feature_names
        self.unit_feature_names = rules.unit_feature_names
        self.region_feature_names = rules.region_feature_names
        self.plane_names = rules.plane_names

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle holds the concealed position, and leaves out what has been worked out from it."""
        kind = type(self)
        return {key: each for key, each in vars(self).items() if not isinstance(getattr(kind, key, 0), cached_property)}

    @property
    def is_over(self) -> bool:
        return bool(self._state.over)

    @property
    def to_move(self) -> str | None:
        return self._rules.to_move(self._state)

    @property
    def prompt(self) -> str:
        return self._rules.prompt(self._state)

    @property
    def decision_kind(self) -> str | None:
        return None if self.is_over else self.decision_kinds[top(self._state.agenda).step]

    @property
    def score(self) -> float:
        return self._rules.score(self._state)

    @property
    def faction_turn(self) -> int:
        """Counted from 0 at the start of the game."""
        return self._rules.clock(self._state)[0]

    @property
    def phase(self) -> int:
        """A number that rises with each phase or segment."""
        return self._rules.clock(self._state)[1]

    def legal_actions(self) -> list[int]:
        """Sorted; empty unless this faction is to move."""
        return list(self._legal)

    def action(self, action: int) -> Action:
        """What a legal action picks."""
        picked = self._rules.action(legal_number(action, self._legal, self._rules, self._state))
        assert picked is not None
        return picked

    def find_action(self, action: Action | None = None, /, **picked: str | None) -> int:
        """The legal action that picks one thing: `find_action(hex="Minsk")`, or an `Action`."""
        if action is not None and (picked or not isinstance(action, Action)):
            raise IllegalActionError(f'find_action takes an Action, or one keyword such as hex="Minsk", not {action!r}')
        named = picked if action is None else vars(action)
        given = {kind: name for kind, name in named.items() if name is not None and kind != "kind"}
        if len(given) != 1 or not given.keys() <= set(_PICKS) or not isinstance(next(iter(given.values())), str):
            raise IllegalActionError(f"give one of unit, hex, card, country or option, as text, not {given}")
        action = Action(next(iter(given)), **given)
        return legal_number(self._rules.action_number(action), self._legal, self._rules, self._state)

    def describe(self, action: int) -> str:
        return self._rules.describe(self._state, self.action(action))

    def features(self) -> Batch:
        """This decision as a batch of one game, with a row of features for each legal action."""
        return self._rules.features(self._state, self._legal)

    def state_features(self) -> NDArray[np.float32]:
        """The row of `features().state_features` alone, which is much quicker to work out."""
        row: NDArray[np.float32] = self._rules.features(self._state, ()).state_features[0]
        return row

    def unit_features(self) -> NDArray[np.float32]:
        """A row for each ground unit on the map, from this faction's side."""
        return self._rules.unit_features(self._state, self.faction)

    def planes(self) -> NDArray[np.float32]:
        """The board from this faction's side, as [plane, row, column] in the range -1 to 1."""
        return self._rules.planes(self._state, self.faction)

    def to_svg(self) -> str:
        """A picture of what this faction may see."""
        from tkenv.render import to_svg

        return to_svg(self._rules.scene_for(self._state, self.faction))

    def sample_game(self, seed: int | None = None) -> "Game":
        """A game that fits this view, with hidden facts and future dice drawn afresh."""
        from tkenv.play.game import Game

        state = copy_of(self._state)
        reseed(state.dice, checked_seed(seed))
        self._rules.determinize(state, state.dice.seed)
        return Game._resume(self._rules, state)
