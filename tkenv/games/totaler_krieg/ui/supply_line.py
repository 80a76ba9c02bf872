"""The line that the engine found when it traced a counter's supply."""

from tkenv.jit.records import NONE

from ..fast.supply import carries_supply, is_supplied
from ..rules.geography import distance, hexside_between
from ..rules.numbering import NUM_HEXES
from ..rules.state import LAYER
from ..rules.terms import Hexside
from .records import ViewRecords


def supply_line(now: ViewRecords, unit: int) -> list[int]:
    """From the counter to its source; empty if it is unsupplied or off the map."""
    board, state, tracer, origin = now.board, now.state, now.scratch.tracer, now.place(unit)
    if origin >= NUM_HEXES or not is_supplied(board, state, now.scratch, unit):
        return []
    node = tracer.end
    line: list[int] = []
    while node != NONE:
        line.insert(0, node % LAYER)
        node = tracer.waypoints[node].parent
    start = line[0]
    if start != origin and (distance(board, origin, start) > 1 or hexside_between(board, origin, start) == Hexside.SEA):
        for side in board.hexes[origin].sides:  # the tracer does not keep the first of the two free hexes
            joins = side.kind != Hexside.SEA and hexside_between(board, side.to, start) not in (NONE, Hexside.SEA)
            if joins and carries_supply(board, state, state.counters[unit].faction, side.to):
                line.insert(0, side.to)
                break
    return line if start == origin else [origin, *line]
