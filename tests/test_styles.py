"""The attacker and the defender have styles of their own, and play well. The bots of the manual work."""

import numpy as np
import pytest

import tkagents
import tkenv
from skirmish import examples
from tkenv.play.agents import act_in
from tools.measure_styles import conduct

STYLES = ("attacker-v1", "scripted-v1", "defender-v1")


def axis_margins(scenario, axis, allies, num_games):
    games = tkenv.VectorGame(scenario, num_games, seed=0, autoreset=False)
    while (games.to_move >= 0).any():
        for bot, is_axis in ((axis, True), (allies, False)):
            if len(slots := np.flatnonzero((games.to_move >= 0) & ((games.to_move == 0) == is_axis))):
                games.step(act_in(bot, games, slots), slots)
    return games.progress().score


def paired_score(scenario, bot, opponent, pairs):
    won = (axis_margins(scenario, bot, opponent, pairs) > 0, axis_margins(scenario, opponent, bot, pairs) < 0)
    return np.mean(won)


def test_on_the_defence_the_attacker_strikes_back_and_the_defender_keeps_a_second_line():
    attacker, scripted, defender = (conduct(agent, "barbarossa", False, 3) for agent in STYLES)
    assert attacker.attacks > 2.5 * max(scripted.attacks, defender.attacks)
    assert attacker.odds < 2.5 < 3 < defender.odds
    assert defender.second_line > 2 * max(scripted.second_line, attacker.second_line)
    assert attacker.in_contact > scripted.in_contact > defender.in_contact


def test_on_the_offence_the_attacker_takes_worse_odds_and_the_defender_holds_units_back():
    attacker, scripted, defender = (conduct(agent, "barbarossa", True, 3) for agent in STYLES)
    assert attacker.attacks > 1.25 * max(scripted.attacks, defender.attacks)
    assert attacker.odds < 0.75 * min(scripted.odds, defender.odds)
    assert defender.second_line > scripted.second_line and defender.in_contact < scripted.in_contact


def test_each_style_has_its_own_cards():
    game, bots = tkenv.Game("campaign-1941", seed=0), [tkagents.load(name) for name in STYLES]
    chosen = []
    while len(chosen) < 9:
        view = game.view()
        if view.decision_kind == "choose card":
            chosen.append([view.action(bot.act(view)).card for bot in bots])
        game.step(bots[1].act(view))
    assert len(set(zip(*chosen, strict=True))) == 3


@pytest.mark.parametrize("style", ["attacker-v1", "defender-v1"])
@pytest.mark.parametrize(("opponent", "least"), [("greedy", 0.75), ("scripted-v1", 0.25)])
def test_a_style_is_competent(style, opponent, least):
    bots = tkagents.load(style), tkagents.load(opponent)
    assert np.mean([paired_score(scenario, *bots, 8) for scenario in ("case-white", "fall-of-france")]) >= least


@pytest.fixture
def manual(tmp_path):
    first, batched, *_ = examples("bots.md", "python")
    assert len(first.splitlines()) <= 20
    (tmp_path / "marcher.py").write_text(first)
    (tmp_path / "batched.py").write_text(batched)
    return tmp_path


def test_the_manuals_bot_beats_random_play_in_both_seats(manual):
    bot, random = tkagents.load(f"{manual}/marcher.py:Marcher"), tkagents.load("random")
    assert axis_margins("case-white", bot, random, 3).max() > 0
    assert axis_margins("case-white", random, bot, 3).max() < 0


def test_the_manuals_batched_bot_decides_alone_as_in_a_batch(manual):
    bot, games = tkagents.load(f"{manual}/batched.py:Linear"), tkenv.VectorGame("case-white", 3, seed=0)
    for _ in range(150):
        together = bot.act_batch(games, np.arange(3))
        assert together.tolist() == [bot.act(games.view(slot)) for slot in range(3)]
        games.step(together)


def test_the_manuals_questions_are_answered():
    names = {}
    exec(examples("bots.md", "python")[2], names)
    assert names["odds"].attackers and sum(outcome.chance for outcome in names["odds"].outcomes) == pytest.approx(1)
