"""The printed game's hex numbers: a sheet (w or e), a row and a column. Berlin is w3825."""

import re

from tkenv.hexmap.grid import Grid

GRID = Grid(rows=range(10, 52), columns=range(1, 56))
WEST_COLUMNS = 27
_NUMBER = re.compile(r"([we])([0-9]{2})([0-9]{2})")


def hex_name(index: int) -> str:
    row, column = GRID.row_column(index)
    return f"w{row:02}{column:02}" if column <= WEST_COLUMNS else f"e{row:02}{column - WEST_COLUMNS:02}"


def hex_index(name: str) -> int:
    """The index of a hex number; ValueError if there is no such hex."""
    if match := _NUMBER.fullmatch(name):
        column = int(match[3]) + (WEST_COLUMNS if match[1] == "e" else 0)
        index = GRID.index(int(match[2]), column)
        if index is not None and hex_name(index) == name:
            return index
    raise ValueError(f"{name!r} is not a hex number (rows 10 to 51, columns w01 to w27 and e01 to e28, as in w3825)")
