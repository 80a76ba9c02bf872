"""Building armies, breaking them down and leaving Detachments. Each choice and its reverse follow one test."""

from tkagents.scripted.v1.sea import NEVER
from tkagents.scripted.v2.distances import FAR, way_between
from tkagents.scripted.v2.garrisons import Worth, worth_of
from tkagents.scripted.v2.landmarks import capital_of
from tkagents.scripted.v2.orders import way_to
from tkagents.scripted.v2.plan import Duty, Orders, Staff
from tkenv.engine.actions import collect
from tkenv.games.totaler_krieg.features.fronts import is_full
from tkenv.games.totaler_krieg.features.tables import FeatureTables
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.composition import may_found
from tkenv.games.totaler_krieg.rules.geography import distance
from tkenv.games.totaler_krieg.rules.numbering import NUM_HEXES, POOL
from tkenv.games.totaler_krieg.rules.organization import can_break_down
from tkenv.games.totaler_krieg.rules.pieces import find_kind
from tkenv.games.totaler_krieg.rules.replacements import find_locations
from tkenv.games.totaler_krieg.rules.stacking import is_overstacked
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.games.totaler_krieg.rules.terms import AXIS, FIRST_PLACE, WESTERN, Kind
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

NEARBY = 9  # hexes within which a corps can reach a garrison in a turn


@kernel
def _must_sail(board: Board, tables: FeatureTables, staff: Staff, orders: Orders, place: int) -> bool:
    """Whether the troops in a place have a voyage ahead of them, and no enemy to face first."""
    sails = False
    for number in range(orders.tasks.count):
        task = orders.tasks.of[number]
        if task.duty == Duty.EXPEDITION:
            overland = way_between(board, tables, staff.distances, place, task.hex)
            sails |= way_to(board, staff, task, place) < FAR and (overland == FAR or _is_island(board, task.hex))
    for index in range(staff.plan.num_stacks if sails and place < NUM_HEXES else 0):
        stack = staff.plan.stacks[index]
        if stack.steps > 0 and distance(board, stack.hex, place) <= 10:
            sails &= way_between(board, tables, staff.distances, place, stack.hex) == FAR
    return sails


@kernel
def _is_island(board: Board, hex_: int) -> bool:
    """Troops that gather in Britain will have to leave it by sea."""
    return hex_ == capital_of(board, board.powers.britain)


@kernel
def _spare_corps(board: Board, state: State, staff: Staff, orders: Orders, place: int) -> int:
    """The German corps near a place, less the Cities there that would rise without one."""
    short = corps = 0
    for index in range(staff.plan.num_towns):
        town = staff.plan.towns[index]
        if town.worth == Worth.RISING and state.cells[town.hex].marker_faction != AXIS:
            short += distance(board, town.hex, place) <= NEARBY
    for index in range(orders.num_troops if short else 0):
        counter = state.counters[orders.units[index]]
        small = counter.steps == 1 and counter.nation == board.powers.germany and counter.place < NUM_HEXES
        corps += small and distance(board, counter.place, place) <= 5
    return corps - short if short > 1 else 99


@kernel
def may_combine_in(board: Board, tables: FeatureTables, state: State, staff: Staff, orders: Orders, place: int) -> bool:
    if staff.plan.faction == WESTERN:
        return not _must_sail(board, tables, staff, orders, place)
    if staff.plan.faction != AXIS or place >= NUM_HEXES:
        return True
    for index in range(orders.num_troops):
        number = orders.given[index]
        if orders.places[index] == place and number != NONE and orders.tasks.of[number].duty == Duty.EXPEDITION:
            return False
    return _spare_corps(board, state, staff, orders, place) >= 4


@kernel
def has_room_for(board: Board, state: State, scratch: Scratch, unit: int) -> bool:
    """Whether a replacement has a location that it would not overstack."""
    find_locations(board, state, scratch, unit, True)
    collect(scratch.offers, scratch.choices)
    for index in range(scratch.choices.count):
        if not is_overstacked(board, state, scratch.choices.actions[index] - FIRST_PLACE, unit):
            return True
    return False


