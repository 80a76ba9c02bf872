"""Political events that offer a choice of courses, or change Postures."""

import pytest

from event_scenes import LIMITED_WAR, PEACE, PRE_WAR, displays, kinds_in, leaning, options, scene, side
from positions import befall, offered, pick, where
from tkenv.games.totaler_krieg.rules.terms import PostureBox

WARY = LIMITED_WAR | {"postures": PEACE}
VICHY_FLEET = ("Fleet", "vichy fleet", "aside")


@pytest.mark.rule("15.23", "14.20")
def test_a_military_takeover_opens_talks_with_everyone():
    game = scene(displays={"ss_europa": 2, "postures": {"britain": "armistice", "russia": "armistice"}})
    before = game.view().strategic_value
    befall(game, "military takeover")
    pick(game, "raise truce", "done")
    view = game.view()
    assert (view.vp_track.no_retreat, view.vp_track.ss_europa) == (2, None)
    assert (kinds_in(game, "strategic warfare"), view.strategic_value) == (["military-takeover"], before - 1)
    assert view.postures == dict.fromkeys(view.postures, "negotiation") | {
        "britain": "reassess policy",
        "russia": "armistice",
    }


@pytest.mark.rule("15.28", "14.14")
def test_neutrality_discussions_place_or_remove_one_marker():
    game = scene(displays={"influence": {"Sweden": "soviet", "Turkey": "western"}})
    befall(game, "neutrals pressured", "western")
    assert options(game) == {"minor country politics", "influence"}
    pick(game, "influence")
    assert "Turkey" not in offered(game, "country")
    other = game.clone()
    pick(game, "Sweden")
    pick(other, "Greece")
    assert (leaning(game, "Sweden"), leaning(other, "Greece")) == (None, "western")


@pytest.mark.rule("15.28")
@pytest.mark.parametrize(("postures", "allowed"), [(PEACE, True), ({}, False)])
def test_an_isolationist_us_can_be_pressured_out_of_lend_lease(postures, allowed):
    game = scene(("Aid", "lend-lease", "soviet events"), displays=LIMITED_WAR | {"postures": postures})
    befall(game, "neutrals pressured")
    assert ("delay" in options(game)) == allowed
    pick(game, "delay" if allowed else "minor country politics")
    assert where(game, "Aid") == ("delay" if allowed else "soviet events")


@pytest.mark.rule("15.28")
def test_an_axis_tide_lets_a_faction_reassess_its_own_policy():
    game = scene(displays=WARY)
    displays(game).axis_tide = False
    crusade, axis = game.clone(), game.clone()
    displays(game).axis_tide = displays(axis).axis_tide = True
    befall(crusade, "neutrals pressured", "western")
    befall(axis, "neutrals pressured", "axis")
    assert "end policy" not in options(crusade) | options(axis)
    befall(game, "neutrals pressured", "western")
    pick(game, "end policy")
    assert offered(game, "country") == {"Britain", "France"}
    pick(game, "France")
    assert [game.view().postures[box] for box in ("britain", "france")] == ["reassess policy"] * 2


@pytest.mark.rule("15.28", "14.9")
def test_pressure_removes_a_stronghold():
    game = scene(("Madrid", "civil-war-stronghold", "Madrid"), displays={"republican_support": "soviet"})
    befall(game, "neutrals pressured")
    pick(game, "remove stronghold")
    assert where(game, "Madrid") == "removed"


@pytest.mark.rule("15.28", "13.8.6.1")
@pytest.mark.parametrize(("faction", "place", "owner"), [("axis", "delay", "axis"), ("western", "removed", None)])
def test_the_vichy_fleet_is_seized_or_sunk_once(faction, place, owner):
    game = scene(VICHY_FLEET, displays={"vichy": True})
    befall(game, "neutrals pressured", faction)
    pick(game, "vichy fleet")
    assert (where(game, "Fleet"), game.view().unit("Fleet").faction) == (place, owner)
    befall(game, "neutrals pressured", "western")
    assert "vichy fleet" not in options(game)


