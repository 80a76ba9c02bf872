"""Checking the agents that a run names, before it spends any of its budget."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import tkenv
from tkagents.loading import is_shipped
from tkagents.seats import check_seats, seats_of
from tkenv.errors import AgentError
from tktraining.config import TrainConfig
from tktraining.selfplay.players import Player


def check_agents(
    config: TrainConfig,
    agents: Mapping[str, Any],
    scenario: str,
    games: tkenv.VectorGame,
    teams: Sequence[Sequence[str]],
) -> None:
    """Each must be able to take the seats that it will be given. `teams` are those that are evaluated."""
    if config.faction not in (None, *games.factions):
        return
    for name in config.fixed_agents:
        check_seats(agents[name], name, games, [f for f in games.factions if f != config.faction], "as an opponent")
    evaluation = config.evaluation
    for name in (*(evaluation.opponents if evaluation.times else ()), *evaluation.final_opponents):
        for team in teams:
            check_seats(agents[name], name, games, [f for f in games.factions if f not in team], "in the evaluation")
    if config.rollout.stagger and (spreader := config.rollout.stagger_with):
        check_seats(agents[spreader], spreader, games, games.factions, "as rollout.stagger_with")
    for each in config.teacher.specialists_in(scenario):
        check_seats(
            agents[each.agent], each.agent, games, [f for f in games.factions if f in each.factions], "as a teacher"
        )
    if teacher := config.teacher.agent_in(scenario):
        seats = seats_of(agents[teacher], teacher, games)
        if config.faction not in (None, *seats):
            raise AgentError(f"{teacher} was trained only for {' and '.join(seats)}, and cannot teach {config.faction}")


def compile_kernels(config: TrainConfig, agents: Mapping[str, Any], games: tkenv.VectorGame) -> None:
    """Ask each agent once, so that its kernels are compiled. A user's bot is not asked about the trained seat."""
    mover = games.factions[games.to_move[0]]
    for name, agent in agents.items():
        if mover in seats_of(agent, name, games) and (is_shipped(agent) or mover != config.faction):
            Player(agent, games, name).act(np.zeros(1, np.int64))
