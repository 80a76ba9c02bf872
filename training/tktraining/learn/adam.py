"""Adam, over weights that lie in one flat array, so that a whole gradient travels as one message."""

import copy
import math
from collections.abc import Mapping

import numpy as np

from tkagents.kernels import Floats

MOMENTS = ("exp_avg", "exp_avg_sq")  # as checkpoints name them
DECAYS, EPSILON = (0.9, 0.999), 1e-6
NEGLIGIBLE = 1e-30  # a moment that decayed further would be subnormal, and slow to compute with


class Adam:
    """The weights and the optimizer's state. It is all that a worker needs to take part in an update."""

    def __init__(self, arrays: Mapping[str, Floats]) -> None:
        self._shapes = {name: array.shape for name, array in sorted(arrays.items())}
        ends = np.cumsum([math.prod(shape) for shape in self._shapes.values()]).tolist()
        self._places = dict(zip(self._shapes, map(slice, [0, *ends], ends), strict=False))
        self.weights = np.concatenate([arrays[name].ravel() for name in self._shapes], dtype=np.float32)
        self.moments = np.zeros((len(MOMENTS), len(self.weights)), np.float32)
        self.steps = dict.fromkeys(self._shapes, 0)

    def copy(self) -> "Adam":
        twin = copy.copy(self)
        twin.weights, twin.moments, twin.steps = self.weights.copy(), self.moments.copy(), dict(self.steps)
        return twin

    def named(self, flat: Floats) -> dict[str, Floats]:
        """Views of an array that is laid out as the weights are."""
        return {name: flat[place].reshape(self._shapes[name]) for name, place in self._places.items()}

    def step(self, part: str, gradient: Floats, learning_rate: float, max_norm: float) -> float:
        """Move the weights whose names begin with `part`. Returns their gradient's norm, before it was clipped."""
        places = {name: place for name, place in self._places.items() if name.startswith(part)}
        whole = slice(min(each.start for each in places.values()), max(each.stop for each in places.values()))
        norm = math.sqrt(np.square(gradient[whole]).sum())
        if not math.isfinite(norm):
            raise FloatingPointError(f"the gradient of the {part} weights is not finite")
        clipped, (mean, square) = gradient[whole] * min(1.0, max_norm / (norm + 1e-6)), self.moments
        for moment, latest, decay in zip(self.moments[:, whole], (clipped, clipped * clipped), DECAYS, strict=True):
            moment += (1 - decay) * (latest - moment)
            moment *= np.abs(moment) > NEGLIGIBLE
        for name, place in places.items():
            self.steps[name] += 1
            first, second = (1 - decay ** self.steps[name] for decay in DECAYS)
            self.weights[place] -= learning_rate / first * mean[place] / (np.sqrt(square[place] / second) + EPSILON)
        return norm
