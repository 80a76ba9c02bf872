"""Combining, converting, eliminating, breaking down and detaching (2.3)."""

import pytest

from positions import (
    FLIPPED,
    THREE,
    TWO,
    choices,
    comes_up,
    counter,
    field,
    offered,
    pick,
    position,
    skip_to,
    values,
    where,
)

WEST = {"Germany": "axis", "Britain": "western", "France": "western"}
SS = {
    "ss-army": counter("Germany", "", ss=True, parts=["infantry", "armor", "armor"])
    | {
        "faces": [
            {"symbol": "armor", "values": "6-5-3", "steps": 2},
            {"symbol": "armor", "values": "9-7-3", "steps": 3},
        ]
    },
    "ss-foot": counter("Germany", "2-2-3", ss=True, elite=True),
    "ss-tanks": counter("Germany", "3-2-3", "armor", ss=True, elite=True),
}
GARRISON = counter("Germany", "0-1-0", "garrison", site={"hexes": ["e3603"]})
KEEP = counter("Germany", "0-3-0", "fortress", 2, stripe=True)


def at(place, **kinds):
    return [(name, kind, place) for name, kind in kinds.items()]


def german(*units, **more):
    return field(*units, segment="organization", **more)


def russian(*units, **more):
    return position(*units, segment="organization", faction="soviet", **more)


def western(*units):
    return position(*units, segment="organization", faction="western", countries=WEST)


def builds(game):
    return choices(game, "combine", "unit")


def converts(game):
    if game.view().decision_kind == "combine":
        pick(game, "done")
    return choices(game, "convert", "unit")


def break_down(game):
    skip_to(game, "reduce")
    pick(game, "break down")


@pytest.mark.rule("2.3", "2.3.1", "2.3.1.1")
def test_example_infantry_and_two_armor_steps_make_a_full_panzer_army():
    game = german(
        *at("e3603", foot="german-infantry-detachment", a="german-armor", b="german-armor"),
        ("army", "german-panzer-army", "pool"),
    )
    pick(game, "army", "a")
    assert (values(game, "army"), where(game, "army")) == ("5-4-4", "e3603")
    pick(game, "army")
    assert (values(game, "army"), where(game, "foot", "a", "b")) == ("8-6-4", ["pool"] * 3)


@pytest.mark.rule("2.3")
def test_example_each_step_must_be_of_the_right_type():
    pool = at("pool", army="german-panzer-army", hq="german-hq")
    assert builds(german(*at("e3603", a="german-armor", b="german-armor"), *pool)) == set()
    assert builds(german(*at("e3603", a="german-mountain", b="german-armor"), *pool)) == {"army"}
    assert builds(german(*at("e3603", a="german-mountain", b="german-mountain"), *pool)) == {"hq"}
    assert builds(german(*at("e3603", army="german-panzer-army", foot="german-mountain"))) == set()


@pytest.mark.rule("2.3")
def test_example_only_ss_steps_build_an_ss_army():
    army = ("army", "ss-army", "pool")
    assert builds(german(army, *at("e3603", foot="ss-foot", tanks="german-armor"), counters=SS)) == set()
    game = german(army, *at("e3603", foot="ss-foot", tanks="ss-tanks", regular="german-armor"), counters=SS)
    pick(game, "army")
    assert (values(game, "army"), builds(game)) == ("6-5-3", set())
    game = german(*at("e3603", army="ss-army", tanks="ss-tanks"), counters=SS)
    pick(game, "army")
    assert values(game, "army") == "9-7-3"


@pytest.mark.rule("2.3.1.1")
def test_example_two_british_steps_flip_the_one_with_a_stronger_face():
    game = western(*at("London", army="british-infantry", corps="british-infantry-detachment"))
    assert builds(game) == {"army"}
    pick(game, "army")
    assert (values(game, "army"), where(game, "corps")) == ("2-3-3", "pool")


@pytest.mark.rule("2.3.1.1", "2.3.1")
@pytest.mark.parametrize("place", ["Moscow", "Central Asia"])
def test_example_either_russian_unit_may_be_built_up(place):
    game = russian(*at(place, rifles="russian-infantry", guards="russian-guards"))
    assert builds(game) == {"rifles", "guards"}
    pick(game, "guards")
    assert (game.view().unit("guards").steps, where(game, "rifles")) == (2, "pool")


