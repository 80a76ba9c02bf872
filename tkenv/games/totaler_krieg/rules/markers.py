"""Blitz and Failure markers, and the Marker Segment (2.2.4, 4.3, 15.14).

A marker may go almost anywhere, so its offer lists the hexes near the enemy, and "elsewhere" for all the rest.
"""

from tkenv.engine.agenda import Frame, push
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .geography import is_enemy, near_marker
from .numbering import CONVOYS, MAX_MARKERS, NOWHERE, NUM_FACTIONS, NUM_HEXES, POOL, TURN_TRACK, USED
from .pieces import is_available, put, remove
from .state import Scratch, State
from .steps import STEPS, finish, offer_counter, offer_option, offer_place
from .terms import (
    AXIS,
    FIRST_COUNTER,
    FIRST_PLACE,
    NUM_MARKER_KINDS,
    SOVIET,
    WESTERN,
    Cause,
    Kind,
    MarkerKind,
    Mode,
    Option,
    Status,
    Step,
)


@kernel
def is_near_enemy(board: Board, state: State, faction: int, hex_: int) -> bool:
    found = is_enemy(state.cells[hex_].ground_faction, faction)
    for side in board.hexes[hex_].sides:
        found |= is_enemy(state.cells[side.to].ground_faction, faction)
    return found


@kernel
def ask_for_marker(state: State, kind: int, owner: int, chooser: int) -> None:
    """Have a faction place a Blitz marker of its own, or another's Failure marker."""
    if kind != MarkerKind.BLITZ:
        push(state.agenda, Step.DELAY_SUPPORT, chooser, NONE, NOWHERE, owner, Mode.USUAL)
    push(state.agenda, Step.PLACE_MARKER, chooser, NONE, NOWHERE, kind + NUM_MARKER_KINDS * owner, Mode.USUAL)


@kernel
def offer_factions(board: Board, scratch: Scratch) -> None:
    """The Axis chooses which ally places its Failure marker (15.14)."""
    if board.plays[WESTERN]:
        offer_option(scratch, Option.WESTERN)
    if board.plays[SOVIET]:
        offer_option(scratch, Option.SOVIET)


@kernel
def do_faction(board: Board, state: State, action: int) -> None:
    finish(state)
    ask_for_marker(
        state, board.turns[state.turn].orders[AXIS].failure, AXIS, WESTERN if action == Option.WESTERN else SOVIET
    )


STEPS.decision(Step.CHOOSE_FACTION, offer_factions, do_faction)
STEPS.words(
    Step.CHOOSE_FACTION,
    "Choose which enemy places your Failure marker (15.14).",
    western="Let the West place it",
    soviet="Let the Soviets place it",
)


