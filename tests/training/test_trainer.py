import json
import re
import signal
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from threadpoolctl import threadpool_info, threadpool_limits

from tkagents import neural
from tkagents.checkpoint import Checkpoint
from tkagents.network import Layout, Network
from tkenv.errors import TkError
from tktraining.config import TrainConfig, make_config
from tktraining.config_file import read_settings
from tktraining.learn.ppo import Learner
from tktraining.selfplay.rollout import Collector
from tktraining.trainer import Watcher, train
from training.toy import FACTIONS, LENGTH, Best, ToyGames

ROOT = Path(__file__).parents[2]
SMALL = {
    "workers": 0,
    "decisions": 768,
    "opponents": ["first"],
    "rollout": {"decisions": 384, "games": 16},
    "ppo": {"minibatch": 64},
    "evaluation": {"opponents": ["first"], "games": 2, "final_opponents": ["first"], "final_games": 4},
}


def run(out="run", **settings):
    return train("toy", out, **SMALL | settings)


def share_of_best_play(folder):
    """Per faction and kind of decision: the gain over a random pick, as a share of the best pick's."""
    games, agent = ToyGames(num_games=240, seed=5), neural.load(folder)
    agent.factions = FACTIONS  # measure an untrained policy too
    games.moves[:] = np.arange(240) % LENGTH
    made, possible = np.zeros((2, 2, 2))
    for slot, move in enumerate(games.moves):
        view, cell = games.view(slot), (games.to_move[slot], int(move % 3 == 2))
        made[cell] += view.gains[agent.act(view) - 100] - view.gains.mean()
        possible[cell] += view.gains[Best().act(view) - 100] - view.gains.mean()
    return made / possible


def test_self_play_learns_the_best_play_of_both_seats(toy):
    summary = run(decisions=24_000, evaluation=SMALL["evaluation"] | {"min_seconds": 0, "times": 2, "final_games": 20})
    assert share_of_best_play("run").min() > 0.85
    assert [(each.seat, each.result.games) for each in summary.evaluations] == [("red", 20), ("blue", 20)]
    assert all(each.result.share > 0.8 and each.mean_margin > 2 for each in summary.evaluations)
    assert len(json.loads(Path("run/evaluation.json").read_text())["results"]) == 2

    log = EventAccumulator("run").Reload()
    entropies, rates = ([event.value for event in log.Scalars(n)] for n in ("entropy/blue", "schedule/learning_rate"))
    assert entropies[-1] < entropies[0] / 2
    assert rates == sorted(rates, reverse=True)
    assert rates[-1] < rates[0] / 2
    assert len(log.Scalars("evaluation/toy/red_vs_first")) == 2


def test_one_faction_learns_against_fixed_opponents_and_the_other_is_left_alone(toy):
    summary = run(decisions=15_000, faction="blue", opponents=["first", "best"])
    assert share_of_best_play("run")[1].min() > 0.75
    assert [each.seat for each in summary.evaluations] == ["blue"]
    network = Checkpoint.load("run").network
    fresh = Network.fresh(network.layout, *network.widths, seed=0)
    np.testing.assert_array_equal(network.arrays["policy.hidden"][0], fresh.arrays["policy.hidden"][0])
    assert network.untrained == ("red",)


def test_a_seed_gives_one_run_and_zero_is_a_seed(toy):
    heads = [Checkpoint.load(run(None, seed=seed).folder).network.arrays["policy.head"] for seed in (0, 0, 1)]
    assert np.array_equal(heads[0], heads[1])
    assert not np.array_equal(heads[0], heads[2])
    assert sorted(folder.name for folder in Path("runs").iterdir()) == ["toy-1", "toy-2", "toy-3"]


def test_a_restored_learner_makes_the_very_same_next_update(toy):
    network = Network.fresh(Layout.of(ToyGames, FACTIONS), 32, 8, 0)
    collector = Collector(make_config({"scenarios": ["toy"]}), 0, 8, FACTIONS, np.random.default_rng(0))
    rollouts, config = (
        [collector.collect(network, LENGTH, 0)],
        make_config({"scenarios": ["toy"], "ppo": {"minibatch": 16}}),
    )
    learner = Learner(network, config)
    for _ in range(3):
        learner.update(rollouts, 0)
    learner.checkpoint({}).save(Path("saved"))
    saved = Checkpoint.load("saved")
    restored, forgetful = Learner(saved.network, config), Learner(saved.network, config)
    restored.restore(saved)
    forgetful.restore(saved)
    forgetful.adam.moments[:] = 0
    for each in (learner, restored, forgetful):
        each.update(rollouts, 0.5)
    np.testing.assert_equal(restored.current().arrays, learner.current().arrays)
    np.testing.assert_equal(restored.player().arrays, learner.player().arrays)
    assert not np.allclose(forgetful.current().arrays["policy.head"], learner.current().arrays["policy.head"])


class Interrupter(Watcher):
    def updated(self, progress, spent):
        if progress.decisions == 384:
            signal.raise_signal(signal.SIGINT)


