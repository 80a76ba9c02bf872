"""What an agent is, and how a name finds one. Any package can add names to the entry-point group."""

import inspect
import os
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Protocol

from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.play.game import View
from tkenv.play.policies import act_in, is_batched

__all__ = [
    "ENTRY_POINT_GROUP",
    "Agent",
    "act_in",
    "agent_names",
    "blamed_on",
    "is_batched",
    "load_agent",
    "make_agent",
    "named_agent",
]

ENTRY_POINT_GROUP = "tkenv.agents"


class Agent(Protocol):
    """Anything with `act`. `reset(faction, seed)` and `act_batch(games, which)` are used if it has them."""

    def act(self, view: View) -> int: ...


def agent_names() -> list[str]:
    return sorted(entry_points(group=ENTRY_POINT_GROUP).names)


def named_agent(name: str, seed: int = 0) -> Agent:
    """Make the agent of the entry point of this name."""
    entries = {entry.value: entry for entry in entry_points(group=ENTRY_POINT_GROUP, name=name)}
    if not entries:
        raise AgentError(unknown("agent", name, agent_names()))
    if len(entries) > 1:
        raise AgentError(f"installed packages disagree on the agent {name!r}: {' or '.join(sorted(entries))}")
    [(target, entry)] = entries.items()
    with blamed_on(f"the agent {name!r} ({target}) failed to load"):
        maker = entry.load()
    return make_agent(maker, seed, f"the agent {name!r} ({target})")


def load_agent(source: str, seed: int = 0) -> Agent:
    """Anything that `tkagents.load` takes. That is a higher layer, so it is found by its entry point."""
    for entry in entry_points(group="tkenv.agent_loader"):
        agent: Agent = entry.load()(source, seed)
        return agent
    return named_agent(source, seed)


def make_agent(maker: Callable[..., Any], seed: int, what: str) -> Agent:
    """Call a class or function, with `seed=` if it takes one."""
    with blamed_on(f"{what} failed"):
        agent: Agent = maker(seed=seed) if "seed" in inspect.signature(maker).parameters else maker()
    if not callable(getattr(agent, "act", None)):
        raise AgentError(f"{what} has no act method")
    return agent


@contextmanager
def blamed_on(what: str) -> Iterator[None]:
    """Turn a failure of a user's code into an AgentError that names the file and line."""
    try:
        yield
    except (Exception, SystemExit) as problem:
        raise AgentError(f"{what}: {type(problem).__name__}: {problem}{_where(problem)}") from problem


def _where(problem: BaseException) -> str:
    """The innermost line outside the libraries, or failing that the innermost of an installed package."""
    if isinstance(problem, SyntaxError):
        return ""  # its message says
    packages = (getattr(sys.modules.get(name), "__path__", ()) for name in ("tkenv", "tkagents"))
    ours, standard = ("<", *(path + os.sep for paths in packages for path in paths)), sysconfig.get_path("stdlib")
    frames = [frame for frame in traceback.extract_tb(problem.__traceback__) if not frame.filename.startswith(ours)]
    installed = [frame for frame in frames if "site-packages" in Path(frame.filename).parts]
    own = [frame for frame in frames if frame not in installed and not frame.filename.startswith(standard)]
    return next((f" ({frame.filename}, line {frame.lineno})" for frame in reversed(own or installed)), "")