@kernel
def _offer_near_enemies(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """Offer each Land hex outside the neutrals that `is_near_enemy`."""
    for unit in members(state.in_play):
        counter = state.counters[unit]
        if counter.steps == 0 or not is_enemy(counter.faction, faction):
            continue
        if state.areas[board.hexes[counter.place].area].status != Status.NEUTRAL:  # the sea is neutral too
            offer_place(scratch, counter.place)
        for side in board.hexes[counter.place].sides:
            if state.areas[side.area].status != Status.NEUTRAL:
                offer_place(scratch, side.to)


@kernel
def offer_marker(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """`frame.amount` gives the kind and the owner. A Blitz marker may go unused, unless on a Beachhead (2.2.4)."""
    if state.num_markers == MAX_MARKERS:
        return
    if frame.amount % NUM_MARKER_KINDS == MarkerKind.BLITZ and state.shores[frame.faction].hex != NOWHERE:
        beachhead = state.counters[board.beachheads[frame.faction]].place
        if not near_marker(board, state, MarkerKind.BLITZ, frame.faction, beachhead, 0):
            offer_place(scratch, beachhead)
            return
    if frame.mode == Mode.USUAL:
        offer_option(scratch, Option.ELSEWHERE)
        if frame.amount % NUM_MARKER_KINDS == MarkerKind.BLITZ:
            offer_option(scratch, Option.DONE)
        _offer_near_enemies(board, state, scratch, frame.faction)
    for hex_ in range(NUM_HEXES if frame.mode == Mode.ANYWHERE else 0):
        if board.hexes[hex_].exists:
            offer_place(scratch, hex_)


@kernel
def do_marker(state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    if action == Option.ELSEWHERE:
        frame.mode = Mode.ANYWHERE
        return
    if action != Option.DONE:
        marker = state.markers[state.num_markers]
        marker.kind = frame.amount % NUM_MARKER_KINDS
        marker.faction = frame.amount // NUM_MARKER_KINDS
        marker.hex = action - FIRST_PLACE
        state.num_markers += 1
        note(scratch.log, Cause.MARKER, NONE, NOWHERE, marker.hex, marker.kind, marker.faction)
    finish(state)


STEPS.decision(Step.PLACE_MARKER, offer_marker, do_marker, amounts=range(NUM_MARKER_KINDS * NUM_FACTIONS))
STEPS.words(
    Step.PLACE_MARKER,
    "Place a {marker} marker.",
    hex="Place the {marker} marker in {picked}",
    elsewhere="Place it away from the enemy",
    done="Leave the marker unused",
)


@kernel
def offer_grounding(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """Whoever placed a Failure marker may send one of the victim's support units to the Delay Box (15.14)."""
    offer_option(scratch, Option.DONE)
    for index in range(board.supports.count):
        unit = board.supports.units[index]
        counter = state.counters[unit]
        within_reach = counter.place < POOL or counter.place == TURN_TRACK
        theirs = Kind.AIR <= counter.kind <= Kind.SUB_FLEET and counter.faction == frame.amount
        if theirs and (within_reach or is_available(board, state, unit, frame.amount)):
            offer_counter(scratch, unit)


@kernel
def do_grounding(board: Board, state: State, scratch: Scratch, action: int) -> None:
    finish(state)
    if action != Option.DONE:
        state.counters[action - FIRST_COUNTER].due = 0
        remove(board, state, scratch, action - FIRST_COUNTER, Cause.FAILURE)


STEPS.decision(Step.DELAY_SUPPORT, offer_grounding, do_grounding, amounts=range(NUM_FACTIONS))
STEPS.words(
    Step.DELAY_SUPPORT,
    "You may send one enemy support unit to the Delay Box (15.14).",
    unit="Send {picked} to the Delay Box",
    done="Send none",
)


@kernel
def _clear_markers(state: State, scratch: Scratch) -> None:
    """Remove the phasing faction's Blitz and Failure markers."""
    count, state.num_markers = state.num_markers, 0
    for index in range(count):
        marker = state.markers[index]
        kind, faction, hex_ = marker.kind, marker.faction, marker.hex
        marker.kind = marker.faction = marker.hex = 0
        if faction == state.phasing:
            note(scratch.log, Cause.MARKER, NONE, hex_, NOWHERE, kind, faction)
            continue
        kept = state.markers[state.num_markers]
        kept.kind = kind
        kept.faction = faction
        kept.hex = hex_
        state.num_markers += 1


@kernel
def adjust_markers(board: Board, state: State, scratch: Scratch) -> None:
    """The Marker Segment (4.3)."""
    for index in range(board.supports.count):
        unit = board.supports.units[index]
        convoy = state.counters[unit]
        if USED <= convoy.place < NOWHERE and convoy.kind == Kind.TROOP_CONVOY and convoy.faction == state.phasing:
            put(board, state, scratch, unit, convoy.place - USED + CONVOYS, convoy.face, Cause.CONVOY)
    _clear_markers(state, scratch)
    for index in range(board.num_areas):
        if state.areas[index].faction == state.phasing:
            state.areas[index].mobilizing = False
