"""Improves the scripted bot's weights where there are no politics: python -m tools.tune_scripted MINUTES [SCENARIO...]

Each pair of games gets opposite random changes to both sides' weights, and each side moves toward the changes that
scored well for it. The result is printed in the form of tkagents/scripted/v2/tactics.json, or of the script's own file
of weights if the scenarios are another game's. A released version is frozen, so new weights go into a new
one, and only if they beat it in the arena. The held-out styles take no part in tuning or in that choice.
tools/tune_campaigns.py tunes the campaigns.
"""

import json
import sys
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import tkenv
from tkagents.scripted import munich_v2, supreme, surrender
from tkagents.scripted.v1.style import pack_styles
from tkagents.scripted.v2 import ScriptedAgent, tactics
from tktraining.lengths import short_scenarios

Weights = NDArray[np.float64]

PAIRS = 48
FIRST_SEED = 2**61  # far from the seeds of the arena
STEP_POINTS = 0.1  # what a surviving step is worth beside a victory point
RATE = 0.5
SCRIPTS = {  # each game's weights, and the script's attribute for them
    "munich-war": (munich_v2.WEIGHTS, "munich_weights"),
    "unconditional-surrender": (surrender.WEIGHTS, "surrender_weights"),
    "supreme-commander": (supreme.WEIGHTS, "supreme_weights"),
}


def outcomes(scenario: str, weights: Weights, seed: int) -> Weights:
    """The Axis's result in one game for each pair of sides' weights. Each two games have the same seed."""
    seeds = [seed + game // 2 for game in range(len(weights))]
    games, bot = tkenv.VectorGame(scenario, seeds=seeds, autoreset=False), ScriptedAgent()
    while len(live := np.flatnonzero(games.to_move >= 0)):
        if games.info.game in SCRIPTS:
            file, attribute = SCRIPTS[games.info.game]
            setattr(bot, attribute, file.pack(weights[live]))
        else:
            bot.styles = pack_styles(weights[live])
        games.step(bot.act_batch(games, live), live)
    progress = games.progress()
    return np.asarray(progress.score + STEP_POINTS * (progress.steps @ np.array(games.sides)), np.float64)


def _signs(scenario: str) -> Weights:
    """For each set of weights, 1 if the Axis plays it, -1 if another faction does, and 0 if it is not in use."""
    info = tkenv.scenario_info(scenario)
    if info.game in ("totaler-krieg", "munich-war"):
        return np.array([[1.0], [-1.0]])
    signs = [sign * (name in info.factions) for name, sign in (("axis", 1), ("western", -1), ("soviet", -1))]
    view = tkenv.Game(scenario).view()
    start = dict(zip(view.state_feature_names, view.features().state_features[0], strict=True))
    if info.game == "supreme-commander":
        used = [1 - start["soviet_war"], 1 - start["is_late"], start["is_late"]]
    else:
        used = [1 - start["is_long"], start["is_long"]]
    return np.outer(used, signs).astype(np.float64).reshape(-1, 1)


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
    file, _ = SCRIPTS.get(tkenv.scenario_info(chosen[0]).game, (None, ""))
    names, standard = (file.names, file.standard) if file else (tactics.NAMES, tactics.STANDARD)
    print(as_json(names, tune(float(sys.argv[1]), standard, chosen)))
