"""Importing a bot's file and its neighbours, so that no two bots share a module by accident.

A folder whose module names are all free joins `sys.path`, and its modules have their plain names. Any other becomes a
package under this module, and its own imports are directed there. That package's name spells out the folder's path, so
a pickle or a spawned process finds it again.
"""

import builtins
import importlib
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from tkagents.neighbours import module_names
from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.files.sizes import MAX_RECORD_BYTES, read_bytes
from tkenv.play.agents import blamed_on

__path__: list[str] = []  # which lets this module hold packages
_PREFIX = f"{__name__}.in_"
_DOT = "%2E"  # stands for a dot in a file's name, which in a module's would mean a package

_lock = threading.RLock()
_plain: dict[Path, "Folder"] = {}
_packaged: dict[Path, "Folder"] = {}


class Folder:
    """The modules of one folder, as this process has imported them."""

    def __init__(self, path: Path, package: str) -> None:
        self.path, self.package = path, package  # the package's name ends with a dot, or is empty
        self.names = _names_in(path)
        self.sources: dict[str, tuple[Path, bytes]] = {}  # by module
        self.joined_path = False

    def module(self, name: str) -> ModuleType:
        """Import one by its plain name."""
        with self.in_front():
            return importlib.import_module(self.package + name)

    def is_edited(self) -> bool:
        return not all(file.is_file() and file.read_bytes() == source for file, source in self.sources.values())

    def owns(self, name: str) -> bool:
        return name.partition(".")[0] in self.names

    def close(self) -> None:
        """Forget its modules, so that they run afresh when next imported."""
        tops = {self.package + name.removeprefix(self.package).partition(".")[0] for name in self.sources}
        tops = {self.package[:-1]} if self.package else tops
        for name in list(sys.modules):
            if name in tops or name.startswith(tuple(f"{top}." for top in tops)):
                del sys.modules[name]
        del (_packaged if self.package else _plain)[self.path]
        if self.joined_path and str(self.path) in sys.path:
            sys.path.remove(str(self.path))

    @contextmanager
    def in_front(self) -> Iterator[None]:
        """Meanwhile its plain names mean its modules to any code, such as a library that reads a pickle."""
        if not self.package:
            yield
            return
        with _lock:
            hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if self.owns(name)}
            _FINDER.in_front.append(self)
            try:
                yield
            finally:
                _FINDER.in_front.pop()
                for name in list(filter(self.owns, list(sys.modules))):
                    del sys.modules[name]
                sys.modules.update(hidden)

    def import_statement(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """The `__import__` of a package's modules."""
        try:
            if level == 0 and self.owns(name):
                module = builtins.__import__(self.package + name, globals, locals, fromlist)
                return module if fromlist else sys.modules[self.package + name.partition(".")[0]]
            module = builtins.__import__(name, globals, locals, fromlist, level)
        except Exception as problem:  # an error names the bot's line, and not this one
            problem.__traceback__ = problem.__traceback__ and problem.__traceback__.tb_next
            raise
        if module is importlib:
            return _Amended(module, import_module=self._import_module)
        if module is sys.modules.get("pickle"):
            return _Amended(module, load=self.in_front()(module.load), loads=self.in_front()(module.loads))
        return module

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        name = importlib.util.resolve_name(name, package)
        return importlib.import_module(self.package + name if self.owns(name) else name)


class _Amended(ModuleType):
    """A module of the standard library, with other functions in place of those that look up modules by name."""

    def __init__(self, module: ModuleType, **functions: Any) -> None:
        vars(self).update(vars(module), __getattr__=module.__getattribute__, **functions)


class _SourceLoader(SourceFileLoader):
    """Always from the source, since cached bytecode misses an edit made within the same second."""

    def __init__(self, name: str, file: str, folder: Folder) -> None:
        super().__init__(name, file)
        self._folder = folder

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = ModuleType(spec.name)
        if self._folder.package:
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._folder.import_statement}
        return module

    def get_code(self, fullname: str) -> CodeType:
        source = read_bytes(Path(self.path), MAX_RECORD_BYTES, AgentError)
        self._folder.sources[fullname] = Path(self.path), source
        return self.source_to_code(source, self.path)


class _AliasLoader(SourceFileLoader):
    """Gives the module `path` a second name."""

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[self.name] = importlib.import_module(self.path)


