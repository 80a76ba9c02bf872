"""Where a game's armies stood and bled, for the arena."""

from typing import Annotated, Any

from tkenv.engine.blunders import Blunders
from tkenv.engine.log import Log
from tkenv.engine.parts import History, Referee
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import I8, NONE, Record, array, record

from ..rules.board import Board
from ..rules.numbering import MAX_COUNTERS, NUM_HEXES, POOL
from ..rules.state import Scratch, State
from ..rules.terms import Cause
from . import blunders
from .blunders import Watch, read_cards, read_entry, steps_lost


@record
class _Notes(Record):
    factions: Annotated[list[int], array(I8, MAX_COUNTERS)]  # as last known: a conquered country's counters have none
    watch: Watch


def _begin(rules: Any, state: State, notes: _Notes) -> None:
    notes.factions[:] = [counter.faction for counter in state.counters]
    blunders.begin(rules.board, rules.unindexed, state, notes.watch)


@kernel
def _read_log(
    board: Board, state: State, log: Log, scratch: Scratch, history: History, notes: _Notes, chooser: int
) -> None:
    for index in range(log.count):
        entry = log.entries[index]
        read_entry(board, state, scratch, notes.watch, entry, chooser)
        fought = entry.kind == Cause.LOSS or entry.kind == Cause.OVERRUN
        if fought or entry.kind == Cause.OVERSTACKING or entry.kind == Cause.STRANDED:
            faction, place = state.counters[entry.unit].faction, entry.origin if entry.origin < POOL else entry.place
            faction = notes.factions[entry.unit] if faction == NONE else faction
            if faction != NONE and place < NUM_HEXES:
                history.maps[faction].losses[place] += steps_lost(board, entry)


@kernel
def _read_position(board: Board, state: State, history: History, notes: _Notes, ended: int) -> None:
    read_cards(state, notes.watch)
    for _ in range(ended):
        for unit in range(board.num_counters):
            if state.counters[unit].faction != NONE:
                notes.factions[unit] = state.counters[unit].faction
        for unit in members(state.in_play):
            counter = state.counters[unit]
            if counter.place < NUM_HEXES and counter.faction != NONE:
                history.maps[counter.faction].presence[counter.place] += counter.steps


def _counted(rules: Any, notes: _Notes, faction: int) -> Blunders:
    return blunders.counted(rules.board, rules.names, notes.watch, faction)


REFEREE = Referee(_Notes, _begin, _read_log, _read_position, _counted)
