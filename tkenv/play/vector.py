"""Many games of one scenario, stepped together inside kernels."""

import copy
import ctypes
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import psutil
from numpy.typing import ArrayLike, NDArray

from tkenv.catalogue.scenarios import Scenario, is_family, load_ruleset, scenario_for_seed
from tkenv.engine.batch import ScenarioBatch
from tkenv.engine.decision import Decision, Progress, Slots
from tkenv.engine.events import Event
from tkenv.engine.mixed_batch import GameBatch, MixedBatch
from tkenv.engine.observation import Batch
from tkenv.engine.observer import Asked, PlaneNames, plane_numbers
from tkenv.engine.playing import MOST_IN_A_CALL, NO_LIMIT, Playing
from tkenv.engine.ruleset import Ruleset
from tkenv.engine.seeds import LaterSeeds, checked_seeds, count_of
from tkenv.engine.threads import ThreadPool
from tkenv.errors import IllegalActionError, TkError
from tkenv.jit.records import copy_of
from tkenv.play.checks import check_faction
from tkenv.play.game import Game, View, view_of
from tkenv.play.policies import seated
from tkenv.play.slot_logs import SlotLog
from tkenv.play.slots import are_apart, are_distinct, are_slots

MAX_GAMES = 2**20
MAX_THREADS = 1024
_MAP_BYTES = 2 << 20  # at the least, for each map of a family that is in play


def checked_count(name: str, value: int, most: int) -> int:
    if not isinstance(value, int | np.integer) or not 1 <= value <= most:
        raise TkError(f"{name} must be a positive integer, at most {most:,}, not {value!r}")
    return int(value)


def check_memory(num_games: int, bytes_each: int) -> None:
    """Refuse games that could never fit, before any memory is taken for them."""
    if (needed := num_games * bytes_each) > (total := psutil.virtual_memory().total):
        sizes = f"{needed / 1e9:,.1f} GB of memory, and this machine has {total / 1e9:,.1f}"
        raise TkError(f"{num_games:,} games need at least {sizes}; play fewer at once")


def as_array(values: object) -> NDArray[Any]:
    """Lists of unequal lengths become an array of no dimensions, which every caller refuses."""
    try:
        return np.asarray(values)
    except ValueError:
        return np.array(None)


class StepResult(NamedTuple):
    """One row for each game that was stepped. All is zero for a game that goes on."""

    rewards: NDArray[np.float32]  # [game, faction]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]  # never set: every scenario has a last turn
    final_score: NDArray[np.float32]
    final_steps: NDArray[np.int32]  # [game, faction]


