"""Which samples each gradient step takes, worked out over all the rollouts of an update wherever they are kept.

A worker sends a `Digest` of each of its rollouts and gets a `Plan` back. So advantages are standardised and trimmed,
and minibatches are weighted, just as they would be if one process held every sample.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkagents.kernels import Floats, Ints
from tktraining.config import TrainConfig
from tktraining.learn.samples import Decisions, Halves, Positions, Rollout

VALUE = -1  # in place of a policy's index, for the value function


@dataclass(frozen=True)
class Digest:
    """A rollout without its samples."""

    scenario: int
    played: int
    results: list[float]
    scores: list[float]
    bouts: list[tuple[str, int, float]]
    advantages: dict[int, tuple[Floats, Floats]]  # by policy: of its usual decisions, and of its strategic ones
    positions: int
    moments: NDArray[np.float64]  # the sums and the sums of squares, of the value's errors and of its targets

    @classmethod
    def of(cls, rollout: Rollout) -> "Digest":
        advantages = {
            each.policy: (each.advantages[~each.strategic], each.advantages[each.strategic])
            for each in rollout.decisions
        }
        targets = rollout.positions.targets
        spread = np.array([targets - rollout.positions.values, targets], np.float64)
        moments = np.array([spread.sum(1), np.square(spread).sum(1)])
        ended = rollout.results, rollout.scores, rollout.bouts
        return cls(rollout.scenario, rollout.played, *ended, advantages, len(targets), moments)


class Scale(NamedTuple):
    mean: float
    deviation: float


class Selection(NamedTuple):
    """How one policy's decisions in one rollout are standardised and trimmed."""

    usual: Scale
    strategic: Scale
    kept: int  # of the usual ones


@dataclass(frozen=True)
class Plan:
    """One rollout's part in an update."""

    seed: tuple[int, ...]
    steps: int  # in an epoch
    selections: dict[int, Selection]  # by policy
    before: dict[int, int]  # the samples of each policy, and of VALUE, in the rollouts ahead of this one
    totals: dict[int, int]  # and in all the rollouts


class PolicyShare(NamedTuple):
    """Some of a minibatch's decisions, which are all of one policy and one rollout."""

    decisions: Decisions
    picked: Ints
    advantages: Floats  # of those picked, standardised
    boards: Sequence[Halves]
    weight: float  # of each: one over the policy's decisions in the whole minibatch


class ValueShare(NamedTuple):
    positions: Positions
    picked: Ints
    weight: float


class Minibatch(NamedTuple):
    """What one process has of a gradient step's samples."""

    policies: list[PolicyShare]
    values: list[ValueShare]
    present: list[int]  # the policies, and VALUE, that have samples in it anywhere


def plan(digests: Sequence[Digest], config: TrainConfig, updates: int) -> list[Plan]:
    """A plan for each rollout. Advantages are pooled by scenario and policy."""
    pools = defaultdict(list)
    for number, digest in enumerate(digests):
        for policy in digest.advantages:
            pools[digest.scenario, policy].append(number)
    keep = config.rollout.keep if config.reward.radius is None else 1.0  # or the charges would not cancel
    selections: list[dict[int, Selection]] = [{} for _ in digests]
    for (_, policy), numbers in pools.items():
        parts = [digests[number].advantages[policy] for number in numbers]
        for number, selection in zip(numbers, _select(parts, keep), strict=False):
            selections[number][policy] = selection

    totals, befores = {VALUE: 0}, []
    for digest, chosen in zip(digests, selections, strict=True):
        befores.append(dict(totals))
        totals[VALUE] += digest.positions
        for policy, selection in chosen.items():
            totals[policy] = totals.get(policy, 0) + selection.kept + len(digest.advantages[policy][1])
    steps = max(1, round((sum(totals.values()) - totals[VALUE]) / config.ppo.minibatch))
    return [
        Plan((config.seed, updates, number), steps, chosen, before, totals)
        for number, (chosen, before) in enumerate(zip(selections, befores, strict=True))
    ]


