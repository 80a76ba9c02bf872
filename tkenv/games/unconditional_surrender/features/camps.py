"""What one decision's rows share: where both sides' armies stand, and the cities that need guarding."""

from typing import Annotated

import numpy as np

from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import I16, NONE, Flag, Record, array, record

from ..rules.board import Board, is_air, is_field
from ..rules.numbering import MAX_CITIES, MOBILIZATION, NOWHERE, NUM_HEXES
from ..rules.state import Battle, Scratch, State
from ..rules.terms import AXIS, CONVOY, FAIR, FULL, GROUND, SEVERE, SPENT, Kind, Reason, Segment
from ..rules.territory import at_war, weather_for
from .raiding import find_raids
from .rows import Overview, Row
from .survey import BY_LAND, MAX_MASSES, Layer, Outlook, Survey, find_goals, is_opponent, mix, opponents_of, worth_of

BEYOND = 40  # hexes: too far to matter
SCREENED = 8  # hexes that a city counts as further when no enemy could walk into it
MENACE = 8  # hexes from which an army threatens a city
_ELITE, _REDUCED, _LOW_SUPPLY, _TANK = map(int, (Reason.ELITE, Reason.REDUCED, Reason.LOW_SUPPLY, Reason.TANK))


@record
class Spots(Record):
    """A list of hexes, laid out for vector instructions."""

    count: I16
    hex: Annotated[list[int], array(I16, MAX_CITIES)]
    q: Annotated[list[int], array(I16, MAX_CITIES)]
    r: Annotated[list[int], array(I16, MAX_CITIES)]
    mass: Annotated[list[int], array(I16, MAX_CITIES)]
    strength: Annotated[list[int], array(I16, MAX_CITIES)]
    offset: Annotated[list[int], array(I16, MAX_CITIES)]  # that is added to the distance from it
    engaged: Annotated[list[int], array(I16, MAX_CITIES)]


@record
class Tally(Record):
    of: Annotated[list[int], array(I16, MAX_MASSES)]


@record
class Camps(Record):
    faction: I16
    subject: I16  # the unit that the decision is about, which the lists leave out
    marching: Flag  # it is the faction's own Actions Sub-Phase
    posting: Flag  # the decision is where that unit, an army, should stand
    capital: I16  # the main enemy's
    friends: Spots
    enemies: Spots  # one that may not be attacked has no strength
    wards: Spots
    planes: Spots
    arrears: Tally  # by country
    dependents: Tally  # by land mass
    convoys: Tally
    counted: Flag  # whether the rest is filled in
    bridgeheads: I16
    waiting: I16
    embarking: I16
    cargo: Tally  # by Map Box
    tonnage: Tally

    credited: Layer
    battle: Battle
    start: Row  # of the place that the subject is in
    blank: Row  # of the subject alone
    trial: Row


@kernel
def quality(board: Board, state: State, unit: int, weather: int) -> int:
    """Roughly an army's own modifier, for judging a position. A combat's rows ask the rules."""
    model, counter, values = board.prints[unit], state.counters[unit], board.charts.modifiers
    found = board.nations[model.nation].on_land + values[_ELITE] * model.elite + values[_REDUCED] * counter.reduced
    return (
        found
        + values[_LOW_SUPPLY] * counter.supply
        + values[_TANK] * (model.kind == Kind.TANK) * (SEVERE - weather) // 2
    )


@kernel
def quality_here(board: Board, state: State, unit: int) -> int:
    faction, place = state.countries[board.prints[unit].nation].faction, state.counters[unit].place
    return quality(board, state, unit, weather_for(board, state, faction, place))


@kernel
def away_from(spots: Spots, index: int, q: int, r: int) -> int:
    """The casts keep every lane to 16 bits."""
    dq, dr = np.int16(spots.q[index] - q), np.int16(spots.r[index] - r)
    return int(max(max(np.abs(dq), np.abs(dr)), np.abs(np.int16(dq + dr))))


@kernel
def _add(board: Board, survey: Survey, spots: Spots, hex_: int, strength: int, offset: int) -> None:
    index, spots.count = spots.count, spots.count + 1
    spots.q[index], spots.r[index], spots.mass[index] = board.hexes[hex_].q, board.hexes[hex_].r, survey.masses.at[hex_]
    spots.hex[index], spots.strength[index], spots.offset[index], spots.engaged[index] = hex_, strength, offset, 0


@kernel
def _note_ours(board: Board, state: State, survey: Survey, camps: Camps, unit: int) -> None:
    model, counter, outlook = board.prints[unit], state.counters[unit], survey.outlooks[camps.faction]
    place, mass = counter.place, survey.masses.at[counter.place]
    worn = counter.supply == FULL and (counter.sorties > 1 or (counter.reduced and is_field(board, unit)))
    camps.arrears.of[model.nation] += model.cost * worn
    if model.slot == CONVOY:
        camps.convoys.of[mass] += unit != camps.subject
    elif model.slot < CONVOY and place < NUM_HEXES and outlook.supply.at[place] != BY_LAND:
        camps.dependents.of[mass] += not (model.kind == Kind.GARRISON and board.hexes[place].island)
    if is_air(board, unit) and place < NUM_HEXES and unit != camps.subject:
        _add(board, survey, camps.planes, place, 1, 0)


