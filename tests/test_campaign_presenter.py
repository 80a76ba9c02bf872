"""The view, the guide and the replay of a campaign."""

import json
import random
from functools import cache

import pytest

import tkenv
from positions import befall, campaign
from test_presenter import Player
from test_story import apply, position, told
from tkenv.games.totaler_krieg.ui.milestones import milestones
from tkenv.ui import Selection, presenter_for

PUBLIC = ("war_state", "postures", "uscl", "vp_track", "strategic_value")


def click_at_random(player, dice):
    controls = player.controls
    json.dumps(controls)
    where = player.presenter.position(player.game.view())
    drawn = player.presenter.map_info()["hexes"]
    assert controls["hexes"].keys() <= drawn.keys()
    hexes = [{"hex": name} for name, shown in controls["hexes"].items() if shown["tone"] != "chosen"]
    lands = [area for region in controls["regions"] for area in region["areas"]]
    pieces = [{"hex": where[name]["hex"], "piece": name} for name in controls["pieces"]]
    buttons = [{"button": each["id"]} for each in controls["buttons"]]
    cards = [{"button": each["button"]} for each in controls["cards"] if each["button"]]
    countries = [{"hex": name} for name, each in drawn.items() if lands and each.get("area") in lands]
    gesture = dice.choice(dice.choice([kind for kind in (hexes, pieces, buttons, cards, countries) if kind]))
    assert player.do(**gesture) is None, (controls["prompt"], gesture)


@cache
def clicked_through(scenario, turns=2):
    """A game played by random clicks, and a copy of it at the first decision of each faction turn."""
    player, dice, starts = Player(tkenv.Game(scenario, seed=1)), random.Random(0), {}
    while not player.game.is_over and player.game._state.faction_turn < turns * len(player.game.factions):
        starts.setdefault(player.game._state.faction_turn, player.game.clone())
        click_at_random(player, dice)
    return player.game, starts


@pytest.mark.parametrize("scenario", ["campaign-1937", "campaign-1939", "great-crusade"])
def test_random_clicks_play_a_campaign_and_its_log_leads_to_the_real_position(scenario):
    game, _ = clicked_through(scenario)
    story = told(game)
    assert apply(dict(story.opening), story.beats) == position(game)
    assert any(beat["kind"] == "news" for beat in story.beats)


@pytest.mark.parametrize("scenario", ["campaign-1937", "campaign-1939", "great-crusade"])
def test_the_log_alone_redraws_the_countries_cards_and_displays(scenario):
    game, _ = clicked_through(scenario)
    now = {"turn": game.view().turn, "faction": game.view().phasing, "segment": "option card"}
    rebuilt = milestones(game._rules, [*game.events(), tkenv.engine.ruleset.Event("segment", details=now)])[
        -1
    ].game.view()
    real = game.view()
    assert [getattr(rebuilt, name) for name in PUBLIC] == [getattr(real, name) for name in PUBLIC]
    assert (rebuilt.countries(), rebuilt.beachheads()) == (real.countries(), real.beachheads())
    assert all(rebuilt.cards(faction) == real.cards(faction) for faction in game.factions)


def at_card_choice(scenario="campaign-1937"):
    game, dice = tkenv.Game(scenario, seed=1), random.Random(0)
    while game.view().decision_kind != "choose card":
        game.step(dice.choice(game.legal_actions()))
    return game


def test_a_pending_card_shows_only_in_its_own_factions_controls():
    start = at_card_choice()
    chooser, presenter, seen = start.to_move, presenter_for(start), []
    for action in start.legal_actions()[:2]:
        game = start.clone()
        game.step(action)
        own = game.view(chooser)
        assert own.pending_card.name == start.view().action(action).card
        assert presenter.controls(own, Selection(), False)["secret"]["card"] == own.pending_card.name
        others = [game.view(faction) for faction in game.factions if faction != chooser]
        public = [game.events(), told(game).beats, presenter.scenery(own)]
        seen.append(
            [public, [(presenter.scenery(each), presenter.controls(each, Selection(), True)) for each in others]]
        )
    assert seen[0] == seen[1]


def test_revealing_a_card_cannot_be_undone_but_choosing_one_can():
    game = at_card_choice()
    presenter, before = presenter_for(game), game.events()
    assert presenter.reveals(before)
    game.step(game.view().find_action(card="axis 10"))
    assert not presenter.reveals(game.events()[len(before) :])


def test_the_whole_hand_is_shown_and_only_legal_cards_can_be_chosen():
    player = Player(at_card_choice())
    view, cards = player.game.view(), player.controls["cards"]
    assert {each["card"] for each in cards} == {card.name for card in view.hand()}
    assert {each["card"] for each in cards if each["button"]} == {view.action(n).card for n in view.legal_actions()}
    assert player.do(button=f"card:{cards[-1]['card']}") is not None


def test_a_country_is_picked_out_by_one_click_and_chosen_by_a_second():
    game = campaign(first_turn="Mar-Apr 1940", last_turn="May-June 1940")
    befall(game, "influence neighbour")
    player, before = Player(game), game.digest()
    assert any("Hungary" in region["areas"] for region in player.controls["regions"])
    assert player.do(hex="e3201") is None
    assert game.digest() == before
    assert [each["id"] for each in player.controls["buttons"] if each["primary"]] == ["country:Hungary"]
    assert player.do(hex="e3201") is None
    assert game.view().about.country == "Hungary"
    assert player.do(button="option:influence") is None
    assert game.view().nation("Hungary").influence == "axis"
    assert {"hex": "e3201", "piece": "Pro-Axis marker"} in player.presenter.scenery(game.view())["tokens"]


def test_the_view_answers_for_countries_and_displays():
    displays = {"war": "limited war", "postures": {"russia": "pact"}, "influence": {"Italy": "axis"}, "uscl": 2}
    view = campaign(displays=displays).view()
    assert (view.war_state, view.uscl, view.postures["russia"]) == ("limited war", 2, "pact")
    assert view.nation("Russia").posture == "pact"
    italy = view.nation("Libya")
    assert (italy.name, italy.status, italy.influence, italy.capital) == ("Italy", "neutral", "axis", "w2623")
    assert set(italy.dependents) == {"Albania", "Libya", "Rhodes"}
    assert {"France", "Switzerland", "Austria", "Yugoslavia"} <= set(italy.neighbours)
    with pytest.raises(tkenv.TkError, match="Naval Zone"):
        view.naval_zone("Irish Sea")


@pytest.mark.parametrize("scenario", ["case-white", "campaign-1939"])
def test_no_box_hides_another_or_a_hex_that_a_unit_could_stand_in(scenario):
    game = tkenv.Game(scenario)
    rules, drawn = game._rules, presenter_for(game).map_info()["hexes"]
    boxes = [(each["x"], each["y"]) for each in drawn.values() if "box" in each]
    assert len(set(boxes)) == len(boxes) == 3 * len(rules.names.zones) + len(rules.names.boxes) + 1
    for name in rules.names.hexes:
        if (drawn[name]["x"], drawn[name]["y"]) in boxes:
            assert not any(rules.board.hexes[side.to].land for side in rules.board.hexes[rules.names.hex(name)].sides)
