"""Naval movement and Sea Supply Lines, one water at a time (4.2.4, 6.4.1, 6.4.4, 7.4.3).

A player who picks a port goes there by the safest way that the movement points allow. One who picks a water steers.
"""

from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .cities import touch
from .home_defense import duties_of, keeps
from .missions import release
from .numbering import IN_PORT, NOWHERE
from .pieces import allowance, put
from .raids import invite_interception
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_option, offer_water, then
from .supply import fail_trace, finish_trace
from .supply_lines import open_net, supply_behind, trace_for
from .terms import FIRST_PLACE, GROUND, Cause, Errand, Option, Step
from .waters import (
    DANGER,
    UNREACHED,
    chart_seas,
    haven,
    is_zone,
    least,
    may_berth,
    measure_away,
    measure_back,
    next_waters,
    num_havens,
    price,
    watched_waters,
    water_at,
)

LONGEST_LINE = 60  # movement points, which is longer than any way round the map


@kernel
def points_left(board: Board, state: State) -> int:
    """The slowest ship sets the pace."""
    mission = state.mission
    if mission.errand == Errand.SUPPLY:
        return LONGEST_LINE - mission.points
    escort = mission.ship if mission.escort == NONE else mission.escort
    return min(allowance(board, state, mission.ship), allowance(board, state, escort)) - mission.points


@kernel
def chart_voyage(board: Board, state: State, scratch: Scratch) -> int:
    """Prepare for `would_do`, and measure the way to each water. Returns the duties of any passenger."""
    mission = state.mission
    chart_seas(board, state, scratch.seas, board.prints[mission.ship].nation, False)
    measure_away(board, scratch.seas, mission.water, state.counters[mission.ship].place)
    if mission.errand == Errand.SUPPLY:
        open_net(scratch.net)
        trace_for(state, scratch.net, board.prints[mission.passenger].nation)
    return (
        0
        if mission.errand == Errand.SUPPLY or mission.passenger == NONE
        else duties_of(board, state, mission.passenger)
    )


@kernel
def would_do(board: Board, state: State, scratch: Scratch, duties: int, place: int) -> bool:
    """Whether the mission could end in a port or Map Box."""
    mission, origin = state.mission, state.counters[state.mission.ship].place
    if mission.errand == Errand.SUPPLY:
        return (
            place != origin
            and supply_behind(board, state, scratch.net, place) < state.counters[mission.passenger].traced
        )
    for unit in (mission.ship, mission.escort, mission.passenger):
        if not may_berth(board, state, unit, place):
            return False
    return keeps(board, state, mission.passenger, duties, place)


