"""Beachheads and Airdrops."""

import pytest

from positions import FLIPPED, campaign, choices, comes_up, field, marker, offered, pick, where
from seas import NORTH_SEA, places, send, war

CHANNEL, CHERBOURG = "w3815", "w3714"
BLITZ = [{"faction": "western", "turns": ["June-July 1941"], "blitz": 1}]
TROOPS = [(name, "british-infantry", CHANNEL) for name in ("a", "b")]
BEACHHEAD = ("beach", "western-beachhead", CHANNEL, {"facing": CHERBOURG, **FLIPPED})
DEFENDER = ("foe", "german-infantry", CHERBOURG)
HOME = ("base", "british-infantry", "Southampton")


def west(*units, **more):
    return war(*units, HOME, faction="western", **more)


def beachheads(game):
    return [(each.hex, each.shore, each.level) for each in game.view().beachheads()]


@pytest.mark.rule("2.2.3.4", "2.2.4")
@pytest.mark.parametrize(("kind", "level", "options"), [("british-air", 2, {"stay"}), ("british-fleet", 1, set())])
def test_a_beachhead_replaces_its_unit_and_draws_a_blitz_marker(kind, level, options):
    game = west(("unit", kind, "pool"), ("beach", "western-beachhead", "pool"), schedule=BLITZ)
    pick(game, CHANNEL)
    assert offered(game, "option") == options
    pick(game, CHERBOURG)
    assert (beachheads(game), where(game, "unit")) == ([(CHANNEL, CHERBOURG, level)], f"{NORTH_SEA} Used")
    assert game.view().markers() == [("blitz", "western", CHANNEL)]


@pytest.mark.rule("2.2.3.4")
def test_a_beachhead_needs_its_marker_and_a_shore_that_is_not_neutral():
    assert CHANNEL not in places(west(("fleet", "british-fleet", "pool")))
    game = west(("air", "british-air", "pool"), ("beach", "western-beachhead", "pool"), conquered={})
    send(game, CHANNEL)
    assert "w3915" in offered(game, "hex") and CHERBOURG not in offered(game, "hex")


@pytest.mark.rule("2.2.2")
def test_a_manned_beachhead_that_faces_the_enemy_may_stay_as_a_beachhead_1():
    game = west(BEACHHEAD, *TROOPS, DEFENDER)
    pick(game, "stay")
    assert (beachheads(game), where(game, "a")) == ([(CHANNEL, CHERBOURG, 1)], CHANNEL)


@pytest.mark.rule("2.2.2")
def test_an_empty_beachhead_is_picked_up():
    assert where(west(BEACHHEAD, DEFENDER), "beach") == "pool"


@pytest.mark.rule("2.2.2", "2.2.5")
def test_units_that_do_not_advance_inland_are_lost_with_the_beachhead():
    game = west(BEACHHEAD, *TROOPS, weather="mud", markers=marker("command failure", CHERBOURG, "western"))
    together = game.clone()
    pick(game, "a", "done")
    pick(together, "everything")
    assert where(game, "a", "b", "beach") == [CHERBOURG, "pool", "pool"]
    assert where(together, "a", "b", "beach") == [CHERBOURG, CHERBOURG, "pool"]


@pytest.mark.rule("2.2.2", "2.2.5")
def test_a_beachhead_placed_again_saves_the_units_at_sea():
    game = west(BEACHHEAD, *TROOPS, DEFENDER, ("fleet", "british-fleet", "pool"))
    pick(game, "pick up", CHANNEL, "w3915")
    assert (beachheads(game), where(game, "a")) == ([(CHANNEL, "w3915", 1)], CHANNEL)


LANDINGS = {
    "an open shore": ([], CHANNEL, [], {"a", "b"}),
    "a defended shore": ([DEFENDER], CHANNEL, [], set()),
    "no Blitz marker in range": ([], "Paris", [], set()),
    "a Failure": ([], CHANNEL, marker("supply failure", "Paris", "western"), set()),
}


@pytest.mark.rule("4.1", "4.1.3", "14.12")
@pytest.mark.parametrize("case", LANDINGS)
def test_who_may_make_a_beachhead_landing(case):
    units, blitz, failure, able = LANDINGS[case]
    game = west(BEACHHEAD, *TROOPS, *units, segment="blitz combat", markers=marker("blitz", blitz, "western") + failure)
    if game.view().decision_kind == "attack":
        pick(game, "done")
    assert choices(game, "go ashore", "unit") == able


