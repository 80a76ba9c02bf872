"""The Actions of air and naval units (6.2, 6.4), and their displacement (4.2.3.7)."""

from tkenv.hexmap.search import begin, reach
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has, is_air
from .bombing import may_bomb
from .cities import touch
from .flight import STRIKE_RANGE, can_fly_to, spread
from .home_defense import duties_of, is_frozen, keeps
from .invasions import surprise_in
from .lands import USSR
from .missions import find_convoys, open_mission, sail_with
from .numbering import CENTRAL_RUSSIA, ELIMINATED, NUM_HEXES
from .pieces import add_sorties, allowance, has_room, in_ezoc, is_barred, put, take_out
from .raids import strike
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_if_alone, offer_option, offer_unit, then
from .supply_lines import can_trace, open_net
from .terms import FIRST_COUNTER, Cause, Errand, Kind, Option, Step
from .territory import at_war, faction_of, may_end, may_enter
from .transit import pass_through
from .waters import chart_seas, connected, haven, least, may_berth, measure_away, num_havens, watched_waters, water_at


@kernel
def is_airfield(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether an air unit may end a move in the hex, if it can be supplied there (4.2.2, 4.2.2.1)."""
    faction, cell = faction_of(board, state, unit), state.cells[hex_]
    if not (board.hexes[hex_].rail or cell.city == faction) or is_barred(board, state, faction, hex_):
        return False
    exposed = in_ezoc(state, faction, hex_) and not (cell.works | cell.army | cell.craft)
    return not exposed and has_room(board, state, unit, hex_) and may_end(board, state, unit, hex_)


@kernel
def offer_airfields(board: Board, state: State, scratch: Scratch, unit: int, duties: int) -> None:
    search, nation, origin = scratch.flight, board.prints[unit].nation, state.counters[unit].place
    points, crossing = allowance(board, state, unit), board.charts.russia_cost
    begin(search)
    reach(search, origin, 0)
    for index in range(board.num_exits if origin == CENTRAL_RUSSIA else 0):
        if may_enter(board, state, unit, board.exits[index]):
            reach(search, board.exits[index], crossing)
    spread(board, state, search, nation, points)
    open_net(scratch.net)
    for index in range(1, search.count):
        hex_ = search.reached[index]
        if (
            is_airfield(board, state, unit, hex_)
            and keeps(board, state, unit, duties, hex_)
            and can_trace(board, state, scratch, unit, hex_)
        ):
            offer_hex(scratch, hex_)
    for index in range(search.count if nation == USSR and origin != CENTRAL_RUSSIA else 0):
        hex_ = search.reached[index]
        if board.hexes[hex_].east_edge and search.nodes[hex_].cost + crossing <= points:
            offer_hex(scratch, CENTRAL_RUSSIA)


@kernel
def may_embark(board: Board, state: State, scratch: Scratch, unit: int, duties: int) -> bool:
    """A unit that Home Defense needs may not run the risk of being interdicted (10.3.1)."""
    if not find_convoys(board, state, scratch, unit, False, False):
        return False
    return duties == 0 or watched_waters(board, state, scratch.seas, faction_of(board, state, unit)) == 0


@kernel
def embark(state: State, errand: int, unit: int) -> None:
    open_mission(state, errand, NONE, unit)
    then(state, Step.CHOOSE_CONVOY, state.phasing, unit)


@kernel
def _is_quarry(board: Board, state: State, unit: int, other: int) -> bool:
    if state.counters[other].place >= NUM_HEXES or not may_enter(board, state, unit, state.counters[other].place):
        return False
    return at_war(state, faction_of(board, state, unit), faction_of(board, state, other))


@kernel
def offer_air_actions(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    place, free = state.counters[unit].place, not is_frozen(board, state, unit)
    offer_option(scratch, Option.DONE)
    if free and (place < NUM_HEXES or place == CENTRAL_RUSSIA):
        offer_option(scratch, Option.REBASE)
    if free and may_embark(board, state, scratch, unit, duties_of(board, state, unit)):
        offer_option(scratch, Option.EMBARK)
    if may_bomb(board, state, unit):
        offer_option(scratch, Option.BOMB)
    for index in range(board.num_craft):
        other = board.craft[index]
        if _is_quarry(board, state, unit, other) and can_fly_to(
            board, state, scratch, unit, state.counters[other].place, STRIKE_RANGE
        ):
            offer_unit(scratch, other)


@kernel
def act(board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int, picked: int) -> None:
    if action >= FIRST_COUNTER:
        strike(board, state, unit, picked)
    elif action == Option.DONE:
        state.counters[unit].acted = True
    elif action == Option.EMBARK:
        embark(state, Errand.REBASE, unit)
    elif is_air(board, unit):
        then(state, Step.BOMB if action == Option.BOMB else Step.REBASE, faction, unit)
    else:
        open_mission(state, Errand.REBASE, unit, NONE)
        sail_with(board, state, scratch, unit, state.counters[unit].place)


STEPS.decision(Step.AIR_ACTION, offer_air_actions, act, once=True, about_unit=True)
STEPS.words(
    Step.AIR_ACTION,
    "Choose an Action for {unit} at {at} (6.2).",
    done="Stand down for this phase",
    rebase="Fly to another base",
    embark="Go by sea",
    bomb="Bomb a German factory",
    unit="Strike {picked}",
)


@kernel
def offer_bases(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    offer_airfields(board, state, scratch, unit, duties_of(board, state, unit))
    offer_option(scratch, Option.STAY)


@kernel
def _move(board: Board, state: State, scratch: Scratch, unit: int, place: int, cause: int) -> None:
    if is_air(board, unit):
        pass_through(board, state, scratch, unit, place, False)
    put(board, state, scratch, unit, place, cause)
    add_sorties(state, scratch, unit, 1)
    touch(board, state, faction_of(board, state, unit), place)


@kernel
def rebase(board: Board, state: State, scratch: Scratch, unit: int, action: int, hex_: int) -> None:
    if action == Option.STAY:
        state.counters[unit].acted = True
    else:
        _move(board, state, scratch, unit, hex_, Cause.REBASE)


STEPS.decision(Step.REBASE, offer_bases, rebase, once=True, about_unit=True)
STEPS.words(
    Step.REBASE, "Choose a new base for {unit} (6.2.1).", stay="Stand down for this phase", hex="Fly to {picked}"
)


@kernel
def _find_ports(board: Board, state: State, scratch: Scratch, ship: int, offering: bool) -> bool:
    """Offer the other ports to which a ship could move; or else only say whether there is one."""
    origin, points = state.counters[ship].place, allowance(board, state, ship)
    chart_seas(board, state, scratch.seas, board.prints[ship].nation, False)
    measure_away(board, scratch.seas, water_at(origin), origin)
    for number in range(num_havens(board)):
        place = haven(board, state, number)
        if (
            place != origin
            and least(scratch.seas.away, board.hexes[place].waters) <= points
            and may_berth(board, state, ship, place)
        ):
            if not offering:
                return True
            offer_hex(scratch, place)
    return False


@kernel
def offer_naval_actions(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    offer_option(scratch, Option.DONE)
    if _find_ports(board, state, scratch, unit, False) and not is_frozen(board, state, unit):
        offer_option(scratch, Option.REBASE)
    if board.prints[unit].kind == Kind.CARRIER and state.placed:
        reached, surprised = connected(scratch.seas, board.hexes[state.counters[unit].place].waters), 0
        for water in range(board.num_waters):
            surprised |= (has(reached, water) and surprise_in(board, state, water, False) != NONE) << water
        for index in range(board.num_craft):
            other = board.craft[index]
            if _is_quarry(board, state, unit, other) and board.hexes[state.counters[other].place].waters & surprised:
                offer_unit(scratch, other)


STEPS.decision(Step.NAVAL_ACTION, offer_naval_actions, act, once=True, about_unit=True)
STEPS.words(
    Step.NAVAL_ACTION,
    "Choose an Action for {unit} at {at} (6.4).",
    done="Stand down for this phase",
    rebase="Sail to another port",
    unit="Strike {picked}",
)


@kernel
def offer_escapes(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    if is_air(board, unit):
        offer_airfields(board, state, scratch, unit, 0)
    else:
        _find_ports(board, state, scratch, unit, True)
    offer_if_alone(scratch, Option.NO_ROOM)


@kernel
def displace(board: Board, state: State, scratch: Scratch, unit: int, action: int, hex_: int) -> None:
    if action == Option.NO_ROOM:
        take_out(board, state, scratch, unit, ELIMINATED, Cause.LOSS)
    else:
        _move(board, state, scratch, unit, hex_, Cause.DISPLACEMENT)


STEPS.decision(Step.DISPLACE, offer_escapes, displace, once=True, about_unit=True)
STEPS.words(Step.DISPLACE, "The enemy has entered {at}, so {unit} must leave (4.2.3.7).", hex="Escape to {picked}")
