"""Countries: alignment, set-up, Ceded Lands and Partnership (13)."""

import pytest

from positions import befall, counter, offered, pick, play, values, where
from tkenv.games.totaler_krieg.politics.activation import FREE_PASSAGE, NO_MOBILIZATION_ROLL
from tkenv.games.totaler_krieg.politics.lands import cede_land, create_country, restore_land
from worlds import PEACE, army, europe, support, world

PRE_WAR = {"war": "pre war", "postures": PEACE}
CIVIL_WAR = {"civil_war": "Spain", "republican_support": "soviet"}
STRONGHOLD = ("Stronghold", "civil-war-stronghold", "w2710")
HUNGARY = {
    "army": (army("Hungary"), 3),
    "res": counter("Hungary", "0-1-2", reserve=True),
    "hq": counter("Hungary", "0-1-2", "hq", stripe=True),
    "partner": (army("Hungary"), "partnership"),
}
VICHY = {
    "col": (counter("France", "0-1-2", colonial=True, vichy=True), 3),
    "res": (counter("France", "0-1-2", reserve=True, vichy=True), "event"),
    "first": (counter("France", "3-4-2", steps=2, vichy=True), "event"),
    "corps": (counter("France", "1-1-2", colonial=True, vichy=True), "event"),
    "fleet": support("France", "surface fleet", vichy=True, stripe=True),
    "convoy": support("France", "convoy", vichy=True, convoy="standard"),
}


def deploy(game):
    """Take the first hex for each unit. Returns the hexes that each was offered."""
    seen = {}
    while game.view().question == "set up unit":
        seen[game.view().subject] = offered(game, "hex")
        play(game, hex=min(offered(game, "hex")))
    return seen


def fortress(nation, *hexes):
    return counter(
        nation, "0-3-0", "fortress", 1 if nation == "Switzerland" else 2, stripe=True, site={"hexes": list(hexes)}
    )


def owner(game, area):
    return game.view().nation(area).name


def cede(game, land, to):
    inside = europe(game)
    cede_land(inside, inside.find(land), inside.find(to))


@pytest.mark.rule("13.1", "13.2", "13.2.1", "13.2.2", "13.4")
def test_major_countries_are_active_and_minors_start_neutral():
    countries = world().view().countries()
    majors = {country.name: (country.faction, country.status) for country in countries if country.major}
    assert majors == {
        "Germany": ("axis", "active"), "Britain": ("western", "active"),
        "United States": ("western", "active"), "Russia": ("soviet", "active"),
    }  # fmt: skip
    assert {country.status for country in countries if not country.major} == {"neutral"}


@pytest.mark.rule("13.2", "13.3", "13.3.2")
def test_example_ceded_austria_regions_and_dependents_cannot_be_selected():
    game = world(segment="war and peace", ceded={"Austria": "Germany"})
    play(game, "declare war")
    assert "Hungary" in offered(game, "country")
    assert not {"Austria", "Libya", "Bessarabia", "Russia"} & offered(game, "country")


@pytest.mark.rule("13.3", "13.3.1")
def test_example_dependents_share_the_alignment_of_their_country():
    game = world()
    assert owner(game, "Gibraltar") == "Britain"
    assert game.view().status("Libya") == "neutral"
    befall(game, "activate", "axis", "Italy")
    assert [game.view().status(land) for land in ("Albania", "Libya", "Rhodes")] == ["active"] * 3
    assert game.view().nation("Libya").faction == "axis"


@pytest.mark.rule("13.5")
@pytest.mark.parametrize(
    ("country", "displays", "die", "faction"),
    [
        ("Spain", CIVIL_WAR | {"influence": {"Spain": "western"}}, 1, "soviet"),
        ("Portugal", {"influence": {"Portugal": "soviet"}}, 1, "soviet"),
        ("Finland", {"influence": {"Finland": "western"}}, 6, "western"),
        ("Greece", {"influence": {"Greece": "axis"}}, 6, "western"),
        ("Finland", {}, 1, "soviet"),
        ("Rumania", {}, 3, "western"),
        ("Rumania", {}, 4, "soviet"),
    ],
)
def test_alignment_follows_the_priorities(country, displays, die, faction):
    game = world(*[STRONGHOLD] * ("civil_war" in displays), displays=displays)
    befall(game, "activate as allied", "axis", country, dice=[die])
    assert game.view().nation(country).faction == faction


@pytest.mark.rule("13.5")
@pytest.mark.parametrize("faction", ["western", "soviet"])
def test_example_the_axis_chooses_polands_alignment_in_pre_war(faction):
    game = world(displays=PRE_WAR)
    befall(game, "activate as allied", "axis", "Poland")
    assert (game.to_move, offered(game, "option")) == ("axis", {"western", "soviet"})
    play(game, faction)
    assert game.view().nation("Poland").faction == faction
    assert game.view().war_state == "pre war"


