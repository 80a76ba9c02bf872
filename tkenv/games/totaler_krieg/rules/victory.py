"""A scenario's victory points."""

from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import controller
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS


@kernel
def settle_objectives(board: Board, state: State) -> None:
    """Record who holds the objectives that are judged in this turn."""
    for index in range(board.num_objectives):
        if board.objectives[index].turn == state.turn:
            state.objectives_won[index] = controller(board, state, board.objectives[index].target) == AXIS


@kernel
def score(board: Board, state: State) -> float:
    """The Axis's points less par. An objective that is yet to be judged counts for whoever controls it now."""
    points = 0
    for index in range(board.num_objectives):
        goal = board.objectives[index]
        won = state.objectives_won[index] if goal.turn < state.turn else controller(board, state, goal.target) == AXIS
        points += goal.points * won
    for index in range(board.num_conquests):
        goal = board.conquests[index]
        points += goal.points * (NONE < state.areas[goal.target].fell <= goal.turn)
    return points - board.par
