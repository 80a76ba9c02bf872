"""Advance After Combat and Exploitation."""

import pytest

from positions import FLIPPED, TWO, always, attack, choices, field, marker, move, pick, position, where

PANZER = ("panzer", "german-panzer-army", "e3606")  # 5-4-4
ARMY = ("army", "german-infantry", "e3606", TWO)  # 4-4-3
FOE = ("foe", "russian-infantry", "e3607")
LANE = {f"e{row}{column:02}": {"terrain": "sea"} for row in (35, 37) for column in range(4, 15)}


def won(result, *units, by=(), hexes=None, **more):
    """After an attack on e3607, in a lane one hex wide, so that the retreat plays itself."""
    game = field(*units, segment="regular combat", charts=always(result), hexes=LANE | (hexes or {}), **more)
    attack(game, "e3607", *by)
    return game


def advances(game):
    """The hexes on offer, leaving out those back down the lane."""
    return choices(game, "advance", "hex", "axis") - {"e3604", "e3605"}


@pytest.mark.rule("4.2.7")
@pytest.mark.parametrize("weather", ["clear", "mud", "snow"])
def test_without_armor_a_unit_may_take_only_the_vacated_hex(weather):
    game = won("Dr3 0/0", ARMY, FOE, weather=weather)
    assert (advances(game), choices(game, "advance", "option")) == ({"e3607"}, {"stay"})


@pytest.mark.rule("4.2.7")
def test_nobody_advances_while_the_defender_stands():
    game = won("Ex 0/0", ARMY, ("foe", "russian-infantry", "e3607", TWO))
    pick(game, "lose step", "lose step")
    assert (where(game, "foe"), advances(game)) == ("e3607", set())


@pytest.mark.rule("4.2.7", "2.3.5")
def test_an_advance_drives_off_a_marker_left_behind():
    game = won(
        "Dr1 0/0", ARMY, FOE, ("post", "russian-infantry-detachment", "e3607", FLIPPED), ("air", "russian-air", "e3606")
    )
    assert where(game, "post") == "e3607"
    pick(game, "e3607")
    assert where(game, "army", "post") == ["e3607", "delay"]


HELD_BACK = {
    "unsupplied": ([ARMY, ("raider", "russian-infantry", "e3603")], {}),
    "an hq": ([("hq", "german-hq", "e3606")], {}),
    "no movement allowance": ([("fort", "german-mechanized", "e3606", FLIPPED)], {}),
    "enemy air in the hex": ([ARMY, ("air", "russian-air", "e3607")], {}),
    "supply failure": ([ARMY], {"markers": marker("supply failure", "e3612")}),
    "command failure": ([ARMY], {"markers": marker("command failure", "e3612")}),
    "a country closed to it": (
        [("ally", "rumanian-infantry", "e3606")],
        {"minors": ["Rumania"], "hexes": {"e3606": {"area": "Rumania", "city": "city"}, "e3607": {"area": "Germany"}}},
    ),
}


@pytest.mark.rule("4.2.7", "10.3", "14.12")
@pytest.mark.parametrize("reason", HELD_BACK)
def test_who_cannot_advance(reason):
    units, more = HELD_BACK[reason]
    game = won("Dr1 0/0", *units, FOE, **more)
    assert (where(game, "foe"), advances(game)) == ("e3608", set())


@pytest.mark.rule("4.2.7", "4.2.4")
def test_only_attackers_advance_and_an_hq_among_them_holds_nobody_back():
    game = won(
        "Dr1 0/0", ARMY, ("hq", "german-hq", "e3606"), ("idle", "german-infantry", "e3606"), FOE, by=("army", "hq")
    )
    assert (game.view().subject, choices(game, "advance", "option")) == ("army", {"stay"})


@pytest.mark.rule("4.2.7")
def test_the_remnant_of_a_distant_hq_does_not_advance():
    game = won("Dr1 1/0", ARMY, FOE, ("hq", "german-hq", "e3605"), ("remnant", "german-infantry", "pool"))
    pick(game, "hq", "hq")
    assert (where(game, "remnant"), game.view().subject) == ("e3605", "army")
    assert choices(game, "advance", "option") == {"stay"}


@pytest.mark.rule("4.2.8")
def test_example_three_hexes_of_retreat_give_three_of_exploitation():
    game = won("Dr3 0/1", PANZER, FOE)
    assert (where(game, "foe"), advances(game)) == ("pool", {"e3607", "e3608", "e3609"})


@pytest.mark.rule("4.2.8")
def test_example_a_stand_in_kiev_leaves_one_hex_of_exploitation():
    game = position(
        ("foe", "russian-infantry", "Kiev"),
        ("panzer", "german-panzer-army", "e3508"),
        ceded={"Poland": "Germany"},
        segment="regular combat",
        charts=always("Dr1 0/1"),
    )
    pick(game, "Kiev", "lose step")
    assert (where(game, "foe"), advances(game)) == ("pool", {"e3609"})


@pytest.mark.rule("4.2.8")
def test_unsatisfied_results_add_to_the_distance_up_to_each_unit_s_allowance():
    game = won("Dr3 0/3", PANZER, ("slow", "german-army", "e3606"), FOE)  # a distance of 3 + 2
    assert advances(game) == {"e3607", "e3608", "e3609", "e3610"}
    pick(game, "e3610")
    assert (game.view().subject, advances(game)) == ("slow", {"e3607", "e3608"})


@pytest.mark.rule("4.2.8")
def test_infantry_exploits_even_if_the_armor_died():
    game = won("Dr2 1/1", ARMY, ("tanks", "german-armor", "e3606"), FOE)
    assert (where(game, "tanks"), advances(game)) == ("pool", {"e3607", "e3608"})


@pytest.mark.rule("4.2.8", "8.2")
def test_a_zoc_stops_exploitation_until_a_friend_is_in_it():
    game = won("Dr1 0/3", PANZER, ARMY, FOE, ("flank", "russian-infantry", "e3708"), hexes={"e3708": {}})
    assert advances(game) == {"e3607", "e3608"}
    move(game, "army", "e3608")
    assert advances(game) == {"e3607", "e3608", "e3609"}  # and no overrun of e3708


@pytest.mark.rule("4.2.8")
@pytest.mark.parametrize(("hexside", "last"), [("river", "e3609"), ("mountain", "e3608"), ("strait", "e3608")])
def test_a_mountain_or_strait_hexside_ends_exploitation(hexside, last):
    assert max(advances(won("Dr3 0/1", PANZER, FOE, hexsides={hexside: ["e3607 e3608"]}))) == last


@pytest.mark.rule("4.2.8", "11.3", "11.4", "11.5")
@pytest.mark.parametrize(("weather", "last"), [("mud", "e3607"), ("storms", "e3608"), ("snow", "e3608")])
def test_only_mud_prevents_exploitation(weather, last):
    assert max(advances(won("Dr3 0/1", PANZER, FOE, weather=weather))) == last


@pytest.mark.rule("4.2.8", "14.12")
def test_exploitation_ends_short_of_a_failure_hex():
    assert advances(won("Dr3 0/1", PANZER, FOE, markers=marker("command failure", "e3614"))) == {"e3607", "e3608"}


@pytest.mark.rule("4.2.8", "2.3.5")
def test_exploitation_goes_on_through_an_enemy_marker():
    game = won("Dr3 0/1", PANZER, FOE, ("post", "russian-infantry-detachment", "e3608", FLIPPED))
    pick(game, "e3608")
    assert max(advances(game)) == "e3609"
    pick(game, "e3609")
    assert where(game, "panzer", "post") == ["e3609", "delay"]
