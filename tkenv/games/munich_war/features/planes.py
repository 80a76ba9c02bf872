"""The board as planes, from one faction's side."""

from enum import IntEnum, auto

from tkenv.engine.planes import Planes, Wanted, paint
from tkenv.jit.kernels import FloatTable, kernel
from tkenv.jit.records import NONE

from ..rules.air import air_in
from ..rules.board import Board
from ..rules.numbering import NUM_HEXES
from ..rules.odds import apparent_defence
from ..rules.pieces import is_air
from ..rules.state import State
from ..rules.terms import Terrain
from ..rules.territory import controller, is_neutral
from .snapshot import apparent_attack


class Plane(IntEnum):
    LAND = 0
    NEUTRAL = auto()
    SHIFT = auto()  # / 3
    MOUNTAIN = auto()
    CITY = auto()
    PORT = auto()
    RAIL = auto()
    ENTRENCHMENT = auto()
    POINTS = auto()  # / 15
    OBJECTIVE = auto()
    TERROR = auto()
    CONTROL = auto()  # 1 for ours and -1 for theirs, as is the next
    HOLDER = auto()
    SUBJECT = auto()  # the unit that the decision is about
    BATTLE = auto()
    OURS_PRESENT = auto()
    OURS_UNITS = auto()  # / 4
    OURS_ATTACK = auto()  # / 20, as it appears
    OURS_DEFENCE = auto()
    OURS_ZONE_OF_CONTROL = auto()
    OURS_AIR = auto()
    THEIRS_PRESENT = auto()
    THEIRS_UNITS = auto()
    THEIRS_ATTACK = auto()
    THEIRS_DEFENCE = auto()
    THEIRS_ZONE_OF_CONTROL = auto()
    THEIRS_AIR = auto()


_TO_THEIRS = Plane.THEIRS_PRESENT - Plane.OURS_PRESENT


@kernel
def _terrain(board: Board, plane: int, hex_: int) -> float:
    site = board.hexes[hex_]
    if plane == Plane.SHIFT or plane == Plane.POINTS:
        return min(site.shift / 3 if plane == Plane.SHIFT else site.points / 15, 1.0)
    if plane == Plane.LAND or plane == Plane.MOUNTAIN:
        return site.terrain > Terrain.SEA if plane == Plane.LAND else site.terrain == Terrain.MOUNTAIN
    if plane == Plane.CITY or plane == Plane.PORT:
        return site.city if plane == Plane.CITY else site.port
    return site.rail if plane == Plane.RAIL else site.entrenchment if plane == Plane.ENTRENCHMENT else site.objective


@kernel
def _in_hex(board: Board, state: State, faction: int, plane: int, hex_: int) -> float:
    cell = state.cells[hex_]
    if plane == Plane.CONTROL or plane == Plane.HOLDER:
        side = controller(state, hex_) if plane == Plane.CONTROL else cell.holder
        return int(side == faction) - int(side == 1 - faction)
    if plane == Plane.OURS_ZONE_OF_CONTROL or plane == Plane.THEIRS_ZONE_OF_CONTROL:
        return cell.zones[faction if plane == Plane.OURS_ZONE_OF_CONTROL else 1 - faction] > 0
    if plane == Plane.NEUTRAL:
        return is_neutral(board, state, hex_)
    return cell.terror if plane == Plane.TERROR else _terrain(board, plane, hex_)


@kernel
def _paint_stack(board: Board, state: State, faction: int, hex_: int, canvas: FloatTable, wanted: Wanted) -> None:
    cell = state.cells[hex_]
    whose = 0 if cell.side == faction else _TO_THEIRS
    paint(canvas, wanted, Plane.OURS_PRESENT + whose, hex_, 1)
    paint(canvas, wanted, Plane.OURS_UNITS + whose, hex_, (state.counters[cell.top].level + 1) / 4)
    paint(canvas, wanted, Plane.OURS_ATTACK + whose, hex_, apparent_attack(board, state, faction, hex_) / 20)
    paint(canvas, wanted, Plane.OURS_DEFENCE + whose, hex_, apparent_defence(board, state, faction, hex_) / 20)


@kernel
def _paint_pieces(board: Board, state: State, faction: int, canvas: FloatTable, wanted: Wanted) -> None:
    for unit in range(board.num_counters):
        hex_ = state.counters[unit].place
        if hex_ < NUM_HEXES and state.cells[hex_].top == unit:
            _paint_stack(board, state, faction, hex_, canvas, wanted)
        elif hex_ < NUM_HEXES and is_air(board, unit):
            for side in (faction, 1 - faction):
                plane = Plane.OURS_AIR if side == faction else Plane.THEIRS_AIR
                paint(canvas, wanted, plane, hex_, air_in(board, state, side, hex_) != NONE)
    paint(canvas, wanted, Plane.BATTLE, state.battle.hex, 1)
    subject = state.agenda.frames[max(state.agenda.depth - 1, 0)].unit
    if subject != NONE:
        paint(canvas, wanted, Plane.SUBJECT, state.counters[subject].place, 1)


PLANES = Planes(
    Plane,
    _in_hex,
    _paint_pieces,
    fixed=(Plane.LAND, *range(Plane.SHIFT, Plane.TERROR)),
    changing=(
        *(Plane.NEUTRAL, Plane.TERROR, Plane.CONTROL, Plane.HOLDER),
        *(Plane.OURS_ZONE_OF_CONTROL, Plane.THEIRS_ZONE_OF_CONTROL),
    ),
)
