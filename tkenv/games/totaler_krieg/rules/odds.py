"""Odds, column shifts and HQ support (4.2.1.2, 4.2.2, 4.2.3)."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.bits import lowest_bit
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..fast.supply import is_supplied
from .board import TABULATED, Board
from .geography import (
    count_airdrops,
    distance,
    find_rarity,
    hexside_between,
    is_beachhead_side,
    is_blitz_enabled,
    is_neutral,
    is_pac_hex,
    weather_at,
)
from .numbering import NUM_COLUMNS, NUM_HEXES
from .pieces import find_kind, has_nation, is_of
from .state import Force, Odds, Scratch, State, stack
from .terms import Hexside, Kind, Result, Segment, Weather

HQ_RANGE = 2


@kernel
def raw_column(board: Board, attack: int, defence: int) -> int:
    """The column for these totals, rounded for the defender; NONE below the lowest."""
    if 0 <= attack < TABULATED and 0 <= defence < TABULATED:
        return board.raw_columns[attack * TABULATED + defence]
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
    total = 0
    for unit in stack(state, hex_):
        total += state.counters[unit].defence
    return total


@kernel
def _carries_support(board: Board, state: State, hex_: int) -> bool:
    return board.hexes[hex_].exists and not is_neutral(board, state, hex_) and not is_pac_hex(board, state, hex_)


@kernel
def in_support_range(board: Board, state: State, hq: int, target: int) -> bool:
    """Whether the counter is an HQ with a path of at most two hexes to the target, clear of neutrals and Policies.

    From a Beachhead the path starts across the Beachhead Hexside.
    """
    origin = state.counters[hq].place
    if state.counters[hq].kind != Kind.HQ or origin >= NUM_HEXES:
        return False
    away, ashore = distance(board, origin, target), board.hexes[origin].land
    if away > HQ_RANGE or is_pac_hex(board, state, target):
        return False
    if away < HQ_RANGE and ashore:
        return True
    for side in board.hexes[origin].sides:
        leads = _carries_support(board, state, side.to) and distance(board, side.to, target) <= 1
        if leads and (ashore or is_beachhead_side(board, state, origin, side.to)):
            return True
    return False


@kernel
def could_defend(board: Board, state: State, scratch: Scratch, hq: int, target: int) -> bool:
    """Whether the HQ is placed and supplied so as to support the units in the target."""
    return (
        in_support_range(board, state, hq, target)
        and (
            has_nation(state, target, state.counters[hq].nation)
            or has_nation(state, target, state.counters[hq].partner)
        )
        and is_supplied(board, state, scratch, hq)
    )


@kernel
def includes_nation(state: State, force: Force, nation: int) -> bool:
    for index in range(force.count):
        if is_of(state, force.units[index], nation):
            return True
    return False


@kernel
def hexside_shift(board: Board, state: State, origin: int, target: int) -> int:
    """The defender's shifts for an attack across one hexside (2.2.3.4, 4.2.3.8)."""
    hexside = hexside_between(board, origin, target)
    if hexside == Hexside.SEA and is_beachhead_side(board, state, origin, target):
        beachhead = find_rarity(board, state, target if board.hexes[origin].land else origin, Kind.BEACHHEAD)
        return 1 + state.counters[beachhead].face
    return board.side_shift[hexside]


@kernel
def is_amphibious(board: Board, state: State, unit: int, target: int) -> bool:
    """Whether this is a marine across a Strait, Beachhead or All-Sea hexside from the target (4.2.3.6, 4.2.6.1)."""
    return board.prints[unit].marine and hexside_between(board, state.counters[unit].place, target) >= Hexside.STRAIT


@kernel
def _lends_nation(state: State, support: int, nation: int) -> bool:
    """Whether Ranged Support brings a nation into the combat, as a multi-national HQ can (4.2.3.1)."""
    return support != NONE and is_of(state, support, nation)


