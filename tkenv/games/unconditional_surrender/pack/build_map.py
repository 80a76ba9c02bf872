"""The map's part of the board."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tkenv.errors import ScenarioError
from tkenv.files import Problems, at
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE, dtype_of

from ..rules.board import Board, Hex, Passage, Span
from ..rules.lands import AREAS, COUNTRIES, EASTERN_USSR, LANDS, NUM_AREAS, OCEANS, SEA
from ..rules.numbering import (
    AMERICA,
    ARABIAN_SEA,
    BOXES,
    CENTRAL_RUSSIA,
    GRID,
    INDIAN_OCEAN,
    MAX_CITIES,
    MAX_DEPOTS,
    NORTH_ATLANTIC,
    NOWHERE,
    NUM_HEXES,
    NUMBERING,
    SOUTH_ATLANTIC,
)
from ..rules.terms import CLIMATE_NAMES, DESERT
from .map_spec import HexSpec
from .names import Names, area_of
from .scenario_spec import ScenarioSpec, shipped_map

_ARROWS = (  # between Map Boxes (1.3.5)
    (AMERICA, NORTH_ATLANTIC), (AMERICA, SOUTH_ATLANTIC), (NORTH_ATLANTIC, SOUTH_ATLANTIC),
    (SOUTH_ATLANTIC, INDIAN_OCEAN), (INDIAN_OCEAN, ARABIAN_SEA),
)  # fmt: skip
ATLANTIC_ZONE, NORWEGIAN_ZONE = 7, 3  # 9.2.2
HOME_RANGE = 3  # 10.3.1


def _water(names: Names, zone: int) -> int:
    if zone not in names.waters:
        raise ScenarioError(f"the map has no Sea Zone {zone}")
    return names.waters[zone]


def _fill(target: list[int], values: Sequence[int], what: str) -> int:
    if len(values) > len(target):
        raise ScenarioError(f"a map may have at most {len(target)} {what}")
    target[: len(values)] = values
    return len(values)


def _set_span(span: Span, keys: Sequence[int], key: int) -> None:
    span.start, span.stop = np.searchsorted(keys, [key, key + 1]).tolist()


def _build_hex(names: Names, hex_: int, entry: HexSpec, site: Hex) -> None:
    land, city = entry.terrain != "sea", entry.city or entry.port or entry.factory
    if land != (entry.area is not None):
        raise ScenarioError("a land hex has an area, and a sea hex has none")
    if city and (entry.faded or not land):
        raise ScenarioError("a city cannot be in a sea hex or a Faded Dot hex")
    if (entry.port and not entry.zones) or (entry.restricted and entry.area != "USSR"):
        raise ScenarioError(
            "a port lies in a Sea Zone" if entry.port else "only a hex of the area USSR can be restricted"
        )
    site.area, site.climate, site.row = area_of(entry), CLIMATE_NAMES.index(entry.weather), int(names.places[hex_][:2])
    site.firm, site.rough = land and not entry.faded, land and entry.terrain != "clear"
    site.coastal = land and bool(entry.zones) and not entry.inland
    site.waters = sum({1 << _water(names, zone) for zone in entry.zones})
    site.q, site.r = GRID.axial(hex_)


def _build_sides(spec: ScenarioSpec, hexmap: HexMap, board: Board) -> list[tuple[int, int]]:
    """Returns the pairs of hexes that have land between them."""
    dry = []
    for origin, direction, to, kinds in hexmap.sides():
        if to is not None:
            site, beyond, edge = board.hexes[origin], board.hexes[to], board.hexes[origin].sides[direction]
            edge.to, edge.open = to, site.firm and beyond.firm and "sea" not in kinds
            if kinds:
                features = [each for kind, each in spec.charts.hexsides.items() if kind in kinds]
                edge.extra = max((each.cost for each in features), default=0)
                edge.penalty = min((each.modifier for each in features), default=0)
                edge.rail = edge.open and "rail" in kinds
                site.rail |= edge.rail
            if site.area != SEA and beyond.area != SEA and "sea" not in kinds and "strait" not in kinds:
                dry.append((origin, to))
    return dry


def _build_regions(board: Board, dry: list[tuple[int, int]]) -> None:
    struct: Any = board.hexes
    every = np.frombuffer(struct, dtype_of(Hex))
    hexes, (starts, ends) = every[:NUM_HEXES], np.array(dry or [(0, 0)]).T
    bits = np.int64(1) << every["area"].astype(np.int64)
    np.bitwise_or.at(hexes["borders"], starts, bits[ends])
    every["near"] = bits
    for _ in range(HOME_RANGE):
        hexes["near"] |= np.bitwise_or.reduce(every["near"][hexes["sides"]["to"]], axis=1)
    _, masses = connected_components(coo_array((np.ones(len(starts)), (starts, ends)), (NUM_HEXES, NUM_HEXES)))
    hexes["island"] = (hexes["area"] != SEA) & ~np.isin(masses, masses[hexes["rail"]])  # 1.3.3
    order = np.argsort(hexes["area"], kind="stable")
    board.by_area[:], keys = order.tolist(), hexes["area"][order].tolist()
    for area, region in enumerate(board.regions):
        _set_span(region.hexes, keys, area)
        own = hexes[hexes["area"] == area]
        region.borders = int(np.bitwise_or.reduce(own["borders"])) & ~(1 << area)
        region.waters = int(np.bitwise_or.reduce(own["waters"]))
    russian = np.isin(hexes["area"], [AREAS.index("USSR"), EASTERN_USSR]) & hexes["firm"]
    hexes["east_edge"] = russian & (hexes["sides"]["to"][:, 0] == NOWHERE)
    board.num_exits = _fill(board.exits, np.flatnonzero(hexes["east_edge"]).tolist(), "hexes on its east edge")


def _build_cities(spec: ScenarioSpec, names: Names, board: Board) -> None:
    if len(names.cities) > MAX_CITIES:
        raise ScenarioError(f"a map may have at most {MAX_CITIES} cities")
    board.num_cities, depots = len(names.cities), list[int]()
    for nation, country in zip(board.nations[1:], COUNTRIES[1:], strict=True):
        with at("forces", "countries", country, "capital"):
            capital = spec.forces.countries[country].capital
            nation.capital = city_at(names, capital) if capital else NOWHERE
    capitals = {nation.capital for nation in board.nations[1:]}
    for city, (site, number) in enumerate(zip(board.sites, names.cities, strict=False)):
        entry, site.hex = names.hexes[number], names.hex(number)
        site.port, site.factory, site.depot, board.hexes[site.hex].city = entry.port, entry.factory, NONE, city
        if site.hex in capitals or (site.factory and LANDS[entry.area].overseas):
            site.depot = min(len(depots), MAX_DEPOTS)
            depots.append(site.hex)
    sites = board.sites[: board.num_cities]
    board.num_depots = _fill(board.depots, depots, "capitals and overseas factories")
    board.num_ports = _fill(board.ports, [site.hex for site in sites if site.port], "ports")
    board.num_factories = _fill(board.factories, [site.hex for site in sites if site.factory], "factories")
    for area in range(NUM_AREAS):
        _set_span(board.regions[area].cities, [board.hexes[site.hex].area for site in sites], area)


def city_at(names: Names, name: str) -> int:
    if names.places[hex_ := names.hex(name)] not in names.cities:
        raise ScenarioError(f"{name} is not a city")
    return hex_


def _link(board: Board, water: int, others: Iterable[int]) -> None:
    for other in others:
        board.waters[water].adjacent |= 1 << other
        board.waters[other].adjacent |= 1 << water


def _build_passage(names: Names, hexes: str, zones: list[int], passage: Passage) -> None:
    passage.waters[:] = [_water(names, zone) for zone in zones]
    passage.length = _fill(passage.hexes, [names.hex(number) for number in hexes.split()], "hexes beside a canal")


def _build_waters(spec: ScenarioSpec, names: Names, board: Board) -> None:
    chart, costs, coasts = spec.map, spec.charts.movement, defaultdict[int, list[int]](list)
    board.num_waters, board.num_straits, board.num_canals = len(names.zones), len(chart.straits), len(chart.canals)
    board.atlantic, board.norwegian = names.waters.get(ATLANTIC_ZONE, 0), names.waters.get(NORWEGIAN_ZONE, 0)
    for name, box in chart.boxes.items():
        water, place = 1 + BOXES.index(name), names.hex(name)
        board.waters[water].place, board.waters[water].cost, board.hexes[place].waters = (
            place,
            costs.map_box,
            1 << water,
        )
        with at("map", "boxes", name):
            _link(board, water, [_water(names, zone) for zone in box.zones])
    for one, other in _ARROWS:
        _link(board, 1 + one - NUM_HEXES, [1 + other - NUM_HEXES])
    for number, zone in chart.zones.items():
        with at("map", "zones", number):
            each = board.waters[water := names.waters[int(number)]]
            each.place, each.cost, each.climate = (
                names.hex(zone.label),
                costs.sea_zone,
                CLIMATE_NAMES.index(zone.weather),
            )
            _link(board, water, [_water(names, other) for other in zone.adjacent])
    for index, strait in enumerate(chart.straits):
        with at("map", "straits", index):
            _build_passage(names, strait.hexes, strait.zones, board.straits[index])
    for index, canal in enumerate(chart.canals):
        with at("map", "canals", index):
            water = board.num_waters - board.num_canals + index
            _build_passage(names, canal.hexes, canal.zones, board.canals[index])
            _link(board, water, board.canals[index].waters)
            board.waters[water].cost, board.waters[water].place = costs.canal, board.canals[index].hexes[0]
            for port in canal.ports.split():
                board.hexes[city_at(names, port)].waters |= 1 << water
    for number, entry in chart.hexes.items():
        for printed in entry.zones if entry.area and not entry.faded else ():
            coasts[names.waters[printed]].append(NUMBERING.index(number))
    listed = [(water, hex_) for water in sorted(coasts) for hex_ in coasts[water]]
    _fill(board.coasts, [hex_ for _, hex_ in listed], "coastal hexes")
    for water in range(board.num_waters):
        _set_span(board.waters[water].coast, [each for each, _ in listed], water)


def _build_ground(spec: ScenarioSpec, names: Names, hexmap: HexMap) -> Board:
    """A board with only what the map and the chart of hexsides give."""
    board = Board()
    struct: Any = board.hexes
    every = np.frombuffer(struct, dtype_of(Hex))
    every["city"], every["climate"], every["sides"]["to"] = NONE, DESERT, NOWHERE
    every["area"][NUM_HEXES:CENTRAL_RUSSIA], every["area"][CENTRAL_RUSSIA] = OCEANS, EASTERN_USSR
    with Problems() as problems:
        for hex_, entry in hexmap.hexes.items():
            with problems.at("map", "hexes", names.places[hex_]):
                _build_hex(names, hex_, entry, board.hexes[hex_])
    _build_regions(board, _build_sides(spec, hexmap, board))
    return board


_shipped_ground: dict[str, Board] = {}  # for the latest chart of hexsides


def _ground(spec: ScenarioSpec, names: Names, hexmap: HexMap) -> Board:
    """It is most of the work of building a scenario, so that of the shipped map is kept."""
    if spec.map is not shipped_map():
        return _build_ground(spec, names, hexmap)
    if (ground := _shipped_ground.get(chart := repr(spec.charts.hexsides))) is None:
        _shipped_ground.clear()
        ground = _shipped_ground[chart] = _build_ground(spec, names, hexmap)
    return ground


def build_map(spec: ScenarioSpec, names: Names, hexmap: HexMap, board: Board) -> None:
    ground = _ground(spec, names, hexmap)
    for field in ("hexes", "regions", "by_area", "exits", "num_exits"):
        setattr(board, field, getattr(ground, field))
    _build_cities(spec, names, board)
    _build_waters(spec, names, board)
