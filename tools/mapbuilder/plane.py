"""Hexes and hexsides as shapes in the plane of Grid.centre."""

import math

import numpy as np
import shapely

from tkenv.games.totaler_krieg.grid import GRID
from tools.mapbuilder.schema import Side

_RADIUS = 1 / math.sqrt(3)
_CORNERS = _RADIUS * np.array([(math.cos(a), math.sin(a)) for a in np.radians(range(30, 390, 60))])
CENTRES = np.array([GRID.centre(index) for index in range(len(GRID))])
# Odd rows stop a column short, so the east edge zigzags from e2828 to e5127 (3.1.1).
HEXES = [index for index in range(len(GRID)) if CENTRES[index, 0] <= GRID.columns[-1]]
SHAPES = {index: shapely.Polygon(np.round(CENTRES[index] + _CORNERS, 6)) for index in HEXES}
NEIGHBOURS = {index: [n for n in GRID.neighbours(index) if n is not None and n in SHAPES] for index in HEXES}
SIDES = [(a, b) for a in HEXES for b in NEIGHBOURS[a] if a < b]
FRAME = shapely.box(*(CENTRES.min(axis=0) - 1.5), *(CENTRES.max(axis=0) + 1.5))


def side(a: int, b: int) -> Side:
    return min(a, b), max(a, b)


def centre(index: int) -> shapely.Point:
    return shapely.Point(CENTRES[index])


def spoke(between: Side) -> shapely.LineString:
    """The line from centre to centre."""
    return shapely.LineString(CENTRES[list(between)])


def edge(between: Side) -> shapely.LineString:
    """The hexside itself."""
    a, b = CENTRES[list(between)]
    half = np.array([a[1] - b[1], b[0] - a[0]]) * _RADIUS / 2
    return shapely.LineString([(a + b) / 2 - half, (a + b) / 2 + half])
