"""Scenarios that start at a position of a game."""

from pathlib import Path

import pytest

import tkagents
import tkenv
from tkenv.catalogue import authoring
from tkenv.editing.openings import scenario_at
from tkenv.testing import check_game
from tkenv.testing.conformance import _check_story
from tkenv.ui import presenter_for


def played(scenario, decisions, seed=2):
    game, bot = tkenv.Game(scenario, seed), tkagents.load("scripted")
    for _ in range(decisions):
        game.step(bot.act(game.view()))
    return game


@pytest.mark.parametrize(
    ("scenario", "decisions"),
    [("campaign-1939", 700), ("munich-little-entente", 150), ("use-main-event", 600), ("tsc-europe-at-war", 900)],
)
def test_with_the_same_dice_it_goes_on_as_the_game_would_have(scenario, decisions):
    game = played(scenario, decisions)
    Path("middle.toml").write_text(text := scenario_at(game))
    assert text.startswith(f'extends = "{scenario}"') and "seed" not in text
    again, bot = tkenv.Game("middle.toml", 0), tkagents.load("scripted")
    assert again.view().key() != tkenv.Game(scenario, 0).view().key()
    again._state.dice = game._state.dice
    for _ in range(150):
        assert again.digest() == game.digest()
        game.step(action := bot.act(game.view()))
        again.step(action)
    for faction in game.factions:
        _check_story(again, faction, again.events(faction))
    assert presenter_for(again).milestones(again.events())


def test_it_is_saved_copied_and_checked_like_any_other():
    Path("middle.toml").write_text(scenario_at(played("case-white", 30)))
    check_game("middle.toml", [tkagents.load("random")] * 2, 0)
    (game := played("middle.toml", 3)).save("game.tkgame")
    copied = authoring.copy_out("middle.toml", Path("copy"))
    Path("middle.toml").unlink()
    assert [action for _, action in tkenv.replay("game.tkgame")] == game.history()
    assert played(copied, 3).digest() == game.digest()
    Path("later.toml").write_text(scenario_at(game))  # it carries its scenario, since that is no shipped one
    assert tkenv.Game("later.toml").view().units() == game.view().units()


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ('position.counters.Nobody.place = "Berlin"', "unknown entry 'Nobody'"),
        ('position.turn = "Never"', "unknown turn"),
        ("position = 3", "not a table"),
        ("position.over = true", "the game is over"),
    ],
)
def test_an_impossible_position_is_a_problem_of_its_file(position, cause):
    Path("middle.toml").write_text(scenario_at(played("case-white", 30)))
    Path("mine.toml").write_text(f'extends = "middle.toml"\n{position}')
    (problem,) = authoring.check("mine.toml").problems
    assert (problem.file, problem.line) == ("mine.toml", 2) and cause in problem.text


def test_a_stored_position_opens():
    view = tkenv.Game(Path(__file__).parents[1] / "stored" / "1" / "position.toml").view()
    assert (view.turn, view.segment) == ("Aug-Sept 1939", "blitz combat")
