"""Eight shifts of a long row of bits at once, in vector instructions. Sets of hexes take their steps with it."""

from collections.abc import Callable
from typing import Annotated, Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from tkenv.jit.records import I64, Record, array, record

NUM_SHIFTS = 4
_ALL = (1 << 64) - 1


@record
class Masks(Record):
    """For each shift, the bits of one word that count when it is upward, and when it is downward."""

    rising: Annotated[list[int], array(I64, NUM_SHIFTS)]
    falling: Annotated[list[int], array(I64, NUM_SHIFTS)]


def shift_plainly(masks: Masks, shifts: tuple[int, ...], below: int, here: int, above: int) -> int:
    """The bits of the middle one of three words that some shift, of 1 to 63 places, sets and its mask keeps."""
    row, found = (above & _ALL) << 128 | (here & _ALL) << 64 | below & _ALL, 0
    for shift, rising, falling in zip(shifts, masks.rising, masks.falling, strict=True):
        found |= row >> 64 - shift & rising | row >> 64 + shift & falling
    return found & _ALL


def _type_shift(typing_context: Any, masks: Any, shifts: Any, below: Any, here: Any, above: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind, index = ir.VectorType(ir.IntType(64), NUM_SHIFTS), ir.IntType(32)

        def vector(values: Any) -> Any:
            result = kind(None)
            for lane, value in enumerate(values):
                result = builder.insert_element(result, value, index(lane))
            return result

        by = vector(cgutils.unpack_tuple(builder, arguments[1]))
        rest, (low, middle, high) = builder.sub(kind(64), by), (vector([each] * NUM_SHIFTS) for each in arguments[2:])
        first = builder.bitcast(arguments[0], kind.as_pointer())
        rising, falling = (builder.load(builder.gep(first, [index(each)]), align=8) for each in range(2))
        found = builder.or_(
            builder.and_(builder.or_(builder.shl(middle, by), builder.lshr(low, rest)), rising),
            builder.and_(builder.or_(builder.lshr(middle, by), builder.shl(high, rest)), falling),
        )
        name = f"llvm.vector.reduce.or.v{NUM_SHIFTS}i64"
        union = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind.element, [kind]), name)
        return builder.call(union, [found])

    return types.int64(masks, types.UniTuple(types.int64, NUM_SHIFTS), *[types.int64] * 3), generate


shift_all_ways: Callable[..., int] = shift_plainly if numba.config.DISABLE_JIT else intrinsic(_type_shift)
