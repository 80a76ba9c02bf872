"""The compiled forward pass of the scorer, by the formula in `tkagents.network`, and the draw from its softmax.

It multiplies only what it must. Most columns are the same in all the rows of a decision, and are taken once. Most of
the others are zero in any one row, and so are most units of the first layer.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from tkagents.lanes import LANES, Lanes, add_scaled, differing, dot, load, load_some, nonzero, rectify, store
from tkenv.jit.bits import lowest_bit
from tkenv.jit.columns import IDENTITIES
from tkenv.jit.kernels import Floats, FloatTable, Int64s, kernel
from tkenv.jit.memory import CACHE_LINE
from tkenv.jit.records import F32, I64, Record, array, record

MAX_WIDTH, MAX_COLUMNS = 1024, 2048
TILE = 16  # rows that go through a layer together, while its weights are in the nearest cache


@record
class Shape(Record):
    """Where a policy's weights lie in one array, as rows of `width` floats. Those for action features come first."""

    width: I64  # a multiple of LANES
    size: I64  # of one policy
    state_in: I64
    kind_in: I64
    hidden: I64
    hidden_bias: I64
    heads: I64
    identity_in: I64
    first_identity: I64  # these two are columns of the features
    identities_end: I64
    leanings: I64  # where they follow the last policy, by policy, kind and column
    kinds: I64
    leaned: I64  # the number of those columns, which is 0 without leanings


