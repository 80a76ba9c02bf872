"""PPO's loss in PyTorch: a clipped loss for each policy over legal actions only, and one value loss.

This is the plain statement of the loss. It trains a network with an encoder or a model of the user's, and any network
that is not on the CPU.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from tkagents.kernels import Ints
from tkagents.network import ADVICE, CHANCE, HEADS, Network
from tkagents.own_model import OwnModel
from tkenv.engine.observation import rows_of
from tktraining.config import ConfigError
from tktraining.learn.loss import MOST_LOG_RATIO, Lesson, Sums, Terms, lessons
from tktraining.learn.minibatches import VALUE, Minibatch, PolicyShare
from tktraining.learn.model import Model, segment_log_softmax, segment_sum, to_array
from tktraining.learn.samples import Decisions, Halves

OWN_VALUE_WEIGHT = 0.5  # beside the policy's loss, with which it shares its layers


class Assessment(NamedTuple):
    """For each decision, under the weights as they are now."""

    log_probs: Tensor  # of its choice
    entropies: Tensor
    log_doubts: Tensor  # of all its other actions
    log_taught: Tensor  # of the teacher's pick, or 0
    charges: Tensor  # the mean over its rows
    values: Tensor | None = None  # of a model of the user's that gives them


def differentiate(
    network: Network, batch: Minibatch, terms: Terms, sums: Sums, device: str = "cpu", own: OwnModel | None = None
) -> None:
    model, losses = Model(network, torch.device(device), own), []
    for share in batch.policies:
        loss, figures = _policy_loss(model, share, terms)
        sums.figures[share.decisions.policy] += to_array(figures)
        losses.append(loss)
    for positions in batch.values:
        for lesson in lessons(network, positions):
            losses.append(positions.weight * _value_loss(model, lesson))
            sums.figures[VALUE, HEADS.index(lesson.head)] += losses[-1].item()
    if own and losses:
        own.backward(losses, list(model.weights.values()))
    elif losses:
        torch.autograd.backward(losses)
    for name, weight in model.weights.items():
        if weight.grad is not None:
            sums.gradient[name] += to_array(weight.grad)


def _policy_loss(model: Model, share: PolicyShare, terms: Terms) -> tuple[Tensor, Tensor]:
    """The loss, and the figures for the log."""
    decisions, picked, tensor = share.decisions, share.picked, model.tensor
    log_probs, entropies, log_doubts, log_taught, charges, values = assess(model, decisions, picked, share.boards)
    advantages, strategic = tensor(share.advantages), decisions.strategic[picked]
    log_ratio = (log_probs - tensor(decisions.log_probs[picked])).clamp(max=MOST_LOG_RATIO)
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - terms.clip, 1 + terms.clip)
    weights = tensor(np.where(strategic, terms.strategic_weight, 1.0))
    surrogate = -weights * torch.minimum(advantages * ratio, advantages * clipped)

    # Where there is advice, wandering from it would start wars at random, and a teacher has nothing to add.
    free = tensor(1.0 * ~model.network.is_advised[decisions.kinds[picked]])
    exploring = terms.doubt_weight * (terms.log_doubt - log_doubts).relu() - terms.entropy * entropies
    teaching = tensor(terms.teaching + terms.strategic_teaching * strategic)
    losses = surrogate + charges + free * (exploring - teaching * log_taught)
    if decisions.seen and values is not None:
        losses = losses + OWN_VALUE_WEIGHT * (values - tensor(decisions.seen.targets[picked])).square() / 2
    figures = torch.stack([surrogate, entropies, ratio - 1 - log_ratio, (ratio != clipped).float()])
    return share.weight * losses.sum(), share.weight * figures.sum(1)


def _value_loss(model: Model, lesson: Lesson) -> Tensor:
    rows, targets = {table: model.tensor(row) for table, row in lesson.rows.items()}, model.tensor(lesson.targets)
    predicted = model.head(lesson.head, model.tensor(lesson.inputs), **rows)
    if lesson.head == CHANCE:
        return binary_cross_entropy_with_logits(predicted, targets, reduction="sum")
    return 0.5 * (predicted - targets).square().sum()


def assess(model: Model, decisions: Decisions, picked: Ints, boards: Sequence[Halves] = ()) -> Assessment:
    tensor, network, count, policy = model.tensor, model.network, len(picked), decisions.policy
    rows, offsets = rows_of(decisions.offsets, picked)
    stored, counts, taught = decisions.features.take(rows, 0), np.diff(offsets), decisions.taught[picked]
    owners, log_weights = tensor(np.repeat(np.arange(count), counts)), tensor(decisions.log_weights[rows])
    states, kinds = tensor(decisions.states[picked]), tensor(decisions.kinds[picked])
    seen = decisions.boards[picked].repeat(counts)
    embedded = model.embed(policy, network.layout, boards, seen, stored) if boards else None
    lessons, advice = offsets[:-1] + np.maximum(taught, 0), np.zeros(len(rows), np.float32)
    advice[lessons] = ADVICE * network.is_advised[decisions.kinds[picked]]
    if decisions.seen:
        logits, values = model.own_logits(policy, decisions.seen, picked)
    else:
        logits, values = model.logits(policy, tensor(stored), states, kinds, owners, embedded), None
    log_mass = segment_log_softmax(logits + tensor(advice) + log_weights, owners, count)
    entropies = -segment_sum(log_mass.exp() * (log_mass - log_weights), owners, count)
    choices = tensor(offsets[:-1])
    doubts = segment_sum(log_mass.exp().index_fill(0, choices, 0), owners, count)
    log_taught = log_mass.index_select(0, tensor(lessons)) * tensor(1.0 * (taught >= 0))
    charges = segment_sum(log_mass.exp() * tensor(decisions.charges[rows]), owners, count)
    return Assessment(log_mass.index_select(0, choices), entropies, (doubts + 1e-30).log(), log_taught, charges, values)


def check_device(name: str) -> None:
    """The device must be seen to compute."""
    try:
        torch.ones(1, device=torch.device(name)).item()
    except (RuntimeError, AssertionError, ImportError) as problem:
        raise ConfigError(f"cannot use the device {name!r}: {str(problem).splitlines()[0][:200]}") from None
