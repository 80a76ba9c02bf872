import re
from dataclasses import replace

import numpy as np
import pytest

from made_up import ANCHOR, EAST, EUROPE, duel, games, league, match, tournament
from tktraining.arena import ratings
from tktraining.arena.ratings import Role, leads, rate
from tktraining.arena.report import words, write_all
from tktraining.arena.results import Verdict
from tktraining.arena.strongest import calls


def said(results):
    return [words.strongest(call, results) for call in calls(results)]


def pairs(agent, opponent, wins, seeds):
    """The agent wins both games on the first `wins` seeds, and loses both on the others."""
    away = [replace(game, points=1 - game.points) for game in games(EAST, (opponent, agent), wins, seeds)]
    return games(EAST, (agent, opponent), wins, seeds) + away


def test_the_page_opens_with_the_strongest_overall_and_in_each_seat_of_each_scenario(tmp_path):
    rng = np.random.default_rng(0)
    east = league(EAST, {"raider": (250, -250), "wall": (-250, 250), "able": (100, 100)}, 150, rng)
    europe = league(EUROPE, {"raider": (0, 500, -400), "wall": (0, -400, 500), "able": (400, 200, 200)}, 60, rng)
    html = write_all(tournament([EAST, EUROPE], east + europe), tmp_path)[-1].read_text(encoding="utf-8")
    assert re.findall(r'class="call">(?:<b>)?([^<]*)', html[: html.index('id="weak-spots"')]) == [
        "Overall, able is strongest.",
        "As axis in east, raider is strongest.",
        "As soviet in east, wall is strongest.",
        "As axis in europe, able is strongest.",
        "As western in europe, raider is strongest.",
        "As soviet in europe, wall is strongest.",
    ]


def test_a_tie_names_the_tied_and_not_the_beaten():
    played = match(EAST, "a", "b", 5, 5) + pairs("a", "weak", 36, 40) + pairs("b", "weak", 36, 40)
    assert said(tournament([EAST], played)) == [
        f"{place}, it is too close to call between a and b." for place in ("Overall", "As axis", "As soviet")
    ]


def test_the_lead_decides_and_not_whether_the_ratings_intervals_overlap():
    played = pairs("a", "b", 130, 200) + match(EAST, "a", ANCHOR, 10, 8) + match(EAST, "b", ANCHOR, 9, 8)
    results = tournament([EAST], played)
    rated = rate(results).agents
    assert rated["a"].low < rated["b"].elo < rated["a"].elo < rated["b"].high
    assert said(results)[0] == "Overall, a is strongest."


def test_a_lead_over_the_anchor_is_the_rating():
    lead, rating = leads(duel(), None, False)[Role("mine", None), Role(ANCHOR, None)], rate(duel()).agents["mine"]
    assert (lead.elo, lead.low, lead.high) == pytest.approx((rating.elo, rating.low, rating.high))


@pytest.mark.parametrize("seeds", [1, 2, 3, 4])
def test_winning_a_handful_of_games_proves_nothing_however_many_the_rivals_played(seeds):
    played = pairs("new", "a", seeds, seeds) + pairs("a", "b", 90, 100)
    assert said(tournament([EAST], played))[0].startswith("Overall, it is too close to call between new")


def test_winning_every_one_of_many_games_does():
    assert said(tournament([EAST], pairs("new", "a", 10, 10)))[0] == "Overall, new is strongest."


@pytest.mark.parametrize("seeds", [5, 30])
def test_one_of_two_equals_is_called_strongest_no_more_than_about_once_in_twenty(seeds, monkeypatch):
    monkeypatch.setattr(ratings, "RESAMPLES", 199)
    rng, equals = np.random.default_rng(0), {"a": (100, 0), "b": (100, 0)}
    found = [call for _ in range(200) for call in calls(tournament([EAST], league(EAST, equals, seeds, rng)))]
    assert np.mean([len(call.best) == 1 for call in found]) < 0.07


def test_a_bot_of_one_faction_is_compared_only_in_its_seat():
    played = pairs("a", "b", 75, 100) + games(EAST, ("b", "b"), 50, 100) + games(EAST, ("raider", "b"), 98, 100)
    assert said(tournament([EAST], played)) == [
        "Overall, a is strongest; raider did not play every seat.",
        "As axis, raider is strongest.",
        "As soviet, a is strongest.",
    ]


def test_one_agent_has_nobody_to_be_compared_with():
    assert said(tournament([EAST], [])) == []
    assert said(tournament([EAST, EUROPE], games(EAST, ("a", "a"), 7))) == [
        f"{place}, only a played, so there is nobody to compare."
        for place in ("Overall", "As axis in east", "As soviet in east")
    ]
    assert said(tournament([EAST], games(EAST, ("a", "b"), 10)))[:2] == [
        "Overall, no agent played every seat, so there is nobody to compare.",
        "As axis, only a played, so there is nobody to compare.",
    ]


def test_what_the_games_do_not_identify_is_not_called():
    played = pairs("b", "c", 36, 40)
    assert said(tournament([EAST], played))[:2] == [
        "Overall, b is strongest.",
        "As axis, these games cannot compare b and c.",
    ]
    assert said(tournament([EAST], played + games(EAST, ("a", "a"), 5)))[0] == (
        "Overall, b is strongest, leaving out a, which these games cannot compare with b."
    )


def test_the_overall_call_does_not_overrule_an_unsettled_sequential_test():
    assert said(duel())[0] == "Overall, mine is strongest."
    stopped = replace(duel(), verdicts=(Verdict("mine", ANCHOR, "undecided", 10, 0.75, 0.4, 0.9, 0.05),))
    assert said(stopped)[0] == f"Overall, it is too close to call between mine and {ANCHOR}."
