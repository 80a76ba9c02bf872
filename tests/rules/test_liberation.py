"""Reactivation, Liberation, French Liberation and Operation Avalanche."""

import pytest

from positions import befall, pick, where
from reckonings import PAST, announced, asked, holding, reckoning, standing

FRENCH_CITIES = ("Bordeaux", "Nantes", "Paris", "Lille", "Marseille", "Toulouse", "Lyon", "Vichy", "Metz")
POLISH_CITIES = ("Krakow", "Poznan", "Lodz", "Warsaw", "Lwow", "Wilno")
YUGOSLAVS = [(name, f"Yugoslavia {name}", "conquered") for name in ("res", "foot", "tanks")]
VICHY = [
    ("fleet", "V fleet", "pool"),
    ("res", "V res", "Algiers"),
    ("col", "V colonial", "delay"),
    ("foot", "V foot", "pool"),
]
ALLIES = {"western": "Britain foot", "soviet": "Russia foot"}
REACTIVATION = "choose reactivation"


def yugoslavia(faction, *units, owner=None, **more):
    return reckoning(faction, *YUGOSLAVS, *units, conquered={"Yugoslavia": owner or faction}, **more)


@pytest.mark.rule("16.3.1", "16.5.1")
@pytest.mark.parametrize("faction", ALLIES)
def test_a_conquered_country_with_a_free_capital_may_be_reactivated(faction):
    game = yugoslavia(faction, ("later", "Yugoslavia army", "aside", {"group": "card"}))
    declined = game.clone()
    pick(declined, "done")
    pick(game, "Yugoslavia")
    assert (standing(game, "Yugoslavia"), standing(declined, "Yugoslavia")) == (
        ("active", faction),
        ("conquered", faction),
    )
    assert where(game, "res", "foot", "tanks", "later") == ["e2902", "pool", "delay", "aside"]


@pytest.mark.rule("16.3.1", "16.5.1")
@pytest.mark.parametrize("faction", ALLIES)
def test_what_prevents_reactivation(faction):
    other = next(name for name in ALLIES if name != faction)
    held = yugoslavia(faction, ("post", "Germany post", "Belgrade", {"flipped": True}))
    bound = yugoslavia(faction, displays={"postures": {f"{faction} minors": "guarantees"}})
    besieged = yugoslavia(
        faction, ("base", f"{faction}-partisan-base", "Zagreb"), *holding("Germany foot", "Zagreb", "Belgrade")
    )
    for game in (held, bound, besieged, yugoslavia(faction, owner=other)):
        assert not asked(game, REACTIVATION)


@pytest.mark.rule("16.3.1", "16.5.1")
@pytest.mark.parametrize(("faction", "owner"), [("soviet", "western"), ("western", "soviet")])
def test_a_partisan_base_takes_a_country_from_the_other_ally(faction, owner):
    base = ("base", f"{faction}-partisan-base", "Sarajevo")
    game = yugoslavia(faction, base, *holding("Germany foot", "Belgrade"), owner=owner)
    pick(game, "Yugoslavia")
    assert (standing(game, "Yugoslavia"), where(game, "res")) == (("active", faction), "w2827")


@pytest.mark.rule("16.3.1")
def test_any_number_are_reactivated_and_the_reserve_has_a_choice_of_places():
    base = ("base", "western-partisan-base", "Sarajevo")
    game = reckoning("western", *YUGOSLAVS, base, conquered={"Yugoslavia": "western", "Poland": "western"})
    pick(game, "Yugoslavia")
    assert asked(game, "rally reserve", "hex") == {"w2827", "e2902"}
    pick(game, "e2902", "Poland")
    assert announced(game) == ["16.3.1", "16.3.1"]


@pytest.mark.rule("16.3.2", "16.5.2")
@pytest.mark.parametrize("faction", ALLIES)
def test_a_liberated_country_changes_sides(faction):
    units = [("foot", "Poland foot", "e3404"), ("tanks", "Poland tanks", "pool"), ("air", "Poland air", "pool")]
    units += [("Pol", "exile Poland", "aside"), *holding(ALLIES[faction], *POLISH_CITIES)]
    more = {"countries": {"Poland": "axis"}, "displays": {"free_passage": ["Poland"]}}
    game = reckoning(faction, *units, **more)
    assert (standing(game, "Poland"), game.view().nation("Poland").markers) == (("active", faction), ())
    assert where(game, "foot", "tanks", "air", "Pol") == ["pool", "delay", "removed", "delay"]
    assert standing(reckoning(faction, *units[:-1], **more), "Poland") == ("active", "axis")


