"""Attacks, their results, retreat and pursuit."""

import pytest

from munich_positions import (
    AIR,
    CHARTS,
    FLAK,
    FORT,
    RAIDERS,
    SEA,
    TANKS,
    attack,
    happened,
    land,
    offered,
    play,
    position,
    unit,
    wait,
    whereabouts,
)
from tkenv.ui import Selection, presenter_for

rule = pytest.mark.munich
RESERVE = unit("C0", "1209")
IDLE = unit("G0", "0601"), unit("C9", "0701")  # keeps the Combat Phase open


def battle(*units, **more):
    return position(*units, RESERVE, *IDLE, **{"at": "combat"} | more)


def prospect(*units, target="0705", **more):
    return battle(*units, **more).view().prospect(target)


def sized(name, at, attack=4, defence=4, **more):
    return unit(name, at, values=f"{attack}-{defence}-4", **more)


@rule("11.9", "11.10")
@pytest.mark.parametrize(
    ("ours", "theirs", "column"),
    [(20, 13, "150-199%"), (10, 12, "50-99%"), (1, 10, "0-49%"), (30, 1, "600%+"), (6, 2, "300-399%")],
)
def test_example_percentiles(ours, theirs, column):
    assert prospect(sized("G1", "0605", attack=ours), sized("C1", "0705", defence=theirs)).column == column


@rule("11.11", "11.12", "11.10")
def test_terrain_shifts():
    pair = unit("G1", "0605"), unit("C1", "0705")
    town = {"0705": {"terrain": "rough", "city": "city", "entrenchment": True}}
    assert prospect(*pair, hexes=town, river=["0605 0705"]).shifts == {"terrain": -2, "river": -1, "entrenchment": -1}
    assert prospect(*pair, unit("G2", "0604"), river=["0605 0705"]).shifts == {}
    assert prospect(*pair, hexes={"0605": {"terrain": "rough"}}).shifts == {}
    assert prospect(*pair, hexes=town, river=["0605 0705"]).column == "0-49%"


@rule("11.12")
def test_example_an_entrenchment_serves_only_its_own_nation():
    trench = {"hexes": {"0705": {"entrenchment": True}}, "allied": ["France"]}
    assert prospect(unit("G1", "0605"), unit("F1", "0705"), **trench).shifts == {}
    assert prospect(unit("G1", "0605"), unit("F1", "0705"), unit("C1", "0705", **FORT), **trench).shifts == {}


@rule("16.8.2")
def test_a_terrorized_city_gives_no_shift():
    city = {"hexes": {"0705": {"city": "city"}}}
    assert prospect(unit("G1", "0605"), unit("C1", "0705"), **city).shifts == {"terrain": -1}
    assert prospect(unit("G1", "0605"), unit("C1", "0705"), terror=["0705"], **city).shifts == {}


@rule("19.0")
def test_alpine_units_halve_the_shift_of_rough_ground():
    assert prospect(
        unit("G1", "0605", type="alpine"), unit("C1", "0705"), hexes={"0705": {"terrain": "rough"}}
    ).shifts == {"terrain": -1}


@rule("11.13", "14.7")
def test_example_attackers_out_of_supply_lose_columns_and_defenders_nothing():
    near, cut_off = sized("G1", "0605", attack=3), unit("G2", "0605", values="3-3-2")
    seen = prospect(near, cut_off, sized("C1", "0705", defence=2), terror=["1005"])
    assert (seen.base_column, seen.column, seen.defence) == ("300-399%", "200-299%", 2)
    assert prospect(cut_off, unit("C1", "0705")).shifts == {"supply": -2}


@rule("11.14")
def test_a_ring_of_attackers_zones_and_prohibited_terrain_gives_a_column():
    def ringed(*places, **more):
        units = [unit(f"G{number}", place) for number, place in enumerate(places, 1)]
        return "concentric" in prospect(*units, unit("C1", "0705"), **more).shifts

    assert ringed("0605", "0805") and ringed("0604", "0706") and not ringed("0605", "0704")
    assert ringed("0605", "0704", hexes={"0706": SEA})
    assert not ringed("0605", "0805", sea=["0805 0704"])


