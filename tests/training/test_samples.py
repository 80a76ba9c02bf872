import gc
import tracemalloc

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import entropy

from tkagents.network import Layout, Network
from tktraining.config import make_config
from tktraining.learn.samples import estimate_advantages, record
from tktraining.selfplay.rollout import Collector
from training.toy import FACTIONS, LENGTH, ToyGames, assessed, gains, mover


def advantages(rewards, values, new_turn=(), terminated=(), truncated=(), discount=1.0):
    flags = [np.isin(np.arange(len(rewards)), steps)[:, None] for steps in (new_turn, terminated, truncated)]
    rewards, values = (np.array(each, np.float32)[:, None] for each in (rewards, values))
    return estimate_advantages(rewards, values, *flags, discount, 1.0, 0.5)[:, 0].tolist()


def test_a_turn_gets_all_of_its_rewards_and_a_share_of_the_next_turns_surprise():
    # Second turn: 4 + 30 - 20. First: its rewards, the next turn's value, and half of that 14.
    assert advantages([1, 2, 4], [5, 7, 20, 30], new_turn=[1]) == [1 + 2 + 20 + 7 - 5, 2 + 20 + 7 - 7, 14]


def test_the_discount_applies_between_turns_only():
    assert advantages([1, 2], [0, 0, 10], new_turn=[1], discount=0.5) == [8, 7]


def test_nothing_flows_back_from_the_next_game():
    assert advantages([0, 1, 100], [0.25, 0.5, 50, 60], terminated=[1]) == [0.75, 0.5, 110]


def test_truncation_is_not_a_loss_of_the_future():
    assert advantages([1, 0, 100], [9, 8, 50, 60], truncated=[1])[:2] == [0, 0]
    assert advantages([1, 0, 100], [9, 8, 50, 60], terminated=[1])[:2] == [-8, -8]


def stored(features, chances, chosen, die, max_actions):
    halves, weights = np.zeros((max_actions, features.shape[1]), np.float16), np.zeros(max_actions, np.float32)
    offsets = np.zeros(2, np.int64)
    decision = (
        np.array([0, len(chances)]),
        chances,
        np.array([chosen]),
        np.array([-1]),
        np.array([True]),
        np.array([die]),
    )
    record(features, *decision, max_actions, halves.view(np.uint16), weights, offsets)
    return halves[: offsets[1]], weights[: offsets[1]]


def test_features_are_stored_as_float16():
    features = np.random.default_rng(0).uniform(-3, 3, (2, 200)).astype(np.float32)
    features[1, :5] = [0, 1, -2, 1e-9, 1e9]
    halves, _ = stored(features, np.array([0.5, 0.5], np.float32), 1, 0.0, 2)
    assert halves[0, :5].tolist() == [0, 1, -2, 0, 65504]
    np.testing.assert_array_equal(halves[1], features[0].astype(np.float16))


@pytest.mark.parametrize("chosen", [0, 700, 1999])
def test_sampling_a_long_list_keeps_the_probability_exact_and_the_gradient_unbiased(chosen):
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2.5, 2000)
    features = np.column_stack([np.arange(2000), rng.normal(size=2000), logits]).astype(np.float32)
    chances, expectations = softmax(logits).astype(np.float32), []
    for die in (np.arange(2000) + 0.5) / 2000:
        halves, weights = stored(features, chances, chosen, die, 8)
        rows = halves[:, 0].astype(int)
        mass = softmax(logits[rows] + weights)
        assert rows[0] == chosen
        assert mass[0] == pytest.approx(chances[chosen], rel=1e-4)
        expectations.append(mass @ features[rows, 1:])  # what the gradient of a linear scorer subtracts
    np.testing.assert_allclose(np.mean(expectations, 0), chances @ features[:, 1:], atol=0.01)


