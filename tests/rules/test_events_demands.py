"""Demands for land, and what comes of them."""

import pytest

from event_scenes import LIMITED_WAR, PEACE, PRE_WAR, displays, is_over, kinds_in, leaning, scene, side, table
from positions import befall, offered, pick, where

GUARANTEES = {
    "war": "pre war",
    "postures": PRE_WAR["postures"] | {"britain": "guarantees", "western minors": "guarantees"},
}
PANZERS = ("Panzers", "Germany armor", "Munich")
OUTBREAK = [
    (name, f"{nation} infantry", "aside", {"group": "outbreak of war"})
    for name, nation in (("Landwehr", "Germany"), ("Territorials", "Britain"), ("Militia", "Russia"))
]
DEPOT = ("Depot", "Russia detachment", "pool")


@pytest.mark.rule("15.3")
def test_example_poland_cedes_its_east_and_leans_to_the_axis():
    game = scene()
    befall(game, "ceded land", "soviet", "Poland", "Eastern Poland")
    assert (game.view().ceded_lands(), leaning(game, "Poland")) == ({"Eastern Poland": "Russia"}, "axis")
    active = scene(countries={"Poland": "western"})
    befall(active, "ceded land", "soviet", "Poland", "Eastern Poland")
    assert (active.view().ceded_lands(), leaning(active, "Poland")) == ({"Eastern Poland": "Russia"}, None)


@pytest.mark.rule("15.3")
@pytest.mark.parametrize(
    ("faction", "before", "die", "after"),
    [
        ("axis", None, 3, "western"), ("axis", None, 4, "soviet"), ("axis", "axis", 1, None),
        ("axis", "neutrality", 1, None), ("axis", "soviet", 1, "soviet"),
        ("soviet", "western", 1, None), ("soviet", "neutrality", 1, None), ("soviet", "axis", 1, "axis"),
    ],
)  # fmt: skip
def test_a_country_that_cedes_land_turns_away(faction, before, die, after):
    game = scene(displays={"influence": {"Poland": before} if before else {}})
    befall(
        game, "ceded land", faction, "Poland", "Polish Corridor" if faction == "axis" else "Eastern Poland", dice=[die]
    )
    assert leaning(game, "Poland") == after


@pytest.mark.rule("15.3")
def test_a_country_far_from_russia_turns_to_the_west():
    game = scene()
    befall(game, "ceded land", "axis", "Belgium-Holland", "Gau Moselland", dice=[6])
    assert leaning(game, "Belgium-Holland") == "western"


@pytest.mark.rule("15.3")
def test_a_detachment_may_garrison_ceded_land():
    game = scene(DEPOT)
    befall(game, "ceded land", "soviet", "Poland", "Eastern Poland")
    assert offered(game, "hex") == {"e3504", "e3905"}
    pick(game, "e3905")
    assert (where(game, "Depot"), game.view().unit("Depot").symbol) == ("e3905", "detachment")


@pytest.mark.rule("15.7")
def test_resistance_under_locarno_is_an_international_crisis():
    game = scene(displays=PRE_WAR | table("international crisis", "ceded land"))
    befall(game, "country resists", "axis", "Austria")
    assert (game.view().ceded_lands(), game.view().war_state) == ({"Austria": "Germany"}, "pre war")


@pytest.mark.rule("15.7")
def test_resistance_under_a_guarantee_starts_the_war():
    game = scene(displays=GUARANTEES)
    befall(game, "country resists", "axis", "Poland", "Polish Corridor")
    pick(game, "western")
    view = game.view()
    assert (side(game, "Poland"), view.war_state, view.postures["britain"]) == ("western", "limited war", "war")
    assert (view.claims("axis"), displays(game).hands[0].blitz) == (["Polish Corridor"], 1)


@pytest.mark.rule("15.7")
def test_resistance_in_limited_war_ends_even_locarno():
    game = scene(displays=LIMITED_WAR | {"postures": {"western minors": "locarno"}})
    befall(game, "country resists", "axis", "Austria")
    assert (side(game, "Austria"), game.view().postures["western minors"]) == ("western", "war")


@pytest.mark.rule("15.7")
def test_example_the_winter_war_costs_russia_two_infantry_steps():
    units = ("A", "Russia infantry", "Moscow"), ("B", "Russia infantry", "Kiev"), ("Tanks", "Russia armor", "Minsk")
    game = scene(*units, displays=LIMITED_WAR | {"postures": {"russia": "pact"}})
    befall(game, "country resists", "soviet", "Finland", "Finnish Frontier")
    assert offered(game, "unit") == {"A", "B", "Tanks"}
    pick(game, "A")
    assert (where(game, "A", "B", "Tanks"), side(game, "Finland")) == (["pool", "pool", "e3906"], None)


