"""Which area each land hex lies in, and which hex each place lies in."""

from collections.abc import Mapping

import shapely

from tkenv.errors import TkError
from tkenv.files import unknown
from tools.mapbuilder.geography import Geography
from tools.mapbuilder.schema import Extent, Site


def area_of_hexes(geography: Geography, areas: Mapping[str, Extent], land: set[int]) -> dict[int, str]:
    countries = geography.features("admin0")
    heirs = {
        name: geography.bend(
            shapely.union_all([outline.buffer(0) for about, outline in countries if about["a3"] in area.modern])
        ).simplify(0.02)
        for name, area in areas.items()
        if area.modern
    }
    names, tree = list(heirs), shapely.STRtree(list(heirs.values()))

    def largest(index: int) -> str:
        shape = geography.plane.shapes[index]
        near: list[str] = [names[hit] for hit in tree.query_nearest(shape)]
        return near[0] if len(near) == 1 else max(sorted(near), key=lambda name: heirs[name].intersection(shape).area)

    found = {index: largest(index) for index in land}
    for name, area in areas.items():
        if area.outline:
            outline = geography.outline(area.outline)
            found |= {i: name for i in land if found[i] in area.within and outline.contains(geography.plane.centre(i))}
    return found | {index: name for name, area in areas.items() for index in area.hexes if index in land}


def hex_of_places(geography: Geography, places: Mapping[str, Site], land: set[int]) -> dict[str, int]:
    towns = sorted(geography.features("places"), key=lambda town: town[0]["pop"])
    gazetteer = {about["ascii"]: point for about, point in towns}  # of two namesakes, the larger
    ashore = sorted(land)
    centres = shapely.STRtree([geography.plane.centre(index) for index in ashore])
    taken: dict[int, str] = {}
    for name, place in places.items():
        if place.hex is not None:
            index = place.hex
        elif place.at:
            index = ashore[centres.nearest(geography.bend(shapely.Point(place.at)))]
        elif (modern := place.modern or name) in gazetteer:
            index = ashore[centres.nearest(geography.bend(gazetteer[modern]))]
        else:
            raise TkError(unknown("place", modern, gazetteer))
        if index in taken or index not in land:
            number = geography.plane.numbering.name(index)
            raise TkError(f"{name} falls in {number}, which is {taken.get(index, 'at sea')}")
        taken[index] = name
    return {name: index for index, name in taken.items()}
