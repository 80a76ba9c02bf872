"""The score of many games turn by turn, where their armies stood and bled, and their blunders."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from tkenv.engine.actions import Choices
from tkenv.engine.log import Log
from tkenv.engine.ruleset import GameHistory
from tkenv.engine.summary import TO_MOVE
from tkenv.games.totaler_krieg import blunders
from tkenv.games.totaler_krieg.blunders import Watch, read_cards, read_entry, steps_lost
from tkenv.games.totaler_krieg.fast.almanac import Almanac
from tkenv.games.totaler_krieg.rules.batch import NEEDS_PYTHON, step_games
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.games.totaler_krieg.rules.terms import MAX_COUNTERS, MAX_TURNS, NUM_FACTIONS, NUM_HEXES, POOL, Cause
from tkenv.games.totaler_krieg.rules.victory import score
from tkenv.jit.bits import members
from tkenv.jit.kernels import Int32Table, Int64s, kernel
from tkenv.jit.records import F64, I8, I16, I32, NONE, Record, RecordArray, array, record

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg


@record
class _Maps(Record):
    presence: Annotated[list[int], array(I32, NUM_HEXES)]
    losses: Annotated[list[int], array(I32, NUM_HEXES)]


@record
class _History(Record):
    turns: I16  # that are over
    scores: Annotated[list[float], array(F64, MAX_TURNS)]
    maps: Annotated[list[_Maps], array(_Maps, NUM_FACTIONS)]
    factions: Annotated[list[int], array(I8, MAX_COUNTERS)]  # as last known: a conquered country's counters have none
    watch: Watch


@kernel
def _read_log(board: Board, state: State, log: Log, spare: Scratch, history: _History, chooser: int) -> None:
    for index in range(log.count):
        entry = log.entries[index]
        read_entry(board, state, spare, history.watch, entry, chooser)
        fought = entry.kind == Cause.LOSS or entry.kind == Cause.OVERRUN
        if fought or entry.kind == Cause.OVERSTACKING or entry.kind == Cause.STRANDED:
            faction, place = state.counters[entry.unit].faction, entry.origin if entry.origin < POOL else entry.place
            faction = history.factions[entry.unit] if faction == NONE else faction
            if faction != NONE and place < NUM_HEXES:
                history.maps[faction].losses[place] += steps_lost(board, entry)


@kernel
def _read_position(board: Board, state: State, history: _History) -> None:
    """Kernels do not stop between turns, so a turn's end is read at the first decision after it."""
    read_cards(state, history.watch)
    while board.first_turn + history.turns < state.turn + state.over:
        history.scores[history.turns] = score(board, state)
        history.turns += 1
        for unit in range(board.num_counters):
            if state.counters[unit].faction != NONE:
                history.factions[unit] = state.counters[unit].faction
        for unit in members(state.in_play):
            counter = state.counters[unit]
            if counter.place < NUM_HEXES and counter.faction != NONE:
                history.maps[counter.faction].presence[counter.place] += counter.steps


@kernel
def step_and_read(
    board: Board,
    almanac: Almanac,
    states: Sequence[State],
    legal: Sequence[Choices],
    summary: Int32Table,
    scratch: Scratch,
    which: Int64s,
    actions: Int64s,
    histories: Sequence[_History],
    spare: Scratch,
) -> int:
    """As `step_games`, but a game at a time, since each game's log overwrites the last one's."""
    waiting = 0
    for index in range(len(which)):
        slot, end = which[index], index + 1
        state = states[slot]
        chooser = NONE if actions[index] == NONE else state.agenda.frames[state.agenda.depth - 1].faction
        waiting += step_games(board, almanac, states, legal, summary, scratch, which[index:end], actions[index:end])
        _read_log(board, state, scratch.log, spare, histories[slot], chooser)
        if summary[TO_MOVE, slot] != NEEDS_PYTHON:
            _read_position(board, state, histories[slot])
    return waiting


class HistoryRecorder:
    def __init__(self, rules: "TotalerKrieg", states: RecordArray[State]) -> None:
        self._rules, self._states = rules, states
        self._histories, self._scratch = RecordArray(_History, len(states.raw)), Scratch()
        self.arguments = self._histories.array, self._scratch  # the last of `step_and_read`
        self._histories.array["factions"] = states.array["counters"]["faction"]
        set_up = rules.opening(0)
        for slot in range(len(states.raw)):
            blunders.begin(rules.board, set_up, states[slot], self._histories[slot].watch)
            _read_position(rules.board, states[slot], self._histories[slot])

    def read_tasks(self, slot: int, log: Log, at_decision: bool) -> None:
        """After steps that are written in Python."""
        board, state, history = self._rules.board, self._states[slot], self._histories[slot]
        _read_log(board, state, log, self._scratch, history, NONE)
        if at_decision:
            _read_position(board, state, history)

    def history(self, slot: int) -> GameHistory:
        board, names, history = self._rules.board, self._rules.names, self._histories[slot]
        factions = [faction for faction in range(NUM_FACTIONS) if board.plays[faction]]

        def named(steps: list[int]) -> dict[str, int]:
            return {names.places[hex_]: count for hex_, count in enumerate(steps[:]) if count > 0}

        return GameHistory(
            tuple(history.scores[: history.turns]),
            tuple(named(history.maps[faction].presence) for faction in factions),
            tuple(named(history.maps[faction].losses) for faction in factions),
            tuple(blunders.counted(board, names, history.watch, faction) for faction in factions),
        )
