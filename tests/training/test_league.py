"""The league: whom the policies meet, who is promoted, and resuming."""

from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tkagents.checkpoint import Checkpoint
from tkagents.network import Layout, Network
from tktraining import seeds
from tktraining.config import ConfigError, make_config
from tktraining.learn.ppo import Learner
from tktraining.selfplay.league import League
from tktraining.selfplay.lineups import EXPLOITER, Lineups, Rivals, snapshot_policy
from tktraining.selfplay.players import Outcomes
from tktraining.trainer import Watcher, train
from training.toy import FACTIONS, ToyGames

SMALL = {
    "workers": 0,
    "opponents": ["first"],
    "rollout": {"decisions": 384, "games": 16},
    "ppo": {"minibatch": 64},
    "league": {"rival_share": 0.4, "exploiter_share": 0.2, "trials": 3, "trial_pairs": 16},
    "evaluation": {"times": 0, "opponents": [], "final_opponents": []},
}


def league_of(**settings):
    config = make_config(
        {"scenarios": ["toy"], "opponents": ["first", "best"], "league": {"rival_share": 0.5} | settings}
    )
    names = (*FACTIONS, *(faction + EXPLOITER for faction in FACTIONS))
    learner = Learner(Network.fresh(Layout.of(ToyGames, names), 32, 8, 0), config)
    return League(config, learner, lambda text: None), learner


def winning(*pairs):
    """A fleet whose matches come out as told: in each, so many of 32 pairs are won twice and the rest lost twice."""
    results = iter(pairs)

    def evaluate(network, fixtures):
        won = 1.0 * (np.arange(32) < next(results))
        return [[Outcomes(np.stack([first, 1 - first], 1), first) for first in (won, 1 - won)]]

    return SimpleNamespace(evaluate=evaluate)


def test_rivals_are_drawn_by_the_square_of_the_share_lost_to_them(toy):
    league, _ = league_of()
    league.record([("red", 0, 0.75), ("red", 1, 0.25)] * 1000)
    chances = league.rivals().chances
    np.testing.assert_allclose(chances["red"], [0.1, 0.9], atol=1e-4)
    np.testing.assert_allclose(chances["blue"], [0.5, 0.5])


def test_a_rival_that_is_hard_in_one_scenario_is_not_sought_out_in_another():
    config = make_config({"scenarios": ["a", "b"], "opponents": ["first", "best"], "league": {"rival_share": 0.5}})
    learner = Learner(Network.fresh(Layout.of(ToyGames, FACTIONS), 32, 8, 0), config)
    league = League(config, learner, lambda text: None)
    league.record([("a/red", 0, 0.75), ("a/red", 1, 0.25)] * 1000)
    chances = league.rivals().chances
    np.testing.assert_allclose([chances["a/red"], chances["b/red"]], [[0.1, 0.9], [0.5, 0.5]], atol=1e-4)


@pytest.mark.parametrize(("pairs", "promoted"), [((28, 28), 1), ((28, 19), 0), ((19,), 0)])
def test_a_snapshot_must_beat_every_fixed_agent_significantly(toy, pairs, promoted):
    league, _ = league_of()  # 19 of 32 is 59%, with a standard error of 9 points
    league.hold_trial(winning(*pairs))
    assert len(league.rivals().snapshots) == promoted


def test_a_later_snapshot_must_beat_the_champion_too_and_the_most_beaten_gives_way(toy, tmp_path):
    league, _ = league_of(snapshots=2)
    for pairs in [(30, 30), (30, 30, 16), (30, 30, 30)]:
        league.hold_trial(winning(*pairs))
    assert list(league.save(tmp_path)["snapshots"]) == ["snapshot-1.safetensors", "snapshot-3.safetensors"]
    league.hold_trial(winning(30, 30, 30))
    assert list(league.save(tmp_path)["snapshots"]) == ["snapshot-4.safetensors", "snapshot-3.safetensors"]


