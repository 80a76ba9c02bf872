"""The Allies' emergencies, Lend-Lease and Russia's Border Defense."""

import pytest

from positions import THREE, offered, pick, where
from reckonings import PAST, announced, asked, holding, reckoning

WEST = {"France": "western", "Belgium-Holland": "western", "Poland": "western", "Italy": "axis"}
WAITING = [
    ("hour", "Britain tanks", "aside", {"group": "their finest hour"}),
    ("Paris", "France tanks", "aside", {"group": "paris threatened"}),
    ("Russia", "Russia tanks", "aside", {"group": "emergency mobilization"}),
]
INFLUENCE = "influence neighbour"


def alarm(faction, *places, countries=WEST, **displays):
    invaders = [("invader", "Germany foot", place) for place in places]
    return reckoning(faction, *invaders, *WAITING, countries=countries, displays={"occurred": []} | displays)


@pytest.mark.rule("16.3", "16.3.3", "16.3.4")
@pytest.mark.parametrize(
    ("place", "hour", "paris"),
    [
        ("Warsaw", "aside", "aside"),
        ("Tobruk", "aside", "aside"),
        ("Antwerp", "delay", "delay"),
        ("Lille", "delay", "delay"),
        ("London", "delay", "delay"),
        ("Cairo", "delay", "aside"),
        ("Tunis", "aside", "delay"),
        ("Rome", "aside", "delay"),
    ],
)
def test_where_an_axis_unit_alarms_the_west(place, hour, paris):
    assert where(alarm("western", place), "hour", "Paris") == [hour, paris]


@pytest.mark.rule("16.3", "16.3.3", "16.3.4", "16.5", "16.5.3")
def test_total_war_sets_off_each_emergency_once():
    assert announced(alarm("western", war="total war")) == ["16.3.3", "16.3.4"]
    assert announced(alarm("soviet", war="total war")) == ["16.5.3"]
    assert [announced(alarm(faction, war="total war", occurred=PAST)) for faction in ("western", "soviet")] == [[], []]


@pytest.mark.rule("16.3.4", "16.5.3")
@pytest.mark.parametrize(("faction", "box"), [("western", "france"), ("soviet", "russia")])
def test_the_axis_gains_influence_only_if_the_country_is_at_war(faction, box):
    game = alarm(faction, war="total war")
    assert game.to_move == "axis" and {"Sweden", "Turkey"} <= asked(game, INFLUENCE, "country")
    assert not asked(alarm(faction, war="total war", postures={box: "armistice"}), INFLUENCE, "country")


@pytest.mark.rule("16.5.3")
@pytest.mark.parametrize(("place", "waits"), [("Warsaw", "aside"), ("Minsk", "delay"), ("Riga", "delay")])
def test_where_an_axis_unit_alarms_russia(place, waits):
    assert where(alarm("soviet", place, countries=WEST | {"Baltic States": "axis"}), "Russia") == waits


@pytest.mark.rule("16.5.3")
@pytest.mark.parametrize(("played", "waits"), [([], "aside"), (["4d"], "delay")])
def test_wartime_mobilization_sets_it_off_too(played, waits):
    game = alarm("soviet", cards={"soviet": {"4d": {"name": "Wartime Mobilization"}}}, played={"soviet": played})
    assert where(game, "Russia") == waits


@pytest.mark.rule("16.3.5", "14.37.3")
@pytest.mark.parametrize("start", ["aside", "strategic warfare"])
@pytest.mark.parametrize(
    ("held", "end"), [(("London", "Oslo", "Paris"), "strategic warfare"), (("Oslo", "Paris"), "aside")]
)
def test_reduced_us_impact_lasts_while_the_axis_holds_all_three_hexes(start, held, end):
    units = [("marker", "reduced-us-impact", start), *holding("Germany foot", *held)]
    assert (
        where(reckoning("western", *units, countries={"France": "western", "Denmark-Norway": "western"}), "marker")
        == end
    )


def lend_lease(faction, box, **displays):
    table = [{"replacements": {"selected": {"infantry": 1}}}] * 6
    units = [
        ("aid", "lend-lease", f"{box} events"),
        ("French", "France foot", "pool"),
        ("Russian", "Russia foot", "pool"),
    ]
    displays |= {"cards": {"tables": {"lend-lease": table}}}
    return reckoning(faction, *units, countries={"France": "western"}, displays=displays)


@pytest.mark.rule("16.3.7", "14.17")
@pytest.mark.parametrize("box", ["western", "soviet"])
@pytest.mark.parametrize(("choice", "place"), [("delay", "delay"), ("remove", "removed")])
def test_the_west_may_withdraw_lend_lease(box, choice, place):
    game = lend_lease("western", box)
    pick(game, choice)
    assert (where(game, "aid"), game.view().phasing) == (place, "soviet")


