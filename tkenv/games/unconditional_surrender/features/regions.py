"""The map in regions, for local credit: what stands in each, and what the Axis has won or lost there.

Worth is counted in steps of armies.
"""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.regions import Picture, RegionLog, Shelf, Watch, begin_picture, is_due
from tkenv.hexmap.squares import SIZE, centres_of, count_squares, square_of, write_sums
from tkenv.jit.kernels import Floats, FloatTable, Int32s, Int64s, kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import F32, I16, NONE, Record, RecordArray, array, record

from ..rules.board import Board, distance, is_leg
from ..rules.numbering import GRID, MAX_CITIES, MAX_COUNTERS, NOWHERE, NUM_HEXES
from ..rules.state import State
from ..rules.terms import AXIS, CONVOY, GROUND, SOVIET, SPENT, Segment
from ..rules.territory import at_war, faction_of, foes_of, weather_for
from .camps import quality_here
from .survey import is_opponent, opponents_of, worth_of

_WIDTH, (ACROSS, DOWN) = len(GRID.columns), count_squares(GRID)
REGIONS = ACROSS * DOWN
CITY, SUPPLY, SORTIE, SCALE = 1.0, 0.4, 0.08, 0.15  # the worth of each, and what brings a region's gains near 1


class Sum(IntEnum):
    """What one side has in a region."""

    STEPS = 0
    QUALITY = auto()
    MOBILE = auto()
    AT_PEACE = auto()
    SORTIES_LEFT = auto()
    SHORT_OF_SUPPLY = auto()
    IN_CONTACT = auto()
    OUTCLASSED = auto()  # by how much the best enemy beside each army is better
    SHELTERED = auto()  # armies in contact that have a city, a fort or rough terrain
    HEMMED_IN = auto()  # with one way back or none
    CUT_OFF = auto()  # with none
    HELD = auto()  # the worth of its cities
    BESIEGED = auto()
    OPEN_NEAR = auto()  # that worth, if they are empty and an enemy is within three hexes
    OPEN_FAR = auto()  # or within seven


_SUMS = len(Sum)
_WHOLE = ("axis_to_act", "allies_to_act", "soviet_phasing", "acting", "bad_weather", "month", "date", "east")
NAMES = (
    *(f"{side}_{each.name.lower()}_{at}" for at in ("here", "near") for side in ("axis", "allied") for each in Sum),
    *_WHOLE,
)


@record
class Ledger(Record):
    """What each thing was worth to the Axis in a game's last picture, and where."""

    segment: I16
    cities: Annotated[list[int], array(I16, MAX_CITIES)]  # 1 if the Axis held it, and -1 if an Ally did
    worths: Annotated[list[int], array(I16, MAX_CITIES)]
    units: Annotated[list[float], array(F32, MAX_COUNTERS)]
    places: Annotated[list[int], array(I16, MAX_COUNTERS)]


@record
class Totals(Record):
    here: Annotated[NDArray[np.float32], array(F32, REGIONS * 2 * _SUMS)]
    armies: Annotated[list[int], array(I16, MAX_COUNTERS)]
    num_armies: I16


@kernel
def _region(hex_: int) -> int:
    return square_of(hex_, _WIDTH)


@kernel
def _put(totals: Totals, hex_: int, faction: int, column: int, amount: float) -> None:
    totals.here[(2 * _region(hex_) + (faction != AXIS)) * _SUMS + column] += amount


@kernel
def _put_army(board: Board, state: State, totals: Totals, unit: int, faction: int) -> None:
    counter, own, best, ways = state.counters[unit], quality_here(board, state, unit), -9, 0
    hex_, steps = counter.place, 2 - counter.reduced
    totals.armies[totals.num_armies], totals.num_armies = unit, totals.num_armies + 1
    if faction != AXIS and not at_war(state, AXIS, faction):
        _put(totals, hex_, faction, Sum.AT_PEACE, steps / 6)
        return
    _put(totals, hex_, faction, Sum.STEPS, steps / 6)
    _put(totals, hex_, faction, Sum.QUALITY, (2 + own) / 10)
    _put(totals, hex_, faction, Sum.MOBILE, (not is_leg(board, unit)) / 2)
    _put(totals, hex_, faction, Sum.SHORT_OF_SUPPLY, counter.supply / 3)
    for edge in board.hexes[hex_].sides:
        cell = state.cells[edge.to]
        if edge.open and cell.army & opponents_of(faction):
            best = max(best, quality_here(board, state, cell.units[GROUND]))
        elif edge.open:
            ways += cell.army != 0 or (cell.zones | cell.works) & foes_of(faction) == 0
    if best > -9:
        site = board.hexes[hex_]
        _put(totals, hex_, faction, Sum.IN_CONTACT, 1 / 3)
        _put(totals, hex_, faction, Sum.OUTCLASSED, (best - own) / 8)
        _put(totals, hex_, faction, Sum.SHELTERED, (site.rough or site.city != NONE or counter.fortified) / 2)
        _put(totals, hex_, faction, Sum.HEMMED_IN, steps * (ways <= 1) / 3)
        _put(totals, hex_, faction, Sum.CUT_OFF, steps * (ways == 0) / 3)


