"""Counting each faction's blunders from the log, which is read after each action. docs/rating.md defines them."""

from typing import Annotated, Any

from tkenv.engine.armies import Armies, UnitRules, army_kernels
from tkenv.engine.blunders import BATTLE_RANGE, Blunders, Tally, blunders_of
from tkenv.engine.log import Entry, Log
from tkenv.engine.parts import History, Referee
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I16, NONE, Flag, Record, array, record
from tkenv.jit.templates import Specialiser

from ..rules.board import Board, distance, has, is_field
from ..rules.lands import FRANCE, GERMANY, ITALY, NUM_COUNTRIES, UK, USA, USSR
from ..rules.numbering import MAX_COUNTERS, NOWHERE, NUM_HEXES
from ..rules.state import State
from ..rules.terms import FULL, GROUND, Cause, Fight, Kind, Segment
from ..rules.territory import faction_of, is_restrained, owner_of, serves

_NOT_IN_THIS_GAME = ["total_war_steps", "total_war_unsupplied_steps", "undone_detachments", "undone_combinations"]
_NOT_IN_THIS_GAME += ["overstacked_steps", "air_units", "stray_air_units"]
_POWERS = sum(1 << nation for nation in (GERMANY, ITALY, FRANCE, UK, USA, USSR))


@record
class Journey(Record):
    """What has become of an army since its faction's last Actions ended. An activation may take many steps."""

    begun: Flag
    plain: Flag  # it has only marched, has taken no city, and no battle has been fought near either end
    origin: I16
    place: I16


@record
class Capital(Record):
    held: Flag  # by its active country, at the last decision
    attacked: Flag  # in these Actions


@record
class Watch(Record):
    armies: Armies
    journeys: Annotated[list[Journey], array(Journey, MAX_COUNTERS)]
    unused: Annotated[list[int], array(I16, MAX_COUNTERS)]  # the hex of a marker that has done nothing yet, or NONE
    capitals: Annotated[list[Capital], array(Capital, NUM_COUNTRIES)]


def _begin(rules: Any, state: State, watch: Watch) -> None:
    watch.armies.turn, watch.armies.segment, watch.unused[:] = state.turn, state.segment, [NONE] * MAX_COUNTERS


@kernel
def _steps_of(board: Board, state: State, unit: int) -> int:
    counter = state.counters[unit]
    return 2 - counter.reduced if board.prints[unit].slot == GROUND and counter.place < NOWHERE else 0


@kernel
def _is_active(board: Board, state: State, unit: int) -> bool:
    return serves(state, board.prints[unit].nation, faction_of(board, state, unit))


@kernel
def _is_mobile(board: Board, state: State, unit: int) -> bool:
    """An army that a policy keeps at home has nothing to do."""
    return is_field(board, unit) and not is_restrained(state, faction_of(board, state, unit))


@kernel
def _is_garrison(board: Board, state: State, unit: int) -> bool:
    return state.cells[state.counters[unit].place].works != 0


_UNITS = UnitRules(faction_of, _steps_of, _is_active, _is_mobile, _is_garrison)
has_unit_within, count_idle, read_battle, read_change, read_units = army_kernels(
    Specialiser(__name__, {"board": Board, "state": State}), _UNITS, distance, NUM_HEXES
)


@kernel
def _count_supply(board: Board, state: State, tally: Tally, faction: int) -> None:
    for unit in range(board.num_counters):
        if faction_of(board, state, unit) == faction:
            tally.steps += _steps_of(board, state, unit)
            tally.unsupplied_steps += _steps_of(board, state, unit) * (state.counters[unit].supply != FULL)


@kernel
def _judge_actions(board: Board, state: State, watch: Watch, faction: int) -> None:
    tally = watch.armies.tallies[faction]
    for unit in range(board.num_counters):
        journey = watch.journeys[unit]
        if journey.begun and faction_of(board, state, unit) == faction:
            circles = journey.plain and journey.origin == journey.place
            tally.undone_moves += circles
            read_change(board, state, watch.armies, unit, journey.origin, journey.place, journey.plain and not circles)
            journey.begun = False
        tally.stray_markers += watch.unused[unit] != NONE
        watch.unused[unit] = NONE
    count_idle(board, state, watch.armies, faction)
    for capital in watch.capitals:
        capital.attacked = False


