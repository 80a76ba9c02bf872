"""The map of Unconditional Surrender!: its corrections, and how the layers are put together."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import shapely
from pydantic import Field

from tkenv import games
from tkenv.errors import TkError
from tkenv.files import Spec
from tkenv.hexmap.grid import ROW_HEIGHT
from tkenv.hexmap.numbering import Numbering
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
    Hex,
    Hexes,
    Region,
    Rivers,
    Routes,
    Side,
    Sides,
    Site,
    Waters,
    load_corrections,
    stated,
)
from tools.mapbuilder.text import chains, to_toml

DATA = Path(games.__file__).parent / "unconditional_surrender" / "data"
HEADER = """\
# Europe, North Africa and the Near East in September 1939, on the printed game's hex numbers: a row, then a column.
# Built by `python -m tools.mapbuilder GEO europe-1939` from Natural Earth, NOAA ETOPO5 and NASA Blue Marble; it is not
# the publisher's map. `source` is the rule that mentions a hex, or "fan-typed" for a position that a player published.
# Whatever the source does not state is reconstructed, as is every entry without one.
"""
ROWS, COLUMNS = 57, 66
NUMBERING = Numbering.by_row_and_column(ROWS, COLUMNS)
HILL_RUGGEDNESS, MOUNTAIN_RUGGEDNESS, MOUNTAIN_HEIGHT, FOREST_RED = 330, 640, 1050, 38
LEAST_INLET = 0.04  # area of sea that makes a hex coastal; a hex has an area of 0.87
ANCHOR_REACH, ANCHOR_SMOOTHING = 5.0, 0.03
plane = Plane(NUMBERING)

Terrain = Literal["clear", "sea", "desert", "hills", "forest", "swamp"]
Weather = Literal["cold", "mild", "warm", "desert"]
Table = dict[int, dict[str, Any]]  # what is written about each hex


class HexEntry(Spec):
    terrain: Terrain = "clear"
    area: str | None = None
    name: str | None = None
    city: bool = False
    capital: bool = False
    factory: bool = False
    port: bool = False
    inland: bool = False
    zones: tuple[int, ...] = ()
    weather: Weather = "mild"
    faded: bool = False
    restricted: bool = False
    source: str = "reconstructed"


class Strait(Spec):
    name: str
    hexes: str
    zones: tuple[int, int]


class Box(Spec):
    zones: tuple[int, ...]
    label: str


class MapFile(Spec):
    format: Literal[1] = 1
    name: str
    hexes: dict[str, HexEntry]
    zones: dict[str, dict[str, Any]]
    straits: list[Strait]
    canals: list[dict[str, Any]]
    boxes: dict[str, Box]
    hexsides: dict[str, list[str]]


class Area(Extent):
    country: str | None = None  # that it is part of, if it is not one itself
    weather: Weather | None = None  # of all its hexes, whatever the outlines say
    prohibited: bool = False


class Zone(Spec):
    name: str
    corners: Hexes  # where zones overlap, the first has the water
    label: Hex
    hexes: Hexes = Field(default_factory=list)  # land hexes that lie in it besides those that the survey finds
    adjacent: tuple[int, ...] = ()  # besides the zones whose sea hexes touch its own


class Canal(Spec):
    name: str
    ports: tuple[str, str]
    zones: tuple[int, int]
    hexsides: Sides


class Place(HexEntry, Site):
    """One that has the name of an anchor lies there."""


class Relief(Spec):
    woodland: Region  # dark ground is forest only in here
    desert: Region
    terrain: dict[Terrain, Hexes]
    ranges: dict[str, tuple[Hexes, Hexes]]  # mountains stand wherever a hex of one flank touches one of the other
    passes: Sides


class Corrections(Spec):
    format: Literal[1]
    anchors: dict[str, Anchor]
    areas: dict[str, Area]
    weather: dict[Weather, Region]
    faded: Region
    last_open: Hexes  # in each row of the USSR that has restricted hexes (1.3.10)
    zones: dict[str, Zone]
    straits: list[Strait]
    canals: list[Canal]
    boxes: dict[str, Box]
    places: dict[str, Place]
    sources: dict[str, Hexes]
    coast: Coast
    relief: Relief
    rivers: Rivers
    routes: Routes


def _straight(degrees: Floats) -> Floats:
    """Columns follow the meridians and rows the parallels."""
    column, row = 11.6 + 1.127 * degrees[:, 0], 96.5 - 1.357 * degrees[:, 1]
    return np.column_stack([column - 1, (ROWS - row) * ROW_HEIGHT])


def _relief(geography: Geography, relief: Relief, land: set[int]) -> tuple[dict[int, Terrain], set[Side]]:
    """The terrain of every land hex, and the mountain hexsides."""
    ground = Ground(geography)
    woodland, desert = plane.hexes_in(relief.woodland), plane.hexes_in(relief.desert)

    def surveyed(index: int) -> Terrain:
        if ground.ruggedness.mean(plane.centres[index], 0.5) > HILL_RUGGEDNESS:
            return "hills"
        if index in woodland and ground.red.mean(plane.centres[index], 0.5) < FOREST_RED:
            return "forest"
        return "desert" if index in desert else "clear"

    def is_mountain(between: Side) -> bool:
        middle = plane.centres[list(between)].mean(axis=0)
        is_high = ground.height.mean(middle, 0.28) > MOUNTAIN_HEIGHT
        return is_high and ground.ruggedness.mean(middle, 0.28) > MOUNTAIN_RUGGEDNESS

    corrected = {index: name for name, hexes in relief.terrain.items() for index in hexes}
    mountains = {between for between in plane.sides if land.issuperset(between) and is_mountain(between)}
    mountains = mountains.union(*(plane.sides_between(*flanks) for flanks in relief.ranges.values()))
    return {index: corrected.get(index) or surveyed(index) for index in land}, mountains - set(relief.passes)


def _zones_of_hexes(geography: Geography, corrections: Corrections, land: set[int]) -> dict[int, set[int]]:
    """A sea hex lies in one zone; a land hex in those of the sea hexes beside it, or else of the inlet within it."""
    outlines = {int(number): plane.within(zone.corners) for number, zone in corrections.zones.items()}

    def own(index: int) -> set[int]:
        shape = plane.shapes[index]
        salt = shapely.clip_by_rect(geography.ocean, *shape.bounds).buffer(0).intersection(shape).area
        is_salty = salt > LEAST_INLET or index in corrections.coast.sea
        return set([number for number, inside in outlines.items() if is_salty and index in inside][:1])

    afloat = {index: own(index) for index in plane.hexes if index not in land}
    found = afloat | {
        index: {number for other in plane.neighbours[index] for number in afloat.get(other, ())} or own(index)
        for index in land
    }
    for number, zone in corrections.zones.items():
        for index in zone.hexes:
            found[index].add(int(number))
    return found


def _hexes(
    geography: Geography, corrections: Corrections, terrain: dict[int, Terrain], places: dict[str, int]
) -> Table:
    land = set(terrain)
    zones = _zones_of_hexes(geography, corrections, land)
    hexes: Table = {
        index: {"terrain": terrain.get(index, "sea"), "zones": sorted(zones[index])} for index in plane.hexes
    }
    for weather, region in corrections.weather.items():
        for index in plane.hexes_in(region):
            hexes[index]["weather"] = weather
    for index, name in politics.area_of_hexes(geography, corrections.areas, land).items():
        area = corrections.areas[name]
        hexes[index] |= {"area": name} | ({"weather": area.weather} if area.weather else {})
    for source, cited in corrections.sources.items():
        for index in cited:
            hexes[index]["source"] = source
    for name, place in corrections.places.items():
        hexes[places[name]] |= {"terrain": "clear", "name": name, "city": True} | stated(place, HexEntry)
    for last in corrections.last_open:
        for index in range(last + 1, last - last % COLUMNS + COLUMNS):
            hexes[index]["restricted"] = index in land
    return hexes


def _hexsides(
    geography: Geography, corrections: Corrections, hexes: Table, mountains: set[Side], places: dict[str, int]
) -> dict[str, list[str]]:
    coast, joined = corrections.coast, partial(chains, NUMBERING)
    areas = {index: corrections.areas[entry["area"]] for index, entry in hexes.items() if "area" in entry}
    countries = {index: area.country or hexes[index]["area"] for index, area in areas.items()}
    sea, straits = water.sea_sides(geography, coast, set(areas)), set(coast.straits)
    canals = {between for canal in corrections.canals for between in canal.hexsides}
    ashore = plane.sides_ashore(set(areas), sea | straits | canals)

    closed = {index for index, area in areas.items() if area.prohibited}.union(corrections.routes.avoid)
    borders = {(a, b) for a, b in ashore if countries[a] != countries[b]}
    passable = sorted(between for between in ashore - sea if closed.isdisjoint(between))
    surveyor, dry = Surveyor(geography, passable, mountains | borders, places), ashore - sea - straits - canals
    rivers = water.river_sides(geography, corrections.rivers)
    return {
        "river": joined((course & dry) - mountains for course in rivers.values()),
        "canal": joined([canals]),
        "mountain": joined([mountains & dry]),
        "sea": joined([sea]),
        "strait": joined([straits]),
        "rail": joined([steps(surveyor.lay(route)) for route in corrections.routes.lines]),
    }


def _zones(zones: dict[str, Zone], hexes: Table) -> dict[str, dict[str, Any]]:
    afloat = {index: entry["zones"][0] for index, entry in hexes.items() if "area" not in entry and entry["zones"]}
    touching = {(afloat[a], afloat[b]) for a, b in plane.sides if a in afloat and b in afloat}
    touching |= {(int(number), other) for number, zone in zones.items() for other in zone.adjacent}

    def entry(number: int, zone: Zone) -> dict[str, Any]:
        if afloat.get(zone.label) != number:
            raise TkError(f"the label of Sea Zone {number} is not on its water")
        weathers = Counter(hexes[index].get("weather", "mild") for index in afloat if afloat[index] == number)
        return {
            "name": zone.name,
            "label": NUMBERING.name(zone.label),
            "weather": weathers.most_common(1)[0][0],
            "adjacent": sorted({other for pair in touching if number in pair for other in pair} - {number}),
        }

    return {number: entry(int(number), zones[number]) for number in sorted(zones, key=int)}


def _canal(canal: Canal, places: dict[str, int]) -> dict[str, Any]:
    return {
        "name": canal.name,
        "ports": " ".join(NUMBERING.name(places[port]) for port in canal.ports),
        "zones": canal.zones,
        "hexes": " ".join(sorted({NUMBERING.name(index) for between in canal.hexsides for index in between})),
    }


def build(folder: Path) -> tuple[str, dict[str, Any]]:
    """The map as TOML, and its art."""
    corrections = load_corrections(Corrections, "surrender", NUMBERING)
    fit = toward_anchors(plane, corrections.anchors.values(), _straight, ANCHOR_REACH, ANCHOR_SMOOTHING)
    geography = Geography(folder, plane, fit)
    anchored = {name: Site.model_construct(hex=anchor.hex) for name, anchor in corrections.anchors.items()}
    sites = {name: anchored.get(name, place) for name, place in corrections.places.items()}
    land = water.land_hexes(geography, corrections.coast) | {site.hex for site in sites.values() if site.hex}
    places = politics.hex_of_places(geography, sites, land)
    terrain, mountains = _relief(geography, corrections.relief, land)
    hexes = _hexes(geography, corrections, terrain, places)
    hexsides = _hexsides(geography, corrections, hexes, mountains, places)

    # A city or a Transport Line keeps its hex open, and its ground firm, in the midst of a wilderness.
    served = {index for link in NUMBERING.links(hexsides["rail"]) for index in link}.union(places.values())
    for index in (plane.hexes_in(corrections.faded) & land) - served:
        hexes[index]["faded"] = True
    for index in served:
        if hexes[index]["terrain"] == "desert":
            hexes[index]["terrain"] = "clear"

    spec = MapFile(
        name="europe-1939",
        hexes={NUMBERING.name(index): HexEntry(**hexes[index]) for index in sorted(hexes, key=NUMBERING.name)},
        zones=_zones(corrections.zones, hexes),
        straits=corrections.straits,
        canals=[_canal(canal, places) for canal in corrections.canals],
        boxes=corrections.boxes,
        hexsides=hexsides,
    )
    chart = Chart(
        lands={index: corrections.areas[hexes[index]["area"]].country or hexes[index]["area"] for index in land},
        salty={index for index, entry in hexes.items() if entry["zones"]},
        named=list(places.values()),
        wet=hexsides["sea"] + hexsides["strait"],
        tracks=hexsides["rail"],
    )
    seas = {zone.name: NUMBERING.grid.centre(zone.label) for zone in corrections.zones.values()}
    return to_toml(HEADER, spec), build_art(
        geography, chart, {name: Waters.model_construct(label=at) for name, at in seas.items()}
    )
