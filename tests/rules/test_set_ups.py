"""Each shipped campaign opens in a position that the rules could have led to."""

from collections import Counter
from functools import cache

import pytest

import tkenv
from tests.card_positions import europe_of
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.games.totaler_krieg.politics.conditional import PERMANENT
from tkenv.games.totaler_krieg.politics.lend_lease import check_lend_lease, check_lend_lease_marker
from tkenv.games.totaler_krieg.politics.requirements import selectable
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES

CAMPAIGNS = ["campaign-1937", "campaign-1939", "campaign-1941", "fire-in-the-east", "great-crusade"]
each_campaign = pytest.mark.parametrize("name", CAMPAIGNS)


@cache
def pack(name):
    return load_ruleset(name).pack


def set_up(name):
    """Before even the steps that play themselves."""
    rules = load_ruleset(name)
    return rules.europe(rules.opening(0))


def units(name, *kinds):
    return [unit for unit, _ in pack(name).units if unit.counter in kinds or not kinds]


def place(name, marker):
    (unit,) = units(name, marker)
    return unit.at


def history(name):
    """The faction, number and text of each card that has been revealed."""
    campaign = pack(name).scenario.campaign
    for faction in FACTION_NAMES:
        for number in filter(None, [*campaign.played.get(faction, ()), campaign.current.get(faction)]):
            yield faction, number, getattr(pack(name).cards, faction)[number]


@pytest.mark.rule("15.38", "14.39", "13.7.2", "16.2.1")
@each_campaign
def test_the_war_economies_of_france_and_italy_are_in_force_while_they_fight(name):
    scenario = pack(name).scenario
    france = (
        "removed" if scenario.campaign.vichy else "strategic warfare" if "France" in scenario.countries else "aside"
    )
    italy = "strategic warfare" if "Italy" in scenario.countries else "aside"
    assert (place(name, "french-war-economy"), place(name, "italian-war-economy")) == (france, italy)


@pytest.mark.rule("14.26.1")
def test_the_pacific_is_rolled_for_in_summer_and_winter_so_that_winter_1939_is_the_last_time():
    (marker,) = units("campaign-1937", "pacific-limited-war")
    assert marker.at == "turn track" and marker.arrives in ("May-June 1937", "Nov-Dec 1937")


@pytest.mark.rule("14.26.1", "13.8.7")
@pytest.mark.parametrize("name", ["campaign-1939", "campaign-1941", "fire-in-the-east"])
def test_japan_has_its_limited_war_by_the_end_of_1939(name):
    assert (place(name, "pacific-limited-war"), pack(name).scenario.campaign.pacific) == (
        "pacific",
        {"soviet": "limited war"},
    )


@pytest.mark.rule("12.3", "14.26.1")
def test_barbarossa_ends_the_limited_war_in_the_pacific():
    view = tkenv.Game("campaign-1941", seed=0).view()
    assert (view.war_state, view.unit("Pacific Limited War").place) == ("total war", "removed")


@pytest.mark.rule("12.3", "14.26.2", "14.37.2", "14.37.4", "14.38")
def test_the_great_crusade_has_the_markers_of_a_total_war_that_began_in_may_1941():
    name = "great-crusade"
    due = {unit.counter: unit.arrives for unit in units(name, "ve-day", "increase-uscl")}
    assert (due, pack(name).scenario.campaign.uscl) == ({"ve-day": "May-June 1945", "increase-uscl": "Mar-Apr 1944"}, 2)
    markers = ("pacific-limited-war", "pacific-total-war", "us-entry")
    assert [place(name, marker) for marker in markers] == ["removed", "pacific", "removed"]


@pytest.mark.rule("12.2")
def test_every_outbreak_of_war_counter_is_delayed_as_the_war_breaks_out():
    assert {unit.at for unit in units("campaign-1939") if unit.group == "outbreak of war"} == {"delay"}
    assert {unit.at for unit in units("campaign-1937") if unit.group == "outbreak of war"} == {"aside"}


@pytest.mark.rule("12.1")
def test_before_the_war_every_unit_is_at_home_or_in_a_dependent():
    view = tkenv.Game("campaign-1937", seed=0).view()
    deployed = [unit for unit in view.units() if unit.steps and unit.place in pack("campaign-1937").map.hexes]
    assert len(deployed) > 40 and all(view.country(unit.place) == unit.nation for unit in deployed)


@pytest.mark.rule("2.3.2.4")
@pytest.mark.parametrize("name", [*CAMPAIGNS, "case-white", "fall-of-france", "barbarossa"])
def test_fortresses_and_garrisons_stand_on_their_sites(name):
    europe = set_up(name)
    for unit, model in enumerate(europe.names.models):
        at = europe.names.places[europe.counters[unit].place]
        assert not model.site.hexes or at in model.site.hexes or at not in europe.names.hexes, model.label


@pytest.mark.rule("1.1.2", "1.1.2.2")
@each_campaign
def test_the_cards_that_have_been_played_have_had_their_effects(name):
    campaign, entered = pack(name).scenario.campaign, Counter()
    for faction, number, card in history(name):
        gone = {*campaign.played.get(faction, ()), *campaign.removed.get(faction, ())}
        assert {each for effect in card.option_card for each in effect.remove} <= gone, number
        assert not (card.requires and card.requires.played) or card.requires.played in gone, number
        entered.update(card.reinforcements())
    for kind in entered:
        if pack(name).counters[kind].marker:
            assert place(name, kind) != "aside", kind


@pytest.mark.rule("1.1.3", "1.1.3.1", "1.1.3.2", "1.1.3.3")
@each_campaign
def test_each_pending_card_could_have_been_selected(name):
    europe = set_up(name)
    for faction, number in pack(name).scenario.campaign.pending.items():
        assert europe.names.card(f"{faction} {number}") in selectable(europe, FACTION_NAMES.index(faction))


@pytest.mark.rule("16.1.1", "16.1.2", "16.3.1", "16.3.6", "16.5.1", "16.5.4", "16.7")
@each_campaign
def test_no_conditional_event_is_overdue(name):
    europe, every_turn = set_up(name), (check_lend_lease, check_lend_lease_marker)
    for faction, checks in PERMANENT.items():
        if europe.board.plays[faction]:
            assert [check.__name__ for _, check in checks if check not in every_turn and check(europe, faction)] == []


@pytest.mark.rule("16.5.3")
@each_campaign
def test_russia_has_mobilized_before_the_invasion_only_by_its_card(name):
    campaign = pack(name).scenario.campaign
    assert ("emergency mobilization" in campaign.occurred) == ("4d" in campaign.played.get("soviet", ()))


@pytest.mark.rule("16.2.1")
@pytest.mark.parametrize("name", ["campaign-1941", "great-crusade"])
def test_case_yellow_has_left_syria_a_country_and_alsace_german(name):
    europe = europe_of(game := tkenv.Game(name, seed=0))
    assert europe.exists(europe.find("Syria")) and game.view().country("Metz") == "Germany"


@pytest.mark.rule("16.1.1", "16.2.1")
@pytest.mark.parametrize("name", ["campaign-1941", "great-crusade"])
def test_the_exiles_of_the_fallen_countries_are_in_play_and_no_others(name):
    exiles = {pack(name).counters[unit.counter].exile_of for unit in units(name) if unit.at != "aside"}
    assert exiles - {None} == {"France", "Poland"}
