"""A `Ruleset` is one game's rules bound to one scenario. All that plays a game reaches it through this."""

import ctypes
import json
import threading
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from tkenv.engine import default_features
from tkenv.engine.actions import Action
from tkenv.engine.agenda import top
from tkenv.engine.context import Context
from tkenv.engine.definition import GameDef
from tkenv.engine.dice import Dice
from tkenv.engine.events import Event, Noted
from tkenv.engine.integrity import check_position, require
from tkenv.engine.ledger import Ledger
from tkenv.engine.log import ENTRY_SIZE
from tkenv.engine.names import Names, NameTable
from tkenv.engine.naming import from_names
from tkenv.engine.observation import Batch
from tkenv.engine.observer import Asked, Observer
from tkenv.engine.parts import Nothing, Seats
from tkenv.engine.summary import DECISION, GAME_OVER, PYTHON_STEP
from tkenv.engine.tasks import Question
from tkenv.engine.threads import ThreadPool
from tkenv.engine.words import word
from tkenv.errors import IllegalActionError, Problem, SaveError, ScenarioError
from tkenv.files import Spec
from tkenv.files.positions import POSITION, as_saved
from tkenv.files.problems import refusal
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE, RecordArray, copy_of, dtype_of, to_bytes
from tkenv.render import MapArt, Piece, Scene

S = TypeVar("S")  # a game's state
LOADED_GAMES: set[str] = set()  # by this process


class BaseSpec(Spec):
    """The keys that every scenario may have."""

    format: Literal[1] = 1
    game: str
    name: str = "custom"
    title: str = ""
    description: str = ""


class Outline(NamedTuple):
    """How a scenario opens, by which a bot knows a variant of it under any name. Each part is sorted."""

    units: tuple[str, ...] = ()  # the ground units on the map
    places: tuple[tuple[str, str], ...] = ()  # each faction, or else each unit, with each place that it starts in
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
class Counter:
    """A counter as a faction sees it. One that may not be examined has no name."""

    name: str | None
    faction: str
    nation: str
    place: str
    level: int  # in its stack, from the bottom
    face: int = field(default=0, kw_only=True, repr=False, compare=False)


