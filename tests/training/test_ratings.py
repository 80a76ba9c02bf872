import dataclasses
import json
import math
import random

import numpy as np
import pytest
from scipy import optimize, stats

from skirmish import examples
from tkenv.errors import TkError
from tktraining.arena import logistic
from tktraining.arena.payoffs import pair_scores, payoff_matrix, seat_results
from tktraining.arena.ratings import Rating, rate
from tktraining.arena.results import ANCHOR, Forfeit, GameResult
from tktraining.arena.storage import Tournament
from tools.calibrate_ratings import ALLIANCE, DUEL, WORLDS, calibrate


def elo(wins, losses):
    return 400 * math.log10(wins / losses)


def series(seats, won, lost, drawn=0, scenario=None, first_seed=0):
    """Games on consecutive seeds, in which the first side wins, then loses, then draws."""
    scenario = scenario or (DUEL if len(seats) == 2 else ALLIANCE).scenario
    points = [1.0] * won + [0.0] * lost + [0.5] * drawn
    return [GameResult(scenario, first_seed + i, seats, each, 6 * each - 2) for i, each in enumerate(points)]


def forfeited(games, faction):
    return [dataclasses.replace(game, forfeit=Forfeit(faction, "crash", "oops")) for game in games]


def tournament(*games, conditions=(DUEL, ALLIANCE)):
    games = tuple(game for each in games for game in each)
    return Tournament(conditions, {agent: "" for game in games for agent in game.seats}, games)


@pytest.mark.parametrize("world", ["round robin", "mixed partners"])
@pytest.mark.slow
def test_ratings_recover_known_strengths_and_intervals_cover_them(world):
    results = calibrate(WORLDS[world], trials=1000, seed=0, resamples=199)
    assert len(results) >= 3
    for key, each in results.items():
        assert 0.92 <= each.coverage <= 0.98, key
        assert abs(each.mean - each.truth) < 0.15 * each.spread < 10, key


def test_two_agents_are_rated_by_the_logs_of_their_odds():
    ratings = rate(tournament(series(("a", ANCHOR), 70, 10, drawn=20), series((ANCHOR, "a"), 40, 60)))
    home, away = elo(80.5, 20.5), elo(40.5, 60.5)  # with the imaginary half of a win and of a loss
    assert ratings.agents["a"].elo == pytest.approx((home - away) / 2)
    assert ratings.advantages["duel"].elo == pytest.approx((home + away) / 2)
    assert ratings.agents[ANCHOR] == Rating(0, 0, 0, 200)
    assert list(ratings.agents) == ["a", ANCHOR]


def test_the_fit_agrees_with_a_general_optimizer():
    world = dataclasses.replace(WORLDS["mixed partners, one strength"], seeds=300)
    played = world.play(np.random.default_rng(1))
    seats = np.array([[list(world.strengths).index(agent) for agent in game.seats] for game in played.games])
    points = np.array([game.points for game in played.games])

    def loss(hundreds, columns):
        table = np.vstack([np.zeros(3), 100 * hundreds[1:].reshape(2, columns) * np.ones(3)])
        axis, western, soviet = table[seats, [0, 1, 2]].T
        chance = 1 / (1 + 10 ** ((western / 2 + soviet / 2 - axis - 100 * hundreds[0]) / 400))
        return -np.mean(points * np.log(chance) + (1 - points) * np.log(1 - chance))

    overall, by_faction = (100 * optimize.minimize(loss, np.zeros(1 + 2 * n), (n,), tol=1e-8).x for n in (1, 3))
    ratings = rate(played, resamples=39)
    found = [ratings.advantages["alliance"], ratings.agents["a"], ratings.agents["b"]]
    assert [each.elo for each in found] == pytest.approx(overall, abs=0.3)
    found = [ratings.factions[agent][faction].elo for agent in "ab" for faction in ALLIANCE.factions]
    assert found == pytest.approx(by_faction[1:], abs=0.3)


def test_one_kind_of_game_gets_the_interval_of_jeffreys():
    sample = logistic.Sample(np.zeros(400, int), np.arange(400), (np.arange(400) < 397).astype(float))
    found = logistic.fit(np.ones((1, 1)), sample, 5000)
    limits = stats.beta(397.5, 3.5).ppf([0.025, 0.975])
    assert [found.low[0], found.high[0]] == pytest.approx(np.log(limits / (1 - limits)), abs=0.1)


