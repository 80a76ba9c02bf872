"""Combining and breaking down, Forts, static corps, partisans and disbanding (10.6 to 10.10, 18, 23.9)."""

import pytest

from supreme_positions import (
    after,
    asked,
    back,
    east,
    nation,
    number,
    offered,
    play,
    ruleset,
    stack,
    strengths,
    supplied,
    wait,
    where,
)
from tkenv.games.supreme_commander.rules.lands import areas
from tkenv.games.supreme_commander.rules.numbering import NUM_HEXES

rule = pytest.mark.supreme
ARMY, PANZER_ARMY, HQ, FORT = "German 4 Army", "German 1 Panzer Army", "German N HQ", "German Fort 1"
FOOT, TANKS = "German Corps", "German Panzer Corps"


def organize(units, pool=(), side="axis", **more):
    """Past the purchases and the politics."""
    game = east(units, "organization", side, pool=pool, **more)
    while asked(game)[1] not in ("combine", "arrange"):
        play(game, "done")
    return game


def formable(game):
    return offered(game, "unit") if asked(game)[1] == "combine" else set()


@rule("10.6")
@pytest.mark.parametrize(
    ("corps", "expected"),
    [
        ([FOOT, FOOT], {ARMY, HQ, FORT}),
        ([FOOT, TANKS], {PANZER_ARMY, HQ}),
        ([TANKS, TANKS], {HQ}),
        ([FOOT, "German Airborne Corps"], {ARMY, HQ, FORT}),
        ([FOOT, "Italian Corps"], {"Panzer Army Africa"}),
    ],
)
def test_what_two_corps_can_become(corps, expected):
    units = {name: ["Munich"] * corps.count(name) for name in corps}
    assert formable(organize(units, [ARMY, PANZER_ARMY, HQ, FORT, "Panzer Army Africa"])) == expected


@rule("10.6")
def test_two_corps_make_a_reduced_army_and_three_a_full_one():
    game = play(organize({FOOT: ["Berlin"] * 3}, [ARMY]), ARMY)
    assert where(after(game, "done"), ARMY) == "2132*"
    assert (stack(play(game, "German Corps 3"), "Berlin"), where(game, ARMY)) == ([ARMY], "2132")
    assert where(game, "German Corps 1") == "pool"


@rule("3.4", "10.6")
def test_a_reduced_army_needs_the_corps_of_its_third_step():
    assert formable(organize({PANZER_ARMY: back("Berlin"), FOOT: "Berlin"})) == set()
    game = play(organize({PANZER_ARMY: back("Berlin"), TANKS: "Berlin"}), PANZER_ARMY)
    assert where(game, PANZER_ARMY) == "2132"


@rule("3.4", "10.6")
def test_the_h_hq_has_two_steps():
    game = play(organize({"British Corps": ["London"] * 2}, ["British H HQ"], "allies"), "British H HQ")
    assert where(game, "British H HQ") == number("London")


@rule("10.6")
def test_only_a_joint_hq_mixes_british_and_american_corps():
    game = organize(
        {"British Corps": "London", "US Corps": "London"}, ["BEF", "British 11 HQ", "Allied 15 HQ"], "allies"
    )
    assert formable(game) == {"Allied 15 HQ"}


@rule("7.3", "10.6")
def test_the_second_corps_must_be_in_supply_too():
    game = organize(
        {FOOT: "Berlin", "Italian Corps": "Berlin", "British Corps": ["2133", "2131"]}, ["Panzer Army Africa"]
    )
    assert (supplied(game, "German Corps 1"), supplied(game, "Italian Corps 1")) == (True, False)
    assert formable(game) == set()


@rule("10.7")
def test_an_army_breaks_down_into_the_corps_of_the_chart():
    game = play(organize({PANZER_ARMY: "Berlin"}, [FOOT, TANKS, TANKS]), "break down")
    shed = after(game, "one step")
    assert (where(shed, PANZER_ARMY), where(shed, "German Panzer Corps 1")) == ("2132*", "2132")
    assert stack(play(game, "all"), "Berlin") == ["German Corps 1", "German Panzer Corps 1", "German Panzer Corps 2"]
    assert where(game, PANZER_ARMY) == 26 + 4


@rule("10.7")
@pytest.mark.parametrize(
    ("unit", "pool", "may"),
    [(HQ, [FOOT], True), (HQ, [TANKS] * 3, False), (FORT, [FOOT] * 2, False), (PANZER_ARMY, [FOOT] * 3, False)],
)
def test_a_breakdown_needs_the_right_corps_in_the_force_pool(unit, pool, may):
    assert ("break down" in offered(organize({unit: "Berlin"}, pool), "option")) == may


@rule("10.7", "17.2")
@pytest.mark.parametrize(
    ("minor", "army", "city", "may"),
    [("Bulgaria", "Bulgarian Army", "Sofia", True), ("Belgium", "Belgian Army", "Antwerp", False)],
)
def test_only_two_minors_armies_break_down_into_their_patrons_corps(minor, army, city, may):
    game = play(organize({army: city}, [FOOT] * 2, minors={minor: {"patron": "Germany"}}), "break down")
    assert ("all" in offered(game, "option")) == may


