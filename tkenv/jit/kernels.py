"""The `kernel` decorator: Numba compilation that is lazy, happens once per function and is safely cached.

A kernel's signature comes from its annotations, so no literal or integer width compiles it twice. Kernels cannot
allocate, and so count no references. Numba's own cache notices neither an edit to a callee in another file nor a
changed constant, so compiled code is kept in `code_cache` under the fingerprints of the kernels that went into it.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.np.numpy_support import as_dtype
from numpy.typing import NDArray

from tkenv.jit import code_cache, filling
from tkenv.jit.filling import KERNELS
from tkenv.jit.fingerprints import digest, fingerprint, type_digest
from tkenv.jit.linking import BITCODE, BY_ADDRESS, Linker, callee_type, symbol_of, translate

Function = TypeVar("Function", bound=Callable[..., Any])

Int8s = Annotated[NDArray[np.int8], numba.int8[::1]]
Int32s = Annotated[NDArray[np.int32], numba.int32[::1]]
Int64s = Annotated[NDArray[np.int64], numba.int64[::1]]
Floats = Annotated[NDArray[np.float32], numba.float32[::1]]
Doubles = Annotated[NDArray[np.float64], numba.float64[::1]]
Int32Table = Annotated[NDArray[np.int32], numba.int32[:, ::1]]
Int64Table = Annotated[NDArray[np.int64], numba.int64[:, ::1]]
FloatTable = Annotated[NDArray[np.float32], numba.float32[:, ::1]]

_SCALARS = {int: numba.int64, bool: numba.boolean, float: numba.float64, type(None): numba.void}
_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "_nrt": False,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "fastmath": False,  # or each processor would round in its own way, and the scripts would settle ties differently
}
_RECORD_ARRAYS: dict[tuple[Any, ...], Any] = {}  # their Numba types
# These change Numba, which no fingerprint shows.
_EXTENSIONS = (
    "jit/bits.py",
    "jit/chains.py",
    "jit/indexing.py",
    "jit/linking.py",
    "jit/pipeline.py",
    "jit/sums.py",
    "hexmap/patches.py",
)
_COMPILER = digest(_OPTIONS, [(Path(__file__).parents[1] / name).read_bytes() for name in _EXTENSIONS])


def _numba_type(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return arguments[1]
    if origin is tuple:
        return numba.types.Tuple([_numba_type(argument) for argument in arguments])
    if origin is Sequence:
        return _numba_type(arguments[0])[::1]
    return _SCALARS.get(hint) or hint._numba_type_


class Kernel(CPUDispatcher):  # type: ignore[misc]
    @cached_property
    def symbol(self) -> str:
        return symbol_of(self.py_func)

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
    def _own(self) -> tuple[str, list["Kernel"]]:
        """A digest of this kernel's own code, and the kernels that it calls."""
        callees = []

        def stand_in(value: Any) -> object:
            if not isinstance(value, Kernel):
                return None
            callees.append(value)
            return value._interface

        return digest(_COMPILER, self._interface, fingerprint(self.py_func, stand_in)), callees

    def reached(self) -> list["Kernel"]:
        """This kernel, and all that are linked into it."""
        found, seen = [self], {self.symbol, *BY_ADDRESS}
        for each in found:
            for callee in each._own[1]:
                if callee.symbol not in seen:
                    seen.add(callee.symbol)
                    found.append(callee)
        return found

    def called_by_address(self) -> list["Kernel"]:
        """The kernels whose own machine code this one's needs."""
        callees = (callee for each in self.reached() for callee in each._own[1])
        direct = dict.fromkeys(callee for callee in callees if callee.symbol in BY_ADDRESS and callee is not self)
        return [each for callee in direct for each in (*callee.called_by_address(), callee)]

    @cached_property
    def _bitcode_name(self) -> str:
        return code_cache.entry_name(self.py_func, self._own[0], ".bc")

    @cached_property
    def _machine_code(self) -> code_cache.MachineCode:
        return code_cache.MachineCode(self.py_func, lambda: [each._own[0] for each in self.reached()])

    def is_translated(self) -> bool:
        return code_cache.read(self._bitcode_name) is not None

    def is_compiled(self) -> bool:
        return not self._can_compile or code_cache.read(self._machine_code.name(self.declared)) is not None

    def bitcode(self) -> bytes:
        if (code := code_cache.read(self._bitcode_name)) is None:
            code = translate(self.py_func, self.declared, self.targetoptions, self.symbol)
            code_cache.write(self._bitcode_name, code)
        return code

    def load(self, runnable: bool = True) -> None:
        """From the cache, or else compile it in this process. Code that is only for the cache need not be runnable."""
        with global_compiler_lock:
            if not self._can_compile:
                return
            for callee in self.called_by_address():
                llvm.add_symbol(callee.symbol, callee.address if runnable else 1)
            self._cache = self._machine_code
            self.compile(self.declared)
            self.disable_compile()

    def prepare(self) -> None:
        if self._can_compile:
            filling.fill([self])
            self.load()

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
        if isinstance(value, np.ndarray) and value.dtype.names:  # which takes Numba milliseconds each time
            if (key := (value.dtype, value.ndim, value.flags.num)) not in _RECORD_ARRAYS:
                _RECORD_ARRAYS[key] = super().typeof_pyval(value)
            return _RECORD_ARRAYS[key]
        return getattr(value, "_numba_type_", None) or super().typeof_pyval(value)

    def _compile_for_args(self, *args: Any) -> Any:
        """Numba calls this when Python first uses this kernel."""
        self.prepare()
        return self


def kernel(function: Function) -> Function:
    """Compile a fully annotated function on first use. With NUMBA_DISABLE_JIT=1 it stays Python, for debugging."""
    if numba.config.DISABLE_JIT:
        return function
    while symbol_of(function) in KERNELS:  # from a factory, or defined again
        function.__qualname__ += "_"
    compiled = Kernel(function, locals={}, targetoptions=dict(_OPTIONS), pipeline_class=Linker)
    KERNELS[compiled.symbol], BITCODE[compiled.symbol] = compiled, compiled.bitcode
    return cast(Function, compiled)


def large_kernel(function: Function) -> Function:
    """A kernel that is never linked into its callers, which use its own machine code, so that it is optimized once.

    It may call itself, but no two large kernels may call each other.
    """
    compiled = kernel(function)
    if isinstance(compiled, Kernel):
        BY_ADDRESS.add(compiled.symbol)
    return compiled
