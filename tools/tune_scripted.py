"""Improves the scripted bot's weights where there are no politics: python -m tools.tune_scripted MINUTES [SCENARIO...]

Each pair of games gets opposite random changes to both sides' weights, and each side moves toward the changes that
scored well for it. The result is printed in the form of tkagents/scripted/v2/tactics.json, or of munich_v2.json if the
scenarios are Munich War's. A released version is frozen, so new weights go into a new one, and only if they beat it in
the arena. The held-out styles take no part in tuning or in that choice. tools/tune_campaigns.py tunes the campaigns.
"""

import json
import sys
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import tkenv
from tkagents.scripted import munich_v2
from tkagents.scripted.v1.style import pack_styles
from tkagents.scripted.v2 import ScriptedAgent, tactics
from tktraining.lengths import short_scenarios

Weights = NDArray[np.float64]

PAIRS = 48
FIRST_SEED = 2**61  # far from the seeds of the arena
STEP_POINTS = 0.1  # what a surviving step is worth beside a victory point
RATE = 0.5


def outcomes(scenario: str, weights: Weights, seed: int) -> Weights:
    """The Axis's result in one game for each pair of sides' weights. Each two games have the same seed."""
    seeds = [seed + game // 2 for game in range(len(weights))]
    games, bot = tkenv.VectorGame(scenario, seeds=seeds, autoreset=False), ScriptedAgent()
    while len(live := np.flatnonzero(games.to_move >= 0)):
        if games.info.game == "munich-war":
            bot.munich_weights = munich_v2.pack_weights(weights[live])
        else:
            bot.styles = pack_styles(weights[live])
        games.step(bot.act_batch(games, live), live)
    progress = games.progress()
    return np.asarray(progress.score + STEP_POINTS * (progress.steps @ np.array(games.sides)), np.float64)


def tune(minutes: float, weights: Weights, scenarios: list[str]) -> Weights:
    generator, start, seed = np.random.default_rng(0), time.process_time(), FIRST_SEED
    while (spent := (time.process_time() - start) / (60 * minutes)) < 1:
        for scenario in scenarios:
            spread, changes = 0.15 + 0.25 * np.abs(weights), generator.choice((-1.0, 1.0), (PAIRS, *weights.shape))
            both = np.stack((changes, -changes), 1).reshape(-1, *weights.shape)
            results = outcomes(scenario, weights + spread * both, seed)
            gains = results[::2] - results[1::2]
            slopes = np.tensordot(gains / (gains.std() + 1e-6), changes, 1) / PAIRS
            weights = weights + RATE * (1 - spent / 2) * spread * slopes * [[1], [-1]]
            seed += PAIRS
    return weights


def as_json(names: Sequence[str], weights: Weights) -> str:
    columns = weights.reshape(-1, len(names)).T.round(2).tolist()
    lines = (f'  "{name}": {json.dumps(column)}' for name, column in zip(names, columns, strict=True))
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    chosen = sys.argv[2:] or short_scenarios()
    tuned = munich_v2 if tkenv.scenario_info(chosen[0]).game == "munich-war" else tactics
    print(as_json(tuned.NAMES, tune(float(sys.argv[1]), tuned.STANDARD, chosen)))
