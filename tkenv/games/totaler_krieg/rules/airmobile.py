"""The Airmobile Doctrine marker (14.2), which allows one Mobile Defense or Mobile Advance a turn."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .numbering import POOL, TURN_TRACK
from .pieces import put
from .state import Scratch, State
from .terms import Cause, Token


@kernel
def has_doctrine(board: Board, state: State) -> bool:
    marker = board.tokens[Token.AIRMOBILE_DOCTRINE.value]
    return marker != NONE and state.counters[marker].place == POOL


@kernel
def use_doctrine(board: Board, state: State, scratch: Scratch) -> None:
    marker = board.tokens[Token.AIRMOBILE_DOCTRINE.value]
    state.counters[marker].due = 1
    put(board, state, scratch, marker, TURN_TRACK, 0, Cause.DELAY)


@kernel
def is_airmobile(board: Board, state: State, role: int) -> bool:
    """Whether the marker is at hand, and one side of the battle is wholly German."""
    if not has_doctrine(board, state):
        return False
    for unit in members(state.in_play):
        if state.counters[unit].role == role and state.counters[unit].partner != board.powers.germany:
            return False
    return True
