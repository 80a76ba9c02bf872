"""Placing, keeping and leaving a Beachhead (2.2.2, 2.2.3.4, 2.2.5, 4.1.3)."""

from tkenv.engine.agenda import Frame
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied
from .bases import zone_of
from .board import Board
from .geography import has_beachhead, has_enemy_unit, is_blitz_enabled, is_neutral, may_enter
from .limits import breaks_policy
from .numbering import NOWHERE, NUM_HEXES, POOL, USED
from .pieces import enter, put, rebuild_index, remove
from .ports import is_beachhead
from .pursuit import may_occupy
from .state import Scratch, State, stack
from .steps import STEPS, ask_about, finish, offer_counter, offer_option, offer_place
from .terms import AXIS, FIRST_COUNTER, FIRST_PLACE, Cause, Kind, Mode, Option, Step


@kernel
def is_shore(board: Board, state: State, hex_: int) -> bool:
    """Whether a Beachhead may point to the hex."""
    return board.hexes[hex_].land and not is_neutral(board, state, hex_)


@kernel
def may_open_beachhead(board: Board, state: State, faction: int, hex_: int) -> bool:
    marker = board.beachheads[faction]
    if (
        marker == NONE
        or state.counters[marker].place != POOL
        or board.hexes[hex_].land
        or is_beachhead(board, state, hex_)
    ):
        return False
    found = False
    for side in board.hexes[hex_].sides:
        found |= is_shore(board, state, side.to)
    return found


@kernel
def offer_shores(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    if state.counters[frame.unit].kind == Kind.AIR:
        offer_option(scratch, Option.STAY)
    for side in board.hexes[frame.place].sides:
        if is_shore(board, state, side.to):
            offer_place(scratch, side.to)


@kernel
def _move_beachhead(board: Board, state: State, scratch: Scratch, place: int, face: int, shore: int) -> None:
    put(board, state, scratch, board.beachheads[state.phasing], place, face, Cause.BEACHHEAD)
    state.shores[state.phasing].hex = shore
    rebuild_index(board, state)


@kernel
def do_shore(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    """An Air Force leaves a Beachhead-2, and a Surface Fleet a Beachhead-1."""
    if action != Option.STAY:
        face = 1 if state.counters[frame.unit].kind == Kind.AIR else 0
        put(board, state, scratch, frame.unit, USED + zone_of(board, frame.place), 0, Cause.BEACHHEAD)
        _move_beachhead(board, state, scratch, frame.place, face, action - FIRST_PLACE)
    finish(state)


STEPS.decision(Step.FACE_BEACHHEAD, offer_shores, do_shore, about_unit=True, places=range(NUM_HEXES))
STEPS.words(
    Step.FACE_BEACHHEAD,
    "Choose the shore for a Beachhead that {unit} opens in {place} (2.2.3.4).",
    hex="Point the Beachhead to {picked}",
    stay="Keep {unit} in {place}, without a Beachhead",
)


@kernel
def offer_upkeep(state: State, scratch: Scratch, frame: Frame) -> None:
    """`frame.unit` is the marker, and `frame.place` its shore. Any Inland Advance is over."""
    offer_option(scratch, Option.PICK_UP)
    manned = state.cells[state.counters[frame.unit].place].ground_faction == frame.faction
    if manned and has_enemy_unit(state, frame.faction, frame.place):
        offer_option(scratch, Option.STAY)


@kernel
def do_upkeep(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    if action == Option.STAY:
        _move_beachhead(board, state, scratch, state.counters[frame.unit].place, 0, frame.place)
    else:
        _move_beachhead(board, state, scratch, POOL, 0, NOWHERE)
    finish(state)


STEPS.decision(Step.KEEP_BEACHHEAD, offer_upkeep, do_upkeep, about_unit=True, places=range(NUM_HEXES))
STEPS.words(
    Step.KEEP_BEACHHEAD,
    "Keep the Beachhead in {at}? Units left at sea without one are eliminated (2.2.2, 2.2.5).",
    stay="Keep the Beachhead",
    pick_up="Pick up the Beachhead",
)


@kernel
def _may_go_ashore(board: Board, state: State, scratch: Scratch, frame: Frame, unit: int) -> bool:
    """An Inland Advance has none of the limits of a Beachhead Landing, but ends no Policy that the Axis may not."""
    counter = state.counters[unit]
    if frame.mode == Mode.INLAND:
        return not breaks_policy(board, state, frame.faction, frame.place) or may_enter(board, state, unit, frame.place)
    if counter.acted or not is_blitz_enabled(board, state, frame.faction, counter.place):
        return False
    return may_occupy(board, state, unit, frame.place) and is_supplied(board, state, scratch, unit)


@kernel
def offer_landings(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """`frame.unit` is the marker, and `frame.place` its shore."""
    if has_enemy_unit(state, frame.faction, frame.place) or not is_shore(board, state, frame.place):
        return
    offer_option(scratch, Option.DONE)
    for unit in stack(state, state.counters[frame.unit].place):
        if _may_go_ashore(board, state, scratch, frame, unit):
            offer_counter(scratch, unit)
    if scratch.offers.count > 2:
        offer_option(scratch, Option.EVERYTHING)


@kernel
def do_landing(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    if action == Option.DONE:
        finish(state)
        return
    for unit in stack(state, state.counters[frame.unit].place):
        if action == FIRST_COUNTER + unit or (
            action == Option.EVERYTHING and _may_go_ashore(board, state, scratch, frame, unit)
        ):
            enter(board, state, scratch, unit, frame.place, Cause.LANDING)
    if breaks_policy(board, state, frame.faction, frame.place):
        ask_about(state, Step.BREAK_POLICY, AXIS, NONE, frame.place)


STEPS.decision(Step.GO_ASHORE, offer_landings, do_landing, about_unit=True, places=range(NUM_HEXES))
STEPS.words(
    Step.GO_ASHORE,
    "Units on the Beachhead in {at} may go ashore in {place} ({landing}).",
    unit="Land {picked} in {place}",
    everything="Land all that can",
    done="Land no more units",
)


@kernel
def fail_beachheads(board: Board, state: State, scratch: Scratch) -> None:
    finish(state)
    for unit in members(state.armies[state.phasing].fielded):
        place = state.counters[unit].place
        afloat = place < NUM_HEXES and not board.hexes[place].land
        if afloat and not has_beachhead(board, state, state.phasing, place):
            remove(board, state, scratch, unit, Cause.STRANDED)


STEPS.procedure(Step.FAIL_BEACHHEADS, fail_beachheads)
