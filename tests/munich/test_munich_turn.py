"""The scenarios, the Sequence of Play, neutrals, events, mobilization, surrender and victory."""

import ast
from collections import Counter
from pathlib import Path

import pytest

import tkenv
from munich_positions import (
    AIR,
    FLAK,
    FORT,
    SCENARIOS,
    TANKS,
    attack,
    happened,
    land,
    move,
    offered,
    play,
    position,
    reach,
    row,
    scenario,
    unit,
    wait,
    whereabouts,
)
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.files import read_toml
from tkenv.games.munich_war.pack.scenario_spec import DATA
from tkenv.games.munich_war.rules.victory import victory_level

rule = pytest.mark.munich
ARMIES = unit("G0", "0109"), unit("C0", "1209")
RULES = """
1.1 2.1 2.2 2.3 2.4 2.5.1 2.5.2 2.5.3 2.5.4 3.0 3.1 3.2 3.3 3.4 3.4.1 3.4.2 3.4.3 4.0 5.0 5.1 5.2 5.3 5.4 5.5 5.6 6.0
7.0 7.1 7.1.1 7.2 7.2.1 7.2.2 7.3 7.4 8.0 8.1 8.2 8.3 8.4 8.5 8.6 8.6.1 8.6.2 9.0 9.1 10.0 10.1 10.2 10.3 10.4 10.5
10.6 11.0 11.1 11.2 11.3 11.4 11.5 11.6 11.7 11.8 11.9 11.10 11.11 11.12 11.13 11.14 11.15 11.16 11.17 11.18 12.0 12.1
12.2 12.3 13.0 13.1 14.0 14.1 14.2 14.3 14.4 14.5 14.6 14.7 15.0 16.0 16.1 16.2 16.3 16.4 16.5 16.6 16.6.1 16.7 16.8
16.8.1 16.8.2 16.9 16.10 16.10.1 16.10.2 17.0 17.1 18.0 18.1 18.2 18.2.1 18.2.2 18.3 19.0 20.0 21.0 22.0 22.1 23.1
23.2 23.3 23.4 23.5 23.6
"""  # all but the headings and descriptions of components: 1.0, 2.0, 2.5, 2.6 to 2.8 and 23.0
EXAMPLES = "7.2.1 8.6 9.0 10.1 11.3 11.9 11.12 11.13 11.15 14.2 14.3 16.3 16.6"


def test_every_rule_and_worked_example_has_a_test():
    marked = [
        (node.name, argument.value)
        for path in Path(__file__).parent.glob("test_*.py")
        for node in ast.parse(path.read_text()).body
        for mark in getattr(node, "decorator_list", ())
        if ast.unparse(mark).startswith("rule(")
        for argument in mark.args
    ]
    assert {number for _, number in marked} == set(RULES.split())
    assert {number for name, number in marked if "example" in name} >= set(EXAMPLES.split())


def shipped(name="munich-general-war", **options):
    return read_toml(DATA / "scenarios" / f"{name}.toml") | {"options": {"deployment": "default"} | options}


def set_up(game):
    return {event.unit: event for event in game.events() if event.kind == "set up"}


@rule("3.0", "3.2", "3.4", "2.2", "5.0")
@pytest.mark.parametrize(
    ("name", "turns", "axis", "allied"),
    [
        ("western-guarantee", 6, "Germany Poland Hungary", "Czechoslovakia Britain France"),
        ("little-entente", 4, "Germany Hungary", "Czechoslovakia Romania Yugoslavia"),
        ("intermarium", 6, "Germany Soviet", "Czechoslovakia Poland Lithuania Latvia Estonia Romania"),
        ("anti-comintern", 8, "Germany Italy Poland", "Czechoslovakia Soviet Romania"),
        ("general-war", 8, "Germany Italy Hungary Romania", "Czechoslovakia Britain France Poland"),
    ],
)
def test_the_scenario_table(name, turns, axis, allied):
    view = tkenv.Game(f"munich-{name}", 0).view()
    countries = [each for each in view._rules.names.countries[1:] if each != "Danzig"]
    sides = [{each.split()[0] for each in countries if view.status(each) == side} for side in ("axis", "allied")]
    assert (view.info.turns, sides) == (turns, [set(axis.split()), set(allied.split())])


