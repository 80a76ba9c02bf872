"""Counting each side's blunders from the log, and mapping its armies. docs/rating.md defines them.

The log is read after each action, when the kernels have played on to the next decision.
"""

from typing import Annotated, Any

from tkenv.engine.blunders import BATTLE_RANGE, IDLE_RANGE, Tally, Trip, blunders_of, is_shuttle
from tkenv.engine.log import Entry, Log
from tkenv.engine.parts import History, Referee
from tkenv.games.munich_war.rules.board import Board, distance
from tkenv.games.munich_war.rules.pieces import is_land, is_mobile, steps_of
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.supply import is_supplied
from tkenv.games.munich_war.rules.terms import EAST, ELIMINATED, MAX_COUNTERS, NUM_HEXES, Cause, Kind, Segment, Status
from tkenv.games.munich_war.rules.territory import serves, side_of
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I16, NONE, Flag, Record, array, record

_NOT_IN_THIS_GAME = ["minor_capitals", "total_war_steps", "total_war_unsupplied_steps", "markers", "stray_markers"]
_NOT_IN_THIS_GAME += ["undone_detachments", "undone_combinations"]


@record
class _UnitNotes(Record):
    trip: Trip
    stirred: Flag  # it has moved, fought or changed since its side's last turn ended
    flying: Flag  # an airstrike of this turn that is still over its target, and has not bombed it
    target: I16
    place: I16  # these two at the last decision
    steps: I8


@record
class _HexNotes(Record):
    capital: Flag
    attacked: Flag  # in this side's turn
    holder: I8


@record
class Watch(Record):
    """What has been counted in one game, and what is remembered in order to count."""

    tallies: Annotated[list[Tally], array(Tally, 2)]
    units: Annotated[list[_UnitNotes], array(_UnitNotes, MAX_COUNTERS)]
    hexes: Annotated[list[_HexNotes], array(_HexNotes, NUM_HEXES)]
    turn: I8  # these two as the log has come to them
    segment: I8


def _begin(rules: Any, state: State, watch: Watch) -> None:
    watch.turn, watch.segment = state.turn, state.segment
    for hex_, spec in rules.hexmap.hexes.items():
        watch.hexes[hex_].capital, watch.hexes[hex_].holder = spec.city == "capital", state.cells[hex_].holder


@kernel
def _has_unit_within(board: Board, state: State, side: int, hex_: int, reach: int) -> bool:
    for unit in range(board.num_counters):
        place = state.counters[unit].place
        fights = place < NUM_HEXES and is_land(board, unit) and serves(board, state, unit, side)
        if fights and distance(board, place, hex_) <= reach:
            return True
    return False


@kernel
def _count_supply(board: Board, state: State, scratch: Scratch, tally: Tally, side: int) -> None:
    for unit in range(board.num_counters):
        place = state.counters[unit].place
        if (place < NUM_HEXES or place == EAST) and is_mobile(board, unit) and serves(board, state, unit, side):
            tally.steps += steps_of(board, state, unit)
            tally.unsupplied_steps += steps_of(board, state, unit) * (not is_supplied(board, state, scratch, unit))


@kernel
def _is_garrison(board: Board, state: State, unit: int) -> bool:
    """Whether it is the top unit in a city or port."""
    place = state.counters[unit].place
    return (board.hexes[place].city or board.hexes[place].port) and state.cells[place].top == unit


@kernel
def _count_idle(board: Board, state: State, watch: Watch, side: int) -> None:
    tally = watch.tallies[side]
    for unit in range(board.num_counters):
        place, notes = state.counters[unit].place, watch.units[unit]
        if place < NUM_HEXES and is_mobile(board, unit) and serves(board, state, unit, side):
            busy = notes.stirred or _is_garrison(board, state, unit)
            tally.mobile_steps += steps_of(board, state, unit)
            if not (busy or _has_unit_within(board, state, 1 - side, place, IDLE_RANGE)):
                tally.idle_steps += steps_of(board, state, unit)
        notes.stirred = False


@kernel
def _count_strays(board: Board, state: State, watch: Watch, side: int) -> None:
    """Judge the airstrikes that are still in the air, once the land units have moved."""
    for unit in range(board.num_counters):
        place = watch.units[unit].target
        if watch.units[unit].flying:
            in_reach = state.cells[place].side == 1 - side and _has_unit_within(board, state, side, place, 1)
            watch.tallies[side].stray_air_units += not in_reach
        watch.units[unit].flying = False


