"""Open Ports, Naval Bases, and supply by sea and through markers."""

import pytest

from positions import FLIPPED, campaign
from seas import ATLANTIC, FALLEN, MID_MED, NORTH_SEA, WEST_MED, convoys, is_naval_base, is_open, station, war

ESCAPE = ("mover", "russian-infantry", "Moscow")  # keeps the game at a decision
BEACHHEAD = ("beach", "western-beachhead", "w3815", {"facing": "Cherbourg"})
LIFELINE = {"western": [NORTH_SEA, ATLANTIC]}


def still(*units, **more):
    return war(ESCAPE, *units, faction="soviet", segment="operational movement", **more)


@pytest.mark.rule("Glossary")
def test_example_air_on_station_closes_brest_only_in_its_own_zone():
    patrol = ("air", "german-air", station(NORTH_SEA))
    base = ("base", "italian-infantry", "Cherbourg")
    lane = ("convoy", "italian-convoy", convoys(NORTH_SEA), FLIPPED)
    game = still(patrol, base, lane, ("garrison", "british-infantry", "w3612"))
    assert [is_open(game, "western", "w3612", zone) for zone in (NORTH_SEA, ATLANTIC)] == [False, True]
    assert is_open(still(patrol, ("garrison", "british-infantry", "w3612")), "western", "w3612", NORTH_SEA)


@pytest.mark.rule("Glossary")
def test_example_a_sub_fleet_closes_every_port_of_its_zone():
    game = still(("subs", "german-sub-fleet", station(NORTH_SEA)))
    assert not is_open(game, "western", "London") and is_open(game, "western", "Plymouth", ATLANTIC)
    assert is_open(game, "axis", "Hamburg")


@pytest.mark.rule("Glossary")
def test_example_malta_is_open_only_with_a_garrison():
    assert not is_open(still(), "western", "Malta")
    assert is_open(still(("guard", "british-infantry", "Malta")), "western", "Malta")


@pytest.mark.rule("Glossary", "10.3")
def test_example_a_naval_base_belongs_to_the_nations_with_a_supplied_unit_there():
    game = still(("german", "german-infantry", "Hamburg"), ("italian", "italian-infantry", "Hamburg"), conquered={})
    assert (is_naval_base(game, "Germany", "Hamburg"), is_naval_base(game, "Italy", "Hamburg")) == (True, False)
    assert is_naval_base(game, "Britain", "Africa") and not is_naval_base(game, "Germany", "Africa")


@pytest.mark.rule("Glossary", "11.5")
@pytest.mark.parametrize(("weather", "usable"), [("storms", True), ("snow", False)])
def test_ice_closes_leningrad(weather, usable):
    game = still(("guard", "russian-infantry", "Leningrad"), weather=weather)
    assert is_open(game, "soviet", "Leningrad") == is_naval_base(game, "Russia", "Leningrad") == usable


def rivals(*patrols):
    """Garrisons in Malta and Palermo, each supplied only by sea."""
    return still(
        ("malta", "british-infantry", "Malta"),
        ("rock", "british-infantry", "Gibraltar"),
        ("palermo", "german-infantry", "Palermo"),
        ("cut", "russian-air", "w2125"),
        ("convoy", "italian-convoy", convoys(WEST_MED), FLIPPED),
        *[(kind, kind, station(WEST_MED)) for kind in patrols],
        convoys={"western": [WEST_MED, ATLANTIC]},
        countries={"Germany": "axis", "Italy": "axis", "Austria": "axis", "Britain": "western", "Russia": "soviet"},
    )


@pytest.mark.rule("Glossary", "10.2")
@pytest.mark.parametrize(
    ("patrols", "supplied"),
    [
        ((), [True, True]),
        (("german-air",), [False, True]),
        (("british-air",), [True, False]),
        (("german-air", "british-air"), [False, False]),
    ],
)
def test_ports_that_interdict_each_other_both_close(patrols, supplied):
    game = rivals(*patrols)
    assert [game.view().is_supplied(unit) for unit in ("malta", "palermo")] == supplied
    assert [is_open(game, "western", "Malta", WEST_MED), is_open(game, "axis", "Palermo")] == supplied


