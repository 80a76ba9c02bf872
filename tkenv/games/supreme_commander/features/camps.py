"""What the rows of one decision share about the deciding faction's own units."""

from typing import Annotated

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import F32, I8, I16, I64, NONE, Flag, Record, array, record

from ..rules.board import Board, distance, is_corps, is_large
from ..rules.forming import may_fill
from ..rules.nations import faction_of, is_friendly
from ..rules.numbering import MAX_COUNTERS, NOWHERE, NUM_HEXES, NUM_PLACES
from ..rules.pieces import STACKING_LIMIT, is_mobile, strength_of
from ..rules.recipes import admits
from ..rules.state import Engagement, State, stack
from ..rules.strength import can_attack
from ..rules.supply import supply_range
from ..rules.terms import Kind
from .floods import Flood
from .rows import Row
from .survey import OUT_OF_REACH, Survey

NEARBY, MOST_NEAR, MOST_HQS = 11, 96, 24


@record
class Mark(Record):
    """Of a hex, while `stamp` is the decision's."""

    stamp: I64
    covers: I8  # other stacks of ours in it or beside it
    rated: Flag
    best: F32  # the worth of the best attack on it that our other units could make now
    edge: I8  # the flank and HQ bonuses against it


@record
class Camps(Record):
    stamp: I64
    faction: I64
    subject: I64  # the unit that is described
    origin: I64  # its hex, or NOWHERE
    attack: I64  # its strength alone
    blows: F32
    defence: I64
    ward: I64  # the hexes that it could head for, or NOWHERE
    ward_worth: F32
    mate: I64
    raider: I64
    port: I64
    formable: Flag  # its Force Pool has an army that it could go into
    lead: I64  # the least `rear` of an enemy close by
    num_near: I64
    near: Annotated[list[int], array(I16, MOST_NEAR)]  # other units of ours
    num_hqs: I64
    hqs: Annotated[list[int], array(I16, MOST_HQS)]  # of its side, that could pass supply on
    num_ours: I64
    ours: Annotated[list[int], array(I16, MAX_COUNTERS)]  # the faction's land units
    marks: Annotated[list[Mark], array(Mark, NUM_PLACES)]
    flood: Flood
    engagement: Engagement
    blank: Row  # the unit, in no place
    start: Row  # and where it stands


@kernel
def mark_of(camps: Camps, hex_: int) -> int:
    """Make the hex's mark this decision's. Returns the hex."""
    mark = camps.marks[hex_]
    if mark.stamp != camps.stamp:
        mark.stamp, mark.covers, mark.rated = camps.stamp, 0, False
    return hex_


@kernel
def is_stranded(survey: Survey, place: int) -> bool:
    return survey.spots[place].goal >= 2 * OUT_OF_REACH


@kernel
def is_settled(board: Board, state: State, unit: int) -> bool:
    return state.counters[unit].asked or not is_mobile(board, state, unit)


@kernel
def list_ours(board: Board, state: State, survey: Survey, camps: Camps) -> None:
    camps.num_ours = camps.num_hqs = 0
    for unit in members(state.troops):
        if faction_of(state, unit) == camps.faction:
            hex_ = state.counters[unit].place
            camps.ours[camps.num_ours], camps.num_ours = unit, camps.num_ours + 1
            if board.prints[unit].kind == Kind.HQ and camps.num_hqs < MOST_HQS and hex_ < NUM_HEXES:
                camps.hqs[camps.num_hqs] = unit
                camps.num_hqs += 1


@kernel
def is_sole_guard(state: State, unit: int, hex_: int) -> bool:
    """Whether the hex would have no land unit but this."""
    return state.cells[hex_].count == (state.counters[unit].place == hex_)


