"""What goes to sea in the Movement Phase: transports, invasions, rescues, and ships on their own (12.2 to 12.4)."""

from tkenv.engine.agenda import pop, push
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has, is_ground, is_port, look_up
from .convoys import is_idle_fleet, may_fetch, may_go_by_sea, may_land_on, open_convoy, rounds_the_cape, starting_waters
from .harbours import has_berth, is_haven
from .lands import ITALY
from .nations import faction_of, is_asleep, is_friendly
from .numbering import ATLANTIC, FIRST_SEA, NOWHERE, NUM_HEXES, WESTERN_MED
from .pieces import SHIPS_TO_A_HEX, eliminate, is_mobile, put, reveal
from .stacking import fits
from .state import Scratch, State, stack
from .steps import ON_MAP, STEPS, add_spot, is_new, offer_option, offer_spots, offer_unit, then_for
from .terms import CLEAR, DIE, PLAIN, WATER, Cause, Errand, Kind, Option, Status, Step
from .waters import NORTHERN_SEAS, spread, waters_of

ALL = NUM_HEXES  # as the most spots to find


@kernel
def _is_closed_by_weather(board: Board, state: State, waters: int) -> bool:
    return board.days[state.turn].weather != CLEAR and waters & ~NORTHERN_SEAS == 0


@kernel
def _may_board_here(board: Board, state: State, unit: int) -> bool:
    """In a port, or on a clear coast (12.4.1). Italy at peace ships only by Strategic Movement (17.7)."""
    counter = state.counters[unit]
    site = board.hexes[counter.place]
    if counter.nation == ITALY and state.nations[ITALY].status == Status.INACTIVE:
        return False
    beach = site.terrain == PLAIN and site.shore != 0 and is_mobile(board, state, unit)
    return is_port(board, counter.place) or (beach and not _is_closed_by_weather(board, state, site.shore))


@kernel
def _has_carrier(board: Board, state: State, unit: int, port: int) -> bool:
    """A fleet that could take it there, and would then have a berth: its own, or one in that port."""
    origin = state.counters[unit].place
    for ship in members(state.ships):
        if is_idle_fleet(board, state, faction_of(state, unit), ship):
            returns = state.counters[ship].place == origin and not rounds_the_cape(board, origin, port)
            if (returns or has_berth(board, state, ship, port)) and may_fetch(board, state, ship, unit):
                return True
    return False


@kernel
def find_ports(board: Board, state: State, scratch: Scratch, unit: int, most: int) -> None:
    """Those to which some fleet could carry it."""
    counter, scratch.spots.count = state.counters[unit], 0
    waters = spread(board, state, counter.nation, starting_waters(board, state, counter.nation, counter.place))
    for index in range(board.num_ports):
        port = board.ports[index]
        if (
            port != counter.place
            and waters_of(board, state, counter.nation, port) & waters
            and has(state.relations[counter.nation].enters | 1, board.hexes[port].area)
            and is_haven(board, state, counter.nation, port)
            and fits(board, state, unit, port)
            and _has_carrier(board, state, unit, port)
        ):
            add_spot(scratch, port)
            if scratch.spots.count >= most:
                return


@kernel
def _is_approach(board: Board, state: State, unit: int, waters: int, sea: int, target: int) -> bool:
    """Whether the corps could wait in that sea hex. An enemy is attacked from one hex alone."""
    ours, site = state.relations[state.counters[unit].nation], board.hexes[sea]
    if site.terrain != WATER or not site.waters & waters or state.cells[sea].ships >= SHIPS_TO_A_HEX:
        return False
    held = state.cells[target].units & ours.foes != 0
    if _is_closed_by_weather(board, state, site.waters) and (held or board.hexes[target].city == NONE):
        return False
    for other in stack(state, sea):
        if faction_of(state, other) != faction_of(state, unit):
            return False
        if is_ground(board, other) and state.counters[other].aim != target:
            return False
    for edge in board.hexes[target].sides:
        if held and edge.to != sea and board.hexes[edge.to].terrain == WATER:
            for other in stack(state, edge.to):
                if state.counters[other].aim == target:
                    return False
    return True


@kernel
def _sailable(board: Board, state: State, unit: int) -> int:
    counter = state.counters[unit]
    return spread(board, state, counter.nation, waters_of(board, state, counter.nation, counter.place))


@kernel
def find_beaches(board: Board, state: State, scratch: Scratch, unit: int, most: int) -> None:
    counter, ours, carried = state.counters[unit], state.relations[state.counters[unit].nation], False
    scratch.spots.count, waters = 0, _sailable(board, state, unit)
    for ship in stack(state, counter.place):
        carried |= is_idle_fleet(board, state, faction_of(state, unit), ship) and may_fetch(board, state, ship, unit)
    for index in range(board.num_shores if carried and ours.foes else 0):
        hex_ = board.shores[index]
        site, cell = board.hexes[hex_], state.cells[hex_]
        if site.shore & waters and has(ours.enters, site.area) and may_land_on(board, state, unit, hex_):
            capital = (
                site.city != NONE and board.cities[site.city].capital and not is_friendly(state, counter.nation, hex_)
            )
            room = cell.units & ours.foes != 0 or fits(board, state, unit, hex_)
            if room and not capital and not cell.zones & ours.shuns and hex_ != counter.place:
                for edge in site.sides:
                    if _is_approach(board, state, unit, waters, edge.to, hex_):
                        add_spot(scratch, hex_)
                        break
                if scratch.spots.count >= most:
                    return


@kernel
def _may_run_gibraltar(board: Board, state: State, ship: int, waters: int) -> bool:
    """12.3.1"""
    return board.prints[ship].kind == Kind.SUBMARINE_FLEET and has(waters, ATLANTIC) and not has(waters, WESTERN_MED)


