"""Delay DRMs (7.1), and markers that leave the Turn Track (7.2, 14)."""

import pytest

from positions import befall, offered, pick, play, where
from tkenv.games.totaler_krieg.politics.lands import create_country
from worlds import PEACE, army, arrival, due, europe, eve, next_turn, support

NOW, NEXT = "Jan-Feb 1942", "Mar-Apr 1942"
BOXED = "strategic warfare"
THREE_HEXES = [(hex_, "ger", hex_) for hex_ in ("e3906", "e3609", "e3512")]
DELAYED = {
    "german": support("Germany", "air", stripe=True),
    "british air": support("Britain", "air", stripe=True),
    "british": army("Britain", stripe=True),
    "russian": army("Russia", stripe=True),
    "fleet": support("Britain", "surface fleet", stripe=True),
    "u-boat": support("Germany", "sub fleet"),
    "heinkel": support("Germany", "bomber"),
    "lancaster": support("Britain", "bomber"),
}
COMMONWEALTH = {"western": {"23": {"name": "Commonwealth Support", "war": "total war"}}}


def arrives(kind, *units, dice=(), turn=NOW, following=NEXT, **scenario):
    return next_turn(eve(turn, due(kind, following), *units, **scenario), *dice)


def modifier(unit, boxed, *units, **displays):
    """The Delay DRM that a roll of 5 meets."""
    markers = [(kind, kind, BOXED) for kind in boxed]
    stated = {"counters": DELAYED, "displays": displays, "convoys": {"western": ["North Atlantic", "North Sea"]}}
    game = next_turn(eve(NOW, ("U", unit, "delay"), *markers, *units, **stated), 5)
    turns = game._rules.names.turns
    return turns.index(arrival(game, "U")) - turns.index(NOW) - 5


@pytest.mark.rule("7.1", "14.37", "14.37.1", "14.40")
def test_example_a_german_air_unit_is_delayed_three_turns():
    units = [("U", "german", "delay"), ("P", "axis-war-production", BOXED), *THREE_HEXES]
    game = next_turn(eve("Sept-Oct 1943", *units, counters=DELAYED, displays={"uscl": 1}), 4)
    assert arrival(game, "U") == "Mar-Apr 1944"


@pytest.mark.rule("7.1")
def test_example_a_british_fleet_is_sunk_for_eight_turns():
    game = next_turn(eve("Mar-Apr 1944", ("U", "fleet", "naval delay"), counters=DELAYED, displays={"uscl": 3}), 6, 5)
    assert arrival(game, "U") == "Jan-Feb 1945"


@pytest.mark.rule("7.1")
def test_example_a_russian_unit_has_only_the_soviet_modifiers():
    assert modifier("russian", ["axis-war-production", "type-xxi", "soviet-war-production"], uscl=2) == -1


@pytest.mark.rule("7.1", "14.16", "14.19", "14.35", "14.36", "14.37.3", "14.37.5")
@pytest.mark.parametrize(
    ("unit", "boxed", "displays", "drm"),
    [
        ("british air", "jet-fighters", {}, 1),
        ("british", "jet-fighters", {}, 0),
        ("british air", "jet-fighters", {"postures": {"britain": "armistice"}}, 0),
        ("german", "materiel-shortages", {}, 1),
        ("british", "type-xxi", {}, 1),
        ("british", "type-xxi", {"postures": {"britain": "appeasement"}}, 0),
        ("russian", "ural-bomber", {}, 1),
        ("russian", "ural-bomber", {"postures": {"russia": "pact"}}, 0),
        ("british", "us-victory-program", {}, 1),
        ("british", "u-boat", {}, 1),
        ("russian", "heinkel", {}, 1),
        ("british", "heinkel", {}, 0),
        ("german", "lancaster", {}, 1),
        ("german", "reduced-us-impact", {"uscl": 1}, 0),
        ("german", "reduced-us-impact", {}, 0),
    ],
)
def test_the_strategic_warfare_box_modifies_delays(unit, boxed, displays, drm):
    assert modifier(unit, [boxed], **displays) == drm


@pytest.mark.rule("14.15", "14.37.3")
@pytest.mark.parametrize(
    ("base", "more", "posture", "drm"),
    [
        ("w3916", [], "war", 1),
        ("w2208", [], "war", 0),
        ("w3916", [], "armistice", 0),
        ("w3916", ["reduced-us-impact"], "war", 0),
    ],
)
def test_intensive_bombing_needs_a_us_air_base_in_range(base, more, posture, drm):
    units = [("GI", "us", base)]
    assert modifier("german", ["intensive-bombing", *more], *units, postures={"united states": posture}) == drm