@rule("3.4.2", "3.4.3")
def test_the_orders_of_battle():
    """For each country: land units on the map, of which reduced; support units available; reinforcements."""
    table = {
        "Germany": (27, 0, 8, 9), "Czechoslovakia": (14, 0, 0, 2), "Belgium": (3, 1, 0, 0), "Denmark": (1, 0, 0, 0),
        "Estonia": (1, 0, 0, 0), "Latvia": (1, 0, 0, 0), "Lithuania": (1, 0, 0, 0), "Finland": (2, 0, 0, 1),
        "France": (12, 4, 3, 5), "Britain": (3, 1, 4, 5), "Hungary": (2, 0, 0, 1), "Italy": (6, 2, 4, 3),
        "Netherlands": (1, 0, 0, 0), "Poland": (10, 2, 1, 2), "Romania": (3, 2, 0, 1), "Soviet Union": (14, 13, 3, 6),
        "Yugoslavia": (2, 2, 0, 2),
    }  # fmt: skip
    counts = {country: Counter() for country in table}
    for event in set_up(tkenv.Game("munich-general-war", 0)).values():
        counts[event.details["nation"]].update(
            ["map" if event.place.isdigit() else event.place, *["reduced"] * event.details["face"]]
        )
    assert {
        name: tuple(each[key] for key in ("map", "reduced", "available", "reinforcements"))
        for name, each in counts.items()
    } == table


@rule("1.1", "2.1", "5.6", "7.1")
def test_the_map_has_the_rulebooks_scale_and_facts():
    rules = load_ruleset("munich-general-war")
    hexes = {each.name: each for each in rules.spec.map.hexes.values()}
    assert rules.art.grid.distance(rules.names.hex("Berlin"), rules.names.hex("Warsaw")) == round(517 / 65)
    assert [hexes[name].country for name in ("Konigsberg", "Mannerheim Line", "Zara")] == [
        "Germany",
        "Finland",
        "Italy",
    ]
    assert hexes["Aachen"].entrenchment and not hexes["Breslau"].fort
    assert sum(each.objective for each in rules.spec.map.hexes.values()) == 5
    centres = Counter(each.country for each in rules.spec.map.hexes.values() if each.city in ("capital", "centre"))
    several = {"Germany": 8, "Soviet Union": 4, "Czechoslovakia": 3, "France": 3, "Poland": 2, "Italy": 2, "Romania": 2}
    assert {name: count for name, count in centres.items() if count > 1} == several


@rule("5.6")
def test_danzig_goes_with_poland():
    statuses = [tkenv.Game(f"munich-{name}", 0).view().status("Danzig") for name in ("general-war", "little-entente")]
    assert statuses == ["allied", "neutral"]


@rule("3.4.1", "3.4.2", "5.6")
def test_free_deployment_follows_the_order_and_offers_the_default_places():
    defaults = set_up(tkenv.Game(shipped(), 0))
    game, order, choices = tkenv.Game(shipped(deployment="free"), 0), [], {}
    while (view := game.view()).decision_kind == "deploy":
        order.append(
            (
                view.faction,
                defaults[view.subject].details["nation"]
                in ("Belgium", "Finland", "Latvia", "Estonia", "Lithuania", "Netherlands", "Denmark"),
            )
        )
        choices[view.subject] = offered(game)
        play(game, defaults[view.subject].place)
    assert list(dict.fromkeys(order)) == [("allied", True), ("axis", True), ("allied", False), ("axis", False)]
    assert all(whereabouts(game, name).rstrip("*") == event.place for name, event in defaults.items())
    hexes, danzig = view._rules.names.hexes, view._rules.names.places[view._rules.names.hex("Danzig")]
    assert all(hexes[number].fort for number in choices["Saar-Pfalz Line"]) and all(
        hexes[number].city for number in choices["2 Flak"]
    )
    assert len(choices["Eifel Corps"]) < 8 and "1 Flak" not in choices and danzig not in set().union(*choices.values())


