"""Ground combat, losses, retreats and advances (3.4, 13, 14, 18)."""

import pytest

from supreme_positions import (
    after,
    asked,
    back,
    east,
    happened,
    number,
    offered,
    play,
    results,
    stack,
    strengths,
    supplied,
    wait,
    where,
)

rule = pytest.mark.supreme
ARMY, CORPS, PANZERS, PANZER_ARMY = "German 4 Army", "German Corps 1", "German Panzer Corps 1", "German 1 Panzer Army"
RED, FRONT = "Soviet Corps 1", "Soviet Front 1"
STRONG = {PANZER_ARMY: "2523", ARMY: "2523"}  # 11


def attack(units, die=5, target="2522", at="combat", side="axis", then=(), **more):
    """By the whole stack, as far as the first decision after the declaration."""
    game = play(east(units, at, side, **more), target, *then, dice=[die])
    if asked(game)[1] == "choose attackers" and "all" not in offered(game, "option"):
        play(game, min(offered(game, "unit"), key=lambda name: (not where(game, name).startswith("2523"), name)))
    if asked(game)[1] == "choose attackers":
        play(game, "all")
    return play(game, "done") if asked(game)[1] == "attack" and not results(game) else game


@rule("13.0", "13.2.1")
def test_one_hex_attacks_one_hex_once():
    game = play(east({ARMY: "2523", CORPS: "2523", PANZERS: "2423", RED: "2522"}, "combat"), "2522")
    assert offered(game, "unit") == {ARMY, CORPS, PANZERS}
    assert offered(play(game, ARMY), "unit") == {CORPS}
    assert strengths(play(game, "done"))[0] == {"units": 5, "flanks": 1}


@rule("13.2", "13.2.1")
def test_all_attacks_are_declared_before_any_is_resolved():
    game = east({ARMY: "2523", CORPS: "2523", "Soviet Corps": ["2522", "2423"]}, "combat")
    play(game, "2522", ARMY, "done")
    assert (offered(game), results(game)) == ({"2423"}, [])
    assert (asked(play(game, "2423"))[1], offered(game)) == ("next battle", {"2522", "2423"})


@rule("13.2.1")
def test_an_attack_crosses_a_strait_but_not_the_sea():
    units = {"Italian Corps": ["3931", "Syracuse"], "British Corps": ["Messina", "Malta"]}
    assert offered(east(units, "combat")) == {number("Messina")}


@rule("3.2", "13.2.1")
@pytest.mark.parametrize(("airborne", "river"), [(False, {"hexside": 1}), (True, {})])
def test_example_the_maginot_line(airborne, river):
    game = east({ARMY: "2535", "German Airborne Corps": "Frankfurt", "Maginot Fort": "2536"})
    play(wait(game, "airdrop"), *(["German Airborne Corps", "2536"] if airborne else ["done"]))
    assert strengths(play(wait(game, "attack"), "2536"))[1] == {"fort": 2, "terrain": 2, **river}


@rule("18.4")
def test_example_a_tank_corps_in_a_fort_defends_with_nine_and_attacks_with_two():
    units, tech = {ARMY: "2436", "French Tank Corps": "2536", "Maginot Fort": "2536"}, {"France": {"tank": 1}}
    assert sum(strengths(attack(units, target="2536", tech=tech))[1].values()) == 9
    assert strengths(attack(units, target="2436", side="allies", tech=tech))[0] == {"units": 2}


@rule("18.4")
def test_a_second_corps_does_not_cost_a_fort_its_technology():
    units = {ARMY: "2523", "Soviet Fort": "2522", RED: "2522", "Soviet Tank Corps": "2522"}
    game = attack(units, tech={"USSR": {"infantry": 1, "tank": 2}})
    assert strengths(game)[1] == {"units": 3, "fort": 4, "technology": 2}


@rule("2.4.1", "13.2.3", "10.3.2")
@pytest.mark.parametrize(
    ("units", "bonus"),
    [
        ({CORPS: "2523", PANZERS: "2523"}, 0),
        ({ARMY: "2523", "German 2 Army": "2523"}, 1),
        (STRONG, 3),
        ({PANZER_ARMY: back("2523")}, 2),
        ({"Panzer Army Africa": "2523"}, 2),
        ({"Panzer Army Africa": back("2523")}, 1),
        ({"Italian 1 Army": "2523", CORPS: "2523"}, 1),
    ],
)
def test_technology_counts_once_for_each_type_of_army(units, bonus):
    game = attack(units | {RED: "2522"}, tech={"Germany": {"infantry": 1, "tank": 2}})
    assert strengths(game)[0].get("technology", 0) == bonus


