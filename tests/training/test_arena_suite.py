"""The fixed suites."""

from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest

import tkagents
import tkenv
from tktraining import arena, puzzles, seeds
from tktraining.arena import suite
from tktraining.arena.plan import Chunk
from tktraining.arena.referee import Referee
from training.arena_bots import Faulty, Plain

TINY = """
format_version = 1
opponents = ["greedy", "scripted-v1"]
puzzles = {puzzles}
scenarios = [{{name = "case-white", first_seed = 999_000, pairs = 2}}]
"""
POLAND = '{name = "use-poland", first_seed = 998_000, pairs = 1}'


@pytest.fixture
def tiny(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(suite, "SUITES", tmp_path)
    (tmp_path / "tiny.toml").write_text(TINY.format(puzzles="false"))
    (tmp_path / "puzzling.toml").write_text(TINY.format(puzzles="true"))


def run(agents, name="tiny", **options):
    """The tournament, the games that were really played, and the notices."""
    counts, notices = [], []
    options |= {"workers": 0, "on_game": lambda done, _: counts.append(done), "on_notice": notices.append}
    return arena.play_suite(name, agents, **options), counts[-1], notices


def test_v1_never_changes_and_no_other_game_has_its_seeds():
    v1 = suite.read_suite("v1")
    assert v1.opponents == ("greedy", "scripted-v1", "attacker-v1", "defender-v1")
    assert {stage.name: stage.seeds for stage in v1.scenarios} == {
        "campaign-1939": range(900_000, 900_004),
        "fire-in-the-east": range(901_000, 901_008),
        "barbarossa": range(902_000, 902_032),
        "fall-of-france": range(903_000, 903_032),
        "case-white": range(904_000, 904_032),
        "skirmish": range(905_000, 905_032),
    }
    assert seeds.arena_seeds(0, seeds.MOST_GAMES)[-1] < 900_000 < 905_032 < seeds.arena_seeds(1, 1)[0]
    with pytest.raises(tkenv.TkError, match="number of games"):
        seeds.arena_seeds(0, seeds.MOST_GAMES + 1)


def test_v2_is_v1_with_two_more_games():
    v1, v2 = suite.read_suite("v1"), suite.read_suite("v2")
    assert (v2.opponents, v2.puzzles, v2.scenarios[:6]) == (v1.opponents, v1.puzzles, v1.scenarios)
    assert {stage.name: stage.seeds for stage in v2.scenarios[6:]} == {
        "use-main-event": range(906_000, 906_004),
        "use-ussr-1941": range(907_000, 907_016),
        "use-france-1940": range(908_000, 908_016),
        "use-france-1944": range(909_000, 909_016),
        "use-mediterranean": range(910_000, 910_008),
        "tsc-europe-at-war": range(911_000, 911_004),
        "tsc-barbarossa-to-berlin": range(912_000, 912_004),
        "tsc-barbarossa": range(913_000, 913_008),
        "tsc-great-crusade": range(914_000, 914_008),
    }


def test_a_suite_takes_over_the_games_of_the_one_that_it_follows(tiny, tmp_path):
    text = TINY.format(puzzles='false\nfollows = "tiny"').replace("pairs = 2}", "pairs = 2}, " + POLAND)
    (tmp_path / "later.toml").write_text(text)
    earlier, counts = arena.Tournament.load(suite.write_reference("tiny", workers=0)), []
    games = arena.Tournament.load(suite.write_reference("later", 0, lambda done, _: counts.append(done))).games
    assert (counts[-1], len(games)) == (3, 9) and set(earlier.games) < set(games)
    later, *_ = run(["random"], "later")
    assert {each.game for each in later.conditions} == {"totaler-krieg", "unconditional-surrender"}
    assert len(arena.pool([earlier, later]).games) == len(later.games)


def test_entrants_play_the_opponents_only_and_the_reference_stands_in_for_the_rest(tiny):
    agents = {"one": "random", "two": "attacker"}
    afresh, played, notices = run(agents, out="afresh")
    assert (played, len(notices)) == (22, 1)
    suite.write_reference("tiny", workers=0)
    tournament, played, notices = run(agents, out="stored")
    assert (played, notices, tournament.suite) == (16, [], "tiny")
    assert Counter(tournament.games) == Counter(afresh.games)
    assert not any({"one", "two"} <= set(game.seats) for game in tournament.games)
    assert {heat.agent for heat in tournament.heat} == {"one", "two"}
    assert all({"one", "two"} & set(game.seats) for game in tournament.games if game.replay)
    assert list(tournament.agents) == ["one", "two", "greedy", "scripted-v1"]


def test_an_opponent_can_be_an_entrant(tiny):
    suite.write_reference("tiny", workers=0)
    tournament, played, _ = run(["greedy"])
    assert (played, tournament.games) == (4, arena.Tournament.load(suite.reference_file("tiny")).games)


def test_a_reference_from_other_rules_or_data_is_not_used(tiny, monkeypatch):
    suite.write_reference("tiny", workers=0)
    monkeypatch.setattr(tkenv, "scenario_digest", lambda scenario: "revised")
    _, played, notices = run(["random"])
    assert played == 14
    assert "case-white" in notices[0]


@pytest.mark.slow
def test_puzzles_reach_an_isolated_agent_and_survive_its_crashes(tiny, monkeypatch):
    few = puzzles.shipped()[::9]
    monkeypatch.setattr("tktraining.puzzles.scoring.shipped", lambda theme=None: few)
    monkeypatch.setattr(puzzles, "shipped", lambda: few)
    tournament, *_ = run([Plain(), Faulty("segfault", "reset")], "puzzling")
    expected = puzzles.regrets(tkagents.load("greedy"))
    assert tournament.regrets["Plain"] == expected
    assert {puzzle.faction == "axis" for puzzle in few} == {True, False}
    assert tournament.regrets["Faulty"] == expected | {each.name: 1.0 for each in few if each.faction == "axis"}
    assert tournament.puzzles_digest == puzzles.digest()


@pytest.mark.parametrize(("name", "first_new"), [("v1", 0), ("v2", 6)])
def test_a_reference_is_complete_and_a_sample_of_it_replays(name, first_new):
    reference = arena.Tournament.load(suite.reference_file(name))
    plan = suite.suite_plan(name, [], arena.Limits(), reference)
    assert not plan.tasks, f"out of date; run: python -m tools.suite_reference {name}"
    assert len(plan.known) == len(reference.games)
    matches = [("greedy", "attacker-v1"), ("scripted-v1", "defender-v1")]
    with closing(Referee(plan)) as referee:
        for index, stage in enumerate(suite.read_suite(name).scenarios[first_new:]):
            chunk = Chunk(plan.fields[stage.name].conditions, matches[index % 2], stage.seeds[-1:])
            for game in referee.run(chunk).games:
                assert replace(game, blunders=()) in [replace(each, blunders=()) for each in reference.games]