@kernel
def _muster(board: Board, state: State, survey: Survey, camps: Camps, overview: Overview) -> int:
    """Fill in the lists of units, and the overview's arrays. Returns a hash of where the enemy's armies are."""
    key, ours = int(survey.outlooks[camps.faction].key), camps.faction
    for unit in range(board.num_counters):
        model, counter = board.prints[unit], state.counters[unit]
        if counter.place >= NOWHERE or model.slot == NONE:
            camps.arrears.of[model.nation] += model.cost * (counter.place == MOBILIZATION)
            continue
        faction = state.countries[model.nation].faction
        side = overview.axis if faction == AXIS else overview.allied
        if faction == ours:
            _note_ours(board, state, survey, camps, unit)
        if model.slot >= CONVOY:
            side.ships += (SPENT - counter.sorties) / 30
        elif model.slot != GROUND:
            side.planes += (SPENT - counter.sorties) / 30
        else:
            strength = max(1, 3 + quality(board, state, unit, FAIR))
            side.strength, side.short_of_supply = (
                side.strength + strength / 100,
                side.short_of_supply + counter.supply / 10,
            )
            if counter.place < NUM_HEXES and is_opponent(ours, faction):
                hostile = at_war(state, ours, faction)
                _add(board, survey, camps.enemies, counter.place, strength * hostile, 0 if hostile else BEYOND // 4)
                key = mix(key, 4 * counter.place + 2 * counter.fortified + hostile)
            elif counter.place < NUM_HEXES and unit != camps.subject:
                _add(board, survey, camps.friends, counter.place, strength, 0)
    return key


@kernel
def _find_wards(board: Board, state: State, camps: Camps, survey: Survey, outlook: Outlook) -> None:
    enemies, outlook.num_wards = camps.enemies, 0
    for city in range(board.num_cities):
        if state.cities[city].control == camps.faction:
            hex_, nearest = board.sites[city].hex, BEYOND
            q, r, mass = board.hexes[hex_].q, board.hexes[hex_].r, survey.masses.at[hex_]
            for index in range(enemies.count):
                counts = (enemies.strength[index] > 0) & (enemies.mass[index] == mass)
                nearest = min(nearest, away_from(enemies, index, q, r) if counts else BEYOND)
            if nearest <= MENACE:
                ward, outlook.num_wards = outlook.wards[outlook.num_wards], outlook.num_wards + 1
                ward.hex, ward.worth, ward.menace = hex_, worth_of(board, state, hex_), nearest


@kernel
def take_stock(board: Board, state: State, scratch: Scratch, survey: Survey, camps: Camps, overview: Overview) -> None:
    """`camps.faction`, `camps.subject` and `camps.posting` have been set."""
    outlook, friends, enemies = survey.outlooks[camps.faction], camps.friends, camps.enemies
    friends.count = enemies.count = camps.wards.count = camps.planes.count = 0
    camps.counted = False
    for tally in (camps.arrears, camps.dependents, camps.convoys):
        wipe(tally)
    key = _muster(board, state, survey, camps, overview)
    camps.marching = camps.faction == state.phasing and state.segment == Segment.ACTIONS
    if camps.marching and outlook.ways_key != key:
        outlook.ways_key = key
        find_goals(board, state, scratch.flight, camps.faction, outlook.ways, opponents_of(camps.faction))
    if outlook.wards_key != key:
        outlook.wards_key = key
        _find_wards(board, state, camps, survey, outlook)
    for index in range(friends.count if camps.posting else 0):
        key = mix(key, 2 * friends.hex[index] + state.counters[state.cells[friends.hex[index]].units[GROUND]].fortified)
    key = mix(key, camps.subject + 1)
    if camps.posting and outlook.raids_key != key:
        outlook.raids_key = key
        find_raids(board, state, scratch, outlook, camps.credited, camps.faction, camps.subject)
    for index in range(outlook.num_wards):
        ward = outlook.wards[index]
        guard = state.cells[ward.hex].units[GROUND]
        if guard == NONE or guard == camps.subject:
            safety = max(0, ward.menace - 3) + SCREENED * (camps.posting and not ward.exposed)
            _add(board, survey, camps.wards, ward.hex, ward.worth, 2 * (6 - ward.worth) + safety)
    for index in range(enemies.count):
        facing, q, r = 0, enemies.q[index], enemies.r[index]
        for other in range(friends.count):
            facing += away_from(friends, other, q, r) <= 2
        enemies.offset[index] += 3 * min(facing, 4)
        enemies.engaged[index] = facing > 0 and enemies.strength[index] > 0
