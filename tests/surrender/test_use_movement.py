"""The sequence of play, zones of control, stacking and every kind of movement (1 to 4)."""

import pytest

from surrender_positions import (
    after,
    asked,
    controller,
    counter,
    country,
    fight,
    happened,
    number,
    offered,
    on,
    play,
    points,
    position,
    sorties,
    supply,
    wait,
    where,
)

rule = pytest.mark.surrender
PANZER, ARMY, AIR = "German 2 Panzer", "German 1 Army", "German 1 Air"
FRENCH = {"French 10 Army": "2914", "French 6 Army": "3115"}
METZ = {"Maginot Fort 2": "Metz", "French 3 Army": on("Metz", fortified=True)}


def phases(game):
    return [(each["segment"], each["faction"][0]) for each in happened(game, "segment")]


def voyage(origin, goal, **more):
    """The movement points that a convoy spends between two places, read as it drops its army off."""
    game = position({"British BEF": origin, "British 1 Convoy": origin}, phasing="western", **more)
    return play(game, "British BEF", "embark", goal)._state.mission.points


def ports(origin, supply="full", ship="Home Fleet", phasing="western", others=None, **more):
    game = position({ship: on(origin, supply=supply), **(others or {})}, phasing=phasing, **more)
    return offered(play(game, ship, "rebase"))


@rule("1.2", "1.2.1", "12.2", "15.27")
def test_a_turn_follows_the_sequence_of_play():
    game = wait(position(at="weather"), "declare war", turn="Aug 1941")
    each = "aws"
    assert phases(game)[:-2] == [
        ("weather", "a"),
        *((phase, faction) for phase in ("declare war", "economy") for faction in each),
        ("strategic warfare", "a"),
        *(("strategic movement", faction) for faction in each),
        *((phase, faction) for faction in each for phase in ("actions", "supply check")),
        *(
            (phase, faction)
            for phase in ("no supply", "replacements", "upgrade", "mobilization", "diplomacy")
            for faction in each
        ),
        ("victory check", "a"),
    ]


@rule("1.2")
def test_example_each_faction_suffers_attrition_before_any_takes_replacements():
    cut_off = {"Soviet 3 Army": "3055", "French 1 Army": "3015", ARMY: "2923"}
    units = {name: on(place, supply="no") for name, place in cut_off.items()}
    game = wait(position(units | {"German 2 Army": on("Berlin", reduced=True)}, at="no supply"), "replace")
    assert [event.unit for event in game.events() if event.kind == "reduction"] == [*reversed(cut_off)]
    assert game.to_move == "axis"


@rule("1.3.1", "2.3.1", "15.7")
@pytest.mark.parametrize(("origin", "city"), [("2814", "Calais"), ("2915", "Lille"), ("2915", "Paris")])
def test_an_army_takes_a_port_a_factory_or_a_capital_by_entering_it(origin, city):
    game = play(position({ARMY: origin}), ARMY, city, origin)
    assert controller(game, city) == "axis"


@rule("1.3.2", "1.3.3", "1.3.8", "4.2.3.2")
@pytest.mark.parametrize(("origin", "barred"), [("1742", "1743"), ("Samsun", "4153"), ("3220", "3221")])
def test_an_army_keeps_off_water_hexsides_faded_dots_and_prohibited_countries(origin, barred):
    steps = offered(play(position({ARMY: origin}, axis=["Estonia", "Turkey"]), ARMY))
    assert steps and barred not in steps


@rule("1.3.2")
def test_example_a_faded_dot_cannot_be_invaded():
    units = {"Soviet 3 Army": "Batum", "Soviet Convoy": "Batum", "Soviet Surprise Attack 1": "events"}
    game = position(units, phasing="soviet", axis=["Turkey"])
    beaches = offered(play(game, "Soviet Surprise Attack 1", 29, "Soviet 3 Army", "invade"))
    assert number("Samsun") in beaches and "4153" not in beaches


@rule("1.3.5", "4.2.4.3")
def test_example_map_boxes_join_only_by_their_arrows():
    assert voyage("North Atlantic", "Eastern North America") == 3
    assert voyage("North Atlantic", "Western Indian Ocean") == 3 + 3


@rule("1.3.5", "4.2.4.3")
def test_example_the_arabian_sea_leads_to_two_sea_zones():
    assert voyage("Arabian Sea", "Suez") == voyage("Arabian Sea", "Kuwait") == 1


