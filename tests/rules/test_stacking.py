"""Stacking, which is enforced when a segment ends."""

import pytest

from positions import (
    FLIPPED,
    THREE,
    TWO,
    always,
    attack,
    choices,
    counter,
    field,
    move,
    pick,
    position,
    skip_to,
    values,
    where,
)

EXP_ARMY = counter("Rumania", "1-1-3", expeditionary=True) | {
    "faces": [{"symbol": "infantry", "values": "1-1-3"}, {"symbol": "infantry", "values": "2-2-3", "steps": 2}]
}
CORPS, ARMY, BIG = ("german-infantry", {}), ("german-infantry", TWO), ("german-army", THREE)
HUNGARIAN = ("hungarian-infantry", {})


def gathered(newcomer, *present, hexes=None):
    """The position once a unit has joined others in e3606 and the Reserve Movement Phase is over."""
    units = [(f"unit {index}", kind, "e3606", more) for index, (kind, more) in enumerate(present)]
    game = field(
        ("new", newcomer[0], "e3607", newcomer[1]),
        *units,
        segment="reserve movement",
        hexes=hexes,
        minors=["Rumania", "Hungary"],
        counters={"exp": EXP_ARMY},
    )
    move(game, "new", "e3606")
    while game.view().decision_kind == "move":
        pick(game, "stay")
    return game


STACKS = {
    "three units of six steps": ([ARMY, ARMY, ARMY], False),
    "four units": ([CORPS] * 4, True),
    "seven steps": ([BIG, ARMY, ARMY], True),
    "air and markers do not count": ([ARMY, ARMY, ARMY, ("german-air", {}), ("german-logistics", {})], False),
    "two hqs": ([("german-hq", {})] * 2, True),
    "two minor countries": ([("rumanian-infantry", {}), HUNGARIAN], True),
    "a german, a minor and an exp unit": ([("exp", {}), HUNGARIAN, CORPS], False),
    "an exp unit built up to two steps": ([("exp", TWO), HUNGARIAN], True),
}


@pytest.mark.rule("9.1", "9.2", "3.1.4")
@pytest.mark.parametrize("stack", STACKS)
def test_what_may_stack(stack):
    units, over = STACKS[stack]
    assert bool(choices(gathered(*units), "overstack", "unit", "axis")) == over


@pytest.mark.rule("9.2")
@pytest.mark.parametrize(("newcomer", "over"), [(CORPS, False), (ARMY, True)])
def test_a_limited_stacking_hex_holds_three_steps(newcomer, over):
    game = gathered(newcomer, ARMY, hexes={"e3606": {"limited_stacking": True}})
    assert bool(choices(game, "overstack", "unit")) == over


@pytest.mark.rule("9.2")
def test_the_owner_takes_steps_until_the_hex_complies():
    game = gathered(BIG, BIG, ARMY)
    pick(game, "new", "unit 1")
    assert [values(game, unit) for unit in ("new", "unit 0", "unit 1")] == ["3-4-2", "5-6-2", "1-2-3"]
    assert game.view().decision_kind != "overstack"


@pytest.mark.rule("9.2")
def test_a_stack_may_be_too_big_during_a_phase():
    game = field(*[(name, "german-infantry", "e3603") for name in "abc"], ("d", "german-infantry", "e3604"))
    move(game, "d", "e3603")
    move(game, "a", "e3602")
    pick(game, "stay", "stay")
    assert game.view().segment == "reserve movement"


@pytest.mark.rule("9.2", "4.2.5.3")
def test_the_defender_pays_for_a_rout_s_overstacking_when_the_segment_ends():
    rear = [(name, "russian-infantry", "e3608") for name in "abc"]
    game = field(
        ("army", "german-infantry", "e3606", TWO),
        ("foe", "russian-infantry", "e3607"),
        *rear,
        segment="regular combat",
        charts=always("Dr1 0/0"),
    )
    attack(game, "e3607")
    pick(game, "e3608", "stay")
    assert (game.view().phasing, choices(game, "overstack", "unit", "soviet")) == ("axis", {"foe", "a", "b", "c"})
    pick(game, "b")
    assert where(game, "b") == "pool"


@pytest.mark.rule("9.1", "2.3.2.1", "2.3.2.2")
def test_no_second_fortress_can_arise_in_a_hex():
    game = field(
        ("fort", "german-mechanized", "e3603", FLIPPED),
        ("mech", "german-mechanized", "e3603"),
        ("spare", "keep", "pool"),
        counters={"keep": counter("Germany", "0-3-0", "fortress", 2)},
        segment="organization",
    )
    assert choices(game, "convert", "unit") == {"fort"}


@pytest.mark.rule("9.2", "4.2.3.5")
def test_of_two_hqs_briefly_in_one_hex_the_supplied_one_gives_the_shift():
    game = field(
        ("stray", "ally-hq", "e3604"),
        ("hq", "german-hq", "e3605"),
        ("last", "german-infantry", "e3603"),
        ("foe", "russian-infantry", "e3706"),
        minors=["Rumania"],
        segment="reserve movement",
        counters={"ally-hq": counter("Rumania", "9-2-2", "hq", 2)},
        hexsides={"mountain": ["e3606 e3706"]},
    )
    move(game, "stray", "e3606")
    move(game, "hq", "e3606")
    assert not game.view().is_supplied("stray")
    assert game.view().odds("e3606", ["foe"]).shifts["defender hq"] == -1


@pytest.mark.rule("9")
def test_an_off_map_box_has_no_limit():
    units = [(name, "russian-hq", "Central Asia") for name in "abcd"]
    game = position(*units, faction="soviet", segment="reserve movement")
    skip_to(game, None)
    assert where(game, *"abcd") == ["Central Asia"] * 4
