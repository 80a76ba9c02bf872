"""The update: its compiled gradient and its Adam beside PyTorch's, and its minibatches over several rollouts."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from tkagents.network import Layout, Network
from tktraining.learn import autograd, backprop
from tktraining.learn.adam import Adam
from tktraining.learn.loss import Sums, Terms
from tktraining.learn.minibatches import VALUE, Digest, minibatches, plan, selected
from tktraining.learn.ppo import Learner
from tktraining.learn.products import add_product
from tktraining.selfplay.rollout import Collector
from training.toy import FACTIONS, LENGTH, ToyGames, settings


def rollouts_of(config, network, sizes):
    collectors = [Collector(config, 0, size, FACTIONS, np.random.default_rng(size)) for size in sizes]
    return [each.collect(network, LENGTH, 0) for each in collectors]


def fresh(width=32):
    return Network.fresh(Layout.of(ToyGames, FACTIONS), width, 7, 0)


def test_a_product_takes_only_the_rows_and_terms_that_it_is_given():
    rng = np.random.default_rng(0)
    out, left, right = (rng.normal(size=shape).astype(np.float32) for shape in ((9, 32), (7, 9), (7, 32)))
    for rows, inner in (([8, 0, 3, 4, 1], [6, 2, 3]), ([2], [0]), ([], [1]), ([1], [])):
        expected = out.copy()
        expected[rows] += left.T[rows][:, inner] @ right[inner]
        add_product(out, left.T, right, np.array(rows, np.int64), np.array(inner, np.int64))
        np.testing.assert_allclose(out, expected, atol=1e-5)


@pytest.mark.parametrize(("width", "advised", "noise"), [(32, (), 0.1), (96, ("reply",), 0.05), (64, (), 0.5)])
def test_the_compiled_gradient_is_pytorchs(toy, monkeypatch, width, advised, noise):
    """The weights have moved since they played, so ratios are clipped on both sides, and some choices are certain."""
    monkeypatch.setattr(ToyGames, "strategic_kinds", ("reply",))
    config = settings(teacher={"agent": "best"}, rollout={"max_actions": 5}, ppo={"doubt": 0.8, "doubt_weight": 0.3})
    rng, rollouts = np.random.default_rng(1), rollouts_of(config, fresh(width), [9, 5])
    for decisions in (each for rollout in rollouts for each in rollout.decisions):
        decisions.taught[::5] = -1
        decisions.log_probs[::7] -= 6
        decisions.features[: decisions.offsets[9], 0] = 0
    arrays = {name: rng.normal(each, noise).astype(np.float32) for name, each in fresh(width).arrays.items()}
    network = replace(fresh(width), arrays=arrays, advised=advised)
    (batch,) = minibatches(rollouts, plan(list(map(Digest.of, rollouts)), config, 0), 1)
    plain, compiled = (Sums({n: 0 * a for n, a in arrays.items()}, np.zeros((3, 4), np.float32)) for _ in range(2))
    autograd.differentiate(network, batch, Terms.of(config, 0.25), plain)
    backprop.differentiate(network, batch, Terms.of(config, 0.25), compiled)
    assert 0 < plain.figures[0, 3] <= 1
    np.testing.assert_allclose(compiled.figures, plain.figures, rtol=1e-3)
    for name, expected in plain.gradient.items():
        np.testing.assert_allclose(compiled.gradient[name], expected, atol=1e-4 * abs(expected).max(initial=0.01))


def test_adam_and_its_clipping_are_pytorchs():
    rng, arrays = np.random.default_rng(0), fresh().arrays
    adam = Adam(arrays)
    theirs = {name: torch.tensor(array, requires_grad=True) for name, array in arrays.items()}
    optimizer = torch.optim.Adam(theirs.values(), lr=0.01, eps=1e-6)
    for size, part in ((1, "policy"), (1e-3, "value"), (1e-6, "policy"), (3, "value"), (1e-2, "policy")):
        gradient = rng.normal(0, size, len(adam.weights)).astype(np.float32)
        for name, each in adam.named(gradient).items():
            theirs[name].grad = torch.tensor(each) if name.startswith(part) else None
        norm = torch.nn.utils.clip_grad_norm_(theirs.values(), 0.5)
        optimizer.step()
        assert adam.step(part, gradient, 0.01, 0.5) == pytest.approx(norm.item(), rel=1e-4)
    for name, weights in adam.named(adam.weights).items():
        np.testing.assert_allclose(weights, theirs[name].detach(), atol=1e-6)
    with pytest.raises(FloatingPointError, match="not finite"):
        adam.step("value", gradient * np.nan, 0.01, 0.5)


def test_advantages_are_standardised_and_trimmed_over_all_the_rollouts_of_a_scenario(toy):
    config = settings(rollout={"keep": 0.25})
    rollouts = rollouts_of(config, fresh(), [8, 2, 4])
    rollouts[1].decisions[0].advantages[:] += 3
    rollouts[2] = replace(rollouts[2], scenario=1)
    plans = plan(list(map(Digest.of, rollouts)), config, 0)
    for pool in ([0, 1], [2]):
        raw = np.concatenate([rollouts[each].decisions[0].advantages for each in pool])
        expected = sorted((raw - raw.mean()) / raw.std(), key=abs)[-len(raw) // 4 :]
        found = [selected(rollouts[each].decisions[0], plans[each].selections[0]) for each in pool]
        kept = np.concatenate([advantages[which] for which, advantages in found])
        np.testing.assert_allclose(np.sort(kept), np.sort(expected), atol=1e-4)


def test_workers_take_every_sample_once_an_epoch_and_their_weights_add_up_to_one(toy):
    config = settings(rollout={"keep": 1}, ppo={"minibatch": 24})
    rollouts = rollouts_of(config, fresh(), [8, 1, 5])  # 168 decisions, and 42 of their positions
    plans = plan(list(map(Digest.of, rollouts)), config, 0)
    by_worker = [list(minibatches([rollout], [own], 2)) for rollout, own in zip(rollouts, plans, strict=True)]
    assert [len(batches) for batches in by_worker] == [14] * 3
    for step in zip(*by_worker, strict=True):
        assert all(batch.present == [VALUE, 0, 1] for batch in step)
        red = [share for batch in step for share in batch.policies if share.decisions.policy == 0]
        for shares, size in ((red, 12), ([share for batch in step for share in batch.values], 6)):
            assert sum(len(share.picked) for share in shares) == size
            assert {share.weight for share in shares} == {1 / size}
    taken = [share.picked for batch in by_worker[0][7:] for share in batch.policies if share.decisions.policy == 1]
    assert sorted(np.concatenate(taken)) == list(range(48))


def test_one_step_on_several_rollouts_is_the_step_on_their_concatenation(toy):
    config, network = settings(), fresh()
    first, second = rollouts_of(config, network, [8, 3])

    def joined(one, other):
        arrays = {
            n: np.concatenate([a, vars(other)[n]])
            for n, a in vars(one).items()
            if n not in ("policy", "offsets", "regions", "seen")
        }
        if hasattr(one, "offsets"):
            arrays["offsets"] = np.concatenate([one.offsets, one.offsets[-1] + other.offsets[1:]])
        return replace(one, **arrays)

    decisions = list(map(joined, first.decisions, second.decisions))
    whole = replace(first, decisions=decisions, positions=joined(first.positions, second.positions))
    apart, together = Learner(network, config), Learner(network, config)
    assert apart.update([first, second], 0) == pytest.approx(together.update([whole], 0), rel=1e-3, abs=1e-6)
    np.testing.assert_allclose(apart.adam.moments, together.adam.moments, atol=1e-7)