def test_games_on_one_seed_are_resampled_together():
    def width(second_seed):
        home, away = series(("a", ANCHOR), 50, 50), series((ANCHOR, "a"), 50, 50, first_seed=second_seed)
        rating = rate(tournament(home, away)).agents["a"]
        return rating.high - rating.low

    apart = 2 * 1.96 * 400 / math.log(10) / math.sqrt(200 * 0.25)
    assert width(1000) == pytest.approx(apart, rel=0.1)
    assert width(0) < apart / 4  # the dice decided every pair, so the agents are alike


def test_an_agent_that_wins_or_loses_everything_has_a_one_sided_interval():
    ratings = rate(
        tournament(
            series(("ace", ANCHOR), 20, 0),
            series((ANCHOR, "ace"), 0, 20),
            series(("dud", ANCHOR), 0, 20),
            series((ANCHOR, "dud"), 20, 0),
            series((ANCHOR, ANCHOR), 10, 10),
        )
    )
    ace, dud = ratings.agents["ace"], ratings.agents["dud"]
    assert ace.high is None and 200 < ace.low < elo(39, 1) and ace.low < ace.elo < 1000
    assert dud.low is None and dud.elo == pytest.approx(-ace.elo) and dud.elo < dud.high < -200
    assert "at least +" in str(ace) and "at most -" in str(dud) and str(ratings.agents[ANCHOR]) == "0 (anchor)"
    assert ratings.factions["ace"]["soviet"].high is None
    assert json.dumps(dataclasses.asdict(ratings), allow_nan=False)


def test_two_agents_that_only_lose_to_the_anchor_both_lack_a_lower_limit():
    games = [
        series((ANCHOR, "a"), 9, 0),
        series(("a", ANCHOR), 0, 9),
        series(("a", "b"), 5, 4),
        series(("b", "a"), 5, 4),
    ]
    ratings = rate(tournament(*games))
    assert all(ratings.agents[name].low is None and ratings.agents[name].high < 0 for name in "ab")


@pytest.mark.parametrize(("won", "drawn"), [(30, 0), (0, 1)])
def test_there_are_no_limits_if_the_seat_always_wins_or_there_is_one_seed(won, drawn):
    ratings = rate(tournament(series(("a", ANCHOR), won, 0, drawn), series((ANCHOR, "a"), won, 0, drawn)))
    assert str(ratings.agents["a"]) == "+0 (no limits)"


def test_what_the_games_do_not_identify_is_left_out():
    pairs = series(("a", ANCHOR, ANCHOR), 12, 8) + series((ANCHOR, "a", "a"), 9, 11)
    mirror, mixed = series((ANCHOR,) * 3, 10, 10), series((ANCHOR, "a", ANCHOR), 7, 13)
    assert rate(tournament(pairs)).factions["a"] == {}
    assert list(rate(tournament(pairs, mirror)).factions["a"]) == ["axis"]
    found = rate(tournament(pairs, mirror, mixed)).factions["a"]
    expected = {"axis": elo(12.5, 8.5), "western": 2 * elo(13.5, 7.5)}
    expected["soviet"] = 2 * elo(11.5, 9.5) - expected["western"]
    assert {faction: rating.elo for faction, rating in found.items()} == pytest.approx(expected)

    strangers = series(("b", "c"), 5, 5) + series(("c", "b"), 5, 5)
    assert rate(tournament(pairs, strangers)).unrated == ("b", "c")
    assert rate(tournament(series(("a", ANCHOR), 5, 5))).unrated == ("a",)  # its strength, or the seat's?


def test_without_the_anchor_the_first_agent_stands_in():
    played = tournament(series(("b", "a"), 15, 5), series(("a", "b"), 5, 15))
    assert rate(played).anchor == "b"
    assert rate(played).agents["a"].elo == pytest.approx(elo(5.5, 15.5))
    assert rate(played, anchor="a").agents["b"].elo == pytest.approx(elo(15.5, 5.5))
    assert rate(Tournament((DUEL,), {"a": ""}, ())).unrated == ("a",)


