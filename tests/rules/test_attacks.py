"""Who may attack, HQ support, odds and column shifts."""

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
    skip_to,
    where,
)
from tkenv import TkError

ARMY = ("army", "german-infantry", "e3606", TWO)  # 4-4-3
FOE = ("foe", "russian-infantry", "e3607")  # 1-1-2; e3606, e3706 and e3506 face it from the west
BLITZ = {"segment": "blitz combat", "markers": marker("blitz", "e3606")}


def battle(*units, **more):
    return field(*units, **{"segment": "regular combat"} | more)


def targets(game, segment="regular combat", faction="axis"):
    return choices(game, "attack", "hex", faction) if game.view().segment == segment else set()


def shifts(game, *attackers, **support):
    return game.view().odds("e3607", attackers or ["army"], **support).shifts


def rolled(game):
    return [event.details for event in game.events() if event.kind == "combat"]


def duel(attack_total, defence_total, *units, **more):
    kinds = {"a": counter("Germany", f"{attack_total}-1-3"), "d": counter("Russia", f"1-{defence_total}-2")}
    return battle(("army", "a", "e3606"), ("foe", "d", "e3607"), *units, counters=kinds, **more)


@pytest.mark.rule("4.2.2")
@pytest.mark.parametrize(
    ("totals", "column"),
    [((11, 4), "2-1"), ((12, 4), "3-1"), ((3, 2), "3-2"), ((5, 1), "4-1"), ((20, 1), "9-1"), ((2, 3), "1-2")],
)
def test_example_odds_round_for_the_defender(totals, column):
    game = duel(*totals)
    attack(game, "e3607")
    assert rolled(game)[0]["column"] == column


@pytest.mark.rule("4.2.2", "4.2.3.1")
def test_example_three_shifts_take_3_1_to_9_1():
    air = [(f"air {at}", "german-air", at) for at in ("e3606", "e3707", "e3507")]
    assert duel(3, 1, *air).view().odds("e3607", ["army"]).column == "9-1"


@pytest.mark.rule("4.2.2")
@pytest.mark.parametrize(("totals", "column"), [((20, 1), "6-1"), ((1, 3), "1-3")])
def test_odds_are_capped_before_and_after_the_shifts(totals, column):
    assert duel(*totals, hexes={"e3607": {"terrain": "forest"}}).view().odds("e3607", ["army"]).column == column


@pytest.mark.rule("4.2.2", "4.2.4")
def test_the_die_picks_the_row():
    game = duel(1, 1)
    game.set_dice(6)
    attack(game, "e3607")
    who = {"attackers": "army", "faction": "axis", "turn": "June-July 1941"}
    assert rolled(game) == [{"column": "1-1", "die": 6, "result": "Ad 1/0", **who}]


@pytest.mark.rule("4.2.1.1")
@pytest.mark.parametrize(("totals", "allowed"), [((1, 3), True), ((1, 4), False), ((0, 1), False)])
def test_an_attack_needs_a_factor_and_raw_odds_of_1_3(totals, allowed):
    assert ("e3607" in targets(duel(*totals, ("air", "german-air", "e3607")))) == allowed


@pytest.mark.rule("4.2.1.1")
def test_the_attacker_s_hq_counts_toward_the_least_odds_and_the_defender_s_does_not():
    game = duel(1, 9, ("hq", "german-hq", "e3605"), ("front", "russian-hq", "e3609"))
    attack(game, "e3607")
    pick(game, "front")
    assert rolled(game)[0]["column"] == "1-3"


@pytest.mark.rule("4.2.1.1")
def test_too_few_units_cannot_be_sent_in():
    game = duel(1, 6, ("second", "german-infantry", "e3706"), ("third", "german-infantry", "e3506"))
    pick(game, "e3607", "army")
    assert "done" not in offered(game, "option")
    pick(game, "second")
    assert "done" in offered(game, "option")


@pytest.mark.rule("4.2.1.1")
@pytest.mark.parametrize(("hexside", "allowed"), [("sea", False), ("strait", True), ("mountain", True)])
def test_no_attack_crosses_an_all_sea_hexside(hexside, allowed):
    game = battle(("army", "german-infantry", "e3706"), FOE, hexsides={hexside: ["e3706 e3607"]})
    assert ("e3607" in targets(game)) == allowed


@pytest.mark.rule("4.2.1.1")
def test_example_germans_one_minor_country_and_exp_units_attack_together():
    game = battle(
        ARMY,
        FOE,
        ("spare", "german-infantry", "e3606"),
        ("Hungarian", "hungarian-infantry", "e3706"),
        ("Exp", "rumanian-expeditionary", "e3706"),
        ("Rumanian", "rumanian-infantry", "e3506"),
        minors=["Hungary", "Rumania"],
    )
    pick(game, "e3607", "army", "Hungarian", "Exp")
    assert offered(game, "unit") == {"spare"}


