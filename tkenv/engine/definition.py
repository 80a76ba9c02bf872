"""A game is one declaration. docs/adding-a-game.md builds one from nothing."""

import importlib
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from tkenv.engine import board_loops, loops
from tkenv.engine.chronicle import Chronicle
from tkenv.engine.context import Context
from tkenv.engine.default_features import default_features
from tkenv.engine.events import Event, Events
from tkenv.engine.ledger import Recorded
from tkenv.engine.parts import Features, Nothing, PlainScratch, Referee, Shortcuts
from tkenv.engine.steps import Steps
from tkenv.files.layers import Format
from tkenv.jit.columns import column_names
from tkenv.jit.templates import Hook, Specialiser
from tkenv.render import Scene


@dataclass(eq=False, kw_only=True)
class GameDef:
    """It stands as `GAME` in the module that `module` names. Functions take the `Ruleset` first; kernels do not."""

    name: str
    module: str
    rules_version: int  # raised whenever a seed would play out differently
    factions: Mapping[str, int]  # in the order of play, each with the sign with which it counts the score
    segments: type[IntEnum]  # the parts of a faction's turn
    board: Any  # the record of what no move changes
    state: Any  # the record of a position
    format: Format
    build: Callable[["GameDef", Mapping[str, Any]], Any]  # makes the `Ruleset` of a scenario's data
    steps: Steps
    events: Events
    score: Hook  # a kernel of the board and the state: the first faction's margin

    # Each of the rest has a default.
    die_sides: int = 6
    scratch: Any = PlainScratch
    context: type[Context] = Context
    clock: Hook | None = None  # kernels, as in loops.py
    count_steps: Hook | None = None
    reindex: Hook | None = None  # a kernel of the board and the state, which works out the `DERIVED` fields
    check: Callable[[Any, Any], None] | None = None  # raises ValueError if a loaded position is impossible
    # Secrets. `conceal` makes positions that differ only in what a faction may not know into the same bytes.
    conceal: Callable[[Any, Any, int], None] | None = None
    determinize: Callable[[Any, Any, int], None] | None = None  # draws what `conceal` wiped, from a seed
    censor: Callable[[Sequence[Event], str], list[Event]] | None = None  # beyond the events that are `secret`
    forget_history: Callable[[Any, Any], None] | None = None  # wipes fields that no rule reads, for the solver
    recorded: Recorded | None = None
    set_up_events: Callable[[Any, Any], Sequence[Event]] | None = None
    # Learning and rating
    features: Features | None = None
    political_kinds: tuple[str, ...] = ()  # the decision kinds of cards and diplomacy
    strategic_kinds: tuple[str, ...] = ()  # those, and the others that are rare and pay off late
    referee: Referee = Referee()  # noqa: RUF009 (frozen)
    chronicle: Chronicle = Chronicle()  # noqa: RUF009 (frozen)
    shortcuts: Shortcuts = Shortcuts()  # noqa: RUF009 (frozen)
    # For people
    counters: Callable[[Any, Any, str | None], Sequence[Any]] | None = None  # each `Counter` that a faction can see
    scene: Callable[[Any, Any, str | None], Scene] | None = None
    view: Any = None  # a subclass of `View`
    presenter: Any = None  # a subclass of `Presenter`

    def __post_init__(self) -> None:
        self.steps.close()
        self.events.close()
        records = {"board": self.board, "state": self.state, "scratch": self.scratch, "watch": self.referee.watch}
        game = Specialiser(self.module, records)
        self.own_features = features = self.features or default_features(game, self.score)
        records |= {name: getattr(features, name) for name in ("tables", "memory", "context", "row", "overview")}
        records |= {"piece": features.piece or Nothing, "shortcut_tables": self.shortcuts.tables}
        self.feature_names, self.state_feature_names = column_names(features.row), column_names(features.overview)
        self.unit_feature_names = column_names(features.piece) if features.piece else ()
        self.plane_names = features.planes.names if features.planes else ("land", "ours", "theirs")

        self.run = loops.run_kernel(game, self.steps, self.shortcuts)
        self.step_games = loops.step_kernel(game, self.run, self.shortcuts)
        self.read_game, self.step_and_read = loops.referee_kernels(game, self.referee, self.score, self.step_games)
        self.copy_games, self.write_batch = loops.copy_kernel(game), loops.feature_kernel(game, features)
        self.write_planes = board_loops.plane_kernel(game, features.planes)
        self.write_units, self.locate_actions = board_loops.unit_kernels(game, features, self.steps.space)
        sizes = len(self.factions), len(self.segments)
        self.read_clock, self.measure = loops.progress_kernels(game, self.score, self.clock, self.count_steps, *sizes)
        self.linked_kernels = frozenset(game.linked)
        self.local = threading.local()

    def kernels(self, features: bool) -> list[Hook]:
        """Those of the above that Python calls."""
        found = [self.run, self.step_games, self.read_game, self.step_and_read, self.read_clock, self.measure]
        seeing = [self.write_batch, self.write_planes, self.write_units, self.locate_actions]
        return [*found, self.copy_games, *(seeing if features else ())]

    def __reduce__(self) -> tuple[Any, ...]:
        return definition_in, (self.module,)


def definition_in(module: str) -> GameDef:
    found: GameDef = importlib.import_module(module).GAME
    return found
