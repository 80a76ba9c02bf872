"""What one decision's rows share: the enemy's stacks as they appear, and the hexes worth taking and keeping."""

from typing import Annotated

from tkenv.core.kernels import kernel
from tkenv.core.memory import wipe
from tkenv.core.records import F32, I16, NONE, Flag, Record, array, record
from tkenv.games.munich_war.features.atlas import FAR, MAX_PRIZES, Atlas
from tkenv.games.munich_war.rules.board import Board, distance
from tkenv.games.munich_war.rules.odds import (
    UNKNOWN_MOBILE,
    apparent_defence,
    base_column,
    ground_shift,
    has_known_fort,
    is_entrenched,
)
from tkenv.games.munich_war.rules.pieces import attack_of, is_known, is_mobile, movement_of
from tkenv.games.munich_war.rules.politics import is_enemy_land
from tkenv.games.munich_war.rules.state import State
from tkenv.games.munich_war.rules.terms import AXIS, MAX_COLUMNS, MAX_COUNTERS, MECHANIZED, NUM_HEXES, Segment
from tkenv.games.munich_war.rules.territory import is_neutral
from tkenv.games.munich_war.rules.victory import OBJECTIVE_POINTS

NEAR = 3  # hexes


@record
class Stack(Record):
    hex: I16
    attack: I16
    defence: I16
    shift: I16
    committed: I16  # attack factors of the nation in question next to it, that have moved
    potential: I16  # and of those near it that have not
    mechanized: Flag  # among the committed
    fort: Flag
    points: F32


@record
class Stake(Record):
    prize: I16
    points: F32


@record
class Lens(Record):
    num_stacks: I16
    num_goals: I16
    num_wards: I16
    stacks: Annotated[list[Stack], array(Stack, MAX_COUNTERS)]
    goals: Annotated[list[Stake], array(Stake, MAX_PRIZES)]
    wards: Annotated[list[Stake], array(Stake, MAX_PRIZES)]  # ours, weighted by how close the enemy is


@kernel
def stake_at(board: Board, state: State, side: int, hex_: int) -> float:
    """What a side gains, and its enemy loses, by occupying a hex and not leaving it to the other."""
    site = board.hexes[hex_]
    if not (site.points or site.objective or hex_ == board.mannerheim):
        return 0.0
    theirs = is_enemy_land(board, state, AXIS, hex_) or is_neutral(board, state, hex_)
    if site.objective and theirs:
        return OBJECTIVE_POINTS + site.centre
    return site.points + site.centre + 2.0 * (hex_ == board.mannerheim)


@kernel
def is_top(board: Board, state: State, unit: int) -> bool:
    place = state.counters[unit].place
    return place < NUM_HEXES and state.cells[place].top == unit


@kernel
def apparent_attack(board: Board, state: State, side: int, hex_: int) -> int:
    attack, unit = 0, int(state.cells[hex_].top)
    while unit != NONE:
        attack += attack_of(board, state, unit) if is_known(board, state, unit, side) else UNKNOWN_MOBILE - 1
        unit = int(state.counters[unit].below)
    return attack


@kernel
def describe_stack(board: Board, state: State, side: int, hex_: int, stack: Stack) -> None:
    wipe(stack)
    stack.hex, stack.points = hex_, stake_at(board, state, side, hex_)
    stack.attack, stack.defence = apparent_attack(board, state, side, hex_), apparent_defence(board, state, side, hex_)
    stack.shift = ground_shift(board, state, hex_) + is_entrenched(board, state, hex_)
    stack.fort = has_known_fort(board, state, side, hex_)


@kernel
def focus(board: Board, atlas: Atlas, state: State, lens: Lens, side: int) -> None:
    lens.num_stacks = lens.num_goals = lens.num_wards = 0
    for unit in range(board.num_counters):
        if is_top(board, state, unit) and state.cells[state.counters[unit].place].side == 1 - side:
            describe_stack(board, state, side, state.counters[unit].place, lens.stacks[lens.num_stacks])
            lens.num_stacks += 1
    for index in range(atlas.num_prizes):
        prize = atlas.prizes[index]
        cell, points = state.cells[prize.hex], stake_at(board, state, side, prize.hex)
        if is_neutral(board, state, prize.hex):
            continue
        unmanned = board.hexes[prize.hex].objective and side == AXIS and cell.side != side
        if cell.holder != side or (unmanned and is_enemy_land(board, state, side, prize.hex)):
            lens.goals[lens.num_goals].prize, lens.goals[lens.num_goals].points = index, points
            lens.num_goals += 1
        else:
            nearest = FAR
            for other in range(lens.num_stacks):
                if lens.stacks[other].attack:
                    nearest = min(nearest, prize.distances[lens.stacks[other].hex])
            if nearest < 12:
                lens.wards[lens.num_wards].prize = index
                lens.wards[lens.num_wards].points = points * min(1.0, (12 - nearest) / 8)
                lens.num_wards += 1


@kernel
def muster(board: Board, state: State, lens: Lens, nation: int, but: int) -> None:
    """Count what a nation has at and near each stack, leaving out one unit."""
    for index in range(lens.num_stacks):
        stack = lens.stacks[index]
        stack.committed, stack.potential, stack.mechanized = 0, 0, False
    for unit in range(board.num_counters):
        model, counter = board.prints[unit], state.counters[unit]
        if model.nation == nation and unit != but and counter.place < NUM_HEXES and is_mobile(board, unit):
            free = state.segment < Segment.MOVEMENT or (state.segment == Segment.MOVEMENT and not counter.acted)
            reach, attack = movement_of(board, state, unit) if free else 1, attack_of(board, state, unit)
            for index in range(lens.num_stacks):
                stack = lens.stacks[index]
                if distance(board, counter.place, stack.hex) <= reach:
                    stack.potential += attack * free
                    stack.committed += attack * (not free)
                    stack.mechanized |= model.gait == MECHANIZED and not free


@kernel
def column_against(board: Board, stack: Stack, attack: int, shift: int) -> int:
    column = base_column(board, attack, stack.defence) - stack.shift + shift
    return max(0, min(board.num_columns - 1, column)) if attack else 0


@kernel
def worth_against(atlas: Atlas, stack: Stack, column: int, mechanized: bool) -> float:
    mobile = atlas.worth[MAX_COLUMNS + column] * (mechanized and not stack.fort)
    return max(atlas.worth[column], mobile) * (1 + stack.points / 4)
