"""The board as planes, from one side. The two Allied factions count together."""

from enum import IntEnum, auto

from tkenv.engine.planes import Planes, Wanted, paint
from tkenv.jit.bits import lowest_bit, members
from tkenv.jit.kernels import FloatTable, kernel
from tkenv.jit.records import NONE

from ..rules.board import Board, is_port
from ..rules.control import msp_of
from ..rules.nations import side_of, side_of_faction, side_of_nation, weather_at
from ..rules.numbering import NUM_HEXES
from ..rules.pieces import is_armor, steps_of, strength_of
from ..rules.state import State
from ..rules.strength import terrain_defence
from ..rules.terms import Kind


class Plane(IntEnum):
    LAND = 0
    COVER = auto()  # / 2
    RAIL = auto()
    PORT = auto()
    MSP = auto()  # / 20
    VICTORY = auto()
    FORT = auto()
    BAD_WEATHER = auto()
    OURS_STRENGTH = auto()  # / 20
    OURS_STEPS = auto()  # / 8
    OURS_ARMOR = auto()
    OURS_HQ = auto()
    OURS_ZONE_OF_CONTROL = auto()
    OURS_CONTROL = auto()
    OURS_SHIPS = auto()  # / 2
    THEIRS_STRENGTH = auto()
    THEIRS_STEPS = auto()
    THEIRS_ARMOR = auto()
    THEIRS_HQ = auto()
    THEIRS_ZONE_OF_CONTROL = auto()
    THEIRS_CONTROL = auto()
    THEIRS_SHIPS = auto()


_TO_THEIRS = Plane.THEIRS_STRENGTH - Plane.OURS_STRENGTH


@kernel
def _in_hex(board: Board, state: State, faction: int, plane: int, hex_: int) -> float:
    site, side = board.hexes[hex_], side_of_faction(faction) ^ (plane >= Plane.THEIRS_STRENGTH)
    if not site.area:
        return 0
    if plane == Plane.OURS_CONTROL or plane == Plane.THEIRS_CONTROL:
        return side_of_nation(state, state.control[hex_]) == side
    if plane == Plane.OURS_ZONE_OF_CONTROL or plane == Plane.THEIRS_ZONE_OF_CONTROL:
        nations, found = int(state.cells[hex_].zones), False
        while nations:
            found |= side_of_nation(state, lowest_bit(nations)) == side
            nations &= nations - 1
        return found
    if plane == Plane.COVER or plane == Plane.MSP:
        worth = terrain_defence(board, state, hex_) / 2 if plane == Plane.COVER else msp_of(board, state, hex_) / 20
        return max(0.0, min(worth, 1.0))
    if plane == Plane.FORT or plane == Plane.BAD_WEATHER:
        return (state.cells[hex_].fort if plane == Plane.FORT else weather_at(board, state, hex_)) > 0
    if plane == Plane.VICTORY:
        return site.city != NONE and board.cities[site.city].victory
    return 1 if plane == Plane.LAND else site.rail if plane == Plane.RAIL else is_port(board, hex_)


@kernel
def _paint_pieces(board: Board, state: State, faction: int, canvas: FloatTable, wanted: Wanted) -> None:
    for roster in (state.troops, state.ships):
        for unit in members(roster):
            hex_, kind = state.counters[unit].place, board.prints[unit].kind
            if hex_ < NUM_HEXES and side_of(state, unit) != NONE:
                side = _TO_THEIRS * (side_of(state, unit) != side_of_faction(faction))
                if kind >= Kind.SURFACE_FLEET:  # which may lie face down
                    paint(canvas, wanted, Plane.OURS_SHIPS + side, hex_, 1 / 2)
                    continue
                paint(canvas, wanted, Plane.OURS_STRENGTH + side, hex_, strength_of(board, state, unit) / 20)
                paint(canvas, wanted, Plane.OURS_STEPS + side, hex_, steps_of(board, state, unit) / 8)
                paint(canvas, wanted, Plane.OURS_ARMOR + side, hex_, is_armor(board, state, unit))
                paint(canvas, wanted, Plane.OURS_HQ + side, hex_, kind == Kind.HQ)


PLANES = Planes(
    Plane,
    _in_hex,
    _paint_pieces,
    fixed=(Plane.LAND, Plane.RAIL, Plane.PORT, Plane.VICTORY),
    changing=(
        *(Plane.COVER, Plane.MSP, Plane.FORT, Plane.BAD_WEATHER),
        *(Plane.OURS_ZONE_OF_CONTROL, Plane.OURS_CONTROL, Plane.THEIRS_ZONE_OF_CONTROL, Plane.THEIRS_CONTROL),
    ),
)
