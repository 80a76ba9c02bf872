"""Hex-to-hex movement, in the Operational and Reserve Movement Phases."""

import pytest

from positions import FLIPPED, TWO, counter, field, marker, move, moves, offered, pick, position, row, skip_to, where

RESERVE = "reserve movement"
CORPS = ("corps", "german-infantry", "e3404")  # 1-2-3, two rows south of the railway
ENEMY = ("enemy", "russian-infantry", "e3406")  # its ZOC covers e3405, e3505 and e3305


@pytest.mark.rule("3.1.1")
def test_example_an_hq_from_kiev_cannot_pay_for_a_swamp_as_its_second_hex():
    reach = moves(position(("hq", "russian-hq", "Kiev"), faction="soviet"), "hq")
    assert reach["e3608"] == 1
    assert "e3707" not in reach


@pytest.mark.rule("3.1.1")
def test_example_a_first_hex_may_cost_more_than_the_allowance():
    game = position(("hq", "russian-hq", "Kiev"), faction="soviet")
    assert moves(game, "hq")["e3708"] == 3
    pick(game, "e3708")
    assert (where(game, "hq"), moves(game, "hq")) == ("e3708", {})


@pytest.mark.rule("3.1.1")
@pytest.mark.parametrize(
    ("terrain", "hexside", "cost"),
    [("clear", None, 1), ("swamp", None, 2), ("clear", "river", 2), ("swamp", "river", 3), ("clear", "strait", 3)],
)
def test_a_hex_costs_its_terrain_and_its_hexside(terrain, hexside, cost):
    walls = {"sea": ["e3505 e3405 e3305", "e3504 e3405 e3304"]} | ({hexside: ["e3404 e3405"]} if hexside else {})
    game = field(CORPS, hexes={"e3405": {"terrain": terrain}}, hexsides=walls)
    assert moves(game, "corps")["e3405"] == cost


@pytest.mark.rule("3.1.1")
def test_a_unit_goes_as_far_as_its_allowance():
    reach = moves(field(CORPS), "corps")
    assert (reach["e3407"], "e3408" in reach) == (3, False)


@pytest.mark.rule("3.1.1")
@pytest.mark.parametrize("route", ["rail", "road"])
@pytest.mark.parametrize(("steps", "last"), [(1, "e3609"), (2, "e3606")])
def test_a_route_replaces_terrain_costs_and_is_quicker_for_one_step(route, steps, last):
    game = field(
        ("army", "german-infantry", "e3603", {"steps": steps}),
        hexes={"e3604": {"terrain": "swamp"}},
        hexsides={"rail": [], route: [row(36, 1, 14)], "river": ["e3603 e3604"]},
    )
    reach = moves(game, "army")
    assert (reach["e3604"], reach[last]) == (steps / 2, 3)


@pytest.mark.rule("3.1.1")
def test_a_connected_strait_costs_what_its_railway_does():
    game = field(("corps", "german-infantry", "e3603"), hexsides={"strait": ["e3603 e3604"]})
    assert moves(game, "corps")["e3604"] == 0.5


@pytest.mark.rule("3.1.1", "3.1.4")
def test_the_sea_and_neutral_land_are_closed():
    game = field(CORPS, hexes={"e3405": {"terrain": "sea"}, "e3403": {"area": "Sweden"}})
    assert not {"e3405", "e3403"} & moves(game, "corps").keys()
    assert moves(game, "corps")["e3504"] == 1


@pytest.mark.rule("3.1.1", "3.1.4")
def test_enemy_air_closes_a_hex_but_does_not_hold_a_unit_in_it():
    game = field(CORPS, ("above", "russian-air", "e3404"), ("ahead", "russian-air", "e3406"))
    assert moves(game, "corps")["e3405"] == 1
    assert "e3406" not in moves(game, "corps")


