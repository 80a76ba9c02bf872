"""Finding an agent by name, run folder, checkpoint or source file."""

import inspect
import os
from pathlib import Path

from tkagents import bot_files
from tkagents.sources import seats_in, with_code
from tkenv.engine.seeds import checked_seed
from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.play.agents import Agent, agent_names, make_agent, named_agent


def load(agent: str | os.PathLike[str], seed: int = 0) -> Agent:
    """`agent` is a name such as "scripted", a run folder, a checkpoint, or "my_bot.py:MyBot"; or one for each seat, as
    in "axis=trained,soviet=runs/mine". A checkpoint's own code is named after it, as in "runs/mine+net.py:Net".
    """
    if not isinstance(agent, str | os.PathLike):
        raise AgentError(f"an agent to load is a name or a path, not {agent!r}")
    text, seed = os.fspath(agent), checked_seed(seed)
    if text in agent_names():
        return named_agent(text, seed)
    if seats := seats_in(text):
        from tkagents.teams import team_of

        return team_of({faction: load(each, seed) for faction, each in seats.items()})
    source, *code = with_code(text)
    if source.rpartition(":")[0].endswith(".py") and not code:
        return _from_source(source, seed)
    if text.endswith(".py"):
        raise AgentError(f"name the class too, as in {text}:MyBot")
    if not source or not os.path.exists(source):  # noqa: PTH110 (which, unlike Path's, accepts any text)
        raise AgentError(f"{unknown('agent', source, agent_names())} (nor is there such a file or folder)")
    from tkagents import neural

    return neural.load(text, seed)


def is_shipped(agent: object) -> bool:
    """Whether all its code is this package's, as with a shipped agent or most checkpoints."""
    module = type(agent).__module__
    if not module.startswith("tkagents.") or bot_files.is_packaged(module) or getattr(agent, "code", None):
        return False
    return all(map(is_shipped, getattr(agent, "members", {}).values()))


def _from_source(source: str, seed: int) -> Agent:
    """Import the file, and make an instance of its class, with `seed=` if it takes one."""
    kind, (file, _, name) = "class with an act method", source.rpartition(":")
    maker, folder = bot_files.import_member(source, kind, lambda each: inspect.isclass(each) and hasattr(each, "act"))
    with folder.in_front():
        return make_agent(maker, seed, f"{name}() in {Path(file)}")
