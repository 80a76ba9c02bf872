"""Features of getting out of a pocket, and of relieving one."""

from collections.abc import Sequence

from tkenv.jit.bits import members
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.records import NONE

from ..fast.supply import carries_supply, trace
from ..rules.board import Board
from ..rules.geography import controller, distance
from ..rules.numbering import NUM_HEXES
from ..rules.state import Scratch, State
from ..rules.terms import FIRST_PLACE, Option
from .rows import Row

RELIEF = 5  # hexes from a pocket within which a blocked route is taken to be the cause


@kernel
def _destination(action: int, origin: int) -> int:
    """The hex in which a move leaves the unit, or NONE."""
    place = action - FIRST_PLACE if action >= FIRST_PLACE else origin
    return NONE if action == Option.ANOTHER_UNIT or place >= NUM_HEXES else place


@kernel
def _nearest_depot(board: Board, state: State, scratch: Scratch, unit: int, origin: int) -> int:
    """The nearest friendly City in which the unit would be supplied, or NONE."""
    counter, depot, least = state.counters[unit], NONE, NUM_HEXES
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        away = distance(board, origin, city)
        friendly = away < least and controller(board, state, city) == counter.faction
        if friendly and trace(board, state, scratch, counter.nation, city):
            depot, least = city, away
    return depot


@kernel
def write_escape(
    board: Board, state: State, scratch: Scratch, unit: int, origin: int, actions: Int32s, rows: Sequence[Row]
) -> None:
    """For a unit that is out of supply."""
    depot = _nearest_depot(board, state, scratch, unit, origin)
    for index in range(0 if depot == NONE else len(actions)):
        hex_, row = _destination(actions[index], origin), rows[index]
        if hex_ != NONE:
            gain = (distance(board, origin, depot) - distance(board, hex_, depot)) / 3
            row.regains_supply = row.steps * (1.0 if row.supplied else min(max(gain, -1.0), 1.0))


@kernel
def write_relief(
    board: Board, state: State, scratch: Scratch, unit: int, origin: int, actions: Int32s, rows: Sequence[Row]
) -> None:
    """For a unit that is off the board. A hex counts if it has supply, but passes it on only while it is held."""
    mover = state.counters[unit]
    for other in members(state.armies[mover.faction].fielded):
        place = state.counters[other].place
        near = place < NUM_HEXES and distance(board, origin, place) <= RELIEF + mover.movement
        if not near or trace(board, state, scratch, mover.nation, place):
            continue
        for index in range(len(actions)):
            hex_, row = _destination(actions[index], origin), rows[index]
            if hex_ != NONE and row.supplied and not carries_supply(board, state, mover.faction, hex_):
                links = distance(board, hex_, place) <= (RELIEF if board.hexes[hex_].on_route else 1)
                row.relieves = min(row.relieves + links * state.counters[other].steps / 6, 2.0)
