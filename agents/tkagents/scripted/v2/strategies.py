"""How the war revises a grand strategy."""

from tkagents.scripted.grand_strategies import Strategy
from tkagents.scripted.v2.landmarks import (
    Landmarks,
    capital_of,
    fights_for_axis,
    france_stands,
    is_active_ally,
    is_committed,
)
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import controller
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import AXIS, Posture, War
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE


@kernel
def _revise_axis(board: Board, state: State, marks: Landmarks, strategy: int) -> int:
    """The cards that have been played bind the Axis, whoever played them."""
    if is_committed(state, marks.sealion):
        return Strategy.SEA_LION
    if is_committed(state, marks.case_otto):
        return Strategy.EAST_FIRST
    russia = board.powers.russia
    russia_fights = is_active_ally(state, russia) and state.areas[russia].posture == Posture.WAR
    if strategy == Strategy.EAST_FIRST:
        too_late = is_committed(state, marks.case_yellow) or not france_stands(board, state)
        return Strategy.WEST_FIRST if too_late else Strategy.EAST_FIRST
    if russia_fights or state.displays.war == War.TOTAL_WAR or is_committed(state, marks.barbarossa):
        return Strategy.WEST_FIRST
    return strategy if is_active_ally(state, board.powers.britain) else Strategy.WEST_FIRST.value


@kernel
def revise(board: Board, state: State, marks: Landmarks, strategy: int) -> int:
    """The strategy to follow in this position, for one who set out with `strategy`."""
    if strategy <= Strategy.MEDITERRANEAN:
        return _revise_axis(board, state, marks, strategy)
    if strategy == Strategy.SOUTHERN_FLANK:
        rome = capital_of(board, marks.italy)
        stands = rome != NONE and fights_for_axis(state, marks.italy) and controller(board, state, rome) == AXIS
        return Strategy.SOUTHERN_FLANK if stands else Strategy.CROSS_CHANNEL
    return strategy
