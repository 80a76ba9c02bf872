"""The Civil War in Spain."""

import pytest

from event_scenes import LIMITED_WAR, area_table, displays, is_over, leaning, options, scene, side, table
from positions import FLIPPED, befall, offered, pick, where
from tkenv.games.totaler_krieg.rules.terms import SOVIET, WESTERN
from tkenv.jit.records import NONE

MADRID, BILBAO, BARCELONA, VALENCIA, SEVILLE = "w2710", "w3012", "w2715", "w2512", "w2408"
VOLUNTEERS = ("Volunteers", "Germany infantry", "Munich")


def spain(*units, republican=(BILBAO, BARCELONA), nationalist=(VALENCIA,), **more):
    """The Strongholds are Republican Madrid and Nationalist Seville. Each marker is named after its hex."""
    markers = [(MADRID, "civil-war-stronghold", MADRID), (SEVILLE, "civil-war-stronghold", SEVILLE, FLIPPED)]
    markers += [(hex_, "civil-war-center", hex_) for hex_ in republican]
    markers += [(hex_, "civil-war-center", hex_, FLIPPED) for hex_ in nationalist]
    return scene(*markers, *units, displays=LIMITED_WAR | {"civil_war": "Spain", "republican_support": "soviet"} | more)


def is_nationalist(game, hex_):
    return game.view().unit(hex_).face == 1


@pytest.mark.rule("15.4", "15.5", "14.9")
@pytest.mark.parametrize(("event", "faction"), [("civil war victory", "axis"), ("civil war defeat", "western")])
def test_the_axis_flips_a_republican_center_before_the_stronghold(event, faction):
    game = spain()
    befall(game, event, faction)
    assert (game.to_move, offered(game, "hex")) == ("axis", {BILBAO, BARCELONA})
    pick(game, BILBAO)
    assert is_nationalist(game, BILBAO)


@pytest.mark.rule("15.4", "15.5", "14.31")
@pytest.mark.parametrize(("event", "faction"), [("civil war defeat", "axis"), ("civil war victory", "western")])
def test_the_republics_sponsor_flips_a_nationalist_center(event, faction):
    game = spain(republican=(), nationalist=(BILBAO, VALENCIA))
    befall(game, event, faction)
    assert (game.to_move, offered(game, "hex")) == ("soviet", {BILBAO, VALENCIA})


@pytest.mark.rule("15.5")
def test_a_nationalist_victory_clears_the_markers_and_gives_the_axis_influence():
    game = spain(republican=(), **area_table("Portugal"))
    befall(game, "civil war victory")
    pick(game, "first", "influence")
    assert (where(game, MADRID, SEVILLE, VALENCIA), leaning(game, "Portugal")) == (["removed"] * 3, "axis")
    assert (displays(game).civil_war, displays(game).republican_support) == (NONE, NONE)


@pytest.mark.rule("15.4")
def test_a_republican_victory_leaves_its_stronghold_and_support():
    game = spain(nationalist=(), **area_table("Portugal"))
    befall(game, "civil war defeat")
    assert (game.to_move, options(game)) == ("soviet", {"first", "done"})
    pick(game, "done")
    assert where(game, MADRID, SEVILLE, BILBAO) == [MADRID, "removed", "removed"]
    assert (displays(game).civil_war, displays(game).republican_support) == (NONE, SOVIET)


@pytest.mark.rule("15.4", "15.5")
@pytest.mark.parametrize("event", ["civil war defeat", "civil war victory", "no pasaran", "republican infighting"])
def test_without_a_civil_war_there_is_no_result(event):
    game = scene((MADRID, "civil-war-stronghold", MADRID), displays={"republican_support": "soviet"})
    befall(game, event)
    assert is_over(game)
    assert (where(game, MADRID), is_nationalist(game, MADRID)) == (MADRID, False)


@pytest.mark.rule("13.8.4")
def test_example_spain_at_civil_war_grants_no_passage_but_can_be_attacked():
    game = spain()
    befall(game, "free passage", "axis", "Spain")
    assert side(game, "Spain") is None
    befall(game, "declare war", "axis", "Spain")
    assert side(game, "Spain") == "soviet"


@pytest.mark.rule("13.8.4")
@pytest.mark.parametrize(
    "event",
    ["border war", "ceded land", "country joins axis", "country resists", "coup detat", "influence", "neutrality"],
)
def test_other_events_do_not_apply_to_a_civil_war_country(event):
    game = spain()
    before = game.view().nation("Spain")
    befall(game, event, "axis", "Spain")
    assert is_over(game)
    assert (game.view().nation("Spain"), where(game, MADRID)) == (before, MADRID)


@pytest.mark.rule("15.29")
@pytest.mark.parametrize(("picks", "held"), [(("lose step", "Volunteers"), True), (("civil war defeat",), False)])
def test_no_pasaran_costs_a_step_or_a_city(picks, held):
    game = spain(VOLUNTEERS)
    befall(game, "no pasaran")
    assert options(game) == {"lose step", "civil war defeat"}
    pick(game, *picks)
    assert (is_nationalist(game, VALENCIA), where(game, "Volunteers") == "pool") == (held, held)


@pytest.mark.rule("15.34", "14.9")
def test_the_west_chooses_the_region_that_breaks_away():
    game = spain()
    befall(game, "provincial independence")
    assert (game.to_move, offered(game, "country")) == ("western", {"Basque", "Catalonia"})
    pick(game, "Catalonia")
    assert (game.view().nation("Catalonia").status, where(game, BARCELONA)) == ("neutral", "removed")


@pytest.mark.rule("15.34")
def test_a_nationalist_region_does_not_break_away():
    game = spain(republican=(VALENCIA,), nationalist=(BILBAO, BARCELONA))
    befall(game, "provincial independence")
    assert not {"Basque", "Catalonia"} & {country.name for country in game.view().countries()}


@pytest.mark.rule("15.35", "14.31")
@pytest.mark.parametrize(("faction", "other"), [("axis", "civil war victory"), ("soviet", "civil war defeat")])
def test_infighting_helps_the_nationalists_or_changes_the_sponsor(faction, other):
    game = spain()
    befall(game, "republican infighting", faction)
    assert options(game) == {"flip support", other}
    pick(game, "flip support")
    assert displays(game).republican_support == WESTERN


@pytest.mark.rule("15.39")
def test_the_bell_buys_a_victory_with_a_step():
    game = spain(VOLUNTEERS)
    befall(game, "the bell tolls for thee")
    assert options(game) == {"done", "civil war victory"}
    pick(game, "civil war victory", "Volunteers", BILBAO)
    assert (where(game, "Volunteers"), is_nationalist(game, BILBAO)) == ("pool", True)


@pytest.mark.rule("15.1", "15.18")
@pytest.mark.parametrize(
    ("event", "roller", "hex_", "nationalist"),
    [("allies support resistance", "western", VALENCIA, False), ("hitler supports nationalists", "axis", BILBAO, True)],
)
def test_either_side_may_roll_on_the_civil_war_table(event, roller, hex_, nationalist):
    game = spain(republican=(BILBAO,), **table("civil war", "civil war victory"))
    befall(game, event, "western")
    assert game.to_move == roller
    pick(game, "civil war")
    assert is_nationalist(game, hex_) == nationalist


@pytest.mark.rule("15.31")
def test_an_ally_that_is_not_the_sponsor_may_aid_either_side():
    game = spain()
    befall(game, "political option", "western")
    assert {"civil war victory", "civil war defeat"} <= options(game)
    pick(game, "civil war victory")
    assert not is_nationalist(game, VALENCIA)
