"""The board as planes, from one faction's side."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.jit.columns import as_records, column_names
from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, NONE, Record, record

from ..rules.air import air_in
from ..rules.board import Board
from ..rules.numbering import NUM_HEXES
from ..rules.odds import apparent_defence
from ..rules.state import NEUTRAL_UNITS, State
from ..rules.terms import Terrain
from ..rules.territory import controller, is_neutral
from .snapshot import apparent_attack


@record
class Forces(Record):
    present: F32
    units: F32  # / 4
    attack: F32  # / 20, as it appears
    defence: F32
    zone_of_control: F32
    air: F32


@record
class Pixel(Record):
    land: F32
    neutral: F32
    shift: F32  # / 3
    mountain: F32
    city: F32
    port: F32
    rail: F32
    entrenchment: F32
    points: F32  # / 15
    objective: F32
    terror: F32
    control: F32  # 1 for ours and -1 for theirs, as is the next
    holder: F32
    subject: F32  # the unit that the decision is about
    battle: F32
    ours: Forces
    theirs: Forces


NUM_PLANES = 48  # with room to spare, since a released environment keeps its spaces
USED_PLANES = len(column_names(Pixel))
PLANE_NAMES = (*column_names(Pixel), *(f"spare_{number}" for number in range(USED_PLANES, NUM_PLANES)))


@kernel
def _write_forces(board: Board, state: State, viewer: int, side: int, hex_: int, forces: Forces) -> None:
    cell = state.cells[hex_]
    forces.zone_of_control, forces.air = cell.zones[side] > 0, air_in(board, state, side, hex_) != NONE
    if cell.side == side or (cell.side == NEUTRAL_UNITS and side != viewer):
        forces.present, forces.units = 1, min((state.counters[cell.top].level + 1) / 4, 1.0)
        forces.attack = min(apparent_attack(board, state, viewer, hex_) / 20, 1.0)
        forces.defence = min(apparent_defence(board, state, viewer, hex_) / 20, 1.0)


@kernel
def write_planes(board: Board, state: State, side: int, pixels: Sequence[Pixel]) -> None:
    """They are zero to begin with."""
    for hex_ in range(NUM_HEXES):
        site, cell, pixel, control = board.hexes[hex_], state.cells[hex_], pixels[hex_], controller(state, hex_)
        pixel.land, pixel.neutral = site.terrain > Terrain.SEA, is_neutral(board, state, hex_)
        pixel.shift, pixel.mountain = min(site.shift / 3, 1.0), site.terrain == Terrain.MOUNTAIN
        pixel.city, pixel.port, pixel.rail, pixel.entrenchment = site.city, site.port, site.rail, site.entrenchment
        pixel.points, pixel.objective, pixel.terror = min(site.points / 15, 1.0), site.objective, cell.terror
        pixel.control = int(control == side) - int(control == 1 - side)
        pixel.holder, pixel.battle = int(cell.holder == side) - int(cell.holder == 1 - side), state.battle.hex == hex_
        _write_forces(board, state, side, side, hex_, pixel.ours)
        _write_forces(board, state, side, 1 - side, hex_, pixel.theirs)
    unit = state.agenda.frames[state.agenda.depth - 1].unit
    if unit != NONE and state.counters[unit].place < NUM_HEXES:
        pixels[state.counters[unit].place].subject = 1


def planes_of(rules: Any, state: State, side: int) -> NDArray[np.float32]:
    write_planes(rules.board, state, side, as_records(pixels := np.zeros((NUM_HEXES, USED_PLANES), np.float32), Pixel))
    return np.pad(pixels.T, ((0, NUM_PLANES - USED_PLANES), (0, 0)))
