"""The PPO update: a clipped policy loss per faction over legal actions only, and one value loss."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tkagents.checkpoint import Checkpoint
from tkagents.kernels import Ints
from tkagents.network import Network
from tktraining.config import ConfigError, PPOConfig, anneal
from tktraining.model import Model, segment_log_softmax, segment_sum, to_array
from tktraining.samples import Decisions, Positions, Rollout, rows_of

MOMENTS = ("exp_avg", "exp_avg_sq")


class Learner:
    """The weights being trained, their running average, and the optimizer."""

    def __init__(self, network: Network, config: PPOConfig, device: str = "cpu", seed: int = 0) -> None:
        self.config = config
        self.layout = network.layout
        self.untrained = network.untrained
        self.model = Model(network, find_device(device))
        self.optimizer = torch.optim.Adam(self.model.weights.values(), eps=1e-6, foreach=True)
        self.averaged = network.arrays
        self.updates = 0
        self.seed = seed

    def current(self) -> Network:
        """The weights that collect experience."""
        return Network(self.layout, self.model.arrays(), self.untrained)

    def player(self) -> Network:
        """The weights that are evaluated and published."""
        return Network(self.layout, self.averaged, self.untrained)

    def update(self, rollouts: Sequence[Rollout], spent: float) -> dict[str, float]:
        """Learn from the rollouts, with `spent` of the budget used. Returns diagnostics."""
        config = self.config
        rng = np.random.default_rng([self.seed, self.updates])
        learning_rate = anneal(config.learning_rate, config.final_learning_rate, spent)
        entropy_weight = anneal(config.entropy, config.final_entropy, spent)
        doubt_weight = anneal(config.doubt_weight, 0, spent)
        self.optimizer.param_groups[0]["lr"] = learning_rate

        factions = _by_faction(rollouts)
        positions = Positions(**_joined([rollout.positions for rollout in rollouts]))
        steps = max(1, round(sum(len(decisions.kinds) for decisions in factions) / config.minibatch))
        log: defaultdict[str, list[Tensor]] = defaultdict(list)

        for _ in range(config.epochs):
            # Every step takes an equal share of each faction's decisions and of the positions.
            shares = [np.array_split(rng.permutation(len(decisions.kinds)), steps) for decisions in factions]
            position_shares = np.array_split(rng.permutation(len(positions.kinds)), steps)
            for step in range(steps):
                losses = []
                for decisions, share in zip(factions, shares, strict=True):
                    if len(picked := share[step]) == 0:
                        continue
                    log_probs, entropies, log_doubts = self.assess(decisions, picked)
                    advantages = self.model.tensor(decisions.advantages[picked])
                    log_ratio = (log_probs - self.model.tensor(decisions.log_probs[picked])).clamp(max=5)
                    ratio = log_ratio.exp()
                    clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
                    policy_loss = -torch.minimum(advantages * ratio, advantages * clipped).mean()
                    entropy = entropies.mean()
                    certainty = (np.log(config.doubt + 1e-12) - log_doubts).relu().mean()
                    losses.append(policy_loss - entropy_weight * entropy + doubt_weight * certainty)

                    with torch.no_grad():
                        faction = self.layout.factions[decisions.policy]
                        log[f"policy_loss/{faction}"].append(policy_loss.detach())
                        log[f"entropy/{faction}"].append(entropy.detach())
                        log[f"approx_kl/{faction}"].append((ratio - 1 - log_ratio).mean())
                        log[f"clip_fraction/{faction}"].append((ratio != clipped).float().mean())

                if len(picked := position_shares[step]):
                    states, kinds, movers, targets = (
                        self.model.tensor(column[picked])
                        for column in (positions.states, positions.kinds, positions.movers, positions.targets)
                    )
                    losses.append(0.5 * (self.model.values(states, kinds, movers) - targets).square().mean())
                    log["value/loss"].append(losses[-1].detach())

                if losses:
                    self.optimizer.zero_grad()
                    torch.autograd.backward(losses)
                    for part in ("policy", "value"):
                        weights = [weight for name, weight in self.model.weights.items() if name.startswith(part)]
                        norm = torch.nn.utils.clip_grad_norm_(weights, config.max_grad_norm, error_if_nonfinite=True)
                        log[f"gradient_norm/{part}"].append(norm.cpu())
                    self.optimizer.step()

        self.updates += 1
        trained = {self.layout.factions[decisions.policy] for decisions in factions}
        self.untrained = tuple(faction for faction in self.untrained if faction not in trained)
        decay = min(config.average, (self.updates - 1) / (self.updates + 9))  # forget the start quickly
        self.averaged = {name: new + decay * (self.averaged[name] - new) for name, new in self.model.arrays().items()}

        unexplained = np.var(positions.targets - positions.values) / (np.var(positions.targets) + 1e-12)
        return {name: torch.stack(values).mean().item() for name, values in log.items()} | {
            "value/explained_variance": float(1 - unexplained),
            "schedule/learning_rate": learning_rate,
            "schedule/entropy": entropy_weight,
        }

    def assess(self, decisions: Decisions, picked: Ints) -> tuple[Tensor, Tensor, Tensor]:
        """For each picked decision: the log-probability of its choice, the entropy, and that of all other actions."""
        tensor, count = self.model.tensor, len(picked)
        rows, offsets = rows_of(decisions.offsets, picked)
        owners = tensor(np.repeat(np.arange(count), np.diff(offsets)))
        features, log_weights = tensor(decisions.features.take(rows, 0)), tensor(decisions.log_weights[rows])
        states, kinds = tensor(decisions.states[picked]), tensor(decisions.kinds[picked])
        logits = self.model.logits(decisions.policy, features, states, kinds, owners)
        log_mass = segment_log_softmax(logits + log_weights, owners, count)
        entropies = -segment_sum(log_mass.exp() * (log_mass - log_weights), owners, count)
        choices = tensor(offsets[:-1])
        doubts = segment_sum(log_mass.exp().index_fill(0, choices, 0), owners, count)
        return log_mass.index_select(0, choices), entropies, (doubts + 1e-30).log()

    def checkpoint(self, notes: Mapping[str, Any]) -> Checkpoint:
        """Everything that `restore` needs. As an agent, it plays the averaged weights."""
        states = {name: self.optimizer.state.get(weight, {}) for name, weight in self.model.weights.items()}
        current = self.model.arrays()
        extras = {"current": current} | {
            moment: {name: to_array(state[moment]) if state else 0 * current[name] for name, state in states.items()}
            for moment in MOMENTS
        }
        steps = {name: int(state.get("step", 0)) for name, state in states.items()}
        return Checkpoint(self.player(), {**notes, "updates": self.updates, "adam_steps": steps}, extras)

    def restore(self, checkpoint: Checkpoint) -> None:
        """Go on from a checkpoint; the learner must have been built from its network, in today's layout."""
        extras = {
            group: Network(checkpoint.network.layout, dict(arrays)).adapted(self.layout).arrays
            for group, arrays in checkpoint.extras.items()
        }
        self.updates = checkpoint.notes["updates"]
        for name, weight in self.model.weights.items():
            weight.data.copy_(self.model.tensor(extras["current"][name]))
            self.optimizer.state[weight] = {
                "step": torch.tensor(float(checkpoint.notes["adam_steps"][name])),
                **{moment: self.model.tensor(extras[moment][name]).clone() for moment in MOMENTS},
            }


def find_device(name: str) -> torch.device:
    """The device, once it has been seen to compute."""
    try:
        device = torch.device(name)
        torch.ones(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as problem:
        raise ConfigError(f"cannot use the device {name!r}: {str(problem).splitlines()[0][:200]}") from None
    return device


def _joined(parts: Sequence[Any], skip: Sequence[str] = ()) -> dict[str, Any]:
    return {name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0]) if name not in skip}


def _by_faction(rollouts: Sequence[Rollout]) -> list[Decisions]:
    groups = defaultdict(list)
    for rollout in rollouts:
        for decisions in rollout.decisions:
            groups[decisions.policy].append(decisions)
    return [
        Decisions(
            policy=policy,
            offsets=np.cumsum(np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])),
            **_joined(parts, skip=("policy", "offsets")),
        )
        for policy, parts in sorted(groups.items())
    ]
