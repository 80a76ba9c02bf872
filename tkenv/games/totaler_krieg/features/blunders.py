"""Counting each faction's blunders from the log. docs/rating.md defines them.

The log is read after each action, when the kernels have played on to the next decision.
"""

from typing import Annotated

from tkenv.engine.blunders import BATTLE_RANGE, IDLE_RANGE, Blunders, Tally, Trip, blunders_of, is_shuttle
from tkenv.engine.log import Entry
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I16, NONE, Flag, Record, array, record

from ..fast.supply import begin_supply_cache, end_supply_cache, is_supplied
from ..pack.names import Names
from ..rules.airdrops import AIRDROP_RANGE
from ..rules.board import RING_ENDS, Board
from ..rules.geography import BLITZ_RANGE, FAILURE_RANGE, controller, distance, in_active_enemy_country, posture_of
from ..rules.numbering import MAX_AREAS, MAX_COUNTERS, MAX_MARKERS, NOWHERE, NUM_FACTIONS, NUM_HEXES, POOL
from ..rules.state import Scratch, State, stack
from ..rules.terms import AXIS, Cause, Kind, MarkerKind, Posture, Segment, Status, War

OPENING = 4  # cards
AIR_COVER = 2  # an air unit shifts a battle next to its hex, and an attacker stands next to that


@record
class _UnitNotes(Record):
    trip: Trip
    stirred: Flag  # it has moved, fought or changed since its faction's last turn ended
    placed: Flag  # in this faction turn: an air unit or Detachment put on the map, or a unit combined or converted
    given: Annotated[list[int], array(I16, 2)]  # by face: the factors of the units given up for it in this turn


@record
class _CapitalNotes(Record):
    attacked: Flag  # in this faction turn
    lost_by: I8  # the faction that has lost it and not been back since, or NONE


@record
class _Opening(Record):
    count: I8
    last: I16  # the Current Card as last seen
    dealt: I16  # the Pending Card of the set-up, which the faction did not choose
    cards: Annotated[list[int], array(I16, OPENING)]


@record
class Watch(Record):
    """What has been counted in one game, and what is remembered in order to count."""

    tallies: Annotated[list[Tally], array(Tally, NUM_FACTIONS)]
    openings: Annotated[list[_Opening], array(_Opening, NUM_FACTIONS)]
    capitals: Annotated[list[_CapitalNotes], array(_CapitalNotes, MAX_AREAS)]
    units: Annotated[list[_UnitNotes], array(_UnitNotes, MAX_COUNTERS)]
    turn: I16  # these two as the log has come to them
    segment: I8
    factors: I16  # of the units given up or taken so far in a combination or breakdown
    cleared: I16  # the hex from which the unit that is about to enter has driven an enemy piece
    num_blitzes: I8
    blitzes: Annotated[list[int], array(I16, MAX_MARKERS)]  # the hexes of those placed in this faction turn


def begin(board: Board, set_up: State, state: State, watch: Watch) -> None:
    watch.turn, watch.segment, watch.cleared = state.turn, state.segment, NOWHERE
    for opening, hand in zip(watch.openings, set_up.displays.hands, strict=True):
        opening.last, opening.dealt = hand.current, hand.pending
    for country in range(board.num_areas):
        capital, owner = board.countries[country].capital, state.areas[country].faction
        fallen = 0 <= capital < NUM_HEXES and controller(board, state, capital) != owner
        watch.capitals[country].lost_by = owner if fallen else NONE


def counted(board: Board, names: Names, watch: Watch, faction: int) -> Blunders:
    found, opening = blunders_of(watch.tallies[faction]), watch.openings[faction]
    cards = tuple(names.cards[card].partition(" ")[2] for card in opening.cards[: opening.count])
    return found._replace(opening=cards) if board.political else found


@kernel
def _are_at_odds(one: int, other: int) -> bool:
    """The two Allied factions are rivals, but have no front against each other."""
    return one != NONE and other != NONE and (one == AXIS) != (other == AXIS)


