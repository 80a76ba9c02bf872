"""The columns of shipping, supply lines and invasions."""

from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from ..rules.board import Board, distance, is_air, is_field
from ..rules.home_defense import duties_of
from ..rules.invasions import is_beach, range_from
from ..rules.missions import find_convoys
from ..rules.numbering import NOWHERE, NUM_HEXES
from ..rules.pieces import may_act
from ..rules.state import Scratch, State
from ..rules.supply import is_exempt
from ..rules.supply_lines import supply_behind
from ..rules.terms import CONVOY, FULL, GROUND, WARM, Errand
from ..rules.territory import faction_of
from ..rules.voyages import chart_voyage
from ..rules.waters import (
    DANGER,
    chart_seas,
    haven,
    least,
    measure_away,
    measure_back,
    num_havens,
    watched_waters,
    water_at,
)
from .camps import Camps, away_from
from .rows import Row
from .survey import BY_LAND, OUT_OF_REACH, Survey, is_left_over, is_opponent, worth_of

USEFUL = 30  # movement points from a port to an enemy city


@kernel
def _is_cargo(board: Board, state: State, survey: Survey, camps: Camps, unit: int) -> bool:
    """Whether it is a stranded army of ours that is free to leave."""
    if unit == NONE or unit == camps.subject or not is_field(board, unit):
        return False
    place = state.counters[unit].place
    if place >= NOWHERE or faction_of(board, state, unit) != camps.faction:
        return False
    return survey.outlooks[camps.faction].nearness.at[place] == 0 and duties_of(board, state, unit) == 0


@kernel
def _count_shipping(board: Board, state: State, survey: Survey, camps: Camps) -> None:
    camps.counted, camps.bridgeheads, camps.waiting, camps.embarking = True, 0, 0, 0
    for tally in (camps.cargo, camps.tonnage, camps.dependents, camps.convoys):
        wipe(tally)
    for unit in range(board.num_counters):
        place, model = state.counters[unit].place, board.prints[unit]
        if place < NUM_HEXES and model.slot != NONE and faction_of(board, state, unit) == camps.faction:
            overseas = model.slot < CONVOY and survey.outlooks[camps.faction].supply.at[place] != BY_LAND
            camps.dependents.of[survey.masses.at[place]] += overseas and not is_exempt(board, state, unit)
            camps.convoys.of[survey.masses.at[place]] += model.slot == CONVOY and unit != camps.subject
        if NUM_HEXES <= place < NOWHERE and faction_of(board, state, unit) == camps.faction and unit != camps.subject:
            camps.cargo.of[place - NUM_HEXES] += _is_cargo(board, state, survey, camps, unit) or is_air(board, unit)
            camps.tonnage.of[place - NUM_HEXES] += board.prints[unit].slot == CONVOY
    for box in range(NOWHERE - NUM_HEXES):
        camps.waiting += max(0, camps.cargo.of[box] - camps.tonnage.of[box])
    for number in range(num_havens(board)):
        port = haven(board, state, number)
        cell, near = state.cells[port], survey.outlooks[camps.faction].nearness.at[port] > OUT_OF_REACH - USEFUL
        if cell.city == camps.faction:
            camps.bridgeheads += near and not cell.army and cell.units[CONVOY] == NONE
            if _is_cargo(board, state, survey, camps, cell.units[GROUND]):
                camps.waiting += cell.units[CONVOY] == NONE
                camps.embarking += cell.units[CONVOY] != NONE


@kernel
def write_harbour(board: Board, state: State, survey: Survey, camps: Camps, place: int, row: Row) -> None:
    """Of a friendly port or a Map Box."""
    cell, mass = state.cells[place], survey.masses.at[place]
    if not camps.counted:
        _count_shipping(board, state, survey, camps)
    if place >= NUM_HEXES:
        cargo, convoys = camps.cargo.of[place - NUM_HEXES], camps.tonnage.of[place - NUM_HEXES]
        row.cargo, row.has_convoy = min(max(0, cargo - convoys), 4) / 2, convoys > 0
    else:
        convoy = cell.units[CONVOY]
        row.cargo = _is_cargo(board, state, survey, camps, cell.units[GROUND]) / 2
        row.has_convoy = convoy != NONE and convoy != camps.subject and may_act(board, state, convoy)
        if survey.outlooks[camps.faction].supply.at[place] != BY_LAND:
            row.dependents = min(camps.dependents.of[mass] / (1 + 2 * camps.convoys.of[mass]) / 3, 2.0)
    row.bridgeheads, row.waiting = min(camps.bridgeheads, 4) / 2, min(camps.waiting, 4) / 2
    row.embarking = min(camps.embarking, 4) / 2


