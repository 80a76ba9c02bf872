"""Victory (12.1). One side has an aim, and the other wins if time runs out first."""

from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has, is_field
from .lands import GERMANY, USSR
from .numbering import NOWHERE
from .state import State
from .terms import AXIS, Status


@kernel
def axis_presence(board: Board, state: State) -> tuple[int, int]:
    """The Axis's cities and the German field units, in the areas that are to be cleared."""
    areas, cities, armies = board.aim.clear, 0, 0
    while areas:
        span, areas = board.regions[lowest_bit(areas)].cities, areas & areas - 1
        for city in range(span.start, span.stop):
            cities += state.cities[city].control == AXIS
    for unit in range(board.nations[GERMANY].counters.start, board.nations[GERMANY].counters.stop):
        armies += is_field(board, unit) and has(board.aim.clear, board.hexes[state.counters[unit].place].area)
    return cities, armies


@kernel
def shortfall(board: Board, state: State) -> float:
    """How far the side with the aim is from it, in cities, or in National Will at two to a city."""
    aim, left = board.aim, 0.0
    countries = aim.conquer
    while countries:
        country, countries = state.countries[lowest_bit(countries)], countries & countries - 1
        left += 0.0 if country.status == Status.CONQUERED else max(country.will, 1) / 2
    if aim.shaken and not state.countries[aim.shaken].collapsed:
        left += max(0, state.countries[aim.shaken].will - aim.will + 1) / 2
    for hex_ in aim.take:
        left += hex_ != NOWHERE and (state.cells[hex_].city == AXIS) != (aim.sign > 0)
    if aim.clear:
        cities, armies = axis_presence(board, state)
        left += max(0, cities - aim.cities) if aim.cities != NONE else 0
        left += max(0, armies - aim.armies) + cities / 4 if aim.armies != NONE and armies > aim.armies else 0.0
    return left if state.turn >= aim.earliest else max(left, 1.0)


@kernel
def _kept(board: Board, state: State) -> float:
    """1 if the side with the aim holds all that it should keep, and otherwise minus the number that it lacks."""
    lacking = 0
    for hex_ in board.aim.keep:
        lacking += hex_ != NOWHERE and (state.cells[hex_].city == AXIS) != (board.aim.sign > 0)
    return -float(lacking) if lacking else 1.0


@kernel
def check_victory(board: Board, state: State) -> None:
    if board.aim.armies != NONE and state.countries[USSR].collapsed:
        state.verdict = 1
    elif shortfall(board, state) == 0:
        state.verdict = board.aim.sign
    state.over = state.verdict != 0 or state.turn >= board.last_turn


@kernel
def score(board: Board, state: State) -> float:
    """The Axis's margin, were the game to end now. An aim that is met counts 1, and a half for each turn to spare."""
    left = shortfall(board, state)
    if state.verdict and state.verdict != board.aim.sign:
        return state.verdict * max(left, 1.0)
    if left == 0:
        return board.aim.sign * (1 + (board.last_turn - state.turn) / 2)
    return board.aim.sign * (-left if board.aim.keep[0] == NOWHERE else _kept(board, state))
