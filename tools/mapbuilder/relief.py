"""Hills and mountain hexsides from elevation; forest from the colour of the ground."""

from scipy.ndimage import maximum_filter, minimum_filter
from scipy.spatial import KDTree

from tkenv.games.totaler_krieg.pack.map_spec import TerrainName
from tools.mapbuilder.geography import Floats, Geography
from tools.mapbuilder.plane import CENTRES, SIDES, centre
from tools.mapbuilder.schema import Relief, Side

# Ruggedness is the rise in metres within about 25 km.
HILL_RUGGEDNESS = 330
MOUNTAIN_RUGGEDNESS = 620
MOUNTAIN_HEIGHT = 950
FOREST_RED = 40  # of 255: woods are darker than fields


class _Field:
    def __init__(self, cells: KDTree, values: Floats) -> None:
        self._cells, self._values = cells, values.ravel()

    def mean(self, point: Floats, radius: float) -> float:
        near = self._cells.query_ball_point(point, radius)
        return float(self._values[near].mean()) if near else 0.0


def survey(geography: Geography, relief: Relief, land: set[int]) -> tuple[dict[int, TerrainName], set[Side]]:
    """The terrain of every land hex that is not flat and open, and the mountain hexsides."""
    points, metres = geography.raster("elevation", "elev_m")
    metres = metres.clip(min=0)
    cells = KDTree(points)
    height = _Field(cells, metres)
    ruggedness = _Field(cells, maximum_filter(metres, 3) - minimum_filter(metres, 3))
    points, colour = geography.raster("bluemarble", "rgb")
    ground = (colour[..., 1] > colour[..., 2] + 8).ravel()  # water is blue
    red = _Field(KDTree(points[ground]), colour[..., 0].ravel()[ground])
    woodland = geography.outline(relief.woodland)
    deserts = [geography.outline(points) for points in relief.deserts]

    terrain: dict[int, TerrainName] = {}
    for index in land:
        if ruggedness.mean(CENTRES[index], 0.5) > HILL_RUGGEDNESS:
            terrain[index] = "hills"
        elif woodland.contains(centre(index)) and red.mean(CENTRES[index], 0.5) < FOREST_RED:
            terrain[index] = "forest"
        elif any(desert.contains(centre(index)) for desert in deserts):
            terrain[index] = "desert"
    terrain |= {index: name for name, hexes in relief.terrain.items() for index in hexes}

    def is_mountain(between: Side) -> bool:
        middle = CENTRES[list(between)].mean(axis=0)
        return ruggedness.mean(middle, 0.28) > MOUNTAIN_RUGGEDNESS and height.mean(middle, 0.28) > MOUNTAIN_HEIGHT

    mountains = {between for between in SIDES if land.issuperset(between) and is_mountain(between)}
    return terrain, (mountains | set(relief.mountains)) - set(relief.passes)
