"""The columns of a counter, and of a hex for it."""

from tkenv.engine.default_features import GRID_SCALE
from tkenv.engine.prizes.bearings import LANES, Spots
from tkenv.games.munich_war.fast.supply_lines import has_line
from tkenv.games.munich_war.features.context import (
    DecisionContext,
    Stack,
    column_against,
    describe_stack,
    worth_against,
)
from tkenv.games.munich_war.features.rows import Row
from tkenv.games.munich_war.features.snapshot import stake_at
from tkenv.games.munich_war.features.tables import FeatureTables
from tkenv.games.munich_war.rules.board import Board, home_of
from tkenv.games.munich_war.rules.mobilization import price_of
from tkenv.games.munich_war.rules.odds import apparent_defence, base_column, ground_shift, has_known_fort
from tkenv.games.munich_war.rules.pieces import attack_of, defence_of, is_land, is_mobile, movement_of, steps_of
from tkenv.games.munich_war.rules.politics import is_enemy_land
from tkenv.games.munich_war.rules.stacking import is_in_excess
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.terms import MECHANIZED, NUM_HEXES, REINFORCEMENTS, Kind
from tkenv.games.munich_war.rules.territory import in_enemy_zoc, is_barred, is_neutral, side_of
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE


@kernel
def write_counter(board: Board, state: State, unit: int, row: Row) -> None:
    model, counter = board.prints[unit], state.counters[unit]
    row.attack, row.defence = attack_of(board, state, unit) / 6, defence_of(board, state, unit) / 6
    row.movement, row.steps = movement_of(board, state, unit) / 6, steps_of(board, state, unit) / 2
    row.is_mechanized, row.is_army = model.gait == MECHANIZED, model.army
    row.is_static = is_land(board, unit) and not is_mobile(board, unit)
    row.is_airstrike, row.is_airlift = model.kind == Kind.AIRSTRIKE, model.kind == Kind.AIRLIFT
    row.is_special, row.is_german = model.kind == Kind.SPECIAL_FORCES, model.nation == board.germany
    row.in_reserve = counter.place == REINFORCEMENTS
    full, back = model.faces[0], model.faces[1]
    row.refit_gain = (
        counter.reduced * (full.attack + full.defence - back.attack - back.defence) / 6 / price_of(board, state, unit)
    )
    row.starts_in_zoc = counter.place < NUM_HEXES and in_enemy_zoc(state, side_of(board, state, unit), counter.place)


@kernel
def _weigh(board: Board, tables: FeatureTables, stack: Stack, attack: int, mechanized: bool) -> None:
    """What a unit would add to an attack on a stack."""
    column = column_against(board, stack, stack.committed + attack, 0)
    before = worth_against(tables, stack, column_against(board, stack, stack.committed, 0), stack.mechanized)
    total = stack.committed + stack.potential + attack
    stack.gain = worth_against(tables, stack, column, mechanized or stack.mechanized) - before
    stack.share = worth_against(tables, stack, column_against(board, stack, total, 0), mechanized) * attack / total
    stack.column, stack.weighed = column / 8, True


@kernel
def _write_attacks(
    board: Board,
    tables: FeatureTables,
    state: State,
    context: DecisionContext,
    unit: int,
    hex_: int,
    enemies: int,
    row: Row,
) -> None:
    """`enemies` has a bit for each direction in which the enemy has a stack."""
    attack = attack_of(board, state, unit)
    while enemies and attack:
        stack = context.stacks[describe_stack(board, state, context, board.hexes[hex_].sides[lowest_bit(enemies)].to)]
        if not stack.weighed:
            _weigh(board, tables, stack, attack, board.prints[unit].gait == MECHANIZED)
        row.best_column, row.attack_gain = max(row.best_column, stack.column), max(row.attack_gain, stack.gain)
        row.attack_share, enemies = max(row.attack_share, stack.share), enemies & enemies - 1