@pytest.mark.rule("16.5.2")
def test_russia_liberates_a_conquered_western_country_and_takes_what_it_claims():
    game = reckoning(
        "soviet",
        *holding("Russia foot", *POLISH_CITIES),
        ("res", "Poland res", "conquered"),
        conquered={"Poland": "western"},
        displays={"claims": {"soviet": ["Eastern Poland"]}},
    )
    assert (standing(game, "Poland"), where(game, "res")) == (("active", "soviet"), "pool")
    assert game.view().ceded_lands() == {"Eastern Poland": "Russia"}


@pytest.mark.rule("16.5.2", "13.8.1.1")
def test_the_baltic_states_are_absorbed_and_memelland_goes_to_germany():
    game = reckoning(
        "soviet",
        *holding("Russia foot", "Kaunas", "Riga", "Tallinn"),
        ("Balts", "Baltic States foot", "pool"),
        countries={"Baltic States": "axis"},
        displays={"claims": {"soviet": ["Baltic States"]}},
    )
    assert (game.view().country("Riga"), game.view().country("e4003"), where(game, "Balts")) == (
        "Russia",
        "Germany",
        "aside",
    )


@pytest.mark.rule("16.3.2")
def test_the_west_takes_what_it_claims_in_a_liberated_country_s_dependents():
    cities = holding("Britain foot", "Palermo", "Naples", "Rome", "Florence", "Turin", "Milan", "Venice")
    game = reckoning("western", *cities, countries={"Italy": "axis"}, displays={"claims": {"western": ["Cyrenaica"]}})
    assert game.view().ceded_lands() == {"Cyrenaica": "Britain"}


@pytest.mark.rule("16.3.2", "16.5.2")
@pytest.mark.parametrize("faction", ALLIES)
def test_the_liberation_of_vichy(faction):
    cities = holding(ALLIES[faction], *FRENCH_CITIES)
    game = reckoning(faction, *cities, *VICHY, countries={"France": "axis"}, displays={"vichy": True})
    assert standing(game, "France") == ("active", faction)
    assert where(game, "fleet", "res", "col", "foot") == ["removed", "pool", "pool", "delay"]


@pytest.mark.rule("16.5.2")
def test_russia_makes_vichy_of_a_western_france():
    units = [("army", "France army", "Algiers"), ("Fra", "exile France", "aside"), ("res", "V res", "aside")]
    game = reckoning("soviet", *holding("Russia foot", *FRENCH_CITIES), *units, countries={"France": "western"})
    assert (standing(game, "France"), where(game, "army", "Fra", "res")) == (
        ("active", "soviet"),
        ["removed", "delay", "pool"],
    )


def western_card(event, *units, **more):
    game = reckoning("western", ("staff", "Britain foot", "London"), *units, segment="reserve movement", **more)
    befall(game, event, "western")
    return game


@pytest.mark.rule("16.4.1")
@pytest.mark.parametrize("owner", ["axis", "soviet"])
def test_french_liberation_wins_over_an_enemy_vichy_once(owner):
    game = western_card("french liberation", *VICHY, countries={"France": owner}, displays={"vichy": True})
    assert standing(game, "France") == ("active", "western")
    assert where(game, "fleet", "res", "col", "foot") == ["removed", "pool", "pool", "delay"]
    used = {"vichy": True, "occurred": ["french liberation"]}
    assert standing(western_card("french liberation", countries={"France": owner}, displays=used), "France")[1] == owner


@pytest.mark.rule("16.4.1")
def test_french_liberation_leaves_a_neutral_vichy_alone():
    assert western_card("french liberation", displays={"vichy": True}).view().status("France") == "neutral"


def avalanche(kind, place, occurred=PAST):
    italians = [("foot", "Italy foot", "Rome"), ("tanks", "Italy tanks", "Milan"), ("air", "Italy air", "pool")]
    units = [("invader", kind, place), ("exile", "exile Italy", "aside"), ("Rock", "Britain foot", "w2208"), *italians]
    seas = {"western": ["North Atlantic", "Western Mediterranean", "Central Mediterranean"]}
    return western_card(
        "operation avalanche", *units, countries={"Italy": "axis"}, convoys=seas, displays={"occurred": occurred}
    )


@pytest.mark.rule("16.4.2", "14.24")
def test_operation_avalanche_disbands_a_minor_that_stays_with_its_faction():
    game = avalanche("United States foot", "Naples")
    assert where(game, "foot", "tanks", "air", "exile") == ["pool", "delay", "removed", "delay"]
    assert (standing(game, "Italy"), game.view().nation("Italy").markers) == (("active", "axis"), ("no occupation",))


@pytest.mark.rule("16.4.2")
@pytest.mark.parametrize(
    "case",
    [
        ("Britain foot", "Naples"),
        ("United States foot", "Turin"),
        ("United States foot", "Naples", ["operation avalanche"]),
    ],
    ids=["British", "unsupplied", "used"],
)
def test_operation_avalanche_needs_a_supplied_us_unit_and_occurs_once(case):
    assert where(avalanche(*case), "foot") == "w2623"
