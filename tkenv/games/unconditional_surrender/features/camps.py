"""What one decision's rows share: where both sides' armies stand, and the cities that need guarding."""

from typing import Annotated

import numpy as np

from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import I16, NONE, Flag, Record, array, record

from ..rules.board import FAR, Board, distance, is_field
from ..rules.lands import NUM_COUNTRIES
from ..rules.numbering import MAX_CITIES, MOBILIZATION, NOWHERE, NUM_HEXES
from ..rules.state import Battle, Scratch, State
from ..rules.terms import AXIS, CONVOY, FAIR, FULL, GROUND, SEVERE, SPENT, Kind, Reason, Segment, Status
from ..rules.territory import at_war, weather_for
from .raiding import REACH, find_raids
from .rows import Array, Overview, Row
from .survey import MAX_MASSES, Layer, Outlook, Survey, find_goals, is_opponent, mix, opponents_of, worth_of

BEYOND = 40  # hexes: too far to matter
SCREENED = 8  # hexes that a city counts as further when no enemy could walk into it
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
    counted: Flag  # whether the rest is filled in
    dependents: Tally  # by land mass
    convoys: Tally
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
def menace_range(worth: int) -> int:
    """The hexes from which an army threatens a city. One that matters most is watched from furthest."""
    return 8 + 3 * max(0, worth - 3)


@kernel
def lanes(spots: Spots) -> int:
    """Their number, in whole vectors."""
    return spots.count + 15 & -16


@kernel
def _add(board: Board, survey: Survey, spots: Spots, hex_: int, strength: int, offset: int) -> None:
    index, spots.count = spots.count, spots.count + 1
    spots.q[index], spots.r[index], spots.mass[index] = board.hexes[hex_].q, board.hexes[hex_].r, survey.masses.at[hex_]
    spots.hex[index], spots.strength[index], spots.offset[index], spots.engaged[index] = hex_, strength, offset, 0


@kernel
def _pad(spots: Spots) -> None:
    """Fill the last vector with spots that are too far away to count."""
    for index in range(spots.count, lanes(spots)):
        spots.q[index], spots.r[index], spots.mass[index], spots.offset[index] = 1000, 1000, NONE, 0


