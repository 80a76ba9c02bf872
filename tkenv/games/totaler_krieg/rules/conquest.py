"""When a country falls, and the internment that can follow (16.1.1, 16.2.1, 16.7). `politics` applies the fall."""

from tkenv.engine.agenda import Frame, push
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied
from .board import Board
from .geography import faces_internment, in_home_country
from .losses import lose_step
from .numbering import INTERNED, NOWHERE, POOL
from .organization import can_break_down, start_breakdown
from .pieces import put, remove
from .replacements import find_locations
from .state import Scratch, State, stack
from .steps import STEPS, ask_about, finish, offer_option
from .terms import AXIS, FIRST_COUNTRY, Cause, Kind, Mode, Option, Status, Step

CASE_YELLOW_CITIES = 3


@kernel
def is_conquerable(board: Board, state: State, country: int) -> bool:
    """An active Allied Minor Country. France fights on after its fall, and cannot fall again."""
    area = state.areas[country]
    if area.country != country or area.status != Status.ACTIVE or area.faction == AXIS:
        return False
    return area.fell == NONE and not board.countries[country].major


@kernel
def _is_overrun(board: Board, state: State, country: int) -> bool:
    cities = 0
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        if in_home_country(board, state, country, city):
            if state.cells[city].ground_faction != AXIS:
                return False
            cities += 1
    return cities > 0


@kernel
def _conquer(state: State, country: int, case_yellow: bool) -> None:
    push(state.agenda, Step.CONQUER, AXIS, NONE, NOWHERE, case_yellow, Mode.USUAL)
    state.agenda.frames[state.agenda.depth - 1].country = country


@kernel
def check_conquest(board: Board, state: State) -> None:
    for country in range(board.num_areas):
        if is_conquerable(board, state, country) and _is_overrun(board, state, country):
            _conquer(state, country, False)
            return
    finish(state)


STEPS.procedure(Step.CHECK_CONQUEST, check_conquest)


@kernel
def _has_supplied_german(board: Board, state: State, scratch: Scratch, hex_: int) -> bool:
    for unit in stack(state, hex_):
        if state.counters[unit].faction == AXIS and board.countries[state.counters[unit].nation].major:
            return is_supplied(board, state, scratch, unit)
    return False


@kernel
def offer_case_yellow(board: Board, state: State, scratch: Scratch) -> None:
    """Naming a country that does not qualify saves the event, and is offered as "done"."""
    for country in range(0 if state.case_yellow_used else board.num_areas):
        if not is_conquerable(board, state, country):
            continue
        held = 0
        for index in range(board.cities.count):
            city = board.cities.hexes[index]
            if in_home_country(board, state, country, city) and _has_supplied_german(board, state, scratch, city):
                held += CASE_YELLOW_CITIES if city == board.countries[country].capital else 1
        offer_option(scratch, FIRST_COUNTRY + country if held >= CASE_YELLOW_CITIES else Option.DONE.value)


@kernel
def do_case_yellow(state: State, action: int) -> None:
    finish(state)
    if action != Option.DONE:
        state.case_yellow_used = True
        _conquer(state, action - FIRST_COUNTRY, True)


STEPS.decision(Step.CASE_YELLOW, offer_case_yellow, do_case_yellow)
STEPS.words(
    Step.CASE_YELLOW,
    "You may conquer a country through Case Yellow, once in the game (16.2.1).",
    country="Conquer {picked}",
    done="Keep Case Yellow for later",
)


@kernel
def intern_one(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """One stage of interning a counter (16.7). An army breaks down, or loses a step for want of a unit to take."""
    counter = state.counters[unit]
    if can_break_down(board, state, unit):
        start_breakdown(state, unit)
    elif counter.steps > 1 and counter.kind != Kind.FORTRESS:
        lose_step(board, state, scratch, unit, False)
    elif counter.steps == 1 and board.prints[unit].faces[0].movement > 0:
        put(board, state, scratch, unit, INTERNED, 0, Cause.INTERNMENT)
    else:
        remove(board, state, scratch, unit, Cause.INTERNMENT)


@kernel
def intern(board: Board, state: State, scratch: Scratch) -> None:
    """Runs until nothing is left that faces internment."""
    for unit in members(state.in_play):
        if faces_internment(board, state, unit):
            intern_one(board, state, scratch, unit)
            return
    for area in range(board.num_areas):
        state.areas[area].expelling = False
    finish(state)


STEPS.procedure(Step.INTERN, intern)


@kernel
def repatriate(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """Interned units come home as replacements do, at the start of a season (1.1.1)."""
    for unit in range(board.num_counters):
        if state.counters[unit].place == INTERNED and state.counters[unit].faction == frame.faction:
            if find_locations(board, state, scratch, unit, False):
                ask_about(state, Step.PLACE_REPLACEMENT, frame.faction, unit, NOWHERE)
                return
            put(board, state, scratch, unit, POOL, 0, Cause.REPATRIATION)
    finish(state)


STEPS.procedure(Step.REPATRIATE, repatriate)
