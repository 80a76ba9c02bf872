"""Hexes and hexsides as shapes in the plane of Grid.centre."""

import math

import numpy as np
import shapely

from tkenv.errors import TkError
from tkenv.hexmap.numbering import Numbering
from tools.mapbuilder.schema import Region, Side

_RADIUS = 1 / math.sqrt(3)
_CORNERS = _RADIUS * np.array([(math.cos(a), math.sin(a)) for a in np.radians(range(30, 390, 60))])


def side(a: int, b: int) -> Side:
    return min(a, b), max(a, b)


class Plane:
    def __init__(self, numbering: Numbering, east_edge: float = math.inf) -> None:
        """Hexes whose centres lie beyond `east_edge` are left out."""
        grid, self.numbering = numbering.grid, numbering
        self.centres = np.array([grid.centre(index) for index in range(len(grid))])
        self.hexes = [index for index in range(len(grid)) if self.centres[index, 0] <= east_edge]
        self.shapes = {index: shapely.Polygon(np.round(self.centres[index] + _CORNERS, 6)) for index in self.hexes}
        self.neighbours = {i: [n for n in grid.neighbours(i) if n is not None and n in self.shapes] for i in self.hexes}
        self.sides = [(a, b) for a in self.hexes for b in self.neighbours[a] if a < b]
        self.frame = shapely.box(*(self.centres.min(axis=0) - 1.5), *(self.centres.max(axis=0) + 1.5))

    def centre(self, index: int) -> shapely.Point:
        return shapely.Point(self.centres[index])

    def within(self, corners: list[int]) -> set[int]:
        """The hexes inside or along an outline."""
        outline = shapely.Polygon(self.centres[corners]).buffer(0.55)
        return set(np.flatnonzero(shapely.contains_xy(outline, self.centres)).tolist())

    def hexes_in(self, region: Region) -> set[int]:
        return set(region.hexes).union(*map(self.within, region.outlines)) - set(region.spared)

    def sides_ashore(self, land: set[int], needed: set[Side]) -> set[Side]:
        """The hexsides between two land hexes. It is an error if one of those `needed` is not among them."""
        ashore = {between for between in self.sides if land.issuperset(between)}
        if stray := ["|".join(map(self.numbering.name, between)) for between in sorted(needed - ashore)]:
            raise TkError(f"not between adjacent land hexes: {stray}")
        return ashore

    def sides_between(self, left: list[int], right: list[int]) -> set[Side]:
        """The hexsides where a hex of one group touches a hex of the other."""
        return {side(a, b) for a in left for b in self.neighbours.get(a, ()) if b in right}

    def spoke(self, between: Side) -> shapely.LineString:
        """The line from centre to centre."""
        return shapely.LineString(self.centres[list(between)])

    def edge(self, between: Side) -> shapely.LineString:
        """The hexside itself."""
        a, b = self.centres[list(between)]
        half = np.array([a[1] - b[1], b[0] - a[0]]) * _RADIUS / 2
        return shapely.LineString([(a + b) / 2 - half, (a + b) / 2 + half])
