"""Kernels that loop over many games of any kind. `summary[:, slot]` says where each one stands."""

from collections.abc import Sequence

from tkenv.engine.actions import Choices, is_listed
from tkenv.jit.kernels import Int32s, Int32Table, Int64s, kernel
from tkenv.jit.memory import CACHE_LINE, prefetch
from tkenv.jit.records import NONE

TO_MOVE, DECISION_KIND, NUM_CHOICES, PENDING = range(4)  # the rows of the summary
DECISION, GAME_OVER, LOG_FULL, PYTHON_STEP, PLAYED = range(5)  # why a game's kernel stopped
NEEDS_PYTHON = -2  # in place of the faction to move


@kernel
def keep_choices(found: Choices, kept: Choices, summary: Int32Table, slot: int) -> None:
    kept.count = summary[NUM_CHOICES, slot] = found.count
    for position in range(found.count):
        kept.actions[position] = found.actions[position]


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
