"""The Actions of markers, air units, armies and ships (6)."""

import pytest

from surrender_positions import (
    after,
    asked,
    country,
    fight,
    happened,
    modifiers,
    number,
    offered,
    on,
    play,
    position,
    results,
    sorties,
    wait,
    where,
)

rule = pytest.mark.surrender
PANZER, ARMY, AIR, FRENCH = "German 2 Panzer", "German 1 Army", "German 1 Air", "French 1 Army"
BEF, RAF, CONVOY, FLEET, BOMBER = "British BEF", "British 1 Air", "British 1 Convoy", "Home Fleet", "Bomber Command"
SURPRISE = "British Surprise Attack"
ITALY, WEST = {"axis": ["Italy"]}, {"phasing": "western"}
LOW_COUNTRIES = {"conquered": {"Belgium": "western", "Netherlands": "western"}}


def invasion(units=None, origin="Southampton", zone=10, **more):
    """The BEF is about to be activated, with a Surprise Attack marker in a Sea Zone."""
    game = position({BEF: origin, CONVOY: origin, SURPRISE: "events"} | (units or {}), **WEST | more)
    return play(game, SURPRISE, zone)


def interceptors(units, origin, zone, ship=CONVOY, **more):
    """Those that could meet a ship as it enters its first Sea Zone."""
    game = play(position(units | {ship: origin}, **more), ship, "rebase")
    if game.view().decision_kind == "sail" and offered(game, "zone"):
        play(game, zone)
    return offered(game, "unit") if game.view().decision_kind == "intercept" else set()


@rule("6.0", "6.2.2.1", "6.2")
def test_example_one_strike_is_resolved_before_the_next():
    game = position({AIR: "Calais", RAF: "London"})
    for strikes in (1, 2):
        assert len(results(fight(game, "NE", AIR, RAF))) == strikes and asked(game) == ("axis", "activate")
    assert sorties(game, AIR, RAF) == [2, 2]


@rule("6.0")
def test_example_actions_come_in_any_order():
    game = position({AIR: "Calais", RAF: "London", ARMY: "2923", "German Airdrop": "events"})
    play(fight(game, "NE", AIR, RAF), ARMY, "2922", "done", "German Airdrop", "2814", AIR, RAF)
    assert len(results(game)) == 2


@rule("6.0", "6.3")
def test_example_an_activation_is_neither_interrupted_nor_resumed():
    game = play(position({AIR: "Berlin", ARMY: "2923"}), ARMY, "2922")
    assert not offered(game, "unit")
    assert offered(play(game, "done"), "unit") == {AIR}


@rule("6.1")
def test_example_no_marker_is_placed_during_an_activation():
    units = {AIR: on("3017", sorties=6), PANZER: "3016", FRENCH: "3015", "German Airdrop": "events"}
    game = play(position(units), PANZER, "3015")
    assert not offered(game, "unit") and results(play(game, "mobile attack"))


@rule("6.1", "14.1")
def test_example_a_marker_is_placed_between_activations():
    game = position({AIR: "3017", PANZER: "3016", ARMY: "2923", FRENCH: "Paris", "German Airdrop": "events"})
    play(game, PANZER, "3116", "done", "German Airdrop", "Paris")
    assert where(game, "German Airdrop") == number("Paris") and ARMY in offered(game, "unit")


@rule("6.1", "14.10")
def test_one_marker_of_a_kind_fits_in_a_hex():
    partisans = dict.fromkeys(("Soviet Partisans 1", "Soviet Partisans 2"), "events")
    game = position(partisans | {ARMY: "3055", AIR: "Kiev", "German 2 Army": "Berlin"}, phasing="soviet")
    assert offered(play(game, "Soviet Partisans 1")) == {"3055", number("Kiev")}
    assert offered(play(game, "3055", "Soviet Partisans 2")) == {number("Kiev")}


