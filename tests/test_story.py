"""The narrator, the milestones and the tutorial, against real games."""

import copy
import random
import re
from functools import cache
from itertools import pairwise

import pytest

from tkenv import Game
from tkenv.engine.events import Event
from tkenv.games.totaler_krieg.pack.names import ZONE_BOXES
from tkenv.games.totaler_krieg.ui.milestones import milestones
from tkenv.games.totaler_krieg.ui.story import Story, marker_name, result_after_weather, result_meaning
from tkenv.games.totaler_krieg.ui.tutorial import lesson, tutorial_for
from tkenv.play.agents import named_agent
from tkenv.ui import Gesture, Selection, presenter_for

GAMES = [("case-white", "random"), ("case-white", "greedy"), ("fall-of-france", "greedy"), ("barbarossa", "greedy")]


def position(game):
    view = game.view()
    boxes = [f"{zone} {box}" for zone in view.naval_zones() for box in ZONE_BOXES]
    drawn = [unit for place in (None, "strategic warfare", *boxes) for unit in view.units(place)]
    pieces = {unit.name: {"hex": unit.place, "face": unit.face} for unit in drawn}
    return pieces | {marker_name(*marker): {"hex": marker[2], "face": 0} for marker in view.markers()}


def apply(pieces, beats):
    for beat in beats:
        for change in beat["changes"]:
            pieces.pop(change["piece"], None)
            if change["hex"]:
                pieces[change["piece"]] = {"hex": change["hex"], "face": change["face"]}
    return pieces


@cache
def played(scenario, agent):
    """A whole game, and a copy of it at the first decision of each faction turn."""
    game, bot, starts = Game(scenario, seed=3), named_agent(agent), {}
    while not game.is_over:
        if game._state.faction_turn not in starts:
            starts[game._state.faction_turn] = game.clone()
        game.step(bot.act(game.view()))
    return game, starts


def told(game):
    story = Story(game._rules)
    story.feed(game.events())
    return story


@pytest.mark.parametrize(("scenario", "agent"), GAMES)
def test_the_beats_lead_from_the_opening_to_the_real_position(scenario, agent):
    final, starts = played(scenario, agent)
    for game in (*starts.values(), final):
        story = told(game)
        assert apply(story.opening, story.beats) == position(game)


@pytest.mark.parametrize(("scenario", "agent"), GAMES)
def test_any_chunks_give_the_same_beats_and_only_append(scenario, agent):
    game, _ = played(scenario, agent)
    events, story, seen, rng = game.events(), Story(game._rules), [], random.Random(0)
    while events:
        size = rng.randint(1, 7)
        story.feed(events[:size])
        events = events[size:]
        seen += copy.deepcopy(story.beats[len(seen) :])
    assert seen == story.beats == told(game).beats
    kinds = [beat["kind"] for beat in seen]
    assert not {("phase", "phase"), ("phase", "turn")} & set(pairwise([*kinds, "turn"]))


def test_a_move_and_a_combat_in_snow_are_told_in_words():
    rules = Game("case-white")._rules
    story = Story(rules)
    when = {"turn": "Nov-Dec 1939", "faction": "axis"}
    story.feed(
        [
            Event("segment", details=when | {"segment": "organization"}),
            Event("segment", details=when | {"segment": "operational movement"}),
            Event("move", "8th Army", "w3626", "w3627", {"face": 1, "steps": 0}),
            Event("combat", place="e3702", details={"column": "4-1", "die": 3, "result": "Dr2 1/1"}),
        ]
    )
    assert [beat["text"] for beat in story.beats] == [
        "Nov-Dec 1939: Axis turn",
        "Operational movement",
        "8th Army moves from Breslau to w3627 (near Breslau).",
        "The Axis attacks Warsaw at 4-1 and rolls 3: Dr2 1/1, cut to Dr1 1/1 by snow. "
        "Defender retreats 1 hex; attacker loses 1 step; defender loses 1 step.",
    ]


