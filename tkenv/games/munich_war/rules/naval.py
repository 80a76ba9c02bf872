"""Naval transport, amphibious assault and supply (18), with the options of 23.3 and 23.4."""

from tkenv.engine.actions import offer
from tkenv.engine.agenda import Frame, push
from tkenv.engine.dice import roll
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board
from .numbering import AVAILABLE, EDGE, ELIMINATED, NUM_HEXES
from .pieces import is_mobile, reduce, send
from .politics import intrude
from .stacking import FULL, bulk_of, has_other_nation
from .state import Scratch, State
from .steps import STEPS, offer_hex
from .terms import ALPINE, AXIS, Cause, Kind, Option, Status, Step, Terrain
from .territory import controller, is_barred, is_neutral, is_open_to, serves, side_of, tread
from .tracing import friendly_seas


@kernel
def _transport_for(board: Board, state: State, unit: int) -> int:
    """An unused marker, or one that has sailed from the unit's hex with room to spare; or NONE."""
    land = board.lands[board.prints[unit].nation]
    for marker in range(land.first_counter, land.end_counter if land.seas else 0):
        counter = state.counters[marker]
        if board.prints[marker].kind == Kind.TRANSPORT:
            shares = counter.aim == state.counters[unit].place and counter.load + bulk_of(board, unit) <= FULL
            if counter.place == AVAILABLE or (counter.place < NUM_HEXES and shares):
                return marker
    return NONE


@kernel
def _is_on_our_sea(board: Board, state: State, nation: int, hex_: int) -> bool:
    site = board.hexes[hex_]
    if site.seas & friendly_seas(board, state, nation):
        return True
    western = board.options.naval_moves and (nation == board.britain or nation == board.france)
    if not western or site.seas == 0 or site.country != board.romania or is_neutral(board, state, hex_):
        return False
    return (
        board.italy == NONE
        or state.countries[board.italy].status != Status.BELLIGERENT
        or (state.countries[board.italy].side != AXIS)
    )


@kernel
def _is_harbour(board: Board, state: State, hex_: int) -> bool:
    return board.hexes[hex_].port and not state.cells[hex_].terror


@kernel
def _is_home_edge(board: Board, nation: int, hex_: int) -> bool:
    """23.4."""
    country, western = board.hexes[hex_].country, nation == board.britain or nation == board.france
    home = (country == board.britain or country == board.france) if western else country == nation == board.italy
    return board.options.naval_moves and board.hexes[hex_].on_edge and home


@kernel
def _is_evacuation(board: Board, state: State, unit: int) -> bool:
    return not board.prints[unit].marines and not _is_harbour(board, state, state.counters[unit].place)


@kernel
def is_beach(board: Board, state: State, side: int, hex_: int, direction: int) -> bool:
    """Whether marines could lie off that side of a hex."""
    to = board.hexes[hex_].sides[direction].to
    return board.hexes[to].terrain == Terrain.SEA and board.hexes[to].seas != 0 and state.cells[to].top == NONE


@kernel
def _may_land(board: Board, state: State, unit: int, hex_: int) -> bool:
    model, site, side = board.prints[unit], board.hexes[hex_], side_of(board, state, unit)
    if site.terrain <= Terrain.SEA or hex_ == state.counters[unit].place:
        return False
    if (site.terrain == Terrain.MOUNTAIN and model.gait != ALPINE) or not is_open_to(
        board, state, model.nation, hex_, True
    ):
        return False
    on_sea = _is_on_our_sea(board, state, model.nation, hex_)
    if is_barred(state, side, hex_):
        for direction in range(DIRECTIONS if model.marines and on_sea else 0):
            if is_beach(board, state, side, hex_, direction):
                return True
        return False
    if has_other_nation(board, state, hex_, model.nation):
        return False
    if _is_evacuation(board, state, unit):
        return on_sea and _is_harbour(board, state, hex_) and controller(state, hex_) == side
    return (on_sea and (model.marines or _is_harbour(board, state, hex_))) or _is_home_edge(board, model.nation, hex_)


@kernel
def offer_voyages(board: Board, state: State, scratch: Scratch, unit: int, listing: bool = True) -> bool:
    """Whether the unit can sail. `listing` offers the hexes."""
    start, found = state.counters[unit].place, False
    if board.hexes[start].seas == 0 or not _is_on_our_sea(board, state, board.prints[unit].nation, start):
        return False
    marker = _transport_for(board, state, unit)
    if marker == NONE or (_is_evacuation(board, state, unit) and not board.options.naval_evacuation):
        return False
    bound_for = state.counters[marker].place
    for hex_ in range(NUM_HEXES):
        coast = board.hexes[hex_].seas != 0 or board.hexes[hex_].on_edge
        if coast and (bound_for == AVAILABLE or bound_for == hex_) and _may_land(board, state, unit, hex_):
            found = True
            if not listing:
                break
            offer_hex(scratch, hex_)
    return found


