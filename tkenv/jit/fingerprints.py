"""A digest of all that a function's compiled code depends on.

It is taken from the function as it stands in memory: its bytecode, and the value of every global and enclosed variable
that it names. So neither the form of an import nor a later edit to a file can make two different functions look alike.
"""

import hashlib
import sys
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

_LIBRARIES = sys.stdlib_module_names | {"llvmlite", "numba", "numpy"}  # their versions stand for their code


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@cache
def type_digest(kind: Any) -> str:
    """The name of a Numba type spells out a record's whole layout."""
    return digest(str(kind))


def fingerprint(function: Any, stand_in: Callable[[Any], object] = lambda value: None) -> str:
    """`stand_in` may give a description of a value, which is then not looked into."""
    return digest(_Description(stand_in).of(function, ()))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _is_library(module: str | None) -> bool:
    return (module or "builtins").partition(".")[0] in _LIBRARIES


@cache
def _enum_digest(kind: type[Enum]) -> str:
    return digest([(name, member.value) for name, member in kind.__members__.items()])


class _Description:
    """Turns values into nested tuples whose `repr` is the same in every process."""

    def __init__(self, stand_in: Callable[[Any], object]) -> None:
        self._stand_in = stand_in
        self._open: list[int] = []  # the values being described, to end a recursion

    def of(self, value: Any, names: tuple[str, ...]) -> object:
        """`names` are those that the code at hand uses, and so the attributes that it may read."""
        if value is None or isinstance(value, int | float | str | bytes):
            return value
        if id(value) in self._open:
            return "recursion", self._open.index(id(value))
        self._open.append(id(value))
        described = self._stand_in(value) or self._compound(value, names)
        self._open.pop()
        return described

    def _compound(self, value: Any, names: tuple[str, ...]) -> object:
        if isinstance(value, tuple | list):
            return getattr(value, "_fields", None), [self.of(item, names) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(repr(self.of(item, names)) for item in value)
        if isinstance(value, dict):
            return self.of(list(value.items()), names)
        if isinstance(value, np.ndarray):
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if isinstance(value, CodeType):
            return value.co_code, value.co_names, value.co_argcount, self.of(value.co_consts, names)
        if isinstance(value, numba.types.Type):
            return type_digest(value)
        if isinstance(value, type) and issubclass(value, Enum):
            return _enum_digest(value)
        if isinstance(value, ModuleType):
            return value.__name__ if _is_library(value.__name__) else self._attributes(value, names)
        if isinstance(value, FunctionType) and not _is_library(value.__module__):
            return self._function(value)
        if isinstance(wrapped := getattr(value, "__wrapped__", None), FunctionType):  # compiled, or an intrinsic
            return self.of(wrapped, names), self.of(getattr(value, "targetoptions", None), names)
        if callable(value) and hasattr(value, "__name__") and _is_library(getattr(value, "__module__", None)):
            return getattr(value, "__module__", None), value.__name__
        return repr(value), self._attributes(value, names) if isinstance(value, type) else None

    def _function(self, function: FunctionType) -> object:
        names = tuple(dict.fromkeys(name for code in _codes(function.__code__) for name in code.co_names))
        known = [(name, function.__globals__[name]) for name in names if name in function.__globals__]
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        return self.of((function.__code__, function.__defaults__, known, enclosed), names)

    def _attributes(self, holder: object, names: tuple[str, ...]) -> object:
        return [(name, self.of(getattr(holder, name), names)) for name in names if hasattr(holder, name)]
