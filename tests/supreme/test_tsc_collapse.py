"""The fall of France, and the collapse of Italy, the USSR and the UK (10.1, 17.5, 17.7, 17.13, 17.14)."""

import pytest

from supreme_affairs import (
    AMERICA,
    AT_PEACE,
    UK,
    WEST,
    ally_of,
    at_war,
    fallen,
    leaning,
    march,
    money,
    mover,
    offers,
    owner,
    standing,
    told,
    until,
    without_france,
)
from supreme_positions import (
    asked,
    controller,
    counter,
    number,
    offered,
    on,
    play,
    position,
    stack,
    where,
)

rule = pytest.mark.supreme
STARS = ["Moscow", "Kiev", "Leningrad", "Rostov"]


def paris_falls(units=None, pool=(), **more):
    game = position({"German Corps 1": "2439"} | (units or {}), pool=["French Corps"] * 8 + [*pool], **more)
    return march(game, "German Corps 1", "Paris")


def vichy_corps(game):
    names = [name for name in game._rules.names.counters if name.startswith("French Corps")]
    return [name for name in names if where(game, name) not in ("pool", "unused")]


@rule("17.0", "17.5", "17.5.1", "9.1.8")
def test_vichy_keeps_the_south_and_germany_has_the_rest():
    game = paris_falls({"French 1 Army": "Lille", "German Corps 2": "Lyon"}, minors={"Spain": ally_of("France")})
    assert offered(game, "option") == {"create vichy", "fight on"}
    until(play(game, "create vichy"), "declare war")
    # Paris has 15 MSP, and Lille, Le Havre and Metz 5 each. Spain's three cities have 5 each.
    assert [money(game, power) for power in ("Germany", "France", UK)] == [(160, 130), (0, 0), (100, 115)]
    assert [standing(game, name) for name in ("Vichy", "Spain")] == ["G1", f"ally of {UK}"]
    assert [controller(game, city) for city in ("Brest", "Lyon", "Beirut")] == ["Germany", "Vichy", "Vichy"]
    assert where(game, "French 1 Army") == "pool" and len(vichy_corps(game)) == 3
    assert owner(game, where(game, "German Corps 2")) == "France"


@rule("9.1.8")
def test_germany_gives_up_the_income_of_marseille_but_not_the_plunder():
    game = position({"German Corps 1": "3139", "German Corps 2": "2439"})
    march(march(game, "German Corps 1", "Marseille"), "German Corps 2", "Paris")
    assert money(play(game, "create vichy"), "Germany") == (170, 130)


@rule("17.5.1", "10.4.1")
def test_germany_courts_spain_through_vichy():
    game = without_france({}, "organization", minors=leaning(Spain="N", Portugal="N"))
    assert offered(until(game, "diplomacy"), "country") == {"Spain", "Vichy"}


@rule("17.5.3")
def test_the_uk_pays_the_french_deficit():
    assert money(play(paris_falls(nations={"France": {"treasury": -30}}), "create vichy"), UK)[0] == 70


@rule("17.7")
@pytest.mark.parametrize(("start", "then"), [("G2", "G3"), ("G3", "active")])
def test_the_fall_of_paris_stirs_italy(start, then):
    game = play(paris_falls(powers={"Italy": AT_PEACE | {"leaning": start}}), "fight on")
    assert standing(until(game, "declare war"), "Italy") == then


@rule("10.1.1", "10.1.1.1")
def test_the_example_of_the_evacuation_of_the_bef():
    units = {"BEF": "Lille", "British Fighter": [WEST, WEST], "British Fleet": ["North Atlantic", "Bristol", "Malta"]}
    game = paris_falls(units | {"British Naval Decoy": "London"}, pool=["British Corps"] * 3)
    play(game, "create vichy", "evacuate", dice=[9])
    assert told(game, "evacuation", "die", "cover", "losses") == [(9, 5, 1)]
    assert not offers(game, "Brest") and not offers(game, "Alexandria")
    play(game, "London", "Malta")
    assert [where(game, f"British Corps {n}") for n in (1, 2, 3)] == ["pool", number("London"), number("Malta")]
    assert where(game, "BEF") == 29 and not counter(game, "British Fighter 1").shown


@rule("10.1.1", "10.1.1.1")
def test_ships_leave_and_an_evacuation_cannot_lose_more_than_it_has():
    game = paris_falls({"British Corps 1": "Lille", "British Fleet 1": "Brest"})
    until(play(game, "create vichy", "evacuate", dice=[10]), "berth")
    assert where(game, "British Corps 1") == "pool" and not offers(game, "Brest")


