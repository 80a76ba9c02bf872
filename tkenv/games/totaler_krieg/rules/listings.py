"""Lists that the political steps often ask for. Each kernel fills a `HexList`, with hexes, areas or counters."""

from tkenv.jit.bits import members
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.records import NONE

from .board import Board, HexList
from .geography import has_enemy_piece
from .numbering import NUM_FACTIONS, NUM_HEXES, TURN_TRACK
from .state import State
from .terms import Kind, Status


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
def list_pieces(board: Board, state: State, faction: int, kinds: int, first: int, last: int, found: HexList) -> None:
    """The faction's counters in the places from `first` to `last`, whose Kind is among the bits of `kinds`."""
    found.count = 0
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        fits = (counter.faction == faction or faction == NUM_FACTIONS) and kinds >> counter.kind & 1 != 0
        append(found, unit, fits and first <= counter.place <= last)


@kernel
def list_ground_units(board: Board, state: State, faction: int, found: HexList) -> None:
    """The faction's that are in hexes."""
    found.count = 0
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        append(found, unit, counter.faction == faction and counter.steps > 0 and counter.place < NUM_HEXES)


@kernel
def list_due(board: Board, state: State, found: HexList) -> None:
    """The markers in this turn's box of the Turn Track (7.2)."""
    found.count = 0
    for unit in range(board.num_counters):
        append(found, unit, state.counters[unit].place == TURN_TRACK and state.counters[unit].due <= 0)


@kernel
def list_delayed(board: Board, state: State, faction: int, found: HexList) -> None:
    """The faction's units on the Turn Track that are not due in the very next turn (15.11)."""
    found.count = 0
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        is_unit = counter.steps > 0 or Kind.AIR <= counter.kind <= Kind.SUB_FLEET
        append(found, unit, is_unit and counter.faction == faction and counter.place == TURN_TRACK and counter.due > 1)


@kernel
def list_affordable(board: Board, state: State, faction: int, minor: bool, colonial: bool, found: HexList) -> None:
    """The units in a Force Pool that one Minor Country step buys, or one colonial step (1.3.3)."""
    found.count = 0
    for unit in members(state.armies[faction].pooled):
        counter, printed = state.counters[unit], board.prints[unit]
        area = state.areas[printed.nation]
        fits = (minor and not board.countries[printed.nation].major) or (colonial and printed.colonial)
        buildable = (counter.kind == Kind.INFANTRY or counter.kind == Kind.ARMOR) and not printed.garrison
        active = printed.nation > 0 and area.country == printed.nation and area.status == Status.ACTIVE
        append(found, unit, fits and buildable and active and counter.steps == 1 and printed.price <= 1)


@kernel
def list_vacant(state: State, faction: int, hexes: Int32s, found: HexList) -> None:
    """Those of the hexes that hold no ground unit, and nothing of an enemy's."""
    found.count = 0
    for hex_ in hexes:
        append(found, hex_, state.cells[hex_].first == NONE and not has_enemy_piece(state, faction, hex_))
