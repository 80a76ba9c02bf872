"""Hex numbers: a column counted eastward, then a row counted southward. They are not those of the printed map."""

import re

from tkenv.hexmap.grid import Grid
from tkenv.hexmap.numbering import Numbering

COLUMNS, ROWS = 39, 35
GRID = Grid(rows=range(ROWS), columns=range(COLUMNS))
_NUMBER = re.compile(r"([0-9]{2})([0-9]{2})")


def hex_name(index: int) -> str:
    row, column = GRID.row_column(index)
    return f"{column + 1:02}{ROWS - row:02}"


def hex_index(name: str) -> int:
    """The index of a hex number; ValueError if there is no such hex."""
    if (match := _NUMBER.fullmatch(name)) and (
        index := GRID.index(ROWS - int(match[2]), int(match[1]) - 1)
    ) is not None:
        return index
    raise ValueError(f"{name!r} is not a hex number (a column from 01 to {COLUMNS}, then a row from 01 to {ROWS})")


NUMBERING = Numbering(GRID, hex_name, hex_index)
