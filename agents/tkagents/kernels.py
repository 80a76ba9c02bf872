"""The compiled forward pass of the scorer, and the softmax over each decision's own legal actions."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.typing import NDArray

from tkenv.core.code_cache import MachineCode
from tkenv.core.fingerprints import fingerprint

Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
Function = TypeVar("Function", bound=Callable[..., Any])

TILE_ROWS, TILE_COLUMNS = 4, 16  # eight AVX2 registers
WIDTH_STEP = 32  # a scorer's width is a multiple of this


def compiled(function: Function) -> Function:
    """Compile a function that allocates or reorders sums, which the engine's `kernel` forbids, into the same cache."""
    dispatcher: Any = numba.njit(fastmath={"reassoc", "contract", "nsz"})(function)
    dispatcher._cache = MachineCode(function, lambda: fingerprint(dispatcher))
    return cast(Function, dispatcher)


def _define_tile(_typing: Any, left: Any, right: Any, out: Any, column: Any, inputs: Any) -> Any:
    """`out[:, columns] = left[:, inputs] @ right[inputs, columns]` for one tile, which stays in vector registers.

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
        inputs = context.make_array(signature.args[4])(context, code, args[4])
        with cgutils.for_range(code, inputs.nitems) as loop:
            used = code.load(code.gep(inputs.data, [loop.index]))
            weights = code.load(at(right, used, width, column, vector), align=4)
            for source, total in zip(sources, sums, strict=True):
                value = code.load(at(left, source, depth, used, ir.FloatType()))
                lane = code.insert_element(vector(None), value, index(0))
                product = code.fmul(code.shuffle_vector(lane, lane, first_lane), weights, flags=["contract"])
                code.store(code.fadd(code.load(total), product, flags=["contract"]), total)
        for row, total in enumerate(sums):
            code.store(code.load(total), at(out, index(row), width, column, vector), align=4)

    return numba.void(left, right, out, numba.int64, inputs), generate


_tile = numba.extending.intrinsic(_define_tile)


@compiled
def _sort_columns(rows: Floats, varies: NDArray[np.int32], varying: Ints, shared: Ints) -> tuple[int, int]:
    """List the columns that differ between the rows, and those that are the same but not zero. Returns how many."""
    varies[:] = 0
    for row in range(1, len(rows)):
        for column in range(len(varies)):
            varies[column] |= np.int32(rows[row, column] != rows[0, column])
    num_varying = num_shared = 0
    for column in range(len(varies)):
        varying[num_varying] = shared[num_shared] = column
        num_varying += varies[column]
        num_shared += (varies[column] == 0) & (rows[0, column] != 0)
    return num_varying, num_shared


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
    """One logit per row of `features`, by the formula in `tkagents.network`.

    Most columns are the same in all the rows of a decision, and are multiplied only once.
    """
    width, zero = hidden.shape[1], np.float32(0)
    logits = np.zeros(len(features), np.float32)
    context = np.empty((TILE_ROWS, width), np.float32)
    first, second = np.empty_like(context), np.empty_like(context)
    units, all_states = np.arange(width), np.arange(states.shape[1])
    varies = np.empty(features.shape[1], np.int32)
    varying, shared = np.empty(len(varies) + 1, np.int64), np.empty(len(varies) + 1, np.int64)
    for game in range(len(kinds)):
        policy, kind, own = policies[game], kinds[game], features[offsets[game] : offsets[game + 1]]
        if len(own) == 0 or policy < 0:
            continue
        first_weights, second_weights = action_in[policy], hidden[policy]
        bias, head = hidden_bias[policy], heads[policy, kind]
        num_varying, num_shared = _sort_columns(own, varies, varying, shared)
        inputs, constants = varying[:num_varying], shared[:num_shared]
        for column in range(0, width, TILE_COLUMNS):
            _tile(states[game : game + 1], state_in[policy], context, column, all_states)
            _tile(own[:1], first_weights, first, column, constants)
        for unit in range(width):
            context[0, unit] += first[0, unit] + kind_in[policy, kind, unit]
        for start in range(0, len(own), TILE_ROWS):
            tile = own[start : start + TILE_ROWS]
            for column in range(0, width, TILE_COLUMNS):
                _tile(tile, first_weights, first, column, inputs)
            for row in range(len(tile)):
                for unit in range(width):
                    total = first[row, unit] + context[0, unit]
                    first[row, unit] = total if total > zero else zero
            for column in range(0, width, TILE_COLUMNS):
                _tile(first, second_weights, second, column, units)
            for row in range(len(tile)):
                logit = zero
                for unit in range(width):
                    total = second[row, unit] + bias[unit]
                    logit += (total if total > zero else zero) * head[unit]
                logits[offsets[game] + start + row] = logit
    return logits


@compiled
def find_rows(actions: Ints, offsets: Ints, picks: Ints) -> Ints:
    """The row of each decision's pick, or -1."""
    rows = np.full(len(picks), -1)
    for game in range(len(picks)):
        for row in range(offsets[game], offsets[game + 1]):
            if actions[row] == picks[game]:
                rows[game] = row
    return rows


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
