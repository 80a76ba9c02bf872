"""The sequence of play, control, Zones of Control, stacking and movement (3.3, 5, 6, 12.0, 12.1, 12.7, 15.1, 18.5)."""

import pytest

from supreme_positions import (
    after,
    asked,
    back,
    controller,
    east,
    happened,
    nation,
    number,
    offered,
    play,
    position,
    supplied,
    wait,
    where,
)

rule = pytest.mark.supreme
ARMY, CORPS, PANZERS = "German 4 Army", "German Corps 1", "German Panzer Corps 1"
POLAND_AT_WAR = {"Poland": {"patron": "United Kingdom"}}
ALLIED = {name: {"patron": "Germany"} for name in ("Hungary", "Romania")}


def phases(turn):
    game = east({CORPS: "Berlin", "British Corps": "London", "Soviet Corps": "Moscow"}, "strategic phase", turn=turn)
    wait(game, "politics", "soviet")
    return [(each["segment"], each["faction"]) for each in happened(game, "segment")]


@rule("5.0", "5.1", "14.0")
def test_the_axis_plays_each_phase_and_then_the_allies_with_the_west_first():
    order = ["organization", "strategic bombing", "movement", "combat", "follow up combat", "strategic movement"]
    seen = list(dict.fromkeys(phases("clear")))
    axis = [(phase, "axis") for phase in ["strategic phase", *order, "politics"]]
    assert seen == axis + [(phase, faction) for phase in [*order, "politics"] for faction in ("western", "soviet")]


@rule("5.1", "8.0", "14.0")
@pytest.mark.parametrize("weather", ["mud", "snow"])
def test_bad_weather_has_no_follow_up_combat(weather):
    assert "follow up combat" not in dict(phases(weather))


@rule("3.3")
def test_example_albania_and_sardinia_are_held_by_italy_but_are_not_its_home():
    homes = {"Palermo": True, "Rome": True, "Cagliari": False, "Durazzo": False}
    game = position({"Italian Corps": "Milan"}, "organization", pool=["Italian Corps 2", CORPS])
    assert {controller(game, city) for city in homes} == {"Italy"}
    sites = offered(play(game, "done", "Italian Corps 2"))
    assert {city: number(city) in sites for city in homes} == homes


@rule("3.3")
def test_example_taking_krakow_takes_the_hexes_beside_it():
    game = position({ARMY: "2529", "Polish Corps": "Krakow"}, "combat", minors=POLAND_AT_WAR)
    play(game, "Krakow", dice=[10])
    assert [controller(game, each) for each in ("Krakow", "2428", "2527")] == ["Poland"] * 3
    play(game, "Krakow")
    assert [controller(game, each) for each in ("Krakow", "2428", "2527")] == ["Germany"] * 3


@rule("3.3")
def test_a_zone_of_control_takes_neither_a_challenged_hex_nor_one_with_msp():
    game = play(east({PANZERS: "2419", "Soviet Corps": "2617"}), "2417")
    assert [controller(game, each) for each in ("2317", "2517", "Kharkov")] == ["Germany", "USSR", "USSR"]


@rule("3.3", "13.3")
def test_passing_through_a_victory_location_takes_it():
    game = east({PANZERS: "2423"})
    before = game.score
    play(game, "step by step", "2422", "Kiev", "2420", "stay")
    assert (controller(game, "Kiev"), game.score - before) == ("Germany", 1)


@rule("3.3.1", "12.0")
def test_nobody_enters_a_neutral_nation():
    reach = offered(position({PANZERS: "2130"}))
    assert "2030" in reach
    assert not reach & {"2129", "2029", "2229"}


@rule("6.0")
def test_example_a_zone_of_control_does_not_cross_a_strait():
    minors = {name: {"patron": "United Kingdom"} for name in ("Denmark", "Sweden")}
    game = east({CORPS: "1733", "British Tank Corps": "1731"}, side="allies", minors=minors)
    assert {controller(game, each) for each in ("1633", "1634", "1734", "1834")} == {"Germany"}
    assert "1731" in offered(play(game, "step by step", "Copenhagen"))


@rule("6.0", "6.1", "18.1")
@pytest.mark.parametrize(
    ("enemy", "stops"), [("Soviet Corps", True), ("Soviet Fort", True), ("Soviet Partisan", False)]
)
def test_a_unit_stops_in_an_enemy_zone_of_control(enemy, stops):
    game = play(east({PANZERS: "2524", enemy: "2522"}), "step by step", "2523")
    assert (game.view().segment == "movement") != stops