@rule("6.2", "6.4")
def test_air_and_naval_units_act_for_nothing_until_they_are_spent():
    game = position({AIR: on("Berlin", sorties=4), "German Convoy": on("Kiel", sorties=5)}, production={"Germany": 0})
    play(game, AIR, "rebase", "Leipzig", AIR, "rebase", "Berlin", "German Convoy", "rebase", "Stettin")
    assert sorties(game, AIR, "German Convoy") == [6, 6] and not offered(game, "unit")


@rule("6.2.2", "10.3.3")
@pytest.mark.parametrize(("base", "within"), [("3021", True), ("3022", False)])
def test_a_strike_reaches_seven_hexes(base, within):
    assert ("French 1 Air" in offered(play(position({AIR: base, "French 1 Air": "Paris"}), AIR), "unit")) == within


@rule("6.2.3")
def test_air_support_comes_from_the_armys_own_country_and_costs_a_sortie():
    game = position({PANZER: "3016", FRENCH: "3015", "French 1 Air": "Paris", RAF: "Lille"})
    assert offered(play(game, PANZER, "3015", "mobile attack"), "unit") == {"French 1 Air"}
    assert modifiers(play(game, "French 1 Air"))[1]["air support"] == 2 and sorties(game, "French 1 Air") == [1]


@rule("6.2.3", "5.2")
@pytest.mark.parametrize(
    ("result", "supported", "added"), [("DD", [True, False], [1, 3]), ("DR", [True, True], [1, 2])]
)
def test_an_air_combat_decides_who_has_air_support(result, supported, added):
    game = position({PANZER: "3016", FRENCH: "3015", "French 1 Air": "Paris", AIR: "3017"})
    fight(play(game, PANZER, "3015", "mobile attack", "commit"), result, "commit")
    assert ["air support" in each for each in modifiers(game)] == supported
    assert sorties(game, AIR, "French 1 Air") == added


@rule("6.2.4")
def test_example_a_fighter_escorts_a_convoy_that_is_struck():
    game = play(position({RAF: "Malta", CONVOY: "Malta", AIR: "Catania"}, **ITALY), AIR, CONVOY)
    assert asked(game) == ("western", "escort")
    assert sorties(fight(game, "NE", RAF), AIR, RAF, CONVOY) == [1, 1, 0]


@rule("6.2.4.2", "6.2.4")
@pytest.mark.parametrize(("base", "goal", "screened"), [("Catania", "Gabes", True), ("Cagliari", "Tunis", False)])
def test_example_a_fighter_escorts_only_in_its_own_sea_zone(base, goal, screened):
    game = position({RAF: "Malta", CONVOY: "Malta", AIR: base}, **ITALY, **WEST)
    fight(play(game, CONVOY, "rebase", RAF, goal), "NE", AIR)
    assert [each["unit"] for each in happened(game, "die")] == [AIR, RAF if screened else CONVOY]
    assert (sorties(play(game, goal), RAF, CONVOY), where(game, RAF)) == ([1, 1], number("Malta"))


@rule("6.2.4.1", "6.4.4")
def test_a_fighter_that_is_carried_does_not_escort():
    game = play(position({RAF: "Malta", CONVOY: "Malta", AIR: "Catania"}, **ITALY, **WEST), RAF, "embark")
    assert asked(game) == ("western", "sail")


@rule("6.2.5.1", "6.4.3.1")
def test_air_moves_and_strikes_are_never_intercepted():
    game = position({RAF: "London", AIR: "Calais", "German 2 Air": "Le Havre"}, **WEST)
    play(game, RAF, "rebase", "Paris", RAF, AIR)
    assert [each["fight"] for each in happened(game, "combat")] == ["strike"]