@pytest.mark.rule("3.1", "8.2")
def test_a_unit_stops_in_an_enemy_zoc_and_cannot_enter_the_enemy_s_hex():
    reach = moves(field(CORPS, ENEMY), "corps")
    assert (reach["e3405"], reach["e3505"], reach["e3606"]) == (1, 2, 2.5)
    assert not {"e3406", "e3306", "e3506"} & reach.keys()  # each would be within three points but for the stop


@pytest.mark.rule("3.1", "8.1")
@pytest.mark.parametrize(
    ("friend", "more", "negates"),
    [("german-infantry", {}, True), ("german-air", {}, True), ("german-infantry-detachment", FLIPPED, False)],
)
def test_friendly_units_negate_a_zoc_but_markers_do_not(friend, more, negates):
    walls = {"sea": ["e3404 e3504 e3405", "e3404 e3503", "e3404 e3403", "e3303 e3404 e3304"]}
    game = field(
        ("corps", "german-infantry", "e3404"),
        ENEMY,
        ("friend", friend, "e3405", more),
        hexsides=walls,
        hexes={"e3404": {"city": "city"}},
    )
    assert ("e3505" in moves(game, "corps")) == negates


@pytest.mark.rule("3.1", "8.2")
def test_a_unit_may_leave_a_zoc_or_step_into_the_next():
    reach = moves(field(("corps", "german-infantry", "e3405"), ENEMY), "corps")
    assert (reach["e3402"], reach["e3505"]) == (3, 1)


@pytest.mark.rule("8", "8.2")
def test_example_the_zoc_of_the_army_in_cernauti():
    game = position(
        ("18th", "russian-infantry", "Cernauti", TWO),
        ("1Uk", "russian-hq", "e3308"),
        ("screen", "german-infantry", "e3207"),
        ("corps", "german-infantry", "e3107"),
        countries={"Germany": "axis", "Russia": "soviet", "Rumania": "axis", "Hungary": "axis"},
        ceded={"Bessarabia": "Russia", "Eastern Poland": "Russia", "Czechoslovakia": "Germany"},
    )
    view = game.view("axis")
    assert all(view.in_enemy_zoc(hex_) for hex_ in ("e3307", "e3407", "e3406", "e3305", "e3207"))
    assert not view.in_enemy_zoc("e3206")
    assert "e3307" in moves(game, "corps")


@pytest.mark.rule("8")
@pytest.mark.parametrize(
    ("hexside", "carries"), [("river", True), ("mountain", False), ("strait", False), ("sea", False)]
)
def test_which_hexsides_a_zoc_crosses(hexside, carries):
    assert field(CORPS, ENEMY, hexsides={hexside: ["e3405 e3406"]}).view("axis").in_enemy_zoc("e3405") == carries


@pytest.mark.rule("8", "8.1")
def test_air_units_and_markers_have_no_zoc():
    game = field(CORPS, ("air", "russian-air", "e3406"), ("post", "russian-infantry-detachment", "e3406", FLIPPED))
    assert not game.view("axis").in_enemy_zoc("e3405")


@pytest.mark.rule("8.1", "13.1")
def test_the_two_allied_factions_are_each_other_s_enemies():
    countries = {"Germany": "axis", "Russia": "soviet", "Britain": "western"}
    game = position(
        ("ours", "russian-infantry", "Kiev"),
        ("theirs", "british-infantry", "e3608"),
        countries=countries,
        faction="soviet",
    )
    assert game.view("soviet").in_enemy_zoc("Kiev")
    assert "e3608" not in moves(game, "ours") and "e3610" in moves(game, "ours")


@pytest.mark.rule("3.1.4", "11.3")
def test_mud_pins_a_unit_in_a_zoc_even_beside_a_friend():
    game = field(("a", "german-infantry", "e3405"), ("b", "german-infantry", "e3405"), CORPS, ENEMY, weather="mud")
    assert moves(game, "a") == {}
    assert moves(game, "corps")["e3405"] == 1


