"""Ground, air/naval and strategic combat (5), and the weather's part in it (11)."""

import pytest

from surrender_positions import (
    after,
    asked,
    controller,
    counter,
    country,
    fight,
    happened,
    modifiers,
    number,
    offered,
    on,
    play,
    points,
    position,
    results,
    sorties,
    supply,
    throws,
    wait,
    where,
)

rule = pytest.mark.surrender
PANZER, ARMY, AIR, FRENCH = "German 2 Panzer", "German 1 Army", "German 1 Air", "French 1 Army"
ITALY = {"axis": ["Italy"]}
FIELD = {PANZER: "3016", FRENCH: "3015"}  # clear hexes, with Paris behind the French
ATTACK = PANZER, "3015", "mobile attack"
GIBRALTAR = {"Gibraltar Fort": "Gibraltar", "Gibraltar Garrison": on("Gibraltar", fortified=True)}


def assault(game, target, leader, *others):
    """Mark them all, and name the Primary Attacker. The last pick, which starts the combat, is returned unplayed."""
    for name in (leader, *others):
        play(game, name, target)
        if game.view().decision_kind == "attack":
            play(game, "assault")
    *picks, last = [target, *([leader, *others] if others else [])]
    play(game, *picks)
    return last


def total(each):
    return sum(each.values())


@rule("5.0")
def test_example_an_interceptor_is_the_attacker():
    game = position({"Italian 1 Convoy": "Catania", "Force H": "Malta"}, **ITALY)
    play(game, "Italian 1 Convoy", "rebase", "Tripoli", "Force H")
    assert [each["faction"] for each in happened(game, "die")] == ["western", "axis"]


@rule("5.0", "5.2", "6.2.2")
def test_example_the_target_of_a_strike_has_to_fight():
    game = play(position({AIR: "Calais", "British 1 Air": "London"}), AIR, "British 1 Air")
    assert [each["fight"] for each in happened(game, "combat")] == ["strike"]


@rule("5.0")
def test_the_third_faction_commits_nothing():
    game = play(position(FIELD | {"Soviet SNAFU": "events"}), *ATTACK)
    assert results(game) and where(game, "Soviet SNAFU") == "events"


@rule("5.1", "15.33", "11.2", "14.18")
def test_example_the_whole_sequence():
    """The rulebook lists five Axis modifiers that come to +2, and then calls them +1. A die of 2 gives its 4."""
    units = {PANZER: "2951", "Soviet 3 Army": on("Kharkov", reduced=True), "Soviet Tanks 1": "events"}
    units |= {AIR: "2950", "German 2 Air": "2949", "Soviet 1 Air": "2954", "Soviet 2 Air": "2955"}
    game = position(units, weather="poor")
    play(game, assault(game, "Kharkov", PANZER), "commit", "commit", AIR)
    assert game.to_move == "soviet"
    play(game, "Soviet 1 Air")
    assert offered(game, "unit") == {"Soviet Tanks 1"}
    play(game, "Soviet Tanks 1", dice=(3, 5, 2, 6))
    (axis, attack), (soviet, defence) = throws(game)[-2:]
    assert axis == {"nationality": 2, "air support": 1, "tank": 1, "poor weather": -1, "terrain": -1}
    assert soviet == {"air support": 1, "tank": 1, "reduced": -2}
    assert (attack, defence, results(game)) == (4, 6, ["NE", "AS"])
    assert (where(game, PANZER), sorties(game, AIR, "Soviet 1 Air")) == ("2951", [1, 1])


@rule("5.1", "15.33")
def test_a_pledge_binds_either_way():
    game = play(position(FIELD | {"Axis SNAFU": "events", "Western SNAFU": "events", "ULTRA": "events"}), *ATTACK)
    play(game, "done", "commit")
    assert asked(game) == ("western", "commit") and not offered(game, "option")
    play(game, "ULTRA", "done")
    assert results(game) and where(game, "Axis SNAFU") == "events"


@rule("5.1")
def test_a_side_that_has_passed_may_commit_again_while_the_other_does():
    markers = dict.fromkeys(("Axis SNAFU", "German Rockets", "Western SNAFU", "ULTRA"), "events")
    game = play(position(FIELD | markers), *ATTACK, "commit", "commit", "Axis SNAFU", "ULTRA", "done", "Western SNAFU")
    assert offered(game, "unit") == {"German Rockets"}