@rule("10.7")
@pytest.mark.parametrize(("corps", "may"), [("Canadian Tank Corps", True), ("British Tank Corps", False)])
def test_the_canadian_army_breaks_down_into_canadians(corps, may):
    assert ("break down" in offered(organize({"Canadian Army": "London"}, [corps], "allies"), "option")) == may


@rule("10.8", "10.8.1", "18.4")
def test_a_fort_is_bought_for_a_friendly_city_or_a_hex_with_its_own_unit():
    units = {FOOT: "2523", "Italian Corps": "2524", "German Fort 2": "Essen"}
    game = play(organize(units, [FORT]), "build fort")
    assert {"2523", number("Berlin"), number("Warsaw")} <= offered(game)
    assert not offered(game) & {"2524", number("Essen"), number("Kiev")}
    assert (where(play(game, "2523"), FORT), nation(game, "Germany").treasury) == ("2523", 50)


@rule("10.6", "18.3", "18.4")
def test_a_static_corps_and_another_make_a_fort():
    game = play(organize({FOOT: ["2523", back("2523")]}, [FORT]), FORT, "German Corps 1")
    assert (stack(game, "2523"), nation(game, "Germany").treasury) == ([FORT], 100)


@rule("23.9")
def test_a_fort_under_construction_counts_for_nothing_until_the_next_turn():
    game = organize({FOOT: "2523", "Soviet Corps": "2522"}, [FORT], options=["fort construction"])
    assert where(play(game, "build fort", "2523"), FORT) == "2523*"
    play(wait(game, "attack", "soviet"), "2523", dice=[1])
    assert strengths(game)[1] == {"units": 1}
    assert where(wait(game, "organization", "axis"), FORT) == "2523"


@rule("23.9")
def test_a_fort_is_not_finished_under_a_unit_that_has_become_its_enemy():
    units = {FORT: back("2523"), "Soviet Corps": "2523", FOOT: "Berlin"}
    assert where(east(units, "organization", options=["fort construction"]), FORT) not in ("2523", "2523*")


@rule("10.8.2", "18.3")
def test_one_corps_a_turn_and_a_hex_becomes_static():
    game = play(organize({FOOT: ["Berlin", "Essen", "Munich", back("Munich")], "Italian Corps": "Rome"}), "dig in")
    assert offered(game, "unit") == {"German Corps 1", "German Corps 2"}
    assert where(play(game, "German Corps 1"), "German Corps 1") == "2132*"
    assert "dig in" not in offered(game, "option")


@rule("10.9", "18.1")
@pytest.mark.parametrize(("beside", "die", "rises"), [(0, 6, True), (0, 7, False), (2, 2, True), (2, 3, False)])
def test_one_attempt_at_partisans_costs_five_and_success_fifteen_more(beside, die, rises):
    units = {"Soviet Corps": "Moscow", FOOT: ["2523"] * beside}
    game = play(organize(units, ["Soviet Partisan"] * 2, "allies"), "partisans", "2522", dice=[die])
    assert (bool(stack(game, "2522")), nation(game, "USSR").treasury) == (rises, 80 if rises else 95)
    assert "partisans" not in offered(game, "option")


@rule("18.1")
def test_soviet_partisans_rise_in_the_ussr_proper_and_one_to_a_hex():
    units = {"Soviet Partisan": "2521", FOOT: "2422", "Soviet Army": ["2520"] * 2}
    sites = offered(play(organize(units, ["Soviet Partisan"], "allies", annexed=["Eastern Poland"]), "partisans"))
    assert sites & {"2520", "2521", "2522", "2523", "2422"} == {"2520", "2522"}


@rule("18.2")
def test_western_partisans_rise_in_conquered_allies_but_not_in_a_neutral_vichy():
    fallen = {"France": {"patron": "United Kingdom", "conqueror": "Germany"}, "Vichy": {"leaning": "G1"}}
    game = organize({"British Corps": "London"}, ["British Partisan"], "allies", minors=fallen, powers={"France": None})
    cities = {number(city) for city in ("Paris", "Warsaw", "Marseille", "Berlin", "Bristol", "Antwerp")}
    assert offered(play(game, "partisans")) & cities == {number("Paris"), number("Warsaw")}


@rule("18.2")
@pytest.mark.parametrize("occupied", [False, True])
def test_partisans_are_not_offered_where_no_hex_is_free_for_them(occupied):
    board, names = ruleset().board, ruleset().names
    hexes = [names.places[hex_] for hex_ in range(NUM_HEXES) if areas("Luxembourg") >> board.hexes[hex_].area & 1]
    fallen = {"Luxembourg": {"patron": "United Kingdom", "conqueror": "Germany"}, "Poland": {"patron": "Germany"}}
    units = {"British Corps": "London", FOOT: hexes * occupied}
    assert (
        "partisans" in offered(organize(units, ["British Partisan"], "allies", minors=fallen), "option")
    ) != occupied


@rule("10.10", "10.8.1")
@pytest.mark.parametrize(
    ("unit", "place", "fate"),
    [("German Corps 1", back("Kiel"), "pool"), (ARMY, "Kiel", 29), (FORT, "Kiel", 28), ("German Fleet 1", "Kiel", 32)],
)
def test_a_unit_that_is_given_up_goes_where_a_lost_one_would(unit, place, fate):
    assert where(play(organize({unit: place, "Italian Corps": "Rome"}), "disband", unit), unit) == fate
