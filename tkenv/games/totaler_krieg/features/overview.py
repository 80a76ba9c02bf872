"""Features of the whole game."""

from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.features.atlas import FAR, MAX_SITES, Atlas
from tkenv.games.totaler_krieg.features.lens import axis_holds, points_open
from tkenv.games.totaler_krieg.features.rows import Overview
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import in_enemy_zoc
from tkenv.games.totaler_krieg.rules.odds import defence_in
from tkenv.games.totaler_krieg.rules.stacking import is_overstacked
from tkenv.games.totaler_krieg.rules.state import State, Work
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
def write_overview(board: Board, atlas: Atlas, state: State, work: Work, overview: Overview) -> None:
    """`overview` is zero on entry."""
    _write_clock(board, state, overview)
    nearest, ally = work.search.queue, SOVIET if board.plays[SOVIET] else WESTERN
    for index in range(MAX_SITES):
        nearest[index] = FAR
    phasing = done = 0
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        axis, place = counter.faction == AXIS, counter.place
        army = overview.axis if axis else overview.allied
        if counter.kind == Kind.AIR and place <= POOL:
            army.air += 1 / 4
        if place >= NUM_HEXES or counter.steps == 0:
            continue
        phasing += counter.faction == state.phasing
        done += counter.faction == state.phasing and counter.acted
        army.steps += counter.steps * (1 / 60)
        army.attack += counter.attack * (1 / 100)
        army.armor_steps += counter.steps * (counter.kind == Kind.ARMOR) * (1 / 15)
        if in_enemy_zoc(state, counter.faction, place):
            army.in_contact += counter.steps * (1 / 30)
            army.surrounded += counter.steps * (not _has_exit(board, state, counter.faction, place)) * (1 / 10)
        if counter.next != NONE and state.cells[place].first == unit:
            army.overstacked += is_overstacked(board, state, place, NONE) * (1 / 5)
        if axis:
            overview.axis_progress += counter.attack * atlas.from_capital[ally].at[place]
            for index in range(MAX_SITES):
                nearest[index] = min(nearest[index], atlas.distances[place].to[index])
        else:
            overview.allied_progress += counter.attack * atlas.from_capital[AXIS].at[place]
    overview.units_done = done / max(phasing, 1)
    overview.axis_progress /= 16 * max(100 * overview.axis.attack, 1.0)
    overview.allied_progress /= 16 * max(100 * overview.allied.attack, 1.0)

    overview.score = score(board, state) / atlas.largest / 4
    for index in range(atlas.num_sites):
        points, hex_ = points_open(atlas, state, index), atlas.sites[index].hex
        army = overview.axis if state.cells[hex_].ground_faction == AXIS else overview.allied
        army.garrisons += points * defence_in(state, hex_) / 16
        if not axis_holds(board, atlas, state, index):
            overview.points_open += points / 4
            overview.points_in_reach += points / (1 + nearest[index])