@pytest.mark.rule("15.28", "15.31")
@pytest.mark.parametrize("event", ["neutrals pressured", "political option"])
def test_wider_involvement_removes_free_passage(event):
    game = scene(countries={"Sweden": "axis"}, displays={"free_passage": ["Sweden"]})
    befall(game, event)
    pick(game, "wider involvement")
    assert game.view().nation("Sweden").markers == ()


@pytest.mark.rule("15.31")
@pytest.mark.parametrize(
    ("faction", "talks"), [("axis", {"western", "soviet"}), ("western", {"western"}), ("soviet", {"soviet"})]
)
def test_an_ally_holds_only_its_own_peace_talks(faction, talks):
    game = scene()
    befall(game, "political option", faction)
    assert options(game) == {"done", "declare war", "command failure", "supply failure", "influence"} | talks


@pytest.mark.rule("15.31")
def test_peace_talks_change_one_truce_and_fill_the_empty_boxes():
    game = scene(displays={"postures": {"britain": "armistice", "united states": "isolationism"}})
    befall(game, "political option")
    pick(game, "western", "reduce truce")
    postures = game.view().postures
    assert [postures[box] for box in ("britain", "western minors")] == ["negotiation"] * 2
    assert (postures["united states"], postures["russia"]) == ("isolationism", "war")


@pytest.mark.rule("15.31")
@pytest.mark.parametrize(
    ("faction", "pickable"), [("axis", {"Britain", "France", "Russia"}), ("western", {"Britain", "France"})]
)
def test_war_with_the_west_ends_a_policy_in_every_box(faction, pickable):
    game = scene(displays=WARY)
    befall(game, "political option", faction)
    pick(game, "end policy")
    assert offered(game, "country") == pickable
    pick(game, "Britain")
    assert [game.view().postures[box] for box in ("britain", "france", "russia")] == ["war", "war", "rapallo"]


@pytest.mark.rule("15.31", "13.6.1.2")
def test_a_political_option_ends_no_policy_in_pre_war_and_never_the_ostland_accord():
    early, late = scene(displays=PRE_WAR), scene(displays={"postures": {"russia": "ostland"}})
    befall(early, "political option")
    befall(late, "political option")
    assert not {"end policy", "declare war"} & options(early)
    assert "end policy" not in options(late)


@pytest.mark.rule("15.31")
def test_a_political_option_makes_another_faction_fail():
    game = scene()
    befall(game, "political option", "western")
    pick(game, "supply failure")
    assert options(game) == {"axis", "soviet"}
    pick(game, "soviet")
    assert (game.to_move, game.view().decision_kind) == ("axis", "place marker")


@pytest.mark.rule("15.31", "15.37")
@pytest.mark.parametrize("event", ["political option", "successful challenge"])
def test_an_ally_may_declare_war(event):
    game = scene(displays=WARY)
    befall(game, event, "soviet", amount=PostureBox.RUSSIA)
    pick(game, "declare war", "Finland")
    assert side(game, "Finland") == "axis"


@pytest.mark.rule("15.37")
def test_a_successful_challenge_gives_a_blitz_marker_or_ends_a_policy():
    game = scene(displays=PRE_WAR)
    befall(game, "successful challenge", "western", amount=PostureBox.BRITAIN)
    other = game.clone()
    pick(game, "attack")
    pick(other, "end policy")
    assert displays(game).hands[1].blitz == 1
    assert (other.view().postures["france"], other.view().war_state) == ("war", "limited war")


@pytest.mark.rule("15.37")
def test_no_challenge_ends_the_ostland_accord():
    game = scene(displays={"postures": {"russia": "ostland"}})
    befall(game, "successful challenge", "soviet", amount=PostureBox.RUSSIA)
    assert options(game) == {"done", "attack", "declare war"}
