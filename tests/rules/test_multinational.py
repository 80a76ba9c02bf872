"""Multi-national units, and the units and places that only a campaign's organization and replacements have."""

import pytest

from positions import (
    THREE,
    TWO,
    always,
    attack,
    campaign,
    choices,
    field,
    marker,
    move,
    moves,
    offered,
    pick,
    skip_to,
    where,
)
from tkenv.games.totaler_krieg.rules.steps import STEPS
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES, Step

ITALY = {"e3503": {"area": "Italy", "city": "city"}, "e3502": {"area": "Italy"}}
HELD = ("ariete", "italian-armor", "holding box")
PA = ("PA", "axis-panzer-army", "e3605", {"holds": "ariete"})
SPARE = ("spare", "german-infantry", "pool")
WEST = {"countries": {"France": "western"}, "faction": "western"}


def axis(*units, segment="organization", **more):
    return field(*units, hexes=ITALY, minors=["Italy", "Rumania"], segment=segment, **more)


def break_down(game):
    skip_to(game, "reduce")
    pick(game, "break down")


@pytest.mark.rule("2.3", "13.8.3", "2.3.4.1")
def test_a_minor_step_waits_in_the_holding_box_until_a_breakdown():
    parts = ("corps", "german-infantry", "e3503"), ("ariete", "italian-armor", "e3503")
    game = axis(("PA", "axis-panzer-army", "pool"), *parts)
    pick(game, "PA")
    assert where(game, "PA", "corps", "ariete") == ["e3503", "pool", "holding box"]
    break_down(game)
    assert where(game, "PA", "corps", "ariete") == ["delay", "e3503", "e3503"]


@pytest.mark.rule("2.3")
def test_two_german_steps_do_not_make_a_multi_national_unit():
    game = axis(("PA", "axis-panzer-army", "pool"), ("a", "german-infantry", "e3603"), ("b", "german-armor", "e3603"))
    assert "PA" not in choices(game, "combine", "unit")


@pytest.mark.rule("2.3", "4.2.6.2")
def test_a_mountain_unit_flips_with_a_minor_step_and_loses_it_first():
    game = axis(("20", "german-mountain-army", "e3503"), ("alpini", "italian-infantry", "e3503"))
    pick(game, "20")
    assert (game.view().unit("20").steps, where(game, "alpini")) == (2, "holding box")
    army = ("20", "german-mountain-army", "e3605", TWO | {"holds": "alpini"})
    units = army, ("alpini", "italian-infantry", "holding box"), ("foe", "russian-infantry", "e3606")
    game = axis(*units, segment="regular combat", charts=always("Ad 0/0"))
    attack(game, "e3606")
    pick(game, "lose step")
    assert (game.view().unit("20").steps, where(game, "alpini")) == (1, "pool")


@pytest.mark.rule("4.2.6.2")
@pytest.mark.parametrize(("kept", "places"), [("spare", ["e3604", "delay"]), ("ariete", ["pool", "e3604"])])
def test_example_the_panzer_army_keeps_either_step(kept, places):
    foe = ("foe", "russian-guards", "e3606", TWO)
    game = axis(PA, HELD, SPARE, foe, segment="regular combat", faction="soviet", charts=always("Dr1 0/1"))
    attack(game, "e3605")
    pick(game, "e3604", kept)
    assert where(game, "spare", "ariete") == places


@pytest.mark.rule("3.1.4", "13.8.3")
def test_a_german_and_italian_unit_may_enter_italy_but_not_germany():
    game = axis((*PA[:2], "e3503", PA[3]), HELD, segment="operational movement")
    assert set(moves(game, "PA")) == {"e3502"}


@pytest.mark.rule("13.8.3", "9.1")
def test_a_multi_national_unit_does_not_stack_with_a_third_nation():
    game = axis(PA, HELD, ("other", "rumanian-infantry", "e3606"), segment="reserve movement")
    move(game, "other", "e3605")
    skip_to(game, "overstack")
    assert offered(game, "unit") == {"PA", "other"}


@pytest.mark.rule("13.8.3", "4.2.1.2", "4.2.3.1")
def test_the_med_hq_supports_italians_and_brings_in_german_air():
    hq = ("Med", "axis-med-hq", "e3503", {"holds": "staff"}), ("staff", "italian-infantry", "holding box")
    units = ("army", "italian-infantry", "e3504"), ("foe", "russian-infantry", "e3505"), ("air", "german-air", "e3505")
    game = axis(*hq, *units, segment="regular combat")
    assert game.view().odds("e3505", ["army"]).shifts == {}
    assert game.view().odds("e3505", ["army"], support="Med").shifts == {"attacker hq": 1, "attacker air": 1}
    attack(game, "e3505")
    assert choices(game, "attack support", "unit") == {"Med"}


@pytest.mark.rule("2.3", "13.8.3")
@pytest.mark.parametrize(("british", "able"), [("british-bef", True), ("british-infantry", False)])
def test_the_allied_army_needs_the_bef(british, able):
    parts = ("tommies", british, "Africa"), ("poilus", "french-infantry", "Africa")
    game = campaign(("AA", "western-allied-army", "pool"), *parts, segment="organization", **WEST)
    assert ("AA" in choices(game, "combine", "unit")) == able


@pytest.mark.rule("2.3", "2.3.1")
def test_the_15th_hq_is_british_and_american_and_holds_its_armor():
    parts = [(kind, kind, "Africa") for kind in ("british-infantry", "us-infantry", "us-armor")]
    game = campaign(("15", "western-hq", "pool"), *parts, segment="organization", **WEST)
    pick(game, "15", "15")
    assert where(game, "british-infantry", "us-infantry", "us-armor") == ["pool", "pool", "holding box"]
    break_down(game)
    assert (game.view().unit("15").steps, where(game, "us-armor")) == (2, "Africa")


