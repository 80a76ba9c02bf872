"""One game, and what one faction may know of it. Each can be had from the other."""

import hashlib
import os
import pkgutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tkenv.catalogue.scenarios import Scenario, load_ruleset, scenario_for_seed
from tkenv.engine.actions import PICKS, Action
from tkenv.engine.agenda import top
from tkenv.engine.dice import Dice, load_dice, reseed
from tkenv.engine.events import Event
from tkenv.engine.observation import Batch
from tkenv.engine.observer import Asked, PlaneNames, plane_numbers
from tkenv.engine.ruleset import Ruleset
from tkenv.engine.seeds import checked_seed
from tkenv.errors import IllegalActionError, SaveError, TkError
from tkenv.jit.records import NONE, copy_of, to_bytes
from tkenv.play import saves
from tkenv.play.answers import parse_action
from tkenv.play.chance import Attempt, Rolls, branches
from tkenv.play.checks import check_faction, legal_number
from tkenv.play.history import History
from tkenv.render import to_rgb, to_svg

_Chain = tuple["_Chain | None", bytes]  # packed events after those before them; clones share the links
_NO_DICE, _FEATURES, _NO_HISTORY = Dice(), Asked(features=True), History()
_DICE_BYTES = len(to_bytes(_NO_DICE))  # with which every position begins
MOST_OUTCOMES = 1296  # four six-sided dice
NO_ACTIONS = "holds no actions: it was saved in format 1, or exported from the page before its end"


class Outcome(NamedTuple):
    """One position to which an action may lead."""

    chance: float
    game: "Game"
    rolls: tuple[Rolls, ...]  # each series of rolls that leads there
    exact: bool  # otherwise the game is a sample: more dice were rolled after those


class _Position:
    _rules: Ruleset[Any]
    _state: Any
    _legal: tuple[int, ...]

    @property
    def is_over(self) -> bool:
        return bool(self._state.over)

    @property
    def to_move(self) -> str | None:
        """The faction that decides now, which may not be the one whose turn it is. None once the game is over."""
        return self._rules.to_move(self._state)

    @property
    def prompt(self) -> str:
        return self._rules.prompt(self._state)

    @property
    def score(self) -> float:
        """The first faction's margin in the scenario's victory points."""
        return self._rules.score(self._state)

    @property
    def num_actions(self) -> int:
        """The size of the game's action space."""
        return self._rules.space.size

    def legal_actions(self) -> list[int]:
        """Sorted. Empty when the game is over, and in the view of a faction that is not to move."""
        return list(self._legal)


