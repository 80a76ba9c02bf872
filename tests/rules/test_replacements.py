"""Logistics markers, replacements and the Delay Box."""

import pytest

from positions import FLIPPED, choices, comes_up, counter, field, offered, pick, position, skip_to, where

SUMMER = "May-June 1941"
CITIES = {"e3601": {"city": "city"}, "e3608": {"city": "city"}, "e3210": {"city": "city"}}
WEST = {"Germany": "axis", "Britain": "western", "France": "western"}


def pool(kind, *names):
    return [(name, kind, "pool") for name in names]


def granted(make, faction, grant, *units, turn=SUMMER, **more):
    schedule = [{"faction": faction, "turns": [turn], **grant}]
    return make(*units, faction=faction, segment="replacements", turn=turn, schedule=schedule, **more)


def german(steps, *units, **more):
    return granted(field, "axis", {"replacements": {"Germany": steps}}, *units, **{"hexes": CITIES} | more)


def takes(game):
    return choices(game, "take replacement", "unit")


def locations(game, unit):
    pick(game, unit)
    return choices(game, "place replacement", "hex") or {where(game, unit)}


def take_all(game, *names):
    for name in names:
        pick(game, name)
        if game.view().decision_kind == "place replacement":
            places = offered(game, "hex")
            pick(game, min(places, key=lambda place: len(game.view().units(place))))


def logistics(*units, make=field, **more):
    return make(*units, segment="logistics", **{"turn": SUMMER} | more)


@pytest.mark.rule("1.2.1")
def test_the_axis_places_its_marker_in_a_city_held_by_a_german_with_a_line_home():
    game = logistics(
        ("held", "german-infantry", "e3608"),
        ("open", "german-infantry", "e3606"),
        ("lost", "german-infantry", "e3210"),
        ("ally", "rumanian-infantry", "e3603"),
        ("bombed", "german-infantry", "e3601"),
        ("air", "russian-air", "e3601"),
        *pool("german-logistics", "OKH"),
        hexes=CITIES,
        minors=["Rumania"],
    )
    assert offered(game, "hex") == {"e3608"}


@pytest.mark.rule("1.2.1", "10.2")
def test_a_line_by_sea_is_not_overland():
    game = logistics(
        ("unit", "german-infantry", "Leningrad"),
        *pool("german-logistics", "OKH"),
        make=position,
        convoys={"axis": ["Baltic Sea"]},
    )
    assert game.view().is_supplied("unit") and choices(game, "logistics", "hex") == set()


@pytest.mark.rule("1.2.1")
def test_the_soviets_place_theirs_on_a_route_by_an_hq():
    game = logistics(
        ("hq", "russian-hq", "e3608"),
        ("foot", "russian-infantry", "e3612"),
        ("post", "german-infantry-detachment", "e3607", FLIPPED),
        *pool("russian-logistics", "Stavka"),
        faction="soviet",
    )
    assert offered(game, "hex") == {"e3608", "e3609"}


@pytest.mark.rule("1.2.1")
def test_one_marker_is_placed_or_picked_up_and_it_replaces_a_detachment():
    game = logistics(
        ("a", "german-infantry", "e3603"),
        ("post", "german-infantry-detachment", "e3603", FLIPPED),
        ("b", "german-infantry", "e3608"),
        ("OKW", "german-logistics", "e3608"),
        *pool("german-logistics", "OKH"),
        hexes=CITIES,
    )
    assert (offered(game, "hex"), offered(game, "unit")) == ({"e3603"}, {"OKW"})
    lifted = game.clone()
    pick(game, "e3603")
    pick(lifted, "OKW")
    assert (where(game, "OKH", "post"), where(lifted, "OKW")) == (["e3603", "delay"], "delay")
    assert not comes_up(game, "logistics") and not comes_up(lifted, "logistics")


@pytest.mark.rule("1", "1.2", "1.3", "6.2")
def test_only_conditional_replacements_come_outside_a_seasonal_turn():
    steps = {"Germany": {"infantry": 1}}
    schedule = [
        {
            "faction": "axis",
            "turns": ["June-July 1941", "Aug-Sept 1941"],
            "replacements": steps,
            "conditional_replacements": steps,
        }
    ]
    game = logistics(
        ("OKW", "german-logistics", "e3608"),
        *pool("german-infantry", "a"),
        turn="June-July 1941",
        last_turn="Aug-Sept 1941",
        schedule=schedule,
    )
    assert (game.view().turn, game.view().segment, takes(game)) == ("June-July 1941", "conditional events", {"a"})