@rule("13.2.3", "18.1", "18.4")
@pytest.mark.parametrize(
    ("others", "flanks"),
    [
        ({CORPS: "2423", PANZERS: "2622"}, 2),
        ({CORPS: "2423", PANZERS: "2423"}, 1),
        ({"German Fort": "2423"}, 0),
        ({CORPS: "2423", "Soviet Fort": "2322"}, 0),
    ],
)
def test_flanks(others, flanks):
    assert strengths(attack({ARMY: "2523", RED: "2522"} | others))[0].get("flanks", 0) == flanks


@rule("13.1.1", "13.2.3")
def test_an_hq_that_supports_the_enemy_does_not_spoil_a_flank():
    game = attack({ARMY: "2523", CORPS: "2423", RED: "2522", "Soviet N HQ": "2422"})
    assert "flanks" not in strengths(after(game, "done"))[0]
    assert strengths(play(game, "Soviet N HQ"))[0]["flanks"] == 1


@rule("13.2.3", "13.2.2.1")
def test_example_a_corps_with_an_hq_two_flanks_and_two_air_units():
    units = {ARMY: "2639", "French Corps": ["2640", "2539"], RED: "2738", "French HQ 1": "Paris"}
    game = attack(units | {"French Fighter 1": "West Air Box", "French Bomber 1": "West Air Box"}, target="2640")
    assert not supplied(game, RED)
    play(game, "French Fighter 1", "2640", "French Bomber 1", "2640")
    play(wait(game, "support"), "French HQ 1")
    assert strengths(game)[1] == {"units": 1, "headquarters": 2, "flanks": 2}
    assert happened(game, "combat")[0]["air"] == -2


@rule("3.1", "8.0", "13.2.3")
@pytest.mark.parametrize(
    ("turn", "die", "result"), [("clear", 10, "0/4"), ("snow", 6, "0/2"), ("mud", 6, "1/2"), ("mud", 1, "1/1")]
)
def test_the_column_and_the_die_stay_on_the_table(turn, die, result):
    assert results(attack(STRONG | {RED: "2522"}, die, turn=turn)) == [(7, result)]


@rule("8.0")
@pytest.mark.parametrize(("origin", "target", "part"), [("2223", "2222", "terrain"), ("2620", "2519", "hexside")])
def test_snow_freezes_marshes_and_russian_rivers(origin, target, part):
    found = [strengths(attack({ARMY: origin, RED: target}, 5, target, turn=turn))[1] for turn in ("mud", "snow")]
    assert [each.get(part) for each in found] == [1, None]


@rule("13.1.1")
@pytest.mark.parametrize(("target", "origin"), [("Paris", "2441"), ("Rotterdam", "2136")])
def test_example_an_hq_in_london_reaches_four_hexes_over_the_sea(target, origin):
    units = {
        "US 12 HQ": "London",
        "US 6 HQ": "London",
        "US Corps": origin,
        "German Corps": [target, "Calais", "Le Havre"],
    }
    game = attack(units, 5, target, side="allies", minors={"Netherlands": {"patron": "Germany"}})
    assert offered(game, "unit") == {"US 12 HQ"}
    assert strengths(play(game, "US 12 HQ"))[0]["headquarters"] == 4


@rule("13.1.1")
def test_an_hq_supports_one_battle_of_its_own_nation_that_has_no_hq():
    hq, units = {"German C HQ": "Lvov"}, {"Soviet Corps": ["2522", "2724"], CORPS: "2625"}
    assert results(attack(hq | {"Italian Corps": "2523", RED: "2522"}))
    assert results(attack(hq | {"German A HQ": "2523", RED: "2522"}))
    game = play(east(hq | units | {ARMY: "2523"}, "combat"), "2522", "2724", "2522", "German C HQ", dice=[10, 5])
    assert len(results(play(game, "stay"))) == 2
    assert "headquarters" not in strengths(game)[0]


@rule("18.1")
def test_a_partisan_has_no_terrain_and_neither_attacks_nor_retreats():
    units = {ARMY: "2223", "Soviet Partisan 1": "2222"}
    game = attack(units, 10, "2222")
    assert (strengths(game)[1], where(game, "Soviet Partisan 1")) == ({"units": 1}, 26 + 2)
    assert east(units, "combat", "allies").view().segment != "combat"


# Losses


@rule("3.4")
def test_example_an_army_and_a_corps_that_cannot_retreat_lose_four_steps():
    ring = {"German Corps": ["2423", "2422", "2521", "2622", "2623"]}
    game = play(attack(STRONG | ring | {FRONT: "2522", RED: "2522"}, 10, turn=21), RED)
    assert (results(game), where(game, FRONT), where(game, RED)) == ([(7, "0/4")], 24, "pool")


