"""What the two ways of taking PPO's gradient share: the weights of the loss's terms, and where the results go."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tkagents.kernels import Floats
from tkagents.network import Network
from tktraining.config import TrainConfig, anneal
from tktraining.minibatches import Minibatch

FIGURES = ("policy_loss", "entropy", "approx_kl", "clip_fraction")
MOST_LOG_RATIO = 5.0


class Terms(NamedTuple):
    """The settings of the loss, at some point of the budget."""

    clip: float
    strategic_weight: float
    entropy: float
    log_doubt: float
    doubt_weight: float
    teaching: float
    strategic_teaching: float

    @classmethod
    def of(cls, config: TrainConfig, spent: float) -> "Terms":
        ppo, teacher = config.ppo, config.teacher
        return cls(
            clip=float(ppo.clip),
            strategic_weight=float(ppo.strategic_weight),
            entropy=float(anneal(ppo.entropy, ppo.final_entropy, spent)),
            log_doubt=float(np.log(ppo.doubt + 1e-12)),
            doubt_weight=float(anneal(ppo.doubt_weight, 0, spent)),
            teaching=float(anneal(teacher.weight, teacher.final_weight, spent)),
            strategic_teaching=float(teacher.strategic_weight),
        )


class Sums(NamedTuple):
    """Weighted sums over a minibatch's samples, to which each worker adds its own."""

    gradient: dict[str, Floats]
    figures: Floats  # a row of FIGURES for each policy, and a last row that begins with the value's loss


Differentiate = Callable[[Network, Minibatch, Terms, Sums], None]
