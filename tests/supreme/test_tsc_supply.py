"""Supply (7.0), and what the weather does to it (8.0)."""

import pytest

from supreme_positions import (
    asked,
    east,
    offered,
    play,
    position,
    strengths,
    supplied,
)

rule = pytest.mark.supreme
ARMY, HQ, BRITISH = "German 4 Army", "German N HQ", "British Corps 1"


def fed(units, name=ARMY, turn="clear", side="axis", **more):
    return supplied(east(units, "organization", side, turn, **more), name)


@rule("7.0", "7.2")
@pytest.mark.parametrize(("place", "expected"), [("2523", True), ("2623", True), ("2722", False)])
def test_a_unit_is_supplied_on_or_beside_a_railway(place, expected):
    assert fed({ARMY: place}) == expected


@rule("7.2", "8.0")
def test_example_an_hq_in_mud_carries_supply_two_hexes_and_two_more():
    units = {"German Corps": "Kiev", HQ: "2820", ARMY: "2919"}
    assert fed(units, turn="mud")
    assert not fed(units | {"German Corps": "Berlin"}, HQ, "mud")
    assert not fed(units | {"German Corps": "Berlin"}, turn="mud")


@rule("7.2", "8.0")
@pytest.mark.parametrize(("turn", "farthest"), [("clear", 4), ("snow", 3), ("mud", 2)])
def test_the_range_to_an_hq(turn, farthest):
    reached = [fed({HQ: "2322", ARMY: f"23{22 - gap}"}, turn=turn) for gap in range(2, 6)]
    assert reached == [gap <= farthest for gap in range(2, 6)]


@rule("7.2", "8.0")
def test_snow_does_not_shorten_soviet_lines():
    units = {"Soviet N HQ": "2523", "Soviet Corps 1": "2527", "British Corps 1": "2527"}
    assert fed(units, "Soviet Corps 1", "snow")
    assert not fed(units, BRITISH, "snow")


@rule("7.2", "8.0")
def test_the_desert_has_no_weather():
    assert fed({"Italian HQ": "Tobruk", "Italian Corps 1": "4927"}, "Italian Corps 1", "mud")


@rule("7.2")
def test_example_a_line_runs_by_rail_to_a_port_and_over_the_sea():
    assert fed({BRITISH: "2538"}, BRITISH)
    assert fed({BRITISH: "2839", "British 11 HQ": "2640"}, BRITISH)
    assert not fed(
        {BRITISH: "2640"},
        BRITISH,
        minors={"France": {"patron": "United Kingdom", "conqueror": "Germany"}},
        powers={"France": None},
    )


@rule("7.2")
def test_example_an_enemy_port_supplies_only_while_it_is_occupied():
    assert fed({BRITISH: "Palermo"}, BRITISH)
    assert not fed({BRITISH: "3933"}, BRITISH, held={"United Kingdom": ["Palermo"]})
    assert fed({BRITISH: "4033", "US Corps": ["Palermo", "Messina"]}, BRITISH)


@rule("7.2")
def test_example_a_port_without_a_railway_supplies_only_its_neighbours():
    assert not fed({BRITISH: "3637"}, BRITISH, held={"United Kingdom": ["Cagliari"]})
    assert fed({BRITISH: "3637", "US Corps": "Cagliari"}, BRITISH)
    assert not fed({BRITISH: "4726", "US Corps": "Tobruk"}, BRITISH)  # Sardinia has no hex so far from its port


@rule("7.2", "18.5")
@pytest.mark.parametrize("hq", [None, "French HQ", "British 11 HQ", "US 6 HQ"])
def test_example_a_french_unit_away_from_the_railway_needs_any_allied_hq(hq):
    assert fed({"French Corps 1": "2442"}, "French Corps 1")
    assert fed({"French Corps 1": "2534"} | ({hq: "Metz"} if hq else {}), "French Corps 1") == bool(hq)


@rule("6.0", "7.2")
def test_a_zone_of_control_cuts_a_line_unless_a_friend_stands_in_it():
    units = {ARMY: "2522", "Soviet Corps": "2424"}
    assert not fed(units)
    assert fed(units | {"German Corps": ["2523", "2524"]})


@rule("7.2", "18.1")
def test_a_partisan_blocks_only_its_own_hex():
    assert fed({ARMY: "2622", "Soviet Partisan": "2623"})
    assert not fed({ARMY: "2622", "Soviet Partisan": ["2523", "2423"]})


@rule("7.2")
def test_no_line_crosses_a_neutral_nation():
    assert not supplied(position({ARMY: "2422"}), ARMY)


@rule("7.2")
def test_a_port_of_a_conquered_ally_is_valid_without_a_garrison():
    minors = {"Norway": {"patron": "United Kingdom", "conqueror": "Germany"}}
    assert fed({BRITISH: "1132"}, BRITISH, minors=minors)


@rule("7.2", "12.2.1")
def test_a_line_by_sea_needs_the_straits():
    assert fed({ARMY: "Tobruk"})
    assert not fed({"Soviet Corps 1": "London"}, "Soviet Corps 1")
    assert fed({"Soviet Corps 1": "London", BRITISH: "Kiel"}, "Soviet Corps 1")


@rule("3.3", "7.2.1")
def test_an_empty_home_city_supplies_whoever_controls_it():
    units = {"Italian Corps 1": "4034", "British Corps": ["Messina", "Syracuse"]}
    assert fed(units, "Italian Corps 1", held={"United Kingdom": ["Palermo"]})
    assert not fed(units | {"US Corps": "Palermo"}, "Italian Corps 1")


@rule("7.2.1")
def test_the_east_edge_supplies_only_the_soviets():
    units = {"Soviet Corps 1": "2402", BRITISH: "2402"}
    assert (fed(units, "Soviet Corps 1"), fed(units, BRITISH)) == (True, False)


@rule("7.1", "7.3")
def test_supply_is_judged_when_a_unit_is_about_to_move():
    game = east({ARMY: "2422", "German 2 Army": "2420"})
    assert not supplied(game, "German 2 Army")
    assert "2418" not in offered(game)
    assert "2417" in offered(play(game, "another unit", "Kiev"))


@rule("7.3")
def test_an_unsupplied_stack_loses_three_and_its_technology_only_in_attack():
    units, tech = {ARMY: "2318", "German Corps": "2318", "Soviet Army": "2317"}, {"Germany": {"infantry": 1}}
    game = play(east(units, "combat", tech=tech), "2317", ARMY, "all")
    assert strengths(game)[0] == {"units": 6, "supply": -3}
    game = play(east(units, "combat", "allies", tech=tech), "2318")
    assert strengths(game)[1] == {"units": 6, "supply": -3, "technology": 1}


@rule("7.3", "10.6", "10.7")
def test_unsupplied_units_break_down_but_do_not_combine():
    units, pool = {ARMY: "2318", "German Corps": ["2318"] * 2}, ["German 2 Army", *["German Corps"] * 3]
    game = east(units, "organization", pool=pool)
    while asked(game)[1] not in ("combine", "arrange"):
        play(game, "done")
    assert "break down" in offered(game, "option")
