"""Overruns (3.2)."""

import pytest

from positions import FLIPPED, TWO, counter, field, move, moves, pick, position, where

pytestmark = pytest.mark.rule("3.2")

PANZER = ("panzer", "german-panzer-army", "e3604")  # 5-4-4
VICTIM = ("victim", "russian-infantry", "e3606")


def flanders(*more):
    return position(
        ("1P", "german-panzer-army", "Antwerp"),
        ("2P", "german-panzer-army", "Antwerp"),
        ("rear", "german-infantry", "Antwerp"),
        ("3P", "german-panzer-army", "w3619"),
        ("van", "german-infantry", "w3619"),
        ("1st", "british-infantry", "Lille", TWO),
        ("tanks", "british-armor", "Amiens"),
        ("BEF", "british-bef", "Verdun"),
        *more,
        countries={"Germany": "axis", "Britain": "western", "France": "western"},
        conquered={"Belgium-Holland": "western"},
        convoys={"western": ["North Sea", "North Atlantic"]},
    )


def test_example_none_of_the_british_can_be_overrun_at_first():
    game = flanders()
    assert "w3717" in moves(game, "1P") and not {"w3618", "w3617"} & moves(game, "1P").keys()
    assert "w3519" in moves(game, "3P") and "w3518" not in moves(game, "3P")


def test_example_infantry_opens_the_way_for_two_overruns():
    game = flanders()
    move(game, "van", "Calais")
    move(game, "1P", "Amiens")
    assert moves(game, "1P") == {}
    move(game, "rear", "Reims")
    move(game, "2P", "Verdun")
    assert where(game, "1P", "2P", "tanks", "BEF") == ["w3617", "w3518", "delay", "pool"]


def test_example_a_british_hq_in_paris_prevents_them():
    game = flanders(("HQ", "british-hq", "Paris"))
    move(game, "van", "Calais")
    assert "w3717" in moves(game, "1P") and "w3617" not in moves(game, "1P")


def test_an_overrun_costs_nothing_extra_and_can_be_repeated():
    game = field(PANZER, VICTIM, ("second", "russian-armor", "e3608"))
    assert moves(game, "panzer")["e3606"] == 2
    pick(game, "e3606", "e3608")
    assert where(game, "panzer", "victim", "second") == ["e3608", "pool", "delay"]


@pytest.mark.parametrize(("kind", "more"), [("german-armor", {}), ("german-infantry", TWO), ("german-hq", {})])
def test_only_armor_of_several_steps_overruns(kind, more):
    reach = moves(field(("unit", kind, "e3604", more), VICTIM), "unit")
    assert "e3605" in reach and "e3606" not in reach


PROTECTED = {
    "two steps": ([("victim", "russian-infantry", "e3606", TWO)], {}),
    "two units": ([VICTIM, ("other", "russian-infantry", "e3606")], {}),
    "fortress": ([("victim", "russian-def", "e3606", FLIPPED)], {}),
    "air": ([VICTIM, ("air", "russian-air", "e3607")], {}),
    "hq": ([VICTIM, ("hq", "russian-hq", "e3608")], {}),
    "mud": ([VICTIM], {"weather": "mud"}),
    "forest": ([VICTIM], {"hexes": {"e3606": {"terrain": "forest"}}}),
    "city": ([VICTIM], {"hexes": {"e3606": {"city": "city"}}}),
    "canal": ([VICTIM], {"hexsides": {"canal": ["e3605 e3606 e3705", "e3505 e3606"]}}),
}


@pytest.mark.parametrize("reason", PROTECTED)
def test_strength_or_any_shift_prevents_an_overrun(reason):
    units, more = PROTECTED[reason]
    reach = moves(field(PANZER, *units, **more), "panzer")
    assert "e3605" in reach and "e3606" not in reach


UNPROTECTED = {
    "detachment": ([("post", "russian-infantry-detachment", "e3606", FLIPPED)], {}),
    "hq out of range": ([("hq", "russian-hq", "e3609")], {}),
    "hq out of supply": ([("hq", "russian-hq", "e3608"), ("block", "german-infantry", "e3612")], {}),
    "storms": ([], {"weather": "storms"}),
    "snow, which also blinds adjacent air": ([("air", "russian-air", "e3607")], {"weather": "snow"}),
}


@pytest.mark.parametrize("case", UNPROTECTED)
def test_what_does_not_prevent_an_overrun(case):
    units, more = UNPROTECTED[case]
    assert moves(field(PANZER, VICTIM, *units, **more), "panzer")["e3606"] == 2


@pytest.mark.rule("10.2")
def test_the_hq_s_supply_is_judged_with_the_panzers_beside_their_victim():
    game = field(
        ("panzer", "german-panzer-army", "e3808"),
        ("victim", "russian-infantry", "e3608"),
        ("hq", "russian-hq", "e3606"),
        hexes={"e3808": {"area": "Germany", "city": "city"}},
        hexsides={"sea": ["e3808 e3707"]},
    )
    assert game.view().is_supplied("hq")
    assert moves(game, "panzer")["e3608"] == 2  # by e3708, whose ZOC cuts the railway at e3609


@pytest.mark.rule("4.2.1.2", "4.2.3.5")
@pytest.mark.parametrize(
    ("hexsides", "overrun"),
    [({}, False), ({"sea": ["e3706 e3607", "e3706 e3707", "e3706 e3807", "e3706 e3806", "e3706 e3606"]}, True)],
)
def test_a_one_step_hq_is_protected_by_its_own_supply_alone(hexsides, overrun):
    game = field(
        PANZER,
        ("victim", "small-hq", "e3706"),
        ("front", "russian-hq", "e3708"),
        hexsides=hexsides,
        counters={"small-hq": counter("Russia", "1-1-2", "hq")},
    )
    assert game.view().is_supplied("front")
    assert ("e3706" in moves(game, "panzer")) == overrun


@pytest.mark.rule("5")
def test_reserves_do_not_overrun():
    game = field(("panzer", "german-panzer-army", "e3605"), VICTIM, segment="reserve movement")
    assert where(game, "victim") == "e3606" and moves(game, "panzer", "reserve movement") == {}
