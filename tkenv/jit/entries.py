"""Finds the kernels that Python calls, which alone need machine code.

They are those that a module names anywhere outside a kernel. Its bytecode says so, and no list has to be kept.
"""

import dis
import importlib
import pkgutil
from collections.abc import Iterable, Iterator
from functools import cache
from types import CodeType, ModuleType
from typing import Any

from tkenv.jit.filling import KERNELS
from tkenv.jit.kernels import Kernel

_LOAD_NAME = dis.opmap["LOAD_NAME"]


def modules_in(package: str) -> Iterator[tuple[str, CodeType]]:
    """The name and code of a package's modules, at any depth. None is imported but the package itself."""
    yield from _modules_at(list(importlib.import_module(package).__path__), package)


def _modules_at(folders: list[str], package: str) -> Iterator[tuple[str, CodeType]]:
    for module in pkgutil.iter_modules(folders, f"{package}."):
        spec: Any = module.module_finder.find_spec(module.name, None)
        if not module.name.endswith(".__main__"):
            yield module.name, spec.loader.get_code(module.name)
        if module.ispkg:
            yield from _modules_at(spec.submodule_search_locations, module.name)


@cache
def entries_in(module: str, code: CodeType, linked: frozenset[object]) -> list[Kernel]:
    """A kernel in `linked` is not called by the module that declares it, though a function there may call it."""
    names = vars(importlib.import_module(module))
    known = {name: value for name, value in names.items() if type(value) in (Kernel, ModuleType)}
    codes = (each.py_func.__code__ for each in KERNELS.values())
    bodies = {_place(each) for each in codes if each.co_filename == code.co_filename}
    found = ((plain, kernel) for plain in _plain_codes(code, bodies) for kernel in _named_by(plain, known))
    return [kernel for plain, kernel in found if plain is not code or kernel not in linked]


def _place(code: CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno


def _plain_codes(code: CodeType, kernels: set[tuple[str, int]]) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType) and _place(constant) not in kernels:
            yield from _plain_codes(constant, kernels)


def _globals_read(code: CodeType) -> Iterable[str]:
    """Perhaps a few more. A module's own names include all that it imports or defines, so its instructions are read."""
    if code.co_name != "<module>":
        return code.co_names
    instructions = set(zip(code.co_code[::2], code.co_code[1::2], strict=True))
    return [name for index, name in enumerate(code.co_names) if (_LOAD_NAME, index % 256) in instructions]


def _named_by(code: CodeType, known: dict[str, Any]) -> list[Kernel]:
    """As `kernel` or as `module.kernel`."""
    values = [known[name] for name in _globals_read(code) if name in known]
    values += [vars(each).get(name) for each in values if type(each) is ModuleType for name in code.co_names]
    return [each for each in values if type(each) is Kernel]