def test_an_exploiter_that_wins_joins_the_league_and_starts_again_from_the_policy(toy):
    league, learner = league_of(exploiter_share=0.2)
    before = learner.current().arrays["policy.hidden"]
    league.hold_trial(winning(16, 16))
    assert not league.rivals().snapshots
    np.testing.assert_array_equal(learner.current().arrays["policy.hidden"], before)
    league.hold_trial(winning(16, 30))
    np.testing.assert_array_equal(league.rivals().snapshots[0].arrays["policy.hidden"], before[2:])
    np.testing.assert_array_equal(learner.current().arrays["policy.hidden"], before[[0, 1, 0, 1]])


def test_lineups_follow_the_shares_and_give_an_ally_varied_partners():
    factions = ("axis", "western", "soviet")
    config = make_config({"scenarios": ["campaign-1939"], "league": {"rival_share": 0.5, "exploiter_share": 0.2}})
    policies = (*factions, *(each + EXPLOITER for each in factions), *(snapshot_policy(0, each) for each in factions))
    rivals = Rivals(chances=dict.fromkeys(factions, np.array([0.25, 0.75])))
    lineups, rng, drawn = (
        Lineups(config, "campaign-1939", factions, np.array([1, -1, -1]), 1),
        np.random.default_rng(0),
        Counter(),
    )
    for _ in range(4000):
        lineups.draw(0, policies, rivals, rng)
        drawn[tuple(lineups.seats[0].tolist())] += 1 / 4000
    expected = {
        (0, 1, 2): 0.3,
        (3, 1, 2): 0.1,
        (0, 4, 5): 0.1,
        (0, ~0, ~0): 0.25 * 0.25,
        (0, 7, 8): 0.25 * 0.75,
        (6, 1, 2): 0.25 * 0.75 / 2,
        (6, 1, ~0): 0.125 * 0.75 / 2 / 2,  # a partner is any rival, evenly
        (6, 7, 2): 0.125 * 0.75 / 2 / 2,
    }
    for seats, share in expected.items():
        assert drawn[seats] == pytest.approx(share, abs=4 * (share / 4000) ** 0.5), seats


def test_a_league_learns_promotes_and_resumes_whole(toy):
    notices, watcher = [], Watcher()
    watcher.notice = notices.append
    train("toy", "run", watcher=watcher, decisions=12_000, **SMALL)
    assert any("snapshot-" in notice and "joins the league" in notice for notice in notices)
    assert Checkpoint.load("run").network.layout.factions == FACTIONS
    before = Checkpoint.load("run/trainer.safetensors")
    assert before.notes["league"]["fixed"]["first"]["red"] > 0.6

    Path("run/league/snapshot-9.safetensors").write_bytes(b"of a trial that no checkpoint knows")
    resumed = []
    start = Learner.start
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Learner, "start", lambda self, *rest: resumed.append(self.current()) or start(self, *rest))
        train("toy", "run", resume=True, decisions=13_000)
    after = Checkpoint.load("run/trainer.safetensors").notes["league"]
    assert (after["champion"], after["trials"]) == (before.notes["league"]["champion"], 3)
    assert after["snapshots"].keys() == before.notes["league"]["snapshots"].keys()
    assert after["fixed"]["first"]["red"] > 0.6
    assert not Path("run/league/snapshot-9.safetensors").exists()
    np.testing.assert_array_equal(resumed[0].arrays["policy.hidden"], before.extras["current"]["policy.hidden"])


def test_trials_keep_to_the_seeds_of_training():
    assert seeds.trial_seeds(0, 1, 32)[0] >= seeds.FIRST_TRAINING_SEED
    assert not set(seeds.trial_seeds(0, 1, 32)) & set(seeds.trial_seeds(0, 2, 32))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"league": {"rival_share": 0.7, "exploiter_share": 0.4}}, "more than 1"),
        ({"league": {"rival_share": 0.5}, "faction": "axis"}, "takes no `faction`"),
        ({"league": {"rival_share": 0.5}, "opponents": ["attacker"]}, "held out"),
        ({"teacher": {"agent": "defender"}}, "held out"),
        ({"teacher": {"agent": "greedy", "advises": True}}, "scripted-v1"),
    ],
)
def test_settings_that_cannot_hold_are_refused(settings, message):
    with pytest.raises(ConfigError, match=message):
        make_config({"scenarios": ["barbarossa"]} | settings)
