"""The cities of ours that an enemy army could walk into in its next turn, and the hexes from which that is barred."""

from tkenv.hexmap.search import arrive, begin, take, was_reached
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

MOST_BARRED = 12  # worth of cities


@kernel
def _spread_raiders(board: Board, state: State, scratch: Scratch, faction: int, absent: int) -> None:
    """As if one unit of ours, or NONE, were not there. `scratch.came_from` has the ways."""
    search, raider = scratch.flight, NONE
    gone = NOWHERE if absent == NONE or board.prints[absent].slot != GROUND else state.counters[absent].place
    exerts = gone < NUM_HEXES and not state.counters[absent].fortified
    begin(search)
    for unit in range(board.num_counters):
        place, theirs = state.counters[unit].place, faction_of(board, state, unit)
        if (
            place < NUM_HEXES
            and board.prints[unit].slot == GROUND
            and is_opponent(faction, theirs)
            and at_war(state, faction, theirs)
        ):
            raider, scratch.came_from[place] = unit if raider == NONE else raider, NOWHERE
            arrive(search, place, OTHER_POINTS - allowance(board, state, unit), True)
    here = take(search)
    while here != NONE:
        spent, theirs = search.nodes[here].cost, faction_of(board, state, raider)
        for edge in board.hexes[here].sides:
            cell, to = state.cells[edge.to], edge.to
            if edge.open and (not cell.army or to == gone):
                cost = spent + step_cost(board, state, theirs, edge)
                if (
                    cost <= OTHER_POINTS
                    and not (was_reached(search, to) and search.nodes[to].cost <= cost)
                    and may_enter(board, state, raider, to)
                ):
                    held = cell.exerted[faction] > (exerts and distance(board, gone, to) == 1)
                    scratch.came_from[to] = here
                    arrive(search, to, cost, not held)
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
    if outlook.num_wards:
        _spread_raiders(board, state, scratch, faction, absent)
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