@rule("6.2.5.2", "6.2.6", "6.2.5")
def test_example_a_bomber_goes_round_a_fighter():
    game = play(position({BOMBER: "Hull", AIR: "Antwerp"}, **WEST, **LOW_COUNTRIES), BOMBER, "bomb", "Hamburg")
    direct = game.clone()
    while direct.view().decision_kind == "fly":
        play(direct, max(each for each in offered(direct) if each.startswith("24")))
    assert asked(direct) == ("axis", "intercept")
    play(game, "2312", "2212", "2113", *(f"21{column}" for column in range(14, 21)), "2220", "2321")
    assert happened(play(game, "fly direct"), "bombing") == [{"unit": BOMBER}]
    assert sorties(game, BOMBER, AIR) == [1, 0]


@rule("6.2.5.2")
def test_example_a_fighter_in_antwerp_watches_two_sea_zones():
    more = WEST | {"control": {"Amsterdam": "western", "Rotterdam": "western"}} | LOW_COUNTRIES
    assert (
        interceptors({AIR: "Antwerp"}, "London", 10, **more)
        == interceptors({AIR: "Antwerp"}, "Amsterdam", 11, **more)
        == {AIR}
    )
    assert not interceptors({AIR: "Antwerp"}, "Hull", 6, **more)


@rule("6.2.5.2")
def test_example_a_fighter_in_paris_reaches_the_beach_at_cherbourg():
    game = play(invasion({AIR: "Paris"}, control={"Cherbourg": "axis"}), BEF, "invade", "Cherbourg")
    assert offered(game, "unit") == {AIR}


@rule("6.2.5.3")
def test_example_a_fighter_intercepts_each_convoy_once_in_each_sea_zone():
    convoys = {CONVOY: "London", "British 2 Convoy": "Southampton"}
    game = position(convoys | {AIR: "Antwerp"}, **WEST, **LOW_COUNTRIES)
    for convoy, goal in zip(convoys, ("Hull", "Newcastle"), strict=True):
        play(game, convoy, "rebase")
        for zone in (10, 11):
            fight(play(game, zone), "NE", AIR)
            assert asked(game) == ("western", "sail")
        play(game, goal)
    assert sorties(game, AIR, *convoys) == [4, 2, 2]


@rule("6.2.5.3", "6.4.3.3")
def test_the_west_intercepts_before_the_soviets():
    game = position(
        {"German Convoy": "Konigsberg", FLEET: "Danzig", "Soviet 1 Air": "Riga"}, western=["Poland"], soviet=["Latvia"]
    )
    assert asked(play(game, "German Convoy", "rebase", "Kiel")) == ("western", "intercept")
    assert asked(play(game, "done")) == ("soviet", "intercept")


@rule("6.2.6", "15.4", "9.1.2.2", "9.2.1")
def test_eight_factories_can_be_bombed_and_count_only_in_strategic_combat():
    units = {BOMBER: "Metz", "US 8 Air": "Strasbourg"}
    game = position(units, **WEST, western=["USA"], lost={"Germany": 1, "United Kingdom": 1})
    for run in range(8):
        play(game, [*units][run % 2], "bomb")
        assert len(offered(game) & {number("Aachen")}) == (run == 0)
        play(game, number("Aachen") if run == 0 else min(offered(game)))
    assert "bomb" not in offered(after(game, BOMBER), "option") and sorties(game, *units) == [4, 4]
    wait(game, "activate", "western", "Aug 1941")
    assert country(game, "Germany").production == 2 * (13 - 1) and modifiers(game)[1] == {"bombed factories": 8}
    assert number("Aachen") in offered(play(game, BOMBER, "bomb"))


@rule("6.2.6")
def test_an_interdicted_bomber_bombs_nothing():
    game = play(position({BOMBER: "Metz", AIR: "Aachen"}, **WEST), BOMBER, "bomb", "Frankfurt", "fly direct")
    assert not happened(fight(game, "DR", AIR), "bombing") and sorties(game, BOMBER, AIR) == [2, 1]