@rule("5.1", "1.1.6")
def test_modifiers_stop_at_ten_and_a_result_at_one():
    units = {PANZER: "3016", "German 1 Panzer": "2916", "German 3 Panzer": "3116", AIR: "3017"}
    game = position(units | {FRENCH: on("3015", reduced=True, supply="low"), "German Heavy Arty": "events"})
    play(game, assault(game, "3015", PANZER, "German 1 Panzer", "German 3 Panzer"))
    play(game, AIR, "German Heavy Arty", dice=(3, 1))
    assert [(total(each), value) for each, value in throws(game)] == [(12, 3 + 10), (-3, 1)]


@rule("5.1", "7.1.1", "11.2", "15.12")
def test_each_halving_rounds_up():
    units = {"Maginot Fort 3": "3019", FRENCH: on("3019", fortified=True), ARMY: on("2919", supply="no")}
    game = position(units, weather="severe")
    play(game, assault(game, "3019", ARMY), dice=(6, 4))
    assert throws(game) == [
        ({"nationality": 2, "no supply": 0, "severe weather": 0, "fort": 0}, 1),
        ({"nationality": 1, "severe weather": 0}, 3),
    ]


@rule("5.2.1")
def test_example_an_interdicted_convoy_reaches_its_goal():
    game = position({"Italian 1 Convoy": "Catania", "British 1 Air": on("Malta", sorties=1)}, **ITALY)
    fight(play(game, "Italian 1 Convoy", "rebase", "Tripoli"), "DR", "British 1 Air")
    assert sorties(game, "British 1 Air", "Italian 1 Convoy") == [2, 2]
    assert offered(game) == {*map(number, ("Tripoli", "Catania", "Palermo"))}
    assert where(play(game, "Tripoli"), "Italian 1 Convoy") == number("Tripoli")
    assert sorties(game, "Italian 1 Convoy") == [2]


@rule("5.2.2")
def test_example_an_escort_fails_and_the_convoy_is_interdicted():
    units = {FRENCH: "Ajaccio", "French Convoy": "Ajaccio", "Force H": on("Ajaccio", sorties=2)}
    game = position(units | {"Italian 1 Air": "Genoa"}, "supply check", "western", **ITALY)
    fight(play(game, FRENCH, "Force H", 20), "DR", "Italian 1 Air")
    assert sorties(game, "Italian 1 Air", "Force H", "French Convoy") == [1, 4, 0]
    fight(game, "DD", "press on")
    assert sorties(game, "Italian 1 Air", "Force H", "French Convoy") == [2, 4, 3] and supply(game, FRENCH) == "low"


@rule("5.2.2", "6.2.4.1", "6.4.2.1")
def test_the_defender_chooses_which_escort_fights_first():
    ships = {"British 1 Convoy": "Malta", "Force H": on("Malta", sorties=2), "British 1 Air": on("Malta", sorties=2)}
    game = play(position(ships | {AIR: "Catania"}, **ITALY), AIR, "British 1 Convoy", "Force H", "British 1 Air")
    assert asked(game) == ("western", "screen")
    fight(fight(fight(game, "DR", "British 1 Air"), "DR", "press on"), "DD", "press on")
    assert sorties(game, AIR, *ships) == [3, 3, 4, 4]


@rule("5.2.3", "6.3.2.6")
def test_example_the_weather_at_sea_and_at_the_beach():
    units = {"British BEF": "Malta", "British 1 Convoy": "Malta", "British Surprise Attack": "events"}
    game = position(units | {"Italian 1 Fleet": "Taranto", AIR: "5434"}, phasing="western", weather="poor", **ITALY)
    play(game, "British Surprise Attack", 24, "British BEF", "invade", "done", "Benghazi", "Italian 1 Fleet")
    fight(game, "NE", "at sea")
    assert [each["poor weather"] for each in modifiers(game)] == [-2, -2]
    play(game, AIR, "at the beach")
    assert not any("poor weather" in each for each in modifiers(game))


@rule("5.3", "5.3.1", "11.2")
@pytest.mark.parametrize(("weather", "fortified"), [("poor", False), ("severe", False), ("fair", True)])
def test_bad_weather_and_forts_leave_only_the_assault(weather, fortified):
    units = {"Maginot Fort 3": "3019" if fortified else "removed", FRENCH: on("3019", fortified=fortified)}
    game = play(position(units | {PANZER: on("2919", supply="low")}, weather=weather), PANZER, "3019")
    assert not results(game) and offered(game) == {"3019"}