@kernel
def _has_enemy_within(board: Board, state: State, faction: int, place: int, reach: int) -> bool:
    if place >= NUM_HEXES:
        return False
    for index in range(RING_ENDS[reach - 1]):
        if _are_at_odds(state.cells[board.rings[place].hexes[index]].ground_faction, faction):
            return True
    return _are_at_odds(state.cells[place].ground_faction, faction)


@kernel
def _has_unit_within(board: Board, state: State, faction: int, hex_: int, reach: int, enemy_reach: int) -> bool:
    """Whether a ground unit of the faction is that near, with an enemy within `enemy_reach` of it unless that is 0."""
    for unit in members(state.armies[faction].fielded):
        place = state.counters[unit].place
        near = place < NUM_HEXES and distance(board, place, hex_) <= reach
        if near and (enemy_reach == 0 or _has_enemy_within(board, state, faction, place, enemy_reach)):
            return True
    return False


@kernel
def _count_supply(board: Board, state: State, scratch: Scratch, tally: Tally, faction: int) -> None:
    steps = unsupplied = 0
    begin_supply_cache(scratch)
    for unit in members(state.armies[faction].fielded):
        steps += state.counters[unit].steps
        unsupplied += state.counters[unit].steps * (not is_supplied(board, state, scratch, unit))
    end_supply_cache(scratch)
    tally.steps += steps
    tally.unsupplied_steps += unsupplied
    if state.displays.war == War.TOTAL_WAR:
        tally.total_war_steps += steps
        tally.total_war_unsupplied_steps += unsupplied


@kernel
def _is_garrison(board: Board, state: State, unit: int) -> bool:
    """Whether it is the largest unit in a City or Port, or the first of the largest."""
    place = state.counters[unit].place
    if place >= NUM_HEXES or not (board.hexes[place].city or board.hexes[place].port != 0):
        return False
    largest = int(state.cells[place].first)
    for other in stack(state, place):
        if state.counters[other].steps > state.counters[largest].steps:
            largest = other
    return largest == unit


@kernel
def _count_idle(board: Board, state: State, watch: Watch, faction: int) -> None:
    tally = watch.tallies[faction]
    for unit in members(state.armies[faction].fielded):
        counter, notes = state.counters[unit], watch.units[unit]
        if counter.movement > 0 and posture_of(state, unit) == Posture.WAR and state.displays.war != War.PRE_WAR:
            busy = notes.stirred or _is_garrison(board, state, unit)
            tally.mobile_steps += counter.steps
            if not (busy or _has_enemy_within(board, state, faction, counter.place, IDLE_RANGE)):
                tally.idle_steps += counter.steps
        notes.stirred = False


@kernel
def _is_by_beachhead(board: Board, state: State, faction: int, hex_: int) -> bool:
    if state.shores[faction].hex == NOWHERE:
        return False
    return distance(board, state.counters[board.beachheads[faction]].place, hex_) <= AIR_COVER


@kernel
def _count_strays(board: Board, state: State, watch: Watch, faction: int) -> None:
    """Judge the turn's Blitz markers and Air Forces, once the ground units have moved."""
    tally = watch.tallies[faction]
    for index in range(watch.num_blitzes):
        hex_, doubled = watch.blitzes[index], False
        for earlier in range(index):
            doubled |= watch.blitzes[earlier] == hex_
        useful = _has_unit_within(board, state, faction, hex_, BLITZ_RANGE, AIRDROP_RANGE)
        tally.markers += 1
        tally.stray_markers += doubled or not (useful or _is_by_beachhead(board, state, faction, hex_))
    for index in range(board.supports.count):
        unit = board.supports.units[index]
        counter = state.counters[unit]
        if watch.units[unit].placed and counter.kind == Kind.AIR and counter.place < NUM_HEXES:
            useful = _has_unit_within(board, state, faction, counter.place, AIR_COVER, IDLE_RANGE)
            tally.air_units += 1
            tally.stray_air_units += not (useful or _is_by_beachhead(board, state, faction, counter.place))


