"""Where a defender could retreat (5.3.5), and whether it is Isolated (5.3.4)."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .board import Board, is_open_between
from .lands import USSR
from .pieces import in_ezoc
from .state import Battle, Force, State
from .terms import ATTACKER, DEFENDER, Fight
from .territory import foes_of, may_enter


@kernel
def attacker_of(force: Force, number: int) -> int:
    """One of its three units, or NONE."""
    return force.unit if number == 0 else force.second if number == 1 else force.third


@kernel
def _leaves_a_gap(board: Board, state: State, battle: Battle, to: int) -> bool:
    """From some attacker. Two hexes with a prohibited hexside between them count as apart."""
    force = battle.forces[ATTACKER]
    if battle.kind >= Fight.LANDING and force.second == NONE:
        return True
    for number in range(1 if battle.kind == Fight.LANDING else 0, 3):
        unit = attacker_of(force, number)
        if unit != NONE and not is_open_between(board, state.counters[unit].place, to):
            return True
    return False


@kernel
def may_retreat_to(board: Board, state: State, battle: Battle, direction: int) -> bool:
    force, edge = battle.forces[DEFENDER], board.hexes[battle.hex].sides[direction]
    cell = state.cells[edge.to]
    if not edge.open or cell.army or cell.works & foes_of(force.faction):
        return False
    if in_ezoc(state, force.faction, edge.to) and not cell.works:
        return False
    return may_enter(board, state, force.unit, edge.to) and _leaves_a_gap(board, state, battle, edge.to)


@kernel
def may_retreat_east(board: Board, battle: Battle) -> bool:
    return board.hexes[battle.hex].east_edge and board.prints[battle.forces[DEFENDER].unit].nation == USSR


@kernel
def count_retreats(board: Board, state: State, battle: Battle) -> int:
    count = int(may_retreat_east(board, battle))
    for direction in range(DIRECTIONS):
        count += may_retreat_to(board, state, battle, direction)
    return count


@kernel
def is_isolated(board: Board, state: State, battle: Battle) -> bool:
    force = battle.forces[DEFENDER]
    if state.counters[force.unit].fortified and board.hexes[battle.hex].island:
        return False
    for edge in board.hexes[battle.hex].sides:
        if edge.open and (state.cells[edge.to].works | state.cells[edge.to].army) >> force.faction & 1:
            return False
    return count_retreats(board, state, battle) == 0
