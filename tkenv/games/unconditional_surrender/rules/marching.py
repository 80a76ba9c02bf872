"""Where a ground unit can go and what it can attack, and at what cost (4.2.3)."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.search import arrive, begin, reach, take
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, Edge, has
from .cities import is_alarming
from .home_defense import keeps
from .lands import USSR
from .numbering import CENTRAL_RUSSIA
from .pieces import has_enemy, has_room, in_ezoc
from .state import Activation, Scratch, State
from .terms import FAIR, GROUND
from .territory import at_war, faction_of, foes_of, may_end, may_enter, weather_for


@kernel
def step_cost(board: Board, state: State, faction: int, edge: Edge) -> int:
    """4.2.1, 4.2.3.4"""
    cell, foes = state.cells[edge.to], foes_of(faction)
    if cell.works & foes:
        return board.charts.enemy_city_cost + edge.extra
    if edge.rail and cell.army & foes == 0:
        return 1
    return (board.charts.rough_cost if board.hexes[edge.to].rough and not cell.works else 1) + edge.extra


@kernel
def attack_cost(board: Board, state: State, faction: int, edge: Edge) -> int:
    """4.2.3.3, 11.2"""
    return step_cost(board, state, faction, edge) + (1 if weather_for(board, state, faction, edge.to) == FAIR else 2)


@kernel
def is_target(board: Board, state: State, unit: int, hex_: int) -> bool:
    """Whether the hex holds a ground unit that this one may attack."""
    enemy = state.cells[hex_].units[GROUND]
    if enemy == NONE or not may_enter(board, state, unit, hex_):
        return False
    return at_war(state, faction_of(board, state, unit), faction_of(board, state, enemy))


@kernel
def may_attack_at_once(board: Board, state: State, faction: int, hex_: int) -> bool:
    """Whether a Mobile attack can be made on the hex (5.3.1)."""
    fortified = state.counters[state.cells[hex_].units[GROUND]].fortified
    return not fortified and weather_for(board, state, faction, hex_) == FAIR


@kernel
def may_attack(board: Board, state: State, activation: Activation, edge: Edge) -> bool:
    faction = faction_of(board, state, activation.unit)
    if not (edge.open and is_target(board, state, activation.unit, edge.to)):
        return False
    has_a_way = not activation.attacked or may_attack_at_once(board, state, faction, edge.to)
    return has_a_way and attack_cost(board, state, faction, edge) <= activation.points


@kernel
def _exerts_into(board: Board, state: State, hex_: int, direction: int) -> bool:
    unit, edge = state.cells[hex_].units[GROUND], board.hexes[hex_].sides[direction % DIRECTIONS]
    crosses = state.countries[board.prints[unit].nation].crosses
    return edge.open and not state.counters[unit].fortified and has(crosses, board.hexes[edge.to].area)


@kernel
def slips_past(board: Board, state: State, faction: int, origin: int, direction: int) -> bool:
    """Whether one enemy unit has both this hex and the next in its zone of control (4.2.3.1)."""
    for turn in (1, DIRECTIONS - 1):
        flank = board.hexes[origin].sides[(direction + turn) % DIRECTIONS].to
        if state.cells[flank].army & foes_of(faction):
            back, across = direction + turn + DIRECTIONS // 2, direction + DIRECTIONS - turn
            if _exerts_into(board, state, flank, back) and _exerts_into(board, state, flank, across):
                return True
    return False


@kernel
def may_halt(board: Board, state: State, unit: int, duties: int, place: int) -> bool:
    allowed = has_room(board, state, unit, place) and may_end(board, state, unit, place)
    return allowed and keeps(board, state, unit, duties, place)


@kernel
def _try(board: Board, state: State, scratch: Scratch, activation: Activation, to: int, cost: int, far: bool) -> bool:
    unit = activation.unit
    faction = faction_of(board, state, unit)
    if cost > activation.points or state.cells[to].army & foes_of(faction) or not may_enter(board, state, unit, to):
        return False
    halts = may_halt(board, state, unit, activation.duties, to)
    onward = (far or not halts) and not (in_ezoc(state, faction, to) or has_enemy(state, faction, to))
    onward = onward and not is_alarming(board, state, faction, to)
    node = scratch.search.nodes[to]
    better = (halts or onward) and (node.search != scratch.search.number or cost < node.cost)
    if better:
        arrive(scratch.search, to, cost, onward)
    return better


@kernel
def find_steps(board: Board, state: State, scratch: Scratch, activation: Activation, far: bool) -> None:
    """Search for the next places in which the unit may halt, passing through any in which it may not.

    With `far` it passes through every hex in which nothing happens. `scratch.came_from` has the ways.
    """
    unit, search = activation.unit, scratch.search
    origin, faction = state.counters[unit].place, faction_of(board, state, unit)
    engaged, russian = in_ezoc(state, faction, origin), board.prints[unit].nation == USSR
    begin(search)
    reach(search, origin, 0)
    here = NONE if engaged and activation.begun else take(search)
    while here != NONE:
        spent, site = search.nodes[here].cost, board.hexes[here]
        for direction in range(DIRECTIONS):
            edge = site.sides[direction]
            if (
                edge.open
                and not (engaged and here == origin and slips_past(board, state, faction, origin, direction))
                and _try(
                    board, state, scratch, activation, edge.to, spent + step_cost(board, state, faction, edge), far
                )
            ):
                scratch.came_from[edge.to] = here
        spent += board.charts.russia_cost
        if russian and site.east_edge and _try(board, state, scratch, activation, CENTRAL_RUSSIA, spent, far):
            scratch.came_from[CENTRAL_RUSSIA] = here
        for index in range(board.num_exits if russian and here == CENTRAL_RUSSIA else 0):
            if _try(board, state, scratch, activation, board.exits[index], spent, far):
                scratch.came_from[board.exits[index]] = here
        here = take(search)
