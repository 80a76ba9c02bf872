"""The features of a whole position, and of its units."""

from collections.abc import Sequence

from tkenv.engine.default_features import GRID_SCALE
from tkenv.engine.prizes.pressure import pressure_of
from tkenv.engine.prizes.tables import stake_of
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.numbering import NUM_HEXES
from ..rules.pieces import attack_of, defence_of, is_known, is_land, movement_of, steps_of
from ..rules.politics import is_overrun
from ..rules.sequence import faction_turn
from ..rules.state import State
from ..rules.terms import ALLIED, AXIS, MECHANIZED, Segment, Status
from ..rules.victory import score
from .context import FeatureScratch
from .rows import Array, Overview, Piece
from .tables import FeatureTables


@kernel
def _write_array(
    board: Board, tables: FeatureTables, state: State, room: FeatureScratch, side: int, army: Array
) -> None:
    snapshot, camp = room.snapshot, room.snapshot.camps[side]
    for index in range(camp.num_forces):
        army.units += camp.forces[index].units / 40
        army.strength += camp.forces[index].attack / 100
        army.in_contact += camp.forces[index].in_contact / 20
    manned = camp.manned
    while manned:
        army.garrisons += stake_of(tables.prizes, snapshot, lowest_bit(manned)) / 20
        manned &= manned - 1
    army.pull, army.mass = pressure_of(tables.prizes, snapshot, room.pressures, side)
    for nation in range(board.num_countries):
        country = state.countries[nation]
        if country.status == Status.BELLIGERENT and country.side == side and board.lands[nation].part_of == nation:
            army.powers += 1 / 4
            army.overrun += board.lands[nation].surrender > 3 and is_overrun(board, state, nation)


@kernel
def write_overview(board: Board, tables: FeatureTables, state: State, room: FeatureScratch, overview: Overview) -> None:
    """The snapshot has been taken."""
    wipe(overview)
    used = faction_turn(state) / 2
    overview.time_used, overview.turns_left = used / board.turns, (board.turns - used) / 8
    overview.axis_phasing, overview.storms = state.phasing == AXIS, state.storms
    overview.before_movement = state.segment < Segment.MOVEMENT
    overview.movement, overview.combat = state.segment == Segment.MOVEMENT, state.segment == Segment.COMBAT
    for nation in range(board.num_countries):
        if board.lands[nation].joins != NONE and state.countries[nation].status == Status.NEUTRAL:
            overview.intervention_due = 1
    overview.score = score(board, state) / 10
    _write_array(board, tables, state, room, AXIS, overview.axis)
    _write_array(board, tables, state, room, ALLIED, overview.allied)


@kernel
def write_pieces(board: Board, state: State, faction: int, pieces: Sequence[Piece], units: Int32s) -> int:
    """Those that the faction may look at. Returns how many."""
    count = 0
    for unit in range(board.num_counters):
        hex_, piece = state.counters[unit].place, pieces[count]
        if hex_ < NUM_HEXES and is_known(board, state, unit, faction) and is_land(board, unit):
            piece.grid_q, piece.grid_r = board.hexes[hex_].q / GRID_SCALE, (board.hexes[hex_].r + 1) / GRID_SCALE
            piece.ours, piece.hostile = state.cells[hex_].side == faction, state.cells[hex_].side == 1 - faction
            piece.attack, piece.defence = attack_of(board, state, unit) / 6, defence_of(board, state, unit) / 6
            piece.movement, piece.steps = movement_of(board, state, unit) / 6, steps_of(board, state, unit) / 2
            piece.is_mechanized = board.prints[unit].gait == MECHANIZED
            units[count] = unit
            count += 1
    return count
