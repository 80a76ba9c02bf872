"""A compiled matrix product over chosen rows and columns, for matrices too small or too sparse to pay for BLAS."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils

from tkagents.kernels import Floats, Ints, compiled

TILE_ROWS, TILE_COLUMNS = 6, 16  # twelve AVX2 registers


def _define_tile(_typing: Any, out: Any, left: Any, right: Any, rows: Any, inner: Any, start: Any, column: Any) -> Any:
    """One tile of `add_product`, which stays in vector registers. Past the end of `rows`, the last one repeats."""

    def generate(context: Any, code: Any, signature: Any, args: Any) -> None:
        out, left, right, rows, inner = (
            context.make_array(signature.args[i])(context, code, args[i]) for i in range(5)
        )
        start, column = args[5:]
        index, number = start.type, ir.FloatType()
        vector, first_lane = ir.VectorType(number, TILE_COLUMNS), ir.VectorType(ir.IntType(32), TILE_COLUMNS)(None)

        def at(array: Any, row: Any, column: Any, kind: Any) -> Any:
            down, across = cgutils.unpack_tuple(code, array.strides)
            offset = code.add(code.mul(row, down), code.mul(column, across))
            first_byte = code.bitcast(array.data, ir.IntType(8).as_pointer())
            return code.bitcast(code.gep(first_byte, [offset]), kind.as_pointer())

        last, places = code.sub(rows.nitems, index(1)), [code.add(start, index(i)) for i in range(TILE_ROWS)]
        places = [code.select(code.icmp_signed("<", place, last), place, last) for place in places]
        own = [code.load(code.gep(rows.data, [place])) for place in places]
        sums = [cgutils.alloca_once_value(code, code.load(at(out, row, column, vector), align=4)) for row in own]
        with cgutils.for_range(code, inner.nitems) as loop:
            used = code.load(code.gep(inner.data, [loop.index]))
            factors = code.load(at(right, used, column, vector), align=4)
            for row, total in zip(own, sums, strict=True):
                lane = code.insert_element(vector(None), code.load(at(left, row, used, number)), index(0))
                product = code.fmul(code.shuffle_vector(lane, lane, first_lane), factors, flags=["contract"])
                code.store(code.fadd(code.load(total), product, flags=["contract"]), total)
        for row, total in zip(own, sums, strict=True):
            code.store(code.load(total), at(out, row, column, vector), align=4)

    return numba.void(out, left, right, rows, inner, numba.int64, numba.int64), generate


_tile = numba.extending.intrinsic(_define_tile)


@compiled
def add_product(out: Floats, left: Floats, right: Floats, rows: Ints, inner: Ints) -> None:
    """`out[rows] += left[rows][:, inner] @ right[inner]`.

    `left` may be transposed. The others are contiguous, and the width is a multiple of TILE_COLUMNS.
    """
    for start in range(0, len(rows), TILE_ROWS):
        for column in range(0, out.shape[1], TILE_COLUMNS):
            _tile(out, left, right, rows, inner, start, column)


def product(left: Floats, right: Floats) -> Floats:
    """`left @ right`, on one thread. NumPy would start one for each CPU, and stall whenever any of them is busy."""
    width = right.shape[1]
    padded = np.zeros((len(right), width + -width % TILE_COLUMNS), np.float32)
    padded[:, :width] = right
    out = np.zeros((len(left), padded.shape[1]), np.float32)
    add_product(out, left, padded, np.arange(len(left)), np.arange(len(right)))
    return np.ascontiguousarray(out[:, :width])
