"""Improves the scripted bot's weights where there are no politics: python -m tools.tune_scripted MINUTES [SCENARIO...]

Each pair of games gets opposite random changes to both sides' weights, and each side moves toward the changes that
scored well for it. The result is printed in the form of tkagents/scripted/v2/tactics.json, or of munich_v2.json or
surrender/weights.json if the scenarios are those games'. A released version is frozen, so new weights go into a new
one, and only if they beat it in the arena. The held-out styles take no part in tuning or in that choice.
tools/tune_campaigns.py tunes the campaigns.
"""

import json
import sys
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tkenv
from tkagents.scripted import munich_v2, surrender
from tkagents.scripted.v1.style import pack_styles
from tkagents.scripted.v2 import ScriptedAgent, tactics
from tkenv.games.unconditional_surrender.features.rows import Overview
from tkenv.jit.columns import column_names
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
        elif games.info.game == "unconditional-surrender":
            bot.surrender_weights = surrender.pack_weights(weights[live])
        else:
            bot.styles = pack_styles(weights[live])
        games.step(bot.act_batch(games, live), live)
    progress = games.progress()
    return np.asarray(progress.score + STEP_POINTS * (progress.steps @ np.array(games.sides)), np.float64)


def _signs(scenario: str) -> Weights:
    """For each set of weights, 1 if the Axis plays it, -1 if another faction does, and 0 if it is not in use."""
    info = tkenv.scenario_info(scenario)
    if info.game != "unconditional-surrender":
        return np.array([[1.0], [-1.0]])
    signs = [sign * (name in info.factions) for name, sign in (("axis", 1), ("western", -1), ("soviet", -1))]
    long = tkenv.Game(scenario).view().features().state_features[0, column_names(Overview).index("is_long")]
    return np.outer([1 - long, long], signs).astype(np.float64).reshape(-1, 1)


def tune(minutes: float, weights: Weights, scenarios: list[str]) -> Weights:
    generator, start, seed = np.random.default_rng(0), time.process_time(), FIRST_SEED
    while (spent := (time.process_time() - start) / (60 * minutes)) < 1:
        for scenario in scenarios:
            spread, changes = 0.15 + 0.25 * np.abs(weights), generator.choice((-1.0, 1.0), (PAIRS, *weights.shape))
            both = np.stack((changes, -changes), 1).reshape(-1, *weights.shape)
            results = outcomes(scenario, weights + spread * both, seed)
            gains = results[::2] - results[1::2]
            slopes = np.tensordot(gains / (gains.std() + 1e-6), changes, 1) / PAIRS
            weights = weights + RATE * (1 - spent / 2) * spread * slopes * _signs(scenario)
            seed += PAIRS
    return weights


def as_json(names: Sequence[str], weights: Weights) -> str:
    columns = weights.reshape(-1, len(names)).T.round(2).tolist()
    lines = (f'  "{name}": {json.dumps(column)}' for name, column in zip(names, columns, strict=True))
    return "{\n" + ",\n".join(lines) + "\n}"


if __name__ == "__main__":
    chosen = sys.argv[2:] or short_scenarios()
    scripts: dict[str, Any] = {"munich-war": munich_v2, "unconditional-surrender": surrender}
    tuned = scripts.get(tkenv.scenario_info(chosen[0]).game, tactics)
    print(as_json(tuned.NAMES, tune(float(sys.argv[1]), tuned.STANDARD, chosen)))
