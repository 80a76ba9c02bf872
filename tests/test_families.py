"""A family's name works wherever a scenario's does."""

import gc
import json
import weakref

import gymnasium
import numpy as np
import pytest

import tkagents
import tkenv
from skirmish import SKIRMISH, examples
from tkapp.server.library import Library
from tkapp.server.roster import Roster
from tkenv.catalogue import scenarios
from tkenv.games.totaler_krieg import skirmish
from tktraining.config import ConfigError, make_config
from tktraining.trainer import train

SMALL = "skirmish-small"


def test_a_member_is_named_by_its_family_series_and_number():
    assert tkenv.draw_scenario(SMALL, 17, test=True) == "skirmish-small-test-17"
    assert tkenv.draw_scenario("skirmish", np.int64(0), test=False) == "skirmish-train-0"
    assert tkenv.draw_scenario("skirmish-test", 2, test=True) == "skirmish-test-2"
    for other in ("barbarossa", "skirmish.toml", "skirmish-small-train-4", SKIRMISH):
        assert tkenv.draw_scenario(other, 3, test=True) is other
    assert tkenv.Game(SMALL, 1).scenario == "skirmish-small-train-1"
    assert tkenv.Game(f"{SMALL}-test", 1).scenario == "skirmish-small-test-1"
    assert tkenv.Game("skirmish", 1).digest() == tkenv.Game(SMALL, 1).digest()
    assert tkenv.scenario_info(SMALL).name == SMALL and SMALL in tkenv.scenarios()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tkenv.draw_scenario(SMALL, -1, test=True), "numbered from 0"),
        (lambda: tkenv.draw_scenario(SMALL, 1.0, test=True), "numbered from 0"),
        (lambda: tkenv.draw_scenario("skirmish-test", 1, test=False), "no train members"),
        (lambda: tkenv.Game(f"skirmish-test-{2**63}"), "numbered from 0"),
        (lambda: tkenv.Game("skirmish-smal"), "skirmish-small"),
        (lambda: tkenv.Game("skirmish-test-07"), "unknown scenario"),
        (lambda: tkenv.VectorGame(SMALL, games_per_map=0), "games_per_map"),
    ],
)
def test_a_bad_name_or_number_is_explained(call, cause):
    with pytest.raises(tkenv.TkError, match=cause):
        call()


def test_a_digest_follows_the_data_and_not_where_it_came_from():
    member = "skirmish-small-train-1"
    data = json.loads(json.dumps(scenarios.load_ruleset(member).as_data()))
    assert tkenv.scenario_digest(data) == tkenv.scenario_digest(member)
    next(iter(data["counters"].values()))["faces"][0]["values"] = "9-9-4"
    assert tkenv.scenario_digest(data) != tkenv.scenario_digest(member)


def test_a_save_needs_no_generator(tmp_path, monkeypatch):
    game = tkenv.Game(SMALL, 1)
    game.save(tmp_path / "a.tkgame")
    scenarios._member.cache_clear()
    monkeypatch.delattr(skirmish, "generate")
    loaded = tkenv.Game.load(tmp_path / "a.tkgame")
    assert (loaded.scenario, loaded.digest(), loaded.to_svg()) == (game.scenario, game.digest(), game.to_svg())


@pytest.mark.parametrize("per_map", [1, 2])
def test_each_slot_plays_what_a_game_on_its_map_would(per_map):
    games, bot = tkenv.VectorGame(SMALL, 3, seed=0, games_per_map=per_map), tkagents.load("random", seed=0)

    def alone(slot):
        seed = int(games.seeds[slot])
        return tkenv.Game(f"{SMALL}-train-{seed - seed % per_map}", seed)

    twins, which, seeds = [alone(slot) for slot in range(3)], np.array([1, 2, 0]), [0, 1, 2]
    while len(seeds) < 7:
        batch, actions = games.observe(True, which), bot.act_batch(games, which)
        assert games.progress(which).score.tolist() == [twins[slot].score for slot in which]
        for row, slot in enumerate(which):
            own, rows = twins[slot].view().features(), slice(*batch.offsets[row : row + 2])
            assert np.array_equal(batch.actions[rows], own.actions)
            assert np.array_equal(batch.features[rows], own.features)
            assert np.array_equal(batch.state_features[row], own.state_features[0])
            assert (batch.to_move[row], batch.decision_kind[row]) == (own.to_move[0], own.decision_kind[0])
        result = games.step(actions, which)
        for row, slot in enumerate(which):
            twins[slot].step(actions[row])
            assert result.rewards[row].tolist() == list(twins[slot].returns.values())
            if twins[slot].is_over:
                twins[slot] = alone(slot)
                seeds.append(int(games.seeds[slot]))
    assert len(set(seeds)) == len(seeds)
    assert [games.game(slot).digest() for slot in range(3)] == [twin.digest() for twin in twins]
    assert [games.view(slot).prompt for slot in range(3)] == [twin.prompt for twin in twins]
    assert len(games.observe(True, []).actions) == 0


