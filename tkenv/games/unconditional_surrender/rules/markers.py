"""The Special Marker Action (6.1): Airdrops (14.1), Partisans (14.10) and Surprise Attacks (14.17)."""

from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has, is_air
from .cities import capture, touch
from .flight import AIRDROP_RANGE, fly_from
from .lands import SEA, UK, USA
from .numbering import FIRST_ZONE, HOLDING, NUM_HEXES, REMOVED
from .pieces import delay, has_marker, put, take_out
from .state import Scratch, State
from .steps import STEPS, offer_hex, offer_option, offer_water
from .terms import FIRST_PLACE, GROUND, Cause, Kind, Option, Step
from .territory import at_war, faction_of, foes_of, may_enter, owner_of
from .waters import first_canal


@kernel
def _offer_free(board: Board, state: State, scratch: Scratch, marker: int, hex_: int) -> None:
    """Only one of each kind may be in a hex."""
    if may_enter(board, state, marker, hex_) and not has_marker(board, state, board.prints[marker].kind, hex_, 7):
        offer_hex(scratch, hex_)


@kernel
def _offer_drops(board: Board, state: State, scratch: Scratch, marker: int) -> None:
    ours = board.prints[marker].nation
    for index in range(board.num_craft):
        unit = board.craft[index]
        nation, base = board.prints[unit].nation, state.counters[unit].place
        if is_air(board, unit) and base < NUM_HEXES and (nation == ours or (nation == USA and ours == UK)):
            fly_from(board, state, scratch.flight, nation, base, AIRDROP_RANGE)
            for number in range(scratch.flight.count):
                if board.hexes[scratch.flight.reached[number]].firm:
                    _offer_free(board, state, scratch, marker, scratch.flight.reached[number])


@kernel
def _offer_risings(board: Board, state: State, scratch: Scratch, faction: int, marker: int) -> None:
    for unit in range(board.num_counters):
        hex_ = state.counters[unit].place
        if hex_ < NUM_HEXES and (board.prints[unit].slot == GROUND or is_air(board, unit)):
            friendly = state.countries[owner_of(board, state, hex_)].faction == faction
            if friendly and at_war(state, faction, faction_of(board, state, unit)):
                _offer_free(board, state, scratch, marker, hex_)


@kernel
def _offer_surprises(board: Board, state: State, scratch: Scratch, marker: int) -> None:
    """A water hex is of use only near land."""
    allowed = state.countries[board.prints[marker].nation].enters
    for water in range(FIRST_ZONE, first_canal(board) if has(allowed, SEA) else 0):
        offer_water(scratch, water)
    for hex_ in range(NUM_HEXES):
        if board.hexes[hex_].near & allowed & ~(1 << SEA):
            _offer_free(board, state, scratch, marker, hex_)


@kernel
def offer_marker_places(board: Board, state: State, scratch: Scratch, faction: int, unit: int) -> None:
    offer_option(scratch, Option.DONE)
    if board.prints[unit].kind == Kind.AIRDROP:
        _offer_drops(board, state, scratch, unit)
    elif board.prints[unit].kind == Kind.PARTISANS:
        _offer_risings(board, state, scratch, faction, unit)
    else:
        _offer_surprises(board, state, scratch, unit)


@kernel
def lift_marker(board: Board, state: State, scratch: Scratch, marker: int) -> None:
    kind = board.prints[marker].kind
    turns = 0 if kind == Kind.SURPRISE_ATTACK else roll(state.dice, 6)
    if kind == Kind.SURPRISE_ATTACK:
        take_out(board, state, scratch, marker, HOLDING, Cause.DISPLAY)
    elif kind == Kind.AIRDROP and turns == 6:
        take_out(board, state, scratch, marker, REMOVED, Cause.REMOVAL)
    else:
        delay(board, state, scratch, marker, turns)


@kernel
def place_marker(
    board: Board, state: State, scratch: Scratch, faction: int, unit: int, action: int, picked: int
) -> None:
    if action == Option.DONE:
        state.counters[unit].acted = True
    elif action < FIRST_PLACE:
        state.counters[unit].water = picked
        put(board, state, scratch, unit, board.waters[picked].place, Cause.MARKER)
    else:
        cell, foes = state.cells[picked], foes_of(faction)
        put(board, state, scratch, unit, picked, Cause.MARKER)
        touch(board, state, faction, picked)
        undefended = board.hexes[picked].city != NONE and cell.city != faction and (cell.army | cell.craft) & foes == 0
        if board.prints[unit].kind == Kind.AIRDROP and undefended:
            die = roll(state.dice, 6)
            note(scratch.log, Cause.AIRDROP, NONE, NONE, picked, die, 0)
            if die <= 3:
                lift_marker(board, state, scratch, unit)
                capture(board, state, scratch, picked, faction)


STEPS.decision(Step.PLACE_MARKER, offer_marker_places, place_marker, once=True, about_unit=True)
STEPS.words(
    Step.PLACE_MARKER,
    "Place {unit} for the rest of this phase (6.1).",
    done="Keep the marker",
    hex="Put it in {picked}",
    zone="Put it in {picked}",
)
