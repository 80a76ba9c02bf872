"""Puts the layers together as a MapSpec."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from tkenv.errors import TkError
from tkenv.files import Spec, validate
from tkenv.games.totaler_krieg.grid import hex_index, hex_name
from tkenv.games.totaler_krieg.pack.map_spec import AreaSpec, HexSpec, MapSpec, ZoneSpec
from tools.mapbuilder import politics, relief, water
from tools.mapbuilder.geography import Geography
from tools.mapbuilder.plane import HEXES, SIDES, side
from tools.mapbuilder.routes import Surveyor
from tools.mapbuilder.schema import Corrections, Side

LONGEST_CHAIN = 18  # hexes that fit on a line of the file


def build_map(geography: Geography, corrections: Corrections) -> MapSpec:
    coast = corrections.coast
    sited = {hex_index(place.hex) for place in corrections.places.values() if place.hex}
    land = water.land_hexes(geography, coast) | sited
    areas = politics.area_of_hexes(geography, corrections.areas, land)
    places = politics.hex_of_places(geography, corrections, land)
    zones = water.naval_zones(geography, corrections.zones, land)
    terrain, mountains = relief.survey(geography, corrections.relief, land)

    hexes: dict[int, dict[str, Any]] = {index: {"terrain": "sea", "zones": zones[index]} for index in HEXES}
    for index, name in areas.items():
        area = corrections.areas[name]
        flat = "desert" if area.weather == "desert" or area.kind == "unplayable" else "clear"
        hexes[index] |= {"area": name, "terrain": terrain.get(index, flat)}
    for name, place in corrections.places.items():
        entry = hexes[places[name]]
        if (place.city or place.port) and entry["terrain"] != "desert":  # it takes the place of rough terrain
            entry["terrain"] = "clear"
        entry |= {"name": name, "zones": place.port or entry["zones"]} | _stated(place, HexSpec)
    for number, stated in corrections.hexes.items():
        hexes[hex_index(number)] |= _stated(stated, HexSpec)

    sea = water.sea_sides(geography, coast, land)
    passable = [between for between in SIDES if land.issuperset(between) and between not in sea]
    dry = set(passable) - set(coast.straits) - set(coast.canals)
    rivers = water.river_sides(geography, corrections.rivers)
    surveyor = Surveyor(geography, passable, mountains, places)
    rail = [_steps(surveyor.lay(route)) for route in corrections.routes.rail]
    road = [_steps(surveyor.lay(route)).difference(*rail) for route in corrections.routes.road]
    if stray := sorted((sea | set(coast.straits)) - {s for s in SIDES if land.issuperset(s)}):
        raise TkError(f"not between adjacent land hexes: {['|'.join(map(hex_name, between)) for between in stray]}")

    seats = {name: {"capital": hex_name(places[area.seat])} for name, area in corrections.areas.items() if area.seat}
    tables = {
        "name": "europe",
        "areas": {name: _stated(area, AreaSpec) | seats.get(name, {}) for name, area in corrections.areas.items()},
        "zones": {name: _stated(zone, ZoneSpec) for name, zone in corrections.zones.items()},
        "boxes": corrections.boxes,
        "hexes": {hex_name(index): entry for index, entry in hexes.items()},
        "hexsides": {
            "river": _chains((course & dry) - mountains for course in rivers.values()),
            "canal": _chains([set(coast.canals)]),
            "mountain": _chains([mountains & dry]),
            "sea": _chains([sea]),
            "strait": _chains([set(coast.straits)]),
            "rail": _chains(rail),
            "road": _chains(road),
        },
    }
    return validate(MapSpec, tables, "the built map")


def _stated(entry: Spec, schema: type[Spec]) -> dict[str, Any]:
    return entry.model_dump(include=set(schema.model_fields), exclude_unset=True)


def _steps(path: list[int]) -> set[Side]:
    return {side(a, b) for a, b in pairwise(path)}


def _chains(features: Iterable[set[Side]]) -> list[str]:
    """Chains of hexes that between them cross each hexside once."""
    chains = []
    written: set[Side] = set()
    for feature in features:
        left = sorted(feature - written)
        written |= feature
        while left:
            chain = list(left.pop(0))
            for _ in range(2):
                chain.reverse()
                while len(chain) < LONGEST_CHAIN and (step := next((s for s in left if chain[-1] in s), None)):
                    left.remove(step)
                    chain.append(sum(step) - chain[-1])
            chains.append(" ".join(map(hex_name, chain)))
    return chains
