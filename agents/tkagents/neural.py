"""The agent that plays a trained network."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tkagents.checkpoint import Checkpoint
from tkagents.kernels import Ints, choose
from tkagents.network import Layout, Network
from tkenv.errors import AgentError

if TYPE_CHECKING:
    from tkenv import VectorGame, View

SHIPPED_WEIGHTS = Path(__file__).parent / "weights" / "trained.safetensors"


class NeuralAgent:
    """Plays the action that its network scores highest, or samples when `temperature` is above zero."""

    def __init__(self, network: Network, seed: int = 0, temperature: float = 0.0) -> None:
        if not 0 <= temperature < np.inf:
            raise AgentError(f"the temperature must be zero or more, not {temperature}")
        self.network = network
        self.temperature = float(temperature)
        self._rng = np.random.default_rng(seed)
        self._adapted: dict[Layout, Network] = {}
        self._trained = set(network.layout.factions) - set(network.untrained)

    def reset(self, faction: str, seed: int) -> None:
        """Start a game; the seed matters only when sampling."""
        self._rng = np.random.default_rng(seed)

    def act(self, view: "View") -> int:
        """Choose the action of the faction to move."""
        self._check_seat(view.faction)
        return int(self._choose(Layout.of(view, (view.faction,)), view.features(), np.zeros(1, np.int64))[0])

    def act_batch(self, games: "VectorGame", which: Ints) -> Ints:
        """Choose an action in each of the slots `which`."""
        batch = games.observe(features=True, which=which)
        if not self._trained.issuperset(games.factions):
            for mover in np.unique(batch.to_move):
                self._check_seat(games.factions[mover])
        return self._choose(Layout.of(games, tuple(games.factions)), batch, batch.to_move)

    def _choose(self, layout: Layout, batch: Any, policies: Ints) -> Ints:
        network = self._adapted.get(layout)
        if network is None:
            if not set(layout.features) & set(self.network.layout.features):
                raise AgentError("this checkpoint was trained on another game: it knows none of the action features")
            network = self._adapted[layout] = self.network.adapted(layout)
        logits = network.logits(batch, policies)
        rows, _ = choose(logits, batch.offsets, self.temperature, self._rng.random(len(policies)))
        actions: Ints = batch.actions[rows]
        return actions

    def _check_seat(self, faction: str) -> None:
        if faction not in self.network.layout.factions:
            known = ", ".join(self.network.layout.factions)
            raise AgentError(f"this checkpoint has no policy for {faction!r}, only for {known}")
        if faction not in self._trained:
            warnings.warn(f"this checkpoint's policy for {faction!r} was never trained", stacklevel=1)


def load(path: str | Path, seed: int = 0, temperature: float = 0.0) -> NeuralAgent:
    """The agent of a checkpoint file or a run folder."""
    return NeuralAgent(Checkpoint.load(path).network, seed, temperature)


def shipped(seed: int = 0) -> NeuralAgent:
    """The `trained` agent, whose weights come with the package."""
    return load(SHIPPED_WEIGHTS, seed)
