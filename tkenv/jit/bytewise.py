"""Operations on all the bytes of a small record at once, in vector instructions. For kernels only."""

from typing import TYPE_CHECKING, Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic


def _keep(comparison: str, target: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointers = [builder.bitcast(each, ir.VectorType(ir.IntType(8), target.size).as_pointer()) for each in arguments]
        old, new = (builder.load(each, align=1) for each in pointers)
        builder.store(builder.select(builder.icmp_signed(comparison, new, old), new, old), pointers[0], align=1)
        return context.get_dummy_value()

    return types.void(target, target), generate


def _type_keep_least(typing_context: Any, target: Any, source: Any) -> Any:
    return _keep("<", target)


def _type_keep_greatest(typing_context: Any, target: Any, source: Any) -> Any:
    return _keep(">", target)


if TYPE_CHECKING:

    def keep_least(target: object, source: object) -> None:
        """Lower each signed byte of a record to that of another of its type."""

    def keep_greatest(target: object, source: object) -> None:
        """Raise them likewise."""

else:
    keep_least, keep_greatest = map(intrinsic, (_type_keep_least, _type_keep_greatest))