@pytest.mark.rule(
    "7.2", "14.2", "14.3", "14.4", "14.11", "14.15", "14.16", "14.21", "14.33", "14.35", "14.36", "14.37.5", "14.39",
    "14.40",
)  # fmt: skip
def test_each_marker_goes_to_its_box():
    boxed = (
        "allied-collapse", "anti-comintern-crusade", "intensive-bombing", "jet-fighters", "type-xxi", "ural-bomber",
        "soviet-minor-country-production", "us-victory-program", "italian-war-economy", "axis-war-production",
    )  # fmt: skip
    places = dict.fromkeys(boxed, BOXED) | {"airmobile-doctrine": "pool", "surface-raiders": "pool"}
    places["enforced-peace"] = "removed"
    game = next_turn(eve(NOW, *(due(kind, NEXT, kind) for kind in places), countries={"Italy": "axis"}))
    assert where(game, *places) == list(places.values())


@pytest.mark.rule("14.21")
def test_a_production_marker_keeps_its_stronger_side():
    game = next_turn(eve(NOW, due("axis-minor-country-production", NEXT, flipped=True)))
    assert (where(game, "M"), game._state.counters[game._rules.names.counter("M")].face) == (BOXED, 1)


@pytest.mark.rule("14.7")
def test_a_delayed_demand_swallows_a_country_in_pre_war():
    game = arrives("ceded-austria", ("A", "army", "w3325"), mix={"army": army("Austria")},
                   countries={"Austria": "western"}, displays={"war": "pre war", "postures": PEACE})  # fmt: skip
    assert (game.view().ceded_lands(), where(game, "A")) == ({"Austria": "Germany"}, "removed")


@pytest.mark.rule("14.7")
def test_a_delayed_demand_interns_the_allied_units_in_a_region():
    game = arrives("ceded-denmark", ("A", "army", "w4224"), mix={"army": army("Denmark-Norway")},
                   countries={"Denmark-Norway": "western"}, displays={"war": "pre war", "postures": PEACE})  # fmt: skip
    assert game.view().ceded_lands() == {"Denmark": "Germany"}
    assert where(game, "A") != "w4224"


@pytest.mark.rule("14.7")
def test_in_wartime_a_delayed_demand_is_only_a_claim():
    view = arrives("ceded-austria", displays={"war": "limited war"}).view()
    assert (view.ceded_lands(), view.claims("axis")) == ({}, ["Austria"])


@pytest.mark.rule("14.17")
@pytest.mark.parametrize("faction", ["western", "soviet"])
def test_the_west_directs_lend_lease(faction):
    game = arrives("lend-lease")
    assert game.to_move == "western"
    play(game, faction)
    assert where(game, "M") == f"{faction} events"


@pytest.mark.rule("14.19")
def test_the_axis_orders_materiel_shortages_and_the_rise_of_the_uscl():
    game = arrives("materiel-shortages", due("increase-uscl", NEXT, "USCL"))
    assert (game.to_move, offered(game, "option"), game.view().uscl) == ("axis", {"first", "second"}, 0)
    play(game, "first")
    assert (where(game, "M"), game.view().uscl) == (BOXED, 1)


@pytest.mark.rule("14.25")
@pytest.mark.parametrize(("hexes", "box"), [(THREE_HEXES, 1), ([], 0)])
def test_no_retreat_joins_the_axis_tide_or_takes_the_zero_box(hexes, box):
    assert arrives("no-retreat", *hexes).view().vp_track.no_retreat == box


@pytest.mark.rule("14.32")
def test_ss_europa_replaces_minor_country_production():
    game = arrives("ss-europa", ("P", "axis-minor-country-production", BOXED), *THREE_HEXES)
    assert (game.view().vp_track.ss_europa, where(game, "P")) == (1, "removed")


def pacific_crisis(die, turn="Apr-May 1938", following="May-June 1938", **displays):
    stated = {"war": "pre war", "postures": PEACE} | displays
    return arrives("pacific-limited-war", dice=[die], turn=turn, following=following, displays=stated)


@pytest.mark.rule("14.26", "14.26.1")
def test_example_peace_continues_for_two_seasons():
    assert arrival(pacific_crisis(4), "M") == "Nov-Dec 1938"


@pytest.mark.rule("14.26.1", "13.8.7")
@pytest.mark.parametrize(("die", "faction"), [(2, "western"), (5, "soviet")])
def test_japan_starts_a_limited_war(die, faction):
    game = pacific_crisis(die)
    assert (game.view().pacific_war(faction), where(game, "M")) == ("limited war", "pacific")


