"""Political events that bring Minor Countries to a side, or create them."""

import pytest

from event_scenes import LIMITED_WAR, PRE_WAR, area_table, is_over, leaning, options, scene, side, table
from positions import FLIPPED, TWO, befall, offered, pick, where

STRONGHOLD = ("Stronghold", "civil-war-stronghold", "Madrid")
REPUBLIC = {"republican_support": "soviet"}
HUNGARIANS = ("Honved", "hungarian corps", "aside")


@pytest.mark.rule("15.2")
@pytest.mark.parametrize(("faction", "enemy"), [("axis", "western"), ("soviet", "axis")])
def test_a_border_war_brings_in_a_neighbour_on_the_other_side(faction, enemy):
    game = scene(displays={"influence": {"Austria": "western"}})
    befall(game, "border war", faction, "Hungary")
    assert offered(game, "country") == {"Austria", "Czechoslovakia", "Rumania", "Yugoslavia"}
    pick(game, "Austria")
    assert (side(game, "Hungary"), side(game, "Austria")) == (faction, enemy)


@pytest.mark.rule("15.2")
def test_a_border_war_reaches_the_neighbours_of_a_dependent():
    game = scene()
    befall(game, "border war", "axis", "Italy")
    assert "Greece" in offered(game, "country")


@pytest.mark.rule("15.6")
@pytest.mark.parametrize("influence", [{}, {"Hungary": "axis"}])
def test_a_country_joins_the_axis(influence):
    game = scene(displays={"influence": influence})
    befall(game, "country joins axis", "axis", "Hungary")
    assert side(game, "Hungary") == "axis"


@pytest.mark.rule("15.6", "14.14")
def test_example_western_influence_keeps_yugoslavia_out_once():
    game = scene(displays={"influence": {"Yugoslavia": "western"}})
    befall(game, "country joins axis", "axis", "Yugoslavia")
    assert (side(game, "Yugoslavia"), leaning(game, "Yugoslavia")) == (None, None)


@pytest.mark.rule("15.6", "14.9", "14.23")
def test_each_marker_in_the_way_takes_a_result_of_its_own():
    game = scene(STRONGHOLD, displays=REPUBLIC | {"influence": {"Spain": "neutrality"}})
    befall(game, "country joins axis", "axis", "Spain")
    pick(game, "remove stronghold")
    assert (where(game, "Stronghold"), leaning(game, "Spain")) == ("removed", "neutrality")
    befall(game, "country joins axis", "axis", "Spain")
    assert side(game, "Spain") is None
    befall(game, "country joins axis", "axis", "Spain")
    assert side(game, "Spain") == "axis"


@pytest.mark.rule("15.9")
@pytest.mark.parametrize(("faction", "joins"), [("axis", "western"), ("western", "axis")])
def test_a_coup_turns_a_country_against_the_faction_without_mobilization(faction, joins):
    game = scene(HUNGARIANS)
    befall(game, "coup detat", faction, "Hungary", dice=[6])
    pick(game, "e3201")
    assert is_over(game)
    assert (side(game, "Hungary"), game.view().unit("Honved").steps) == (joins, 1)


@pytest.mark.rule("15.10")
def test_an_axis_declaration_of_war_ends_the_victims_policy():
    game = scene(displays=LIMITED_WAR | {"postures": {"britain": "guarantees", "western minors": "guarantees"}})
    befall(game, "declare war", "axis", "Greece")
    assert (side(game, "Greece"), game.view().postures["britain"]) == ("western", "war")


@pytest.mark.rule("15.10")
def test_an_allied_declaration_of_war_makes_an_axis_country():
    game = scene()
    befall(game, "declare war", "soviet", "Finland")
    assert side(game, "Finland") == "axis"


@pytest.mark.rule("15.13")
def test_diplomatic_success_gives_influence_in_a_neutral_only():
    game = scene(displays=area_table("Hungary"))
    befall(game, "diplomatic success", "soviet")
    pick(game, "influence")
    assert leaning(game, "Hungary") == "soviet"
    game = scene(displays=area_table("Hungary") | {"free_passage": ["Hungary"]}, countries={"Hungary": "soviet"})
    befall(game, "diplomatic success", "soviet")
    assert is_over(game)


@pytest.mark.rule("15.15")
def test_free_passage_activates_a_country_with_its_marker():
    game = scene(displays={"influence": {"Sweden": "axis"}})
    befall(game, "free passage", "axis", "Sweden")
    assert (side(game, "Sweden"), game.view().nation("Sweden").markers) == ("axis", ("free passage",))


@pytest.mark.rule("15.15", "14.23")
@pytest.mark.parametrize("marker", ["neutrality", "soviet"])
def test_free_passage_only_removes_a_marker_that_is_in_the_way(marker):
    game = scene(displays={"influence": {"Sweden": marker}})
    befall(game, "free passage", "western", "Sweden")
    assert (side(game, "Sweden"), leaning(game, "Sweden")) == (None, None)


@pytest.mark.rule("15.19", "14.14")
def test_example_influence_in_a_rumania_that_leans_to_the_soviets():
    game = scene(displays=LIMITED_WAR | {"influence": {"Rumania": "soviet"}})
    for faction in ("axis", "western"):
        other = game.clone()
        befall(other, "influence", faction, "Rumania")
        assert options(other) == {"remove marker", "done"}
    befall(game, "influence", "soviet", "Rumania")
    pick(game, "activate")
    assert side(game, "Rumania") == "soviet"


