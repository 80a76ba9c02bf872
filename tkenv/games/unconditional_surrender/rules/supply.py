"""The Supply Check Sub-Phase (7.2) and the No Supply Phase (7.5).

A line that is free and gives Full Supply is traced without asking. The rest are the player's choices.
"""

from tkenv.engine.agenda import pop
from tkenv.engine.log import note
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .home_defense import duties_of
from .lands import GIBRALTAR, UK
from .missions import open_mission, sail_with
from .numbering import AT_HAND, ELIMINATED, NOWHERE, NUM_HEXES
from .pieces import lose_step, take_out
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_option, offer_unit, then, then_at
from .supply_lines import (
    is_clear,
    is_depot_for,
    open_net,
    part_of,
    supply_behind,
    supply_by_sea,
    trace_for,
    trace_overland,
)
from .terms import CONVOY, FIRST_PLACE, FULL, GROUND, LOW, UNSUPPLIED, WARSHIP, Cause, Errand, Kind, Option, Step
from .territory import faction_of
from .waters import haven, home_waters, is_at_hand, may_call_at, num_havens, watched_waters


@kernel
def is_exempt(board: Board, state: State, unit: int) -> bool:
    model, place = board.prints[unit], state.counters[unit].place
    if model.slot == CONVOY or place >= NUM_HEXES:
        return True
    on_the_rock = model.nation == UK and board.hexes[place].area == GIBRALTAR
    return model.kind == Kind.GARRISON and (on_the_rock or (board.hexes[place].island and state.cells[place].port))


@kernel
def is_checked(board: Board, state: State, faction: int, unit: int) -> bool:
    in_play = state.counters[unit].place < NOWHERE and board.prints[unit].slot != NONE
    return in_play and faction_of(board, state, unit) == faction


@kernel
def _set_supply(state: State, scratch: Scratch, unit: int, supply: int) -> None:
    if state.counters[unit].supply != supply:
        state.counters[unit].supply = supply
        note(scratch.log, Cause.SUPPLY, unit, NONE, state.counters[unit].place, supply, 0)


@kernel
def _succeed(state: State, scratch: Scratch, unit: int, supply: int) -> None:
    state.counters[unit].traced = supply
    _set_supply(state, scratch, unit, supply)


@kernel
def fail_trace(state: State, scratch: Scratch, unit: int) -> None:
    """Its Supply State falls, but only once in a turn, and not if another line has been traced."""
    counter = state.counters[unit]
    if counter.traced == UNSUPPLIED and not counter.starved:
        counter.starved = True
        _set_supply(state, scratch, unit, min(UNSUPPLIED, counter.supply + 1))


@kernel
def _draw_on(board: Board, state: State, scratch: Scratch, unit: int, depot: int) -> None:
    state.cities[board.hexes[depot].city].drawn += 1
    _succeed(state, scratch, unit, LOW)


@kernel
def finish_trace(board: Board, state: State, scratch: Scratch, unit: int, port: int) -> None:
    """A line has come by sea to a port or Map Box."""
    net, nation = scratch.net, board.prints[unit].nation
    open_net(net)
    trace_for(state, net, nation)
    supply = supply_behind(board, state, net, port)
    if supply == FULL:
        _succeed(state, scratch, unit, FULL)
    elif supply == LOW:
        then_at(state, Step.SUPPLY_LINE, state.phasing, unit, port)


