"""The chances of winning, how they change from the base to each variant, and the threshold that would even them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from tkenv.engine.ruleset import Ruleset
from tktraining.arena.courses import Course
from tktraining.evaluate.intervals import Rate, Z, win_rate


def points_of(scores: ArrayLike) -> NDArray[np.float64]:
    """Of the first side: 1, a half or 0."""
    return np.asarray((1 + np.sign(scores)) / 2, np.float64)


class Change(NamedTuple):
    """A mean difference between games that pair off, with its 95% interval."""

    mean: float
    low: float
    high: float

    @property
    def is_measurable(self) -> bool:
        return self.low > 0 or self.high < 0

    @classmethod
    def in_chance(cls, base: ArrayLike, variant: ArrayLike) -> Self:
        """From the scores, by Agresti and Min (2005): half a pair of each kind is added to the count."""
        differences = points_of(variant) - points_of(base)
        pairs = len(differences) + 2
        centre, square = differences.sum() / pairs, (np.square(differences).sum() + 1) / pairs
        half, mean = Z * ((square - centre**2) / pairs) ** 0.5, float(differences.mean())
        return cls(mean, float(max(-1, min(mean, centre - half))), float(min(1, max(mean, centre + half))))

    @classmethod
    def in_margin(cls, base: ArrayLike, variant: ArrayLike) -> Self:
        """With Student's interval."""
        differences = np.subtract(variant, base, dtype=np.float64)
        mean, pairs = float(differences.mean()), len(differences)
        half = float(stdtrit(pairs - 1, 0.975) * differences.std(ddof=1) / pairs**0.5) if pairs > 1 else np.inf
        return cls(mean, mean - half, mean + half)

    def reversed(self) -> Self:
        return type(self)(0 - self.mean, 0 - self.high, 0 - self.low)

    def said(self, scale: float = 1) -> str:
        mean, low, high = (scale * each for each in self)
        return f"{mean:+.1f} ({low:+.1f} to {high:+.1f})"


@dataclass(frozen=True)
class Sample:
    """The games of one scenario, in the order of their seeds. A family of generated maps has no courses."""

    name: str
    rules: Ruleset[Any]
    scores: Sequence[float]  # the first side's margins
    courses: Sequence[Course]

    @property
    def sides(self) -> tuple[str, str]:
        factions = list(zip(self.rules.info.factions, self.rules.sides, strict=True))
        first, second = ("+".join(name for name, own in factions if own == side) for side in (1, -1))
        return first, second

    def chance(self, side: int = 1) -> Rate:
        """Of the first side, or with -1 of the other. A draw counts half."""
        return win_rate(points_of(np.multiply(side, self.scores)))

    def even_score(self) -> float:
        """The score that divides the games most evenly into wins and losses; of two, that nearer to zero."""
        values = np.unique(self.scores)
        cuts = [0.0, *((values[:-1] + values[1:]) / 2).tolist()]
        return min(cuts, key=lambda cut: (round(abs(self._share_above(cut) - 0.5), 9), abs(cut)))

    def _share_above(self, score: float) -> float:
        return float(points_of(np.subtract(self.scores, score)).mean())

    def advice(self) -> str:
        """How to make it even."""
        chance, cut, first = self.chance(), self.even_score(), self.sides[0]
        if chance.low <= 0.5 <= chance.high:
            return "As far as these games can tell, it is even."
        if not cut:
            return "No other victory threshold would divide these games more evenly."
        found = f"Were a margin above {cut:+g} needed, {first} would win {self._share_above(cut):.0%} of these games."
        return f"{found} {self.rules.definition.chronicle.threshold(self.rules, cut)}".strip()


@dataclass(frozen=True)
class Balance:
    agent: str
    seeds: range
    samples: Sequence[Sample]  # the base, and then its variants

    def change(self, variant: Sample) -> Change:
        """In the first side's chance of winning."""
        return Change.in_chance(self.samples[0].scores, variant.scores)

    def margin_change(self, variant: Sample) -> Change:
        return Change.in_margin(self.samples[0].scores, variant.scores)

    def verdict(self, variant: Sample) -> str:
        change, margin, (first, second) = self.change(variant), self.margin_change(variant), variant.sides
        if change.is_measurable:
            gainer, gain = (first, change) if change.mean > 0 else (second, change.reversed())
            return f"It favours {gainer}, whose chance of winning changes by {gain.said(100)} points."
        found = f"There is no measurable change: the chance of {first} changes by {change.said(100)} points."
        if margin.is_measurable:
            return f"{found} Its margin does move, by {margin.said()}."
        return found + " Every game ends with the same score." * (list(variant.scores) == list(self.samples[0].scores))

    def lines(self) -> list[str]:
        """What the command prints."""
        found = []
        for sample in self.samples:
            (first, second), chances = sample.sides, (sample.chance(), sample.chance(-1))
            found.append(f"{sample.name}: {first} wins {chances[0]}, and {second} {chances[1]}.")
            if sample is not self.samples[0] or len(self.samples) == 1:
                found.append(f"  {sample.advice() if len(self.samples) == 1 else self.verdict(sample)}")
        return found
