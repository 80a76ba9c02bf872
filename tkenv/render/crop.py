"""Cutting a map down to what a picture shows, which makes its SVG smaller and much quicker to rasterize."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tkenv.render import geometry
from tkenv.render.geometry import Window
from tkenv.render.scene import Link, MapArt

Points = NDArray[np.float64]
_SPARE = 2  # in hex widths: the cut edge of a coast lies this far beyond the last hex


@lru_cache(maxsize=8)
def crop(art: MapArt, window: Window) -> MapArt:
    """The part of the map that reaches into the window."""
    tiles = {hex_: tile for hex_, tile in art.tiles.items() if window.shows(geometry.centre(art.grid, hex_))}
    centres = np.array([art.grid.centre(hex_) for hex_ in tiles])
    low, high = centres.min(axis=0) - _SPARE, centres.max(axis=0) + _SPARE

    def near(links: Mapping[str, Sequence[Link]]) -> dict[str, list[Link]]:
        return {kind: [(a, b) for a, b in pairs if a in tiles or b in tiles] for kind, pairs in links.items()}

    return replace(
        art,
        tiles=tiles,
        hexsides=near(art.hexsides),
        land=[_clip(ring, low, high) for ring in art.land],
        lakes=[_clip(ring, low, high) for ring in art.lakes],
        labels=[
            label for label in art.labels if (low < (label.x, label.y)).all() and (high > (label.x, label.y)).all()
        ],
    )


def _clip(ring: Sequence[float], low: Points, high: Points) -> list[float]:
    """The part of a ring inside a rectangle (Sutherland and Hodgman's method)."""
    points = np.array(ring, dtype=np.float64).reshape(-1, 2)
    for axis, sign, edge in ((0, 1, low), (1, 1, low), (0, -1, high), (1, -1, high)):
        depth = sign * (points[:, axis] - edge[axis])
        next_points, next_depth = np.roll(points, -1, axis=0), np.roll(depth, -1)
        crosses = (depth >= 0) != (next_depth >= 0)
        share = np.divide(depth, depth - next_depth, out=np.zeros_like(depth), where=crosses)
        crossings = points + share[:, None] * (next_points - points)
        points = np.stack([points, crossings], axis=1)[np.stack([depth >= 0, crosses], axis=1)]
    return [float(value) for value in points.flat]
