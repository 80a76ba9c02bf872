import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.numpy
import torch
from scipy.special import log_softmax, softmax

from tkagents import neural
from tkagents.checkpoint import HEADER_KEY, Checkpoint
from tkagents.kernels import choose
from tkagents.network import REWARD, Layout, Network
from tkenv.errors import AgentError
from tktraining.learn.model import Model, segment_log_softmax
from training.toy import FACTIONS, ToyGames

LAYOUT = Layout(("red", "blue"), tuple("abcde"), tuple("xyz"), ("move", "attack"))


def noisy(layout=LAYOUT, width=64):
    rng = np.random.default_rng(1)
    shapes = layout.shapes(width, 24)
    return Network(layout, {name: rng.normal(0, 0.3, shape).astype(np.float32) for name, shape in shapes.items()})


def batch_of(counts):
    rng = np.random.default_rng(2)
    return SimpleNamespace(
        offsets=np.cumsum([0, *counts]),
        features=rng.normal(size=(sum(counts), 5)).astype(np.float32),
        state_features=rng.normal(size=(len(counts), 3)).astype(np.float32),
        decision_kind=np.arange(len(counts)) % 2,
    )


@pytest.mark.parametrize("width", [32, 64, 96])
@pytest.mark.parametrize("policy", [0, 1])
def test_the_compiled_network_and_the_pytorch_one_agree(width, policy):
    counts = [1, 2, 3, 4, 5, 2301, 7]
    network, batch, policies = noisy(width=width), batch_of(counts), np.full(len(counts), policy)
    model = Model(network, torch.device("cpu"))
    inputs = (batch.features, batch.state_features, batch.decision_kind, np.repeat(range(len(counts)), counts))
    features, states, kinds, owners = map(model.tensor, inputs)
    with torch.no_grad():
        logits = model.logits(policy, features, states, kinds, owners)
        values = model.head(REWARD, states, kind_in=kinds, mover_in=model.tensor(policies), matchup_in=0 * kinds)
    np.testing.assert_allclose(network.logits(batch, policies), logits, atol=1e-4)
    np.testing.assert_allclose(network.values(batch.state_features, batch.decision_kind, policies), values, atol=1e-4)


def test_both_softmaxes_hold_at_thousands_of_actions_and_huge_logits():
    counts = [5000, 1, 3]
    offsets = np.cumsum([0, *counts])
    logits = (np.random.default_rng(0).normal(size=5004) * 3 + np.repeat([900, 0, -900], counts)).astype(np.float32)
    expected = np.concatenate([log_softmax(part) for part in np.split(logits.astype(float), offsets[1:-1])])
    owners = torch.tensor(np.repeat([0, 1, 2], counts))
    np.testing.assert_allclose(segment_log_softmax(torch.tensor(logits), owners, 3), expected, atol=1e-3)
    for die in (0.0, 0.5, 1 - 1e-16):
        rows, chances = choose(logits, offsets, 1.0, np.full(3, die))
        np.testing.assert_allclose(chances, np.exp(expected), rtol=1e-3)
        assert ((offsets[:-1] <= rows) & (rows < offsets[1:])).all()


@pytest.mark.parametrize("temperature", [0.5, 1.0])
def test_actions_are_drawn_in_proportion_to_their_probability(temperature):
    logits = np.array([0, 1, -1], np.float32)
    rows, _ = choose(np.tile(logits, 1000), 3 * np.arange(1001), temperature, (np.arange(1000) + 0.5) / 1000)
    np.testing.assert_allclose(np.bincount(rows % 3) / 1000, softmax(logits / temperature), atol=0.002)


def test_a_fresh_policy_is_nearly_uniform():
    logits = Network.fresh(LAYOUT, 64, 64, seed=0).logits(batch_of([50]), np.array([0]))
    np.testing.assert_allclose(softmax(logits), 1 / 50, rtol=0.3)


