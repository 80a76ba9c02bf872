"""The map in regions, for local credit: what stands in each, and what the Axis has won or lost there, in steps."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.regions import Picture, RegionLog, Shelf, Watch, begin_picture, is_due
from tkenv.hexmap.squares import centres_of, count_squares, square_of, write_sums
from tkenv.jit.bits import members
from tkenv.jit.kernels import Floats, FloatTable, Int32s, Int64s, kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import F32, I8, I16, NONE, Record, RecordArray, array, record

from ..rules.board import Board, distance, has, is_large
from ..rules.nations import foes_of, side_of, side_of_nation, tech_bonus
from ..rules.numbering import FIRST_SEASON, GRID, MAX_CITIES, MAX_COUNTERS, NUM_HEXES, TURNS_A_YEAR
from ..rules.pieces import is_armor, is_mobile, steps_of, strength_of
from ..rules.state import Scratch, State
from ..rules.strength import terrain_defence
from ..rules.supply import is_supplied
from ..rules.terms import AXIS, INFANTRY, TANK, Kind, Segment
from .survey import worth_of

_WIDTH, (_ACROSS, _DOWN) = len(GRID.columns), count_squares(GRID)
_SUMS = (
    "steps", "strength", "armor", "hqs", "fixed", "at_peace", "unsupplied", "in_contact", "exposed_steps", "best_stack",
    "sheltered", "held", "besieged", "open_near", "open_far",
)  # fmt: skip
(
    STEPS, STRENGTH, ARMOR, HQS, FIXED, AT_PEACE, UNSUPPLIED, IN_CONTACT, EXPOSED, BEST_STACK, SHELTERED, HELD,
    BESIEGED, OPEN_NEAR, OPEN_FAR,
) = range(len(_SUMS))  # fmt: skip
_SIDE, _REGIONS = len(_SUMS), _ACROSS * _DOWN
NAMES = (
    *(f"{side}_{name}_{at}" for at in ("here", "near") for side in ("axis", "allied") for name in _SUMS),
    *("axis_to_move", "allies_to_move", "axis_to_attack", "allies_to_attack", "weather", "season", "date", "east"),
)
CITY, SCALE = 1.2, 0.12  # steps for each of a city's worth, and what brings a region's gains near 1


@record
class Holdings(Record):
    """As they were in a game's last picture."""

    segment: I16
    sides: Annotated[list[int], array(I8, MAX_CITIES)]  # 1 for the Axis and -1 for the Allies
    worths: Annotated[list[float], array(F32, MAX_CITIES)]
    units: Annotated[list[float], array(F32, MAX_COUNTERS)]  # signed likewise
    places: Annotated[list[int], array(I16, MAX_COUNTERS)]


@record
class Sums(Record):
    of: Annotated[NDArray[np.float32], array(F32, _REGIONS * 2 * _SIDE)]


@kernel
def _first(hex_: int, side: int) -> int:
    return (2 * square_of(hex_, _WIDTH) + side) * _SIDE


@kernel
def _add_unit(board: Board, state: State, scratch: Scratch, sums: Floats, unit: int) -> float:
    """Returns its worth."""
    counter, steps, strength = state.counters[unit], steps_of(board, state, unit), strength_of(board, state, unit)
    cell, armor, supplied = (
        state.cells[counter.place],
        is_armor(board, state, unit),
        is_supplied(board, state, scratch, unit),
    )
    own = sums[_first(counter.place, side_of(state, unit)) :]
    strength += is_large(board, unit) * tech_bonus(board, state, counter.nation, TANK if armor else INFANTRY)
    own[AT_PEACE if foes_of(state, unit) == 0 else STEPS] += steps / 10
    own[STRENGTH] += strength / 20
    own[ARMOR] += armor * strength / 12
    own[HQS] += (board.prints[unit].kind == Kind.HQ) / 2
    own[FIXED] += (not is_mobile(board, state, unit)) / 2
    own[UNSUPPLIED] += steps * (not supplied) / 6
    own[BEST_STACK] += strength * cell.load / 100
    if cell.zones & foes_of(state, unit):
        own[IN_CONTACT] += strength / 12
        own[EXPOSED] += steps * (cell.load <= 3) / 6
        own[SHELTERED] += terrain_defence(board, state, counter.place) / (3 * cell.count)
    return (0.8 * steps + 0.15 * strength_of(board, state, unit)) * (1.0 if supplied else 0.85)