@kernel
def _put_units(board: Board, state: State, totals: Totals, ledger: Ledger, gains: Floats) -> None:
    """What is raised, mended or sent home outside the fighting is nobody's doing on the map."""
    fought = Segment.ACTIONS <= ledger.segment <= Segment.NO_SUPPLY
    for unit in range(board.num_counters):
        counter, slot, worth = state.counters[unit], board.prints[unit].slot, 0.0
        if counter.place < NOWHERE and slot != NONE and slot < CONVOY:
            faction = faction_of(board, state, unit)
            worth = 2.2 - counter.reduced if slot == GROUND else 0.5 + SORTIE * (SPENT - counter.sorties)
            worth *= (1 - SUPPLY * counter.supply / 2) * (1 if faction == AXIS else -1)
            if counter.place < NUM_HEXES and slot == GROUND:
                _put_army(board, state, totals, unit, faction)
            elif counter.place < NUM_HEXES:
                _put(totals, counter.place, faction, Sum.SORTIES_LEFT, (SPENT - counter.sorties) / 8)
        at = counter.place if counter.place < NUM_HEXES else ledger.places[unit]
        if fought and at < NUM_HEXES and ledger.units[unit] != 0:
            gains[_region(at)] += SCALE * (worth - ledger.units[unit])
        ledger.units[unit], ledger.places[unit] = worth, counter.place


@kernel
def _put_cities(board: Board, state: State, totals: Totals, ledger: Ledger, gains: Floats) -> None:
    for city in range(board.num_cities):
        hex_, holder = board.sites[city].hex, state.cities[city].control
        sign, worth, nearest = 0 if holder == NONE else 1 if holder == AXIS else -1, 0, 99
        if sign != 0:
            worth = worth_of(board, state, hex_)
            for index in range(totals.num_armies):
                unit = totals.armies[index]
                if is_opponent(holder, faction_of(board, state, unit)):
                    nearest = min(nearest, distance(board, hex_, state.counters[unit].place))
            _put(totals, hex_, holder, Sum.HELD, worth / 8)
            if state.cells[hex_].army:
                _put(totals, hex_, holder, Sum.BESIEGED, worth * (nearest == 1) / 4)
            elif nearest <= 7:
                _put(totals, hex_, holder, Sum.OPEN_NEAR + (nearest > 3), worth / 4)
        if sign * ledger.cities[city] < 0:
            gains[_region(hex_)] += SCALE * CITY * sign * ledger.worths[city]
        ledger.cities[city], ledger.worths[city] = sign, worth


@kernel
def _write_region(board: Board, state: State, totals: Totals, region: int, row: Floats) -> bool:
    """Returns whether anything could happen there soon."""
    down, across, whole = region // ACROSS, region % ACROSS, row[4 * _SUMS :]
    here, near = row[: 2 * _SUMS], row[2 * _SUMS : 4 * _SUMS]
    write_sums(totals.here[:], 2 * _SUMS, ACROSS, region, row)
    axis, allied = near[Sum.STEPS.value], near[_SUMS + Sum.STEPS]
    if axis * (allied + here[_SUMS + Sum.HELD]) + allied * here[Sum.HELD.value] == 0:
        return False
    acting = state.segment == Segment.ACTIONS
    whole[0], whole[1] = acting and state.phasing == AXIS, acting and state.phasing != AXIS
    whole[2], whole[3] = state.phasing == SOVIET, acting
    whole[4] = weather_for(board, state, AXIS, SIZE * (down * _WIDTH + across)) / 2
    whole[5], whole[6], whole[7] = state.turn % 12 / 12, state.turn / 72, across / ACROSS
    return True


@kernel
def _watch(
    board: Board,
    states: Sequence[State],
    ledgers: Sequence[Ledger],
    totals: Totals,
    which: Int64s,
    shelf: Shelf,
    watches: Sequence[Watch],
    pictures: Sequence[Picture],
    rows: FloatTable,
    regions: Int32s,
    gains: FloatTable,
) -> None:
    """A picture is taken as each faction's Actions begin, and after the last of them."""
    for slot in which:
        state, ledger, watch = states[slot], ledgers[slot], watches[slot]
        stage = (state.segment >= Segment.ACTIONS) + (state.segment > Segment.NO_SUPPLY)
        if is_due(shelf, watch, 3 * state.faction_turn + stage):
            if watch.pictures == 0:
                wipe(ledger)
            picture = begin_picture(shelf, watch, pictures, gains, slot, state.faction_turn)
            wipe(totals)
            _put_units(board, state, totals, ledger, gains[picture])
            _put_cities(board, state, totals, ledger, gains[picture])
            ledger.segment = state.segment
            for region in range(REGIONS):
                regions[shelf.rows] = picture * REGIONS + region
                shelf.rows += _write_region(board, state, totals, region, rows[shelf.rows])


def region_log(rules: Any, states: Any) -> RegionLog:
    games = rules.board, states, RecordArray(Ledger, len(states)).array, Totals()
    return RegionLog(_watch, games, centres_of(GRID, 1), len(NAMES), len(states))