@kernel
def _muster(board: Board, state: State, survey: Survey, camps: Camps, nation: int, side: Array) -> int:
    """List an active country's units, and add them to its side's array. Returns a hash of those that are foes."""
    ours, faction, span = camps.faction, state.countries[nation].faction, board.nations[nation].counters
    opposed, hostile = is_opponent(ours, faction), at_war(state, ours, faction)
    key = total = short = planes = ships = arrears = 0
    for unit in range(span.start, span.stop):
        model, counter = board.prints[unit], state.counters[unit]
        place, listed = counter.place, counter.place < NUM_HEXES and unit != camps.subject
        if place >= NOWHERE or model.slot == NONE:
            arrears += model.cost * (place == MOBILIZATION)
            continue
        worn = counter.supply == FULL and (counter.sorties > 1 or (counter.reduced and is_field(board, unit)))
        arrears += model.cost * (worn and faction == ours)
        if model.slot >= CONVOY:
            ships += SPENT - counter.sorties
        elif model.slot != GROUND:
            planes += SPENT - counter.sorties
            if listed and faction == ours:
                _add(board, survey, camps.planes, place, 1, 0)
        else:
            strength = max(1, 3 + quality(board, state, unit, FAIR))
            total, short = total + strength, short + counter.supply
            if listed and opposed:
                _add(board, survey, camps.enemies, place, strength * hostile, 0 if hostile else BEYOND // 4)
                key = mix(
                    key, 8 * place + 4 * (counter.supply == FULL) + 2 * counter.fortified + hostile + (unit << 16)
                )
            elif listed:
                _add(board, survey, camps.friends, place, strength, 0)
    camps.arrears.of[nation] = arrears
    side.strength, side.short_of_supply = side.strength + total / 100, side.short_of_supply + short / 10
    side.planes, side.ships = side.planes + planes / 30, side.ships + ships / 30
    return key


@kernel
def _find_wards(board: Board, state: State, camps: Camps, survey: Survey, outlook: Outlook) -> None:
    enemies, outlook.num_wards = camps.enemies, 0
    for city in range(board.num_cities):
        if state.cities[city].control == camps.faction:
            hex_, nearest = board.sites[city].hex, BEYOND
            q, r, mass = board.hexes[hex_].q, board.hexes[hex_].r, survey.masses.at[hex_]
            for index in range(lanes(enemies)):
                counts = (enemies.strength[index] > 0) & (enemies.mass[index] == mass)
                nearest = min(nearest, away_from(enemies, index, q, r) if counts else BEYOND)
            if nearest <= menace_range(6) and nearest <= menace_range(worth_of(board, state, hex_)):
                ward, outlook.num_wards = outlook.wards[outlook.num_wards], outlook.num_wards + 1
                ward.hex, ward.worth, ward.menace = hex_, worth_of(board, state, hex_), nearest


@kernel
def _update_raids(board: Board, state: State, scratch: Scratch, outlook: Outlook, camps: Camps, key: int) -> None:
    """They change with the subject's place only when other enemies come within its reach."""
    at, raiders = state.counters[camps.subject].place, 0
    for index in range(camps.enemies.count):
        if at >= NUM_HEXES or away_from(camps.enemies, index, board.hexes[at].q, board.hexes[at].r) <= REACH:
            key, raiders = mix(key, index), raiders + 1
    for index in range(camps.friends.count if raiders else 0):
        hex_ = camps.friends.hex[index]
        key = mix(key, 2 * hex_ + state.counters[state.cells[hex_].units[GROUND]].fortified)
    if outlook.raids_key != key:
        outlook.raids_key = key
        find_raids(board, state, scratch, outlook, camps.credited, camps.faction, camps.subject)


@kernel
def take_stock(board: Board, state: State, scratch: Scratch, survey: Survey, camps: Camps, overview: Overview) -> None:
    """`camps.faction`, `camps.subject` and `camps.posting` have been set."""
    outlook, friends, enemies = survey.outlooks[camps.faction], camps.friends, camps.enemies
    friends.count = enemies.count = camps.wards.count = camps.planes.count = 0
    camps.counted = False
    wipe(camps.arrears)
    key = outlook.key
    for nation in range(NUM_COUNTRIES):
        if state.countries[nation].status == Status.ACTIVE:
            side = overview.axis if state.countries[nation].faction == AXIS else overview.allied
            key = mix(key, _muster(board, state, survey, camps, nation, side))
    _pad(friends)
    _pad(enemies)
    camps.marching = camps.faction == state.phasing and state.segment == Segment.ACTIONS
    if camps.marching and outlook.ways_key != key:
        outlook.ways_key = key
        find_goals(board, state, scratch.flight, camps.faction, outlook.ways, opponents_of(camps.faction))
    if outlook.wards_key != key:
        outlook.wards_key = key
        _find_wards(board, state, camps, survey, outlook)
    at = state.counters[camps.subject].place if camps.posting else NOWHERE
    if camps.posting:
        _update_raids(board, state, scratch, outlook, camps, key)
    for index in range(outlook.num_wards):
        ward = outlook.wards[index]
        guard = state.cells[ward.hex].units[GROUND]
        if guard == NONE or guard == camps.subject:
            seen = camps.posting and distance(board, ward.hex, at) <= REACH + (FAR if at >= NUM_HEXES else 0)
            safety = max(0, ward.menace + 5 - menace_range(ward.worth)) + SCREENED * (
                not ward.exposed if seen else camps.posting and ward.menace > 4 and ward.worth < 4
            )
            _add(board, survey, camps.wards, ward.hex, ward.worth, 2 * (6 - ward.worth) + safety)
    for index in range(enemies.count):
        facing, q, r = 0, enemies.q[index], enemies.r[index]
        for other in range(lanes(friends)):
            facing += away_from(friends, other, q, r) <= 2
        enemies.offset[index] += 3 * min(facing, 4)
        enemies.engaged[index] = facing > 0 and enemies.strength[index] > 0
