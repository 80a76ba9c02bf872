"""Which hexes are sea, which hexsides are water, and where the rivers and seas lie."""

from collections.abc import Mapping

import shapely

from tkenv.errors import TkError
from tkenv.files import unknown
from tools.mapbuilder.geography import Geography
from tools.mapbuilder.plane import side
from tools.mapbuilder.schema import Coast, Rivers, Side, Waters

LEAST_LAND = 0.3  # share of a hex
LEAST_DRY = 0.12  # share of a hexside
LEAST_SHORE = 0.02  # area of sea that makes a land hex coastal


def land_hexes(geography: Geography, coast: Coast) -> set[int]:
    water = geography.ocean.union(geography.lakes)
    shapely.prepare(water)

    def is_land(index: int) -> bool:
        shape = geography.plane.shapes[index]
        if not water.intersects(shape):
            return True
        wet: float = shapely.clip_by_rect(water, *shape.bounds).buffer(0).intersection(shape).area
        return wet < (1 - LEAST_LAND) * shape.area

    return (set(filter(is_land, geography.plane.hexes)) | set(coast.land)) - set(coast.sea)


def sea_sides(geography: Geography, coast: Coast, land: set[int]) -> set[Side]:
    """The hexsides where water parts two land hexes, Straits aside."""
    water = geography.ocean.union(geography.lakes)
    shapely.prepare(water)
    edges = {between: geography.plane.edge(between) for between in geography.plane.sides if land.issuperset(between)}
    wet = {
        between
        for between, line in edges.items()
        if water.intersects(line) and line.difference(water).length < LEAST_DRY * line.length
    }
    return (wet | set(coast.wet)) - set(coast.dry) - set(coast.straits)


def river_sides(geography: Geography, rivers: Rivers) -> dict[str, set[Side]]:
    """A river lies on a hexside if it passes an odd number of times between the two centres, which keeps it whole."""
    found = {name: geography.plane.sides_between(*banks) for name, banks in rivers.banks.items()}
    courses: dict[str, list[shapely.Geometry]] = {}
    for about, course in geography.features("rivers"):
        courses.setdefault(about["name_en"] or about["name"], []).append(course)
    spokes = shapely.STRtree([geography.plane.spoke(between) for between in geography.plane.sides])
    for name in rivers.surveyed:
        if name not in courses:
            raise TkError(unknown("river", name, filter(None, courses)))
        line = geography.bend(shapely.union_all(courses[name]))
        found[name] = {
            geography.plane.sides[hit]
            for hit in spokes.query(line, predicate="intersects")
            if shapely.get_num_geometries(line.intersection(spokes.geometries[hit])) % 2
        }
        for index in rivers.moved.get(name, []):
            found[name] ^= {side(index, other) for other in geography.plane.neighbours[index]}
    return found


def naval_zones(geography: Geography, zones: Mapping[str, Waters], land: set[int]) -> dict[int, list[str]]:
    """A sea hex lies in one zone; a land hex in those of the sea hexes beside it, or else of the water within it."""
    waters = {}
    rest = geography.ocean
    for name, zone in zones.items():
        outline = geography.outline(zone.outline)
        waters[name], rest = rest.intersection(outline), rest.difference(outline)
    shapely.prepare(list(waters.values()))

    def largest(index: int, least: float) -> list[str]:
        shape = geography.plane.shapes[index]
        shares = {name: water.intersection(shape).area for name, water in waters.items() if water.intersects(shape)}
        return [name for name in sorted(shares, key=shares.__getitem__)[-1:] if shares[name] > least]

    def at_sea(index: int) -> list[str]:
        return [name for name, water in waters.items() if water.intersects(geography.plane.centre(index))][
            :1
        ] or largest(index, 0)

    found = {index: at_sea(index) for index in geography.plane.hexes if index not in land}
    for index in land:
        beside = {name for other in geography.plane.neighbours[index] if other not in land for name in found[other]}
        found[index] = [name for name in zones if name in beside] or largest(index, LEAST_SHORE)
    return found