@kernel
def lacks_hq(board: Board, state: State, orders: Orders, place: int) -> bool:
    """Whether none of ours is within two hexes."""
    for index in range(orders.num_troops):
        if state.counters[orders.units[index]].kind == Kind.HQ and distance(board, orders.places[index], place) <= 2:
            return False
    return True


@kernel
def building_site(
    board: Board, tables: FeatureTables, state: State, scratch: Scratch, staff: Staff, orders: Orders, whole: int
) -> int:
    """The best place in which to build a counter, or NONE. A hex holds only one HQ (9.1)."""
    site, is_hq = state.counters[whole].place + 0, state.counters[whole].kind == Kind.HQ
    if site != POOL:
        return site if may_combine_in(board, tables, state, staff, orders, site) else NONE
    site, scratch.recruits.count = NONE, 0
    for index in range(orders.num_troops):
        scratch.recruits.units[scratch.recruits.count] = orders.units[index]
        scratch.recruits.count += state.counters[orders.units[index]].steps == 1
    for index in range(scratch.recruits.count):
        unit = scratch.recruits.units[index]
        place = state.counters[unit].place
        stacked = state.counters[unit].next != NONE or state.cells[place].first != unit
        founds = stacked and not (is_hq and find_kind(state, place, Kind.HQ) != NONE)
        if (
            founds
            and may_found(board, state, scratch, whole, unit)
            and may_combine_in(board, tables, state, staff, orders, place)
        ):
            site = place
            if not is_hq or lacks_hq(board, state, orders, place):
                break
    return site


@kernel
def should_break_down(
    board: Board, tables: FeatureTables, state: State, staff: Staff, orders: Orders, unit: int
) -> bool:
    counter = state.counters[unit]
    if counter.steps < 2 or counter.movement == 0 or is_full(state, counter.place):
        return False
    if staff.plan.faction == WESTERN:
        wanted = board.countries[counter.nation].major and _must_sail(board, tables, staff, orders, counter.place)
    else:
        plain = counter.kind == Kind.INFANTRY and counter.nation == board.powers.germany
        wanted = plain and _spare_corps(board, state, staff, orders, counter.place) < 0
    return wanted and can_break_down(board, state, unit)


@kernel
def has_army_to_break_down(board: Board, tables: FeatureTables, state: State, staff: Staff, orders: Orders) -> bool:
    found = False
    for index in range(orders.num_troops):
        found = found or should_break_down(board, tables, state, staff, orders, orders.units[index])
    return found


@kernel
def _spare_detachments(board: Board, state: State, staff: Staff) -> int:
    """Those in the Force Pool, less one for each City that would rise without it."""
    spare = 0
    for unit in members(state.armies[staff.plan.faction].pooled):
        spare += board.prints[unit].faces[1].kind == Kind.DETACHMENT
    for index in range(staff.plan.num_towns):
        town = staff.plan.towns[index]
        spare -= town.worth == Worth.RISING and state.cells[town.hex].marker == NONE
    return spare


@kernel
def rate_detachment(board: Board, tables: FeatureTables, state: State, staff: Staff, hex_: int) -> float:
    worth = worth_of(board, tables, state, staff.plan.faction, hex_)
    if worth <= Worth.HOME or (worth < Worth.POINTS and _spare_detachments(board, state, staff) <= 0):
        return NEVER
    return worth + board.hexes[hex_].city / 2


@kernel
def rate_recall(board: Board, tables: FeatureTables, state: State, staff: Staff, marker: int) -> float:
    """Pick up a Detachment only from a hex that would not get one."""
    hex_ = state.counters[marker].place
    idle = worth_of(board, tables, state, staff.plan.faction, hex_) <= Worth.HOME and board.hexes[hex_].port == 0
    return 1.0 if idle else NEVER
