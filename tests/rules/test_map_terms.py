"""The Glossary's terms for islands, Naval Zones and Off-Map Boxes."""

import pytest

from positions import FLIPPED, campaign, moves
from seas import ATLANTIC, NORTH_SEA, WEST_MED, convoys, places, station, war
from tkenv.games.totaler_krieg.politics.events.subversion import _is_island

US = "Eastern US/Canada"


def zones_of(game, place):
    rules = game._rules
    zones = rules.board.hexes[rules.names.place(place)].zones
    return {name for index, name in enumerate(rules.names.zones) if zones >> index & 1}


@pytest.mark.rule("14.10")
def test_devastation_gives_no_credit_for_a_faction_s_own_strategic_hex():
    game = war(("ruin", "british-bomber", "London", FLIPPED), ("unit", "german-infantry", "London"))
    assert game.view().controller("London") == "axis"


@pytest.mark.rule("Glossary", "13.8.6.2")
def test_example_western_vichy_has_a_home_country_port_in_america():
    game = war(
        ("fleet", "french-fleet", "pool"),
        allies=["France"],
        faction="western",
        make=campaign,
        dependents={"Occupied France": "Germany"},
        displays={"war": "limited war", "vichy": True},
    )
    assert station(ATLANTIC) in places(game)


@pytest.mark.rule("Glossary")
def test_example_malta_is_an_island_and_sicily_and_sardinia_are_not():
    game = campaign(("unit", "german-infantry", "Berlin"))
    place, europe = game._rules.names.place, game._rules.europe(game._state)
    assert [_is_island(europe, place(name)) for name in ("Malta", "Palermo", "Cagliari")] == [True, False, False]


@pytest.mark.rule("Glossary")
def test_example_the_extent_of_the_north_sea_and_the_neighbours_of_the_atlantic():
    game = war()
    assert all(zones_of(game, place) == {NORTH_SEA} for place in ("w3915", "w3718", "w3916", "w5025"))
    assert zones_of(game, "w3913") == {ATLANTIC, NORTH_SEA}
    rules = game._rules
    assert rules.board.seas[rules.names.zones.index(ATLANTIC)].adjacent == rules.names.zone_bits([NORTH_SEA, WEST_MED])


def leaving_america(*more):
    return moves(war(("unit", "us-infantry", US), *more, faction="western", segment="operational movement"), "unit")


@pytest.mark.rule("Glossary", "3.1.2")
@pytest.mark.parametrize(("zone", "sails"), [(ATLANTIC, True), (NORTH_SEA, False)])
def test_example_america_lies_in_the_atlantic_and_not_in_the_north_sea(zone, sails):
    assert ("w3913" in leaving_america(("ship", "us-convoy", convoys(zone)))) == sails


@pytest.mark.rule("Glossary", "3.1.3")
def test_example_america_adjoins_africa_and_not_the_middle_east():
    assert set(leaving_america()) == {"Africa"}