@rule("13.2.3.1")
@pytest.mark.parametrize(("pool", "left"), [([CORPS], [CORPS]), ([PANZERS], [])])
def test_example_a_tank_army_that_loses_two_steps_leaves_an_infantry_corps(pool, left):
    game = attack({PANZER_ARMY: "2523", FRONT: "2522"}, 1, pool=pool)
    assert results(game) == [(2, "2/1")]
    assert (where(game, PANZER_ARMY), stack(game, "2523"), where(game, FRONT)) == (26 + 4, left, "2522*")


@rule("13.2.3.1")
def test_a_corps_that_is_not_to_be_had_counts_as_a_loss():
    game = attack(STRONG | {FRONT: back("2522"), RED: "2522"}, 5)
    play(game, 0, FRONT)
    assert (results(game), stack(game, "2522")) == ([(7, "0/2")], [RED])


@rule("13.2.3.1")
def test_an_hq_does_not_take_the_attackers_first_loss():
    game = attack({"German A HQ": "2523", CORPS: "2523", PANZERS: "2523", FRONT: "2522"}, 1)
    assert offered(game, "unit") == {CORPS, PANZERS}
    assert offered(play(game, CORPS), "unit") == {"German A HQ", PANZERS}


@rule("3.4.1")
def test_one_player_shares_out_the_losses_of_two_powers():
    game = attack({ARMY: "2441", "French Corps 1": "2442", "US Corps 1": "2442"}, 9, "2442")
    assert (game.to_move, offered(game, "unit")) == ("western", {"French Corps 1", "US Corps 1"})


@rule("13.2.3.2")
def test_example_a_corps_and_its_hq_share_three_losses():
    game = play(attack(STRONG | {RED: "2522", "Soviet N HQ": "2520"}, 6), "Soviet N HQ")
    assert results(game) == [(7, "0/3")]
    stood = after(game, 0, RED)
    assert (where(stood, "Soviet N HQ"), stack(stood, "2520")) == (26 + 3, [RED])
    play(game, 1, RED, "2420")
    assert (where(game, RED), where(game, "Soviet N HQ")) == ("pool", "2420*")


@rule("13.2.3.2")
@pytest.mark.parametrize(("place", "stays"), [("2521", False), ("2520", True)])
def test_only_an_hq_beside_the_battle_loses_its_last_step(place, stays):
    game = attack(STRONG | {RED: "2522", "Soviet N HQ": place}, 10, pool=["Soviet Corps 2"])
    play(game, "Soviet N HQ", 0, "Soviet N HQ", "Soviet N HQ")
    if not stays:
        play(game, RED)
    assert where(game, "Soviet Corps 2") == (place if stays else "pool")


@rule("18.4")
def test_a_fort_that_takes_a_loss_leaves_a_corps():
    game = attack({ARMY: "2523", "Soviet Fort 1": "2522"}, 7, pool=[RED])
    assert (where(game, "Soviet Fort 1"), where(game, RED)) == (26 + 2, "2522")


# Retreats and advances


def routed(others=None, hexes=2, **more):
    """A Front and two corps at 2522 have taken a 0/4, and lost the corps."""
    units = STRONG | {FRONT: "2522", RED: "2522", "Soviet Corps 2": "2522"} | (others or {})
    game = attack(units, 10, tech={"Germany": {"tank": 4}}, **more)
    assert offered(game, "amount") == {0, 1, 2}
    return play(game, hexes, RED, "Soviet Corps 2")


@rule("13.2.3.1")
def test_a_defender_that_is_lost_anyway_is_not_asked_to_retreat():
    assert asked(attack(STRONG | {RED: "2522"}, 10)) == ("axis", "advance")


@rule("13.2.3.3", "13.2.3.4")
def test_example_armor_advances_as_far_as_the_defender_retreated():
    game = routed()
    assert offered(game) == {"2422", "2521", "2622"}
    assert offered(play(game, "2521")) == {"2421", "2520", "2621"}
    play(game, "2520", "2522")
    assert game.view().subject == PANZER_ARMY
    play(game, "2422", "2522")
    assert (where(game, PANZER_ARMY), where(game, ARMY), game.view().segment) == ("2422", "2522", "strategic movement")


@rule("8.0", "13.2.3.4")
@pytest.mark.parametrize(
    ("turn", "others", "further"), [("clear", {}, True), ("mud", {}, False), ("clear", {FRONT: "2521"}, False)]
)
def test_armor_advances_two_hexes_over_a_destroyed_enemy_but_not_in_mud_or_a_zone(turn, others, further):
    game = play(attack({PANZER_ARMY: "2523", RED: "2522"} | others, 10, turn=turn), "2522")
    assert (asked(game)[1] == "advance") == further


@rule("13.2.3.4", "18.3")
def test_neither_a_flanking_unit_nor_a_static_corps_advances():
    game = attack({ARMY: "2523", CORPS: back("2523"), PANZERS: "2423", RED: "2522"}, 10)
    assert asked(play(game, "2522"))[1] != "advance"


