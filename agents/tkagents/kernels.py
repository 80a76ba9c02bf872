"""The compiled forward pass of the scorer, and the softmax over each decision's own legal actions."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from tkenv.core.kernels import cache_folder

Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
Function = TypeVar("Function", bound=Callable[..., Any])

TILE_ROWS, TILE_COLUMNS = 4, 32  # a scorer's width is a multiple of TILE_COLUMNS


def compiled(function: Function) -> Function:
    """Compile a function that allocates or reorders sums, which the engine's `kernel` forbids, into the same cache."""
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder(function.__module__))
    try:
        return cast(Function, numba.njit(cache=True, fastmath={"reassoc", "contract", "nsz"})(function))
    finally:
        numba.config.CACHE_DIR = usual


def _define_tile(_typing: Any, left: Any, right: Any, out: Any, column: Any) -> Any:
    """`out[:, columns] = left @ right[:, columns]` for one tile, which stays in vector registers throughout.

    The arrays are contiguous; `left` may have fewer than TILE_ROWS rows, and its last one then fills the tile. At
    the size of one decision this is four times as fast as BLAS, which spends its time repacking the weights.
    """

    def generate(context: Any, code: Any, signature: Any, args: Any) -> None:
        left, right, out = (context.make_array(signature.args[i])(context, code, args[i]) for i in range(3))
        (rows, depth), (_, width) = cgutils.unpack_tuple(code, left.shape), cgutils.unpack_tuple(code, right.shape)
        column, index, vector = args[3], rows.type, ir.VectorType(ir.FloatType(), TILE_COLUMNS)
        first_lane = ir.VectorType(ir.IntType(32), TILE_COLUMNS)(None)

        def at(array: Any, row: Any, stride: Any, offset: Any, kind: Any) -> Any:
            return code.bitcast(code.gep(array.data, [code.add(code.mul(row, stride), offset)]), kind.as_pointer())

        last = code.sub(rows, index(1))
        sources = [code.select(code.icmp_signed("<", index(i), rows), index(i), last) for i in range(TILE_ROWS)]
        sums = [cgutils.alloca_once_value(code, vector(None)) for _ in sources]
        with cgutils.for_range(code, depth) as loop:
            weights = code.load(at(right, loop.index, width, column, vector), align=4)
            for source, total in zip(sources, sums, strict=True):
                value = code.load(at(left, source, depth, loop.index, ir.FloatType()))
                lane = code.insert_element(vector(None), value, index(0))
                product = code.fmul(code.shuffle_vector(lane, lane, first_lane), weights, flags=["contract"])
                code.store(code.fadd(code.load(total), product, flags=["contract"]), total)
        for row, total in enumerate(sums):
            code.store(code.load(total), at(out, index(row), width, column, vector), align=4)

    return numba.void(left, right, out, numba.int64), generate


_tile = numba.extending.intrinsic(_define_tile)


@compiled
def score(
    features: Floats,
    states: Floats,
    offsets: Ints,
    kinds: Ints,
    policies: Ints,
    action_in: Floats,
    state_in: Floats,
    kind_in: Floats,
    hidden: Floats,
    hidden_bias: Floats,
    heads: Floats,
) -> Floats:
    """One logit per row of `features`, by the formula in `tkagents.network`."""
    width, zero = hidden.shape[1], np.float32(0)
    logits = np.empty(len(features), np.float32)
    context = np.empty((TILE_ROWS, width), np.float32)
    first, second = np.empty_like(context), np.empty_like(context)
    for game in range(len(kinds)):
        policy, kind = policies[game], kinds[game]
        first_weights, second_weights = action_in[policy], hidden[policy]
        bias, head = hidden_bias[policy], heads[policy, kind]
        for column in range(0, width, TILE_COLUMNS):
            _tile(states[game : game + 1], state_in[policy], context, column)
        for unit in range(width):
            context[0, unit] += kind_in[policy, kind, unit]
        for start in range(offsets[game], offsets[game + 1], TILE_ROWS):
            rows = min(TILE_ROWS, offsets[game + 1] - start)
            for column in range(0, width, TILE_COLUMNS):
                _tile(features[start : start + rows], first_weights, first, column)
            for row in range(rows):
                for unit in range(width):
                    total = first[row, unit] + context[0, unit]
                    first[row, unit] = total if total > zero else zero
            for column in range(0, width, TILE_COLUMNS):
                _tile(first, second_weights, second, column)
            for row in range(rows):
                logit = zero
                for unit in range(width):
                    total = second[row, unit] + bias[unit]
                    logit += (total if total > zero else zero) * head[unit]
                logits[start + row] = logit
    return logits


@compiled
def choose(logits: Floats, offsets: Ints, temperature: float, dice: NDArray[np.float64]) -> tuple[Ints, Floats]:
    """Draw one row per decision from its softmax, given a uniform number for each; temperature 0 takes the best.

    Returns the rows, and the probability of every row.
    """
    chosen = np.empty(len(dice), np.int64)
    chances = np.zeros(len(logits), np.float32)
    for game in range(len(dice)):
        start, end = offsets[game], offsets[game + 1]
        best = start
        for row in range(start, end):
            if logits[row] > logits[best]:
                best = row
        chosen[game] = best
        if temperature == 0:
            chances[best] = 1
            continue
        total = 0.0
        for row in range(start, end):
            chances[row] = np.exp(np.float32((logits[row] - logits[best]) / temperature))
            total += chances[row]
        left = dice[game]
        for row in range(start, end):
            chances[row] /= total
            if 0 <= left < chances[row]:
                chosen[game] = row
            left -= chances[row]
    return chosen, chances
