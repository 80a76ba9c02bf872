"""A skirmish's map while it is being made, and the searches that make it."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TypeVar

from ..grid import GRID

Edge = tuple[int, int]  # a hexside: its two hexes, the lower first
Node = TypeVar("Node", int, Edge)
HEX = 8  # the distance between neighbours, in the units of `Land.depth` and `Land.flank`
ROUGH = ("hills", "forest", "swamp")
_CROSSINGS = {"river": 1, "mountain": 2}


def edge(a: int, b: int) -> Edge:
    return (a, b) if a < b else (b, a)


@cache
def around(hex_: int) -> tuple[int, ...]:
    return tuple(other for other in GRID.neighbours(hex_) if other is not None)


_axial = cache(GRID.axial)


def distance(a: int, b: int) -> int:
    (qa, ra), (qb, rb) = _axial(a), _axial(b)
    return (abs(qa - qb) + abs(ra - rb) + abs(qa + ra - qb - rb)) // 2


@dataclass
class Land:
    """Hexes are numbered as on the printed grid. Nothing that makes a map may depend on the order of a set."""

    depth: dict[int, int]  # of every hex, from the attacker's edge
    flank: dict[int, int]  # likewise, from one side
    terrain: dict[int, str] = field(default_factory=dict)
    owner: dict[int, str] = field(default_factory=dict)  # the faction of every land hex
    barriers: dict[Edge, str] = field(default_factory=dict)  # "river" or "mountain"
    routes: dict[Edge, str] = field(default_factory=dict)  # "rail" or "road"
    cities: dict[int, str] = field(default_factory=dict)  # their names
    capitals: dict[str, int] = field(default_factory=dict)

    def neighbours(self, hex_: int) -> list[int]:
        """The land hexes beside one."""
        return [other for other in around(hex_) if other in self.owner]

    def home(self, faction: str) -> list[int]:
        return [hex_ for hex_, owner in self.owner.items() if owner == faction]

    @cached_property
    def _fronts(self) -> list[int]:
        hexes = [h for h, own in self.owner.items() if any(self.owner.get(other, own) != own for other in around(h))]
        return sorted(hexes, key=self.flank.__getitem__)

    def front(self, faction: str) -> list[int]:
        """A faction's hexes that touch the enemy's, from one flank to the other, once every hex has its owner."""
        return [hex_ for hex_ in self._fronts if self.owner[hex_] == faction]

    def effort(self, here: int, there: int) -> int:
        """Roughly the movement points from a hex to its neighbour."""
        side = edge(here, there)
        if side in self.routes:
            return 1
        crossing = _CROSSINGS[self.barriers[side]] if side in self.barriers else 0
        return 1 + crossing + (self.terrain[there] in ROUGH and there not in self.cities)

    def steps_from(self, hexes: Iterable[int], most: int = len(GRID)) -> dict[int, int]:
        """How many hexes each land hex lies from the nearest of these, if that is no more than `most`."""
        steps = dict.fromkeys(hexes, 0)
        queue = list(steps)
        for here in queue:
            for there in around(here) if steps[here] < most else ():
                if there not in steps and there in self.owner:
                    steps[there] = steps[here] + 1
                    queue.append(there)
        return steps

    def efforts_to(self, goals: Iterable[int]) -> dict[int, dict[int, int]]:
        """For each goal, the effort of reaching it from every land hex."""
        inward = {here: [(to, self.effort(to, here)) for to in self.neighbours(here)] for here in self.owner}
        return {goal: {hex_: cost for hex_, cost, _ in spread([goal], inward.__getitem__)} for goal in goals}


def spread(
    starts: Iterable[Node], links: Callable[[Node], Iterable[tuple[Node, int]]]
) -> Iterator[tuple[Node, int, Node]]:
    """Every node within reach, cheapest first, with its cost and the node before it. A start comes after itself."""
    best = dict.fromkeys(starts, 0)
    queue = sorted((0, start, start) for start in best)
    while queue:
        cost, here, before = heapq.heappop(queue)
        if cost == best[here]:
            yield here, cost, before
            for there, price in links(here):
                if there not in best or cost + price < best[there]:
                    best[there] = cost + price
                    heapq.heappush(queue, (cost + price, there, here))


def cheapest_way(
    starts: Iterable[Node], links: Callable[[Node], Iterable[tuple[Node, int]]], is_goal: Callable[[Node], bool]
) -> list[Node]:
    """From a goal back to a start; empty if there is none within reach."""
    trail: dict[Node, Node] = {}
    for here, _, before in spread(starts, links):
        trail[here] = before
        if is_goal(here):
            way = [here]
            while trail[way[-1]] != way[-1]:
                way.append(trail[way[-1]])
            return way
    return []
