"""How hard a side's stacks press on the prizes in its enemy's land.

That is a sum over every stack and every prize, and few decisions change both sides' sums. So the latest sums are kept,
whatever their game, under a 64-bit hash of all that they depend on.
"""

from typing import Annotated

import numpy as np

from tkenv.engine.prizes.tables import FAR, CounterSnapshot, Prizes, stake_of
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, I64, Record, array, record

KEPT = 2048
_MIXER = 0x2545F4914F6CDD1D


@record
class Sums(Record):
    key: I64
    pull: F32
    mass: F32


@record
class Pressures(Record):
    kept: Annotated[list[Sums], array(Sums, KEPT)]


@kernel
def _mixed(key: int, value: int) -> int:
    key = (key ^ value) * _MIXER
    return key ^ key >> 32 & 0xFFFFFFFF


@kernel
def _add_up(prizes: Prizes, snapshot: CounterSnapshot, side: int, sums: Sums) -> None:
    camp, left = snapshot.camps[side], snapshot.camps[side].abroad
    pull = mass = np.float32(0)
    while left:
        prize, left, nearest = lowest_bit(left), left & left - 1, FAR
        points, held = stake_of(prizes, snapshot, prize), camp.held >> prize & 1
        for index in range(camp.num_forces):
            force = camp.forces[index]
            if force.mobile:
                away = 1 if held else max(prizes.distances[force.hex].to[prize], 1)
                nearest = min(nearest, away)
                mass = np.float32(mass + points * force.units / (3 + away) / 100)
        pull = np.float32(pull + points / (1 + nearest) / 10)
    sums.pull, sums.mass = float(pull), float(mass)


@kernel
def _key_of(snapshot: CounterSnapshot, side: int) -> int:
    camp = snapshot.camps[side]
    key = _mixed(_mixed(_mixed(_MIXER, camp.abroad), camp.abroad & camp.held), camp.abroad & snapshot.coveted)
    for index in range(camp.num_forces):
        force = camp.forces[index]
        key = _mixed(key, force.hex << 16 | force.units << 1 | force.mobile)
    return key


@kernel
def pressure_of(prizes: Prizes, snapshot: CounterSnapshot, pressures: Pressures, side: int) -> tuple[float, float]:
    """Points over distance, summed: for the nearest stack, and for every stack by its units."""
    key = _key_of(snapshot, side)
    sums = pressures.kept[key & KEPT - 1]
    if sums.key != key:
        sums.key = key
        _add_up(prizes, snapshot, side, sums)
    return sums.pull, sums.mass