def test_ctrl_c_saves_and_resume_finishes_the_same_budget_with_the_same_settings(toy):
    Path("mine.toml").write_text('scenario = "toy"\ndecisions = 99999\n')
    stopped = train("mine.toml", watcher=Interrupter(), **SMALL | {"decisions": 5 * 384})
    assert (stopped.interrupted, stopped.progress.decisions) == (True, 2 * 384)
    steps = Checkpoint.load(stopped.folder / "trainer.safetensors").notes["adam_steps"]["policy.head"]
    finished = train("mine.toml", resume=True)
    assert (finished.interrupted, finished.folder, finished.progress.decisions) == (False, stopped.folder, 5 * 384)
    assert Checkpoint.load(stopped.folder / "trainer.safetensors").notes["adam_steps"]["policy.head"] == steps * 5 / 2
    with pytest.raises(TkError, match="give a larger one"):
        train("mine.toml", resume=True)
    assert train("mine.toml", resume=True, decisions=6 * 384).progress.decisions == 6 * 384
    with pytest.raises(TkError, match="trained on toy"):
        train("other", stopped.folder, resume=True, decisions=9999)


def test_a_new_run_never_overwrites(toy):
    run()
    before = Path("run/policy.safetensors").read_bytes()
    with pytest.raises(TkError, match="already holds a run"):
        run(seed=1)
    with pytest.raises(TkError, match="not an empty folder"):
        run(".")
    assert Path("run/policy.safetensors").read_bytes() == before


def test_a_run_can_start_from_a_checkpoint_with_other_factions(toy):
    start = Network.fresh(Layout.of(ToyGames, ("green", "blue")), 32, 8, seed=9)
    Checkpoint(start).save(Path("start.safetensors"))
    run(start_from="start.safetensors", ppo={"learning_rate": 1e-9, "final_learning_rate": 0})
    network = Checkpoint.load("run").network
    assert network.layout.factions == ("green", "blue", "red")
    np.testing.assert_allclose(network.arrays["policy.hidden"][:2], start.arrays["policy.hidden"], atol=1e-6)
    assert network.arrays["policy.hidden"][2].std() > 0.1  # a layer of zeros could never learn


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ppo": {"learning_rat": 0.1}}, "ppo.learning_rat: unknown key"),
        ({"minutes": 1}, "not both"),
        ({"decisions": 0}, "decisions"),
        ({"network": {"width": 50}}, "multiple of 32"),
        ({"faction": "reed"}, "did you mean 'red'"),
        ({"device": "abacus"}, "device 'abacus'"),
        ({"evaluation": {"opponents": ["missing"]}}, "missing"),
        ({"reward": {"state_features": {"progres": 1}}}, "did you mean 'progress'"),
        ({"resume": True}, "no run to resume"),
    ],
)
def test_bad_settings_stop_a_run_before_it_writes_anything(toy, settings, message):
    with pytest.raises(TkError, match=message):
        run(**settings)
    assert list(Path().iterdir()) == []


def test_paths_in_a_config_are_relative_to_it_and_a_scenario_file_is_not_a_config(tmp_path):
    config, scenario = tmp_path / "CONFIG.TOML", tmp_path / "small.toml"
    config.write_text('scenarios = ["small.toml", "named"]\nopponents = ["bot.py:Bot", "random"]\n')
    scenario.write_text('name = "small"\n')
    assert read_settings(str(config)) == {
        "scenarios": [str(scenario), "named"],
        "opponents": [f"{tmp_path / 'bot.py'}:Bot", "random"],
    }
    assert read_settings(str(scenario)) == {"scenarios": [str(scenario)]}


def test_the_shipped_configs_are_valid():
    paths = [path for path in (ROOT / "experiments").rglob("*.toml") if path.stem not in ("tuning", "guards")]
    configs = [make_config({"scenarios": ["barbarossa"]}, read_settings(str(path))) for path in paths]
    assert any(len(config.scenarios) > 1 for config in configs)


def test_every_setting_is_documented_with_its_default():
    table = (ROOT / "docs" / "training.md").read_text().partition("| Setting | Default |")[2].partition("\n\n")[0]
    documented = dict(re.findall(r"^\| `(\S+)` \| (?:`(.+?)` )?\|", table, re.MULTILINE))
    defaults = {}
    for name, value in (TrainConfig(scenarios="barbarossa").model_dump(mode="json") | {"scenarios": None}).items():
        defaults |= {f"{name}.{key}": each for key, each in value.items()} if isinstance(value, dict) else {name: value}
    assert documented.keys() == defaults.keys()
    for key, default in defaults.items():
        assert json.loads(documented[key] or "null") == (None if default in ([], {}) else default), key


def test_a_run_values_positions_on_one_thread_so_that_their_number_changes_no_weight(toy, monkeypatch):
    threads, values = set(), Network.values

    def watched(*arguments):
        threads.update(each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas")
        return values(*arguments)

    monkeypatch.setattr(Network, "values", watched)
    with threadpool_limits(2, "blas"):
        run()
    assert threads == {1}
