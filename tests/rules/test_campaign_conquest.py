"""Conquest, Case Yellow and the Ostland Accord in a campaign, and the order of the segment."""

import pytest

from positions import FLIPPED, befall, offered, pick, where
from reckonings import PAST, announced, asked, current, holding, reckoning, standing

POLISH_CITIES = ("Krakow", "Poznan", "Lodz", "Warsaw", "Lwow", "Wilno")
FRENCH_CITIES = ("Bordeaux", "Nantes", "Paris", "Lille", "Marseille", "Toulouse", "Lyon", "Vichy", "Metz")
POLAND = {"Poland": "western"}
ALLIED_ARMY = [("AA", "Britain joint", "Southampton", {"holds": "poilus"}), ("poilus", "France foot", "holding box")]


def before_the_card(event, *units, **more):
    """A card's event, played in the Axis's turn. The unit in Berlin gives the Axis something to decide afterwards."""
    game = reckoning("axis", ("staff", "Germany foot", "Berlin"), *units, segment="reserve movement", **more)
    befall(game, event)
    return game


def case_yellow(*units, countries=None, **more):
    west = {"countries": {"France": "western"} | (countries or {}), "conquered": {"Belgium-Holland": "western"}}
    return before_the_card("case yellow", *units, **west | more)


def ostland(*units, **more):
    return before_the_card("ostland accord", *units, **{"conquered": POLAND} | more)


@pytest.mark.rule("16.1", "16.1.1")
def test_example_poland_falls_in_a_campaign():
    game = reckoning(
        "axis",
        *holding("Germany foot", *POLISH_CITIES),
        ("army", "Poland army", "e3404"),
        ("res", "Poland res", "pool"),
        ("Pol", "exile Poland", "aside"),
        countries=POLAND,
        displays={"claims": {"axis": ["Polish Corridor"]}},
    )
    assert standing(game, "Poland") == ("conquered", "western")
    assert where(game, "army", "res", "Pol") == ["conquered", "conquered", "delay"]
    assert (game.view().ceded_lands(), game.view().claims("axis")) == ({"Polish Corridor": "Germany"}, [])


@pytest.mark.rule("16.1.1")
def test_what_a_conquered_country_loses_for_good_and_what_stays_out():
    game = reckoning(
        "axis",
        *holding("Germany foot", *POLISH_CITIES),
        ("air", "Poland air", "delay"),
        ("convoy", "Poland convoy", "pool"),
        ("fort", "Poland fort", "e3404"),
        ("P", "Poland army", "pool", {"group": "partnership"}),
        ("later", "Poland tanks", "aside", {"group": "card"}),
        countries=POLAND,
    )
    assert where(game, "air", "convoy", "fort", "P", "Polish War Economy") == ["removed"] * 5
    assert where(game, "later") == "aside"


@pytest.mark.rule("16.1.1", "14.27")
@pytest.mark.parametrize(("more", "status"), [((), "active"), (("e3404",), "conquered")])
def test_partisan_bases_must_be_occupied_too(more, status):
    base = ("base", "western-partisan-base", "e3404")
    game = reckoning("axis", *holding("Germany foot", *POLISH_CITIES, *more), base, countries=POLAND)
    assert game.view().status("Poland") == status


@pytest.mark.rule("16.1.1", "6.2")
def test_several_countries_fall_in_one_segment_even_if_they_have_before():
    game = reckoning(
        "axis",
        *holding("Germany foot", "Budapest", "Sofia"),
        countries={"Hungary": "western", "Bulgaria": "soviet"},
        displays={"fallen": ["Hungary"]},
    )
    assert [standing(game, name) for name in ("Hungary", "Bulgaria")] == [
        ("conquered", "western"),
        ("conquered", "soviet"),
    ]


@pytest.mark.rule("16.1.1", "13.8.6", "13.8.6.2")
def test_france_fights_on_as_vichy_which_cannot_be_conquered():
    game = reckoning(
        "axis",
        *holding("Germany foot", *FRENCH_CITIES),
        ("colonial", "V colonial", "aside"),
        ("fleet", "V fleet", "pool"),
        ("army", "France army", "Algiers"),
        ("Fra", "exile France", "aside"),
        countries={"France": "western"},
        displays={"postures": {"western minors": "armistice"}},
    )
    pick(game, "w2115")
    assert where(game, "colonial", "fleet", "army", "Fra") == ["w2115", "delay", "removed", "delay"]
    assert (standing(game, "France"), game.view().nation("France").posture) == (("active", "western"), "armistice")
    assert (game.view().country("Damascus"), game.view().ceded_lands()) == ("France", {"Alsace-Lorraine": "Germany"})
    assert announced(game) == ["16.1.1"]


