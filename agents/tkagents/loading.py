"""Finding an agent by name, run folder, checkpoint or source file."""

import hashlib
import importlib.util
import inspect
import os
import pkgutil
import sys
from pathlib import Path

from tkenv.agents import Agent, agent_names, blamed_on, make_agent, named_agent
from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.files.sizes import MAX_RECORD_BYTES, check_size
from tkenv.seeds import checked_seed

_bot_folders: list[str] = []  # those that were added to `sys.path`, the latest first


def load(agent: str | os.PathLike[str], seed: int = 0) -> Agent:
    """`agent` is a name such as "scripted", a run folder, a checkpoint, or "my_bot.py:MyBot"."""
    if not isinstance(agent, str | os.PathLike):
        raise AgentError(f"an agent to load is a name or a path, not {agent!r}")
    text, seed = os.fspath(agent), checked_seed(seed)
    file, _, class_name = text.rpartition(":")
    if text in agent_names():
        return named_agent(text, seed)
    if file.endswith(".py"):
        return _from_source(Path(file), class_name, seed)
    if text.endswith(".py"):
        raise AgentError(f"name the class too, as in {text}:MyBot")
    if not text or not Path(text).exists():
        raise AgentError(f"{unknown('agent', text, agent_names())} (nor is there such a file or folder)")
    from tkagents import neural

    return neural.load(Path(text), seed)


def _from_source(path: Path, class_name: str, seed: int) -> Agent:
    """Run the file, and make an instance of its class, with `seed=` if it takes one."""
    name = f"tkagents_file_{hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or not path.is_file():
        raise AgentError(f"there is no file {path}")
    check_size(path, MAX_RECORD_BYTES, AgentError)
    _import_from(path.resolve().parent)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with blamed_on(f"{path} failed to load"):
        # From the source, since cached bytecode misses an edit made within the same second.
        exec(compile(path.read_bytes(), str(path.resolve()), "exec"), vars(module))
    classes = {key: value for key, value in vars(module).items() if inspect.isclass(value) and hasattr(value, "act")}
    if class_name not in classes:
        raise AgentError(f"{path}: {unknown('class with an act method', class_name, classes)}")
    return make_agent(classes[class_name], seed, f"{class_name}() in {path}")


def _import_from(folder: Path) -> None:
    """Let a bot import the files beside it: after installed packages, and before the files beside any other bot."""
    others = [each for each in _bot_folders if each != str(folder)]
    for top in {module.name for module in pkgutil.iter_modules([str(folder)])} & sys.modules.keys():
        file = Path(getattr(sys.modules[top], "__file__", None) or "")
        if str(file.parent.parent if file.stem == "__init__" else file.parent) in others:
            for name in [name for name in sys.modules if name.partition(".")[0] == top]:
                del sys.modules[name]
    if str(folder) in _bot_folders or str(folder) not in sys.path:
        _bot_folders[:] = [str(folder), *others]
        sys.path[:] = [*(each for each in sys.path if each not in _bot_folders), *_bot_folders]
    importlib.invalidate_caches()
