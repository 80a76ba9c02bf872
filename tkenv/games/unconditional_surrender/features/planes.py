"""The board as planes, from one faction's side. Its Ally counts with it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.jit.columns import as_records, column_names
from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, NONE, Record, record

from ..rules.board import Board, is_leg
from ..rules.cities import will_at
from ..rules.numbering import NUM_HEXES
from ..rules.state import State
from ..rules.terms import CONVOY, GROUND, SPENT, Status
from ..rules.territory import faction_of, owner_of, weather_for
from .camps import quality_here
from .survey import is_opponent, opponents_of


@record
class Presence(Record):
    """One side in a hex."""

    steps: F32  # / 2
    quality: F32  # / 8: its army's modifier
    mobile: F32
    short_of_supply: F32  # / 2
    fortified: F32
    air: F32  # / 12: Sorties left
    ships: F32
    marker: F32
    assaults: F32  # / 3: that it has marked on the hex
    zone_of_control: F32
    city: F32


@record
class Square(Record):
    land: F32
    rough: F32
    rail: F32
    port: F32
    factory: F32
    will: F32  # / 4: the National Will that its city is worth
    fort: F32
    neutral: F32
    weather: F32  # / 2
    own_army: F32  # and not the Ally's
    to_activate: F32  # an army of the observer's that has not acted
    subject: F32  # the unit that the decision is about
    ours: Presence
    theirs: Presence


_USED = column_names(Square)
NAMES = (*_USED, *(f"spare_{number}" for number in range(len(_USED), 48)))  # a released environment keeps its spaces


@kernel
def _draw_counter(board: Board, state: State, faction: int, unit: int, squares: Sequence[Square]) -> None:
    counter, slot, owner = state.counters[unit], board.prints[unit].slot, faction_of(board, state, unit)
    square, opposed = squares[counter.place], is_opponent(faction, owner)
    side = square.theirs if opposed else square.ours
    if slot == GROUND:
        side.steps, side.quality = 1 - counter.reduced / 2, max(-1.0, min(1.0, quality_here(board, state, unit) / 8))
        side.mobile, side.short_of_supply, side.fortified = (
            not is_leg(board, unit),
            counter.supply / 2,
            counter.fortified,
        )
        square.own_army, square.to_activate = owner == faction, owner == faction and not counter.acted
        if counter.aim < NUM_HEXES:
            target = squares[counter.aim].theirs if opposed else squares[counter.aim].ours
            target.assaults = min(1.0, target.assaults + 1 / 3)
    elif slot == NONE:
        side.marker = state.cells[counter.place].fort != unit
    elif slot >= CONVOY:
        side.ships += (SPENT - counter.sorties) / 12
    else:
        side.air += (SPENT - counter.sorties) / 12


@kernel
def _draw(board: Board, state: State, faction: int, squares: Sequence[Square]) -> None:
    for hex_ in range(NUM_HEXES):
        site, cell, square = board.hexes[hex_], state.cells[hex_], squares[hex_]
        square.land, square.rough, square.rail, square.port = site.firm, site.rough, site.rail, cell.port
        square.fort, square.weather = cell.fort != NONE, weather_for(board, state, faction, hex_) / 2
        square.neutral = site.firm and state.countries[owner_of(board, state, hex_)].status == Status.NEUTRAL
        square.ours.zone_of_control = cell.zones & ~opponents_of(faction) != 0
        square.theirs.zone_of_control = cell.zones & opponents_of(faction) != 0
        if site.city != NONE:
            square.factory, square.will = board.sites[site.city].factory, min(will_at(board, state, hex_) / 4, 1.0)
            square.theirs.city = is_opponent(faction, cell.city)
            square.ours.city = cell.city != NONE and not square.theirs.city
    subject = state.agenda.frames[state.agenda.depth - 1].unit if state.agenda.depth else NONE
    for unit in range(board.num_counters):
        if state.counters[unit].place < NUM_HEXES:
            _draw_counter(board, state, faction, unit, squares)
            squares[state.counters[unit].place].subject += unit == subject


def planes_of(rules: Any, state: State, faction: int) -> NDArray[np.float32]:
    used, planes = np.zeros((NUM_HEXES, len(_USED)), np.float32), np.zeros((len(NAMES), NUM_HEXES), np.float32)
    _draw(rules.board, state, faction, as_records(used, Square))
    planes[: len(_USED)] = used.T
    return planes
