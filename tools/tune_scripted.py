"""Improves the scripted bot's weights by self-play: python -m tools.tune_scripted MINUTES [SCENARIO...]

Every game gets its own random change to both postures, and each posture moves toward the changes that scored well for
it. The result is printed in the form of `WEIGHTS`. `scripted-v1` is frozen, so new weights go into a new
version, and only if they beat it in the arena. The held-out styles take no part in tuning or in that choice.
The default is the short scenarios: a round of a campaign takes minutes.
"""

import sys
import time

import numpy as np
from numpy.typing import NDArray

import tkenv
from tkagents.scripted.v1 import ScriptedAgent
from tkagents.scripted.v1.style import STANDARD, Posture, pack_styles
from tkenv.core.records import fields_of
from tktraining.lengths import short_scenarios

GAMES = 128
FIRST_SEED = 2**61  # far from the seeds of the arena
STEP_POINTS = 0.1  # what a surviving step is worth beside a victory point
RATE = 0.6


def outcomes(scenario: str, styles: NDArray[np.float64], seed: int) -> NDArray[np.float64]:
    """The Axis's standardized result in one game for each style."""
    games, bot = tkenv.VectorGame(scenario, len(styles), seed, autoreset=False), ScriptedAgent()
    while len(live := np.flatnonzero(games.to_move >= 0)):
        bot.styles = pack_styles(styles[live])
        games.step(bot.act_batch(games, live), live)
    progress = games.progress()
    results = progress.score + STEP_POINTS * (progress.steps @ np.array(games.sides))
    return np.asarray((results - results.mean()) / (results.std() + 1e-6), np.float64)


def tune(minutes: float, weights: NDArray[np.float64], scenarios: list[str]) -> NDArray[np.float64]:
    generator, start, seed = np.random.default_rng(0), time.monotonic(), FIRST_SEED
    while (spent := (time.monotonic() - start) / (60 * minutes)) < 1:
        for scenario in scenarios:
            spread = 0.1 + 0.25 * np.abs(weights)
            changes = generator.normal(size=(GAMES, *weights.shape))
            slopes = np.tensordot(outcomes(scenario, weights + spread * changes, seed), changes, 1) / GAMES
            weights = weights + RATE * (1 - spent / 2) * spread * slopes * [[1], [-1]]
            seed += GAMES
    return weights


if __name__ == "__main__":
    tuned = tune(float(sys.argv[1]), STANDARD, sys.argv[2:] or short_scenarios())
    for name, (offence, defence) in zip(fields_of(Posture), tuned.T, strict=True):
        print(f'    "{name}": ({offence:.2f}, {defence:.2f}),')
