"""The columns of an attack, and of an air mission."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.air import air_in, dogfight_column
from ..rules.board import EVERY, MATCHING, TOTAL, Board
from ..rules.numbering import MAX_COLUMNS
from ..rules.odds import has_known_fort, reckon, result_at
from ..rules.pieces import attack_of, is_known, steps_of
from ..rules.state import Scratch, State, stack
from ..rules.territory import in_enemy_zoc, is_neutral, side_of
from .context import DecisionContext, column_against, describe_stack, worth_against
from .places import locate
from .rows import Row
from .snapshot import stake_at
from .tables import FeatureTables


@kernel
def _toll(loss: int, units: int, steps: int) -> int:
    return steps if loss == TOTAL else units if loss >= EVERY else loss


@kernel
def write_outlook(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, hex_: int, mobile: bool, row: Row
) -> None:
    """Of the attack in `scratch.odds`."""
    odds, side = scratch.odds, int(state.phasing)
    units, steps, hemmed = 0, 0, 0
    for unit in stack(state, hex_):
        units, steps = units + 1, steps + (steps_of(board, state, unit) if is_known(board, state, unit, side) else 2)
    for direction in range(DIRECTIONS):
        edge = board.hexes[hex_].sides[direction]
        blocked = not edge.dry or is_neutral(board, state, edge.to) or state.cells[edge.to].side == side
        hemmed += blocked or in_enemy_zoc(state, 1 - side, edge.to)
    fort, attackers = has_known_fort(board, state, side, hex_), 1 + odds.attack // 5
    row.defender_losses = row.attacker_losses = row.clear_chance = 0
    for die in range(1, 7):
        outcome = board.outcomes[result_at(board, mobile, odds.column, die)]
        retreats = outcome.defender_retreat > 0 and not fort
        lost = min(steps, _toll(outcome.defender_loss, units, steps) + units * (retreats and hemmed == DIRECTIONS))
        own = (
            min(units, attackers)
            if outcome.attacker_loss == MATCHING
            else _toll(outcome.attacker_loss, attackers, 2 * attackers)
        )
        row.defender_losses += lost / 6
        row.attacker_losses += min(own, 6) / 6
        row.clear_chance += (retreats or lost == steps) / 6
    row.column, row.defender_strength, row.defender_hemmed = odds.column / 8, odds.defence / 8, hemmed / 6
    row.points_taken, row.has_fort = stake_at(board, state, hex_) / 5, fort
    row.invades, row.has_air = is_neutral(board, state, hex_), air_in(board, state, side, hex_) != NONE
    locate(tables.prizes, hex_, row)


@kernel
def write_attack(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, hex_: int, nation: int, row: Row
) -> None:
    """Before it is declared: with the air unit that is there, on the better table."""
    air = air_in(board, state, state.phasing, hex_)
    helps = air != NONE and board.prints[air].nation == (state.battle.nation if nation == NONE else nation)
    reckon(board, state, scratch, hex_, nation, attack_of(board, state, air) if helps else 0)
    column = scratch.odds.column
    mobile = scratch.odds.may_be_mobile and tables.worth[MAX_COLUMNS + column] >= tables.worth[column]
    write_outlook(board, tables, state, scratch, hex_, mobile, row)


@kernel
def count_other_targets(board: Board, state: State, unit: int, hex_: int) -> int:
    count = 0
    for direction in range(DIRECTIONS):
        to = board.hexes[state.counters[unit].place].sides[direction].to
        count += to != hex_ and state.cells[to].side == 1 - state.phasing
    return count


@kernel
def write_mission(
    board: Board, tables: FeatureTables, state: State, context: DecisionContext, unit: int, hex_: int, row: Row
) -> None:
    """`context` has mustered the air unit's nation."""
    side = side_of(board, state, unit)
    row.invades = is_neutral(board, state, hex_)
    row.is_centre = board.hexes[hex_].centre and not state.cells[hex_].terror
    row.flak = state.cells[hex_].side == 1 - side and has_known_fort(board, state, side, hex_)
    if state.cells[hex_].side == 1 - side:
        stack = context.stacks[describe_stack(board, state, context, hex_)]
        total = stack.committed + 2 * stack.potential // 3
        column = column_against(board, stack, total, attack_of(board, state, unit))
        alone = worth_against(tables, stack, column_against(board, stack, total, 0), False)
        row.air_worth, row.column = worth_against(tables, stack, column, False) - alone, column / 8
        row.defender_strength, row.points_taken = stack.defence / 8, stack.points / 5
    quarry = air_in(board, state, 1 - side, hex_)
    if quarry != NONE:
        row.air_differential = dogfight_column(board, state, unit, quarry) - 1
        row.has_air = attack_of(board, state, quarry)