@pytest.mark.rule("6.2", "16.1", "16.1.3")
def test_the_axis_checks_conquest_then_occupation_then_internment():
    game = reckoning(
        "axis",
        ("stray", "Hungary foot", "Berlin"),
        ("army", "Germany army", "Budapest"),
        *holding("Germany foot", "Sofia"),
        countries={"Hungary": "axis", "Bulgaria": "western"},
    )
    assert announced(game) == ["16.1.1", "16.1.2"]
    pick(game, "break down")
    assert announced(game) == ["16.1.1", "16.1.2", "16.7"]


@pytest.mark.rule("6.2")
def test_only_the_phasing_faction_s_events_are_checked():
    game = reckoning("soviet", *holding("Germany foot", *POLISH_CITIES), countries=POLAND)
    assert game.is_over and standing(game, "Poland") == ("active", "western")


@pytest.mark.rule("16.2.1", "13.8.6.1")
def test_case_yellow_divides_france_and_offers_influence():
    game = case_yellow(
        *holding("Germany foot", "Paris", "Lille", "Lyon"),
        ("BEF", "Britain foot", "Brest"),
        ("army", "France army", "Marseille"),
        ("fleet", "V fleet", "pool"),
        ("Fra", "exile France", "aside"),
    )
    assert where(game, "BEF", "Lyon", "army", "fleet", "Fra") == ["interned", "interned", "removed", "aside", "delay"]
    assert game.view().ceded_lands() == {"Alsace-Lorraine": "Germany", "Occupied France": "Germany"}
    assert [game.view().status(name) for name in ("France", "Syria")] == ["neutral", "neutral"]
    assert asked(game, "sway from capital", "country") == {"France", "Spain", "Italy", "Switzerland"}
    pick(game, "France", "influence")
    assert game.view().nation("France").influence == "axis"


@pytest.mark.rule("16.2.1")
def test_three_cities_without_the_capital_bring_no_influence():
    game = case_yellow(*holding("Germany foot", "Lille", "Metz", "Lyon"))
    assert (game.view().status("France"), game.view().decision_kind) == ("neutral", "move")


@pytest.mark.rule("16.2.1")
def test_case_yellow_may_be_saved_and_is_used_once():
    game = case_yellow(*holding("Germany foot", "Warsaw", "Lodz", "Poznan", "Lille"), countries=POLAND)
    assert (asked(game, "case yellow", "country"), asked(game, "case yellow")) == ({"Poland"}, {"done"})
    pick(game, "done")
    befall(game, "case yellow")
    pick(game, "Poland")
    assert {"Rumania", "Baltic States"} <= asked(game, "sway from capital", "country")
    assert standing(game, "Poland") == ("conquered", "western")
    used = case_yellow(*holding("Germany foot", "Paris", "Lille"), displays={"occurred": ["case yellow"]})
    assert used.view().status("France") == "active"


@pytest.mark.rule("16.2.1")
@pytest.mark.parametrize("history", [{"vichy": True}, {"fallen": ["France"]}])
def test_case_yellow_spares_a_france_that_has_been_conquered_or_liberated(history):
    game = case_yellow(*holding("Germany foot", "Paris", "Lille"), displays=history)
    assert standing(game, "France") == ("active", "western")


@pytest.mark.rule("16.2.1", "13.8.3")
def test_example_case_yellow_breaks_down_the_allied_army():
    game = case_yellow(*holding("Germany foot", "Paris", "Lille"), *ALLIED_ARMY, ("BEF", "Britain foot", "pool"))
    assert where(game, "AA", "poilus", "BEF") == ["delay", "removed", "w3915"]


@pytest.mark.rule("16.2.2")
def test_example_minsk_kiev_and_rostov_make_three_german_dependents():
    line = ("Wilno", "Lwow", "Vinnitsa", "Kharkov", "Dnepropetrovsk", "Stalino")
    game = ostland(*holding("Germany foot", "Minsk", "Kiev", "Rostov", *line))
    assert game.view().ceded_lands() == dict.fromkeys(("Byelorussia", "Ukraine", "Donbass"), "Germany")
    assert where(game, "Minsk", "Kiev", "Rostov") == ["e3906", "e3609", "e3315"]
    assert game.view().postures["russia"] == "ostland"
    assert asked(game, "sway from ostland", "country") == {"Rumania", "Baltic States"}


