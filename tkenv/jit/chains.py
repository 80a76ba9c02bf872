"""Walking a stack of counters: `for unit in stack(state, place)` works in kernels and in Python alike."""

from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from tkenv.jit.records import NONE

_WORD = ir.IntType(64)


def stacks_linked_by(top: str, link: str) -> Callable[[Any, int], Iterator[int]]:
    """A game's `stack`. It starts at the field `top` of `state.cells[place]`, and follows `link` of `state.counters`.

    Both are `I16`. The link is read before a unit comes up, so a loop may take that unit out of the stack.
    """

    def stack(state: Any, place: int) -> Iterator[int]:
        unit = getattr(state.cells[place], top)
        while unit != NONE:
            following = getattr(state.counters[unit], link)
            yield unit
            unit = following

    def begin(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        state, walk = signature.args[0], context.make_helper(builder, signature.return_type)
        start = builder.bitcast(arguments[0], cgutils.voidptr_t)

        def column(array: str, field: str) -> tuple[Any, Any]:
            item = state.typeof(array).dtype
            if item.typeof(field) != types.int16:
                raise TypeError(f"{array}.{field} must be an I16")
            return builder.gep(start, [_WORD(state.offset(array) + item.offset(field))]), _WORD(item.size)

        place = context.cast(builder, arguments[1], signature.args[1], types.int64)
        walk.links, walk.stride = column("counters", link)
        walk.unit = cgutils.alloca_once_value(builder, _read(builder, *column("cells", top), place))
        return walk._getvalue()

    type_callable(stack)(lambda context: lambda state, place: _Walk())
    lower_builtin(stack, types.Record, types.Integer)(begin)
    return stack


class _Walk(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("stack", types.int64)


class _WalkModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        fields = [("links", types.voidptr), ("stride", types.int64), ("unit", types.EphemeralPointer(types.int64))]
        super().__init__(manager, kind, fields)


def _read(builder: Any, first: Any, stride: Any, index: Any) -> Any:
    address = builder.bitcast(builder.gep(first, [builder.mul(stride, index)]), ir.IntType(16).as_pointer())
    return builder.sext(builder.load(address), _WORD)


def _advance(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    walk = context.make_helper(builder, signature.args[0], arguments[0])
    unit = builder.load(walk.unit)
    result.set_valid(found := builder.icmp_signed("!=", unit, _WORD(NONE)))
    with builder.if_then(found):
        result.yield_(unit)
        builder.store(_read(builder, walk.links, walk.stride, unit), walk.unit)


register_model(_Walk)(_WalkModel)
lower_builtin("iternext", _Walk)(iternext_impl(RefType.UNTRACKED)(_advance))
