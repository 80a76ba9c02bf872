"""A test of "is A better than B?" that may be looked at after every pair.

To doubt that A's mean score is at most m, a gambler stakes a share of its wealth on each pair at odds that are fair if
the mean is m. If the mean really is at most m, the chance that its wealth ever grows k-fold is at most 1/k (Ville's
inequality). The interval holds the means that neither this gambler nor one who bets the other way has refuted.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq

from tktraining.arena.results import Verdict
from tktraining.config import ConfigError

ERROR_RATE = 0.05
MARGIN = 0.05
SMALLEST_MARGIN = 0.01  # the smallest stake is too large to settle anything finer
# The first wealth is split evenly between these. Small stakes find small differences, and large ones stop early.
STAKES = np.array([0.015, 0.03, 0.06, 0.12, 0.25, 0.45, 0.7, 0.95])
FINDINGS: tuple[Literal["better", "worse", "even"], ...] = ("better", "worse", "even")


def judge(
    agent: str, opponent: str, scores: Sequence[float], *, error_rate: float = ERROR_RATE, margin: float = MARGIN
) -> Verdict:
    """Read the agent's pair scores, each from 0 to 1, up to the first that settles the question.

    Scores after that one are ignored, so the verdict is the same however many arrive at once. Their order must not
    depend on how the games went: use the order of the seeds. The finding is "even" once the interval lies within
    `margin` of one half, and "undecided" while more pairs are needed.
    """
    if not 0 < error_rate < 1:
        raise ConfigError(f"the error rate must be between 0 and 1, not {error_rate}")
    if not SMALLEST_MARGIN <= margin < 0.5:
        raise ConfigError(f"the margin must be at least {SMALLEST_MARGIN} and less than 0.5, not {margin}")
    own = np.asarray(scores, np.float64)
    if not ((own >= 0) & (own <= 1)).all():
        raise ConfigError("a pair's score must be from 0 to 1")
    if not len(own):
        return Verdict(agent, opponent, "undecided", 0, 0.5, 0.0, 1.0, error_rate)

    goal = 2 / error_rate  # each gambler has half of the error rate
    better, worse = _wealth(own, 0.5) >= goal, _wealth(1 - own, 0.5) >= goal
    even = (_wealth(own, 0.5 - margin) >= goal) & (_wealth(1 - own, 0.5 - margin) >= goal)
    pairs, finding = len(own), None
    if len(settled := np.argwhere(np.stack([better, worse, even], axis=1))):
        pairs, finding = int(settled[0, 0]) + 1, FINDINGS[int(settled[0, 1])]
    own = own[:pairs]
    low, high = _lower_limit(own, goal), 1 - _lower_limit(1 - own, goal)
    return Verdict(agent, opponent, finding or "undecided", pairs, float(own.mean()), low, high, error_rate)


def _wealth(scores: NDArray[np.float64], mean: float) -> NDArray[np.float64]:
    """After each pair, of the gambler who bets that the scores beat `mean`."""
    growth = np.log1p(STAKES[:, None] * (scores / mean - 1)).cumsum(axis=1)
    return np.asarray(np.exp(np.clip(growth, -100, 100)).mean(axis=0))


def _lower_limit(scores: NDArray[np.float64], goal: float) -> float:
    """The largest mean that is refuted. Wealth falls as the mean rises, so all smaller ones are refuted too."""

    def surplus(mean: float) -> float:
        return float(np.log(_wealth(scores, mean)[-1] / goal))

    least = 1e-9
    return float(brentq(surplus, least, 1.0, xtol=1e-9)) if surplus(least) > 0 else 0.0
