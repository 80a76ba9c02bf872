"""Shares of games won, with 95% intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import bootstrap

Z = 1.959964
RESAMPLES = 10_000


@dataclass(frozen=True)
class Rate:
    """A share of games won, a draw counting half, and its 95% interval."""

    share: float
    low: float
    high: float
    games: int

    def __str__(self) -> str:
        return f"{self.share:.1%} ({100 * self.low:.0f}-{100 * self.high:.0f})"


def win_rate(points: NDArray[np.float64]) -> Rate:
    """The mean of independent games, with Wilson's interval; draws make it a little too wide."""
    games, share = len(points), float(points.mean())
    pull = Z**2 / games
    centre = (share + pull / 2) / (1 + pull)
    half = (pull * share * (1 - share) + pull**2 / 4) ** 0.5 / (1 + pull)
    return Rate(share, max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half)), games)


def paired_score(first: NDArray[np.float64], second: NDArray[np.float64]) -> Rate:
    """The mean of an agent's points in both games of each pair, with an interval that resamples pairs.

    Where every pair came out alike, resampling would claim certainty, so Wilson's interval over the pairs stands in.
    """
    pairs = (first + second) / 2
    if np.ptp(pairs) == 0:
        rate = win_rate(pairs)
        return Rate(rate.share, rate.low, rate.high, 2 * len(pairs))
    resampled = bootstrap((pairs,), np.mean, n_resamples=RESAMPLES, batch=100, method="percentile", rng=0)
    low, high = resampled.confidence_interval
    return Rate(float(pairs.mean()), float(low), float(high), 2 * len(pairs))
