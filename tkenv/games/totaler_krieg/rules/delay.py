"""The Delay Box and the Turn Track (7)."""

from tkenv.engine.agenda import Frame
from tkenv.engine.dice import roll
from tkenv.jit.kernels import kernel

from .board import Board
from .numbering import ASIDE, DELAY_BOX, NAVAL_DELAY_BOX, POOL, TURN_TRACK
from .pieces import put
from .state import Scratch, State
from .steps import STEPS, finish
from .terms import AXIS, Cause, Kind, Posture, Status, Step


@kernel
def delay(board: Board, state: State, scratch: Scratch, unit: int, die: int) -> None:
    """Put a counter on the Turn Track by its Delay Result (7.1)."""
    counter = state.counters[unit]
    faction = max(counter.faction, AXIS)  # a neutral's counter has none
    modifiers, at_war = state.displays.delays[faction], state.areas[counter.nation].posture == Posture.WAR
    exposed = modifiers.at_war + modifiers.air * (Kind.AIR <= counter.kind <= Kind.CV_STRIKE)
    counter.due = max(die + board.delay_drm[faction] + modifiers.always + exposed * at_war, 1)
    put(board, state, scratch, unit, TURN_TRACK, counter.face * (counter.kind == Kind.MARKER), Cause.DELAY)


@kernel
def track_eliminated(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """A unit that its owner eliminated is delayed as by a roll of 1 (2.3.3)."""
    unit = frame.unit
    finish(state)
    delay(board, state, scratch, unit, 1)


STEPS.procedure(Step.TRACK_ELIMINATED, track_eliminated, about_unit=True)


@kernel
def advance_turn_track(board: Board, state: State, scratch: Scratch) -> None:
    """Roll for the Delay Box, then return the counters that are due in the next turn (7.2).

    Political markers that are due stay on the Turn Track with no turns left, for their own rules to place (14).
    """
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.place == DELAY_BOX or counter.place == NAVAL_DELAY_BOX:
            die = roll(state.dice, 6)
            die += roll(state.dice, 6) if die == 6 and counter.place == NAVAL_DELAY_BOX else 0
            delay(board, state, scratch, unit, die)
        if counter.place == TURN_TRACK:
            counter.due -= 1
            if counter.due == 0 and counter.kind != Kind.MARKER:
                put(board, state, scratch, unit, POOL, 0, Cause.ARRIVAL)


@kernel
def receive_reinforcements(board: Board, state: State, scratch: Scratch) -> None:
    """Enter the phasing faction's scheduled counters, if their country is active (1.1.2.2)."""
    for unit in range(board.num_counters):
        printed, counter = board.prints[unit], state.counters[unit]
        due = counter.place == ASIDE and printed.arrives_turn == state.turn and counter.faction == state.phasing
        if due and state.areas[counter.nation].status == Status.ACTIVE:
            put(board, state, scratch, unit, printed.arrives_at, 0, Cause.ARRIVAL)
