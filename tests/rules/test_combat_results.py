"""Retreats, routs, conversion and step losses."""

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
    marker,
    offered,
    pick,
    position,
    values,
    where,
)

ARMY = ("army", "german-infantry", "e3606", TWO)  # 4-4-3; its ZOC covers e3706 and e3506
FOE = ("foe", "russian-infantry", "e3607", TWO)  # 3-3-2
EAST = {"e3608", "e3707", "e3507"}
WEST = {"e3605", "e3705", "e3505"}
CITY = {"e3607": {"city": "city"}}


def fought(result, *units, by=(), **more):
    """The position just after an attack on e3607 has rolled this result."""
    game = field(*units, segment="regular combat", charts=always(result), **more)
    attack(game, "e3607", *by)
    return game


def retreats(game):
    return choices(game, "defender retreat", "hex", "soviet")


def steps(game, *units):
    shown = [game.view().unit(unit) for unit in units]
    return [0 if unit.place in ("pool", "delay") else unit.steps for unit in shown]


@pytest.mark.rule("4.2.4.1")
@pytest.mark.parametrize("result", ["Ad 0/0", "Ex 0/0"])
def test_an_attacker_who_retreats_ends_the_matter(result):
    game = fought(result, ARMY, FOE)
    assert choices(game, "attacker result", "option", "axis") == {"retreat", "lose step"}
    pick(game, "retreat")
    assert choices(game, "attacker retreat", "hex", "axis") == WEST
    pick(game, "e3605")
    assert (where(game, "army", "foe"), steps(game, "army", "foe")) == (["e3605", "e3607"], [2, 2])
    assert game.view().segment == "reserve movement"  # the defender does not advance


@pytest.mark.rule("4.2.4.1")
def test_ad_costs_one_step_from_the_whole_force():
    game = fought("Ad 0/0", ARMY, ("wing", "german-infantry", "e3706", TWO), FOE)
    pick(game, "lose step")
    assert choices(game, "lose step", "unit", "axis") == {"army", "wing"}
    pick(game, "wing")
    assert steps(game, "army", "wing", "foe") == [2, 1, 2]


@pytest.mark.rule("4.2.4.1")
def test_after_the_attacker_pays_for_ex_the_defender_chooses():
    game = fought("Ex 0/0", ARMY, FOE)
    pick(game, "lose step")
    assert (retreats(game), offered(game, "option")) == (EAST, {"lose step"})
    pick(game, "lose step")
    assert (steps(game, "army", "foe"), where(game, "foe")) == ([1, 1], "e3607")


@pytest.mark.rule("4.2.4.1", "11.2")
@pytest.mark.parametrize("weather", ["mud", "storms", "snow"])
def test_bad_weather_lowers_a_dr_result_but_not_attrition(weather):
    assert fought("Dr1 0/0", ARMY, FOE, weather=weather).view().decision_kind == "attacker result"
    for result, path in (("Dr2 0/1", ["e3608"]), ("Dr3 0/1", ["e3608", "e3609"])):
        game = fought(result, ARMY, FOE, weather=weather)
        pick(game, *path)
        assert (game.view().decision_kind, steps(game, "foe")) == ("advance", [1])


@pytest.mark.rule("4.2.4", "4.2.5")
def test_only_the_units_that_attacked_retreat_each_stack_its_own_way():
    game = fought(
        "Ad 0/0",
        ARMY,
        ("mate", "german-infantry", "e3606"),
        ("idle", "german-infantry", "e3606"),
        ("wing", "german-infantry", "e3706"),
        FOE,
        by=("army", "mate", "wing"),
    )
    pick(game, "retreat")
    while game.view().decision_kind == "attacker retreat":
        pick(game, "e3505" if "e3505" in offered(game, "hex") else "e3806")
    assert where(game, "army", "mate", "idle", "wing") == ["e3505", "e3505", "e3606", "e3806"]


@pytest.mark.rule("4.2.4.1")
def test_the_attacker_must_lose_a_step_unless_every_stack_can_retreat():
    game = fought(
        "Ad 0/0",
        ARMY,
        ("wing", "german-infantry", "e3706"),
        FOE,
        hexsides={"sea": ["e3705 e3706 e3806", "e3706 e3807"]},
    )
    assert choices(game, "lose step", "unit", "axis") == {"army", "wing"}