class Game(_Position):
    """A game in progress. `scenario` is a shipped name, the path of a scenario file, or its contents as a mapping."""

    _past: Sequence[Event]  # the events that have been unpacked
    _log: _Chain | None

    def __init__(self, scenario: Scenario, seed: int | None = None) -> None:
        seed = checked_seed(seed)
        self._set_up(load_ruleset(scenario_for_seed(scenario, seed)), seed)

    def _set_up(self, rules: Ruleset[Any], seed: int) -> None:
        self._begin(rules, rules.opening(seed), rules.set_up_events, History(seed, rules_version=rules.rules_version))

    def _begin(self, rules: Ruleset[Any], state: Any, events: Sequence[Event], history: History) -> None:
        self._rules, self._state, self._past, self._log, self._history = rules, state, events, None, history
        self._play(None)

    @classmethod
    def _resume(
        cls, rules: Ruleset[Any], state: Any, events: Sequence[Event] = (), history: History = _NO_HISTORY
    ) -> Self:
        game = cls.__new__(cls)
        game._begin(rules, state, events, history)
        return game

    @classmethod
    def _start(cls, rules: Ruleset[Any], seed: int) -> Self:
        game = cls.__new__(cls)
        game._set_up(rules, seed)
        return game

    def _play(self, action: int | None) -> None:
        self._legal, events = self._rules.play(self._state, action)
        if events:
            self._log = (self._log, events)

    @property
    def scenario(self) -> str:
        return self._rules.info.name

    @property
    def rules_version(self) -> int:
        return self._rules.rules_version

    @property
    def factions(self) -> tuple[str, ...]:
        return self._rules.info.factions

    @property
    def returns(self) -> dict[str, float]:
        """1 for a win, -1 for a loss, and 0 for a draw or while the game goes on."""
        result = int(np.sign(self.score)) if self.is_over else 0
        return {faction: float(side * result) for faction, side in zip(self.factions, self._rules.sides, strict=True)}

    def action_mask(self) -> NDArray[np.int8]:
        mask = np.zeros(self.num_actions, np.int8)
        mask[list(self._legal)] = 1
        return mask

    def describe(self, action: int) -> str:
        return self.view().describe(action)

    def step(self, action: int) -> None:
        """Play a legal action, and everything after it that needs no decision."""
        self._step(action)

    def _step(self, action: int, mark: int = 0) -> None:
        number = legal_number(action, self._legal, self._rules, self._state)
        history = self._history.begun(self._rules, self._state)
        self._play(number)
        self._history = history.then(number | mark)

    def history(self) -> list[int]:
        """The actions played: from the set-up, or from the position at which a copy of a slot or a view began."""
        if self._history.start is None and self.events()[:1] == list(self._rules.set_up_events[:1]):
            raise SaveError(f"this game {NO_ACTIONS}")
        return self._history.actions

    def outcomes(self, action: int, most: int = MOST_OUTCOMES) -> list[Outcome]:
        """Each position that a legal action may lead to, the likeliest first. The game is unchanged.

        It tries at `most` so many series of rolls. Where that is too few, the later rolls are left to the game's dice.
        """
        number = legal_number(action, self._legal, self._rules, self._state)
        if not isinstance(most, int | np.integer) or most < 1:
            raise TkError(f"most must be a positive integer, not {most!r}")
        found: dict[tuple[bytes, Rolls | None], Outcome] = {}
        for chance, rolls, tried in branches(self._rules, self._state, number, most):
            key = to_bytes(tried.state)[_DICE_BYTES:], rolls if tried.sides else None
            known = found.get(key) or Outcome(0.0, self._after(tried), (), not tried.sides)
            found[key] = known._replace(chance=known.chance + chance, rolls=(*known.rolls, rolls))
        return sorted(found.values(), key=lambda each: -each.chance)

    def _after(self, tried: Attempt) -> Self:
        """Its log goes on from this game's, and its history starts there."""
        game = type(self).__new__(type(self))
        game._rules, game._state, game._legal = self._rules, tried.state, tried.legal
        game._past, game._log = self._past, (self._log, tried.events)
        game._history = _NO_HISTORY.begun(self._rules, tried.state)
        return game

    def view(self, faction: str | None = None) -> "View":
        """What a faction may know; by default the one to move."""
        check_faction(faction, self.factions)
        return view_of(self._rules, self._state, faction or self.to_move or self.factions[0], self._legal)

    def events(self, faction: str | None = None) -> list[Event]:
        """Everything that has happened, from the set-up on; or only what a faction may know of it."""
        check_faction(faction, self.factions)
        chunks, link = [], self._log
        while link is not None:
            link, chunk = link
            chunks.append(chunk)
        unpacked = self._rules.definition.events.unpack(self._rules, b"".join(reversed(chunks)))
        if any(event.kind == "combat" for event in unpacked):
            self._rules.definition.events.name_attackers(unpacked, *self._logged_turn())
        self._past, self._log = (*self._past, *unpacked), None
        return list(self._past) if faction is None else self._rules.censor(self._past, faction)

    def _logged_turn(self) -> tuple[str, str]:
        """The turn and the phasing faction, where the unpacked events end."""
        if last := next((event for event in reversed(self._past) if event.kind == "segment"), None):
            return str(last.details["turn"]), str(last.details["faction"])
        state = self._state if self._history.start is None else self._history.opening(self._rules)
        return self._rules.names.turns[state.turn], self._rules.names.factions[state.phasing]

    def set_dice(self, *results: int) -> None:
        """Fix the next die rolls, for tests and worked examples."""
        sides = self._rules.definition.die_sides
        if not all(isinstance(each, int | np.integer) for each in results):
            raise TkError(f"die rolls are integers from 1 to {sides}, each an argument of its own, not {list(results)}")
        history = self._history.begun(self._rules, self._state)
        load_dice(self._state.dice, results, sides)
        self._history = history.with_dice(tuple(map(int, results)))

    def clone(self) -> Self:
        game = type(self).__new__(type(self))
        game._rules, game._state = self._rules, copy_of(self._state)
        game._legal, game._past, game._log, game._history = self._legal, self._past, self._log, self._history
        return game

    __copy__ = clone

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets a game travel between processes, as a save."""
        return _unpickle, (saves.encode(self),)

    def digest(self) -> str:
        """A hash of the position, dice included. It holds within one `rules_version`."""
        return hashlib.blake2b(to_bytes(self._state), digest_size=16).hexdigest()

    def save(self, path: str | os.PathLike[str]) -> None:
        saves.write(_path(path), saves.encode(self))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls._resume(*saves.read(_path(path)))

    def to_svg(self) -> str:
        return to_svg(self._rules.scene(self._state))

    def to_rgb(self, width: int = 1000) -> NDArray[np.uint8]:
        """The position as pixels: [height, width, 3]."""
        if not isinstance(width, int | np.integer):
            raise TkError(f"a picture's width is a whole number of pixels, not {width!r}")
        return to_rgb(self._rules.scene(self._state), int(width))

    _repr_svg_ = to_svg

    def __repr__(self) -> str:
        return f"<Game {self.scenario}, score {self.score:+g}: {self.prompt}>"


def _path(path: str | os.PathLike[str]) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise SaveError(f"a saved game is named by a path, not {path!r}")
    return Path(path)


def _unpickle(data: bytes) -> Game:
    return Game._resume(*saves.decode(data, "pickled game"))


class View(_Position):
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
        game = rules.definition
        self.decision_kinds, self.feature_names = game.steps.decision_kinds, game.feature_names
        self.state_feature_names, self.unit_feature_names = game.state_feature_names, game.unit_feature_names
        self.region_feature_names, self.plane_names = game.own_features.region_names, game.plane_names

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle holds the concealed position, and leaves out what has been worked out from it."""
        kind = type(self)
        return {key: each for key, each in vars(self).items() if not isinstance(getattr(kind, key, 0), cached_property)}

    @property
    def decision_kind(self) -> str | None:
        return None if self.is_over else self.decision_kinds[top(self._state.agenda).step]

    @property
    def turn(self) -> str:
        return self._rules.names.turns[int(self._state.turn)]

    @property
    def phasing(self) -> str:
        """The faction whose turn it is."""
        return self._rules.names.factions[int(self._state.phasing)]

    @property
    def segment(self) -> str:
        return self._rules.name_tables["segment"][self._state.segment]

    @property
    def subject(self) -> str | None:
        """The counter that the decision is about, such as the unit being moved."""
        unit = NONE if self.is_over else top(self._state.agenda).unit
        return None if unit == NONE else self._rules.names.counters[unit]

    @property
    def faction_turn(self) -> int:
        """Counted from 0 at the start of the game."""
        return int(self._rules.definition.read_clock(self._state)[0])

    @property
    def phase(self) -> int:
        """A number that rises with each phase or segment."""
        return int(self._rules.definition.read_clock(self._state)[1])

    def action(self, action: int) -> Action:
        """What a legal action picks."""
        picked = self._rules.action(legal_number(action, self._legal, self._rules, self._state))
        assert picked is not None
        return picked

    def find_action(self, action: Action | None = None, /, **picked: str | int | None) -> int:
        """The legal action that picks one thing: `find_action(hex="Minsk")`, or an `Action`."""
        if action is not None and (picked or not isinstance(action, Action)):
            raise IllegalActionError(f'find_action takes an Action, or one keyword such as hex="Minsk", not {action!r}')
        named: dict[str, Any] = picked if action is None else vars(action)
        given = {kind: name for kind, name in named.items() if name is not None and kind != "kind"}
        kind, name = next(iter(given.items()), ("", None))
        if len(given) != 1 or kind not in PICKS or not isinstance(name, int if kind == "amount" else str):
            raise IllegalActionError(
                f"give one of unit, hex, card, country, option or zone, as text, or an amount, not {given}"
            )
        action = Action(kind, **given)
        return legal_number(self._rules.action_number(action), self._legal, self._rules, self._state)

    def describe(self, action: int) -> str:
        return self._rules.describe(self._state, self.action(action))

    def to_text(self) -> str:
        """The decision and what bears on it, in under 4,000 characters."""
        text: str = pkgutil.resolve_name("tkenv.ui.briefing:brief")(self)  # the page's words, from a higher layer
        return text

    def parse_action(self, text: str) -> int:
        """The legal action that an answer to `to_text` names. Raises IllegalActionError, saying what is wrong."""
        return parse_action(self, text)

    def key(self) -> int:
        """A 64-bit hash of what this faction knows of the position. It holds within one scenario and release."""
        state, forget = self._state, self._rules.definition.forget_history
        if forget:
            forget(self._rules, state := copy_of(state))
        return int.from_bytes(hashlib.sha256(self.faction.encode() + to_bytes(state)).digest()[:8])

    def observe(self, features: bool = False, *, planes: PlaneNames = (), units: bool = False) -> Batch:
        """This decision as a batch of one game, as `VectorGame.observe` gives it, but from this faction's side."""
        asked = Asked(features, plane_numbers(planes, self.plane_names), units)
        return self._rules.observe(self._state, self._legal, self.faction, asked)

    def features(self) -> Batch:
        """This decision as a batch of one game, with a row of features for each legal action."""
        return self._rules.observe(self._state, self._legal, self.faction, _FEATURES)

    def state_features(self) -> NDArray[np.float32]:
        """The row of `features().state_features` alone, which is much quicker to work out."""
        row: NDArray[np.float32] = self._rules.observe(self._state, (), self.faction, _FEATURES).state_features[0]
        return row

    def unit_features(self) -> NDArray[np.float32]:
        """A row for each ground unit on the map, from this faction's side."""
        return self.observe(units=True).units

    def planes(self) -> NDArray[np.float32]:
        """The board from this faction's side, as [plane, row, column] in the range -1 to 1."""
        planes: NDArray[np.float32] = self.observe(planes=True).planes[0]
        return planes

    def to_svg(self) -> str:
        """A picture of what this faction may see."""
        return to_svg(self._rules.scene(self._state, self.faction))

    def sample_game(self, seed: int | None = None) -> Game:
        """A game that fits this view, with hidden facts and future dice drawn afresh."""
        state = copy_of(self._state)
        reseed(state.dice, checked_seed(seed))
        if determinize := self._rules.definition.determinize:
            determinize(self._rules, state, state.dice.seed)
        return Game._resume(self._rules, state)


def view_of(rules: Ruleset[Any], state: Any, faction: str, legal: tuple[int, ...]) -> View:
    view: View = (rules.definition.view or View)(rules, state, faction, legal)
    return view
