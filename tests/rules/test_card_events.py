"""Political DRMs, and what a Current Card does in the later segments (1.1.2.1, 2.1, 6.2)."""

import pytest

from tests.card_positions import announced, europe_of, modifiers, season, select, shipped, take_replacements
from tests.positions import befall, campaign, counter, offered, pick, play, skip_to
from tkenv.games.totaler_krieg.pack.files import shipped_cards
from tkenv.games.totaler_krieg.politics.rolls import political_drm, roll_area, roll_on
from tkenv.games.totaler_krieg.rules.terms import AXIS, SOVIET

CORPS = {"corps": counter("Germany", "1-2-3")}
IN_BERLIN = ("corps", "corps", "Berlin")
POINT = {"axis_vp": 1}


def on_track(game, box, tide):
    displays = europe_of(game).displays
    displays.vp_box, displays.axis_tide = box, tide
    return game


def points(game):
    return europe_of(game).displays.bonus_vp


@pytest.mark.rule("1.1.2.1", "14.37.1")
@pytest.mark.parametrize(
    ("box", "tide", "uscl", "drm"), [(0, True, 0, 0), (3, True, 0, 3), (2, False, 0, -2), (3, True, 1, 2)]
)
def test_the_vp_marker_and_the_uscl_modify_every_factions_roll(box, tide, uscl, drm):
    europe = europe_of(on_track(season({"1": {}}, displays={"uscl": uscl}), box, tide))
    assert {political_drm(europe, faction) for faction in range(3)} == {drm}


@pytest.mark.rule("1.1.2.1", "14.14", "14.23")
@pytest.mark.parametrize(
    ("marker", "drms"), [("axis", [1, 1, 1]), ("western", [-1] * 3), ("soviet", [-1] * 3), ("neutrality", [-1, 1, 1])]
)
def test_a_marker_in_the_selected_country_modifies_the_roll(marker, drms):
    europe = europe_of(on_track(season({"1": {}}, displays={"influence": {"Hungary": marker}}), 0, True))
    assert [political_drm(europe, faction, europe.find("Hungary")) for faction in range(3)] == drms


@pytest.mark.rule("1.1.2", "1.1.2.1")
def test_example_a_treaty_with_hungary_leads_to_the_guarantee_table_without_its_influence():
    game = on_track(shipped("28a", turn="Nov-Dec 1940", displays={"influence": {"Hungary": "axis"}}), 0, True)
    game.set_dice(1, 5, 3)
    pick(game, "Hungary")
    assert [event.details["table"] for event in game.events() if event.kind == "roll"] == [
        "treaty", "diplomatic incident", "guarantee",
    ]  # fmt: skip
    assert modifiers(game) == [1, 1, 0]


@pytest.mark.rule("2.1")
@pytest.mark.parametrize(("die", "tide", "scored"), [(5, True, 2), (2, False, 1), (1, True, 0)])
def test_a_modified_roll_stays_between_1_and_6_and_an_unlisted_one_is_no_result(die, tide, scored):
    card = {"political_events": [{"roll": {"1": POINT, "6": {"axis_vp": 2}}}]}
    game = on_track(season({"1": card}, IN_BERLIN, counters=CORPS), 3, tide)
    game.set_dice(die)
    select(game)
    assert points(game) == scored


@pytest.mark.rule("2.1", "6.2")
@pytest.mark.parametrize(("section", "times"), [("option_card", 1), ("political_events", 3), ("conditional_events", 3)])
def test_political_and_conditional_events_recur_in_every_turn_of_the_season(section, times):
    game = season({"1": {section: [POINT]}}, last_turn="July-Aug 1941")
    select(game)
    skip_to(game, None)
    assert points(game) == times


@pytest.mark.rule("2.1")
def test_each_action_is_finished_before_the_next_is_checked():
    joins = {"country": "Ireland", "event": "country joins axis"}
    game = season({"1": {"political_events": [joins, POINT | {"when": {"status": {"Ireland": ["axis"]}}}]}})
    select(game)
    skip_to(game, None)
    assert points(game) == 1


@pytest.mark.rule("2.2.4")
def test_a_blitz_card_gives_its_markers_in_every_turn():
    game = season({"1": {"blitz": 1}}, IN_BERLIN, counters=CORPS, last_turn="June-July 1941")
    select(game)
    for turn in ("May-June 1941", "June-July 1941"):
        skip_to(game, "place marker")
        assert game.view().turn == turn
        play(game, "done")


@pytest.mark.rule("1.1.2.1", "6.2")
def test_conditional_events_have_no_political_drm():
    game = on_track(season({"1": {"conditional_events": [{"roll": {"1": POINT}}]}}, IN_BERLIN, counters=CORPS), 3, True)
    select(game)
    game.set_dice(1)
    skip_to(game, None)
    assert points(game) == 1


