"""The fall of a country, France's two fates, and internment."""

import pytest

from positions import FLIPPED, THREE, TWO, choices, comes_up, offered, pick, position, skip_to, where

NOW = "July-Aug 1940"
POLISH_CITIES = ("Krakow", "Poznan", "Lodz", "Warsaw", "Lwow", "Wilno")
FRENCH_CITIES = ("Bordeaux", "Nantes", "Paris", "Lille", "Marseille", "Toulouse", "Lyon", "Vichy", "Metz")
YELLOW = [{"faction": "axis", "turns": [NOW, "Aug-Sept 1940"], "case_yellow": True}]
FREE_FRENCH = ("Fra", "british-exile-fra", "aside")


def holding(*cities, kind="german-infantry", more=None):
    return [(city, kind, city, more or {}) for city in cities]


def events(*units, allies=("Poland",), **more):
    """The Axis's Conditional Events Segment. A unit in London keeps the game from running past the Western turn."""
    countries = {"Germany": "axis", "Britain": "western"} | dict.fromkeys(allies, "western") | more.pop("countries", {})
    return position(
        *units,
        ("home guard", "british-infantry", "London"),
        turn=NOW,
        last_turn="Aug-Sept 1940",
        countries=countries,
        **{"segment": "conditional events"} | more,
    )


def in_the_west(*units, **more):
    return events(*units, allies=["France"], conquered={"Belgium-Holland": "western"}, schedule=YELLOW, **more)


def armistice(*units, **more):
    """Case Yellow against France, with Paris and the railway to it in German hands."""
    return in_the_west(*holding("Paris", "Lille"), *units, **more)


@pytest.mark.rule("16.1.1", "13.4", "13.8.1")
def test_example_the_conquest_of_poland():
    game = events(
        *holding(*POLISH_CITIES),
        ("army", "polish-infantry", "e3404", TWO),
        ("spare", "polish-reserve", "pool"),
        ("Pol", "british-exile-pol", "aside"),
        ("guest", "british-infantry", "e3705"),
        ceded_on_conquest={"Polish Corridor": "Germany"},
    )
    view = game.view()
    assert (view.status("Poland"), view.controller("e3404")) == ("conquered", "axis")
    assert where(game, "army", "spare", "Pol", "guest") == ["conquered", "conquered", "delay", "e3705"]
    assert (view.country("Danzig"), view.country("Warsaw")) == ("Germany", "Poland")


@pytest.mark.rule("16.1.1")
@pytest.mark.parametrize("last", [[], holding("Wilno", kind="german-infantry-detachment", more=FLIPPED)])
def test_every_city_needs_an_axis_ground_unit(last):
    assert events(*holding(*POLISH_CITIES[:-1]), *last).view().status("Poland") == "active"


@pytest.mark.rule("16.1.1", "13.8.1")
def test_any_axis_unit_will_do_supplied_or_not_and_ceded_cities_do_not_count():
    game = events(
        *holding(*POLISH_CITIES[:4], kind="hungarian-infantry"),
        ceded={"Eastern Poland": "Russia"},
        countries={"Hungary": "axis", "Russia": "soviet"},
    )
    assert game.view().status("Poland") == "conquered"


@pytest.mark.rule("16.1.1", "6.2")
def test_conquest_waits_for_the_axis_s_own_conditional_events():
    game = events(*holding(*POLISH_CITIES), faction="western")
    assert (game.view().phasing, game.view().status("Poland")) == ("axis", "active")
    skip_to(game, "move", "western")
    assert game.view().status("Poland") == "conquered"


@pytest.mark.rule("16.1.1")
def test_a_conquered_country_s_fortresses_leave_the_game():
    game = events(*holding("Antwerp", "Amsterdam"), ("fort", "amsterdam-fortress", "pool"), allies=["Belgium-Holland"])
    assert where(game, "fort") == "removed"


@pytest.mark.rule("16.1.1")
def test_no_exile_unit_arrives_for_a_country_that_is_not_in_play():
    game = position(
        *holding(*POLISH_CITIES),
        ("Pol", "british-exile-pol", "aside"),
        segment="conditional events",
        countries={"Germany": "axis", "Poland": "western"},
    )
    assert (game.view().status("Poland"), where(game, "Pol")) == ("conquered", "aside")


@pytest.mark.rule("16.1.1", "13.8.6")
def test_france_overrun_fights_on_from_its_colonies():
    colonials = [(name, "vichy-colonial", "aside") for name in "abcd"]
    game = in_the_west(
        *holding(*FRENCH_CITIES, "Tunis"),
        *colonials,
        FREE_FRENCH,
        ("army", "french-infantry", "Algiers"),
        ("air", "french-air", "pool"),
    )
    for place in ("w2115", "w1905", "e1716"):  # Algiers, Casablanca and Damascus
        hexes = choices(game, "place replacement", "hex", "western")
        assert {game.view().country(hex_) for hex_ in hexes} == {"France"}
        assert not hexes & {"w2020", "w3612", *where(game, *"abc")}  # Tunis, Brest, and one unit to a hex
        pick(game, place)
    view = game.view()
    assert where(game, "army", "air", "d", "Fra") == ["removed", "removed", "delay", "delay"]
    assert (view.status("France"), view.country("Metz"), view.country("Paris")) == ("active", "Germany", "France")