@kernel
def sail(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> None:
    side, counter, marker = side_of(board, state, unit), state.counters[unit], _transport_for(board, state, unit)
    model, evacuates = board.prints[unit], _is_evacuation(board, state, unit)
    by_sea = _is_on_our_sea(board, state, model.nation, hex_) and (model.marines or _is_harbour(board, state, hex_))
    tread(board, state, scratch, side, counter.place)
    intrude(board, state, scratch, side, hex_)
    state.counters[marker].aim = counter.place
    state.counters[marker].load += bulk_of(board, unit)
    send(board, state, scratch, marker, hex_, Cause.VOYAGE)
    counter.supplied, counter.shaken = True, not by_sea
    if is_barred(state, side, hex_):
        counter.aim = hex_
        push(state.agenda, Step.ASSAULT_FROM, side, unit, hex_, 0, 0)
        return
    send(board, state, scratch, unit, hex_, Cause.VOYAGE)
    tread(board, state, scratch, side, hex_)
    if evacuates and roll(state.dice, 6) >= 4:
        counter.shaken = True
        reduce(board, state, scratch, unit)


STEPS.decision(Step.SAIL, offer_voyages, sail, once=True, about_unit=True)
STEPS.words(Step.SAIL, "move {unit} by sea (18.2)", hex="Ship {unit} to {picked}")


@kernel
def offer_beaches(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    for direction in range(DIRECTIONS):
        if is_beach(board, state, frame.faction, frame.place, direction):
            offer_hex(scratch, board.hexes[frame.place].sides[direction].to)


@kernel
def do_beach(board: Board, state: State, scratch: Scratch, unit: int, hex_: int) -> None:
    send(board, state, scratch, unit, hex_, Cause.VOYAGE)


STEPS.decision(Step.ASSAULT_FROM, offer_beaches, do_beach, once=True, about_unit=True)
STEPS.words(Step.ASSAULT_FROM, "choose the sea hex from which {unit} assaults (18.2.2)", hex="Assault from {picked}")


@kernel
def is_afloat(board: Board, state: State, unit: int) -> bool:
    return board.prints[unit].marines and board.hexes[state.counters[unit].place].terrain == Terrain.SEA


@kernel
def end_landing(board: Board, state: State, scratch: Scratch, unit: int, succeeds: bool) -> None:
    """Marines at sea go ashore or are lost (18.2.2)."""
    counter, side = state.counters[unit], side_of(board, state, unit)
    hex_, counter.aim = int(counter.aim), EDGE
    if succeeds and not is_barred(state, side, hex_):
        send(board, state, scratch, unit, hex_, Cause.ADVANCE)
        tread(board, state, scratch, side, hex_)
    else:
        send(board, state, scratch, unit, ELIMINATED, Cause.LOSS)


@kernel
def offer_sea_supply(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """For each unused transport in turn: the friendly ports in or next to which its nation has units in contact."""
    side, frame.unit = int(frame.faction), NONE
    for marker in range(board.num_counters):
        counter = state.counters[marker]
        ready = board.prints[marker].kind == Kind.TRANSPORT and counter.place == AVAILABLE and not counter.acted
        if ready and serves(board, state, marker, side):
            frame.unit = marker
            break
    if frame.unit == NONE:
        return
    offer(scratch.offers, Option.DONE)
    for unit in range(board.num_counters):
        place = state.counters[unit].place
        if (
            board.prints[unit].nation == board.prints[frame.unit].nation
            and is_mobile(board, unit)
            and place < NUM_HEXES
        ):
            for direction in range(DIRECTIONS + 1 if has_enemy_beside(board, state, side, place) else 0):
                port = place if direction == DIRECTIONS else board.hexes[place].sides[direction].to
                friendly = state.cells[port].side == side or controller(state, port) == side
                if friendly and _is_harbour(board, state, port):
                    offer_hex(scratch, port)


@kernel
def do_sea_supply(board: Board, state: State, scratch: Scratch, unit: int, action: int, hex_: int) -> None:
    state.counters[unit].acted = True
    if action != Option.DONE:
        send(board, state, scratch, unit, hex_, Cause.MISSION)


STEPS.decision(Step.SEA_SUPPLY, offer_sea_supply, do_sea_supply)
STEPS.words(
    Step.SEA_SUPPLY,
    "{unit} may supply a port's surroundings for combat (18.3)",
    hex="Land supplies at {picked}",
    done="Land no supplies",
)


@kernel
def has_enemy_beside(board: Board, state: State, side: int, hex_: int) -> bool:
    for direction in range(DIRECTIONS):
        if board.hexes[hex_].sides[direction].dry and is_barred(state, side, board.hexes[hex_].sides[direction].to):
            return True
    return False


@kernel
def may_bombard(board: Board, state: State, marker: int, hex_: int) -> bool:
    nation = board.prints[marker].nation
    return board.hexes[hex_].seas & (friendly_seas(board, state, nation) | board.lands[nation].bombards) != 0