@rule("13.2.3.3")
def test_a_retreat_avoids_zones_of_control_in_its_second_hex_too():
    game = routed({"German Corps": ["2222", "2320"]})  # every hex beyond 2422 is in a zone, or no farther away
    assert "2422" not in offered(game)
    assert "2622" in offered(game)


@rule("13.2.3.3")
def test_a_retreat_through_a_zone_costs_a_step_even_onto_a_friend():
    game = routed({CORPS: "2422", "German Corps 2": "2622", "Soviet Corps 3": "2521"})
    assert (where(game, FRONT), where(game, "Soviet Corps 3")) == ("2520*", "2521")


@rule("13.2.3.3")
def test_a_retreat_that_would_overstack_goes_one_hex_further():
    full = {"Soviet Army": ["2422"] * 2 + ["2521"] * 2 + ["2622"] * 2}
    game = play(attack(STRONG | full | {FRONT: "2522"}, 5), 1, "2521")
    assert offered(game) == {"2421", "2520", "2621"}
    assert where(play(game, "2520"), FRONT) == "2520*"


@rule("13.2.3.3")
def test_a_stack_may_retreat_to_different_hexes():
    game = play(attack(STRONG | {FRONT: "2522", RED: "2522"}, 6), 1, FRONT)
    together = after(game, "2521")
    assert stack(together, "2521") == [RED, FRONT]
    play(game, RED, "2521", "2622")
    assert (where(game, FRONT), where(game, RED)) == ("2521*", "2622")


@rule("13.2.3.3", "13.2.3.4")
def test_hexes_that_cannot_be_retreated_are_lost_as_steps():
    units = {PANZER_ARMY: "Messina", ARMY: "Messina", CORPS: "4033", "US 3 Army": "3933", "US 1 Army": "3933"}
    game = attack(units, 10, "3933", then=[PANZER_ARMY], tech={"Germany": {"tank": 4, "infantry": 4}})
    play(game, 2, "US 3 Army", "US 1 Army", "Palermo")
    assert (where(game, "US 3 Army"), asked(game)) == ("3934*", ("western", "lose step"))
    assert asked(play(game, "US 1 Army", "3933")) == ("axis", "advance")
    assert game.view().subject == ARMY  # the tanks go one hex, as the defenders did


@rule("13.2.3.3")
def test_a_unit_that_retreats_into_a_battle_adds_nothing_but_shares_its_losses():
    units = STRONG | {FRONT: "2522", RED: "2521", "German 2 Army": "2520", "German Corps": ["2422", "2622"]}
    game = east(units, "combat", dice=[5, 10], pool=["Soviet Corps 2"])
    play(game, "2522", ARMY, "all", "2521", "German 2 Army", "2522", 1, "stay", "stay")
    assert (where(game, "Soviet Corps 2"), strengths(game)[1]["units"]) == ("2521", 1)
    assert offered(game, "unit") == {RED, "Soviet Corps 2"}


@rule("18.3", "18.4")
def test_a_fort_and_a_static_corps_are_lost_if_their_stack_retreats():
    units = STRONG | {"Soviet Army 1": "2522", RED: back("2522"), "Soviet Fort 1": "2522"}
    game = play(attack(units, 9, tech={"Germany": {"tank": 2}}), 1, "Soviet Army 1")
    assert (where(game, RED), where(game, "Soviet Fort 1"), asked(game)[1]) == ("pool", 26 + 2, "retreat")


# Follow-up combat


@rule("2.4.1", "14.0")
@pytest.mark.parametrize(
    ("unit", "may"), [({"US 3 Army": "2441"}, True), ({"US 3 Army": back("2441")}, False), ({"BEF": "2441"}, False)]
)
def test_only_a_stack_with_armor_follows_up(unit, may):
    assert (east(unit | {CORPS: "2442"}, "follow up combat", "allies").view().segment == "follow up combat") == may


@rule("14.0")
def test_armor_takes_the_first_loss_and_alone_advances():
    units = {ARMY: "2523", PANZERS: "2523", RED: "2522"}
    game = attack(units, 1, at="follow up combat")
    assert (where(game, PANZERS), where(game, ARMY), game.view().segment) == ("pool", "2523", "strategic movement")
    game = play(attack(units, 10, at="follow up combat"), "2522", "stay")
    assert (where(game, PANZERS), game.view().segment) == ("2522", "strategic movement")


@rule("13.2.3.1", "14.0")
def test_an_hq_is_spared_the_first_loss_where_the_armor_stays_out():
    game = east({"German A HQ": "2523", CORPS: "2523", PANZERS: "2523", RED: "2522"}, "follow up combat")
    play(game, "2522", CORPS, "German A HQ", "done", dice=[2])
    assert (results(game), where(game, CORPS)) == ([(2, "1/0")], "pool")
