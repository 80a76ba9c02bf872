"""The Axis's chance of winning a campaign of Totaler Krieg!, as a logistic function of the position.

A long war's value function cannot say this, since it mostly foresees the steps that will be lost on the way.
`python -m tools.fit_chances` fits the weights to games between the shipped bots.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tkagents.kernels import Floats
from tkagents.trained import WEIGHTS
from tkenv.files import read_toml

FILE = WEIGHTS / "chances.toml"


def terms(states: Floats, names: Sequence[str]) -> dict[str, Floats]:
    """What the chance depends on, for rows of state features. Each term counts more, or less, as time runs out."""
    column = dict(zip(names, states.T, strict=True))
    plain = {name: column[name] for name in ("score", "strategic_value", "war_state", "russia_at_war", "uscl")}
    plain["constant"] = np.ones(len(states), np.float32)
    plain["steps"] = np.log((column["axis_steps"] + 0.1) / (column["allied_steps"] + 0.1))
    return plain | {f"{name}_in_time": term * column["time_used"] for name, term in plain.items()}


@cache
def _weights() -> dict[str, float]:
    return read_toml(FILE)


def axis_chance(states: Floats, names: Sequence[str]) -> Floats:
    log_odds = sum(_weights()[name] * term for name, term in terms(states, names).items())
    return np.asarray((1 + np.tanh(np.asarray(log_odds) / 2)) / 2, np.float32)