@pytest.mark.rule("16.3.7", "16.5.6")
@pytest.mark.parametrize(("faction", "unit", "city"), [("western", "French", "w3516"), ("soviet", "Russian", "e3906")])
def test_lend_lease_gives_french_or_russian_steps(faction, unit, city):
    game = lend_lease(faction, faction)
    pick(game, *["done"] * (faction == "western"), "accept")
    assert offered(game, "unit") == {unit}
    pick(game, unit, city)
    assert where(game, unit) == city


@pytest.mark.rule("16.3.7", "16.5.6")
@pytest.mark.parametrize(
    ("faction", "box", "displays"),
    [
        ("western", "soviet", {}),
        ("western", "western", {"vichy": True}),
        ("western", "western", {"postures": {"france": "negotiation"}}),
        ("soviet", "western", {}),
        ("soviet", "soviet", {"postures": {"russia": "pact"}}),
    ],
)
def test_lend_lease_needs_the_marker_and_a_country_at_war(faction, box, displays):
    game = lend_lease(faction, box, **displays)
    pick(game, *["done"] * (faction == "western"))
    assert not asked(game, "draw on lend lease")


POLISH_BORDER = ("e3404", "e3504", "e3605", "e3704", "e3804")
GUARD, POST = "pick border guard", "post border guard"


def border(regions, *units, posture="pact", **more):
    return reckoning(
        "soviet", *units, ceded=dict.fromkeys(regions, "Russia"), displays={"postures": {"russia": posture}}, **more
    )


@pytest.mark.rule("16.5.4")
def test_example_an_hq_on_the_polish_border_gives_bessarabia_its_fourth_step():
    game = border(
        ["Bessarabia", "Eastern Poland"],
        *holding("Russia army", *POLISH_BORDER[:-1], "e3008"),
        ("foot", "Russia foot", "e3108"),
        ("HQ", "Russia hq", "e3804", THREE),
        *[(name, "Russia foot", "pool") for name in "abc"],
    )
    assert (game.to_move, asked(game, GUARD, "unit")) == ("axis", {"HQ", "a"})
    pick(game, "HQ", "a")
    assert asked(game, POST, "hex") == {"e3008", "e3108", "e3208", "e3306", "e3307"}
    pick(game, "e3208")
    assert game.is_over and where(game, "HQ", "a", "b", "c") == ["delay", "e3208", "e3804", "e3804"]


@pytest.mark.rule("16.5.4")
@pytest.mark.parametrize(
    ("region", "hexes"),
    [
        ("Eastern Poland", set(POLISH_BORDER)),
        ("Northern Baltics", {"e3904", "e4004"}),
        ("Baltic States", {"e3904", "e4003", "e4004"}),
        ("Finnish Frontier", {"e4607", "e4707", "e4808", "e5107"}),
    ],
)
def test_where_steps_are_needed_and_a_shortage_costs_nothing_more(region, hexes):
    game = border([region], ("army", "Russia army", "Moscow"), ("fort", "Russia fort", "Leningrad"))
    assert asked(game, POST, "hex") == hexes
    pick(game, min(hexes))
    assert game.is_over and where(game, "army") == min(hexes)


@pytest.mark.rule("16.5.4")
def test_no_more_steps_move_than_are_needed():
    three = [*holding("Russia army", "e3008"), ("foot", "Russia foot", "e3108")]
    assert border(["Bessarabia"], *three, ("army", "Russia army", "Moscow")).is_over


@pytest.mark.rule("16.5.4")
def test_the_soviet_faction_chooses_the_order_of_the_regions():
    game = border(["Bessarabia", "Finnish Frontier"], ("foot", "Russia foot", "Moscow"), posture="rapallo")
    assert (game.to_move, offered(game, "country")) == ("soviet", {"Bessarabia", "Finnish Frontier"})
    pick(game, "Finnish Frontier", "e5107")
    assert game.is_over


@pytest.mark.rule("16.5.4")
def test_no_border_defense_is_needed_at_war_or_in_an_invaded_region():
    foot = ("foot", "Russia foot", "Moscow")
    assert announced(border(["Bessarabia"], foot, posture="war")) == []
    assert announced(border(["Bessarabia"], foot, ("invader", "Germany foot", "e3008"))) == []
    assert announced(border(["Bessarabia"], foot, posture="entente")) == ["16.5.4"]


def test_a_feature_shows_the_steps_that_a_post_would_lack_without_the_unit():
    units = ("army", "Russia army", "e3704"), ("foot", "Russia foot", "e3804"), *holding("Russia army", "e3605")
    game = border(["Eastern Poland"], *units, segment="operational movement")
    view = game.view()
    assert view.subject == "army"
    column = view.features().features[:, view.feature_names.index("mans_border")]
    rows = {
        each.hex or each.option: row for each, row in zip(map(view.action, view.legal_actions()), column, strict=True)
    }
    assert [rows[each] for each in ("stay", "e3804", "e3605", "e3705")] == [2 / 2, 1 / 2, 0, 0]
