"""Victory points (22)."""

from tkenv.jit.kernels import kernel

from .board import Board
from .numbering import ELIMINATED, SURRENDERED
from .pieces import has_nation
from .politics import is_enemy_land, is_german_held
from .state import State
from .terms import ALLIED, AXIS
from .territory import side_of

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
def _points_for(board: Board, state: State, unit: int) -> int:
    """What the enemy has for a counter now."""
    place = state.counters[unit].place
    return board.prints[unit].points * ((place == ELIMINATED) | (place == SURRENDERED))


@kernel
def points_of(board: Board, state: State, side: int) -> int:
    points = 0
    for index in range(board.num_sites):
        points += points_at(board, state, side, board.sites[index])
    for unit in range(board.num_counters):
        points += _points_for(board, state, unit) * (side_of(board, state, unit) == 1 - side)
    return points


@kernel
def _lead(board: Board, state: State) -> int:
    """The difference between the sides' `points_of`, from only the hexes and counters that can count."""
    lead = 0
    for index in range(board.num_prizes):
        hex_ = board.prizes[index]
        taker = AXIS if state.countries[board.hexes[hex_].country].side == ALLIED else ALLIED
        if (state.cells[hex_].holder == taker) | board.hexes[hex_].objective | (hex_ == board.mannerheim):
            lead += points_at(board, state, taker, hex_) * (1 if taker == AXIS else -1)
    for index in range(board.num_valued):
        unit = board.valued[index]
        side = side_of(board, state, unit)
        lead += _points_for(board, state, unit) * (int(side == ALLIED) - int(side == AXIS))
    return lead


@kernel
def score(board: Board, state: State) -> float:
    """The difference in points, less par. An automatic victory counts as at least a decisive one."""
    lead = _lead(board, state)
    if state.verdict:
        lead = max(lead, DECISIVE_FOR_AXIS) if state.verdict > 0 else min(lead, DECISIVE_FOR_ALLIES)
    return lead - PAR


def victory_level(lead: int) -> str:
    """22.1."""
    if lead > PAR:
        return "Axis Decisive Victory" if lead >= DECISIVE_FOR_AXIS else "Axis Major Victory"
    return "Allied Decisive Victory" if lead <= DECISIVE_FOR_ALLIES else "Allied Marginal Victory"
