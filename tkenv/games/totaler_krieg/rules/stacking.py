"""Stacking (9), enforced at the end of every segment."""

from tkenv.engine.agenda import Frame
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .geography import find_rarity
from .losses import lose_step
from .numbering import NUM_HEXES
from .pieces import minor_of
from .state import Scratch, State, stack
from .steps import STEPS, ask_about, finish, offer_counter
from .terms import FIRST_COUNTER, Kind, Step

MAX_UNITS = 3
MAX_STEPS = 6
MAX_LIMITED_STEPS = 3


@kernel
def is_overstacked(board: Board, state: State, hex_: int, newcomer: int) -> bool:
    """Whether the hex breaks rule 9.1 or 9.2, counting a newcomer from elsewhere unless that is NONE."""
    units = steps = hqs = fortresses = 0
    minor, unit = NONE, state.cells[hex_].first if newcomer == NONE else newcomer
    while unit != NONE:
        counter, bound_to = state.counters[unit], minor_of(board, state, unit)
        units += 1
        steps += counter.steps
        hqs += counter.kind == Kind.HQ
        fortresses += counter.kind == Kind.FORTRESS
        if bound_to != NONE:
            if minor != NONE and minor != bound_to:
                return hex_ < NUM_HEXES
            minor = bound_to
        unit = state.cells[hex_].first if unit == newcomer else counter.next
    beachhead = find_rarity(board, state, hex_, Kind.BEACHHEAD)
    limited = board.hexes[hex_].limited_stacking or (beachhead != NONE and state.counters[beachhead].face == 1)
    limit = MAX_LIMITED_STEPS if limited else MAX_STEPS
    return hex_ < NUM_HEXES and (units > MAX_UNITS or steps > limit or hqs > 1 or fortresses > 1)


@kernel
def _may_be_overstacked(state: State, unit: int) -> bool:
    """False if a unit and the last of its stack, of one nation and few steps, are no two HQs or fortresses."""
    counter, other = state.counters[unit], state.counters[state.counters[unit].next]
    twins = (counter.kind == other.kind) & (counter.kind >= Kind.HQ)
    crowded = (other.next != NONE) | (counter.steps + other.steps > MAX_LIMITED_STEPS)
    return twins | crowded | (counter.partner != other.partner)


@kernel
def check_stacking(board: Board, state: State, scratch: Scratch) -> None:
    if scratch.stacks_checked:
        finish(state)
        return
    for unit in members(state.in_play):
        counter = state.counters[unit]
        if (
            counter.next != NONE
            and _may_be_overstacked(state, unit)
            and is_overstacked(board, state, counter.place, NONE)
        ):
            ask_about(state, Step.OVERSTACK, counter.faction, NONE, counter.place)
            return
    scratch.stacks_checked = True
    finish(state)


@kernel
def forget_check(scratch: Scratch) -> None:
    """Python may have moved a counter since the kernels last ran."""
    scratch.stacks_checked = False


STEPS.procedure(Step.CHECK_STACKING, check_stacking)


@kernel
def offer_overstack(state: State, scratch: Scratch, frame: Frame) -> None:
    for unit in stack(state, frame.place):
        offer_counter(scratch, unit)


@kernel
def do_overstack(board: Board, state: State, scratch: Scratch, action: int) -> None:
    finish(state)
    lose_step(board, state, scratch, action - FIRST_COUNTER, False)


STEPS.decision(Step.OVERSTACK, offer_overstack, do_overstack)
STEPS.words(
    Step.OVERSTACK, "{place} is overstacked. Choose a unit to lose a step (9.2).", unit="Take a step from {picked}"
)