@kernel
def _read_segment(board: Board, state: State, scratch: Scratch, watch: Watch, entry: Entry) -> None:
    watch.turn, watch.segment, faction = entry.unit, entry.value, entry.detail
    if watch.segment == Segment.OPTION_CARD:
        watch.num_blitzes = 0
        for capital in watch.capitals:
            capital.attacked = False
        for unit in range(board.num_counters):
            notes = watch.units[unit]
            notes.placed = False
            notes.given[0] = notes.given[1] = 0
    elif watch.segment == Segment.ORGANIZATION:  # convoys and air units are back on the map
        _count_supply(board, state, scratch, watch.tallies[faction], faction)
    elif watch.segment == Segment.BLITZ_COMBAT:
        _count_strays(board, state, watch, faction)
    elif watch.segment == Segment.CONDITIONAL_EVENTS:
        _count_idle(board, state, watch, faction)


@kernel
def _read_marker(board: Board, state: State, watch: Watch, entry: Entry, chooser: int) -> None:
    if entry.value == MarkerKind.BLITZ:
        watch.blitzes[watch.num_blitzes] = entry.place
        watch.num_blitzes += 1
    elif chooser != NONE:
        watch.tallies[chooser].markers += 1
        in_reach = _has_unit_within(board, state, entry.detail, entry.place, FAILURE_RANGE, 0)
        watch.tallies[chooser].stray_markers += not in_reach


@kernel
def _country_ruled_from(board: Board, state: State, place: int) -> int:
    """The active country whose Capital this is, or NONE."""
    if place >= NUM_HEXES:
        return NONE
    area = state.areas[board.hexes[place].area]
    is_capital = (
        area.country != NONE and area.status == Status.ACTIVE and board.countries[area.country].capital == place
    )
    return area.country if is_capital else NONE


@kernel
def _excuse_trips(board: Board, state: State, watch: Watch, hex_: int, reach: int) -> None:
    for unit in members(state.in_play):
        trip = watch.units[unit].trip
        if trip.legs > 0 and min(distance(board, trip.origin, hex_), distance(board, trip.place, hex_)) <= reach:
            trip.legs = 0


@kernel
def _read_combat(board: Board, state: State, watch: Watch, target: int) -> None:
    country = _country_ruled_from(board, state, target)
    if country != NONE:
        watch.capitals[country].attacked = True
    _excuse_trips(board, state, watch, target, BATTLE_RANGE)
    for side in board.hexes[target].sides:
        for unit in stack(state, side.to):
            watch.units[unit].stirred = True


@kernel
def _read_entering(board: Board, state: State, watch: Watch, entry: Entry, faction: int) -> None:
    country = _country_ruled_from(board, state, entry.place)
    if country == NONE:
        return
    capital, owner, cause = watch.capitals[country], state.areas[country].faction, entry.kind
    if faction == owner:
        capital.lost_by = NONE
    elif _are_at_odds(faction, owner) and capital.lost_by != owner:
        capital.lost_by = owner
        by_land = cause == Cause.MOVE or cause == Cause.ADVANCE or cause == Cause.RETREAT
        if (by_land or cause == Cause.VOYAGE or cause == Cause.LANDING) and not capital.attacked:
            watch.tallies[owner].capitals += board.countries[country].major
            watch.tallies[owner].minor_capitals += not board.countries[country].major


@kernel
def is_worth_standing_in(board: Board, state: State, faction: int, place: int) -> bool:
    """Beside an enemy, or in its City or Port, a unit bars a way or opens a supply line."""
    if place >= NUM_HEXES:
        return True
    town = board.hexes[place].city or board.hexes[place].port != 0
    if town and in_active_enemy_country(board, state, faction, place):
        return True
    return _has_enemy_within(board, state, faction, place, 1)


@kernel
def _read_move(board: Board, state: State, watch: Watch, entry: Entry, faction: int) -> None:
    trip, origin, place = watch.units[entry.unit].trip, entry.origin, entry.place
    if place == watch.cleared or origin >= NUM_HEXES or is_worth_standing_in(board, state, faction, place):
        trip.legs = 0
    else:
        watch.tallies[faction].undone_moves += is_shuttle(trip, origin, place, watch.turn, watch.segment)


