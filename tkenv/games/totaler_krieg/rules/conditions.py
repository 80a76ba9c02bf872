"""What the permanent conditional events look for on the map (16). Every Faction Turn asks; `politics` acts."""

from enum import IntEnum, auto

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .areas import posture_box
from .board import Board
from .geography import (
    faces_internment,
    has_enemy_piece,
    in_home_country,
    is_expeditionary,
    is_neutral,
    is_pac_hex,
    is_under_policy,
)
from .numbering import NUM_HEXES
from .state import State
from .terms import AXIS, FIRST_POLICY, Kind, Status


class Grounds(IntEnum):
    """Which counters an internment takes (16.7)."""

    DISPLACED = 0  # in neutral or newly ceded land, or a Partisan Base in an enemy country
    ANY = auto()  # also those that a Policy or the German border shuts out
    TRESPASS = auto()  # the Axis's, in one country
    OCCUPATION = auto()  # the Axis's ground units in one country, but for those marked as having `acted`


@kernel
def _owner(board: Board, state: State, hex_: int) -> int:
    return state.areas[board.hexes[hex_].area].country


@kernel
def _is_internable(board: Board, state: State, unit: int) -> bool:
    counter = state.counters[unit]
    if counter.place >= NUM_HEXES or not board.hexes[counter.place].land:
        return False
    return counter.kind < Kind.AIRDROP or counter.kind == Kind.PARTISAN_BASE


@kernel
def _is_displaced(board: Board, state: State, unit: int) -> bool:
    counter = state.counters[unit]
    expelled = counter.faction != AXIS and state.areas[board.hexes[counter.place].area].expelling
    return expelled or is_neutral(board, state, counter.place) or counter.kind == Kind.PARTISAN_BASE


@kernel
def _violates_policy(board: Board, state: State, unit: int) -> bool:
    """Whether an Allied counter that no Policy binds is in a PAC hex, which it could not enter (13.6.1.1)."""
    counter = state.counters[unit]
    unbound = counter.faction != AXIS and not is_under_policy(state, counter.nation)
    return unbound and is_pac_hex(board, state, counter.place) and counter.kind != Kind.PARTISAN_BASE


@kernel
def _is_interned(board: Board, state: State, unit: int, grounds: int, country: int) -> bool:
    counter = state.counters[unit]
    if grounds == Grounds.DISPLACED:
        return _is_displaced(board, state, unit) and faces_internment(board, state, unit)
    if grounds == Grounds.ANY:
        return faces_internment(board, state, unit) or _violates_policy(board, state, unit)
    there = counter.faction == AXIS and _owner(board, state, counter.place) == country
    return there and (grounds == Grounds.TRESPASS or (counter.steps > 0 and not counter.acted))


@kernel
def next_internee(board: Board, state: State, grounds: int, country: int) -> int:
    for unit in members(state.in_play):
        if _is_internable(board, state, unit) and _is_interned(board, state, unit, grounds, country):
            return unit
    return NONE


@kernel
def trespassed_country(board: Board, state: State) -> int:
    """An active Policy Affected Country with an Axis counter in it, or NONE (16.7)."""
    for unit in members(state.in_play):
        counter = state.counters[unit]
        if counter.faction == AXIS and _is_internable(board, state, unit) and is_pac_hex(board, state, counter.place):
            return _owner(board, state, counter.place)
    return NONE


@kernel
def occupied_by(board: Board, state: State, unit: int) -> int:
    """The Axis Minor Country that a unit puts under Occupation, or NONE (16.1.2)."""
    counter = state.counters[unit]
    if counter.faction != AXIS or counter.place >= NUM_HEXES or counter.steps == 0:
        return NONE
    host = _owner(board, state, counter.place)
    if host == NONE or state.areas[host].faction != AXIS or board.countries[host].major:
        return NONE
    at_home = host == counter.nation or host == counter.partner
    small = is_expeditionary(board, state, unit) or (counter.nation == board.powers.germany and counter.steps == 1)
    return NONE if at_home or small or state.areas[host].no_occupation else host


