"""Counting each faction's blunders from the log, which is read after each action. docs/rating.md defines them."""

from typing import Annotated, Any

from tkenv.engine.armies import Armies, UnitRules, army_kernels
from tkenv.engine.blunders import Blunders, blunders_of
from tkenv.engine.log import Log
from tkenv.engine.parts import History, Referee
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, I64, NONE, Record, array, record
from tkenv.jit.templates import Specialiser

from ..rules import pieces
from ..rules.board import Board, distance, has, is_ground
from ..rules.lands import NUM_NATIONS
from ..rules.nations import faction_of, foes_of, is_armed, is_major
from ..rules.numbering import NOWHERE, NUM_HEXES
from ..rules.state import Scratch, State
from ..rules.supply import is_supplied
from ..rules.terms import Cause, Segment

_UNCOUNTED = (
    "total_war_steps", "total_war_unsupplied_steps", "undone_detachments", "undone_combinations", "markers",
    "stray_markers", "air_units", "stray_air_units",
)  # fmt: skip


@record
class Watch(Record):
    armies: Armies
    attacked: I64  # the nations whose capitals have been in this player turn
    powers: I64  # that were Major Powers at the last decision
    holders: Annotated[list[int], array(I8, NUM_NATIONS)]  # the faction of each that then held its capital, or NONE


def _begin(rules: Any, state: State, watch: Watch) -> None:
    watch.armies.turn, watch.armies.segment, watch.holders[:] = state.turn, state.segment, [NONE] * NUM_NATIONS


@kernel
def _steps_of(board: Board, state: State, unit: int) -> int:
    return pieces.steps_of(board, state, unit) * (state.counters[unit].place < NOWHERE)


@kernel
def _faction_of(board: Board, state: State, unit: int) -> int:
    return faction_of(state, unit)


@kernel
def _is_at_war(board: Board, state: State, unit: int) -> bool:
    return foes_of(state, unit) != 0


@kernel
def _is_garrison(board: Board, state: State, unit: int) -> bool:
    return board.hexes[state.counters[unit].place].city != NONE


_UNITS = UnitRules(_faction_of, _steps_of, _is_at_war, pieces.is_mobile, _is_garrison)
_, count_idle, read_battle, read_change, read_units = army_kernels(
    Specialiser(__name__, {"board": Board, "state": State}), _UNITS, distance, NUM_HEXES
)


@kernel
def _read_segment(board: Board, state: State, scratch: Scratch, watch: Watch, faction: int, segment: int) -> None:
    """Supply is judged as a faction begins to move, and idleness when its player turn is over."""
    tally = watch.armies.tallies[faction]
    for unit in members(state.troops):
        if segment == Segment.MOVEMENT and faction_of(state, unit) == faction:
            tally.steps += _steps_of(board, state, unit)
            tally.unsupplied_steps += _steps_of(board, state, unit) * (not is_supplied(board, state, scratch, unit))
    if segment == Segment.POLITICS:
        count_idle(board, state, watch.armies, faction)
        watch.attacked = 0


@kernel
def _read_city(board: Board, watch: Watch, hex_: int, attacked: bool) -> None:
    for nation in range(1, NUM_NATIONS):
        if board.capitals[nation] == hex_ and attacked:
            watch.attacked |= 1 << nation
        elif board.capitals[nation] == hex_ and watch.holders[nation] != NONE and not has(watch.attacked, nation):
            tally, watch.holders[nation] = watch.armies.tallies[watch.holders[nation]], NONE
            tally.capitals += has(watch.powers, nation)
            tally.minor_capitals += not has(watch.powers, nation)


@kernel
def _read_log(board: Board, state: State, log: Log, scratch: Scratch, watch: Watch) -> None:
    """A move may be logged hex by hex, and is read as one."""
    armies, takes_city, mover, origin = watch.armies, False, NONE, NOWHERE
    for index in range(log.count):
        takes_city |= log.entries[index].kind == Cause.CONTROL
    for index in range(log.count):
        entry = log.entries[index]
        kind, unit = entry.kind, int(entry.unit)
        if kind < Cause.SEGMENT and is_ground(board, unit) and faction_of(state, unit) != NONE:
            origin, mover = origin if unit == mover else int(entry.origin), unit
            if entry.place == state.counters[unit].place or kind != Cause.MOVE:
                plain = (kind == Cause.MOVE or kind == Cause.STRATEGIC_MOVE) and not takes_city
                read_change(board, state, armies, unit, origin, entry.place, plain)
            in_play = Segment.MOVEMENT <= armies.segment <= Segment.FOLLOW_UP_COMBAT and entry.origin < NUM_HEXES
            if kind == Cause.DISBANDING and in_play:
                armies.tallies[faction_of(state, unit)].overstacked_steps += armies.units[unit].steps
            if kind == Cause.DISPLAY:
                armies.units[unit].steps = 0  # it is combined or sent home, and is no loss
        elif kind == Cause.SEGMENT:
            armies.turn, armies.segment = entry.origin, entry.detail
            _read_segment(board, state, scratch, watch, entry.value, entry.detail)
        elif kind == Cause.COMBAT or kind == Cause.CONTROL:
            _read_city(board, watch, entry.place, kind == Cause.COMBAT)
            if kind == Cause.COMBAT:
                read_battle(board, state, armies, entry.place)


@kernel
def _read_position(board: Board, state: State, history: History, watch: Watch, ended: int) -> None:
    read_units(board, state, history, watch.armies, ended)
    watch.powers = 0
    for nation in range(1, NUM_NATIONS):
        held = is_armed(state, nation) and state.control[board.capitals[nation]] == nation
        watch.holders[nation] = state.nations[nation].faction if held else NONE
        watch.powers |= is_major(state, nation) << nation


def _counted(rules: Any, watch: Watch, faction: int) -> Blunders:
    return blunders_of(watch.armies.tallies[faction], _UNCOUNTED)


REFEREE = Referee(Watch, _begin, _read_log, _read_position, _counted)
