"""Lays railways and roads from waypoint to waypoint."""

from itertools import pairwise

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from tkenv.errors import TkError
from tkenv.files import unknown
from tools.mapbuilder.geography import Geography
from tools.mapbuilder.plane import side
from tools.mapbuilder.schema import Side

# What a step costs beyond 1.
NO_REAL_TRACK = 0.4
MOUNTAIN = 0.4
PER_HEX_ASTRAY = 0.3
SHARED = -0.25


def steps(path: list[int]) -> set[Side]:
    return {side(a, b) for a, b in pairwise(path)}


class Surveyor:
    """Finds lines that are short and straight, keep to real railways and the valleys, and share track."""

    def __init__(
        self, geography: Geography, passable: list[Side], mountains: set[Side], places: dict[str, int]
    ) -> None:
        self._plane = geography.plane
        tracks = [geography.bend(lines) for _, lines in geography.features("railroads")]
        tree = shapely.STRtree(shapely.get_parts(tracks))
        served = {
            index for index, shape in self._plane.shapes.items() if len(tree.query(shape, predicate="intersects"))
        }
        self._places = places
        self._ends = np.array(passable, dtype=np.int32)
        self._number = {between: number for number, between in enumerate(passable)}
        self._middles = shapely.points(self._plane.centres[self._ends].mean(axis=1))
        self._costs = np.array(
            [1 + NO_REAL_TRACK * (not served.issuperset(step)) + MOUNTAIN * (step in mountains) for step in passable]
        )
        self._laid = np.zeros(len(passable))

    def lay(self, route: str) -> list[int]:
        waypoints = [word.strip() for word in route.split(",")]
        path = [self._find(waypoints[0])]
        for start, end in pairwise(waypoints):
            goal = self._find(end)
            astray = shapely.distance(self._middles, shapely.LineString(self._plane.centres[[path[-1], goal]]))
            costs = np.round(self._costs + PER_HEX_ASTRAY * astray + SHARED * self._laid, 4)
            graph = csr_array((costs, (self._ends[:, 0], self._ends[:, 1])), shape=(len(self._plane.centres),) * 2)
            _, (onward,) = dijkstra(graph, directed=False, indices=[goal], return_predecessors=True)
            while path[-1] != goal:
                if onward[path[-1]] < 0:
                    raise TkError(f"no way over land from {start} to {end}")
                path.append(int(onward[path[-1]]))
        self._laid[[self._number[side(a, b)] for a, b in pairwise(path)]] = 1
        return path

    def _find(self, waypoint: str) -> int:
        try:
            return self._places[waypoint] if waypoint in self._places else self._plane.numbering.index(waypoint)
        except ValueError:
            raise TkError(unknown("waypoint", waypoint, self._places)) from None
