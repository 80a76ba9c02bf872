"""The trainer on the real engine, in its smallest scenario."""

import json
import pickle
import shutil

import numpy as np
import pytest
from joblib import cpu_count

import tkagents
import tkenv
from campaigns import SHORT
from tkagents import bot_files
from tkagents.checkpoint import Checkpoint
from tkagents.network import Layout, Network
from tkagents.neural import NeuralAgent
from tkenv.catalogue.games import GAMES
from tktraining import seeds
from tktraining.config import make_config
from tktraining.distributed.files import WorkerFiles
from tktraining.distributed.workers import Brief, Worker
from tktraining.selfplay.players import play_games
from tktraining.selfplay.rollout import Collector
from tktraining.trainer import Watcher, train

SMALL = {
    "decisions": 2048,
    "rollout": {"decisions": 1024, "games": 8},
    "evaluation": {"final_games": 3, "final_opponents": ["random"]},
}


@pytest.fixture(scope="module")
def scenario():
    return min(SHORT, key=lambda name: tkenv.scenario_info(name).ground_units)


def test_one_run_trains_every_faction_of_every_scenario(tmp_path):
    names = [*SHORT, "campaign-1939", "fire-in-the-east"]
    settings = {"scenarios": names, "workers": 0, "evaluation": {"final_opponents": []}, "decisions": 12_000}
    train(names[0], tmp_path, **settings, rollout={"decisions": 6000, "games": 5, "stagger": False})
    network = Checkpoint.load(tmp_path).network
    assert set(network.layout.factions) == {each for name in names for each in tkenv.scenario_info(name).factions}
    assert network.untrained == ()


def test_a_campaign_has_its_own_defaults_which_a_setting_overrides(tmp_path):
    settings = {
        "rollout": {"decisions": 600, "games": 2, "stagger": False},
        "evaluation": {"final_games": 1, "final_opponents": ["random"]},
    }
    summary = train("campaign-1941", tmp_path, workers=0, decisions=600, **settings)
    assert [(each.seat, each.result.games) for each in summary.evaluations] == [("axis", 1), ("western+soviet", 1)]
    config = json.loads((tmp_path / "config.json").read_text())
    assert (config["rollout"]["stagger_with"], config["evaluation"]["games"]) == ("scripted", 2)


def test_games_are_staggered_by_the_agent_that_is_named():
    config = make_config({"scenarios": ["campaign-1937"], "rollout": {"stagger_with": "scripted-v1"}})
    collector = Collector(config, 0, 2, ("axis", "western", "soviet"), np.random.default_rng(0))
    collector.games.num_turns = 8
    collector.stagger()
    turns = collector.games.progress().faction_turn
    assert turns[0] < turns[1] and turns[1] >= 12
    game, bot = tkenv.Game("campaign-1937", int(collector.games.seeds[1])), tkagents.load("scripted-v1")
    while game._state.faction_turn < turns[1]:
        game.step(bot.act(game.view()))
    assert game.digest() == collector.games.game(1).digest()


def test_a_neural_agent_plays_the_same_games_through_views_as_in_batches(scenario):
    games = tkenv.VectorGame(scenario, num_games=1, seed=0)
    fresh = Network.fresh(Layout.of(games, tuple(games.factions)), 32, 8, seed=0)
    agent = NeuralAgent(Network(fresh.layout, fresh.arrays))

    class ByView:
        def act(self, view):
            return agent.act(view)

    batched, viewed = (play_games(scenario, [each] * len(games.factions), range(3)) for each in (agent, ByView()))
    assert batched.scores.tolist() == viewed.scores.tolist()


def test_training_never_meets_a_seed_of_the_arena_or_of_evaluation(scenario):
    factions = tuple(tkenv.scenario_info(scenario).factions)
    collector = Collector(make_config({"scenarios": [scenario]}), 0, 8, factions, np.random.default_rng(0))
    network, met = Network.fresh(Layout.of(collector.games, factions), 32, 8, seed=0), set()
    while len(met) < 40:
        collector.collect(network, 20, 0)
        met.update(collector.games.seeds.tolist())
    periodic, final = (seeds.evaluation_seeds(seeds.BLOCK, final) for final in (False, True))
    assert seeds.arena_seeds(seeds.ARENA_SEEDS - 1, seeds.MOST_GAMES)[-1] < periodic[0]
    assert periodic[-1] < final[0] < final[-1] < min(met)


def test_a_worker_without_our_disk_plays_the_scenario_and_the_opponent_that_it_was_sent(scenario, tmp_path):
    ours = tmp_path / "ours"
    ours.mkdir()
    (ours / "habits.py").write_text("PICK = -1\n")
    (ours / "bot.py").write_text(
        "import habits\nclass Last:\n    def act(self, view):\n        return view.legal_actions()[habits.PICK]\n"
    )
    shutil.copy(GAMES[0].scenario_files()[scenario], ours / "own.toml")
    factions = tuple(tkenv.scenario_info(scenario).factions)
    settings = {"scenarios": [str(ours / "own.toml")], "faction": factions[0], "opponents": [f"{ours}/bot.py:Last"]}
    config = make_config(settings, SMALL)
    brief = pickle.dumps(Brief(config, factions, 0, WorkerFiles.of(config)))
    shutil.rmtree(ours)
    bot_files.close_folders()
    worker = Worker(pickle.loads(brief))
    worker.prepare(0, 1)
    games, (opponent,) = worker.collectors[0].games, worker.collectors[0].opponents
    assert opponent.act(np.array([0])) == games.view(0).legal_actions()[-1]


@pytest.mark.slow
def test_more_workers_than_cpus_are_cut_down_with_a_message(scenario, tmp_path, monkeypatch):
    import ray

    monkeypatch.setattr("tktraining.distributed.pool.cpu_count", lambda: min(2, cpu_count()))
    notices, watcher = [], Watcher()
    watcher.notice = notices.append
    summary = train(scenario, tmp_path, watcher=watcher, workers=500, **SMALL)
    assert "500 workers were asked for" in notices[0]
    assert summary.progress.decisions == 2048
    assert [each.result.games for each in summary.evaluations] == [3, 3]
    assert not ray.is_initialized()
    assert tkagents.load(str(tmp_path)).network.untrained == ()