@kernel
def _read_army(watch: Watch, entry: Entry, takes_ground: bool) -> None:
    journey, kind = watch.journeys[entry.unit], entry.kind
    if not journey.begun:
        journey.begun, journey.plain, journey.origin = True, True, entry.origin
    journey.plain &= (kind == Cause.MOVE or kind == Cause.STRATEGIC_MOVE) and not takes_ground
    journey.place = entry.place
    if entry.origin < NUM_HEXES and (kind == Cause.DISPLAY or kind == Cause.REMOVAL or kind == Cause.UPGRADE):
        watch.armies.units[entry.unit].steps = 0  # it leaves the map, and is no loss


@kernel
def _read_fight(board: Board, state: State, watch: Watch, target: int) -> None:
    """A ground combat, or a drop on a city."""
    read_battle(board, state, watch.armies, target)
    for nation in range(1, NUM_COUNTRIES):
        watch.capitals[nation].attacked |= board.nations[nation].capital == target
    for unit in range(board.num_counters):
        journey = watch.journeys[unit]
        if min(distance(board, journey.origin, target), distance(board, journey.place, target)) <= BATTLE_RANGE:
            journey.plain = False
        if watch.unused[unit] != NONE and distance(board, watch.unused[unit], target) <= BATTLE_RANGE:
            watch.unused[unit] = NONE


@kernel
def _read_capture(board: Board, state: State, watch: Watch, hex_: int) -> None:
    nation = owner_of(board, state, hex_)
    capital = watch.capitals[nation]
    if capital.held and board.nations[nation].capital == hex_:
        tally, capital.held = watch.armies.tallies[state.countries[nation].faction], False
        tally.capitals += not capital.attacked and has(_POWERS, nation)
        tally.minor_capitals += not capital.attacked and not has(_POWERS, nation)


@kernel
def _read_counter(board: Board, state: State, watch: Watch, entry: Entry, takes_ground: bool) -> None:
    unit, kind = entry.unit, board.prints[entry.unit].kind
    if board.prints[unit].slot == GROUND:
        _read_army(watch, entry, takes_ground)
    elif (
        entry.kind == Cause.MARKER
        and entry.origin >= NUM_HEXES
        and entry.place < NUM_HEXES
        and (kind == Kind.AIRDROP or kind == Kind.PARTISANS or kind == Kind.SURPRISE_ATTACK)
    ):
        watch.armies.tallies[faction_of(board, state, unit)].markers += 1
        watch.unused[unit] = NOWHERE if state.counters[unit].water else entry.place  # at sea no battle is near


@kernel
def _read_log(board: Board, state: State, log: Log, watch: Watch) -> None:
    takes_ground, armies = False, watch.armies
    for index in range(log.count):
        takes_ground |= log.entries[index].kind == Cause.CONTROL
    for index in range(log.count):
        entry = log.entries[index]
        kind, fight = entry.kind, entry.unit
        if kind < Cause.SEGMENT:
            _read_counter(board, state, watch, entry, takes_ground)
        elif kind == Cause.SEGMENT:
            armies.turn, armies.segment = entry.origin, entry.detail
            if armies.segment == Segment.ACTIONS:
                _count_supply(board, state, armies.tallies[entry.value], entry.value)
            elif armies.segment == Segment.SUPPLY_CHECK:
                _judge_actions(board, state, watch, entry.value)
        elif kind == Cause.AIRDROP or (kind == Cause.COMBAT and Fight.MOBILE_ATTACK <= fight <= Fight.BEACH_ASSAULT):
            _read_fight(board, state, watch, entry.place)
        elif kind == Cause.CONTROL:
            _read_capture(board, state, watch, entry.place)
        elif kind == Cause.INVASION:
            for unit in range(board.num_counters):
                watch.unused[unit] = NONE if watch.unused[unit] == NOWHERE else watch.unused[unit]


@kernel
def _read_position(board: Board, state: State, history: History, watch: Watch, ended: int) -> None:
    read_units(board, state, history, watch.armies, ended)
    for nation in range(1, NUM_COUNTRIES):
        holder = state.cells[board.nations[nation].capital].city
        watch.capitals[nation].held = holder != NONE and serves(state, nation, holder)


def _counted(rules: Any, watch: Watch, faction: int) -> Blunders:
    return blunders_of(watch.armies.tallies[faction], _NOT_IN_THIS_GAME)


REFEREE = Referee(Watch, _begin, _read_log, _read_position, _counted)
