import json

import numpy as np
import pytest
from scipy.stats import binomtest

from tkenv.errors import TkError
from tktraining import arena
from tktraining.intervals import paired_score, win_rate
from training.toy import LENGTH, Best, First, deal, gains, mover


def margin(seed, best):
    """Red's margin when the faction `best` plays perfectly and the other takes the first card."""
    total = 0.0
    for move, cards in enumerate(deal(seed)[:LENGTH]):
        offered = gains(cards, move)
        total += (1 - 2 * mover(move)) * (offered.max() if mover(move) == best else offered[0])
    return total


def test_a_pair_is_one_seed_in_both_seats(toy):
    (match,) = arena.play("toy", ["best", "first"], games=9, seed=3).matches
    assert (len(set(match.seeds)), match.paired.games) == (5, 10)
    assert [seat.factions for seat in match.seats] == [("red",), ("blue",)]
    assert match.seats[0].margins == pytest.approx([margin(seed, best=0) for seed in match.seeds], abs=1e-5)
    assert match.seats[1].margins == pytest.approx([-margin(seed, best=1) for seed in match.seeds], abs=1e-5)
    assert match.paired.share == np.mean([each > 0 for seat in match.seats for each in seat.margins])


def test_equal_agents_score_exactly_half_whatever_the_luck(toy):
    (match,) = arena.play("toy", [First(), First()], games=40).matches
    assert match.paired.share == 0.5
    assert 0 < match.seats[0].result.share < 1
    assert match.agent != match.opponent


def test_an_agent_against_itself_gives_the_first_factions_rate_over_distinct_seeds(toy):
    (match,) = arena.play("toy", ["first", "first"], games=70).matches  # more than one batch
    assert (match.paired, len(set(match.seeds))) == (None, 70)
    assert match.seats[0].points == [margin(seed, best=None) > 0 for seed in match.seeds]


def test_a_round_robin_plays_every_two_and_is_stored_with_its_versions(toy):
    counts = []
    tournament = arena.play("toy", ["first", "best", First()], games=6, on_game=lambda *count: counts.append(count))
    stored = json.loads(tournament.to_json())
    pairings = [(match["agent"], match["opponent"]) for match in stored["matches"]]
    assert pairings == [("first", "best"), ("first", "First"), ("best", "First")]
    assert next(iter(stored["standings"])) == "best"
    assert (stored["format_version"], stored["rules_version"], counts[-1]) == (1, 1, (18, 18))


def test_an_agent_with_memory_is_reset_for_each_game_and_sees_that_game_alone(toy):
    class Counting(First):  # its inherited act_batch must not stand in for this act
        def __init__(self):
            self.games = []

        def reset(self, faction, seed):
            self.games.append((faction, seed, []))

        def act(self, view):
            self.games[-1][2].append(view.faction)
            return super().act(view)

    agent = Counting()
    (match,) = arena.play("toy", [agent, Best()], games=4).matches
    assert [(faction, seen) for faction, _, seen in agent.games] == [
        (f, [f] * 6) for f in ("red", "red", "blue", "blue")
    ]
    assert len({seed for _, seed, _ in agent.games} - set(match.seeds)) == 4


def test_different_arena_seeds_share_no_game(toy):
    zero, one = (arena.play("toy", ["first", "first"], games=5, seed=seed).matches[0].seeds for seed in (0, 1))
    assert not set(zero) & set(one)


class Silent:
    def act(self, view):
        pass


@pytest.mark.parametrize(
    ("agents", "options", "message"),
    [
        (["best"], {}, "two agents"),
        (["best", "first"], {"games": 0}, "number of games"),
        (["best", "first"], {"seed": -1}, "seed"),
        (["best", 7], {}, "not an agent"),
        (["best", Silent()], {}, "Silent.act returned None"),
    ],
)
def test_bad_matches_are_refused(toy, agents, options, message):
    with pytest.raises(TkError, match=message):
        arena.play("toy", agents, **options)


@pytest.mark.parametrize("wins", [0, 13, 50])
def test_a_seats_interval_is_wilsons(wins):
    rate, expected = win_rate((np.arange(50) < wins) * 1.0), binomtest(wins, 50).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx(expected, abs=1e-6)


def test_the_paired_interval_resamples_pairs_and_not_games():
    first = (np.arange(200) < 100) * 1.0
    together = paired_score(first, first)  # 200 coins, not 400
    assert together.high - together.low == pytest.approx(2 * 1.96 * 0.5 / 200**0.5, abs=0.01)
    second = 1 - first
    second[:4], second[-4:] = 1, 0  # the seed decides all but eight pairs
    opposed = paired_score(first, second)
    assert opposed.high - opposed.low == pytest.approx(2 * 1.96 * (8 * 0.25) ** 0.5 / 200, abs=0.005)


def test_a_clean_sweep_is_not_a_certainty():
    assert paired_score(np.ones(5), np.ones(5)).low < 0.6
