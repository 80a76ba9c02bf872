"""Checkpoints that lack a faction or belong to another game, and faults of our own: none is ever rated as a loss."""

import json
import shlex
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

import tkagents
import tkenv
from tkagents.baseline import RandomAgent
from tkagents.checkpoint import Checkpoint
from tkagents.shipped import checkpoint_for
from tkapp.cli import app
from tkapp.server.library import Library
from tkapp.server.roster import Roster
from tktraining import arena, puzzles
from tktraining.exploit import exploit

MUNICH = "munich-western-guarantee"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def only(faction, scenario="case-white"):
    network = checkpoint_for(tkenv.scenario_info(scenario)).network
    others = tuple(each for each in network.layout.factions if each != faction)
    Checkpoint(replace(network, untrained=others)).save(Path(name := f"{faction}.safetensors"))
    return name


def tk(*words):
    result = CliRunner().invoke(app, list(words), catch_exceptions=False)
    assert result.exit_code == 0
    return result


def test_the_command_that_training_suggests_rates_only_the_trained_seat():
    Path("small.toml").write_text(
        'scenarios = ["case-white"]\n[rollout]\ndecisions = 64\ngames = 2\n'
        '[evaluation]\ntimes = 0\nfinal_games = 1\nfinal_opponents = ["scripted-v1"]\n'
    )
    said = tk("train", "small.toml", "--faction", "axis", "--decisions", "64", "--workers", "0", "--out", "trained")
    command = shlex.split(said.stdout.partition("Measure it with: tk ")[2])
    assert command == ["arena", "case-white", "./trained", "scripted-v1", "--games", "8"]
    shown = tk(*command, "--workers", "0", "--out", "match")
    assert "./trained was trained only for axis" in shown.stderr
    tournament = arena.Tournament.load("match")
    assert [game.seats for game in tournament.games] == [("./trained", "scripted-v1")] * 8 + [("scripted-v1",) * 2] * 8
    assert not any(game.forfeit for game in tournament.games)
    assert "western" not in arena.rate(tournament).factions["./trained"]


@pytest.mark.parametrize("scenario", ["case-white", MUNICH])
def test_bots_of_one_faction_meet_in_their_own_seats_only(scenario):
    first, second = (only(faction, scenario) for faction in tkenv.scenario_info(scenario).factions)
    agents = {"first": first, "twin": tkagents.load(first), "second": second}
    games = arena.play(scenario, agents, games=1, workers=0).games
    assert sorted(game.seats for game in games) == [("first", "second"), ("twin", "second")]
    assert not any(game.forfeit for game in games)


def test_one_ally_plays_beside_the_other_agent(monkeypatch):
    monkeypatch.setattr("tktraining.arena.round_robin.conduct", lambda plan, venue: plan)
    plan = arena.play("campaign-1939", [bot := only("western", "campaign-1939"), "random"], games=2, pairs_only=True)
    assert [game for task in plan.tasks for game in task.games()] == [
        (seed, ("random", bot, "random")) for seed in (0, 1)
    ]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda bot: arena.play("case-white", [bot, bot]), "against itself"),
        (lambda bot: arena.play("case-white", {bot: bot, "twin": bot}), "no other agent"),
        (lambda bot: arena.play("case-white", [bot, "random"], until_settled=True), "--until-settled"),
        (lambda bot: arena.play("barbarossa", [bot, "random"]), "no seat in barbarossa"),
        (lambda bot: arena.play_suite("v1", [bot]), "a suite"),
        (lambda bot: exploit("case-white", bot), "baseline"),
    ],
)
def test_what_needs_an_untrained_seat_is_refused_before_any_game(call, cause):
    with pytest.raises(tkenv.TkError, match=f"western.safetensors was trained only for western.*{cause}"):
        call(only("western"))
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    "call",
    [
        lambda bot: arena.play(MUNICH, [bot, "random"]),
        lambda bot: arena.play(MUNICH, [tkagents.load(bot), "random"]),
        lambda bot: exploit(MUNICH, bot),
    ],
)
def test_a_checkpoint_of_the_other_game_is_an_error(call):
    with pytest.raises(tkenv.AgentError, match=r"cannot play munich.*another game"):
        call(only("axis"))
    assert not Path("runs").exists()


def test_the_page_seats_a_checkpoint_only_where_it_was_trained():
    with closing(Library(Path("saves"), Roster(Path("runs"), only("western")))) as library:
        with pytest.raises(tkenv.AgentError, match=r"trained only for western, but .* would play axis"):
            library.adopt(tkenv.Game("case-white", 0), "western")
        with pytest.raises(tkenv.AgentError, match="another game"):
            library.adopt(tkenv.Game(MUNICH, 0))
        assert list(Path("saves").glob("*/")) == []
        assert Path("saves", library.adopt(tkenv.Game("case-white", 0), "axis")).is_dir()


def test_the_puzzles_leave_out_the_factions_that_an_agent_lacks():
    bot = only("axis", "barbarossa")
    theme = next(each for each in puzzles.themes() if len({p.faction == "axis" for p in puzzles.shipped(each)}) == 2)
    shown = tk("puzzles", bot, "random", "--theme", theme, "--resets", "1", "--json")
    own = [puzzle.name for puzzle in puzzles.shipped(theme) if puzzle.faction == "axis"]
    assert [list(each["puzzles"]) for each in json.loads(shown.stdout)["agents"].values()] == [own, own]
    assert f"{7 - len(own)} of the puzzles are left out" in shown.stderr
    with pytest.raises(tkenv.AgentError, match="trained only for axis"):
        puzzles.regrets(tkagents.load(bot), theme=theme, resets=1)


@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, lambda _, games, which: [40000] * len(which)])
def test_a_shipped_agent_that_fails_is_an_error_and_no_forfeit(monkeypatch, fault):
    monkeypatch.setattr(RandomAgent, "act_batch", fault)
    with pytest.raises(tkenv.AgentError, match=r"random failed .* a fault of tkenv"):
        arena.play("case-white", ["random", "greedy"], games=2, workers=0)


def test_a_shipped_agent_that_fails_in_a_puzzle_gets_no_regret(monkeypatch):
    monkeypatch.setattr(RandomAgent, "act", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        puzzles.score(RandomAgent(), puzzles.find("hold-the-river-open-flank"))


def test_a_shipped_agent_that_plays_one_game_at_a_time_takes_its_seats(monkeypatch):
    """With no budget, `search-v1` plays what its policy does."""
    monkeypatch.setattr("tkagents.search.ROLLOUTS", 0)
    played = [
        arena.play("case-white", [name, "greedy"], 4, workers=0, pairs_only=True)
        for name in ("search-v1", "trained-v1")
    ]
    searched, plain = ([(game.score, game.decisions) for game in each.games] for each in played)
    assert searched == plain
