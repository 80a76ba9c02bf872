"""Combat events, and the events that a batch keeps."""

import copy

import numpy as np
import pytest

import tkagents
import tkenv

SCENARIOS = ["great-crusade", "munich-little-entente", "use-france-1944", "tsc-great-crusade"]


def combats(events):
    return [event for event in events if event.kind == "combat"]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_combat_names_units_of_its_faction_and_the_turn_in_which_it_was_fought(scenario):
    game, bot, seen, named = tkenv.Game(scenario, 3), tkagents.load("scripted"), 0, 0
    at_once, rules = game.clone(), game._rules
    for _ in range(1200):
        if (view := game.view()).is_over:
            break
        owners = {
            each.name: each.faction
            for each in (rules.counters(game._state, None) if rules.definition.counters else view.units())
        }
        game.step(action := bot.act(view))
        at_once.step(action)
        for event in combats((events := game.events())[seen:]):
            attackers = list(filter(None, event.details["attackers"].split("; ")))
            assert event.details["turn"] in (view.turn, game.view().turn)
            assert event.details["faction"] in {owners[name] for name in attackers} or not attackers
            named += len(attackers)
        seen = len(events)
    assert named > 10
    assert at_once.events() == game.events()


def test_a_copy_whose_log_starts_in_the_middle_of_a_turn_knows_that_turn():
    games, bot = tkenv.VectorGame("barbarossa", seed=1), tkagents.load("scripted")
    while games.view(0).decision_kind != "attack" or games.view(0).turn == games.info.first_turn:
        games.play(bot, decisions=1)
    game, turn = games.game(0), games.view(0).turn
    while game.view().turn == turn:
        game.step(bot.act(game.view()))
    assert combats(game.events())[0].details["turn"] == turn


@pytest.mark.parametrize("scenario", ["campaign-1939", *SCENARIOS[1:]])
def test_a_batch_keeps_the_events_that_a_game_has(scenario):
    games, bot = tkenv.VectorGame(scenario, 2, seed=5, events=True), tkagents.load("scripted")
    game = tkenv.Game(scenario, 6)
    for _ in range(20):
        games.step(bot.act_batch(games, np.arange(2)))
    assert games.play(bot, decisions=80).decisions.tolist() == [80, 80]
    for _ in range(100):
        game.step(bot.act(game.view()))
    assert games.events(1) == copy.deepcopy(games).events(1) == game.events()
    assert games.events(1, "axis") == game.events("axis")
    assert games.game(1).history() == game.history()


def test_the_events_of_a_long_game_outlast_its_restart():
    games = tkenv.VectorGame("great-crusade", 1, seed=0, events=True)
    with pytest.raises(tkenv.TkError, match="first game"):
        games.events(0, previous=True)
    result, ended = games.play(tkagents.load("random")), games._logs[0].previous.game()
    assert result.decisions[0] == len(ended.history()) > 4096
    assert ended.is_over and ended.score == result.final_score[0]
    assert games.events(0, previous=True) == ended.events()
    assert games.events(0) == tkenv.Game("great-crusade", int(games.seeds[0])).events()


def test_events_follow_a_copy_and_a_placed_game():
    games, bot = tkenv.VectorGame("case-white", 3, seed=0, autoreset=False, events=True), tkagents.load("scripted")
    games.play(bot, decisions=10, which=[0])
    games.copy(0, 1)
    games.place(2, games.game(0))
    begun = games.events(0)
    result = games.play(bot)
    assert games.events(1)[: len(begun)] == begun and games.events(1) != games.events(0) == games.events(2)
    assert [games.game(slot).score for slot in range(3)] == result.final_score.tolist()
    with pytest.raises(tkenv.TkError, match="events=True"):
        tkenv.VectorGame("case-white").events(0)
