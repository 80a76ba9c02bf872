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
    "supply": (0.89, 1.04),
    "losses": (0.64, 1.42),
    "overrun_risk": (0.25, 0.47),
    "line": (1.05, 1.78),
    "cover": (0.09, 0.35),
    "river": (0.10, 0.10),
    "contact": (0.70, 0.15),
    "exits": (0.02, 0.24),
    "hq_cover": (0.11, 0.08),
    "front": (1.38, 1.37),
    "combining": (0.40, 0.60),
    "attack_gain": (3.27, 0.54),
    "attack_share": (1.26, 0.16),
    "closing": (0.80, 0.03),
    "trapping": (0.51, 0.48),
    "overrunning": (1.71, 0.93),
    "outflanking": (1.00, -0.14),
    "blitzing": (1.00, 0.04),
    "taking_cities": (1.37, 0.25),
    "guarding_cities": (-0.08, 0.59),
    "taking_points": (3.58, 3.74),
    "guarding_points": (0.13, 1.26),
    "advancing": (0.34, 0.14),
    "goal_pull": (1.45, 0.02),
    "home_pull": (0.04, 0.35),
    "shielding": (0.08, 0.43),
    "falling_back": (-0.17, 0.09),
    "overextension": (0.0, 0.4),
    "massing": (0.0, 0.2),
    "spreading": (0.0, 0.1),
    "hq_reach": (0.93, 1.39),
    "hq_safety": (0.54, 0.71),
    "own_losses": (0.60, 0.94),
    "ground": (0.85, 0.55),
    "objective_ground": (2.32, 2.85),
    "least_worth": (0.18, 0.43),
    "standing": (1.37, 5.28),
    "least_air_worth": (0.27, 0.18),
    "air_cover": (0.04, 0.46),
}
STANDARD = np.array([WEIGHTS[name] for name in fields_of(Posture)]).T
