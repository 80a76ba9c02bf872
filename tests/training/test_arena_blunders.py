"""The arena's blunder report: its sums and intervals, and where it appears."""

import json
from dataclasses import replace

import pytest

from tkapp.standings import Standings
from tkenv.engine.blunders import Blunders
from tktraining import arena
from tktraining.arena import contestants
from tktraining.arena.blunders import reports
from tktraining.arena.report import summary, write_all

FACTIONS = ("axis", "western", "soviet")


def game(seed, seats, *blunders):
    return arena.GameResult("war", seed, tuple(seats), 1.0, 1.0, blunders=blunders)


def test_an_agent_answers_for_its_own_seats_and_a_game_counts_once():
    one, two = Blunders(capitals=1, steps=10, unsupplied_steps=1), Blunders(capitals=0, steps=30, unsupplied_steps=9)
    found = reports([game(0, "ABB", one, one, two), game(0, "BAA", two, one, one), game(1, "ABB")], FACTIONS)
    assert (found["A"]["all"].games, found["A"]["axis"].games, set(found["A"]["all"].figures)) == (
        2,
        1,
        {"capitals", "unsupplied"},
    )
    assert [str(found[agent]["all"].figures["capitals"]) for agent in "AB"] == ["150", "50"]
    assert found["B"]["all"].figures["unsupplied"].value == pytest.approx(19 / 70)


def axis_report(*blunders):
    return reports([game(seed, "A", each) for seed, each in enumerate(blunders)], ["axis"])["A"]["axis"]


def test_a_count_has_poisson_s_score_interval_unless_it_comes_in_bunches():
    """The score interval of k is k + 1.92 ± 1.96 √(k + 0.96)."""

    def interval(counts):
        figure = axis_report(*(Blunders(capitals=count) for count in counts)).figures["capitals"]
        return 100 * figure.low, 100 * figure.high

    assert interval([0] * 100) == pytest.approx((0, 3.84), abs=0.01)
    assert interval([1] * 5 + [0] * 95) == pytest.approx((2.14, 11.71), abs=0.01)
    assert interval([5] + [0] * 99) == pytest.approx((5 * 0.1765, 5 * 5.665), abs=0.01)


def test_the_commonest_opening_is_a_share_of_games():
    report = axis_report(*[Blunders(opening=("1", "2"))] * 40, *[Blunders(opening=("2", "1"))] * 60)
    assert (report.opening, str(report.opening_share)) == (("2", "1"), "60% (50-69)")
    assert "cards 2, 1, in 60% (50-69) of games" in str(report)


@pytest.mark.parametrize(
    ("scenario", "agent"),
    [
        ("case-white", "trained-v1"),
        ("munich-western-guarantee", "trained-v1"),
        ("use-france-1940", "greedy"),
        pytest.param("tsc-great-crusade", "greedy", marks=pytest.mark.slow),
    ],
)
@pytest.mark.slow
def test_the_compiled_loop_gives_the_results_of_stepping(scenario, agent, monkeypatch, tmp_path):
    def play(name):
        return arena.play(scenario, [agent, "scripted-v1"], 2, workers=0, pairs_only=True, out=tmp_path / name)

    fused = play("fused")
    monkeypatch.setattr(contestants.Trusted, "policy", lambda *_: None)
    assert fused == play("stepped") == arena.Tournament.load(tmp_path / "fused")
    for replay in (tmp_path / "fused" / "replays").iterdir():
        assert replay.read_bytes() == (tmp_path / "stepped" / "replays" / replay.name).read_bytes()


def test_blunders_are_shown_and_results_without_them_say_so(capsys, tmp_path):
    new = arena.play("case-white", ["random", "random"], 6, workers=0)
    old = replace(new, games=tuple(replace(each, blunders=()) for each in new.games))
    counted = arena.count_blunders("case-white", ["random"], 6)["random"]["all"].figures["overstacked"]
    stored = summary(new)["blunders"]["case-white"]["random"]["all"]["figures"]["overstacked"]
    assert stored["count"] == counted.count == sum(own.overstacked_steps for each in new.games for own in each.blunders)
    assert (summary(old)["blunders"], summary(old)["games_without_blunders"]) == ({}, 6)
    assert arena.pool([old, new]).games == new.games
    for tournament, words in ((new, "Steps lost to overstacking"), (old, "These results hold no blunders")):
        Standings(tournament).show()
        write_all(tournament, tmp_path)
        assert words in capsys.readouterr().out and words in (tmp_path / "report.html").read_text()


def test_blunders_that_do_not_fit_their_game_are_refused(tmp_path):
    data = json.loads(arena.play("case-white", ["random", "random"], 1, workers=0).to_json())
    data["games"][0]["blunders"].pop()
    (tmp_path / "arena.json").write_text(json.dumps(data))
    with pytest.raises(arena.ResultsError, match="the blunders of game"):
        arena.Tournament.load(tmp_path)
