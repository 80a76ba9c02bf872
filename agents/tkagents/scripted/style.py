"""How much the scripted bot cares about each thing, in steps of ground units."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tkenv.core.records import F32, Record, dtype_of, fields_of, record


@record
class Posture(Record):
    # Where to stand
    supply: F32
    losses: F32
    overrun_risk: F32
    line: F32
    cover: F32
    river: F32
    contact: F32
    exits: F32
    hq_cover: F32
    front: F32
    combining: F32
    # Pressure on the enemy
    attack_gain: F32
    attack_share: F32
    closing: F32
    trapping: F32
    overrunning: F32
    outflanking: F32
    blitzing: F32
    # Cities and objectives
    taking_cities: F32
    guarding_cities: F32
    taking_points: F32
    guarding_points: F32
    advancing: F32
    goal_pull: F32
    home_pull: F32
    shielding: F32
    falling_back: F32
    overextension: F32
    massing: F32
    spreading: F32
    # HQs
    hq_reach: F32
    hq_safety: F32
    # Combat
    own_losses: F32
    ground: F32
    objective_ground: F32
    least_worth: F32
    standing: F32
    # Air
    least_air_worth: F32
    air_cover: F32


@record
class Style(Record):
    offence: Posture  # for the side that has the objectives to take
    defence: Posture


def pack_styles(weights: ArrayLike) -> Any:
    """Records from numbers laid out as [style, posture, weight]."""
    return np.ascontiguousarray(weights, np.float32).reshape(-1).view(dtype_of(Style))


# On the offence, and on the defence.
WEIGHTS = {
    "supply": (0.82, 0.98),
    "losses": (0.32, 0.93),
    "overrun_risk": (0.10, 0.42),
    "line": (1.13, 1.48),
    "cover": (0.17, -0.30),
    "river": (-0.08, 0.52),
    "contact": (1.44, 0.34),
    "exits": (0.03, 0.21),
    "hq_cover": (0.28, 0.05),
    "front": (1.85, 1.30),
    "combining": (0.19, 0.70),
    "attack_gain": (3.42, 0.77),
    "attack_share": (1.00, 0.07),
    "closing": (0.72, -0.01),
    "trapping": (0.37, 0.44),
    "overrunning": (1.09, 0.88),
    "outflanking": (1.20, -0.05),
    "blitzing": (3.43, 0.06),
    "taking_cities": (1.67, 0.56),
    "guarding_cities": (-0.03, 1.13),
    "taking_points": (3.09, 5.13),
    "guarding_points": (0.21, 1.96),
    "advancing": (0.30, 0.36),
    "goal_pull": (2.31, 0.03),
    "home_pull": (0.27, 0.21),
    "shielding": (0.41, 0.18),
    "falling_back": (-0.43, 0.06),
    "overextension": (0.02, 0.24),
    "massing": (-0.06, 1.16),
    "spreading": (0.29, 0.00),
    "hq_reach": (1.16, 2.14),
    "hq_safety": (0.54, 0.59),
    "own_losses": (0.49, 0.88),
    "ground": (0.76, 1.18),
    "objective_ground": (4.00, 3.28),
    "least_worth": (0.40, 0.54),
    "standing": (1.53, 7.87),
    "least_air_worth": (0.26, 0.16),
    "air_cover": (-0.04, 0.36),
}
STANDARD = np.array([WEIGHTS[name] for name in fields_of(Posture)]).T
