"""One game."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tkenv.catalogue.scenarios import Scenario, load_ruleset, scenario_for_seed
from tkenv.engine.actions import NUM_ACTIONS
from tkenv.engine.dice import load_dice
from tkenv.engine.ruleset import Event, Ruleset
from tkenv.engine.seeds import checked_seed
from tkenv.errors import SaveError, TkError
from tkenv.jit.records import copy_of, to_bytes
from tkenv.play import saves
from tkenv.play.view import View, check_faction, legal_number

_Chain = tuple["_Chain | None", bytes]  # packed events after those before them; clones share the links


class Game:
    """A game in progress. `scenario` is a shipped name, the path of a scenario file, or its contents as a mapping."""

    _rules: Ruleset[Any]
    _state: Any
    _legal: tuple[int, ...]
    _past: Sequence[Event]  # the events that have been unpacked
    _log: _Chain | None

    def __init__(self, scenario: Scenario, seed: int | None = None) -> None:
        seed = checked_seed(seed)
        rules = load_ruleset(scenario_for_seed(scenario, seed))
        self._begin(rules, rules.opening(seed), rules.set_up_events())

    def _begin(self, rules: Ruleset[Any], state: Any, events: Sequence[Event]) -> None:
        self._rules, self._state, self._past, self._log = rules, state, events, None
        self._play(None)

    @classmethod
    def _resume(cls, rules: Ruleset[Any], state: Any, events: Sequence[Event] = ()) -> Self:
        game = cls.__new__(cls)
        game._begin(rules, state, events)
        return game

    @classmethod
    def _start(cls, rules: Ruleset[Any], seed: int) -> Self:
        return cls._resume(rules, rules.opening(seed), rules.set_up_events())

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
    def returns(self) -> dict[str, float]:
        """1 for a win, -1 for a loss, and 0 for a draw or while the game goes on."""
        result = int(np.sign(self.score)) if self.is_over else 0
        return {faction: float(side * result) for faction, side in zip(self.factions, self._rules.sides, strict=True)}

    def legal_actions(self) -> list[int]:
        """Sorted, and empty only when the game is over."""
        return list(self._legal)

    def action_mask(self) -> NDArray[np.int8]:
        mask = np.zeros(NUM_ACTIONS, np.int8)
        mask[list(self._legal)] = 1
        return mask

    def describe(self, action: int) -> str:
        return self.view().describe(action)

    def step(self, action: int) -> None:
        """Play a legal action, and everything after it that needs no decision."""
        self._play(legal_number(action, self._legal, self._rules, self._state))

    def view(self, faction: str | None = None) -> View:
        """What a faction may know; by default the one to move."""
        check_faction(faction, self.factions)
        return self._rules.view(self._state, faction or self.to_move or self.factions[0], self._legal)

    def events(self, faction: str | None = None) -> list[Event]:
        """Everything that has happened, from the set-up on; or only what a faction may know of it."""
        check_faction(faction, self.factions)
        chunks, link = [], self._log
        while link is not None:
            link, chunk = link
            chunks.append(chunk)
        self._past, self._log = (*self._past, *self._rules.unpack_events(b"".join(reversed(chunks)))), None
        return list(self._past) if faction is None else self._rules.censor(self._past, faction)

    def set_dice(self, *results: int) -> None:
        """Fix the next die rolls, for tests and worked examples."""
        if not all(isinstance(each, int | np.integer) for each in results):
            raise TkError(f"die rolls are integers from 1 to 6, each an argument of its own, not {list(results)}")
        load_dice(self._state.dice, results)

    def clone(self) -> Self:
        game = type(self).__new__(type(self))
        game._rules, game._state = self._rules, copy_of(self._state)
        game._legal, game._past, game._log = self._legal, self._past, self._log
        return game

    __copy__ = clone

    def __deepcopy__(self, memo: object) -> Self:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        """Lets a game travel between processes, as a save."""
        return _unpickle, (saves.encode(self._rules, self._state, self.events()),)

    def digest(self) -> str:
        """A hash of the position, dice included. It holds within one `rules_version`."""
        return hashlib.blake2b(to_bytes(self._state), digest_size=16).hexdigest()

    def save(self, path: str | os.PathLike[str]) -> None:
        saves.write(_path(path), saves.encode(self._rules, self._state, self.events()))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls._resume(*saves.read(_path(path)))

    def to_svg(self) -> str:
        from tkenv.render import to_svg

        return to_svg(self._rules.scene(self._state))

    def to_rgb(self, width: int = 1000) -> NDArray[np.uint8]:
        """The position as pixels: [height, width, 3]."""
        from tkenv.render import to_rgb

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
