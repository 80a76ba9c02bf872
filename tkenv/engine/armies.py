"""Parts for a game's referee: where its units stand and bleed, and which of them idle or shuttle."""

from typing import Annotated, NamedTuple

from tkenv.engine.blunders import BATTLE_RANGE, IDLE_RANGE, Tally, Trip, is_shuttle
from tkenv.engine.decision import MAX_FACTIONS
from tkenv.engine.loops import Board, State
from tkenv.engine.parts import History
from tkenv.jit.records import I8, I16, NONE, Flag, Record, array, record
from tkenv.jit.templates import Hook, Specialiser

MAX_UNITS = 1024


@record
class UnitNotes(Record):
    trip: Trip
    stirred: Flag  # it has moved, fought or changed since a faction's turn last ended
    place: I16  # these two at the last decision
    steps: I8


@record
class Armies(Record):
    tallies: Annotated[list[Tally], array(Tally, MAX_FACTIONS)]
    units: Annotated[list[UnitNotes], array(UnitNotes, MAX_UNITS)]
    turn: I8  # these two as the log has come to them
    segment: I8


class UnitRules(NamedTuple):
    """A game's kernels of the board, the state and a unit."""

    side_of: Hook  # its faction, or NONE
    steps_of: Hook  # 0 for all but a land unit that is left
    is_at_war: Hook
    is_mobile: Hook
    is_garrison: Hook


def army_kernels(
    game: Specialiser, rules: UnitRules, distance: Hook, num_hexes: int, first_side: int = 1
) -> tuple[Hook, ...]:
    """`distance` takes the board and two places. The factions of `first_side`, as bits, oppose all the others."""
    side_of, steps_of, is_at_war, is_mobile, is_garrison = rules

    @game.kernel
    def is_fielded(board: Board, state: State, unit: int, side: int) -> bool:
        ours = state.counters[unit].place < num_hexes and side_of(board, state, unit) == side
        return bool(ours and steps_of(board, state, unit) > 0 and is_at_war(board, state, unit))

    @game.kernel
    def has_unit_within(board: Board, state: State, side: int, hex_: int, reach: int) -> bool:
        for unit in range(board.num_counters):
            if is_fielded(board, state, unit, side) and distance(board, state.counters[unit].place, hex_) <= reach:
                return True
        return False

    @game.kernel
    def has_enemy_within(board: Board, state: State, side: int, hex_: int, reach: int) -> bool:
        for other in range(MAX_FACTIONS):
            if (first_side >> side ^ first_side >> other) & 1 and has_unit_within(board, state, other, hex_, reach):
                return True
        return False

    @game.kernel
    def count_idle(board: Board, state: State, armies: Armies, side: int) -> None:
        for unit in range(board.num_counters):
            place, notes, tally = state.counters[unit].place, armies.units[unit], armies.tallies[side]
            if is_fielded(board, state, unit, side) and is_mobile(board, state, unit):
                busy = notes.stirred or is_garrison(board, state, unit)
                tally.mobile_steps += steps_of(board, state, unit)
                if not (busy or has_enemy_within(board, state, side, place, IDLE_RANGE)):
                    tally.idle_steps += steps_of(board, state, unit)
            notes.stirred = False

    @game.kernel
    def read_battle(board: Board, state: State, armies: Armies, target: int) -> None:
        for unit in range(board.num_counters):
            notes, trip, place = armies.units[unit], armies.units[unit].trip, state.counters[unit].place
            notes.stirred |= place < num_hexes and distance(board, place, target) <= 1
            if min(distance(board, trip.origin, target), distance(board, trip.place, target)) <= BATTLE_RANGE:
                trip.legs = 0

    @game.kernel
    def read_change(board: Board, state: State, armies: Armies, unit: int, origin: int, to: int, plain: bool) -> None:
        """Of a unit that has a side. A plain move is a march that takes no ground."""
        notes, side = armies.units[unit], side_of(board, state, unit)
        notes.stirred = True
        if plain and max(origin, to) < num_hexes and not has_enemy_within(board, state, side, to, 1):
            armies.tallies[side].undone_moves += is_shuttle(notes.trip, origin, to, armies.turn, armies.segment)
        else:
            notes.trip.legs = 0

    @game.kernel
    def read_units(board: Board, state: State, history: History, armies: Armies, ended: int) -> None:
        for unit in range(board.num_counters):
            side, place, before = side_of(board, state, unit), state.counters[unit].place, armies.units[unit]
            if side != NONE:
                steps = steps_of(board, state, unit)
                if steps < before.steps and before.place < num_hexes:
                    history.maps[side].losses[before.place] += before.steps - steps
                if ended and is_fielded(board, state, unit, side):
                    history.maps[side].presence[place] += steps
                before.place, before.steps = place, steps

    return has_unit_within, count_idle, read_battle, read_change, read_units