def _select(parts: Sequence[tuple[Floats, Floats]], keep: float) -> list[Selection]:
    """A selection for each part, or none at all if there is no second decision to compare the first with."""
    usual, strategic = (np.concatenate(each) for each in zip(*parts, strict=True))
    if len(usual) + len(strategic) < 2:
        return []
    scales = [Scale(float(a.mean()), float(a.std()) + 1e-6) if len(a) else Scale(0, 1) for a in (usual, strategic)]
    is_kept = np.zeros(len(usual), np.bool_)
    is_kept[_strongest(usual - scales[0].mean, len(usual) - int(len(usual) * (1 - keep)))] = True
    by_part = np.split(is_kept, np.cumsum([len(own) for own, _ in parts[:-1]], dtype=np.int64))
    return [Selection(scales[0], scales[1], int(np.count_nonzero(own))) for own in by_part]


def _strongest(advantages: Floats, count: int) -> Ints:
    return np.argpartition(np.abs(advantages), -count)[-count:] if count else np.zeros(0, np.int64)


def selected(decisions: Decisions, selection: Selection) -> tuple[Ints, Floats]:
    """The decisions that train the policy, and the standardised advantages of all."""
    advantages, strategic = decisions.advantages.copy(), decisions.strategic
    for which, (mean, deviation) in ((~strategic, selection.usual), (strategic, selection.strategic)):
        advantages[which] = (advantages[which] - mean) / deviation
    usual = np.flatnonzero(~strategic)
    kept = np.concatenate([usual[_strongest(advantages[usual], selection.kept)], np.flatnonzero(strategic)])
    return np.sort(kept), advantages


def minibatches(rollouts: Sequence[Rollout], plans: Sequence[Plan], epochs: int) -> Iterator[Minibatch]:
    """Every step takes an equal share of each policy's decisions, and of the positions, from every rollout."""
    steps = plans[0].steps
    sizes = {policy: _sizes(0, total, steps) for policy, total in sorted(plans[0].totals.items())}
    rngs = [np.random.default_rng(each.seed) for each in plans]
    for _ in range(epochs):
        batches = [Minibatch([], [], [each for each in sizes if sizes[each][step]]) for step in range(steps)]
        for rollout, own, rng in zip(rollouts, plans, rngs, strict=True):
            for decisions in (each for each in rollout.decisions if each.policy in own.selections):
                policy, boards = decisions.policy, rollout.boards
                kept, advantages = selected(decisions, own.selections[policy])
                for step, picked in _dealt(_shuffled(kept, decisions, len(boards), rng), own, policy):
                    weight = 1 / int(sizes[policy][step])
                    batches[step].policies.append(PolicyShare(decisions, picked, advantages[picked], boards, weight))
            for step, picked in _dealt(rng.permutation(len(rollout.positions.kinds)), own, VALUE):
                batches[step].values.append(ValueShare(rollout.positions, picked, 1 / int(sizes[VALUE][step])))
        yield from batches


def _sizes(before: int, count: int, steps: int) -> Ints:
    """How many samples each step gets, if they are dealt round the steps in turn after `before` others."""
    return count // steps + ((np.arange(steps) - before) % steps < count % steps)


def _dealt(order: Ints, own: Plan, policy: int) -> Iterator[tuple[int, Ints]]:
    ends = np.cumsum(_sizes(own.before.get(policy, 0), len(order), own.steps))
    return ((step, picked) for step, picked in enumerate(np.split(order, ends[:-1])) if len(picked))


def _shuffled(kept: Ints, decisions: Decisions, boards: int, rng: np.random.Generator) -> Ints:
    """Decisions on one board stay together, so that a gradient step encodes few boards."""
    order = rng.permutation(kept)
    return order[np.argsort(rng.permutation(boards)[decisions.boards[order]], kind="stable")] if boards else order
