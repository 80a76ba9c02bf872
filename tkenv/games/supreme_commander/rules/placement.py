"""Where a counter that waits may be placed (10.2.1, 16.1.1, 17.3, 17.5, 19.0)."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel, large_kernel
from tkenv.jit.records import NONE

from .board import Board, distance, has, is_air, is_corps, is_decoy, is_ground, is_naval
from .harbours import has_berth, is_haven
from .lands import (
    BRITAIN,
    BULGARIA,
    EASTERN_POLAND,
    FINLAND,
    FRANCE,
    GERMANY,
    HUNGARY,
    MAINLAND_FRANCE,
    NORTH_AFRICA,
    SOUTHERN_FRANCE,
    SYRIA,
    USA,
    USSR,
    VICHY,
)
from .nations import is_friendly, is_home
from .numbering import AMERICA, FIRST_FRONT, NOWHERE, NUM_HEXES, POOL, SIBERIA, TRANSFER_BOX
from .pieces import call_up, eliminate, enter, put, turn_over
from .stacking import fits, has_quarters
from .state import Scratch, State
from .steps import STEPS, add_spot, offer_option, offer_spots
from .supply import is_supplied
from .terms import FIRST_PLACE, Band, Cause, Kind, Option, Posting, Step
from .waters import waters_of

EVERYWHERE, MOST_STATIC = NUM_HEXES, 12


@kernel
def has_room(board: Board, state: State, unit: int, place: int) -> bool:
    cell = state.cells[place]
    if is_naval(board, unit):
        return board.hexes[place].waters != 0 and has_berth(board, state, unit, place)
    if board.prints[unit].kind == Kind.FLAK:
        return not cell.flak and is_friendly(state, state.counters[unit].nation, place)
    second_fort = cell.fort and board.prints[unit].kind == Kind.FORT
    return not second_fort and fits(board, state, unit, place) and has_quarters(board, state, unit, place)


@kernel
def _add_cities(board: Board, state: State, scratch: Scratch, unit: int, areas: int, held: bool, most: int) -> None:
    for index in range(board.num_cities):
        hex_ = board.cities[index].hex
        if (
            has(areas & board.in_play, board.hexes[hex_].area)
            and scratch.spots.count < most
            and (not held or is_friendly(state, state.counters[unit].nation, hex_))
            and has_room(board, state, unit, hex_)
        ):
            add_spot(scratch, hex_)


@kernel
def _add_fronts(board: Board, state: State, scratch: Scratch, nation: int) -> None:
    fronts = 0
    for index in range(board.num_cities):
        hex_ = board.cities[index].hex
        if (
            is_home(board, state, nation, hex_)
            and is_friendly(state, nation, hex_)
            and not has(fronts, board.hexes[hex_].front)
        ):
            fronts |= 1 << board.hexes[hex_].front
            add_spot(scratch, FIRST_FRONT + board.hexes[hex_].front)


@kernel
def _add_if_room(board: Board, state: State, scratch: Scratch, unit: int, place: int) -> None:
    held = place >= NUM_HEXES or is_friendly(state, state.counters[unit].nation, place)
    if held and place != NOWHERE and has_room(board, state, unit, place):
        add_spot(scratch, place)


@kernel
def _add_new_places(board: Board, state: State, scratch: Scratch, unit: int, most: int) -> None:
    """A Major Power's corps may appear in a home city that the enemy has left empty."""
    nation, band = int(state.counters[unit].nation), board.prints[unit].band
    if band == Band.FREE_FRENCH and nation != FRANCE:
        _add_cities(board, state, scratch, unit, 1 << BRITAIN | MAINLAND_FRANCE, True, most)
    elif nation == USA or band == Band.CANADIAN:
        add_spot(scratch, AMERICA)
    elif band == Band.OVERSEAS:
        _add_if_room(board, state, scratch, unit, TRANSFER_BOX)
    elif is_air(board, unit):
        _add_fronts(board, state, scratch, nation)
    elif nation == VICHY:
        _add_if_room(board, state, scratch, unit, board.at.lyon)
        _add_if_room(board, state, scratch, unit, board.at.marseille)
    else:
        own_purse = state.nations[nation].has_purse
        _add_cities(
            board, state, scratch, unit, state.relations[nation].homes, not (own_purse and is_corps(board, unit)), most
        )
        if nation == USSR and is_corps(board, unit):
            add_spot(scratch, SIBERIA)
        for hq in members(state.troops):
            hex_ = state.counters[hq].place
            if board.prints[hq].kind == Kind.HQ and state.counters[hq].nation == nation and scratch.spots.count < most:
                outside = board.hexes[hex_].city == NONE and is_home(board, state, nation, hex_)
                if outside and not is_naval(board, unit) and is_supplied(board, state, scratch, hq):
                    _add_if_room(board, state, scratch, unit, hex_)


