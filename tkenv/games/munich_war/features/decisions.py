"""A row for each action of a decision."""

from collections.abc import Sequence

from tkenv.engine.parts import Features
from tkenv.engine.prizes.bearings import measure_spots, threat_to
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE

from ..fast.prefetching import prefetch_games
from ..fast.supply_lines import trace_lines
from ..rules.attacks import strongest_nation
from ..rules.board import Board
from ..rules.hex_sets import add
from ..rules.numbering import EDGE, NUM_HEXES
from ..rules.odds import committed_support, reckon
from ..rules.pieces import attack_of, is_air, is_land
from ..rules.retreat import retreat_cost
from ..rules.state import Scratch, State
from ..rules.terms import AXIS, FIRST_COUNTER, FIRST_PLACE, Option, Step
from ..rules.territory import in_enemy_zoc
from .battles import count_other_targets, write_attack, write_mission, write_outlook
from .context import FeatureScratch, muster
from .overview import write_overview, write_pieces
from .places import compare, list_spots, write_bearings, write_counter, write_place
from .planes import PLANES
from .rows import SHAPING, Overview, Piece, Row
from .snapshot import take_snapshot
from .tables import FeatureTables


@kernel
def _write_option(action: int, row: Row) -> None:
    row.picks_counter = FIRST_COUNTER <= action < FIRST_PLACE
    row.passes = action == Option.DONE or action == Option.STAY or action == Option.DEFAULT_DEPLOYMENT
    roundabout = action == Option.ANOTHER_UNIT or action == Option.WAYPOINT
    row.detours = roundabout or action == Option.ELSEWHERE or action == Option.LEAVE_MAP
    row.by_rail, row.by_sea = action == Option.RAIL, action == Option.SEA
    row.by_air = action == Option.AIR or action == Option.TRANSPORT
    row.commits = action == Option.EVERYTHING or action == Option.MOBILE or action == Option.UNITS
    row.bombs_city = action == Option.CITY
    row.option_number = (action < FIRST_COUNTER) * (action + 1) / 16
    row.counter_number = row.picks_counter * (action + 1 - FIRST_COUNTER) / 1024


@kernel
def _write_battle(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, step: int, action: int, row: Row
) -> None:
    battle, picked = state.battle, action - FIRST_COUNTER
    if step == Step.ATTACK:
        if action >= FIRST_PLACE:
            hex_ = action - FIRST_PLACE
            write_attack(board, tables, state, scratch, hex_, strongest_nation(board, state, hex_), row)
    elif step == Step.CHOOSE_ATTACKERS:
        write_attack(board, tables, state, scratch, battle.hex, strongest_nation(board, state, battle.hex), row)
        best = row.column
        if action == Option.DONE:
            write_attack(board, tables, state, scratch, battle.hex, NONE, row)
        elif row.picks_counter:
            state.counters[picked].fighting = True
            write_attack(board, tables, state, scratch, battle.hex, NONE, row)
            state.counters[picked].fighting = False
            row.other_targets = count_other_targets(board, state, picked, battle.hex) / 3
        row.column_shortfall = 2 * (best - row.column)
    else:
        more = (1 if row.is_special else attack_of(board, state, picked)) if row.picks_counter else 0
        reckon(
            board, state, scratch, battle.hex, NONE, committed_support(board, state) + (battle.special != NONE) + more
        )
        write_outlook(board, tables, state, scratch, battle.hex, battle.mobile or action == Option.MOBILE, row)


@kernel
def _begin_row(board: Board, state: State, unit: int, action: int, row: Row) -> None:
    wipe(row)
    _write_option(action, row)
    subject = action - FIRST_COUNTER if row.picks_counter else unit
    if subject != NONE:
        write_counter(board, state, subject, row)


@kernel
def _write_decision(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    room: FeatureScratch,
    actions: Int32s,
    rows: Sequence[Row],
) -> None:
    frame, context, spots = state.agenda.frames[state.agenda.depth - 1], room.context, room.spots
    step, side, unit, count = frame.step, int(frame.faction), int(frame.unit), len(actions)
    if Step.ATTACK <= step <= Step.SUPPORT:
        for index in range(count):
            _begin_row(board, state, unit, actions[index], rows[index])
            _write_battle(board, tables, state, scratch, step, actions[index], rows[index])
            rows[index].place_number = max(actions[index] + 1 - FIRST_PLACE, 0) / 4096
        return
    first = list_spots(state, spots, EDGE if unit == NONE else state.counters[unit].place, actions)
    if first < NUM_HEXES:
        camp, in_play = room.snapshot.camps[side], tables.every_prize & ~room.snapshot.neutral
        goals = in_play & (~camp.held | tables.objectives * (side == AXIS) & camp.abroad & ~camp.manned)
        measure_spots(tables.prizes, room.snapshot, spots, side, count + 1, goals, in_play & ~goals)
    if first < NUM_HEXES and unit != NONE:
        muster(board, state, context, unit)
        wipe(room.spots_as_set)
        for index in range(count):
            if spots.hexes[index] < NUM_HEXES and not FIRST_COUNTER <= actions[index] < FIRST_PLACE:
                add(room.spots_as_set, spots.hexes[index])
        trace_lines(board, state, scratch, unit, room.spots_as_set)
    on_map, start = spots.hexes[count] < NUM_HEXES, room.start
    wipe(start)
    if on_map:
        write_bearings(tables.prizes, spots, count, start)
    _begin_row(board, state, unit, FIRST_PLACE, room.blank)
    for index in range(count):
        action, row, hex_ = int(actions[index]), rows[index], int(spots.hexes[index])
        if action >= FIRST_PLACE:
            overwrite(row, room.blank)
        else:
            _begin_row(board, state, unit, action, row)
        if hex_ >= NUM_HEXES:
            row.place_number = max(action + 1 - FIRST_PLACE, 0) / 4096
            continue
        write_bearings(tables.prizes, spots, index, row)
        if FIRST_COUNTER <= action < FIRST_PLACE or not (is_land(board, unit) or is_air(board, unit)):
            row.in_enemy_zoc = in_enemy_zoc(state, side, hex_)
        elif is_air(board, unit):
            write_mission(board, tables, state, context, unit, hex_, row)
        else:
            write_place(board, tables, state, scratch, context, unit, hex_, threat_to(spots, index), row)
            if on_map:
                compare(row, start)
            if step == Step.RETREAT and action >= FIRST_PLACE:
                row.retreat_losses = retreat_cost(board, state, scratch, unit, hex_)


@kernel
def _write(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    room: FeatureScratch,
    actions: Int32s,
    rows: Sequence[Row],
    overview: Overview,
) -> None:
    take_snapshot(board, tables, state, room.snapshot)
    write_overview(board, tables, state, room, overview)
    if len(actions):
        _write_decision(board, tables, state, scratch, room, actions, rows)


FEATURES = Features(
    Row,
    Overview,
    _write,
    FeatureTables,
    FeatureScratch,
    prefetch=prefetch_games,
    shaping=SHAPING,
    piece=Piece,
    write_pieces=write_pieces,
    planes=PLANES,
)