class Ruleset(Generic[S]):
    """A game subclasses it to build a scenario, and to keep what else it works out once for one.

    `spec` is the scenario as it was read. It has the keys of a `BaseSpec`.
    """

    like_versions: tuple[int, ...] = ()  # earlier rules versions under which this scenario plays out just the same
    records_everything = True  # otherwise the ledger notes only what steps in Python change
    faces: Sequence[Sequence[Piece]]  # of each counter
    _position: dict[str, Any] | None = None  # at which its games begin, in place of the set-up

    def __init__(
        self,
        definition: GameDef,
        spec: Any,
        names: Names,
        hexmap: HexMap,
        board: Any,
        opening: Any,
        turns: range,
        playing: Iterable[int] | None = None,
        **info: Any,
    ) -> None:
        self.definition, self.spec, self.names, self.hexmap, self.board = definition, spec, names, hexmap, board
        self.unindexed, self.turns, self._local = opening, turns, threading.local()
        self.playing = tuple(range(len(definition.factions)) if playing is None else playing)
        self.seats = Seats()
        for seat, faction in enumerate(self.playing):
            self.seats.of[faction] = seat
        factions = tuple(names.factions[faction] for faction in self.playing)
        self.game, self.rules_version = definition.name, definition.rules_version
        self.sides, self.space = tuple(map(definition.factions.__getitem__, factions)), definition.steps.space
        self._pickable: dict[str, NameTable] = {"unit": names.counters, "hex": names.pickable, "card": names.cards}
        self._pickable |= {"country": names.countries, "zone": names.zones, "option": definition.steps.option_names}
        self._picks: dict[int, Action | None] = {}
        for kind, table in self._pickable.items():
            if len(table) > (most := self.space.sizes.get(kind, len(table))):
                raise ScenarioError(f"{len(table)} of the kind {kind!r} are more than the {most} that actions can pick")
        counters = zip(names.counters, opening.counters, strict=False)
        on_map = {name: names.places[each.place] for name, each in counters if each.place < len(hexmap.grid)}
        outline = Outline(tuple(sorted(on_map)), tuple(sorted(on_map.items())))
        dates = names.turns[turns[0]], names.turns[turns[-1]], len(turns)
        info = {"ground_units": len(on_map), "game": self.game, "outline": outline, **info}
        self.info = ScenarioInfo(spec.name, spec.title or spec.name, spec.description, factions, *dates, **info)

    def as_data(self) -> dict[str, Any]:
        """The scenario with everything that it refers to, as plain data."""
        return self.spec_data() | ({POSITION: self._position} if self._position else {})

    def spec_data(self) -> dict[str, Any]:
        data: dict[str, Any] = self.spec.model_dump(mode="json", exclude_defaults=True)
        return data

    def __deepcopy__(self, memo: object) -> Self:
        """A ruleset never changes, so copies of games share it."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """It carries its scenario whole, so it needs no file where it is opened."""
        return _unpickle, (self.definition, self._packed, self.edition)

    @cached_property
    def _packed(self) -> bytes:
        return zlib.compress(json.dumps(self.as_data()).encode(), 1)

    @cached_property
    def edition(self) -> tuple[int, int]:
        """What must be the same for the bytes of a position to mean the same."""
        return self.rules_version, zlib.crc32(str(dtype_of(self.definition.state)).encode())

    @cached_property
    def name_tables(self) -> Mapping[str, Mapping[int, str]]:
        """What the `Named` and `Keyed` fields of the state refer to."""
        game = self.definition
        enums = {"step": game.steps.kinds, "segment": game.segments}
        tables = {table: {each.value: word(each) for each in members} for table, members in enums.items()}
        return tables | {"task": game.steps.task_names} | self.names.tables()

    @cached_property
    def tables(self) -> Any:
        """What the features need of the scenario."""
        if self.definition.features:
            return Nothing()
        return default_features.make_tables(self.space, self.hexmap.grid, self.turns)

    @cached_property
    def shortcut_tables(self) -> Any:
        return Nothing()

    @cached_property
    def art(self) -> MapArt:
        return MapArt.of(self.hexmap, dict(zip(self.definition.factions, MapArt.USUAL_COLOURS, strict=False)))

    @cached_property
    def ledger(self) -> Ledger | None:
        game = self.definition
        return Ledger(game.state, game.recorded, self.name_tables) if game.recorded else None

    # Playing

    @property
    def scratch(self) -> Any:
        """This thread's scratch space."""
        try:
            return self.definition.local.scratch
        except AttributeError:
            return vars(self.definition.local).setdefault("scratch", self.definition.scratch())

    def context(self, state: S, scratch: Any = None) -> Context:
        return self.definition.context(self, state, scratch or self.scratch)

    def reindex(self, state: S) -> None:
        if self.definition.reindex:
            self.definition.reindex(self.board, state)

    @cached_property
    def _opening(self) -> Any:
        """No kernel runs until a game is played."""
        self.reindex(state := copy_of(self.unindexed))
        return state

    def begin_at(self, position: Any) -> None:
        """While it is built. `unindexed` stays the set-up, to which some rules look back."""
        state: Any = self.opening(0)
        try:
            from_names(state, as_saved(position), self.name_tables)
            self.restore(state)
            require(not state.over, "the game is over")
        except ValueError as problem:
            raise refusal([Problem((POSITION,), str(problem))]) from None
        state.dice = Dice()
        self._opening, self._position = state, position

    def opening(self, seed: int) -> S:
        """The set-up, before anything has been played."""
        state: Any = copy_of(self._opening)
        state.dice.seed = seed
        found: S = state
        return found

    def restore(self, state: S) -> None:
        """Check a loaded position, and rebuild its derived fields. Raises ValueError if it is impossible."""
        check_position(self, state)

    def play(self, state: Any, action: int | None) -> tuple[tuple[int, ...], bytes]:
        """Apply a legal action, if any, and play on to a decision. Returns its actions, and the packed events."""
        scratch, ledger, events = self.scratch, self.ledger, b""
        log, before, pending = scratch.log, ledger.glance(state) if ledger else b"", NONE if action is None else action
        while True:
            log.count = 0
            status, pending = self.definition.run(self.board, state, scratch, pending), NONE
            asked = self.context(state, scratch).run(scratch.pending) if status == PYTHON_STEP else None
            events += ctypes.string_at(log.entries, log.count * ENTRY_SIZE)
            recording = self.records_everything or status == PYTHON_STEP
            if ledger and recording and (after := ledger.glance(state)) != before:
                events, before = events + ledger.changes(before, after), after
            if asked:
                return tuple(asked.actions), events
            if status in (DECISION, GAME_OVER):
                return tuple(scratch.choices.actions[: scratch.choices.count]), events

    def to_move(self, state: Any) -> str | None:
        return None if state.over else self.names.factions[top(state.agenda).faction]

    def score(self, state: S) -> float:
        return float(self.definition.score(self.board, state))

    # Events and secrets

    @cached_property
    def set_up_events(self) -> Sequence[Event]:
        """At a position they end with the segment in progress, which no kernel will open."""
        if not self._position:
            return self._setting_up(self.unindexed)
        state, tables = self._opening, self.name_tables
        now = {"turn": state.turn, "faction": state.phasing, "segment": state.segment}
        return [*self._setting_up(state), Event("segment", details={key: tables[key][at] for key, at in now.items()})]

    def _setting_up(self, state: Any) -> Sequence[Event]:
        game = self.definition
        if game.set_up_events:
            return game.set_up_events(self, state)
        kind, counters = game.events.kinds["SET_UP"], enumerate(state.counters[: len(self.names.counters)])
        entries = (Noted(kind, unit, game.steps.nowhere, each.place, _face(each), 0) for unit, each in counters)
        return [game.events.moved(self, entry) for entry in entries]

    def censor(self, events: Sequence[Event], faction: str) -> list[Event]:
        """What a faction may know of these events. It treats each alone, and may be applied again."""
        game = self.definition
        known = game.events.censor(events, faction)
        return game.censor(known, faction) if game.censor else known

    def conceal(self, state: S, faction: str) -> None:
        """Wipe from a copy of a position what the faction may not know, the dice apart."""
        if self.definition.conceal:
            self.definition.conceal(self, state, self.names.factions.numbers[faction])

    # Actions and words

    def action(self, action: int) -> Action | None:
        """What a number picks, if anything."""
        if action not in self._picks and 0 <= action < self.space.size:
            kind, number = self.space.split(action)
            table = self._pickable.get(kind)
            name: Any = number if table is None else table[number] if table.first <= number < len(table) else None
            self._picks[action] = None if name is None else Action(kind, **{kind: name})
        return self._picks.get(action)

    def action_number(self, action: Action) -> int:
        name = getattr(action, action.kind)
        if action.kind not in self.space.firsts:
            raise IllegalActionError(f"unknown {action.kind} {name!r}: no action of this game picks one")
        if action.kind == "amount" and not 0 <= name < self.space.sizes["amount"]:
            raise IllegalActionError(f"an amount is from 0 to {self.space.sizes['amount'] - 1}, not {name}")
        try:
            number: int = name if action.kind == "amount" else self._pickable[action.kind].number(name)
        except ScenarioError as problem:
            raise IllegalActionError(str(problem)) from None
        return self.space.first(action.kind) + number

    def _question(self, state: Any) -> Question | None:
        """The decision in progress, if it is in Python. The last one is kept, since each label is asked for alone."""
        if not top(state.agenda).task:
            return None
        if getattr(self._local, "position", None) != (position := to_bytes(state)):
            self._local.question, self._local.position = self.context(state).question(), position
        question: Question = self._local.question
        return question

    def prompt(self, state: Any) -> str:
        if state.over:
            return "The game is over."
        question = self._question(state)
        return question.prompt if question else self.definition.steps.say(self.names, state)

    def describe(self, state: S, action: Action) -> str:
        if question := self._question(state):
            return str(question.answer(self.action_number(action))[0])
        return self.definition.steps.say(self.names, state, action)

    # Features and pictures

    def observe(self, state: Any, legal: tuple[int, ...], faction: str, asked: Asked) -> Batch:
        """One position, as a batch."""
        if not hasattr(self._local, "observer"):
            self._local.observer = Observer(self, RecordArray(self.definition.state, 1), ThreadPool())
        observer: Observer = self._local.observer
        observer.states[0], frame = state, top(state.agenda)
        seat, kind = np.array([[NONE]] * 2 if state.over else [[self.seats.of[frame.faction]], [frame.step]], np.int32)
        batch = self.listing(np.array(legal, np.int32), np.array([0, len(legal)], np.int64), seat, kind)
        return observer.complete(batch, np.zeros(1, np.int64), asked, self.names.factions.numbers[faction])

    def listing(self, actions: NDArray[np.int32], offsets: NDArray[np.int64], to_move: Any, kinds: Any) -> Batch:
        """A batch of legal actions alone."""
        no_rows, no_states = np.empty((len(actions), 0), np.float32), np.empty((len(kinds), 0), np.float32)
        return Batch(actions, offsets, to_move, kinds, no_rows, no_states, (), (), self.definition.steps.decision_kinds)

    @property
    def plane_shape(self) -> tuple[int, int]:
        return len(self.hexmap.grid.rows), len(self.hexmap.grid.columns)

    @cached_property
    def neighbours(self) -> NDArray[np.int32]:
        grid = self.hexmap.grid
        table = np.array([[NONE if to is None else to for to in grid.neighbours(at)] for at in range(len(grid))], "i4")
        table.flags.writeable = False  # every batch shares it
        return table

    def plain_planes(self, state: S, viewer: int) -> NDArray[np.float32]:
        """For a game that declares none."""
        planes, faction = np.zeros((3, len(self.hexmap.grid)), np.float32), self.names.factions[viewer]
        planes[0, self.art.land_hexes] = 1
        for piece in self.pieces(state, faction):
            planes[1 if piece.faction == faction else 2, piece.hex] = 1
        return planes

    def counters(self, state: Any, viewer: str | None) -> Sequence[Counter]:
        """Those that a faction can see, on the map and off it. With None, nothing is hidden that the position shows."""
        if self.definition.counters:
            return self.definition.counters(self, state, viewer)
        return [
            Counter(name, faces[0].faction, faces[0].nation, self.names.places[each.place], 0, face=_face(each))
            for name, faces, each in zip(self.names.counters, self.faces, state.counters, strict=False)
        ]

    def pieces(self, state: S, viewer: str | None) -> list[Piece]:
        """The counters on the map, as they are drawn."""
        names, found = self.names, []
        for each in (each for each in self.counters(state, viewer) if each.place in names.hexes):
            face = self.faces[names.counter(each.name)][each.face] if each.name else Piece.unknown(each.nation)
            found.append(replace(face, hex=names.hex(each.place), faction=each.faction))
        return found

    def scene(self, state: Any, viewer: str | None = None) -> Scene:
        if self.definition.scene:
            return self.definition.scene(self, state, viewer)
        sides = dict.fromkeys(self.art.land_hexes, "")
        return Scene(self.art, self.pieces(state, viewer), sides=sides, tint=0, caption=self.caption(state))

    def caption(self, state: Any, weather: str = "") -> str:
        segment = word(self.definition.segments(state.segment))
        doing = "game over" if state.over else f"{self.names.factions[state.phasing].title()} {segment}"
        return f"{self.names.turns[state.turn]}{weather and ', '}{weather}: {doing}. Score {self.score(state):+g}"


def _face(counter: Any) -> int:
    return int(getattr(counter, "face", 0))


def build_rules(definition: GameDef, data: Mapping[str, Any]) -> Ruleset[Any]:
    rules: Ruleset[Any] = definition.build(definition, {key: each for key, each in data.items() if key != POSITION})
    if POSITION in data:
        rules.begin_at(data[POSITION])
    LOADED_GAMES.add(definition.name)
    return rules


@lru_cache(maxsize=16)
def rules_from_json(definition: GameDef, text: str) -> Ruleset[Any]:
    return build_rules(definition, json.loads(text))


@lru_cache(maxsize=8)
def _unpickle(definition: GameDef, scenario: bytes, edition: tuple[int, int]) -> Ruleset[Any]:
    """Views and batches are pickled with their records as they lie in memory, so their ruleset checks the layout."""
    rules = rules_from_json(definition, zlib.decompress(scenario).decode())
    if edition != rules.edition:
        raise SaveError("this was pickled by another release of tkenv; between releases, keep games with Game.save")
    return rules
