"""The map's part of the board."""

from collections.abc import Iterable

from tkenv.errors import ScenarioError
from tkenv.files import Problems
from tkenv.hexmap.map import HexMap
from tkenv.jit.records import NONE

from ..rules.board import CLOSED, Board, Hex
from ..rules.marching import cost_of
from ..rules.numbering import EDGE, MAX_SITES
from ..rules.terms import SEAS, Terrain
from .map_spec import HexSpec
from .names import Names
from .scenario_spec import ScenarioSpec


def sea_bits(names: Iterable[str]) -> int:
    return sum({1 << SEAS.index(name) for name in names})


def _build_hex(spec: ScenarioSpec, names: Names, entry: HexSpec, site: Hex) -> None:
    if (entry.terrain == "sea") != (entry.country is None):
        raise ScenarioError("a land hex has a country, and a sea hex has none")
    site.terrain, site.seas = Terrain[entry.terrain.upper()], sea_bits(entry.seas)
    if entry.terrain != "sea" and entry.country is not None:
        site.country, site.shift = names.country(entry.country), spec.charts.terrain[entry.terrain].shift
        site.city, site.centre = entry.city is not None, entry.city in ("centre", "capital")
        site.capital = entry.city == "capital"
        site.port, site.objective, site.rail_exit = entry.port, entry.objective, entry.rail_exit
        site.fort, site.entrenchment, country = entry.fort, entry.entrenchment, spec.forces.countries[entry.country]
        usual = country.capital_points if site.capital else int(site.centre)
        site.points = country.city_points.get(entry.name or "", usual)


def build_map(spec: ScenarioSpec, names: Names, hexmap: HexMap, board: Board) -> None:
    with Problems() as problems:
        for hex_, entry in hexmap.hexes.items():
            board.hexes[hex_].q, board.hexes[hex_].r = hexmap.grid.axial(hex_)
            with problems.at("map", "hexes", names.places[hex_]):
                _build_hex(spec, names, entry, board.hexes[hex_])
    for edge in (edge for site in board.hexes if not site.terrain for edge in site.sides):
        edge.to, edge.costs[:] = EDGE, [CLOSED] * len(edge.costs)
    for origin, direction, to, kinds in hexmap.sides():
        site, edge = board.hexes[origin], board.hexes[origin].sides[direction]
        edge.to = EDGE if to is None else to
        edge.dry = min(site.terrain, board.hexes[edge.to].terrain) > Terrain.SEA and "sea" not in kinds
        edge.river, edge.rail = edge.dry and "river" in kinds, edge.dry and "rail" in kinds
        edge.costs[:] = [
            cost_of(spec.charts, board, edge, gait, storms) for storms in (False, True) for gait in range(3)
        ]
        site.rail, site.rails = site.rail or edge.rail, site.rails | edge.rail << direction
        site.on_edge |= to is None and site.terrain > Terrain.SEA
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