@pytest.mark.rule("4.1.3")
def test_an_unsupplied_unit_does_not_land():
    game = west(
        BEACHHEAD,
        *TROOPS,
        ("GIs", "us-infantry", CHANNEL),
        segment="blitz combat",
        markers=marker("blitz", CHANNEL, "western"),
    )
    pick(game, "everything")
    assert where(game, "a", "b", "GIs") == [CHERBOURG, CHERBOURG, CHANNEL]


PARAS = ("paras", "german-airborne", "e3605")
RESERVE = ("spare", "german-infantry", "pool")


def drop(*units, blitz="e3605", **more):
    return field(PARAS, *units, segment="blitz combat", **{"markers": marker("blitz", blitz)} | more)


@pytest.mark.rule("4.1.1", "10.3")
def test_an_airdrop_needs_supply_and_a_blitz_marker():
    assert choices(drop(), "airdrop", "unit") == {"paras"}
    assert not comes_up(drop(blitz="e3608"), "airdrop")
    assert not comes_up(drop(("raider", "russian-infantry", "e3603")), "airdrop")


@pytest.mark.rule("4.1.1")
def test_an_airdrop_goes_two_hexes_in_any_weather_but_avoids_neutrals_and_enemy_air():
    game = drop(("foe", "russian-infantry", "e3705"), weather="mud")
    pick(game, "paras")
    assert len(offered(game, "hex")) == 19
    game = drop(("air", "russian-air", "e3405"), hexes={"e3606": {"area": "Sweden"}})
    pick(game, "paras")
    assert "e3604" in offered(game, "hex") and not {"e3405", "e3406", "e3606", "e3607"} & offered(game, "hex")


@pytest.mark.rule("4.1.4", "14.1")
def test_infantry_may_take_the_place_of_a_supplied_airdrop_marker():
    game = drop(RESERVE, ("tanks", "german-armor", "pool"), ("more paras", "german-airborne", "pool"))
    pick(game, "paras", "e3607")
    assert choices(game, "airdrop landing", "unit") == {"spare"}
    pick(game, "spare")
    assert where(game, "paras", "spare") == ["delay", "e3607"]


@pytest.mark.rule("4.1.4")
def test_an_airdrop_marker_on_an_enemy_unit_is_lost():
    game = drop(RESERVE, ("foe", "russian-infantry", "e3607"))
    pick(game, "paras", "e3607")
    assert where(game, "paras", "spare") == ["delay", "pool"]


@pytest.mark.rule("4.1.4")
def test_the_western_marker_lands_british_or_us_infantry():
    game = west(
        ("paras", "western-airborne", "London"),
        ("tommies", "british-infantry", "pool"),
        ("GIs", "us-infantry", "pool"),
        segment="blitz combat",
        markers=marker("blitz", "London", "western"),
        convoys={"western": [NORTH_SEA, "North Atlantic"]},
    )
    pick(game, "paras", "w3717")
    assert choices(game, "airdrop landing", "unit") == {"tommies", "GIs"}


@pytest.mark.rule("4.1.4")
def test_a_us_marker_lands_only_us_infantry():
    game = west(
        ("paras", "us-airborne", "London"),
        ("tommies", "british-infantry", "pool"),
        ("GIs", "us-infantry", "pool"),
        segment="blitz combat",
        markers=marker("blitz", "London", "western"),
        convoys={"western": [NORTH_SEA, "North Atlantic"]},
    )
    pick(game, "paras", "w3717")
    assert choices(game, "airdrop landing", "unit") == {"GIs"}


@pytest.mark.rule("13.6.2.1", "13.8.3")
@pytest.mark.parametrize(("posture", "allowed"), [("war", True), ("armistice", False)])
def test_a_truce_of_either_nation_binds_the_western_airdrop(posture, allowed):
    game = west(
        ("paras", "western-airborne", "London"),
        ("foe", "german-infantry", "Paris"),
        make=campaign,
        segment="blitz combat",
        markers=marker("blitz", "London", "western"),
        convoys={"western": [NORTH_SEA, "North Atlantic"]},
        dependents={"Occupied France": "Germany"},
        displays={"war": "total war", "postures": {"united states": posture}},
    )
    pick(game, "paras")
    assert ("w3717" in offered(game, "hex")) == allowed


@pytest.mark.rule("2.2.3.1", "11.1")
def test_air_flies_over_a_beachhead_in_mud_but_does_not_stop_there():
    units = [("air", "british-air", "pool"), BEACHHEAD, *TROOPS, DEFENDER]
    game, bare = west(*units, weather="mud"), west(units[0], weather="mud")
    pick(game, "stay")
    assert CHANNEL in places(bare) and places(game) == places(bare) - {CHANNEL}
