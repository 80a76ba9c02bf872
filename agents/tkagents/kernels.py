"""Compiled steps on a batch of decisions, and the decorator for those that allocate."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from tkagents.scorer import draw
from tkenv.jit import kernels
from tkenv.jit.code_cache import MachineCode
from tkenv.jit.fingerprints import fingerprint
from tkenv.jit.kernels import Doubles, Int64s, kernel

Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
Function = TypeVar("Function", bound=Callable[..., Any])

WIDTH_STEP = 32  # a scorer's width is a multiple of this


def compiled(function: Function) -> Function:
    """Compile a function that allocates or reorders sums, which the engine's `kernel` forbids, into the same cache."""
    dispatcher: Any = numba.njit(fastmath={"reassoc", "contract", "nsz"})(function)
    dispatcher._cache = MachineCode(function, lambda: fingerprint(dispatcher))
    return cast(Function, dispatcher)


def find_rows(actions: Ints, offsets: Ints, picks: Ints) -> Ints:
    """The row of each decision's pick, or -1."""
    rows = np.full(len(picks), -1, np.int64)
    _find_rows(np.array(actions, np.int64), np.array(offsets, np.int64), np.array(picks, np.int64), rows)
    return rows


@kernel
def _find_rows(actions: Int64s, offsets: Int64s, picks: Int64s, rows: Int64s) -> None:
    for game in range(len(picks)):
        for row in range(offsets[game], offsets[game + 1]):
            if actions[row] == picks[game]:
                rows[game] = row


@kernel
def _draw_each(
    logits: kernels.Floats, offsets: Int64s, temperature: float, dice: Doubles, chosen: Int64s, chances: kernels.Floats
) -> None:
    for game in range(len(dice)):
        start, end = offsets[game], offsets[game + 1]
        chosen[game] = start + (
            draw(logits[start:end], temperature, dice[game], chances[start:end]) if end > start else 0
        )


def choose(logits: Floats, offsets: Ints, temperature: float, dice: NDArray[np.float64]) -> tuple[Ints, Floats]:
    """Draw one row per decision from its softmax, given a uniform number for each; temperature 0 takes the best.

    Returns the rows, and the probability of every row.
    """
    chosen, chances = np.empty(len(dice), np.int64), np.empty(len(logits), np.float32)
    _draw_each(logits, np.asarray(offsets, np.int64), temperature, np.ascontiguousarray(dice), chosen, chances)
    return chosen, chances
