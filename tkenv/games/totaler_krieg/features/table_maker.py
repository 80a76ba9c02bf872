"""Fills in a scenario's feature tables. It is apart from the record, so that no kernel depends on reading packs."""

from collections import Counter as Tally
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tkenv.hexmap.grid import DIRECTIONS
from tkenv.hexmap.patches import tabulate
from tkenv.jit.records import NONE, dtype_of

from ..grid import GRID
from ..pack.build_map import rings
from ..pack.files import Pack
from ..pack.names import Names
from ..rules.board import CROSSING_ROWS, CROSSING_SETS, IMPASSABLE, Board, Field, Hex
from ..rules.conquest import CASE_YELLOW_CITIES
from ..rules.geography import in_home_country
from ..rules.movement import POINT
from ..rules.numbering import MAX_TURNS, NOWHERE, NUM_COLUMNS, NUM_FACTIONS, NUM_HEXES
from ..rules.odds import result_in
from ..rules.state import Scratch, State
from ..rules.terms import AXIS, Hexside, Result, Route, Status, Weather
from .card_summary import write_gist
from .identities import write_identities
from .tables import (
    FAR,
    FEW_SITES,
    MAX_CAPITALS,
    MAX_SITES,
    Bearings,
    FeatureTables,
    Outline,
    Site,
    Strides,
    measure_from,
)
from .theatres import theatre_of

CAPITAL_POINTS = 0.5  # in a campaign, beside a Strategic Hex's one
CITY_WORTH, CAPITAL_WORTH = 0.7, 4.0  # in ground steps; the second is a Major Country's


def _find_sites(board: Board, state: State) -> list[tuple[Site, NDArray[np.float64]]]:
    """The richest sites, each with its points by turn."""
    sites: dict[int, tuple[Site, NDArray[np.float64]]] = {}

    def add(hex_: int, points: float, turn: int) -> Site:
        site, by_turn = sites.setdefault(hex_, (Site(), np.zeros(MAX_TURNS + 1)))
        site.hex, site.country = hex_, NONE
        by_turn[: turn + 1] += abs(points)
        return site

    for goal in board.objectives[: board.num_objectives]:
        add(goal.target, goal.points, goal.turn)
    for hex_ in board.strategic.hexes[: board.strategic.count * board.political]:
        if not board.countries[state.areas[board.hexes[hex_].area].country].off_limits:
            add(hex_, 1, board.last_turn)
    for index, country in enumerate(board.countries[: board.num_areas * board.political]):
        is_minor = state.areas[index].country == index and not (country.major or country.off_limits)
        if is_minor and country.capital != NOWHERE and state.areas[index].status != Status.CONQUERED:
            add(country.capital, CAPITAL_POINTS, board.last_turn)
    for goal in board.conquests[: board.num_conquests]:
        capital = board.countries[goal.target].capital
        cities = [
            city
            for city in board.cities.hexes[: board.cities.count]
            if in_home_country(board, state, goal.target, city)
        ]
        shortcut = any(turn.orders[AXIS].case_yellow for turn in board.turns[: goal.turn + 1])
        for city in cities:
            share = (1 if city == capital else 1 / CASE_YELLOW_CITIES) if shortcut else 1 / len(cities)
            site = add(city, goal.points * share, goal.turn)
            site.country, site.needs_unit = goal.target, True
    return sorted(sites.values(), key=lambda pair: -pair[1][0])[:MAX_SITES]


