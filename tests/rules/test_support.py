"""Air Forces, and Blitz and Failure markers."""

import pytest

from positions import FLIPPED, campaign, choices, comes_up, field, marker, offered, pick, position, skip_to, where

NOW = "June-July 1941"
AIR = ("air", "german-air", "pool")
BASE = ("base", "german-infantry", "e3606")
WEST = {"Germany": "axis", "Britain": "western", "France": "western", "Belgium-Holland": "western"}


def support(*units, make=field, **more):
    return make(*units, segment="support", **more)


def placements(game, decision="place air"):
    """Every hex on offer, near the enemy or elsewhere."""
    game = game.clone()
    if "elsewhere" in choices(game, decision, "option"):
        pick(game, "elsewhere")
    return choices(game, decision, "hex")


def fly(game, place):
    pick(game, *([] if place in offered(game, "hex") else ["elsewhere"]), place)


def orders(faction="axis", **given):
    return [{"faction": faction, "turns": [NOW], **given}]


@pytest.mark.rule("2.2.1")
def test_air_returns_through_the_delay_box_in_its_own_support_segment():
    game = support(("ours", "german-air", "e3606"), ("theirs", "russian-air", "e3610"), BASE)
    assert where(game, "ours", "theirs") == ["delay", "e3610"]


@pytest.mark.rule("2.2.3.1", "Glossary")
def test_example_from_the_ruhr_calais_is_in_range_and_amiens_is_not():
    reach = placements(support(AIR, ("base", "german-infantry", "Ruhr"), make=position, countries=WEST))
    assert "w3717" in reach and "w3617" not in reach


@pytest.mark.rule("2.2.3.1")
def test_example_a_british_base_in_paris_serves_only_british_air():
    game = support(
        ("RAF", "british-air", "pool"),
        ("French", "french-air", "pool"),
        ("base", "british-infantry", "Paris"),
        make=position,
        countries=WEST,
        faction="western",
        convoys={"western": ["North Sea"]},
    )
    hexes = {place for place in placements(game) if "On Station" not in place}
    assert (game.view().subject, len(hexes)) == ("RAF", 37)  # Paris and three rings around it, sea included
    pick(game, "stay")
    assert game.view().subject == "French" and all("On Station" in place for place in placements(game))


@pytest.mark.rule("Glossary")
def test_example_a_base_need_not_draw_supply_along_its_own_railway():
    game = support(
        AIR,
        ("base", "german-infantry", "e4209"),
        ("cut", "russian-air", "e4109"),
        make=position,
        conquered={"Baltic States": "soviet", "Poland": "soviet"},
    )
    assert "e4212" in placements(game)


BASES = {
    "a detachment on the railway": ([("post", "german-infantry-detachment", "e3606", FLIPPED)], True),
    "a logistics marker": ([("depot", "german-logistics", "e3606")], True),
    "an empty city": ([], False),
    "a unit in open country": ([("base", "german-infantry", "e3506")], False),
    "an unsupplied unit": ([BASE, ("raider", "russian-infantry", "e3603")], False),
    "a unit under enemy air": ([BASE, ("enemy", "russian-air", "e3606")], False),
}


@pytest.mark.rule("Glossary", "10.3")
@pytest.mark.parametrize("base", BASES)
def test_what_makes_an_air_base(base):
    units, serves = BASES[base]
    assert bool(placements(support(AIR, *units))) == serves


@pytest.mark.rule("2.2.3.1", "13.4")
def test_the_path_goes_round_neutral_land():
    reach = placements(support(AIR, BASE, hexes={"e3607": {"area": "Sweden"}}))
    assert "e3608" in reach and not {"e3607", "e3609"} & reach


@pytest.mark.rule("2.2.3.3", "11.3")
def test_no_air_is_placed_in_mud():
    assert placements(support(AIR, BASE, weather="mud")) == set()


@pytest.mark.rule("2.2.3.3", "11.5")
@pytest.mark.parametrize(("weather", "open_"), [("storms", True), ("snow", False)])
def test_snow_closes_the_northern_seas(weather, open_):
    game = support(
        ("air", "british-air", "pool"),
        ("base", "british-infantry", "London"),
        make=position,
        countries=WEST,
        faction="western",
        weather=weather,
    )
    assert ("w3815" in placements(game), "w3717" in placements(game)) == (open_, True)


@pytest.mark.rule("2.2.3.3")
def test_air_keeps_a_hex_away_from_all_other_air():
    game = support(AIR, ("second", "german-air", "pool"), BASE, ("enemy", "russian-air", "e3609"))
    fly(game, "e3604")
    reach = placements(game)
    assert {"e3606", "e3607"} <= reach and not {"e3603", "e3604", "e3605", "e3608", "e3609"} & reach


@pytest.mark.rule("2.2.3")
def test_air_may_be_kept_or_placed_in_any_order():
    game = support(
        ("RAF", "british-air", "pool"),
        ("French", "french-air", "pool"),
        ("a", "british-infantry", "London"),
        ("b", "french-infantry", "Paris"),
        make=position,
        countries=WEST,
        faction="western",
    )
    pick(game, "another unit")
    fly(game, "w3516")
    pick(game, "done")
    assert where(game, "RAF", "French") == ["pool", "w3516"]


def raid_on_london(*more):
    game = support(
        AIR,
        ("base", "german-infantry", "Calais"),
        ("RAF", "british-air", "pool"),
        ("guard", "british-infantry", "London"),
        *more,
        make=position,
        countries={"Germany": "axis", "Britain": "western"},
        conquered={"France": "western", "Belgium-Holland": "western"},
    )
    fly(game, "w3916")
    return game


