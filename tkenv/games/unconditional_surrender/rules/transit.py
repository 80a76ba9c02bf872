"""The Conditional Events that a Strategic Move or an air move sets off on its way (13.3 to 13.8).

A player picks only where such a move ends. Its path goes round every event that it can.
"""

from tkenv.hexmap.search import begin, reach, take, was_reached
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, has
from .cities import NUM_OCCASIONS, sets_off, trigger
from .numbering import NOWHERE
from .pieces import allowance, has_enemy, in_ezoc
from .state import UNTRIGGERED, Scratch, State
from .supply_lines import can_trace, open_net
from .terms import AXIS
from .territory import faction_of, may_enter


@kernel
def is_on_track(board: Board, state: State, nation: int, hex_: int) -> bool:
    """Whether a Strategic Move may enter the hex, if it can be supplied there (4.1.3)."""
    country = state.countries[nation]
    clear = not (has_enemy(state, country.faction, hex_) or in_ezoc(state, country.faction, hex_))
    return clear and has(country.crosses, board.hexes[hex_].area)


@kernel
def _sets_off_any(board: Board, state: State, occasions: int, hex_: int) -> bool:
    for occasion in range(NUM_OCCASIONS):
        if has(occasions, occasion) and sets_off(board, state, occasion, hex_):
            return True
    return False


@kernel
def _has_way(board: Board, state: State, scratch: Scratch, unit: int, goal: int, by_rail: bool, shunned: int) -> bool:
    """Whether the unit can come to its goal without setting off any of some events, as bits."""
    search, nation, points = scratch.flight, board.prints[unit].nation, allowance(board, state, unit)
    open_net(scratch.net)
    begin(search)
    reach(search, state.counters[unit].place, 0)
    here = take(search)
    while here != NONE and not was_reached(search, goal):
        cost = 0 if by_rail else search.nodes[here].cost + 1
        for edge in board.hexes[here].sides:
            if edge.to == NOWHERE or was_reached(search, edge.to) or _sets_off_any(board, state, shunned, edge.to):
                continue
            if not by_rail:
                passes = cost <= points and may_enter(board, state, unit, edge.to)
            else:
                passes = edge.rail and is_on_track(board, state, nation, edge.to)
                passes = passes and can_trace(board, state, scratch, unit, edge.to)
            if passes:
                reach(search, edge.to, cost)
        here = take(search)
    return was_reached(search, goal)


@kernel
def pass_through(board: Board, state: State, scratch: Scratch, unit: int, goal: int, by_rail: bool) -> None:
    """The unit is about to leave. What its goal sets off is left to `touch`."""
    crosses, ahead, shunned = state.countries[board.prints[unit].nation].crosses, 0, 0
    for occasion in range(NUM_OCCASIONS if faction_of(board, state, unit) == AXIS else 0):
        if state.occasions[occasion] == UNTRIGGERED and state.alarms[occasion] & crosses:
            ahead |= (not sets_off(board, state, occasion, goal)) << occasion
    if ahead == 0 or _has_way(board, state, scratch, unit, goal, by_rail, ahead):
        return
    for occasion in range(NUM_OCCASIONS - 1, -1, -1):
        if has(ahead, occasion) and _has_way(board, state, scratch, unit, goal, by_rail, shunned | 1 << occasion):
            shunned |= 1 << occasion
        elif has(ahead, occasion):
            trigger(state, occasion)