@pytest.mark.rule("16.1.1", "16.2.1")
def test_france_falls_only_once():
    game = in_the_west(*holding(*FRENCH_CITIES))
    assert not comes_up(game, "case yellow")
    skip_to(game, None)
    assert [event.details["rule"] for event in game.events() if event.kind == "country falls"] == ["16.1.1"]


@pytest.mark.rule("16.2.1")
@pytest.mark.parametrize(
    ("units", "falls"),
    [
        (holding("Paris", "Lille"), True),
        (holding("Lille", "Metz", "Lyon"), True),
        (holding("Lille", "Metz"), False),
        (holding("Lille", "Metz", "Bordeaux"), False),
        (holding("Lille", "Metz") + holding("Marseille", kind="italian-infantry"), False),
    ],
    ids=["capital", "three cities", "two cities", "one unsupplied", "one Italian"],
)
def test_case_yellow_needs_supplied_germans_in_the_capital_or_three_cities(units, falls):
    game = in_the_west(*units, countries={"Italy": "axis"})
    assert (game.view().status("France") == "neutral") == falls


@pytest.mark.rule("16.2.1")
def test_case_yellow_conquers_one_chosen_country_once_and_may_be_saved():
    game = events(
        *holding("Warsaw", "Lodz", "Poznan", "Amsterdam"),
        ("army", "polish-infantry", "Wilno"),
        allies=["Poland", "Belgium-Holland", "France"],
        schedule=YELLOW,
    )
    assert choices(game, "case yellow", "country", "axis") == {"Poland", "Belgium-Holland"}
    saved = game.clone()
    pick(saved, "done")
    pick(game, "Poland")
    assert (game.view().status("Poland"), where(game, "army")) == ("conquered", "conquered")
    assert comes_up(saved, "case yellow") and not comes_up(game, "case yellow")


@pytest.mark.rule("16.2.1", "13.8.6", "13.8.6.1")
def test_the_armistice_divides_france():
    game = armistice(("army", "french-infantry", "Lyon"), ("colonial", "vichy-colonial", "Algiers"), FREE_FRENCH)
    view = game.view()
    assert where(game, "army", "colonial", "Fra", "Paris") == ["removed", "aside", "delay", "w3516"]
    assert [view.country(at) for at in ("Metz", "Brest", "Lyon", "Algiers", "Damascus")] == [
        "Germany",
        "Germany",
        "France",
        "France",
        "Syria",
    ]
    assert [view.controller(at) for at in ("Brest", "Lyon", "Algiers", "Damascus")] == ["axis", None, None, None]
    assert (view.status("France"), view.status("Syria")) == ("neutral", "neutral")


@pytest.mark.rule("16.2.1", "16.7")
@pytest.mark.parametrize("place", ["Brest", "Strasbourg", "Lyon", "Algiers", "Damascus"])
def test_allied_counters_in_any_french_land_are_interned(place):
    game = armistice(
        ("unit", "british-armor", place),
        ("post", "british-infantry-detachment", place, FLIPPED),
        ("air", "british-air", place),
    )
    assert where(game, "unit", "post", "air") == ["interned", "delay", "delay"]


@pytest.mark.rule("16.7")
def test_a_fortress_is_eliminated_but_a_port_a_fort_is_interned():
    game = armistice(
        ("wall", "german-wall-fortress", "Lyon"),
        ("mech", "german-mechanized", "Vichy", FLIPPED),
        ("spare", "german-infantry", "pool"),
    )
    assert where(game, "wall", "mech", "spare") == ["delay", "interned", "pool"]
    assert game.view().unit("mech").symbol == "mechanized"


@pytest.mark.rule("16.7", "2.3.4")
def test_an_army_breaks_down_as_its_owner_chooses():
    game = armistice(
        ("army", "british-infantry", "Brest", TWO),
        ("a", "british-infantry", "pool"),
        ("b", "british-infantry-detachment", "pool"),
    )
    assert choices(game, "take part", "unit", "western") == {"a", "b"}
    pick(game, "b")
    assert where(game, "army", "a", "b") == ["interned", "pool", "interned"]


@pytest.mark.rule("16.7")
def test_example_what_cannot_break_down_is_lost():
    game = armistice(("army", "german-panzer-army", "Lyon", THREE), ("tanks", "german-armor", "pool"))
    assert where(game, "army", "tanks") == ["delay", "interned"]


@pytest.mark.rule("16.7")
def test_only_the_steps_missing_from_the_force_pool_are_lost():
    game = armistice(
        ("army", "german-panzer-army", "Lyon", THREE),
        ("foot", "german-infantry", "pool"),
        ("British", "british-infantry", "Brest", TWO),
    )
    assert where(game, "army", "foot", "British") == ["delay", "interned", "interned"]
    assert {event.kind for event in game.events() if event.unit == "army"} == {"set up", "internment"}


@pytest.mark.rule("16.7", "1.1.1")
def test_interned_units_come_home_with_the_next_season():
    game = armistice(("unit", "british-armor", "Brest"))
    skip_to(game, "place replacement", "western")
    assert (game.view().turn, game.view().subject) == ("Aug-Sept 1940", "unit")
    assert {game.view().country(place) for place in offered(game, "hex")} == {"Britain"}
    pick(game, "London")
    assert where(game, "unit") == "w3916"
