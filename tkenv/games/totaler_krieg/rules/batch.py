"""Kernels that loop over many games. `summary[slot]` says where each one stands."""

from collections.abc import Sequence

from tkenv.core.actions import Choices, is_listed
from tkenv.core.kernels import Floats, Int32s, Int32Table, Int64s, kernel
from tkenv.core.memory import CACHE_LINE, prefetch
from tkenv.core.records import NONE
from tkenv.games.totaler_krieg.rules.board import Board
from tkenv.games.totaler_krieg.rules.machine import DECISION, GAME_OVER, LOG_FULL, run
from tkenv.games.totaler_krieg.rules.prefetching import prefetch_agenda, prefetch_cells, prefetch_counters
from tkenv.games.totaler_krieg.rules.state import State, Work
from tkenv.games.totaler_krieg.rules.terms import NUM_FACTIONS, Segment
from tkenv.games.totaler_krieg.rules.victory import score

TO_MOVE, DECISION_KIND, NUM_CHOICES, PENDING = range(4)  # the rows of the summary
_SEGMENTS = len(Segment)
NEEDS_PYTHON = -2  # in place of the faction to move


@kernel
def _prefetch_list(legal: Sequence[Choices], which: Int64s, index: int) -> None:
    later = legal[which[min(index + 8, len(which) - 1)]]
    prefetch(later, 0)
    prefetch(later, CACHE_LINE)


@kernel
def first_illegal(legal: Sequence[Choices], which: Int64s, actions: Int64s) -> int:
    for index in range(len(which)):
        _prefetch_list(legal, which, index)
        if not is_listed(legal[which[index]], actions[index]):
            return index
    return NONE


@kernel
def note_decision(board: Board, state: State, choices: Choices, summary: Int32Table, slot: int) -> None:
    frame = state.agenda.frames[state.agenda.depth - 1]
    summary[TO_MOVE, slot], summary[DECISION_KIND, slot] = board.seats[frame.faction], frame.step
    summary[NUM_CHOICES, slot] = choices.count


@kernel
def step_games(
    board: Board,
    states: Sequence[State],
    legal: Sequence[Choices],
    summary: Int32Table,
    work: Work,
    which: Int64s,
    actions: Int64s,
) -> int:
    """Returns how many games have stopped at a step that is written in Python."""
    waiting = 0
    for index in range(len(which)):
        slot, action, status = which[index], actions[index], LOG_FULL
        state, choices, last = states[slot], legal[slot], len(which) - 1
        prefetch_agenda(states[which[min(index + 3, last)]])
        prefetch_counters(states[which[min(index + 2, last)]], legal[which[min(index + 2, last)]])
        prefetch_cells(states[which[min(index + 1, last)]], actions[min(index + 1, last)])
        while status == LOG_FULL:
            work.log.count = 0
            status, action = run(board, state, work, action), NONE
        choices.count = summary[NUM_CHOICES, slot] = work.choices.count
        for position in range(choices.count):
            choices.actions[position] = work.choices.actions[position]
        if status == DECISION:
            note_decision(board, state, choices, summary, slot)
        else:
            summary[TO_MOVE, slot], summary[DECISION_KIND, slot] = NONE if status == GAME_OVER else NEEDS_PYTHON, NONE
            summary[PENDING, slot] = work.pending
            waiting += status != GAME_OVER
    return waiting


@kernel
def count_actions(summary: Int32Table, which: Int64s, offsets: Int64s, to_move: Int32s, kinds: Int32s) -> int:
    offsets[0] = 0
    for index, slot in enumerate(which):
        offsets[index + 1] = offsets[index] + summary[NUM_CHOICES, slot]
        to_move[index], kinds[index] = summary[TO_MOVE, slot], summary[DECISION_KIND, slot]
    return int(offsets[len(which)])


@kernel
def list_actions(legal: Sequence[Choices], which: Int64s, actions: Int32s) -> None:
    total = 0
    for index, slot in enumerate(which):
        _prefetch_list(legal, which, index)
        for position in range(legal[slot].count):
            actions[total] = legal[slot].actions[position]
            total += 1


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
