"""Stacking (9)."""

from tkenv.engine.agenda import Frame
from tkenv.games.munich_war.rules.agenda import offer_unit
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.pieces import is_mobile
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.terms import EDGE, Terrain
from tkenv.games.munich_war.rules.territory import serves
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

FULL = 3  # corps, or one army


@kernel
def bulk_of(board: Board, unit: int) -> int:
    return FULL if board.prints[unit].army else 1


@kernel
def has_other_nation(board: Board, state: State, hex_: int, nation: int) -> bool:
    """Whether mobile units of another nationality are there."""
    unit = int(state.cells[hex_].top)
    while unit != NONE and not (is_mobile(board, unit) and board.prints[unit].nation != nation):
        unit = int(state.counters[unit].below)
    return unit != NONE


@kernel
def is_in_excess(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether the unit, in that hex, would be one of those that break a limit."""
    mobile, bulk = is_mobile(board, unit), bulk_of(board, unit)
    other = int(state.cells[hex_].top)
    while other != NONE:
        if other != unit and is_mobile(board, other) == mobile:
            bulk += bulk_of(board, other)
            alone = not mobile or board.hexes[hex_].terrain == Terrain.MARSH
            if alone or bulk > FULL or board.prints[other].nation != board.prints[unit].nation:
                return True
        other = int(state.counters[other].below)
    return False


@kernel
def first_overstack(board: Board, state: State, side: int) -> int:
    """The lowest hex in which a side breaks a limit, or EDGE."""
    first = EDGE
    for unit in range(board.num_counters):
        place = int(state.counters[unit].place)
        stacked = state.counters[unit].level > 0 and place < first and serves(board, state, unit, side)
        if stacked and is_in_excess(board, state, unit, place):
            first = place
    return first


@kernel
def offer_overstack(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    frame.place = first_overstack(board, state, frame.faction)
    unit = int(state.cells[frame.place].top)
    while unit != NONE:
        if is_in_excess(board, state, unit, frame.place):
            offer_unit(scratch, unit)
        unit = int(state.counters[unit].below)
