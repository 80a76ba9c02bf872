"""Whole campaigns end without a fault, and can be saved and copied at any kind of decision."""

import numpy as np
import pytest

import tkagents
import tkenv
from campaigns import CAMPAIGNS, landmarks, topic
from tkenv.engine.agenda import top
from tkenv.games.totaler_krieg.rules.numbering import HOLDING_BOX, NUM_HEXES
from tkenv.games.totaler_krieg.rules.terms import POLITICAL_DECISIONS, Option, Pile, Step, War
from tools.invariants import faults
from tools.soak import soak


@pytest.mark.parametrize("name", CAMPAIGNS)
@pytest.mark.slow
def test_a_whole_campaign_breaks_no_invariant(name):
    found = soak(name, range(2) if name in ("great-crusade", "campaign-1941") else range(2, 3))
    assert found.faults == []
    assert found.decisions > 1000 and len(found.cards) > 5 and len(found.events) > 5


def a_ground_unit(europe):
    return europe.counters[europe.where((europe.table["place"] < NUM_HEXES) & (europe.table["steps"] > 0))[0]]


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda europe: setattr(a_ground_unit(europe), "place", europe.names.hex("Stockholm")), "is stale"),
        (lambda europe: setattr(a_ground_unit(europe), "place", HOLDING_BOX), "Holding Boxes do not match"),
        (lambda europe: setattr(europe.displays.cards[0], "pile", Pile.CURRENT), "belongs to nobody"),
        (lambda europe: setattr(europe.displays.hands[1], "pending", 0), "Pending Card is lost"),
        (lambda europe: setattr(europe.areas[europe.find("Germany")], "leaning", 1), "has an Influence marker"),
        (lambda europe: setattr(europe.displays, "war", War.LIMITED_WAR), "Total War is overdue"),
    ],
)
def test_the_invariants_notice_a_broken_position(damage, fault):
    game = tkenv.Game("great-crusade", seed=0)
    europe = game._rules.europe(game._state)
    assert faults(europe) == []
    damage(europe)
    assert any(fault in each for each in faults(europe))


def test_a_campaign_in_which_everyone_passes_comes_to_total_war_and_to_an_end():
    games, first_seen = tkenv.VectorGame("campaign-1937", 1, seed=0, autoreset=False), {}
    state, turns = games._table.state(0), games._rules.names.turns
    for _ in range(50_000):
        first_seen.setdefault(state.displays.war, turns[state.turn])
        legal = games.observe().actions
        if games.step([Option.STAY if Option.STAY in legal else legal[0]]).terminated[0]:
            break
    assert games.view(0).is_over
    assert turns.index(first_seen[War.TOTAL_WAR]) <= turns.index("June-July 1942")
    assert turns.index(games.view(0).turn) > turns.index(first_seen[War.TOTAL_WAR])


@pytest.mark.slow
def test_the_landmarks_hold_every_kind_of_political_decision():
    topics = set(map(topic, games := landmarks()))
    assert {kind for kind, question in topics if question} == set(
        games[0].view().decision_kinds[POLITICAL_DECISIONS.start : POLITICAL_DECISIONS.stop]
    )
    assert len(topics) > 60


@pytest.mark.slow
def test_a_save_and_a_clone_play_on_alike_from_every_political_question_and_decision_at_sea(tmp_path):
    generator, games = np.random.default_rng(0), {topic(game): game for game in landmarks()}
    for game in (game for game in games.values() if top(game._state.agenda).step > Step.CASE_YELLOW):
        game.save(tmp_path / "a.tkgame")
        copies = game.clone(), tkenv.Game.load(tmp_path / "a.tkgame")
        words = [[each.prompt, *map(each.view().describe, each.legal_actions()[:20])] for each in (game, *copies)]
        assert words[0] == words[1] == words[2]
        for _ in range(5):
            assert all(
                (each.digest(), each.legal_actions()) == (game.digest(), game.legal_actions()) for each in copies
            )
            if not game.is_over:
                action = generator.choice(game.legal_actions())
                for each in (game, *copies):
                    each.step(action)
        assert all((each.digest(), each.events()) == (game.digest(), game.events()) for each in copies)


@pytest.mark.parametrize("name", ["greedy", "scripted", "trained"])
def test_a_shipped_agent_answers_every_kind_of_decision(name):
    bot = tkagents.load(name)
    for game in landmarks():
        assert bot.act(game.view()) in game.legal_actions(), topic(game)
