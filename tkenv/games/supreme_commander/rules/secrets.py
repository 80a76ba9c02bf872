"""The one secret besides the dice: which of a nation's face-down air or naval counters is which (9.2.1, 11.1)."""

from typing import Any

import numpy as np

from tkenv.engine.agenda import pop
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite
from tkenv.jit.records import NONE

from .bases import assign_base, find_base, front_of
from .board import Board, is_air
from .harbours import is_set_up_face_down
from .nations import side_of, side_of_faction
from .numbering import ALOFT, NOWHERE
from .pieces import is_hidden, reindex
from .state import Counter, Scratch, State
from .steps import add_spot, then_with
from .terms import Kind, Step

TRIES = 30


@kernel
def _rank(counter: Counter) -> int:
    marks = counter.asked + 2 * counter.leaving + 4 * counter.front + 16 * counter.site
    return (counter.place << 40) + (counter.aim << 26) + (counter.field << 12) + marks


@kernel
def swap(state: State, scratch: Scratch, one: int, other: int) -> None:
    overwrite(scratch.spare, state.counters[one])
    overwrite(state.counters[one], state.counters[other])
    overwrite(state.counters[other], scratch.spare)


@kernel
def _is_secret(board: Board, state: State, unit: int) -> bool:
    return is_hidden(board, state, unit) or is_set_up_face_down(board, state, unit)


@kernel
def veil(board: Board, state: State, scratch: Scratch, side: int) -> None:
    """Sort the enemy's face-down counters among their like, and back out of a decision that is about one."""
    frame = state.agenda.frames[max(0, state.agenda.depth - 1)]
    if side_of_faction(frame.faction) != side and frame.unit != NONE and _is_secret(board, state, frame.unit):
        step, faction, front = int(frame.step), int(frame.faction), front_of(state, frame.unit)
        pop(state.agenda)
        if step == Step.AIR_TARGET:  # the decision before it has left the agenda
            then_with(state, Step.COMMIT_AIR, faction, front, 0)
    veiled = scratch.spots
    veiled.count = 0
    for unit in range(board.num_counters):
        if board.prints[unit].kind >= Kind.FIGHTER and side_of(state, unit) != side:
            state.counters[unit].veiled, state.counters[unit].base = _is_secret(board, state, unit), NOWHERE
            if state.counters[unit].veiled:
                add_spot(scratch, unit)
    for first in range(veiled.count):
        for second in range(first + 1, veiled.count):
            unit, other = veiled.places[first], veiled.places[second]
            one, two = state.counters[unit], state.counters[other]
            if one.nation == two.nation and is_air(board, unit) == is_air(board, other) and _rank(two) < _rank(one):
                swap(state, scratch, unit, other)
    reindex(board, state)


def conceal(rules: Any, state: State, faction: int) -> None:
    veil(rules.board, state, rules.scratch, min(faction, 1))


@kernel
def find_bases(board: Board, state: State, scratch: Scratch) -> bool:
    """For the flights that a view has left without one. Returns whether all have one."""
    found = True
    reindex(board, state)
    for unit in members(state.planes):
        counter = state.counters[unit]
        counter.base = NOWHERE if counter.veiled else counter.base
    for unit in members(state.planes):
        counter = state.counters[unit]
        if counter.veiled and counter.place == ALOFT:
            found &= find_base(board, state, scratch, unit, counter.aim) != NONE
            assign_base(board, state, scratch, unit, counter.aim)
    return found


def determinize(rules: Any, state: State, seed: int) -> None:
    """Shuffle the veiled counters, until those in the air could have flown so far."""
    board, generator, groups = rules.board, np.random.default_rng(seed), dict[tuple[int, bool], list[int]]()
    for unit in (unit for unit in range(board.num_counters) if state.counters[unit].veiled):
        groups.setdefault((state.counters[unit].nation, is_air(board, unit)), []).append(unit)
    for _ in range(TRIES):
        for group in groups.values():
            for index in range(1, len(group)):
                if (other := int(generator.integers(index + 1))) != index:
                    swap(state, rules.scratch, group[index], group[other])
        if find_bases(board, state, rules.scratch):
            break
    for unit in (unit for group in groups.values() for unit in group):
        state.counters[unit].veiled = False
