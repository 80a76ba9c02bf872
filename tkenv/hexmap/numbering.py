"""How a map's hexes are numbered in files, and chains of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

from tkenv.hexmap.grid import Grid


def links(chain: str) -> list[tuple[str, str]]:
    """The hexsides that a chain such as "w3825 w3826 w3827" crosses."""
    return list(pairwise(chain.split()))


@dataclass(frozen=True)
class Numbering:
    grid: Grid
    name: Callable[[int], str]
    index: Callable[[str], int]  # raises ValueError if there is no such hex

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
