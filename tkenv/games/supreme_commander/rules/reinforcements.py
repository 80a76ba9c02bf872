"""What arrives without being bought (9.3, 9.4, 17.13.1, 17.13.2), and the Soviet factories (9.1.10)."""

from tkenv.engine.agenda import Frame
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, is_corps, is_large, is_naval
from .control import raise_income, set_earner
from .economy import open_aid
from .lands import ITALY, NUM_NATIONS, USSR
from .nations import is_friendly, is_home
from .numbering import FIRST_SEASON, POOL, RESERVES, TRACK, TURNS_A_YEAR, UNUSED, turn
from .pieces import call_up, enter, put, turn_over
from .placement import find_places
from .stacking import fits
from .state import Scratch, State
from .steps import ANY_NATION, STEPS, is_new, offer_done, offer_hex, offer_unit, then, then_with
from .supply import is_supplied
from .terms import DIE, Band, Cause, Factory, Kind, Option, Posting, Status, Step

SIBERIANS_ARRIVE, SIBERIANS, EMERGENCY_CORPS = turn(21), 19, 9


@kernel
def _are_drawn_together(board: Board, state: State, one: int, other: int) -> bool:
    joint = board.prints[one].band == Band.JOINT
    alike = board.prints[one].nation == board.prints[other].nation and joint == (board.prints[other].band == Band.JOINT)
    return alike and state.counters[other].undrawn


@kernel
def draw_hq(board: Board, state: State, scratch: Scratch, unit: int) -> int:
    """The HQ that comes in this one's stead, from those that are still to be drawn. They change places."""
    count, drawn = 0, unit
    for other in range(board.num_counters):
        count += _are_drawn_together(board, state, unit, other)
    left = roll(state.dice, count) if count > 1 else 1
    for other in range(board.num_counters):
        if _are_drawn_together(board, state, unit, other):
            drawn, left = other if left == 1 else drawn, left - 1
    ours, theirs = state.counters[unit], state.counters[drawn]
    due, aim, site, place = int(theirs.due), int(theirs.aim), int(theirs.site), int(theirs.place)
    theirs.due, theirs.aim, theirs.site, theirs.undrawn = ours.due, ours.aim, ours.site, False
    if drawn != unit:
        if place == UNUSED:
            put(board, state, scratch, unit, UNUSED, Cause.DISPLAY)
        ours.due, ours.aim, ours.site = due, aim, site
    return drawn


@kernel
def next_corps(board: Board, state: State, place: int) -> int:
    """A Soviet infantry corps there, or NONE."""
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if counter.place == place and counter.nation == USSR and board.prints[unit].kind == Kind.INFANTRY_CORPS:
            return unit
    return NONE