@rule("6.3", "9.0", "15.20")
def test_an_activation_costs_one_point_or_two():
    game = position({ARMY: "2923", PANZER: "2925", "German 1 Panzer": "2927"}, production={"Germany": 4})
    play(game, ARMY, "2922", "done", PANZER, "2924", "done")
    assert country(game, "Germany").production == 1 and not offered(game, "unit")


@rule("6.3.2", "6.3.2.5", "6.3.2.1")
def test_a_beach_is_at_or_beside_a_port_and_holds_no_friend():
    beaches = offered(play(invasion({FRENCH: "Le Havre", ARMY: "Calais"}), BEF, "invade"))
    assert {number("Cherbourg"), "3010", number("Calais")} <= beaches
    assert not {number("Le Havre"), number("Brest"), "3111"} & beaches


@rule("6.3.2", "6.3.2.1", "11.2")
def test_an_invasion_needs_a_marker_and_no_severe_weather():
    without = position({BEF: "Southampton", CONVOY: "Southampton"}, **WEST)
    for game in (without, invasion(weather="severe")):
        assert "invade" not in offered(play(game, BEF), "option")


@rule("6.3.2.1")
def test_example_a_port_across_water_makes_no_beach():
    beaches = offered(play(invasion(origin="Malta", zone=24, **ITALY), BEF, "invade"))
    assert number("Taranto") in beaches and "4330" not in beaches


@rule("6.3.2.1")
def test_an_invasion_crosses_only_a_strait_that_a_friend_holds():
    assert "invade" not in offered(play(invasion(origin="Malta", zone=21, **ITALY), BEF), "option")
    assert "invade" in offered(play(invasion({FRENCH: "4528"}, origin="Malta", zone=21, **ITALY), BEF), "option")


@rule("6.3.2.2")
def test_example_an_invasion_from_the_arabian_sea():
    for zone, port in ((31, "Suez"), (32, "Kuwait")):
        game = play(invasion(origin="Arabian Sea", zone=zone), BEF, "invade")
        assert number(port) in offered(game) or where(game, BEF) == number(port)


@rule("6.3.2.2")
def test_only_the_west_invades_the_next_sea_zone():
    assert ["invade" in offered(play(invasion(origin="Cardiff", zone=zone), BEF), "option") for zone in (7, 10)] == [
        True,
        False,
    ]
    for zone, may in ((10, True), (7, False)):
        game = position({ARMY: "Calais", "German Convoy": "Calais", "German Surprise Attack": "events"})
        assert ("invade" in offered(play(game, "German Surprise Attack", zone, ARMY), "option")) == may


@rule("6.3.2.3")
def test_an_invasion_is_aborted_by_choice_or_by_interdiction():
    game = play(invasion({AIR: "Calais", FLEET: "Southampton"}), BEF, "invade", FLEET, "Cherbourg", AIR)
    fight(game, "DR", "at sea")
    called_off, stopped = after(game, "abort"), fight(play(game, "sail on"), "DR", "press on")
    assert where(called_off, BEF) == where(stopped, BEF) == number("Southampton")
    assert (sorties(called_off, FLEET, CONVOY), sorties(stopped, FLEET, CONVOY)) == ([2, 1], [2, 2])


@rule("6.3.2.4", "15.16")
def test_an_unopposed_army_goes_one_hex_inland_or_builds_the_mulberry():
    game = play(invasion({"Mulberry": "events"}, western=["USA"], control={"Cherbourg": "axis"}), BEF, "invade", "3010")
    inland = after(game, "Cherbourg", "Cherbourg")
    assert where(inland, BEF) == where(inland, CONVOY) == number("Cherbourg") and BEF not in offered(inland, "unit")
    play(game, "done", "3010", "3010")
    assert where(game, "Mulberry") == where(game, CONVOY) == "3010" and sorties(game, CONVOY) == [1]


