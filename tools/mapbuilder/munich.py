"""The map of Munich War 1938, true to scale: its corrections, and how the layers are put together."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np

from tkenv.files import Spec, validate
from tkenv.games import munich_war
from tkenv.games.munich_war.pack.map_spec import HexSpec, MapSpec, TerrainName
from tkenv.games.munich_war.rules.numbering import NUMBERING
from tools.mapbuilder import politics, water
from tools.mapbuilder.art import Chart, build_art
from tools.mapbuilder.geography import Geography
from tools.mapbuilder.plane import Plane
from tools.mapbuilder.relief import Ground
from tools.mapbuilder.routes import Surveyor, steps
from tools.mapbuilder.schema import Coast, Extent, Hexes, Outline, Rivers, Site, Waters, load_corrections, stated
from tools.mapbuilder.text import chains, to_toml

DATA = Path(munich_war.__file__).parent / "data"
HEADER = """\
# Europe in October 1938, at 65 km a hex. See docs/munich-war.md. Built by `python -m tools.mapbuilder GEO munich` from
# Natural Earth, NOAA ETOPO5 and NASA Blue Marble; it is not the publisher's map, and has hex numbers of its own.
# `source` is the rule that mentions an entry. All else is reconstructed.
"""
HEX = 0.065  # in thousands of kilometres (1.1)
ORIGIN = np.array([-1.400, -0.672])  # the south-west hex, in the projection
ROUGH_RUGGEDNESS, MOUNTAIN_RUGGEDNESS, MOUNTAIN_HEIGHT, FOREST_RED = 250, 700, 1000, 36
plane = Plane(NUMBERING)


class Land(Extent):
    country: str | None = None  # that it is part of, if it is not one itself


class Place(HexSpec, Site):
    pass


class Corrections(Spec):
    format: Literal[1]
    lands: dict[str, Land]
    seas: dict[str, Waters]
    places: dict[str, Place]
    coast: Coast
    rivers: Rivers
    woodland: Outline  # dark ground is forest only in here
    terrain: dict[TerrainName, Hexes]
    symbols: dict[Literal["fort", "entrenchment", "rail_exit"], Hexes]
    rail: list[str]


def _terrain(geography: Geography, corrections: Corrections, land: set[int]) -> dict[int, TerrainName]:
    ground, woodland = Ground(geography), geography.outline(corrections.woodland)

    def surveyed(index: int) -> TerrainName:
        at = plane.centres[index]
        ruggedness = ground.ruggedness.mean(at, 0.5)
        if ruggedness > MOUNTAIN_RUGGEDNESS and ground.height.mean(at, 0.5) > MOUNTAIN_HEIGHT:
            return "mountain"
        if ruggedness > ROUGH_RUGGEDNESS:
            return "rough"
        return "forest" if woodland.contains(plane.centre(index)) and ground.red.mean(at, 0.5) < FOREST_RED else "clear"

    corrected = {index: name for name, hexes in corrections.terrain.items() for index in hexes}
    return {index: corrected.get(index) or surveyed(index) for index in land}


def build(folder: Path) -> tuple[str, dict[str, Any]]:
    """The map as TOML, and its art."""
    corrections, joined = load_corrections(Corrections, "munich", NUMBERING), partial(chains, NUMBERING)
    geography = Geography(folder, plane, lambda points: (points - ORIGIN) / HEX)
    land = water.land_hexes(geography, corrections.coast)
    parts = sorted(politics.area_of_hexes(geography, corrections.lands, land).items())
    countries = {index: corrections.lands[name].country or name for index, name in parts}
    places = politics.hex_of_places(geography, corrections.places, land)
    seas, terrain = water.naval_zones(geography, corrections.seas, land), _terrain(geography, corrections, land)

    hexes: dict[int, dict[str, Any]] = {
        index: {"terrain": terrain.get(index, "sea"), "country": countries.get(index), "seas": seas[index]}
        for index in plane.hexes
    }
    for name, place in corrections.places.items():
        entry = hexes[places[name]]
        if place.city:
            entry["terrain"] = "rough" if entry["terrain"] == "mountain" else "clear"
        entry |= {"name": name} | stated(place, HexSpec)
    for symbol, marked in corrections.symbols.items():
        for index in marked:
            hexes[index][symbol] = True

    sea = water.sea_sides(geography, corrections.coast, land)
    passable = [between for between in plane.sides if land.issuperset(between) and between not in sea]
    steep = {between for between in passable if "mountain" in (terrain[between[0]], terrain[between[1]])}
    surveyor, rivers = Surveyor(geography, passable, steep, places), water.river_sides(geography, corrections.rivers)
    hexsides = {
        "river": joined(
            [*(course.intersection(passable) for course in rivers.values()), set(corrections.coast.straits)]
        ),
        "sea": joined([sea]),
        "rail": joined([steps(surveyor.lay(route)) for route in corrections.rail]),
    }
    tables = {"name": "munich", "hexes": {NUMBERING.name(index): entry for index, entry in hexes.items()}}
    chart = Chart(
        lands={index: entry["country"] for index, entry in hexes.items() if index in land},
        salty={index for index, entry in hexes.items() if entry["seas"]},
        named=list(places.values()),
        wet=hexsides["sea"],
        tracks=hexsides["rail"],
    )
    spec = validate(MapSpec, tables | {"hexsides": hexsides}, "the built map")
    return to_toml(HEADER, spec), build_art(geography, chart, corrections.seas)