@pytest.mark.rule("3.1.4", "11.4", "11.5")
@pytest.mark.parametrize("weather", ["storms", "snow"])
def test_storms_and_snow_stop_a_unit_that_leaves_or_enters_a_zoc(weather):
    game = field(
        ("front", "german-infantry", "e3405"),
        CORPS,
        ENEMY,
        weather=weather,
        hexsides={"sea": ["e3504 e3505 e3605", "e3304 e3305 e3205"]},
    )
    assert set(moves(game, "front")) == {"e3404", "e3504", "e3505", "e3304", "e3305"}
    assert "e3405" in moves(game, "corps") and "e3305" not in moves(game, "corps")


@pytest.mark.rule("3.1.4")
@pytest.mark.parametrize(
    ("kind", "more", "allowed"),
    [("rumanian-infantry", {}, False), ("exp", {}, True), ("exp", TWO, False), ("german-infantry", TWO, True)],
)
def test_only_germans_and_one_step_exp_units_enter_another_axis_country(kind, more, allowed):
    faces = [{"symbol": "infantry", "values": "1-1-3"}, {"symbol": "infantry", "values": "2-2-3", "steps": 2}]
    game = field(
        ("unit", kind, "e3605", more),
        minors=["Rumania", "Hungary"],
        hexes={"e3605": {"area": "Rumania", "city": "city"}, "e3705": {"area": "Hungary"}},
        counters={"exp": counter("Rumania", "1-1-3", expeditionary=True) | {"faces": faces}},
    )
    reach = moves(game, "unit")
    assert "e3606" in reach  # Russia is open to all
    assert ("e3604" in reach, "e3705" in reach) == (allowed, allowed)


@pytest.mark.rule("3.1.1")
def test_entering_central_asia_takes_the_whole_move_from_the_edge():
    game = position(("edge", "russian-infantry", "e4327"), ("near", "russian-infantry", "e4326"), faction="soviet")
    assert moves(game, "edge")["Central Asia"] == 2
    assert "e4327" in moves(game, "near") and "Central Asia" not in moves(game, "near")


@pytest.mark.rule("3.1.1")
def test_leaving_central_asia_costs_one_point_and_avoids_enemy_air():
    game = position(("unit", "russian-infantry", "Central Asia"), ("air", "german-air", "e2828"), faction="soviet")
    reach = moves(game, "unit")
    assert (reach["e4327"], reach["e4326"], "e2828" in reach) == (1, 2, False)


@pytest.mark.rule("3.1.4")
def test_the_axis_cannot_enter_the_eastern_edge():
    reach = moves(position(("unit", "german-infantry", "e4326"), segment=RESERVE), "unit", RESERVE)
    assert "e4325" in reach and "e4327" not in reach


@pytest.mark.rule("3", "5", "10.3")
def test_an_unsupplied_unit_moves_only_in_reserve():
    game = field(("lost", "german-infantry", "e3208"), CORPS)
    assert moves(game, "lost") == {}
    pick(game, "stay")
    assert moves(game, "lost", RESERVE)["e3209"] == 1


@pytest.mark.rule("3")
def test_a_unit_may_move_out_of_supply_and_a_fortress_not_at_all():
    game = field(CORPS, ("wall", "german-wall-fortress", "e3603"))
    assert moves(game, "wall") == {}
    pick(game, "e3206")
    assert not game.view().is_supplied("corps")


@pytest.mark.rule("3.1", "10.2")
def test_a_unit_moves_once_a_friend_has_reopened_its_supply():
    game = field(
        ("cut off", "german-infantry", "e3610"),
        ("helper", "german-infantry", "e3604"),
        ("raider", "russian-infantry", "e3506"),
        ("other", "german-infantry", "e3607"),
    )
    assert moves(game, "cut off") == {}
    move(game, "helper", "e3606")
    assert moves(game, "cut off")["e3611"] == 0.5


@pytest.mark.rule("3.1")
def test_units_move_in_any_order_and_once_each():
    game = field(
        ("a", "german-infantry", "e3603"), ("b", "german-infantry", "e3603"), ("c", "german-infantry", "e3603")
    )
    pick(game, "another unit")
    assert offered(game, "unit") == {"b", "c"}
    pick(game, "c", "e3604")
    assert (moves(game, "c"), game.view().subject) == ({}, "a")


