"""A Major Country's Capital that stands empty, and what a move does about it."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.geography import distance
from ..rules.numbering import NUM_HEXES
from ..rules.state import State
from ..rules.terms import Status
from .rows import Row
from .tables import FeatureTables
from .threats import HORIZON, ThreatMap

CALL = 14  # hexes from which an empty Capital draws a unit
UNTHREATENED = 0.4  # a landing, an airdrop or a declaration of war can still come


@kernel
def empty_capitals(board: Board, tables: FeatureTables, state: State, faction: int) -> int:
    """One bit for each of `tables.capitals` that is the faction's and holds no ground unit."""
    found = 0
    for index in range(tables.num_capitals):
        hex_ = tables.capitals[index]
        area = state.areas[board.hexes[hex_].area]
        found |= (area.status == Status.ACTIVE and area.faction == faction and state.cells[hex_].first == NONE) << index
    return found


@kernel
def write_capitals(
    board: Board, tables: FeatureTables, threats: ThreatMap, row: Row, empty: int, origin: int, hex_: int
) -> None:
    for index in range(tables.num_capitals if hex_ < NUM_HEXES else 0):
        if empty >> index & 1:
            capital = tables.capitals[index]
            danger = min(UNTHREATENED + (HORIZON - threats.spots[capital].enemy_distance) / 6, 1.5)
            row.keeps_capital += danger * (hex_ == capital)
            if origin < NUM_HEXES and distance(board, origin, capital) <= CALL:
                closer = distance(board, origin, capital) - distance(board, hex_, capital)
                row.capital_approach += danger * min(max(closer / 4, -1.0), 1.0)