@pytest.mark.rule("1.3.3")
def test_example_two_of_twelve_replacements_are_lost_for_want_of_units():
    names = [f"unit {number}" for number in range(10)]
    game = granted(
        position,
        "soviet",
        {"replacements": {"Russia": {"infantry": 12}}},
        *pool("russian-infantry", *names),
        ("late", "russian-infantry", "pool", {"arrives": "June-July 1941"}),
        last_turn="Aug-Sept 1941",
    )
    take_all(game, *names)
    assert len(game.view().units()) == 10
    assert not comes_up(game, "take replacement")


@pytest.mark.rule("1.3.3")
def test_example_armor_steps_may_be_taken_as_infantry():
    foot, tanks = [f"foot {number}" for number in range(8)], [f"tanks {number}" for number in range(4)]
    units = [*pool("german-infantry", *foot), *pool("german-armor", *tanks)]
    game = granted(position, "axis", {"replacements": {"Germany": {"armor": 3, "infantry": 6}}}, *units)
    greedy = game.clone()
    take_all(game, *foot[:7], *tanks[:2])
    assert (len(game.view().units()), takes(game)) == (9, set())
    take_all(greedy, *tanks[:3])
    assert takes(greedy) == {"foot 0"}


@pytest.mark.rule("1.3.3", "1.3.3.3", "1.3.3.4")
def test_only_mobile_one_step_units_in_the_force_pool_are_taken():
    game = german(
        {"armor": 5},
        *pool("german-mountain", "elite"),
        *pool("german-infantry", "army"),
        *pool("german-army", "big"),
        *pool("german-hq", "hq"),
        *pool("garrison", "guard"),
        *pool("german-air", "air"),
        ("late", "german-armor", "delay"),
        *pool("rumanian-infantry", "ally"),
        minors=["Rumania"],
        counters={"garrison": counter("Germany", "0-1-0", "garrison")},
    )
    assert takes(game) == {"elite", "army"}


@pytest.mark.rule("1.3.3.1", "13.4")
def test_example_minor_replacements_go_to_any_active_minor_as_any_type():
    game = granted(
        position,
        "western",
        {"minor_replacements": 2},
        *pool("french-armor", "a", "b"),
        *pool("polish-reserve", "Polish"),
        *pool("british-infantry", "British"),
        ("Dutch", "belgian-dutch-reserve", "aside"),
        countries=WEST | {"Poland": "western"},
        conquered={"Belgium-Holland": "western"},
    )
    assert takes(game) == {"a", "Polish"}
    take_all(game, "a", "b")
    assert (takes(game), where(game, "Polish")) == (set(), "pool")


@pytest.mark.rule("1.3.3.2")
@pytest.mark.parametrize("symbol", ["airborne", "marine"])
def test_example_an_airborne_or_marine_unit_costs_two_steps(symbol):
    units, kinds = (
        [*pool("special", "special"), *pool("german-infantry", "foot")],
        {"special": counter("Germany", "1-1-2", symbol)},
    )
    assert takes(german({"infantry": 1}, *units, counters=kinds)) == {"foot"}
    game = german({"infantry": 2}, *units, counters=kinds)
    take_all(game, "special")
    assert takes(game) == set()


@pytest.mark.rule("1.3.3.5", "1.3.4")
def test_example_a_colonial_step_buys_only_a_colonial_unit():
    game = granted(
        position,
        "western",
        {"replacements": {"Britain": {"colonial": 1}}},
        *pool("british-infantry", "home"),
        *pool("british-exile-pol", "Pol"),
        countries=WEST,
    )
    assert takes(game) == {"Pol"}
    assert {"w3916", "Eastern US/Canada"} <= locations(game, "Pol")


@pytest.mark.rule("1.3.4")
def test_the_free_french_enter_by_either_list():
    game = granted(
        position,
        "western",
        {"replacements": {"Britain": {"colonial": 1}}},
        *pool("british-exile-fra", "Fra"),
        countries=WEST,
    )
    assert {"w3916", "Africa", "Eastern US/Canada"} <= locations(game, "Fra")


@pytest.mark.rule("1.3.4", "Glossary")
@pytest.mark.parametrize(
    ("kind", "more"),
    [("german-infantry", {}), ("german-air", {}), ("german-infantry-detachment", FLIPPED)],
)
def test_an_empty_city_behind_the_front_receives_enemy_replacements(kind, more):
    game = granted(
        field,
        "soviet",
        {"replacements": {"Russia": {"infantry": 1}}},
        *pool("russian-infantry", "new"),
        ("garrison", kind, "e3210", more),
        ("spearhead", "german-infantry", "e3609"),
        hexes=CITIES,
    )
    assert locations(game, "new") == {"e3608", "e3612"}


