"""Features of the whole game."""

import numpy as np

from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.features.atlas import PULL_UNIT, Atlas
from tkenv.games.totaler_krieg.features.lens import axis_holds, points_open
from tkenv.games.totaler_krieg.features.rows import Overview
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import in_enemy_zoc
from tkenv.games.totaler_krieg.rules.odds import defence_in
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import (
    AXIS,
    NORTH,
    NUM_HEXES,
    POOL,
    SOVIET,
    WESTERN,
    Hexside,
    Kind,
    Segment,
    Weather,
)
from tkenv.games.totaler_krieg.rules.victory import score

_HALF = 32


@kernel
def _has_exit(board: Board, state: State, faction: int, hex_: int) -> bool:
    for side in board.hexes[hex_].sides:
        holder = state.cells[side.to].ground_faction
        if side.kind != Hexside.SEA and (
            holder == faction or (holder == NONE and not in_enemy_zoc(state, faction, side.to))
        ):
            return True
    return False


@kernel
def _write_clock(board: Board, state: State, overview: Overview) -> None:
    weather = board.turns[state.turn].weather[NORTH]
    overview.time_used = (state.turn - board.first_turn + (state.phasing != AXIS) / 2) / (
        board.last_turn - board.first_turn + 1
    )
    overview.turns_left = min((board.last_turn - state.turn) / 8, 2.0)
    overview.axis_phasing = state.phasing == AXIS
    overview.mud = weather == Weather.MUD
    overview.storms_or_snow = weather > Weather.MUD
    for turn in range(state.turn + 1, min(board.last_turn, state.turn + 8) + 1):
        overview.clear_turns_left += (board.turns[turn].weather[NORTH] == Weather.CLEAR) / 4
    overview.before_movement = state.segment < Segment.OPERATIONAL_MOVEMENT
    overview.operational_movement = state.segment == Segment.OPERATIONAL_MOVEMENT
    overview.blitz_combat = state.segment == Segment.BLITZ_COMBAT
    overview.regular_combat = state.segment == Segment.REGULAR_COMBAT
    overview.reserve_movement = state.segment == Segment.RESERVE_MOVEMENT
    overview.blitz_markers = state.num_markers / 3


@kernel
def _write_armies(board: Board, atlas: Atlas, state: State, overview: Overview) -> None:
    """Totals, without a branch to mispredict. Each sum holds the Axis's part above the Allies'."""
    units = steps = attack = armor = air = remoteness = pull = acted = 0
    ally = SOVIET if board.plays[SOVIET] else WESTERN
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        axis, place, kind = counter.faction == AXIS, np.uint16(counter.place), counter.kind
        side = 1 << (_HALF * axis)
        weight = side * ((place < NUM_HEXES) & (counter.steps > 0))
        air += side * ((kind == Kind.AIR) & (place <= POOL))
        acted += counter.acted
        units += weight
        steps += weight * counter.steps
        attack += weight * counter.attack
        armor += weight * counter.steps * (kind == Kind.ARMOR)
        remoteness += weight * counter.attack * atlas.from_capital[ally * axis].at[place]
        pull += weight * counter.steps * atlas.pull[place]
    overview.units_done = acted / 50
    for shift in (0, _HALF):
        army, mask = overview.axis if shift else overview.allied, (1 << _HALF) - 1
        army.units = (units >> shift & mask) / 50
        army.steps = (steps >> shift & mask) / 60
        army.attack = (attack >> shift & mask) / 100
        army.armor_steps = (armor >> shift & mask) / 15
        army.air = (air >> shift & mask) / 4
        army.remoteness = (remoteness >> shift & mask) / (16 * max(attack >> shift & mask, 1))
        army.near_objectives = (pull >> shift & mask) / (PULL_UNIT * max(steps >> shift & mask, 1))


@kernel
def _write_contact(board: Board, state: State, overview: Overview) -> None:
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.place < NUM_HEXES and in_enemy_zoc(state, counter.faction, counter.place):
            army = overview.axis if counter.faction == AXIS else overview.allied
            army.in_contact += counter.steps / 30
            army.surrounded += counter.steps * (not _has_exit(board, state, counter.faction, counter.place)) / 10


@kernel
def write_overview(board: Board, atlas: Atlas, state: State, overview: Overview) -> None:
    """`overview` is zero on entry."""
    _write_clock(board, state, overview)
    _write_armies(board, atlas, state, overview)
    if not (overview.operational_movement or overview.reserve_movement):
        _write_contact(board, state, overview)
    overview.score = score(board, state) / atlas.largest / 4
    for index in range(atlas.num_sites):
        points, cell = points_open(atlas, state, index), state.cells[atlas.sites[index].hex]
        if cell.first != NONE:
            army = overview.axis if cell.ground_faction == AXIS else overview.allied
            army.garrisons += points * defence_in(state, atlas.sites[index].hex) / 16
        wanted = points * (not axis_holds(board, atlas, state, index))
        overview.points_open += wanted / 4
        overview.points_in_reach += wanted * (cell.enemy_zoc[WESTERN] + cell.enemy_zoc[SOVIET] > cell.enemy_zoc[AXIS])
