"""Pickling an agent that was given as an object, for a process that may not share our modules or our disk."""

import io
import pickle
import sys
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from tkagents import bot_files
from tkagents.neighbours import OUR_PACKAGES
from tkenv.errors import AgentError

Reference = tuple[int, str, str]  # the number of a bot's folder, a module of it, and a name within the module or ""


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """What `tkagents.load` has imported goes by name, and its files are noted, to be sent along."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.files: dict[Path, list[Path]] = {}  # by folder

    def persistent_id(self, value: object) -> Reference | None:
        if isinstance(value, ModuleType):
            module, name = value.__name__, ""
        elif isinstance(value, type | FunctionType):
            module, name = value.__module__, value.__qualname__
        else:
            return None
        if (folder := bot_files.folder_of(module)) is None or _member(sys.modules.get(module), name) is not value:
            return None
        self.files.setdefault(folder.path, []).append(folder.sources[module][0])
        return list(self.files).index(folder.path), module.removeprefix(folder.package), name


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, folders: Sequence[Path]) -> None:
        super().__init__(io.BytesIO(data))
        self._folders = folders

    def persistent_load(self, reference: Reference) -> Any:
        number, module, name = reference
        return _member(bot_files.open_folder(self._folders[number], module).module(module), name)


def _member(module: ModuleType | None, name: str) -> Any:
    return reduce(lambda owner, part: getattr(owner, part, None), name.split("."), module) if name else module


def dumps(agent: Any) -> tuple[bytes, dict[Path, list[Path]]]:
    """The object, with its classes unless those are installed, and the files of bots that it needs, by folder."""
    if isinstance(agent, type) or not callable(getattr(agent, "act", None)):
        raise AgentError(f"{agent!r:.60} is not an agent: pass a name, a path or an object with act(view)")
    names = {kind.__module__ for kind in type(agent).__mro__} - cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names if _is_loose(name)]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        with suppress(Exception):  # a global of its module may not travel, and importing the module may still work
            return _dumps(agent)
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    try:
        return _dumps(agent)
    except Exception as problem:
        name = type(agent).__name__
        raise AgentError(f"{name} cannot be sent to its own process ({problem}); name it as file.py:{name}") from None


def _dumps(agent: Any) -> tuple[bytes, dict[Path, list[Path]]]:
    pickler = _Pickler(file := io.BytesIO())
    pickler.dump(agent)
    return file.getvalue(), pickler.files


def loads(data: bytes, folders: Sequence[Path]) -> Any:
    """`folders` hold the files that `dumps` listed."""
    return _Unpickler(data, folders).load()


def _is_loose(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None or module.partition(".")[0] in OUR_PACKAGES:
        return False
    return not file.startswith(tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")))
