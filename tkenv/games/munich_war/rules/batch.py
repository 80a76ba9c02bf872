"""Kernels that loop over many games."""

from collections.abc import Sequence

from tkenv.engine.actions import Choices
from tkenv.engine.summary import DECISION_KIND, LOG_FULL, TO_MOVE, keep_choices
from tkenv.games.munich_war.rules.board import Board
from tkenv.games.munich_war.rules.machine import run
from tkenv.games.munich_war.rules.pieces import is_land, steps_of
from tkenv.games.munich_war.rules.sequence import faction_turn, phase_of
from tkenv.games.munich_war.rules.state import Scratch, State
from tkenv.games.munich_war.rules.terms import ASIDE, EAST
from tkenv.games.munich_war.rules.territory import serves, side_of
from tkenv.games.munich_war.rules.victory import score
from tkenv.jit.kernels import Floats, Int32s, Int32Table, Int64s, kernel
from tkenv.jit.records import NONE


@kernel
def step_games(
    board: Board,
    states: Sequence[State],
    legal: Sequence[Choices],
    summary: Int32Table,
    scratch: Scratch,
    which: Int64s,
    actions: Int64s,
) -> None:
    for index, slot in enumerate(which):
        state, action, status = states[slot], actions[index], LOG_FULL
        while status == LOG_FULL:
            scratch.log.count = 0
            status, action = run(board, state, scratch, action), NONE
        keep_choices(scratch.choices, legal[slot], summary, slot)
        frame = state.agenda.frames[state.agenda.depth - 1]
        summary[TO_MOVE, slot] = NONE if state.over else frame.faction
        summary[DECISION_KIND, slot] = NONE if state.over else frame.step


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
    for index, slot in enumerate(which):
        state = states[slot]
        turns[index], scores[index] = faction_turn(state), score(board, state)
        phases[index], rolls[index] = phase_of(state), state.dice.rolls
        for unit in range(board.num_counters):
            place, side = state.counters[unit].place, side_of(board, state, unit)
            if (place <= EAST or place == ASIDE) and is_land(board, unit) and serves(board, state, unit, side):
                steps[index, side] += steps_of(board, state, unit)