@pytest.mark.parametrize("name", SCENARIOS)
def test_each_side_is_asked_how_it_deploys_and_the_default_is_legal(name):
    game = tkenv.Game(name, 0)
    assert game.to_move == "allied" and play(game, "default deployment").to_move == "axis"
    wait(play(game, "default deployment"), "attack")
    assert not happened(game, "overstacking")


@rule("4.0", "3.3")
def test_the_sequence_of_play():
    game = tkenv.Game(scenario(*ARMIES, turns=2, options={"deployment": "default"}), 0)
    while not game.is_over:
        play(game, "stay")
    turn = ["air missions", "interception", "terror bombing", "movement", "combat", "air return", "surrender"]
    expected = ["set up", *turn, *turn, "events", "mobilization", *turn, "mobilization", *turn]
    assert [each["segment"] for each in happened(game, "segment")] == expected


@rule("2.4", "5.1", "5.4", "5.5", "5.6", "10.1")
def test_example_a_neutral_exerts_no_zone_until_an_aggressor_steps_in():
    neutrals = land("Netherlands", *row(3, 1, 6), "0301") | land("Switzerland", *row(7, 1, 6))
    game = position(unit("G1", "0305"), unit("I1", "0205"), unit("N1", "0301"), *ARMIES, axis=["Italy"], hexes=neutrals)
    assert "0303" in reach(game, "G1") and not {"0307", "0302"} & reach(game, "G1") and "0203" not in reach(game, "I1")
    assert not game.view().in_enemy_zoc("0302")
    move(game, "G1", "0303")
    assert (
        game.view().status("Netherlands") == "allied"
        and game.view().subject == "G1"
        and game.view().in_enemy_zoc("0302")
    )


@rule("5.4", "5.5")
def test_an_attack_invades_too_and_the_soviets_have_their_own_victims():
    game = position(
        unit("G1", "0305"), unit("N1", "0304"), *ARMIES, hexes=land("Netherlands", "0304"), at="combat", result="AS"
    )
    assert attack(game, "0304").view().status("Netherlands") == "allied"
    lands = land("Finland", "1004") | land("Netherlands", "1006")
    game = position(unit("S1", "1005"), *ARMIES, hexes=lands, allied=["Soviet Union"], phasing="allied")
    assert "1006" not in reach(game, "S1") and move(game, "S1", "1004").view().status("Finland") == "axis"


def event(*dice, units=(), **more):
    return position(*ARMIES, unit("G8", ""), unit("C8", ""), *units, **{"at": "events", "turn": 2, "dice": dice} | more)


@rule("6.0", "20.0")
@pytest.mark.parametrize(("turn", "storms"), [(4, False), (5, True)])
def test_storms_come_only_in_november(turn, storms):
    assert event(1, turn=turn).view().storms == storms


@rule("6.0", "5.3")
@pytest.mark.parametrize("die", range(1, 7))
def test_intervention(die):
    view = event(die, intervention={"axis": ["Italy"], "allied": ["France"]}).view()
    assert [view.status("Italy"), view.status("France")] == (["axis", "allied"] if die in (2, 3) else ["neutral"] * 2)


@rule("6.0")
@pytest.mark.parametrize(("die", "side"), [(3, "axis"), (4, "allied")])
def test_a_crisis_gives_two_points_at_once(die, side):
    game = event(4, die)
    assert (game.to_move, game.view().segment, game.view().replacement_points()) == (side, "events", {"": 2})


@rule("6.0")
@pytest.mark.parametrize(
    ("die", "cities", "axis", "allied"),
    [(5, 0, False, True), (5, 1, True, True), (6, 2, True, True), (6, 3, True, False)],
)
def test_putsch_and_blitzkrieg_starve_a_side(die, cities, axis, allied):
    centres = ["0801", "1001", "1201"]
    game = event(
        die,
        units=[unit(f"G{n}", at) for n, at in enumerate(centres[:cities], 1)],
        hexes={at: {"city": "centre"} for at in centres},
    )
    paid = set()
    while game.view().segment != "movement" or game.to_move == "axis":
        paid |= {game.to_move} if game.view().decision_kind == "mobilize" else set()
        play(game, min(offered(game, "option") & {"done", "stay"}))
    assert ("axis" in paid, "allied" in paid) == (axis, allied)


