"""How an agent plays many games: inside a kernel, in batches, or one view at a time."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.decision import Policy
from tkenv.engine.playing import Playing
from tkenv.errors import AgentError

VectorGame = Any  # which imports this module

_WAYS_TO_ACT = {"act", "act_batch", "act_observed", "choose", "logits", "compiled_policy"}


def is_batched(agent: object) -> bool:
    """Whether `act_batch` plays as `act` does. One inherited from above an overriding `act` does not."""
    for kind in type(agent).__mro__:
        if "act_batch" in vars(kind) or "act" in vars(kind):
            return vars(kind).get("act_batch") is not None
    return False


def act_in(agent: Any, games: VectorGame, which: NDArray[np.int64]) -> NDArray[np.int64]:
    """An agent's actions in some slots, all at once if it can."""
    if is_batched(agent):
        return np.asarray(agent.act_batch(games, which), np.int64)
    return np.array([agent.act(games.view(slot)) for slot in which], np.int64)


def compiled_policy(agent: Any, games: VectorGame, factions: tuple[str, ...]) -> Policy | None:
    """The agent's policy for these factions, unless it has none or has overridden a way to act since."""
    for holder in (agent, *type(agent).__mro__):
        if defined := _WAYS_TO_ACT.intersection(getattr(holder, "__dict__", ())):
            return agent.compiled_policy(games, factions) if "compiled_policy" in defined else None
    return None


def seated(games: VectorGame, agents: Any, remembered: int = 0) -> Playing:
    """`agents` is one agent, or one for each faction."""
    by_faction = dict(agents) if isinstance(agents, Mapping) else dict.fromkeys(games.factions, agents)
    if set(by_faction) != set(games.factions) or not all(hasattr(each, "act") for each in by_faction.values()):
        raise AgentError(f"expected an agent, or a mapping with one for each of {', '.join(games.factions)}")
    distinct, policies = {id(agent): agent for agent in by_faction.values()}, []
    for agent in distinct.values():
        factions = tuple(faction for faction in games.factions if by_faction[faction] is agent)
        in_python = Policy(reads_features=False, ask=partial(act_in, agent, games))
        policies.append(compiled_policy(agent, games, factions) or in_python)
    playing = Playing(games._decision, games.decision_kinds, policies, games.num_games, remembered)
    playing.seats[:, : len(games.factions)] = [list(distinct).index(id(by_faction[each])) for each in games.factions]
    return playing