class _Finder:
    def __init__(self) -> None:
        self.in_front: list[Folder] = []

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if self.in_front and self.in_front[-1].owns(name):
            return ModuleSpec(name, _AliasLoader(name, self.in_front[-1].package + name))
        if name.startswith(_PREFIX):
            spelled, _, within = name.removeprefix(_PREFIX).partition(".")
            folder = _as_package(Path(os.fsdecode(bytes.fromhex(spelled))))
            if not within:
                root = ModuleSpec(name, None, is_package=True)
                root.submodule_search_locations = [str(folder.path)]
                return root
        elif owners := [each for each in _plain.values() if each.owns(name)]:
            folder, within = owners[0], name
        else:
            return None
        if _DOT in within:
            spec = importlib.util.spec_from_file_location(name, folder.path / within.replace(_DOT, "."))
        else:
            spec = PathFinder.find_spec(name, path or [str(folder.path)])
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceLoader(name, spec.origin, folder)
        return spec


_FINDER = _Finder()
sys.meta_path.insert(0, _FINDER)


def open_folder(path: Path, module: str) -> Folder:
    """The folder from which to import a module: the same as last time, unless one of its files has been edited."""
    with _lock:
        importlib.invalidate_caches()
        for known in (_plain.get(path), _packaged.get(path)):
            if known and known.is_edited():
                known.close()
        names, plain = _names_in(path), _plain.get(path)
        # What the program imported by itself may be older than the file.
        is_new = module.partition(".")[0] in names and (
            module not in sys.modules or (plain and module in plain.sources)
        )
        if is_new and (plain or path not in _packaged) and all(_is_free(name, path) for name in names):
            folder = _plain.setdefault(path, plain or Folder(path, ""))
            if str(path) not in sys.path:
                sys.path.append(str(path))
                folder.joined_path = True
        else:
            folder = _as_package(path)
        folder.names = names
        return folder


def import_member(source: str, kind: str, fits: Callable[[Any], bool]) -> tuple[Any, Folder]:
    """What "file.py:name" names, and the folder of modules that it belongs to."""
    path, name = Path(source.rpartition(":")[0]), source.rpartition(":")[2]
    if not path.is_file():
        raise AgentError(f"there is no file {path}")
    plain_name = module_name(file := path.resolve())
    with blamed_on(f"{path} failed to load"):
        folder = open_folder(file.parent, plain_name)
        module = folder.module(plain_name)
    members = {key: value for key, value in vars(module).items() if fits(value)}
    if name not in members:
        raise AgentError(f"{path}: {unknown(kind, name, members)}")
    return members[name], folder


def module_name(file: Path) -> str:
    """The plain name of a bot's file: its stem, unless `import` would take that for something else."""
    is_ambiguous = "." in file.stem or (file.with_suffix("") / "__init__.py").exists()
    return file.name.replace(".", _DOT) if is_ambiguous else file.stem


def close_folders() -> None:
    """Forget every bot's modules."""
    with _lock:
        for folder in (*_plain.values(), *_packaged.values()):
            folder.close()


def folder_of(module: str) -> Folder | None:
    """The bot's folder from which a module was imported, if any."""
    return next((folder for folder in (*_plain.values(), *_packaged.values()) if module in folder.sources), None)


def imported_from(path: Path) -> list[Path]:
    """The files of a folder that have been imported, by whatever means."""
    folders = filter(None, (_plain.get(path), _packaged.get(path)))
    return [file for folder in folders for file, _ in folder.sources.values() if file.is_relative_to(path)]


def is_packaged(module: str) -> bool:
    """Whether a module is a bot's, although its name begins with that of this package."""
    return module.startswith(_PREFIX)


def _as_package(path: Path) -> Folder:
    if path not in _packaged:
        _packaged[path] = Folder(path, f"{_PREFIX}{os.fsencode(path).hex()}.")
    return _packaged[path]


def _names_in(path: Path) -> frozenset[str]:
    return module_names(path, [each for each in sys.path if Path(each) not in _plain])


def _is_free(name: str, path: Path) -> bool:
    """Whether importing the name gives nothing, or what is in this folder."""
    if _FINDER.in_front:
        return False
    try:
        spec = importlib.util.find_spec(name)
    except ValueError:  # a module that was made by hand
        return False
    places = [] if spec is None else spec.submodule_search_locations or [spec.origin or ""]
    return all(Path(place).parent.resolve() == path for place in places)
