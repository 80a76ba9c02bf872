"""The coastline and lettering for the renderer, retouched to agree with the hexes."""

from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tkenv.games.totaler_krieg.grid import hex_index
from tkenv.games.totaler_krieg.pack.map_spec import MapSpec, links
from tools.mapbuilder.geography import Geography
from tools.mapbuilder.plane import CENTRES, FRAME, SHAPES, SIDES, centre, edge, side, spoke
from tools.mapbuilder.schema import Corrections, Side

TOLERANCE = 0.012
SMALLEST_RING = 0.004
LARGEST_ISLET = 0.1  # smaller islands stay as ornament in a sea hex
SMALLEST_LABELLED = 4  # hexes


def build_art(geography: Geography, corrections: Corrections, spec: MapSpec) -> dict[str, Any]:
    hexes = {hex_index(number): entry for number, entry in spec.hexes.items()}
    ashore = {index for index, entry in hexes.items() if entry.terrain != "sea"}
    wet = _sides(spec.hexsides.sea + spec.hexsides.strait)
    tracks = _sides(spec.hexsides.rail + spec.hexsides.road)

    # Every land hex has ground at its centre, and ground joins it to the hexes that a unit can walk to.
    land = FRAME.difference(geography.ocean).simplify(TOLERANCE / 2)
    shapely.prepare(land)
    walkable = [between for between in SIDES if ashore.issuperset(between) and between not in wet]
    ground = [centre(index).buffer(0.24) for index in sorted(ashore)]
    ground += [spoke(s).buffer(0.14) for s in walkable if s in tracks or not land.intersects(edge(s))]
    missing = shapely.union_all([patch for patch in ground if not land.contains(patch)])
    joined = land.union(missing)
    land = joined.union(joined.buffer(0.15).buffer(-0.15).intersection(missing.buffer(0.25)))

    # Sea hexes are open water but for a fringe, and water runs along every sea hexside and Strait.
    afloat = {index for index, entry in hexes.items() if index not in ashore and entry.zones}
    sea = shapely.union_all([SHAPES[index].buffer(0.001) for index in sorted(afloat)])
    lanes = shapely.union_all([spoke(s).buffer(0.2) for s in SIDES if afloat.issuperset(s)])
    open_water = sea.buffer(-0.4).buffer(0.26).union(lanes)
    channels = shapely.union_all([edge(s) for s in sorted(wet) if any(hexes[i].zones for i in s)]).buffer(0.075)
    parts = shapely.get_parts(land)
    islets = [part for part in parts if part.area < LARGEST_ISLET]
    mainland = shapely.union_all([part for part in parts if part.area >= LARGEST_ISLET])
    cut = open_water.union(channels).buffer(0.15).buffer(-0.15)
    mainland = mainland.difference(cut)
    rounded = mainland.buffer(-0.07).buffer(0.07).intersection(mainland).union(mainland.difference(cut.buffer(0.12)))

    labels = [_label(name, zone.label, "sea") for name, zone in corrections.zones.items()]
    return {
        "format": 1,
        "land": _rings(shapely.union_all([rounded, *islets])),
        "lakes": _rings(geography.lakes),
        "labels": _country_labels(spec) + labels,
    }


def _sides(chains: list[str]) -> set[Side]:
    return {side(hex_index(a), hex_index(b)) for chain in chains for a, b in links(chain)}


def _rings(geometry: BaseGeometry) -> list[list[float]]:
    rings = shapely.get_rings(shapely.get_parts(geometry.simplify(TOLERANCE)))
    return [
        np.round(shapely.get_coordinates(ring)[:-1], 2).ravel().tolist()
        for ring in rings
        if shapely.Polygon(ring).area > SMALLEST_RING
    ]


def _label(text: str, at: tuple[float, float], kind: str) -> dict[str, Any]:
    return {"text": text, "x": round(at[0], 2), "y": round(at[1], 2), "kind": kind}


def _country_labels(spec: MapSpec) -> list[dict[str, Any]]:
    """Each Country's and Dependent's name, near its middle and clear of the names of places."""
    members: dict[str, list[int]] = {}
    for number, entry in spec.hexes.items():
        if entry.area:
            area = spec.areas[entry.area]
            members.setdefault(area.of if area.of and area.kind == "region" else entry.area, []).append(
                hex_index(number)
            )
    named = CENTRES[[hex_index(number) for number, entry in spec.hexes.items() if entry.name]]
    labels = []
    for name, indices in members.items():
        if len(indices) >= SMALLEST_LABELLED:
            points = CENTRES[indices]
            room = np.linalg.norm((points[:, None] - named) * (0.55, 1), axis=2).min(axis=1).clip(max=1.1)
            astray = np.linalg.norm(points - np.median(points, axis=0), axis=1)
            x, y = points[np.argmax(2 * room - astray)].tolist()
            labels.append(_label(name, (x, y), "country"))
    return labels