@kernel
def _read_segment(board: Board, state: State, scratch: Scratch, watch: Watch, entry: Entry) -> None:
    watch.turn, watch.segment, side = entry.origin, entry.detail, entry.value
    if watch.segment == Segment.MOVEMENT:
        _count_supply(board, state, scratch, watch.tallies[side], side)
    elif watch.segment == Segment.COMBAT:
        _count_strays(board, state, watch, side)
    elif watch.segment == Segment.SURRENDER:
        _count_idle(board, state, watch, side)
        for notes in watch.hexes:
            notes.attacked = False


@kernel
def _read_combat(board: Board, state: State, watch: Watch, target: int) -> None:
    watch.hexes[target].attacked = True
    for unit in range(board.num_counters):
        notes, place = watch.units[unit], state.counters[unit].place
        notes.stirred |= place < NUM_HEXES and distance(board, place, target) <= 1
        trip = notes.trip
        if min(distance(board, trip.origin, target), distance(board, trip.place, target)) <= BATTLE_RANGE:
            trip.legs = 0


@kernel
def _read_control(board: Board, state: State, watch: Watch, hex_: int, holder: int) -> None:
    notes, country = watch.hexes[hex_], state.countries[board.hexes[hex_].country]
    taken = notes.holder != holder and country.status == Status.BELLIGERENT and holder == 1 - country.side
    if taken and not notes.attacked:
        watch.tallies[country.side].capitals += 1
    notes.holder = holder


@kernel
def _read_change(board: Board, state: State, watch: Watch, entry: Entry, takes_ground: bool) -> None:
    unit, cause, origin, place = entry.unit, entry.kind, entry.origin, entry.place
    notes, side = watch.units[unit], side_of(board, state, unit)
    notes.stirred = True
    marches = (cause == Cause.MOVE or cause == Cause.RAIL) and max(origin, place) < NUM_HEXES
    if marches and not takes_ground and not _has_unit_within(board, state, 1 - side, place, 1):
        watch.tallies[side].undone_moves += is_shuttle(notes.trip, origin, place, watch.turn, watch.segment)
    else:
        notes.trip.legs = 0
    if cause == Cause.OVERSTACKING:
        watch.tallies[side].overstacked_steps += steps_of(board, state, unit)
    strikes = board.prints[unit].kind == Kind.AIRSTRIKE and watch.segment == Segment.AIR_MISSIONS
    notes.flying, notes.target = cause == Cause.MISSION and strikes, place
    watch.tallies[side].air_units += notes.flying


@kernel
def _read_log(board: Board, state: State, log: Log, scratch: Scratch, watch: Watch) -> None:
    takes_ground = False
    for index in range(log.count):
        takes_ground |= log.entries[index].kind == Cause.CONTROL
    for index in range(log.count):
        entry = log.entries[index]
        if entry.kind < Cause.UNCOVERED and side_of(board, state, entry.unit) != NONE:
            _read_change(board, state, watch, entry, takes_ground)
        elif entry.kind == Cause.SEGMENT:
            _read_segment(board, state, scratch, watch, entry)
        elif entry.kind == Cause.COMBAT:
            _read_combat(board, state, watch, entry.place)
        elif entry.kind == Cause.CONTROL and entry.place < NUM_HEXES and watch.hexes[entry.place].capital:
            _read_control(board, state, watch, entry.place, entry.value)
        elif entry.kind == Cause.BOMBING:
            for unit in range(board.num_counters):
                watch.units[unit].flying &= watch.units[unit].target != entry.place


@kernel
def _read_position(board: Board, state: State, history: History, watch: Watch, ended: int) -> None:
    for unit in range(board.num_counters):
        side, place, before = side_of(board, state, unit), state.counters[unit].place, watch.units[unit]
        if is_land(board, unit) and side != NONE:
            steps = 0 if place == ELIMINATED else steps_of(board, state, unit)
            if steps < before.steps and before.place < NUM_HEXES:
                history.maps[side].losses[before.place] += before.steps - steps
            if ended and place < NUM_HEXES and serves(board, state, unit, side):
                history.maps[side].presence[place] += steps
            before.place, before.steps = place, steps


REFEREE = Referee(
    Watch, _begin, _read_log, _read_position, lambda _, watch, side: blunders_of(watch.tallies[side], _NOT_IN_THIS_GAME)
)
