"""Before the first turn: the HQs that are drawn, the levels that are chosen, and the free set-ups (19.0)."""

from tkenv.jit.kernels import kernel

from .board import Board
from .control import yield_to_zones
from .lands import NUM_POWERS
from .numbering import NOWHERE, NUM_HEXES, POOL, TRACK
from .pieces import call_up, put, steps_of
from .recipes import find_parts
from .reinforcements import draw_hq
from .state import Scratch, State
from .steps import ANY_NATION, STEPS, offer_option, then, then_with
from .terms import Cause, Kind, Mode, Option, Posting, Step


@kernel
def begin(board: Board, state: State, scratch: Scratch, faction: int, amount: int) -> None:
    """It comes again after the set-ups, with an amount, for the Zones of Control to take their hexes."""
    if amount:
        for hex_ in range(NUM_HEXES):
            yield_to_zones(board, state, scratch, hex_)
        return
    then_with(state, Step.BEGIN, faction, 1, 0)
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        while counter.undrawn and counter.place == TRACK and counter.due < state.turn:
            drawn = draw_hq(board, state, scratch, unit)
            place, state.counters[drawn].aim, state.counters[drawn].due = int(state.counters[drawn].aim), NOWHERE, 0
            put(board, state, scratch, drawn, POOL if place == NOWHERE else place, Cause.ARRIVAL)
    for index in range(NUM_POWERS, -1, -1):
        nation = board.set_up_order[index]
        if nation:
            then_with(state, Step.SET_UP, state.nations[nation].faction, nation, 0)
        for _ in range(board.free_levels[nation] if nation < NUM_POWERS else 0):
            then_with(state, Step.RESEARCH, state.nations[nation].faction, nation, Mode.FREE)
    then(state, Step.UPKEEP, faction)


STEPS.procedure(Step.BEGIN, begin, once=True)


@kernel
def _is_free(state: State, nation: int, unit: int) -> bool:
    counter = state.counters[unit]
    ours = counter.nation == nation or state.nations[counter.nation].patron == nation
    return ours and counter.site > 0 and counter.place < NOWHERE


@kernel
def offer_set_ups(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    for unit in range(board.num_counters):
        if _is_free(state, amount, unit):
            offer_option(scratch, Option.BY_DEFAULT)
            offer_option(scratch, Option.BY_HAND)


@kernel
def _lift(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """Infantry that is counted in steps starts again as corps."""
    counter, site = state.counters[unit], int(state.counters[unit].site)
    in_steps = board.sites[site - 1].in_steps
    if in_steps and board.prints[unit].kind == Kind.INFANTRY_ARMY:
        for _ in range(steps_of(board, state, unit)):
            find_parts(board, state, scratch, unit, 0, False)
            if scratch.spots.count:
                corps = scratch.spots.places[0]
                call_up(board, state, scratch, corps, Posting.SET_UP, Cause.DISPLAY)
                state.counters[corps].site = site
        put(board, state, scratch, unit, POOL, Cause.DISPLAY)
    else:
        counter.face *= not (in_steps and board.prints[unit].digs_in)
        call_up(board, state, scratch, unit, Posting.SET_UP, Cause.DISPLAY)


@kernel
def set_up(board: Board, state: State, scratch: Scratch, faction: int, amount: int, action: int) -> None:
    for unit in range(board.num_counters):
        if _is_free(state, amount, unit) and action == Option.BY_HAND:
            _lift(board, state, scratch, unit)
        elif _is_free(state, amount, unit):
            state.counters[unit].site = 0
    then(state, Step.UPKEEP, faction)


STEPS.decision(Step.SET_UP, offer_set_ups, set_up, once=True, amounts=ANY_NATION)
STEPS.words(
    Step.SET_UP,
    "{nation} has a free set-up (19.0).",
    by_default="Keep the set-up that is shown",
    by_hand="Place the units one by one",
)