@rule("1.3.5", "4.2.2", "4.2.3")
def test_soviet_units_cross_between_the_east_edge_and_central_russia():
    game = position({"Soviet 3 Army": "2066", "Soviet 1 Air": "Central Russia"}, phasing="soviet")
    play(game, "Soviet 3 Army", "Central Russia", "done", "Soviet 1 Air", "rebase", "Kazan")
    assert (where(game, "Soviet 3 Army"), where(game, "Soviet 1 Air")) == ("Central Russia", number("Kazan"))
    assert "Central Russia" not in offered(play(position({ARMY: "2066"}), ARMY))


@rule("1.3.10")
def test_a_restricted_hex_can_be_attacked_from_but_not_attacked():
    units = {ARMY: "2159", "Soviet 3 Army": "2160"}
    assert "2160" not in offered(play(position(units), ARMY))
    assert "2159" in offered(play(position(units, phasing="soviet"), "Soviet 3 Army"))


@rule("1.4", "6.2.3")
@pytest.mark.parametrize(("defender", "attacker", "within"), [("3060", "3059", True), ("3061", "3060", False)])
def test_example_a_range_does_not_count_the_first_hex(defender, attacker, within):
    game = position({AIR: "3055", ARMY: attacker, "Soviet 3 Army": defender})
    assert (asked(play(game, ARMY, defender, "mobile attack")) == ("axis", "commit")) == within


@rule("1.4")
def test_example_a_range_includes_the_first_hex():
    game = position({"Soviet 1 Air": "3055", "Soviet 3 Army": "3055", ARMY: "3054"})
    assert offered(play(game, ARMY, "3055", "mobile attack"), "unit") == {"Soviet 1 Air"}


@rule("1.5", "15.22")
@pytest.mark.parametrize(("before", "total"), [(2, 4), (5, 6)])
def test_example_sorties_add_up_to_six(before, total):
    game = position({AIR: on("Aachen", sorties=2), "French 1 Air": on("Paris", sorties=before)})
    assert sorties(fight(game, "DR", AIR, "French 1 Air"), "French 1 Air") == [total]


@rule("1.7", "10.3.4")
@pytest.mark.parametrize(("policies", "goes_on"), [(["appeasement"], True), ([], False)])
def test_example_no_zone_of_control_crosses_a_closed_border(policies, goes_on):
    game = position({ARMY: "2919", "French 1 Army": "3119"}, phasing="western", policies=policies)
    assert ("3119" in offered(play(game, "French 1 Army", "3019"))) == goes_on


@rule("1.7", "1.7.1", "15.12")
def test_a_unit_in_a_fort_exerts_no_zone_of_control():
    assert "2819" in offered(play(position(METZ | {ARMY: "2819"}), ARMY, "2919"))
    outside = METZ | {"French 3 Army": "Metz", ARMY: "2819"}
    assert offered(play(position(outside), ARMY, "2919")) == {number("Metz")}


@rule("2.3", "1.7.1")
def test_example_the_allies_are_enemies_of_each_other():
    units = {"Soviet 3 Army": "2923", ARMY: "2922", "British BEF": "2924"}
    assert {"2922", "2924"} <= offered(play(position(units, phasing="soviet"), "Soviet 3 Army"))


@rule("3.3", "4.2.3.2")
def test_example_an_army_passes_through_a_friend_only_outside_a_zone_of_control():
    units = {"German 2 Army": "2915", ARMY: "3015", "German 3 Army": "3116", "French 1 Army": "Paris"}
    game = play(position(units), ARMY)
    assert "3117" in offered(game) and not {"2915", "3116", "2814", "2815"} & offered(game)
    assert not {"2915", "2814"} & offered(play(game, "2916"))


@rule("3.3")
def test_example_air_units_and_supply_lines_pass_through_friends():
    armies = {"German 2 Army": "2915", ARMY: "3015", "German 3 Army": "3116", "French 1 Army": "Paris"}
    game = position(armies | {AIR: "3016", "German 2 Air": "3015"}, control={"Metz": "axis", "Sedan": "axis"})
    bases = offered(after(game, AIR, "rebase"))
    assert "2915" in bases and "3015" not in bases
    assert supply(wait(game, "activate", "western"), ARMY) == "full"