@kernel
def _write_danger(board: Board, state: State, unit: int, threat: int, row: Row) -> None:
    defence = int(row.stack_defence * 8 + 0.5) + defence_of(board, state, unit)
    row.threat = min(threat / 16, 3.0)
    row.danger = max(0.0, base_column(board, threat, defence) - 2 * row.cover) / 8


@kernel
def write_place(
    board: Board,
    tables: FeatureTables,
    state: State,
    scratch: Scratch,
    context: DecisionContext,
    unit: int,
    hex_: int,
    threat: int,
    row: Row,
) -> None:
    """A land unit of the side that decides, as if it stood in the hex. Its lines of supply have been traced."""
    site, cell, side, nation = (
        board.hexes[hex_],
        state.cells[hex_],
        side_of(board, state, unit),
        board.prints[unit].nation,
    )
    at_home = home_of(board, hex_) == nation
    invades = is_neutral(board, state, hex_) & (not at_home)
    row.at_home, row.on_rail, row.is_centre = at_home, site.rail, site.centre
    row.cover = (ground_shift(board, state, hex_) + (site.entrenchment & at_home)) / 2
    row.in_enemy_zoc, row.invades = in_enemy_zoc(state, side, hex_), invades
    if is_barred(state, side, hex_) and not at_home:  # a landing under fire
        row.defender_strength = apparent_defence(board, state, side, hex_) / 8
    elif cell.top != NONE and side_of(board, state, cell.top) == side:
        own = defence_of(board, state, unit) * (state.counters[unit].place == hex_)
        row.stack_defence = (apparent_defence(board, state, side, hex_) - own) / 8
        row.has_fort = has_known_fort(board, state, side, hex_)
        row.overstacks = is_in_excess(board, state, unit, hex_)
    row.supplied = invades or has_line(board, state, scratch, unit, hex_)
    manning = site.objective and nation == board.germany and row.stack_defence == 0
    is_prize = (site.points != 0) | site.objective | (hex_ == board.mannerheim)
    if is_prize and (cell.holder != side or (manning and is_enemy_land(board, state, side, hex_))):
        row.points_taken = stake_at(board, state, hex_) / 5
    friends, enemies, alone = 0, 0, unit if state.counters[unit].level == 0 else NONE
    for direction in range(DIRECTIONS):
        beside = state.cells[site.sides[direction].to]
        friends += (beside.side == side) & (beside.top != alone)
        enemies |= int(beside.side == 1 - side) << direction
    row.friends_adjacent = tables.sixths[friends]
    _write_attacks(board, tables, state, context, unit, hex_, enemies, row)
    if threat:
        _write_danger(board, state, unit, threat, row)


@kernel
def compare(row: Row, start: Row) -> None:
    row.approach, row.goal_approach = (
        2 * (start.enemy_distance - row.enemy_distance),
        3 * (start.goal_distance - row.goal_distance),
    )
    row.goal_pull, row.home_pull = row.goal_pull - start.goal_pull, row.home_pull - start.home_pull


@kernel
def locate(board: Board, hex_: int, row: Row) -> None:
    row.grid_q, row.grid_r = board.hexes[hex_].q / GRID_SCALE, (board.hexes[hex_].r + 1) / GRID_SCALE


@kernel
def write_bearings(board: Board, tables: FeatureTables, spots: Spots, spot: int, row: Row) -> None:
    """Distances and pulls, before they are made relative to where the counter is."""
    block, lane, hex_, wards = spots.blocks[spot // LANES], spot % LANES, spots.hexes[spot], spots.close_wards
    row.enemy_distance, row.goal_distance = block.nearest[lane] / 8, block.goal_distance[lane]
    row.goal_pull, row.home_pull = block.goal_pull[lane], block.home_pull[lane]
    while wards:
        prize, wards = lowest_bit(wards), wards & wards - 1
        away = tables.prizes.distances[hex_].to[prize]
        if away <= 1:
            row.points_guarded += spots.weights.wards[prize] / 5 * (away == 0)
            row.points_shielded += spots.weights.wards[prize] / 5 * (away == 1)
    locate(board, hex_, row)
