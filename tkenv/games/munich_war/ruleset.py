"""Munich War 1938 as the environments see it."""

import ctypes
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.actions import FIRST_COUNTER, FIRST_PLACE
from tkenv.engine.agenda import top
from tkenv.engine.log import ENTRY_SIZE
from tkenv.engine.ruleset import Action, Batch, Event, Ruleset, ScenarioInfo
from tkenv.engine.summary import LOG_FULL
from tkenv.engine.threads import ThreadPool
from tkenv.engine.words import word
from tkenv.errors import IllegalActionError, ScenarioError
from tkenv.files import unknown
from tkenv.games.munich_war import log, words
from tkenv.games.munich_war.features.observer import FEATURE_NAMES, STATE_FEATURE_NAMES, UNIT_FEATURE_NAMES, Observer
from tkenv.games.munich_war.features.overview import write_pieces
from tkenv.games.munich_war.features.planes import NUM_PLANES, PLANE_NAMES, USED_PLANES, Pixel, write_planes
from tkenv.games.munich_war.features.rows import SHAPING, Piece
from tkenv.games.munich_war.features.tables import FeatureTables, make_tables
from tkenv.games.munich_war.grid import COLUMNS, ROWS
from tkenv.games.munich_war.integrity import check_position
from tkenv.games.munich_war.pack.build import build
from tkenv.games.munich_war.pack.names import TURN_NAMES, Names
from tkenv.games.munich_war.pack.scenario_spec import ScenarioSpec, resolve
from tkenv.games.munich_war.rules.determinize import determinize
from tkenv.games.munich_war.rules.fog import conceal
from tkenv.games.munich_war.rules.machine import run
from tkenv.games.munich_war.rules.pieces import rebuild_index
from tkenv.games.munich_war.rules.sequence import faction_turn, phase_of
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.terms import FACTION_NAMES, NUM_HEXES, Option, Step
from tkenv.games.munich_war.rules.victory import score
from tkenv.games.munich_war.table import MunichWarTable
from tkenv.games.munich_war.view import MunichWarView
from tkenv.jit.columns import as_records
from tkenv.jit.records import NONE, RecordArray, copy_of

if TYPE_CHECKING:
    from tkenv.render import MapArt, Scene

_OPTIONS = {word(option): option.value for option in Option}


class _Solo(threading.local):
    """Room in which one thread works on single positions."""

    def __init__(self) -> None:
        self.scratch, self.states = Scratch(), RecordArray(State, 1)
        self.observer: Observer | None = None


def load(data: Mapping[str, Any]) -> "MunichWar":
    return MunichWar(resolve(data))


