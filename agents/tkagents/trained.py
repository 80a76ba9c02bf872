"""`trained-v1`, which plays each scenario with the shipped network that fits what it holds."""

from typing import Any

from tkagents.chances import Judgement
from tkagents.kernels import Ints
from tkagents.network import Network
from tkagents.neural import NeuralAgent
from tkagents.shipped import checkpoint_for, weights_for
from tkenv import ScenarioInfo, VectorGame, View
from tkenv.engine.decision import Policy

__all__ = ["TrainedAgent", "weights_for"]


class TrainedAgent:
    version = "trained-v1"
    shuns = ""  # as `NeuralAgent` takes it

    def __init__(self, seed: int = 0) -> None:
        """It always plays its best action, so the seed changes nothing."""
        self._policies: dict[Network, NeuralAgent] = {}

    def policy_for(self, info: ScenarioInfo) -> NeuralAgent:
        if (network := checkpoint_for(info, self.version).network) not in self._policies:
            self._policies[network] = NeuralAgent(network, shuns=self.shuns)
        return self._policies[network]

    def reset(self, faction: str, seed: int) -> None:
        for policy in self._policies.values():
            policy.reset(faction, seed)

    def act(self, view: View) -> int:
        return self.policy_for(view.info).act(view)

    def ranking(self, view: View) -> list[int]:
        """The legal actions, the best first."""
        return self.policy_for(view.info).ranking(view)

    def evaluate(self, view: View) -> Judgement:
        return self.policy_for(view.info).evaluate(view)

    def act_batch(self, games: VectorGame, which: Ints) -> Ints:
        return self.policy_for(games.info).act_batch(games, which)

    def act_observed(self, games: VectorGame, which: Ints, batch: Any) -> Ints:
        return self.policy_for(games.info).act_observed(games, which, batch)

    def compiled_policy(self, games: VectorGame, factions: tuple[str, ...]) -> Policy | None:
        return self.policy_for(games.info).compiled_policy(games, factions)