@pytest.mark.rule("4.2.4", "4.2.4.2", "4.2.6")
def test_the_retreat_comes_first_then_the_attacker_s_losses_then_the_defender_s():
    game = fought(
        "Dr1 1/2", ARMY, ("wing", "german-infantry", "e3606"), FOE, ("mate", "russian-infantry", "e3607", TWO)
    )
    assert (retreats(game), offered(game, "option")) == (EAST, set())
    pick(game, "e3608")
    assert choices(game, "lose step", "unit", "axis") == {"army", "wing"}
    pick(game, "wing")
    assert choices(game, "lose step", "unit", "soviet") == {"foe", "mate"}
    pick(game, "foe", "mate")
    assert (where(game, "foe", "mate"), steps(game, "foe", "mate", "wing")) == (["e3608", "e3608"], [1, 1, 0])


@pytest.mark.rule("4.2.5")
def test_a_rout_sweeps_up_ground_units_but_not_air_or_markers():
    behind = [
        ("rear", "russian-infantry", "e3608"),
        ("air", "russian-air", "e3608"),
        ("post", "russian-infantry-detachment", "e3608", FLIPPED),
    ]
    game = fought("Dr2 0/1", ARMY, FOE, *behind)
    pick(game, "e3608", "e3609")
    assert where(game, "foe", "rear", "air", "post") == ["e3609", "e3609", "e3608", "e3608"]
    assert choices(game, "lose step", "unit", "soviet") == {"foe", "rear"}


@pytest.mark.rule("4.2.5")
def test_example_an_hq_caught_in_a_rout_can_no_longer_support():
    game = fought(
        "Dr1 0/0",
        ARMY,
        FOE,
        ("front", "russian-hq", "e3608"),
        ("wing", "russian-infantry", "e3808"),
        ("second", "german-infantry", "e3908"),
    )
    pick(game, "done")
    spared = game.clone()
    for each, to in ((game, "e3608"), (spared, "e3507")):
        pick(each, to, "stay")
        attack(each, "e3808")
    assert (spared.view().decision_kind, game.view().decision_kind) == ("defence support", "defender retreat")


@pytest.mark.rule("4.2.5")
def test_attackers_who_fall_back_on_friends_draw_them_into_the_combat():
    game = fought("Ad 1/0", ARMY, FOE, ("rear", "german-infantry", "e3605"))
    pick(game, "retreat", "e3605")
    assert choices(game, "lose step", "unit", "axis") == {"army", "rear"}


@pytest.mark.rule("4.2.5.1", "8.2")
def test_a_hex_free_of_zoc_comes_before_one_with_a_friend():
    units = [ARMY, FOE, ("flank", "german-infantry", "e3708"), ("rear", "russian-infantry", "e3608")]
    game = fought("Dr1 0/0", *units)
    assert where(game, "foe") == "e3507"
    game = fought("Dr1 0/0", *units, hexes={"e3507": {"terrain": "sea"}})
    assert where(game, "foe") == "e3608"


@pytest.mark.rule("4.2.5.1")
@pytest.mark.parametrize(
    ("kind", "more", "place"), [("russian-air", {}, "e3608"), ("russian-infantry-detachment", FLIPPED, "e3607")]
)
def test_friendly_air_opens_a_retreat_through_a_zoc_but_a_marker_does_not(kind, more, place):
    game = fought(
        "Dr1 0/0",
        ARMY,
        FOE,
        ("flank", "german-infantry", "e3609"),
        ("friend", kind, "e3608", more),
        hexsides={"sea": ["e3707 e3607 e3507"]},
    )
    assert where(game, "foe") == place


@pytest.mark.rule("4.2.5.1")
def test_example_from_leipzig_no_retreat_stays_beside_prague():
    game = position(
        ("8th", "german-infantry", "Leipzig", TWO),
        ("fort", "fort", "Prague"),
        counters={"fort": counter("Czechoslovakia", "0-3-0", "fortress", 2)},
        countries={"Germany": "axis", "Czechoslovakia": "western"},
        segment="regular combat",
        charts=always("Ad 0/0"),
    )
    assert not game.view().in_enemy_zoc("w3625") and not game.view().in_enemy_zoc("w3523")
    pick(game, "Prague", "retreat")
    assert offered(game, "hex") == {"w3724", "w3723", "w3623"}


