"""How a map's hexes are numbered in files, and chains of them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from tkenv.hexmap.grid import Grid


def links(chain: str) -> list[tuple[str, str]]:
    """The hexsides that a chain such as "w3825 w3826 w3827" crosses."""
    return list(pairwise(chain.split()))


def as_number(text: str) -> str | None:
    """The usual form of a number by column and row, which a spreadsheet may have robbed of its first zero."""
    whole = re.fullmatch(r"([0-9]{3,4})(?:[.,]00?)?", text)
    return whole[1].zfill(4) if whole else None


@dataclass(frozen=True)
class Numbering:
    grid: Grid
    name: Callable[[int], str]
    index: Callable[[str], int]  # raises ValueError if there is no such hex

    @classmethod
    def by_column_and_row(cls, columns: int, rows: int) -> "Numbering":
        """As in "0412": a column counted eastward from 01, and then a row counted southward."""
        grid = Grid(rows=range(rows), columns=range(columns))
        names = [f"{column + 1:02}{rows - row:02}" for row in grid.rows for column in grid.columns]
        return cls.of_names(grid, names, f"a column from 01 to {columns:02}, then a row from 01 to {rows:02}")

    @classmethod
    def by_row_and_column(cls, rows: int, columns: int) -> "Numbering":
        """As in "2611": a row counted southward from 01, and then a column counted eastward."""
        grid = Grid(rows=range(rows), columns=range(columns))
        names = [f"{rows - row:02}{column + 1:02}" for row in grid.rows for column in grid.columns]
        return cls.of_names(grid, names, f"a row from 01 to {rows:02}, then a column from 01 to {columns:02}")

    @classmethod
    def of_names(cls, grid: Grid, names: list[str], form: str) -> "Numbering":
        indexes = {name: index for index, name in enumerate(names)}

        def index(name: str) -> int:
            if name not in indexes:
                raise ValueError(f"{name!r} is not a hex number ({form})")
            return indexes[name]

        return cls(grid, names.__getitem__, index)

    @property
    def numbers(self) -> list[str]:
        return [*map(self.name, range(len(self.grid)))]

    def checked_hex(self, name: str) -> str:
        self.index(name)
        return name

    def checked_chain(self, chain: str) -> str:
        if not links(chain):
            raise ValueError(f"{chain!r} needs at least two hex numbers")
        for a, b in links(chain):
            if self.grid.distance(self.index(a), self.index(b)) != 1:
                raise ValueError(f"{a} and {b} are not adjacent")
        return chain

    def links(self, chains: Iterable[str]) -> list[tuple[int, int]]:
        return [(self.index(a), self.index(b)) for chain in chains for a, b in links(chain)]
