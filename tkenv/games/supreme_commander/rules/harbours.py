"""Where ships may lie, and sending face-down counters home (9.2.8, 12.3, 17.13.6, 23.8).

The owner picks which goes first, since any order of the engine's would tell a Decoy from a fleet.
"""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel

from .board import Board, has, is_air
from .lands import FRANCE, USSR
from .nations import faction_of, is_friendly, is_major, owner_of, steward_of
from .numbering import AMERICA, BALTIC, BLACK_SEA, FIRST_SEA, NOWHERE, NUM_HEXES, WAITING
from .pieces import SHIPS_TO_A_HEX, eliminate, put
from .raids import find_fields
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_option, offer_spots, offer_unit, then_for
from .terms import Cause, Kind, Mode, Option, Posting, Segment, Step
from .waters import spread, waters_of

SOVIET_SEAS = 1 << BALTIC | 1 << BLACK_SEA


@kernel
def is_haven(board: Board, state: State, nation: int, port: int) -> bool:
    """A friendly port. The French fleet keeps out of other Major Powers' (17.5), and all flee a collapse (10.1.1)."""
    if port >= NUM_HEXES:
        return waters_of(board, state, nation, port) != 0 and board.politics
    owner = owner_of(board, state, port)
    foreign = nation == FRANCE and owner != FRANCE and is_major(state, FRANCE) and is_major(state, owner)
    fallen = state.notes.fallen
    closed = foreign or (
        (owner == fallen or steward_of(state, owner) == fallen) and steward_of(state, nation) != fallen
    )
    return is_friendly(state, nation, port) and has(board.in_play, board.hexes[port].area) and not closed


@kernel
def has_berth(board: Board, state: State, ship: int, port: int) -> bool:
    room = state.cells[port].ships < SHIPS_TO_A_HEX or port == AMERICA or port == state.counters[ship].place
    return room and is_haven(board, state, state.counters[ship].nation, port)


@kernel
def waters_at(board: Board, state: State, ship: int) -> int:
    """The Sea Zones that it is in or beside."""
    place = int(state.counters[ship].place)
    return 1 << place - FIRST_SEA if place >= FIRST_SEA else waters_of(board, state, state.counters[ship].nation, place)


@kernel
def offer_berths_on(board: Board, state: State, scratch: Scratch, ship: int, waters: int) -> None:
    for index in range(board.num_ports):
        port = board.ports[index]
        if waters_of(board, state, state.counters[ship].nation, port) & waters and has_berth(board, state, ship, port):
            offer_hex(scratch, port)


@kernel
def offer_berths(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    """From a Sea Zone's box it goes to a port on that zone, and from anywhere else as far as it can sail."""
    counter = state.counters[unit]
    if is_air(board, unit):
        find_fields(board, state, scratch, unit)
        offer_spots(scratch)
    else:
        waters, in_box = waters_at(board, state, unit), counter.place >= FIRST_SEA
        if counter.nation == USSR and waters & SOVIET_SEAS and state.segment == Segment.FINAL_PHASE:
            offer_berths_on(board, state, scratch, unit, SOVIET_SEAS | waters * in_box)
        else:
            offer_berths_on(
                board, state, scratch, unit, waters if in_box else spread(board, state, counter.nation, waters)
            )
    if scratch.offers.count == 0:
        offer_option(scratch, Option.DONE)


@kernel
def berth(board: Board, state: State, scratch: Scratch, unit: int, action: int, hex_: int) -> None:
    """A ship with no port is lost. An air unit with no base waits for one."""
    counter = state.counters[unit]
    counter.leaving = False
    if is_air(board, unit):
        counter.field = NOWHERE if action == Option.DONE else hex_
        put(board, state, scratch, unit, counter.place, Cause.RETURN)
    elif action == Option.DONE:
        eliminate(board, state, scratch, unit, Cause.LOSS)
    elif hex_ != counter.place:
        put(board, state, scratch, unit, hex_, Cause.RETURN)


STEPS.decision(Step.BERTH, offer_berths, berth, once=True, about_unit=True)
STEPS.words(Step.BERTH, "Choose where {unit} goes (12.3).", hex="Go to {picked}")


@kernel
def is_set_up_face_down(board: Board, state: State, unit: int) -> bool:
    """An air or naval unit that waits to be set up by hand."""
    counter = state.counters[unit]
    return counter.place == WAITING and counter.posting == Posting.SET_UP and board.prints[unit].kind >= Kind.FIGHTER


@kernel
def offer_homeward(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for unit in members(state.waiting):
        if is_set_up_face_down(board, state, unit) and faction_of(state, unit) == faction:
            offer_unit(scratch, unit)
    for roster in (state.ships, state.planes):
        for unit in members(roster):
            if state.counters[unit].leaving and faction_of(state, unit) == faction:
                offer_unit(scratch, unit)


@kernel
def choose_homeward(state: State, faction: int, picked: int) -> None:
    then_for(state, Step.PLACE if state.counters[picked].place == WAITING else Step.BERTH, faction, picked)


STEPS.decision(Step.HOMECOMING, offer_homeward, choose_homeward)
STEPS.words(Step.HOMECOMING, "These must go to a port or base. Choose the next (9.2.8).", unit="Send {picked}")
STEPS.words(Step.HOMECOMING, "Choose the next counter to set up face down (19.0).", Mode.OPENING, unit="Place {picked}")
