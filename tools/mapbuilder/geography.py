"""Public geography, projected onto a grid."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import shapely
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from tkenv.errors import TkError
from tools.mapbuilder.plane import Plane
from tools.mapbuilder.schema import Anchor, Point

Floats = NDArray[np.float64]
LAYERS = ("land", "lakes", "rivers", "places", "railroads", "admin0")
WINDOW = shapely.box(-45, 22, 65, 72)  # the geography stops at 25°W; the grid beyond it is open ocean
SMOOTHING = 0.01
SMALLEST_LAKE = 0.04  # a hex has an area of 0.87
_CONIC = pyproj.Proj(proj="lcc", lat_1=50, lat_2=50, lat_0=50, lon_0=18, ellps="WGS84")


def project(degrees: Floats) -> Floats:
    """In thousands of kilometres."""
    return np.array(_CONIC(degrees[:, 0], degrees[:, 1]), dtype=np.float64).T / 1e6


def unproject(points: Floats) -> Floats:
    """In degrees."""
    return np.array(_CONIC(points[:, 0] * 1e6, points[:, 1] * 1e6, inverse=True), dtype=np.float64).T


def through_anchors(plane: Plane, anchors: Iterable[Anchor]) -> Callable[[Floats], Floats]:
    """A fit that bends the geography until each anchor falls in its hex."""
    real, wanted = zip(*((a.at, plane.centres[a.hex] + a.offset) for a in anchors), strict=True)
    return RBFInterpolator(project(np.array(real)), np.array(wanted), smoothing=SMOOTHING)


def toward_anchors(
    plane: Plane, anchors: Iterable[Anchor], rough: Callable[[Floats], Floats], reach: float, smoothing: float
) -> Callable[[Floats], Floats]:
    """`rough` takes degrees to the plane. This fit draws the land within `reach` of each anchor toward its hex."""
    real, wanted = map(np.array, zip(*((a.at, plane.centres[a.hex] + a.offset) for a in anchors), strict=True))
    start = rough(real)
    pull = RBFInterpolator(
        start, wanted - start, kernel="inverse_quadratic", epsilon=2 / reach, smoothing=smoothing, degree=-1
    )

    def fit(points: Floats) -> Floats:
        unbent = rough(unproject(points))
        return np.round(unbent + pull(unbent), 6)  # so that the two ends of a ring stay equal

    return fit


class Geography:
    def __init__(self, folder: Path, plane: Plane, fit: Callable[[Floats], Floats]) -> None:
        """`fit` takes points of the conic projection to the plane."""
        needed = [f"{layer}.geojson" for layer in LAYERS] + ["elevation.npz", "bluemarble.npz"]
        if missing := [name for name in needed if not (folder / name).is_file()]:
            raise TkError(f"{folder} lacks {', '.join(missing)}; docs/totaler-krieg.md describes the geography")
        self._folder, self.plane, self._fit = folder, plane, fit

        land = shapely.union_all([shapely.make_valid(outline) for _, outline in self.features("land")])
        self.ocean = self.bend(WINDOW.buffer(-0.05).difference(land)).intersection(plane.frame)
        lakes = [self.bend(outline) for about, outline in self.features("lakes") if _is_natural(about)]
        self.lakes = shapely.union_all([lake for lake in lakes if lake.area > SMALLEST_LAKE]).intersection(plane.frame)

    def to_plane(self, degrees: Floats) -> Floats:
        """Each point is fitted once, or the two ends of a ring could come out different in the last digit."""
        points, order = np.unique(degrees, axis=0, return_inverse=True)
        return np.asarray(self._fit(project(points)), dtype=np.float64)[order.ravel()]

    def bend(self, geometry: BaseGeometry) -> BaseGeometry:
        bent = shapely.transform(geometry.segmentize(0.5), self.to_plane)
        return bent if bent.is_valid else shapely.make_valid(bent, method="structure", keep_collapsed=False)

    def outline(self, points: list[Point]) -> BaseGeometry:
        return self.bend(shapely.Polygon(points))

    def features(self, layer: str) -> list[tuple[dict[str, Any], BaseGeometry]]:
        """Each feature's properties and its shape in degrees."""
        features = json.loads((self._folder / f"{layer}.geojson").read_bytes())["features"]
        return [(each["properties"], shape(each["geometry"])) for each in features if each["geometry"]]

    def raster(self, name: str, key: str) -> tuple[Floats, Floats]:
        """Where each cell lies in the plane, row by row, and the grid of values."""
        with np.load(self._folder / f"{name}.npz") as file:
            lon, lat = np.meshgrid(file["lon"], file["lat"])
            return self.to_plane(np.column_stack([lon.ravel(), lat.ravel()])), file[key].astype(np.float64)


def _is_natural(lake: dict[str, Any]) -> bool:
    return bool(lake["kind"] != "Reservoir" or "Il'men" in (lake["name"] or ""))
