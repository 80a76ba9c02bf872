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
    "supply": (1.0, 1.0),
    "losses": (0.5, 1.0),
    "overrun_risk": (0.3, 0.5),
    "line": (0.4, 0.8),
    "cover": (0.05, 0.5),
    "river": (0.05, 0.3),
    "contact": (0.1, -0.1),
    "exits": (0.1, 0.5),
    "hq_cover": (0.1, 0.2),
    "front": (1.5, 1.5),
    "combining": (0.5, 0.6),
    "attack_gain": (1.0, 0.5),
    "attack_share": (1.0, 0.3),
    "closing": (0.8, 0.1),
    "trapping": (0.8, 0.2),
    "overrunning": (1.5, 1.5),
    "outflanking": (0.2, 0.0),
    "blitzing": (0.3, 0.1),
    "taking_cities": (0.8, 0.3),
    "guarding_cities": (0.0, 0.4),
    "taking_points": (3.0, 3.0),
    "guarding_points": (0.1, 0.8),
    "advancing": (1.0, 0.0),
    "goal_pull": (1.0, 0.0),
    "home_pull": (0.0, 0.5),
    "shielding": (0.0, 0.3),
    "falling_back": (0.0, 0.0),
    "hq_reach": (1.5, 1.5),
    "hq_safety": (0.8, 0.8),
    "own_losses": (1.0, 1.2),
    "ground": (0.7, 0.3),
    "objective_ground": (3.0, 3.0),
    "least_worth": (0.15, 0.3),
    "standing": (1.5, 4.0),
    "least_air_worth": (0.25, 0.25),
    "air_cover": (0.0, 0.5),
}
STANDARD = np.array([WEIGHTS[name] for name in fields_of(Posture)]).T