@pytest.mark.rule("15.7")
def test_resistance_to_britain_under_a_policy_costs_british_steps():
    game = scene(("Tanks", "Britain armor", "London"), displays=LIMITED_WAR | {"postures": PEACE})
    befall(game, "country resists", "western", "Turkey", "Turkish Straits")
    assert (where(game, "Tanks"), side(game, "Turkey")) == ("delay", None)


@pytest.mark.rule("15.7")
def test_a_country_that_resists_an_ally_at_war_joins_the_axis():
    game = scene()
    befall(game, "country resists", "soviet", "Rumania", "Bessarabia")
    assert (side(game, "Rumania"), game.view().claims("soviet")) == ("axis", ["Bessarabia"])
    assert displays(game).hands[2].blitz == 1


@pytest.mark.rule("15.12")
def test_a_settlement_gives_the_protector_influence_next_door():
    game = scene(displays=PRE_WAR)
    befall(game, "diplomatic settlement", "axis", "Austria")
    assert game.to_move == "western"
    assert offered(game, "country") == {"Czechoslovakia", "Hungary", "Italy", "Switzerland", "Yugoslavia"}
    pick(game, "Italy", "influence")
    assert (leaning(game, "Italy"), game.view().ceded_lands()) == ("western", {"Austria": "Germany"})


@pytest.mark.rule("15.16")
def test_further_concessions_take_a_region_and_then_the_country():
    game = scene(DEPOT)
    befall(game, "further concessions", "soviet", "Finland")
    assert is_over(game)
    assert (game.view().ceded_lands(), leaning(game, "Finland")) == ({"Finnish Frontier": "Russia"}, "axis")
    befall(game, "further concessions", "soviet", "Finland")
    pick(game, "e4605")
    assert (game.view().ceded_lands()["Finland"], where(game, "Depot")) == ("Russia", "e4605")


@pytest.mark.rule("15.16")
def test_turkey_concedes_the_straits_second():
    game = scene(DEPOT, ceded={"Turkish Frontier": "Russia"}, displays={"influence": {"Turkey": "western"}})
    befall(game, "further concessions", "soviet", "Turkey")
    assert offered(game, "hex") == {"e2508"}
    pick(game, "done")
    assert (game.view().ceded_lands()["Turkish Straits"], leaning(game, "Turkey")) == ("Russia", None)


@pytest.mark.rule("15.16")
def test_british_straits_are_not_conceded():
    game = scene(ceded={"Turkish Frontier": "Russia"}, dependents={"Turkish Straits": "Britain"})
    befall(game, "further concessions", "soviet", "Turkey")
    assert (game.view().ceded_lands()["Turkish Straits"], leaning(game, "Turkey")) == ("Britain", None)


@pytest.mark.rule("15.17")
def test_gradual_decline_delays_the_cession_and_keeps_the_peace():
    game = scene(displays=PRE_WAR)
    befall(game, "gradual decline", "axis", "Czechoslovakia")
    pick(game, "Hungary", "influence")
    view = game.view()
    assert (leaning(game, "Hungary"), kinds_in(game, "delay")) == ("axis", ["ceded-czechoslovakia"])
    assert (side(game, "Czechoslovakia"), view.postures["western minors"]) == ("western", "locarno")
    assert (view.war_state, view.ceded_lands()) == ("pre war", {})


@pytest.mark.rule("15.22")
def test_a_military_defeat_mobilizes_only_the_axis():
    game = scene(PANZERS, *OUTBREAK, displays=PRE_WAR)
    befall(game, "military defeat", "axis", "Austria")
    assert where(game, "Panzers", "Guard") == ["delay", "w3825"]  # one infantry step is not enough
    assert where(game, "Landwehr", "Territorials", "Militia") == ["delay", "aside", "aside"]
    assert (game.view().war_state, game.view().ceded_lands()) == ("pre war", {})


@pytest.mark.rule("15.24")
def test_a_military_victory_takes_the_land_and_mobilizes_everyone():
    game = scene(PANZERS, *OUTBREAK, displays=PRE_WAR)
    befall(game, "military victory", "axis", "Austria")
    assert where(game, "Panzers", "Landwehr", "Territorials", "Militia") == ["delay"] * 4
    assert (game.view().war_state, game.view().ceded_lands()) == ("pre war", {"Austria": "Germany"})