def mobilizing(*units, **more):
    return position(*ARMIES, *units, **{"at": "mobilization", "turn": 2} | more)


@rule("7.0", "7.1", "7.1.1", "10.6", "16.8.2")
def test_replacement_points():
    def points(*units, **more):
        hexes = {"0101": {"city": "centre"}, "0901": {"objective": True}, "0505": {"city": "city"}}
        return mobilizing(unit("G8", ""), *units, hexes=hexes, **more).view().replacement_points()

    assert points() == {"Germany": 2} and points(unit("G1", "0901")) == {"Germany": 3}
    assert points(terror=["0101"]) == points(unit("C1", "0201")) == points(unit("C1", "0101")) == {"Germany": 1}
    assert points(unit("G1", "0901"), unit("C1", "1001")) == {"Germany": 2}
    allies = ["Britain", "France", "Soviet Union", "Latvia"]
    game = mobilizing(unit("C8", ""), allied=allies, phasing="allied", hexes=land("Latvia", "1201", city="capital"))
    assert game.view().replacement_points() == {"Czechoslovakia": 1, "Britain": 3, "France": 1, "Soviet Union": 1}


@rule("7.2", "7.2.1", "7.2.2")
def test_example_a_reinforcement_bought_in_turn_2_on_a_3_arrives_in_turn_4():
    game = play(mobilizing(unit("G8", ""), unit("I8", ""), axis=["Italy"], dice=[3, 1, 1]), "G8")
    while whereabouts(game, "G8") == "turn track":
        play(game, "stay")
    assert (game.view().turn, whereabouts(game, "G8"), whereabouts(game, "I8")) == (
        "October IV 1938",
        "0305",
        "reinforcements",
    )


@rule("7.2.2", "9.1")
def test_one_reinforcement_to_a_hex_while_the_rest_wait_or_use_the_map_edge():
    britain = land("Britain", "1105", city="capital") | land("Britain", "1205", "1203")
    game = mobilizing(
        *(unit(f"B{n}", "") for n in (1, 2, 3)), allied=["Britain"], phasing="allied", hexes=britain, dice=[1] * 4
    )
    wait(play(game, "B1", "B2", "B3"), "choose arrival")
    assert offered(play(game, "B2")) == {"1105", "1205", "1203"} and offered(play(game, "1105", "B1")) == {
        "1205",
        "1203",
    }
    game = mobilizing(unit("G7", ""), unit("G8", ""), hexes={"0101": {"city": "centre"}}, dice=[1] * 3)
    play(game, "G7", "G8")
    game._state.cells[game._rules.names.hex("0101")].terror = True
    play(wait(game, "choose arrival"), "G8")
    assert (whereabouts(game, "G8"), whereabouts(game, "G7")) == ("0305", "turn track")


@rule("7.3", "14.0", "10.6")
def test_refit():
    worn = {"reduced": True}
    units = (
        unit("G1", "0405", **worn), unit("G2", "0405", **TANKS, **worn), unit("GAir", **AIR, **worn),
        unit("G3", "0405", **FORT, **worn), unit("G4", "1001", **worn), unit("G5", "0603", **worn), unit("C1", "0703"),
    )  # fmt: skip
    assert offered(mobilizing(*units), "unit") == {"G1"}
    game = mobilizing(*units, hexes={"0101": {"city": "centre"}})
    assert offered(game, "unit") == {"G1", "G2", "GAir"}
    assert whereabouts(play(game, "G2"), "G2") == "0405" and game.view().decision_kind != "mobilize"


@rule("20.0")
def test_storms_ground_half_of_the_air_units_rounded_up():
    game = play(mobilizing(*(unit(f"GAir{n}", **AIR) for n in (1, 2, 3)), storms=True), "GAir1", "GAir3")
    assert offered(game, "unit") == {"GAir2"} and game.view().decision_kind == "launch"


def conquered(die, *units, **more):
    return position(
        unit("G1", "1005"),
        unit("C1", "1209"),
        *units,
        **{"at": "surrender", "phasing": "allied", "dice": [die, 1]} | more,
    )


