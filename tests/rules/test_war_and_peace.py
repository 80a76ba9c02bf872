"""Declarations of war and Truces (6.1), the War State (12), and the end of a Policy (13.6)."""

import pytest

from positions import befall, offered, pick, play, where
from tkenv.games.totaler_krieg.politics.activation import END_POLICY
from tkenv.games.totaler_krieg.politics.postures import break_policy, end_policy
from tkenv.games.totaler_krieg.rules.terms import AXIS, Posture, War
from worlds import PEACE, army, arrival, due, europe, next_turn, world

OUTBREAK = {"late": (army("Britain"), "outbreak of war"), "neutral": (army("Poland"), "outbreak of war")}


def peace_segment(faction="axis", turn="June-July 1941", *units, **displays):
    stated = {"segment": "war and peace", "faction": faction, "turn": turn, "last_turn": "Nov-Dec 1948"}
    return world(*units, displays=displays, **stated)


def intrude(game, place):
    inside = europe(game)
    inside.then(break_policy(AXIS, place=inside.names.anywhere(place)))
    game._play(None)


@pytest.mark.rule("6.1", "6.1.1", "13.6.1.2")
def test_the_axis_declares_one_war_after_another_and_ends_the_victims_policy():
    game = peace_segment(war="limited war", postures={"western minors": "guarantees", "britain": "guarantees"})
    pick(game, "declare war", "Greece", "declare war", "Finland")
    view = game.view()
    assert (view.nation("Greece").faction, view.nation("Finland").faction) == ("western", "soviet")
    assert view.postures["britain"] == "war"
    assert offered(game, "option") == {"done", "declare war"}


@pytest.mark.rule("6.1.1", "14.24")
def test_the_victim_of_an_allied_declaration_joins_the_axis_and_may_refuse_occupation():
    game = peace_segment("western")
    pick(game, "declare war", "Portugal")
    assert game.to_move == "axis"
    play(game, "accept")
    assert game.view().nation("Portugal").faction == "axis"
    assert "no occupation" in game.view().nation("Portugal").markers
    portugal = europe(game).areas[europe(game).find("Portugal")]
    assert portugal.provoked
    next_turn(game)
    assert not portugal.provoked


@pytest.mark.rule("6.1.1", "12.1", "12.2")
@pytest.mark.parametrize(
    ("war", "faction", "allowed"),
    [
        ("pre war", "axis", False),
        ("limited war", "axis", True),
        ("limited war", "western", False),
        ("limited war", "soviet", False),
        ("total war", "soviet", True),
    ],
)
def test_the_war_state_says_who_may_declare_war(war, faction, allowed):
    game = peace_segment(faction, war=war, postures=PEACE)
    assert ("declare war" in offered(game, "option") and game.to_move == faction) == allowed


@pytest.mark.rule("13.6.1.2", "14.11")
def test_the_enforced_peace_shields_a_neutral_under_the_ostland_accord():
    postures = {"russia": "ostland", "soviet minors": "ostland"}
    game = peace_segment("axis", "June-July 1941", due("enforced-peace", "May-June 1942"), postures=postures)
    play(game, "declare war")
    assert "Greece" in offered(game, "country")
    assert "Finland" not in offered(game, "country")


@pytest.mark.rule("6.1.2", "14.34")
def test_example_outside_a_seasonal_turn_only_negotiations_are_reduced_and_all_together():
    game = peace_segment(postures={"russia": "armistice", "britain": "negotiation", "france": "negotiation"})
    play(game, "done", "reduce truce")
    postures = game.view().postures
    assert (postures["russia"], postures["britain"], postures["france"]) == ("armistice", "war", "war")
    assert "reduce truce" not in offered(game, "option")


@pytest.mark.rule("6.1.2", "13.6.2.3")
def test_an_allied_faction_reduces_only_its_own_truces_by_one_level():
    postures = {"russia": "reassess policy", "soviet minors": "armistice", "britain": "armistice"}
    game = peace_segment("soviet", "May-June 1941", war="limited war", postures=postures)
    play(game, "reduce truce")
    assert [game.view().postures[box] for box in postures] == ["armistice", "negotiation", "armistice"]


@pytest.mark.rule("12", "12.2")
def test_limited_war_brings_in_the_outbreak_of_war_units_of_active_countries():
    game = world(mix=OUTBREAK, displays={"war": "pre war", "postures": PEACE})
    befall(game, "start war", amount=War.LIMITED_WAR)
    assert (game.view().war_state, where(game, "late", "neutral")) == ("limited war", ["delay", "aside"])
    assert game.view().postures == PEACE