@rule("20.0")
def test_storms_cost_foreigners_a_column_in_russia():
    russia = {"hexes": land("Soviet Union", "0705"), "allied": ["Soviet Union"], "storms": True}
    assert prospect(unit("G1", "0605"), unit("S1", "0705"), **russia).shifts == {"storms": -1}
    assert "storms" not in prospect(unit("G1", "0705"), unit("S1", "0805"), phasing="allied", **russia).shifts


@rule("11.15", "11.8", "16.9", "17.0", "17.1")
def test_example_air_and_special_forces_shift_from_the_lowest_column():
    units = (
        sized("G1", "0605", attack=1),
        sized("C1", "0705", defence=10),
        unit("GAir", **AIR),
        unit("GRaid", **RAIDERS),
    )
    game = battle(*units, at="air missions", hexes={"0705": {"terrain": "forest"}}, result="AS")
    attack(wait(play(game, "GAir", "0705"), "attack"), "0705", 4, 3)
    play(game, "GAir", "GRaid")
    who = {"attackers": "G1", "faction": "axis", "turn": "October I 1938"}
    assert happened(game, "combat") == [{"table": "assault", "column": "100-149%", "die": 3, "result": "AS", **who}]
    assert whereabouts(game, "GAir") == whereabouts(game, "GRaid") == "utilized"


@rule("17.1", "11.18")
@pytest.mark.parametrize(
    ("die", "fort", "raiders", "column"), [(4, "0705*", "utilized", "300-399%"), (5, "0705", "eliminated", "100-149%")]
)
def test_special_forces_reduce_a_fort_or_are_lost(die, fort, raiders, column):
    game = battle(unit("G1", "0605"), unit("C1", "0705", **FORT), unit("GRaid", **RAIDERS), result="AS")
    play(attack(game, "0705", die, 1), "GRaid")
    assert (whereabouts(game, "C1"), whereabouts(game, "GRaid"), happened(game, "combat")[0]["column"]) == (
        fort,
        raiders,
        column,
    )


@rule("16.9", "16.7")
@pytest.mark.parametrize(
    ("die", "guard", "after"), [(1, FLAK, "utilized*"), (2, FLAK, "utilized"), (1, {}, "utilized")]
)
def test_flak_hits_air_support_on_a_one(die, guard, after):
    game = battle(unit("G1", "0605"), unit("C1", "0705", **guard), unit("GAir", **AIR), at="air missions", result="AS")
    play(attack(wait(play(game, "GAir", "0705"), "attack"), "0705", die), "GAir")
    assert whereabouts(game, "GAir") == after


@rule("16.9")
def test_air_of_another_nation_goes_home_before_the_roll():
    game = battle(
        unit("I1", "0605"), unit("C1", "0705"), unit("GAir", **AIR), at="air missions", axis=["Italy"], result="AS"
    )
    attack(wait(play(game, "GAir", "0705"), "attack"), "0705", 1)
    assert whereabouts(game, "GAir") == "utilized" and len(happened(game, "combat")) == 1


@rule("11.0", "11.1", "11.2", "11.4", "11.5", "11.6", "10.4")
def test_units_attack_once_together_or_apart_and_defend_together():
    units = unit("G1", "0605"), unit("G2", "0605"), unit("G3", "0604"), unit("C1", "0705"), unit("C2", "0705")
    game = battle(*units, sized("G4", "0606", attack=0), result="AS")
    assert "done" in offered(game, "option") and offered(play(game, "0705"), "unit") == {"G1", "G2", "G3"}
    play(game, "G1", "G3", "done", "0705")
    assert [each["column"] for each in happened(game, "combat")] == ["100-149%", "50-99%"]
    assert "0705" not in offered(game)


@rule("11.3", "3.1")
def test_example_two_nations_attack_one_after_the_other():
    game = battle(unit("G1", "0605"), unit("I1", "0604"), unit("C1", "0705"), axis=["Italy"], result="AS")
    play(game, "0705", "G1", "0705")
    assert len(happened(game, "combat")) == 2


@rule("11.7")
@pytest.mark.parametrize(("ours", "theirs", "choice"), [(TANKS, {}, True), ({}, {}, False), (TANKS, FORT, False)])
def test_the_mobile_table_needs_a_mechanized_unit_and_no_fortification(ours, theirs, choice):
    game = battle(
        unit("G1", "0605", **ours),
        unit("C1", "0705", **theirs),
        unit("C2", "0705"),
        hexes={"0705": {"entrenchment": True}},
        result="AS",
    )
    assert (offered(attack(game, "0705"), "option") == {"assault", "mobile"}) == choice