@pytest.mark.rule("Glossary", "10.2")
def test_an_unsupplied_garrison_interdicts_nothing():
    game = still(
        ("malta", "british-infantry", "Malta"),
        ("rock", "british-infantry", "Gibraltar"),
        ("palermo", "german-infantry", "Palermo"),
        ("cut", "russian-air", "w2125"),
        ("air", "german-air", station(WEST_MED)),
        convoys={"western": [WEST_MED, ATLANTIC]},
    )
    assert [game.view().is_supplied(unit) for unit in ("malta", "palermo")] == [True, False]


@pytest.mark.rule("10.2", "2.2.3.6")
@pytest.mark.parametrize(("side", "supplied"), [(FLIPPED, True), ({}, False)])
def test_only_a_supply_convoy_feeds_tobruk(side, supplied):
    game = still(("unit", "italian-infantry", "Tobruk"), ("convoy", "italian-convoy", convoys(MID_MED), side))
    assert game.view().is_supplied("unit") == supplied


@pytest.mark.rule("10.2")
def test_example_a_sub_fleet_cuts_the_north_atlantic():
    unit = ("unit", "us-infantry", "London")
    assert still(unit, convoys=LIFELINE).view().is_supplied("unit")
    assert not still(unit, ("subs", "german-sub-fleet", station(ATLANTIC)), convoys=LIFELINE).view().is_supplied("unit")


@pytest.mark.rule("10.2", "14.5", "Glossary")
def test_a_beachhead_is_an_open_port_and_a_bridge():
    american, briton = ("american", "us-infantry", "w3614"), ("briton", "british-infantry", "Cherbourg")
    assert not still(american, convoys=LIFELINE).view().is_supplied("american")
    assert still(american, BEACHHEAD, convoys=LIFELINE).view().is_supplied("american")
    assert not still(briton).view().is_supplied("briton")
    assert still(briton, BEACHHEAD).view().is_supplied("briton")


@pytest.mark.rule("10.1")
def test_example_a_partisan_base_supplies_only_the_units_of_its_country():
    cities = [(city, "german-infantry", city) for city in ("Belgrade", "Sarajevo", "Zagreb")]
    units = [("local", "yugoslav-infantry", "e2602"), ("guest", "british-infantry", "e2602"), *cities]
    base = ("base", "western-partisan-base", "e2602")
    view = still(*units, base, allies=["Yugoslavia"]).view()
    assert (view.is_supplied("local"), view.is_supplied("guest")) == (True, False)
    assert not still(*units, allies=["Yugoslavia"]).view().is_supplied("local")


@pytest.mark.rule("10.2", "13.6.1.1")
@pytest.mark.parametrize(
    ("state", "postures", "supplied"),
    [
        ("limited war", {}, True),
        ("limited war", {"france": "appeasement"}, False),
        ("limited war", {"france": "appeasement", "britain": "appeasement"}, True),
        ("limited war", {"france": "entente", "britain": "appeasement"}, False),
        ("pre war", {"france": "appeasement", "britain": "appeasement"}, False),
    ],
)
def test_policies_limit_the_land_that_a_line_may_cross(state, postures, supplied):
    game = still(
        ("unit", "british-infantry", "Paris"),
        allies=list(FALLEN),
        make=campaign,
        convoys=LIFELINE,
        displays={"war": state, "postures": postures},
    )
    assert game.view().is_supplied("unit") == supplied


@pytest.mark.rule("13.8.3", "10.2")
@pytest.mark.parametrize(("lanes", "supplied"), [(LIFELINE, True), ({"western": []}, False)])
def test_a_multi_national_unit_needs_a_line_for_each_nation(lanes, supplied):
    game = still(("both", "western-airborne", "London"), convoys=lanes)
    assert game.view().is_supplied("both") == supplied
    assert [is_naval_base(game, nation, "London") for nation in ("Britain", "United States")] == [supplied] * 2
