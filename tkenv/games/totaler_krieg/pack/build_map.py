"""Writes a map and the charts into the static record."""

from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from typing import Any, cast

import numpy as np

from tkenv.errors import ScenarioError
from tkenv.files import Problems, at
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.numbering import links
from tkenv.hexmap.patches import tabulate
from tkenv.jit.records import NONE, dtype_of, fields_of

from ..grid import GRID, hex_index
from ..rules.board import (
    EDGE,
    IMPASSABLE,
    MAX_WATERWAYS,
    NETWORK,
    PLAIN,
    RING_ENDS,
    TABULATED,
    Board,
    Hex,
    HexList,
    Powers,
)
from ..rules.movement import POINT
from ..rules.numbering import MAX_BOXES, NOWHERE, NUM_HEXES, NUM_PLACES
from ..rules.terms import DESERT, FACTION_NAMES, NORTH, Hexside, Result, Route
from .counter_spec import ChartsSpec
from .files import Pack
from .map_spec import HexSpec
from .names import Names, check_limit

SNOW_BLITZERS = ("Finland", "Russia", "Sweden")  # 4.1.2
WATCHED = {  # the countries whose Border is manned hex by hex; with none, the Region is manned as a whole (16.5.4)
    "Baltic States": ("Germany",),
    "Northern Baltics": ("Germany",),
    "Eastern Poland": ("Germany", "Poland"),
    "Bessarabia": (),
    "Finnish Frontier": (),
    "Turkish Frontier": (),
}
BALTIC_STATES = ("Baltic States", "Northern Baltics", "Memelland")
ROUGH = ("hills", "forest", "swamp")  # where Partisan Bases may go (1.2.2.1)
LANDLOCKED = "Caspian Sea"  # closed to submarines (2.2.3.1)
FAR = 127


@cache
def rings() -> list[list[int]]:
    """For every hex, those within four of it, nearest first. The first six are its neighbours, by direction."""
    span = range(-len(RING_ENDS), len(RING_ENDS) + 1)
    outer = sorted((abs(dq) + abs(dr) + abs(dq + dr), dq, dr) for dq in span for dr in span)[7 : RING_ENDS[-1] + 1]
    (q, r), (dq, dr) = np.array([GRID.axial(hex_) for hex_ in range(NUM_HEXES)]).T[:, :, None], np.array(outer).T[1:]
    row, column = r + dr - GRID.rows.start, q + dq + (r + dr) // 2 - GRID.columns.start
    inside = (row >= 0) & (row < len(GRID.rows)) & (column >= 0) & (column < len(GRID.columns))
    beyond = np.where(inside, row * len(GRID.columns) + column, NOWHERE).tolist()
    return [[NOWHERE if to is None else to for to in GRID.neighbours(hex_)] + beyond[hex_] for hex_ in range(NUM_HEXES)]


def _append(hexes: HexList, hex_: int) -> None:
    hexes.hexes[hexes.count] = hex_
    hexes.count += 1


def write_charts(board: Board, charts: ChartsSpec) -> None:
    for name, effect in charts.hexsides.items():
        board.side_cost[Hexside[name.upper()]] = POINT * effect.cost
        board.side_shift[Hexside[name.upper()]] = effect.shift
    ratios = [Fraction(heading.replace("-", "/")) for heading in charts.combat.columns]
    if ratios != sorted(set(ratios)):
        raise ScenarioError("the columns of the combat table must rise from left to right")
    for index, (column, ratio) in enumerate(zip(board.columns, ratios, strict=True)):
        column.attack, column.defence = ratio.numerator, ratio.denominator
        for outcome, row in zip(column.outcomes, charts.combat.rows, strict=True):
            result, losses = row[index].split()
            outcome.result = Result[result.upper()]
            outcome.attacker_losses, outcome.defender_losses = map(int, losses.split("/"))
    attack, defence = np.divmod(np.arange(TABULATED**2), TABULATED)
    reached = [attack * ratio.denominator >= defence * ratio.numerator for ratio in ratios]
    board.raw_columns[:] = (np.sum(reached, axis=0) - 1).tolist()