@rule("11.8")
@pytest.mark.parametrize("table", ["assault", "mobile"])
def test_the_roll_is_read_from_the_chosen_table(table):
    for die in range(1, 7):
        game = play(attack(battle(unit("G1", "0605", **TANKS), unit("C1", "0705")), "0705", die), table)
        assert happened(game, "combat")[0]["result"] == CHARTS[table][die - 1].split()[3]


def fight(result):
    """Two against two, who retreat safely and never advance. Returns each side's steps and retreat, and a chance to."""
    units = unit("G1", "0605", **TANKS), unit("G2", "0605"), unit("C1", "0705"), unit("C2", "0705")
    game, advance = play(attack(battle(*units, result=result), "0705"), "mobile"), False
    while (kind := game.view().decision_kind) != "attack":
        advance |= kind == "advance"
        batch = game.view().features()
        game.step(batch.actions[batch.features[:, batch.feature_names.index("retreat_losses")].argmin()])
    outcome = []
    for names, start in ((("G1", "G2"), "0605"), (("C1", "C2"), "0705")):
        places = [whereabouts(game, name) for name in names]
        outcome.append(sum(0 if place == "eliminated" else 2 - place.count("*") for place in places))
        grid, number = game._rules.art.grid, game._rules.names.hex
        outcome.append(
            max((grid.distance(number(start), number(p[:4])) for p in places if p != "eliminated"), default=0)
        )
    return (*outcome, advance)


@rule("11.16", "11.17", "12.0", "13.0", "2.5.1")
@pytest.mark.parametrize(
    ("result", "expected"),
    {
        "AA": (3, 0, 4, 0, False), "AD": (2, 1, 4, 0, False), "AP": (4, 2, 4, 0, False), "AS": (4, 0, 4, 0, False),
        "AW": (4, 1, 4, 0, False), "AZ": (0, 0, 4, 0, False), "BB": (2, 0, 2, 0, False), "DA": (4, 0, 3, 0, False),
        "DD": (4, 0, 2, 1, True), "DP": (4, 0, 4, 2, True), "DW": (4, 0, 4, 1, True), "DZ": (4, 0, 0, 0, True),
        "MA": (4, 0, 3, 1, True), "MD": (3, 0, 4, 1, True), "OR": (4, 0, 2, 3, True),
    }.items(),
)  # fmt: skip
def test_each_result(result, expected):
    assert fight(result) == expected


@rule("11.16")
@pytest.mark.parametrize(("table", "choice"), [("mobile", set()), ("assault", {"G1", "G2"})])
def test_mechanized_attackers_are_reduced_first_on_the_mobile_table(table, choice):
    game = play(
        attack(battle(unit("G1", "0605", **TANKS), unit("G2", "0605"), unit("C1", "0705"), result="AA"), "0705"), table
    )
    assert offered(game, "unit") == choice and whereabouts(game, "G1") == ("0605" if choice else "0605*")


@rule("11.17", "13.0")
def test_a_one_step_unit_is_eliminated_and_its_hex_may_be_taken():
    game = attack(battle(unit("G1", "0605"), unit("C1", "0705", back=None), result="DA"), "0705")
    assert whereabouts(game, "C1") == "eliminated" and offered(game) == {"0705"}


@rule("12.1", "10.4")
def test_a_zone_of_control_costs_a_step_and_is_shunned_if_that_is_the_last():
    game = attack(battle(unit("G1", "0605"), unit("C1", "0705"), result="DW"), "0705")
    assert offered(game) == {"0604", "0606", "0704", "0805", "0706"}
    assert whereabouts(play(game, "0604"), "C1") == "0604*"
    game = attack(battle(unit("G1", "0605"), unit("C1", "0705", back=None), result="DW"), "0705")
    assert offered(game) == {"0704", "0805", "0706"}


@rule("12.1", "19.0", "5.4")
def test_a_unit_with_only_sea_mountains_and_neutrals_behind_it_is_eliminated():
    hexes = {"0704": SEA, "0706": {"terrain": "mountain"}} | land("Netherlands", "0805")
    game = attack(battle(unit("G1", "0605"), unit("C1", "0705", back=None), hexes=hexes, result="DW"), "0705")
    assert whereabouts(game, "C1") == "eliminated" and game.view().status("Netherlands") == "neutral"


