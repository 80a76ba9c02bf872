"""Stacking (9)."""

from tkenv.engine.agenda import Frame
from tkenv.jit.kernels import kernel

from .board import Board
from .numbering import EDGE, ELIMINATED
from .pieces import is_mobile, send
from .state import Scratch, State, stack
from .steps import STEPS, offer_unit
from .terms import Cause, Kind, Step, Terrain
from .territory import serves

FULL = 3  # corps, or one army


@kernel
def bulk_of(board: Board, unit: int) -> int:
    return FULL if board.prints[unit].army else 1


@kernel
def has_other_nation(board: Board, state: State, hex_: int, nation: int) -> bool:
    """Whether mobile units of another nationality are there."""
    for unit in stack(state, hex_):
        if is_mobile(board, unit) and board.prints[unit].nation != nation:
            return True
    return False


@kernel
def is_in_excess(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether the unit, in that hex, would be one of those that break a limit."""
    mobile, bulk = is_mobile(board, unit), bulk_of(board, unit)
    for other in stack(state, hex_):
        if other != unit and is_mobile(board, other) == mobile:
            bulk += bulk_of(board, other)
            alone = not mobile or board.hexes[hex_].terrain == Terrain.MARSH
            if alone or bulk > FULL or board.prints[other].nation != board.prints[unit].nation:
                return True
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
    for unit in stack(state, frame.place):
        if is_in_excess(board, state, unit, frame.place):
            offer_unit(scratch, unit)


@kernel
def do_overstack(board: Board, state: State, scratch: Scratch, picked: int) -> None:
    send(board, state, scratch, picked, ELIMINATED, Cause.OVERSTACKING)


STEPS.decision(Step.OVERSTACK, offer_overstack, do_overstack)
STEPS.words(Step.OVERSTACK, "{place} is overstacked; eliminate a unit (9.1)", unit="Eliminate {picked}")


def stack_fault(board: Board, state: State, hex_: int, units: list[int]) -> str | None:
    """Why some units may not be set up in a hex together."""
    models, terrain = [board.prints[unit] for unit in units], board.hexes[hex_].terrain
    mobile = [model for model in models if model.kind == Kind.MOBILE]
    if terrain == Terrain.SEA:
        return "is at sea"
    if len({state.countries[model.nation].side for model in models}) > 1:
        return "holds units of both sides"
    crowded = sum(FULL if model.army else 1 for model in mobile) > FULL or (terrain == Terrain.MARSH and mobile[1:])
    if crowded or len(models) - len(mobile) > 1 or len({model.nation for model in mobile}) > 1:
        return "is overstacked (9)"
    return None