@record
class Scratch(Record):
    varying: Annotated[list[int], array(I64, MAX_COLUMNS // LANES)]  # one bit for each column that differs between rows
    active: Annotated[list[int], array(I64, TILE * MAX_WIDTH // LANES)]  # one for each unit of `first`
    shared: Annotated[NDArray[np.float32], array(F32, MAX_WIDTH)]  # the part of the first layer that all rows share
    first: Annotated[NDArray[np.float32], array(F32, TILE * MAX_WIDTH)]


def aligned(size: int) -> NDArray[np.float32]:
    """Zeros that start on a cache line."""
    block = np.zeros(size + CACHE_LINE, np.float32)
    return block[-block.ctypes.data % CACHE_LINE // block.itemsize :][:size]


def pack(
    parts: Sequence[NDArray[np.float32]], identities: range, leanings: NDArray[np.float32]
) -> tuple[Shape, NDArray[np.float32]]:
    """`parts` are [policy, row, unit], in the order of `Shape`. Units are added, with no weight, to fill the lanes."""
    rows, shape = np.concatenate(parts, axis=1), Shape()
    shape.width = -(-rows.shape[2] // LANES) * LANES
    ends = (np.cumsum([part.shape[1] for part in parts]) * shape.width).tolist()
    shape.state_in, shape.kind_in, shape.hidden, shape.hidden_bias, shape.heads, shape.identity_in, shape.size = ends
    shape.first_identity, shape.identities_end = identities.start, identities.stop
    shape.leanings, (_, shape.kinds, shape.leaned) = len(rows) * shape.size, leanings.shape
    weights = aligned(shape.leanings + leanings.size)
    weights[: shape.leanings].reshape(len(rows), -1, shape.width)[..., : rows.shape[2]] = rows
    weights[shape.leanings :] = leanings.ravel()
    return shape, weights


@kernel
def _add_rows(total: Lanes, weights: Floats, start: int, width: int, inputs: Floats, first: int, bits: int) -> Lanes:
    """For each bit n, add `inputs[first + n]` times the n-th row of weights from `start`."""
    while bits:
        bit = lowest_bit(bits)
        bits &= bits - 1
        total = add_scaled(total, load(weights, start + bit * width), inputs[first + bit])
    return total


@kernel
def _find_varying(scratch: Scratch, rows: FloatTable) -> None:
    columns = rows.shape[1]
    for column in range(0, columns, LANES):
        pattern, varying = load_some(rows[0], column, columns - column), 0
        for row in range(1, len(rows)):
            varying |= differing(load_some(rows[row], column, columns - column), pattern)
        scratch.varying[column // LANES] = varying


@kernel
def _write_shared(shape: Shape, weights: Floats, row: Floats, state: Floats, kind: int, scratch: Scratch) -> None:
    width = shape.width
    for unit in range(0, width, LANES):
        total = load(weights, shape.kind_in + kind * width + unit)
        for column in range(0, len(state), LANES):
            bits = nonzero(load_some(state, column, len(state) - column))
            total = _add_rows(total, weights, shape.state_in + column * width + unit, width, state, column, bits)
        for column in range(0, len(row), LANES):
            bits = nonzero(load_some(row, column, len(row) - column)) & ~scratch.varying[column // LANES]
            total = _add_rows(total, weights, column * width + unit, width, row, column, bits)
        store(scratch.shared, unit, total)


@kernel
def _write_first_layer(shape: Shape, weights: Floats, rows: FloatTable, scratch: Scratch) -> None:
    width, columns = shape.width, rows.shape[1]
    for unit in range(0, width, LANES):
        for index in range(len(rows)):
            row, total = rows[index], load(scratch.shared, unit)
            for column in range(0, columns, LANES):
                bits = nonzero(load_some(row, column, columns - column)) & scratch.varying[column // LANES]
                total = _add_rows(total, weights, column * width + unit, width, row, column, bits)
            for column in range(shape.first_identity, shape.identities_end):
                if row[column] != 0:
                    number = int(row[column] * IDENTITIES) & IDENTITIES - 1
                    total = add_scaled(total, load(weights, shape.identity_in + number * width + unit), 1.0)
            store(scratch.first, index * width + unit, rectify(total))
            scratch.active[(index * width + unit) // LANES] = nonzero(rectify(total))


@kernel
def _write_logits(shape: Shape, weights: Floats, kind: int, scratch: Scratch, logits: Floats) -> None:
    width = shape.width
    for index in range(len(logits)):
        logit = np.float32(0)
        for unit in range(0, width, LANES):
            total = load(weights, shape.hidden_bias + unit)
            for source in range(0, width, LANES):
                start, first = shape.hidden + source * width + unit, index * width + source
                total = _add_rows(total, weights, start, width, scratch.first[:], first, scratch.active[first // LANES])
            logit += dot(rectify(total), load(weights, shape.heads + kind * width + unit))
        logits[index] = logit


@kernel
def _add_leanings(leanings: Floats, rows: FloatTable, logits: Floats) -> None:
    for column in range(0, len(leanings), LANES):
        weights = load_some(leanings, column, len(leanings) - column)
        for index in range(len(rows) if nonzero(weights) else 0):
            logits[index] += dot(weights, load_some(rows[index], column, len(leanings) - column))


@kernel
def score_rows(
    shape: Shape,
    policies: Floats,
    policy: int,
    rows: FloatTable,
    state: Floats,
    kind: int,
    scratch: Scratch,
    logits: Floats,
) -> None:
    """One decision's logits."""
    weights = policies[policy * shape.size :]
    _find_varying(scratch, rows)
    _write_shared(shape, weights, rows[0], state, kind, scratch)
    for start in range(0, len(rows), TILE):
        stop = min(start + TILE, len(rows))
        _write_first_layer(shape, weights, rows[start:stop], scratch)
        _write_logits(shape, weights, kind, scratch, logits[start:stop])
    first = shape.leanings + (policy * shape.kinds + kind) * shape.leaned
    _add_leanings(policies[first : first + shape.leaned], rows, logits)


@kernel
def score_batch(
    shape: Shape,
    weights: Floats,
    policies: Int64s,
    features: FloatTable,
    states: FloatTable,
    offsets: Int64s,
    kinds: Int64s,
    scratch: Scratch,
    logits: Floats,
) -> None:
    """A decision whose policy is negative is skipped."""
    for game in range(len(kinds)):
        start, stop = offsets[game], offsets[game + 1]
        if stop > start and policies[game] >= 0:
            rows = features[start:stop]
            score_rows(shape, weights, policies[game], rows, states[game], kinds[game], scratch, logits[start:stop])


@kernel
def draw(logits: Floats, temperature: float, die: float, chances: Floats) -> int:
    """A row from the softmax, given a uniform number, and every row's chance. Temperature 0 takes the best."""
    best = 0
    for row in range(len(logits)):
        chances[row] = 0
        if logits[row] > logits[best]:
            best = row
    if temperature == 0:
        chances[best] = 1
        return best
    total, chosen = 0.0, best
    for row in range(len(logits)):
        chances[row] = np.exp(np.float32((logits[row] - logits[best]) / temperature))
        total += chances[row]
    for row in range(len(logits)):
        chances[row] /= total
        if 0 <= die < chances[row]:
            chosen = row
        die -= chances[row]
    return chosen