@kernel
def _read_detachment(board: Board, state: State, watch: Watch, entry: Entry, faction: int) -> None:
    notes = watch.units[entry.unit]
    if entry.place < POOL:
        notes.placed = True
        _excuse_trips(board, state, watch, entry.place, 0)
    else:
        watch.tallies[faction].undone_detachments += notes.placed


@kernel
def _read_organization(board: Board, watch: Watch, entry: Entry, faction: int) -> None:
    """The parts of a combination or a breakdown are logged before the whole."""
    notes, faces = watch.units[entry.unit], board.prints[entry.unit].faces
    face = faces[entry.detail if entry.origin < POOL else entry.value]
    factors = face.attack + face.defence + face.movement
    if entry.kind == Cause.COMBINATION and entry.place < POOL:
        notes.placed, notes.given[entry.value], watch.factors = True, watch.factors, 0
    elif entry.kind == Cause.BREAKDOWN and entry.origin < POOL:
        given = notes.given[entry.detail]  # a breakdown that returns better units than went in is an exchange
        watch.tallies[faction].undone_combinations += given > 0 and watch.factors <= given
        notes.given[entry.detail] = watch.factors = 0
    elif entry.kind == Cause.ELIMINATION:
        watch.tallies[faction].undone_combinations += notes.placed
    elif entry.kind == Cause.CONVERSION:
        notes.placed = entry.origin >= POOL
    else:
        watch.factors += factors


@kernel
def steps_lost(board: Board, entry: Entry) -> int:
    """A unit that has no reduced face gives way to a smaller one, whose entry counts against the loss."""
    faces = board.prints[entry.unit].faces
    return faces[entry.detail].steps * (entry.origin < POOL) - faces[entry.value].steps * (entry.place < POOL)


@kernel
def _read_change(board: Board, state: State, watch: Watch, entry: Entry) -> None:
    notes, faction, cause = watch.units[entry.unit], state.counters[entry.unit].faction, entry.kind
    organizing = watch.segment == Segment.ORGANIZATION
    if faction == NONE:
        return
    notes.stirred = True
    if cause == Cause.MOVE:
        _read_move(board, state, watch, entry, faction)
    else:
        notes.trip.legs = 0
    watch.cleared = entry.origin if cause == Cause.OVERRUN or cause == Cause.DISPLACED else NOWHERE
    if board.prints[entry.unit].faces[entry.value].steps > 0:
        _read_entering(board, state, watch, entry, faction)
    if cause == Cause.OVERSTACKING:
        watch.tallies[faction].overstacked_steps += steps_lost(board, entry)
    elif cause == Cause.AIR:
        notes.placed = True
    elif organizing and cause == Cause.DETACHMENT:
        _read_detachment(board, state, watch, entry, faction)
    elif organizing and Cause.COMBINATION <= cause <= Cause.BREAKDOWN:
        _read_organization(board, watch, entry, faction)


@kernel
def read_entry(board: Board, state: State, scratch: Scratch, watch: Watch, entry: Entry, chooser: int) -> None:
    """`chooser` is the faction whose action began this log, or NONE. `scratch` is not that of the log."""
    if entry.kind < Cause.SEGMENT:
        _read_change(board, state, watch, entry)
    elif entry.kind == Cause.SEGMENT:
        _read_segment(board, state, scratch, watch, entry)
    elif entry.kind == Cause.MARKER and entry.place != NOWHERE:
        _read_marker(board, state, watch, entry, chooser)
    elif entry.kind == Cause.COMBAT:
        _read_combat(board, state, watch, entry.place)


@kernel
def read_cards(state: State, watch: Watch) -> None:
    for faction in range(NUM_FACTIONS):
        opening, card = watch.openings[faction], state.displays.hands[faction].current
        if card != NONE and card != opening.last and opening.count < OPENING:
            if card != opening.dealt:
                opening.cards[opening.count] = card
                opening.count += 1
            opening.last, opening.dealt = card, NONE
