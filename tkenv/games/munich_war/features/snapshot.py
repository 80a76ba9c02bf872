"""Where each side's stacks are, and whose each prize is: what a position's overview and its rows share."""

from tkenv.engine.prizes.tables import CounterSnapshot
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.odds import UNKNOWN_MOBILE
from ..rules.pieces import attack_of, is_known, is_mobile
from ..rules.state import NEUTRAL_UNITS, State, stack
from ..rules.terms import ALLIED, AXIS, Status
from ..rules.territory import in_enemy_zoc
from .tables import FeatureTables, stake


@kernel
def _is_coveted(state: State, country: int) -> bool:
    return (state.countries[country].side == ALLIED) | (state.countries[country].status == Status.NEUTRAL)


@kernel
def stake_at(board: Board, state: State, hex_: int) -> int:
    """What a side gains, and its enemy loses, by occupying a hex and not leaving it to the other."""
    return stake(board, hex_, _is_coveted(state, board.hexes[hex_].country))


@kernel
def apparent_attack(board: Board, state: State, side: int, hex_: int) -> int:
    attack = 0
    for unit in stack(state, hex_):
        attack += attack_of(board, state, unit) if is_known(board, state, unit, side) else UNKNOWN_MOBILE - 1
    return attack


@kernel
def _count_prizes(board: Board, tables: FeatureTables, state: State, snapshot: CounterSnapshot) -> None:
    axis, allied = snapshot.camps[AXIS], snapshot.camps[ALLIED]
    snapshot.neutral = snapshot.coveted = axis.abroad = allied.abroad = 0
    for country in range(board.num_countries):
        prizes, side = tables.prizes_of[country], state.countries[country].side
        neutral = prizes * (state.countries[country].status == Status.NEUTRAL)
        snapshot.neutral |= neutral
        snapshot.coveted |= prizes * _is_coveted(state, country)
        axis.abroad |= (prizes ^ neutral) * (side == ALLIED)
        allied.abroad |= (prizes ^ neutral) * (side == AXIS)
    axis.held = axis.manned = allied.held = allied.manned = 0
    prize = tables.prizes.count - 1
    while prize >= 0:
        cell, prize = state.cells[tables.prizes.hexes[prize]], prize - 1
        axis.held, allied.held = 2 * axis.held + (cell.holder == AXIS), 2 * allied.held + (cell.holder == ALLIED)
        axis.manned, allied.manned = 2 * axis.manned + (cell.side == AXIS), 2 * allied.manned + (cell.side == ALLIED)


@kernel
def _tops_among(state: State, first: int, end: int) -> int:
    """A bit for each of at most 64 counters that lies on top of a stack of one of the sides."""
    tops = 0
    for unit in range(end - 1, first - 1, -1):
        cell = state.cells[state.counters[unit].place]
        tops = 2 * tops + ((cell.top == unit) & (cell.side != NEUTRAL_UNITS))
    return tops


@kernel
def take_snapshot(board: Board, tables: FeatureTables, state: State, snapshot: CounterSnapshot) -> None:
    _count_prizes(board, tables, state, snapshot)
    snapshot.camps[AXIS].num_forces = snapshot.camps[ALLIED].num_forces = 0
    for first in range(0, board.num_counters, 64):
        tops = _tops_among(state, first, min(first + 64, board.num_counters))
        while tops:
            unit, tops = first + lowest_bit(tops), tops & tops - 1
            counter = state.counters[unit]
            hex_, side = counter.place, ALLIED if state.cells[counter.place].side else AXIS
            camp = snapshot.camps[side]
            force = camp.forces[camp.num_forces]
            force.hex, force.units, force.mobile = hex_, counter.level + 1, is_mobile(board, unit)
            alone = (counter.below == NONE) & (not counter.veiled)
            force.attack = attack_of(board, state, unit) if alone else apparent_attack(board, state, NONE, hex_)
            force.in_contact = in_enemy_zoc(state, side, hex_)
            camp.num_forces += 1
