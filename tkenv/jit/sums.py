"""A sum of floats in vector instructions, whose order of additions is the same on every processor. For kernels only."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

SUM_LANES = 16


def add_lanes(builder: Any, vector: Any) -> Any:
    """Add the vector's halves until one number is left."""
    while (half := vector.type.count // 2) > 0:
        parts = (ir.VectorType(cgutils.int32_t, half)(list(range(start, start + half))) for start in (0, half))
        vector = builder.fadd(*(builder.shuffle_vector(vector, vector, part) for part in parts))
    return builder.extract_element(vector, cgutils.int32_t(0))


def _type_faded_sum(typing_context: Any, weights: Any, distances: Any, start: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def load(kind: Any, value: Any) -> Any:
            first = builder.gep(context.make_array(kind)(context, builder, value).data, [arguments[2]])
            vector = ir.VectorType(context.get_data_type(kind.dtype), SUM_LANES)
            return builder.load(builder.bitcast(first, vector.as_pointer()), align=1)

        terms = load(weights, arguments[0])
        away = builder.sitofp(load(distances, arguments[1]), terms.type)
        away = builder.fadd(away, terms.type([float(offset.literal_value)] * SUM_LANES))
        return add_lanes(builder, builder.fmul(terms, builder.fdiv(terms.type([1.0] * SUM_LANES), away)))

    return weights.dtype(weights, distances, start, offset), generate


if TYPE_CHECKING:

    def faded_sum(weights: Sequence[float], distances: Sequence[int], start: int, offset: int) -> float:
        """The sum of weight / (offset + distance) over SUM_LANES items from `start`. The offset is a literal."""

else:
    faded_sum = intrinsic(prefer_literal=True)(_type_faded_sum)
