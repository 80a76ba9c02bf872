"""The Seasonal Victory Phase (0)."""

import pytest

from worlds import due, eve, next_turn, world

ALLIED_HEXES = [
    "e2825", "e2912", "e3021", "e3315", "e3512", "e3609", "e3618", "e3906", "e4312", "e4608",
    "w3916", "w4115", "w4216", "w4514", "e1213",
]  # fmt: skip
GERMAN_HEXES = ["w3322", "w3624", "w3626", "w3720", "w3922", "e3902", "w3825"]
OWNERS_OF_TEN = ("France", "Turkey", "Italy", "Spain", "Rumania", "Hungary", "Austria", "Czechoslovakia", "Sweden")
WINTER, SPRING = "Jan-Feb 1942", "Mar-Apr 1942"
VE_DAY = due("ve-day", SPRING)


def holding(kind, hexes):
    return [(f"{kind} {hex_}", kind, hex_) for hex_ in hexes]


def checked(*units, **scenario):
    return next_turn(eve(WINTER, *units, victory={"track": True}, **scenario))


def marker(game):
    return game.view().vp_track.side, game.view().vp_track.box


@pytest.mark.rule("0.1.1", "14.3", "14.20")
def test_the_strategic_value_counts_hexes_and_markers_of_both_sides():
    markers = [(name, "allied-collapse", "strategic warfare") for name in "AB"]
    markers.append(("C", "military-takeover", "strategic warfare"))
    game = world(*holding("ger", ALLIED_HEXES[:4]), *holding("rus", GERMAN_HEXES[:2]), *markers)
    assert game.view().strategic_value == 4 + 2 - (2 + 1)


@pytest.mark.rule("0.1.1")
@pytest.mark.parametrize(("posture", "value"), [("appeasement", 0), ("war", -1)])
def test_example_metz_does_not_count_under_a_policy(posture, value):
    game = world(countries={"France": "western"}, displays={"postures": {"france": posture}})
    assert game.view().strategic_value == value


@pytest.mark.rule("0.1.1", "14.9")
@pytest.mark.parametrize(("posture", "value"), [("cordon", 0), ("war", -1)])
def test_example_republican_madrid_counts_by_the_posture_of_its_patrons_minors(posture, value):
    displays = {"civil_war": "Spain", "republican_support": "soviet", "postures": {"soviet minors": posture}}
    assert world(("S", "civil-war-stronghold", "w2710"), displays=displays).view().strategic_value == value


@pytest.mark.rule("0.1", "0.1.2")
def test_example_oslo_and_antwerp_against_metz_leave_the_marker_unflipped():
    conquered = {"Denmark-Norway": "western", "Belgium-Holland": "western"}
    assert marker(checked(conquered=conquered, countries={"France": "western"})) == ("allied crusade", 0)


@pytest.mark.rule("0.1.2")
def test_example_oslo_antwerp_and_paris_turn_the_tide():
    conquered = {"Denmark-Norway": "western", "Belgium-Holland": "western"}
    lands = {"dependents": {"Occupied France": "Germany"}, "ceded": {"Alsace-Lorraine": "Germany"}}
    assert marker(checked(conquered=conquered, displays={"vichy": True}, **lands)) == ("axis tide", 1)


@pytest.mark.rule("0.1.2")
def test_a_value_of_nothing_is_allied_crusade_one():
    assert marker(checked()) == ("allied crusade", 1)


@pytest.mark.rule("0", "0.1")
@pytest.mark.parametrize(("turn", "following", "box"), [(WINTER, SPRING, 0), (SPRING, "Apr-May 1942", 1)])
def test_the_marker_moves_only_in_a_seasonal_turn(turn, following, box):
    game = next_turn(eve(turn, due("allied-collapse", following)))
    assert marker(game) == ("allied crusade", box)


@pytest.mark.rule("0.2")
@pytest.mark.parametrize(("hexes", "war", "over"), [(15, "total war", True), (14, "total war", False),
                                                    (15, "limited war", False)])  # fmt: skip