@pytest.mark.rule("2.2.3", "2.2.3.2")
def test_example_london_may_contest_a_raid_on_itself():
    game = raid_on_london()
    assert choices(game, "contest", "unit", "western") == {"RAF"}
    pick(game, "RAF")
    assert where(game, "air", "RAF") == ["delay", "delay"]


@pytest.mark.rule("2.2.3")
def test_example_once_the_raid_is_through_london_is_no_base():
    game = raid_on_london(("second", "german-air", "pool"))
    pick(game, "done")
    fly(game, "w3717")
    assert where(game, "air", "second", "RAF") == ["w3916", "w3717", "pool"]


@pytest.mark.rule("2.2.3.2")
@pytest.mark.parametrize(("place", "contested"), [("e3609", True), ("e3608", False)])
def test_a_contest_needs_a_base_within_three_hexes(place, contested):
    game = support(AIR, BASE, ("red", "russian-air", "pool"), ("guard", "russian-infantry", "e3612"))
    fly(game, place)
    assert bool(choices(game, "contest", "unit", "soviet")) == contested


@pytest.mark.rule("2.2.3")
def test_the_west_may_contest_before_the_soviets():
    game = support(
        AIR,
        ("base", "german-infantry", "Konigsberg"),
        ("red", "russian-air", "pool"),
        ("a", "russian-infantry", "Wilno"),
        ("RAF", "polish-air", "pool"),
        ("b", "polish-infantry", "Warsaw"),
        make=position,
        ceded={"Eastern Poland": "Russia"},
        countries={"Germany": "axis", "Poland": "western", "Russia": "soviet"},
        counters={"polish-air": {"nation": "Poland", "label": "Air", "faces": [{"symbol": "air"}]}},
    )
    fly(game, "e3803")
    assert game.to_move == "western"
    declined = game.clone()
    pick(declined, "done")
    assert choices(declined, "contest", "unit", "soviet") == {"red"}
    pick(game, "RAF")
    assert (where(game, "air", "RAF", "red"), choices(game, "contest", "unit")) == (
        ["delay", "delay", "pool"],
        set(),
    )


@pytest.mark.rule("14.12")
def test_a_failure_keeps_its_faction_s_air_out():
    reach = placements(support(AIR, BASE, markers=marker("supply failure", "e3613")))
    assert "e3607" in reach and "e3608" not in reach
    game = support(
        AIR,
        BASE,
        ("red", "russian-air", "pool"),
        ("guard", "russian-infantry", "e3612"),
        markers=marker("command failure", "e3612", "soviet"),
    )
    fly(game, "e3609")
    assert where(game, "air") == "e3609"


@pytest.mark.rule("2.2", "2.2.4", "4.3", "14.6")
def test_blitz_markers_follow_air_go_anywhere_and_last_until_the_marker_segment():
    game = support(AIR, BASE, ("foe", "russian-infantry", "e3607"), schedule=orders(blitz=2), last_turn="July-Aug 1941")
    assert game.view().decision_kind == "place air"
    pick(game, "done")
    assert len(placements(game, "place marker")) == 9 * 14
    pick(game, "e3607", "done")
    skip_to(game, "attack")
    assert game.view().markers() == [("blitz", "axis", "e3607")]
    skip_to(game, "move", "soviet")
    assert game.view().markers() == []
    assert not comes_up(game, "place marker")  # the unused one is not saved


@pytest.mark.rule("15.14", "14.12", "4.3")
@pytest.mark.parametrize("source", ["pool", "e3610"])
def test_the_axis_places_a_soviet_failure_and_grounds_an_air_unit(source):
    game = field(
        ("red", "russian-air", source),
        ("foe", "russian-infantry", "e3612"),
        faction="soviet",
        segment="political events",
        schedule=orders("soviet", failure="supply"),
    )
    assert (game.to_move, "done" in offered(game, "option")) == ("axis", False)
    pick(game, "e3612")
    assert choices(game, "delay support", "unit", "axis") == {"red"}
    pick(game, "red")
    assert (where(game, "red"), game.view().markers()) == ("delay", [("supply failure", "soviet", "e3612")])
    skip_to(game, "move")
    pick(game, "stay")
    assert (game.view().segment, game.view().markers()) == ("reserve movement", [])


@pytest.mark.rule("15.14")
def test_the_axis_chooses_which_ally_places_its_failure():
    game = position(
        ("unit", "german-infantry", "Berlin"),
        segment="political events",
        schedule=orders(failure="command"),
        countries={"Germany": "axis", "Britain": "western", "Russia": "soviet"},
    )
    assert choices(game, "choose faction", "option", "axis") == {"western", "soviet"}
    pick(game, "western")
    assert game.to_move == "western"
    pick(game, "Berlin")
    assert game.view().markers() == [("command failure", "axis", "w3825")]


@pytest.mark.rule("4.3", "14.22")
def test_the_marker_segment_ends_only_its_own_faction_s_mobilizing():
    game = campaign(
        ("unit", "german-infantry", "Berlin"),
        countries={"Hungary": "axis", "Poland": "western"},
        displays={"war": "limited war"},
    )
    hungary, poland = (game._state.areas[game._rules.names.area(name)] for name in ("Hungary", "Poland"))
    hungary.mobilizing = poland.mobilizing = True
    pick(game, "stay")
    assert (game.view().segment, hungary.mobilizing, poland.mobilizing) == ("reserve movement", False, True)
