"""The decisions of movement and pursuit, which take units one at a time (3.1, 4.2.7).

The next unit that can act is offered its destinations, beside "stay" and "another unit". A unit that is passed over,
or cannot act yet, comes up again; the step ends when none is left that can.
"""

from tkenv.engine.actions import offer_reached
from tkenv.engine.agenda import Frame
from tkenv.hexmap.search import begin
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.open_country import offer_open_country
from ..fast.supply import is_supplied
from .airmobile import use_doctrine
from .board import Board
from .geography import is_enemy
from .limits import break_policies_of, breaks_policy
from .movement import find_moves, has_plain_move, interrupts
from .numbering import NOWHERE
from .pieces import enter, is_fielded, remove
from .pursuit import find_pursuit
from .state import Scratch, State
from .steps import STEPS, ask_about, finish, offer_counter, offer_option, offer_place
from .terms import FIRST_COUNTER, FIRST_PLACE, Cause, Kind, Mode, Option, Segment, Step
from .transport import VOYAGE, find_voyages


@kernel
def is_pursuit(state: State) -> bool:
    return state.battle.mandated or state.segment == Segment.BLITZ_COMBAT or state.segment == Segment.REGULAR_COMBAT


@kernel
def can_march(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """Whether the unit could start a move or an advance at this moment."""
    counter = state.counters[unit]
    if is_pursuit(state):
        able = counter.may_advance and find_pursuit(board, state, scratch, unit, 0)
    else:
        able = is_fielded(state, unit, state.phasing) and not counter.acted
        able = able and counter.movement > 0
        if able and not has_plain_move(board, state, unit):
            able = find_moves(board, state, scratch, unit, 0, True) or find_voyages(board, state, scratch, unit)
    return able and (state.segment == Segment.RESERVE_MOVEMENT or is_supplied(board, state, scratch, unit))


@kernel
def find_destinations(board: Board, state: State, scratch: Scratch, unit: int, spent: int) -> None:
    if is_pursuit(state):
        find_pursuit(board, state, scratch, unit, spent)
    else:
        find_moves(board, state, scratch, unit, spent, False)
        if spent == 0:
            find_voyages(board, state, scratch, unit)


@kernel
def _next_unit(board: Board, state: State, scratch: Scratch, start: int, but: int) -> int:
    """The first unit from `start`, wrapping around, that can march and is not `but`; or NONE."""
    pursuit = is_pursuit(state)
    for wrapped in (False, True):
        for unit in members(state.armies[state.phasing].fielded, 0 if wrapped else start):
            if wrapped and unit >= start:
                break
            waiting = state.counters[unit].may_advance if pursuit else not state.counters[unit].acted
            if waiting and unit != but and can_march(board, state, scratch, unit):
                return unit
    return NONE


@kernel
def offer_march(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """`frame.amount` is what a move under way has spent."""
    if frame.mode == Mode.USUAL:
        frame.unit = _next_unit(board, state, scratch, max(frame.unit, 0), NONE)
        if frame.unit == NONE:
            return
        if _next_unit(board, state, scratch, frame.unit + 1, frame.unit) != NONE:
            offer_option(scratch, Option.ANOTHER_UNIT)
    offer_option(scratch, Option.STAY)
    if frame.amount == 0 and not is_pursuit(state) and offer_open_country(board, state, scratch, frame.unit):
        begin(scratch.search)
        find_voyages(board, state, scratch, frame.unit)
        for index in range(scratch.search.count):
            offer_place(scratch, scratch.search.reached[index])
        return
    find_destinations(board, state, scratch, frame.unit, frame.amount)
    offer_reached(scratch.offers, FIRST_PLACE, scratch.search, state.counters[frame.unit].place)


@kernel
def _is_voyage(board: Board, state: State, scratch: Scratch, unit: int, place: int) -> bool:
    """Whether a unit that has yet to move can reach the place only by sea (3.1.2)."""
    here, there = board.hexes[state.counters[unit].place], board.hexes[place]
    if (here.land and here.port == 0) or (there.land and there.port == 0):
        return False
    find_destinations(board, state, scratch, unit, 0)
    return scratch.search.nodes[place].cost == VOYAGE


@kernel
def do_march(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    step, faction, unit, spent = frame.step, frame.faction, frame.unit, frame.amount
    if action == Option.ANOTHER_UNIT:
        ask_about(state, Step.CHOOSE_UNIT, faction, unit, NOWHERE)
        return
    if frame.mode == Mode.CHOSEN:
        finish(state)
    state.counters[unit].acted = True
    state.counters[unit].may_advance = False
    if action == Option.STAY:
        return
    place = action - FIRST_PLACE
    if step == Step.MOVE and spent == 0 and _is_voyage(board, state, scratch, unit, place):
        ask_about(state, Step.SAIL, faction, unit, place)
        return
    if step == Step.ADVANCE and spent == 0 and state.counters[unit].kind == Kind.HQ:
        use_doctrine(board, state, scratch)
    if interrupts(board, state, faction, place):
        find_destinations(board, state, scratch, unit, spent)
        ask_about(state, step, faction, unit, NOWHERE)
        rest = state.agenda.frames[state.agenda.depth - 1]
        rest.amount = scratch.search.nodes[place].cost
        rest.mode = Mode.CHOSEN
    if breaks_policy(board, state, faction, place):
        ask_about(state, Step.BREAK_POLICY, faction, NONE, place)
    if is_enemy(state.cells[place].ground_faction, faction):
        break_policies_of(state, place)
        remove(board, state, scratch, state.cells[place].first, Cause.OVERRUN)
    enter(board, state, scratch, unit, place, Cause.MOVE if step == Step.MOVE else Cause.ADVANCE)


STEPS.decision(Step.MOVE, offer_march, do_march)
STEPS.words(
    Step.MOVE,
    "Move {unit} from {at} ({segment}).",
    hex="Move {unit} to {picked}",
    stay="Keep {unit} in {at}",
    another_unit="Move another unit first",
)
STEPS.decision(Step.ADVANCE, offer_march, do_march)
STEPS.words(
    Step.ADVANCE,
    "{unit} may advance after the combat in {target} (4.2.7, 4.2.8).",
    hex="Advance {unit} to {picked}",
    stay="Keep {unit} in {at}",
    another_unit="Advance another unit first",
)


@kernel
def offer_other_units(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    for unit in members(state.armies[state.phasing].fielded):
        if unit != frame.unit and can_march(board, state, scratch, unit):
            offer_counter(scratch, unit)


@kernel
def do_choose_unit(state: State, frame: Frame, action: int) -> None:
    frame.step = Step.ADVANCE if is_pursuit(state) else Step.MOVE
    frame.unit = action - FIRST_COUNTER
    frame.mode = Mode.CHOSEN


STEPS.decision(Step.CHOOSE_UNIT, offer_other_units, do_choose_unit, about_unit=True)
STEPS.words(Step.CHOOSE_UNIT, "Choose the unit to move.", unit="Move {picked}")