@rule("15.16")
def test_the_mulberry_is_a_port_until_an_enemy_enters_it():
    units = {"Mulberry": "3010", BEF: "Southampton", CONVOY: "Southampton", ARMY: "3111"}
    assert "3010" in offered(play(position(units, **WEST, western=["USA"]), BEF, "embark"))
    assert where(play(position(units, western=["USA"]), ARMY, "3010"), "Mulberry") == "removed"


@rule("6.3.2.4", "6.3.2.6", "14.6")
@pytest.mark.parametrize(("result", "ends"), [("NE", "Southampton"), ("DR", "Cherbourg")])
def test_an_opposed_army_lands_only_if_it_clears_the_beach(result, ends):
    game = invasion({ARMY: on("Cherbourg", reduced=True), FRENCH: "3010"})
    fight(play(game, FRENCH, "Cherbourg", "assault", BEF, "invade", "Cherbourg"), result, FRENCH)
    assert modifiers(game)[0]["additional attackers"] == 1 and where(game, BEF) == number(ends)


@rule("6.3.2.6", "6.3.2.4", "6.3.2.5", "6.3.2.1", "6.4.3")
def test_example_the_invasion_of_sicily():
    axis = {AIR: "Taranto", "German 2 Air": "Palermo", "Italian 1 Air": "Catania", "Italian 1 Fleet": "Catania"}
    units = {name: on(place, sorties=1) for name, place in axis.items()} | {"Italian 1 Army": "Catania"}
    units |= dict.fromkeys(("British 8 Army", CONVOY, FLEET), "Tunis")
    units |= dict.fromkeys(("British 1 Army", "British 2 Convoy", "Force H"), "Malta")
    game = position(units | {SURPRISE: "events", "US Surprise Attack 1": "events"}, **WEST, **ITALY, western=["USA"])
    play(game, SURPRISE, 22, "British 8 Army", "invade", FLEET)
    assert offered(game, "unit") == {"German 2 Air", "Italian 1 Fleet"}
    fight(fight(game, "NE", "German 2 Air"), "NE", "Italian 1 Fleet")
    assert offered(play(game, "4528"), "unit") == set(axis)
    fight(play(game, "Italian 1 Fleet"), "NE", "at sea")
    fight(game, "DR", AIR)  # which cannot reach the Sea Zone, so it is not asked where
    fight(play(game, "sail on"), "NE", "press on")
    assert (where(game, "British 8 Army"), offered(game)) == ("4528", {number("Catania")})
    play(game, "Catania")
    fight(game, "DR", "done")
    assert where(game, "Italian 1 Army") == "4728"
    play(game, "British 8 Army")
    assert {game.view().subject, play(game, "Naples").view().subject} == {"Italian 1 Air", "Italian 1 Fleet"}
    play(game, "Naples", "Catania")
    assert {where(game, name) for name in ("British 8 Army", CONVOY, FLEET)} == {number("Catania")}
    assert "invade" not in offered(after(game, "British 1 Army"), "option")
    play(game, "US Surprise Attack 1", 22, "British 1 Army", "invade", "done")
    assert offered(game) and not {"4528", number("Catania")} & offered(game)


@rule("6.4.2", "6.4.2.2", "6.4.1")
def test_example_a_warship_sails_with_its_convoy():
    ships = ("Italian 1 Convoy", "Italian 1 Fleet")
    game = play(
        position(dict.fromkeys(ships, "Taranto") | {"Italian 2 Fleet": "Tripoli"}, **ITALY),
        ships[0],
        "rebase",
        ships[1],
    )
    assert number("Tripoli") not in offered(game)
    play(game, "Benghazi")
    assert [where(game, name) for name in ships] == [number("Benghazi")] * 2 and sorties(game, *ships) == [1, 1]


def met_by(warship, base, origin, zone):
    return interceptors({warship: base}, origin, zone, "Italian 1 Convoy", western=["USA"], **ITALY) == {warship}