def test_a_checkpoint_plays_alike_after_features_kinds_and_factions_are_added_and_reordered(tmp_path):
    network, batch = noisy(), batch_of([4, 6])
    Checkpoint(network).save(tmp_path / "bot.safetensors")
    later = Layout(("green", "blue", "red"), ("new", *"edcba"), (*"xyz", "new"), ("sail", "move", "attack"))
    changed = SimpleNamespace(
        offsets=batch.offsets,
        features=np.column_stack([np.arange(10), batch.features[:, ::-1]]),
        state_features=np.column_stack([batch.state_features, [5, 6]]),
        decision_kind=batch.decision_kind + 1,
    )
    adapted = Checkpoint.load(tmp_path / "bot.safetensors").network.adapted(later)
    expected = network.logits(batch, np.array([0, 1]))
    np.testing.assert_allclose(adapted.logits(changed, np.array([2, 1])), expected, atol=1e-4)
    assert adapted.untrained == ("green",)


def test_a_network_that_has_grown_plays_and_values_as_before_and_is_saved_whole(tmp_path):
    network, batch, policies = noisy(width=32), batch_of([4, 6]), np.array([0, 1])
    Checkpoint(network.grown(0, width=96, value_width=40, chance_width=8)).save(tmp_path / "bot")
    grown = Checkpoint.load(tmp_path / "bot").network
    assert (grown.widths, grown.parts["chance_width"]) == ((96, 40), 8)
    assert grown.arrays["policy.action_in"][..., 32:].all(), "a new unit has something to learn from"
    np.testing.assert_allclose(grown.logits(batch, policies), network.logits(batch, policies), atol=1e-5)
    position = batch.state_features, batch.decision_kind, policies
    np.testing.assert_allclose(grown.values(*position), network.values(*position), atol=1e-5)
    assert network.chances(batch.state_features).tolist() == [0.5, 0.5]


def test_damaged_checkpoints_are_named_as_such(tmp_path):
    path, network = tmp_path / "bot.safetensors", noisy()

    def refused(message):
        with pytest.raises(AgentError, match=message):
            neural.load(path)

    refused("no checkpoint")
    Checkpoint(network).save(path)
    path.write_bytes(path.read_bytes()[:-9])
    refused("cannot read")
    safetensors.numpy.save_file(network.arrays, path)
    refused("not one of our")
    safetensors.numpy.save_file(network.arrays, path, {HEADER_KEY: json.dumps({"format_version": 3})})
    refused("format 3")
    Checkpoint(Network(replace(LAYOUT, features=("a",)), network.arrays)).save(path)
    refused("action_in has shape")
    Checkpoint(Network(LAYOUT, network.arrays | {"value.head": np.full(24, np.nan, np.float32)})).save(path)
    refused("not finite")


def test_a_failed_save_leaves_the_old_checkpoint(tmp_path, monkeypatch):
    path = tmp_path / "bot.safetensors"
    Checkpoint(noisy(), {"name": "old"}).save(path)
    monkeypatch.setattr("os.fsync", lambda _: (_ for _ in ()).throw(OSError(28, "disk full")))
    with pytest.raises(OSError, match="disk full"):
        Checkpoint(noisy(), {"name": "new"}).save(path)
    assert Checkpoint.load(path).notes == {"name": "old"}
    assert list(tmp_path.iterdir()) == [path]


def test_the_agent_takes_its_best_action_alone_or_in_a_batch_and_samples_only_when_asked():
    games = ToyGames(num_games=40)
    games.moves[:] = np.arange(40) % 12
    network, slots = noisy(Layout.of(games, FACTIONS[::-1])), np.arange(40)
    batch = games.observe()
    best = [100 + part.argmax() for part in np.split(network.logits(batch, 1 - batch.to_move), batch.offsets[1:-1])]
    agent = neural.NeuralAgent(network)
    assert agent.act_batch(games, slots).tolist() == [agent.act(games.view(slot)) for slot in slots] == best
    hot = [neural.NeuralAgent(network, seed, temperature=5).act_batch(games, slots).tolist() for seed in (0, 0, 1)]
    assert best != hot[0] == hot[1] != hot[2]


def test_the_agent_says_when_it_does_not_know_the_seat_or_the_game():
    games = ToyGames()
    with pytest.raises(AgentError, match="no trained policy for 'red', only for blue"):
        neural.NeuralAgent(noisy(Layout.of(games, ("blue",)))).act(games.view(0))
    with pytest.raises(AgentError, match="no trained policy for 'red'"):
        neural.NeuralAgent(Network.fresh(Layout.of(games, FACTIONS), 32, 8, 0)).act_batch(games, np.array([0]))
    with pytest.raises(AgentError, match="another game"):
        neural.NeuralAgent(noisy()).act(games.view(0))
