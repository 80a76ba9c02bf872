from collections import Counter

import numpy as np
import pytest

import tkagents
from tkenv.errors import TkError
from tktraining.arena.sequential import STAKES, judge
from tktraining.selfplay.players import play_games
from tools.calibrate_ratings import independent_pairs, verdicts


def findings(scores):
    return Counter(verdict.finding for verdict in verdicts(scores))


@pytest.mark.parametrize(
    "chances",
    [(0.25, 0, 0.5, 0, 0.25), (0.5, 0, 0, 0, 0.5), (0.2, 0, 0.1, 0.6, 0.1)],
    ids=["independent games", "one agent sweeps each pair", "skewed"],
)
def test_equals_are_seldom_called_different_however_often_one_looks(chances):
    scores = np.random.default_rng(0).choice(np.arange(5) / 4, (200, 600), p=chances)
    scores *= 0.5 / (np.arange(5) / 4 @ chances)
    found = findings(scores)
    assert found["better"] + found["worse"] <= 0.05 * len(scores)

    # The same looks fool a fixed-size test.
    looks = np.arange(1, 601)
    fooled = np.abs(scores.cumsum(1) / looks - 0.5) > 1.96 * scores.std() / np.sqrt(looks)
    assert fooled[:, 20:].any(1).mean() > 0.25


def test_random_is_not_called_different_from_its_copy():
    matches, pairs = 10, 60
    one, other = tkagents.load("random", seed=1), tkagents.load("random", seed=2)
    home, away = (play_games("case-white", seats, range(matches * pairs)) for seats in ([one, other], [other, one]))
    assert findings(((home.points[:, 0] + away.points[:, 1]) / 2).reshape(matches, pairs)) == {"even": matches}

    # At random the Axis hardly ever wins, so those pairs all split. Who lost by less is a contest with luck in it.
    lost_by_less = (home.scores > away.scores)[home.scores != away.scores]
    verdict = judge("random", "its copy", lost_by_less)
    assert verdict.finding == "undecided" and verdict.pairs > 50


def test_real_differences_are_found_and_the_interval_holds_at_the_stop():
    rng = np.random.default_rng(0)
    for share, finding in ((0.65, "better"), (0.35, "worse")):
        found = verdicts(independent_pairs(share, (100, 600), rng))
        assert {verdict.finding for verdict in found} == {finding}
        assert np.median([verdict.pairs for verdict in found]) < 100
        assert np.mean([verdict.low <= share <= verdict.high for verdict in found]) >= 0.95


def test_a_rout_stops_when_the_stakes_have_grown_fortyfold():
    needed = next(pairs for pairs in range(99) if sum((1 + stake) ** pairs for stake in STAKES) / len(STAKES) >= 40)
    verdict = judge("a", "b", [1.0] * needed + [0.0] * 100)  # what comes after the stop is ignored
    assert (verdict.finding, verdict.pairs, verdict.share, verdict.high) == ("better", needed, 1, 1)
    assert verdict.low > 0.5
    early = judge("a", "b", [1.0] * (needed - 1))
    assert (early.finding, early.pairs) == ("undecided", needed - 1) and early.low < 0.5
    assert judge("a", "b", [1.0] * 100, error_rate=0.001).pairs > needed


def test_equals_stop_within_the_margin():
    verdict = judge("a", "b", [0.5] * 1000)
    assert verdict.finding == "even" and 0.45 <= verdict.low < 0.5 < verdict.high <= 0.55
    assert judge("a", "b", [0.5] * 1000, margin=0.2).pairs < verdict.pairs < 100
    nothing = judge("a", "b", [])
    assert (nothing.finding, nothing.low, nothing.high) == ("undecided", 0, 1)


@pytest.mark.parametrize(
    ("scores", "options", "cause"),
    [([2], {}, "score"), ([np.nan], {}, "score"), ([], {"error_rate": 0}, "error rate"), ([], {"margin": 0}, "margin")],
)
def test_bad_input_is_refused(scores, options, cause):
    with pytest.raises(TkError, match=cause):
        judge("a", "b", scores, **options)