@kernel
def lacks_corps(board: Board, state: State, army: int, corps: int) -> bool:
    """Whether it is reduced, and the corps would be the only one there to fill it."""
    counter, spare = state.counters[army], 0
    if not (counter.face and is_large(board, army) and may_fill(board, state, army, corps)):
        return False
    for other in stack(state, counter.place):
        if is_corps(board, other):
            spare += other != corps and may_fill(board, state, army, other)
        elif other < army and state.counters[other].face and is_large(board, other):
            spare -= may_fill(board, state, other, corps)
    here = state.counters[corps].place == counter.place
    return spare <= 0 and state.cells[counter.place].load + (not here) <= STACKING_LIMIT


@kernel
def _is_nearest(board: Board, state: State, survey: Survey, camps: Camps, unit: int, goal: int, away: int) -> bool:
    """Among the corps that are free to go there."""
    for index in range(camps.num_ours):
        other = camps.ours[index]
        hex_ = state.counters[other].place
        if (
            other != unit
            and distance(board, hex_, goal) < away
            and is_corps(board, other)
            and is_mobile(board, state, other)
        ):
            city = board.hexes[hex_].city
            if city == NONE or survey.wards[city] == 0 or state.cells[hex_].count > 1:
                return False
    return True


@kernel
def _find_errands(board: Board, state: State, survey: Survey, camps: Camps, unit: int) -> None:
    """For a corps: a city to guard, an army to fill, and if it is stranded a port."""
    origin, nation, best, least = camps.origin, state.counters[unit].nation, 0.0, 99
    mass, enters, stranded = board.hexes[origin].landmass, state.relations[nation].enters, is_stranded(survey, origin)
    for city in range(board.num_cities):
        hex_, ward = board.cities[city].hex, survey.wards[city]
        wanted, quay = ward > 0 and is_sole_guard(state, unit, hex_), stranded and board.cities[city].port
        if (wanted or quay) and board.hexes[hex_].landmass == mass and enters >> board.hexes[hex_].area & 1:
            away = distance(board, origin, hex_)
            if wanted and ward / (1 + away / 5) > best and _is_nearest(board, state, survey, camps, unit, hex_, away):
                camps.ward, camps.ward_worth, best = hex_, min(ward, 2.0), ward / (1 + away / 5)
            away += state.cells[hex_].load * (hex_ != origin) // 2 - state.cells[hex_].ships
            if quay and away < least and is_friendly(state, nation, hex_):
                camps.port, least = hex_, away
    least = 2 * NEARBY
    for index in range(camps.num_ours):
        army = camps.ours[index]
        hex_ = state.counters[army].place
        if (
            state.counters[army].face
            and distance(board, origin, hex_) < least
            and board.hexes[hex_].landmass == mass
            and lacks_corps(board, state, army, unit)
        ):
            camps.mate, least = hex_, distance(board, origin, hex_)


@kernel
def _find_weak_city(board: Board, state: State, survey: Survey, camps: Camps, unit: int) -> None:
    """For an army: a city that matters, which has no army and is in an enemy army's reach."""
    best, origin = 0.3, camps.origin
    for city in range(board.num_cities):
        hex_ = board.cities[city].hex
        if (
            survey.wards[city] > 1
            and survey.spots[hex_].first > 2
            and state.cells[hex_].load - 3 * (hex_ == origin) < 3
        ):
            worth = survey.worths[city] / (1 + distance(board, origin, hex_))
            if worth > best and board.hexes[hex_].landmass == board.hexes[origin].landmass:
                camps.ward, camps.ward_worth, best = hex_, min(survey.worths[city] / 2, 2.0), worth


