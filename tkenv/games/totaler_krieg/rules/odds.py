"""Odds, column shifts and HQ support (4.2.1.2, 4.2.2, 4.2.3)."""

from tkenv.core.kernels import kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.geography import (
    distance,
    hexside_between,
    is_blitz_enabled,
    is_neutral,
    weather_at,
)
from tkenv.games.totaler_krieg.rules.pieces import find_kind, has_nation
from tkenv.games.totaler_krieg.rules.state import Force, Odds, State, Work
from tkenv.games.totaler_krieg.rules.supply import is_supplied
from tkenv.games.totaler_krieg.rules.terms import NUM_COLUMNS, NUM_HEXES, Kind, Result, Segment, Weather

HQ_RANGE = 2


@kernel
def raw_column(board: Board, attack: int, defence: int) -> int:
    """The column for these totals, rounded for the defender; NONE below the lowest."""
    reached = 0
    for index in range(NUM_COLUMNS):
        reached += attack * board.columns[index].defence >= defence * board.columns[index].attack
    return reached - 1


@kernel
def shifted_column(board: Board, attack: int, defence: int, shift: int) -> int:
    return min(max(max(raw_column(board, attack, defence), 0) + shift, 0), NUM_COLUMNS - 1)


@kernel
def result_in(weather: int, result: int) -> int:
    """Rule 11.2."""
    return result - 1 if weather != Weather.CLEAR and result >= Result.DR1 else result


@kernel
def defence_in(state: State, hex_: int) -> int:
    total, unit = 0, state.cells[hex_].first
    while unit != NONE:
        total += state.counters[unit].defence
        unit = state.counters[unit].next
    return total


@kernel
def in_support_range(board: Board, state: State, hq: int, target: int) -> bool:
    """Whether the counter is an HQ with a path of at most two hexes to the target, clear of neutrals."""
    origin = state.counters[hq].place
    if state.counters[hq].kind != Kind.HQ or origin >= NUM_HEXES:
        return False
    away = distance(board, origin, target)
    if away != HQ_RANGE:
        return away < HQ_RANGE
    for side in board.hexes[origin].sides:
        if (
            board.hexes[side.to].exists
            and distance(board, side.to, target) == 1
            and not is_neutral(board, state, side.to)
        ):
            return True
    return False


@kernel
def could_defend(board: Board, state: State, work: Work, hq: int, target: int) -> bool:
    """Whether the HQ is placed and supplied so as to support the units in the target."""
    return (
        in_support_range(board, state, hq, target)
        and has_nation(state, target, state.counters[hq].nation)
        and is_supplied(board, state, work, hq)
    )


@kernel
def _has_nation(state: State, force: Force, nation: int) -> bool:
    for index in range(force.count):
        if state.counters[force.units[index]].nation == nation:
            return True
    return False


@kernel
def air_spot(board: Board, state: State, target: int, index: int) -> int:
    """The index-th of the seven hexes from which air could shift a combat in the target, or NONE (4.2.3.1)."""
    weather = weather_at(board, state, target)
    if weather == Weather.MUD or (index > 0 and weather != Weather.CLEAR):
        return NONE
    spot = target if index == 0 else board.hexes[target].sides[index - 1].to
    return NONE if state.cells[spot].air_nation == NONE else spot


@kernel
def _has_supplied_hq(board: Board, state: State, work: Work, hex_: int) -> bool:
    """A retreat can leave two HQs in a hex until the segment ends."""
    unit = state.cells[hex_].first
    while unit != NONE and not (state.counters[unit].kind == Kind.HQ and is_supplied(board, state, work, unit)):
        unit = state.counters[unit].next
    return unit != NONE


@kernel
def assess_defence(board: Board, state: State, work: Work, target: int, support: int) -> None:
    """Fill in the defender's side of `work.odds`, all but the hexside. `support` is a supplied HQ, or NONE."""
    odds = work.odds
    odds.defence = defence_in(state, target) + (0 if support == NONE else state.counters[support].defence)
    odds.terrain = board.hexes[target].shift
    odds.mud = weather_at(board, state, target) == Weather.MUD
    odds.fortress = find_kind(state, target, Kind.FORTRESS) != NONE
    odds.defender_hq = support != NONE or _has_supplied_hq(board, state, work, target)
    odds.defender_air = odds.hexside = 0
    for index in range(7):
        spot = air_spot(board, state, target, index)
        if spot != NONE and has_nation(state, target, state.cells[spot].air_nation):
            odds.defender_air += 1


@kernel
def defender_shifts(odds: Odds) -> int:
    return odds.terrain + odds.hexside + odds.mud + odds.fortress + odds.defender_hq + odds.defender_air


@kernel
def assess(board: Board, state: State, work: Work, target: int, attack_support: int, defence_support: int) -> None:
    """Fill in `work.odds` for an attack by `work.force`, with each side's Ranged Support or NONE."""
    odds, force, blitz = work.odds, work.force, state.segment == Segment.BLITZ_COMBAT
    assess_defence(board, state, work, target, defence_support)
    odds.attack = 0 if attack_support == NONE else state.counters[attack_support].attack
    odds.attacker_hq = attack_support != NONE
    odds.attacker_armor = odds.attacker_air = 0
    for index in range(force.count):
        unit = force.units[index]
        counter = state.counters[unit]
        odds.attack += counter.attack
        shift = board.side_shift[hexside_between(board, counter.place, target)]
        odds.hexside = shift if index == 0 else min(odds.hexside, shift)
        if counter.kind == Kind.HQ and is_supplied(board, state, work, unit):
            odds.attacker_hq = 1
        if blitz and counter.kind == Kind.ARMOR and is_supplied(board, state, work, unit):
            odds.attacker_armor = 1
    for index in range(7):
        spot = air_spot(board, state, target, index)
        if spot != NONE and _has_nation(state, force, state.cells[spot].air_nation):
            odds.attacker_air += not blitz or is_blitz_enabled(board, state, state.cells[spot].air_faction, spot)
    net = odds.attacker_air + odds.attacker_armor + odds.attacker_hq - defender_shifts(odds)
    odds.column = shifted_column(board, odds.attack, odds.defence, net)
