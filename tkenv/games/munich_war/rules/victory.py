"""Victory points (22)."""

from tkenv.core.kernels import kernel
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.pieces import has_nation
from tkenv.games.munich_war.rules.politics import is_enemy_land, is_german_held
from tkenv.games.munich_war.rules.state import State
from tkenv.games.munich_war.rules.terms import ALLIED, AXIS, ELIMINATED, SURRENDERED
from tkenv.games.munich_war.rules.territory import side_of

PAR = 10.5  # the Axis wins with 11 points more than the Allies (22.1)
DECISIVE_FOR_AXIS, DECISIVE_FOR_ALLIES = 31, 0
OBJECTIVE_POINTS = MANNERHEIM_POINTS = 2


@kernel
def points_at(board: Board, state: State, side: int, hex_: int) -> int:
    """What a side has for a hex now. Nothing that was friendly to begin with counts."""
    if not is_enemy_land(board, state, side, hex_):
        return 0
    if board.hexes[hex_].objective and side == AXIS and is_german_held(board, state, hex_):
        return OBJECTIVE_POINTS
    if hex_ == board.mannerheim and state.cells[hex_].side == side and has_nation(board, state, hex_, board.russia):
        return MANNERHEIM_POINTS
    return board.hexes[hex_].points * (state.cells[hex_].holder == side)


@kernel
def points_of(board: Board, state: State, side: int) -> int:
    points = 0
    for index in range(board.num_sites):
        points += points_at(board, state, side, board.sites[index])
    for unit in range(board.num_counters):
        lost = state.counters[unit].place == ELIMINATED or state.counters[unit].place == SURRENDERED
        points += board.prints[unit].points * (lost and side_of(board, state, unit) == 1 - side)
    return points


@kernel
def score(board: Board, state: State) -> float:
    """The difference in points, less par. An automatic victory counts as at least a decisive one."""
    lead = points_of(board, state, AXIS) - points_of(board, state, ALLIED)
    if state.verdict:
        lead = max(lead, DECISIVE_FOR_AXIS) if state.verdict > 0 else min(lead, DECISIVE_FOR_ALLIES)
    return lead - PAR