@kernel
def next_occupied(board: Board, state: State, after: int) -> int:
    """The first country under Occupation with a higher number, or NONE."""
    first = NONE
    for unit in members(state.in_play):
        host = occupied_by(board, state, unit)
        if host > after and (first == NONE or host < first):
            first = host
    return first


@kernel
def _holds_all(board: Board, state: State, faction: int, country: int) -> bool:
    """Whether the faction's ground units occupy all of a country's City and Partisan Base hexes."""
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        if state.cells[city].ground_faction != faction and in_home_country(board, state, country, city):
            return False
    for index in range(board.rarities.count):
        base = state.counters[board.rarities.units[index]]
        inside = base.kind == Kind.PARTISAN_BASE and in_home_country(board, state, country, base.place)
        if inside and state.cells[base.place].ground_faction != faction:
            return False
    return True


@kernel
def may_fall(board: Board, state: State, faction: int, country: int) -> bool:
    """Whether it is an enemy Minor Country that the Axis could conquer, or an Allied faction liberate."""
    area = state.areas[country]
    if area.country != country or area.status == Status.NEUTRAL or area.faction == faction:
        return False
    immune = area.status == Status.CONQUERED or (country == board.powers.france and state.displays.vichy)
    return not board.countries[country].major and not (faction == AXIS and immune)


@kernel
def overrun_country(board: Board, state: State, faction: int) -> int:
    """A country that the faction conquers (16.1.1) or liberates (16.3.2, 16.5.2) now, or NONE."""
    for index in range(board.cities.count):
        city = board.cities.hexes[index]
        area = state.areas[board.hexes[city].area]
        if state.cells[city].ground_faction != faction or area.dependent or area.country == NONE:
            continue
        if may_fall(board, state, faction, area.country) and _holds_all(board, state, faction, area.country):
            return area.country
    return NONE


@kernel
def is_rallying_point(board: Board, state: State, faction: int, country: int, hex_: int) -> bool:
    """Whether a Capital or Partisan Base hex lies in the country, and is free of the enemy (16.3.1, 16.5.1)."""
    if hex_ < 0 or hex_ >= NUM_HEXES:
        return False
    return in_home_country(board, state, country, hex_) and not has_enemy_piece(state, faction, hex_)


@kernel
def _may_reactivate(board: Board, state: State, faction: int, country: int) -> bool:
    area = state.areas[country]
    if area.country != country or area.status != Status.CONQUERED:
        return False
    if state.displays.postures[posture_box(board, state, country, faction)].posture >= FIRST_POLICY:
        return False
    if area.faction == faction and is_rallying_point(board, state, faction, country, board.countries[country].capital):
        return True
    for index in range(board.rarities.count):
        base = state.counters[board.rarities.units[index]]
        friendly = base.kind == Kind.PARTISAN_BASE and base.faction == faction
        if friendly and is_rallying_point(board, state, faction, country, base.place):
            return True
    return False


@kernel
def next_to_reactivate(board: Board, state: State, faction: int, after: int) -> int:
    """The first country with a higher number that an Allied faction may reactivate, or NONE."""
    for country in range(after + 1, board.num_areas):
        if _may_reactivate(board, state, faction, country):
            return country
    return NONE


@kernel
def has_axis_unit(board: Board, state: State, country: int, dependents: bool) -> bool:
    """Whether an Axis ground or support unit is in a hex of the country, or if asked of a Dependent of it."""
    if country == NONE:
        return False
    for unit in members(state.in_play):
        counter = state.counters[unit]
        if counter.faction != AXIS or counter.place >= NUM_HEXES:
            continue
        area = state.areas[board.hexes[counter.place].area]
        is_unit = counter.steps > 0 or Kind.AIR <= counter.kind <= Kind.SUB_FLEET
        if is_unit and area.country == country and (dependents or not area.dependent):
            return True
    return False
