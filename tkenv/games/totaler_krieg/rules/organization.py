"""The Organization Segment (2.3): combining, converting, eliminating, breaking down and detaching."""

from tkenv.engine.agenda import Frame, push
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied
from .board import Board
from .composition import built_one, fits_step, has_part, may_fortify, may_found
from .delay import delay
from .losses import next_part, offer_parts
from .numbering import DELAY_BOX, HOLDING_BOX, NOWHERE, POOL
from .pieces import find_kind, has_nation, held_step, is_available, put, remove
from .state import Scratch, State
from .steps import STEPS, ask, ask_about, finish, offer_counter, offer_option, offer_place
from .terms import FIRST_COUNTER, FIRST_PLACE, Cause, Kind, Mode, Option, Step


@kernel
def _list_recruits(state: State, scratch: Scratch, stacked: bool) -> None:
    """List in `scratch.recruits` the phasing faction's one-step units in play; if `stacked`, only those in a stack."""
    recruits = scratch.recruits
    recruits.count = 0
    for unit in members(state.armies[state.phasing].fielded):
        counter = state.counters[unit]
        alone = (counter.next == NONE) & (state.cells[counter.place].first == unit)
        recruits.units[recruits.count] = unit
        recruits.count += (counter.steps == 1) & (not (stacked & alone))


@kernel
def offer_combinations(board: Board, state: State, scratch: Scratch) -> None:
    """The counter to build: one on the map that can flip to a stronger face, or a two-step one in the Force Pool."""
    offer_option(scratch, Option.DONE)
    _list_recruits(state, scratch, True)
    if scratch.recruits.count == 0:
        return
    for whole in members(state.armies[state.phasing].fielded):
        printed, counter = board.prints[whole], state.counters[whole]
        grows = (counter.kind != Kind.FORTRESS) & (not printed.garrison) & (printed.faces[1].steps > counter.steps)
        if grows and has_part(board, state, scratch, whole, counter.steps, whole):
            offer_counter(scratch, whole)
    for whole in members(state.armies[state.phasing].pooled):
        counter = state.counters[whole]
        army = counter.steps == 2 and counter.kind != Kind.FORTRESS and not board.prints[whole].irreplaceable
        if army and is_available(board, state, whole, state.phasing):
            for index in range(scratch.recruits.count):
                if may_found(board, state, scratch, whole, scratch.recruits.units[index]):
                    offer_counter(scratch, whole)
                    break


@kernel
def do_combination(state: State, action: int) -> None:
    if action == Option.DONE:
        finish(state)
        return
    whole = action - FIRST_COUNTER
    counter = state.counters[whole]
    step = 0 if counter.place == POOL else counter.steps
    push(state.agenda, Step.COMBINE_PART, state.phasing, whole, counter.place, step, Mode.USUAL)


STEPS.decision(Step.COMBINE, offer_combinations, do_combination)
STEPS.words(Step.COMBINE, "Choose a unit to build up (2.3.1).", unit="Build up {picked}", done="Finish combining")


