"""What the two ways of taking PPO's gradient share: the weights of the loss's terms, and where the results go."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tkagents.kernels import Floats, Ints
from tkagents.network import CHANCE, REGION, REWARD, Network
from tktraining.config import TrainConfig, anneal
from tktraining.learn.minibatches import Minibatch, ValueShare
from tktraining.learn.samples import Halves

FIGURES = ("policy_loss", "entropy", "approx_kl", "clip_fraction")
VALUE_FIGURES = ("value/loss", "value/chance_loss", "value/region_loss")  # of each head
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


class Lesson(NamedTuple):
    """What one of the value function's heads is to predict."""

    head: str
    inputs: Halves
    rows: Mapping[str, Ints]  # of each of its tables
    targets: Floats


def lessons(network: Network, share: ValueShare) -> Iterator[Lesson]:
    """The chance of winning has a cross-entropy for its loss, and the others half the squared error."""
    positions, picked = share.positions, share.picked
    states, tables = positions.states[picked], {"matchup_in": positions.matchups[picked].astype(np.int64)}
    others = {
        "kind_in": positions.kinds[picked].astype(np.int64),
        "mover_in": positions.movers[picked].astype(np.int64),
    }
    yield Lesson(REWARD, states, {**tables, **others}, positions.targets[picked])
    if network.parts["chance_width"] and positions.chances is not None:
        yield Lesson(CHANCE, states, tables, positions.chances[picked])
    if regions := positions.regions:
        yield Lesson(REGION, regions.rows[picked], {"matchup_in": regions.matchups[picked]}, regions.targets[picked])


class Sums(NamedTuple):
    """Weighted sums over a minibatch's samples, to which each worker adds its own."""

    gradient: dict[str, Floats]
    figures: Floats  # a row of FIGURES for each policy, and a last row that begins with VALUE_FIGURES


Differentiate = Callable[[Network, Minibatch, Terms, Sums], None]
