"""Contesting a placement (2.2.3.2), and matching the Surface Raiders (14.33).

Where a carrier may fight on either of its sides, the same step comes again in Mode.CHOSEN to ask which.
"""

from tkenv.engine.agenda import Frame, push
from tkenv.hexmap.search import was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import find_bases
from .board import Board
from .geography import truce_between
from .numbering import DELAY_BOX, NAVAL_DELAY_BOX, NOWHERE, POOL, STRATEGIC_WARFARE
from .pieces import is_available, put
from .placement import find_range
from .restrictions import flag_of, is_grounded, is_open_to
from .state import Scratch, State
from .steps import STEPS, ask, finish, offer_counter, offer_option
from .terms import FIRST_COUNTER, SOVIET, WESTERN, Cause, Kind, Mode, Option, Posture, Step, Token

RAIDERS_MATCHED_BY = 2
AS_STRIKE, AS_FLEET = int(Option.FIRST), int(Option.SECOND)

_CARRIER = "Choose the side on which {unit} fights (2.2.3.2, 14.33)."
_CARRIER_LABELS = {
    "first": "Fight as a CV Strike, and go to the Delay Box",
    "second": "Fight as a CV Fleet, and go to the Naval Warfare Delay Box",
}


@kernel
def _send_to_battle(board: Board, state: State, scratch: Scratch, unit: int, as_air: bool) -> None:
    put(board, state, scratch, unit, DELAY_BOX if as_air else NAVAL_DELAY_BOX, 0, Cause.CONTEST)


@kernel
def _commit(board: Board, state: State, scratch: Scratch, frame: Frame, unit: int, may_strike: bool) -> None:
    """Finish the step by sending a unit to battle, or by asking on which side a carrier goes."""
    step, faction, place, kind = frame.step, frame.faction, frame.place, state.counters[unit].kind
    finish(state)
    if kind == Kind.CV_FLEET and may_strike:
        push(state.agenda, step, faction, unit, place, 0, Mode.CHOSEN)
    else:
        _send_to_battle(board, state, scratch, unit, kind <= Kind.CV_STRIKE)


@kernel
def _offer_sides(scratch: Scratch) -> None:
    offer_option(scratch, AS_STRIKE)
    offer_option(scratch, AS_FLEET)


@kernel
def _do_side(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    _send_to_battle(board, state, scratch, frame.unit, action == AS_STRIKE)
    finish(state)


@kernel
def _could_contest(board: Board, state: State, scratch: Scratch, unit: int, placed: int, place: int) -> bool:
    """Whether a support unit can contest one of the kind `placed`, Truces aside."""
    kind, faction = state.counters[unit].kind, state.counters[unit].faction
    if kind == Kind.BOMBER or kind >= Kind.SUB_FLEET or (kind == Kind.SURFACE_FLEET and placed == Kind.CV_FLEET):
        return False
    if is_grounded(board, state, unit) or not is_open_to(board, state, unit, kind, place):
        return False
    if place == STRATEGIC_WARFARE:
        zones = find_bases(board, state, scratch, flag_of(board, state, unit))
        if placed == Kind.BOMBER:
            return faction != WESTERN and kind <= Kind.INTERCEPTOR and scratch.search.count > 0
        return faction != SOVIET and zones != 0
    if kind >= Kind.CV_FLEET and board.hexes[place].land:
        return False
    find_range(board, state, scratch, unit)
    return was_reached(scratch.search, place)


@kernel
def offer_contest(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """`frame.amount` is the face that the unit being placed shows."""
    if frame.mode == Mode.CHOSEN:
        _offer_sides(scratch)
        return
    if state.counters[frame.unit].place != POOL:
        return
    placed = board.prints[frame.unit].faces[frame.amount].kind
    offer_option(scratch, Option.DONE)
    for index in range(board.supports.count):
        unit = board.supports.units[index]
        if not is_available(board, state, unit, frame.faction):
            continue
        restrained = truce_between(state, unit, frame.unit) >= Posture.ARMISTICE
        if not restrained and _could_contest(board, state, scratch, unit, placed, frame.place):
            offer_counter(scratch, unit)


@kernel
def do_contest(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    if frame.mode == Mode.CHOSEN:
        _do_side(board, state, scratch, frame, action)
    elif action == Option.DONE:
        finish(state)
    else:
        placed = board.prints[frame.unit].faces[frame.amount].kind
        _send_to_battle(board, state, scratch, frame.unit, placed <= Kind.CV_STRIKE)
        _commit(board, state, scratch, frame, action - FIRST_COUNTER, placed >= Kind.SURFACE_FLEET)


STEPS.decision(Step.CONTEST, offer_contest, do_contest, about_unit=True, places=range(NOWHERE), amounts=range(2))
STEPS.words(
    Step.CONTEST,
    "{unit} is being placed in {place}. Contest it, sending both units to a Delay Box? (2.2.3.2)",
    unit="Contest with {picked}",
    done="Let it through",
)
STEPS.words(Step.CONTEST, _CARRIER, Mode.CHOSEN, **_CARRIER_LABELS)


@kernel
def offer_raid(board: Board, state: State, scratch: Scratch) -> None:
    raiders = board.tokens[Token.SURFACE_RAIDERS.value]
    if raiders != NONE and state.counters[raiders].place == POOL:
        offer_option(scratch, Option.DONE)
        offer_option(scratch, Option.ACCEPT)


@kernel
def do_raid(board: Board, state: State, scratch: Scratch, action: int) -> None:
    finish(state)
    if action == Option.ACCEPT:
        _send_to_battle(board, state, scratch, board.tokens[Token.SURFACE_RAIDERS.value], False)
        for _ in range(RAIDERS_MATCHED_BY * board.plays[WESTERN]):
            ask(state, Step.MATCH_RAIDERS, WESTERN)


STEPS.decision(Step.RAID, offer_raid, do_raid)
STEPS.words(
    Step.RAID,
    "You may send out the Surface Raiders, which the West must match with two support units (14.33).",
    accept="Send out the Surface Raiders",
    done="Keep the Surface Raiders",
)


@kernel
def offer_matches(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    if frame.mode == Mode.CHOSEN:
        _offer_sides(scratch)
        return
    for index in range(board.supports.count):
        unit = board.supports.units[index]
        if state.counters[unit].kind <= Kind.SUB_FLEET and is_available(board, state, unit, WESTERN):
            offer_counter(scratch, unit)


@kernel
def do_match(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    if frame.mode == Mode.CHOSEN:
        _do_side(board, state, scratch, frame, action)
    else:
        _commit(board, state, scratch, frame, action - FIRST_COUNTER, True)


STEPS.decision(Step.MATCH_RAIDERS, offer_matches, do_match)
STEPS.words(
    Step.MATCH_RAIDERS,
    "Choose a support unit to match the Surface Raiders. It goes to a Delay Box (14.33).",
    unit="Send {picked} after the raiders",
)
STEPS.words(Step.MATCH_RAIDERS, _CARRIER, Mode.CHOSEN, **_CARRIER_LABELS)
