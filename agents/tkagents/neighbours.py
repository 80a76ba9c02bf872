"""The code that lies beside a bot's file, found without running any of it."""

import ast
import importlib.machinery
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from tkenv.errors import AgentError
from tkenv.files.sizes import MAX_RECORD_BYTES, read_bytes

OUR_PACKAGES = ("tkenv", "tkagents", "tktraining", "tkapp")
RESERVED = frozenset((*sys.stdlib_module_names, *OUR_PACKAGES, "__main__", "__init__"))  # no neighbour hides these
_SUFFIXES = (".py", *importlib.machinery.EXTENSION_SUFFIXES)


def module_names(folder: Path, search_path: list[str]) -> frozenset[str]:
    """What `import` finds in a folder. As in Python, a folder without `__init__.py` yields to an installed package."""
    names = {module.name for module in pkgutil.iter_modules([str(folder)])}
    for name in {path.relative_to(folder).parts[0] for depth in ("*/*.py", "*/*/*.py") for path in folder.glob(depth)}:
        if name.isidentifier() and name not in names:
            installed = importlib.machinery.PathFinder.find_spec(name, search_path)
            names |= set() if installed and installed.origin else {name}
    return frozenset(names - RESERVED)


def code_of(folder: Path, files: Iterable[Path]) -> dict[str, bytes]:
    """These files and all in the folder that they can import, early or late, by path. The first file comes first."""
    waiting, found = list(files)[::-1], dict[Path, bytes]()
    while waiting:
        if (file := waiting.pop()) not in found:
            found[file] = read_bytes(file, MAX_RECORD_BYTES, AgentError)
            waiting[:0] = _imported_by(file, found[file], folder)
    first, *others = found
    return {file.relative_to(folder).as_posix(): found[file] for file in (first, *sorted(others, key=str))}


def _imported_by(file: Path, source: bytes, folder: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):  # importing it will say what is wrong
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _files_of(folder, alias.name.split("."))
        elif isinstance(node, ast.ImportFrom):
            package = file.relative_to(folder).parts[: -node.level] if node.level else ()
            module = [*package, *(node.module.split(".") if node.module else ())]
            for alias in node.names:
                yield from _files_of(folder, [*module, alias.name])
                if alias.name == "*" and module and module[0] not in RESERVED:
                    yield from folder.joinpath(*module).glob("*.py")
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            match node.args:
                case [ast.Constant(str(name)), *_] if not name.startswith("."):
                    yield from _files_of(folder, name.split("."))
                case _:  # a name that is worked out may be any
                    yield from _all_code(folder)


def _files_of(folder: Path, parts: list[str]) -> Iterator[Path]:
    """The files that importing a dotted name runs."""
    for part in parts if parts[0] not in RESERVED else ():
        stems = (folder / part / "__init__", folder / part) if part.isidentifier() else ()
        files = (Path(f"{stem}{suffix}") for stem in stems for suffix in _SUFFIXES)
        if file := next(filter(Path.is_file, files), None):
            yield file
        folder /= part


def _all_code(folder: Path) -> Iterator[Path]:
    for name in module_names(folder, sys.path):
        yield from _files_of(folder, [name])
        if not (folder / name / "pyvenv.cfg").exists():
            yield from (folder / name).rglob("*.py")
