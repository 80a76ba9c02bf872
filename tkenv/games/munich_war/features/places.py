"""The columns of a counter, and of a hex for it."""

from tkenv.engine.prizes.columns import bearing_kernels
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE
from tkenv.jit.templates import Specialiser

from ..fast.supply_lines import has_line
from ..rules.board import Board, home_of
from ..rules.mobilization import price_of
from ..rules.numbering import NUM_HEXES, REINFORCEMENTS
from ..rules.odds import apparent_defence, base_column, ground_shift, has_known_fort
from ..rules.pieces import attack_of, defence_of, is_land, is_mobile, movement_of, steps_of
from ..rules.politics import is_enemy_land
from ..rules.stacking import is_in_excess
from ..rules.state import Scratch, State
from ..rules.terms import ACTIONS, MECHANIZED, Kind
from ..rules.territory import in_enemy_zoc, is_barred, is_neutral, side_of
from .context import DecisionContext, Stack, column_against, describe_stack, worth_against
from .rows import Row
from .snapshot import stake_at
from .tables import FeatureTables

RAID_RANGE = 10  # hexes from which an enemy may reach a capital in one move, by rail

_GAME = Specialiser(__name__, {"state": State, "row": Row})
list_spots, locate, write_bearings, compare = bearing_kernels(_GAME, ACTIONS)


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
    """A land unit of the side that decides, as if it stood in the hex. Its lines and bearings are known."""
    site, cell = board.hexes[hex_], state.cells[hex_]
    side, nation = side_of(board, state, unit), board.prints[unit].nation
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
    leaves = row.detours or row.by_rail or row.by_sea or row.by_air  # these options are rated where the unit stands
    if site.capital and not leaves and row.stack_defence == 0 and row.enemy_distance <= RAID_RANGE / 8:
        row.garrisons_capital = is_enemy_land(board, state, 1 - side, hex_)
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
