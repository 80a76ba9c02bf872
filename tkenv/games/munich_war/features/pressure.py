"""How hard a side's stacks press on the prizes in its enemy's land.

That is a sum over every stack and every prize, and few decisions change both sides' sums. So the latest sums are kept,
whatever their game, under a 64-bit hash of all that they depend on.
"""

from typing import Annotated

import numpy as np

from tkenv.games.munich_war.features.rows import Array
from tkenv.games.munich_war.features.snapshot import CounterSnapshot, stake_of
from tkenv.games.munich_war.features.tables import FAR, FeatureTables
from tkenv.games.munich_war.rules.board import Board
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
def _add_up(board: Board, tables: FeatureTables, snapshot: CounterSnapshot, side: int, sums: Sums) -> None:
    camp, prizes = snapshot.camps[side], snapshot.camps[side].abroad
    pull = mass = np.float32(0)
    while prizes:
        prize, prizes, nearest = lowest_bit(prizes), prizes & prizes - 1, FAR
        points, held = stake_of(board, tables, snapshot, prize), camp.held >> prize & 1
        for index in range(camp.num_forces):
            force = camp.forces[index]
            if force.mobile:
                away = 1 if held else max(tables.distances[force.hex].to[prize], 1)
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
def write_pressure(
    board: Board, tables: FeatureTables, snapshot: CounterSnapshot, pressures: Pressures, side: int, army: Array
) -> None:
    key = _key_of(snapshot, side)
    sums = pressures.kept[key & KEPT - 1]
    if sums.key != key:
        sums.key = key
        _add_up(board, tables, snapshot, side, sums)
    army.pull, army.mass = sums.pull, sums.mass
