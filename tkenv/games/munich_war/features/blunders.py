"""Counting each side's blunders from the log, which is read after each action. docs/rating.md defines them."""

from typing import Annotated, Any

from tkenv.engine.armies import Armies, UnitRules, army_kernels
from tkenv.engine.blunders import Blunders, Tally, blunders_of
from tkenv.engine.log import Entry, Log
from tkenv.engine.parts import History, Referee
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I16, NONE, Record, array, record
from tkenv.jit.templates import Specialiser

from ..rules.board import Board, distance
from ..rules.numbering import EAST, MAX_COUNTERS, NUM_HEXES
from ..rules.pieces import is_land, is_mobile, land_steps, steps_of
from ..rules.state import Scratch, State
from ..rules.supply import is_supplied
from ..rules.terms import Cause, Kind, Segment, Status
from ..rules.territory import is_at_war, serves, side_of

MINOR_CAPITAL_POINTS = 3  # for each capital that rule 22 does not name
_NOT_IN_THIS_GAME = ["total_war_steps", "total_war_unsupplied_steps", "markers", "stray_markers"]
_NOT_IN_THIS_GAME += ["undone_detachments", "undone_combinations"]


@record
class Watch(Record):
    armies: Armies
    targets: Annotated[list[int], array(I16, MAX_COUNTERS)]  # of airstrikes that have not bombed them yet; or NONE
    holders: Annotated[list[int], array(I8, NUM_HEXES)]
    attacked: Annotated[list[int], array(I8, NUM_HEXES)]  # in this side's turn


def _begin(rules: Any, state: State, watch: Watch) -> None:
    watch.armies.turn, watch.armies.segment, watch.targets[:] = state.turn, state.segment, [NONE] * MAX_COUNTERS
    watch.holders[:] = [cell.holder for cell in state.cells[:NUM_HEXES]]


@kernel
def _is_mobile(board: Board, state: State, unit: int) -> bool:
    return is_mobile(board, unit)


@kernel
def _is_garrison(board: Board, state: State, unit: int) -> bool:
    """Whether it is the top unit in a city or port."""
    place = state.counters[unit].place
    return (board.hexes[place].city or board.hexes[place].port) and state.cells[place].top == unit


_UNITS = UnitRules(side_of, land_steps, is_at_war, _is_mobile, _is_garrison)
has_unit_within, count_idle, read_battle, read_change, read_units = army_kernels(
    Specialiser(__name__, {"board": Board, "state": State}), _UNITS, distance, NUM_HEXES
)


@kernel
def _count_supply(board: Board, state: State, scratch: Scratch, tally: Tally, side: int) -> None:
    for unit in range(board.num_counters):
        place = state.counters[unit].place
        if (place < NUM_HEXES or place == EAST) and is_mobile(board, unit) and serves(board, state, unit, side):
            tally.steps += steps_of(board, state, unit)
            tally.unsupplied_steps += steps_of(board, state, unit) * (not is_supplied(board, state, scratch, unit))


@kernel
def _read_segment(board: Board, state: State, scratch: Scratch, watch: Watch, entry: Entry) -> None:
    armies, side = watch.armies, entry.value
    armies.turn, armies.segment = entry.origin, entry.detail
    if armies.segment == Segment.MOVEMENT:
        _count_supply(board, state, scratch, armies.tallies[side], side)
    elif armies.segment == Segment.COMBAT:  # judge the airstrikes that are still in the air
        for unit in range(board.num_counters):
            place, watch.targets[unit] = watch.targets[unit], NONE
            if place != NONE:
                in_reach = state.cells[place].side == 1 - side and has_unit_within(board, state, side, place, 1)
                armies.tallies[side].stray_air_units += not in_reach
    elif armies.segment == Segment.SURRENDER:
        count_idle(board, state, armies, side)
        for hex_ in range(NUM_HEXES):
            watch.attacked[hex_] = False


@kernel
def _read_log(board: Board, state: State, log: Log, scratch: Scratch, watch: Watch) -> None:
    takes_ground, armies = False, watch.armies
    for index in range(log.count):
        takes_ground |= log.entries[index].kind == Cause.CONTROL
    for index in range(log.count):
        entry = log.entries[index]
        kind, unit, place = entry.kind, entry.unit, entry.place
        if kind < Cause.UNCOVERED and side_of(board, state, unit) != NONE:
            marches = (kind == Cause.MOVE or kind == Cause.RAIL) and not takes_ground
            read_change(board, state, armies, unit, entry.origin, place, marches)
            tally, sent = armies.tallies[side_of(board, state, unit)], kind == Cause.MISSION
            strikes = sent and board.prints[unit].kind == Kind.AIRSTRIKE and armies.segment == Segment.AIR_MISSIONS
            tally.overstacked_steps += steps_of(board, state, unit) * (kind == Cause.OVERSTACKING)
            if kind == Cause.LOSS and entry.origin < NUM_HEXES and is_land(board, unit):
                watch.attacked[entry.origin] = True  # a garrison that was bombed out has had its fight
            tally.air_units, watch.targets[unit] = tally.air_units + strikes, place if strikes else NONE
        elif kind == Cause.SEGMENT:
            _read_segment(board, state, scratch, watch, entry)
        elif kind == Cause.COMBAT:
            watch.attacked[place] = True
            read_battle(board, state, armies, place)
        elif kind == Cause.CONTROL and place < NUM_HEXES and board.hexes[place].capital:
            country, holder = state.countries[board.hexes[place].country], entry.value
            taken = watch.holders[place] != holder and holder == 1 - country.side and not watch.attacked[place]
            if taken and country.status == Status.BELLIGERENT:
                tally, minor = armies.tallies[country.side], board.hexes[place].points <= MINOR_CAPITAL_POINTS
                tally.capitals, tally.minor_capitals = tally.capitals + (not minor), tally.minor_capitals + minor
            watch.holders[place] = holder
        elif kind == Cause.BOMBING:
            for other in range(board.num_counters):
                watch.targets[other] = NONE if watch.targets[other] == place else watch.targets[other]


@kernel
def _read_position(board: Board, state: State, history: History, watch: Watch, ended: int) -> None:
    read_units(board, state, history, watch.armies, ended)


def _counted(rules: Any, watch: Watch, side: int) -> Blunders:
    return blunders_of(watch.armies.tallies[side], _NOT_IN_THIS_GAME)


REFEREE = Referee(Watch, _begin, _read_log, _read_position, _counted)
