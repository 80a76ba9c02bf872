"""What one decision's rows share: the enemy's stacks as they appear, and the attacks that could be made on them."""

from typing import Annotated

from tkenv.engine.prizes.bearings import Spots
from tkenv.engine.prizes.pressure import Pressures
from tkenv.engine.prizes.tables import CounterSnapshot
from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, I16, Flag, Record, array, record

from ..rules.board import Board, separation
from ..rules.hex_sets import HexSet
from ..rules.numbering import MAX_COLUMNS, MAX_COUNTERS, NUM_HEXES, NUM_PLACES
from ..rules.odds import apparent_defence, base_column, ground_shift, has_known_fort, is_entrenched
from ..rules.pieces import attack_of, is_mobile, movement_of
from ..rules.state import State
from ..rules.terms import MECHANIZED, Segment
from .rows import Row
from .snapshot import stake_at
from .tables import FeatureTables


@record
class Stack(Record):
    hex: I16
    defence: I16
    shift: I16
    committed: I16  # attack factors of the nation in question next to it, that have moved
    potential: I16  # and of those near it that have not
    mechanized: Flag  # among the committed
    fort: Flag
    points: F32
    weighed: Flag  # whether the rest is filled in: what the decision's unit would add to an attack on it
    column: F32
    gain: F32
    share: F32


@record
class Helper(Record):
    """A unit that could join an attack."""

    q: I16
    r: I16
    reach: I16
    committed: I16
    potential: I16
    mechanized: Flag  # and committed


@record
class DecisionContext(Record):
    stack_at: Annotated[list[int], array(I16, NUM_PLACES)]  # for a hex, its entry in `stacks` if it has one
    num_stacks: I16
    num_helpers: I16
    stacks: Annotated[list[Stack], array(Stack, MAX_COUNTERS)]  # those that a row has asked about
    helpers: Annotated[list[Helper], array(Helper, MAX_COUNTERS)]


@kernel
def muster(board: Board, state: State, context: DecisionContext, but: int) -> None:
    """List the mobile units of a unit's nation, leaving out that one."""
    land, count = board.lands[board.prints[but].nation], 0
    for unit in range(land.first_counter, land.end_counter):
        counter, helper, attack = state.counters[unit], context.helpers[count], attack_of(board, state, unit)
        free = (state.segment < Segment.MOVEMENT) | ((state.segment == Segment.MOVEMENT) & (not counter.acted))
        helper.q, helper.r = board.hexes[counter.place].q, board.hexes[counter.place].r
        helper.reach = movement_of(board, state, unit) if free else 1
        helper.potential, helper.committed = attack * free, attack * (not free)
        helper.mechanized = (board.prints[unit].gait == MECHANIZED) & (not free)
        count += (unit != but) & (counter.place < NUM_HEXES) & is_mobile(board, unit)
    context.num_helpers, context.num_stacks = count, 0


@kernel
def describe_stack(board: Board, state: State, context: DecisionContext, hex_: int) -> int:
    """The enemy's stack in a hex, with what the mustered nation has at and near it. Returns its index."""
    if context.stack_at[hex_] >= context.num_stacks or context.stacks[context.stack_at[hex_]].hex != hex_:
        stack, side = context.stacks[context.num_stacks], 1 - state.cells[hex_].side
        stack.hex, context.stack_at[hex_] = hex_, context.num_stacks
        context.num_stacks += 1
        stack.points, stack.defence = stake_at(board, state, hex_), apparent_defence(board, state, side, hex_)
        stack.shift = ground_shift(board, state, hex_) + is_entrenched(board, state, hex_)
        stack.fort, stack.weighed = has_known_fort(board, state, side, hex_), False
        committed, potential, mechanized = 0, 0, False
        for index in range(context.num_helpers):
            helper = context.helpers[index]
            near = separation(helper.q - board.hexes[hex_].q, helper.r - board.hexes[hex_].r) <= helper.reach
            committed, potential = committed + helper.committed * near, potential + helper.potential * near
            mechanized |= helper.mechanized & near
        stack.committed, stack.potential, stack.mechanized = committed, potential, mechanized
    return context.stack_at[hex_]


@kernel
def column_against(board: Board, stack: Stack, attack: int, shift: int) -> int:
    column = base_column(board, attack, stack.defence) - stack.shift + shift
    return max(0, min(board.num_columns - 1, column)) if attack else 0


@kernel
def worth_against(tables: FeatureTables, stack: Stack, column: int, mechanized: bool) -> float:
    mobile = tables.worth[MAX_COLUMNS + column] * (mechanized and not stack.fort)
    return max(tables.worth[column], mobile) * (1 + stack.points / 4)


@record
class FeatureScratch(Record):
    snapshot: CounterSnapshot
    context: DecisionContext
    spots: Spots
    spots_as_set: HexSet
    pressures: Pressures
    blank: Row  # what the rows of a decision's hexes start from
    start: Row  # the bearings of the hex that its unit is in