@pytest.mark.rule("6.2")
@pytest.mark.parametrize(("die", "events"), [(2, ["15.21"]), (3, [])])
def test_example_western_guarantees_bring_aid_on_a_die_no_higher_than_the_german_ceded_lands(die, events):
    ceded = {"Austria": "Germany", "Czechoslovakia": "Germany", "Bessarabia": "Russia"}
    game = shipped("7a", faction="western", turn="Mar-Apr 1939", ceded=ceded)
    befall(game, "card conditional events", "western", dice=[die])
    assert announced(game) == events


@pytest.mark.rule("15.13")
def test_example_the_central_table_names_austria_which_no_longer_exists():
    tables = {"area_tables": {"central": shipped_cards().area_tables["central"]}}
    card = {"political_events": [{"event": "diplomatic success", "area": "central"}]}
    game = on_track(
        season({"1": card}, IN_BERLIN, counters=CORPS, tables=tables, ceded={"Austria": "Germany"}), 0, True
    )
    game.set_dice(2)
    select(game)
    assert [event.details["land"] for event in game.events() if event.kind == "area"] == ["Austria"]
    assert "15.19" not in announced(game)


@pytest.mark.rule("14.37.5", "16.5.6")
@pytest.mark.parametrize(("at", "taken"), [("aside", []), ("strategic warfare", ["infantry"])])
def test_the_victory_program_is_the_only_modifier_on_the_lend_lease_table(at, taken):
    tables = {"tables": {"lend-lease": [{}] * 5 + [{"replacements": {"selected": {"infantry": 1}}}]}}
    units = ("Program", "us-victory-program", at), ("Rifles", "russian-infantry", "pool")
    game = on_track(season({"1": {}}, *units, faction="soviet", tables=tables), 4, True)
    europe = europe_of(game)
    game.set_dice(5)
    europe.then(roll_on(europe, "lend-lease", SOVIET, europe.find("Russia")))
    game._play(None)
    assert take_replacements(game) == taken


def test_a_table_that_the_pack_lacks_is_no_result():
    game = campaign(IN_BERLIN, counters=CORPS)
    before, europe = game.digest(), europe_of(game)
    europe.then(roll_on(europe, "civil war", AXIS))
    game._play(None)
    assert (game.digest(), roll_area(europe, AXIS, 0)) == (before, -1)


@pytest.mark.rule("15.3")
def test_eastern_poland_is_ceded_outright_while_poland_is_at_war():
    displays = {"war": "limited war", "postures": {"russia": "pact"}}
    game = shipped("11", faction="soviet", turn="Aug-Sept 1939", displays=displays, countries={"Poland": "western"})
    assert game.view().ceded_lands()["Eastern Poland"] == "Russia"


@pytest.mark.rule("13.2")
def test_example_marita_cannot_select_austria_once_it_is_ceded():
    countries = offered(shipped("25", turn="Mar-Apr 1941", ceded={"Austria": "Germany"}), "country")
    assert "Yugoslavia" in countries
    assert not countries & {"Austria", "Libya", "Russia"}


@pytest.mark.rule("6.2", "14.30")
@pytest.mark.parametrize(("die", "events"), [(1, ["15.21"]), (2, [])])
def test_the_reich_annex_marker_is_not_among_the_ceded_lands(die, events):
    ceded = {"Austria": "Germany", "Czechoslovakia": "Germany"}
    game = shipped("7a", ("Annex", "reich-annex", "w3524"), faction="western", turn="Mar-Apr 1939", ceded=ceded)
    befall(game, "card conditional events", "western", dice=[die])
    assert announced(game) == events


@pytest.mark.rule("14.21")
@pytest.mark.parametrize("place", [("delay",), ("turn track", {"arrives": "June-July 1941"}), ("strategic warfare",)])
def test_a_marker_turns_to_plus_two_even_while_it_is_delayed(place):
    kind = "axis-minor-country-production"
    game = season({"1": {"option_card": [{"flip": kind}]}}, IN_BERLIN, ("M", kind, *place), counters=CORPS,
                  last_turn="July-Aug 1941")  # fmt: skip
    select(game)
    game.set_dice(1)
    while game.view().turn == "May-June 1941":
        play(game, "stay" if "stay" in offered(game, "option") else "done")
    inside = europe_of(game)
    assert (game.view().unit("M").place, inside.counters[inside.names.counter("M")].face) == ("strategic warfare", 1)


@pytest.mark.rule("2.2.4")
def test_a_game_that_starts_in_the_support_segment_has_the_blitz_markers_of_its_card():
    start = {"segment": "support", "pending": None, "displays": {"current": {"axis": "1"}}}
    game = season({"1": {"blitz": 1}}, IN_BERLIN, counters=CORPS, **start)
    assert game.view().decision_kind == "place marker"
