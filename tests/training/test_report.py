import base64
import csv
import io
import json
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import tkenv
from made_up import (
    ANCHOR,
    AS_SHOWN,
    EAST,
    EUROPE,
    HOSTILE,
    duel,
    forfeited,
    games,
    hostile,
    match,
    play_out,
    suite,
    tournament,
)
from skirmish import SKIRMISH, SKIRMISH_TEXT, examples
from tktraining.arena.report import charts, maps, replays, summary, write_all
from tktraining.arena.report.findings import Findings, shared_dice_rate
from tktraining.arena.results import Conditions, GameResult, Heat


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"), newline="")))


def page(results, folder):
    return write_all(results, folder)[-1].read_text(encoding="utf-8")


def downloads(html):
    return [base64.b64decode(data) for data in re.findall(r'href="data:application/octet-stream;base64,(.*?)"', html)]


def test_the_summary_gives_ratings_the_matrix_and_the_conditions(tmp_path):
    paths = write_all(duel(), tmp_path / "new" / "folder")
    assert [path.name for path in paths] == ["summary.json", "games.csv", "ratings.csv", "report.html"]
    stored = json.loads(paths[0].read_text())
    assert stored == summary(duel())
    assert (stored["format_version"], stored["games"], stored["ratings"]["anchor"]) == (1, 30, ANCHOR)
    (conditions,) = stored["conditions"]
    assert (conditions["rules_version"], conditions["digest"], conditions["seeds"]) == (1, EAST.digest, [*range(10)])
    assert stored["matrix"]["mine"][ANCHOR]["share"] == (9 + 6) / 20
    mine = stored["ratings"]["agents"]["mine"]
    assert 0 < mine["low"] < 400 * math.log10(15 / 5) < mine["high"]
    table = {(row["agent"], row["faction"]): float(row["elo"]) for row in rows(paths[2])}
    assert table["mine", "axis"] > table["mine", "all"] == mine["elo"] > table["mine", "soviet"]