@kernel
def find_voyages(board: Board, state: State, scratch: Scratch, ship: int, most: int) -> None:
    """For a ship on its own: ports, and sea hexes from which it would supply a landing (12.4)."""
    counter, waters = state.counters[ship], _sailable(board, state, ship)
    scratch.spots.count = 0
    for unit in members(state.troops):
        if state.counters[unit].landed and board.prints[ship].kind == Kind.SURFACE_FLEET:
            for edge in board.hexes[state.counters[unit].place].sides:
                sea, friend = (
                    board.hexes[edge.to],
                    has(state.relations[counter.nation].friends, state.counters[unit].nation),
                )
                if (
                    friend
                    and sea.terrain == WATER
                    and sea.waters & waters
                    and state.cells[edge.to].ships < SHIPS_TO_A_HEX
                ):
                    add_spot(scratch, edge.to)
    if _may_run_gibraltar(board, state, ship, waters):
        waters |= 3 << WESTERN_MED
    for index in range(board.num_ports):
        port = board.ports[index]
        if (
            port != counter.place
            and waters_of(board, state, counter.nation, port) & waters
            and scratch.spots.count < most
            and has_berth(board, state, ship, port)
        ):
            add_spot(scratch, port)


@kernel
def offer_shipping(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    has_fleet = False
    for ship in members(state.ships):
        counter = state.counters[ship]
        idle = counter.place < FIRST_SEA and not (counter.shown or is_asleep(state, counter.nation))
        if idle and faction_of(state, ship) == faction:
            offer_option(scratch, Option.DONE)
            has_fleet |= board.prints[ship].kind == Kind.SURFACE_FLEET
            if is_new(board, state, scratch, ship):
                find_voyages(board, state, scratch, ship, 1)
                if scratch.spots.count:
                    offer_unit(scratch, ship)
    for unit in members(state.troops):
        if (
            has_fleet
            and may_go_by_sea(board, state, faction, unit)
            and _may_board_here(board, state, unit)
            and is_new(board, state, scratch, unit)
        ):
            find_ports(board, state, scratch, unit, 1)
            if scratch.spots.count == 0:
                find_beaches(board, state, scratch, unit, 1)
            if scratch.spots.count:
                offer_unit(scratch, unit)


@kernel
def choose_cargo(board: Board, state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        then_for(state, Step.EMBARK if is_ground(board, picked) else Step.SAIL, faction, picked)


STEPS.decision(Step.SHIPPING, offer_shipping, choose_cargo, always_ask=True)
STEPS.words(
    Step.SHIPPING,
    "Choose a corps to go by sea, or a ship to move alone (12.2).",
    unit="Send {picked}",
    done="Send no more",
)


@kernel
def offer_destinations(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    find_ports(board, state, scratch, unit, ALL)
    offer_spots(scratch)
    find_beaches(board, state, scratch, unit, 1)
    if scratch.spots.count:
        offer_option(scratch, Option.INVADE)


@kernel
def embark(state: State, faction: int, unit: int, action: int, hex_: int) -> None:
    if action == Option.INVADE:
        then_for(state, Step.BEACH, faction, unit)
    else:
        open_convoy(state, Errand.TRANSPORT, unit, hex_, NOWHERE)


STEPS.decision(Step.EMBARK, offer_destinations, embark, once=True, about_unit=True)
STEPS.words(Step.EMBARK, "Choose where {unit} sails (12.2).", hex="Sail to {picked}", invade="Invade a coast")


@kernel
def offer_beaches(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    find_beaches(board, state, scratch, unit, ALL)
    offer_spots(scratch)


@kernel
def choose_beach(state: State, faction: int, unit: int, hex_: int) -> None:
    push(state.agenda, Step.OFFSHORE, faction, unit, hex_, 0, 0)


@kernel
def offer_approaches(board: Board, state: State, scratch: Scratch, unit: int, place: int) -> None:
    scratch.spots.count = 0
    for edge in board.hexes[place].sides:
        if _is_approach(board, state, unit, _sailable(board, state, unit), edge.to, place):
            add_spot(scratch, edge.to)
    offer_spots(scratch)


@kernel
def invade(state: State, unit: int, place: int, hex_: int) -> None:
    open_convoy(state, Errand.INVASION, unit, place, hex_)


STEPS.decision(Step.BEACH, offer_beaches, choose_beach, once=True, about_unit=True)
STEPS.words(Step.BEACH, "Choose the hex that {unit} invades (12.4).", hex="Go ashore at {picked}")
STEPS.decision(Step.OFFSHORE, offer_approaches, invade, once=True, about_unit=True, places=ON_MAP)
STEPS.words(Step.OFFSHORE, "Choose the sea hex from which {place} is invaded (12.4).", hex="Come from {picked}")


@kernel
def offer_voyages(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    find_voyages(board, state, scratch, unit, ALL)
    offer_spots(scratch)


@kernel
def sail(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> None:
    runs = not waters_of(board, state, state.counters[unit].nation, hex_) & _sailable(board, state, unit)
    reveal(board, state, scratch, unit)
    if runs:
        die = roll(state.dice, DIE)
        note(scratch.log, Cause.CONVOY, 1, WESTERN_MED, NONE, die, look_up(board.charts.convoys, 1, die))
        if look_up(board.charts.convoys, 1, die):
            eliminate(board, state, scratch, unit, Cause.LOSS)
            return
    put(board, state, scratch, unit, hex_, Cause.VOYAGE)


STEPS.decision(Step.SAIL, offer_voyages, sail, once=True, about_unit=True)
STEPS.words(Step.SAIL, "Choose where {unit} sails (12.3).", hex="Sail to {picked}")
