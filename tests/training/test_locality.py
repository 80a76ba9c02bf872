"""Local credit."""

from types import SimpleNamespace

import numpy as np
import pytest

from tkagents.encoder import GRID_SCALE
from tktraining.config import ConfigError, make_config
from tktraining.locality import Whereabouts
from tktraining.rollout import Collector
from tktraining.trainer import train


def whereabouts(*decisions):
    """Each is the columns of its hexes, along one row, and the index of the one that was played."""
    noted = Whereabouts(("grid_q", "grid_r"), len(decisions), 1)
    for step, (columns, chosen) in enumerate(decisions):
        rows = np.array([[0, 0] if each is None else [each / GRID_SCALE, 1] for each in columns], np.float32)
        batch = SimpleNamespace(features=rows, offsets=np.array([0, len(rows)]))
        noted.note(step, batch, np.full(len(rows), 1 / len(rows), np.float32), np.array([chosen]))
    return noted


def returns(noted, rewards, decays):
    return noted.returns(np.array(rewards)[:, None], np.array(decays)[:, None], 2.0)[:, 0].tolist()


def test_a_reward_counts_half_at_the_radius_beyond_the_spread_and_decays_in_time():
    noted = whereabouts(([9, 11], 0), ([13], 0), ([16], 0), ([10], 0))  # the first has its centre at 10, and spread 1
    assert returns(noted, [0, 1, 0, 0], [1, 1, 1, 1])[0] == pytest.approx(1 / 2)
    assert returns(noted, [0, 0, 1, 0], [1, 1, 1, 1])[0] == pytest.approx(1 / (1 + 2**4))
    assert returns(noted, [0, 0, 0, 1], [0.5, 1, 0.6, 1])[0] == pytest.approx(0.3)
    assert returns(noted, [0, 0, 0, 1], [1, 0, 1, 1])[0] == 0, "nothing crosses the end of a game"


def test_walking_toward_a_victory_earns_no_more_of_it():
    toward, away = (returns(whereabouts(([9, 11], chosen), ([14], 0)), [0, 1], [1, 1])[0] for chosen in (1, 0))
    assert toward == away


def test_a_decision_without_hexes_answers_for_everything_and_its_reward_stays_at_the_last_hex():
    noted = whereabouts(([None], 0), ([10], 0), ([30], 0), ([None], 0))
    assert returns(noted, [0, 0, 0, 1], [1, 1, 1, 1])[:3] == pytest.approx([1, 1 / (1 + 10**4), 1])


def test_the_baseline_takes_off_what_the_kind_of_decision_promises():
    noted, kinds = whereabouts(*[([None], 0)] * 2000), np.arange(2000) % 2
    baseline = noted.baseline(np.arange(2000), kinds, (3 * kinds - 1).astype(np.float32))
    assert baseline[:2].tolist() == pytest.approx([-1, 2], rel=0.02)


def test_a_run_with_local_credit_starts_from_the_shipped_weights(tmp_path):
    settings = {
        "reward": {"radius": 2.0, "strategic_features": ["overseas"]},
        "rollout": {"decisions": 1024, "games": 8},
    }
    quiet = {"times": 0, "final_opponents": ["random"], "final_games": 4}
    summary = train(
        "case-white", tmp_path, decisions=1024, workers=0, start_from="trained", evaluation=quiet, **settings
    )
    assert summary.evaluations[0].result.share == 1


def test_an_unknown_strategic_feature_is_refused():
    config = make_config({"scenarios": ["case-white"], "reward": {"strategic_features": ["oversees"]}})
    with pytest.raises(ConfigError, match="did you mean 'overseas'"):
        Collector(config, 0, 1, ("axis", "western"), np.random.default_rng(0))
