"""Operations on a record's memory, for kernels only."""

import ctypes
from typing import TYPE_CHECKING, Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

CACHE_LINE = 64


def _type_prefetch(typing_context: Any, record: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        int32 = ir.IntType(32)
        address = builder.gep(builder.bitcast(arguments[0], cgutils.voidptr_t), [arguments[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, int32, int32, int32])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, int32(0), int32(2), int32(1)])
        return context.get_dummy_value()

    return types.void(record, types.intp), generate


def _type_wipe(typing_context: Any, record: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.memset(builder, arguments[0], cgutils.intp_t(record.size), 0)
        return context.get_dummy_value()

    return types.void(record), generate


def _type_overwrite(typing_context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cgutils.raw_memcpy(builder, *arguments, cgutils.intp_t(target.size), 1)
        return context.get_dummy_value()

    return types.void(target, target), generate


def _type_keep_copy(typing_context: Any, target: Any, source: Any, size: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(cgutils.int32_t, [cgutils.voidptr_t, cgutils.voidptr_t, cgutils.intp_t])
        both = [builder.bitcast(each, cgutils.voidptr_t) for each in arguments[:2]]
        order = builder.call(cgutils.get_or_insert_function(builder.module, kind, "memcmp"), [*both, arguments[2]])
        with builder.if_then(differs := cgutils.is_not_null(builder, order)):
            cgutils.raw_memcpy(builder, *both, arguments[2], 1)
        return differs

    return types.boolean(target, target, types.intp), generate


if TYPE_CHECKING or numba.config.DISABLE_JIT:

    def prefetch(record: object, offset: int) -> None:
        """Hint that the memory this many bytes from a record will be read. Any address is safe."""

    def wipe(record: Any) -> None:
        """Set every byte to zero."""
        ctypes.memset(ctypes.byref(record), 0, ctypes.sizeof(record))

    def overwrite(target: Any, source: Any) -> None:
        """Copy one record over another of its type."""
        keep_copy(target, source, ctypes.sizeof(target))

    def keep_copy(target: Any, source: Any, size: int) -> bool:
        """Copy `size` bytes that start at one record to another of its type. Returns whether they differed."""
        differed = ctypes.string_at(ctypes.byref(target), size) != ctypes.string_at(ctypes.byref(source), size)
        ctypes.memmove(ctypes.byref(target), ctypes.byref(source), size)
        return differed

else:
    prefetch, wipe, overwrite = map(intrinsic, (_type_prefetch, _type_wipe, _type_overwrite))
    keep_copy = intrinsic(_type_keep_copy)
