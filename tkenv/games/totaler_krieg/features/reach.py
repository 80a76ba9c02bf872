"""The shape of the front around a hex: where the enemy could get to in a turn, and what a unit there would stop.

It is an estimate, made on the 16 by 16 hexes around the one that is picked. A turn is taken to be three steps of
Operational Movement, which may end in a zone of control, and three of Reserve Movement, which may not (3.1, 5).
"""

from tkenv.hexmap.patches import Patch, centre, count_in, north, south
from tkenv.jit.kernels import kernel

from ..fast.open_country import beyond, hazardous, tabulated
from ..rules.board import BY_LAND, BY_ROUTE, FOR_ONE, Board
from ..rules.geography import carries_zoc
from ..rules.state import CLOSED, ENEMY_MARKER, ENEMY_UNIT, ZOCS, State
from ..rules.terms import AXIS, SOVIET, WESTERN
from .rows import Row
from .tables import FeatureTables, Outline

REACH = 6  # hexes from the enemy within which this is worked out


@kernel
def _against(board: Board, state: State, axis: bool, hex_: int, hazards: int) -> Patch:
    """The hazards that the other side makes for a side. What both Allied factions meet is the Axis's doing."""
    if axis:
        return hazardous(board, state, AXIS, hex_, hazards, 0)
    return hazardous(board, state, WESTERN, hex_, hazards, 0) & hazardous(board, state, SOVIET, hex_, hazards, 0)


@kernel
def _around(hexes: Patch) -> Patch:
    return hexes << 1 | hexes >> 1 | north(hexes | hexes >> 1) | south(hexes | hexes << 1)


@kernel
def _zone_from(board: Board, hex_: int) -> Patch:
    sides = board.hexes[hex_].sides
    along = centre(int(carries_zoc(sides[0].kind))) << 1 | centre(int(carries_zoc(sides[3].kind))) >> 1
    up = centre(int(carries_zoc(sides[1].kind))) | centre(int(carries_zoc(sides[2].kind))) >> 1
    down = centre(int(carries_zoc(sides[4].kind))) | centre(int(carries_zoc(sides[5].kind))) << 1
    return along | north(up) | south(down)


@kernel
def _first_phase(board: Board, hex_: int, starts: Patch, barred: Patch, zones: Patch) -> Patch:
    reached = starts | beyond(board, hex_, starts, BY_LAND) & ~barred
    for _ in range(2):
        reached = reached | beyond(board, hex_, reached & ~zones, FOR_ONE) & ~barred
    return reached


@kernel
def _second_phase(board: Board, hex_: int, starts: Patch, barred: Patch, zones: Patch) -> Patch:
    open_, reached = ~(barred | zones), starts & ~zones
    reached = reached | beyond(board, hex_, reached, BY_LAND) & open_
    for _ in range(2):
        reached = reached | beyond(board, hex_, reached, FOR_ONE) & open_
    return starts | reached | beyond(board, hex_, reached, BY_ROUTE) & open_


@kernel
def write_reach(board: Board, tables: FeatureTables, state: State, row: Row, faction: int, hex_: int) -> None:
    """For a unit that would stand in the hex, and is off the board."""
    axis, here = faction == AXIS, centre(1)
    land = tabulated(board, tables.outlines, hex_, Outline.LAND.value)
    cities = tabulated(board, tables.outlines, hex_, Outline.CITIES.value)
    sites = tabulated(board, tables.outlines, hex_, Outline.SITES.value)
    foes = _against(board, state, axis, hex_, ENEMY_UNIT) & land & ~here
    friends = _against(board, state, not axis, hex_, ENEMY_UNIT) & land
    closed = _against(board, state, axis, hex_, CLOSED | ENEMY_MARKER)
    neutral = closed & _against(board, state, not axis, hex_, CLOSED) | ~land
    barred, zones = friends | neutral, _against(board, state, not axis, hex_, ZOCS)

    near_without = _first_phase(board, hex_, foes, barred, zones)
    far_without = _second_phase(board, hex_, near_without, barred, zones)
    barred, zones = barred | here, zones | _zone_from(board, hex_)
    near = _first_phase(board, hex_, foes, barred, zones)
    far = _second_phase(board, hex_, near, barred, zones)
    denied, beside = far_without & ~far, _around(here)
    row.in_enemy_reach = (count_in(near_without & here) + count_in(far_without & here)) / 2
    row.ground_denied = min(count_in(denied) / 12, 2.0)
    row.cities_screened = min(count_in(denied & cities) / 2, 2.0)
    row.sites_screened = min(count_in(denied & sites), 2.0)
    row.flanks_screened = min(count_in(near_without & ~near & _around(friends) & ~here) / 3, 2.0)
    row.flank_exposure = count_in(near & beside) / 6
    row.rear_exposure = count_in(far & _around(beside) & ~beside) / 12

    barred, zones = foes | neutral, _against(board, state, axis, hex_, ZOCS) & ~friends
    onward = _second_phase(board, hex_, _first_phase(board, hex_, here, barred, zones), barred, zones) & ~here
    row.onward_cities = min(count_in(onward & closed & cities) / 2, 2.0)
    row.onward_sites = min(count_in(onward & closed & sites), 2.0)
