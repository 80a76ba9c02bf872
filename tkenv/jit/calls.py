"""A kernel bound to its arguments, which another kernel can call without knowing what it is.

This lets one compiled loop drive any game and any agent, none of which is compiled into it. A call holds the address of
the kernel's machine code and its arguments as Numba passes them: a word for an integer or a record, more for an array.
"""

import ctypes
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from tkenv.jit.records import I64, Record, array, record

MAX_WORDS = 72  # every call passes this many; a C function ignores those beyond its own


@record
class Call(Record):
    address: I64  # 0 for no call
    words: Annotated[list[int], array(I64, MAX_WORDS)]


class BoundKernel:
    """It keeps the arguments alive, and must outlive every copy of its `call`. No argument may be a float."""

    def __init__(self, kernel: Any, *arguments: Any) -> None:
        if not kernel.accepts(*arguments):
            raise TypeError(f"{kernel.__name__} does not take these arguments")
        self._arguments = arguments
        words = [word for argument in arguments for word in _words(argument)]
        self.call = Call()
        self.call.address, self.call.words[: len(words)] = kernel.address, words


def _words(argument: Any) -> list[int]:
    if isinstance(argument, np.ndarray):  # it has no owner that the kernel need know of
        return [0, 0, argument.size, argument.itemsize, argument.ctypes.data, *argument.shape, *argument.strides]
    if isinstance(argument, ctypes.Structure):
        return [ctypes.addressof(argument)]
    return [argument.__index__()]


def _type_invoke(typing_context: Any, call: Any, changed: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention, kinds = context.call_conv, [types.int64] * (MAX_WORDS + 1)
        first = builder.bitcast(arguments[0], cgutils.intp_t.as_pointer())
        address, *words = (builder.load(builder.gep(first, [cgutils.intp_t(at)])) for at in range(MAX_WORDS + 1))
        callee = builder.inttoptr(address, convention.get_function_type(types.int64, kinds).as_pointer())
        words.append(builder.ptrtoint(arguments[1], cgutils.intp_t))
        status, _ = convention.call_function(builder, callee, types.int64, kinds, words)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.void(call, changed), generate


if TYPE_CHECKING:

    def invoke(call: Call, changed: Record) -> None:
        """For kernels only. The compiler is told that the callee may read and write the record `changed`."""

else:
    invoke = intrinsic(_type_invoke)
