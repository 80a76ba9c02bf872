"""A line of supply that a person can follow on the map."""

from collections import deque

from ..rules.board import CLOSED, Board
from ..rules.state import State
from ..rules.territory import is_barred, side_of
from ..rules.tracing import is_open, is_our_track, is_source, overland_reach


def supply_line(board: Board, state: State, unit: int) -> list[int]:
    """The shortest from the unit to a source, over land and then by rail (14.1 to 14.4). Empty if there is none."""
    model, side, start = board.prints[unit], side_of(board, state, unit), state.counters[unit].place
    waiting, seen = deque([([start], overland_reach(board, state, unit))]), set[tuple[int, bool]]()
    while waiting:
        line, reach = waiting.popleft()
        if is_source(board, state, model.nation, line[-1]):
            return line
        for edge in board.hexes[line[-1]].sides:
            passable = is_open(board, state, side, edge.to) or is_source(board, state, model.nation, edge.to)
            by_land = reach > 0 and edge.costs[model.gait] != CLOSED and passable
            by_rail = edge.rail and is_our_track(board, state, side, line[-1])
            for is_rail, possible in ((False, by_land), (True, by_rail)):
                if possible and (edge.to, is_rail) not in seen and not is_barred(state, side, edge.to):
                    seen.add((edge.to, is_rail))
                    waiting.append(([*line, edge.to], 0 if is_rail else reach - 1))
    return []
