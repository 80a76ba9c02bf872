"""Geometry of a rectangular grid of pointy-topped hexes.

Rows count northward, columns eastward, and odd rows sit half a hex to the east. The six directions are

     2 1
    3 . 0
     4 5
"""

import math
from dataclasses import dataclass

DIRECTIONS = 6
ROW_HEIGHT = math.sqrt(3) / 2
_AXIAL_STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


@dataclass(frozen=True)
class Grid:
    """Numbers the hexes of a rectangle from 0, row by row from the south-west corner."""

    rows: range
    columns: range

    def __len__(self) -> int:
        return len(self.rows) * len(self.columns)

    def index(self, row: int, column: int) -> int | None:
        if row not in self.rows or column not in self.columns:
            return None
        return (row - self.rows.start) * len(self.columns) + column - self.columns.start

    def row_column(self, index: int) -> tuple[int, int]:
        row, column = divmod(index, len(self.columns))
        return row + self.rows.start, column + self.columns.start

    def axial(self, index: int) -> tuple[int, int]:
        """Coordinates in which the six directions are the same steps from every row."""
        row, column = self.row_column(index)
        return column - row // 2, row

    def centre(self, index: int) -> tuple[float, float]:
        """The hex's position in a plane whose y runs north and in which neighbours are 1 apart."""
        row, column = self.row_column(index)
        return column + 0.5 * (row % 2), row * ROW_HEIGHT

    def neighbours(self, index: int) -> list[int | None]:
        """The adjacent hex in each direction, or None beyond the edge."""
        q, row = self.axial(index)
        return [self.index(row + dr, q + dq + (row + dr) // 2) for dq, dr in _AXIAL_STEPS]

    def distance(self, a: int, b: int) -> int:
        (qa, ra), (qb, rb) = self.axial(a), self.axial(b)
        return (abs(qa - qb) + abs(ra - rb) + abs(qa + ra - qb - rb)) // 2