def grant(game, faction, **infantry):
    """Hand out infantry steps by nation, whoever's turn it is."""
    rules = game._rules
    for nation, steps in infantry.items():
        game._state.areas[rules.names.area(nation.replace("_", " "))].infantry = steps
    rules.europe(game._state).then(STEPS.call(Step.TAKE_REPLACEMENT, FACTION_NAMES.index(faction)))
    game._play(None)


@pytest.mark.rule("1.3.3.2", "1.3.4")
def test_the_western_airborne_costs_a_step_of_each_nation_and_is_placed_as_either():
    game = campaign(("1AB", "western-airborne", "pool"), ("corps", "german-infantry", "w3825"))
    grant(game, "western", Britain=2)
    assert not choices(game, "take replacement", "unit")
    grant(game, "western", Britain=1, United_States=1)
    pick(game, "1AB")
    assert game.to_move == "western"
    assert {"w3916", "Eastern US/Canada"} <= offered(game, "hex")


@pytest.mark.rule("1.3.4")
def test_a_partisan_base_is_a_replacement_location():
    units = ("maquis", "french-infantry", "pool"), ("base", "western-partisan-base", "w3517")
    game = campaign(*units, ("corps", "german-infantry", "w3825"), countries=WEST["countries"])
    grant(game, "western", France=1)
    pick(game, "maquis")
    assert "w3517" in offered(game, "hex")


@pytest.mark.rule("2.3.2.4")
@pytest.mark.parametrize(("displays", "able"), [({}, False), ({"no_retreat": 1}, True)])
def test_a_festung_needs_the_no_retreat_marker(displays, able):
    units = ("FE", "german-festung", "pool"), ("corps", "german-infantry", "w3825")
    assert ("FE" in choices(campaign(*units, displays=displays, segment="organization"), "convert", "unit")) == able


@pytest.mark.rule("4.2.6.2", "2.3.3")
def test_the_redoubt_hq_leaves_the_game():
    game = axis(("FB", "german-redoubt-hq", "e3603"))
    pick(game, "eliminate")
    assert where(game, "FB") == "removed"


@pytest.mark.rule("2.3.3")
def test_in_a_campaign_an_eliminated_hq_goes_straight_to_the_turn_track():
    game = campaign(("hq", "german-hq", "w3825", THREE), ("corps", "german-infantry", "w3624"), segment="organization")
    skip_to(game, "reduce")
    pick(game, "eliminate", "hq")
    assert where(game, "hq") == "turn track"


@pytest.mark.rule("2.3")
@pytest.mark.parametrize(("armor", "steps"), [("us-armor", 3), ("british-armor", 2)])
def test_example_every_step_of_the_us_5th_army_is_american(armor, steps):
    parts = [("a", "us-infantry", "Africa"), ("b", "us-infantry", "Africa"), ("tanks", armor, "Africa")]
    game = campaign(("5", "us-army", "pool"), *parts, segment="organization", **WEST)
    pick(game, "5", "a")
    if "5" in choices(game, "combine", "unit"):
        pick(game, "5")
    assert game.view().unit("5").steps == steps


@pytest.mark.rule("13.8.3", "4.1.2", "11.5")
@pytest.mark.parametrize(("held", "able"), [("finnish-infantry", True), ("italian-infantry", False)])
def test_an_army_with_a_finnish_step_blitzes_in_snow(held, able):
    army = ("20", "german-mountain-army", "e3605", TWO | {"holds": "step"}), ("step", held, "holding box")
    blitz = {"segment": "blitz combat", "markers": marker("blitz", "e3605"), "weather": "snow"}
    game = field(*army, ("foe", "russian-infantry", "e3606"), minors=["Finland", "Italy"], **blitz)
    assert (game.view().segment == "blitz combat") == able


def allied_army(*units, **more):
    """The AA army in Belgium, with Britain at war and France under a Policy."""
    army = ("AA", "western-allied-army", "w3719", {"holds": "poilus"}), ("poilus", "french-infantry", "holding box")
    displays = {"postures": {"france": "entente"}, "war": "limited war"}
    countries = {"France": "western", "Belgium-Holland": "western"}
    return campaign(*army, *units, displays=displays, countries=countries, **more)


@pytest.mark.rule("13.8.3", "8", "13.6.1.1")
def test_a_policy_of_its_second_nation_takes_away_a_unit_s_zoc():
    assert not allied_army(("corps", "german-infantry", "w3825")).view().in_enemy_zoc("w3720")


@pytest.mark.rule("13.8.3", "13.6.1.2")
def test_attacking_a_multi_national_unit_ends_the_policy_of_its_second_nation():
    game = allied_army(("army", "german-infantry", "w3720", TWO), segment="regular combat")
    attack(game, "w3719")
    assert game.view().postures["france"] == "war"


@pytest.mark.rule("Glossary", "1.3.4")
def test_example_italy_s_home_country_cities_are_not_those_of_libya():
    units = ("fanti", "italian-infantry", "pool"), ("rome", "italian-infantry", "Rome")
    game = campaign(*units, ("tripoli", "italian-infantry", "Tripoli"), countries={"Italy": "axis"})
    grant(game, "axis", Italy=1)
    pick(game, "fanti")
    assert where(game, "rome") in offered(game, "hex")
    assert where(game, "tripoli") not in offered(game, "hex")
