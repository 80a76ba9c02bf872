"""How much the scripted bot cares about each thing, in steps of ground units."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tkenv.jit.records import F32, Record, dtype_of, fields_of, record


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
    # Campaigns
    nerve: F32  # the least superiority at which to take the offensive: on the offence for the Axis, else the Allies
    transfer: F32


@record
class Style(Record):
    offence: Posture  # for the side that has the objectives to take
    defence: Posture


def pack_styles(weights: ArrayLike) -> Any:
    """Records from numbers laid out as [style, posture, weight]."""
    return np.ascontiguousarray(weights, np.float32).reshape(-1).view(dtype_of(Style))


# On the offence, and on the defence. First set by judgement, then improved in self-play by tools/tune_scripted.py.
WEIGHTS = {
    "supply": (0.67, 0.73),
    "losses": (0.19, 0.94),
    "overrun_risk": (0.12, 0.48),
    "line": (1.44, 1.32),
    "cover": (0.12, -0.35),
    "river": (-0.37, 0.42),
    "contact": (1.64, 0.32),
    "exits": (-0.07, 0.32),
    "hq_cover": (0.27, -0.01),
    "front": (1.71, 0.96),
    "combining": (0.20, 0.70),
    "attack_gain": (3.51, 0.94),
    "attack_share": (0.96, 0.01),
    "closing": (0.65, -0.02),
    "trapping": (0.33, 0.47),
    "overrunning": (0.97, 1.00),
    "outflanking": (1.39, -0.07),
    "blitzing": (2.65, 0.05),
    "taking_cities": (2.07, 0.46),
    "guarding_cities": (0.06, 2.62),
    "taking_points": (2.94, 5.08),
    "guarding_points": (0.14, 2.59),
    "advancing": (0.46, 0.42),
    "goal_pull": (2.56, 0.12),
    "home_pull": (0.49, 0.18),
    "shielding": (0.55, 0.11),
    "falling_back": (-0.46, 0.09),
    "overextension": (-0.01, 0.18),
    "massing": (-0.08, 0.79),
    "spreading": (0.31, 0.06),
    "hq_reach": (1.11, 3.19),
    "hq_safety": (0.43, 0.50),
    "own_losses": (0.71, 0.39),
    "ground": (1.07, 1.37),
    "objective_ground": (3.74, 3.09),
    "least_worth": (0.60, 0.39),
    "standing": (2.00, 7.81),
    "least_air_worth": (0.31, 0.28),
    "air_cover": (-0.18, 0.39),
    "nerve": (-0.3, 0.2),
    "transfer": (2.0, 2.0),
}
STANDARD = np.array([WEIGHTS[name] for name in fields_of(Posture)]).T
