"""Strategic Movement by rail, by sea and by air (15.0)."""

from tkenv.engine.agenda import pop
from tkenv.hexmap.search import begin, reach, take, was_reached
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel

from .bases import front_of
from .board import Board, has, is_air, is_corps, is_ground, is_port
from .convoys import count_lifts, open_convoy
from .economy import can_spend, pay
from .harbours import is_haven
from .marching import is_garrisoning
from .movement import offer_ferries
from .nations import faction_of, is_friendly, purse_of
from .numbering import AMERICA, FIRST_FRONT, FIRST_TRANSFER, NOWHERE, NUM_FRONTS, NUM_HEXES, TRANSFER_BOX
from .pieces import enter, put
from .stacking import fits, has_quarters
from .state import Scratch, State, note_departure
from .steps import STEPS, is_new, offer_hex, offer_option, offer_unit, then, then_for
from .supply import cuts_rail, has_line, is_supplied
from .terms import Cause, Errand, Kind, Option, Step
from .waters import spread, waters_of

FARE = 5


@kernel
def _has_moves_left(board: Board, state: State, unit: int) -> bool:
    payer = purse_of(state, state.counters[unit].nation)
    return state.nations[payer].strategic_moves < board.days[state.turn].strategic_moves[payer] and can_spend(
        state, payer
    )


@kernel
def _is_clear_track(board: Board, state: State, nation: int, hex_: int) -> bool:
    """Friendly units do not negate a Zone of Control here."""
    cell, ours = state.cells[hex_], state.relations[nation]
    barred = cell.units & ~ours.friends | cell.zones & (ours.foes | ours.shuns)
    return barred == 0 and has(ours.passes, board.hexes[hex_].area) and not cuts_rail(board, state, nation, hex_)


@kernel
def _may_go_by_rail(board: Board, state: State, unit: int) -> bool:
    counter = state.counters[unit]
    for edge in board.hexes[counter.place].sides:
        if edge.rail and _is_clear_track(board, state, counter.nation, edge.to):
            return _is_clear_track(board, state, counter.nation, counter.place)
    return False


@kernel
def _may_go_overseas(board: Board, state: State, unit: int) -> bool:
    small = is_corps(board, unit) or board.prints[unit].kind == Kind.FLAK
    return small and is_port(board, state.counters[unit].place)


@kernel
def _may_arrive(board: Board, state: State, unit: int, place: int) -> bool:
    counter, area = state.counters[unit], board.hexes[place].area
    if place == counter.place or (place < NUM_HEXES and not is_friendly(state, counter.nation, place)):
        return False
    if area and not has(state.relations[counter.nation].enters, area):
        return False
    if not is_ground(board, unit):
        return not state.cells[place].flak
    return fits(board, state, unit, place) and has_quarters(board, state, unit, place)


@kernel
def _has_friend_at_hand(board: Board, state: State, unit: int, hex_: int) -> bool:
    """On the hex or beside it, other than the unit itself."""
    counter, friends = state.counters[unit], state.relations[state.counters[unit].nation].friends
    found = state.cells[hex_].units & friends != 0
    for edge in board.hexes[hex_].sides:
        found |= state.cells[edge.to].units & friends != 0 and (
            edge.to != counter.place or state.cells[edge.to].count > 1
        )
    return found