@pytest.mark.rule("2.3.1.1")
def test_example_two_french_steps_become_an_hq():
    game = western(*at("Paris", a="french-reserve", b="french-reserve"), ("hq", "french-hq", "pool"))
    pick(game, "hq", "a")
    assert where(game, "hq", "a", "b") == ["w3516", "pool", "pool"]


@pytest.mark.rule("2.3")
def test_a_striped_step_goes_to_the_delay_box_when_combined():
    kinds = {"tanks": counter("Germany", "2-2-4", "armor", stripe=True)}
    game = german(*at("e3603", army="german-panzer-army", tanks="tanks"), counters=kinds)
    pick(game, "army")
    assert where(game, "tanks") == "delay"


APART = {
    "unsupplied": (at("e3210", a="german-infantry", b="german-infantry"), {}),
    "under enemy air": (at("e3604", a="german-infantry", b="german-infantry", air="russian-air"), {}),
    "in different hexes": ([("a", "german-infantry", "e3603"), ("b", "german-infantry", "e3604")], {}),
    "of different nations": (at("e3603", a="german-infantry", b="rumanian-infantry"), {"minors": ["Rumania"]}),
    "a garrison": (at("e3603", a="german-infantry", b="garrison"), {"counters": {"garrison": GARRISON}}),
    "a garrison with a stronger face": (
        at("e3603", a="german-mountain", b="garrison"),
        {
            "counters": {
                "garrison": GARRISON
                | {"faces": [*GARRISON["faces"], {"symbol": "garrison", "values": "0-2-0", "steps": 2}]}
            }
        },
    ),
    "a dug-in port-a-fort": ([("a", "german-panzer-army", "e3603"), ("b", "german-mechanized", "e3603", FLIPPED)], {}),
}


@pytest.mark.rule("2.3.1.2", "10.3")
@pytest.mark.parametrize("reason", APART)
def test_units_that_cannot_combine(reason):
    units, more = APART[reason]
    assert builds(german(*units, **more)) == set()


@pytest.mark.rule("2.3.1.2")
def test_example_an_army_cannot_become_an_hq_as_it_grows():
    game = german(*at("e3603", army="german-army", corps="german-infantry"), ("hq", "german-hq", "pool"))
    assert builds(game) == {"army"}


@pytest.mark.rule("2.3")
def test_breakdowns_come_after_combinations_and_eliminations():
    game = german(
        ("army", "german-infantry", "e3603", TWO),
        ("spare", "german-infantry", "pool"),
        ("other", "german-infantry", "e3604", TWO),
        ("more", "german-infantry", "pool"),
    )
    break_down(game)
    pick(game, "army")
    assert offered(game, "option") == {"break down", "done"}
    assert not comes_up(game, "combine")


@pytest.mark.rule("2.3.2", "2.3.2.1")
@pytest.mark.parametrize("kind", ["german-infantry", "german-armor", "german-mechanized", "garrison"])
def test_one_step_becomes_a_two_step_fortress_even_unsupplied_under_enemy_air(kind):
    game = german(
        *at("e3210", unit=kind, air="russian-air"),
        ("fort", "keep", "pool"),
        counters={"keep": KEEP, "garrison": GARRISON},
    )
    pick(game, "fort")
    assert (where(game, "fort", "unit"), game.view().unit("fort").steps) == (["e3210", "pool"], 2)


@pytest.mark.rule("2.3.2.1", "2.3.2.4")
def test_a_fortress_needs_a_single_step_of_its_own_kind():
    kinds = SS | {"keep": KEEP, "ss-keep": KEEP | {"ss": True}}
    pool = at("pool", fort="keep", ss="ss-keep")
    assert converts(german(("army", "german-infantry", "e3603", TWO), *pool, counters=kinds)) == set()
    assert converts(german(("unit", "rumanian-infantry", "e3606"), *pool, counters=kinds, minors=["Rumania"])) == set()
    assert converts(german(("unit", "german-infantry", "e3603"), *pool, counters=kinds)) == {"fort"}
    assert converts(german(("unit", "ss-foot", "e3603"), *pool, counters=kinds)) == {"fort", "ss"}