@rule("11.2", "4.2.3.3")
@pytest.mark.parametrize("weather", ["fair", "poor", "severe"])
def test_an_attack_costs_a_point_more_in_bad_weather(weather):
    game = position({ARMY: on("3018", supply="low"), FRENCH: "3015"}, weather=weather)
    play(game, ARMY, "3017", "3016")  # which leaves 2 of its 4 points
    assert ("3015" in offered(game)) == (weather == "fair")


@rule("5.3.1", "5.3.2", "6.3.1")
def test_a_mobile_attacker_attacks_again_but_marks_no_assault():
    game = fight(position(FIELD), "NE", *ATTACK)
    assert results(fight(game, "NE", "3015")) == ["NE", "NE"] and points(game) == 10 - 2 - 2


@rule("5.3.2")
def test_a_mobile_attack_gains_nothing_from_an_assault_marker():
    game = play(position(FIELD | {ARMY: "2916"}), ARMY, "3015", "assault", *ATTACK)
    assert modifiers(game)[0] == {"nationality": 2, "tank": 2}


@rule("5.3.3")
def test_example_no_assault_is_resolved_during_an_activation():
    game = play(position(FIELD | {ARMY: "2923"}), PANZER, "3015", "assault", ARMY, "2922")
    assert "3015" not in offered(game) and "3015" in offered(play(game, "done"))


@rule("5.3.3")
def test_example_assaults_are_resolved_one_at_a_time_with_three_units_at_most():
    germans = {
        f"German {digit} Army": hex_ for digit, hex_ in zip("1234", ("3016", "2916", "2915", "3116"), strict=True)
    }
    game = position(germans | {FRENCH: "3015", AIR: "Berlin"})
    for name in germans:
        play(game, name, "3015", "assault")
    fight(play(game, "3015", "German 1 Army", "German 2 Army"), "NE", "German 3 Army")
    play(game, AIR, "rebase", "Leipzig", "3015")
    assert [each.get("additional attackers") for each, _ in throws(game)[::2]] == [2, None]


@rule("5.3.3", "15.3", "1.2.1")
def test_an_assault_may_find_its_hex_empty_or_be_dropped():
    game = play(position(FIELD | {ARMY: "2916"}), ARMY, "3015", "assault")
    dropped = wait(after(game, "done"), "activate", "axis")
    assert not offered(dropped) and not results(dropped)
    play(fight(game, "DE", *ATTACK), "stay", "done", "3015", ARMY)
    assert where(game, ARMY) == "3015"


@rule("5.3.4")
def test_example_only_the_primary_attacker_counts_in_full():
    units = {
        "Soviet 1 Tank": "3056",
        "Soviet 3 Army": on("3155", reduced=True),
        "Soviet 4 Army": on("3156", reduced=True),
    }
    game = position(units | {ARMY: "3055"}, phasing="soviet")
    play(game, assault(game, "3055", *units))
    assert modifiers(game)[0] == {"tank": 2, "additional attackers": 2}


@rule("5.3.4", "14.5")
def test_example_any_attacker_admits_a_marker():
    units = {ARMY: "1646", "Italian 1 Army": "1547", "Finnish 1 Army": "1545"}
    markers = {"German Heavy Arty", "Italian Tanks", "Axis Ground Support 1"}
    game = position(
        units | dict.fromkeys(markers, "events") | {"Soviet 3 Army": "Leningrad"}, axis=["Italy", "Finland"]
    )
    assert offered(play(game, assault(game, "Leningrad", *units)), "unit") == markers


@rule("5.3.4")
def test_example_a_city_across_water_does_not_relieve_isolation():
    units = {"US 1 Army": "4329", ARMY: "4330", "US 5 Army": "4530", "US 7 Army": "4130"}
    game = position(units, phasing="western", western=["USA"], **ITALY)
    assert controller(game, "Taranto") == "axis"
    assert "isolated defender" in modifiers(play(game, "US 1 Army", "4330", "mobile attack"))[0]