@rule("10.1.1.2")
def test_vichy_joins_the_axis_with_seven_corps_if_the_british_stay():
    game = until(play(paris_falls({"BEF": "Lille"}), "create vichy", "stay"), "declare war")
    assert standing(game, "Vichy") == "ally of Germany" and len(vichy_corps(game)) == 7
    assert (where(game, "BEF"), controller(game, "Lille")) == (number("Lille"), UK)


@rule("17.5.2", "17.16")
def test_complete_conquest_leaves_the_untaken_possessions_neutral():
    units = {"German Corps 2": "Marseille", "Italian Corps": "Algiers", "Free French Corps 2": on("turn track", due=41)}
    game = until(play(paris_falls(units), "fight on"), "declare war")
    assert [standing(game, name) for name in ("France", "Vichy")] == ["conquered by Germany", "A1"]
    assert [controller(game, city) for city in ("Lyon", "Oran", "Tunis", "Casablanca")] == ["Germany"] * 2 + [
        "Vichy"
    ] * 2
    assert owner(game, where(game, "Free French Corps 2")) == UK and not vichy_corps(game)


@rule("17.5.1", "17.5.4")
@pytest.mark.parametrize(("america", "patron"), [({}, "USA"), (AT_PEACE, UK)])
def test_a_third_city_liberates_france(america, patron):
    units = {"British Corps 1": "2441", "British Corps 2": "Brest", "British Corps 3": "Nantes"}
    game = without_france(units, "movement", "allies", 17, powers={"USA": america})
    assert standing(game, "France") == "conquered by Germany"
    march(game, "British Corps 1", "Le Havre")
    assert (standing(game, "France"), controller(game, "Algiers")) == (f"ally of {patron}", "France")
    assert money(game, UK) == (100, 100) and money(game, "Germany")[1] == 95
    # Le Havre, and Vichy's Lyon, Marseille, Algiers, Tunis and Beirut
    assert money(game, "France") == (0, 30)
    assert "French Corps 1" in offered(until(game, "purchase", turn=18, saying="France"), "unit")


@rule("17.5.2")
def test_one_city_liberates_a_france_that_was_wholly_conquered():
    game = position(
        {"British Corps 1": "2341"}, "movement", "allies", powers={"France": None}, minors={"France": fallen()}
    )
    march(game, "British Corps 1", "Le Havre")
    assert standing(game, "France") == "ally of USA"


@rule("17.5.5")
def test_a_france_that_lasts_until_1942_has_the_free_french():
    game = position({"Free French Corps 1": on("turn track", due=30)}, "strategic phase", turn=22)
    play(until(game, "purchase", saying="France"), "Free French Corps 1")
    assert offers(game, "Paris")


@rule("17.7.1")
@pytest.mark.parametrize(
    ("cities", "attacked", "collapses"),
    [
        (["Naples"], False, False),
        (["Naples", "Palermo"], False, True),
        (["Naples", "Palermo"], True, False),
        (["Naples", "Rome"], True, True),
    ],
)
def test_two_msp_locations_bring_italy_down(cities, attacked, collapses):
    game = position({"British Corps": cities}, "organization", nations={"Italy": {"attacked": attacked}})
    assert standing(game, "Italy") == (f"ally of {UK}" if collapses else "active")


@rule("17.7.1.2", "10.1.1.2")
def test_italy_changes_sides_without_its_units():
    units = {
        "US Corps": ["Naples", "Palermo"],
        "Italian 1 Army": "Rome",
        "German Corps 1": "Milan",
        "Panzer Army Africa": "Tripoli",
    }
    game = play(position(units, "organization", pool=["German Corps"], minors={"Greece": ally_of("Italy")}), "stay")
    assert [standing(game, name) for name in ("Italy", "Greece")] == ["ally of USA"] * 2
    assert [controller(game, city) for city in ("Rome", "Milan")] == ["Italy", "Germany"]
    assert (where(game, "Italian 1 Army"), stack(game, "Tripoli")) == ("pool", ["German Corps 2"])
    assert money(game, "USA")[0] == 200 and money(game, "Italy") == (0, 0)