def test_one_scenario_is_rated_alone_and_the_order_of_games_is_immaterial():
    duels = series(("a", ANCHOR), 15, 5) + series((ANCHOR, "a"), 8, 12)
    played = tournament(duels, series(("a", "b", "b"), 3, 17), series(("b", "a", "a"), 11, 9))
    assert rate(played, "duel").agents == rate(tournament(duels)).agents
    assert rate(played, "alliance").agents == {}
    shuffled = dataclasses.replace(played, games=tuple(random.Random(0).sample(played.games, len(played.games))))
    assert rate(shuffled) == rate(played)
    assert list(rate(played).advantages) == ["duel", "alliance"]


def test_a_forfeit_is_a_loss_and_never_a_gain():
    away = series((ANCHOR, "a"), 5, 5)
    forfeits = tournament(forfeited(series(("a", ANCHOR), 10, 0), "axis"), away)
    assert rate(forfeits) == rate(tournament(series(("a", ANCHOR), 0, 10), away))

    pairs = series(("a", ANCHOR, ANCHOR), 5, 5) + series((ANCHOR, "a", "a"), 5, 5) + series((ANCHOR,) * 3, 5, 5)
    pairs += series(("a", "a", ANCHOR), 5, 5)
    before = rate(tournament(pairs))
    for faction, points in (("axis", (0, 10)), ("western", (10, 0))):
        after = rate(tournament(pairs, forfeited(series(("a", "a", ANCHOR), *points, first_seed=50), faction)))
        assert after.agents["a"].elo < before.agents["a"].elo - 20
        assert after.factions["a"] == before.factions["a"]


def test_bad_requests_are_refused():
    played = tournament(series(("a", ANCHOR), 1, 1))
    with pytest.raises(TkError, match="did you mean 'duel'"):
        rate(played, "dual")
    with pytest.raises(TkError, match="unknown anchor"):
        rate(played, anchor="nobody")
    with pytest.raises(TkError, match="resamples"):
        rate(played, resamples=0)
    with pytest.raises(TkError, match="cannot be pooled"):
        rate(dataclasses.replace(played, conditions=(DUEL, dataclasses.replace(DUEL, rules_version=2))))


def test_the_payoff_matrix_holds_whole_pairs_between_two_agents():
    played = tournament(
        series(("b", "a", "a"), 3, 0, drawn=2),  # the last has no twin
        series(("a", "b", "b"), 1, 3),
        series(("a", "a", "b"), 4, 0),
        series(("c", "c"), 2, 2),
    )
    assert pair_scores(played, "b", "a") == [0.5, 1, 1, 0.75]
    matrix = payoff_matrix(played)
    ours, theirs = matrix["b"]["a"], matrix["a"]["b"]
    assert (ours.share, ours.games, theirs.share) == (13 / 16, 8, 3 / 16)
    assert ours.low < ours.share < ours.high and theirs.low == pytest.approx(1 - ours.high)
    assert matrix["c"] == {} and list(matrix["a"]) == ["b"]
    assert payoff_matrix(played, "duel")["a"] == {}


def test_results_by_seat_name_partners_margins_and_forfeits():
    seats = ("a", "b", "c")
    played = tournament(series(seats, 2, 1), forfeited(series(seats, 1, 0, first_seed=9), "soviet"))
    found = [
        (r.agent, r.factions, r.partners, r.opponents, r.result.share, r.mean_margin, r.forfeits)
        for r in seat_results(played)
    ]
    assert found == [
        ("a", ("axis",), (), ("b", "c"), 0.75, 2, 0),
        ("b", ("western",), ("c",), ("a",), 0.25, -2, 0),
        ("c", ("soviet",), ("b",), ("a",), 0.25, -2, 1),
    ]
    only_forfeits = seat_results(tournament(forfeited(series(("a", "b", "b"), 1, 0), "western")))
    assert (only_forfeits[1].factions, only_forfeits[1].mean_margin) == (("western", "soviet"), None)


def test_the_manuals_example_runs():
    exec(examples("rating.md", "python")[1], names := {})
    assert list(names["ratings"].agents) == [ANCHOR, "greedy", "random"] and len(names["scores"]) == 5
