"""Hexes, hexsides and the lines along them, in a picture's coordinates, where y runs down."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tkenv.hexmap.grid import ROW_HEIGHT, Grid
from tkenv.render.scene import Link

HEX_WIDTH = 60
_ROW_STEP = 52  # rounded, so that every corner has whole coordinates and neighbours share it exactly
_CORNERS = ((30, 17), (30, -17), (0, -35), (-30, -17), (-30, 17), (0, 35))  # side d runs from corner d to d + 1

Point = tuple[float, float]
Segment = tuple[Point, Point]


class Window(NamedTuple):
    """The rectangle that a picture shows."""

    left: int
    top: int
    width: int
    height: int

    def shows(self, point: Point) -> bool:
        """Whether something a hex wide at this point reaches into the rectangle."""
        x, y = point[0] - self.left, point[1] - self.top
        return -HEX_WIDTH < x < self.width + HEX_WIDTH and -HEX_WIDTH < y < self.height + HEX_WIDTH


def project(x: float, y: float) -> Point:
    """A point of the plane of `Grid.centre`, in the picture."""
    return round(x * HEX_WIDTH, 1), round(-y / ROW_HEIGHT * _ROW_STEP, 1)


def centre(grid: Grid, hex_: int) -> Point:
    return project(*grid.centre(hex_))


def corners(grid: Grid, hex_: int) -> list[Point]:
    x, y = centre(grid, hex_)
    return [(x + dx, y + dy) for dx, dy in _CORNERS]


def sides(grid: Grid, hex_: int) -> Iterator[tuple[int | None, Segment]]:
    """Each side of a hex, with the hex beyond it."""
    points = corners(grid, hex_)
    return zip(grid.neighbours(hex_), pairwise([*points, points[0]]), strict=True)


def hexside(grid: Grid, link: Link) -> Segment:
    return dict(sides(grid, link[0]))[link[1]]


def outline(grid: Grid, hexes: Collection[int]) -> list[list[Point]]:
    """The closed lines around a set of hexes and its holes."""
    inside = set(hexes)
    return trails(side for hex_ in sorted(inside) for beyond, side in sides(grid, hex_) if beyond not in inside)


def window(grid: Grid, hexes: Iterable[int], margin: int = 0) -> Window:
    """The rectangle that holds these hexes."""
    xs, ys = zip(*(centre(grid, hex_) for hex_ in hexes), strict=True)
    left, top = int(min(xs)) - 30 - margin, int(min(ys)) - 35 - margin
    return Window(left, top, int(max(xs)) + 30 + margin - left, int(max(ys)) + 35 + margin - top)


def trails(segments: Iterable[Segment], stops: Collection[Point] = ()) -> list[list[Point]]:
    """Join segments into lines that end at junctions and at `stops`. A loop ends on its first point."""
    unused: dict[Point, list[Point]] = defaultdict(list)
    for a, b in segments:
        if b not in unused[a]:
            unused[a].append(b)
            unused[b].append(a)
    ends = {point for point, others in unused.items() if len(others) != 2 or point in stops}
    found = []
    for start in sorted(unused, key=lambda point: point not in ends):
        while unused[start]:
            line = [start]
            while len(line) == 1 or (line[-1] not in ends and unused[line[-1]]):
                line.append(unused[line[-1]].pop())
                unused[line[-1]].remove(line[-2])
            found.append(line)
    return found


def between(a: Point, b: Point, share: float = 0.5, aside: float = 0) -> Point:
    """The point `share` of the way from a to b, moved sideways by `aside` of their distance."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    return a[0] + share * dx - aside * dy, a[1] + share * dy + aside * dx


def meander(line: Sequence[Point], reach: float) -> list[Point]:
    """The line with two bends in each segment. They depend on its place alone, so a map always looks the same."""
    bent = [line[0]]
    for a, b in pairwise(line):
        swing = reach * ((a[0] * 7 + a[1] * 13 + b[0] * 3) % 11 - 5) / 5
        bent += [between(a, b, 1 / 3, swing), between(a, b, 2 / 3, -swing), b]
    return bent


def coordinates(point: Point) -> str:
    return f"{round(point[0], 1):g} {round(point[1], 1):g}"


def straight(lines: Iterable[Sequence[Point]]) -> str:
    """SVG path data through each line's points."""
    return "".join("M" + " ".join(map(coordinates, line)) for line in lines)


def curved(lines: Iterable[Sequence[Point]]) -> str:
    """SVG path data that rounds off each line's bends."""
    data = []
    for line in lines:
        bends = "".join(f"Q{coordinates(a)} {coordinates(between(a, b))}" for a, b in pairwise(line[1:]))
        first, after = coordinates(line[0]), coordinates(between(line[0], line[1]))
        data.append(f"M{first}L{after}{bends}L{coordinates(line[-1])}")
    return "".join(data)