@pytest.mark.rule("13.7", "13.7.1", "13.4", "14.22")
def test_a_minor_sets_up_one_unit_to_a_hex_and_then_mobilizes():
    game = world(mix=HUNGARY, displays={"influence": {"Hungary": "axis"}})
    befall(game, "activate", "western", "Hungary", dice=[2])
    assert game.to_move == "western"
    seen = deploy(game)
    inside = europe(game)
    assert "e3201" in seen["army1"]
    assert seen["army1"] <= {inside.names.places[hex_] for hex_ in inside.hexes(inside.find("Hungary"))}
    assert len(set(where(game, "army1", "army2", "army3"))) == 3
    assert where(game, "res", "hq", "partner") == ["pool", "delay", "aside"]
    pick(game, "army1", "army3")
    assert game.view().decision_kind == "move"
    assert [values(game, f"army{n}") for n in (1, 2, 3)] == ["2-2-2", "1-1-2", "2-2-2"]
    assert (game.view().nation("Hungary").markers, game.view().nation("Hungary").influence) == (("mobilizing",), None)


@pytest.mark.rule("13.7.1")
@pytest.mark.parametrize(("how", "marker"), [(FREE_PASSAGE, "free passage"), (NO_MOBILIZATION_ROLL, "mobilizing")])
def test_some_activations_have_no_mobilization_roll(how, marker):
    game = world(mix=HUNGARY)
    befall(game, "activate", "axis", "Hungary", amount=how)
    deploy(game)
    assert (game.view().decision_kind, game.view().nation("Hungary").markers) == ("move", (marker,))


@pytest.mark.rule("13.7.1")
def test_a_fortress_takes_its_hex_and_a_unit_without_one_goes_to_the_pool():
    game = world(mix={"army": (army("Czechoslovakia"), 30), "Pra": fortress("Czechoslovakia", "w3524")})
    befall(game, "activate", "western", "Czechoslovakia", amount=NO_MOBILIZATION_ROLL)
    places = where(game, *(f"army{n}" for n in range(1, 31)))
    assert where(game, "Pra") == "w3524"
    assert "pool" in places
    assert "w3524" not in places


@pytest.mark.rule("13.7.2")
@pytest.mark.parametrize(("ceded", "places"), [({}, {"e4607", "e4707"}), ({"Finnish Frontier": "Russia"}, {"removed"})])
def test_the_mannerheim_line_needs_the_finnish_frontier(ceded, places):
    game = world(mix={"Man": (fortress("Finland", "e4607", "e4707"), 2)}, ceded=ceded)
    befall(game, "activate", "axis", "Finland")
    assert set(where(game, "Man1", "Man2")) == places


@pytest.mark.rule("13.7.2")
def test_each_swiss_hex_has_an_infantry_unit_and_a_fortress():
    forts = {"Bern": fortress("Switzerland", "w3220"), "Zur": fortress("Switzerland", "w3221")}
    game = world(mix={"inf": (army("Switzerland"), 2)} | forts)
    befall(game, "activate", "western", "Switzerland")
    assert where(game, "Bern", "Zur") == sorted(where(game, "inf1", "inf2")) == ["w3220", "w3221"]


@pytest.mark.rule("13.7.2", "14.39")
def test_italy_garrisons_its_empire_and_delays_the_rest():
    mix = {
        "small": (counter("Italy", "0-1-2"), 3),
        "army": army("Italy"),
        "Rho": counter("Italy", "0-1-0", "garrison", stripe=True, site={"hexes": ["e1908"]}),
        "col": counter("Italy", "0-1-2", colonial=True),
        "exp": counter("Italy", "1-1-3", "mechanized", expeditionary=True),
        "fleet": support("Italy", "surface fleet", stripe=True),
        "convoy": support("Italy", "convoy", convoy="standard"),
    }
    game = world(mix=mix)
    befall(game, "activate", "axis", "Italy", amount=NO_MOBILIZATION_ROLL)
    seen = deploy(game)
    assert offered(game, "hex") == {f"{zone} Convoys" for zone in
                                    ("Western Mediterranean", "Central Mediterranean", "Adriatic Sea")}  # fmt: skip
    pick(game, "Adriatic Sea Convoys", "supply")
    seen |= deploy(game)
    assert "w1423" in seen["small1"] - seen["army"]
    assert "w2623" in seen["army"] - seen["small1"]
    assert where(game, "Rho", "convoy") == ["e1908", "Adriatic Sea Convoys"]
    assert where(game, "col", "exp", "fleet", "Italian War Economy") == ["delay"] * 4


