"""The folder in which compiled code is kept between runs.

An entry is one file, named after a digest of all that went into it and headed by a checksum. Processes, users and
machines can therefore share the folder, and an entry that is missing, damaged or unreadable is only compiled again.
"""

import atexit
import hashlib
import os
import pickle
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from numba.core import caching, compiler, serialize
from numba.core.registry import cpu_target

from tkenv.jit.fingerprints import digest
from tkenv.storage.atomic import write_atomically

_SPARE = "TKENV_SPARE_CACHE"  # takes what the usual folder will not; child processes inherit it
_SETTINGS = ("BOUNDSCHECK", "DEBUGINFO_DEFAULT", "LOOP_VECTORIZE", "OPT", "SLP_VECTORIZE")
_CHECKSUM_BYTES = 32


def cache_folder() -> Path:
    usual = platformdirs.user_cache_path("tkenv", appauthor=False)
    return Path(os.path.expanduser(os.environ.get("TKENV_CACHE") or usual))  # noqa: PTH111 (never raises)


@cache
def _toolchain() -> str:
    versions = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__
    settings = [getattr(numba.config, name) or 0 for name in _SETTINGS]
    return digest(versions, settings, cpu_target.target_context.codegen().magic_tuple())


def entry_name(function: Any, key: object, suffix: str) -> str:
    """`key` is all that the code depends on, apart from the compiler and the processor."""
    return f"{function.__module__}/{function.__name__.strip('<>')}-{digest(key, _toolchain())[:24]}{suffix}"


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


def read(name: str) -> bytes | None:
    spare = [Path(os.environ[_SPARE])] if _SPARE in os.environ else []
    for folder in (cache_folder(), *spare):
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            if stored[:_CHECKSUM_BYTES] == _checksum(name, data := stored[_CHECKSUM_BYTES:]):
                return data
    return None


def write(name: str, data: bytes) -> None:
    """On a full disk the code still runs, and is compiled again next time."""

    def write_in(folder: Path) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, _checksum(name, data) + data)

    try:
        write_in(cache_folder())
    except OSError as problem:
        with suppress(OSError):
            write_in(_spare_folder(problem))


def make_room(modules: Iterable[str]) -> None:
    """Before child processes compile these modules' kernels, so that any spare folder is this process's."""
    try:
        for folder in (cache_folder() / module for module in modules):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as problem:
        with suppress(OSError):
            _spare_folder(problem)


def _spare_folder(problem: OSError) -> Path:
    if _SPARE not in os.environ:
        print(f"tkenv: cannot keep compiled code ({problem}); set TKENV_CACHE to a writable folder", file=sys.stderr)
        os.environ[_SPARE] = tempfile.mkdtemp(prefix="tkenv-")
        atexit.register(shutil.rmtree, os.environ[_SPARE], ignore_errors=True)
    return Path(os.environ[_SPARE])


class MachineCode(caching.NullCache):  # type: ignore[misc]
    """What a Numba dispatcher loads a function's machine code from, and saves it to."""

    def __init__(self, function: Any, key: Callable[[], object]) -> None:
        self._function, self._key = function, key

    def name(self, signature: Any) -> str:
        return entry_name(self._function, (self._key(), str(signature)), ".code")

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        data = read(self.name(signature))
        return data and compiler.CompileResult._rebuild(context, *pickle.loads(data))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # such code holds addresses of this process
            write(self.name(signature), serialize.dumps(result._reduce()))
