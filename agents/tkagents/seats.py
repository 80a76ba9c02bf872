"""Which factions of a scenario an agent can play, so that a command can refuse before its first game."""

from collections.abc import Iterable

from tkagents import search_v2
from tkagents.neural import NeuralAgent
from tkagents.scripted.script import Script
from tkagents.search import SearchAgent
from tkagents.shipped import checkpoint_for
from tkagents.teams import Team
from tkagents.trained import TrainedAgent
from tkagents.trained_v2 import TrainedV2Agent
from tkenv import VectorGame
from tkenv.errors import AgentError


def seats_of(agent: object, name: str, games: VectorGame) -> tuple[str, ...]:
    """The factions for which the agent's network was trained, or else the scenario's. Another game is an AgentError."""
    if isinstance(agent, Team):
        agent.check_names(games)
        for faction in (each for each in agent.factions if each in games.factions):
            check_seats(agent.members[faction], f"the agent for {faction}", games, [faction], f"in {name}")
        return agent.factions
    try:
        if isinstance(agent, Script):
            agent.check_game(games.info)
        if (policy := _policy_of(agent, games)) is None:
            return tuple(games.factions)
        policy.network_for(games, tuple(games.factions))
    except AgentError as problem:
        raise AgentError(f"{name} cannot play {games.scenario}: {problem}") from None
    if not policy.factions:
        raise AgentError(f"{name} has not been trained for any faction")
    return policy.factions


def check_seats(agent: object, name: str, games: VectorGame, needed: Iterable[str], role: str) -> None:
    """Raise AgentError unless the agent can play all these factions. `role` says why it would have to."""
    seats = seats_of(agent, name, games)
    if lacking := [faction for faction in needed if faction not in seats]:
        raise AgentError(
            f"{name} {'has agents' if isinstance(agent, Team) else 'was trained'} only for {' and '.join(seats)}, "
            f"but {role} it would play {' and '.join(lacking)} in {games.scenario}"
        )


def _policy_of(agent: object, games: VectorGame) -> NeuralAgent | None:
    """A subclass with an `act` of its own may hand any faction to other code."""
    act = getattr(type(agent), "act", None)
    if isinstance(agent, NeuralAgent) and act is NeuralAgent.act:
        return agent
    if isinstance(agent, TrainedAgent) and act in (TrainedAgent.act, TrainedV2Agent.act):
        return agent.policy_for(games.info)
    if isinstance(agent, SearchAgent) and act is SearchAgent.act:
        return NeuralAgent((agent._own or checkpoint_for(games.info, "trained-v1")).network)
    if isinstance(agent, search_v2.SearchAgent) and act is search_v2.SearchAgent.act:
        return NeuralAgent(agent.checkpoint_for(games.info).network)
    return None
