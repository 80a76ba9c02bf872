"""What helps over a long war: saved positions, credit for strategic decisions, a teacher and an adviser."""

import json
from dataclasses import replace

import numpy as np
import pytest

import tkagents
import tkenv
from tkagents import neural
from tkagents.checkpoint import Checkpoint
from tkagents.network import Layout, Network
from tkenv.errors import AgentError, TkError
from tktraining.config import ConfigError, make_config
from tktraining.learn import backprop
from tktraining.learn.loss import Sums, Terms
from tktraining.learn.minibatches import Digest, Minibatch, PolicyShare, selected
from tktraining.learn.ppo import Learner
from tktraining.selfplay.rollout import Collector
from tktraining.selfplay.starts import Starts
from tktraining.trainer import train
from training.toy import FACTIONS, LENGTH, ToyGames, assessed

QUIET = {"workers": 0, "evaluation": {"times": 0, "opponents": [], "final_opponents": []}}


def in_turn(turn, scenario="case-white"):
    game, bot = tkenv.Game(scenario, seed=1), tkagents.load("scripted")
    while game.view().faction_turn < turn:
        game.step(bot.act(game.view()))
    return game


def test_a_placed_game_plays_on_as_the_original_does():
    game, games = in_turn(1), tkenv.VectorGame("case-white", 2, seed=7)
    games.observe(features=True)
    games.place(1, game)
    np.testing.assert_array_equal(games.observe(True, [1]).features, game.view().features().features)
    for _ in range(100):
        games.step([action := game.legal_actions()[-1]], [1])
        game.step(action)
    assert games.game(1).digest() == game.digest()
    with pytest.raises(TkError, match="other rules or data"):
        games.place(0, tkenv.Game("fall-of-france", seed=0))


def test_a_share_of_games_starts_from_a_saved_position_with_new_dice():
    saved, games = in_turn(2), tkenv.VectorGame("case-white", 200, seed=0)
    starts = Starts([saved], 0.25, np.random.default_rng(0))
    moved = np.array([starts.begin(games, slot) for slot in range(200)])
    assert 30 < moved.sum() < 70
    np.testing.assert_array_equal(games.progress().faction_turn, 2 * moved)
    assert len({games.game(slot).digest() for slot in np.flatnonzero(moved)} - {saved.digest()}) == moved.sum()


def test_every_stage_that_play_has_passed_is_equally_likely_to_be_started_from():
    games, starts = tkenv.VectorGame("case-white", 100, seed=0), Starts([], 1.0, np.random.default_rng(0))
    games.place(0, in_turn(2))
    starts.note(games)
    for slot in range(100):
        starts.begin(games, slot)
    assert 35 < (games.progress().faction_turn == 2).sum() < 65


def test_a_run_takes_saved_games_of_its_own_scenarios_only(tmp_path):
    in_turn(2).save(path := tmp_path / "late.json")
    rollout = {"decisions": 512, "games": 2, "restart_share": 1.0, "positions": [str(path)]}
    assert train("case-white", tmp_path / "a", decisions=2048, rollout=rollout, **QUIET).progress.games > 2
    with pytest.raises(ConfigError, match="not a game in progress"):
        train("fall-of-france", tmp_path / "b", decisions=512, rollout=rollout, **QUIET)


def test_no_strategic_decision_is_trimmed_and_each_weighs_more(toy, monkeypatch):
    monkeypatch.setattr(ToyGames, "strategic_kinds", ("reply",))
    config = make_config({"scenarios": ["toy"], "rollout": {"keep": 0.25}})
    network = Network.fresh(Layout.of(ToyGames, FACTIONS), 32, 8, 0)
    rollout = Collector(config, 0, 8, FACTIONS, np.random.default_rng(0)).collect(network, LENGTH, 0)
    red = rollout.decisions[0]  # in each of 8 games, 4 picks in its own turns and 2 replies
    (own,) = Learner(network, config).plan([Digest.of(rollout)])
    kept, advantages = selected(red, own.selections[0])
    strategic = red.strategic[kept]
    assert (strategic.sum(), (~strategic).sum()) == (16, 8)
    share = PolicyShare(red, kept, np.ones(24, np.float32), (), 1 / 24)
    sums = Sums({name: 0 * array for name, array in network.arrays.items()}, np.zeros((3, 4), np.float32))
    backprop.differentiate(network, Minibatch([share], [], [0]), Terms.of(config, 0), sums)
    assert sums.figures[0, 0] == pytest.approx(-(4 * 16 + 8) / 24, abs=0.01)
    assert advantages[red.strategic].std() == pytest.approx(1, abs=1e-3)


