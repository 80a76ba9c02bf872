"""The `kernel` decorator: Numba compilation that is lazy, happens once per function and is safely cached.

A kernel's signature comes from its annotations, so no literal or integer width compiles it twice. Kernels cannot
allocate, and so count no references. Numba's own cache notices neither an edit to a callee in another file nor
NUMBA_BOUNDSCHECK, so each module gets a cache folder named after the flag and all the source that it imports.
"""

import hashlib
import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba.core import caching, event
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.np.numpy_support import as_dtype
from numpy.typing import NDArray

from tkenv.core.atomic import write_atomically
from tkenv.core.linking import BITCODE, PREFIX, Linker, callee_type, translate

Function = TypeVar("Function", bound=Callable[..., Any])

Int8s = Annotated[NDArray[np.int8], numba.int8[::1]]
Int32s = Annotated[NDArray[np.int32], numba.int32[::1]]
Int64s = Annotated[NDArray[np.int64], numba.int64[::1]]
Floats = Annotated[NDArray[np.float32], numba.float32[::1]]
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
_IMPORT = re.compile(rb"^from (tk[\w.]+) import", re.MULTILINE)


def _numba_type(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return arguments[1]
    if origin is tuple:
        return numba.types.Tuple([_numba_type(argument) for argument in arguments])
    if origin is Sequence:
        return _numba_type(arguments[0])[::1]
    return _SCALARS.get(hint) or hint._numba_type_


@cache
def _source_digest(module: str) -> str:
    source = Path(sys.modules[module].__file__ or "").read_bytes()
    imported = [_source_digest(name.decode()) for name in _IMPORT.findall(source) if name.decode() in sys.modules]
    return hashlib.sha256(source + "".join(imported).encode()).hexdigest()


@cache
def _cache_root() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    try:
        root = Path(os.environ.get("TKENV_CACHE") or Path(base, "tkenv")).expanduser()
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except (OSError, RuntimeError) as problem:
        print(f"tkenv: cannot keep compiled code ({problem}); set TKENV_CACHE to a writable folder", file=sys.stderr)
        return Path(tempfile.mkdtemp(prefix="tkenv-"))
    return root


def cache_folder(module: str) -> Path:
    checked = "-checked" if numba.config.BOUNDSCHECK else ""
    return _cache_root() / f"{module}-{_source_digest(module)[:16]}{checked}"


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """The folder's name vouches for the source, so every copy of one release shares it."""

    def __init__(self, function: Any) -> None:
        self._folder = cache_folder(function.__module__)

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return numba.__version__ or ""


class _CacheImpl(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache of a function's machine code, in the `cache_folder` of its module."""

    _impl_class = _CacheImpl

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):  # on a full disk the code still runs, and is compiled again next time
            super().save_overload(signature, result)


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

    def bitcode(self) -> bytes:
        folder = cache_folder(self.py_func.__module__)
        path = folder / f"{self.py_func.__name__}-{numba.__version__}-{platform.machine()}.bc"
        if path.exists():
            return path.read_bytes()
        code = translate(self.py_func, self.declared, self.targetoptions, self.symbol)
        with suppress(OSError):
            folder.mkdir(exist_ok=True)
            write_atomically(path, code)
        return code

    def prepare(self) -> None:
        with global_compiler_lock:
            if not self._can_compile:
                return
            self._cache = Cache(self.py_func)
            with event.install_listener("numba:compile", _Announcer()):
                self.compile(self.declared)
            self.disable_compile()

    @cached_property
    def _entry(self) -> Callable[..., Any]:
        self.prepare()
        entry: Callable[..., Any] = self.overloads[self.declared.args].entry_point
        return entry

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
    compiled = _Kernel(function, locals={}, targetoptions=dict(_OPTIONS), pipeline_class=Linker)
    BITCODE[compiled.symbol] = compiled.bitcode
    return cast(Function, compiled)