def test_the_axis_dominates_europe_only_in_total_war(hexes, war, over):
    game = checked(*holding("ger", ALLIED_HEXES[:hexes]), displays={"war": war})
    assert (game.is_over, game.score > 0) == (over, True)


@pytest.mark.rule("0.1.2", "0.2", "14.25")
def test_no_retreat_holds_back_the_axis_tide():
    game = checked(*holding("ger", ALLIED_HEXES), displays={"no_retreat": 2})
    assert (marker(game), game.is_over) == (("axis tide", 2), False)


@pytest.mark.rule("0.2")
@pytest.mark.parametrize(("hexes", "value", "box", "over"), [(7, -17, 5, True), (6, -16, 4, False)])
def test_the_allies_dominate_europe_at_minus_17_whatever_no_retreat_is_worth(hexes, value, box, over):
    countries = dict.fromkeys(OWNERS_OF_TEN, "western")
    game = checked(*holding("rus", GERMAN_HEXES[:hexes]), countries=countries, displays={"no_retreat": 4})
    assert (game.view().strategic_value, marker(game)) == (value, ("allied crusade", box))
    assert (game.is_over, game.score < 0) == (over, over)


@pytest.mark.rule("0.2")
@pytest.mark.parametrize(("hexes", "war", "over"), [(4, "limited war", True), (3, "limited war", False),
                                                    (4, "total war", False)])  # fmt: skip
def test_germany_surrenders_at_allied_crusade_two_in_limited_war(hexes, war, over):
    game = checked(*holding("rus", GERMAN_HEXES[:hexes]), displays={"war": war})
    assert (game.is_over, game.score < 0) == (over, True)


@pytest.mark.rule("0.2")
@pytest.mark.parametrize(("hexes", "over"), [(0, False), (2, False), (3, True)])
def test_germany_does_not_surrender_to_diplomacy_alone(hexes, over):
    countries = dict.fromkeys(("France", "Spain", "Sweden", "Turkey"), "western")
    game = checked(*holding("rus", GERMAN_HEXES[:hexes]), countries=countries, displays={"war": "limited war"})
    assert (marker(game), game.is_over) == (("allied crusade", 2), over)


@pytest.mark.rule("0.3", "14.38")
@pytest.mark.parametrize(("no_retreat", "axis_wins"), [(1, False), (2, True)])
def test_on_ve_day_a_tie_goes_to_the_axis(no_retreat, axis_wins):
    game = checked(VE_DAY, *holding("rus", GERMAN_HEXES[:4]), displays={"no_retreat": no_retreat, "ss_europa": 3})
    assert (game.is_over, game.score > 0) == (True, axis_wins)


@pytest.mark.rule("0.3")
@pytest.mark.parametrize(("held", "box"), [("w3720", 1), ("w3825", 2)])
def test_example_pro_western_neutrals_count_only_once_berlin_falls(held, box):
    influence = dict.fromkeys(("Spain", "Sweden", "Turkey"), "western")
    game = checked(VE_DAY, *holding("rus", [held]), displays={"influence": influence})
    assert marker(game) == ("allied crusade", box)


@pytest.mark.rule("0.3")
def test_pro_axis_neutrals_count_while_berlin_stands():
    game = checked(VE_DAY, displays={"influence": dict.fromkeys(("Greece", "Iraq", "Denmark-Norway"), "axis")})
    assert marker(game) == ("axis tide", 1)


@pytest.mark.rule("0.1", "0.2", "0.3")
def test_a_campaign_cut_short_ends_with_the_final_check():
    countries = dict.fromkeys(OWNERS_OF_TEN, "western")
    stated = {"countries": countries, "displays": {"no_retreat": 4}, "last_turn": WINTER}
    game = next_turn(eve(WINTER, *holding("rus", GERMAN_HEXES), victory={"track": True, "par": -1}, **stated))
    assert (game.is_over, game.score < 0) == (True, True)


def test_a_campaign_with_objectives_outlasts_ve_day():
    assert not next_turn(eve(WINTER, VE_DAY)).is_over