@pytest.mark.rule("2.3.2.2")
@pytest.mark.parametrize(("more", "symbol"), [({}, "port-a-fort"), (FLIPPED, "mechanized")])
def test_a_port_a_fort_flips_either_way_in_place(more, symbol):
    game = german(("unit", "german-mechanized", "e3603", more))
    pick(game, "unit")
    assert (game.view().unit("unit").symbol, where(game, "unit")) == (symbol, "e3603")


@pytest.mark.rule("2.3.2.3")
@pytest.mark.parametrize(("place", "offer"), [("e3603", {"guard"}), ("e3604", set())])
def test_a_garrison_is_converted_in_its_own_hex(place, offer):
    game = german(("unit", "german-armor", place), ("guard", "garrison", "pool"), counters={"garrison": GARRISON})
    assert converts(game) == offer


@pytest.mark.rule("2.3.2.3")
@pytest.mark.parametrize(("place", "offer"), [("London", {"hq"}), ("Southampton", set())])
def test_example_the_london_hq_is_combined_only_in_london(place, offer):
    steps = at(place, a="british-infantry-detachment", b="british-infantry-detachment")
    assert builds(western(*steps, ("hq", "british-london-hq", "pool"))) == offer


@pytest.mark.rule("2.3.2.4")
@pytest.mark.parametrize(("ceded", "offer"), [({}, {"line"}), ({"Baltic States": "Russia"}, set())])
@pytest.mark.parametrize("place", ["Luga", "Pskov"])
def test_example_a_line_fort_needs_a_border_when_it_is_built(place, ceded, offer):
    game = russian(
        ("unit", "russian-infantry", place),
        ("line", "russian-line-fortress", "pool"),
        ceded=ceded | {"Finnish Frontier": "Russia"},
    )
    assert converts(game) == offer


@pytest.mark.rule("2.3.2.4", "2.3.2.1")
def test_one_fortress_of_a_limited_kind_in_a_turn():
    game = western(
        ("a", "french-reserve", "Metz"),
        ("b", "french-reserve", "Strasbourg"),
        ("c", "french-reserve", "Paris"),
        *at("pool", first="french-maginot-fortress", second="french-maginot-fortress", line="french-line-fortress"),
    )
    pick(game, "first")
    assert offered(game, "unit") == {"a", "b"}
    pick(game, "a")
    assert converts(game) == {"line"}


@pytest.mark.rule("2.3.3")
@pytest.mark.parametrize(("drm", "returns"), [(0, "June-July 1941"), (1, "July-Aug 1941")])
def test_example_an_eliminated_hq_returns_as_if_it_had_rolled_a_one(drm, returns):
    game = german(
        ("hq", "german-hq", "e3603", THREE),
        ("other", "german-infantry", "e3603"),
        turn="May-June 1941",
        last_turn="Aug-Sept 1941",
        delay_drm={"axis": drm},
    )
    pick(game, "eliminate", "hq")
    while where(game, "hq") == "turn track":
        pick(game, "stay" if "stay" in offered(game, "option") else "done")
    assert (where(game, "hq"), game.view().turn) == ("pool", returns)


@pytest.mark.rule("2.3.3")
def test_an_unstriped_unit_is_eliminated_whole_to_the_force_pool():
    game = german(("army", "german-army", "e3210", THREE))
    pick(game, "eliminate")
    assert where(game, "army") == "pool"


@pytest.mark.rule("2.3.4", "2.3.4.1")
def test_example_a_panzer_army_breaks_down_step_by_step_even_unsupplied_under_enemy_air():
    game = german(
        ("army", "german-panzer-army", "e3210", THREE),
        ("air", "russian-air", "e3210"),
        *at("pool", a="german-armor", b="german-armor", foot="german-infantry"),
    )
    break_down(game)
    assert (values(game, "army"), where(game, "a", "b")) == ("5-4-4", ["e3210", "pool"])
    break_down(game)
    assert where(game, "army", "b", "foot") == ["delay", "e3210", "e3210"]