@pytest.mark.rule("1.3.4", "10.3", "14.18")
def test_supplied_hqs_at_home_and_logistics_markers_with_a_line_receive_replacements():
    game = german(
        {"infantry": 1},
        *pool("german-infantry", "new"),
        ("home", "german-hq", "e3504"),
        ("lost", "german-hq", "e3201"),
        ("abroad", "german-hq", "e3606"),
        ("OKH", "german-logistics", "e3610"),
        ("OKW", "german-logistics", "e3212"),
        hexes={},
    )
    assert locations(game, "new") == {"e3603", "e3504", "e3610"}


@pytest.mark.rule("1.3.4")
def test_a_german_colonial_needs_a_soviet_strategic_hex_in_german_hands():
    hexes = {at: {"city": "city", "strategic": "soviet"} for at in ("e3210", "e3212")}
    game = german(
        {"infantry": 1},
        *pool("colonial", "new"),
        ("post", "german-infantry-detachment", "e3210", FLIPPED),
        ("OKH", "german-logistics", "e3610"),
        hexes=hexes,
        counters={"colonial": counter("Germany", "1-1-2", colonial=True)},
    )
    assert locations(game, "new") == {"e3210"}


@pytest.mark.rule("1.3.4")
def test_french_colonials_enter_in_dependents_and_other_french_units_at_home():
    game = granted(
        position,
        "western",
        {"replacements": {"France": {"infantry": 1}}},
        *pool("french-colonial", "colonial"),
        *pool("french-infantry", "home"),
        ("raider", "german-infantry", "Tunis"),
        countries=WEST,
    )
    colonial, home = locations(game.clone(), "colonial"), locations(game, "home")
    assert {"w2115", "e1716"} <= colonial and "w2020" not in colonial  # Algiers and Damascus, but not Tunis
    assert "w3516" in home and not home & colonial


@pytest.mark.rule("1.3.4")
def test_russians_may_enter_in_central_asia_but_the_british_use_no_box():
    game = granted(position, "soviet", {"replacements": {"Russia": {"infantry": 1}}}, *pool("russian-infantry", "new"))
    assert "Central Asia" in locations(game, "new")
    game = granted(
        position,
        "western",
        {"replacements": {"Britain": {"infantry": 1}}},
        *pool("british-infantry", "new"),
        countries=WEST,
    )
    assert {game.view().country(place) for place in locations(game, "new")} == {"Britain"}


@pytest.mark.rule("1.3.4", "9.2")
def test_replacements_may_overstack_and_pay_for_it():
    game = german({"infantry": 4}, *pool("german-infantry", *"abcd"), hexes={})
    take_all(game, *"abcd")
    assert choices(game, "overstack", "unit") == set("abcd")


@pytest.mark.rule("1.1.2.2")
def test_reinforcements_arrive_only_for_an_active_country():
    soon = {"arrives": "July-Aug 1941"}
    game = field(
        ("a", "german-armor", "pool", soon),
        ("b", "swede", "pool", soon),
        ("c", "german-hq", "delay", soon),
        ("unit", "german-infantry", "e3603"),
        counters={"swede": counter("Sweden", "1-1-2")},
        segment="reserve movement",
        last_turn="July-Aug 1941",
    )
    assert where(game, "a", "c") == ["aside", "aside"]
    pick(game, "stay")
    assert where(game, "a", "b", "c") == ["pool", "aside", "delay"]


def delayed(die, drm):
    """The turn in which a German air unit returns, if it is in the Delay Box in Sept-Oct 1943."""
    game = field(
        ("air", "german-air", "delay"),
        ("unit", "russian-infantry", "e3612"),
        turn="Sept-Oct 1943",
        last_turn="Nov-Dec 1944",
        faction="soviet",
        segment="reserve movement",
        delay_drm=drm,
    )
    game.set_dice(die)
    while where(game, "air") != "pool":
        skip_to(game, "move")
        pick(game, "stay")
    return game.view().turn


@pytest.mark.rule("7.1", "7.2")
def test_example_a_four_less_one_is_three_turns_of_delay():
    assert delayed(4, {"axis": -1}) == "Mar-Apr 1944"


@pytest.mark.rule("7.1")
@pytest.mark.parametrize(
    ("die", "drm", "turn"),
    [(1, {"axis": -3}, "Nov-Dec 1943"), (6, {"axis": 2}, "Aug-Sept 1944"), (2, {"soviet": 3}, "Jan-Feb 1944")],
)
def test_delay_is_at_least_one_has_no_cap_and_uses_the_owner_s_modifier(die, drm, turn):
    assert delayed(die, drm) == turn