def test_a_teacher_alone_teaches_its_play(toy):
    no_reward = {"score": 0, "steps": 0, "result": 0}
    settings = {"rollout": {"decisions": 384, "games": 16}, "ppo": {"minibatch": 64}, "reward": no_reward}
    train(
        "toy",
        "run",
        decisions=12_000,
        teacher={"agent": "best", "weight": 5.0, "final_weight": 5.0},
        **settings,
        **QUIET,
    )
    views = [ToyGames(seed=seed).view(0) for seed in range(100)]
    agent, best = neural.load("run"), tkagents.load("best")
    assert np.mean([agent.act(view) == best.act(view) for view in views]) > 0.7


def test_a_specialist_teaches_only_the_factions_and_kinds_that_are_named_for_it(toy):
    def collector(faction, kind):
        specialists = [{"agent": "best", "factions": [faction], "kinds": [kind]}]
        config = make_config({"scenarios": ["toy"], "teacher": {"specialists": specialists}})
        return Collector(config, 0, 8, FACTIONS, np.random.default_rng(0))

    network = Network.fresh(Layout.of(ToyGames, FACTIONS), 32, 8, 0)
    red, blue = collector("red", "reply").collect(network, LENGTH, 0).decisions
    assert (red.taught >= 0).sum() == 16  # two replies in each game
    assert (red.kinds[red.taught >= 0] == ToyGames.decision_kinds.index("reply")).all()
    assert (blue.taught < 0).all()
    with pytest.raises(ConfigError, match=r"teacher.specialists: .*'replay'.*reply"):
        collector("red", "replay")
    with pytest.raises(ConfigError, match=r"teacher.specialists: .*'green'"):
        collector("green", "reply")


def test_only_self_play_from_fresh_weights_has_a_teacher_unasked(tmp_path):
    def teacher(folder, **settings):
        train(
            "case-white",
            tmp_path / folder,
            **{"decisions": 64, "rollout": {"decisions": 64, "games": 2}} | QUIET | settings,
        )
        return json.loads((tmp_path / folder / "config.json").read_text())["teacher"]["agent"]

    assert teacher("fresh") == "scripted"
    assert teacher("unaided", teacher={"agent": "none"}) is None
    assert teacher("unaided", resume=True, decisions=128) is None
    assert teacher("continued", start_from=str(tmp_path / "fresh")) is None
    assert teacher("response", faction="axis") is None


def test_an_advised_bot_starts_with_the_cards_and_diplomacy_of_its_adviser(tmp_path):
    games = tkenv.VectorGame("campaign-1939", 1, seed=0)
    fresh = Network.fresh(Layout.of(games, tuple(games.factions)), 32, 8, 0)
    Checkpoint(replace(fresh, untrained=(), adviser="scripted-v1", advised=games.political_kinds)).save(
        tmp_path / "bot"
    )
    bot, script, asked = neural.load(tmp_path / "bot"), tkagents.load("scripted-v1"), 0
    while asked < 12:
        view = games.view(0)
        action = script.act(view)
        if view.decision_kind in games.political_kinds:
            asked += 1
            assert bot.act(view) == bot.act_batch(games, np.zeros(1, np.int64))[0] == action
        games.step([action])

    Checkpoint(replace(fresh, adviser="evil.py:Bot")).save(tmp_path / "bot")
    with pytest.raises(AgentError, match="does not offer"):
        neural.load(tmp_path / "bot")


def test_the_learner_reproduces_the_probabilities_of_advised_decisions():
    games = tkenv.VectorGame("campaign-1939", 1, seed=0)
    fresh = Network.fresh(Layout.of(games, tuple(games.factions)), 32, 8, 0)
    network = replace(fresh, adviser="scripted-v1", advised=games.political_kinds)
    config = make_config({"scenarios": ["campaign-1939"]})
    rollout = Collector(config, 0, 2, games.factions, np.random.default_rng(0)).collect(network, 300, 0)
    advised = 0
    for decisions in rollout.decisions:
        found = assessed(network, decisions).log_probs
        np.testing.assert_allclose(found.detach(), decisions.log_probs, atol=0.01)
        advised += network.is_advised[decisions.kinds].sum()
    assert advised > 3