@pytest.mark.rule("4.2.1")
def test_a_unit_attacks_once_and_a_hex_is_attacked_once_but_a_stack_may_split():
    others = [("north", "russian-infantry", "e3706"), ("south", "russian-infantry", "e3506")]
    game = battle(ARMY, ("corps", "german-infantry", "e3606"), FOE, *others, charts=always("Ad 0/0"))
    attack(game, "e3607", "army")
    pick(game, "lose step")
    assert targets(game) == {"e3706", "e3506"}
    attack(game, "e3706")
    pick(game, "lose step")
    assert (where(game, "army", "corps"), targets(game)) == (["e3606", "pool"], set())


@pytest.mark.rule("4.2.1")
def test_supply_and_enemy_air_do_not_matter_to_attacking():
    game = battle(
        ("army", "german-infantry", "e3208"), ("foe", "russian-infantry", "e3209"), ("air", "russian-air", "e3208")
    )
    assert not game.view().is_supplied("army") and targets(game) == {"e3209"}


@pytest.mark.rule("4.2.1")
def test_a_unit_that_has_retreated_defends_its_new_hex():
    game = battle(
        ARMY,
        FOE,
        ("second", "german-infantry", "e3609", TWO),
        ("rear", "russian-infantry", "e3608"),
        hexsides={"sea": ["e3707 e3607 e3507"]},
        charts=always("Dr1 0/0"),
    )
    attack(game, "e3607")
    pick(game, "stay")
    attack(game, "e3608")
    assert rolled(game)[1]["column"] == "2-1"  # 4 to 1 + 1


@pytest.mark.rule("4.2.2", "4.2.1.2")
@pytest.mark.parametrize(("kind", "more"), [("russian-infantry-detachment", FLIPPED), ("russian-logistics", {})])
def test_a_lone_marker_falls_without_a_roll_support_or_exploitation(kind, more):
    game = battle(
        ("panzer", "german-panzer-army", "e3606"), ("post", kind, "e3607", more), ("hq", "russian-hq", "e3609")
    )
    attack(game, "e3607")
    assert (where(game, "post"), rolled(game), choices(game, "advance", "hex")) == ("delay", [], {"e3607"})


@pytest.mark.rule("4.2.1.2", "4.2.2", "4.2.3.5")
def test_each_side_chooses_its_own_support_which_adds_factors_and_a_shift():
    game = battle(ARMY, FOE, ("hq", "german-hq", "e3605", THREE), ("front", "russian-hq", "e3609"))
    attack(game, "e3607")
    assert (choices(game, "attack support", "unit", "axis"), offered(game, "option")) == ({"hq"}, {"done"})
    declined = game.clone()
    pick(game, "hq")
    assert (choices(game, "defence support", "unit", "soviet"), offered(game, "option")) == ({"front"}, {"done"})
    pick(game, "front")
    pick(declined, "done", "front")
    assert rolled(game)[0]["column"] == "2-1"  # 8 to 3, and the shifts cancel
    assert rolled(declined)[0]["column"] == "1-2"  # 4 to 3, shifted left


UNSUPPORTED = {
    "three hexes away": ([ARMY, ("hq", "german-hq", "e3604")], {}),
    "unsupplied": ([ARMY, ("hq", "german-hq", "e3605"), ("raider", "russian-infantry", "e3603")], {}),
    "of another nation": (
        [("army", "rumanian-infantry", "e3606"), ("hq", "german-hq", "e3605")],
        {"minors": ["Rumania"]},
    ),
    "behind a neutral": (
        [("army", "german-infantry", "e3706"), ("hq", "german-hq", "e3605")],
        {"hexes": {"e3606": {"area": "Sweden"}}},
    ),
    "a second hq": ([("army", "german-hq", "e3606"), ("hq", "german-hq", "e3605")], {}),
}


@pytest.mark.rule("4.2.1.2")
@pytest.mark.parametrize("reason", UNSUPPORTED)
def test_an_hq_that_cannot_support(reason):
    units, more = UNSUPPORTED[reason]
    game = battle(*units, FOE, **more)
    attack(game, "e3607")
    assert len(rolled(game)) == 1  # straight to the die


