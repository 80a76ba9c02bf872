"""A grid cut into squares of 4 by 4 hexes, which serve a game as its regions. `width` is the grid's, in hexes."""

import numpy as np
from numpy.typing import NDArray

from tkenv.hexmap.grid import Grid
from tkenv.jit.kernels import Floats, kernel

SIZE = 4


def count_squares(grid: Grid) -> tuple[int, int]:
    """Across and down."""
    return -(-len(grid.columns) // SIZE), -(-len(grid.rows) // SIZE)


@kernel
def square_of(hex_: int, width: int) -> int:
    return hex_ % width // SIZE + (width + SIZE - 1) // SIZE * (hex_ // width // SIZE)


def centres_of(grid: Grid, shift: int = 0) -> NDArray[np.float32]:
    """In axial coordinates, with `shift` added to the row."""
    (across, down), (row, column) = count_squares(grid), np.divmod(np.arange(len(grid)), len(grid.columns))
    squares, places = column // SIZE + across * (row // SIZE), np.array([grid.axial(hex_) for hex_ in range(len(grid))])
    return np.array(
        [places[squares == square].mean(0) + np.array([0, shift]) for square in range(across * down)], np.float32
    )


@kernel
def write_sums(sums: Floats, columns: int, across: int, square: int, row: Floats) -> None:
    """`sums` has so many columns for each square. The row gets this one's, and then a third of those of nine."""
    line, column, down = square // across, square % across, len(sums) // (columns * across)
    for index in range(columns):
        row[index], row[columns + index] = sums[columns * square + index], 0
    for other_line in range(max(0, line - 1), min(down, line + 2)):
        for other in range(other_line * across + max(0, column - 1), other_line * across + min(across, column + 2)):
            for index in range(columns):
                row[columns + index] += sums[columns * other + index] / 3