@pytest.mark.rule("4.2.5.1")
def test_example_each_hex_of_a_retreat_from_odessa_is_farther_away():
    game = position(
        ("18th", "russian-infantry", "Odessa", TWO),
        ("army", "german-infantry", "e3108", TWO),
        ceded={"Bessarabia": "Russia"},
        segment="regular combat",
        charts=always("Dr3 0/0"),
    )
    pick(game, "Odessa", "e3210", "Nikolayev")
    assert retreats(game) == {"e3212", "e3311"}


@pytest.mark.rule("4.2.5.2")
def test_example_from_copenhagen_a_retreat_crosses_the_strait_but_not_the_sea():
    game = position(
        ("guard", "british-infantry", "Copenhagen"),
        ("army", "german-infantry", "w4223", TWO),
        countries={"Germany": "axis", "Britain": "western", "Denmark-Norway": "western", "Sweden": "western"},
        segment="regular combat",
        charts=always("Dr1 0/0"),
    )
    pick(game, "Copenhagen")
    assert choices(game, "defender retreat", "hex", "western") == {"w4124"}


@pytest.mark.rule("4.2.5.2")
def test_no_retreat_enters_neutral_land_or_enemy_air_but_markers_give_way():
    game = fought(
        "Dr1 0/0",
        ARMY,
        FOE,
        ("air", "german-air", "e3707"),
        ("post", "german-logistics", "e3608"),
        hexes={"e3507": {"area": "Sweden"}},
    )
    assert where(game, "foe", "post") == ["e3608", "delay"]


@pytest.mark.rule("4.2.5.2")
def test_no_retreat_enters_an_off_map_box():
    game = position(
        ("foe", "russian-infantry", "e4327"),
        ("army", "german-infantry", "e4326", TWO),
        segment="regular combat",
        charts=always("Dr1 0/0"),
    )
    pick(game, "e4327")
    assert "e4428" in retreats(game) and "Central Asia" not in retreats(game)


@pytest.mark.rule("4.2.5")
def test_a_retreat_ignores_the_limits_on_movement():
    game = fought(
        "Ad 0/0",
        ("ally", "rumanian-infantry", "e3606"),
        FOE,
        ("air", "russian-air", "e3606"),
        minors=["Rumania"],
        hexes={"e3605": {"area": "Germany"}},
        weather="mud",
    )
    pick(game, "retreat")
    assert offered(game, "hex") == WEST


@pytest.mark.rule("4.2.5.2")
def test_an_attack_with_an_hq_in_support_cannot_fall_back():
    game = fought("Ad 0/0", ARMY, FOE, ("hq", "german-hq", "e3605"))
    pick(game, "hq")
    assert choices(game, "lose step", "unit", "axis") == {"army", "hq"}


@pytest.mark.rule("4.2.5.2", "4.2.5.3")
def test_a_stack_with_a_fortress_pays_in_steps_until_the_fortress_is_gone():
    game = fought("Dr2 0/0", ARMY, FOE, ("fort", "russian-def", "e3607", FLIPPED))
    assert choices(game, "lose step", "unit", "soviet") == {"foe", "fort"}
    pick(game, "fort")
    assert (retreats(game), offered(game, "option")) == (EAST, set())


@pytest.mark.rule("4.2.5.3")
def test_a_surrounded_force_pays_a_step_for_each_hex():
    game = fought("Dr2 0/0", ARMY, ("behind", "german-infantry", "e3608"), FOE)
    assert where(game, "foe") == "pool"


@pytest.mark.rule("4.2.5.3")
def test_example_a_retreat_that_runs_into_an_hq_turns_into_a_loss():
    game = fought("Dr3 0/0", ARMY, FOE, ("front", "russian-hq", "e3609"))
    pick(game, "done", "e3608", "e3609")
    assert choices(game, "lose step", "unit", "soviet") == {"foe", "front"}
    pick(game, "foe")
    assert (game.view().decision_kind, where(game, "foe")) == ("advance", "e3609")


@pytest.mark.rule("4.2.5.3")
def test_example_the_8th_army_retreats_once_its_hq_in_breslau_is_reduced():
    game = position(
        ("8th", "german-infantry", "w3627", TWO),
        ("G", "german-hq", "Breslau"),
        ("VG", "german-infantry", "pool"),
        ("north", "russian-infantry", "e3601", TWO),
        ("south", "russian-infantry", "w3527", TWO),
        ceded={"Czechoslovakia": "Germany"},
        conquered={"Poland": "western"},
        faction="soviet",
        segment="regular combat",
        charts=always("Dr3 0/0"),
    )
    attack(game, "w3627")
    pick(game, "G", "G")  # it supports, and takes the loss
    assert where(game, "G", "VG") == ["delay", "w3626"]
    assert choices(game, "defender retreat", "hex", "axis") == {"w3726", "w3626"}
    apart = game.clone()
    pick(apart, "w3726", "w3826")
    assert where(apart, "8th", "VG") == ["w3826", "w3626"]
    pick(game, "Breslau")
    assert offered(game, "hex") == {"w3725", "w3625", "w3525"}
    pick(game, "w3725")
    assert where(game, "8th", "VG") == ["w3725", "w3725"]


