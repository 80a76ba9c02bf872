"""Playing on from a position inside the compiled loop, with a count of the decisions that it costs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, NamedTuple

import numpy as np

from tkagents.chances import chances_of_winning
from tkagents.kernels import Floats, Ints
from tkagents.lookahead import SLOTS, Lookahead, Plan, Sketch
from tkagents.neural import NeuralAgent
from tkagents.potential import Potential
from tkagents.scorer import Scratch, Shape, score_rows
from tkenv import Batch, Game
from tkenv.engine.actions import MAX_ACTIONS
from tkenv.engine.decision import Current, Policy
from tkenv.engine.playing import Playing
from tkenv.jit import kernels
from tkenv.jit.calls import BoundKernel
from tkenv.jit.kernels import FloatTable, Int64Table, kernel
from tkenv.jit.records import F32, NONE, Record, array, record
from tkenv.play.policies import act_in

OVERHEAD = 20  # decisions that take as long as it does to set up a play-out and to judge it
SKETCHING = 2  # as long as a decision takes when it is stepped from Python
LEAN = 24.0  # added to the logit of an action for each unit of the feature that its faction leans on


class Limits(NamedTuple):
    """Where a plan may depart from the policy, in a game's features."""

    front: float = 3 / 8  # the greatest `enemy_distance`
    pointless: tuple[str, ...] = ("undoes", "wasted", "wanders", "overstacks")


LIMITS = {
    "unconditional-surrender": Limits(3 / 20, ("detours", "against_ally")),
    "supreme-commander": Limits(3 / 20, ("detours", "undoes", "overstacks")),
}


class Course(NamedTuple):
    """What the searching faction might do: some actions, and then its policy, which may lean on a feature column."""

    actions: tuple[int, ...] = ()
    leaning: int = NONE


@record
class _Ratings(Record):
    scratch: Scratch
    logits: Annotated[Floats, array(F32, MAX_ACTIONS)]


@kernel
def _choose(
    shape: Shape,
    weights: kernels.Floats,
    features: FloatTable,
    states: FloatTable,
    current: Current,
    ratings: _Ratings,
    leanings: Int64Table,
) -> None:
    count, logits, column = current.offsets[1], ratings.logits[:], leanings[current.slot, current.to_move]
    score_rows(shape, weights, current.to_move, features[:count], states[0], current.kind, ratings.scratch, logits)
    current.pick = 0
    for row in range(count):
        if column != NONE:
            logits[row] += LEAN * features[row, column]
        if logits[row] > logits[current.pick]:
            current.pick = row


class Playouts(Lookahead):
    """Every decision that it plays is taken from `left`, and a play-out stops early rather than overdraw that."""

    def __init__(self, policy: NeuralAgent, potential: Potential, game: Game) -> None:
        super().__init__(policy, potential, game)
        games = self.games
        self.left = 0
        self.seat, self.leaning = 0, NONE  # the searching faction, and how it leans in its plans
        self._leanings = np.full((SLOTS, len(games.factions)), NONE, np.int64)
        self._is_strategic = np.isin(games.decision_kinds, (*games.political_kinds, *policy.network.advised))
        self._limits = LIMITS.get(games.info.game, Limits())
        self._pointless = np.isin(games.feature_names, self._limits.pointless).nonzero()[0]
        policies = [self._compiled(), Policy(reads_features=False, ask=partial(act_in, self._shipped, games))]
        self._playing = Playing(games._decision, games.decision_kinds, policies, SLOTS)
        self._playing.seats[:, : len(games.factions)] = ~self._is_trained

    def _compiled(self) -> Policy:
        games, decision = self.games, self.games._decision
        usual = self._policy.compiled_policy(games, tuple(np.compress(self._is_trained, games.factions).tolist()))
        if usual is None:
            return Policy(reads_features=False, ask=partial(act_in, self._policy, games))
        weights = self._policy.network_for(games, tuple(games.factions)).packed
        seen = decision.batch.features, decision.batch.state_features
        choose = BoundKernel(_choose, *weights, *seen, decision.current, _Ratings(), self._leanings)
        return replace(usual, choose=choose, obeys=True)

    def rate(self, game: Game) -> tuple[Batch, Floats]:
        """The decision at hand, and the policy's logit for each of its actions."""
        slots = self._start([game])
        batch = self.games.observe(features=True, which=slots)
        return batch, self._logits(slots, batch)

    def _logits(self, slots: Ints, batch: Any) -> Floats:
        """A pointless action costs too little for a play-out to show, so only the policy may pick one."""
        logits = super()._logits(slots, batch)
        if self.leaning != NONE:
            logits += np.float32(LEAN) * batch.features[:, self.leaning]
        best = np.maximum.reduceat(logits, batch.offsets[:-1]).repeat(np.diff(batch.offsets))
        logits[(batch.features[:, self._pointless] > 0).any(axis=1) & (logits < best)] = -np.inf
        return logits

    def _may_vary(self, batch: Any) -> Any:
        """Only near the front: the horizon is too short to show the worth of anything else."""
        distances = batch.features[:, batch.feature_names.index("enemy_distance")]
        of_hexes = batch.features[:, batch.feature_names.index("grid_r")] != 0
        nearest = np.minimum.reduceat(np.where(of_hexes, distances, np.inf), batch.offsets[:-1])
        return ((nearest <= self._limits.front) | np.isinf(nearest)) & ~self._is_strategic[batch.decision_kind]

    def plans(self, game: Game, sketches: Sequence[Sketch], rng: np.random.Generator) -> list[Plan]:
        plans = super().plans(game, sketches, rng)
        self.left -= sum(SKETCHING * len(plan.actions) + OVERHEAD for plan in plans)
        return plans

    def outcomes(self, trials: Sequence[tuple[Plan, Game]], horizon: int) -> Floats:
        courses = [(Course(plan.actions, self.leaning), game) for plan, game in trials]
        return np.concatenate([self._values(slots) for slots in self._played(courses, horizon)])

    def chances(self, trials: Sequence[tuple[Course, Game]], horizon: int) -> Floats:
        """The first faction's chance of winning after each course in its game, when faction turn `horizon` begins."""
        return np.concatenate([self._chances(slots) for slots in self._played(trials, horizon)])

    def _chances(self, slots: Ints) -> Floats:
        games = self.games
        batch, results = games.observe(features=True, which=slots), (1 + np.sign(games.progress(slots).score)) / 2
        return np.where(
            batch.to_move < 0, results, chances_of_winning(games, batch.state_features, self._policy.network)
        )

    def _played(self, trials: Sequence[tuple[Course, Game]], horizon: int) -> Iterator[Ints]:
        """Plays as many at a time as there are slots, and yields those slots."""
        self.left -= sum(len(course.actions) + OVERHEAD for course, _ in trials)
        playing, each = self._playing, max(self.left // len(trials), 0)
        for first in range(0, len(trials), SLOTS):
            courses, samples = zip(*trials[first : first + SLOTS], strict=True)
            slots = self._follow([course.actions for course in courses], samples)
            self._leanings[:] = NONE
            self._leanings[slots, self.seat] = [course.leaning for course in courses]
            playing.left[:], playing.spare[:], playing.horizons[:] = each, 0, horizon
            self.games._play_on(playing, np.asarray(slots, np.int64))
            self.left -= int((each - playing.left[slots] - playing.spare[slots]).sum())
            yield slots