@kernel
def air_spots(board: Board, state: State, target: int) -> int:
    """The hexes with air that could shift a combat in the target (4.2.3.1), one bit each for `air_spot`."""
    spots = int(state.cells[target].air_nation != NONE)
    for direction in range(DIRECTIONS):
        spots |= (state.cells[board.hexes[target].sides[direction].to].air_nation != NONE) << direction + 1
    weather = weather_at(board, state, target) if spots else Weather.CLEAR.value
    return spots if weather == Weather.CLEAR else spots & (weather != Weather.MUD)


@kernel
def air_spot(board: Board, target: int, spots: int) -> int:
    """The first of some `air_spots`."""
    return target if spots & 1 else board.hexes[target].sides[lowest_bit(spots) - 1].to


@kernel
def _has_supplied_hq(board: Board, state: State, scratch: Scratch, hex_: int) -> bool:
    """A retreat can leave two HQs in a hex until the segment ends."""
    for unit in stack(state, hex_):
        if state.counters[unit].kind == Kind.HQ and is_supplied(board, state, scratch, unit):
            return True
    return False


@kernel
def assess_defence(board: Board, state: State, scratch: Scratch, target: int, support: int) -> None:
    """Fill in the defender's side of `scratch.odds`, all but the hexside. `support` is a supplied HQ, or NONE."""
    odds = scratch.odds
    odds.defence = defence_in(state, target) + (0 if support == NONE else state.counters[support].defence)
    odds.terrain = board.hexes[target].shift
    odds.mud = weather_at(board, state, target) == Weather.MUD
    odds.fortress = find_kind(state, target, Kind.FORTRESS) != NONE
    odds.defender_hq = support != NONE or _has_supplied_hq(board, state, scratch, target)
    odds.defender_air = odds.hexside = 0
    spots = air_spots(board, state, target)
    while spots:
        nation = state.cells[air_spot(board, target, spots)].air_nation
        spots &= spots - 1
        odds.defender_air += has_nation(state, target, nation) or _lends_nation(state, support, nation)


@kernel
def defender_shifts(odds: Odds) -> int:
    return odds.terrain + odds.hexside + odds.mud + odds.fortress + odds.defender_hq + odds.defender_air


@kernel
def assess(
    board: Board, state: State, scratch: Scratch, target: int, attack_support: int, defence_support: int
) -> None:
    """Fill in `scratch.odds` for an attack by `scratch.force`, with each side's Ranged Support or NONE."""
    odds, force, blitz = scratch.odds, scratch.force, state.segment == Segment.BLITZ_COMBAT
    assess_defence(board, state, scratch, target, defence_support)
    odds.attack = 0 if attack_support == NONE else state.counters[attack_support].attack
    odds.attacker_hq = attack_support != NONE
    odds.attacker_armor = odds.attacker_air = odds.attacker_marines = odds.attacker_airdrop = 0
    if blitz and state.cells[target].rarities and is_blitz_enabled(board, state, state.phasing, target):
        odds.attacker_airdrop = count_airdrops(board, state, target)
    for index in range(force.count):
        unit = force.units[index]
        counter = state.counters[unit]
        odds.attack += counter.attack
        shift = hexside_shift(board, state, counter.place, target)
        odds.hexside = shift if index == 0 else min(odds.hexside, shift)
        if counter.kind == Kind.HQ and is_supplied(board, state, scratch, unit):
            odds.attacker_hq = 1
        if blitz and counter.kind == Kind.ARMOR and is_supplied(board, state, scratch, unit):
            odds.attacker_armor = 1
        storming = is_amphibious(board, state, unit, target)
        if storming and is_blitz_enabled(board, state, counter.faction, counter.place):
            odds.attacker_marines |= is_supplied(board, state, scratch, unit)
    spots = air_spots(board, state, target)
    while spots:
        spot = air_spot(board, target, spots)
        spots &= spots - 1
        nation = state.cells[spot].air_nation
        if includes_nation(state, force, nation) or _lends_nation(state, attack_support, nation):
            odds.attacker_air += not blitz or is_blitz_enabled(board, state, state.cells[spot].air_faction, spot)
    net = odds.attacker_air + odds.attacker_armor + odds.attacker_hq + odds.attacker_airdrop + odds.attacker_marines
    odds.column = shifted_column(board, odds.attack, odds.defence, net - defender_shifts(odds))
