"""What one side may not know (15)."""

from tkenv.engine.agenda import pop
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite, wipe
from tkenv.jit.records import NONE

from .board import Board
from .combat import clear_battle
from .numbering import AVAILABLE, EDGE, REINFORCEMENTS, TRACK, UNUSED, UTILIZED
from .pieces import LEVELS, is_shown, rebuild_index
from .state import Counter, Scratch, State
from .terms import Kind, Mode, Step
from .territory import side_of


@kernel
def _rank(counter: Counter) -> int:
    return (counter.place * LEVELS + counter.level) * 2 + counter.acted


@kernel
def _forget(board: Board, state: State, unit: int) -> None:
    counter = state.counters[unit]
    counter.reduced = counter.seen_reduced
    if counter.place == AVAILABLE or counter.place == UTILIZED:
        counter.place, counter.acted = counter.believed, False
    if counter.place == TRACK:
        counter.place, counter.due = REINFORCEMENTS, 0
    counter.veiled = not counter.seen


@kernel
def are_alike(board: Board, one: int, other: int) -> bool:
    """Whether the order of battle leaves two unseen counters free to be in each other's places."""
    a, b = board.prints[one], board.prints[other]
    return a.nation == b.nation and a.reinforcement == b.reinforcement


@kernel
def _hide_intentions(board: Board, state: State) -> None:
    """Back out of the other side's decision to where it had picked no counter."""
    frame = state.agenda.frames[state.agenda.depth - 1]
    step = frame.step
    if step == Step.CHOOSE_ATTACKERS:
        clear_battle(state)
        for unit in range(board.num_counters):
            state.counters[unit].fighting = False
    if step == Step.ASSAULT_FROM:
        state.counters[frame.unit].aim = EDGE
    in_the_air = step == Step.AIR_TARGET or step == Step.AIRLIFT_MISSION or step == Step.INTERCEPTION_TARGET
    on_the_move = Step.CHOOSE_UNIT <= step <= Step.ASSAULT_FROM
    if in_the_air or on_the_move or step == Step.PLACE_ARRIVAL or step == Step.CHOOSE_ATTACKERS:
        pop(state.agenda)
    frame = state.agenda.frames[state.agenda.depth - 1]
    if frame.step == Step.MOVE:
        frame.amount, frame.mode = 0, Mode.PLAIN
    if frame.step == Step.MOVE or frame.step == Step.DEPLOY or frame.step == Step.SEA_SUPPLY:
        frame.unit = NONE


@kernel
def conceal(board: Board, state: State, scratch: Scratch, side: int) -> None:
    """Counters that the side has seen are left as it last saw them. The rest are sorted among their like and veiled.

    So positions that differ only in secrets become the same bytes.
    """
    if not state.over and state.agenda.frames[state.agenda.depth - 1].faction != side:
        _hide_intentions(board, state)
    for unit in range(board.num_counters):
        counter = state.counters[unit]
        if side_of(board, state, unit) == 1 - side and counter.place != UNUSED:
            if not is_shown(board, state, unit) and not counter.veiled:
                _forget(board, state, unit)
            if board.prints[unit].kind == Kind.AIRLIFT:
                counter.load = 0
    for unit in range(board.num_counters):
        for other in range(unit + 1, board.num_counters if state.counters[unit].veiled else 0):
            one, two = state.counters[unit], state.counters[other]
            if two.veiled and are_alike(board, unit, other) and _rank(two) < _rank(one):
                overwrite(scratch.spare, one)
                overwrite(one, two)
                overwrite(two, scratch.spare)
    for nation in range(board.num_countries):
        if state.countries[nation].side != side:
            state.countries[nation].points = 0
    state.armies[1 - side].points = 0
    wipe(state.trail)
    rebuild_index(board, state)
