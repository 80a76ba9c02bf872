"""Occupation and internment in a campaign."""

import pytest

from positions import FLIPPED, pick, where
from reckonings import announced, asked, reckoning

AXIS_MINORS = {"Hungary": "axis", "Italy": "axis"}
PARTS = [("a", "Germany foot", "pool"), ("b", "Germany foot", "pool")]
HOST = [("host", "Hungary foot", "e3202"), ("tanks", "Hungary tanks", "e3203"), ("next", "Hungary army", "pool")]
QUESTION = "answer occupation"


def in_hungary(*units, **more):
    ceded = dict.fromkeys(("Austria", "Czechoslovakia", "Yugoslavia"), "Germany")  # for the railways
    return reckoning("axis", *units, *HOST, *PARTS, countries=AXIS_MINORS, ceded=ceded, **more)


def med_hq(place):
    return [("Med", "Germany joint", place, {"holds": "part"}), ("part", "Italy foot", "holding box")]


@pytest.mark.rule("16.1.2")
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("Germany army", {"break down", "intern", "remove"}),
        ("Germany foot", set()),
        ("Germany air", set()),
        ("Italy foot", {"intern", "remove"}),
        ("Italy exp", set()),
        ("Hungary army", set()),
    ],
)
def test_what_causes_occupation(kind, options):
    assert asked(in_hungary(("guest", kind, "Budapest")), QUESTION) == options


@pytest.mark.rule("16.1.2", "14.24")
def test_a_no_occupation_marker_prevents_it():
    game = in_hungary(("guest", "Germany army", "Budapest"), displays={"no_occupation": ["Hungary"]})
    assert announced(game) == []


@pytest.mark.rule("16.1.2", "13.8.3")
def test_example_the_med_hq_occupies_any_minor_but_italy():
    assert announced(in_hungary(*med_hq("Rome"))) == []
    assert asked(in_hungary(*med_hq("Budapest")), QUESTION) == {"intern", "remove"}


@pytest.mark.rule("16.1.2", "10.2")
def test_a_dependent_counts_and_internment_needs_an_overland_supply_line():
    assert asked(in_hungary(("guest", "Germany army", "Tobruk")), QUESTION) == {"break down", "remove"}


@pytest.mark.rule("16.1.2")
@pytest.mark.parametrize(
    ("choice", "places"),
    [
        ("break down", ["delay", "e3201", "e3201", "e3201", "e3202", "e3203", "pool"]),
        ("intern", ["delay", "interned", "interned", "e3201", "e3202", "e3203", "pool"]),
        ("remove", ["e3201", "pool", "pool", "e3201", "pool", "delay", "pool"]),
    ],
)
def test_the_three_answers_to_occupation(choice, places):
    game = in_hungary(("guest", "Germany army", "Budapest"), ("small", "Germany post", "Budapest"))
    pick(game, choice)
    assert where(game, "guest", "a", "b", "small", "host", "tanks", "next") == places
    assert game.view().phasing == "western"


@pytest.mark.rule("16.1.2")
def test_each_occupied_country_is_settled_once():
    game = in_hungary(("first", "Germany army", "Budapest"), ("second", "Germany army", "Rome"))
    pick(game, "remove", "remove")
    assert (announced(game), game.view().phasing) == (["16.1.2", "16.1.2"], "western")


@pytest.mark.rule("16.7", "16.1.3")
def test_example_a_hungarian_in_annexed_poland_is_interned():
    units = [("Hungarian", "Hungary foot", "Krakow"), ("Exp", "Hungary exp", "Warsaw")]
    game = reckoning("axis", *units, countries=AXIS_MINORS, ceded={"Poland": "Germany"})
    assert where(game, "Hungarian", "Exp") == ["interned", "e3702"]


@pytest.mark.rule("16.7", "16.3.8", "13.8.3")
def test_a_multi_national_unit_in_a_german_dependent_is_interned_in_any_faction_s_turn():
    units = [*med_hq("Rostov"), ("air", "Italy air", "Stalino"), *PARTS]
    game = reckoning("western", *units, countries=AXIS_MINORS, dependents={"Donbass": "Germany"})
    assert where(game, "Med", "part", "air") == ["delay", "interned", "delay"]


def trespass(war):
    units = [("foot", "Germany foot", "Lwow"), ("post", "Germany post", "Wilno", FLIPPED)]
    displays = {"war": war, "postures": {"russia": "pact"}}
    return reckoning("soviet", *units, ceded={"Eastern Poland": "Russia"}, displays=displays)


@pytest.mark.rule("16.7", "16.5.7", "13.6.1.2")
def test_example_the_axis_leaves_eastern_poland_or_ends_the_pact():
    game, defiant = trespass("pre war"), trespass("pre war")
    assert game.to_move == "axis"
    pick(game, "intern")
    pick(defiant, "end policy")
    assert (where(game, "foot", "post"), game.view().postures["russia"]) == (["interned", "delay"], "pact")
    assert (where(defiant, "foot"), defiant.view().postures["russia"]) == ("e3504", "war")
    assert (game.view().war_state, defiant.view().war_state) == ("pre war", "limited war")


@pytest.mark.rule("16.7", "13.6.1.1")
@pytest.mark.parametrize(
    ("war", "britain", "france", "place"),
    [
        ("pre war", "appeasement", "appeasement", "interned"),
        ("limited war", "appeasement", "appeasement", "w3516"),
        ("limited war", "appeasement", "entente", "interned"),
        ("limited war", "appeasement", "war", "interned"),
        ("limited war", "war", "entente", "interned"),
        ("limited war", "war", "war", "w3516"),
    ],
)
def test_an_allied_unit_where_a_policy_forbids_it_is_interned(war, britain, france, place):
    displays = {"war": war, "postures": {"britain": britain, "france": france}}
    game = reckoning("soviet", ("BEF", "Britain foot", "Paris"), countries={"France": "western"}, displays=displays)
    assert where(game, "BEF") == place


@pytest.mark.rule("16.7")
def test_a_partisan_base_is_interned_in_an_enemy_country_but_not_in_a_conquered_one():
    bases = [("lost", "western-partisan-base", "e3203"), ("kept", "western-partisan-base", "Sarajevo")]
    game = reckoning("axis", *bases, countries=AXIS_MINORS, conquered={"Yugoslavia": "soviet"})
    assert where(game, "lost", "kept") == ["delay", "w2827"]