@rule("3.3", "6.4.4")
def test_example_units_in_a_map_box_form_any_stacks():
    names = ("US 1 Convoy", "US 2 Convoy", "US 1 Fleet", "US 1 Army", "US 3 Army")
    game = position(dict.fromkeys(names, "Eastern North America"), phasing="western", western=["USA"])
    play(game, "US 1 Army", "embark", "US 1 Convoy", "US 1 Fleet", "Plymouth", "done")
    play(game, "US 3 Army", "embark", "Cardiff", "done")
    assert [where(game, name) for name in names] == ["2807", "2607", "2807", "2807", "2607"]


@rule("4.1", "4.1.1", "4.1.2", "4.1.4", "15.24")
def test_example_an_air_unit_goes_from_the_ukraine_to_sicily():
    units = {ARMY: on("3015", railed=True), AIR: "2951", "Soviet 3 Army": "Kharkov"}
    held = dict.fromkeys(("Kiev", "Dnepropetrovsk"), "axis")
    game = position(
        units, "strategic movement", turn="Dec 1941", axis=["Italy"], conquered={"Poland": "western"}, control=held
    )
    play(game, AIR, "Palermo")
    assert (where(game, AIR), sorties(game, AIR)) == (number("Palermo"), [0])
    assert offered(wait(game, "activate", "axis"), "unit") == {ARMY}


@rule("4.0", "4.1.3", "4.2.3.5", "7.1.1")
def test_who_may_make_a_strategic_move():
    units = METZ | {"French 1 Army": on("Paris", supply="low"), "French 2 Army": on("Lyon", supply="no")}
    game = position(units | {"French Fleet": "Brest", "French 4 Army": "3115"}, "strategic movement", "western")
    assert offered(game, "unit") == {"French 1 Army", "French 4 Army"}
    assert country(play(game, "French 1 Army", "Nice"), "France").production == 20


@rule("4.1.3", "4.1.2")
def test_a_strategic_move_keeps_out_of_enemy_cities_zones_of_control_and_full_hexes():
    units = {"French 1 Army": "Paris", "French 2 Army": "Lyon", ARMY: "2814"}
    stations = offered(
        play(position(units, "strategic movement", "western", control={"Dijon": "axis"}), "French 1 Army")
    )
    assert number("Marseille") in stations
    assert not {*map(number, ("Lyon", "Dijon", "Lille", "London", "Ajaccio")), "2915"} & stations


@rule("4.1.4", "8.1.1", "8.2.1")
def test_a_unit_that_has_gone_by_rail_is_neither_refitted_nor_upgraded():
    units = {"Soviet 3 Army": on("Kiev", railed=True, reduced=True), "Soviet 1 Guards": "upgrade"}
    assert position(units, "replacements", "soviet").view().turn == "Aug 1941"


@rule("4.2", "3.2", "3.2.2.1", "7.1.1", "15.15")
@pytest.mark.parametrize(
    ("unit", "state", "allowance"),
    [
        (ARMY, "full", 8),
        ("German 1 Para", "full", 8),
        ("German 1 Garrison", "low", 4),
        (ARMY, "no", 4),
        (PANZER, "full", 10),
        (PANZER, "low", 5),
    ],
)
def test_movement_points(unit, state, allowance):
    assert points(play(position({unit: on("3015", supply=state)}), unit)) == allowance


@rule("4.2.1")
def test_example_an_attack_that_costs_more_than_is_left_cannot_be_made():
    game = position({"Soviet 1 Shock": "2956", "Italian 1 Army": "3053"}, phasing="soviet", axis=["Italy"])
    play(game, "Soviet 1 Shock", "3056", "2956", "3056", "3055")
    assert "3053" in offered(after(game, "3054"))
    assert play(game, "2955", "3054").view().decision_kind == "activate"


@rule("4.2.1")
def test_example_only_hexside_costs_are_added():
    game = play(position({ARMY: "2914"}), ARMY, "Calais")
    assert points(game) == 8 - (2 + 1)
    assert points(play(position({ARMY: "1547"}), ARMY, "Volkhov")) == 8 - 3


@rule("4.2.2", "6.2.1", "3.2.1")
@pytest.mark.parametrize(("state", "last"), [("full", "2929"), ("low", "2924")])
def test_an_air_unit_flies_ten_hexes_or_five_for_a_sortie(state, last):
    game = play(position({AIR: on("2919", supply=state)}), AIR, "rebase")
    assert max(each for each in offered(game) if each.startswith("29")) == last
    assert sorties(play(game, last), AIR) == [1]


