"""What things cost, what a power lacks, and what a nation is worth."""

from tkenv.jit.bits import members
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import Board, distance, has, is_corps, is_large
from ..rules.control import msp_of
from ..rules.diplomacy import A_POINT, ATTEMPT, target_number
from ..rules.economy import full_cost
from ..rules.lands import NUM_POWERS, UK
from ..rules.nations import faction_of, is_home, is_major, owner_of, side_of_nation
from ..rules.numbering import NOWHERE
from ..rules.pieces import STACKING_LIMIT, is_mobile, strength_of
from ..rules.production import price_of, research_cost
from ..rules.state import State
from ..rules.terms import AXIS, DIE, INFANTRY, TANK, Kind, Option
from .camps import Camps, is_stranded
from .rows import Row
from .survey import Survey


@kernel
def write_purse(state: State, power: int, row: Row) -> None:
    purse = state.nations[power]
    row.identity_power, row.funds, row.income = power / IDENTITIES, min(purse.treasury / 200, 4.0), purse.income / 200
    row.level = min(purse.techs[INFANTRY].level, purse.techs[TANK].level) / 4


@kernel
def _steps_lacking(board: Board, state: State, nation: int, kind: int) -> int:
    """Of a kind of corps, in its reduced armies and in those of its Force Pool."""
    lacking = 0
    for unit in members(state.pools[nation]):
        for step in range(3 * is_large(board, unit)):
            part = board.prints[unit].recipe[step]
            lacking += part == kind or (part < 0 and kind == Kind.INFANTRY_CORPS)
    for unit in members(state.troops):
        counter, part = state.counters[unit], board.prints[unit].recipe[2]
        if counter.nation == nation and counter.face and is_large(board, unit):
            lacking += part == kind or (part < 0 and kind == Kind.INFANTRY_CORPS)
    return lacking


@kernel
def write_purchase(board: Board, state: State, survey: Survey, power: int, unit: int, row: Row) -> None:
    nation, kind, wanted = state.counters[unit].nation, board.prints[unit].kind, 0
    row.cost = full_cost(state, power, price_of(board, state, unit)) / 100
    for roster in (state.troops, state.planes, state.ships, state.guns):
        for other in members(roster):
            row.fielded += (state.counters[other].nation == nation and board.prints[other].kind == kind) / 10
    for city in range(board.num_cities if kind == Kind.INFANTRY_CORPS else 0):
        wanted += survey.wards[city] > 0.4 and state.nations[state.control[board.cities[city].hex]].patron == nation
    if is_corps(board, unit):
        row.wanted = max(-2.0, min(3.0, (wanted + _steps_lacking(board, state, nation, kind)) / 5 - 2 * row.fielded))


@kernel
def write_research(board: Board, state: State, power: int, tech: int, row: Row) -> None:
    """`fielded` counts the armies or counters that would gain."""
    level = state.nations[power].techs[tech].level
    row.cost, row.level = full_cost(state, power, max(0, research_cost(board, state, power, tech))) / 100, level / 4
    for other in range(1, NUM_POWERS):
        if is_major(state, other) and side_of_nation(state, other) != side_of_nation(state, power):
            row.lag = max(row.lag, (state.nations[other].techs[tech].level - level) / 4)
    for unit in range(board.num_counters):
        kind = board.prints[unit].kind
        if state.counters[unit].nation == power and state.counters[unit].place < NOWHERE:
            foot = kind == Kind.INFANTRY_ARMY or kind == Kind.MECHANIZED_ARMY
            tanks, air = Kind.MECHANIZED_ARMY <= kind <= Kind.AFRIKA_ARMY, kind == Kind.FIGHTER or kind == Kind.BOMBER
            served = (
                foot | tanks << 1 | air << 2 | (kind == Kind.SURFACE_FLEET) << 3 | (kind == Kind.SUBMARINE_FLEET) << 4
            )
            row.fielded += has(served, tech) / 10


@kernel
def write_arrangement(board: Board, state: State, survey: Survey, camps: Camps, option: int, row: Row) -> None:
    """The best use that an option of the Organization Phase has."""
    ours, row.funds = state.relations[survey.nation], min(state.nations[survey.nation].treasury / 200, 4.0)
    for index in range(0 if option == Option.DONE or option == Option.DISBAND else camps.num_ours):
        unit = camps.ours[index]
        place, nation = state.counters[unit].place, state.counters[unit].nation
        city, cell = board.hexes[place].city, state.cells[place]
        ward = 0.0 if city == NONE else survey.wards[city] / 4
        if option == Option.DIG_IN and board.prints[unit].digs_in and cell.count == 1 and is_mobile(board, state, unit):
            row.guarding = max(row.guarding, ward)
        elif option == Option.BUILD_FORT and nation == survey.nation and not cell.fort and cell.load < STACKING_LIMIT:
            row.guarding = max(
                row.guarding, ward * (survey.spots[place].first > 2) * is_home(board, state, nation, place)
            )
        elif (
            option == Option.BREAK_DOWN
            and is_large(board, unit)
            and is_mobile(board, state, unit)
            and is_major(state, nation)
        ):
            row.stranded = max(row.stranded, is_stranded(survey, place) and ward < 0.3)
    for city in range(board.num_cities if option == Option.PARTISANS else 0):
        hex_ = board.cities[city].hex
        theirs = has(ours.foes, state.control[hex_]) and has(
            ours.homes | ours.occupied * (survey.nation == UK), board.hexes[hex_].area
        )
        row.prize = max(row.prize, survey.worths[city] / 4 * (theirs and state.cells[hex_].units == 0))


@kernel
def write_country(board: Board, state: State, faction: int, nation: int, row: Row) -> None:
    row.identity_country = nation / IDENTITIES
    row.leaning = state.nations[nation].leaning / (3 if faction == AXIS else -3)
    for city in range(board.num_cities):
        if owner_of(board, state, board.cities[city].hex) == nation:
            row.country_worth += msp_of(board, state, board.cities[city].hex) / 30


@kernel
def write_muster(board: Board, state: State, faction: int, nation: int, row: Row) -> None:
    for unit in members(state.troops):
        if faction_of(state, unit) == faction and state.counters[unit].place < len(board.near):
            for city in board.near[state.counters[unit].place].hexes:
                if city == NOWHERE or distance(board, city, state.counters[unit].place) > 3:
                    break
                if owner_of(board, state, city) == nation:
                    row.armies_near += strength_of(board, state, unit) / 30
                    break


@kernel
def write_pressure(board: Board, state: State, power: int, nation: int, points: int, row: Row) -> None:
    row.chance = max(1, target_number(board, state, power, nation) + points) / DIE
    row.cost = full_cost(state, power, ATTEMPT + A_POINT * points) / 100
