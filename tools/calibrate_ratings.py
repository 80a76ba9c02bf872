"""Check the ratings and the sequential test on simulated games with known strengths: the figures of docs/results.md."""

import argparse
import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from tktraining.arena.ratings import RESAMPLES, Rating, Ratings, rate
from tktraining.arena.results import ANCHOR, Conditions, GameResult, Verdict
from tktraining.arena.sequential import judge
from tktraining.arena.storage import Tournament

DUEL = Conditions("duel", 1, "", ("axis", "soviet"), (1, -1))
ALLIANCE = Conditions("alliance", 1, "", ("axis", "western", "soviet"), (1, -1, -1))
# A game's luck is its seed's luck for the first side, that seed's luck for each agent, and its own.
SEAT_LUCK, AGENT_LUCK, OWN_LUCK = 0.6, 0.4, 0.6
DRAWS = 0.1  # between equals


@dataclass(frozen=True)
class World:
    """The truth behind simulated tournaments."""

    conditions: Conditions
    advantage: float
    strengths: Mapping[str, Sequence[float]]  # in Elo points, for each agent as each faction
    seeds: int

    def seatings(self) -> list[tuple[str, ...]]:
        """Every way to seat the agents, though only the anchor plays itself."""
        every = itertools.product(self.strengths, repeat=len(self.conditions.factions))
        return [seats for seats in every if len(set(seats)) > 1 or seats[0] == ANCHOR]

    def chance(self, seats: Sequence[str]) -> float:
        """The first side's expected points."""
        first, *others = (self.strengths[agent][index] for index, agent in enumerate(seats))
        return float(1 / (1 + 10 ** (-(self.advantage + first - sum(others) / len(others)) / 400)))

    def play(self, rng: np.random.Generator) -> Tournament:
        """Each seating on each seed. Luck correlates the games of a seed, and leaves each game's chances exact."""
        seatings = self.seatings()
        signs = np.array([[(seats[0] == name) - (name in seats[1:]) for seats in seatings] for name in self.strengths])
        own = OWN_LUCK * np.eye(len(seatings))
        loadings = np.vstack([np.full(len(seatings), SEAT_LUCK), AGENT_LUCK * signs, own])
        luck = ndtr(rng.standard_normal((self.seeds, len(loadings))) @ (loadings / np.linalg.norm(loadings, axis=0)))
        chances = np.array([self.chance(seats) for seats in seatings])
        band = DRAWS * np.minimum(chances, 1 - chances)
        points = 0.5 * (luck < chances - band) + 0.5 * (luck < chances + band)
        games = [
            GameResult(self.conditions.scenario, seed, seats, won, 0.0)
            for seed, row in enumerate(points.tolist())
            for seats, won in zip(seatings, row, strict=True)
        ]
        return Tournament((self.conditions,), dict.fromkeys(self.strengths, ""), tuple(games))

    def truths(self) -> dict[tuple[str, str], float]:
        """By agent and faction. There is a true overall rating, under "", only if no agent has a better seat."""
        uniform = all(len(set(each)) == 1 for each in self.strengths.values())
        return {
            (agent, faction): strength
            for agent, each in self.strengths.items()
            for faction, strength in [*[("", each[0])] * uniform, *zip(self.conditions.factions, each, strict=True)]
            if agent != ANCHOR
        }


WORLDS = {
    "round robin": World(DUEL, 100, {ANCHOR: (0, 0), "a": (150, 150), "b": (-100, -100)}, 50),
    "mixed partners": World(ALLIANCE, -60, {ANCHOR: (0, 0, 0), "a": (150, -100, 200)}, 60),
    "mixed partners, one strength": World(ALLIANCE, -60, {ANCHOR: (0, 0, 0), "a": (120,) * 3, "b": (-80,) * 3}, 30),
    "wide field": World(DUEL, 50, {ANCHOR: (0, 0), "a": (300, 300), "b": (-250, -250), "c": (-550, -550)}, 100),
    "ten seeds": World(DUEL, 100, {ANCHOR: (0, 0), "a": (150, 150), "b": (-100, -100)}, 10),
}


@dataclass(frozen=True)
class Calibration:
    """How one rating fared over the trials."""

    truth: float
    mean: float
    spread: float  # the standard deviation of the estimates
    coverage: float  # a rating that was left out covers nothing


def calibrate(world: World, trials: int, seed: int, resamples: int = RESAMPLES) -> dict[tuple[str, str], Calibration]:
    """Rate many tournaments, and compare with `world.truths()`."""
    rng = np.random.default_rng(seed)
    rated = [rate(world.play(rng), resamples=resamples) for _ in range(trials)]
    results = {}
    for key, truth in world.truths().items():
        found = [rating for ratings in rated if (rating := _find(ratings, *key)) is not None]
        covered = sum((r.low is None or r.low <= truth) and (r.high is None or truth <= r.high) for r in found)
        estimates = [rating.elo for rating in found]
        results[key] = Calibration(truth, float(np.mean(estimates)), float(np.std(estimates)), covered / trials)
    return results


def _find(ratings: Ratings, agent: str, faction: str) -> Rating | None:
    return ratings.factions[agent].get(faction) if faction else ratings.agents[agent]


def independent_pairs(share: float, shape: tuple[int, int], rng: np.random.Generator) -> NDArray[np.float64]:
    """Pair scores when the two games share nothing, and none is drawn."""
    return np.asarray(rng.binomial(2, share, shape) / 2)


def verdicts(scores: NDArray[np.float64]) -> list[Verdict]:
    """The sequential test on each row, looking after every pair."""
    return [judge("a", "b", row.tolist()) for row in scores]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resamples", type=int, default=RESAMPLES)
    options = parser.parse_args()
    print("| World | Agent | As | Truth | Mean estimate | Spread | Coverage |")
    for name, world in WORLDS.items():
        for (agent, faction), c in calibrate(world, options.trials, options.seed, options.resamples).items():
            figures = f"{c.truth:+.0f} | {c.mean:+.1f} | {c.spread:.0f} | {c.coverage:.1%}"
            print(f"| {name} | {agent} | {faction or 'any'} | {figures} |", flush=True)

    print("\n| True paired score | Better | Worse | Even | Undecided | Median pairs | Coverage |")
    rng = np.random.default_rng(options.seed)
    for share in (0.5, 0.55, 0.6, 0.7, 0.9):
        found = verdicts(independent_pairs(share, (options.trials, 3000), rng))
        counts = Counter(verdict.finding for verdict in found)
        findings = " | ".join(f"{counts[key] / len(found):.1%}" for key in ("better", "worse", "even", "undecided"))
        pairs = np.median([verdict.pairs for verdict in found])
        coverage = np.mean([verdict.low <= share <= verdict.high for verdict in found])
        print(f"| {share:.0%} | {findings} | {pairs:.0f} | {coverage:.1%} |", flush=True)


if __name__ == "__main__":
    main()
