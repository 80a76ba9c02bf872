"""Kernels that loop over many games."""

from collections.abc import Sequence

from tkenv.engine.actions import Choices
from tkenv.engine.summary import (
    DECISION,
    DECISION_KIND,
    GAME_OVER,
    LOG_FULL,
    NUM_CHOICES,
    PENDING,
    TO_MOVE,
    keep_choices,
)
from tkenv.games.totaler_krieg.fast.almanac import Almanac
from tkenv.games.totaler_krieg.fast.prefetching import prefetch_agenda, prefetch_cells, prefetch_counters
from tkenv.games.totaler_krieg.fast.routine import run_through_routine
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.state import Scratch, State
from tkenv.games.totaler_krieg.rules.terms import NUM_FACTIONS, Segment
from tkenv.games.totaler_krieg.rules.victory import score
from tkenv.jit.kernels import Floats, Int32s, Int32Table, Int64s, kernel
from tkenv.jit.records import NONE

_SEGMENTS = len(Segment)
NEEDS_PYTHON = -2  # in place of the faction to move


@kernel
def note_decision(board: Board, state: State, choices: Choices, summary: Int32Table, slot: int) -> None:
    frame = state.agenda.frames[state.agenda.depth - 1]
    summary[TO_MOVE, slot], summary[DECISION_KIND, slot] = board.seats[frame.faction], frame.step
    summary[NUM_CHOICES, slot] = choices.count


@kernel
def step_games(
    board: Board,
    almanac: Almanac,
    states: Sequence[State],
    legal: Sequence[Choices],
    summary: Int32Table,
    scratch: Scratch,
    which: Int64s,
    actions: Int64s,
) -> int:
    """Returns how many games have stopped at a step that is written in Python."""
    waiting = 0
    for index in range(len(which)):
        slot, action, status = which[index], actions[index], LOG_FULL
        state, choices, last = states[slot], legal[slot], len(which) - 1
        if index < last:
            prefetch_agenda(states[which[min(index + 3, last)]])
            prefetch_counters(states[which[min(index + 2, last)]], legal[which[min(index + 2, last)]])
            prefetch_cells(states[which[index + 1]], actions[index + 1])
        while status == LOG_FULL:
            scratch.log.count = 0
            status, action = run_through_routine(board, almanac, state, scratch, action), NONE
        keep_choices(scratch.choices, choices, summary, slot)
        if status == DECISION:
            note_decision(board, state, choices, summary, slot)
        else:
            summary[TO_MOVE, slot], summary[DECISION_KIND, slot] = NONE if status == GAME_OVER else NEEDS_PYTHON, NONE
            summary[PENDING, slot] = scratch.pending
            waiting += status != GAME_OVER
    return waiting


@kernel
def phase_of(state: State) -> int:
    return state.faction_turn * _SEGMENTS + state.segment


@kernel
def measure(
    board: Board,
    states: Sequence[State],
    which: Int64s,
    turns: Int32s,
    scores: Floats,
    steps: Int32Table,
    phases: Int32s,
    rolls: Int32s,
) -> None:
    for index in range(len(which)):
        state = states[which[index]]
        turns[index], scores[index] = state.faction_turn, score(board, state)
        phases[index], rolls[index] = phase_of(state), state.dice.rolls
        for faction in range(NUM_FACTIONS):
            steps[index, board.seats[faction]] += state.armies[faction].steps
