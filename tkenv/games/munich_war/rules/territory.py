"""Zones of control (10), control of hexes (2.3) and who may enter which country (5)."""

from tkenv.engine.log import note
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, Side, home_of
from .state import Scratch, State
from .terms import Cause, Status


@kernel
def side_of(board: Board, state: State, unit: int) -> int:
    """For a neutral's unit, the player who deployed it."""
    return state.countries[board.prints[unit].nation].side


@kernel
def is_at_war(board: Board, state: State, unit: int) -> bool:
    return state.countries[board.prints[unit].nation].status == Status.BELLIGERENT


@kernel
def serves(board: Board, state: State, unit: int, side: int) -> bool:
    country = state.countries[board.prints[unit].nation]
    return (country.side == side) & (country.status == Status.BELLIGERENT)


@kernel
def is_neutral(board: Board, state: State, hex_: int) -> bool:
    """The sea is nobody's, and is not neutral."""
    return state.countries[board.hexes[hex_].country].status == Status.NEUTRAL


@kernel
def may_invade(board: Board, nation: int, hex_: int) -> bool:
    return board.lands[nation].invades >> board.hexes[hex_].country & 1 == 1


@kernel
def is_open_to(board: Board, state: State, nation: int, hex_: int, invading: bool) -> bool:
    """Whether politics let a nation's land units in (5.1, 5.5, 23.5)."""
    if is_neutral(board, state, hex_):
        return invading and may_invade(board, nation, hex_)
    return board.lands[nation].shuns >> board.hexes[hex_].country & 1 == 0


@kernel
def neutral_countries(board: Board, state: State) -> int:
    """A bit for each, as in the next two."""
    found = 0
    for country in range(board.num_countries):
        found |= int(state.countries[country].status == Status.NEUTRAL) << country
    return found


@kernel
def foreign_countries(board: Board, state: State, side: int) -> int:
    found = 0
    for country in range(board.num_countries):
        found |= int(state.countries[country].side != side) << country
    return found


@kernel
def closed_countries(board: Board, nation: int, neutral: int) -> int:
    """Those that are not open to a nation, even if it invades."""
    return (neutral & ~board.lands[nation].invades) | (board.lands[nation].shuns & ~neutral)


@kernel
def in_enemy_zoc(state: State, side: int, hex_: int) -> bool:
    return state.cells[hex_].zones[1 - side] > 0


@kernel
def is_barred(state: State, side: int, hex_: int) -> bool:
    """Whether enemy or neutral units are there."""
    return (state.cells[hex_].side != NONE) & (state.cells[hex_].side != side)


@kernel
def controller(state: State, hex_: int) -> int:
    """NONE for a hex that is disputed, neutral or abandoned."""
    cell = state.cells[hex_]
    if cell.side == 0 or cell.side == 1:
        return NONE if in_enemy_zoc(state, cell.side, hex_) else cell.side
    return NONE if cell.zones[0] > 0 and cell.zones[1] > 0 else cell.control


@kernel
def is_clear_for(state: State, side: int, hex_: int) -> bool:
    """Friendly controlled, and in no enemy zone of control."""
    return controller(state, hex_) == side and not in_enemy_zoc(state, side, hex_)


@kernel
def set_control(state: State, scratch: Scratch, hex_: int, holder: int, control: int) -> None:
    cell = state.cells[hex_]
    if cell.holder != holder or cell.control != control:
        cell.holder, cell.control = holder, control
        note(scratch.log, Cause.CONTROL, NONE, NONE, hex_, holder, control)


@kernel
def _is_homeland(board: Board, state: State, side: int, hex_: int) -> bool:
    return state.countries[home_of(board, hex_)].side == side


@kernel
def _control_after(board: Board, state: State, side: int, hex_: int) -> int:
    control = state.cells[hex_].control
    if not in_enemy_zoc(state, side, hex_):
        return side
    return control if control == side or _is_homeland(board, state, 1 - side, hex_) else NONE


@kernel
def _is_conquest_beyond(board: Board, state: State, side: int, edge: Side) -> bool:
    return state.cells[edge.to].control == side and edge.dry and not _is_homeland(board, state, side, edge.to)


@kernel
def tread(board: Board, state: State, scratch: Scratch, side: int, hex_: int) -> None:
    """A mobile unit is in the hex, if only in passing.

    A homeland is lost only to undisputed occupation; a conquest also to a mere zone of control.
    """
    set_control(state, scratch, hex_, side, _control_after(board, state, side, hex_))
    for direction in range(DIRECTIONS):
        edge = board.hexes[hex_].sides[direction]
        if _is_conquest_beyond(board, state, 1 - side, edge):
            set_control(state, scratch, edge.to, state.cells[edge.to].holder, NONE)


@kernel
def leaves_a_mark(board: Board, state: State, side: int, hex_: int) -> bool:
    """Whether to `tread` there would change anything."""
    cell = state.cells[hex_]
    marks = cell.holder != side or cell.control != _control_after(board, state, side, hex_)
    for direction in range(DIRECTIONS):
        marks |= _is_conquest_beyond(board, state, 1 - side, board.hexes[hex_].sides[direction])
    return marks


@kernel
def is_stormbound(board: Board, state: State, attacker: int, hex_: int) -> bool:
    """Whether storms cost a nation's attack on the hex a column (20e)."""
    country = board.hexes[hex_].country
    return state.storms and (country == board.russia or country == board.finland) and country != attacker