@rule("5.3.4")
def test_an_adjacent_friend_or_an_island_fort_relieves_isolation():
    ring = FIELD | {ARMY: "Paris"}
    assert "isolated defender" in modifiers(play(position(ring), *ATTACK))[0]
    assert "isolated defender" not in modifiers(play(position(ring | {"French 2 Army": "2916"}), *ATTACK))[0]
    for fortified in (True, False):
        malta = {"Malta Fort": "Malta", "Malta Garrison": on("Malta", fortified=fortified)}
        game = position(
            malta | {ARMY: "Catania", "German Convoy": "Catania", "German Surprise Attack": "events"}, **ITALY
        )
        play(game, "German Surprise Attack", 22, ARMY, "invade", "Malta")
        assert ("isolated defender" in modifiers(game)[0]) != fortified


@rule("5.3.4")
@pytest.mark.parametrize(("target", "support"), [("Cherbourg", 2), ("3111", None)])
def test_example_naval_support_reaches_only_a_coastal_hex(target, support):
    fleet = dict.fromkeys(("US 1 Army", "US 1 Convoy", "US 1 Fleet"), "Southampton")
    game = position(
        fleet | {ARMY: "Cherbourg", "German 2 Army": "3111", "US Surprise Attack 1": "events"},
        phasing="western",
        western=["USA"],
    )
    play(game, "US Surprise Attack 1", 10, "US 1 Army", "invade", "US 1 Fleet", "3010", target)
    assert modifiers(game)[0].get("naval support") == support


@rule("3.2", "5.3.4")
def test_example_a_shock_army_is_elite():
    game = play(
        position({"Soviet 1 Shock": "3054", ARMY: "3055"}, phasing="soviet"), "Soviet 1 Shock", "3055", "mobile attack"
    )
    assert modifiers(game)[0] == {"elite": 1}


@rule("5.3.5", "5.3.5.1")
def test_a_retreat_leaves_a_gap_and_avoids_enemies_friends_and_zones_of_control():
    assert offered(fight(position(FIELD), "DR", *ATTACK)) == {"2915", "3014", "3115"}
    game = fight(position(FIELD | {ARMY: "2914", "French 2 Army": "3115"}), "DR", *ATTACK)
    assert where(game, FRENCH) == number("Paris")  # a friendly city, though in a zone of control
    assert offered(fight(position(FIELD, control={"Paris": "axis"}), "DR", *ATTACK)) == {"2915", "3115"}


@rule("5.3.5")
def test_example_a_water_hexside_stands_for_the_gap():
    game = position({"British BEF": "Catania", "Italian 1 Army": "4528"}, phasing="western", **ITALY)
    assert offered(fight(game, "DR", "British BEF", "4528", "mobile attack")) == {"4529", "4527"}


@rule("5.3.5", "4.2.3.7")
def test_a_retreat_displaces_an_enemy_air_unit():
    game = play(fight(position(FIELD | {AIR: on("2915", sorties=6)}), "DR", *ATTACK), "2915")
    assert asked(game) == ("axis", "displace")


@rule("5.3.5")
def test_a_soviet_army_may_retreat_into_central_russia():
    game = fight(position({PANZER: "2065", "Soviet 3 Army": "2066"}), "DR", PANZER, "2066", "mobile attack")
    assert where(game, "Soviet 3 Army") == "Central Russia"


@rule("5.3.5", "5.3.5.2", "15.12")
@pytest.mark.parametrize("reduced", [False, True])
def test_only_a_full_army_may_hold_its_fort(reduced):
    game = position({"Maginot Fort 3": "3019", FRENCH: on("3019", fortified=True, reduced=reduced), PANZER: "2919"})
    fight(game, "DR", assault(game, "3019", PANZER))
    assert ("hold" in offered(game, "option")) != reduced
    if not reduced:
        assert where(play(game, "hold"), FRENCH) == "3019*" and counter(game, FRENCH).fortified


@rule("5.3.5.2", "3.2.2")
@pytest.mark.parametrize(("reduced", "fate"), [(False, "3015*"), (True, "eliminated")])
def test_a_unit_that_cannot_retreat_loses_a_step(reduced, fate):
    game = position(
        FIELD
        | {
            ARMY: on("Paris", reduced=True),
            FRENCH: on("3015", reduced=reduced),
            PANZER: on("3016", reduced=True, supply="low"),
        }
    )
    assert where(fight(game, "DR", *ATTACK), FRENCH) == fate


@rule("5.3.6")
def test_example_a_guards_army_is_eliminated():
    game = position({PANZER: "3054", "Soviet 1 Guards": on("3055", reduced=True)}, will={"USSR": 50})
    fight(game, "DE", PANZER, "3055", "mobile attack")
    assert (where(game, "Soviet 1 Guards"), country(game, "USSR").will) == ("eliminated", 49)


