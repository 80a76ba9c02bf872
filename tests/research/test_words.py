"""Views as text, answers as actions, and what an agent makes of a decision."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import tkagents
import tkenv

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "language_agent.py"))
SCENARIOS = ["campaign-1939", "munich-little-entente", "use-main-event", "tsc-europe-at-war"]


def at(kind, scenario="case-white"):
    game, bot = tkenv.Game(scenario, 0), tkagents.load("scripted")
    while game.view().decision_kind != kind:
        game.step(bot.act(game.view()))
    return game


@pytest.mark.parametrize("scenario", [*SCENARIOS, "bridgehead"])
def test_every_kind_of_decision_can_be_read_and_answered(scenario):
    game, bot, kinds = (
        tkenv.Game(scenario, 0),
        tkagents.load("random" if scenario == "bridgehead" else "scripted"),
        set(),
    )
    while not game.is_over and len(game.history()) < 1500:
        if (view := game.view()).decision_kind not in kinds:
            kinds.add(view.decision_kind)
            text = view.to_text()
            assert len(text) < 4000 and view.prompt[:400] in text and text.rpartition("\n")[2].startswith("Answer")
            assert text == view.sample_game(1).view().to_text()
            for action in view.legal_actions()[:: 1 + len(view.legal_actions()) // 6]:
                name = getattr(picked := view.action(action), picked.kind)
                for answer in (f"{name}", view.describe(action), f"Let me think.\n**Answer:** {name}.".upper()):
                    assert view.parse_action(answer) == action, answer
            assert all(len(game.view(faction).to_text()) < 4000 for faction in game.factions)
        game.step(bot.act(view))
    assert len(kinds) > 1


def test_the_text_has_the_odds_and_the_defenders():
    view = at("attack").view()
    text = view.to_text()
    for action in (each for each in view.legal_actions() if view.action(each).hex):
        (line,) = (line for line in text.splitlines() if line.startswith(f"{view.action(action).hex}: Attack"))
        assert view.odds_of(action).column in line
        assert any(unit.name in text for unit in view.units(view.action(action).hex))


def test_an_answer_is_found_among_other_words():
    view = at("move").view()
    here, to = view.unit(view.subject).place, view.action(last := view.legal_actions()[-1]).hex
    for answer in (f"I move from {here} to {to}!", f"I could stay.\nMy choice is {to}", f"`{to.upper()}`: a good hex"):
        assert view.parse_action(answer) == last


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("", "empty"),
        ("stya", "did you mean 'stay'"),
        ("March on Moscow", "Moscow is not on offer; choose from stay, "),
        ("stay, or another unit", "names stay, another unit; name only one"),
        (None, "an answer is text"),
        ("stay " * 30_000, "at most 100,000"),
    ],
    ids=range(6),
)
def test_a_wrong_answer_is_told_what_is_wrong(answer, message):
    with pytest.raises(tkenv.IllegalActionError, match=message):
        at("move").view().parse_action(answer)


def test_the_example_agent_asks_again_with_the_fault():
    def stand_in(question):
        if "You answered" not in question:
            return "No idea."
        assert "names no action" in question
        return question.partition("Decision: ")[2].splitlines()[1].partition(",")[0]

    agent = EXAMPLE["LanguageAgent"](stand_in)
    assert EXAMPLE["play"](agent, "case-white", 0, 30).history() and set(agent.answers) == {"read at try 2"}


@pytest.mark.parametrize("scenario", ["case-white", *SCENARIOS[1:]])
def test_an_evaluation_agrees_with_the_agents_play(scenario):
    game, trained = tkenv.Game(scenario, 0), tkagents.load("trained")
    for _ in range(12):
        view = game.view()
        for agent in (trained, tkagents.load("scripted")):
            judged = agent.evaluate(view)
            assert judged.actions.tolist() == view.legal_actions() and judged.probabilities.sum() == pytest.approx(1)
            assert judged.actions[judged.probabilities.argmax()] == agent.act(view) and 0 < judged.win_chance < 1
        assert np.ptp(tkagents.load("random").evaluate(view).probabilities) == 0
        game.step(trained.act(view))


def test_the_chance_of_winning_is_the_viewers_and_ends_at_the_result():
    game, trained = at("attack"), tkagents.load("trained")
    axis, west = (trained.evaluate(game.view(faction)) for faction in game.factions)
    assert axis.win_chance + west.win_chance == pytest.approx(1) and not len(west.actions)
    while not game.is_over:
        game.step((trained if game.to_move == "axis" else tkagents.load("random")).act(game.view()))
    assert [trained.evaluate(game.view(faction)).win_chance for faction in game.factions] == [1, 0]
    assert tkagents.load("random").evaluate(tkenv.Game("bridgehead", 0).view()).win_chance is None


def test_a_search_is_evaluated_without_changing_its_play():
    from tkagents.search_v2 import SearchAgent

    view, agent = at("attack").view(), SearchAgent(decisions=2000)
    judged = agent.evaluate(view)
    assert not agent._seats and judged.actions[judged.probabilities.argmax()] == agent.act(view)