@rule("6.2")
def test_a_unit_goes_from_one_zone_to_another_only_onto_a_friend():
    units = {ARMY: "2523", "Soviet Corps": "2522"}
    assert not offered(play(east(units), "step by step")) & {"2423", "2623"}
    assert {"2423", "2623"} <= offered(east(units))  # by leaving the zone first
    game = play(east(units | {CORPS: back("2423")}), "step by step", "2423")
    assert game.view().segment != "movement"


@rule("6.2")
def test_a_surrounded_unit_may_wait_for_a_friend_to_open_a_way():
    game = east({ARMY: "2523", CORPS: "2325", "Soviet Corps": ["2522", "2524"]})
    assert offered(game) == set()
    play(game, "another unit", "2424")
    assert (game.view().subject, offered(game)) == (ARMY, {"2424"})


@rule("6.3", "6.4")
def test_a_full_hex_can_be_passed_but_not_joined():
    game = east({"German 2 Army": "2524", ARMY: "2524", CORPS: "Lvov"})
    reach = offered(play(game, "stay", "stay"))
    assert "2524" not in reach
    assert "2523" in offered(play(game, "step by step", "2524"))


@rule("6.3", "6.4")
def test_a_hex_may_be_overstacked_until_the_end_of_the_phase():
    game = play(east({"German 2 Army": "2523", ARMY: "2524", "German 6 Army": back("2524")}), "2524", "stay")
    assert after(game, "2523").view().segment != "movement"
    assert asked(play(game, "stay")) == ("axis", "overstack")
    assert where(play(game, "German 6 Army"), "German 6 Army") == 26 + 3


@rule("6.3.1", "12.7")
def test_two_minors_do_not_stack_but_either_stacks_with_a_major_power():
    game = east({CORPS: back("2523"), "Hungarian Corps": "2524", "Romanian Corps": "2624"}, minors=ALLIED)
    reach = offered(play(game, "stay"))
    assert ("2524" in reach, "2523" in reach) == (False, True)


@rule("12.7")
def test_a_minor_stays_out_of_its_allies_home_countries():
    reach = offered(east({"Hungarian Corps": "Debrecen"}, minors=ALLIED))
    assert "2727" in reach
    assert not reach & {"2826", "2728"}


@rule("18.5")
@pytest.mark.parametrize(
    ("there", "mover", "allowed"),
    [
        ({}, "BEF", True),
        ({}, "British Corps 1", True),
        ({}, "Western Desert Army", False),
        ({}, "US 3 Army", True),
        ({}, "Soviet Corps 1", False),
        ({"BEF": "2441"}, "British Corps 1", False),
    ],
)
def test_who_may_join_a_french_unit(there, mover, allowed):
    game = east({"Maginot Fort": "2441", mover: "2442", **there}, side="allies")
    while game.view().subject != mover:
        play(game, "stay")
    assert ("2441" in offered(game)) == allowed


@rule("18.5")
def test_the_limits_on_major_powers_apply_only_at_the_end_of_the_movement_phase():
    game = east({"French Corps": "Paris", "British Corps": ["Paris", "Metz"]}, "strategic movement", "allies")
    assert number("Paris") in offered(play(game, "British Corps 2"))
    game = play(east({"British Corps": "Kiev", "Soviet Corps": "Kiev"}, side="allies"), "stay")
    assert asked(game) == ("soviet", "move")
    assert where(after(game, "2420"), "British Corps 1") == number("Kiev")
    assert where(play(game, "stay"), "British Corps 1") == "pool"


@rule("2.4.2", "2.4.3", "12.0")
def test_a_unit_spends_its_movement_allowance_once():
    game = east({ARMY: "Lvov"})
    assert ("2522" in offered(game), "2521" in offered(game)) == (True, False)
    assert play(game, "2524").view().segment != "movement"


@rule("12.0", "18.3", "18.4")
def test_static_corps_forts_and_flak_have_no_move():
    game = east({CORPS: back("2523"), "German Fort": "2524", "German Flak": "Lvov"})
    assert game.view().segment == "strategic movement"


@rule("12.0", "7.3")
def test_a_unit_may_always_move_one_hex():
    game = east({ARMY: "2122"}, turn="mud")
    assert not supplied(game, ARMY)
    assert offered(game) == {"2121", "2123", "2022", "2023", "2222", "2223"}