def _write_hex(board: Board, pack: Pack, names: Names, number: str, spec: HexSpec) -> None:
    index = names.place(number)
    hex_ = board.hexes[index]
    hex_.exists, hex_.zones = True, names.zone_bits([*spec.zones, *spec.port])
    hex_.closed_in_snow = spec.terrain == "sea" and any(
        pack.map.zones[zone].closed_in_snow for zone in spec.zones if names.zone_bits([zone])
    )
    if spec.terrain == "sea":
        if spec.city or spec.port or spec.strategic:
            raise ScenarioError(f"sea hex {number} cannot have a city or a port, or be a Strategic Hex")
        return
    effect = pack.charts.terrain.get("city" if spec.city else spec.terrain)
    if spec.area is None:
        raise ScenarioError(f"land hex {number} has no area")
    if effect is None or effect.cost == 0:
        raise ScenarioError(f"the terrain chart gives no cost for hex {number}")
    hex_.land, hex_.area = True, names.area(spec.area)
    hex_.cost, hex_.shift = POINT * effect.cost, effect.shift
    hex_.weather_area = DESERT if pack.map.areas[spec.area].weather == "desert" else NORTH
    hex_.city, hex_.port = spec.city is not None, names.zone_bits(spec.port)
    hex_.ice, hex_.limited_stacking = spec.ice, spec.limited_stacking
    hex_.strategic = FACTION_NAMES.index(spec.strategic) if spec.strategic else NONE
    hex_.rough, hex_.key_port = spec.terrain in ROUGH, spec.key_port
    if spec.strategic:
        _append(board.strategic, index)
    if hex_.city:
        _append(board.cities, index)
    if hex_.port:
        _append(board.ports, index)


def _write_hexsides(board: Board, pack: Pack, names: Names) -> None:
    hexes, around = board.hexes, rings()
    exists, land = [hex_.exists for hex_ in hexes], [hex_.land for hex_ in hexes]
    for index in range(NUM_PLACES):
        ring = [to if exists[to] else NOWHERE for to in around[index]] if exists[index] else [NOWHERE] * RING_ENDS[-1]
        board.rings[index].hexes[:] = ring
        for side, to in zip(hexes[index].sides, ring, strict=False):
            side.to, side.kind = to, Hexside.OPEN if land[index] and land[to] else Hexside.SEA
    with Problems() as problems:
        for feature in (
            "river",
            "canal",
            "mountain",
            "sea",
            "strait",
            "road",
            "rail",
        ):  # the last one stands
            for index, chain in enumerate(getattr(pack.map.hexsides, feature)):
                with problems.at("map", "hexsides", feature, index):
                    for pair in links(chain):
                        _write_link(board, feature, pair, names)


def _write_link(board: Board, feature: str, pair: tuple[str, str], names: Names) -> None:
    hexes, (a, b) = board.hexes, map(names.place, pair)
    if not (hexes[a].land and hexes[b].land) and feature != "sea":
        raise ScenarioError(f"the {feature} between {pair[0]} and {pair[1]} needs land on both sides")
    for here, there in ((a, b), (b, a)):
        side = hexes[here].sides[rings()[here].index(there)]
        if feature not in ("road", "rail"):
            side.kind = Hexside[feature.upper()]
        elif side.kind == Hexside.SEA:
            raise ScenarioError(f"the {feature} between {pair[0]} and {pair[1]} crosses the sea; add a strait")
        else:
            side.route, hexes[here].on_route = Route[feature.upper()], True


def _write_seas(board: Board, pack: Pack, names: Names) -> None:
    board.num_zones = len(names.zones)
    passages: dict[tuple[int, tuple[int, ...]], None] = {}
    for index, (name, zone) in enumerate(pack.map.zones.items()):
        board.seas[index].adjacent |= names.zone_bits(zone.adjacent)
        board.seas[index].closed_to_submarines = name == LANDLOCKED
        for other in zone.adjacent:
            board.seas[names.zones.index(other)].adjacent |= 1 << index
        for other, numbers in zone.waterways.items():
            both, ports = names.zone_bits([name, other]), sorted(map(names.hex, numbers))
            for port in ports:  # two neighbours that are not both Multi-Zone Ports make a canal
                ends = [end for end in ports if GRID.distance(port, end) <= 1 and board.hexes[end].port & both != both]
                passages[both, tuple(ends) if len(ends) == 2 and port in ends else (port, port)] = None
    check_limit("Restricted Waterways", passages, MAX_WATERWAYS)
    board.num_waterways = len(passages)
    for waterway, (zones, pair) in zip(board.waterways, passages, strict=False):
        waterway.zones, waterway.ports[:] = zones, pair


def _write_outlooks(board: Board) -> None:
    """Repeat in each hexside what the busiest searches ask about the hex beyond, and list each zone's hexes."""
    hexes = np.frombuffer(cast(Any, board.hexes), dtype_of(Hex))
    sides, network = hexes["sides"], hexes["on_route"] | hexes["city"] | (hexes["port"] != 0)
    sides["least"][sides["kind"] == Hexside.SEA] = IMPASSABLE
    sides["area"] = hexes["area"][sides["to"]]
    sides["beyond"] = np.where(hexes["box"] != NOWHERE, EDGE, np.where(network, NETWORK, PLAIN))[sides["to"]]
    board.areas.at[:], kinds = hexes["area"].tolist(), sides["kind"][:NUM_HEXES].T
    routes, by_land = (sides["route"] != Route.NONE)[:NUM_HEXES].T, kinds != Hexside.SEA
    costs = np.where(
        routes, POINT, np.where(by_land & (kinds != Hexside.STRAIT), sides["cost"][:NUM_HEXES].T, IMPASSABLE)
    )
    sets = [routes, *(costs <= POINT * points for points in (1, 2, 3)), by_land, [hexes["box"][:NUM_HEXES] != NOWHERE]]
    np.frombuffer(cast(Any, board.crossings), np.uint16)[:] = tabulate(GRID, np.concatenate(sets)).ravel()
    for zone, sea in enumerate(board.seas[: board.num_zones]):
        for listed, zones in ((sea.ports, hexes["port"]), (sea.waters, hexes["zones"] * ~hexes["land"])):
            found = np.flatnonzero(zones >> zone & 1).tolist()
            listed.count, listed.hexes[: len(found)] = len(found), found


