"""The Unit Build Chart: the corps that go into an army, an HQ or a Fort, and those that come out (10.6, 10.7)."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, is_corps
from .lands import BULGARIA, FRANCE, HUNGARY, ITALY, UK, USA, USSR
from .nations import is_major, side_of, side_of_nation
from .numbering import RESERVES
from .state import Scratch, State
from .steps import add_spot
from .terms import Band, Kind, Status


@kernel
def _is_of_kind(board: Board, corps: int, kind: int) -> bool:
    own = board.prints[corps].kind
    return is_corps(board, corps) and (
        kind == NONE or own == kind or (own == Kind.AIRBORNE_CORPS and kind == Kind.INFANTRY_CORPS)
    )


@kernel
def _is_countryman(board: Board, state: State, army: int, step: int, corps: int) -> bool:
    """The exceptions are the joint HQs, and a minor that has too few corps of its own (16.1.3, 17.2, 17.6)."""
    nation, other, band = state.counters[army].nation, state.counters[corps].nation, board.prints[army].band
    if other == nation:
        return nation == FRANCE or (band == Band.FREE_FRENCH) == (board.prints[corps].band == Band.FREE_FRENCH)
    if band == Band.JOINT:
        return other == USA and board.prints[corps].band != Band.FREE_FRENCH
    minor = state.nations[nation]
    return minor.status == Status.ALLY and other == minor.patron and step >= board.own_corps[nation]


@kernel
def admits(board: Board, state: State, army: int, step: int, corps: int, has_guest: bool) -> bool:
    """Whether the corps can be that step, counted from 0."""
    model, italian = board.prints[army], state.counters[corps].nation == ITALY
    if not _is_of_kind(board, corps, model.recipe[step]):
        return False
    if model.kind == Kind.AFRIKA_ARMY and step > 0 and (italian or step == 1):
        return italian and side_of_nation(state, ITALY) == side_of(state, army)
    foreign = model.band == Band.CANADIAN and board.prints[corps].band != Band.CANADIAN
    return _is_countryman(board, state, army, step, corps) and not (foreign and has_guest)


@kernel
def find_parts(board: Board, state: State, scratch: Scratch, army: int, step: int, in_combat: bool) -> None:
    """List in `scratch.spots` the corps of the Force Pools that could come out as that step."""
    model, nation = board.prints[army], int(state.counters[army].nation)
    kind = Kind.INFANTRY_CORPS.value if model.recipe[step] == NONE else int(model.recipe[step])
    mixed = in_combat and model.kind == Kind.AFRIKA_ARMY and is_major(state, ITALY)
    other = ITALY if mixed else USA if nation == UK else int(state.nations[nation].patron)
    if not (mixed or nation == UK or nation == BULGARIA or nation == HUNGARY):  # 10.7, 17.2, 17.6
        other = nation
    canadian, scratch.spots.count = model.band == Band.CANADIAN and not state.counters[army].guest, 0
    for corps in members(state.pools[nation]):
        foreign = canadian and board.prints[corps].band != Band.CANADIAN
        if board.prints[corps].kind == kind and _is_countryman(board, state, army, step, corps) and not foreign:
            add_spot(scratch, corps)
    for corps in members(state.pools[other if other != nation else 0]):
        if board.prints[corps].kind == kind and (mixed or _is_countryman(board, state, army, step, corps)):
            add_spot(scratch, corps)
    for corps in range(board.num_counters if in_combat and nation == USSR and scratch.spots.count == 0 else 0):
        if state.counters[corps].place == RESERVES and board.prints[corps].kind == kind:  # 17.13.2
            add_spot(scratch, corps)
