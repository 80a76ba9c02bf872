"""The map of The Supreme Commander: its corrections, and how the layers are put together."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np

from tkenv import games
from tkenv.files import Spec
from tkenv.games.supreme_commander.pack.map_spec import AreaName, HexSpec, MapSpec
from tkenv.games.supreme_commander.rules.lands import LANDS, NATIONS
from tkenv.games.supreme_commander.rules.numbering import NUMBERING
from tkenv.hexmap.grid import ROW_HEIGHT
from tools.mapbuilder import politics, water
from tools.mapbuilder.art import Chart, build_art
from tools.mapbuilder.geography import Floats, Geography, toward_anchors
from tools.mapbuilder.plane import Plane
from tools.mapbuilder.relief import Ground
from tools.mapbuilder.routes import Surveyor, steps
from tools.mapbuilder.schema import (
    Anchor,
    Coast,
    Extent,
    Hexes,
    Region,
    Rivers,
    Routes,
    Side,
    Site,
    Waters,
    load_corrections,
    stated,
)
from tools.mapbuilder.text import chains, to_toml

DATA = Path(games.__file__).parent / "supreme_commander" / "data"
HEADER = """\
# Europe, North Africa and the Middle East in 1939, on the printed game's hex numbers: a row, then a column counted
# westward. Built by `python -m tools.mapbuilder GEO supreme-europe` from Natural Earth, NOAA ETOPO5 and NASA Blue
# Marble; it is not the publisher's map. `source` is the rule that mentions a hex. Whatever that rule does not state is
# reconstructed, as is every entry without one.
"""
MOUNTAIN_RUGGEDNESS, MOUNTAIN_HEIGHT, FOREST_RED = 480, 650, 36
ANCHOR_REACH, ANCHOR_SMOOTHING = 5.0, 0.03
PROHIBITED = "prohibited"  # the name of the area that is no nation's
FREEZING = ("USSR", "Finland", "Sweden", "Norway", "Baltic States")  # 8.0
plane = Plane(NUMBERING)

Terrain = Literal["clear", "desert", "forest", "marsh", "mountain"]
Table = dict[int, dict[str, Any]]  # what is written about each hex


class Place(HexSpec, Site):
    """One that has the name of an anchor lies there."""


class Front(Region):
    """An Air Zone. It has the whole of its `areas`, whatever the outlines say."""

    areas: tuple[AreaName, ...] = ()


class Relief(Spec):
    woodland: Region  # dark ground is forest only in here
    desert: Region
    terrain: dict[Terrain, Hexes]


class Corrections(Spec):
    format: Literal[1]
    anchors: dict[str, Anchor]
    areas: dict[str, Extent]
    wilderness: Region  # prohibited, whoever owns it
    fronts: dict[Literal["West", "East", "South"], Front]  # where outlines overlap, the last has the hex
    zones: dict[str, Waters]
    waters: dict[str, Hexes]  # sea hexes that lie in a zone whatever the outlines say
    boxes: dict[str, str]
    places: dict[str, Place]
    sources: dict[str, Hexes]
    coast: Coast
    relief: Relief
    rivers: Rivers
    routes: Routes


def _quadratic(degrees: Floats) -> Floats:
    """The least-squares fit to the cities whose hexes the rulebook gives. Grid north is true north near 22°E."""
    u, v = (degrees[:, 0] - 15) / 10, (degrees[:, 1] - 47) / 10
    row = 28.51 + 0.85 * u - 12.36 * v - 0.62 * u * u - 0.11 * u * v - 0.16 * v * v
    column = 31.58 - 7.04 * u - 1.03 * v + 0.07 * u * u + 1.42 * u * v - 0.03 * v * v
    return np.column_stack([54.5 - column, (51 - row) * ROW_HEIGHT])


def _nation(area: str) -> str:
    return NATIONS[LANDS[area].nation]


def _terrain(geography: Geography, relief: Relief, land: set[int]) -> dict[int, Terrain]:
    ground = Ground(geography)
    woodland, desert = plane.hexes_in(relief.woodland), plane.hexes_in(relief.desert)

    def surveyed(index: int) -> Terrain:
        centre = plane.centres[index]
        is_high = ground.height.mean(centre, 0.5) > MOUNTAIN_HEIGHT
        if is_high and ground.ruggedness.mean(centre, 0.5) > MOUNTAIN_RUGGEDNESS:
            return "mountain"
        if index in woodland and ground.red.mean(centre, 0.5) < FOREST_RED:
            return "forest"
        return "desert" if index in desert else "clear"

    corrected = {index: name for name, hexes in relief.terrain.items() for index in hexes}
    return {index: corrected.get(index) or surveyed(index) for index in land}


def _hexes(geography: Geography, corrections: Corrections, land: set[int], places: dict[str, int]) -> Table:
    zones = water.naval_zones(geography, corrections.zones, land)
    zones |= {index: [name] for name, afloat in corrections.waters.items() for index in afloat}
    terrain = _terrain(geography, corrections.relief, land)
    areas = politics.area_of_hexes(geography, corrections.areas, land)
    areas |= dict.fromkeys(plane.hexes_in(corrections.wilderness) & land, PROHIBITED)
    fronts = {index: name for name, front in corrections.fronts.items() for index in plane.hexes_in(front)}
    fronts |= {
        index: name for name, front in corrections.fronts.items() for index in land if areas[index] in front.areas
    }

    def entry(index: int) -> dict[str, Any]:
        if index not in land:
            return {"terrain": "sea", "zones": zones[index]}
        if areas[index] == PROHIBITED:
            return {"terrain": PROHIBITED}
        return {"terrain": terrain[index], "area": areas[index], "front": fronts.get(index, "West")}

    hexes = {index: entry(index) for index in plane.hexes}
    for source, cited in corrections.sources.items():
        for index in cited:
            hexes[index]["source"] = source
    for name, place in corrections.places.items():
        index = places[name]
        hexes[index] |= {"name": name, "city": True, "zones": zones[index] if place.port else []}
        hexes[index] |= {"terrain": "desert" if terrain[index] == "desert" else "clear"} | stated(place, HexSpec)
    return hexes


def _hexsides(
    geography: Geography, corrections: Corrections, hexes: Table, places: dict[str, int]
) -> dict[str, list[str]]:
    coast, joined = corrections.coast, partial(chains, NUMBERING)
    nations = {index: _nation(entry["area"]) for index, entry in hexes.items() if "area" in entry}
    sea, straits = water.sea_sides(geography, coast, set(nations)), set(coast.straits)
    dry = plane.sides_ashore(set(nations), sea | straits | set(coast.dry)) - sea - straits

    closed = {index for index, nation in nations.items() if nation == "Switzerland"}.union(corrections.routes.avoid)
    peaks = {index for index in nations if hexes[index]["terrain"] == "mountain"}
    costly = {(a, b) for a, b in dry if nations[a] != nations[b] or a in peaks or b in peaks}
    surveyor = Surveyor(geography, sorted(between for between in dry if closed.isdisjoint(between)), costly, places)

    def freezes(between: Side) -> bool:
        """Whether it lies within one of the cold nations, and not merely on its border (8.0)."""
        return nations[between[0]] == nations[between[1]] and nations[between[0]] in FREEZING

    rivers = [course & dry for course in water.river_sides(geography, corrections.rivers).values()]
    frozen = set(filter(freezes, dry))
    return {
        "river": joined(course - frozen for course in rivers),
        "freezing_river": joined(course & frozen for course in rivers),
        "sea": joined([sea]),
        "strait": joined([straits]),
        "rail": joined([steps(surveyor.lay(route)) for route in corrections.routes.lines]),
    }


def _chart(hexes: Table, hexsides: dict[str, list[str]], places: dict[str, int]) -> Chart:
    def country(area: str | None) -> str:
        return "" if area is None else _nation(area) if LANDS[area].home else area

    afloat = {index for index, entry in hexes.items() if entry["terrain"] == "sea"}
    salty = {index for index, entry in hexes.items() if entry.get("zones")}
    return Chart(
        lands={index: country(entry.get("area")) for index, entry in hexes.items() if index not in afloat},
        salty=salty.union(*(plane.neighbours[index] for index in salty)) - (afloat - salty),
        named=list(places.values()),
        wet=hexsides["sea"] + hexsides["strait"],
        tracks=hexsides["rail"],
    )


def build(folder: Path) -> tuple[str, dict[str, Any]]:
    """The map as TOML, and its art."""
    corrections = load_corrections(Corrections, "supreme", NUMBERING)
    fit = toward_anchors(plane, corrections.anchors.values(), _quadratic, ANCHOR_REACH, ANCHOR_SMOOTHING)
    geography = Geography(folder, plane, fit)
    anchored = {name: Site.model_construct(hex=anchor.hex) for name, anchor in corrections.anchors.items()}
    sites = {name: anchored.get(name, place) for name, place in corrections.places.items()}
    land = water.land_hexes(geography, corrections.coast) | {site.hex for site in sites.values() if site.hex}
    places = politics.hex_of_places(geography, sites, land)
    hexes = _hexes(geography, corrections, land, places)
    hexsides = _hexsides(geography, corrections, hexes, places)

    spec = MapSpec.model_validate(
        {
            "name": "supreme-europe",
            "hexes": {NUMBERING.name(index): hexes[index] for index in sorted(hexes, key=NUMBERING.name)},
            "hexsides": hexsides,
            "boxes": corrections.boxes,
        }
    )
    seas = {
        name: zone.model_copy(update={"label": geography.to_plane(np.array([zone.label]))[0].tolist()})
        for name, zone in corrections.zones.items()
    }
    art = build_art(geography, _chart(hexes, hexsides, places), seas)
    art["labels"] = [label for label in art["labels"] if label["text"]]  # prohibited land has no name
    return to_toml(HEADER, spec), art