@kernel
def _add_musters(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """In or beside a city, one to a hex. Three nations muster around their capitals (17.2, 17.4, 17.6)."""
    nation = int(state.counters[unit].nation)
    central = nation == BULGARIA or nation == FINLAND or nation == HUNGARY
    for hex_ in range(NUM_HEXES):
        if is_home(board, state, nation, hex_) and state.cells[hex_].units == 0:
            near = distance(board, hex_, board.capitals[nation]) <= 1 or (
                not central and board.hexes[hex_].city != NONE
            )
            for edge in board.hexes[hex_].sides:
                near |= not central and board.hexes[edge.to].city != NONE and is_home(board, state, nation, edge.to)
            if near:
                add_spot(scratch, hex_)


@kernel
def _add_site(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    site = board.sites[state.counters[unit].site - 1]
    for place in range(NOWHERE):
        if site.places[place] and is_air(board, unit) == (place >= FIRST_FRONT):
            cell, solitary = state.cells[place], site.alone and is_ground(board, unit)
            shared = solitary and board.prints[unit].kind != Kind.FORT and cell.count > cell.fort
            if is_air(board, unit) or (has_room(board, state, unit, place) and not shared):
                add_spot(scratch, place)


@kernel
def _add_nearest(board: Board, state: State, scratch: Scratch, unit: int, areas: int) -> None:
    """To the hex that it was taken from."""
    counter, least = state.counters[unit], NUM_HEXES
    for hex_ in range(NUM_HEXES):
        away = distance(board, hex_, counter.aim)
        if (
            away <= least
            and has(areas, board.hexes[hex_].area)
            and is_friendly(state, counter.nation, hex_)
            and has_room(board, state, unit, hex_)
        ):
            scratch.spots.count, least = scratch.spots.count * (away == least), away
            add_spot(scratch, hex_)


@kernel
def _add_vichy(board: Board, state: State, scratch: Scratch, unit: int, posting: int) -> None:
    areas = (
        NORTH_AFRICA * (posting == Posting.VICHY or posting == Posting.NORTH_AFRICA)
        | (posting == Posting.SYRIA) << SYRIA
    )
    areas |= (posting == Posting.VICHY or posting == Posting.VICHY_FRANCE) << SOUTHERN_FRANCE
    for hex_ in range(NUM_HEXES):
        if has(areas, board.hexes[hex_].area) or (posting == Posting.VICHY and hex_ == board.at.beirut):
            _add_if_room(board, state, scratch, unit, hex_)


@large_kernel
def find_places(board: Board, state: State, scratch: Scratch, unit: int, posting: int, most: int) -> None:
    """List them in `scratch.spots`. It may stop once it has `most`."""
    nation, scratch.spots.count = int(state.counters[unit].nation), 0
    ours = state.relations[nation]
    if posting == Posting.SET_UP:
        _add_site(board, state, scratch, unit)
    elif posting == Posting.AS_BOUGHT or is_air(board, unit):
        _add_new_places(board, state, scratch, unit, most)
    elif posting == Posting.MUSTER:
        _add_musters(board, state, scratch, unit)
    elif posting == Posting.HOME_CITY or posting == Posting.BRITAIN:
        _add_cities(
            board, state, scratch, unit, ours.homes if posting == Posting.HOME_CITY else 1 << BRITAIN, True, most
        )
    elif posting == Posting.ANY_CITY or posting == Posting.ANY_PORT:
        _add_cities(board, state, scratch, unit, ours.enters, True, most)
        if nation == USA:
            add_spot(scratch, AMERICA)
    elif posting == Posting.EVACUATION:
        for index in range(board.num_ports):
            port = board.ports[index]
            if (
                waters_of(board, state, nation, port) & state.notes.escape
                and has(ours.enters | 1, board.hexes[port].area)
                and is_haven(board, state, nation, port)
            ):
                _add_if_room(board, state, scratch, unit, port)
    elif posting < Posting.BRITAIN:
        _add_vichy(board, state, scratch, unit, posting)
    else:
        areas = state.relations[GERMANY].homes if posting == Posting.GERMANY else ours.enters
        _add_nearest(board, state, scratch, unit, areas & ~((posting == Posting.WEST_OF_THE_LINE) << EASTERN_POLAND))


@kernel
def _spare_army(board: Board, state: State, unit: int) -> int:
    """The weakest infantry army of its Force Pool, if another corps of its group waits to go into it (19.2)."""
    counter, army, partner = state.counters[unit], NONE, False
    for other in members(state.waiting):
        partner |= other != unit and state.counters[other].site == counter.site and board.prints[other].digs_in
    for other in members(state.pools[counter.nation]):
        if partner and board.prints[other].kind == Kind.INFANTRY_ARMY:
            army = other if army == NONE or board.prints[other].strengths[0] < board.prints[army].strengths[0] else army
    return army


@kernel
def offer_places(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    counter, statics = state.counters[unit], 0
    find_places(board, state, scratch, unit, counter.posting, EVERYWHERE)
    offer_spots(scratch)
    if scratch.spots.count == 0:
        offer_option(scratch, Option.DONE)
    elif counter.posting == Posting.SET_UP and board.sites[counter.site - 1].in_steps:
        for other in members(state.troops):
            statics += (
                board.prints[other].digs_in
                and state.counters[other].face
                and state.counters[other].nation == counter.nation
            )
        if board.prints[unit].digs_in and counter.face == 0 and statics < MOST_STATIC:
            offer_option(scratch, Option.DIG_IN)
        if board.prints[unit].digs_in and counter.face == 0 and _spare_army(board, state, unit) != NONE:
            offer_option(scratch, Option.MERGE)


@kernel
def _merge(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    army, site, left = _spare_army(board, state, unit), state.counters[unit].site, 2
    for other in members(state.waiting, unit):
        if left and state.counters[other].site == site and board.prints[other].digs_in:
            put(board, state, scratch, other, POOL, Cause.DISPLAY)
            left -= 1
    state.counters[army].face = 1
    call_up(board, state, scratch, army, Posting.SET_UP, Cause.DISPLAY)
    state.counters[army].site = site


@kernel
def place(board: Board, state: State, scratch: Scratch, unit: int, action: int, hex_: int) -> None:
    """A counter with nowhere to go is lost, or if it is new stays in its Force Pool."""
    counter = state.counters[unit]
    posting = int(counter.posting)
    if action == Option.DIG_IN:
        turn_over(board, state, scratch, unit, 1, Cause.DISPLAY)
    elif action == Option.MERGE:
        _merge(board, state, scratch, unit)
    elif action < FIRST_PLACE and (
        is_decoy(board, unit) or posting == Posting.EVACUATION or posting >= Posting.GERMANY
    ):
        eliminate(board, state, scratch, unit, Cause.LOSS)
    elif action < FIRST_PLACE:
        put(board, state, scratch, unit, POOL, Cause.DISPLAY)
    else:
        counter.posting, counter.site, counter.aim = 0, 0, NOWHERE
        moved = posting == Posting.EVACUATION or posting >= Posting.GERMANY
        enter(board, state, scratch, unit, hex_, Cause.DISPLACEMENT if moved else Cause.ARRIVAL)


STEPS.decision(Step.PLACE, offer_places, place, once=True, about_unit=True)
STEPS.words(
    Step.PLACE,
    "Place {unit} (10.2.1).",
    hex="Place it in {picked}",
    dig_in="Make it a static corps",
    merge="Make it and another corps into a reduced army",
)