@pytest.mark.rule("4.2.1.2")
@pytest.mark.parametrize(
    ("between", "more"),
    [
        ([("screen", "russian-infantry", "e3606")], {}),
        ([], {"hexes": {"e3606": {"terrain": "sea"}}, "hexsides": {"rail": []}}),
    ],
)
def test_support_passes_over_enemies_and_the_sea(between, more):
    more = more | {"hexes": more.get("hexes", {}) | {"e3605": {"area": "Germany", "city": "city"}}}
    game = battle(("army", "german-infantry", "e3706"), ("hq", "german-hq", "e3605"), FOE, *between, **more)
    attack(game, "e3607")
    assert choices(game, "attack support", "unit") == {"hq"}


@pytest.mark.rule("4.2.1.2")
def test_an_hq_cannot_attack_at_range_by_itself():
    assert targets(battle(("hq", "german-hq", "e3605"), FOE)) == set()


@pytest.mark.rule("4.2.1.2", "4.2.3.5")
def test_an_hq_supports_once_but_still_defends_its_own_hex():
    game = battle(
        ARMY,
        FOE,
        ("front", "russian-hq", "e3608"),
        ("wing", "russian-infantry", "e3707"),
        ("second", "german-infantry", "e3807", TWO),
        ("third", "german-infantry", "e3507", TWO),
        charts=always("Ad 0/0"),
    )
    attack(game, "e3607", "army")
    pick(game, "front", "lose step")
    attack(game, "e3707")
    assert game.view().decision_kind == "attacker result"
    pick(game, "lose step")
    attack(game, "e3608")
    assert rolled(game)[2]["column"] == "3-2"  # 4 to 2, shifted left


@pytest.mark.rule("4.2.1.2")
def test_attacking_an_hq_soaks_off_its_support():
    game = battle(
        ARMY,
        FOE,
        ("front", "russian-hq", "e3608"),
        ("soak", "german-infantry", "e3708", TWO),
        hexes={"e3608": {"city": "city"}},
        charts=always("Ad 0/0"),
    )
    direct = game.clone()
    attack(direct, "e3607")
    assert direct.view().decision_kind == "defence support"
    attack(game, "e3608")
    pick(game, "lose step")
    attack(game, "e3607")
    assert game.view().decision_kind == "attacker result"


@pytest.mark.rule("4.2.1.2")
def test_a_hex_with_an_hq_gets_no_second_one():
    game = battle(ARMY, ("foe", "russian-hq", "e3607"), ("front", "russian-hq", "e3609"))
    attack(game, "e3607")
    assert rolled(game)[0]["column"] == "3-2"


@pytest.mark.rule("4.2.3.5", "10.3")
def test_unsupplied_hqs_fight_without_a_shift():
    game = battle(("hq", "german-hq", "e3208"), ("front", "russian-hq", "e3209"))
    odds = game.view().odds("e3209", ["hq"])
    assert (odds.attack, odds.defence, odds.shifts) == (2, 2, {})


@pytest.mark.rule("4.2.1.2")
def test_the_odds_refuse_support_from_what_cannot_give_it():
    game = battle(ARMY, FOE, ("far", "german-hq", "e3603"), ("corps", "german-infantry", "e3605"))
    for name in ("far", "corps"):
        with pytest.raises(TkError, match=f"{name} is not a supplied HQ within range"):
            shifts(game, support=name)


@pytest.mark.rule("4.2.3", "4.2.3.1", "4.2.3.7", "11", "11.3", "11.4", "11.5")
@pytest.mark.parametrize(
    ("kind", "expected"), [("german-air", {"attacker air": 1}), ("russian-air", {"defender air": -1})]
)
@pytest.mark.parametrize(
    ("weather", "at", "counts"),
    [
        ("clear", "e3607", True),
        ("clear", "e3608", True),
        ("clear", "e3609", False),
        ("mud", "e3607", False),
        ("storms", "e3607", True),
        ("storms", "e3608", False),
        ("snow", "e3607", True),
        ("snow", "e3608", False),
    ],
)
def test_air_shifts_by_distance_and_weather(kind, expected, weather, at, counts):
    mud = {"mud": -1} if weather == "mud" else {}
    assert shifts(battle(ARMY, FOE, ("air", kind, at), weather=weather)) == (expected if counts else {}) | mud


@pytest.mark.rule("4.2.3.1")
def test_air_helps_only_a_force_with_its_own_nation():
    game = battle(ARMY, FOE, ("ally", "rumanian-infantry", "e3706"), ("air", "german-air", "e3607"), minors=["Rumania"])
    assert (shifts(game, "ally"), shifts(game, "ally", "army")) == ({}, {"attacker air": 1})


