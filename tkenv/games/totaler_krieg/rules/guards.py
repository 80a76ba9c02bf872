"""Guards of the permanent conditional events (16): which checks in `politics/conditional.py` could find something.

A guard may be raised in vain, and its check then finds nothing. It must be raised whenever the check would act.
"""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.almanac import Almanac
from .board import Board
from .border import has_border_to_defend
from .conditions import (
    Grounds,
    has_axis_unit,
    next_internee,
    next_occupied,
    next_to_reactivate,
    overrun_country,
    trespassed_country,
)
from .numbering import ASIDE, SOVIET_EVENTS, STRATEGIC_WARFARE, WESTERN_EVENTS
from .state import State, stack
from .terms import AXIS, WESTERN, Posture, PostureBox, Status, Token, War

ALARM, BORDER, INTERNMENT, LEND_LEASE, OCCUPATION, OVERRUN, REACTIVATION, RISING, US_IMPACT = (1 << n for n in range(9))


@kernel
def is_marked(almanac: Almanac, state: State, token: int, place: int) -> bool:
    for index in range(almanac.tokens[token].start, almanac.tokens[token].stop):
        if state.counters[almanac.markers[index]].place == place:
            return True
    return False


@kernel
def _is_german_dependent(board: Board, state: State, land: int) -> bool:
    return land != NONE and state.areas[land].dependent and state.areas[land].country == board.powers.germany


@kernel
def _lacks_german_garrison(board: Board, state: State, land: int) -> bool:
    """Rules 16.3.6 and 16.5.5."""
    germany = board.powers.germany
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        if board.areas.at[city] != land:
            continue
        cell = state.cells[city]
        held = cell.air_nation == germany or (cell.marker != NONE and state.counters[cell.marker].nation == germany)
        for unit in stack(state, city):
            held |= state.counters[unit].nation == germany
        if not held:
            return True
    return False


@kernel
def _axis_plays(state: State, card: int) -> bool:
    return card != NONE and state.displays.hands[AXIS].current == card


@kernel
def _is_west_alarmed(board: Board, almanac: Almanac, state: State) -> bool:
    """Their Finest Hour (16.3.3) and Paris Threatened (16.3.4)."""
    past, britain = state.displays.past, board.powers.britain
    france = NONE if state.displays.vichy else board.powers.france
    if past.their_finest_hour and past.paris_threatened:
        return False
    if state.displays.war == War.TOTAL_WAR or has_axis_unit(board, state, almanac.belgium_holland, False):
        return True
    if has_axis_unit(board, state, britain, not past.their_finest_hour):
        return True
    if has_axis_unit(board, state, france, not past.paris_threatened):
        return True
    south = has_axis_unit(board, state, almanac.italy, False) or has_axis_unit(board, state, almanac.spain, False)
    return south and not past.paris_threatened


@kernel
def _does_us_impact_change(almanac: Almanac, state: State) -> bool:
    """Rule 16.3.5."""
    reduced = True
    for index in range(len(almanac.atlantic_bases)):
        reduced &= state.cells[almanac.atlantic_bases[index]].ground_faction == AXIS
    return is_marked(almanac, state, Token.REDUCED_US_IMPACT, ASIDE if reduced else STRATEGIC_WARFARE)


@kernel
def _may_france_rise(board: Board, almanac: Almanac, state: State) -> bool:
    """Rule 16.3.6."""
    france, occupied = board.powers.france, board.powers.occupied_france
    if france == NONE or not _is_german_dependent(board, state, occupied) or _axis_plays(state, almanac.case_yellow):
        return False
    status = state.areas[france].status
    return status == Status.ACTIVE or (status == Status.NEUTRAL and _lacks_german_garrison(board, state, occupied))


@kernel
def _is_russia_alarmed(board: Board, almanac: Almanac, state: State) -> bool:
    """Rule 16.5.3."""
    displays, card = state.displays, almanac.wartime_mobilization
    if displays.past.emergency_mobilization:
        return False
    if displays.war == War.TOTAL_WAR or (card != NONE and displays.cards[card].played):
        return True
    invaded = has_axis_unit(board, state, board.powers.russia, False)
    return invaded or has_axis_unit(board, state, almanac.baltic_states, False)


@kernel
def _may_russia_rise(board: Board, almanac: Almanac, state: State) -> bool:
    """Rule 16.5.5."""
    posture = state.displays.postures[PostureBox.RUSSIA].posture
    for index in range(0 if _axis_plays(state, almanac.ostland_accord) else almanac.ostland.count):
        land = almanac.ostland.areas[index]
        if not _is_german_dependent(board, state, land):
            continue
        if posture == Posture.WAR or (posture == Posture.OSTLAND and _lacks_german_garrison(board, state, land)):
            return True
    return False


@kernel
def raised_guards(board: Board, almanac: Almanac, state: State, faction: int) -> int:
    """The bits of the events that may be due in the faction's Conditional Events Segment."""
    astray = trespassed_country(board, state) != NONE or next_internee(board, state, Grounds.ANY, NONE) != NONE
    raised = INTERNMENT * astray + OVERRUN * (overrun_country(board, state, faction) != NONE)
    if faction == AXIS:
        return raised + OCCUPATION * (next_occupied(board, state, 0) != NONE)
    raised += REACTIVATION * (next_to_reactivate(board, state, faction, 0) != NONE)
    lent = is_marked(almanac, state, Token.LEND_LEASE, SOVIET_EVENTS)
    if faction == WESTERN:
        raised += LEND_LEASE * (lent or is_marked(almanac, state, Token.LEND_LEASE, WESTERN_EVENTS))
        raised += ALARM * _is_west_alarmed(board, almanac, state) + RISING * _may_france_rise(board, almanac, state)
        return raised + US_IMPACT * _does_us_impact_change(almanac, state)
    raised += ALARM * _is_russia_alarmed(board, almanac, state) + RISING * _may_russia_rise(board, almanac, state)
    return raised + LEND_LEASE * lent + BORDER * has_border_to_defend(board, state)
