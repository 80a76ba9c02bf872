"""Beachheads as terrain, marines, Airdrop markers in combat, and moves between Off-Map Boxes."""

import pytest

from positions import THREE, TWO, always, attack, campaign, choices, counter, field, marker, moves, offered, pick, where
from tkenv.games.totaler_krieg.rules.odds import in_support_range
from tkenv.games.totaler_krieg.rules.pieces import put
from tkenv.games.totaler_krieg.rules.stacking import is_overstacked
from tkenv.games.totaler_krieg.rules.terms import Cause
from tkenv.jit.records import NONE

LAKE = {"e3504": {"terrain": "sea"}}  # between e3503 in Germany and e3505 in Russia
FOE = ("foe", "russian-infantry", "e3505")
KINDS = {"marine": counter("Germany", "2-2-3", "marine"), "paras": counter("Germany", "1-1-3", "airborne")}
CHANNEL = {"sea": ["e3504 e3505"]}


def beach(*units, face=0, **more):
    head = ("head", "axis-beachhead", "e3504", {"facing": "e3505"})
    game = field(head, *units, hexes=LAKE, counters=KINDS, **more)
    turn_over(game, "head", "e3504", face)
    return game


def turn_over(game, unit, place, face=1):
    rules = game._rules
    put(
        rules.board, game._state, rules.scratch, rules.names.counter(unit), rules.names.place(place), face, Cause.SET_UP
    )


@pytest.mark.rule("3.1.1", "14.5")
def test_example_a_beachhead_is_entered_from_any_side_and_left_by_one():
    game = beach(
        ("ashore", "german-infantry", "e3503"),
        ("afloat", "german-infantry", "e3504"),
        ("inland", "german-infantry", "e3502"),
    )
    assert moves(game, "ashore")["e3504"] == 3
    assert moves(game, "afloat") == {"e3505": 3}
    assert "e3504" not in moves(game, "inland")


@pytest.mark.rule("3.1.4")
def test_an_enemy_beachhead_cannot_be_entered():
    reach = moves(beach(FOE, faction="soviet"), "foe")
    assert reach
    assert "e3504" not in reach


@pytest.mark.rule("4.2.1.1", "4.2.3.8", "14.5")
@pytest.mark.parametrize(("face", "shift"), [(0, -1), (1, -2)])
def test_attacks_cross_only_the_beachhead_hexside(face, shift):
    units = ("army", "german-infantry", "e3504", TWO), FOE, ("other", "russian-infantry", "e3605")
    game = beach(*units, face=face, segment="regular combat")
    assert choices(game, "attack", "hex") == {"e3505"}
    assert game.view().odds("e3505", ["army"]).shifts == {"hexside": shift}


@pytest.mark.rule("4.2.5.3", "4.2.7", "4.2.8")
def test_a_defender_may_stand_against_a_beachhead_and_pursuit_ends_on_the_shore():
    game = beach(("panzers", "german-panzer-army", "e3504"), FOE, segment="regular combat", charts=always("Dr3 0/0"))
    attack(game, "e3505")
    pick(game, "lose step")
    assert choices(game, "advance", "hex") == {"e3505"}


@pytest.mark.rule("4.2.6.1", "4.2.5.2")
def test_example_a_force_on_a_beachhead_cannot_retreat():
    units = ("panzers", "german-panzer-army", "e3504", THREE), ("army", "german-infantry", "e3504", TWO), FOE
    game = beach(*units, segment="regular combat", charts=always("Ad 1/0"))
    attack(game, "e3505")
    assert game.view().unit("panzers").steps == 2
    assert choices(game, "lose step", "unit") == {"panzers", "army"}


@pytest.mark.rule("4.2.5")
def test_a_unit_may_retreat_onto_its_own_beachhead():
    units = ("corps", "german-infantry", "e3505"), ("foe", "russian-infantry", "e3506")
    game = beach(*units, segment="regular combat", faction="soviet", charts=always("Dr1 0/0"))
    attack(game, "e3505")
    assert "e3504" in choices(game, "defender retreat", "hex")


@pytest.mark.rule("4.2.1.2")
def test_an_hq_on_a_beachhead_supports_only_across_its_hexside():
    game = beach(("hq", "german-hq", "e3504"), ("corps", "german-infantry", "e3503"))
    rules = game._rules
    ranges = {
        hex_: in_support_range(rules.board, game._state, rules.names.counter("hq"), rules.names.place(hex_))
        for hex_ in ("e3505", "e3506", "e3503", "e3502")
    }
    assert ranges == {"e3505": True, "e3506": True, "e3503": False, "e3502": False}


