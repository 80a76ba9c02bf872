"""The agent that looks ahead: it tries plans of a trained policy on sampled games, and follows the best.

The policy's own plan meets variations of it in rounds. In each round all play on from the same samples of the view,
with the same fresh dice, and the worse half drops out. The policy's plan is given up only for one that has done better
by a margin.
"""

import copy
import hashlib
import math
import time
from collections import deque
from pathlib import Path

import numpy as np

from tkagents.chances import Judgement
from tkagents.checkpoint import Checkpoint
from tkagents.kernels import Floats
from tkagents.lookahead import SLOTS, Lookahead, Plan, Sketch
from tkagents.neural import NeuralAgent
from tkagents.potential import Potential
from tkagents.shipped import checkpoint_for
from tkenv import View
from tkenv.engine.seeds import checked_seed
from tkenv.errors import AgentError, IllegalActionError

ROLLOUTS = 600  # under a second of `barbarossa`
LEAST_ROLLOUTS = 16  # with fewer left for a plan, the policy's is played untried
PATIENCE = 24  # a plan of this many decisions gets half of what is left of the turn's budget
CAUTION = 0.5  # standard errors by which another plan must lead
LONG = 12  # decisions, from which a plan is varied all along rather than at one point
HEAT = (0.25, 0.5, 0.75)


class SearchAgent:
    """Its budget for each faction turn is in `rollouts`, which repeats exactly, or in `seconds`.

    Without a checkpoint it searches with the weights of `trained-v1`. With one it plays that checkpoint's `factions`.
    """

    def __init__(
        self,
        checkpoint: str | Path | None = None,
        seed: int = 0,
        *,
        rollouts: int | None = None,
        seconds: float | None = None,
    ) -> None:
        if rollouts is not None and seconds is not None:
            raise AgentError("give a search its budget in rollouts or in seconds, not both")
        budget = next(each for each in (rollouts, seconds, ROLLOUTS) if each is not None)
        if not isinstance(budget, int | float | np.number) or not 0 <= budget < math.inf:
            raise AgentError(f"a search's budget must be zero or more, not {budget!r}")
        self._budget = float(budget)
        self._own = None if checkpoint is None else Checkpoint.load(checkpoint)
        if self._own is not None:
            self.factions = NeuralAgent(self._own.network).factions
        self._saved: Checkpoint | None = None
        self._timed, self._seed = seconds is not None, checked_seed(seed)
        self._seconds_each = 0.002  # of a rollout, as last measured
        self._lookahead: Lookahead | None = None
        self.reset("", self._seed)

    def reset(self, faction: str, seed: int) -> None:
        self._game_seed, self._turn, self._left = seed, -1, 0.0
        self._course: deque[tuple[bytes, int]] = deque()  # what is left of a plan: each action after what it expects

    def evaluate(self, view: View) -> Judgement:
        """A copy does the searching, so that this one's plans and budget stay as they are."""
        return Judgement.of_choice(copy.deepcopy(self), view, self._own.network if self._own else None)

    def act(self, view: View) -> int:
        if (saved := self._own or checkpoint_for(view.info, "trained-v1")) is not self._saved:
            self._saved, self._lookahead = saved, None
            self._policy, self._potential = NeuralAgent(saved.network), Potential.of(saved)
        self._policy.check_seat(view, view.faction)
        if view.decision_kind in self._policy.network.advised:  # these pay off beyond any horizon that it could reach
            return self._policy.act(view)
        situation = situation_of(view)
        if not self._course or self._course[0][0] != situation:
            if view.faction_turn != self._turn:
                self._turn, self._left = view.faction_turn, self._budget
            rng = np.random.default_rng([self._seed, self._game_seed, *situation])
            try:
                self._course = course_of(view, self._choose(view, rng))
            except IllegalActionError:  # a secret came to light in the middle of a plan, which then fitted one sample
                return self._policy.act(view)
        return self._course.popleft()[1]

    def _choose(self, view: View, rng: np.random.Generator) -> Plan:
        began, game = time.perf_counter(), view.sample_game(int(rng.integers(1 << 62)))
        if self._lookahead is None or not self._lookahead.games.fits(game):
            self._lookahead = Lookahead(self._policy, self._potential, game)
        (usual,) = self._lookahead.plans(game, [Sketch()], rng)
        share = self._left * len(usual.actions) / (len(usual.actions) + PATIENCE)
        rollouts = int(share / self._seconds_each if self._timed else max(share, min(self._left, self._budget / 16)))
        best, used = usual, 0
        if rollouts >= LEAST_ROLLOUTS:
            others = self._lookahead.plans(game, variations(usual, rollouts, rng), rng)
            best, used = contest(self._lookahead, view, list(dict.fromkeys([usual, *others])), rollouts, rng)
        seconds = time.perf_counter() - began
        if used:
            self._seconds_each += (seconds / used - self._seconds_each) / 4
        self._left -= seconds if self._timed else used
        return best


def contest(
    lookahead: Lookahead, view: View, plans: list[Plan], rollouts: int, rng: np.random.Generator, lead: float = 0.0
) -> tuple[Plan, int]:
    """The first plan is the policy's own, and another must beat it by more than `lead`.

    Returns the winner, and the rollouts that were used.
    """
    games = lookahead.games
    side, horizon = games.sides[games.factions.index(view.faction)], view.faction_turn + 1 + plans[0].ends_turn
    rounds, used = max(math.ceil(math.log2(len(plans))) - 1, 1), 0
    gains: Floats = np.zeros((len(plans), 0), np.float32)  # over the first plan, by sample
    for done in range(rounds if len(plans) > 1 else 0):
        count = max((rollouts - used) // (rounds - done) // len(plans), 1)
        samples = [view.sample_game(int(rng.integers(1 << 62))) for _ in range(count)]
        trials = [(plan, sample) for plan in plans for sample in samples]
        outcomes = side * lookahead.outcomes(trials, horizon).reshape(len(plans), count)
        gains, used = np.hstack([gains, outcomes - outcomes[0]]), used + len(trials)
        if done < rounds - 1:
            kept = [0, *1 + np.argsort(-gains[1:].mean(1), kind="stable")[: len(plans) // 2]]
            plans, gains = [plans[index] for index in kept], gains[kept]
    if not used:
        return plans[0], 0
    sure = gains.mean(1) - CAUTION * gains.std(1) / gains.shape[1] ** 0.5
    return plans[int(np.argmax(sure)) if sure.max() > lead else 0], used


def variations(usual: Plan, rollouts: int, rng: np.random.Generator) -> list[Sketch]:
    count, length = min(max(rollouts // 10, 4), SLOTS), len(usual.actions)
    if length >= LONG:
        return [Sketch((), HEAT[index % len(HEAT)]) for index in range(count)]
    turnings = rng.integers(length, size=count)
    return [
        Sketch(usual.actions[:at], 4 * HEAT[index % len(HEAT)] * (index % 2), True) for index, at in enumerate(turnings)
    ]


def situation_of(view: View) -> bytes:
    """Enough of a decision to notice that a game has not gone by the plan."""
    described = repr((view.phase, view.decision_kind, view.legal_actions()))
    return hashlib.blake2b(described.encode(), digest_size=8).digest()


def course_of(view: View, plan: Plan) -> deque[tuple[bytes, int]]:
    game, course = view.sample_game(0), deque[tuple[bytes, int]]()
    for action in plan.actions:
        course.append((situation_of(game.view()), action))
        game.step(action)
    return course