class MunichWar(Ruleset[State]):
    game = "munich-war"
    rules_version = 2
    sides = (1, -1)
    decision_kinds = tuple(word(step) for step in Step if step < Step.OPEN_SEGMENT)
    feature_names, state_feature_names, unit_feature_names = FEATURE_NAMES, STATE_FEATURE_NAMES, UNIT_FEATURE_NAMES
    political_kinds = strategic_kinds = ()
    shaping = SHAPING
    plane_names, plane_shape = PLANE_NAMES, (ROWS, COLUMNS)

    def __init__(self, spec: ScenarioSpec) -> None:
        self.spec, self.names, self._solo = spec, Names(spec), _Solo()
        self.board, self._unindexed = build(spec, self.names)
        self.info = ScenarioInfo(
            name=spec.name,
            title=spec.title or spec.name,
            description=spec.description,
            factions=FACTION_NAMES,
            first_turn=TURN_NAMES[0],
            last_turn=TURN_NAMES[spec.turns - 1],
            turns=spec.turns,
            ground_units=sum(each.place < NUM_HEXES for each in self._unindexed.counters[: self.board.num_counters]),
            game=self.game,
        )

    @property
    def scratch(self) -> Scratch:
        """This thread's scratch space."""
        return self._solo.scratch

    @cached_property
    def _opening(self) -> State:
        rebuild_index(self.board, state := copy_of(self._unindexed))
        return state

    @cached_property
    def tables(self) -> FeatureTables:
        return make_tables(self.board, self._unindexed)

    @cached_property
    def art(self) -> "MapArt":
        from tkenv.games.munich_war.scene import map_art

        return map_art(self.spec.map)

    @cached_property
    def _set_up_events(self) -> Sequence[Event]:
        return log.set_up_events(self.board, self.names, self._unindexed)

    def as_data(self) -> dict[str, Any]:
        return self.spec.model_dump(mode="json", exclude_defaults=True)

    def name_tables(self) -> Mapping[str, Mapping[int, str]]:
        return self.names.tables()

    def opening(self, seed: int) -> State:
        state = copy_of(self._opening)
        state.dice.seed = seed
        return state

    def set_up_events(self) -> Sequence[Event]:
        return self._set_up_events

    def restore(self, state: State) -> None:
        check_position(self.board, self.names, state)

    def play(self, state: State, action: int | None) -> tuple[tuple[int, ...], bytes]:
        scratch, events, status = self.scratch, b"", LOG_FULL
        entries: Any = scratch.log.entries
        while status == LOG_FULL:
            scratch.log.count = 0
            status, action = run(self.board, state, scratch, NONE if action is None else action), None
            events += ctypes.string_at(entries, scratch.log.count * ENTRY_SIZE)
        return tuple(scratch.choices.actions[: scratch.choices.count]), events

    def unpack_events(self, packed: bytes) -> list[Event]:
        return log.unpack(self.board, self.names, packed)

    def censor(self, events: Sequence[Event], faction: str) -> list[Event]:
        return log.censor(events, faction)

    def to_move(self, state: State) -> str | None:
        return None if state.over else FACTION_NAMES[top(state.agenda).faction]

    def score(self, state: State) -> float:
        return score(self.board, state)

    def conceal(self, state: State, faction: str) -> None:
        conceal(self.board, state, self.scratch, FACTION_NAMES.index(faction))

    def determinize(self, state: State, seed: int) -> None:
        determinize(self.board, state, self._opening, seed)

    def view(self, state: State, faction: str, legal: tuple[int, ...]) -> MunichWarView:
        return MunichWarView(self, state, faction, legal)

    def action(self, action: int) -> Action | None:
        if 0 <= action < len(Option):
            return Action("option", option=word(Option(action)))
        if FIRST_COUNTER <= action < FIRST_COUNTER + self.board.num_counters:
            return Action("unit", unit=self.names.counters[action - FIRST_COUNTER])
        if FIRST_PLACE <= action < FIRST_PLACE + NUM_HEXES:
            return Action("hex", hex=self.names.places[action - FIRST_PLACE])
        return None

    def action_number(self, action: Action) -> int:
        try:
            if action.hex is not None:
                return FIRST_PLACE + self.names.hex(action.hex)
            if action.unit is not None:
                return FIRST_COUNTER + self.names.counter(action.unit)
        except ScenarioError as problem:
            raise IllegalActionError(str(problem)) from None
        if action.option not in _OPTIONS:
            raise IllegalActionError(unknown(action.kind, getattr(action, action.kind, None), _OPTIONS))
        return _OPTIONS[action.option]

    def prompt(self, state: State) -> str:
        return words.prompt(self.names, state)

    def describe(self, state: State, action: Action) -> str:
        return words.describe(self.names, state, action)

    def features(self, state: State, legal: tuple[int, ...]) -> Batch:
        solo, frame = self._solo, top(state.agenda)
        solo.states[0], solo.observer = state, solo.observer or Observer(self.board, self.tables, ThreadPool(1))
        actions, offsets = np.array(legal, np.int32), np.array([0, len(legal)], np.int64)
        rows, overviews = solo.observer.observe(solo.states, np.zeros(1, np.int64), actions, offsets)
        seat, kind = np.array([[NONE], [NONE]] if state.over else [[frame.faction], [frame.step]], np.int32)
        return Batch(actions, offsets, seat, kind, rows, overviews, FEATURE_NAMES)

    def unit_features(self, state: State, faction: str) -> NDArray[np.float32]:
        rows = np.empty((self.board.num_counters + 1, len(UNIT_FEATURE_NAMES)), np.float32)
        return rows[: write_pieces(self.board, state, FACTION_NAMES.index(faction), as_records(rows, Piece))].copy()

    def clock(self, state: State) -> tuple[int, int]:
        return faction_turn(state), phase_of(state)

    def planes(self, state: State, faction: str) -> NDArray[np.float32]:
        pixels = np.zeros((NUM_HEXES, USED_PLANES), np.float32)
        write_planes(self.board, state, FACTION_NAMES.index(faction), as_records(pixels, Pixel))
        return np.pad(pixels.T, ((0, NUM_PLANES - USED_PLANES), (0, 0))).reshape(-1, *self.plane_shape)

    def scene(self, state: State) -> "Scene":
        return self.scene_for(state, None)

    def scene_for(self, state: State, faction: str | None) -> "Scene":
        from tkenv.games.munich_war.scene import make_scene

        return make_scene(self, state, faction)

    def table(self, num_games: int, pool: ThreadPool | None = None) -> MunichWarTable:
        return MunichWarTable(self, num_games, pool or ThreadPool(1))
