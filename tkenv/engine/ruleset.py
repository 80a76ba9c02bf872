"""What the environments need from a game. A `Ruleset` is one game's rules bound to one scenario."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, NoReturn, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.blunders import Blunders
from tkenv.engine.threads import ThreadPool

if TYPE_CHECKING:
    from tkenv.engine.playing import Playing
    from tkenv.engine.regions import RegionLog
    from tkenv.play.view import View
    from tkenv.render import Scene

S = TypeVar("S")  # a game's state: a record with `dice`, `agenda` and `over`
Slots = NDArray[np.int64]


class Outline(NamedTuple):
    """How a scenario opens, by which a bot knows a variant of it under any name. Each part is sorted."""

    units: tuple[str, ...] = ()  # the ground units on the map
    places: tuple[tuple[str, str], ...] = ()  # each faction with each place that its units start in
    objectives: tuple[str, ...] = ()  # hexes and countries


@dataclass(frozen=True)
class ScenarioInfo:
    name: str
    title: str
    description: str
    factions: tuple[str, ...]
    first_turn: str
    last_turn: str
    turns: int
    ground_units: int
    game: str
    is_campaign: bool = False  # whether it has cards and diplomacy
    outline: Outline = field(default=Outline(), hash=False, repr=False)


@dataclass(frozen=True)
class Action:
    """The one thing that an action picks. `kind` names the field that is set."""

    kind: str
    unit: str | None = None
    hex: str | None = None
    card: str | None = None
    country: str | None = None
    option: str | None = None


class Details(dict[str, str | int]):
    """A dictionary that cannot be changed, because a game shares its events with its clones."""

    def _refuse(self, *arguments: object, **named: object) -> NoReturn:
        raise TypeError("an event's details cannot be changed; dict(event.details) is a copy that can")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Details, (dict(self),)


@dataclass(frozen=True)
class Event:
    """Something that happened. When a counter changes its place or face, `kind` is the reason."""

    kind: str
    unit: str | None = None
    origin: str | None = None
    place: str | None = None
    details: Mapping[str, str | int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "details", Details(self.details))


class Batch(NamedTuple):
    """The decisions that some games wait for. Game i may play `actions[offsets[i]:offsets[i + 1]]`."""

    actions: NDArray[np.int32]
    offsets: NDArray[np.int64]
    to_move: NDArray[np.int32]  # an index into `factions`; -1 in a finished game
    decision_kind: NDArray[np.int32]  # an index into `decision_kinds`
    features: NDArray[np.float32]  # a row for each action; no columns unless asked for
    state_features: NDArray[np.float32]  # a row for each game, likewise
    feature_names: tuple[str, ...]


class Progress(NamedTuple):
    faction_turn: NDArray[np.int32]  # counted from the start of the game
    score: NDArray[np.float32]
    steps: NDArray[np.int32]  # [game, faction]: steps of ground units in play
    phase: NDArray[np.int32]  # rises with each phase or segment
    rolls: NDArray[np.int32]  # how many dice have been rolled


class GameHistory(NamedTuple):
    """How one game has gone. All but the scores are by faction, and the maps give steps by hex."""

    scores: tuple[float, ...]  # after each game turn that is over
    presence: tuple[dict[str, int], ...]  # summed over the ends of those turns
    losses: tuple[dict[str, int], ...]
    blunders: tuple[Blunders, ...]


class GameBatch(ABC, Generic[S]):
    """Many games side by side, stepped inside kernels. Each waits at a decision, or is over."""

    to_move: NDArray[np.int32]

    @abstractmethod
    def state(self, slot: int) -> S:
        """The live record."""

    @abstractmethod
    def legal_actions(self, slot: int) -> tuple[int, ...]: ...

    @abstractmethod
    def show(self, slot: int, state: S, legal: Sequence[int]) -> None:
        """Copy in a position that waits at a decision, without playing anything. It may be a concealed one."""

    @abstractmethod
    def seat(self, slot: int, state: S) -> None:
        """Copy a position in, and play on to its first decision."""

    @abstractmethod
    def first_illegal(self, which: Slots, actions: Slots) -> int:
        """The position in `which` of the first game that may not play its action, or -1."""

    @abstractmethod
    def step(self, which: Slots, actions: Slots) -> None: ...

    @abstractmethod
    def play(self, playing: "Playing", which: Slots) -> None: ...

    @abstractmethod
    def observe(self, which: Slots, features: bool) -> Batch: ...

    @abstractmethod
    def progress(self, which: Slots) -> Progress: ...

    def region_log(self) -> "RegionLog | None":
        """A new one for these games, if their map is divided into regions."""
        return None


class SingleBatch(GameBatch[S]):
    """A table whose games are all of one scenario. It also does what a referee needs."""

    @abstractmethod
    def keep_histories(self) -> None:
        """Follow the games that have just been seated, whether they are then stepped or played."""

    @abstractmethod
    def history(self, slot: int) -> GameHistory: ...


class Ruleset(ABC, Generic[S]):
    game: str
    rules_version: int
    like_versions: tuple[int, ...] = ()  # earlier ones under which this scenario plays out just the same
    info: ScenarioInfo
    sides: tuple[int, ...]  # the sign with which each faction counts the score
    decision_kinds: tuple[str, ...]
    feature_names: tuple[str, ...]
    state_feature_names: tuple[str, ...]
    shaping: Mapping[str, float]  # a suggested potential for shaping rewards: a weight for some state features
    unit_feature_names: tuple[str, ...]
    region_feature_names: tuple[str, ...] = ()
    political_kinds: tuple[str, ...]  # the decision kinds of cards and diplomacy
    strategic_kinds: tuple[str, ...]  # those, and the others that are rare and pay off late
    plane_names: tuple[str, ...]
    plane_shape: tuple[int, int]

    def __deepcopy__(self, memo: object) -> Self:
        """A ruleset never changes, so copies of games share it."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        from tkenv.engine import pickling

        return pickling.unpack_rules, pickling.pack_rules(self)

    @abstractmethod
    def as_data(self) -> dict[str, Any]:
        """The scenario with everything that it refers to, as plain data."""

    @abstractmethod
    def name_tables(self) -> Mapping[str, Mapping[int, str]]:
        """What the `Named` and `Keyed` fields of the state refer to."""

    @abstractmethod
    def opening(self, seed: int) -> S:
        """The set-up, before anything has been played."""

    @abstractmethod
    def set_up_events(self) -> Sequence[Event]: ...

    @abstractmethod
    def restore(self, state: S) -> None:
        """Check a loaded position, and rebuild its derived fields. Raises ValueError if it is impossible."""

    @abstractmethod
    def play(self, state: S, action: int | None) -> tuple[tuple[int, ...], bytes]:
        """Apply a legal action, if any, and play on to a decision. Returns its actions, and the packed events."""

    @abstractmethod
    def unpack_events(self, packed: bytes) -> list[Event]: ...

    @abstractmethod
    def to_move(self, state: S) -> str | None: ...

    @abstractmethod
    def score(self, state: S) -> float: ...

    @abstractmethod
    def conceal(self, state: S, faction: str) -> None:
        """Wipe from a copy of a position what the faction may not know, the dice apart."""

    @abstractmethod
    def determinize(self, state: S, seed: int) -> None:
        """Fill in what `conceal` wiped with something that fits the rest."""

    def forget_history(self, state: S) -> None:
        """Wipe what a position keeps of its past that no rule reads, so that two ways to it give the same bytes."""

    def censor(self, events: Sequence[Event], faction: str) -> list[Event]:
        """What a faction may know of these events. It treats each alone, and may be applied again."""
        return list(events)

    @abstractmethod
    def view(self, state: S, faction: str, legal: tuple[int, ...]) -> "View":
        """A snapshot without what the faction may not know."""

    @abstractmethod
    def action(self, action: int) -> Action | None:
        """What a number picks, if anything."""

    @abstractmethod
    def action_number(self, action: Action) -> int: ...

    @abstractmethod
    def prompt(self, state: S) -> str: ...

    @abstractmethod
    def describe(self, state: S, action: Action) -> str: ...

    @abstractmethod
    def features(self, state: S, legal: tuple[int, ...]) -> Batch: ...

    @abstractmethod
    def unit_features(self, state: S, faction: str) -> NDArray[np.float32]: ...

    @abstractmethod
    def clock(self, state: S) -> tuple[int, int]:
        """The faction turn and the phase, as in `Progress`."""

    @abstractmethod
    def planes(self, state: S, faction: str) -> NDArray[np.float32]: ...

    @abstractmethod
    def scene(self, state: S) -> "Scene": ...

    def scene_for(self, state: S, faction: str) -> "Scene":
        """Of a position that has been concealed for the faction."""
        return self.scene(state)

    @abstractmethod
    def table(self, num_games: int, pool: ThreadPool | None = None) -> SingleBatch[S]: ...
