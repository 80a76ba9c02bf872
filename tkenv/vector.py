"""Many games of one scenario, stepped together inside kernels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tkenv.catalogue import Scenario, is_family, load_ruleset, scenario_for_seed
from tkenv.core.records import copy_of
from tkenv.errors import IllegalActionError, TkError
from tkenv.files import unknown
from tkenv.game import Game
from tkenv.games import TITLES
from tkenv.ruleset import Batch, Progress, Slots
from tkenv.seeds import SEED_LIMIT, checked_seed
from tkenv.view import View


class StepResult(NamedTuple):
    """One row for each game that was stepped. All is zero for a game that goes on."""

    rewards: NDArray[np.float32]  # [game, faction]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]  # never set: every scenario has a last turn
    final_score: NDArray[np.float32]
    final_steps: NDArray[np.int32]  # [game, faction]


class VectorGame:
    """Slot i starts on `seed + i`, or on `seeds[i]`, and plays what `Game` would on that seed.

    A finished game restarts on the next seed that no slot has used; with `autoreset=False` it waits for `reset`.
    Methods that take `which` act on those slots alone, and their rows follow its order.

    The slots share one board. Of a family they all play the member that the first slot's seed draws at each `reset`,
    and `scenario` names it.
    """

    def __init__(
        self,
        scenario: Scenario,
        num_games: int | None = None,
        seed: int | None = None,
        *,
        seeds: Sequence[int] | None = None,
        autoreset: bool = True,
    ) -> None:
        if num_games is None:
            num_games = 1 if seeds is None else len(seeds)
        if not isinstance(num_games, int | np.integer) or num_games < 1:
            raise TkError(f"num_games must be a positive integer, not {num_games!r}")
        self.num_games = int(num_games)
        self._family = scenario if is_family(scenario) else None
        seeds = self._first_seeds(seed, seeds)
        self._lay_out(scenario_for_seed(scenario, seeds[0]))
        rules = self._rules
        self.factions = rules.info.factions
        self.sides = rules.sides
        self.rules_version = rules.rules_version
        self.decision_kinds = rules.decision_kinds
        self.feature_names = rules.feature_names
        self.state_feature_names = rules.state_feature_names
        self.shaping = dict(rules.shaping)
        self._autoreset = autoreset
        self._all = np.arange(self.num_games)
        self._seeds = np.zeros(self.num_games, np.int64)
        self._stride = self.num_games
        self.reset(seeds=seeds)

    def _lay_out(self, scenario: Scenario) -> None:
        rules = self._rules = load_ruleset(scenario)
        self.scenario, self.num_turns = rules.info.name, rules.info.turns
        self._table = rules.table(self.num_games)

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
        numbers = self._first_seeds(seed, seeds)
        if self._family and (member := scenario_for_seed(self._family, numbers[0])) != self.scenario:
            self._lay_out(member)
        self._stride = max(numbers) - min(numbers) + 1
        for slot, number in enumerate(numbers):
            self._start(slot, number)

    def _first_seeds(self, seed: int | None, seeds: Sequence[int] | None) -> list[int]:
        if seeds is None:
            first = checked_seed(seed)
            return [(first + slot) % SEED_LIMIT for slot in range(self.num_games)]
        if seed is not None or len(seeds) != self.num_games:
            raise TkError(f"give either one seed, or {self.num_games} seeds")
        return [checked_seed(each) for each in seeds]

    def restart(self, which: ArrayLike) -> None:
        """Start these slots on their next seeds."""
        for slot in self._slots(which).tolist():
            self._start(slot, (int(self._seeds[slot]) + self._stride) % SEED_LIMIT)

    def _start(self, slot: int, seed: int) -> None:
        self._seeds[slot] = seed
        self._table.seat(slot, self._rules.opening(seed))
        if self._table.to_move[slot] < 0:
            raise TkError(f"{self.scenario} ends before anybody has a decision to make")

    def _slots(self, which: ArrayLike | None) -> Slots:
        if which is None:
            return self._all
        slots = np.asarray(which)
        if slots.ndim != 1 or (
            slots.size and (slots.dtype.kind not in "iu" or slots.min() < 0 or slots.max() >= self.num_games)
        ):
            raise TkError(f"slots are integers from 0 to {self.num_games - 1}, not {which!r}")
        return slots.astype(np.int64)

    def observe(self, features: bool = False, which: ArrayLike | None = None) -> Batch:
        return self._table.observe(self._slots(which), features)

    def progress(self, which: ArrayLike | None = None) -> Progress:
        return self._table.progress(self._slots(which))

    def step(self, actions: ArrayLike, which: ArrayLike | None = None) -> StepResult:
        """Play one action in each game. If any is illegal, no game changes."""
        slots, chosen = self._slots(which), np.asarray(actions)
        if chosen.shape != slots.shape or (chosen.size and chosen.dtype.kind not in "iu"):
            raise IllegalActionError(f"expected {len(slots)} integer actions, not {chosen.shape} of {chosen.dtype}")
        if which is not None and np.bincount(slots, minlength=1).max() > 1:
            raise TkError("a slot can be stepped only once in a call")
        chosen = chosen.astype(np.int64)
        if (bad := self._table.first_illegal(slots, chosen)) >= 0:
            slot = slots[bad]
            prompt = self._rules.prompt(self._table.state(slot))
            raise IllegalActionError(f"action {chosen[bad]} is not legal in game {slot}. {prompt}")
        self._table.step(slots, chosen)

        shape, over = (len(slots), len(self.factions)), self._table.to_move[slots] < 0
        result = StepResult(
            np.zeros(shape, np.float32),
            over,
            np.zeros_like(over),
            np.zeros(len(slots), np.float32),
            np.zeros(shape, np.int32),
        )
        if over.any():
            final = self._table.progress(slots[over])
            result.final_score[over], result.final_steps[over] = final.score, final.steps
            result.rewards[over] = np.outer(np.sign(final.score), self.sides)
            if self._autoreset:
                self.restart(slots[over])
        return result

    def view(self, slot: int, faction: str | None = None) -> View:
        """What a faction may know of one game; by default the one to move."""
        slot = int(self._slots([slot])[0])
        if faction is not None and faction not in self.factions:
            raise TkError(unknown("faction", faction, self.factions))
        state = self._table.state(slot)
        viewer = faction or self._rules.to_move(state) or self.factions[0]
        return self._rules.view(state, viewer, self._table.legal_actions(slot))

    def game(self, slot: int) -> Game:
        """An independent copy of one game. Its log starts here."""
        return Game._resume(self._rules, copy_of(self._table.state(int(self._slots([slot])[0]))))


def warm_up(features: bool = True) -> None:
    """Compile the kernels now, or load them, so that processes started later find them ready."""
    for title in TITLES:
        games = VectorGame(title.default_scenario, seed=0)
        games.step(games.observe(features).actions[:1])
        games.progress()
        games.game(0)
