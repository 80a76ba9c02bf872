"""Who is winning (19.1, 19.2)."""

from tkenv.jit.kernels import kernel

from .board import Board
from .control import END_OF_1942
from .lands import UK, USSR
from .nations import holds
from .state import State
from .terms import AXIS


@kernel
def victory_points(board: Board, state: State) -> int:
    """13.3"""
    count = 0
    for index in range(board.num_stars):
        count += holds(state, AXIS, board.stars[index])
    return count


@kernel
def goals_met(board: Board, state: State) -> int:
    """The cities of 19.2 that the Axis holds, and one more for a Soviet collapse."""
    met = int(state.nations[USSR].collapsed > 0)
    for index in range(board.aim.num_goals):
        met += holds(state, AXIS, board.aim.goals[index])
    return met


@kernel
def is_decided(board: Board, state: State) -> bool:
    """Whether the Axis has won before the last turn."""
    if board.aim.num_goals:
        return goals_met(board, state) > board.aim.num_goals
    return min(state.nations[UK].collapsed, state.nations[USSR].collapsed) > 0 and (
        max(state.nations[UK].collapsed, state.nations[USSR].collapsed) <= END_OF_1942 + 1
    )


@kernel
def score(board: Board, state: State) -> float:
    """The Axis's margin in Victory Locations beyond a draw, or in goals beyond the last that it needs."""
    if board.aim.num_goals:
        return goals_met(board, state) - board.aim.num_goals - 0.5
    points = victory_points(board, state)
    margin = max(0, points - board.aim.axis_least + 1) + min(0, points - board.aim.allied_most - 1)
    return float(max(1, margin) if is_decided(board, state) else margin)
