"""The Sequence of Play (4)."""

from tkenv.engine.agenda import Frame, push
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .air import land_again
from .board import Board
from .deployment import prepare_russia
from .mobilization import ready_support
from .numbering import EDGE, NUM_HEXES
from .pieces import is_land
from .politics import check_surrenders, roll_event
from .state import Scratch, State
from .steps import STEPS, then
from .terms import ALLIED, AXIS, Cause, Kind, Segment, Step


@kernel
def _open_set_up(board: Board, state: State, scratch: Scratch) -> None:
    options = board.options
    if options.soviet_preparedness:
        prepare_russia(board, state, scratch)
    if options.surprise_attack:
        then(state, Step.SURPRISE, AXIS, NONE)
    then(state, Step.LIFT_UNITS, AXIS, NONE)
    for side in (AXIS, ALLIED):
        state.armies[side].deploys_freely = options.free_deployment
        if options.ask_deployment:
            then(state, Step.SET_UP, side, NONE)


@kernel
def _open_mobilization(board: Board, state: State, scratch: Scratch, side: int) -> None:
    air = ready_support(board, state, scratch, side)
    then(state, Step.MOBILIZE, side, NONE)
    then(state, Step.GRANT_POINTS, side, NONE)
    then(state, Step.CHOOSE_ARRIVAL, side, NONE)
    if state.storms:
        push(state.agenda, Step.GROUND_AIR, side, NONE, EDGE, (air + 1) // 2, 0)


@kernel
def open_segment(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    segment, side = state.segment, int(state.phasing)
    frame.step = Step.CLOSE_SEGMENT
    note(scratch.log, Cause.SEGMENT, NONE, state.turn, NONE, side, segment)
    if segment == Segment.MOVEMENT or segment == Segment.COMBAT:
        then(state, Step.OVERSTACK, 1 - side, NONE)
        then(state, Step.OVERSTACK, side, NONE)
    if segment == Segment.SET_UP:
        _open_set_up(board, state, scratch)
    elif segment == Segment.EVENTS:
        roll_event(board, state, scratch)
    elif segment == Segment.MOBILIZATION:
        _open_mobilization(board, state, scratch, side)
    elif segment == Segment.AIR_MISSIONS:
        then(state, Step.LAUNCH, side, NONE)
    elif segment == Segment.INTERCEPTION:
        then(state, Step.DOGFIGHTS, side, NONE)
        then(state, Step.INTERCEPT, 1 - side, NONE)
    elif segment == Segment.TERROR_BOMBING:
        then(state, Step.TERROR, side, NONE)
    elif segment == Segment.MOVEMENT:
        then(state, Step.MOVE, side, NONE)
    elif segment == Segment.COMBAT:
        then(state, Step.ATTACK, side, NONE)
        then(state, Step.SEA_SUPPLY, side, NONE)
    elif segment == Segment.SURRENDER:
        check_surrenders(board, state, scratch, side)


@kernel
def _tidy(board: Board, state: State, scratch: Scratch) -> None:
    segment = state.segment
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        counter.acted = False
        if counter.place < NUM_HEXES:
            sailed = segment == Segment.MOVEMENT and board.prints[unit].kind == Kind.TRANSPORT
            if sailed or (segment == Segment.AIR_RETURN and not is_land(board, unit)):
                land_again(board, state, scratch, unit)
        if segment == Segment.AIR_RETURN:
            counter.supplied = counter.shaken = False
    for hex_ in range(NUM_HEXES if segment == Segment.MOBILIZATION else 0):
        state.cells[hex_].filled = False


@kernel
def close_segment(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    _tidy(board, state, scratch)
    frame.step = Step.OPEN_SEGMENT
    if state.segment == Segment.SET_UP:
        state.segment = Segment.AIR_MISSIONS
    elif state.segment != Segment.SURRENDER:
        state.segment += 1
    elif state.phasing == AXIS:
        state.phasing, state.segment = ALLIED, Segment.MOBILIZATION if state.turn else Segment.AIR_MISSIONS
    elif state.turn + 1 < board.turns:
        state.turn, state.phasing, state.segment = state.turn + 1, AXIS, Segment.EVENTS
        state.armies[AXIS].starved = state.armies[ALLIED].starved = False
        for nation in range(board.num_countries):
            state.countries[nation].railed = 0
    else:
        state.over = True


STEPS.procedure(Step.OPEN_SEGMENT, open_segment)
STEPS.procedure(Step.CLOSE_SEGMENT, close_segment)


@kernel
def faction_turn(state: State) -> int:
    return 2 * state.turn + state.phasing
