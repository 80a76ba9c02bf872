"""A scenario's map, as its board and its picture are built from it."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from tkenv.hexmap.numbering import Numbering


class Site(NamedTuple):
    """The least that a map says of a hex."""

    name: str | None = None
    terrain: str = "clear"


class Hexside(NamedTuple):
    """One side of one hex. The same side comes up again from the hex beyond."""

    origin: int
    direction: int
    to: int | None  # None beyond the edge of the map
    kinds: list[str]  # what lies on it or runs across it


class HexMap:
    """`hexes` has a `Site`, or a spec with its fields, for each hex on the map, by its number.

    `chains` gives each kind of hexside or route, such as "river" or "rail", as chains of adjacent hex numbers.
    """

    def __init__(
        self, numbering: Numbering, hexes: Mapping[str, Any], chains: Iterable[tuple[str, Iterable[str]]] = ()
    ) -> None:
        self.numbering, self.grid, self._specs, self._chains = numbering, numbering.grid, hexes, dict(chains)

    @cached_property
    def hexes(self) -> dict[int, Any]:
        return {self.numbering.index(number): spec for number, spec in self._specs.items()}

    @cached_property
    def links(self) -> dict[str, list[tuple[int, int]]]:
        """For each kind, the pairs of hexes that it lies between."""
        return {kind: self.numbering.links(chains) for kind, chains in self._chains.items()}

    def sides(self) -> Iterator[Hexside]:
        pairs = {kind: {frozenset(link) for link in links} for kind, links in self.links.items()}
        for origin in self.hexes:
            for direction, to in enumerate(self.grid.neighbours(origin)):
                kinds = [kind for kind, found in pairs.items() if frozenset((origin, to)) in found]
                yield Hexside(origin, direction, to if to in self.hexes else None, kinds)