@kernel
def want_of_garrisons(board: Board, state: State, survey: Survey, camps: Camps) -> tuple[int, float]:
    """The empty cities that need one, less the corps that are free; and the worth of the most needed."""
    lacking, most = 0, 0.0
    for city in range(board.num_cities):
        hex_ = board.cities[city].hex
        if (
            survey.wards[city] > 0.45
            and state.cells[hex_].units == 0
            and not is_stranded(survey, hex_)
            and state.nations[state.control[hex_]].faction == camps.faction
        ):
            lacking, most = lacking + 1, max(most, survey.wards[city])
    for index in range(camps.num_ours):
        unit = camps.ours[index]
        place = state.counters[unit].place
        if is_corps(board, unit) and is_mobile(board, state, unit) and not is_stranded(survey, place):
            city = board.hexes[place].city
            lacking -= city == NONE or survey.wards[city] == 0 or state.cells[place].count > 1
    return lacking, most


@kernel
def can_form(board: Board, state: State, corps: int) -> bool:
    for army in members(state.pools[state.counters[corps].nation]):
        if is_large(board, army) and admits(board, state, army, 1, corps, False):
            return True
    return False


@kernel
def attend_to(board: Board, state: State, survey: Survey, camps: Camps, unit: int, errands: bool) -> None:
    """Prepare to describe a land unit in any place."""
    origin = min(int(state.counters[unit].place), NOWHERE)
    camps.stamp, camps.subject, camps.origin, camps.num_near = camps.stamp + 1, unit, origin, 0
    camps.ward = camps.mate = camps.port = camps.raider = NOWHERE
    camps.lead, camps.formable = 2 * OUT_OF_REACH, is_corps(board, unit) and can_form(board, state, unit)
    for index in range(camps.num_ours):
        other = camps.ours[index]
        hex_ = state.counters[other].place
        if other != unit and hex_ < NUM_HEXES and (distance(board, origin, hex_) <= NEARBY or not errands):
            if camps.num_near < MOST_NEAR and can_attack(board, state, other):
                camps.near[camps.num_near], camps.num_near = other, camps.num_near + 1
            if survey.spots[hex_].first:
                camps.marks[mark_of(camps, hex_)].covers += 1
                for edge in board.hexes[hex_].sides:
                    camps.marks[mark_of(camps, edge.to)].covers += edge.dry
    least = 80
    for index in range(survey.num_stacks if origin < NUM_HEXES else 0):
        hex_ = survey.stacks[index]
        spot, away = survey.spots[hex_], distance(board, origin, hex_)
        if away <= 6 and spot.steps > 1:
            camps.lead = min(camps.lead, spot.rear)
        urgency = spot.rear + 3 * away - 2 * spot.steps
        if urgency < least and board.hexes[hex_].landmass == board.hexes[origin].landmass:
            camps.raider, least = hex_, urgency
    if errands and origin < NUM_HEXES and is_corps(board, unit):
        _find_errands(board, state, survey, camps, unit)
    elif errands and origin < NUM_HEXES:
        _find_weak_city(board, state, survey, camps, unit)


@kernel
def imbalance_at(board: Board, state: State, survey: Survey, camps: Camps, hex_: int) -> float:
    lead = 0
    for index in range(survey.num_stacks):
        lead += survey.spots[survey.stacks[index]].defence * (distance(board, hex_, survey.stacks[index]) <= 5)
    for index in range(camps.num_ours if lead else 0):
        unit = camps.ours[index]
        near = distance(board, hex_, state.counters[unit].place) <= 5
        lead -= near * (strength_of(board, state, unit) + is_large(board, unit))
    return lead / 30


@kernel
def is_in_supply(board: Board, state: State, survey: Survey, camps: Camps, unit: int, hex_: int) -> bool:
    """As its faction's leading power would be, there, if nothing else moved."""
    rail, most = survey.spots[hex_].rail, supply_range(board, state, state.counters[unit].nation, hex_)
    if rail <= (most if board.prints[unit].kind == Kind.HQ else 1) or hex_ >= NUM_HEXES:
        return True
    for index in range(0 if board.prints[unit].kind == Kind.HQ else camps.num_hqs):
        at = state.counters[camps.hqs[index]].place
        if distance(board, at, hex_) <= most and survey.spots[at].rail <= most:
            return True
    return False
