"""The coastline and lettering for the renderer, retouched to agree with the hexes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tools.mapbuilder.geography import Geography
from tools.mapbuilder.plane import Plane, side
from tools.mapbuilder.schema import Waters

TOLERANCE = 0.012
SMALLEST_RING = 0.004
LARGEST_ISLET = 0.1  # smaller islands stay as ornament in a sea hex
SMALLEST_LABELLED = 4  # hexes


class Chart(NamedTuple):
    """What the art must agree with."""

    lands: dict[int, str]  # the name to write across each land hex's country
    salty: set[int]  # the hexes in or on a sea
    named: list[int]
    wet: list[str]  # chains across hexsides of water
    tracks: list[str]


def build_art(geography: Geography, chart: Chart, seas: Mapping[str, Waters]) -> dict[str, Any]:
    plane, ashore = geography.plane, set(chart.lands)
    wet, tracks = ({side(*link) for link in plane.numbering.links(each)} for each in (chart.wet, chart.tracks))

    # Every land hex has ground at its centre, and ground joins it to the hexes that a unit can walk to.
    land = plane.frame.difference(geography.ocean).simplify(TOLERANCE / 2)
    shapely.prepare(land)
    walkable = [between for between in plane.sides if ashore.issuperset(between) and between not in wet]
    ground = [plane.centre(index).buffer(0.24) for index in sorted(ashore)]
    ground += [plane.spoke(s).buffer(0.14) for s in walkable if s in tracks or not land.intersects(plane.edge(s))]
    missing = shapely.union_all([patch for patch in ground if not land.contains(patch)])
    joined = land.union(missing)
    land = joined.union(joined.buffer(0.15).buffer(-0.15).intersection(missing.buffer(0.25)))

    # Sea hexes are open water but for a fringe, and water runs along every sea hexside and Strait.
    afloat = chart.salty - ashore
    sea = shapely.union_all([plane.shapes[index].buffer(0.001) for index in sorted(afloat)])
    lanes = shapely.union_all([plane.spoke(s).buffer(0.2) for s in plane.sides if afloat.issuperset(s)])
    open_water = sea.buffer(-0.4).buffer(0.26).union(lanes)
    channels = shapely.union_all([plane.edge(s) for s in sorted(wet) if chart.salty.intersection(s)]).buffer(0.075)
    parts = shapely.get_parts(land)
    islets = [part for part in parts if part.area < LARGEST_ISLET]
    mainland = shapely.union_all([part for part in parts if part.area >= LARGEST_ISLET])
    cut = open_water.union(channels).buffer(0.15).buffer(-0.15)
    mainland = mainland.difference(cut)
    rounded = mainland.buffer(-0.07).buffer(0.07).intersection(mainland).union(mainland.difference(cut.buffer(0.12)))

    labels = [_label(name, zone.label, "sea") for name, zone in seas.items()]
    return {
        "format": 1,
        "land": _rings(shapely.union_all([rounded, *islets])),
        "lakes": _rings(geography.lakes),
        "labels": _country_labels(plane, chart) + labels,
    }


def _rings(geometry: BaseGeometry) -> list[list[float]]:
    rings = shapely.get_rings(shapely.get_parts(geometry.simplify(TOLERANCE)))
    return [
        np.round(shapely.get_coordinates(ring)[:-1], 2).ravel().tolist()
        for ring in rings
        if shapely.Polygon(ring).area > SMALLEST_RING
    ]


def _label(text: str, at: tuple[float, float], kind: str) -> dict[str, Any]:
    return {"text": text, "x": round(at[0], 2), "y": round(at[1], 2), "kind": kind}


def _country_labels(plane: Plane, chart: Chart) -> list[dict[str, Any]]:
    """Each country's name, near its middle and clear of the names of places."""
    members: dict[str, list[int]] = {}
    for index, name in chart.lands.items():
        members.setdefault(name, []).append(index)
    named = plane.centres[chart.named]
    labels = []
    for name, indices in members.items():
        if len(indices) >= SMALLEST_LABELLED:
            points = plane.centres[indices]
            room = np.linalg.norm((points[:, None] - named) * (0.55, 1), axis=2).min(axis=1).clip(max=1.1)
            astray = np.linalg.norm(points - np.median(points, axis=0), axis=1)
            x, y = points[np.argmax(2 * room - astray)].tolist()
            labels.append(_label(name, (x, y), "country"))
    return labels
