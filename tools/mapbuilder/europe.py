"""The map of Totaler Krieg!: its corrections, and how the layers are put together."""

from functools import partial
from pathlib import Path
from typing import Any, Literal

from tkenv.errors import TkError
from tkenv.files import Spec, validate
from tkenv.games import totaler_krieg
from tkenv.games.totaler_krieg.grid import GRID, hex_index, hex_name
from tkenv.games.totaler_krieg.pack.map_spec import (
    AreaSpec,
    BoxSpec,
    HexSpec,
    MapSpec,
    TerrainName,
    ZoneSpec,
)
from tkenv.games.totaler_krieg.pack.references import NUMBERING, HexNumber
from tools.mapbuilder import politics, water
from tools.mapbuilder.art import Chart, build_art
from tools.mapbuilder.geography import Geography, through_anchors
from tools.mapbuilder.plane import Plane
from tools.mapbuilder.relief import Ground
from tools.mapbuilder.routes import Surveyor, steps
from tools.mapbuilder.schema import (
    Anchor,
    Coast,
    Extent,
    Hexes,
    Outline,
    Rivers,
    Side,
    Sides,
    Site,
    Waters,
    load_corrections,
    stated,
)
from tools.mapbuilder.text import chains, to_toml

DATA = Path(totaler_krieg.__file__).parent / "data"
HEADER = """\
# Europe, North Africa and the Near East in 1937, on the printed game's hex numbers. See docs/totaler-krieg.md.
# Built by `python -m tools.mapbuilder` from Natural Earth, NOAA ETOPO5 and NASA Blue Marble; not the publisher's map.
# `source` is the rule that mentions an entry. Whatever that rule does not state is reconstructed, as is every
# entry without a `source` and every hexside that tests/test_map.py does not tie to a rule.
"""
HILL_RUGGEDNESS, MOUNTAIN_RUGGEDNESS, MOUNTAIN_HEIGHT, FOREST_RED = 330, 620, 950, 40
# Odd rows stop a column short, so the east edge zigzags from e2828 to e5127 (3.1.1).
plane = Plane(NUMBERING, east_edge=GRID.columns[-1])


class Area(AreaSpec, Extent):
    seat: str | None = None  # the place that is its Capital or Provisional Capital


class Zone(ZoneSpec, Waters):
    pass


class Place(HexSpec, Site):
    """One that has the name of an anchor lies there."""


class Relief(Spec):
    terrain: dict[TerrainName, Hexes]
    mountains: Sides
    passes: Sides
    woodland: Outline  # dark ground is forest only in here
    deserts: list[Outline]  # beyond those of the Desert Weather Area


class Routes(Spec):
    """Lines of waypoints, each a place or a hex number, with commas between."""

    rail: list[str]
    road: list[str]


class Corrections(Spec):
    format: Literal[1]
    anchors: dict[str, Anchor]
    areas: dict[str, Area]
    zones: dict[str, Zone]
    boxes: dict[str, BoxSpec]
    places: dict[str, Place]
    hexes: dict[HexNumber, HexSpec]
    coast: Coast
    relief: Relief
    rivers: Rivers
    routes: Routes


def _survey(geography: Geography, relief: Relief, land: set[int]) -> tuple[dict[int, TerrainName], set[Side]]:
    """The terrain of every land hex that is not flat and open, and the mountain hexsides."""
    ground = Ground(geography)
    height, ruggedness, red = ground.height, ground.ruggedness, ground.red
    woodland = geography.outline(relief.woodland)
    deserts = [geography.outline(points) for points in relief.deserts]

    terrain: dict[int, TerrainName] = {}
    for index in land:
        if ruggedness.mean(plane.centres[index], 0.5) > HILL_RUGGEDNESS:
            terrain[index] = "hills"
        elif woodland.contains(plane.centre(index)) and red.mean(plane.centres[index], 0.5) < FOREST_RED:
            terrain[index] = "forest"
        elif any(desert.contains(plane.centre(index)) for desert in deserts):
            terrain[index] = "desert"
    terrain |= {index: name for name, hexes in relief.terrain.items() for index in hexes}

    def is_mountain(between: Side) -> bool:
        middle = plane.centres[list(between)].mean(axis=0)
        return ruggedness.mean(middle, 0.28) > MOUNTAIN_RUGGEDNESS and height.mean(middle, 0.28) > MOUNTAIN_HEIGHT

    mountains = {between for between in plane.sides if land.issuperset(between) and is_mountain(between)}
    return terrain, (mountains | set(relief.mountains)) - set(relief.passes)


