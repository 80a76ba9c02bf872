"""The features of Totaler Krieg!, as the engine takes them."""

from collections.abc import Sequence
from typing import Any

from tkenv.engine.parts import Features
from tkenv.engine.regions import RegionLog
from tkenv.jit.kernels import Int32s, kernel
from tkenv.jit.memory import CACHE_LINE, prefetch
from tkenv.jit.records import NONE, RecordArray, dtype_of

from ..fast.prefetching import prefetch_agenda, prefetch_around
from ..fast.supply import begin_supply_cache, end_supply_cache
from ..grid import GRID
from ..rules.board import Board
from ..rules.state import Area, Counter, Scratch, State
from . import regions
from .context import DecisionContext, note_sites
from .decisions import write_decision
from .overview import write_overview
from .pieces import write_pieces
from .planes import PLANES
from .rows import SHAPING, Overview, Piece, Row
from .tables import FeatureTables
from .theatre_distances import TheatreDistances
from .threats import Spot, ThreatMaps

_AREA_BYTES, _COUNTER_BYTES, _SPOT_BYTES, _WAYS_BYTES = (
    dtype_of(cls).itemsize for cls in (Area, Counter, Spot, TheatreDistances)
)
_ROW = len(GRID.columns)


@kernel
def _prefetch(board: Board, tables: FeatureTables, state: State, threat_maps: ThreatMaps, later: State) -> None:
    """Start on the memory that a game's features will read: its counters, objectives and the mover's surroundings."""
    prefetch_agenda(later)
    frame = state.agenda.frames[max(state.agenda.depth - 1, 0)]
    threats = threat_maps.of[frame.faction]
    for index in range(tables.num_sites):
        prefetch(state.cells[tables.sites[index].hex], 0)
    for offset in range(0, board.num_areas * _AREA_BYTES, CACHE_LINE):
        prefetch(state.areas[0], offset)
    for offset in range(0, 0 if board.political else board.num_counters * _COUNTER_BYTES, CACHE_LINE):
        prefetch(state.counters[0], offset)
    for offset in range(0, 12 * CACHE_LINE, CACHE_LINE):
        prefetch(threats, offset)
    if frame.unit != NONE:
        place = state.counters[frame.unit].place
        prefetch_around(state, place, 4)
        for row in range(-3 * _ROW, 4 * _ROW, _ROW):
            for offset in (-CACHE_LINE // 2, CACHE_LINE // 2):
                prefetch(threats.spots[place], row * _SPOT_BYTES + offset)
                if board.political:
                    prefetch(threats.fronts.chart.ways[place], row * _WAYS_BYTES + offset)


@kernel
def _write(
    board: Board,
    tables: FeatureTables,
    state: State,
    threat_maps: ThreatMaps,
    scratch: Scratch,
    context: DecisionContext,
    actions: Int32s,
    rows: Sequence[Row],
    overview: Overview,
) -> None:
    note_sites(board, tables, state, context)
    begin_supply_cache(scratch)
    write_overview(board, tables, state, scratch, threat_maps, context, overview)
    if len(actions):
        threats = threat_maps.of[state.agenda.frames[state.agenda.depth - 1].faction]
        write_decision(board, tables, state, scratch, threats, context, actions, rows)
    end_supply_cache(scratch)


def _region_log(rules: Any, states: Any) -> RegionLog:
    games = rules.board, rules.tables, states, RecordArray(regions.Memory, len(states)).array, regions.RegionTotals()
    return RegionLog(regions.watch_games, games, regions.centres(), len(regions.REGION_FEATURE_NAMES), len(states))


FEATURES = Features(
    Row,
    Overview,
    _write,
    tables=FeatureTables,
    context=DecisionContext,
    memory=ThreatMaps,
    prefetch=_prefetch,
    shaping=SHAPING,
    piece=Piece,
    write_pieces=write_pieces,
    planes=PLANES,
    region_names=regions.REGION_FEATURE_NAMES,
    region_log=_region_log,
)
