"""An agent for each seat, as one agent."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tkagents.kernels import Ints
from tkagents.panels import panel_policy
from tkenv import VectorGame, View
from tkenv.engine.decision import Policy
from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.jit.records import NONE
from tkenv.play.policies import act_in, compiled_policy, is_batched


class Team:
    """It plays the `factions` that it has a member for, and refuses any other."""

    def __init__(self, members: Mapping[str, Any]) -> None:
        self.members, self.factions = dict(members), tuple(members)

    def check_names(self, source: View | VectorGame) -> None:
        """A scenario may lack one of its game's factions."""
        known = source._rules.definition.factions
        for faction in (each for each in self.members if each not in known):
            raise AgentError(unknown("faction", faction, known))

    def _member(self, source: View | VectorGame, faction: str) -> Any:
        if faction not in self.members:
            self.check_names(source)
            raise AgentError(f"no agent is named for {faction}, only for {' and '.join(self.members)}")
        return self.members[faction]

    def reset(self, faction: str, seed: int) -> None:
        if hasattr(self.members.get(faction), "reset"):
            self.members[faction].reset(faction, seed)

    def act(self, view: View) -> int:
        action: int = self._member(view, view.faction).act(view)
        return action

    def evaluate(self, view: View) -> Any:
        if not hasattr(member := self._member(view, view.faction), "evaluate"):
            raise AgentError(f"the agent for {view.faction} has no evaluate method")
        return member.evaluate(view)


class BatchedTeam(Team):
    """All its members have `act_batch`."""

    def act_batch(self, games: VectorGame, which: Ints) -> Ints:
        which = np.asarray(which, np.int64)
        movers, actions = games.to_move[which], np.zeros(len(which), np.int64)
        for seat in np.unique(movers).tolist():
            actions[movers == seat] = act_in(self._member(games, games.factions[seat]), games, which[movers == seat])
        return actions

    def compiled_policy(self, games: VectorGame, factions: tuple[str, ...]) -> Policy | None:
        policies = [compiled_policy(self._member(games, faction), games, (faction,)) for faction in factions]
        numbers = [factions.index(faction) if faction in factions else NONE for faction in games.factions]
        return panel_policy(games, policies, np.array(numbers)[:, None].repeat(len(games.decision_kinds), axis=1))


def team_of(members: Mapping[str, Any]) -> Team:
    return (BatchedTeam if all(map(is_batched, members.values())) else Team)(members)
