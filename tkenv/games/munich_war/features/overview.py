"""The features of a whole position, and of its units."""

from collections.abc import Sequence

from tkenv.core.kernels import kernel
from tkenv.core.memory import wipe
from tkenv.core.records import NONE
from tkenv.games.munich_war.features.atlas import FAR, Atlas
from tkenv.games.munich_war.features.lens import apparent_attack, is_top, stake_at
from tkenv.games.munich_war.features.places import GRID_SCALE
from tkenv.games.munich_war.features.rows import Array, Overview, Piece
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.pieces import (
    attack_of,
    defence_of,
    is_known,
    is_land,
    is_mobile,
    movement_of,
    steps_of,
)
from tkenv.games.munich_war.rules.politics import is_enemy_land, is_overrun
from tkenv.games.munich_war.rules.sequence import faction_turn
from tkenv.games.munich_war.rules.state import State, Work
from tkenv.games.munich_war.rules.terms import ALLIED, AXIS, MECHANIZED, NUM_HEXES, Segment, Status
from tkenv.games.munich_war.rules.territory import in_enemy_zoc
from tkenv.games.munich_war.rules.victory import score


@kernel
def _write_array(board: Board, atlas: Atlas, state: State, work: Work, side: int, army: Array) -> None:
    count = 0
    for unit in range(board.num_counters):
        hex_ = state.counters[unit].place
        if is_top(board, state, unit) and state.cells[hex_].side == side:
            army.units += (state.counters[unit].level + 1) / 40
            army.strength += apparent_attack(board, state, NONE, hex_) / 100
            army.in_contact += in_enemy_zoc(state, side, hex_) / 20
            if is_mobile(board, unit):
                work.path[count], count = unit, count + 1
    for index in range(atlas.num_prizes):
        prize = atlas.prizes[index]
        cell, points, nearest = state.cells[prize.hex], stake_at(board, state, side, prize.hex), FAR
        army.garrisons += points * (cell.side == side) / 20
        if not is_enemy_land(board, state, side, prize.hex):
            continue
        for stack in range(count):
            counter = state.counters[work.path[stack]]
            away = 1 if cell.holder == side else max(prize.distances[counter.place], 1)
            nearest = min(nearest, away)
            army.mass += points * (counter.level + 1) / (3 + away) / 100
        army.pull += points / (1 + nearest) / 10
    for nation in range(board.num_countries):
        country = state.countries[nation]
        if country.status == Status.BELLIGERENT and country.side == side and board.lands[nation].part_of == nation:
            army.powers += 1 / 4
            army.overrun += board.lands[nation].surrender > 3 and is_overrun(board, state, nation)


@kernel
def write_overview(board: Board, atlas: Atlas, state: State, work: Work, overview: Overview) -> None:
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
    _write_array(board, atlas, state, work, AXIS, overview.axis)
    _write_array(board, atlas, state, work, ALLIED, overview.allied)


@kernel
def write_pieces(board: Board, state: State, side: int, pieces: Sequence[Piece]) -> int:
    """Those that the side may look at. Returns how many."""
    count = 0
    for unit in range(board.num_counters):
        hex_, piece = state.counters[unit].place, pieces[count]
        if hex_ < NUM_HEXES and is_known(board, state, unit, side) and is_land(board, unit):
            piece.grid_q, piece.grid_r = board.hexes[hex_].q / GRID_SCALE, (board.hexes[hex_].r + 1) / GRID_SCALE
            piece.ours, piece.hostile = state.cells[hex_].side == side, state.cells[hex_].side == 1 - side
            piece.attack, piece.defence = attack_of(board, state, unit) / 6, defence_of(board, state, unit) / 6
            piece.movement, piece.steps = movement_of(board, state, unit) / 6, steps_of(board, state, unit) / 2
            piece.is_mechanized = board.prints[unit].gait == MECHANIZED
            count += 1
    return count