@pytest.mark.rule("16.2.2", "14.11")
def test_example_the_enforced_peace_lasts_a_year():
    game = ostland(last_turn="Aug-Sept 1941")
    marker = game.view().unit("Enforced Peace")
    assert (marker.place, marker.due) == ("turn track", 9)  # the turns from July-Aug 1940 to July-Aug 1941


@pytest.mark.rule("16.2.2", "16.7")
def test_the_accord_clears_russia_and_ostland():
    game = ostland(
        *holding("Germany foot", "Minsk", "Smolensk", "Baku"),
        ("tanks", "Russia tanks", "Gomel"),
        ("fort", "Russia fort", "Moscow"),
        ("ally", "Bulgaria foot", "Vitebsk"),
        ("foot", "Russia foot", "Leningrad"),
        countries={"Bulgaria": "soviet"},
    )
    assert game.view().ceded_lands() == {"Byelorussia": "Germany"}
    assert where(game, "Smolensk", "Baku", "ally") == ["interned"] * 3
    assert where(game, "tanks", "fort", "foot") == ["delay", "delay", "pool"]


@pytest.mark.rule("16.2.2")
def test_russia_keeps_ten_infantry_units():
    game = ostland(("foot", "Russia foot", "pool", {"count": 12}), ("tanks", "Russia tanks", "pool"))
    for _ in range(10):
        (unit,) = asked(game, "raise rump army", "unit")
        pick(game, unit)
        places = offered(game, "hex") - {"Central Asia"}
        assert game.to_move == "soviet" and {game.view().country(place) for place in places} == {"Russia"}
        pick(game, min(places))
    assert game.view().decision_kind == "move"


@pytest.mark.rule("16.2.2", "13.8.1.1")
def test_russia_gives_back_its_gains_and_a_recreated_country_joins_the_axis():
    ceded = dict.fromkeys(("Baltic States", "Bessarabia", "Eastern Poland"), "Russia")
    game = ostland(("Balts", "Baltic States foot", "aside"), ceded=ceded)
    assert game.view().ceded_lands() == {}
    assert (standing(game, "Baltic States"), where(game, "Balts")) == (("active", "axis"), "pool")
    assert [game.view().status(name) for name in ("Rumania", "Poland")] == ["neutral", "conquered"]


@pytest.mark.rule("16.2.2", "13.8.3")
def test_example_the_accord_leaves_the_minor_s_part_of_a_soviet_hq():
    game = ostland(
        ("Bal", "Russia joint", "Sofia", {"holds": "ally"}),
        ("ally", "Bulgaria foot", "holding box"),
        ("foot", "Russia foot", "pool"),
        countries={"Bulgaria": "soviet"},
    )
    assert where(game, "Bal", "foot", "ally") == ["delay", "pool", "e2704"]


@pytest.mark.rule("16.2.2")
def test_the_accord_is_made_once():
    assert ostland(displays={"occurred": ["ostland accord"]}).view().postures["russia"] == "war"


@pytest.mark.rule("16.2.2")
@pytest.mark.parametrize(("war", "posture"), [("limited war", "ostland"), ("total war", "war")])
def test_not_even_the_card_of_an_older_save_or_pack_makes_russia_capitulate_in_total_war(war, posture):
    card = {"name": "Ostland Accord", "conditional_events": [{"event": "ostland accord"}]}
    game = reckoning("axis", displays={"cards": {"axis": {"27b": card}}, "current": {"axis": "27b"}, "war": war})
    assert game.view().postures["russia"] == posture


ROAD_TO_MOSCOW = ("Wilno", "Minsk", "Vitebsk", "Smolensk", "Moscow")
ROAD_TO_ROSTOV = ("Wilno", "Minsk", "Lwow", "Vinnitsa", "Kiev", "Dnepropetrovsk", "Stalino", "Rostov")


