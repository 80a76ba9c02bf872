"""Belligerency (5), events (6) and surrender (21)."""

from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, home_of
from .numbering import ELIMINATED, NUM_HEXES, SURRENDERED
from .pieces import has_nation, rebuild_index, send
from .state import Scratch, State
from .steps import then
from .terms import ALLIED, AXIS, FIRST_NOVEMBER_TURN, Cause, Status, Step
from .territory import controller, is_neutral


@kernel
def take_side(board: Board, state: State, nation: int, side: int) -> None:
    for country in range(board.num_countries):
        if board.lands[country].part_of == nation:
            state.countries[country].status, state.countries[country].side = Status.BELLIGERENT, side
    for hex_ in range(NUM_HEXES):
        if home_of(board, hex_) == nation:
            state.cells[hex_].holder = state.cells[hex_].control = side


@kernel
def join(board: Board, state: State, scratch: Scratch, nation: int, side: int, invaded: bool) -> None:
    take_side(board, state, nation, side)
    rebuild_index(board, state)
    note(scratch.log, Cause.BELLIGERENT, NONE, nation, NONE, side, invaded)


@kernel
def intrude(board: Board, state: State, scratch: Scratch, side: int, hex_: int) -> bool:
    """A side enters or attacks a hex. Returns whether that is an invasion (5.4)."""
    invades = is_neutral(board, state, hex_)
    if invades:
        join(board, state, scratch, home_of(board, hex_), 1 - side, True)
    return invades


@kernel
def is_enemy_land(board: Board, state: State, side: int, hex_: int) -> bool:
    country = state.countries[board.hexes[hex_].country]
    return (country.side == 1 - side) & (country.status != Status.NEUTRAL)


@kernel
def is_german_held(board: Board, state: State, hex_: int) -> bool:
    return has_nation(board, state, hex_, board.germany)


@kernel
def _german_prizes(board: Board, state: State) -> int:
    count = 0
    for index in range(board.num_sites):
        hex_ = board.sites[index]
        count += (
            board.hexes[hex_].centre and is_enemy_land(board, state, AXIS, hex_) and is_german_held(board, state, hex_)
        )
    return count


@kernel
def roll_event(board: Board, state: State, scratch: Scratch) -> None:
    """The entry's detail is whether the event had an effect, or the side that a crisis favours."""
    die = roll(state.dice, 6)
    if die == 1:
        effect = int(state.turn >= FIRST_NOVEMBER_TURN and not state.storms)
        state.storms |= effect == 1
    elif die <= 3:
        effect = 0
        for nation in range(board.num_countries):
            effect |= board.lands[nation].joins != NONE and state.countries[nation].status == Status.NEUTRAL
    elif die == 4:
        effect = int(roll(state.dice, 6) > 3)
        state.armies[effect].points = 2
        then(state, Step.MOBILIZE, effect, NONE)
    elif die == 5:
        effect = int(_german_prizes(board, state) == 0)
        state.armies[AXIS].starved = effect == 1
    else:
        effect = int(_german_prizes(board, state) >= 3)
        state.armies[ALLIED].starved = effect == 1
    note(scratch.log, Cause.EVENT, NONE, NONE, NONE, die, effect)
    for nation in range(board.num_countries if die == 2 or die == 3 else 0):
        if board.lands[nation].joins != NONE and state.countries[nation].status == Status.NEUTRAL:
            join(board, state, scratch, nation, board.lands[nation].joins, False)


@kernel
def is_overrun(board: Board, state: State, nation: int) -> bool:
    """Whether the enemy controls its capital and every mobilization center."""
    found = False
    for index in range(board.lands[nation].first_centre, board.num_sites):
        hex_ = board.sites[index]
        if board.hexes[hex_].centre and board.hexes[hex_].country == nation:
            if controller(state, hex_) != 1 - state.countries[nation].side:
                return False
            found = True
    return found


@kernel
def _surrender(board: Board, state: State, scratch: Scratch, nation: int) -> None:
    for unit in range(board.num_counters):
        place = state.counters[unit].place
        if board.prints[unit].nation == nation and (place < ELIMINATED):
            state.counters[unit].due = 0
            send(board, state, scratch, unit, SURRENDERED, Cause.SURRENDER)
    state.countries[nation].status = Status.SURRENDERED


@kernel
def check_surrenders(board: Board, state: State, scratch: Scratch, side: int) -> None:
    """A side with no power left has lost (22). A country without a capital, such as Luxembourg, is no power."""
    standing, fallen = False, False
    for nation in range(board.num_countries):
        country, land = state.countries[nation], board.lands[nation]
        if country.status == Status.BELLIGERENT and country.side == side:
            if land.surrender and is_overrun(board, state, nation):
                die = roll(state.dice, 6)
                note(scratch.log, Cause.SURRENDER_ROLL, NONE, nation, NONE, die, die <= land.surrender)
                if die <= land.surrender:
                    _surrender(board, state, scratch, nation)
                    fallen = True
            standing |= country.status == Status.BELLIGERENT and (land.surrender > 0 or land.off_map_points > 0)
    if fallen and not standing:
        state.verdict, state.over = 1 if side == ALLIED else -1, True