@kernel
def chart_mission(board: Board, state: State, scratch: Scratch, faction: int) -> int:
    """Before `write_voyage`. Returns the waters that are watched."""
    watched = watched_waters(board, state, scratch.seas, faction)
    chart_voyage(board, state, scratch)
    here = state.mission.water
    start = board.hexes[state.counters[state.mission.ship].place].waters if here == 0 else 1 << here
    measure_back(board, scratch.seas, scratch.seas.risk, start, watched)
    measure_back(board, scratch.seas, scratch.seas.back, start, 0)
    return watched


@kernel
def write_voyage(board: Board, state: State, scratch: Scratch, watched: int, place: int, row: Row) -> None:
    seas, waters = scratch.seas, board.hexes[place].waters
    row.voyage = min(least(seas.away, waters) / 10, 2.0)
    row.exposure = (
        min((least(seas.risk, waters) - least(seas.back, waters)) / DANGER + (waters & ~watched == 0), 4.0) / 2
    )
    if state.mission.errand == Errand.SUPPLY:
        row.traces, row.full_supply = 1, supply_behind(board, state, scratch.net, place) == FULL


@kernel
def beach_worth(board: Board, state: State, camps: Camps, hex_: int) -> float:
    """An empty enemy port with no army near is best, and the more so the nearer it is to the enemy's capital."""
    cell, site, enemies, near = state.cells[hex_], board.hexes[hex_], camps.enemies, 0
    for index in range(enemies.count):
        near += enemies.strength[index] * (away_from(enemies, index, site.q, site.r) <= 3)
    hostile = is_opponent(camps.faction, cell.city)
    for edge in site.sides:
        port = edge.open and state.cells[edge.to].port and not is_left_over(board, state, edge.to)
        hostile |= port and is_opponent(camps.faction, state.cells[edge.to].city)
    if not hostile or site.island or is_left_over(board, state, hex_):
        return 0.0
    decisive = cell.port and worth_of(board, state, hex_) == 6
    held = (
        -0.6 * decisive if cell.army == 0 else 0.6 - 1.5 * decisive + 0.3 * state.counters[cell.units[GROUND]].fortified
    )
    return max(
        0.05,
        1.3 + 0.3 * (cell.port and cell.army == 0) - held - near / 40 - distance(board, hex_, camps.capital) / 30 + 0.2,
    )


@kernel
def write_landing(
    board: Board, state: State, scratch: Scratch, survey: Survey, camps: Camps, water: int, row: Row
) -> None:
    """How many armies could invade in a Sea Zone if it had a Surprise Attack marker, and its best beach."""
    invader, row.is_southern = NONE, board.waters[water].climate == WARM
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if (
            _is_cargo(board, state, survey, camps, unit)
            and not counter.acted
            and may_act(board, state, unit)
            and find_convoys(board, state, scratch, unit, True, False)
        ):
            chart_seas(board, state, scratch.seas, board.prints[unit].nation, True)
            measure_away(board, scratch.seas, water_at(counter.place), counter.place)
            if scratch.seas.away.of[water] <= range_from(camps.faction, counter.place):
                invader, row.landing_force = unit, min(row.landing_force + 0.5, 2.0)
    for index in range(board.num_markers):
        marker = state.counters[board.markers[index]]
        row.landing_force = max(0.0, row.landing_force - 0.5 * (marker.water == water and marker.aim == NOWHERE))
    coast = board.waters[water].coast
    for index in range(coast.start, coast.stop if invader != NONE else 0):
        if is_beach(board, state, invader, 0, board.coasts[index], water):
            row.beach = max(row.beach, beach_worth(board, state, camps, board.coasts[index]))