@rule("17.7.4")
def test_an_allied_italy_has_american_aid_and_falls_to_the_axis():
    game = position({"German Corps": ["2833", "2833"]}, "organization", powers={"Italy": AT_PEACE})
    play(until(game, "declare war"), "Italy")
    assert asked(until(game, "aid", saying="Italy")) == ("western", "aid") and "USA may" in game.prompt
    allied = {"Italy": {"faction": 1}}
    game = position({"German Corps": ["Milan", "Turin"]}, "organization", "allies", nations=allied)
    assert standing(game, "Italy") == "conquered by Germany" and money(game, "Germany")[0] == 200


def soviet_roll(die, cities=STARS, units=None, **more):
    control = [{"nation": "Germany", "hexes": cities}]
    return position(units, "organization", "allies", 25, dice=[die], control=control, **more)


@rule("10.1", "17.13.3")
@pytest.mark.parametrize(
    ("cities", "rolls"), [(STARS, [5]), (STARS[:3], [6]), (STARS[:2], []), ([*STARS[1:], "Baku"], [])]
)
def test_the_ussr_rolls_once_moscow_and_two_more_are_lost(cities, rolls):
    game = soviet_roll(5, cities)
    assert told(game, "collapse roll", "held") == rolls and at_war(game, "USSR", "Germany")


@rule("17.13.3", "17.13.4")
def test_the_example_of_the_soviet_collapse_of_turn_25():
    game = soviet_roll(6, units={"Soviet Partisan 1": "2018", "German Corps 1": "Moscow", "Soviet Corps 1": "1613"})
    # Gorky, Stalingrad, Kharkov, Grozny and four factories have 5 each, and Baku 10.
    assert (money(game, "USSR"), money(game, "Germany")[0]) == ((0, 50), 200)
    assert where(game, "Soviet Partisan 1") == "pool"
    assert offers(mover(game, "Soviet Corps 1"), "1614") and not offers(game, "1615")
    assert not at_war(until(game, "politics", "axis", 29), "USSR", "Germany")
    assert at_war(until(game, "organization", "western", 29), "USSR", "Germany")
    assert len(told(until(game, "purchase", turn=31), "collapse roll", "die")) == 1


@rule("10.1.1.2")
def test_the_ussr_joins_the_axis_if_the_british_will_not_leave():
    game = play(soviet_roll(10, units={"British Corps 1": "Baku"}), "stay")
    assert at_war(game, "USSR", UK) and not at_war(game, "USSR", "Germany")
    # Germany gives up Moscow's 15, Leningrad's 10, and 5 each for Kiev and Rostov.
    assert (money(game, "Germany")[1], money(game, UK)[1], controller(game, "Moscow")) == (65, 110, "Germany")


def british_collapse(units=None, turn=37):
    control = [{"nation": "Germany", "hexes": ["London", "Bristol"]}]
    return position(units, "organization", "allies", turn, dice=[3], control=control)


@rule("9.1.7", "17.14", "17.14.1")
def test_the_example_of_a_british_collapse_that_leaves_liverpool_to_the_uk():
    game = british_collapse()
    assert told(game, "collapse roll", "held") == [2]  # Gibraltar and Cairo
    # Glasgow, Liverpool and Birmingham have 10 each, and Newcastle 5.
    assert (money(game, UK), money(game, "Germany")) == ((0, 35), (200, 100))


@rule("17.14.1")
def test_the_example_of_a_truce_from_turn_37_to_41():
    game = british_collapse()
    assert not at_war(until(game, "politics", "axis", 41), UK, "Germany") and at_war(game, "USA", "Germany")
    assert at_war(until(game, "organization", "western", 41), UK, "Germany")


@rule("17.14.1", "10.1.1.2")
def test_americans_may_stay_in_britain_but_end_the_truce_if_they_land():
    game = play(british_collapse({"US Corps": ["Glasgow", AMERICA], "US Fleet 1": AMERICA}), "stay")
    assert not at_war(march(game, "US Corps 1", "Newcastle"), UK, "Germany")
    play(until(game, "shipping"), "US Corps 2", "Liverpool", "US Fleet 1", "done")
    assert at_war(game, UK, "Germany")


@rule("19.1")
@pytest.mark.parametrize(("turn", "over"), [(30, True), (31, False)])
def test_two_collapses_by_the_end_of_1942_win_the_war(turn, over):
    game = position(at="final phase", turn=turn, nations={UK: {"collapsed": turn}, "USSR": {"collapsed": 20}})
    assert game.is_over == over and game.returns["axis"] == over
