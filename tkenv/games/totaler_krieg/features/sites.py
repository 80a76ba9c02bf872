"""Who holds the objectives, and what that is worth. A campaign works it out again only when it may have changed."""

from typing import Annotated

from tkenv.jit.kernels import kernel
from tkenv.jit.memory import keep_copy
from tkenv.jit.records import F32, I8, I16, NONE, Record, array, dtype_of, record

from ..rules.board import Board
from ..rules.displays import Displays
from ..rules.geography import controller, is_neutral, is_pac_hex
from ..rules.numbering import MAX_AREAS
from ..rules.state import Area, State
from ..rules.terms import AXIS
from ..rules.victory import score, strategic_value
from .tables import MAX_SITES, FeatureTables
from .theatres import NUM_THEATRES

_AREA_BYTES, _DISPLAY_BYTES = dtype_of(Area).itemsize, dtype_of(Displays).itemsize


@record
class Sites(Record):
    points: Annotated[list[float], array(F32, MAX_SITES)]  # weighted as `Row` describes
    held: Annotated[list[int], array(I8, MAX_SITES)]  # by the Axis
    points_open: F32
    score: F32
    strategic_value: I16
    balances: Annotated[list[float], array(F32, NUM_THEATRES)]  # points that the Axis holds, less the others
    # What they were worked out from
    clock: I16
    upheaval: I16
    garrisons: Annotated[list[int], array(I8, MAX_SITES + 1)]  # of each site, and then of Berlin
    displays: Displays
    areas: Annotated[list[Area], array(Area, MAX_AREAS)]


@kernel
def points_open(board: Board, tables: FeatureTables, state: State, index: int) -> float:
    site = tables.sites[index]
    settled = site.country != NONE and state.areas[site.country].fell != NONE
    if board.political:
        settled = is_neutral(board, state, site.hex) or (state.phasing == AXIS and is_pac_hex(board, state, site.hex))
    return 0.0 if settled else tables.stakes[state.turn].points[index]


@kernel
def axis_holds(board: Board, tables: FeatureTables, state: State, index: int) -> bool:
    site = tables.sites[index]
    return (state.cells[site.hex].ground_faction if site.needs_unit else controller(board, state, site.hex)) == AXIS


@kernel
def _garrison(board: Board, state: State, hex_: int) -> int:
    """A number for all in a hex that bears on who holds it."""
    cell = state.cells[hex_]
    marked = 2 + controller(board, state, hex_) if cell.rarities else 0
    return (cell.ground_faction + 1) + 4 * (cell.marker_faction + 1) + 16 * marked


@kernel
def _has_changed(board: Board, tables: FeatureTables, state: State, sites: Sites) -> bool:
    """Whether anything that the VP Track depends on differs from when this was last asked, of whatever game."""
    clock = 4 * state.turn + state.phasing + 2
    changed = (sites.clock != clock) | (sites.upheaval != state.upheaval)
    sites.clock, sites.upheaval = clock, state.upheaval
    for index in range(tables.num_sites + 1):
        garrison = _garrison(board, state, tables.sites[index].hex if index < tables.num_sites else tables.berlin)
        changed |= sites.garrisons[index] != garrison
        sites.garrisons[index] = garrison
    changed |= keep_copy(sites.displays, state.displays, _DISPLAY_BYTES)
    return changed | keep_copy(sites.areas[0], state.areas[0], board.num_areas * _AREA_BYTES)


@kernel
def review_sites(board: Board, tables: FeatureTables, state: State, sites: Sites) -> None:
    if tables.sites_decide and not _has_changed(board, tables, state, sites):
        return
    sites.points_open = 0
    for index in range(tables.num_sites):
        sites.points[index] = points_open(board, tables, state, index)
        sites.held[index] = axis_holds(board, tables, state, index)
    for index in range(tables.num_sites):
        sites.points_open += sites.points[index] * (1 - sites.held[index]) / 4
    for theatre in range(NUM_THEATRES):
        sites.balances[theatre] = 0
    for index in range(tables.num_sites * board.political):
        sites.balances[tables.theatre_at.at[tables.sites[index].hex]] += sites.points[index] * (
            2 * sites.held[index] - 1
        )
    sites.score = score(board, state)
    sites.strategic_value = strategic_value(board, state, False) if board.political else 0