def test_the_page_does_not_call_a_margin_the_lead_in_victory_points(tmp_path):
    """In Munich War the Axis loses with any lead below 11 (22.1)."""
    write_all(duel(), tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "distance of the final score from par" in page and "victory points" not in page


def test_the_weakest_seat_and_its_hardest_opponent_are_named():
    weakest = summary(suite())["weak_spots"]["mine"][0]
    assert (weakest["scenario"], weakest["factions"], weakest["hardest"]) == ("east", ["soviet"], ["tough"])
    assert (weakest["result"]["share"], weakest["result"]["games"]) == ((3 + 2) / 20, 20)
    assert weakest["mean_margin"] == (5 * 4 - 15 * 2) / 20


def test_a_weak_ally_is_not_the_agents_weak_spot():
    let_down = games(EUROPE, ("mine", "mine", "weak"), 10) + games(EUROPE, ("mine", "weak", "mine"), 10)
    results = tournament([EUROPE], match(EUROPE, "mine", "weak", 9, 8) + let_down)
    (spot,) = summary(results)["weak_spots"]["mine"]
    assert (spot["factions"], spot["hardest"]) == (["western", "soviet"], ["weak"])


def test_an_agents_games_against_itself_count_for_its_seats_only_if_it_met_nobody_else():
    assert [post.result.games for post in Findings(duel()).posts] == [10] * 4
    alone = Findings(tournament([EAST], games(EAST, ("me", "me"), 7)))
    assert [post.result.share for post in alone.posts] == pytest.approx([0.7, 0.3])


def test_regret_is_averaged_by_theme():
    regrets = {"cut-the-supply-line-a": 0.5, "cut-the-supply-line-b": 0.0, "hold-the-river-a": 1.0, "new": 0.1}
    themes = summary(replace(duel(), regrets={"mine": regrets}))["regrets_by_theme"]["mine"]
    means = {"cut-the-supply-line": 0.25, "hold-the-river": 1.0, "other": 0.1, "all": 0.4}
    assert {theme: each["mean"] for theme, each in themes.items()} == pytest.approx(means)
    assert (themes["all"]["perfect"], themes["all"]["puzzles"]) == (1, 4)


def test_copies_of_a_game_on_one_seed_do_not_narrow_an_interval():
    points = [1.0] * 14 + [0.0] * 6
    wilson = stats.binomtest(14, 20).proportion_ci(method="wilson")
    for copies in (1, 5):
        rate = shared_dice_rate(points * copies, [*range(20)] * copies)
        assert (rate.low, rate.high, rate.games) == pytest.approx((*wilson, 20 * copies))
    unrelated = np.random.default_rng(0).permutation(points * 5)
    assert shared_dice_rate(unrelated.tolist(), [*range(20)] * 5).low > wilson.low + 0.05


def test_a_curve_is_the_mean_margin_from_each_side_without_forfeits():
    played = [
        GameResult("east", 0, ("a", "b"), 1, 6, scores=(1, 2, 6)),
        GameResult("east", 1, ("a", "b"), 1, 3, scores=(3,)),  # ended early
        GameResult("east", 2, ("a", "b"), 0, -3, scores=(2, 1, -3)),
        forfeited(GameResult("east", 3, ("a", "b"), 0, 99, scores=(99, 99, 99))),
    ]
    found = charts.curves(EAST, played)
    curve = found["axis"]["a"]
    assert (curve.mean.tolist(), found["soviet"]["b"].mean.tolist()) == ([2, 2, 2], [-2, -2, -2])
    assert (curve.low[-1], curve.high[-1]) == pytest.approx(stats.ttest_1samp([6, 3, -3], 0).confidence_interval())


def test_games_csv_has_a_column_for_each_faction_and_keeps_negative_numbers(tmp_path):
    table = rows(write_all(suite(), tmp_path)[1])
    assert len(table) == len(suite().games)
    assert {row["score"] for row in table} == {"2.0", "-4.0"}
    assert [table[0][f"agent_{faction}"] for faction in ("axis", "western", "soviet")] == ["mine", "", ANCHOR]
    assert any(float(row["elo"]) < 0 for row in rows(write_all(suite(opponents=(ANCHOR, "a", "b")), tmp_path)[2]))


def test_users_text_stays_text_in_every_file(tmp_path):
    results = hostile(tmp_path / "in", SKIRMISH)
    paths = write_all(results, tmp_path / "out")
    assert sorted((tmp_path / "out").iterdir()) == sorted(paths)
    for path in paths:
        assert path.read_text(encoding="utf-8-sig").replace("\n", "").isprintable()

    stored = json.loads(paths[0].read_text())
    assert tuple(stored["agents"]) == tuple(each["reason"] for each in stored["forfeits"]) == HOSTILE
    assert (tmp_path / "out" / stored["forfeits"][0]["replay"]).is_file()

    defused = {*AS_SHOWN} - {"=1+1", "@x", AS_SHOWN[6]} | {"'=1+1", "'@x", r"two\r\n-lines;'+1"}
    assert {row["agent"] for row in rows(paths[2])} == {row["agent_axis"] for row in rows(paths[1])} == defused
    assert {row["forfeit_reason"] for row in rows(paths[1])} == defused | {""}
    for path in paths[1:3]:
        for delimiter in ",;":
            for row in csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")), delimiter=delimiter):
                assert not [cell for cell in row if re.match(r"\s*([=+@]|-(?![\d.e-]+$))", cell)]

    html = paths[3].read_text(encoding="utf-8")
    assert (html.count("<script"), html.count("</script"), html.count("<img")) == (1, 1, 0)
    assert not re.findall(r'(?:href|src)="(?!#|data:)|url\((?!#)|@import', html)


def test_replays_are_embedded_whole_while_there_is_room_and_defeats_come_first(tmp_path, monkeypatch):
    play_out(SKIRMISH, tmp_path / "saved")
    packed = (tmp_path / "saved").read_bytes()
    played = [replace(game, replay="saved") for game in games(EAST, ("a", "b"), wins=2, seeds=3)]
    results = tournament([EAST], played, folder=tmp_path)
    monkeypatch.setattr(replays, "MAX_BYTES", 2 * len(packed) + 1)
    html = page(results, tmp_path / "elsewhere")
    assert downloads(html) == [packed, packed]
    assert html.count("left out to save room") == 1
    assert [replay.game.score for replay in replays.embed(results, "a")] == [-4, 2, 2]


def test_a_replay_that_is_missing_damaged_or_some_other_file_costs_only_itself(tmp_path):
    play_out(SKIRMISH, tmp_path / "good")
    (tmp_path / "damaged").write_bytes((tmp_path / "good").read_bytes()[:500])
    (tmp_path / "private").write_text("a password")
    names = ("gone", "private", "damaged", "good")
    played = [replace(game, replay=name) for game, name in zip(games(EAST, ("a", "b"), 4, 4), names, strict=True)]
    html = page(tournament([EAST], played), tmp_path)
    assert downloads(html) == [(tmp_path / name).read_bytes() for name in ("damaged", "good")]
    assert "missing" in html and "not a saved game" in html
    assert html.count("data-reel=") == 1


def test_heat_is_drawn_per_game_on_the_scenarios_own_map_or_not_at_all(tmp_path):
    file = tmp_path / "small.toml"
    file.write_text(SKIRMISH_TEXT, encoding="utf-8")
    rules = Conditions(str(file), 1, tkenv.scenario_digest(file), EAST.factions, EAST.sides)
    heat = Heat(str(file), "a", "axis", 10, {"e3503": 80, "e3504": 80, "e3505": 20, "a box": 80}, {})
    results = tournament([rules], games(rules, ("a", "b"), 5), heat=(heat,))
    html = page(results, tmp_path)
    drawn = re.findall(r'<polyline points="([^"]*)" fill="none" marker-start="url\(#presence-(\d)\)"', html)
    assert {int(level): len(set(points.split())) for points, level in drawn} == {5: 2, 3: 1}
    assert f'{maps.RAMPS["presence"][5]}">8<' in html and f'{maps.RAMPS["presence"][3]}">2<' in html

    html = page(replace(results, conditions=(replace(rules, digest="older"),)), tmp_path)
    assert "<polyline" not in html and "the scenario has changed" in html


@pytest.mark.parametrize(
    "played",
    [[], games(EAST, ("a", "a"), 1, 1), games(EAST, ("a", "b"), 3, 3), [forfeited(games(EAST, ("a", "b"), 0)[0])]],
    ids=["no games", "one game against itself", "one seat only", "only a forfeit"],
)
def test_a_thin_tournament_is_still_reported(played, tmp_path):
    paths = write_all(tournament([EAST], played), tmp_path)
    assert json.loads(paths[0].read_text(), parse_constant=pytest.fail)["games"] == len(played)
    assert not re.search(r"\b(nan|inf|None)\b", paths[3].read_text(encoding="utf-8"))


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    duel().save("results")
    example = "\n".join(examples("rating.md", "python")[2:4])
    exec(example, {})
    assert capsys.readouterr().out.startswith("mine ")
    assert (tmp_path / "to-share" / "report.html").exists()


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").write_text("kept")
    with pytest.raises(tkenv.TkError, match=r"cannot write .*file"):
        write_all(duel(), tmp_path / "file")
    assert (tmp_path / "file").read_text() == "kept"