def _build_map(geography: Geography, corrections: Corrections) -> MapSpec:
    coast, joined = corrections.coast, partial(chains, NUMBERING)
    sited = {place.hex for place in corrections.places.values() if place.hex}
    land = water.land_hexes(geography, coast) | sited
    areas = politics.area_of_hexes(geography, corrections.areas, land)
    anchored = {name: Site.model_construct(hex=anchor.hex) for name, anchor in corrections.anchors.items()}
    sites = {name: place if place.hex else anchored.get(name, place) for name, place in corrections.places.items()}
    places = politics.hex_of_places(geography, sites, land)
    zones = water.naval_zones(geography, corrections.zones, land)
    terrain, mountains = _survey(geography, corrections.relief, land)

    hexes: dict[int, dict[str, Any]] = {index: {"terrain": "sea", "zones": zones[index]} for index in plane.hexes}
    for index, name in areas.items():
        area = corrections.areas[name]
        flat = "desert" if area.weather == "desert" or area.kind == "unplayable" else "clear"
        hexes[index] |= {"area": name, "terrain": terrain.get(index, flat)}
    for name, place in corrections.places.items():
        entry = hexes[places[name]]
        if (place.city or place.port) and entry["terrain"] != "desert":  # it takes the place of rough terrain
            entry["terrain"] = "clear"
        entry |= {"name": name, "zones": place.port or entry["zones"]} | stated(place, HexSpec)
    for number, corrected in corrections.hexes.items():
        hexes[hex_index(number)] |= stated(corrected, HexSpec)

    sea = water.sea_sides(geography, coast, land)
    passable = [between for between in plane.sides if land.issuperset(between) and between not in sea]
    dry = set(passable) - set(coast.straits) - set(coast.canals)
    rivers = water.river_sides(geography, corrections.rivers)
    surveyor = Surveyor(geography, passable, mountains, places)
    rail = [steps(surveyor.lay(route)) for route in corrections.routes.rail]
    road = [steps(surveyor.lay(route)).difference(*rail) for route in corrections.routes.road]
    if stray := sorted((sea | set(coast.straits)) - {s for s in plane.sides if land.issuperset(s)}):
        raise TkError(f"not between adjacent land hexes: {['|'.join(map(hex_name, between)) for between in stray]}")

    seats = {name: {"capital": hex_name(places[area.seat])} for name, area in corrections.areas.items() if area.seat}
    tables = {
        "name": "europe",
        "areas": {name: stated(area, AreaSpec) | seats.get(name, {}) for name, area in corrections.areas.items()},
        "zones": {name: stated(zone, ZoneSpec) for name, zone in corrections.zones.items()},
        "boxes": corrections.boxes,
        "hexes": {hex_name(index): entry for index, entry in hexes.items()},
        "hexsides": {
            "river": joined((course & dry) - mountains for course in rivers.values()),
            "canal": joined([set(coast.canals)]),
            "mountain": joined([mountains & dry]),
            "sea": joined([sea]),
            "strait": joined([set(coast.straits)]),
            "rail": joined(rail),
            "road": joined(road),
        },
    }
    return validate(MapSpec, tables, "the built map")


def build(folder: Path) -> tuple[str, dict[str, Any]]:
    """The map as TOML, and its art."""
    corrections = load_corrections(Corrections, "europe", NUMBERING)
    geography = Geography(folder, plane, through_anchors(plane, corrections.anchors.values()))
    spec = _build_map(geography, corrections)
    hexes, sides = {hex_index(number): entry for number, entry in spec.hexes.items()}, spec.hexsides
    labels = {name: area.of if area.of and area.kind == "region" else name for name, area in spec.areas.items()}
    chart = Chart(
        lands={index: labels[entry.area] for index, entry in hexes.items() if entry.area},
        salty={index for index, entry in hexes.items() if entry.zones},
        named=[index for index, entry in hexes.items() if entry.name],
        wet=sides.sea + sides.strait,
        tracks=sides.rail + sides.road,
    )
    return to_toml(HEADER, spec), build_art(geography, chart, corrections.zones)
