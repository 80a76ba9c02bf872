"""Fits `tkagents.chances` to campaigns between the shipped bots: python -m tools.fit_chances

It then prints how well the chances hold in other games, and the chance that it gives at each scenario's opening.
"""

import itertools

import numpy as np
import tomli_w
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

import tkagents
import tkenv
from tkagents import chances
from tkagents.kernels import Floats
from tkenv.core.atomic import write_atomically

SCENARIOS = ("campaign-1937", "campaign-1939", "campaign-1941", "fire-in-the-east", "great-crusade")
FITTED, CHECKED = 16, 6  # games of each scenario and lineup
STRIDE, RIDGE = 250, 1e-4


def positions(num_games: int, seed: int) -> tuple[Floats, Floats]:
    """State features from all stages of whole games, each with whether the Axis went on to win."""
    states, wins = [], []
    for scenario, *names in itertools.product(SCENARIOS, *[("trained-v1", "scripted-v1")] * 2):
        games = tkenv.VectorGame(scenario, num_games, seed := seed + num_games, autoreset=False)
        agents = {faction: tkagents.load(names[faction != "axis"]) for faction in games.factions}
        slots = []
        while len(live := np.flatnonzero(games.to_move >= 0)):
            states.append(games.observe(True, live).state_features)
            slots.append(live)
            games.play(agents, STRIDE, live)
        wins.append(games.progress().score[np.concatenate(slots)] > 0)
    return np.vstack(states), np.concatenate(wins).astype(np.float32)


def main() -> None:
    names = tkenv.VectorGame(SCENARIOS[0]).state_feature_names
    states, wins = positions(FITTED, 1 << 40)
    terms = chances.terms(states, names)
    inputs = np.column_stack(list(terms.values())).astype(np.float64)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        log_odds = inputs @ weights
        value = np.mean(np.logaddexp(0, log_odds) - wins * log_odds) + RIDGE * weights @ weights
        return float(value), (expit(log_odds) - wins) @ inputs / len(wins) + 2 * RIDGE * weights

    weights = minimize(loss, np.zeros(len(terms)), jac=True).x.round(3).tolist()
    text = "# Written by tools/fit_chances.py.\n" + tomli_w.dumps(dict(zip(terms, weights, strict=True)))
    write_atomically(chances.FILE, text.encode())

    states, wins = positions(CHECKED, 1 << 41)
    found = chances.axis_chance(states, names)
    print(f"Mean squared error in {4 * len(SCENARIOS) * CHECKED} other games: {np.mean((found - wins) ** 2):.3f}")
    print(f"That of always saying {wins.mean():.0%}: {wins.var():.3f}")
    for fifth in range(5):
        own = np.minimum(found * 5 // 1, 4) == fifth
        print(f"Where it says {found[own].mean():.0%}, the Axis wins {wins[own].mean():.0%}")
    for scenario in SCENARIOS:
        opening = tkenv.VectorGame(scenario, seed=0).observe(True).state_features
        print(f"{scenario} opens at {chances.axis_chance(opening, names)[0]:.0%}")


if __name__ == "__main__":
    main()
