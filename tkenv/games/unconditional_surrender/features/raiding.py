"""The cities of ours that an enemy army could walk into in its next turn, and the hexes from which that is barred."""

from tkenv.hexmap.search import Search, arrive, begin, take, was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import wipe
from tkenv.jit.records import NONE

from ..rules.board import Board, distance
from ..rules.marching import step_cost
from ..rules.numbering import NOWHERE, NUM_HEXES
from ..rules.pieces import OTHER_POINTS, allowance
from ..rules.state import Scratch, State
from ..rules.terms import GROUND
from ..rules.territory import at_war, faction_of, may_enter
from .survey import Layer, Outlook, is_opponent

REACH = 6  # hexes from which an army can do something about a raider
MOST_BARRED = 12  # worth of cities


@kernel
def _muster_raiders(board: Board, state: State, scratch: Scratch, faction: int, near: int) -> int:
    """Begin a search from the hostile armies within REACH of a place, if that is a hex. Returns one, or NONE."""
    raider = NONE
    begin(scratch.flight)
    for unit in range(board.num_counters):
        place = state.counters[unit].place
        if (
            place < NUM_HEXES
            and board.prints[unit].slot == GROUND
            and (near >= NUM_HEXES or distance(board, near, place) <= REACH)
        ):
            theirs = faction_of(board, state, unit)
            if is_opponent(faction, theirs) and at_war(state, faction, theirs):
                raider, scratch.came_from[place] = unit if raider == NONE else raider, NOWHERE
                arrive(scratch.flight, place, OTHER_POINTS - allowance(board, state, unit), True)
    return raider


@kernel
def _spread_raiders(board: Board, state: State, scratch: Scratch, outlook: Outlook, faction: int, absent: int) -> None:
    """As if one army of ours were not there. Only ways that could end in a ward are kept, in `scratch.came_from`."""
    search, gone, exerts = scratch.flight, state.counters[absent].place, not state.counters[absent].fortified
    raider = _muster_raiders(board, state, scratch, faction, gone)
    here = take(search)
    while here != NONE:
        spent, theirs = search.nodes[here].cost, faction_of(board, state, raider)
        for edge in board.hexes[here].sides:
            cell, to = state.cells[edge.to], edge.to
            if edge.open and spent < outlook.slack.at[to] and (not cell.army or to == gone):
                cost = spent + step_cost(board, state, theirs, edge)
                cheaper = not (was_reached(search, to) and search.nodes[to].cost <= cost)
                if cost <= outlook.slack.at[to] and cheaper and may_enter(board, state, raider, to):
                    held = cell.exerted[faction] > (exerts and distance(board, gone, to) == 1)
                    scratch.came_from[to] = here
                    arrive(search, to, cost, not held)
        here = take(search)


@kernel
def _find_slack(board: Board, state: State, search: Search, outlook: Outlook, faction: int) -> None:
    """For each hex, the most that a raider may have spent there and still come to a city of ours."""
    wipe(outlook.slack)
    begin(search)
    for city in range(board.num_cities):
        if state.cities[city].control == faction:
            arrive(search, board.sites[city].hex, 0, True)
    here = take(search)
    while here != NONE:
        cost, outlook.slack.at[here] = search.nodes[here].cost, OTHER_POINTS - search.nodes[here].cost
        cost += board.charts.enemy_city_cost if cost == 0 else 1
        for edge in board.hexes[here].sides:
            if edge.open and cost < OTHER_POINTS:
                arrive(search, edge.to, cost, True)
        here = take(search)


@kernel
def _credit(barring: Layer, credited: Layer, hex_: int, ward: int, worth: int) -> None:
    """Each hex counts once for each city."""
    if credited.at[hex_] != ward:
        barring.at[hex_], credited.at[hex_] = min(MOST_BARRED, barring.at[hex_] + worth), ward


@kernel
def find_raids(
    board: Board, state: State, scratch: Scratch, outlook: Outlook, credited: Layer, faction: int, absent: int
) -> None:
    """Mark the wards that are exposed, and fill in `outlook.barring`."""
    wipe(outlook.barring)
    wipe(credited)
    if outlook.num_wards > 0:
        if outlook.slack_key != outlook.key:
            outlook.slack_key = outlook.key
            _find_slack(board, state, scratch.flight, outlook, faction)
        _spread_raiders(board, state, scratch, outlook, faction, absent)
    for index in range(outlook.num_wards):
        ward, mark = outlook.wards[index], 1 + index % 127
        ward.exposed = was_reached(scratch.flight, ward.hex) and scratch.came_from[ward.hex] != NOWHERE
        if ward.exposed:
            _credit(outlook.barring, credited, ward.hex, mark, ward.worth)
            here = scratch.came_from[ward.hex]
            while scratch.came_from[here] != NOWHERE:
                _credit(outlook.barring, credited, here, mark, ward.worth)
                for edge in board.hexes[here].sides:
                    _credit(outlook.barring, credited, edge.to if edge.open else NOWHERE, mark, ward.worth)
                here = scratch.came_from[here]
