"""`tk balance`."""

import csv
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import tkagents
import tkenv
from made_up import HOSTILE
from tkapp.cli import app
from tkenv.catalogue.scenarios import load_ruleset
from tktraining.balance import Change, Sample, measure, report, tables

NO_PANZERS = 'extends = "barbarossa"\nunits.remove = [{ counter = "german-armor" }]\n'


def test_the_interval_is_agresti_and_mins():
    """Their example: of 86 pairs, 16 change one way and 8 the other, which gives -0.019 to 0.201."""
    change = Change.in_chance([-1] * 16 + [1] * 8 + [1] * 62, [1] * 16 + [-1] * 8 + [1] * 62)
    assert change == pytest.approx((8 / 86, -0.019, 0.201), abs=0.001) and not change.is_measurable


@pytest.mark.parametrize(("chances", "games"), [((0.5, 0, 0.5), 100), ((0.2, 0.1, 0.7), 200)])
def test_one_in_twenty_unchanged_scenarios_is_called_different(chances, games):
    draws = np.random.default_rng(0).choice([1, 0, -1], (4000, 2, games), p=chances)
    assert 0.035 < np.mean([Change.in_chance(*pair).is_measurable for pair in draws]) < 0.065


def test_an_unedited_copy_changes_nothing_and_a_missing_army_does(capsys):
    Path("copy.toml").write_text('extends = "barbarossa"')
    Path("weak.toml").write_text(NO_PANZERS)
    app(
        ["balance", "barbarossa", "copy.toml", "weak.toml", "--agents", "scripted", "--games", "40", "--workers", "0"],
        standalone_mode=False,
    )
    lines = capsys.readouterr().out.splitlines()
    assert "no measurable change" in lines[2] and "same score" in lines[2]
    assert "It favours soviet" in lines[4]
    rows = list(csv.DictReader(Path("runs/balance-1/balance.csv").read_text().splitlines()))
    assert [row["measurable"] for row in rows] == ["", "", "no", "no", "yes", "yes"]
    assert float(rows[5]["change"]) == pytest.approx(float(rows[5]["chance"]) - float(rows[1]["chance"]))


def test_a_war_is_described_as_its_events_tell_it():
    (sample,) = measure(["campaign-1939"], "scripted", 1, seed=1, workers=0).samples
    games = tkenv.VectorGame("campaign-1939", seeds=[1_000_000], autoreset=False, events=True)
    assert games.play(tkagents.load("scripted")).final_score.tolist() == sample.scores
    turn, falls, cards, lost = games.info.first_turn, {}, set(), Counter()
    for event in games.events(0):
        turn = event.details["turn"] if event.kind == "segment" else turn
        if event.kind == "country falls":
            falls.setdefault(event.details["country"], turn)
        cards |= (
            {event.details["card"].split()[1]} if event.kind == "card" and event.details["faction"] == "axis" else set()
        )
        lost[turn[-4:]] -= (
            event.details["steps"] if event.kind in ("loss", "overrun", "overstacking", "stranded") else 0
        )
    told = {row["country"]: row["median"] for row in tables.countries(sample) if row["event"] == "falls"}
    assert told["Poland"] == falls["Poland"] and told.keys() >= falls.keys() >= {"Poland", "France"}
    chosen = {row["choice"] for row in tables.choices(sample) if row["faction"] == "axis" and row["chosen"]}
    assert len({each for each in cards if any(f"(card {each})" in label for label in chosen)}) >= len(cards) - 2 > 10
    years = {row.pop("year"): sum(row.values()) for row in tables.losses(sample)}
    assert years["1941"] == pytest.approx(lost["1941"], rel=0.1) and lost["1941"] > 20
    held = {(row["moment"], row["name"]): row for row in tables.cities(sample)}
    assert held["At the start", "Warsaw"]["western"] == held["After Nov-Dec 1940", "Warsaw"]["axis"] == 1
    assert sum(held["At the start", "Madrid"][faction] for faction in games.factions) == 0