def _write_geometry(board: Board, tables: FeatureTables) -> None:
    hexes = np.frombuffer(cast(Any, board.hexes), dtype_of(Hex))
    strides, sides = np.frombuffer(cast(Any, tables.strides), dtype_of(Strides)), hexes["sides"]
    overland = np.where(sides["route"] != Route.NONE, 1, np.maximum(hexes["cost"] // POINT, 1)[:, None])
    strides["to"], strides["cost"] = sides["to"], np.where(sides["kind"] == Hexside.SEA, IMPASSABLE, overland)
    strides["port"], strides["leaves_land"] = hexes["port"] != 0, ~hexes["land"] | (hexes["box"] != NOWHERE)
    centre = NUM_HEXES // 2 + len(GRID.columns) // 2
    for overlap, near in zip(tables.overlaps, rings()[centre], strict=False):
        for direction, way in enumerate(rings()[near][:DIRECTIONS]):
            overlap.ours |= (way == centre) << direction
            overlap.beside |= (GRID.distance(way, centre) == 1) << direction


def _prizes(board: Board, state: State) -> dict[int, float]:
    """A Minor Country's army goes with its Cities (16.1.1), and above all with its Capital (16.2.1)."""
    armies = Tally[int]()
    for printed in board.prints[: board.num_counters]:
        armies[printed.nation] += printed.faces[0].steps == 1
    prizes = {}
    for nation, country in enumerate(board.countries[: board.num_areas * board.political]):
        cities = [
            each for each in board.cities.hexes[: board.cities.count] if in_home_country(board, state, nation, each)
        ]
        for city in () if country.major else cities:
            prizes[city] = armies[nation] * (
                0.3 / min(len(cities), CASE_YELLOW_CITIES) + 0.3 * (city == country.capital)
            )
    return prizes


def _write_towns(board: Board, opening: State, tables: FeatureTables) -> None:
    hexes = np.frombuffer(cast(Any, board.hexes), dtype_of(Hex))
    sets = np.zeros((len(Outline), NUM_HEXES), np.bool_)
    sets[Outline.LAND], sets[Outline.CITIES] = hexes["land"][:NUM_HEXES], hexes["city"][:NUM_HEXES]
    sets[Outline.SITES, [site.hex for site in tables.sites[: tables.num_sites] if site.hex < NUM_HEXES]] = True
    outlines = np.frombuffer(cast(Any, tables.outlines), np.uint16).reshape(-1, CROSSING_SETS, CROSSING_ROWS)
    outlines[:, : len(Outline)] = tabulate(GRID, sets)
    tables.theatre_at.at[:] = np.array(tables.theatres)[hexes["area"]].tolist()

    majors = [
        each.capital for each in board.countries[: board.num_areas] if each.major and 0 <= each.capital < NUM_HEXES
    ]
    tables.num_capitals = min(len(majors), MAX_CAPITALS)
    tables.capitals[: tables.num_capitals] = majors[:MAX_CAPITALS]
    towns = np.flatnonzero(sets[Outline.CITIES] | sets[Outline.SITES]).tolist()
    tables.num_towns = len(towns)
    tables.town_at[:], prizes = [NONE] * len(tables.town_at), _prizes(board, opening)
    for number, hex_ in enumerate(towns):
        town, tables.town_at[hex_] = tables.towns[number], number
        town.hex, town.worth, town.prize = hex_, CAPITAL_WORTH if hex_ in majors else CITY_WORTH, prizes.get(hex_, 0)


def _write_calendar(pack: Pack, tables: FeatureTables) -> None:
    seasons = np.cumsum([turn.seasonal for turn in pack.charts.turns])
    tables.turns_a_year, tables.seasons[:] = len(seasons), np.resize(seasons, MAX_TURNS).tolist()


def make_tables(pack: Pack, names: Names, board: Board, opening: State, scratch: Scratch) -> FeatureTables:
    tables, field = FeatureTables(), Field()
    _write_geometry(board, tables)
    sites = _find_sites(board, opening)
    tables.num_sites, tables.largest = len(sites), (sites[0][1][0] if sites else 0) or 1
    tables.num_lanes = FEW_SITES if len(sites) <= FEW_SITES else MAX_SITES
    tables.theatres[1 : len(names.areas)] = [theatre_of(pack.map, area) for area in names.areas[1:]]
    tables.salt[:] = np.random.default_rng(0).integers(2**50, size=NUM_HEXES).tolist()
    for summary, card in zip(tables.cards, names.card_specs, strict=False):
        write_gist(summary, card)
    bearings = np.frombuffer(cast(Any, tables.bearings), dtype_of(Bearings))
    bearings["site"], bearings["distance"] = NONE, FAR
    for index, (site, by_turn) in enumerate(sites):
        for stakes, points in zip(tables.stakes, by_turn / tables.largest, strict=True):
            stakes.points[index] = points
        tables.sites[index] = site
        measure_from(board, opening, scratch, site.hex, field)
        bearings["site"][site.hex] = index
        bearings["distance"][:, index] = field.at[:]
    _write_towns(board, opening, tables)
    _write_calendar(pack, tables)
    write_identities(tables, names)
    listed = {site.hex for site in tables.sites[: tables.num_sites]}
    strategic = board.strategic.hexes[: board.strategic.count]
    tables.sites_decide = board.political and board.uses_vp_track and listed.issuperset(strategic)
    tables.berlin = NOWHERE if board.powers.germany == NONE else board.countries[board.powers.germany].capital
    closeness = (1 / (2 + bearings["distance"])).astype(np.float32)
    tables.pull[:] = (closeness @ tables.stakes[0].points[:]).tolist()

    for faction in range(NUM_FACTIONS):
        counters = opening.counters[: board.num_counters]
        armies = Tally(each.nation for each in counters if each.faction == faction and each.place < NUM_HEXES)
        capital = board.countries[armies.most_common(1)[0][0]].capital if armies else NOWHERE
        if board.political and board.powers.germany != NONE:  # on every front, home lies toward Berlin or away from it
            capital = board.countries[board.powers.germany].capital
        depth = tables.from_capital[faction]
        measure_from(board, opening, scratch, capital, depth)
        if board.political and faction != AXIS:
            depth.at[:] = [FAR - away for away in depth.at]

    for index, mean in enumerate(tables.yields):
        weather = Weather.CLEAR if index < NUM_COLUMNS else Weather.SNOW
        for outcome in board.columns[index % NUM_COLUMNS].outcomes:
            result = result_in(weather, outcome.result)
            mean.ad += (result == Result.AD) / 6
            mean.ex += (result == Result.EX) / 6
            mean.dr += (result > Result.EX) / 6
            mean.hexes += max(result - Result.EX, 0) / 6
            mean.attacker_losses += outcome.attacker_losses / 6
            mean.defender_losses += outcome.defender_losses / 6
    return tables