@pytest.mark.rule("9.2")
@pytest.mark.parametrize(("face", "overstacked"), [(0, False), (1, True)])
def test_a_beachhead_2_has_limited_stacking(face, overstacked):
    game = beach(("a", "german-infantry", "e3504", TWO), ("b", "german-infantry", "e3504", TWO), face=face)
    assert is_overstacked(game._rules.board, game._state, game._rules.names.place("e3504"), NONE) == overstacked


@pytest.mark.rule("11.1")
def test_a_beachhead_has_the_weather_of_its_shore():
    game = beach(("corps", "german-infantry", "e3503"), turn="Jan-Feb 1942")
    assert game.view().weather("e3504") == "snow"


def coast(*units, **more):
    return field(("marine", "marine", "e3504"), *units, hexsides=CHANNEL, counters=KINDS, **more)


@pytest.mark.rule("3.1.1")
def test_a_marine_crosses_an_all_sea_hexside_with_its_whole_move():
    walls = {"sea": ["e3504 e3505", "e3505 e3605", "e3505 e3405", "e3505 e3606", "e3505 e3406", "e3505 e3506"]}
    game = field(("marine", "marine", "e3504"), ("corps", "german-infantry", "e3504"), hexsides=walls, counters=KINDS)
    assert moves(game, "marine")["e3505"] == 3
    assert "e3505" not in moves(game, "corps")


@pytest.mark.rule("4.2.1.3", "4.2.3.6")
def test_a_marine_assault_nets_one_shift_to_the_left():
    game = coast(FOE, segment="blitz combat", markers=marker("blitz", "e3504"))
    assert choices(game, "attack", "hex") == {"e3505"}
    assert game.view().odds("e3505", ["marine"]).shifts == {"attacker marines": 1, "hexside": -2}
    assert coast(FOE, segment="regular combat").view().odds("e3505", ["marine"]).shifts == {"hexside": -2}


@pytest.mark.rule("4.2.6.1")
def test_the_first_loss_is_a_marine_or_an_armor_step():
    others = ("tanks", "german-armor", "e3605"), ("corps", "german-infantry", "e3605")
    game = coast(FOE, *others, segment="regular combat", charts=always("Ad 0/0"))
    attack(game, "e3505")
    pick(game, "lose step")
    assert offered(game, "unit") == {"marine", "tanks"}


def dropped(place, **more):
    units = ("army", "german-infantry", "e3504", TWO), ("paras", "paras", "e3503"), FOE
    game = field(*units, counters=KINDS, segment="blitz combat", markers=marker("blitz", "e3504"), **more)
    if game.view().decision_kind != "attack":
        pick(game, "done")
    turn_over(game, "paras", place)
    return game


@pytest.mark.rule("4.2.3.2", "14.1")
def test_an_airdrop_on_the_defender_gives_a_shift():
    assert dropped("e3505").view().odds("e3505", ["army"]).shifts == {"attacker airdrop": 1}


@pytest.mark.rule("4.2.5.2", "14.1")
def test_an_airdrop_blocks_a_retreat():
    game = dropped("e3506", charts=always("Dr1 0/0"))
    attack(game, "e3505")
    assert choices(game, "defender retreat", "hex") == {"e3406", "e3606"}


@pytest.mark.rule("3.1.3")
def test_a_unit_moves_to_an_adjacent_box_and_stops():
    game = campaign(("yanks", "us-infantry", "Eastern US/Canada"), faction="western")
    assert moves(game, "yanks") == {"Africa": 3}
    pick(game, "Africa")
    assert game.view().segment == "reserve movement"
    assert where(game, "yanks") == "Africa"


@pytest.mark.rule("14.5", "4.2.7", "4.2.1.3")
def test_a_marine_may_attack_from_any_side_of_a_beachhead_but_advances_by_one():
    for target, advances in (("e3505", True), ("e3605", False)):
        units = ("marine", "marine", "e3504"), ("foe", "russian-infantry", target), ("link", "german-infantry", "e3604")
        game = beach(*units, segment="regular combat", charts=always("Dr1 0/1"))
        attack(game, target, "marine")
        pick(game, min(offered(game, "hex")))
        assert (target in choices(game, "advance", "hex")) == advances
