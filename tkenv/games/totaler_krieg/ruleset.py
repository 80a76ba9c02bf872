"""Totaler Krieg! as the environments see it."""

import ctypes
import threading
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.actions import FIRST_CARD, FIRST_COUNTER, FIRST_COUNTRY, FIRST_PLACE
from tkenv.engine.agenda import top
from tkenv.engine.log import ENTRY_SIZE
from tkenv.engine.ruleset import Action, Batch, Event, Outline, Ruleset, ScenarioInfo
from tkenv.engine.summary import DECISION, GAME_OVER, PYTHON_STEP
from tkenv.engine.threads import ThreadPool
from tkenv.engine.words import word
from tkenv.errors import IllegalActionError, ScenarioError
from tkenv.files import unknown
from tkenv.games.totaler_krieg import words
from tkenv.games.totaler_krieg.fast.almanac import Almanac
from tkenv.games.totaler_krieg.features.observer import FEATURE_NAMES, STATE_FEATURE_NAMES, UNIT_FEATURE_NAMES, Observer
from tkenv.games.totaler_krieg.features.pieces import write_pieces
from tkenv.games.totaler_krieg.features.planes import PLANE_NAMES, PlaneWriter
from tkenv.games.totaler_krieg.features.regions import REGION_FEATURE_NAMES
from tkenv.games.totaler_krieg.features.rows import SHAPING, Piece
from tkenv.games.totaler_krieg.features.table_maker import make_tables
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.grid import GRID
from tkenv.games.totaler_krieg.integrity import check_position
from tkenv.games.totaler_krieg.ledger import Ledger, glance
from tkenv.games.totaler_krieg.log import set_up_events, unpack
from tkenv.games.totaler_krieg.pack.build import build
from tkenv.games.totaler_krieg.pack.files import Pack, resolve
from tkenv.games.totaler_krieg.pack.names import Names
from tkenv.games.totaler_krieg.politics.almanac_maker import almanac_of
from tkenv.games.totaler_krieg.politics.card_check import check_cards
from tkenv.games.totaler_krieg.politics.europe import Europe
from tkenv.games.totaler_krieg.politics.gazetteer import Gazetteer
from tkenv.games.totaler_krieg.politics.runner import TASK_NAMES, current_menu, run_tasks
from tkenv.games.totaler_krieg.politics.tasks import Menu
from tkenv.games.totaler_krieg.rules.batch import phase_of
from tkenv.games.totaler_krieg.rules.machine import run
from tkenv.games.totaler_krieg.rules.state import Counter, Scratch, State
from tkenv.games.totaler_krieg.rules.terms import AXIS, FACTION_NAMES, FIRST_PROCEDURE, NOWHERE, POOL, Option, Step
from tkenv.games.totaler_krieg.rules.victory import score
from tkenv.games.totaler_krieg.table import TotalerKriegTable
from tkenv.games.totaler_krieg.view.battles import TotalerKriegView
from tkenv.jit.records import NONE, RecordArray, copy_of, dtype_of, to_bytes

if TYPE_CHECKING:
    from tkenv.render import MapArt, Scene

_OPTIONS = {word(option): option.value for option in Option}
_INVASION_STEPS = (
    Step.PLACE_FLEET, Step.PLACE_CONVOY, Step.CONVOY_MODE, Step.ESCORT, Step.FACE_BEACHHEAD, Step.KEEP_BEACHHEAD,
    Step.GO_ASHORE,
)  # fmt: skip


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.scratch = Scratch()
        self.menu: tuple[object, bytes, Menu] | None = None  # the last one read, with its rules and position


_SCRATCH = _Scratch()
_NO_ALMANAC = Almanac()


class _Solo(threading.local):
    """Room in which one thread works out the features of single positions."""

    def __init__(self, rules: "TotalerKrieg") -> None:
        self.states = RecordArray(State, 1)
        self.observer = Observer(rules.board, rules.tables, 1, ThreadPool(1))


def load(data: Mapping[str, Any]) -> "TotalerKrieg":
    return TotalerKrieg(resolve(data))


