"""The board encoder."""

from dataclasses import replace

import numpy as np
import pytest
import torch

import tkenv
from tkagents.checkpoint import Checkpoint
from tkagents.encoder import GRID_SCALE, NEAREST, Sight, coordinates, nearest
from tkagents.network import Layout, Network
from tkagents.neural import NeuralAgent
from tkenv.errors import AgentError
from tktraining.config import make_config
from tktraining.learn.model import Model
from tktraining.learn.ppo import Learner
from tktraining.selfplay.players import play_games
from tktraining.selfplay.rollout import Collector
from training.toy import assessed, settings


@pytest.fixture(scope="module")
def network():
    games, rng = tkenv.VectorGame("case-white", 1, seed=0), np.random.default_rng(0)
    fresh = Network.fresh(Layout.of(games, tuple(games.factions)), 32, 8, seed=0, encoder_width=8)
    loud = {name: rng.normal(0, 0.3, fresh.arrays[name].shape) for name in ("policy.board_in", "policy.head")}
    return replace(
        fresh, arrays=fresh.arrays | {name: each.astype(np.float32) for name, each in loud.items()}, untrained=()
    )


def at_a_move():
    game, rng = tkenv.Game("case-white", seed=0), np.random.default_rng(0)
    while game.view().decision_kind != "move":
        game.step(rng.choice(game.legal_actions()))
    return game.view()


def test_unit_features_count_each_sides_steps():
    view = at_a_move()
    column = dict(zip(view.unit_feature_names, view.unit_features().T, strict=True))
    for side, units in (("ours", view.own_units()), ("hostile", view.enemy_units())):
        assert 3 * column["steps"] @ column[side] == pytest.approx(sum(unit.steps for unit in units))


def test_a_hex_is_given_the_units_that_are_nearest_on_the_map():
    view = at_a_move()
    batch, units = view.features(), [*view.own_units(), *view.enemy_units()]
    places, starts = coordinates(view.unit_features(), view.unit_feature_names), np.zeros(len(batch.actions), np.int64)
    _, closeness = nearest(coordinates(batch.features, view.feature_names), places, starts, starts + len(places))
    hexes = {
        row: view.action(action).hex for row, action in enumerate(batch.actions) if view.action(action).kind == "hex"
    }
    assert len(hexes) > 3
    for row, hex_ in hexes.items():
        distances = sorted(view.distance(hex_, unit.place) for unit in units if unit.steps)[:NEAREST]
        np.testing.assert_allclose(1 / closeness[row] - 1, distances, atol=1e-4)


def test_missing_neighbours_and_rows_without_a_hex_count_for_nothing():
    units = np.array([[1, 1], [4, 1]], np.float32) / GRID_SCALE
    places = np.array([[3, 1], [0, 0]], np.float32) / GRID_SCALE
    found, closeness = nearest(places, units, np.zeros(2, np.int64), np.full(2, 2))
    assert found[0, :2].tolist() == [1, 0]
    np.testing.assert_allclose(closeness, [[1 / 2, 1 / 3, *[0] * (NEAREST - 2)], [0] * NEAREST], atol=1e-6)


def test_playing_and_learning_embed_alike(network):
    view = at_a_move()
    batch, sight = view.features(), Sight(view.feature_names, view.unit_feature_names)
    board = sight.board("axis", view.phase, network.encoder(0), view.unit_features)
    played = sight.embed([board], batch.features, batch.offsets)
    seen = np.ones(len(batch.actions), np.int64)
    learned = Model(network, torch.device("cpu")).embed(
        0, network.layout, [board.units[:3], board.units], seen, batch.features
    )
    assert np.abs(played).max() > 0.1
    np.testing.assert_allclose(learned.detach(), played, atol=1e-4)


def test_a_board_is_encoded_once_in_a_phase(network):
    view, calls = at_a_move(), []
    sight = Sight(view.feature_names, view.unit_feature_names)
    for phase in (3, 3, 3, 4):
        sight.board("axis", phase, network.encoder(0), lambda phase=phase: calls.append(phase) or view.unit_features())
    assert calls == [3, 4]


def test_the_learner_reproduces_the_probabilities_that_played_and_trains_the_encoder(network):
    config = make_config({"scenarios": ["case-white"]})
    rollout = Collector(config, 0, 4, network.layout.factions, np.random.default_rng(0)).collect(network, 120, 0)
    learner = Learner(network, settings(ppo={"minibatch": 64}))
    for decisions in rollout.decisions:
        found = assessed(network, decisions, rollout.boards).log_probs
        np.testing.assert_allclose(found.detach(), decisions.log_probs, atol=0.03)
    learner.update([rollout], 0)
    for name in ("unit_in", "query", "key", "message", "board_in"):
        assert not np.array_equal(learner.current().arrays[f"policy.{name}"], network.arrays[f"policy.{name}"])


def test_it_plays_the_same_games_through_views_as_in_batches(network):
    agent, games = NeuralAgent(network), []
    for seed in (5, 6):
        game = tkenv.Game("case-white", seed)
        agent.reset("axis", seed)
        while not game.is_over:
            game.step(agent.act(game.view()))
        games.append(game.score)
    assert play_games("case-white", [NeuralAgent(network)] * 2, [5, 6]).scores.tolist() == games


def test_a_checkpoint_keeps_the_encoder_and_half_of_one_is_refused(network, tmp_path):
    Checkpoint(network).save(tmp_path / "whole")
    np.testing.assert_equal(Checkpoint.load(tmp_path / "whole").network.arrays, network.arrays)
    arrays = {name: array for name, array in network.arrays.items() if name != "policy.key"}
    Checkpoint(replace(network, arrays=arrays)).save(tmp_path / "half")
    with pytest.raises(AgentError, match=r"no usable policy\.key"):
        Checkpoint.load(tmp_path / "half")