def _write_borderlands(board: Board, names: Names) -> None:
    def find(areas: tuple[str, ...], count: int) -> list[int]:
        return [names.area_numbers.get(name, NONE) for name in areas] + [NONE] * (count - len(areas))

    areas = [hex_.area for hex_ in board.hexes[:NUM_HEXES]]
    for borderland, (region, watched) in zip(board.borderlands, WATCHED.items(), strict=True):
        borderland.lands[:] = lands = find(BALTIC_STATES if region == BALTIC_STATES[0] else (region,), 3)
        borderland.region, borderland.watched[:], borderland.by_hex = lands[0], find(watched, 2), bool(watched)
        for hex_ in (hex_ for hex_, area in enumerate(areas) if area in lands):
            _append(borderland.hexes, hex_)


def write_map(board: Board, pack: Pack, names: Names) -> None:
    for index, hex_ in enumerate(board.hexes):
        hex_.box, hex_.strategic = NOWHERE, NONE
        hex_.q, hex_.r = GRID.axial(index) if index < NUM_HEXES else (FAR, FAR)
    with Problems() as problems:
        for number in sorted(names.hexes, key=hex_index):
            with problems.at("map", "hexes", number):
                _write_hex(board, pack, names, number, names.hexes[number])
    _write_hexsides(board, pack, names)
    for hex_ in (hex_ for hex_ in board.hexes if hex_.land):
        for side in hex_.sides:
            side.cost = board.hexes[side.to].cost + board.side_cost[side.kind]
            side.least = 1 if side.route != Route.NONE else POINT if side.kind == Hexside.STRAIT else side.cost
        routes = [direction for direction, side in enumerate(hex_.sides) if side.route != Route.NONE]
        hex_.num_routes, hex_.routes[: len(routes)] = len(routes), routes

    with at("map", "zones"):
        _write_seas(board, pack, names)
    board.num_areas = len(names.areas)
    for power in fields_of(Powers):
        setattr(board.powers, power, names.area_numbers.get(power.replace("_", " ").title(), NONE))
    for name, area in pack.map.areas.items():
        country = board.countries[names.area(name)]
        country.major, country.blitzes_in_snow = area.kind == "major", name in SNOW_BLITZERS
        with at("map", "areas", name, "capital"):
            country.capital = names.hex(area.capital) if area.capital else NOWHERE
    for index in range(MAX_BOXES):
        board.boxes[index].faction = board.boxes[index].country = NONE
    for index, (name, spec) in enumerate(pack.map.boxes.items()):
        box = board.boxes[index]
        with at("map", "boxes", name):
            box.faction, box.zones = FACTION_NAMES.index(spec.faction), names.zone_bits(spec.zones)
            box.adjacent = sum(1 << other for other, each in enumerate(names.boxes) if each in spec.adjacent)
            box.country = names.area(spec.country) if spec.country else NONE
            for edge in map(names.hex, spec.hexes):
                if board.hexes[edge].box == NOWHERE:
                    _append(board.edge, edge)
                board.hexes[edge].box = NUM_HEXES + index
    _write_outlooks(board)
    _write_borderlands(board, names)


def write_way_home(board: Board, nation: int, sources: list[int]) -> None:
    """The shortest way to a source along the network, by rail if it can be."""
    ways: dict[int, int] = {}
    queue = [(0, source, NONE) for source in sorted(sources)]
    while queue:
        cost, here, way = heappop(queue)
        if here in ways:
            continue
        ways[here], hex_ = way, board.hexes[here]
        for direction in hex_.routes[: hex_.num_routes]:
            side = hex_.sides[direction]
            step = 1 if side.route == Route.RAIL and side.kind != Hexside.STRAIT else 4
            heappush(queue, (cost + step, side.to, (direction + DIRECTIONS // 2) % DIRECTIONS))
    field = np.frombuffer(cast(Any, board.homeward[nation].at), np.int8)
    field[:] = NONE
    field[list(ways)] = list(ways.values())