@pytest.mark.rule("15.19")
@pytest.mark.parametrize(("faction", "may_activate"), [("axis", True), ("western", False), ("soviet", False)])
def test_locarno_and_the_cordon_keep_a_country_from_the_allies_in_pre_war(faction, may_activate):
    game = scene(displays=PRE_WAR | {"influence": {"Hungary": faction}})
    befall(game, "influence", faction, "Hungary")
    assert ("activate" in options(game)) == may_activate


@pytest.mark.rule("15.19", "14.9", "14.31")
@pytest.mark.parametrize(("faction", "more"), [("axis", set()), ("western", set()), ("soviet", {"influence"})])
def test_an_enemy_stronghold_keeps_influence_out(faction, more):
    game = scene(STRONGHOLD, displays=REPUBLIC)
    befall(game, "influence", faction, "Spain")
    assert options(game) == {"done", "remove stronghold"} | more


@pytest.mark.rule("15.19")
@pytest.mark.parametrize(("marker", "option"), [("free_passage", "wider involvement"), ("no_occupation", "remove")])
def test_influence_frees_a_friendly_minor(marker, option):
    game = scene(displays={marker: ["Hungary"]}, countries={"Hungary": "axis"})
    befall(game, "influence neighbour", "axis", land="Rumania")
    assert "Spain" not in offered(game, "country")
    pick(game, "Hungary", option)
    assert game.view().nation("Hungary").markers == ()


@pytest.mark.rule("15.27", "14.23")
@pytest.mark.parametrize(("before", "after"), [(None, "neutrality"), ("axis", None), ("neutrality", "neutrality")])
def test_neutrality(before, after):
    game = scene(displays={"influence": {"Turkey": before} if before else {}})
    befall(game, "neutrality", "axis", "Turkey")
    assert leaning(game, "Turkey") == after


@pytest.mark.rule("15.26")
def test_minor_country_politics_lets_the_axis_risk_an_incident():
    cards = area_table("Hungary")["cards"] | table("diplomatic incident", "country joins axis")["cards"]
    game = scene(displays=LIMITED_WAR | {"cards": cards})
    befall(game, "minor country politics", "western")
    assert (game.to_move, options(game)) == ("axis", {"done", "incident"})
    pick(game, "incident")
    assert side(game, "Hungary") == "axis"


@pytest.mark.rule("15.26")
@pytest.mark.parametrize(("owner", "enemy"), [("axis", "western"), ("soviet", "axis"), ("western", None)])
def test_an_axis_or_soviet_minor_starts_a_war_of_its_own(owner, enemy):
    game = scene(displays=LIMITED_WAR | area_table("Portugal"), countries={"Portugal": owner})
    befall(game, "minor country politics")
    assert side(game, "Spain") == enemy


@pytest.mark.rule("15.26")
def test_a_war_weary_minor_loses_two_steps_in_total_war():
    units = ("Honved", "hungarian corps", "Budapest", TWO), ("Reserve", "Hungary infantry", "Vienna")
    game = scene(*units, displays=area_table("Hungary"), countries={"Hungary": "axis", "Austria": "axis"})
    befall(game, "minor country politics", "soviet")
    pick(game, "Honved", "Reserve")
    assert (game.view().unit("Honved").steps, where(game, "Reserve")) == (1, "pool")


@pytest.mark.rule("15.26")
@pytest.mark.parametrize(("area", "city"), [("Poland", "Lwow"), ("Libya", "Benghazi")])
def test_an_uprising_costs_the_axis_a_step_in_occupied_land(area, city):
    unit = ("Garrison", "Germany infantry", city)
    game = scene(unit, displays=area_table(area), conquered={"Poland": "western"}, countries={"Italy": "axis"})
    befall(game, "minor country politics")
    assert where(game, "Garrison", "Guard") == ["pool", "w3825"]


@pytest.mark.rule("15.26")
def test_a_country_that_is_no_more_has_no_politics():
    game = scene(
        ("Garrison", "Germany infantry", "Vienna"), displays=area_table("Austria"), ceded={"Austria": "Germany"}
    )
    befall(game, "minor country politics")
    assert is_over(game)
    assert where(game, "Garrison") == "w3325"


@pytest.mark.rule("15.25")
def test_example_the_german_dependent_of_ukraine_becomes_a_country():
    units = ("Host", "Ukraine infantry", "aside"), ("Uk", "ukrainian colonial", "pool")
    game = scene(*units, dependents={"Ukraine": "Germany"})
    befall(game, "minor country created")
    pick(game, "Ukraine")
    assert (side(game, "Ukraine"), where(game, "Host", "Uk")) == ("axis", ["pool", "removed"])
    assert "Ukraine" not in game.view().ceded_lands()


@pytest.mark.rule("15.25")
def test_a_conquered_country_is_recreated_once_its_cities_are_held():
    units = [("Lancers", "Poland infantry", "conquered"), ("Guerrillas", "western-partisan-base", "Lodz")]
    units.append(("Post", "Germany detachment", "Lodz", FLIPPED))
    contested = scene(*units, ("Red", "Russia infantry", "Wilno"), conquered={"Poland": "western"})
    befall(contested, "minor country created")
    assert is_over(contested)
    game = scene(*units, conquered={"Poland": "western"})
    befall(game, "minor country created")
    pick(game, "Poland")
    assert (side(game, "Poland"), where(game, "Lancers", "Guerrillas")) == ("axis", ["pool", "delay"])