@pytest.mark.rule("14.26.1")
def test_the_west_may_give_up_commonwealth_support_instead():
    game = pacific_crisis(1, cards=COMMONWEALTH)
    play(game, "remove")
    assert (game.view().pacific_war("western"), game.view().card("western 23").pile) == ("pre war", "removed")


@pytest.mark.rule("14.26.1")
def test_the_pacific_peace_ends_by_winter_1939():
    assert arrival(pacific_crisis(3, "July-Aug 1939", "Aug-Sept 1939"), "M") == "Nov-Dec 1939"
    game = pacific_crisis(3, "Sept-Oct 1939", "Nov-Dec 1939")
    assert game.to_move == "axis"
    play(game, "soviet")
    assert game.view().pacific_war("soviet") == "limited war"


@pytest.mark.rule("14.26.1", "13.8.7")
@pytest.mark.parametrize(
    ("at_total_war", "soviet", "marker"), [("western", "limited war", "pacific"), ("soviet", "total war", "removed")]
)
def test_japan_may_fight_a_limited_war_beside_a_total_one(at_total_war, soviet, marker):
    game = pacific_crisis(5, war="total war", postures={}, pacific={at_total_war: "total war"})
    assert (game.view().pacific_war("soviet"), where(game, "M")) == (soviet, marker)


def japan_strikes(die):
    return arrives("pacific-total-war", dice=[die], turn="July-Aug 1941", following="Aug-Sept 1941")


@pytest.mark.rule("14.26.2", "14.37.4")
def test_example_total_war_with_britain_brings_in_the_us_two_seasons_later():
    game = japan_strikes(3)
    assert (game.view().pacific_war("western"), arrival(game, "US Entry")) == ("total war", "Mar-Apr 1942")


@pytest.mark.rule("14.26.2", "14.37.4")
def test_example_total_war_with_russia_brings_in_the_us_one_season_later():
    game = japan_strikes(4)
    assert (game.view().pacific_war("soviet"), arrival(game, "US Entry")) == ("total war", "Nov-Dec 1941")


@pytest.mark.rule("14.37.4")
@pytest.mark.parametrize("posture", ["isolationism", "armistice"])
def test_us_entry_ends_any_policy_or_truce(posture):
    game = arrives("us-entry", displays={"postures": {"united states": posture}})
    assert (game.view().postures["united states"], where(game, "M")) == ("war", "removed")


@pytest.mark.rule("14.37.2")
def test_example_the_uscl_rises_once_a_year():
    game = arrives("increase-uscl", turn="Jan-Feb 1943", following="Mar-Apr 1943", displays={"uscl": 1})
    assert (game.view().uscl, arrival(game, "M")) == (2, "Mar-Apr 1944")


@pytest.mark.rule("14.37.2")
def test_the_uscl_stops_at_four():
    assert arrives("increase-uscl", displays={"uscl": 4}).view().uscl == 4


@pytest.mark.rule("14.30")
def test_germany_annexes_a_neighbour_other_than_france_or_italy():
    countries = {"Czechoslovakia": "axis", "Italy": "axis", "France": "axis", "Bulgaria": "axis"}
    game = arrives("reich-annex", mix={"army": army("Czechoslovakia")}, countries=countries,
                   conquered={"Poland": "western"}, ceded={"Austria": "Germany"})  # fmt: skip
    assert offered(game, "country") == {"Czechoslovakia", "Poland"}
    pick(game, "Czechoslovakia")
    assert (game.view().nation("Czechoslovakia").name, where(game, "army", "M")) == ("Germany", ["removed", "w3524"])


@pytest.mark.rule("14.30", "13.2.1")
def test_an_annexed_denmark_is_part_of_germany_and_no_dependent():
    game = eve(NOW, due("reich-annex", NEXT), countries={"Czechoslovakia": "axis"})
    inside = europe(game)
    denmark = inside.find("Denmark")
    create_country(inside, denmark)
    befall(game, "activate", "axis", "Denmark")
    pick(next_turn(game), "Denmark")
    assert denmark in inside.lands(inside.find("Germany"))


@pytest.mark.rule("14.29")
def test_the_red_army_clears_its_hex():
    red = support("Russia", "marker", marker="red army", site={"hexes": ["e3902"]})
    game = arrives("red", ("Victim", "ger", "e3902"), counters={"red": red})
    assert where(game, "M", "Victim") == ["e3902", "pool"]