@kernel
def offer_combination_parts(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """The unit to give up for step number `frame.amount`; the first one fixes the place."""
    for unit in members(state.armies[state.phasing].fielded):
        if frame.amount == 0:
            fits = may_found(board, state, scratch, frame.unit, unit)
        else:
            fits = state.counters[unit].place == frame.place and fits_step(board, state, frame.unit, frame.amount, unit)
            fits = fits and (board.prints[frame.unit].partner == NONE or is_supplied(board, state, scratch, unit))
        if fits:
            offer_counter(scratch, unit)


@kernel
def do_combination_part(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    part, whole = action - FIRST_COUNTER, frame.unit
    frame.place = state.counters[part].place
    if frame.amount == held_step(board, whole):
        put(board, state, scratch, part, HOLDING_BOX, 0, Cause.COMBINATION)
        state.counters[whole].held = part
    else:
        remove(board, state, scratch, part, Cause.COMBINATION)
    frame.amount += 1
    if frame.amount > 1:
        put(board, state, scratch, whole, frame.place, state.counters[whole].place != POOL, Cause.COMBINATION)
        finish(state)


STEPS.decision(Step.COMBINE_PART, offer_combination_parts, do_combination_part, about_unit=True, amounts=range(3))
STEPS.words(
    Step.COMBINE_PART, "Choose a one-step unit to merge into {unit} (2.3.1.1).", unit="Merge {picked} into {unit}"
)


@kernel
def _is_port_a_fort(board: Board, unit: int) -> bool:
    back = board.prints[unit].faces[1]
    return back.kind == Kind.FORTRESS and back.steps == 1


@kernel
def offer_conversions(board: Board, state: State, scratch: Scratch) -> None:
    """A port-a-fort to flip (2.3.2.2), or the fortress or garrison to build."""
    offer_option(scratch, Option.DONE)
    _list_recruits(state, scratch, False)
    for whole in members(state.armies[state.phasing].fielded):
        counter = state.counters[whole]
        able = _is_port_a_fort(board, whole) and board.hexes[counter.place].land and not counter.acted
        if able and (counter.face == 1 or find_kind(state, counter.place, Kind.FORTRESS) == NONE):
            offer_counter(scratch, whole)
    for whole in members(state.armies[state.phasing].pooled):
        printed, counter = board.prints[whole], state.counters[whole]
        fixed = counter.kind == Kind.FORTRESS or (printed.garrison and counter.steps == 1)
        if fixed and not _is_port_a_fort(board, whole) and is_available(board, state, whole, state.phasing):
            for index in range(
                0 if printed.one_per_turn and built_one(board, state, whole) else scratch.recruits.count
            ):
                if may_fortify(board, state, whole, scratch.recruits.units[index]):
                    offer_counter(scratch, whole)
                    break


@kernel
def do_conversion(board: Board, state: State, scratch: Scratch, action: int) -> None:
    if action == Option.DONE:
        finish(state)
        return
    whole = action - FIRST_COUNTER
    counter = state.counters[whole]
    if counter.place == POOL:
        ask_about(state, Step.CONVERT_FROM, state.phasing, whole, NOWHERE)
    else:
        put(board, state, scratch, whole, counter.place, 1 - counter.face, Cause.CONVERSION)
        counter.acted = True


STEPS.decision(Step.CONVERT, offer_conversions, do_conversion)
STEPS.words(
    Step.CONVERT,
    "Choose a fortress or garrison to build, or a port-a-fort to flip (2.3.2).",
    unit="Build or flip {picked}",
    done="Finish converting",
)


@kernel
def offer_conversion_sources(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    for unit in members(state.in_play):
        if may_fortify(board, state, frame.unit, unit):
            offer_counter(scratch, unit)


@kernel
def do_conversion_source(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    unit = action - FIRST_COUNTER
    put(board, state, scratch, frame.unit, state.counters[unit].place, 0, Cause.CONVERSION)
    state.counters[frame.unit].acted = True
    remove(board, state, scratch, unit, Cause.CONVERSION)
    finish(state)


STEPS.decision(Step.CONVERT_FROM, offer_conversion_sources, do_conversion_source, about_unit=True)
STEPS.words(Step.CONVERT_FROM, "Choose the unit that becomes {unit} (2.3.2).", unit="Turn {picked} into {unit}")


@kernel
def can_break_down(board: Board, state: State, unit: int) -> bool:
    """Whether the Force Pool, or the unit's Holding Box, has the one-step units that a breakdown needs (2.3.4.1)."""
    counter = state.counters[unit]
    if counter.steps < 2 or counter.kind == Kind.FORTRESS:
        return False
    last = next_part(board, state, unit, counter.steps - 1, NONE)
    if last == NONE or counter.face == 1:
        return last != NONE
    first = next_part(board, state, unit, 0, NONE)
    return (next_part(board, state, unit, 0, first) if first == last else first) != NONE


@kernel
def offer_reductions(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """Eliminations (2.3.3) come before breakdowns (2.3.4)."""
    offer_option(scratch, Option.DONE)
    if frame.mode == Mode.USUAL and state.armies[state.phasing].units > 0:
        offer_option(scratch, Option.ELIMINATE)
    for unit in members(state.armies[state.phasing].fielded):
        if can_break_down(board, state, unit):
            offer_option(scratch, Option.BREAK_DOWN)
            return


@kernel
def do_reduction(state: State, frame: Frame, action: int) -> None:
    if action == Option.DONE:
        finish(state)
    elif action == Option.ELIMINATE:
        ask(state, Step.ELIMINATE, state.phasing)
    else:
        frame.mode = Mode.BREAKING_DOWN
        ask(state, Step.BREAK_DOWN, state.phasing)


STEPS.decision(Step.REDUCE, offer_reductions, do_reduction)
STEPS.words(
    Step.REDUCE,
    "You may eliminate units (2.3.3), and then break units down (2.3.4).",
    eliminate="Eliminate a unit",
    break_down="Break a unit down",
    done="Keep the units as they are",
)


@kernel
def offer_units_to_reduce(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    for unit in members(state.armies[state.phasing].fielded):
        if frame.step == Step.ELIMINATE or can_break_down(board, state, unit):
            offer_counter(scratch, unit)


@kernel
def do_elimination(board: Board, state: State, scratch: Scratch, action: int) -> None:
    unit = action - FIRST_COUNTER
    finish(state)
    remove(board, state, scratch, unit, Cause.ELIMINATION)
    if state.counters[unit].place != DELAY_BOX:
        return
    if board.political:
        ask_about(state, Step.TRACK_ELIMINATED, state.phasing, unit, NOWHERE)
        ask(state, Step.REVIEW_DELAYS, state.phasing)
    else:
        delay(board, state, scratch, unit, 1)


STEPS.decision(Step.ELIMINATE, offer_units_to_reduce, do_elimination)
STEPS.words(Step.ELIMINATE, "Choose the unit to eliminate (2.3.3).", unit="Eliminate {picked}")


@kernel
def start_breakdown(state: State, unit: int) -> None:
    counter = state.counters[unit]
    push(state.agenda, Step.TAKE_PART, counter.faction, unit, counter.place, counter.steps - 1, Mode.USUAL)


@kernel
def do_breakdown(state: State, action: int) -> None:
    finish(state)
    start_breakdown(state, action - FIRST_COUNTER)


STEPS.decision(Step.BREAK_DOWN, offer_units_to_reduce, do_breakdown)
STEPS.words(Step.BREAK_DOWN, "Choose the unit to break down (2.3.4).", unit="Break down {picked}")


@kernel
def offer_breakdown_parts(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """The one-step unit to take for step number `frame.amount`."""
    offer_parts(board, state, scratch, frame.unit, frame.amount)


@kernel
def do_breakdown_part(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    put(board, state, scratch, action - FIRST_COUNTER, frame.place, 0, Cause.BREAKDOWN)
    if state.counters[frame.unit].face == 1:
        put(board, state, scratch, frame.unit, frame.place, 0, Cause.BREAKDOWN)
    elif frame.amount == 0:
        remove(board, state, scratch, frame.unit, Cause.BREAKDOWN)
    else:
        frame.amount = 0
        return
    finish(state)


STEPS.decision(
    Step.TAKE_PART, offer_breakdown_parts, do_breakdown_part, about_unit=True, places=range(POOL), amounts=range(3)
)
STEPS.words(Step.TAKE_PART, "Choose a unit to split off from {unit} (2.3.4.1).", unit="Split {picked} off from {unit}")


@kernel
def _is_spare_detachment(board: Board, state: State, unit: int) -> bool:
    return board.prints[unit].faces[1].kind == Kind.DETACHMENT and is_available(board, state, unit, state.phasing)


@kernel
def offer_detachments(board: Board, state: State, scratch: Scratch) -> None:
    """A hex to place a Detachment in, or one to pick up (2.3.5)."""
    offer_option(scratch, Option.DONE)
    spare = scratch.detaching
    for nation in range(board.num_areas):
        spare[nation] = False
    for marker in members(state.armies[state.phasing].pooled):
        spare[board.prints[marker].nation] |= board.prints[marker].faces[1].kind == Kind.DETACHMENT
    for unit in members(state.in_play):
        if (state.counters[unit].kind == Kind.DETACHMENT) & (state.counters[unit].faction == state.phasing):
            offer_counter(scratch, unit)
    for unit in members(state.armies[state.phasing].fielded):
        counter = state.counters[unit]
        able = spare[counter.nation] + spare[counter.partner] > 0
        if able and board.hexes[counter.place].land & (state.cells[counter.place].marker == NONE):
            offer_place(scratch, counter.place)


@kernel
def do_detachment(board: Board, state: State, scratch: Scratch, action: int) -> None:
    if action == Option.DONE:
        finish(state)
    elif action >= FIRST_PLACE:
        ask_about(state, Step.CHOOSE_DETACHMENT, state.phasing, NONE, action - FIRST_PLACE)
    else:
        remove(board, state, scratch, action - FIRST_COUNTER, Cause.DETACHMENT)


STEPS.decision(Step.DETACH, offer_detachments, do_detachment)
STEPS.words(
    Step.DETACH,
    "Place or pick up Detachments (2.3.5).",
    hex="Leave a Detachment in {picked}",
    unit="Pick up {picked}",
    done="Finish with Detachments",
)


@kernel
def offer_detachment_counters(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    for marker in members(state.armies[state.phasing].pooled):
        if _is_spare_detachment(board, state, marker) and has_nation(state, frame.place, board.prints[marker].nation):
            offer_counter(scratch, marker)


@kernel
def do_detachment_counter(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    put(board, state, scratch, action - FIRST_COUNTER, frame.place, 1, Cause.DETACHMENT)
    finish(state)


STEPS.decision(Step.CHOOSE_DETACHMENT, offer_detachment_counters, do_detachment_counter, places=range(POOL))
STEPS.words(Step.CHOOSE_DETACHMENT, "Choose the Detachment for {place} (2.3.5).", unit="Leave {picked} in {place}")