@pytest.mark.parametrize("scenario", ["munich-little-entente", "use-poland", "tsc-great-crusade", "skirmish-small"])
def test_every_game_gets_a_report_in_which_names_stay_text(scenario):
    found = measure({HOSTILE[0]: scenario, "=1+1": scenario}, "scripted", 3, workers=0)
    names = {path.name for path in report.write_all(found, "out")}
    assert names >= {"report.html", "balance.csv", "games.csv"} | (
        {"losses.csv", "cities.csv"} if found.samples[0].courses else set()
    )
    assert "<script" not in Path("out/report.html").read_text() and "\n'=1+1," in Path("out/games.csv").read_text()
    assert (
        scenario == "skirmish-small" or sum(sum(list(row.values())[1:]) for row in tables.losses(found.samples[0])) > 0
    )


@pytest.mark.parametrize(
    ("scenario", "scores", "advice"),
    [
        ("campaign-1939", [-5.5, -3.5, -2.5, -0.5], "Set victory.par to -3,"),
        ("munich-little-entente", [-6.5, -4.5, -3.5, -0.5], "a lead of 7 points"),  # leads of 4, 6, 7 and 10
        ("use-poland", [1, 1, 1.5, 1.5], "Set last_turn to"),
        ("use-main-event", [1, 2, 3, 4], "a later last_turn"),
        ("tsc-europe-at-war", [1, 2, 3, 4], "axis_least to {least}"),
        ("barbarossa", [-1, 1], "it is even"),
        ("barbarossa", [3], "No other victory threshold"),
    ],
)
def test_the_threshold_that_would_make_it_even(scenario, scores, advice):
    rules = load_ruleset(scenario)
    least = getattr(getattr(rules.spec, "victory", None), "axis_least", 0) + 2  # a margin of 1 is at the old one
    assert advice.format(least=least) in Sample(scenario, rules, scores * 10, ()).advice()


@pytest.mark.slow
def test_the_suggested_par_makes_it_even():
    (sample,) = measure(["barbarossa"], "scripted", 30, workers=0).samples
    par = sample.rules.spec.victory.par + sample.even_score()
    (evened,) = measure([{"extends": "barbarossa", "victory": {"par": par}}], "scripted", 30, workers=0).samples
    assert abs(evened.chance().share - 0.5) < abs(sample.chance().share - 0.5)


def test_it_resumes_where_it_was_stopped_and_only_the_same_test():
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    Path("mine.toml").write_text('extends = "bridgehead"\nsupply = 1')
    both, counts = ["bridgehead", "mine.toml"], []
    with pytest.raises(KeyboardInterrupt):
        measure(both, "random", 100, out="out", workers=0, on_game=stop)
    with pytest.raises(tkenv.TkError, match="already holds a balance test"):
        measure(both, "random", 100, out="out")
    resumed = measure(
        both, "random", 100, out="out", resume=True, workers=0, on_game=lambda done, _: counts.append(done)
    )
    assert 0 < counts[0] < counts[-1] == 200
    assert report.render(resumed) == report.render(measure(both, "random", 100, workers=0))
    Path("mine.toml").write_text('extends = "bridgehead"\nsupply = 2')
    with pytest.raises(tkenv.TkError, match=r"digest of mine\.toml"):
        measure(both, "random", 100, out="out", resume=True)


def test_a_stored_test_resumes():
    shutil.copytree(Path(__file__).parents[1] / "stored" / "2" / "balance", "out")
    counts = []
    found = measure(["bridgehead"], "random", 4, out="out", resume=True, on_game=lambda done, _: counts.append(done))
    assert counts == [4] and len(report.write_all(found, "out")) > 3


@pytest.mark.slow
def test_ray_plays_the_same_games():
    here, on_ray = (measure(["case-white"], "scripted", 130, workers=workers).samples[0] for workers in (0, 2))
    assert (here.scores, here.courses) == (on_ray.scores, on_ray.courses)


@pytest.mark.parametrize(
    ("scenarios", "options", "cause"),
    [
        (["case-white", "use-poland"], {}, "no variant"),
        ("case-white", {}, "a list of 1 to 20"),
        (["case-white"], {"games": 0}, "number of games"),
        (["case-white"], {"agent": "nobody"}, "unknown agent"),
        (["case-white"], {"agent": "bad.py:Bad", "games": 1}, "failed as axis in case-white, on seed 0: .*no idea"),
        (["case-white"], {"resume": True, "out": "nowhere"}, "no balance test to resume"),
    ],
)
def test_bad_input_is_refused(scenarios, options, cause):
    Path("bad.py").write_text("class Bad:\n    def act(self, view):\n        raise ValueError('no idea')\n")
    with pytest.raises(tkenv.TkError, match=cause):
        measure(scenarios, **options)