@kernel
def _add_units(board: Board, state: State, scratch: Scratch, sums: Floats, before: Holdings, gains: Floats) -> None:
    """What is raised or combined outside the fighting is nobody's doing on the map."""
    fought = Segment.MOVEMENT <= before.segment <= Segment.STRATEGIC_MOVEMENT
    for unit in range(board.num_counters):
        place, worth = int(state.counters[unit].place), 0.0
        if place < NUM_HEXES and board.prints[unit].kind <= Kind.HQ and side_of(state, unit) != NONE:
            worth = _add_unit(board, state, scratch, sums, unit) * (1 - 2 * side_of(state, unit))
        was = int(before.places[unit])
        shipped = (place < NUM_HEXES) != (was < NUM_HEXES) and max(place, was) < NUM_HEXES + 3
        if fought and worth != before.units[unit] and not shipped:
            gains[square_of(place if place < NUM_HEXES else was, _WIDTH)] += SCALE * (worth - before.units[unit])
        before.units[unit], before.places[unit] = worth, place


@kernel
def _add_cities(board: Board, state: State, sums: Floats, before: Holdings, gains: Floats) -> None:
    for city in range(board.num_cities):
        hex_ = board.cities[city].hex
        side, worth, nearest = side_of_nation(state, state.control[hex_]), worth_of(board, state, city), 99
        foes, sign = state.relations[state.control[hex_]].foes, 0 if side == NONE else 1 - 2 * side
        for unit in members(state.troops):
            if foes and has(foes, state.counters[unit].nation):
                nearest = min(nearest, distance(board, hex_, state.counters[unit].place))
        if sign:
            own = sums[_first(hex_, side) :]
            own[HELD] += worth / 8
            if state.cells[hex_].units:
                own[BESIEGED] += worth * (nearest == 1) / 4
            elif nearest <= 7:
                own[OPEN_NEAR + (nearest > 3)] += worth / 4
        if sign * before.sides[city] < 0:
            gains[square_of(hex_, _WIDTH)] += SCALE * CITY * sign * before.worths[city]
        before.sides[city], before.worths[city] = sign, worth


@kernel
def _write_region(board: Board, state: State, sums: Floats, region: int, row: Floats) -> bool:
    """Returns whether anything could happen there soon."""
    write_sums(sums, 2 * _SIDE, _ACROSS, region, row)
    axis, allied, whole = row[2 * _SIDE + STEPS], row[3 * _SIDE + STEPS], row[4 * _SIDE :]
    moving, attacking = state.segment == Segment.MOVEMENT, Segment.COMBAT <= state.segment <= Segment.FOLLOW_UP_COMBAT
    whole[0], whole[1] = moving and state.side == AXIS, moving and state.side != AXIS
    whole[2], whole[3] = attacking and state.side == AXIS, attacking and state.side != AXIS
    whole[4], whole[5] = board.days[state.turn].weather > 0, (state.turn + FIRST_SEASON) % TURNS_A_YEAR / TURNS_A_YEAR
    whole[6], whole[7] = state.turn / 52, region % _ACROSS / _ACROSS
    return bool(axis * (allied + row[_SIDE + HELD]) + allied * row[HELD] > 0)


@kernel
def _take_pictures(
    board: Board,
    states: Sequence[State],
    holdings: Sequence[Holdings],
    scratch: Scratch,
    sums: Sums,
    which: Int64s,
    shelf: Shelf,
    watches: Sequence[Watch],
    pictures: Sequence[Picture],
    rows: FloatTable,
    regions: Int32s,
    gains: FloatTable,
) -> None:
    """As each side's movement begins, as its combat does, and when that is over."""
    for slot in which:
        state, before, watch, turn = (
            states[slot],
            holdings[slot],
            watches[slot],
            2 * states[slot].turn + states[slot].side,
        )
        stage = (
            (state.segment >= Segment.MOVEMENT)
            + (state.segment >= Segment.COMBAT)
            + (state.segment >= Segment.POLITICS)
        )
        if is_due(shelf, watch, 4 * turn + stage):
            before.segment *= watch.pictures > 0
            for city in range(board.num_cities * (watch.pictures == 0)):
                before.sides[city] = 0
            picture = begin_picture(shelf, watch, pictures, gains, slot, turn)
            wipe(sums)
            _add_units(board, state, scratch, sums.of[:], before, gains[picture])
            _add_cities(board, state, sums.of[:], before, gains[picture])
            before.segment = state.segment
            for region in range(_REGIONS):
                regions[shelf.rows] = picture * _REGIONS + region
                shelf.rows += _write_region(board, state, sums.of[:], region, rows[shelf.rows])


def region_log(rules: Any, states: Any) -> RegionLog:
    games = rules.board, states, RecordArray(Holdings, len(states)).array, Scratch(), Sums()
    return RegionLog(_take_pictures, games, centres_of(GRID), len(NAMES), len(states))