@kernel
def find_lines(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """Reach the hexes of its railway. `came_from` is 1 for those on the way to a friendly unit (15.1.1)."""
    search, nation = scratch.search, int(state.counters[unit].nation)
    begin(search)
    if _may_go_by_rail(board, state, unit):
        reach(search, state.counters[unit].place, 0)
    here = take(search)
    while here >= 0:
        for edge in board.hexes[here].sides:
            if edge.rail and not was_reached(search, edge.to) and _is_clear_track(board, state, nation, edge.to):
                reach(search, edge.to, search.nodes[here].cost + 1)
        here = take(search)
    spreading = False
    for index in range(search.count):
        spreading |= has(state.relations[nation].hostile, board.hexes[search.reached[index]].area)
    for index in range(search.count * spreading):
        scratch.came_from[search.reached[index]] = _has_friend_at_hand(board, state, unit, search.reached[index])
    while spreading:  # back along every path that never comes nearer to the unit
        spreading = False
        for index in range(search.count - 1, -1, -1):
            hex_ = search.reached[index]
            for edge in board.hexes[hex_].sides:
                news = (
                    edge.rail and was_reached(search, edge.to) and scratch.came_from[edge.to] > scratch.came_from[hex_]
                )
                if news and search.nodes[edge.to].cost >= search.nodes[hex_].cost:
                    scratch.came_from[hex_], spreading = 1, True


@kernel
def _is_by_rail(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> bool:
    area = board.hexes[hex_].area
    hostile = has(state.relations[state.counters[unit].nation].hostile, area) and state.areas[area].home
    return was_reached(scratch.search, hex_) and (not hostile or scratch.came_from[hex_] == 1)


@kernel
def _offer_overseas(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    counter = state.counters[unit]
    nation = int(counter.nation)
    starts = waters_of(board, state, nation, counter.place) & count_lifts(board, state, nation)
    waters = spread(board, state, nation, starts)
    for index in range(board.num_ports):
        port = board.ports[index]
        if (
            waters_of(board, state, nation, port) & waters
            and is_haven(board, state, nation, port)
            and _may_arrive(board, state, unit, port)
        ):
            offer_hex(scratch, port)
    if is_ground(board, unit):
        offer_ferries(board, state, scratch, unit)


@kernel
def _may_be_sent(board: Board, state: State, scratch: Scratch, unit: int, lifts: int) -> bool:
    counter, kind = state.counters[unit], board.prints[unit].kind
    if is_air(board, unit):
        return counter.place == AMERICA or FIRST_FRONT <= counter.place < FIRST_TRANSFER
    if kind == Kind.FORT or kind == Kind.PARTISAN or is_garrisoning(board, state, unit):
        return False
    ferry = counter.place == TRANSFER_BOX or counter.place == board.at.suez or counter.place == board.at.basra
    by_sea = _may_go_overseas(board, state, unit) and (ferry or board.hexes[counter.place].waters & lifts != 0)
    if not (by_sea or _may_go_by_rail(board, state, unit)):
        return False
    if kind == Kind.FLAK:
        return counter.place >= NUM_HEXES or has_line(
            board, state, scratch, counter.nation, counter.nation, counter.place, 0
        )
    return is_supplied(board, state, scratch, unit)


@kernel
def offer_travellers(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    nation = lifts = 0
    for roster in (state.troops, state.guns, state.planes):
        for unit in members(roster):
            counter = state.counters[unit]
            if faction_of(state, unit) == faction and not counter.asked and _has_moves_left(board, state, unit):
                offer_option(scratch, Option.DONE)
                if counter.nation != nation and is_port(board, counter.place):
                    nation, lifts = counter.nation, count_lifts(board, state, counter.nation)
                alone = state.cells[counter.place].count == 1 and is_ground(board, unit)
                if (alone or is_new(board, state, scratch, unit)) and _may_be_sent(board, state, scratch, unit, lifts):
                    offer_unit(scratch, unit)


@kernel
def choose_traveller(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        then_for(state, Step.DESTINATION, faction, picked)


STEPS.decision(Step.STRATEGIC_MOVE, offer_travellers, choose_traveller, always_ask=True)
STEPS.words(
    Step.STRATEGIC_MOVE, "A Strategic Move costs 5 MSP (15.1).", unit="Send {picked}", done="Make no more of them"
)


@kernel
def offer_journeys(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    if is_air(board, unit):
        for front in range(NUM_FRONTS):
            if front != front_of(state, unit) or state.counters[unit].place == AMERICA:
                offer_hex(scratch, FIRST_TRANSFER + front)
        return
    offer_option(scratch, Option.STAY)
    find_lines(board, state, scratch, unit)
    for index in range(scratch.search.count):
        hex_ = scratch.search.reached[index]
        if _is_by_rail(board, state, scratch, unit, hex_) and _may_arrive(board, state, unit, hex_):
            offer_hex(scratch, hex_)
    if _may_go_overseas(board, state, unit):
        _offer_overseas(board, state, scratch, unit)


@kernel
def _is_ferry(board: Board, state: State, origin: int, place: int) -> bool:
    other = origin + place - TRANSFER_BOX
    linked = (origin == TRANSFER_BOX or place == TRANSFER_BOX) and (other == board.at.suez or other == board.at.basra)
    return linked and not state.notes.ferried


@kernel
def travel(board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int, hex_: int) -> None:
    """It goes by rail if it can, which is safe."""
    counter = state.counters[unit]
    counter.asked, payer = True, purse_of(state, counter.nation)
    if action == Option.STAY:
        return
    pay(state, payer, FARE)
    if is_ground(board, unit):
        note_departure(state, unit)
    state.nations[payer].strategic_moves += 1
    find_lines(board, state, scratch, unit)
    ferry = is_ground(board, unit) and _is_ferry(board, state, counter.place, hex_)
    state.notes.ferried |= ferry
    if is_air(board, unit):
        counter.shown, counter.field = True, NOWHERE
        put(board, state, scratch, unit, hex_, Cause.STRATEGIC_MOVE)
    elif ferry or _is_by_rail(board, state, scratch, unit, hex_):
        counter.landed = False
        enter(board, state, scratch, unit, hex_, Cause.STRATEGIC_MOVE)
        then(state, Step.UPKEEP, faction)
    else:
        open_convoy(state, Errand.STRATEGIC_MOVE, unit, hex_, NOWHERE)


STEPS.decision(Step.DESTINATION, offer_journeys, travel, once=True, about_unit=True)
STEPS.words(Step.DESTINATION, "Choose where {unit} goes (15.1).", hex="Go to {picked}", stay="Stay, and pay nothing")