@pytest.mark.rule("2.3.4.1", "2.3.4.2", "2.3.4.3")
@pytest.mark.parametrize(("kind", "left"), [("russian-guards", "1-2-3"), ("russian-shock", "2-1-2")])
def test_example_guards_and_shock_armies_flip_and_take_no_elite_step(kind, left):
    elite = at("pool", horse="russian-cavalry", guards="russian-guards", shock="russian-shock")
    game = russian(
        ("army", kind, "Moscow", TWO), *elite, *at("pool", a="russian-infantry", b="russian-infantry-detachment")
    )
    break_down(game)
    assert choices(game, "take part", "unit") == {"a", "b"}
    pick(game, "b")
    assert (values(game, "army"), where(game, "b")) == (left, "e4312")


@pytest.mark.rule("2.3.4.2")
@pytest.mark.parametrize(("kind", "parts"), [("french-colonial", {"a", "b"}), ("french-infantry", {"a", "b", "c"})])
def test_example_a_colonial_army_yields_only_colonial_steps(kind, parts):
    game = western(
        ("army", kind, "Paris", TWO), *at("pool", a="french-colonial", b="vichy-colonial", c="french-reserve")
    )
    break_down(game)
    assert choices(game, "take part", "unit") == parts


@pytest.mark.rule("2.3", "2.3.4.2")
@pytest.mark.parametrize(("kind", "part"), [("ss-army", {"ss", "regular"}), ("german-panzer-army", {"regular"})])
def test_ss_steps_come_only_from_ss_armies(kind, part):
    game = german(("army", kind, "e3603", THREE), *at("pool", ss="ss-tanks", regular="german-armor"), counters=SS)
    break_down(game)
    assert (choices(game, "take part", "unit") or {unit.name for unit in game.view().units("e3603")} - {"army"}) == part


@pytest.mark.rule("2.3.4.2")
def test_example_an_army_breaks_down_to_its_own_weaker_face():
    game = german(("army", "german-army", "e3603", THREE), *at("pool", corps="german-infantry", hq="german-hq"))
    break_down(game)
    assert (values(game, "army"), values(game, "corps"), where(game, "hq")) == ("3-4-2", "1-2-3", "pool")


@pytest.mark.rule("2.3", "2.3.4.2")
@pytest.mark.parametrize(("kind", "spares"), [("german-wall-fortress", "ab"), ("german-army", "a")])
def test_no_breakdown_for_a_fortress_or_beyond_the_force_pool(kind, spares):
    game = german(("unit", kind, "e3603"), *[(name, "german-infantry", "pool") for name in spares])
    assert choices(game, "reduce", "option") == {"eliminate", "done"}


@pytest.mark.rule("2.3.5")
def test_a_detachment_goes_where_its_nation_has_a_unit_and_no_marker():
    game = german(
        *at("e3210", far="german-armor", air="russian-air"),
        *at("e3603", home="german-armor", depot="german-logistics"),
        ("ally", "rumanian-infantry", "e3607"),
        ("post", "german-infantry-detachment", "pool"),
        minors=["Rumania"],
    )
    skip_to(game, "detach")
    assert offered(game, "hex") == {"e3210"}
    pick(game, "e3210")
    assert (game.view().unit("post").symbol, where(game, "post", "far")) == ("detachment", ["e3210", "e3210"])


@pytest.mark.rule("2.3.5")
def test_a_detachment_that_is_picked_up_goes_to_the_delay_box():
    game = german(("post", "german-infantry-detachment", "e3210", FLIPPED), ("air", "russian-air", "e3210"))
    pick(game, "post")
    assert where(game, "post") == "delay"


@pytest.mark.rule("2.3.4.1")
def test_example_a_two_step_panzer_army_yields_armor_and_infantry_and_is_delayed():
    game = german(("army", "german-panzer-army", "e3603"), *at("pool", tanks="german-armor", foot="german-infantry"))
    break_down(game)
    assert where(game, "army", "tanks", "foot") == ["delay", "e3603", "e3603"]