@rule("12.1", "8.0")
@pytest.mark.parametrize(
    ("unit", "turn", "beyond"),
    [("Soviet Tank Army 1", "mud", False), ("Soviet Corps 1", "mud", True), ("Soviet Tank Army 1", "clear", True)],
)
def test_example_a_forest_across_a_river_costs_four_in_mud_or_one_by_rail(unit, turn, beyond):
    game = play(east({unit: "2017"}, side="allies", turn=turn), "step by step", "2018")
    assert (game.view().segment == "movement") == beyond


@rule("8.0", "12.1")
@pytest.mark.parametrize(("turn", "beyond"), [("clear", False), ("snow", True)])
def test_a_frozen_river_costs_nothing(turn, beyond):
    game = play(east({"Soviet Army": "2620"}, side="allies", turn=turn), "step by step", "2519")
    assert (game.view().segment == "movement") == beyond


@rule("12.1", "18.4")
@pytest.mark.parametrize(("fort", "beyond"), [({}, False), ({"Soviet Fort": "2222"}, True)])
def test_a_fort_replaces_the_cost_of_its_terrain(fort, beyond):
    game = play(east({"Soviet Army": "2121", **fort}, side="allies"), "step by step", "2222")
    assert (game.view().segment == "movement") == beyond


@rule("23.9")
def test_passing_through_overruns_an_unfinished_fort():
    units = {PANZERS: "2523", "Soviet Fort 1": back("2522")}
    game = east(
        units, options=["fort construction"], held={"Germany": ["2521", "2422", "2622", "Kiev", "2520", "2621"]}
    )
    assert where(play(game, "2521"), "Soviet Fort 1") == 26 + 2


# Strategic Movement


def lines(units, traveller=CORPS, **more):
    return offered(play(east(units, "strategic movement", **more), traveller))


@rule("15.1")
def test_example_the_uk_has_two_strategic_moves_of_any_kind():
    units = {"British Corps": ["London", "Bristol"], "British Fighter 1": "West Air Box", "Soviet Corps": "Moscow"}
    game = play(east(units, "strategic movement", "allies"), "British Corps 1", "Liverpool")
    assert "British Corps 1" not in offered(game, "unit")
    play(game, "British Fighter 1", "South Transfer Box")
    assert (nation(game, "United Kingdom").treasury, asked(game)) == (90, ("soviet", "strategic move"))


@rule("15.1.1")
def test_example_no_railway_crosses_a_strait():
    reach = lines({CORPS: "1733"}, minors={"Denmark": {"patron": "United Kingdom", "conqueror": "Germany"}})
    assert (number("Munich") in reach, number("Copenhagen") in reach) == (True, False)


@rule("15.1.1")
def test_example_a_railway_into_russia_runs_as_far_as_the_last_friend():
    units = {"Italian Corps 1": "Milan", "German Corps": ["Kiev", "Rostov", "2516"]}
    reach = lines(units, "Italian Corps 1", held={"Germany": ["2420", "2319"]})
    assert {"2515", "2516", "2420"} <= reach
    assert "2419" not in reach  # it is passed, but is still Soviet
    assert number("Berlin") not in reach


@rule("15.1.1")
def test_a_railway_into_enemy_land_needs_a_friend_further_on():
    held = {"Germany": ["2522", "2422"]}
    assert "2522" not in lines({CORPS: "Berlin"}, held=held)
    assert "2522" in lines({CORPS: "Berlin", ARMY: "Kiev"}, held=held)
    assert "2522" in lines({CORPS: "Kiev", ARMY: "Lvov"}, held=held)


@rule("15.1.1")
def test_an_empty_enemy_city_and_a_zone_of_control_close_the_line():
    assert "2419" not in lines({CORPS: "Berlin", ARMY: "2419"}, held={"Germany": ["Kiev", "Minsk"]})
    assert "2523" not in lines({CORPS: "Berlin", ARMY: "2523", "Soviet Corps": "2522"})


@rule("15.1.1", "18.3", "18.4")
def test_who_may_go_by_rail():
    units = {CORPS: back("Berlin"), "German Flak 1": "Essen", "German Fort": "Munich", "German C HQ": "Vienna"}
    units |= {ARMY: "2523", "Soviet Corps": "2522", PANZERS: "2019"}
    assert offered(east(units, "strategic movement"), "unit") == {CORPS, "German Flak 1", "German C HQ"}