@pytest.mark.rule("16.2.2")
@pytest.mark.parametrize(
    ("kind", "places", "war", "posture"),
    [
        ("Germany foot", ROAD_TO_ROSTOV, "limited war", "ostland"),  # the three hexes of the rule's example
        ("Germany foot", ROAD_TO_ROSTOV[:-1], "limited war", "war"),
        ("Germany foot", ROAD_TO_MOSCOW, "limited war", "ostland"),
        ("Germany foot", ROAD_TO_MOSCOW, "total war", "war"),
        ("Germany foot", ("Moscow", "Baku", "Stalingrad", "Grozny"), "limited war", "war"),  # cut off
        ("Rumania foot", ("Odessa", "Vinnitsa", "Kiev", "Bryansk", "Moscow"), "limited war", "war"),
    ],
)
def test_card_27b_needs_supplied_germans_deep_in_russia_in_limited_war(kind, places, war, posture):
    displays = {"cards": "europe", "current": {"axis": "27b"}, "war": war}
    game = reckoning(
        "axis", *holding(kind, *places), conquered=POLAND, countries={"Rumania": "axis"}, displays=displays
    )
    assert game.view().postures["russia"] == posture


def after_the_accord(*units, posture="ostland", **displays):
    displays |= {"postures": {"russia": posture}}
    return reckoning("soviet", *units, dependents={"Donbass": "Germany"}, displays=displays)


@pytest.mark.rule("16.5.5")
def test_russia_may_rise_and_take_back_ostland():
    game = after_the_accord(*holding("Germany foot", "Rostov"))
    patient = game.clone()
    pick(patient, "done")
    pick(game, "end policy")
    assert (game.view().postures["russia"], game.view().country("Rostov")) == ("war", "Russia")
    assert (patient.view().postures["russia"], patient.view().country("Rostov")) == ("ostland", "Germany")


@pytest.mark.rule("16.5.5")
def test_a_garrison_in_every_city_keeps_russia_down_but_not_a_russia_at_war():
    garrisons = [*holding("Germany foot", "Rostov"), ("post", "Germany post", "Stalino", FLIPPED)]
    assert after_the_accord(*garrisons).view().country("Rostov") == "Germany"
    assert after_the_accord(*garrisons).is_over
    assert after_the_accord(*garrisons, posture="war").view().country("Rostov") == "Russia"


@pytest.mark.rule("16.5.5")
@pytest.mark.parametrize("posture", ["ostland", "war"])
def test_russia_does_not_rise_under_the_ostland_card(posture):
    game = after_the_accord(posture=posture, **current("27b", "Ostland Accord"))
    assert game.is_over and game.view().country("Rostov") == "Germany"


def after_the_armistice(*units, countries=None, **displays):
    displays |= {"vichy": True, "occurred": [*PAST, "case yellow"]}
    return reckoning(
        "western", *units, dependents={"Occupied France": "Germany"}, countries=countries, displays=displays
    )


@pytest.mark.rule("16.3.6")
def test_france_may_rise_if_a_city_lacks_a_german_garrison():
    garrisons = holding("Germany foot", "Bordeaux", "Nantes", "Paris", "Lille")
    assert not asked(after_the_armistice(*garrisons), "france rises")
    game = after_the_armistice(*garrisons[1:], ("Exp", "Italy exp", "Bordeaux"), countries={"Italy": "axis"})
    pick(game, "France")
    assert (standing(game, "France"), game.view().country("Paris")) == (("active", "western"), "France")


@pytest.mark.rule("16.3.6")
@pytest.mark.parametrize(("card", "owner"), [({}, "France"), (current("22a", "Case Yellow"), "Germany")])
def test_an_active_vichy_regains_occupied_france_except_under_case_yellow(card, owner):
    assert after_the_armistice(countries={"France": "axis"}, **card).view().country("Paris") == owner


@pytest.mark.rule("16.3.6", "16.2.1")
@pytest.mark.parametrize("card", ["22a", "22b", "22c"])
def test_france_does_not_rise_until_the_card_that_made_vichy_is_discarded(card):
    game = reckoning(
        "axis",
        *holding("Germany foot", "Paris", "Lille"),
        countries={"France": "western"},
        conquered={"Belgium-Holland": "western"},
        displays={"cards": "europe", "current": {"axis": card}},
        turn="June-July 1940",
        last_turn="Aug-Sept 1940",
    )
    pick(game, *asked(game, "case yellow", "country"))
    assert game.view().country("Paris") == "Germany"
    while not asked(game, "france rises"):
        pick(game, min(offered(game, "option") & {"done", "stay"} or offered(game, "card")))
    assert game.view().turn == "Aug-Sept 1940"


@pytest.mark.rule("16.3.6")
def test_only_card_22a_spares_the_axis_in_a_later_season():
    displays = {"cards": "europe", "current": {"axis": "22c"}}
    assert asked(after_the_armistice(**displays), "france rises")