@rule("6.4.3.1")
def test_example_no_interception_through_a_strait():
    assert not met_by(FLEET, "Malta", "Naples", 21)
    assert met_by(FLEET, "Gibraltar", "Casablanca", 16) and met_by(FLEET, "Gibraltar", "Oran", 17)


@rule("6.4.3.2", "1.4")
def test_example_a_warship_in_malta_watches_three_sea_zones():
    starts = {19: "Cagliari", 22: "Tripoli", 24: "Taranto", 21: "Naples", 23: "Bari"}
    assert {zone for zone, port in starts.items() if met_by(FLEET, "Malta", port, zone)} == {19, 22, 24}


@rule("6.4.3.2")
def test_example_a_warship_in_the_north_atlantic():
    assert met_by("US 1 Fleet", "North Atlantic", "Brest", 7)
    assert not met_by("US 1 Fleet", "North Atlantic", "Calais", 10)


@rule("6.4.3.3")
def test_example_a_carrier_intercepts_once_in_each_sea_zone():
    units = {
        "Force H": "Malta",
        "Italian 1 Fleet": "Catania",
        "Italian 1 Convoy": "Tripoli",
        "Italian 5 Army": "Tripoli",
    }
    game = play(position(units, **ITALY), "Italian 1 Fleet", "rebase")
    for zone in (22, 24):
        assert asked(fight(play(game, zone), "NE", "Force H")) == ("axis", "sail")
    play(game, "Taranto", "done", "Italian 5 Army", "Italian 1 Convoy")
    for zone in (22, 24):
        assert asked(fight(play(game, zone), "NE", "Force H")) == ("axis", "sail")
    assert sorties(game, "Force H") == [4]


@rule("6.4.4", "4.2.4.2")
def test_example_an_air_unit_goes_round_africa():
    convoy = "US 1 Convoy"
    game = position(
        {RAF: "Plymouth", convoy: "Cardiff", FLEET: "Plymouth"}, **WEST, western=["USA"], control={"Gibraltar": "axis"}
    )
    play(game, convoy, "rebase", "Plymouth", RAF, "embark", FLEET)
    assert not {number("Alexandria"), "Arabian Sea"} & offered(game)
    assert sorties(play(game, "Western Indian Ocean"), RAF, convoy, FLEET) == [1, 2, 1]
    play(game, RAF, "embark", FLEET, "Alexandria")
    assert game._state.mission.points == 7 and "Arabian Sea" not in offered(game)
    play(game, "Suez")
    assert [where(game, name) for name in (RAF, convoy, FLEET)] == [*map(number, ("Alexandria", "Suez", "Suez"))]
    assert sorties(game, RAF, convoy, FLEET) == [2, 3, 2] and offered(game, "unit") == {RAF, convoy, FLEET}


@rule("6.4.4", "4.2.3.2")
def test_an_army_embarks_only_at_the_start_of_its_activation_and_needs_an_empty_port():
    game = position(
        {
            BEF: "2711",
            "British 1 Army": "London",
            CONVOY: "London",
            "British 2 Convoy": "Southampton",
            FRENCH: "Calais",
        },
        **WEST,
    )
    assert "embark" not in offered(after(game, BEF, "Southampton"), "option")
    assert not {number("Calais"), number("Southampton")} & offered(play(game, "British 1 Army", "embark"))


@rule("6.4.5", "3.2.3")
def test_a_carrier_strikes_any_distance_into_a_zone_of_surprise():
    game = position(
        {"Force H": "Plymouth", FLEET: "Malta", "Italian 1 Fleet": "Taranto", SURPRISE: "events"}, **WEST, **ITALY
    )
    assert not offered(after(game, "Force H"), "unit")
    assert not offered(after(play(game, SURPRISE, 24), FLEET), "unit")
    fight(game, "DR", "Force H", "Italian 1 Fleet")
    assert sorties(game, "Force H", "Italian 1 Fleet") == [1, 2] and where(game, "Force H") == number("Plymouth")
