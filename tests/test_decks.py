"""The shipped decks and tables, and the checks on a scenario's own."""

import random
from collections import Counter

import pytest

import tkenv
from tests.card_positions import europe_of, season, shipped
from tests.positions import befall
from tkenv.errors import ScenarioError
from tkenv.games.totaler_krieg.pack.card_spec import CARD_EVENTS
from tkenv.games.totaler_krieg.pack.files import shipped_forces
from tkenv.games.totaler_krieg.politics.card_check import check_cards
from tkenv.games.totaler_krieg.politics.card_text import card_text, table_text
from tkenv.games.totaler_krieg.rules.steps import STEPS
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES, Pile


@pytest.fixture(scope="module")
def europe():
    return europe_of(shipped("1", turn="Mar-Apr 1937"))


def test_the_shipped_cards_name_only_what_exists(europe):
    check_cards(europe.pack, europe.names)
    assert CARD_EVENTS.keys() <= STEPS.tasks.keys()


def test_every_event_is_on_some_card_or_table(europe):
    assert {line.effect.event for line in europe.script.lines} - {None} == CARD_EVENTS.keys()


def test_the_cards_enter_every_counter_that_waits_for_one(europe):
    waiting = Counter()
    for force in shipped_forces("forces").forces:
        waiting[force.counter] += force.count * (force.group == "card")
    assert not waiting - sum((Counter(card.reinforcements()) for card in europe.names.card_specs), Counter())


@pytest.mark.parametrize("faction", ["axis", "western", "soviet"])
def test_no_faction_can_run_out_of_cards(europe, faction):
    deck = getattr(europe.pack.cards, faction).values()
    assert sum(card.recyclable and card.war == "pre war" and not card.requires for card in deck) >= 2


def test_every_card_and_table_can_be_put_into_words(europe):
    names = europe.names
    assert all(card_text(names, card) for card in range(len(names.cards)))
    assert all("%" in table_text(names, table) for table in europe.pack.cards.tables.values())
    text = dict(card_text(names, names.card("axis 22a")))
    assert text["Replacement steps"] == "6 infantry and 3 armor for Germany."
    assert text["At the end of each turn"].startswith("Apply Case Yellow: ")


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ({"requires": {"played": "7"}}, "unknown card '7'"),
        ({"requires": {"any": [{"since": "March 1942"}]}}, "unknown turn"),
        ({"requires": {"occupies": ["Moskow"]}}, "did you mean 'Moscow'"),
        ({"replacements": {"Germny": {"infantry": 1}}}, "did you mean 'Germany'"),
        ({"option_card": [{"add": {"german-armour": 1}}]}, "did you mean 'german-armor'"),
        ({"option_card": [{"roll": {"1": {"table": "civil wars"}}}]}, "did you mean 'civil war'"),
        ({"option_card": [{"event": "influense"}]}, "did you mean 'influence'"),
        ({"option_card": [{"event": "failure"}]}, "states `failure`"),
        ({"option_card": [{"event": "production success"}]}, "produces"),
        ({"option_card": [{"event": "volkssturm", "axis_vp": 1}]}, "one action"),
        ({"option_card": [{"roll": {"1-3": {}, "3": {}}}]}, "overlap"),
        ({"option_card": [{"otherwise": {}}]}, "needs `when`"),
    ],
)
def test_a_mistake_on_a_card_is_named(card, message):
    def load():
        europe = europe_of(season({"1": {}, "2": card}, turn="June-July 1941"))
        check_cards(europe.pack, europe.names)

    with pytest.raises(ScenarioError, match=message):
        load()


def test_tables_may_not_lead_in_a_circle():
    def load():
        europe = europe_of(season({"1": {}}, tables={"tables": {"again": [{"table": "again"}] + [{}] * 5}}))
        check_cards(europe.pack, europe.names)

    with pytest.raises(ScenarioError, match="circle"):
        load()


def test_a_game_saved_in_the_middle_of_a_card_goes_on_alike(tmp_path):
    game = shipped("25", turn="Mar-Apr 1941")
    game.step(game.view().find_action(country="Greece"))
    game.save(tmp_path / "game.json")
    loaded = tkenv.Game.load(tmp_path / "game.json")
    assert (loaded.prompt, loaded.legal_actions()) == (game.prompt, game.legal_actions())
    assert "Greece" in game.prompt


@pytest.mark.parametrize("scenario", ["campaign-1937", "campaign-1941"])
def test_every_card_plays_to_its_end_whatever_is_chosen(scenario):
    start, choose = tkenv.Game(scenario, seed=0), random.Random(0).choice
    for card, faction in enumerate(europe_of(start).names.card_factions):
        game = start.clone()
        europe = europe_of(game)
        depth = europe.state.agenda.depth
        europe.displays.hands[faction].pending, europe.displays.cards[card].pile = card, Pile.HAND
        europe.state.phasing = faction
        for task in ("play card", "political events", "card conditional events"):
            befall(game, task, FACTION_NAMES[faction])
            while europe.state.agenda.depth > depth:
                game.step(choose(game.legal_actions()))
        assert europe.displays.cards[card].played