@pytest.mark.rule("1.2.1", "2.3.5")
@pytest.mark.parametrize(("kind", "more"), [("russian-infantry-detachment", FLIPPED), ("russian-logistics", {})])
def test_an_enemy_marker_is_driven_off_without_slowing_the_move(kind, more):
    game = field(CORPS, ("post", kind, "e3405", more))
    pick(game, "e3405", "e3407")
    assert where(game, "corps", "post") == ["e3407", "delay"]


@pytest.mark.rule("5", "8.2")
def test_reserves_neither_enter_nor_leave_a_zoc_even_with_a_friend_there():
    game = field(CORPS, ("front", "german-infantry", "e3405"), ENEMY, segment=RESERVE)
    assert moves(game, "front", RESERVE) == {}
    reach = moves(game, "corps", RESERVE)
    assert "e3504" in reach and not {"e3405", "e3505", "e3305"} & reach.keys()


@pytest.mark.rule("5")
@pytest.mark.parametrize(("politics", "cost"), [({}, 1), ({"dependents": {"Sweden": "Russia"}}, 0.5)])
def test_reserves_pay_a_full_point_on_the_railways_of_an_active_enemy_country(politics, cost):
    hexes = {"e3605": {"area": "Sweden"}} if politics else {}
    reach = moves(
        field(("corps", "german-infantry", "e3604"), segment=RESERVE, hexes=hexes, **politics), "corps", RESERVE
    )
    assert (reach["e3603"], reach["e3605"]) == (0.5, cost)


@pytest.mark.rule("5")
def test_reserves_keep_the_half_point_rate_in_a_conquered_country():
    game = field(
        ("corps", "german-infantry", "e3604"),
        segment=RESERVE,
        hexes={"e3605": {"area": "Sweden"}},
        conquered={"Sweden": "soviet"},
    )
    assert moves(game, "corps", RESERVE)["e3605"] == 0.5


@pytest.mark.rule("5")
def test_a_unit_that_has_moved_moves_again_in_reserve():
    game = field(CORPS)
    pick(game, "e3407")
    skip_to(game, "move")
    assert moves(game, "corps", RESERVE)["e3410"] == 3


@pytest.mark.rule("14.12")
@pytest.mark.parametrize(("kind", "enters", "leaves"), [("supply", False, True), ("command", True, False)])
def test_a_failure_bars_entering_or_leaving_a_zoc(kind, enters, leaves):
    game = field(CORPS, ("front", "german-infantry", "e3405"), ENEMY, markers=marker(f"{kind} failure", "e3410"))
    assert ("e3405" in moves(game, "corps"), "e3404" in moves(game, "front")) == (enters, leaves)


@pytest.mark.rule("14.12")
@pytest.mark.parametrize(("at", "faction"), [("e3411", "axis"), ("e3405", "soviet")])
def test_a_failure_reaches_five_hexes_and_only_its_own_faction(at, faction):
    assert "e3405" in moves(field(CORPS, ENEMY, markers=marker("supply failure", at, faction)), "corps")


@pytest.mark.rule("11.1")
def test_a_scenario_may_change_the_weather_of_single_turns():
    game = field(
        ("corps", "german-infantry", "e3603"),
        turn="Sept-Oct 1941",
        last_turn="Nov-Dec 1941",
        weather={"Sept-Oct 1941": "clear"},
    )
    assert game.view().weather("e3603") == "clear"
    skip_to(game, None)
    assert game.view().weather("e3603") == "snow"


@pytest.mark.rule("8.1")
def test_example_the_first_unit_to_stop_in_a_zoc_lets_the_next_one_through():
    units = ("first", "german-infantry", "e3603"), ("second", "german-infantry", "e3603")
    game = field(*units, ("foe", "russian-infantry", "e3504"))
    assert moves(game, "second").get("e3605", 9) > 1  # two hexes of railway, but the first is in the ZOC
    move(game, "first", "e3604")
    assert moves(game, "second")["e3605"] == 1
