"""The Sequence of Play: what each segment puts on the agenda. Steps are pushed last first."""

from tkenv.engine.agenda import push
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .delay import advance_turn_track, receive_reinforcements
from .markers import adjust_markers, ask_for_marker
from .numbering import MAX_MARKERS, NOWHERE, NUM_FACTIONS, NUM_PLACES
from .replacements import grant_replacements
from .state import Scratch, State
from .steps import STEPS, ask, ask_about, finish
from .support import return_to_base
from .terms import AXIS, Cause, MarkerKind, Mode, Segment, Step
from .victory import automatic_victory, mark_value, settle_objectives, strategic_value


@kernel
def _open_support(board: Board, state: State, scratch: Scratch) -> None:
    """Rule 2.2."""
    faction = state.phasing
    hand, beachhead, shore = state.displays.hands[faction], board.beachheads[faction], state.shores[faction].hex
    return_to_base(board, state, scratch)
    if beachhead != NONE:
        ask(state, Step.FAIL_BEACHHEADS, faction)
    blitz, hand.blitz = board.turns[state.turn].orders[faction].blitz + hand.blitz, 0
    for _ in range(min(blitz, MAX_MARKERS - state.num_markers)):
        ask_for_marker(state, MarkerKind.BLITZ, faction, faction)
    ask(state, Step.PLACE_AIR, faction)
    if faction == AXIS:
        ask(state, Step.RAID, faction)
    if shore != NOWHERE:
        ask_about(state, Step.KEEP_BEACHHEAD, faction, beachhead, shore)
        push(state.agenda, Step.GO_ASHORE, faction, beachhead, shore, 0, Mode.INLAND)


@kernel
def _open_blitz_combat(board: Board, state: State) -> None:
    """Rule 4.1."""
    faction = state.phasing
    ask(state, Step.RETURN_STRIKES, faction)
    ask(state, Step.AIRDROP_LANDING, faction)
    if state.num_markers > 0:
        if state.shores[faction].hex != NOWHERE:
            ask_about(state, Step.GO_ASHORE, faction, board.beachheads[faction], state.shores[faction].hex)
        ask(state, Step.ATTACK, faction)
        ask(state, Step.AIRDROP, faction)


@kernel
def open_segment(board: Board, state: State, scratch: Scratch) -> None:
    segment, faction = state.segment, state.phasing
    seasonal, orders = board.turns[state.turn].seasonal, board.turns[state.turn].orders[faction]
    note(scratch.log, Cause.SEGMENT, state.turn, NOWHERE, NOWHERE, segment, faction)
    finish(state)
    ask(state, Step.CLOSE_SEGMENT, faction)
    ask(state, Step.CHECK_STACKING, faction)
    if segment == Segment.OPTION_CARD:
        receive_reinforcements(board, state, scratch)
        if seasonal:
            ask(state, Step.PLAY_CARD if board.political else Step.REPATRIATE, faction)
    elif segment == Segment.LOGISTICS and seasonal:
        if board.political and faction != AXIS:
            ask(state, Step.PLACE_PARTISANS, faction)
        ask(state, Step.LOGISTICS, faction)
    elif segment == Segment.REPLACEMENTS and seasonal:
        grant_replacements(board, state, False)
        if board.political:
            ask(state, Step.SEASONAL_REPLACEMENTS, faction)
    elif segment == Segment.POLITICAL_EVENTS and orders.failure != MarkerKind.NONE:
        if faction == AXIS:
            ask(state, Step.CHOOSE_FACTION, faction)
        else:
            ask_for_marker(state, orders.failure, faction, AXIS)
    elif segment == Segment.POLITICAL_EVENTS and board.political:
        ask(state, Step.POLITICAL_EVENTS, faction)
    elif segment == Segment.SUPPORT:
        _open_support(board, state, scratch)
    elif segment == Segment.ORGANIZATION:
        ask(state, Step.DETACH, faction)
        ask(state, Step.REDUCE, faction)
        ask(state, Step.CONVERT, faction)
        ask(state, Step.COMBINE, faction)
    elif segment == Segment.OPERATIONAL_MOVEMENT or segment == Segment.RESERVE_MOVEMENT:
        ask(state, Step.MOVE, faction)
    elif segment == Segment.BLITZ_COMBAT:
        _open_blitz_combat(board, state)
    elif segment == Segment.REGULAR_COMBAT:
        ask(state, Step.ATTACK, faction)
    elif segment == Segment.MARKERS:
        adjust_markers(board, state, scratch)
    elif segment == Segment.WAR_AND_PEACE:
        ask(state, Step.WAR_OR_PEACE, faction)
    elif segment == Segment.CONDITIONAL_EVENTS:
        ask(state, Step.GRANT_CONDITIONAL, faction)
        if faction == AXIS and orders.case_yellow:
            ask(state, Step.CASE_YELLOW, faction)
        if board.political:
            ask(state, Step.CONDITIONAL_EVENTS, faction)
        elif faction == AXIS:
            ask(state, Step.CHECK_CONQUEST, faction)


STEPS.procedure(Step.OPEN_SEGMENT, open_segment)


@kernel
def _next_faction(board: Board, after: int) -> int:
    for faction in range(after + 1, NUM_FACTIONS):
        if board.plays[faction]:
            return faction
    return NONE


@kernel
def _begin_faction_turn(state: State, faction: int) -> None:
    state.phasing = faction
    state.faction_turn += 1
    state.segment = Segment.OPTION_CARD
    ask(state, Step.OPEN_SEGMENT, faction)


@kernel
def close_segment(board: Board, state: State, scratch: Scratch) -> None:
    finish(state)
    for unit in members(state.in_play):
        state.counters[unit].acted = False
    for index in range(board.supports.count if state.segment == Segment.SUPPORT else 0):  # those held back
        state.counters[board.supports.units[index]].acted = False
    if Segment.OPERATIONAL_MOVEMENT <= state.segment <= Segment.RESERVE_MOVEMENT:  # attacks, and canal passages
        for place in range(NUM_PLACES):
            state.attacked[place] = False
    if state.segment < Segment.CONDITIONAL_EVENTS:
        state.segment += 1 + (state.segment == Segment.RESERVE_MOVEMENT and not board.political)
    else:
        following = _next_faction(board, state.phasing)
        decided = board.final_conquest != NONE and state.areas[board.final_conquest].fell != NONE
        if decided or (following == NONE and state.turn == board.last_turn):
            if board.uses_vp_track:  # the Final Victory Point Check (0.3)
                mark_value(state, strategic_value(board, state, True))
                state.displays.verdict = automatic_victory(board, state)
            state.over = True
            return
        if following == NONE:
            ask(state, Step.END_TURN, AXIS)
            if board.political:
                ask(state, Step.REVIEW_DELAYS, AXIS)
            return
        _begin_faction_turn(state, following)
        return
    ask(state, Step.OPEN_SEGMENT, state.phasing)


STEPS.procedure(Step.CLOSE_SEGMENT, close_segment)


@kernel
def end_turn(board: Board, state: State, scratch: Scratch) -> None:
    """The End of Game Turn Phase (7). Markers that arrive, and the Seasonal Victory Phase, are left to Python."""
    finish(state)
    settle_objectives(board, state)
    advance_turn_track(board, state, scratch)
    state.turn += 1
    _begin_faction_turn(state, AXIS)
    if board.political:
        ask(state, Step.BEGIN_TURN, AXIS)


STEPS.procedure(Step.END_TURN, end_turn)


@kernel
def clock(state: State) -> tuple[int, int]:
    return state.faction_turn, state.faction_turn * (Segment.CONDITIONAL_EVENTS + 1) + state.segment
