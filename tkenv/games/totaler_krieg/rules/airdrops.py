"""Airdrops and Airdrop Landings (4.1.1, 4.1.4)."""

from tkenv.engine.agenda import Frame
from tkenv.hexmap.search import begin, reach
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied
from .bases import fly
from .board import Board
from .geography import has_enemy_unit, is_blitz_enabled, is_failure_hex, is_neutral, is_pac_hex
from .numbering import DELAY_BOX, NOWHERE, NUM_HEXES
from .pieces import enter, is_available, is_fielded, is_of, put
from .restrictions import breaks_truce, is_grounded, is_near_air
from .state import Scratch, State
from .steps import STEPS, ask_about, finish, offer_counter, offer_option, offer_place
from .terms import FIRST_COUNTER, FIRST_PLACE, Cause, Kind, Option, Step

AIRDROP_RANGE = 2


@kernel
def _find_drop_zones(board: Board, state: State, scratch: Scratch, unit: int, listing: bool) -> bool:
    """Whether an airborne unit has a hex to drop in. With `listing`, they are all offered."""
    faction, found = state.counters[unit].faction, False
    begin(scratch.search)
    reach(scratch.search, state.counters[unit].place, 0)
    fly(board, state, scratch, AIRDROP_RANGE, True)
    for index in range(scratch.search.count):
        hex_ = scratch.search.reached[index]
        if not board.hexes[hex_].land or is_neutral(board, state, hex_) or is_pac_hex(board, state, hex_):
            continue
        if is_near_air(board, state, faction, hex_) or is_failure_hex(board, state, faction, hex_):
            continue
        if not breaks_truce(board, state, unit, hex_):
            found = True
            if listing:
                offer_place(scratch, hex_)
    return found


@kernel
def offer_airdrops(board: Board, state: State, scratch: Scratch) -> None:
    offer_option(scratch, Option.DONE)
    for index in range(board.rarities.count):
        unit = board.rarities.units[index]
        place = state.counters[unit].place
        if not is_fielded(state, unit, state.phasing) or not board.hexes[place].land or is_grounded(board, state, unit):
            continue
        ready = is_blitz_enabled(board, state, state.phasing, place) and is_supplied(board, state, scratch, unit)
        if ready and _find_drop_zones(board, state, scratch, unit, False):
            offer_counter(scratch, unit)


@kernel
def do_airdrop(state: State, action: int) -> None:
    if action == Option.DONE:
        finish(state)
    else:
        ask_about(state, Step.DROP_ZONE, state.phasing, action - FIRST_COUNTER, NOWHERE)


STEPS.decision(Step.AIRDROP, offer_airdrops, do_airdrop)
STEPS.words(
    Step.AIRDROP, "Choose a unit to make an Airdrop (4.1.1).", unit="Drop {picked}", done="Make no more Airdrops"
)


@kernel
def offer_drop_zones(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    _find_drop_zones(board, state, scratch, frame.unit, True)


@kernel
def do_drop(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    put(board, state, scratch, frame.unit, action - FIRST_PLACE, 1, Cause.AIRDROP)
    finish(state)


STEPS.decision(Step.DROP_ZONE, offer_drop_zones, do_drop, about_unit=True)
STEPS.words(Step.DROP_ZONE, "Drop {unit} within two hexes of {at} (4.1.1).", hex="Drop {unit} in {picked}")


@kernel
def _may_replace(board: Board, state: State, marker: int, unit: int) -> bool:
    """Whether the counter is an ordinary one-step infantry unit of a nationality that the Airdrop marker allows."""
    counter, printed = state.counters[unit], board.prints[unit]
    ordinary = counter.kind == Kind.INFANTRY and counter.steps == 1 and printed.faces[1].kind != Kind.AIRDROP
    allowed = is_of(state, marker, counter.nation)
    return ordinary and allowed and not printed.elite and not printed.garrison and printed.partner == NONE


@kernel
def offer_airdrop_landing(board: Board, state: State, scratch: Scratch, frame: Frame) -> None:
    """Takes each Airdrop marker on the map in turn."""
    frame.unit = NONE
    for index in range(board.rarities.count - 1, -1, -1):
        marker = state.counters[board.rarities.units[index]]
        if marker.kind == Kind.AIRDROP and marker.place < NUM_HEXES and marker.faction == frame.faction:
            frame.unit, frame.place = board.rarities.units[index], marker.place
    if frame.unit == NONE:
        return
    offer_option(scratch, Option.DONE)
    if not has_enemy_unit(state, frame.faction, frame.place) and is_supplied(board, state, scratch, frame.unit):
        for unit in members(state.armies[frame.faction].pooled):
            if is_available(board, state, unit, frame.faction) and _may_replace(board, state, frame.unit, unit):
                offer_counter(scratch, unit)


@kernel
def do_airdrop_landing(board: Board, state: State, scratch: Scratch, frame: Frame, action: int) -> None:
    put(board, state, scratch, frame.unit, DELAY_BOX, 0, Cause.AIRDROP)
    if action != Option.DONE:
        enter(board, state, scratch, action - FIRST_COUNTER, frame.place, Cause.LANDING)


STEPS.decision(Step.AIRDROP_LANDING, offer_airdrop_landing, do_airdrop_landing)
STEPS.words(
    Step.AIRDROP_LANDING,
    "{unit} goes to the Delay Box. An infantry unit may take its place in {place} (4.1.4).",
    unit="Land {picked} in {place}",
    done="Land nothing",
)
