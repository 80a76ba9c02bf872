"""What the script values. weights.json gives each for the Axis, the West and the Soviets: while the USSR is at
peace, once it is at war, and in a scenario that begins in 1944.
"""

from pathlib import Path

from tkagents.scripted.weight_files import WeightFile
from tkenv.jit.records import F32, Record, record

NEVER = -1000.0


@record
class Stance(Record):
    """A land unit's worth of a hex, in steps."""

    advancing: F32
    closing: F32
    hunting: F32
    falling_back: F32
    outflanked: F32
    taking: F32
    guarding: F32
    warding: F32
    mating: F32
    completing: F32
    prospect: F32
    promise: F32
    flanking: F32
    screening: F32
    risk: F32
    contact: F32
    cover: F32
    supply: F32
    rail: F32
    neighbours: F32
    stacking: F32


@record
class Weights(Record):
    attack: Stance  # these two are for armies
    defence: Stance
    corps: Stance
    hq: Stance
    supporting: F32
    supplying: F32
    daring: F32  # the imbalance up to which an army is on the attack
    least_worth: F32  # of an attack
    attrition: F32  # the worth of an enemy step, beyond that of its own
    holding: F32  # the steps that a city's worth is given in a retreat
    railing: F32  # the distance from its goal at which a unit goes by rail
    saving: F32  # the strength, for its income, from which technology comes before units
    reserve: F32  # the share of its income that it keeps for Strategic Moves and diplomacy
    spare: F32  # the corps beyond its garrisons that it needs before it forms an army
    digging: F32  # the worth of a garrison from which it becomes static
    fortifying: F32  # and from which it gets a Fort
    tanks: F32  # the worth of buying these, where that of a wanted infantry corps is 1
    planes: F32
    sortie: F32  # the least that an air unit must gain
    landing: F32  # the least worth of a beach


WEIGHTS = WeightFile(Path(__file__).with_suffix(".json"), Weights)