@rule("21.0", "7.4")
@pytest.mark.parametrize(("die", "status", "place"), [(4, "surrendered", "surrendered"), (5, "allied", "1209")])
def test_czechoslovakia_surrenders_on_a_four_and_its_units_leave_for_good(die, status, place):
    game = conquered(die, unit("B1", "0101"), allied=["Britain"])
    assert (game.view().status("Czechoslovakia"), whereabouts(game, "C1"), game.is_over) == (status, place, False)
    assert "1105" in reach(game, "G1")


@rule("21.0")
def test_no_roll_while_a_center_holds_out_or_the_capital_is_disputed():
    assert not happened(conquered(1, hexes={"1201": {"city": "centre"}}), "surrender roll")
    assert not happened(conquered(1, unit("C2", "1105")), "surrender roll")


@rule("22.0", "3.3")
def test_the_surrender_of_the_last_enemy_is_an_automatic_victory():
    game = conquered(1)
    assert game.is_over and game.returns["axis"] == 1 and game.view().victory_level == "Axis Decisive Victory"


@rule("22.0")
def test_victory_points():
    hexes = {"0801": {"city": "centre"}, "0803": {"city": "centre", "objective": True}, "0101": {"objective": True}}
    game = position(
        unit("G1", "0802"),
        unit("G2", "0703"),
        unit("G3", "0101"),
        unit("G4", "0905"),
        unit("C1", "0405"),
        hexes=hexes,
        allied=["Britain"],
    )
    move(move(move(move(game, "G1", "waypoint", "0801", "0701"), "G2", "0803"), "G4", "1005"), "G3", "stay")
    assert game.view().victory_points == {"axis": 1 + 2 + 5, "allied": 0}
    assert play(game, "0305").score == 8 - 15 - 10.5
    losses = unit("CAir", "", **AIR), unit("C2", "1201", **TANKS), unit("C3", "1202", **FLAK), unit("B1", "0101")
    assert conquered(1, *losses, allied=["Britain"]).view().victory_points["axis"] == 2 + 1


@rule("22.0")
def test_the_mannerheim_line_scores_for_soviet_units():
    line = land("Finland", "0901", name="Mannerheim Line")
    game = position(unit("S1", "0901"), *ARMIES, hexes=line, axis=["Finland"], allied=["Soviet Union"])
    assert game.view().victory_points == {"axis": 0, "allied": 2}


@rule("22.1")
def test_levels_of_victory():
    levels = ["Allied Decisive", "Allied Marginal", "Allied Marginal", "Axis Major", "Axis Major", "Axis Decisive"]
    assert [victory_level(lead) for lead in (0, 1, 10, 11, 30, 31)] == [f"{level} Victory" for level in levels]


@rule("23.1")
def test_additional_armor():
    plain, game = set_up(tkenv.Game(shipped(), 0)), tkenv.Game(shipped(additional_armor=True), 0)
    assert set_up(game).keys() - plain.keys() == {"19 Panzer", "De Gaulle Corps"}
    assert not whereabouts(game, "Mobile Corps").endswith("*")
    assert Counter(each.nation for each in game.view().units("eliminated")) == {"Germany": 2, "France": 1}


@rule("23.2")
@pytest.mark.parametrize(
    ("die", "air", "alert"), [(3, "utilized", False), (4, "available", False), (6, "available", True)]
)
def test_surprise_attack(die, air, alert):
    options = {"deployment": "default", "surprise_attack": True}
    game = position(*ARMIES, unit("CAir", **AIR), unit("C8", ""), at="set up", options=options, dice=[die])
    assert [each["country"] for each in happened(game, "surprise")] == ["Czechoslovakia"]
    assert (whereabouts(game, "CAir"), game.view().decision_kind == "mobilize") == (air, alert)


@rule("23.6")
def test_soviet_preparedness():
    units = [unit(f"S{n}", f"120{n}", reduced=True) for n in (1, 2)]
    options = {"deployment": "default", "soviet_preparedness": True}
    game = position(*ARMIES, *units, allied=["Soviet Union"], at="set up", options=options, dice=[4, 5])
    assert [whereabouts(game, name) for name in ("S1", "S2")] == ["1201*", "1202"]
