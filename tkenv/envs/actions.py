"""The action spaces of the Gymnasium environments, and what becomes of an illegal action."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete
from numpy.typing import NDArray

from tkenv.errors import IllegalActionError, TkError
from tkenv.files import unknown

ILLEGAL_ACTION_MODES = ("raise", "replace")


class ActionSpace(Discrete[np.int64]):
    """Without a mask, `sample` draws from `legal`, which the environment keeps up to date."""

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.legal: Sequence[int] = ()
        self._drawn: np.int64 | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is not None or probability is not None:
            return super().sample(mask, probability)
        self._drawn = np.int64(self.np_random.choice(self.legal or int(self.n)))
        return self._drawn

    def drew(self, action: object) -> bool:
        """Whether this very object is the last sample without a mask, and so stands for any action at random.

        Gymnasium's `check_env` draws one in one position and plays it in another.
        """
        return action is not None and action is self._drawn


class BatchActionSpace(MultiDiscrete):
    """The same for many games."""

    def __init__(self, num_games: int, size: int) -> None:
        super().__init__(np.full(num_games, size))
        self.masks: NDArray[np.int8] | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[Any]:
        if mask is None and probability is None and self.masks is not None:
            mask = tuple(self.masks)
        return super().sample(mask, probability)


def replaces_illegal_actions(mode: str) -> bool:
    if not isinstance(mode, str) or mode not in ILLEGAL_ACTION_MODES:
        raise TkError(unknown("illegal_action", mode, ILLEGAL_ACTION_MODES))
    return mode == "replace"


def admit(action: Any, size: int, legal: Sequence[int], replace: bool, generator: np.random.Generator) -> int:
    """The action to play. Unless it is replaced, an illegal one passes, for the game to refuse."""
    try:
        number = operator.index(action)
    except TypeError:
        number = -1
    if not 0 <= number < size:
        raise IllegalActionError(f"an action is an integer from 0 to {size - 1}, not {action!r}")
    return legal[int(generator.integers(len(legal)))] if replace and number not in legal else number