@rule("4.2.2", "4.2.2.1")
def test_where_an_air_unit_may_land():
    units = {"French 1 Air": "Dijon", "French 2 Air": "Tours", ARMY: "2916", "French 1 Army": "3015"}
    bases = offered(play(position(units, phasing="western", control={"Brest": "axis"}), "French 1 Air", "rebase"))
    assert {"3015", number("Lille"), number("Paris")} <= bases  # the first two are in a zone of control
    assert not {"2915", "3016", "2914", "2916", number("Tours"), number("Brest"), number("Brussels")} & bases


@rule("4.2.2")
def test_an_air_unit_lands_only_where_it_can_be_supplied():
    units = {AIR: "Aachen"}
    assert "3013" not in offered(play(position(units | METZ | FRENCH), AIR, "rebase"))
    assert "3019" in offered(play(position(units), AIR, "rebase"))


@rule("4.2.3.1", "1.7.1.1")
def test_example_no_move_between_two_hexes_of_one_zone_of_control():
    assert number("Paris") not in offered(play(position(FRENCH | {PANZER: "2915"}), PANZER))


@rule("4.2.3.1")
def test_example_a_first_move_into_the_zone_of_another_unit():
    game = play(position(FRENCH | {PANZER: "2915"}), PANZER, "3015")
    assert offered(game) == {"3115"}


@rule("4.2.3.1")
def test_example_a_move_out_of_a_zone_of_control_and_back():
    game = play(position(FRENCH | {PANZER: "2915"}), PANZER, "2815", "2814")
    assert offered(game) == {"2914"}


def driven_back_to_calais():
    return play(fight(position(FRENCH | {PANZER: "2915"}), "DR", PANZER, "2914", "mobile attack"), "Calais")


@rule("4.2.3.1", "5.3.7")
def test_example_an_advance_into_a_zone_of_control():
    assert offered(play(driven_back_to_calais(), PANZER)) == {number("Calais")}


@rule("4.2.3.1", "5.3.7")
def test_example_an_attacker_that_stays_behind_is_free_to_move():
    game = play(driven_back_to_calais(), "stay", "Paris")
    assert offered(game) == {"3115"}


@rule("4.2.3.3", "5.3.2")
def test_example_the_cost_of_two_mobile_attacks():
    game = play(driven_back_to_calais(), PANZER)
    assert points(game) == 10 - 3
    assert points(fight(game, "DR", "Calais")) == 3


@rule("4.2.3.3", "5.3.3", "15.3")
def test_example_three_armies_mark_an_assault():
    russians = {"Soviet 3 Army": "3057", "Soviet 1 Guards": "2855", "Soviet 1 Shock": "2954"}
    game = position(russians | {ARMY: "3055"}, phasing="soviet")
    for name, next_to in zip(russians, ("3056", "2955", "3054"), strict=True):
        play(game, name, next_to, "3055", "assault")
        assert name not in offered(game, "unit") and offered(game) == {"3055"}
    assert offered(play(game, "3055"), "unit") == set(russians)


@rule("4.2.3.4", "1.3.7")
def test_a_transport_line_clears_terrain_except_into_an_enemy_city():
    game = position({"Soviet 3 Army": "Volkhov", ARMY: "Paris"}, phasing="soviet")
    assert points(after(game, "Soviet 3 Army", "1547")) == 7
    assert points(play(position({ARMY: "2636"}, western=["Poland"]), ARMY, "Warsaw")) == 8 - 3


@rule("4.2.3.5", "4.2.3.6")
def test_a_fort_is_occupied_for_an_activation_and_only_by_its_own_army():
    game = position(METZ | {"French 3 Army": "3118", "British BEF": "3119"}, phasing="western")
    assert "occupy fort" not in offered(after(game, "British BEF", "Metz"), "option")
    play(game, "French 3 Army", "Metz", "occupy fort")
    assert counter(game, "French 3 Army").fortified and asked(game) == ("western", "activate")


@rule("4.2.3.6")
def test_example_a_unit_that_has_left_a_fort_occupies_none():
    game = position(METZ | {"Maginot Fort 3": "3019", ARMY: on("2919", reduced=True)}, phasing="western")
    play(fight(game, "DD", "French 3 Army", "2919", "mobile attack"), "stay")
    assert "occupy fort" not in offered(game, "option") | offered(play(game, "3019"), "option")


