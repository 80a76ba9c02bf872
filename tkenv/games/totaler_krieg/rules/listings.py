"""Lists that the political steps often ask for. Each kernel fills a `HexList`, with hexes, areas or counters."""

from tkenv.core.kernels import Int32s, kernel
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import Board, HexList
from tkenv.games.totaler_krieg.rules.geography import has_enemy_piece
from tkenv.games.totaler_krieg.rules.state import State
from tkenv.games.totaler_krieg.rules.terms import NUM_FACTIONS


@kernel
def append(found: HexList, item: int, wanted: bool) -> None:
    if wanted:
        found.hexes[found.count] = item
        found.count += 1


@kernel
def list_minors(board: Board, state: State, status: int, faction: int, found: HexList) -> None:
    """The Minor Countries that exist and are in the scenario. `status` may be NONE, and `faction` NUM_FACTIONS: any."""
    found.count = 0
    for index in range(board.num_areas):
        area, country = state.areas[index], board.countries[index]
        fits = (status == NONE or area.status == status) and (faction == NUM_FACTIONS or area.faction == faction)
        append(found, index, fits and area.country == index and not (country.major or country.off_limits))


@kernel
def list_lands(board: Board, state: State, country: int, dependents: bool, found: HexList) -> None:
    found.count = 0
    for index in range(board.num_areas):
        append(found, index, state.areas[index].country == country and (dependents or not state.areas[index].dependent))


@kernel
def list_counters_at(board: Board, state: State, place: int, found: HexList) -> None:
    found.count = 0
    for unit in range(board.num_counters):
        append(found, unit, state.counters[unit].place == place)


@kernel
def list_vacant(state: State, faction: int, hexes: Int32s, found: HexList) -> None:
    """Those of the hexes that hold no ground unit, and nothing of an enemy's."""
    found.count = 0
    for hex_ in hexes:
        append(found, hex_, state.cells[hex_].first == NONE and not has_enemy_piece(state, faction, hex_))
