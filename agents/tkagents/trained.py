"""`trained`: the shipped networks, of which each scenario is played by the one that was trained for it."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field

from tkagents.checkpoint import Checkpoint
from tkagents.kernels import Ints
from tkagents.neural import NeuralAgent
from tkenv import ScenarioInfo, VectorGame, View
from tkenv.errors import AgentError
from tkenv.files import Spec, read_toml, validate

WEIGHTS = Path(__file__).parent / "weights"


class _Bot(Spec):
    game: str
    stage: str  # of the recipe
    borrowed: dict[str, str] = Field(default_factory=dict)  # factions whose policies come from other stages
    scenarios: tuple[str, ...] = ()  # any, if empty
    least_turns: int = 1

    def plays(self, info: ScenarioInfo) -> bool:
        return (
            info.game == self.game and info.name in (self.scenarios or [info.name]) and info.turns >= self.least_turns
        )


@cache
def _bots() -> dict[str, _Bot]:
    return {name: validate(_Bot, bot, name) for name, bot in read_toml(WEIGHTS / "index.toml").items()}


@lru_cache(maxsize=64)
def weights_for(info: ScenarioInfo) -> Path:
    """The checkpoint with which `trained` plays a scenario."""
    for name, bot in _bots().items():
        if bot.plays(info):
            return WEIGHTS / f"{name}.safetensors"
    raise AgentError(f"no weights are shipped for {info.game}; train some with tk train")


@cache
def _load(path: Path) -> Checkpoint:
    return Checkpoint.load(path)


def checkpoint_for(info: ScenarioInfo) -> Checkpoint:
    return _load(weights_for(info))


class TrainedAgent:
    def __init__(self, seed: int = 0) -> None:
        """It always plays its best action, so the seed changes nothing."""
        self._policies: dict[Path, NeuralAgent] = {}

    def policy_for(self, info: ScenarioInfo) -> NeuralAgent:
        if (path := weights_for(info)) not in self._policies:
            self._policies[path] = NeuralAgent(checkpoint_for(info).network)
        return self._policies[path]

    def reset(self, faction: str, seed: int) -> None:
        for policy in self._policies.values():
            policy.reset(faction, seed)

    def act(self, view: View) -> int:
        return self.policy_for(view.info).act(view)

    def act_batch(self, games: VectorGame, which: Ints) -> Ints:
        return self.policy_for(games.info).act_batch(games, which)

    def act_observed(self, games: VectorGame, which: Ints, batch: Any) -> Ints:
        return self.policy_for(games.info).act_observed(games, which, batch)