@kernel
def offer_withholding(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    offer_option(scratch, Option.DONE)
    for unit in range(board.num_counters):
        if (
            is_checked(board, state, faction, unit)
            and state.counters[unit].place < NUM_HEXES
            and not state.counters[unit].withheld
            and duties_of(board, state, unit) == 0
        ):
            offer_unit(scratch, unit)


@kernel
def withhold(state: State, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        state.counters[picked].withheld = True


STEPS.decision(Step.WITHHOLD, offer_withholding, withhold)
STEPS.words(
    Step.WITHHOLD,
    "Choose any units that are to go without supply in this turn (7.2).",
    done="Supply the rest",
    unit="Leave {picked} unsupplied",
)


@kernel
def trace_supply(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    wanting = False
    open_net(scratch.net)
    for unit in range(board.num_counters):
        if is_checked(board, state, faction, unit):
            counter, slot = state.counters[unit], board.prints[unit].slot
            counter.traced = UNSUPPLIED
            trace_for(state, scratch.net, board.prints[unit].nation)
            free = is_exempt(board, state, unit) or trace_overland(
                board, state, scratch.net, counter.place, slot == GROUND
            )
            if not free and slot == WARSHIP:
                watched = watched_waters(board, state, scratch.seas, faction)
                free = supply_by_sea(board, state, scratch, unit, counter.place, watched) == FULL
            if free and not counter.withheld:
                _succeed(state, scratch, unit, FULL)
            wanting |= not (free or counter.withheld)
    then(state, Step.END_SUPPLY, faction, NONE)
    if wanting:
        then(state, Step.SUPPLY, faction, NONE)


STEPS.procedure(Step.TRACE_SUPPLY, trace_supply, once=True)


@kernel
def _leads_to(board: Board, state: State, scratch: Scratch, origin: int, port: int) -> bool:
    """Whether the land part of a line can come from a hex to a port (7.4.3)."""
    net = scratch.net
    if not is_clear(board, state, net, port):
        return False
    part = part_of(board, state, net, port)
    if origin == port or (is_clear(board, state, net, origin) and part_of(board, state, net, origin) == part):
        return True
    for first in board.hexes[origin].sides:
        if first.open and is_clear(board, state, net, first.to):
            if part_of(board, state, net, first.to) == part:
                return True
            for second in board.hexes[first.to].sides:
                if (
                    second.open
                    and is_clear(board, state, net, second.to)
                    and part_of(board, state, net, second.to) == part
                ):
                    return True
    return False


@kernel
def _find_convoy_ports(board: Board, state: State, scratch: Scratch, unit: int, marker: int, offering: bool) -> bool:
    """Offer those from which a Convoy Action marker could supply a unit; or else only say whether there is one."""
    counter, home = state.counters[unit], home_waters(board, state, scratch.seas, marker)
    for number in range(num_havens(board)):
        port = haven(board, state, number)
        if (
            may_call_at(board, state, marker, home, port)
            and _leads_to(board, state, scratch, counter.place, port)
            and supply_by_sea(board, state, scratch, marker, port, 0) < counter.traced
        ):
            if not offering:
                return True
            offer_hex(scratch, port)
    return False


@kernel
def _find_depots(board: Board, state: State, scratch: Scratch, unit: int, depots: int, offering: bool) -> bool:
    """Whether any of these Limited Supply Sources, as bits, could supply a unit. They may be offered too."""
    found = False
    while depots:
        depot, depots = board.depots[lowest_bit(depots)], depots & depots - 1
        if is_depot_for(board, state, board.prints[unit].nation, depot):
            found = True
            if offering:
                offer_hex(scratch, depot)
    return found


@kernel
def find_lines(board: Board, state: State, scratch: Scratch, unit: int, offering: bool) -> bool:
    """Offer each source and ship that would better a unit's supply; or else only say whether there is one."""
    net, counter, model = scratch.net, state.counters[unit], board.prints[unit]
    trace_for(state, net, model.nation)
    if not (model.slot == GROUND or is_clear(board, state, net, counter.place)):
        return False
    trace_overland(board, state, net, counter.place, model.slot == GROUND)
    found = counter.traced == UNSUPPLIED and _find_depots(board, state, scratch, unit, net.found.depots, offering)
    for number in range(board.num_ships):
        ship, serves = board.ships[number], False
        if found and not offering:
            break
        if has(net.found.convoys, number) or ship == unit:
            serves = supply_by_sea(board, state, scratch, ship, state.counters[ship].place, 0) < counter.traced
        elif board.prints[ship].slot == CONVOY and is_at_hand(board, state, ship, net.faction):
            serves = _find_convoy_ports(board, state, scratch, unit, ship, False)
        found |= serves
        if serves and offering:
            offer_unit(scratch, ship)
    return found


@kernel
def offer_wanting(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """A unit that Home Defense needs has to be supplied if it can be."""
    needed = False
    open_net(scratch.net)
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.traced != FULL and not counter.withheld and find_lines(board, state, scratch, unit, False):
            offer_unit(scratch, unit)
            needed |= counter.traced == UNSUPPLIED and duties_of(board, state, unit) != 0
    if not needed:
        offer_option(scratch, Option.DONE)


@kernel
def choose_wanting(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        then(state, Step.SUPPLY_LINE, faction, picked)


STEPS.decision(Step.SUPPLY, offer_wanting, choose_wanting)
STEPS.words(
    Step.SUPPLY,
    "These units have no land line to Full Supply. Choose one to supply by sea or from a Limited Supply Source (7.2).",
    done="Supply no more",
    unit="Supply {picked}",
)


@kernel
def offer_lines(board: Board, state: State, scratch: Scratch, unit: int, place: int) -> None:
    """`place` is the port to which its line has already come by sea, or NOWHERE."""
    net = scratch.net
    open_net(net)
    if place == NOWHERE:
        find_lines(board, state, scratch, unit, True)
    else:
        trace_for(state, net, board.prints[unit].nation)
        _find_depots(board, state, scratch, unit, net.reaches[part_of(board, state, net, place)].depots, True)


@kernel
def choose_line(
    board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int, picked: int
) -> None:
    if action >= FIRST_PLACE:
        _draw_on(board, state, scratch, unit, picked)
        return
    open_mission(state, Errand.SUPPLY, NONE, unit)
    if state.counters[picked].place == AT_HAND:
        then(state, Step.CONVOY_PORT, faction, picked)
    else:
        sail_with(board, state, scratch, picked, state.counters[picked].place)


STEPS.decision(Step.SUPPLY_LINE, offer_lines, choose_line, once=True, about_unit=True)
STEPS.words(
    Step.SUPPLY_LINE,
    "Choose how {unit} at {at} is supplied (7.4).",
    hex="Draw Low Supply from {picked}",
    unit="Trace by sea with {picked}",
)


@kernel
def offer_convoy_ports(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    open_net(scratch.net)
    trace_for(state, scratch.net, board.prints[state.mission.passenger].nation)
    _find_convoy_ports(board, state, scratch, state.mission.passenger, unit, True)


@kernel
def choose_convoy_port(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> None:
    sail_with(board, state, scratch, unit, hex_)


STEPS.decision(Step.CONVOY_PORT, offer_convoy_ports, choose_convoy_port, once=True, about_unit=True)
STEPS.words(
    Step.CONVOY_PORT, "Choose the port from which {unit} traces the supply line (14.3).", hex="Put it in {picked}"
)


@kernel
def end_supply(board: Board, state: State, scratch: Scratch) -> None:
    state.withholding = False
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        fail_trace(state, scratch, unit)
        counter.traced, counter.starved, counter.withheld = FULL, False, False
    for index in range(board.num_depots):
        state.cities[board.hexes[board.depots[index]].city].drawn = 0


STEPS.procedure(Step.END_SUPPLY, end_supply, once=True)


@kernel
def wither(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """7.5.1"""
    for unit in range(board.num_counters):
        if state.counters[unit].supply == UNSUPPLIED and is_checked(board, state, faction, unit):
            lose_step(board, state, scratch, unit, Cause.ATTRITION)


@kernel
def offer_disbanding(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    """7.5.2"""
    offer_option(scratch, Option.DONE)
    for unit in range(board.num_counters):
        if (
            (board.prints[unit].slot > GROUND or state.counters[unit].supply == UNSUPPLIED)
            and is_checked(board, state, faction, unit)
            and duties_of(board, state, unit) == 0
        ):
            offer_unit(scratch, unit)


@kernel
def disband(board: Board, state: State, scratch: Scratch, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        take_out(board, state, scratch, picked, ELIMINATED, Cause.DISBANDING)


STEPS.decision(Step.DISBAND, offer_disbanding, disband)
STEPS.words(
    Step.DISBAND,
    "You may give up any air or naval unit, or an army with No Supply, so as to mobilize it again later (7.5.2).",
    done="Keep the rest",
    unit="Give up {picked}",
)