@pytest.mark.rule("12")
def test_there_is_no_going_back_to_an_earlier_war_state():
    game = world()
    befall(game, "start war", amount=War.LIMITED_WAR)
    assert game.view().war_state == "total war"


@pytest.mark.rule("12.3", "13.8.7")
def test_total_war_ends_most_policies_and_lets_the_axis_lift_truces():
    postures = PEACE | {"russia": "ostland", "britain": "armistice", "soviet minors": "negotiation"}
    displays = {"war": "pre war", "postures": postures, "pacific": {"soviet": "limited war"}}
    game = world(("Japan", "pacific-limited-war", "pacific"), mix=OUTBREAK, displays=displays)
    befall(game, "start war", amount=War.TOTAL_WAR)
    pick(game, "Britain", "done")
    assert list(game.view().postures.values()) == ["isolationism", "war", "war", "war", "ostland", "negotiation"]
    assert where(game, "late", "Japan") == ["delay", "removed"]
    assert game.view().pacific_war("soviet") == "pre war"


def total_war_in_may_1941():
    game = world(displays={"war": "limited war"}, turn="May-June 1941")
    befall(game, "start war", amount=War.TOTAL_WAR)
    return game


@pytest.mark.rule("12.3")
def test_example_pacific_total_war_follows_one_season_later():
    assert arrival(total_war_in_may_1941(), "Pacific Total War") == "Aug-Sept 1941"


@pytest.mark.rule("12.3", "14.37.2")
def test_example_the_uscl_first_rises_three_seasons_later():
    assert arrival(total_war_in_may_1941(), "Increase USCL") == "Mar-Apr 1942"


@pytest.mark.rule("12.3", "14.38")
def test_example_ve_day_is_four_years_later():
    assert arrival(total_war_in_may_1941(), "V-E Day") == "May-June 1945"


@pytest.mark.rule("13.6", "13.6.1", "14.28")
def test_example_a_posture_box_gives_the_posture_of_a_country_and_its_dependents():
    game = world(displays={"postures": {"united states": "isolationism", "britain": "appeasement"}})
    postures = [game.view().nation(name).posture for name in ("United States", "Russia", "Malta", "Germany")]
    assert postures == ["isolationism", "war", "appeasement", "war"]


@pytest.mark.rule("13.6.1.2")
@pytest.mark.parametrize(("britain", "france", "after"), [("guarantees", "guarantees", "war"),
                                                          ("appeasement", "entente", "appeasement")])  # fmt: skip
def test_example_ending_frances_policy_removes_all_its_markers_and_no_other(britain, france, after):
    game = world(displays={"postures": {"britain": britain, "france": france}})
    end_policy(europe(game), Posture[france.upper()])
    assert (game.view().postures["france"], game.view().postures["britain"]) == ("war", after)


@pytest.mark.rule("13.6.1.2")
def test_a_truce_replaces_every_marker_of_a_policy():
    game = world(displays={"postures": PEACE})
    end_policy(europe(game), Posture.APPEASEMENT, Posture.ARMISTICE)
    assert game.view().postures == PEACE | {"britain": "armistice", "france": "armistice"}


@pytest.mark.rule("13.6.1.2", "12")
def test_example_polands_activation_ends_the_guarantees_and_pre_war():
    guaranteed = dict.fromkeys(("britain", "france", "western minors"), "guarantees")
    game = world(displays={"war": "pre war", "postures": PEACE | guaranteed})
    befall(game, "activate as allied", "axis", "Poland", amount=END_POLICY)
    play(game, "western")
    assert game.view().postures == PEACE | dict.fromkeys(guaranteed, "war")
    assert game.view().war_state == "limited war"


@pytest.mark.rule("13.6.1.2")
def test_example_the_axis_chooses_which_policy_a_fleet_in_the_north_sea_ends():
    displays = {"war": "limited war", "postures": {"britain": "appeasement", "france": "entente"}}
    game = world(displays=displays, countries={"France": "western"})
    intrude(game, "North Sea On Station")
    assert offered(game, "country") == {"Britain", "France"}
    pick(game, "France")
    assert (game.view().postures["britain"], game.view().postures["france"]) == ("appeasement", "war")


@pytest.mark.rule("13.6.1.2")
def test_example_entering_a_french_dependent_ends_appeasement():
    game = world(displays={"war": "limited war", "postures": PEACE}, countries={"France": "western"})
    intrude(game, "w2020")
    assert game.view().postures == PEACE | {"britain": "war", "france": "war"}
