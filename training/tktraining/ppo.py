"""The PPO update: a clipped loss for each policy over legal actions only, and one value loss."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from tkagents.checkpoint import Checkpoint
from tkagents.kernels import Ints
from tkagents.network import ADVICE, Network
from tktraining.config import ConfigError, PPOConfig, TeacherConfig, anneal
from tktraining.model import Model, segment_log_softmax, segment_sum, to_array
from tktraining.samples import Decisions, Halves, Positions, Rollout, rows_of

MOMENTS = ("exp_avg", "exp_avg_sq")


class Assessment(NamedTuple):
    """For each decision, under the weights as they are now."""

    log_probs: Tensor  # of its choice
    entropies: Tensor
    log_doubts: Tensor  # of all its other actions
    log_taught: Tensor  # of the teacher's pick, or 0


class Learner:
    """The weights being trained, their running average, and the optimizer."""

    def __init__(
        self,
        network: Network,
        config: PPOConfig,
        device: str = "cpu",
        seed: int = 0,
        teacher: TeacherConfig | None = None,
    ) -> None:
        self.config, self.teacher = config, teacher or TeacherConfig()
        self.layout = network.layout
        self.model = Model(network, find_device(device))
        self.optimizer = torch.optim.Adam(self.model.weights.values(), eps=1e-6, foreach=True)
        self._player = network
        self.updates = 0
        self.seed = seed

    def current(self) -> Network:
        """The weights that collect experience."""
        return replace(self._player, arrays=self.model.arrays())

    def player(self) -> Network:
        """The weights that are evaluated and published."""
        return self._player

    def update(self, rollouts: Sequence[Rollout], spent: float) -> dict[str, float]:
        """Learn from the rollouts, with `spent` of the budget used. Returns diagnostics."""
        config = self.config
        rng = np.random.default_rng([self.seed, self.updates])
        learning_rate = anneal(config.learning_rate, config.final_learning_rate, spent)
        self.optimizer.param_groups[0]["lr"] = learning_rate

        policies, boards = _by_policy(rollouts), [board for rollout in rollouts for board in rollout.boards]
        positions = Positions(**_joined([rollout.positions for rollout in rollouts]))
        steps = max(1, round(sum(len(decisions.kinds) for decisions in policies) / config.minibatch))
        log: defaultdict[str, list[Tensor]] = defaultdict(list)

        for _ in range(config.epochs):
            # Every step takes an equal share of each policy's decisions and of the positions.
            shares = [np.array_split(_shuffled(decisions, len(boards), rng), steps) for decisions in policies]
            position_shares = np.array_split(rng.permutation(len(positions.kinds)), steps)
            for step in range(steps):
                losses = [
                    self._policy_loss(decisions, share[step], boards, spent, log)
                    for decisions, share in zip(policies, shares, strict=True)
                    if len(share[step])
                ]
                if len(picked := position_shares[step]):
                    columns = positions.states, positions.kinds, positions.movers, positions.matchups, positions.targets
                    states, kinds, movers, matchups, targets = (self.model.tensor(column[picked]) for column in columns)
                    losses.append(0.5 * (self.model.values(states, kinds, movers, matchups) - targets).square().mean())
                    log["value/loss"].append(losses[-1].detach())
                if losses:
                    self._descend(losses, log)

        self.updates += 1
        trained = {self.layout.factions[decisions.policy] for decisions in policies}
        decay = min(config.average, (self.updates - 1) / (self.updates + 9))  # forget the start quickly
        averaged = {name: new + decay * (self._player.arrays[name] - new) for name, new in self.model.arrays().items()}
        untrained = tuple(faction for faction in self._player.untrained if faction not in trained)
        self._player = replace(self._player, arrays=averaged, untrained=untrained)

        unexplained = np.var(positions.targets - positions.values) / (np.var(positions.targets) + 1e-12)
        return {name: torch.stack(values).mean().item() for name, values in log.items()} | {
            "value/explained_variance": float(1 - unexplained),
            "schedule/learning_rate": learning_rate,
            "schedule/entropy": anneal(config.entropy, config.final_entropy, spent),
        }

    def _policy_loss(
        self, decisions: Decisions, picked: Ints, boards: Sequence[Halves], spent: float, log: dict[str, list[Tensor]]
    ) -> Tensor:
        config, teacher, tensor = self.config, self.teacher, self.model.tensor
        log_probs, entropies, log_doubts, log_taught = self.assess(decisions, picked, boards)
        advantages, strategic = tensor(decisions.advantages[picked]), decisions.strategic[picked]
        log_ratio = (log_probs - tensor(decisions.log_probs[picked])).clamp(max=5)
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - config.clip, 1 + config.clip)
        weights = tensor(np.where(strategic, config.strategic_weight, 1.0))
        policy_loss = -(weights * torch.minimum(advantages * ratio, advantages * clipped)).mean()

        # Where there is advice, wandering from it would start wars at random, and a teacher has nothing to add.
        free = ~self._player.is_advised[decisions.kinds[picked]]
        certainty = (np.log(config.doubt + 1e-12) - log_doubts).relu()
        exploring = anneal(config.doubt_weight, 0, spent) * certainty
        exploring = exploring - anneal(config.entropy, config.final_entropy, spent) * entropies
        teaching = anneal(teacher.weight, teacher.final_weight, spent) + teacher.strategic_weight * strategic
        loss: Tensor = policy_loss + (tensor(1.0 * free) * (exploring - tensor(teaching) * log_taught)).mean()

        with torch.no_grad():
            name = self.layout.factions[decisions.policy]
            log[f"policy_loss/{name}"].append(policy_loss.detach())
            log[f"entropy/{name}"].append(entropies.mean())
            log[f"approx_kl/{name}"].append((ratio - 1 - log_ratio).mean())
            log[f"clip_fraction/{name}"].append((ratio != clipped).float().mean())
        return loss

    def _descend(self, losses: list[Tensor], log: dict[str, list[Tensor]]) -> None:
        self.optimizer.zero_grad()
        torch.autograd.backward(losses)
        for part in ("policy", "value"):
            weights = [weight for name, weight in self.model.weights.items() if name.startswith(part)]
            norm = torch.nn.utils.clip_grad_norm_(weights, self.config.max_grad_norm, error_if_nonfinite=True)
            log[f"gradient_norm/{part}"].append(norm.cpu())
        self.optimizer.step()

    def assess(self, decisions: Decisions, picked: Ints, boards: Sequence[Halves] = ()) -> Assessment:
        tensor, count, policy = self.model.tensor, len(picked), decisions.policy
        rows, offsets = rows_of(decisions.offsets, picked)
        stored, counts, taught = decisions.features.take(rows, 0), np.diff(offsets), decisions.taught[picked]
        owners, log_weights = tensor(np.repeat(np.arange(count), counts)), tensor(decisions.log_weights[rows])
        states, kinds = tensor(decisions.states[picked]), tensor(decisions.kinds[picked])
        seen = decisions.boards[picked].repeat(counts)
        embedded = self.model.embed(policy, self.layout, boards, seen, stored) if boards else None
        lessons, advice = offsets[:-1] + np.maximum(taught, 0), np.zeros(len(rows), np.float32)
        advice[lessons] = ADVICE * self._player.is_advised[decisions.kinds[picked]]
        logits = self.model.logits(policy, tensor(stored), states, kinds, owners, embedded) + tensor(advice)
        log_mass = segment_log_softmax(logits + log_weights, owners, count)
        entropies = -segment_sum(log_mass.exp() * (log_mass - log_weights), owners, count)
        choices = tensor(offsets[:-1])
        doubts = segment_sum(log_mass.exp().index_fill(0, choices, 0), owners, count)
        log_taught = log_mass.index_select(0, tensor(lessons)) * tensor(1.0 * (taught >= 0))
        return Assessment(log_mass.index_select(0, choices), entropies, (doubts + 1e-30).log(), log_taught)

    def copy_policy(self, source: str, target: str) -> None:
        """Start one policy again as a copy of another, with its average and Adam's state."""
        one, other = map(self.layout.factions.index, (source, target))
        averaged = {name: array.copy() for name, array in self._player.arrays.items()}
        for name, weight in self.model.weights.items():
            if name.startswith("policy"):
                state = self.optimizer.state.get(weight, {})
                averaged[name][other] = averaged[name][one]
                for tensor in (weight.data, *(state[moment] for moment in MOMENTS if state)):
                    tensor[other] = tensor[one]
        self._player = replace(self._player, arrays=averaged)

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
                "step": torch.tensor(float(checkpoint.notes["adam_steps"].get(name, 0))),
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


def _shuffled(decisions: Decisions, boards: int, rng: np.random.Generator) -> Ints:
    """Decisions on one board stay together, so that a gradient step encodes few boards."""
    order = rng.permutation(len(decisions.kinds))
    return order[np.argsort(rng.permutation(boards)[decisions.boards[order]], kind="stable")] if boards else order


def _by_policy(rollouts: Sequence[Rollout]) -> list[Decisions]:
    """Their boards are numbered through all the rollouts."""
    groups, boards = defaultdict(list), 0
    for rollout in rollouts:
        for decisions in rollout.decisions:
            groups[decisions.policy].append(replace(decisions, boards=decisions.boards + boards))
        boards += len(rollout.boards)
    return [
        Decisions(
            policy=policy,
            offsets=np.cumsum(np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])),
            **_joined(parts, skip=("policy", "offsets")),
        )
        for policy, parts in sorted(groups.items())
    ]
