"""What a page needs from a game: things to draw, and what a click means. The page itself holds no rules.

Results are plain data, in the shapes that `tkapp/page/protocol.d.ts` names.
"""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import Field

from tkenv.catalogue.games import GAMES
from tkenv.catalogue.scenarios import Scenario, load_ruleset
from tkenv.engine.ruleset import Event, Ruleset
from tkenv.files import Spec
from tkenv.play.agents import Agent
from tkenv.play.game import Game
from tkenv.play.view import View

Json = dict[str, Any]


class Selection(Spec):
    """What the player has picked out. Names that mean nothing in the position are ignored."""

    pieces: tuple[str, ...] = Field(default=(), max_length=64)
    hex: str | None = None


class Gesture(Spec):
    """A click on a hex, perhaps on a piece in it; or a button; or the clearing of the selection."""

    hex: str | None = None
    piece: str | None = None
    add: bool = False
    button: str | None = None
    clear: bool = False


class Response(NamedTuple):
    selection: Selection
    refusal: str | None = None


class Tutorial(NamedTuple):
    faction: str
    seed: int


class Milestone(NamedTuple):
    """A position rebuilt from the log, after `beat` beats. Its dice mean nothing."""

    beat: int
    label: str
    game: Game


class Narrator(ABC):
    """Turns a game's events into beats. Feed it each event once, in order."""

    opening: Json  # the Position before the first beat
    beats: list[Json]

    @abstractmethod
    def feed(self, events: Sequence[Event]) -> None: ...


class Presenter(ABC):
    """One scenario's guide. It keeps nothing about any game, and may be shared between threads."""

    goals: list[str]
    tutorial: Tutorial | None
    has_secrets: bool  # whether one faction may know what another may not

    @abstractmethod
    def map_info(self) -> Json: ...

    @abstractmethod
    def position(self, view: View, public: bool = False) -> Json:
        """With `public`, only what every faction may know. The view is then `view_for` no viewer."""

    @abstractmethod
    def scenery(self, view: View, public: bool = False) -> Json:
        """`public` is as for `position`."""

    @abstractmethod
    def status(self, view: View) -> Json:
        """That part of the scenery alone."""

    @abstractmethod
    def controls(self, view: View, selection: Selection, playing: bool) -> Json:
        """`playing` is whether a person decides now for the view's faction; otherwise pieces can only be inspected."""

    @abstractmethod
    def respond(self, game: Game, faction: str, selection: Selection, gesture: Gesture, playing: bool) -> Response:
        """Act on a faction's gesture, which may play several actions of its own. Keep the game only if not refused."""

    @abstractmethod
    def hint(self, game: Game, agent: Agent) -> tuple[Json, Selection]:
        """The agent's choice in words, and a selection that shows it. The game is not changed."""

    @abstractmethod
    def is_routine(self, view: View) -> bool:
        """Whether the decision is a defender's chore, inside another faction's turn."""

    @abstractmethod
    def reveals(self, events: Sequence[Event]) -> bool:
        """Whether these events give a secret away. Like a die roll, that cannot be undone."""

    @abstractmethod
    def phase(self, view: View) -> Hashable:
        """Equal for all decisions that "finish this phase" covers."""

    @abstractmethod
    def lesson(self, view: View, selection: Selection) -> Json | None:
        """The tutorial's advice for this moment."""

    @abstractmethod
    def narrator(self) -> Narrator: ...

    @abstractmethod
    def milestones(self, events: Sequence[Event]) -> list[Milestone]:
        """The start of every faction's turn. The final position is not among them."""


def rolls(game: Game) -> int:
    """How many dice have been rolled. Nothing before a roll may be undone."""
    return int(game._state.dice.rolls)


def view_for(game: Game, viewer: str | None) -> View:
    """With no viewer, it is from the side of the faction to move, but without its secrets or anyone else's."""
    view = game.view(viewer)
    if viewer is None:
        for faction in game.factions:
            game._rules.conceal(view._state, faction)
        view._legal = ()
    return view


def presenter_for(game: Game) -> Presenter:
    return _presenter(game._rules)


def presenter_of(scenario: Scenario) -> Presenter:
    """Without starting a game, which would compile its rules."""
    return _presenter(load_ruleset(scenario))


@lru_cache(maxsize=32)
def _presenter(rules: Ruleset[Any]) -> Presenter:
    package = next(title.package for title in GAMES if title.name == rules.game)
    presenter: Presenter = importlib.import_module(f"tkenv.games.{package}.ui").make_presenter(rules)
    return presenter
