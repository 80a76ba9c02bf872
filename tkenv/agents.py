"""What an agent is, and how a name finds one. Any package can add names to the entry-point group."""

from importlib.metadata import entry_points
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.vector import VectorGame
from tkenv.view import View

ENTRY_POINT_GROUP = "tkenv.agents"


class Agent(Protocol):
    """Anything with `act`. `reset(faction, seed)` and `act_batch(games, which)` are used if it has them."""

    def act(self, view: View) -> int: ...


def agent_names() -> list[str]:
    return sorted(entry_points(group=ENTRY_POINT_GROUP).names)


def named_agent(name: str, seed: int = 0) -> Agent:
    """Call the entry point of this name with `seed=`."""
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=name):
        agent: Agent = entry.load()(seed=seed)
        return agent
    raise AgentError(unknown("agent", name, agent_names()))


def act_in(agent: Agent, games: VectorGame, which: NDArray[np.int64]) -> NDArray[np.int64]:
    """An agent's actions in some slots, all at once if it can."""
    if hasattr(agent, "act_batch"):
        return np.asarray(agent.act_batch(games, which), np.int64)
    return np.array([agent.act(games.view(slot)) for slot in which], np.int64)