@rule("4.2.3.5", "6.3.2")
def test_a_unit_in_a_fort_may_sail_but_not_invade():
    units = {"Malta Fort": "Malta", "British 1 Convoy": "Malta", "British Surprise Attack": "events"}
    for fortified in (True, False):
        game = position(units | {"British BEF": on("Malta", fortified=fortified)}, phasing="western", axis=["Italy"])
        options = offered(play(game, "British Surprise Attack", 22, "British BEF"), "option")
        assert "embark" in options and ("invade" in options) != fortified


@rule("4.2.3.6", "15.12")
def test_an_enemy_razes_a_fort_but_tobruk_changes_hands_once():
    assert where(play(position({"Maginot Fort 3": "3019", ARMY: "2919"}), ARMY, "3019"), "Maginot Fort 3") == "removed"
    forts = {"Italian Tobruk Fort": "Tobruk", "British Tobruk Fort": "conditional"}
    game = position(forts | {"British WDF": "5340", "Italian 1 Army": "5336"}, phasing="western", axis=["Italy"])
    play(game, "British WDF", "Tobruk", "5340", "5440", "done")
    assert [where(game, name) for name in forts] == ["removed", "5339"]
    play(wait(game, "activate", "axis"), "Italian 1 Army", "5337", "5338", "Tobruk")
    assert where(game, "British Tobruk Fort") == "removed"


@rule("4.2.3.7")
def test_an_army_displaces_air_and_naval_units_even_if_they_are_spent():
    game = position({ARMY: "2814", "French 1 Air": on("Calais", sorties=6), "French Fleet": "Calais"})
    play(game, ARMY, "Calais")
    for _ in range(2):
        assert asked(game) == ("western", "displace")
        play(game, "Paris" if game.view().subject == "French 1 Air" else "Brest")
    assert sorties(game, "French 1 Air", "French Fleet") == [6, 1]
    assert asked(game) == ("axis", "move")


@rule("4.2.3.7")
def test_a_displaced_unit_with_nowhere_to_go_is_eliminated():
    game = position(
        {ARMY: "3550", "Soviet Convoy": on("Sevastopol", sorties=3)},
        control=dict.fromkeys(("Odessa", "Rostov", "Batum", "Novorossiysk"), "axis"),
    )
    assert where(play(game, ARMY, "Sevastopol"), "Soviet Convoy") == "eliminated"
    assert sorties(game, "Soviet Convoy") == [0]


@rule("4.2.4", "1.3.6")
def test_example_rotterdam_to_brest():
    assert voyage("Rotterdam", "Brest", western=["Netherlands"]) == 3


@rule("4.2.4")
def test_example_rotterdam_to_amsterdam():
    assert voyage("Rotterdam", "Amsterdam", western=["Netherlands"]) == 1


@rule("4.2.4", "4.2.4.2")
def test_example_port_said_to_suez():
    assert voyage("Port Said", "Suez") == 2


@rule("4.2.4")
def test_example_out_of_eastern_north_america():
    assert {voyage("Eastern North America", box) for box in ("North Atlantic", "South Atlantic")} == {3}


@rule("4.2.4.4")
def test_example_a_strait_is_paid_for_only_if_it_is_crossed():
    more = {"western": ["Turkey", "Greece"], "control": {"Sevastopol": "western"}}
    strait = voyage("Istanbul", "Athens", **more) - 2
    assert voyage("Istanbul", "Samsun", **more) == 2 and strait > 0
    assert voyage("Athens", "Sevastopol", **more) == 3 + 2 * strait


@rule("4.2.4.1", "6.4.1", "3.2.3")
def test_what_closes_a_strait_a_canal_a_port_and_a_map_box():
    assert number("Oran") in ports("Brest")
    assert number("Oran") not in ports("Brest", control={"Gibraltar": "axis"})
    assert number("Plymouth") not in ports("Brest", others={"French Fleet": "Plymouth"})
    assert number("Suez") in ports("Alexandria") - ports("Alexandria", others={ARMY: "5548"})
    assert number("Sevastopol") not in ports("Alexandria", control={"Sevastopol": "western"})  # Turkey is neutral
    german = ports("Brest", ship="German Convoy", phasing="axis")
    assert german and all(place.isdigit() for place in german)
