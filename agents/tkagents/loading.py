"""Finding an agent by name, run folder, checkpoint or source file."""

import hashlib
import importlib.util
import inspect
import os
import sys
from pathlib import Path
from typing import Any

from tkenv.agents import Agent, agent_names, named_agent
from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.seeds import checked_seed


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
    if spec is None or spec.loader is None or not path.is_file():
        raise AgentError(f"there is no file {path}")
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # for the files beside it; last, so that they hide no installed package
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as problem:
        raise AgentError(f"{path} failed to load: {problem!r}") from problem
    classes = {key: value for key, value in vars(module).items() if inspect.isclass(value) and hasattr(value, "act")}
    if class_name not in classes:
        raise AgentError(f"{path}: {unknown('class with an act method', class_name, classes)}")
    cls: Any = classes[class_name]
    try:
        agent: Agent = cls(seed=seed) if "seed" in inspect.signature(cls).parameters else cls()
    except Exception as problem:
        raise AgentError(f"{class_name}() in {path} failed: {problem!r}") from problem
    return agent
