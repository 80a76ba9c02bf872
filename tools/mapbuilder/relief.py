"""How high, how rugged and how dark the ground is."""

from scipy.ndimage import maximum_filter, minimum_filter
from scipy.spatial import KDTree

from tools.mapbuilder.geography import Floats, Geography


class _Field:
    def __init__(self, cells: KDTree, values: Floats) -> None:
        self._cells, self._values = cells, values.ravel()

    def mean(self, point: Floats, radius: float) -> float:
        near = self._cells.query_ball_point(point, radius)
        return float(self._values[near].mean()) if near else 0.0


class Ground:
    def __init__(self, geography: Geography) -> None:
        points, metres = geography.raster("elevation", "elev_m")
        metres, cells = metres.clip(min=0), KDTree(points)
        self.height = _Field(cells, metres)
        self.ruggedness = _Field(cells, maximum_filter(metres, 3) - minimum_filter(metres, 3))  # metres in about 25 km
        points, colour = geography.raster("bluemarble", "rgb")
        dry = (colour[..., 1] > colour[..., 2] + 8).ravel()  # water is blue
        self.red = _Field(KDTree(points[dry]), colour[..., 0].ravel()[dry])  # of 255: woods are darker than fields