@rule("3.2.2", "2.1.2.1")
def test_a_garrison_is_always_reduced_and_costs_no_will():
    game = position({"British BEF": "3016", "German 1 Garrison": "3015"}, phasing="western")
    fight(game, "DD", "British BEF", "3015", "mobile attack")
    assert modifiers(game)[1]["reduced"] == -2
    assert (where(game, "German 1 Garrison"), country(game, "Germany").will) == ("eliminated", 45)


@rule("5.3.6", "15.17")
def test_a_mobile_kill_lifts_zones_of_control_from_its_hex_for_one_activation():
    game = position(FIELD | {"French 2 Army": "Paris", ARMY: "3117"})
    play(fight(game, "DE", *ATTACK), PANZER)
    assert "3016" in offered(game)
    play(game, "2916", "done", ARMY, "3016", "3015")
    assert offered(game) == {number("Paris")}


@rule("5.3.7")
def test_one_attacker_of_an_assault_advances_for_nothing():
    game = position(FIELD | {ARMY: "2916"})
    play(game, assault(game, "3015", PANZER, ARMY), dice=(6, 1))
    assert offered(game, "unit") == {PANZER, ARMY}
    assert [where(play(game, ARMY), ARMY), where(game, PANZER), asked(game)] == ["3015", "3016", ("axis", "activate")]


@rule("5.1")
@pytest.mark.parametrize(("result", "fate"), [("AS", "3015"), ("AA", "3015*")])
def test_a_repulse_ends_the_activation(result, fate):
    game = fight(position(FIELD, phasing="western"), result, FRENCH, "3016", "mobile attack")
    assert where(game, FRENCH) == fate and not offered(game, "unit")


@rule("11.0", "11.2", "1.3.9")
@pytest.mark.parametrize(
    ("weather", "listed"),
    [
        ("fair", {"tank": 2, "air support": 2}),
        ("fair poor fair", {"tank": 1, "air support": 1, "poor weather": -1}),
        ("fair severe fair", {"severe weather": 0}),
    ],
)
def test_the_weather_of_the_defenders_zone_counts(weather, listed):
    game = position(FIELD | {AIR: on("3017", sorties=5, supply="low")}, weather=weather)
    play(game, assault(game, "3015", PANZER), AIR)
    assert modifiers(game)[0] == {"nationality": 2} | listed


@rule("11.1", "15.32")
def test_example_the_weather_of_april():
    game = position(at="weather", turn="Apr 1942", weather="poor poor severe", dice=(5, 1, 3))
    assert happened(game, "weather") == [{"cold": "severe", "mild": "fair", "warm": "poor"}]


@rule("9.2.2", "9.2", "5.4", "15.10")
@pytest.mark.parametrize("german", [1, 2])
def test_example_strategic_warfare_against_the_west(german):
    units = {AIR: on("Stavanger", sorties=6, supply="no")}
    lost = {"Germany": german, "United Kingdom": 4}
    game = position(units, "strategic warfare", axis=["Norway"], control={"Brest": "axis"}, lost=lost, dice=(3, 6))
    assert throws(game) == [({"atlantic port": 2, "norwegian air base": 1}, 6), ({}, 6)]
    assert [country(game, name).lost for name in lost] == [1, 3]


@rule("1.1.6", "13.2.2")
@pytest.mark.parametrize(("count", "modifier"), [(2, 1), (4, 2)])
def test_example_conquests_are_rounded_up(count, modifier):
    fallen = dict.fromkeys(("Poland", "Denmark", "Belgium", "Greece")[:count], "western")
    game = position(at="strategic warfare", conquered=fallen, lost={"Germany": 1, "USSR": 1})
    assert modifiers(game)[1] == {"conquered allies": modifier}


@rule("9.2.1", "9.2.2")
def test_the_soviets_are_fought_first_and_no_marker_passes_nine():
    lost = {"Germany": 9, "USSR": 9, "United Kingdom": 9}
    game = position(at="strategic warfare", lost=lost, dice=(6, 1, 1, 6))
    assert [each["faction"] for each in happened(game, "die")] == ["axis", "soviet", "axis", "western"]
    assert country(game, "USSR").lost == country(game, "Germany").lost == 9
