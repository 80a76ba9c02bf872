"""The map's part of the board."""

from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra

from tkenv.errors import Problem, ScenarioError
from tkenv.files import Problems
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE, copy_of, dtype_of

from ..rules.board import FREEZING, IMPASSABLE, MOST_VICTORY_HEXES, NEAREST_CITIES, Board, Hex, Landmarks
from ..rules.lands import AREAS, LANDS, LUXEMBOURG, NATIONS, RUSSIA, SWITZERLAND
from ..rules.numbering import (
    AMERICA,
    ATLANTIC,
    EASTERN_MED,
    FRONTS,
    GRID,
    GULF,
    NOWHERE,
    NUM_HEXES,
    TRANSFER_BOX,
    ZONES,
)
from ..rules.terms import CLEAR, DESERT, MUD, PLAIN, PROHIBITED, SNOW, TERRAIN_NAMES, WATER
from .chart_spec import ChartsSpec, costs_of
from .map_spec import HexSpec
from .names import Names
from .scenario_spec import ScenarioSpec, shipped_map


def table_of(records: Any, kind: Any) -> Any:
    """An array of records, as NumPy sees it."""
    return np.frombuffer(records, dtype_of(kind))


def _build_hex(hex_: int, entry: HexSpec, site: Hex) -> None:
    land, city = entry.terrain not in ("sea", "prohibited"), entry.city or entry.port or entry.capital
    if land != (entry.area is not None):
        raise ScenarioError("a land hex has an area, and a sea or prohibited hex has none")
    if (city and not land) or ((entry.msp or entry.victory or entry.factory) and not city):
        raise ScenarioError("a city is on land, and only a city has MSP, a factory or a star")
    if entry.capital and entry.area and not LANDS[entry.area].home:
        raise ScenarioError("a capital is in its nation's home country")
    if land and entry.port != bool(entry.zones):
        raise ScenarioError("a port lies on a Sea Zone, and no other land hex has one")
    if not land and len(entry.zones) > (entry.terrain == "sea"):
        raise ScenarioError("a sea hex is in one Sea Zone, and a prohibited hex in none")
    site.area, site.terrain = AREAS.index(entry.area or "sea"), TERRAIN_NAMES.index(entry.terrain)
    site.front, site.waters = FRONTS.index(entry.front), sum({1 << ZONES.index(zone) for zone in entry.zones})
    site.q, site.r = GRID.axial(hex_)
    site.east_edge = site.area == RUSSIA and GRID.row_column(hex_)[1] == GRID.columns[-1]


def _build_sides(hexmap: HexMap, board: Board) -> None:
    for origin, direction, to, kinds in hexmap.sides():
        if to is not None:
            site, beyond, edge = board.hexes[origin], board.hexes[to], board.hexes[origin].sides[direction]
            land = bool(site.area and beyond.area)
            edge.to, edge.strait = to, land and "strait" in kinds
            edge.dry = land and not edge.strait and "sea" not in kinds
            edge.rail, edge.river = (
                edge.dry and "rail" in kinds,
                FREEZING if "freezing_river" in kinds else "river" in kinds,
            )
            site.rail |= edge.rail
            site.shore |= beyond.waters * (site.area != 0 and beyond.terrain == WATER)
            board.borders[site.area] |= (edge.dry or edge.strait) << beyond.area


def _build_costs(charts: ChartsSpec, every: Any) -> None:
    """12.1. The weather does not reach the desert (8.0)."""
    sides = every["sides"]
    beyond, costs = every[sides["to"]], {name: np.array(costs_of(each)) for name, each in charts.terrain.items()}
    by_terrain = np.array([costs.get(name, [IMPASSABLE] * 3) for name in TERRAIN_NAMES])
    for weather in (CLEAR, MUD, SNOW):
        local = np.where(beyond["terrain"] == DESERT, CLEAR, weather)
        river = (sides["river"] > 0) & ~((sides["river"] == FREEZING) & (local == SNOW))
        cost = np.where(beyond["city"] != NONE, costs["city"][local], by_terrain[beyond["terrain"], local])
        cost = cost + river * costs["river"][local] + sides["strait"] * costs["strait"][local]
        for large in (False, True):
            by_rail = np.where(sides["rail"] & ~(large & (local == MUD)), np.minimum(cost, costs["rail"][local]), cost)
            sides["costs"][..., 2 * weather + large] = np.where(sides["dry"] | sides["strait"], by_rail, IMPASSABLE)


def _fill(target: list[int], values: Any) -> int:
    target[: len(values)] = list(map(int, values))
    return len(values)