@pytest.mark.rule("4.2.3.3")
def test_armor_shifts_once_in_blitz_combat_and_only_when_supplied():
    tanks = [("a", "german-armor", "e3606"), ("b", "german-mechanized", "e3606"), FOE]
    assert shifts(battle(*tanks, **BLITZ), "a", "b") == {"attacker armor": 1}
    assert shifts(battle(*tanks, markers=BLITZ["markers"]), "a", "b") == {}
    assert shifts(battle(*tanks, ("raider", "russian-infantry", "e3603"), **BLITZ), "a", "b") == {}


@pytest.mark.rule("4.2.3.4")
@pytest.mark.parametrize(("kind", "more"), [("russian-line-fortress", {}), ("russian-def", FLIPPED)])
def test_a_fortress_shifts_even_unsupplied(kind, more):
    game = battle(ARMY, ("fort", kind, "e3607", more), ("raider", "german-infantry", "e3612"))
    assert not game.view().is_supplied("fort") and shifts(game) == {"fortress": -1}


@pytest.mark.rule("4.2.3.8")
@pytest.mark.parametrize(("hex_", "total"), [({}, -1), ({"city": "city"}, -2)])
def test_example_the_lowest_hexside_shift_is_added_to_the_hex_s(hex_, total):
    game = battle(
        ARMY,
        FOE,
        ("wing", "german-infantry", "e3706"),
        ("open", "german-infantry", "e3506"),
        hexes={"e3607": hex_},
        hexsides={"river": ["e3606 e3607"], "mountain": ["e3706 e3607"]},
    )
    assert sum(shifts(game, "army", "wing").values()) == total
    assert "hexside" not in shifts(game, "army", "wing", "open")


@pytest.mark.rule("4.1.2", "14.6")
@pytest.mark.parametrize(("at", "enabled"), [("e3606", True), ("e3604", True), ("e3603", False), ("e3609", False)])
def test_blitz_attackers_stand_within_two_hexes_of_the_marker(at, enabled):
    game = battle(ARMY, FOE, segment="blitz combat", markers=marker("blitz", at))
    assert bool(targets(game, "blitz combat")) == enabled


@pytest.mark.rule("4.1.2")
def test_the_attacker_s_hq_and_air_must_be_blitz_enabled_but_not_the_defender_s():
    game = battle(
        ARMY,
        FOE,
        ("hq", "german-hq", "e3505"),
        ("air", "german-air", "e3507"),
        ("front", "russian-hq", "e3609"),
        ("cover", "russian-air", "e3707"),
        segment="blitz combat",
        markers=marker("blitz", "e3805"),
    )
    assert shifts(game) == {"defender air": -1}
    attack(game, "e3607")
    assert choices(game, "defence support", "unit", "soviet") == {"front"}


@pytest.mark.rule("4.1.2", "11.3", "11.4", "11.5")
@pytest.mark.parametrize("weather", ["mud", "storms", "snow"])
def test_bad_weather_stops_a_german_blitz_but_not_regular_combat(weather):
    game = battle(ARMY, FOE, weather=weather, **BLITZ)
    assert (game.view().segment, targets(game)) == ("regular combat", {"e3607"})


@pytest.mark.rule("4.1.2", "11.5")
@pytest.mark.parametrize(("weather", "allowed"), [("snow", True), ("storms", False)])
def test_russians_and_finns_blitz_in_snow(weather, allowed):
    game = battle(
        ("army", "german-infantry", "e3606"),
        FOE,
        weather=weather,
        faction="soviet",
        segment="blitz combat",
        markers=marker("blitz", "e3607", "soviet"),
    )
    assert bool(targets(game, "blitz combat", "soviet")) == allowed
    finns = battle(("ski", "finnish-ski", "e3606"), FOE, minors=["Finland"], weather=weather, **BLITZ)
    assert bool(targets(finns, "blitz combat")) == allowed


@pytest.mark.rule("4.1.2", "11.5")
@pytest.mark.parametrize(
    ("kind", "ss_at", "allowed"),
    [("german-infantry", "e3605", True), ("german-infantry", "e3604", False), ("rumanian-infantry", "e3605", False)],
)
def test_germans_beside_the_ss_blitz_in_snow(kind, ss_at, allowed):
    game = battle(
        ("unit", kind, "e3606"),
        ("ss", "ss", ss_at),
        FOE,
        minors=["Rumania"],
        weather="snow",
        counters={"ss": counter("Germany", "2-2-3", ss=True)},
        **BLITZ,
    )
    assert bool(targets(game, "blitz combat")) == allowed


@pytest.mark.rule("4", "4.1.2", "4.2", "4.2.1")
def test_a_unit_and_a_hex_may_fight_in_both_segments():
    game = battle(ARMY, FOE, charts=always("Ad 0/0"), **BLITZ)
    attack(game, "e3607")
    pick(game, "lose step")
    skip_to(game, "attack")
    assert targets(game) == {"e3607"}
