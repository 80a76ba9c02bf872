"""The `kernel` decorator: Numba compilation that is lazy, happens once per function and is safely cached.

A kernel's signature comes from its annotations, so no literal or integer width compiles it twice. Kernels cannot
allocate, and so count no references. Numba's own cache notices neither an edit to a callee in another file nor a
changed constant, so compiled code is kept in `code_cache` under the fingerprints of the kernels that went into it.
"""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.np.numpy_support import as_dtype
from numpy.typing import NDArray

from tkenv.core import code_cache
from tkenv.core.fingerprints import digest, fingerprint, type_digest
from tkenv.core.linking import BITCODE, PREFIX, Linker, callee_type, translate

Function = TypeVar("Function", bound=Callable[..., Any])

Int8s = Annotated[NDArray[np.int8], numba.int8[::1]]
Int32s = Annotated[NDArray[np.int32], numba.int32[::1]]
Int64s = Annotated[NDArray[np.int64], numba.int64[::1]]
Floats = Annotated[NDArray[np.float32], numba.float32[::1]]
Doubles = Annotated[NDArray[np.float64], numba.float64[::1]]
Int32Table = Annotated[NDArray[np.int32], numba.int32[:, ::1]]
FloatTable = Annotated[NDArray[np.float32], numba.float32[:, ::1]]

_SCALARS = {int: numba.int64, bool: numba.boolean, float: numba.float64, type(None): numba.void}
_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "fastmath": True,  # lets sums of features use vector instructions; the rules are all in integers
}
_EXTENSIONS = ("bits.py", "indexing.py", "linking.py", "patches.py")  # they change Numba, which no fingerprint shows
_COMPILER = digest(_OPTIONS, [Path(__file__).with_name(name).read_bytes() for name in _EXTENSIONS])


def _numba_type(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return arguments[1]
    if origin is tuple:
        return numba.types.Tuple([_numba_type(argument) for argument in arguments])
    if origin is Sequence:
        return _numba_type(arguments[0])[::1]
    return _SCALARS.get(hint) or hint._numba_type_


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says once why the program has gone quiet."""

    announced = False

    def on_start(self, _: object) -> None:
        if not _Announcer.announced:
            _Announcer.announced = True
            print("tkenv: compiling kernels, which takes a minute or two; later starts reuse them", file=sys.stderr)

    def on_end(self, _: object) -> None:
        pass


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    @cached_property
    def symbol(self) -> str:
        return f"{PREFIX}{self.py_func.__module__}.{self.py_func.__qualname__}"

    @cached_property
    def declared(self) -> Any:
        hints = get_type_hints(self.py_func, include_extras=True)
        return _numba_type(hints.pop("return"))(*map(_numba_type, hints.values()))

    @cached_property
    def _numba_type_(self) -> Any:
        """Numba asks for this when another kernel uses this one."""
        return callee_type(self.declared, self.symbol)

    @cached_property
    def _interface(self) -> tuple[str, list[str]]:
        """All that a caller's own code depends on."""
        return self.symbol, [type_digest(kind) for kind in (self.declared.return_type, *self.declared.args)]

    @cached_property
    def _own(self) -> tuple[str, list["_Kernel"]]:
        """A digest of this kernel's own code, and the kernels that it calls."""
        callees = []

        def stand_in(value: Any) -> object:
            if not isinstance(value, _Kernel):
                return None
            callees.append(value)
            return value._interface

        return digest(_COMPILER, self._interface, fingerprint(self.py_func, stand_in)), callees

    def reached(self) -> list["_Kernel"]:
        """This kernel, and all that are linked into it."""
        found, seen = [self], {self.symbol}
        for each in found:
            for callee in each._own[1]:
                if callee.symbol not in seen:
                    seen.add(callee.symbol)
                    found.append(callee)
        return found

    def bitcode(self) -> bytes:
        name = code_cache.entry_name(self.py_func, self._own[0], ".bc")
        if (code := code_cache.read(name)) is None:
            code_cache.write(name, code := translate(self.py_func, self.declared, self.targetoptions, self.symbol))
        return code

    def prepare(self) -> None:
        with global_compiler_lock:
            if not self._can_compile:
                return
            self._cache = code_cache.MachineCode(self.py_func, lambda: [each._own[0] for each in self.reached()])
            with event.install_listener("numba:compile", _Announcer()):
                self.compile(self.declared)
            self.disable_compile()

    @cached_property
    def _entry(self) -> Callable[..., Any]:
        self.prepare()
        entry: Callable[..., Any] = self.overloads[self.declared.args].entry_point
        return entry

    @cached_property
    def address(self) -> int:
        """Of the machine code, for `calls.BoundKernel`."""
        self.prepare()
        result = self.overloads[self.declared.args]
        return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))

    def accepts(self, *args: Any) -> bool:
        """Whether the arguments have exactly the declared types."""
        return bool(tuple(map(self.typeof_pyval, args)) == self.declared.args)

    @cached_property
    def _arrays(self) -> list[tuple[int, np.dtype[Any], int]]:
        """The position, dtype and dimensions of each parameter that is an array."""
        kinds = enumerate(self.declared.args)
        return [(at, as_dtype(kind.dtype), kind.ndim) for at, kind in kinds if isinstance(kind, numba.types.Array)]

    @cached_property
    def _accepted(self) -> set[tuple[type, ...]]:
        return set()

    def __call__(self, *args: Any) -> Any:
        """Numba takes microseconds to match records to a signature, so it is asked only about new kinds of argument."""
        kinds = tuple(map(type, args))
        if kinds in self._accepted:
            for at, dtype, ndim in self._arrays:
                array = args[at]
                if not (array.flags.carray and array.ndim == ndim and (dtype.names or array.dtype == dtype)):
                    break
            else:
                return self._entry(*args)
        result = super().__call__(*args)
        self._accepted.add(kinds)
        return result

    def typeof_pyval(self, value: Any) -> Any:
        """Numba asks this about a record or an enum's member."""
        if isinstance(value, int) and not isinstance(value, bool):
            return numba.int64
        return getattr(value, "_numba_type_", None) or super().typeof_pyval(value)

    def _compile_for_args(self, *args: Any) -> Any:
        """Numba calls this when Python first uses this kernel."""
        self.prepare()
        return self


def kernel(function: Function) -> Function:
    """Compile a fully annotated function on first use. With NUMBA_DISABLE_JIT=1 it stays Python, for debugging."""
    if numba.config.DISABLE_JIT:
        return function
    while f"{PREFIX}{function.__module__}.{function.__qualname__}" in BITCODE:  # from a factory, or defined again
        function.__qualname__ += "_"
    compiled = _Kernel(function, locals={}, targetoptions=dict(_OPTIONS), pipeline_class=Linker)
    BITCODE[compiled.symbol] = compiled.bitcode
    return cast(Function, compiled)
