"""The map's part of the board."""

import heapq
from collections.abc import Iterable

from tkenv.engine.words import word
from tkenv.errors import ScenarioError
from tkenv.files import Problems
from tkenv.games.munich_war.grid import GRID, NUMBERING, hex_index
from tkenv.games.munich_war.pack.names import Names
from tkenv.games.munich_war.pack.scenario_spec import ScenarioSpec
from tkenv.games.munich_war.rules.board import CLOSED, Board, Side
from tkenv.games.munich_war.rules.terms import (
    ALPINE,
    EDGE,
    FOOT,
    MAX_SITES,
    MECHANIZED,
    NUM_PLACES,
    POINT,
    SEAS,
    Terrain,
)
from tkenv.hexmap.grid import DIRECTIONS
from tkenv.jit.records import NONE


def _cost(spec: ScenarioSpec, board: Board, edge: Side, gait: int, storms: bool) -> int:
    """8.4, 8.5, 19 and 20d."""
    site, column = board.hexes[edge.to], "mechanized" if gait == MECHANIZED else "foot"
    muddy = storms and site.country == board.russia
    if not edge.dry or (site.terrain == Terrain.MOUNTAIN and gait != ALPINE and not edge.rail):
        return CLOSED
    if edge.rail:
        return POINT if muddy else POINT // 2
    costs = {str(name): getattr(cost, column) for name, cost in spec.charts.terrain.items()}
    cost: int = 2 if muddy and site.terrain in (Terrain.CLEAR, Terrain.FOREST) else costs[word(Terrain(site.terrain))]
    return POINT * (cost + edge.river * int(getattr(spec.charts.river, column)))


def sea_bits(names: Iterable[str]) -> int:
    return sum({1 << SEAS.index(name) for name in names})


def build_map(spec: ScenarioSpec, names: Names, board: Board) -> None:
    with Problems() as problems:
        for number, entry in spec.map.hexes.items():
            with problems.at("map", "hexes", number):
                if (entry.terrain == "sea") != (entry.country is None):
                    raise ScenarioError("a land hex has a country, and a sea hex has none")
                if entry.country is not None:
                    names.country(entry.country)
    for number, entry in spec.map.hexes.items():
        site = board.hexes[hex_ := hex_index(number)]
        site.q, site.r = GRID.axial(hex_)
        site.terrain, site.seas = Terrain[entry.terrain.upper()], sea_bits(entry.seas)
        if entry.terrain != "sea" and entry.country is not None:
            country, site.country = (
                spec.forces.countries[names.countries[names.country(entry.country)]],
                names.country(entry.country),
            )
            site.shift = spec.charts.terrain[entry.terrain].shift
            site.city, site.centre = entry.city is not None, entry.city in ("centre", "capital")
            site.port, site.objective, site.rail_exit = entry.port, entry.objective, entry.rail_exit
            site.fort, site.entrenchment = entry.fort, entry.entrenchment
            usual = country.capital_points if entry.city == "capital" else int(site.centre)
            site.points = country.city_points.get(entry.name or "", usual)
    nothing = Side()
    nothing.to, nothing.costs[:] = EDGE, [CLOSED] * len(nothing.costs)
    features = {kind: {frozenset(link) for link in NUMBERING.links(chains)} for kind, chains in spec.map.hexsides}
    for place, site in enumerate(board.hexes):
        if not site.terrain:
            site.sides[:] = [nothing] * DIRECTIONS
            continue
        for edge, other in zip(site.sides, GRID.neighbours(place), strict=True):
            edge.to = EDGE if other is None or not board.hexes[other].terrain else other
            between = frozenset((place, edge.to))
            edge.dry = min(site.terrain, board.hexes[edge.to].terrain) > Terrain.SEA and between not in features["sea"]
            edge.river, edge.rail = (edge.dry and between in features[kind] for kind in ("river", "rail"))
            site.rail, site.on_edge = (
                site.rail or edge.rail,
                site.on_edge or (edge.to == EDGE and site.terrain > Terrain.SEA),
            )
            edge.costs[:] = [_cost(spec, board, edge, gait, storms) for storms in (False, True) for gait in range(3)]
        site.rails = sum(edge.rail << direction for direction, edge in enumerate(site.sides))
    sites = [
        hex_
        for hex_, site in enumerate(board.hexes)
        if site.city or site.port or site.objective or site.rail_exit or hex_ == board.mannerheim
    ]
    if len(sites) > MAX_SITES:
        raise ScenarioError(f"a map may have at most {MAX_SITES} cities, ports, objectives and railway exits")
    board.num_sites, board.sites[: len(sites)] = len(sites), sites
    prizes = [
        each for each in sites if board.hexes[each].points or board.hexes[each].objective or each == board.mannerheim
    ]
    board.num_prizes, board.prizes[: len(prizes)] = len(prizes), prizes
    centres = [board.hexes[each].country if board.hexes[each].centre else NONE for each in sites]
    for nation, land in enumerate(board.lands):
        land.first_centre = centres.index(nation) if nation in centres else len(sites)


def find_ways_home(board: Board, nation: int, passable: set[int]) -> None:
    """From each hex, the first step of the best line to a center: overland at first, and then by rail alone."""
    homeward = [NONE] * NUM_PLACES
    queue = [
        (0, hex_, NONE, True)
        for hex_ in board.sites[: board.num_sites]
        if board.hexes[hex_].centre and board.hexes[hex_].country == nation
    ]
    done: set[int] = set()
    while queue:
        cost, hex_, direction, by_rail = heapq.heappop(queue)
        if hex_ not in done:
            done.add(hex_)
            homeward[hex_] = direction
            for outward, edge in enumerate(board.hexes[hex_].sides):
                if edge.to not in done and edge.costs[FOOT] != CLOSED and board.hexes[edge.to].country in passable:
                    riding, back = by_rail and edge.rail, (outward + DIRECTIONS // 2) % DIRECTIONS
                    if board.hexes[edge.to].sides[back].costs[FOOT] != CLOSED:
                        heapq.heappush(queue, (cost + (1 if riding else 12), edge.to, back, riding))
    board.lands[nation].homeward[:] = homeward
