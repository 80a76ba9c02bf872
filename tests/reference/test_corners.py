"""Positions too rare for the generators. The engine and the reference must both give the rule's answer."""

import pytest

from positions import counter, position
from reference.comparison import position_of
from reference.movement import reach
from reference.world import World

COUNTERS = {
    "panzer": counter("Germany", "5-4-4", "armor", steps=2),
    "rifles": counter("Russia", "1-1-2"),
    "front": counter("Russia", "2-2-2", "hq", steps=2),
    "small front": counter("Russia", "1-1-2", "hq"),
}


def overruns(hexes, cities, defenders, mountain=()):
    """Whether the engine, and the reference, let a Panzer army in the German city of e3503 overrun e3405."""
    land = {hex_: {"area": "Russia", "city": "city" if hex_ in cities else None} for hex_ in hexes.split()}
    scenario = {
        "countries": {"Germany": "axis", "Russia": "soviet"},
        "counters": COUNTERS,
        "map": {
            "areas": {"Germany": {"kind": "major"}, "Russia": {"kind": "major"}},
            "hexes": land | {"e3503": {"area": "Germany", "city": "city"}},
            "hexsides": {"mountain": list(mountain)},
        },
    }
    units = [(kind, kind, hex_) for kind, hex_ in ({"panzer": "e3503"} | defenders).items()]
    view = position(*units, **scenario).view()
    now = position_of(World(scenario), view)
    panzer = next(piece for piece in now.pieces if piece.name == "panzer")
    return "e3405" in view.destinations("panzer"), "e3405" in reach(now, panzer)


@pytest.mark.rule("3.2", "4.2.3.5")
@pytest.mark.parametrize(("cities", "allowed"), [(["e3406"], False), ([], True)])
def test_a_one_step_hq_is_safe_from_an_overrun_only_while_supplied(cities, allowed):
    assert overruns("e3504 e3405 e3406", cities, {"small front": "e3405"}) == (allowed, allowed)


@pytest.mark.rule("3.2", "10.2")
@pytest.mark.parametrize(("city", "allowed"), [("e3407", False), ("e3606", True)])
def test_armor_can_cut_off_an_hq_on_its_way_to_an_overrun(city, allowed):
    """The armor must come through e3505, from where its ZOC covers the HQ's only way to e3606."""
    hexes = "e3504 e3505 e3405 e3406 e3407 e3506 e3606"
    found = overruns(hexes, [city], {"rifles": "e3405", "front": "e3407"}, mountain=["e3504 e3405"])
    assert found == (allowed, allowed)


@pytest.mark.rule("3.2", "4.2.1.2")
def test_no_other_hq_shields_an_unsupplied_one_step_hq():
    """Ranged Support cannot go to a hex that holds an HQ. The city of e3408 is three hexes from the victim."""
    defenders = {"small front": "e3405", "front": "e3407"}
    assert overruns("e3504 e3405 e3406 e3407 e3408", ["e3408"], defenders) == (True, True)


@pytest.mark.rule("3.2", "10.2")
def test_armor_can_cut_off_the_one_step_hq_that_it_overruns():
    """The armor must come through e3505, from where its ZOC covers e3406, the HQ's only source."""
    found = overruns("e3504 e3505 e3405 e3406", ["e3406"], {"small front": "e3405"}, mountain=["e3504 e3405"])
    assert found == (True, True)