def _build_cities(names: Names, board: Board) -> None:
    board.num_cities, board.capitals[:] = len(names.cities), [NOWHERE] * len(board.capitals)
    for index, (city, number) in enumerate(zip(board.cities, names.cities, strict=False)):
        entry, city.hex = names.hexes[number], names.hex(number)
        city.port, city.capital, city.victory, city.factory = entry.port, entry.capital, entry.victory, entry.factory
        city.msp, board.hexes[city.hex].city = entry.msp, index
        if entry.capital:
            board.capitals[LANDS[entry.area].nation] = city.hex
    cities = board.cities[: board.num_cities]
    if len(stars := [city.hex for city in cities if city.victory]) > MOST_VICTORY_HEXES:
        raise ScenarioError(f"a map may have at most {MOST_VICTORY_HEXES} Victory Locations")
    board.num_stars = _fill(board.stars, stars)
    board.num_ports = _fill(board.ports, [*(city.hex for city in cities if city.port), AMERICA, TRANSFER_BOX])
    for field, _ in Landmarks._fields_:  # type: ignore[attr-defined]
        found = names.pickable.find(field.title())
        setattr(board.at, field, found if found != NONE and board.hexes[found].city != NONE else NOWHERE)


def _check_cities(hexmap: HexMap, board: Board) -> None:
    """The rules turn on the capitals and on a few other cities."""
    present = {LANDS[entry.area].nation for entry in hexmap.hexes.values() if entry.area}
    with Problems() as problems:
        for nation in sorted(present - {LUXEMBOURG, SWITZERLAND}):
            if board.capitals[nation] == NOWHERE:
                problems.add(Problem(("map", "hexes"), f"{NATIONS[nation]} has no capital"))
        for field, _ in Landmarks._fields_:  # type: ignore[attr-defined]
            if getattr(board.at, field) == NOWHERE:
                problems.add(Problem(("map", "hexes"), f"the rules need a city that is named {field.title()}"))


def distances(every: Any, hexes: Any) -> Any:
    """From each hex of the grid to each of these."""
    q, r = (every[axis][:NUM_HEXES, None].astype(np.int16) - every[axis][hexes] for axis in "qr")
    return (abs(q) + abs(r) + abs(q + r)) // 2


def _build_railways(board: Board, every: Any) -> None:
    starts, directions = np.nonzero(every["sides"]["rail"])
    lines = coo_array(
        (np.ones(len(starts)), (starts, every["sides"]["to"][starts, directions])), (NUM_HEXES,) * 2
    ).tocsr()
    owners = np.array([land.nation * land.home for land in LANDS.values()])[every["area"]]
    for nation, railways in enumerate(board.homeward):
        railways.next[:] = [NOWHERE] * NUM_HEXES
        if len(cities := np.flatnonzero((owners == nation) & (every["city"] != NONE))):
            before = dijkstra(lines, indices=cities, min_only=True, return_predecessors=True)[1]
            railways.next[:] = np.where(before < 0, NOWHERE, before).tolist()


def _build_ground(spec: ScenarioSpec, names: Names, hexmap: HexMap) -> Board:
    """A board with only what the map and the Terrain Effects Chart give."""
    board = Board()
    every = table_of(board.hexes, Hex)
    every["city"], every["terrain"], every["sides"]["to"] = NONE, PROHIBITED, NOWHERE
    every["q"][NUM_HEXES:], every["terrain"][NUM_HEXES:NOWHERE] = 100, PLAIN
    every["waters"][[AMERICA, TRANSFER_BOX]] = 1 << ATLANTIC, 1 << ATLANTIC | 1 << EASTERN_MED | 1 << GULF
    with Problems() as problems:
        for hex_, entry in hexmap.hexes.items():
            with problems.at("map", "hexes", names.places[hex_]):
                _build_hex(hex_, entry, board.hexes[hex_])
    _build_sides(hexmap, board)
    _build_cities(names, board)
    _check_cities(hexmap, board)
    _build_costs(spec.charts, every)
    _build_railways(board, every)
    starts, directions = np.nonzero(every["sides"]["dry"])
    links = coo_array((np.ones(len(starts)), (starts, every["sides"]["to"][starts, directions])), (len(every),) * 2)
    masses = connected_components(links)[1]
    every["landmass"] = np.unique(np.where(every["area"] > 0, masses + 1, 0), return_inverse=True)[1] % 128
    board.num_exits = _fill(board.exits, np.flatnonzero(every["east_edge"]))
    board.num_shores = _fill(board.shores, np.flatnonzero(every["shore"]))
    cities = np.array([city.hex for city in board.cities[: board.num_cities]], np.int16)
    nearest = cities[np.argsort(distances(every, cities), axis=1, kind="stable")[:, :NEAREST_CITIES]]
    near = np.frombuffer(board.near, np.int16).reshape(NUM_HEXES, NEAREST_CITIES)  # type: ignore[call-overload]
    near[:], near[:, : nearest.shape[1]] = NOWHERE, nearest
    return board


_shipped_ground: dict[str, Board] = {}  # for the latest Terrain Effects Chart


def new_board(spec: ScenarioSpec, names: Names, hexmap: HexMap) -> Board:
    """The map is most of the work of building a scenario, so the board of the shipped one is kept."""
    if spec.map is not shipped_map():
        return _build_ground(spec, names, hexmap)
    if (ground := _shipped_ground.get(chart := repr(spec.charts.terrain))) is None:
        _shipped_ground.clear()
        ground = _shipped_ground[chart] = _build_ground(spec, names, hexmap)
    return copy_of(ground)
