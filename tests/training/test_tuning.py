"""Leanings, and `tk tune`."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tkagents
import tkenv
from small_runs import small, tk
from tkagents.checkpoint import Checkpoint
from tkagents.leanings import gained, leaning, named
from tkagents.network import Layout, Network
from tkagents.shipped import checkpoint_for
from tktraining.config import ConfigError, TrainConfig
from tktraining.first_network import start_of
from tktraining.selfplay.players import play_games
from tktraining.trainer import Watcher, train
from tktraining.tuning import run, tune
from tktraining.tuning.knobs import GUARDS, Knob
from tktraining.tuning.trials import Outcome, Search, differences

SCENARIO = "case-white"


@pytest.fixture(autouse=True)
def a_folder_with_an_untaught_network(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    games = tkenv.VectorGame(SCENARIO)
    Checkpoint(replace(Network.fresh(Layout.of(games, games.factions), 32, 8, 0), untrained=())).save(Path("blank"))


@pytest.mark.parametrize("encoder_width", [0, 16])
def test_leanings_add_a_weighted_sum_of_the_features_to_each_logit(encoder_width):
    games, rng = tkenv.VectorGame(SCENARIO, 16, seed=0), np.random.default_rng(0)
    plain = Network.fresh(Layout.of(games, games.factions), 32, 8, 0, encoder_width)
    table = rng.normal(size=(2, len(games.decision_kinds), len(games.feature_names)))
    for _ in range(10):
        batch = games.observe(features=True)
        embedded, owners = np.ones((len(batch.actions), encoder_width), np.float32), batch.action_games
        with_them, without = (
            each.logits(batch, batch.to_move, embedded) for each in (plain.with_leanings(table), plain)
        )
        added = (table[batch.to_move[owners], batch.decision_kind[owners]] * batch.features).sum(1)
        np.testing.assert_allclose(with_them - without, added, atol=1e-4)
        games.play(tkagents.load("random"), 17)


def test_training_plays_by_the_leanings_and_leaves_them_as_they_are():
    wanted = {"axis": {"move": {"goal_approach": 8.0, "supplied": -3.0}}, "western": {"move": {"cover": 2.5}}}
    Checkpoint(leaning(Checkpoint.load("blank").network, wanted)).save(Path("leaning"))
    settings = small(ppo__learning_rate=1e-9, ppo__final_learning_rate=1e-9, rollout__max_actions=500)
    folder = train(SCENARIO, "run", start_from="leaning", **settings).folder
    assert named(Checkpoint.load(folder).network) == wanted
    header, *rows = (line.split(",") for line in (folder / "metrics.csv").read_text().splitlines())
    assert max(float(row[header.index("approx_kl/axis")]) for row in rows) < 1e-4  # the learner sees what played


def test_a_temperature_flattens_the_logits_of_the_trained_faction_alone():
    start = leaning(Checkpoint.load("blank").network, {"axis": {"move": {"goal_approach": 8.0}}})
    Checkpoint(start).save(Path("leaning"))
    settings = small(ppo__learning_rate=1e-9, ppo__final_learning_rate=1e-9, network__temperature=4.0)
    flat = Checkpoint.load(train(SCENARIO, "run", start_from="leaning", faction="axis", **settings).folder).network
    (games := tkenv.VectorGame(SCENARIO, 8, seed=0)).play(tkagents.load("random"), 30)
    batch = games.observe(features=True)
    for seat, factor in enumerate((4, 1)):
        before, after = (each.logits(batch, np.full(8, seat)) for each in (start, flat))
        np.testing.assert_allclose(factor * after, before, atol=1e-4)


def test_the_search_turns_the_knobs_that_matter_and_leaves_most_others():
    rng, best = np.random.default_rng(0), np.r_[2.0, -2.0, np.zeros(98)]
    search = Search.of([Knob("axis", "move", "cover", 1.0)] * 100, 1, 1600)
    while search.pairs < 1600:
        signs, turns = rng.choice([-1.0, 1.0], (16, 100)), search.turns()
        worth = [-0.03 * np.square(turns + side * signs - best).sum(1) + rng.normal(size=16) for side in (1, -1)]
        search = search.after(signs, np.zeros(16, np.int64), np.column_stack([worth[0] - worth[1]] * 2), False)
    turns = search.result()
    assert np.square(turns - best).sum() < np.square(best).sum() / 4 and np.mean(turns[2:] == 0) > 0.8


def test_losing_at_once_earns_nothing_for_the_army_that_it_spares():
    fought, gave_up = Outcome(-3.5, [0, 10, 100], [0.0, 0.0, -9.0], 0), Outcome(-5.5, [0, 10], [0.0, 0.0], 0)
    assert differences(gave_up, fought) == (-2.0, 0.0)


def test_tuning_teaches_an_untaught_network_to_attack():
    tk("tune", SCENARIO, "--start", "blank", "--games", 600, "--faction", "axis", "--vs", "random", "--out", "tuned")
    before, after = (
        play_games(SCENARIO, [tkagents.load(name), tkagents.load("random")], range(64)).scores.mean()
        for name in ("blank", "tuned")
    )
    assert after > before + 2
    found = named(Checkpoint.load("tuned").network)
    assert list(found) == ["axis"] and not set(GUARDS) & {name for each in found["axis"].values() for name in each}


def test_leanings_add_up_and_an_unknown_name_is_refused():
    start = leaning(Checkpoint.load("blank").network, {"western": {"move": {"cover": 2.0, "city": 1.0}}})
    further = leaning(start, more := {"western": {"move": {"cover": 1.5}}})
    assert (named(further), gained(further, start)) == ({"western": {"move": {"cover": 3.5, "city": 1.0}}}, more)
    with pytest.raises(tkenv.AgentError, match="exits"):
        leaning(start, {"axis": {"move": {"exit": 1}}})


@pytest.mark.parametrize("saves", [2, 4, 6])
def test_a_stopped_run_ends_as_an_unstopped_one(saves, monkeypatch):
    class Stopper(Watcher):
        left = saves

        def saved(self, progress):
            self.left -= 1
            if not self.left:
                raise KeyboardInterrupt

    monkeypatch.setattr(run, "SAVE_SECONDS", 0)
    monkeypatch.setattr(run, "WATCHED_GAMES", {False: 2})
    monkeypatch.setattr("tktraining.tuning.trials.EVIDENCE", 0.5)
    settings = {"start": "blank", "games": 70, "opponents": ["greedy", "self"]}
    with pytest.raises(KeyboardInterrupt):
        tune(SCENARIO, "stopped", watcher=Stopper(), **settings)
    with pytest.raises(ConfigError, match="was started with games 70, not 80"):
        tune(SCENARIO, "stopped", resume=True, **settings | {"games": 80})
    ends = [tune(SCENARIO, name, resume=name == "stopped", **settings) for name in ("stopped", "whole")]
    one, other = (Checkpoint.load(each).network.leanings for each in ends)
    assert one[0].any() and one[1].any() and np.array_equal(one, other)


@pytest.mark.parametrize(
    ("scenario", "settings", "message"),
    [
        (SCENARIO, {"opponents": ["attacker"]}, "held out"),
        (SCENARIO, {"opponents": ["axis=random,western=defender-v1"]}, "held out"),
        ("skirmish-small-test-0", {}, "kept for testing"),
        (SCENARIO, {"faction": "soviet"}, "faction 'soviet'"),
        (SCENARIO, {"kinds": ["mvoe"]}, "move"),
        (SCENARIO, {"games": 1}, "games"),
        (SCENARIO, {"start": "trained-v1", "faction": "axis", "kinds": ["choose card"], "games": 2}, "no such choice"),
        ("campaign-1939", {"start": "trained-v1"}, "an adviser"),
        ("barbarossa", {"start": "blank"}, "trained only for axis and western"),
    ],
)
def test_what_cannot_be_tuned_is_refused(scenario, settings, message):
    with pytest.raises(tkenv.TkError, match=message):
        tune(scenario, **settings)


def test_a_finished_run_is_never_overwritten():
    tune(SCENARIO, "tuned", start="blank", games=2, faction="axis")
    with pytest.raises(ConfigError, match="already holds a run"):
        tune(SCENARIO, "tuned", start="blank", games=2, faction="axis")


def test_a_stored_run_resumes():
    shutil.copytree(Path(__file__).parents[1] / "stored" / "2" / "tuning", "stored")
    assert Checkpoint.load("stored/tuner.safetensors").notes["search"]["pairs"] == 16
    tune(SCENARIO, "stored", resume=True, start="blank", games=64, faction="axis", opponents=["random"])
    assert Checkpoint.load("stored").notes["tuning"][-1]["games"] == 64


@pytest.mark.parametrize(
    ("scenarios", "like"),
    [(["barbarossa"], "barbarossa"), (["barbarossa", SCENARIO], SCENARIO), ([SCENARIO], SCENARIO)],
)
def test_a_run_starts_from_a_specialist_only_if_it_plays_nothing_else(scenarios, like):
    config = TrainConfig(scenarios=scenarios, start_from="trained")
    assert start_of(config) is checkpoint_for(tkenv.scenario_info(like))
