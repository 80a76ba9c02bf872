"""What the script values. weights.json gives each for the Axis, the West and the Soviets: in a short
scenario, and then in a long one.
"""

from functools import cache
from pathlib import Path
from typing import Any

from tkagents.scripted.weight_files import WeightFile
from tkenv.jit.records import F32, Record, record

NEVER = -1000.0


@record
class Stance(Record):
    """An army's worth of a hex, in steps."""

    advancing: F32
    taking: F32
    guarding: F32
    barring: F32
    warding: F32
    filling: F32
    prospect: F32
    threat: F32
    contact: F32
    neighbours: F32
    crowding: F32
    ways_back: F32
    cover: F32
    supply: F32
    fighting: F32
    pushing: F32  # the worth of driving an enemy back
    least_worth: F32  # of an attack


@record
class Weights(Record):
    attack: Stance
    defence: Stance
    daring: F32  # the imbalance up to which an army is on the attack
    pride: F32  # and how much more for its quality
    thrift: F32  # the worth of a production point that refits need
    sortie: F32  # the worth of one
    marker: F32  # and of keeping an event marker
    leading: F32  # how much earlier a mobile army is activated
    reserve: F32  # the most production, over 20, that it keeps back for refits and new armies
    rail: F32  # the distance from its goal at which an army goes by rail
    landing: F32  # the least worth of a beach


WEIGHTS = WeightFile(Path(__file__).with_suffix(".json"), Weights)


@cache
def tempered(boldness: float) -> Any:
    """The weights of a script that attacks more readily, or less."""
    weights = WEIGHTS.pack()
    weights["daring"] += 0.5 * boldness
    for stance in ("attack", "defence"):
        weights[stance]["least_worth"] -= 0.2 * boldness
    return weights
