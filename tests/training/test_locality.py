"""Local credit, costs and the chance of winning."""

from types import SimpleNamespace

import numpy as np
import pytest

import tkenv
from tkagents.encoder import GRID_SCALE
from tkagents.network import Layout, Network
from tkenv.engine.regions import Pictures
from tktraining.config import ConfigError, RewardConfig, make_config
from tktraining.learn import autograd, backprop, credit
from tktraining.learn.locality import PLACES, RegionalCredit
from tktraining.learn.loss import Sums, Terms
from tktraining.learn.minibatches import Digest, Minibatch, PolicyShare, minibatches, plan
from tktraining.learn.samples import Decisions
from tktraining.selfplay.rollout import Collector
from tktraining.trainer import train

CENTRES = np.array([[10, 20], [12, 20], [40, 20]], np.float32)


def regional(gains, values, turns, follows):
    """One game, with a picture before each decision. The value of a region is its only feature."""
    count, cells = len(turns), np.arange(3 * len(turns), dtype=np.int32)
    columns = np.zeros(count, np.int64), np.arange(count), np.array(turns), np.array(follows)
    pictures = Pictures(*columns, np.array(gains, np.float32), np.array(values, np.float32).reshape(-1, 1), cells)
    network = SimpleNamespace(region_values=lambda rows, _: rows[:, 0])
    reward = RewardConfig(radius=2, regional_discount=0.5, regional_lambda=0.25)
    return RegionalCredit(pictures, CENTRES, network, np.zeros((count, 1), np.int64), reward)


def near(credited, decision, to, origin=(0, 0)):
    row = np.array([[*to, *origin]], np.float16) / GRID_SCALE
    return credited.near(np.array([decision]), np.arange(2), row, PLACES)[0]


def test_a_gain_counts_half_at_the_radius_and_not_at_all_on_another_front():
    credited = regional([[0, 0, 0], [0, 1, 8]], np.zeros((2, 3)), [0, 0], [0, 1])
    assert near(credited, 0, (12, 20)) == pytest.approx(1, abs=1e-3)
    assert near(credited, 0, (10, 20)) == pytest.approx(1 / 2, abs=1e-3)
    assert near(credited, 0, (10, 20), origin=(40, 20)) == pytest.approx(8 + 1 / 2, abs=1e-3), (
        "it answers for both ends"
    )
    assert near(credited, 0, (0, 0)) == 0


def test_a_regions_advantage_is_what_it_gained_beyond_its_value():
    gains, values = [[0, 0, 0], [0, 0, 1], [0, 0, 2]], [[0, 0, 3], [0, 0, 4], [0, 0, 8]]
    credited = regional(gains, values, [0, 0, 1], [0, 1, 1])
    second = 2 + 0.5 * 8 - 4  # a faction turn passes
    assert near(credited, 1, (40, 20)) == pytest.approx(second)
    assert near(credited, 0, (40, 20)) == pytest.approx(1 + 4 - 3 + 0.25 * second)
    samples = credited.samples(200, np.random.default_rng(0))
    assert set(zip(samples.rows[:, 0].tolist(), samples.targets.tolist(), strict=True)) == {(0, 0), (3, 5.5), (4, 6)}


def test_nothing_crosses_the_end_of_a_game():
    credited = regional([[0, 0, 0], [0, 0, 0], [0, 0, 5]], np.zeros((3, 3)), [7, 0, 0], [0, 0, 1])
    assert near(credited, 0, (40, 20)) == 0
    assert near(credited, 1, (40, 20)) == pytest.approx(5)


def pull_toward_first(luck, effect):
    """The mean slope of the loss by a feature that only the first of two even actions has.

    The region of the first gains `luck` whatever is played, and `effect` more if it is played.
    """
    network = Network.fresh(Layout(("red",), ("first",), ("one",), ("move",)), 32, 16, seed=0)
    arrays = {name: 0 * array for name, array in network.arrays.items()}
    arrays["policy.action_in"][0, 0, 0], arrays["policy.kind_in"][0, 0, 0], arrays["policy.hidden"][0, 0, 0] = 0, 1, 1
    arrays["policy.head"][0, 0] = 1
    rows, local = np.array([[1], [0], [0], [1]], np.float16), np.array([luck + effect, 0, 0, luck], np.float32)
    zeros, evens = np.zeros(2, np.int64), np.full(2, np.log(0.5), np.float32)
    stored = np.array([0, 2, 4]), rows, np.zeros(4, np.float32), np.zeros((2, 1), np.float16)
    decisions = Decisions(0, *stored, zeros, evens, local[::2], zeros > 0, zeros - 1, zeros, local)
    share = PolicyShare(decisions, np.arange(2), decisions.advantages, (), 0.5)
    sums = Sums({name: 0 * array for name, array in arrays.items()}, np.zeros((2, 4), np.float32))
    terms = Terms.of(make_config({"scenarios": ["case-white"]}), 0)
    backprop.differentiate(Network(network.layout, arrays), Minibatch([share], [], [0]), terms, sums)
    return -sums.gradient["policy.action_in"][0, 0, 0]