STANDS = {
    "city": ({"hexes": CITY}, True),
    "city beside a Blitz marker": ({"hexes": CITY, "markers": marker("blitz", "e3606")}, True),
    "city under a Blitz marker": ({"hexes": CITY, "markers": marker("blitz", "e3607")}, False),
    "mountain and strait": ({"hexsides": {"mountain": ["e3606 e3607"], "strait": ["e3706 e3607"]}}, True),
    "mountain and river": ({"hexsides": {"mountain": ["e3606 e3607"], "river": ["e3706 e3607"]}}, False),
}


@pytest.mark.rule("4.2.5.3", "14.6")
@pytest.mark.parametrize("ground", STANDS)
def test_where_a_defender_may_choose_losses_over_retreat(ground):
    more, may_stand = STANDS[ground]
    game = fought("Dr1 0/0", ARMY, ("wing", "german-infantry", "e3706"), FOE, **more)
    assert retreats(game) and ("lose step" in offered(game, "option")) == may_stand


@pytest.mark.rule("4.2.5.3")
def test_conversion_may_be_partial_but_ends_on_leaving_the_hex():
    game = fought("Dr3 0/0", ARMY, FOE, hexes=CITY | {"e3608": {"city": "city"}})
    pick(game, "lose step", "e3608")
    assert (steps(game, "foe"), "e3609" in retreats(game), offered(game, "option")) == ([1], True, set())


@pytest.mark.rule("4.2.6.1")
def test_example_the_first_loss_is_armor_and_the_second_is_free():
    game = fought(
        "Ad 1/0",
        ("panzer", "german-panzer-army", "e3606", THREE),
        ARMY,
        FOE,
        hexes={at: {"area": "Sweden"} for at in WEST},
    )
    assert values(game, "panzer") == "5-4-4"
    assert choices(game, "lose step", "unit", "axis") == {"panzer", "army"}


POOL = [
    ("foot", "german-infantry", "pool"),
    ("tanks", "german-armor", "pool"),
    ("elite", "german-mountain", "pool"),
    ("guards", "german-mechanized", "pool"),
]


@pytest.mark.rule("4.2.6.1", "4.2.6.2")
def test_an_attacking_panzer_army_of_two_steps_loses_its_armor():
    game = fought("Ad 0/0", ("panzer", "german-panzer-army", "e3606"), FOE, *POOL)
    pick(game, "lose step")
    assert where(game, "panzer", "foot", "tanks") == ["delay", "e3606", "pool"]


def defended(unit, *pool):
    game = field(
        unit,
        ("foe", "russian-infantry", "e3607", TWO),
        *pool,
        hexes={"e3606": {"city": "city"}},
        faction="soviet",
        segment="regular combat",
        charts=always("Dr1 0/0"),
    )
    attack(game, "e3606")
    if "lose step" in offered(game, "option"):
        pick(game, "lose step")
    return game


@pytest.mark.rule("4.2.6.2")
@pytest.mark.parametrize("kind", ["german-panzer-army", "german-wall-fortress"])
def test_example_a_two_step_defender_leaves_infantry_or_armor_but_no_elite(kind):
    game = defended(("unit", kind, "e3606"), *POOL)
    assert choices(game, "choose remnant", "unit", "axis") == {"foot", "tanks"}
    pick(game, "tanks")
    assert where(game, "unit", "tanks") == ["delay", "e3606"]


@pytest.mark.rule("4.2.6.2")
def test_example_a_three_step_unit_flips():
    assert values(defended(("unit", "german-panzer-army", "e3606", THREE)), "unit") == "5-4-4"


@pytest.mark.rule("4.2.6.2")
def test_a_two_step_unit_that_the_force_pool_cannot_replace_is_lost_whole():
    assert where(defended(("unit", "german-army", "e3606"), *POOL[1:]), "unit") == "pool"
