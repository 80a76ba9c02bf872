"""What a position is worth to the first faction, before the value function has its say."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkagents.checkpoint import Checkpoint
from tkagents.kernels import Floats
from tkenv.errors import AgentError
from tkenv.files import Spec, validate


class Potential(Spec):
    """The trainer rewards its change, and the result. So a value function means something only beside its own."""

    score: float = 0.1
    steps: float = 0.04
    state_features: dict[str, float] | None = None  # by default the game's `shaping`
    result: float = 0.5
    function: str | None = None  # the label of a user's own, which is added

    @classmethod
    def of(cls, checkpoint: Checkpoint) -> "Potential":
        potential = validate(cls, checkpoint.notes.get("potential", {}), "the checkpoint's potential", AgentError)
        if potential.function:
            raise AgentError(f"search cannot rate positions for a bot whose reward came from {potential.function}")
        return potential

    def of_material(self, games: Any, score: NDArray[Any], steps: NDArray[Any]) -> Floats:
        return np.asarray(self.score * score + self.steps * (steps @ np.asarray(games.sides)), np.float32)

    def state_weights(self, games: Any) -> Floats:
        weights = games.shaping if self.state_features is None else self.state_features
        return np.array([weights.get(name, 0) for name in games.state_feature_names], np.float32)