class PlayResult(NamedTuple):
    """As a `StepResult`, with the number of decisions that each game has made."""

    rewards: NDArray[np.float32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    final_score: NDArray[np.float32]
    final_steps: NDArray[np.int32]
    decisions: NDArray[np.int64]


class VectorGame:
    """Slot i starts on `seed + i`, or on `seeds[i]`, and plays what `Game` would on that seed.

    A finished game restarts on a new seed, which no batch that began on other seeds will use; with `autoreset=False` it
    waits for `restart`.
    Methods that take `which` act on those slots alone, and their rows follow its order.

    In a family every game has the map of its own seed, which takes time to make. With `games_per_map=n`, the seeds from
    one multiple of n to the next share the map of the first, and games restart on seeds in order.

    A `Game` stands for its scenario, so that `place` can then copy it in.

    `threads` share out each call's games, with the same results as one. They pay from a few hundred games.

    With `events=True` it keeps what `events` needs, and `game` gives a game with its whole log.
    """

    def __init__(
        self,
        scenario: Scenario | Game,
        num_games: int | None = None,
        seed: int | None = None,
        *,
        seeds: Sequence[int] | None = None,
        autoreset: bool = True,
        games_per_map: int = 1,
        threads: int = 1,
        events: bool = False,
    ) -> None:
        if num_games is None:
            num_games = 1 if seeds is None else count_of(seeds)
        self.num_games = checked_count("num_games", num_games, MAX_GAMES)
        self._threads = checked_count("threads", threads, MAX_THREADS)
        games_per_map = checked_count("games_per_map", games_per_map, MAX_GAMES)
        self._mixed = mixed = not isinstance(scenario, Game) and is_family(scenario)
        self._games_per_map = games_per_map if mixed else 1
        rules = self._rules = scenario._rules if isinstance(scenario, Game) else load_ruleset(scenario)
        self.scenario = str(scenario) if mixed else rules.info.name
        self.info = rules.info  # of a family, its first member's
        self.num_turns = rules.info.turns
        self.factions = rules.info.factions
        self.sides = rules.sides
        self.rules_version = rules.rules_version
        game, features = rules.definition, rules.definition.own_features
        self.decision_kinds, self.feature_names = game.steps.decision_kinds, game.feature_names
        self.state_feature_names, self.unit_feature_names = game.state_feature_names, game.unit_feature_names
        self.political_kinds, self.strategic_kinds = game.political_kinds, game.strategic_kinds
        self.region_feature_names, self.shaping = features.region_names, dict(features.shaping)
        self.plane_names, self.plane_shape = game.plane_names, rules.plane_shape
        self._autoreset = autoreset
        self._logs: dict[int, SlotLog] | None = {} if events else None
        self._table = self._new_table()
        self._all, self._marks = np.arange(self.num_games), np.zeros(self.num_games, np.int64)
        self._seeds = np.zeros(self.num_games, np.int64)
        self._later = LaterSeeds(self.num_games, self._games_per_map)
        self.reset(seed, seeds=seeds)

    def _new_table(self) -> GameBatch:
        count, pool = self.num_games, ThreadPool(self._threads)
        check_memory(count, ctypes.sizeof(self._rules.opening(0)) + self._mixed * _MAP_BYTES // self._games_per_map)
        if self._mixed:
            return MixedBatch(count, min(self._games_per_map, count), pool)
        try:
            return ScenarioBatch(self._rules, count, pool)
        except (MemoryError, OSError):
            raise TkError(f"this process may not use enough memory for {count:,} games; play fewer at once") from None

    def __getstate__(self) -> dict[str, Any]:
        """A batch holds pointers into its own memory, so a copy takes the positions and lays out another."""
        table, slots = self._table, range(self.num_games)
        held = [(self._rules_in(slot), copy_of(table.state(slot)), table.legal_actions(slot)) for slot in slots]
        return {name: value for name, value in vars(self).items() if name != "_decision"} | {"_table": held}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._table = self._new_table()
        for slot, (rules, position, legal) in enumerate(state["_table"]):
            self._show(slot, rules, position, legal)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def _show(self, slot: int, rules: Ruleset[Any], state: Any, legal: Sequence[int]) -> None:
        """Copy a position into a slot exactly as it stands."""
        if isinstance(self._table, MixedBatch):
            self._table.move(slot, rules)
        if state.over:
            self._table.seat(slot, state)
        else:
            self._table.show(slot, state, legal)

    @property
    def seeds(self) -> NDArray[np.int64]:
        """The seed of the game in each slot."""
        return self._seeds.copy()

    @property
    def to_move(self) -> NDArray[np.int32]:
        """An index into `factions` for each slot; -1 where the game is over."""
        return self._table.to_move.copy()

    def reset(self, seed: int | None = None, *, seeds: Sequence[int] | None = None) -> None:
        """Start a new game in every slot."""
        numbers = checked_seeds(seed, seeds, self.num_games)
        self._start_on(numbers, range(self.num_games))

    def _start_on(self, seeds: Sequence[int | None], slots: Sequence[int]) -> None:
        """Start these slots on their entries in `seeds`, or for None on their next seeds."""
        self._later.follow(seeds, (slot for slot in slots if seeds[slot] is not None))
        for slot in slots:
            self._start(slot, self._later.take(slot) if (seed := seeds[slot]) is None else seed)

    def restart(self, which: ArrayLike) -> None:
        """Start these slots on their next seeds."""
        for slot in self._slots(which).tolist():
            self._start(slot, self._later.take(slot))

    def fits(self, game: Game, slot: int = 0) -> bool:
        """Whether a game is of the very scenario that a slot plays."""
        if not isinstance(game, Game):
            raise TkError(f"expected a Game, not {game!r}")
        ours, theirs = self._rules_in(int(self._slots([slot])[0])), game._rules
        return theirs is ours or (theirs.info == ours.info and theirs.as_data() == ours.as_data())

    def place(self, slot: int, game: Game) -> None:
        """Put a copy of a game in a slot, with its dice. The slot keeps its seed, and the seeds that it restarts on."""
        slot = int(self._slots([slot])[0])
        if not self.fits(game, slot):
            raise TkError(f"that game of {game.scenario} has other rules or data than slot {slot} of {self.scenario}")
        if game.is_over:
            raise TkError("that game is over")
        self._table.seat(slot, game._state)
        if self._logs is not None:
            self._logs[slot] = SlotLog(game.clone(), self._logs[slot])

    def copy(self, source: ArrayLike, target: ArrayLike, reseed: bool = True) -> None:
        """Copy one slot, or one for each target, over others. The copies get new dice, unless `reseed` is false.

        They keep their source's secrets. As with `place`, a target keeps its seed, and the seeds that it restarts on.
        """
        sources, targets = (self._slots(np.atleast_1d(as_array(each))) for each in (source, target))
        if len(sources) == 1 != len(targets):
            sources = sources.repeat(len(targets))
        if len(sources) != len(targets):
            raise TkError(f"copy takes one source, or one for each of its {len(targets)} targets, not {len(sources)}")
        if not are_apart(sources, targets, self._marks):
            raise TkError("a slot can be a target only once in a call, and then no source but its own")
        self._table.copy(sources, targets, self._later.for_dice(len(targets) if reseed else 0))
        if self._logs is not None:
            for origin, slot in zip(sources.tolist(), targets.tolist(), strict=True):
                self._logs[slot] = SlotLog(self._logs[origin].branch(self._table.state(slot)), self._logs[slot])

    def unit_features(self, slot: int) -> NDArray[np.float32]:
        """As in the view of the faction to move."""
        return self.observe(which=[slot], units=True).units

    def _rules_in(self, slot: int) -> Ruleset[Any]:
        return self._table.rules(slot) if isinstance(self._table, MixedBatch) else self._rules

    def _start(self, slot: int, seed: int) -> None:
        self._seeds[slot] = seed
        if isinstance(self._table, MixedBatch):
            self._table.move(slot, load_ruleset(scenario_for_seed(self.scenario, seed - seed % self._games_per_map)))
        self._table.seat(slot, self._rules_in(slot).opening(seed))
        if self._table.to_move[slot] < 0:
            raise TkError(f"{self.scenario} ends before anybody has a decision to make")
        if self._logs is not None:
            self._logs[slot] = SlotLog(Game._start(self._rules_in(slot), seed), self._logs.get(slot))

    def _slots(self, which: ArrayLike | None) -> Slots:
        if which is None:
            return self._all
        slots = as_array(which)
        whole = slots.ndim == 1 and (slots.dtype.kind in "iu" or not slots.size)
        if not whole or not are_slots(slots := slots.astype(np.int64), self.num_games):
            raise TkError(f"slots are integers from 0 to {self.num_games - 1}, not {which!r}")
        return slots

    def observe(
        self, features: bool = False, which: ArrayLike | None = None, *, planes: PlaneNames = (), units: bool = False
    ) -> Batch:
        """The legal actions, and whatever else is asked for. Planes and units are seen by the faction to move."""
        return self._table.observe(self._slots(which), Asked(features, plane_numbers(planes, self.plane_names), units))

    def progress(self, which: ArrayLike | None = None) -> Progress:
        return self._table.progress(self._slots(which))

    def step(self, actions: ArrayLike, which: ArrayLike | None = None) -> StepResult:
        """Play one action in each game. If any is illegal, no game changes."""
        slots, chosen = self._slots(which), as_array(actions)
        if chosen.shape != slots.shape or (chosen.size and chosen.dtype.kind not in "iu"):
            raise IllegalActionError(f"expected {len(slots)} integer actions, not {chosen.shape} of {chosen.dtype}")
        if which is not None and not are_distinct(slots, self._marks):
            raise TkError("a slot can be stepped only once in a call")
        chosen = chosen.astype(np.int64)
        if (bad := self._table.first_illegal(slots, chosen)) >= 0:
            slot = slots[bad]
            prompt = self._rules_in(slot).prompt(self._table.state(slot))
            raise IllegalActionError(f"action {chosen[bad]} is not legal in game {slot}. {prompt}")
        self._table.step(slots, chosen)
        if self._logs is not None:
            for slot, action in zip(slots.tolist(), chosen.tolist(), strict=True):
                self._logs[slot].add([action])
        return self._outcome(slots)

    def play(self, agents: Any, decisions: int | None = None, which: ArrayLike | None = None) -> PlayResult:
        """Let agents play on until each game ends, or has made so many more decisions.

        `agents` is one agent, or a mapping with one for each faction. The shipped agents and checkpoints play inside a
        kernel, which is several times as fast as calling `step`. Any other is asked as `policies.act_in` asks.
        """
        slots = self._slots(which)
        if not are_distinct(slots, self._marks):
            raise TkError("a slot can be played only once in a call")
        if decisions is not None and not (isinstance(decisions, int | np.integer) and 0 <= decisions < NO_LIMIT):
            raise TkError(f"decisions must be a whole number, zero or more, not {decisions!r}")
        allowed = NO_LIMIT if decisions is None else decisions
        if self._logs is not None:
            return self._play_logged(seated(self, agents, MOST_IN_A_CALL), slots, allowed, self._logs)
        playing = seated(self, agents)
        playing.left[:] = allowed
        return PlayResult(*self._play_on(playing, slots), allowed - playing.left[slots])

    def _play_logged(self, playing: Playing, slots: Slots, allowed: int, logs: dict[int, SlotLog]) -> PlayResult:
        """In stretches, of which `playing` remembers one."""
        made = np.zeros(self.num_games, np.int64)
        while len(running := slots[(self._table.to_move[slots] >= 0) & (made[slots] < allowed)]):
            playing.left[:] = stretch = min(allowed - int(made[running[0]]), MOST_IN_A_CALL)
            try:
                self._table.play(playing.at, running)
            finally:  # an agent may raise
                for slot in running.tolist():
                    logs[slot].add(playing.played[slot, -stretch : MOST_IN_A_CALL - playing.left[slot]].tolist())
            made[running] += stretch - playing.left[running]
        return PlayResult(*self._outcome(slots), made[slots])

    def _play_on(self, playing: Playing, slots: Slots) -> StepResult:
        self._table.play(playing.at, slots[(self._table.to_move[slots] >= 0) & (playing.left[slots] > 0)])
        return self._outcome(slots)

    @cached_property
    def _decision(self) -> Decision:
        return Decision(self.feature_names, len(self.state_feature_names))

    def _outcome(self, slots: Slots) -> StepResult:
        """Finished games are restarted, if that is wanted."""
        shape, over = (len(slots), len(self.factions)), self._table.to_move[slots] < 0
        result = StepResult(
            np.zeros(shape, np.float32),
            over,
            np.zeros(len(slots), np.bool_),
            np.zeros(len(slots), np.float32),
            np.zeros(shape, np.int32),
        )
        if np.count_nonzero(over):
            final = self._table.progress(slots[over])
            result.final_score[over], result.final_steps[over] = final.score, final.steps
            result.rewards[over] = np.outer(np.sign(final.score), self.sides)
            if self._autoreset:
                self.restart(slots[over])
        return result

    def view(self, slot: int, faction: str | None = None) -> View:
        """What a faction may know of one game; by default the one to move."""
        if not (type(slot) in (int, np.int64) and 0 <= slot < self.num_games):  # agents ask often, and this is quicker
            slot = self._slots([slot])[0]
        slot = int(slot)
        check_faction(faction, self.factions)
        rules, state = self._rules_in(slot), self._table.state(slot)
        viewer = faction or rules.to_move(state) or self.factions[0]
        return view_of(rules, state, viewer, self._table.legal_actions(slot))

    def game(self, slot: int) -> Game:
        """An independent copy of one game. Its log starts here, unless the batch keeps events."""
        slot = int(self._slots([slot])[0])
        if self._logs is not None:
            return self._logs[slot].game().clone()
        return Game._resume(self._rules_in(slot), copy_of(self._table.state(slot)))

    def events(self, slot: int, faction: str | None = None, previous: bool = False) -> list[Event]:
        """As `Game.events`. With `previous` they are of the slot's game before this one."""
        if self._logs is None:
            raise TkError("this batch keeps no events; make it with events=True")
        log = self._logs[int(self._slots([slot])[0])]
        if (wanted := log.previous if previous else log) is None:
            raise TkError(f"slot {slot} is still playing its first game")
        return wanted.game().events(faction)