@kernel
def offer_courses(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    mission, seas, origin = state.mission, scratch.seas, state.counters[state.mission.ship].place
    watched = watched_waters(board, state, seas, faction)
    duties, points, goals = chart_voyage(board, state, scratch), points_left(board, state), 0
    for number in range(num_havens(board)):
        place = haven(board, state, number)
        if least(seas.away, board.hexes[place].waters) <= points and would_do(board, state, scratch, duties, place):
            goals |= board.hexes[place].waters
            if place != origin or mission.under_way:
                offer_hex(scratch, place)
    onward = next_waters(board, seas, mission.water, origin) if watched else 0
    measure_back(board, seas, seas.back, goals if watched else 0, 0)
    while onward:
        water, onward = lowest_bit(onward), onward & onward - 1
        if price(seas, mission.water, water) + seas.back.of[water] <= points:
            offer_water(scratch, water)
    if mission.landed and not mission.under_way:
        offer_option(scratch, Option.DONE)


@kernel
def enter_water(board: Board, state: State, water: int, cost: int) -> None:
    """A fighter escorts only in its own Sea Zones (6.2.4.2)."""
    mission = state.mission
    mission.water, mission.points, mission.under_way = water, mission.points + cost, True
    mission.covered = mission.covered and has(board.hexes[state.counters[mission.cover].place].waters, water)


@kernel
def _sail_into(board: Board, state: State, scratch: Scratch, water: int) -> None:
    enter_water(board, state, water, price(scratch.seas, state.mission.water, water))
    then(state, Step.STEER, state.phasing, NONE)
    if is_zone(board, water):
        invite_interception(board, state, scratch)


@kernel
def set_course(board: Board, state: State, scratch: Scratch, unit: int, action: int, picked: int) -> None:
    if action >= FIRST_PLACE:
        state.mission.goal = picked
        then(state, Step.STEER, state.phasing, NONE)
    elif action != Option.DONE:
        chart_seas(board, state, scratch.seas, board.prints[unit].nation, False)
        _sail_into(board, state, scratch, picked)


STEPS.decision(Step.SAIL, offer_courses, set_course, once=True, about_unit=True)
STEPS.words(
    Step.SAIL,
    "Choose where the {errand} of {unit} ends, or steer it through the next Sea Zone (4.2.4).",
    hex="Make for {picked}",
    zone="Steer through {picked}",
    done="Stay in port",
)


@kernel
def _arrive(board: Board, state: State, scratch: Scratch, place: int) -> None:
    """A convoy that has dropped its passenger off may go on (6.4.4)."""
    mission, passenger = state.mission, state.mission.passenger
    for unit in (mission.ship, mission.escort, passenger):
        if unit != NONE:
            put(board, state, scratch, unit, place, Cause.REBASE)
    mission.water, mission.goal, mission.passenger = water_at(place), NOWHERE, NONE
    mission.under_way, mission.landed = False, True
    if passenger != NONE and board.prints[passenger].slot != GROUND:
        release(board, state, scratch, passenger)
    if passenger != NONE and not mission.stopped and not board.prints[mission.ship].fleeting:
        then(state, Step.SAIL, state.phasing, mission.ship)
    touch(board, state, state.phasing, place)


@kernel
def safest_step(board: Board, state: State, scratch: Scratch, goal: int, watched: int) -> int:
    """The next water on the way to a place. The seas have been charted."""
    mission, seas, best, lowest = state.mission, scratch.seas, IN_PORT, 2 * UNREACHED
    measure_back(board, seas, seas.back, board.hexes[goal].waters, 0)
    measure_back(board, seas, seas.risk, board.hexes[goal].waters, watched)
    onward = next_waters(board, seas, mission.water, state.counters[mission.ship].place)
    while onward:
        water, onward = lowest_bit(onward), onward & onward - 1
        cost = price(seas, mission.water, water)
        risk = cost + seas.risk.of[water] + DANGER * has(watched, water)
        if cost + seas.back.of[water] <= points_left(board, state) and risk < lowest:
            best, lowest = water, risk
    return best


@kernel
def steer(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    mission = state.mission
    goal, supplying = int(mission.goal), mission.errand == Errand.SUPPLY
    if mission.stopped and supplying:
        fail_trace(state, scratch, mission.passenger)
    elif mission.stopped or goal == NOWHERE:
        then(state, Step.PUT_IN if mission.stopped else Step.SAIL, faction, mission.ship)
    elif not has(board.hexes[goal].waters, mission.water):
        watched = watched_waters(board, state, scratch.seas, faction)
        chart_seas(board, state, scratch.seas, board.prints[mission.ship].nation, False)
        water = safest_step(board, state, scratch, goal, watched)
        if water != IN_PORT:
            _sail_into(board, state, scratch, water)
    elif supplying:
        finish_trace(board, state, scratch, mission.passenger, goal)
    else:
        _arrive(board, state, scratch, goal)


STEPS.procedure(Step.STEER, steer, once=True)


@kernel
def offer_nearest_ports(board: Board, state: State, scratch: Scratch) -> None:
    """5.2.1"""
    duties, nearest = chart_voyage(board, state, scratch), UNREACHED - 1
    for offering in (False, True):
        for number in range(num_havens(board)):
            place = haven(board, state, number)
            cost = least(scratch.seas.away, board.hexes[place].waters)
            if cost <= nearest and would_do(board, state, scratch, duties, place):
                nearest = cost
                if offering:
                    offer_hex(scratch, place)


@kernel
def put_in(board: Board, state: State, scratch: Scratch, hex_: int) -> None:
    _arrive(board, state, scratch, hex_)


STEPS.decision(Step.PUT_IN, offer_nearest_ports, put_in, once=True, about_unit=True)
STEPS.words(
    Step.PUT_IN, "{unit} has been interdicted, and must run for the nearest port (5.2.1).", hex="Put in at {picked}"
)
