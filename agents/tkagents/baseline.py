"""The agent that every other should beat."""

import zlib

import numpy as np
from numpy.typing import NDArray

from tkagents.chances import Judgement
from tkenv import VectorGame, View
from tkenv.engine.decision import Current, Policy
from tkenv.engine.dice import Dice, uniform
from tkenv.jit.calls import BoundKernel
from tkenv.jit.kernels import kernel


@kernel
def _pick_any(dice: Dice, current: Current) -> None:
    current.pick = int(uniform(dice) * current.offsets[1])


class RandomAgent:
    """Picks uniformly among the legal actions."""

    def __init__(self, seed: int = 0) -> None:
        self._seed = seed
        self._generator = np.random.default_rng(seed)

    def reset(self, faction: str, seed: int) -> None:
        self._generator = np.random.default_rng([self._seed, seed, zlib.crc32(faction.encode())])

    def act(self, view: View) -> int:
        legal = view.legal_actions()
        return legal[self._generator.integers(len(legal))]

    def evaluate(self, view: View) -> Judgement:
        return Judgement.of(view, np.ones(len(view.legal_actions())))

    def act_batch(self, games: VectorGame, which: NDArray[np.int64]) -> NDArray[np.int32]:
        batch = games.observe(which=which)
        return batch.actions[self._generator.integers(batch.offsets[:-1], batch.offsets[1:])]

    def compiled_policy(self, games: VectorGame, factions: tuple[str, ...]) -> Policy:
        dice = Dice()
        dice.seed = int(self._generator.integers(1 << 63))
        return Policy(BoundKernel(_pick_any, dice, games._decision.current), reads_features=False)
