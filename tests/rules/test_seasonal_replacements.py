"""Replacements from cards and markers (1.3.1, 1.3.2)."""

import pytest

from tests.card_positions import europe_of, season, select, shipped, take_replacements
from tests.positions import FLIPPED, comes_up, counter, offered, pick, skip_to

WARFARE = "strategic warfare"


def pool(nation, **more):
    """Ten infantry and ten armor units to take."""
    kinds = {symbol: counter(nation, "1-1-2", symbol, **more) for symbol in ("infantry", "armor")}
    return [(kind, kind, "pool", {"count": 10}) for kind in kinds], kinds


def replaced(nation, *markers, card=None, faction="axis", **scenario):
    units, kinds = pool(nation)
    game = season({"1": card or {}}, *units, *markers, counters=kinds, faction=faction, **scenario)
    select(game)
    return game


def with_vp_marker(box, tide, **displays):
    units, kinds = pool("Germany")
    game = season({"1": {}}, *units, counters=kinds, displays=displays)
    europe_of(game).displays.vp_box, europe_of(game).displays.axis_tide = box, tide
    select(game)
    return game


@pytest.mark.rule("1.3", "1.3.1")
def test_a_cards_steps_come_in_the_seasonal_turn_only():
    game = replaced("Germany", card={"replacements": {"Germany": {"infantry": 2}}}, last_turn="June-July 1941")
    assert take_replacements(game) == ["infantry"] * 2
    assert not comes_up(game, "take replacement")


@pytest.mark.rule("1.3.1", "1.3.3")
def test_example_case_yellow_brings_three_panzer_and_six_infantry_steps():
    units, kinds = pool("Germany")
    game = shipped("22a", *units, counters=kinds, turn="May-June 1940", countries={"Belgium-Holland": "western"})
    select(game, "9")
    assert take_replacements(game) == ["armor"] * 3 + ["infantry"] * 6


@pytest.mark.rule("1.3.1")
def test_a_country_of_another_faction_receives_nothing():
    game = replaced("France", card={"replacements": {"France": {"infantry": 2}}}, countries={"France": "western"})
    assert europe_of(game).areas[europe_of(game).find("France")].infantry == 0
    assert take_replacements(game) == []


@pytest.mark.rule("1.3.2.1", "14.4")
@pytest.mark.parametrize(("russia", "taken"), [("war", 1), ("pact", 0), ("armistice", 0)])
def test_the_anti_comintern_crusade_brings_a_colonial_step_while_russia_is_at_war(russia, taken):
    units, kinds = pool("Germany", colonial=True)
    more = ("Crusade", "anti-comintern-crusade", WARFARE), ("Guard", "german-infantry", "Minsk")
    game = season({"1": {}}, *units, *more, counters=kinds, displays={"postures": {"russia": russia}})
    select(game)
    assert len(take_replacements(game)) == taken


@pytest.mark.rule("1.3.2.2", "1.3.2.6", "14.21", "14.39")
@pytest.mark.parametrize("kind", ["axis-minor-country-production", "italian-war-economy"])
@pytest.mark.parametrize(("at", "side", "taken"), [(WARFARE, {}, 1), (WARFARE, FLIPPED, 2), ("delay", {}, 0)])
def test_production_and_war_economy_markers_bring_one_step_or_two(kind, at, side, taken):
    game = replaced("Italy", ("Marker", kind, at, side), countries={"Italy": "axis"})
    assert len(take_replacements(game)) == taken


@pytest.mark.rule("1.3.2.2")
def test_another_factions_production_brings_nothing():
    game = replaced("Italy", ("Marker", "western-minor-country-production", WARFARE), countries={"Italy": "axis"})
    assert take_replacements(game) == []


@pytest.mark.rule("1.3.2")
def test_example_minor_country_production_and_war_economy_build_two_italian_steps():
    markers = [(kind, kind, WARFARE) for kind in ("axis-minor-country-production", "italian-war-economy")]
    assert len(take_replacements(replaced("Italy", *markers, countries={"Italy": "axis"}))) == 2


@pytest.mark.rule("1.3.2.3", "14.25")
@pytest.mark.parametrize(("option", "armor", "infantry"), [("first", 0, 4), ("second", 1, 2), ("third", 2, 0)])
def test_example_no_retreat_at_axis_tide_4_brings_infantry_or_half_as_much_armor(option, armor, infantry):
    game = with_vp_marker(4, True, no_retreat=4)
    assert len(offered(game, "option")) == 3
    pick(game, option)
    assert take_replacements(game) == ["armor"] * armor + ["infantry"] * infantry


@pytest.mark.rule("1.3.2.3")
def test_no_retreat_brings_nothing_under_allied_crusade():
    assert take_replacements(with_vp_marker(1, False, no_retreat=2)) == []


@pytest.mark.rule("1.3.2.4", "14.32")
@pytest.mark.parametrize(("tide", "infantry"), [(True, 5), (False, 2)])
def test_ss_europa_counts_its_own_box_and_that_of_axis_tide(tide, infantry):
    game = with_vp_marker(3, tide, ss_europa=2)
    assert len(offered(game, "option")) == infantry // 2 + 1
    pick(game, "first")
    assert take_replacements(game) == ["infantry"] * infantry


@pytest.mark.rule("1.3.2.5", "14.37.5")
def test_the_victory_program_brings_an_infantry_and_an_armor_step():
    game = replaced("United States", ("Program", "us-victory-program", WARFARE), faction="western")
    assert take_replacements(game) == ["armor", "infantry"]


@pytest.mark.rule("6.2")
def test_conditional_replacements_come_in_every_turn():
    card = {"conditional_events": [{"replacements": {"Russia": {"infantry": 1}}}]}
    game = replaced("Russia", card=card, faction="soviet", last_turn="June-July 1941")
    for turn in ("May-June 1941", "June-July 1941"):
        skip_to(game, "take replacement")
        assert (game.view().turn, game.view().segment) == (turn, "conditional events")
        assert take_replacements(game) == ["infantry"]