@rule("12.1")
def test_a_retreat_goes_on_through_a_full_hex_only_if_it_must():
    units, walls = (unit("G1", "0605"), unit("C1", "0705", back=None), unit("C2", "0805", size="army")), {"0704": SEA}
    assert whereabouts(attack(battle(*units, hexes=walls, result="DW"), "0705"), "C1") == "0706"
    assert offered(attack(battle(*units, hexes=walls | {"0706": SEA}, result="DW"), "0705")) == {"0804", "0905", "0806"}


@rule("12.1", "12.2", "19.0")
def test_forts_stand_and_let_others_stand_while_other_static_units_are_lost():
    game = attack(battle(unit("G1", "0605"), unit("C1", "0705"), unit("C2", "0705", **FORT), result="DW"), "0705")
    assert "0805" in offered(game) and whereabouts(play(game, "stay"), "C2") == whereabouts(game, "C1") == "0705"
    assert (
        whereabouts(attack(battle(unit("G1", "0605"), unit("C1", "0705", **FLAK), result="DW"), "0705"), "C1")
        == "eliminated"
    )
    last_step = unit("C2", "0705", **FORT, reduced=True)
    game = attack(battle(unit("G1", "0605"), unit("C1", "0705"), last_step, result="DD"), "0705")
    assert game.view().decision_kind == "retreat" and not offered(game, "option")


@rule("12.2")
def test_a_retreat_may_end_early_in_a_fort_and_attackers_in_one_may_stand():
    game = attack(battle(unit("G1", "0605"), unit("C1", "0705"), unit("C2", "0805", **FORT), result="DP"), "0705")
    assert {"0805", "0905"} <= offered(game) and "0704" not in offered(game)
    game = attack(battle(unit("G1", "0605"), unit("G2", "0605", **FORT), unit("C1", "0705"), result="AW"), "0705")
    assert offered(game, "option") == {"stay"}


@rule("12.3")
def test_a_retreated_unit_defends_its_new_hex():
    game = battle(
        unit("G1", "0605"), sized("G2", "0905", attack=12), unit("C1", "0705"), unit("C2", "0805"), result="DW"
    )
    attack(play(attack(game, "0705"), "0805", "stay"), "0805")
    # 12 against 4 and a reduced 2 is 200%, less two columns for supply.
    assert happened(game, "combat")[1]["column"] == "100-149%"


@rule("13.0", "13.1", "20.0", "10.4")
@pytest.mark.parametrize(
    ("kind", "table", "storms", "pursues"),
    [
        (TANKS, "mobile", False, True),
        (TANKS, "assault", False, False),
        (TANKS, "mobile", True, False),
        (TANKS | {"values": "6-4-6"}, "mobile", False, False),
    ],
)
def test_pursuit_goes_one_hex_further_through_any_zone_of_control(kind, table, storms, pursues):
    game = battle(unit("G1", "0605", **kind), unit("C1", "0705"), unit("C2", "0805"), result="DZ", storms=storms)
    play(attack(game, "0705"), table)
    assert offered(game) == ({"0705", "0604", "0704", "0606", "0706"} if pursues else {"0705"})


@rule("19.0", "13.0")
def test_only_alpine_units_advance_into_mountains():
    units = unit("G1", "0605"), unit("G2", "0605", type="alpine"), unit("C1", "0705")
    game = attack(battle(*units, hexes={"0705": {"terrain": "mountain"}}, rail=["0605 0705"], result="DZ"), "0705")
    assert game.view().subject == "G2" and play(game, "0705").view().decision_kind == "attack"


@pytest.mark.parametrize(("strength", "hopeless"), [(1, True), (30, False)])
def test_enter_does_not_make_an_attack_that_cannot_succeed(strength, hopeless):
    game = battle(sized("G1", "0605", attack=strength), sized("C1", "0705", defence=10))
    controls = presenter_for(game).controls(game.view(), Selection(hex="0705", pieces=("G1",)), True)
    assert ("It cannot succeed." in controls["prompt"]) == hopeless
    assert "attack" in [each["id"] for each in controls["buttons"]]
    assert [each["id"] for each in controls["buttons"] if each["primary"]] == ([] if hopeless else ["attack"])
