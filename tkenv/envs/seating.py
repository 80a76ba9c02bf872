"""What the single and the vector Gymnasium environments share: who plays which faction, and illegal actions."""

import operator
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from tkenv.agents import Agent, named_agent
from tkenv.core.actions import NUM_ACTIONS
from tkenv.errors import AgentError, IllegalActionError, TkError
from tkenv.files import unknown
from tkenv.ruleset import ScenarioInfo

ILLEGAL_ACTION_MODES = ("replace", "raise")


class Seating:
    """The learner's faction, and an agent in every other seat."""

    def __init__(self, info: ScenarioInfo, faction: str | None, opponent: Agent | str) -> None:
        self.faction = info.factions[0] if faction is None else faction
        if self.faction not in info.factions:
            raise TkError(unknown("faction", faction, info.factions))
        if not isinstance(opponent, str) and (isinstance(opponent, type) or not hasattr(opponent, "act")):
            raise AgentError(f"an opponent is a name, or an object with an act method, not {opponent!r}")
        self.seat = info.factions.index(self.faction)
        self._scenario = info.name
        self._name = opponent if isinstance(opponent, str) else None
        self.opponents = {
            other: named_agent(opponent) if isinstance(opponent, str) else opponent
            for other in info.factions
            if other != self.faction
        }

    def reset(self, seed: int) -> None:
        """Seed the opponents. A named one that has no `reset` is made anew."""
        for faction, agent in self.opponents.items():
            if hasattr(agent, "reset"):
                agent.reset(faction, seed)
            elif self._name is not None:
                self.opponents[faction] = named_agent(self._name, seed)

    def no_decision(self) -> TkError:
        return TkError(f"{self._scenario} ended before the {self.faction} faction had a decision to make")


class Referee:
    """Replaces an illegal action with a random legal one, since Gymnasium's own checks ignore masks."""

    def __init__(self, mode: str) -> None:
        if mode not in ILLEGAL_ACTION_MODES:
            raise TkError(unknown("illegal_action", mode, ILLEGAL_ACTION_MODES))
        self._replaces = mode == "replace"
        self._warned = False

    def admit(self, action: Any, legal: Sequence[int], generator: np.random.Generator) -> int:
        """The action to play. In "raise" mode an illegal one passes, for the game to refuse."""
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < NUM_ACTIONS:
            raise IllegalActionError(f"an action is an integer from 0 to {NUM_ACTIONS - 1}, not {action!r}")
        if number in legal or not self._replaces:
            return number
        if not self._warned:
            self._warned = True
            warnings.warn(
                f"action {number} is illegal, so a random legal one is played, now and whenever this happens again. "
                'Choose with action_masks(), or pass illegal_action="raise".',
                stacklevel=3,
            )
        return legal[int(generator.integers(len(legal)))]