@pytest.mark.parametrize(
    ("rolled", "after"), [("Dr3 0/1", "Dr2 0/1"), ("Dr1 1/2", "Ex 1/2"), ("Ex 0/0", "Ex 0/0"), ("Ad 1/0", "Ad 1/0")]
)
def test_bad_weather_shortens_only_a_defenders_retreat(rolled, after):
    assert result_after_weather(rolled, True) == after
    assert result_after_weather(rolled, False) == rolled


def test_the_attackers_losses_come_before_the_slash():
    assert result_meaning("Dr1 0/0") == "Defender retreats 1 hex."
    assert result_meaning("Dr2 1/3").endswith("attacker loses 1 step; defender loses 3 steps.")


@pytest.mark.parametrize(("scenario", "agent"), GAMES)
def test_milestones_match_the_real_game(scenario, agent):
    final, starts = played(scenario, agent)
    marks, beats = milestones(final._rules, final.events()), told(final).beats
    assert [mark.beat for mark in marks] == [index for index, beat in enumerate(beats) if beat["kind"] == "turn"]
    for number, real in starts.items():
        rebuilt = marks[number].game
        assert (rebuilt.score, rebuilt.prompt) == (real.score, real.prompt)
        assert rebuilt.legal_actions() == real.legal_actions()
        assert position(rebuilt) == position(real)
        assert [bytes(area) for area in rebuilt._state.areas] == [bytes(area) for area in real._state.areas]
        for unit in real.view().units("turn track"):
            if number + unit.due * len(real.factions) < len(marks):
                assert rebuilt.view().unit(unit.name).due == unit.due


@pytest.mark.parametrize("agent", ["greedy", "random"])
def test_the_tutorial_has_a_short_lesson_for_each_of_the_players_decisions(agent):
    tutorial = tutorial_for(Game("case-white")._rules)
    game, bot, titles = Game("case-white", tutorial.seed), named_agent(agent), []
    while not game.is_over:
        view = game.view(tutorial.faction)
        advice = lesson(view, Selection(pieces=("no such unit", "Modlin Army"), hex="nowhere"))
        assert (advice is not None) == (game.to_move == tutorial.faction)
        if advice:
            assert 2 <= advice["text"].count(". ") + 1 <= 4, advice
            titles.append(advice["title"])
        game.step(bot.act(game.view()))
    assert titles[0] == "Your goal"
    assert {"Reading the counters", "Zones of control", "Supply", "Holding the cities"} <= set(titles)


def follow(advice, controls):
    """The gesture that a lesson asks for."""
    if advice["hex"]:
        return Gesture(hex=advice["hex"])
    label = re.search(r'press "([^"]+)"', advice["text"])[1]
    return Gesture(button={button["label"]: button["id"] for button in controls["buttons"]}[label])


def test_doing_what_the_lessons_say_wins_the_tutorial():
    presenter = presenter_for(Game("case-white"))
    game, bot, selection, steps = Game("case-white", presenter.tutorial.seed), named_agent("greedy"), Selection(), []
    while not game.is_over:
        view = game.view()
        if view.faction != "axis":
            game.step(bot.act(view))
            continue
        advice = presenter.lesson(view, selection)
        gesture = follow(advice, presenter.controls(view, selection, True))
        selection, refusal = presenter.respond(game, "axis", selection, gesture, True)
        steps.append(advice["title"])
        assert refusal is None
        if advice["title"] == "Supply":
            after = game.view("axis")
            assert all(after.is_supplied(unit.name) for unit in after.units() if unit.faction == "axis" and unit.steps)
        assert len(steps) < 200
    assert game.score > 0
    assert list(dict.fromkeys(steps))[:12] == [
        "Your goal", "Air support", "The Blitz marker", "Organization", "Reading the counters", "Zones of control",
        "Supply", "Choosing an attack", "Odds and shifts", "Advancing", "Combat results", "Holding the cities",
    ]  # fmt: skip


def test_other_scenarios_have_no_tutorial():
    game = Game("barbarossa")
    assert tutorial_for(game._rules) is None
    assert lesson(game.view(), Selection()) is None