@pytest.mark.rule("13.7.2", "13.8.6", "13.8.6.1", "13.8.6.2")
@pytest.mark.parametrize(("faction", "navy"), [("axis", "delay"), ("western", "removed")])
def test_vichy_sets_up_its_own_counters_and_keeps_its_navy_only_for_the_axis(faction, navy):
    displays = {"vichy": True, "postures": {"western minors": "guarantees"}}
    game = world(mix=VICHY, displays=displays, dependents={"Occupied France": "Germany"})
    befall(game, "activate", faction, "France")
    seen = deploy(game)
    assert len(seen) == 3
    assert {"w3217", "w2115"} <= seen["col1"]
    assert "w3516" not in seen["col1"]
    assert where(game, "res", "first", "corps", "fleet", "convoy") == ["pool", "delay", "delay", navy, navy]
    assert game.view().nation("France").posture == ("war" if faction == "axis" else "guarantees")


@pytest.mark.rule("13.8.4", "14.9", "14.31")
def test_activation_ends_a_civil_war_without_a_mobilization_roll():
    game = world(STRONGHOLD, mix={"army": army("Spain")}, displays=CIVIL_WAR)
    befall(game, "activate", "axis", "Spain")
    deploy(game)
    assert (game.view().decision_kind, where(game, "Stronghold")) == ("move", "removed")
    assert game.view().nation("Spain").markers == ("mobilizing",)


@pytest.mark.rule("13.8.5")
def test_a_partner_is_a_large_friendly_minor_that_has_never_fallen():
    mix = {"ground": (army("Italy"), "partnership"), "air": (support("Italy", "air"), "partnership")}
    countries = dict.fromkeys(("Italy", "Spain", "Turkey", "Hungary"), "axis") | {"Poland": "western"}
    game = world(mix=mix, countries=countries, displays={"fallen": ["Turkey"]})
    befall(game, "partnership")
    assert offered(game, "country") == {"Italy", "Spain"}
    pick(game, "Italy")
    assert where(game, "ground", "air") == ["delay", "aside"]
    assert game.view().nation("Italy").markers == ("partnership",)


@pytest.mark.rule("13.8.1", "13.3.2")
def test_example_eastern_poland_is_part_of_russia_until_it_is_restored():
    game = world()
    cede(game, "Eastern Poland", "Russia")
    assert game.view().ceded_lands() == {"Eastern Poland": "Russia"}
    assert game.view().nation("Russia").dependents == ()
    restore_land(europe(game), europe(game).find("Eastern Poland"))
    assert (owner(game, "Eastern Poland"), game.view().ceded_lands()) == ("Poland", {})


@pytest.mark.rule("13.8.1", "13.3.1")
def test_example_ceded_denmark_is_a_german_dependent():
    game = world()
    cede(game, "Denmark", "Germany")
    assert game.view().nation("Germany").dependents == ("Denmark",)


@pytest.mark.rule("13.8.1.1")
@pytest.mark.parametrize(
    ("before", "memelland"),
    [
        ({}, "Germany"),
        ({"Eastern Poland": "Russia"}, "Russia"),
        ({"Eastern Poland": "Russia", "Memelland": "Germany"}, "Germany"),
    ],
)
def test_memelland_goes_to_russia_only_after_eastern_poland(before, memelland):
    game = world(ceded=before)
    cede(game, "Baltic States", "Russia")
    assert (owner(game, "Northern Baltics"), owner(game, "Memelland")) == ("Russia", memelland)


@pytest.mark.rule("13.8.1.1")
def test_a_country_ceded_to_russia_can_come_back():
    game = world(mix={"army": army("Poland")}, ceded={"Eastern Poland": "Russia"})
    cede(game, "Poland", "Russia")
    assert (game.view().ceded_lands(), where(game, "army")) == ({"Poland": "Russia"}, "aside")
    restore_land(europe(game), europe(game).find("Poland"))
    assert (owner(game, "Eastern Poland"), game.view().status("Poland")) == ("Poland", "neutral")


@pytest.mark.rule("13.8.1.2")
def test_a_country_ceded_to_germany_loses_its_units_for_good():
    game = world(mix={"army": army("Austria")})
    cede(game, "Austria", "Germany")
    assert (owner(game, "Austria"), where(game, "army")) == ("Germany", "removed")


@pytest.mark.rule("13.8.2")
def test_a_dependent_becomes_a_neutral_country_with_its_regions():
    game = world(countries={"Italy": "axis"})
    create_country(europe(game), europe(game).find("Libya"))
    assert (owner(game, "Cyrenaica"), game.view().status("Libya")) == ("Libya", "neutral")