def test_an_illegal_action_on_one_map_changes_no_game():
    games = tkenv.VectorGame(SMALL, 2, seed=0)
    before = games.game(0).digest()
    with pytest.raises(tkenv.IllegalActionError, match="game 1"):
        games.step([games.view(0).legal_actions()[0], 4095])
    assert games.game(0).digest() == before


def test_a_map_that_nobody_plays_is_not_kept():
    games = tkenv.VectorGame(SMALL, 1, seed=1)
    rules = weakref.ref(scenarios.load_ruleset(games.game(0).scenario))
    games.restart([0])
    scenarios._member.cache_clear()
    gc.collect()
    assert rules() is None


def test_the_environments_draw_a_map_at_each_reset():
    single = gymnasium.make("tkenv/TotalerKrieg-v0", scenario=SMALL, opponent="random")
    for env, series in ((single, "train"), (tkenv.aec_env(f"{SMALL}-test"), "test")):
        env.reset(seed=1)
        assert env.game.scenario == f"{SMALL}-{series}-1"
        env.reset()
        assert env.game.scenario.startswith(f"{SMALL}-{series}-") and not env.game.scenario.endswith("-1")
    envs = gymnasium.make_vec("tkenv/TotalerKrieg-v0", 2, scenario=SMALL, opponent="random")
    assert envs.reset(seed=0)[0] in envs.observation_space
    assert [envs.games.game(slot).scenario for slot in (0, 1)] == [f"{SMALL}-train-0", f"{SMALL}-train-1"]


def test_the_page_starts_a_game_on_the_map_of_its_seed(tmp_path):
    library = Library(tmp_path / "saves", Roster(tmp_path / "runs"))
    library.new_game(SMALL, {"axis": "human", "soviet": "human"}, 1)
    assert [card["title"] for card in library._save_cards()] == [tkenv.scenario_info(f"{SMALL}-train-1").title]
    library.close()


def test_a_run_keeps_drawing_training_maps_and_is_evaluated_on_others(tmp_path, monkeypatch):
    drawn, generate = [], skirmish.generate
    monkeypatch.setattr(skirmish, "generate", lambda *member: drawn.append(member) or generate(*member))
    summary = train(
        SMALL,
        tmp_path,
        workers=0,
        decisions=3000,
        rollout={"decisions": 1000, "games": 4, "games_per_map": 4},
        evaluation={"final_games": 9, "final_opponents": ["random"]},
    )
    assert not any(test for _, _, test in drawn)
    numbers = [index for _, index, _ in drawn if index]
    trained, evaluated = numbers[:-9], numbers[-9:]
    assert len(set(numbers)) == len(numbers) and max(evaluated) < min(trained)
    # Every game that starts is played out, four to a map: the maps tally with the games that ended or are in play.
    assert summary.progress.games >= 12 and 0 <= 4 * len(trained) - (summary.progress.games + 4) <= 10
    assert [each.result.games for each in summary.evaluations] == [9, 9]


@pytest.mark.parametrize("name", ["skirmish-test", "skirmish-large-test-3"])
def test_no_run_may_see_a_test_map(name):
    with pytest.raises(ConfigError, match=f"{name} is kept for testing"):
        make_config({"scenarios": [SMALL, name]})


@pytest.mark.parametrize("name", ["attacker", *tkagents.HELD_OUT])
def test_no_run_may_meet_a_held_out_agent(name):
    for settings in (
        {"opponents": ["scripted", name]},
        {"evaluation": {"opponents": [name]}},
        {"evaluation": {"final_opponents": [name]}},
        {"rollout": {"stagger_with": name}},
    ):
        with pytest.raises(ConfigError, match=f"{name} is held out"):
            make_config({"scenarios": ["case-white"]}, settings)


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [example] = examples("totaler-krieg.md", "python")
    exec(example, {})