def test_walking_toward_a_victory_earns_nothing_but_winning_it_does():
    assert pull_toward_first(luck=5, effect=0) == pytest.approx(0, abs=1e-6)
    assert pull_toward_first(luck=5, effect=1) == pytest.approx(1 / 2 * (1 / 2 - 1 / 4))


def test_an_expert_teaches_all_of_its_scenario_and_the_teacher_only_strategic_decisions_elsewhere():
    teacher = {"agent": "scripted-v1", "experts": {"case-white": "trained-v1"}}
    config, taught = make_config({"scenarios": ["case-white", "campaign-1939"], "teacher": teacher}), []
    for scenario in range(2):
        collector = Collector(config, scenario, 1, ("axis", "western", "soviet"), np.random.default_rng(0))
        network = Network.fresh(Layout.of(collector.games, ("axis", "western", "soviet")), 32, 16, seed=0)
        taught.append(collector.collect(network, 200, 0).decisions[0])
        assert list(collector._players) == [("trained-v1", "scripted-v1")[scenario]]
    assert (taught[0].taught >= 0).all()
    assert taught[1].strategic.any() and ((taught[1].taught >= 0) == taught[1].strategic).all()
    with pytest.raises(ConfigError, match="not one of the run's scenarios"):
        make_config({"scenarios": ["barbarossa"], "teacher": teacher})


def test_the_chance_of_winning_is_taught_the_result_and_failing_that_later_chances():
    ended = np.array([[False], [True], [False], [False]])
    states = np.array([0.1, 0.2, 0.3, 0.4, 0.8], np.float32).reshape(5, 1, 1)
    buffer = SimpleNamespace(states=states, terminated=ended, truncated=ended & False, results=np.float32(ended))
    buffer.kinds = buffer.matchups = np.zeros((5, 1), np.int64)
    network, new_turn = (
        SimpleNamespace(chances=lambda rows, _: rows[:, 0]),
        np.array([[False], [True], [True], [False]]),
    )
    targets = credit._chance_targets(network, buffer, new_turn, 0.75)
    assert targets.tolist() == pytest.approx([1, 1, 0.25 * 0.4 + 0.75 * 0.8, 0.8])


def test_the_compiled_gradient_is_pytorchs_for_identities_and_every_head():
    config = make_config({"scenarios": ["campaign-1939"], "reward": {"radius": 2, "costs": {"wanders": 1}}})
    games, rng = tkenv.VectorGame("campaign-1939", 1, seed=0), np.random.default_rng(0)
    parts = {"identities": 1024, "chance_width": 8, "region_width": 24, "leanings": 1}
    network = Network.fresh(Layout.of(games, games.factions), 32, 16, seed=0, **parts)
    network = Network(network.layout, {n: rng.normal(a, 0.1).astype(np.float32) for n, a in network.arrays.items()})
    rollouts = [Collector(config, 0, 2, games.factions, rng).collect(network, 300, 0)]
    batch = next(minibatches(rollouts, plan(list(map(Digest.of, rollouts)), config, 0), 1))
    plain, compiled = (
        Sums({n: 0 * a for n, a in network.arrays.items()}, np.zeros((4, 4), np.float32)) for _ in range(2)
    )
    autograd.differentiate(network, batch, Terms.of(config, 0), plain)
    backprop.differentiate(network, batch, Terms.of(config, 0), compiled)
    assert abs(plain.figures[:3, 2]).max() < 1e-4, "the scorer that played is the one that learns"
    for name in ("policy.identity_in", "value.chance_state_in", "value.region_state_in"):
        assert plain.gradient[name].any()
    for name, expected in plain.gradient.items():
        np.testing.assert_allclose(compiled.gradient[name], expected, atol=1e-3 * abs(expected).max(initial=0.01))


def test_a_short_run_with_the_settings_of_local_credit_starts_from_the_shipped_weights(tmp_path):
    settings = {
        "reward": {"radius": 2.0, "strategic_features": ["overseas"]},
        "rollout": {"decisions": 1024, "games": 8},
        "ppo": {"learning_rate": 1e-4},  # the default is for fresh weights
    }
    quiet = {"times": 0, "final_opponents": ["random"], "final_games": 4}
    summary = train(
        "case-white", tmp_path, decisions=1024, workers=0, start_from="trained", evaluation=quiet, **settings
    )
    assert summary.evaluations[0].result.share == 1


@pytest.mark.parametrize("reward", [{"strategic_features": ["oversees"]}, {"costs": {"oversees": 1}}])
def test_an_unknown_feature_is_refused(reward):
    config = make_config({"scenarios": ["case-white"], "reward": reward})
    with pytest.raises(ConfigError, match="did you mean 'overseas'"):
        Collector(config, 0, 1, ("axis", "western"), np.random.default_rng(0))
