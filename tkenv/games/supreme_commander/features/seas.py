"""Ports, landings and fleets. Of the enemy's face-down counters, only how many there are in each place is read."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import Board, has, is_corps, is_ground, is_port
from ..rules.harbours import is_haven, waters_at
from ..rules.nations import faction_of, is_friendly, side_of, side_of_faction
from ..rules.numbering import FIRST_SEA, GULF, NUM_HEXES
from ..rules.pieces import STACKING_LIMIT, is_mobile, load_of
from ..rules.shipping import ALL, find_beaches
from ..rules.state import Scratch, State, stack
from ..rules.terms import WATER, Kind
from ..rules.waters import route_from, spread, waters_of
from .camps import Camps, is_stranded
from .rows import Row
from .survey import OUT_OF_REACH, Survey


@kernel
def rivals_on(board: Board, state: State, faction: int, waters: int, in_port: bool) -> int:
    """Enemy naval counters in the boxes of these zones, or also in the ports on them."""
    count = 0
    for ship in members(state.ships):
        if side_of(state, ship) != side_of_faction(faction) and (in_port or state.counters[ship].place >= FIRST_SEA):
            count += waters_at(board, state, ship) & waters != 0
    return count


@kernel
def waiting_cargo(board: Board, state: State, survey: Survey, faction: int, port: int, but: int) -> int:
    """Stranded corps that no garrison needs, less the fleets that are with them."""
    count, city = 0, board.hexes[port].city
    for unit in stack(state, port):
        if faction_of(state, unit) == faction and unit != but:
            count += is_corps(board, unit) and is_mobile(board, state, unit) and is_stranded(survey, port)
            count -= board.prints[unit].kind == Kind.SURFACE_FLEET
    return count - (city != NONE and survey.wards[city] > 0 and state.cells[port].load == state.cells[port].count)


@kernel
def beach_worth(board: Board, state: State, survey: Survey, nation: int, hex_: int) -> float:
    """An empty port is best, and then a coast beside friends or beside a weakly held port."""
    spot, ours, site = survey.spots[hex_], state.relations[nation], board.hexes[hex_]
    if spot.goal >= 2 * OUT_OF_REACH or not (has(ours.foes, state.control[hex_]) or state.cells[hex_].units):
        return -1.0
    friends, port = 1.5 * (state.cells[hex_].units & ours.friends != 0), 0.0
    for edge in site.sides:
        friends += edge.dry and state.cells[edge.to].units & ours.friends != 0
        if edge.dry and is_port(board, edge.to):
            held = survey.spots[edge.to].defence
            port = max(port, 1.6 if is_friendly(state, nation, edge.to) else 0.9 - held / 10)
    port = 2.0 if is_port(board, hex_) else port
    prize = 0.0 if site.city == NONE else survey.worths[site.city] / 4 * has(ours.foes, state.control[hex_])
    danger = (spot.first + spot.second + spot.bonus) / 16 / (1 + friends) + 3 * (
        state.cells[hex_].units & ours.foes != 0
    )
    return port + prize + 0.5 * min(friends, 2.0) - danger - spot.goal / 30


@kernel
def is_crowded_shore(board: Board, state: State, unit: int, hex_: int) -> bool:
    """With those that are there, and those that are already on their way."""
    load = load_of(board, unit)
    for other in range(board.num_counters):
        counter = state.counters[other]
        if is_ground(board, other) and counter.place < NUM_HEXES and side_of(state, other) == side_of(state, unit):
            afloat = board.hexes[counter.place].terrain == WATER
            load += load_of(board, other) * (other != unit and (counter.aim if afloat else counter.place) == hex_)
    return load > STACKING_LIMIT


@kernel
def best_beach(board: Board, state: State, scratch: Scratch, survey: Survey, unit: int) -> float:
    best = -1.0
    find_beaches(board, state, scratch, unit, ALL)
    for index in range(scratch.spots.count):
        best = max(best, beach_worth(board, state, survey, state.counters[unit].nation, scratch.spots.places[index]))
    return best


@kernel
def best_bridgehead(board: Board, state: State, survey: Survey, nation: int, origin: int) -> float:
    """The `goal_distance` of the nearest front that a friendly port with room leads to."""
    best, waters = 2 * OUT_OF_REACH, spread(board, state, nation, waters_of(board, state, nation, origin))
    for index in range(board.num_ports):
        port = board.ports[index]
        if survey.spots[port].goal < best and board.hexes[port].waters & waters and port != origin:
            enters = has(state.relations[nation].enters, board.hexes[port].area)
            if enters and state.cells[port].load < STACKING_LIMIT and is_haven(board, state, nation, port):
                best = survey.spots[port].goal
    return best / 80


@kernel
def write_crossing(board: Board, state: State, faction: int, nation: int, origin: int, port: int, row: Row) -> None:
    if is_port(board, origin) and is_port(board, port):
        route = route_from(
            board, state, nation, waters_of(board, state, nation, origin), waters_of(board, state, nation, port), 0
        )
        row.rivals = rivals_on(board, state, faction, route, False) / 3


@kernel
def write_berth(board: Board, state: State, survey: Survey, camps: Camps, ship: int, place: int, row: Row) -> None:
    """A ship in a port or off a coast."""
    site = board.hexes[place]
    row.is_port, row.friends_here = (
        is_port(board, place),
        (state.cells[place].ships - (state.counters[ship].place == place)) / 6,
    )
    row.enemy_distance, row.amount = survey.spots[place].enemy / 20, (site.waters & (1 << GULF) - 1) / 32
    if row.is_port:
        row.cargo = waiting_cargo(board, state, survey, camps.faction, place, ship) / 2
    for edge in site.sides:
        if (
            place < NUM_HEXES
            and site.terrain == WATER
            and state.cells[place].ships == 0
            and survey.spots[edge.to].rail > 1
        ):
            for unit in stack(state, edge.to):
                row.supplying += (state.counters[unit].landed and faction_of(state, unit) == camps.faction) / 3


@kernel
def write_patrol(board: Board, state: State, faction: int, waters: int, row: Row) -> None:
    row.rivals = rivals_on(board, state, faction, waters, True) / 3
    for zone in range(GULF):
        for ship in stack(state, FIRST_SEA + zone):
            row.friends_here += (has(waters, zone) and side_of(state, ship) == side_of_faction(faction)) / 6
    row.amount = waters / 32
