"""Features of every ground unit, for a network that looks at the whole board."""

from collections.abc import Sequence

from tkenv.jit.bits import members
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.geography import in_enemy_zoc, is_under_policy
from ..rules.numbering import NUM_HEXES
from ..rules.state import State
from ..rules.terms import Kind
from .rows import Piece
from .snapshot import is_foe
from .tables import FeatureTables


@kernel
def write_pieces(
    board: Board, tables: FeatureTables, state: State, faction: int, pieces: Sequence[Piece], units: Int32s
) -> int:
    """From the faction's side. Returns how many there are."""
    count = 0
    for unit in members(state.in_play):
        counter, piece = state.counters[unit], pieces[count]
        if counter.steps == 0 or counter.place >= NUM_HEXES:
            continue
        units[count] = unit
        count += 1
        land = board.hexes[counter.place]
        piece.grid_q, piece.grid_r = land.q / 32, land.r / 32
        piece.ours, piece.hostile = counter.faction == faction, is_foe(counter.faction, faction)
        piece.allied = 1 - piece.ours - piece.hostile
        piece.attack, piece.defence = counter.attack / 8, counter.defence / 8
        piece.movement, piece.steps = counter.movement / 4, counter.steps / 3
        piece.is_armor, piece.is_hq = counter.kind == Kind.ARMOR, counter.kind == Kind.HQ
        piece.is_minor = not board.countries[counter.nation].major
        piece.in_enemy_zoc, piece.cover = in_enemy_zoc(state, counter.faction, counter.place), land.shift / 2
        piece.on_objective = tables.bearings[counter.place].site != NONE
        piece.dormant = is_under_policy(state, counter.nation)
    return count
