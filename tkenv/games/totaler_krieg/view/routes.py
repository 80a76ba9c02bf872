"""Distances in movement points, for views."""

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.search import begin, reach, take
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.geography import may_enter
from ..rules.movement import entry_cost
from ..rules.state import Scratch, State
from ..rules.terms import Hexside


@kernel
def measure_ways_to(board: Board, state: State, scratch: Scratch, unit: int, target: int, costs: Int32s) -> None:
    """Write what the unit would pay to march to the target from each hex with a way by land, enemies aside."""
    search = scratch.search
    begin(search)
    reach(search, target, 0)
    here = take(search)
    while here != NONE:
        costs[here] = search.nodes[here].cost
        for direction in range(DIRECTIONS if may_enter(board, state, unit, here) else 0):
            side = board.hexes[here].sides[direction]
            if side.kind != Hexside.SEA:
                back = board.hexes[side.to].sides[(direction + DIRECTIONS // 2) % DIRECTIONS]
                reach(search, side.to, costs[here] + entry_cost(board, state, unit, back))
        here = take(search)
