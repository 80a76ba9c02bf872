"""LANES floats as one value, kept in whatever vector registers the processor has. For kernels only."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from tkenv.jit.kernels import Floats
from tkenv.jit.sums import add_lanes

LANES = 64  # eight registers of AVX2: enough independent sums to keep its multipliers busy


class _LanesType(types.Type):  # type: ignore[misc]
    pass


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _vector(ir.FloatType()))


register_model(_LanesType)(_LanesModel)


class Lanes:
    _numba_type_ = _LanesType("lanes")


def _vector(element: Any) -> Any:
    return ir.VectorType(element, LANES)


def _splat(code: Any, value: Any) -> Any:
    first = code.insert_element(_vector(value.type)(None), value, cgutils.int32_t(0))
    return code.shuffle_vector(first, first, _vector(cgutils.int32_t)(None))


def _address(code: Any, floats: Any, start: Any) -> Any:
    return code.bitcast(code.gep(floats, [start]), _vector(ir.FloatType()).as_pointer())


def _load(code: Any, floats: Any, start: Any) -> Any:
    return code.load(_address(code, floats, start), align=4)


def _load_some(code: Any, floats: Any, start: Any, count: Any) -> Any:
    numbers, zeros = _vector(cgutils.int32_t)(list(range(LANES))), _vector(ir.FloatType())(None)
    wanted = code.icmp_signed("<", numbers, _splat(code, code.trunc(count, cgutils.int32_t)))
    arguments = _address(code, floats, start), cgutils.int32_t(4), wanted, zeros
    kind = ir.FunctionType(zeros.type, [each.type for each in arguments])
    return code.call(cgutils.get_or_insert_function(code.module, kind, f"llvm.masked.load.v{LANES}f32.p0"), arguments)


def _store(code: Any, floats: Any, start: Any, lanes: Any) -> Any:
    code.store(lanes, _address(code, floats, start), align=4)


def _add_scaled(code: Any, total: Any, lanes: Any, factor: Any) -> Any:
    return code.fadd(total, code.fmul(lanes, _splat(code, factor), flags=["contract"]), flags=["contract"])


def _rectify(code: Any, lanes: Any) -> Any:
    return code.select(code.fcmp_ordered(">", lanes, lanes.type(None)), lanes, lanes.type(None))


def _dot(code: Any, one: Any, other: Any) -> Any:
    return add_lanes(code, code.fmul(one, other))


def _differing(code: Any, one: Any, other: Any) -> Any:
    return code.bitcast(code.fcmp_unordered("!=", one, other), ir.IntType(LANES))


def _nonzero(code: Any, lanes: Any) -> Any:
    return _differing(code, lanes, lanes.type(None))


def _operation(build: Callable[..., Any], result: Any) -> Any:
    """`build` gets an array as the address of its items, an integer as 64 bits and any float as 32."""

    def lower(context: Any, code: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            return context.make_array(kind)(context, code, value).data
        if isinstance(kind, types.Number):
            return context.cast(code, value, kind, types.int64 if isinstance(kind, types.Integer) else types.float32)
        return value

    def define(typing_context: Any, *kinds: Any) -> Any:
        def generate(context: Any, code: Any, signature: Any, packed: Any) -> Any:
            values = cgutils.unpack_tuple(code, packed[0])
            built = build(code, *(lower(context, code, *pair) for pair in zip(kinds, values, strict=True)))
            return context.get_dummy_value() if result is types.void else built

        return result(types.StarArgTuple.from_types(kinds)), generate

    return intrinsic(define)


if TYPE_CHECKING:

    def load(floats: Floats, start: int) -> Lanes: ...
    def load_some(floats: Floats, start: int, count: int) -> Lanes:
        """The lanes from `count` on are zero, and their memory is not read."""

    def store(floats: Floats, start: int, lanes: Lanes) -> None: ...
    def add_scaled(total: Lanes, lanes: Lanes, factor: float) -> Lanes: ...
    def rectify(lanes: Lanes) -> Lanes: ...
    def dot(one: Lanes, other: Lanes) -> float: ...
    def differing(one: Lanes, other: Lanes) -> int:
        """One bit for each lane."""

    def nonzero(lanes: Lanes) -> int:
        """One bit for each lane."""

else:
    load, load_some, add_scaled, rectify = (
        _operation(build, Lanes._numba_type_) for build in (_load, _load_some, _add_scaled, _rectify)
    )
    store, dot = _operation(_store, types.void), _operation(_dot, types.float32)
    differing, nonzero = _operation(_differing, types.int64), _operation(_nonzero, types.int64)