@kernel
def reinforce(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        while counter.place == TRACK and counter.due <= state.turn:
            if counter.returning:
                call_up(
                    board,
                    state,
                    scratch,
                    unit,
                    Posting.ANY_PORT if is_naval(board, unit) else Posting.ANY_CITY,
                    Cause.DISPLAY,
                )
            else:
                put(
                    board,
                    state,
                    scratch,
                    draw_hq(board, state, scratch, unit) if counter.undrawn else unit,
                    POOL,
                    Cause.DISPLAY,
                )
    for index in range(board.num_cities):
        if state.towns[index].factory == Factory.TRAVELLING:
            state.towns[index].factory = Factory.IN_SIBERIA
            raise_income(state, USSR, board.cities[index].msp)
            note(scratch.log, Cause.FACTORY, NONE, NONE, board.cities[index].hex, Factory.IN_SIBERIA, 0)
    for _ in range(SIBERIANS if state.turn == SIBERIANS_ARRIVE and state.nations[USSR].faction > 0 else 0):
        if next_corps(board, state, POOL) != NONE:
            put(board, state, scratch, next_corps(board, state, POOL), RESERVES, Cause.DISPLAY)
    open_aid(board, state)
    for nation in range(NUM_NATIONS - 1 if (state.turn + FIRST_SEASON) % TURNS_A_YEAR == 0 else 0, 0, -1):
        if state.nations[nation].status == Status.ALLY and not (board.guests and nation == ITALY):
            then_with(state, Step.LEVY, state.nations[nation].faction, nation, 0)
    then(state, Step.UPKEEP, faction)


STEPS.procedure(Step.REINFORCE, reinforce, once=True)


@kernel
def offer_levies(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    for unit in members(state.pools[amount]):
        if is_corps(board, unit) and is_new(board, state, scratch, unit):
            find_places(board, state, scratch, unit, Posting.HOME_CITY, 1)
            if scratch.spots.count:
                offer_unit(scratch, unit)
    for unit in members(state.troops):
        counter = state.counters[unit]
        if (
            counter.nation == amount
            and counter.face
            and is_large(board, unit)
            and is_supplied(board, state, scratch, unit)
        ):
            offer_unit(scratch, unit)


@kernel
def levy(board: Board, state: State, scratch: Scratch, faction: int, picked: int) -> None:
    if is_corps(board, picked):
        call_up(board, state, scratch, picked, Posting.HOME_CITY, Cause.DISPLAY)
        then(state, Step.UPKEEP, faction)
    else:
        turn_over(board, state, scratch, picked, 0, Cause.FORMATION)


STEPS.decision(Step.LEVY, offer_levies, levy, once=True, amounts=ANY_NATION)
STEPS.words(Step.LEVY, "{nation} has its yearly step (16.1.4).", unit="Take it as {picked}")


@kernel
def release_siberians(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    if state.turn >= SIBERIANS_ARRIVE and next_corps(board, state, RESERVES) != NONE:
        die, count = roll(state.dice, DIE), 0
        while count < (die + 1) // 2 and next_corps(board, state, RESERVES) != NONE:
            call_up(board, state, scratch, next_corps(board, state, RESERVES), Posting.AS_BOUGHT, Cause.DISPLAY)
            count += 1
        note(scratch.log, Cause.SIBERIANS, NONE, NONE, NONE, die, count)
        then(state, Step.UPKEEP, faction)


STEPS.procedure(Step.SIBERIANS, release_siberians, once=True)


@kernel
def offer_mobilization(board: Board, state: State, scratch: Scratch, amount: int) -> None:
    corps = next_corps(board, state, POOL)
    for index in range(board.num_cities if corps != NONE and amount > 0 else 0):
        hex_ = board.cities[index].hex
        if (
            is_home(board, state, USSR, hex_)
            and is_friendly(state, USSR, hex_)
            and not state.towns[index].bombed
            and fits(board, state, corps, hex_)
        ):
            offer_hex(scratch, hex_)
    offer_done(scratch)


@kernel
def mobilize(board: Board, state: State, scratch: Scratch, frame: Frame, action: int, hex_: int) -> None:
    frame.amount = 0 if action == Option.DONE else frame.amount - 1
    if action != Option.DONE:
        state.towns[board.hexes[hex_].city].bombed = True
        enter(board, state, scratch, next_corps(board, state, POOL), hex_, Cause.ARRIVAL)


STEPS.decision(Step.MOBILIZE, offer_mobilization, mobilize)
STEPS.words(
    Step.MOBILIZE,
    "Emergency mobilization: place up to {amount} more infantry corps, one to a city (17.13.1).",
    hex="Place one in {picked}",
    done="Place no more",
)


@kernel
def ship_factories(board: Board, state: State, scratch: Scratch) -> None:
    """Those that were packed in the turn before leave the map."""
    for index in range(board.num_cities):
        if state.towns[index].factory == Factory.PACKED:
            state.towns[index].factory = Factory.TRAVELLING
            note(scratch.log, Cause.FACTORY, NONE, NONE, board.cities[index].hex, Factory.TRAVELLING, 0)


@kernel
def offer_factories(board: Board, state: State, scratch: Scratch) -> None:
    for index in range(board.num_cities if state.nations[USSR].status == Status.ACTIVE else 0):
        city = board.cities[index]
        if city.factory and state.towns[index].factory == Factory.WORKING and is_friendly(state, USSR, city.hex):
            offer_hex(scratch, city.hex)
    offer_done(scratch)


@kernel
def pack_factory(board: Board, state: State, scratch: Scratch, action: int, hex_: int) -> None:
    if action != Option.DONE:
        set_earner(board, state, hex_, 0)
        state.towns[board.hexes[hex_].city].factory = Factory.PACKED
        note(scratch.log, Cause.FACTORY, NONE, NONE, hex_, Factory.PACKED, 0)


STEPS.decision(Step.MOVE_FACTORY, offer_factories, pack_factory, once=True)
STEPS.words(
    Step.MOVE_FACTORY,
    "One factory may start for Siberia. It earns nothing for two turns (9.1.10).",
    hex="Move the factory of {picked}",
    done="Move none",
)