def collector(games, **sections):
    config = make_config({"scenarios": ["toy"], "rollout": {"keep": 1, "value_keep": 1, "max_actions": 50}}, sections)
    made = Collector(config, 0, games, FACTIONS, np.random.default_rng(0))
    network = Network.fresh(Layout.of(ToyGames, FACTIONS), 32, 8, 0)
    network.arrays["value.head"][:] = 0
    network.arrays["policy.head"] *= 20
    return made, network


def test_the_last_reward_survives_the_restart(toy):
    made, network = collector(1, reward={"score": 0.25, "result": 2, "lambda_across_turns": 1})
    rollout = made.collect(network, 2 * LENGTH, 0)
    openings = rollout.positions.targets[rollout.positions.states[:, 0] == 0]
    assert sorted(openings) == pytest.approx(sorted(s / 4 + 2 * np.sign(s) for s in rollout.scores), abs=1e-5)
    assert len(openings) == 2


def test_a_state_feature_can_be_part_of_the_potential(toy):
    reward = {"score": 0, "result": 0, "lambda_across_turns": 1, "state_features": {"progress": 3}}
    made, network = collector(1, reward=reward)
    positions = made.collect(network, 2 * LENGTH, 0).positions
    np.testing.assert_allclose(positions.targets, 3 * (11 / 12 - positions.states[:, 0]), atol=0.005)


def test_each_faction_is_credited_with_its_own_gain_even_inside_the_others_turn(toy):
    made, network = collector(8, reward={"result": 0, "lambda_within_turn": 0, "lambda_across_turns": 0})
    for decisions in made.collect(network, LENGTH, 0).decisions:
        moves = np.rint(decisions.states[:, 0] * LENGTH).astype(int)
        assert (mover(moves) == decisions.policy).all()
        assert set(decisions.kinds) == {0, 1}
        picks = decisions.features[decisions.offsets[:-1]].astype(float)
        gained = np.array([gains(pick[None], move)[0] for pick, move in zip(picks, moves, strict=True)])
        np.testing.assert_allclose(decisions.advantages, 0.1 * gained, atol=0.001)


@pytest.mark.parametrize("max_actions", [3, 50])
def test_the_learner_finds_the_probabilities_that_the_worker_played_by(toy, max_actions):
    made, network = collector(8, rollout={"max_actions": max_actions})
    for decisions in made.collect(network, LENGTH, 0).decisions:
        log_probs, *_ = assessed(network, decisions)
        np.testing.assert_allclose(log_probs.detach(), decisions.log_probs, atol=0.005)
        assert np.diff(decisions.offsets).max() <= max_actions


def test_entropy_is_over_each_decisions_legal_actions_alone(toy):
    made, network = collector(16)
    batch = made.games.observe()
    logits = np.split(network.logits(batch, batch.to_move), batch.offsets[1:-1])
    (decisions,) = made.collect(network, 1, 0).decisions
    _, entropies, *_ = assessed(network, decisions)
    np.testing.assert_allclose(entropies.detach(), [entropy(softmax(each)) for each in logits], atol=0.005)


def test_doubt_is_the_probability_of_all_the_actions_not_chosen(toy):
    made, network = collector(8, rollout={"max_actions": 3})
    for decisions in made.collect(network, LENGTH, 0).decisions:
        log_doubts = assessed(network, decisions)[2]
        np.testing.assert_allclose(log_doubts.detach().exp(), 1 - np.exp(decisions.log_probs), atol=0.005)


def test_staggered_games_start_evenly_over_the_turns(toy):
    made, _ = collector(8)
    made.stagger()
    assert made.games.progress().faction_turn.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]


@pytest.mark.slow
def test_a_collector_does_not_grow(toy):
    made, network = collector(8)
    made.collect(network, 10 * LENGTH, 0)
    tracemalloc.start()
    sizes = []
    for _ in range(12):
        made.collect(network, 2 * LENGTH, 0)
        gc.collect()  # which also empties Python's lists of free tuples
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[1] < 50_000  # ten rollouts' samples would be three times this
