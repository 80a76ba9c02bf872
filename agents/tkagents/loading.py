"""Finding an agent by name, run folder, checkpoint or source file."""

import inspect
import os
from pathlib import Path

from tkagents import bot_files
from tkenv.engine.seeds import checked_seed
from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.play.agents import Agent, agent_names, blamed_on, make_agent, named_agent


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


def is_shipped(agent: object) -> bool:
    """Whether all its code is this package's, as with a shipped agent or a checkpoint."""
    module = type(agent).__module__
    return module.startswith("tkagents.") and not bot_files.is_packaged(module)


def _from_source(path: Path, class_name: str, seed: int) -> Agent:
    """Import the file, and make an instance of its class, with `seed=` if it takes one."""
    if not path.is_file():
        raise AgentError(f"there is no file {path}")
    file = path.resolve()
    name = bot_files.module_name(file)
    with blamed_on(f"{path} failed to load"):
        folder = bot_files.open_folder(file.parent, name)
        module = folder.module(name)
    classes = {key: value for key, value in vars(module).items() if inspect.isclass(value) and hasattr(value, "act")}
    if class_name not in classes:
        raise AgentError(f"{path}: {unknown('class with an act method', class_name, classes)}")
    with folder.in_front():
        return make_agent(classes[class_name], seed, f"{class_name}() in {path}")