class TotalerKrieg(Ruleset[State]):
    game = "totaler-krieg"
    rules_version = 2  # when it is raised, review `like_versions`
    decision_kinds = tuple(word(step) for step in Step if step < FIRST_PROCEDURE)
    feature_names = FEATURE_NAMES
    state_feature_names = STATE_FEATURE_NAMES
    unit_feature_names = UNIT_FEATURE_NAMES
    region_feature_names = REGION_FEATURE_NAMES
    political_kinds = tuple(word(step) for step in Step if Step.CHOOSE_CARD <= step <= Step.CHOOSE_COURSE)
    strategic_kinds = (*political_kinds, *map(word, _INVASION_STEPS))
    shaping = SHAPING
    plane_names = PLANE_NAMES
    plane_shape = (len(GRID.rows), len(GRID.columns))

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self._picks: dict[int, Action] = {}
        self.names = Names(pack)
        check_cards(pack, self.names)
        self.board, self._opening = build(pack, self.names)
        board, scenario = self.board, pack.scenario
        self.like_versions = () if board.political or board.uses_vp_track else (1,)
        playing = [faction for faction in range(len(FACTION_NAMES)) if board.plays[faction]]
        self.sides = tuple(1 if faction == AXIS else -1 for faction in playing)
        counters = self._opening.counters[: board.num_counters]
        self.info = ScenarioInfo(
            name=scenario.name,
            title=scenario.title or scenario.name,
            description=scenario.description,
            factions=tuple(FACTION_NAMES[faction] for faction in playing),
            first_turn=self.names.turns[board.first_turn],
            last_turn=self.names.turns[board.last_turn],
            turns=board.last_turn - board.first_turn + 1,
            ground_units=sum(counter.place < POOL and counter.steps > 0 for counter in counters),
            game=self.game,
            is_campaign=bool(board.political),
            outline=self._outline(),
        )

    def _outline(self) -> Outline:
        board, names = self.board, self.names
        counters = zip(names.counters, self._opening.counters, strict=False)
        units = {name: each for name, each in counters if each.place < POOL and each.steps and each.faction != NONE}
        places = {(FACTION_NAMES[each.faction], names.places[each.place]) for each in units.values()}
        goals = {names.places[goal.target] for goal in board.objectives[: board.num_objectives]}
        goals |= {names.areas[goal.target] for goal in board.conquests[: board.num_conquests]}
        return Outline(tuple(sorted(units)), tuple(sorted(places)), tuple(sorted(goals)))

    @property
    def scratch(self) -> Scratch:
        """This thread's scratch space."""
        return _SCRATCH.scratch

    @cached_property
    def tables(self) -> FeatureTables:
        return make_tables(self.pack, self.names, self.board, self._opening, self.scratch)

    @cached_property
    def art(self) -> "MapArt":
        from tkenv.games.totaler_krieg.art import map_art

        return map_art(self.pack.map)

    @cached_property
    def _solo(self) -> _Solo:
        return _Solo(self)

    @cached_property
    def _plane_writer(self) -> PlaneWriter:
        return PlaneWriter(self.board)

    @cached_property
    def _set_up_events(self) -> Sequence[Event]:
        return set_up_events(self.board, self.names, self._opening)

    def as_data(self) -> dict[str, Any]:
        return self.pack.as_data()

    def name_tables(self) -> Mapping[str, Mapping[int, str]]:
        return self.names.tables() | {"task": TASK_NAMES}

    def opening(self, seed: int) -> State:
        state = copy_of(self._opening)
        state.dice.seed = seed
        return state

    def set_up_events(self) -> Sequence[Event]:
        return self._set_up_events

    def restore(self, state: State) -> None:
        check_position(self.europe(state))

    @cached_property
    def gazetteer(self) -> Gazetteer:
        return Gazetteer(self.board)

    @cached_property
    def almanac(self) -> Almanac:
        return almanac_of(self.europe(self._opening)) if self.board.political else _NO_ALMANAC

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.name_tables())

    def europe(self, state: State, scratch: Scratch | None = None) -> Europe:
        return Europe(self.pack, self.names, self.gazetteer, self.board, state, scratch or self.scratch)

    def menu(self, state: State) -> Menu | None:
        """The words of the decision in progress, if it is a political one."""
        if state.over or not top(state.agenda).task:
            return None
        position = to_bytes(state)
        if _SCRATCH.menu is None or _SCRATCH.menu[:2] != (self, position):
            _SCRATCH.menu = self, position, current_menu(self.europe(state))
        return _SCRATCH.menu[2]

    def play(self, state: State, action: int | None) -> tuple[tuple[int, ...], bytes]:
        scratch, events = self.scratch, b""
        log = scratch.log
        log.count, before = 0, glance(state)
        status = run(self.board, state, scratch, NONE if action is None else action)
        while True:
            asked = run_tasks(self.europe(state, scratch), scratch.pending) if status == PYTHON_STEP else None
            entries: Any = log.entries
            events += ctypes.string_at(entries, log.count * ENTRY_SIZE)
            log.count = 0
            if (self.board.political or status == PYTHON_STEP) and (after := glance(state)) != before:
                events, before = events + self.ledger.changes(before, after), after
            if asked:
                return tuple(asked.actions()), events
            if status in (DECISION, GAME_OVER):
                return tuple(scratch.choices.actions[: scratch.choices.count]), events
            status = run(self.board, state, scratch, NONE)

    def unpack_events(self, packed: bytes) -> list[Event]:
        return unpack(self.board, self.names, self.pack.charts, self.ledger, packed)

    def to_move(self, state: State) -> str | None:
        return None if state.over else FACTION_NAMES[top(state.agenda).faction]

    def score(self, state: State) -> float:
        return score(self.board, state)

    def conceal(self, state: State, faction: str) -> None:
        hands = state.displays.hands
        for number, name in enumerate(FACTION_NAMES):
            if name != faction:
                hands[number].pending = NONE

    def determinize(self, state: State, seed: int) -> None:
        generator, cards = np.random.default_rng(seed), state.displays.cards
        for faction, hand in enumerate(state.displays.hands):
            if hand.has_pending and hand.pending == NONE:
                owners = enumerate(self.names.card_factions)
                hand.pending = int(
                    generator.choice([card for card, of in owners if of == faction and cards[card].eligible])
                )

    def forget_history(self, state: State) -> None:
        records: Any = state.counters
        counters = np.frombuffer(records, dtype_of(Counter), self.board.num_counters)
        counters["came_from"], counters["came_in"] = NOWHERE, 0

    def view(self, state: State, faction: str, legal: tuple[int, ...]) -> TotalerKriegView:
        return TotalerKriegView(self, state, faction, legal)

    def action(self, action: int) -> Action | None:
        picked = self._picks.get(action)
        if picked is None and (picked := self._pick(action)) is not None:
            self._picks[action] = picked
        return picked

    @cached_property
    def pick_names(self) -> dict[int, str]:
        picks = {action: self._pick(action) for action in range(FIRST_PLACE + NOWHERE)}
        return {action: getattr(picked, picked.kind) for action, picked in picks.items() if picked}

    def _pick(self, action: int) -> Action | None:
        names = self.names
        if 0 <= action < len(Option):
            return Action("option", option=word(Option(action)))
        if FIRST_COUNTRY < action < min(FIRST_COUNTRY + len(names.areas), FIRST_CARD):
            return Action("country", country=names.areas[action - FIRST_COUNTRY])
        if FIRST_CARD <= action < FIRST_CARD + len(names.cards):
            return Action("card", card=names.cards[action - FIRST_CARD])
        if FIRST_COUNTER <= action < FIRST_COUNTER + len(names.counters):
            return Action("unit", unit=names.counters[action - FIRST_COUNTER])
        if FIRST_PLACE <= action < FIRST_PLACE + NOWHERE:
            return Action("hex", hex=names.places[action - FIRST_PLACE])
        return None

    def action_number(self, action: Action) -> int:
        try:
            if action.hex is not None:
                return FIRST_PLACE + self.names.anywhere(action.hex)
            if action.unit is not None:
                return FIRST_COUNTER + self.names.counter(action.unit)
            if action.card is not None:
                return FIRST_CARD + self.names.card(action.card)
            if action.country is not None:
                return FIRST_COUNTRY + self.names.area(action.country)
        except ScenarioError as problem:
            raise IllegalActionError(str(problem)) from None
        if action.option not in _OPTIONS:
            raise IllegalActionError(unknown(action.kind, action.option, _OPTIONS))
        return _OPTIONS[action.option]

    def prompt(self, state: State) -> str:
        menu = self.menu(state)
        return menu.prompt if menu else words.prompt(self.names, state)

    def describe(self, state: State, action: Action) -> str:
        menu = self.menu(state)
        return menu.entry(self.action_number(action)).label if menu else words.describe(self.names, state, action)

    def features(self, state: State, legal: tuple[int, ...]) -> Batch:
        solo, frame = self._solo, top(state.agenda)
        solo.states[0] = state
        actions, offsets = np.array(legal, np.int32), np.array([0, len(legal)], np.int64)
        rows, overviews = solo.observer.observe(solo.states, np.zeros(1, np.int64), actions, offsets)
        seat, kind = (NONE, NONE) if state.over else (self.board.seats[frame.faction], frame.step)
        return Batch(
            actions, offsets, np.array([seat], np.int32), np.array([kind], np.int32), rows, overviews, FEATURE_NAMES
        )

    def unit_features(self, state: State, faction: str) -> NDArray[np.float32]:
        rows = np.empty((self.board.num_counters + 1, len(UNIT_FEATURE_NAMES)), np.float32)
        pieces: Any = np.frombuffer(rows, dtype_of(Piece))
        return rows[: write_pieces(self.board, self.tables, state, FACTION_NAMES.index(faction), pieces)].copy()

    def clock(self, state: State) -> tuple[int, int]:
        return state.faction_turn, phase_of(state)

    def planes(self, state: State, faction: str) -> NDArray[np.float32]:
        return self._plane_writer.write(state, FACTION_NAMES.index(faction)).reshape(-1, *self.plane_shape)

    def scene(self, state: State) -> "Scene":
        from tkenv.games.totaler_krieg.scene import make_scene

        return make_scene(self, state)

    def table(self, num_games: int, pool: ThreadPool | None = None) -> TotalerKriegTable:
        return TotalerKriegTable(self, num_games, pool or ThreadPool(1))
