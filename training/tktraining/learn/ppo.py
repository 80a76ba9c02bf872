"""The PPO update, which each worker makes on its own samples, and the state that a run keeps between updates."""

import copy
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from tkagents.checkpoint import Checkpoint
from tkagents.kernels import Floats
from tkagents.network import Network
from tktraining.config import TrainConfig, anneal
from tktraining.learn import backprop
from tktraining.learn.adam import MOMENTS, Adam
from tktraining.learn.loss import FIGURES, VALUE_FIGURES, Differentiate, Sums, Terms
from tktraining.learn.minibatches import VALUE, Digest, Plan, minibatches, plan
from tktraining.learn.samples import Rollout

AllReduce = Callable[[Floats], None]  # replaces an array with its sum over all the workers


@dataclass(frozen=True)
class Start:
    """What an update starts from. Nothing changes it, so an update that fails can be made again."""

    network: Network  # for its names; the weights are Adam's
    adam: Adam
    spent: float  # the share of the budget that is used


@dataclass(frozen=True)
class Result:
    adam: Adam
    log: dict[str, float]


def improve(
    config: TrainConfig,
    start: Start,
    rollouts: Sequence[Rollout],
    plans: Sequence[Plan],
    all_reduce: AllReduce | None,
    own: Any = None,
) -> Result:
    """Take every step of an update. All who share `all_reduce` get the same gradients, and so the same result."""
    ppo, adam, terms = config.ppo, start.adam.copy(), Terms.of(config, start.spent)
    network = replace(start.network, arrays=adam.named(adam.weights))
    factions, differentiate = network.layout.factions, _method(config, network, own)
    learning_rate = anneal(ppo.learning_rate, ppo.final_learning_rate, start.spent)
    message = np.zeros(message_size(network), np.float32)
    sums = Sums(adam.named(message), message[len(adam.weights) :].reshape(-1, len(FIGURES)))
    log = defaultdict(list, {"schedule/learning_rate": [learning_rate], "schedule/entropy": [terms.entropy]})

    for batch in minibatches(rollouts, plans, ppo.epochs):
        message[:] = 0
        differentiate(network, batch, terms, sums)
        if all_reduce:
            all_reduce(message)
        for part in sorted({"value" if each == VALUE else "policy" for each in batch.present}):
            log[f"gradient_norm/{part}"].append(adam.step(part, message, learning_rate, ppo.max_grad_norm))
        for each in batch.present:
            names = list(VALUE_FIGURES) if each == VALUE else [f"{figure}/{factions[each]}" for figure in FIGURES]
            for name, value in zip(names, sums.figures[each].tolist(), strict=False):
                log[name].append(value)
    return Result(adam, {name: sum(values) / len(values) for name, values in log.items()})


def message_size(network: Network) -> int:
    """The numbers that are all-reduced in each step: the gradient, and then the figures for the log."""
    return sum(array.size for array in network.arrays.values()) + (len(network.layout.factions) + 1) * len(FIGURES)


def _method(config: TrainConfig, network: Network, own: Any = None) -> Differentiate:
    """`own` is the `OwnModel` of a network that has one."""
    if config.device == "cpu" and not (network.encoder_width or network.has_own_model):
        return backprop.differentiate
    import torch

    from tktraining.learn import autograd

    torch.set_num_threads(config.learner_threads)
    return partial(autograd.differentiate, device=config.device, own=own)


class Learner:
    """The weights being trained, their running average, and the optimizer."""

    def __init__(self, network: Network, config: TrainConfig) -> None:
        self.config, self.layout = config, network.layout
        self.adam = Adam(network.arrays)
        self._player = network
        self.updates = 0

    def current(self) -> Network:
        """The weights that collect experience."""
        return replace(self._player, arrays=self.adam.named(self.adam.weights.copy()))

    def player(self) -> Network:
        """The weights that are evaluated and published."""
        return self._player

    def warm_up(self) -> None:
        """Compile what an update needs, so that no worker on this machine does, and no budget pays for it."""
        if _method(self.config, self._player) is backprop.differentiate:
            backprop.warm_up(self.current(), Terms.of(self.config, 0))

    def update(self, rollouts: Sequence[Rollout], spent: float) -> dict[str, float]:
        """Learn from rollouts that are all in this process, with `spent` of the budget used. Returns diagnostics."""
        digests = list(map(Digest.of, rollouts))
        plans = self.plan(digests)
        return self.accept(improve(self.config, self.start(spent), rollouts, plans, None), digests, plans)

    def plan(self, digests: Sequence[Digest]) -> list[Plan]:
        return plan(digests, self.config, self.updates)

    def start(self, spent: float) -> Start:
        return Start(replace(self._player, arrays={}), self.adam, spent)

    def accept(self, result: Result, digests: Sequence[Digest], plans: Sequence[Plan]) -> dict[str, float]:
        """Take over the result of an update. Returns diagnostics."""
        self.adam = result.adam.copy()  # Ray's arrays are read-only
        self.updates += 1
        trained = {self.layout.factions[policy] for policy in plans[0].totals if policy != VALUE}
        decay = min(self.config.ppo.average, (self.updates - 1) / (self.updates + 9))  # forget the start quickly
        current = self.adam.named(self.adam.weights)
        averaged = {name: new + decay * (self._player.arrays[name] - new) for name, new in current.items()}
        untrained = tuple(faction for faction in self._player.untrained if faction not in trained)
        self._player = replace(self._player, arrays=averaged, untrained=untrained)

        means, squares = np.sum([digest.moments for digest in digests], axis=0) / plans[0].totals[VALUE]
        of_errors, of_targets = np.maximum(squares - means**2, 0)
        return result.log | {"value/explained_variance": float(1 - of_errors / (of_targets + 1e-12))}

    def copy_policy(self, source: str, target: str) -> None:
        """Start one policy again as a copy of another, with its average and Adam's state."""
        one, other = map(self.layout.factions.index, (source, target))
        averaged = {name: array.copy() for name, array in self._player.arrays.items()}
        for arrays in (averaged, *self._state().values()):
            for name, array in arrays.items():
                if name.startswith("policy"):
                    array[other] = array[one]
        self._player = replace(self._player, arrays=averaged)

    def checkpoint(self, notes: Mapping[str, Any]) -> Checkpoint:
        """Everything that `restore` needs. As an agent, it plays the averaged weights."""
        notes = {**notes, "updates": self.updates, "adam_steps": dict(self.adam.steps)}
        return Checkpoint(self.player(), notes, copy.deepcopy(self._state()))

    def restore(self, checkpoint: Checkpoint) -> None:
        """Go on from a checkpoint; the learner must have been built from its network, in today's layout."""
        self.updates = checkpoint.notes["updates"]
        self.adam.steps = {name: checkpoint.notes["adam_steps"].get(name, 0) for name in self.adam.steps}
        for group, arrays in self._state().items():
            saved = Network(checkpoint.network.layout, dict(checkpoint.extras[group])).adapted(self.layout).arrays
            for name, array in arrays.items():
                array[tuple(map(slice, saved[name].shape))] = saved[name]  # it may have grown since

    def _state(self) -> dict[str, dict[str, Floats]]:
        """Views of the weights and their moments, under the names that a checkpoint gives them."""
        flat = {"current": self.adam.weights} | dict(zip(MOMENTS, self.adam.moments, strict=True))
        return {group: self.adam.named(array) for group, array in flat.items()}
