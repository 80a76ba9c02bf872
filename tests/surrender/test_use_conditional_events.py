"""The Conditional Events (13)."""

import pytest

from surrender_politics import (
    AIR,
    APPEASEMENT,
    ARMY,
    BEF,
    BORDER_ARMIES,
    PACT,
    PANZER,
    RESERVES,
    SPARE,
    TREATY,
    but,
    cup,
    drawing,
    events,
    new_turn,
    will,
)
from surrender_positions import (
    asked,
    controller,
    country,
    due,
    fight,
    happened,
    number,
    offered,
    on,
    play,
    points,
    position,
    results,
    sorties,
    standing,
    wait,
    where,
)

rule = pytest.mark.surrender


@rule("13.0")
def test_example_an_impossible_choice_is_skipped():
    everybody = offered(position(at="declare war"), "country")
    assert asked(drawing("political success", western=everybody, box={"no event": 1})) == ("western", "diplomacy")


@rule("13.0", "13.2", "13.2.2", "2.1.1")
def test_example_an_army_goes_on_after_conquering_yugoslavia():
    units = SPARE | {PANZER: "Vienna", "Yugoslav 1 Army": "Skopje"}
    game = position(
        units, western=["Yugoslavia"], will={"Yugoslavia": 2}, leanings={"Spain": "western", "Romania": "axis"}
    )
    play(game, PANZER, "3229", "Graz", "Zagreb")
    assert {"Spain", "Bulgaria"} <= offered(game, "country") and not {"Romania", "Turkey"} & offered(game, "country")
    play(game, "Bulgaria")
    assert (standing(game, "Yugoslavia"), standing(game, "Bulgaria")) == ("conquered western", "neutral pro-axis")
    assert (asked(game), points(game), will(game, "Germany"), cup(game)[4]) == (("axis", "move"), 5, 47, 1)
    assert (where(game, "Yugoslav 1 Army"), where(game, "German 9 Army")) == ("removed", "eliminated")
    assert controller(game, "Belgrade") == "western"


@rule("13.0", "13.6")
def test_example_the_collapse_comes_before_the_northern_border():
    game = play(position(BORDER_ARMIES | {ARMY: "1648"}, will={"USSR": 2}, **but("northern border")), ARMY, "Volkhov")
    kinds = [event.kind for event in wait(game, "activate").events()]
    assert kinds.index("collapse") < kinds.index("event")


@rule("13.0", "13.6", "13.3")
def test_example_finland_joins_in_the_middle_of_east_invaded():
    units = dict.fromkeys(RESERVES, "conditional") | {ARMY: "2441"}
    more = {"ceded": ["Karelia"], "leanings": {"Finland": "axis"}, "conquered": {"Poland": "western"}}
    game = play(position(units, **more, **but("east invaded", "northern border")), ARMY, "Minsk", "done", "done")
    assert offered(game, "country") == {"Finland"}
    play(game, "Finland", "on map")
    placing = []
    while game.view().decision_kind == "place":
        placing.append(game.to_move[0])
        play(game, max(offered(game)))
    assert "".join(placing) == "a" + "ss" + "aa" + "sssss"


@rule("13.2", "13.2.1")
def test_a_country_that_collapses_without_an_invader_fights_on():
    units = {
        "Romanian 1 Army": on("3055", reduced=True),
        "Romanian 2 Army": "Bucharest",
        "Romanian 3 Army": on("Cluj", reduced=True),
    }
    game = position(units | {"Soviet 1 Tank": "3056"}, phasing="soviet", axis=["Romania"], will={"Romania": 1})
    fight(game, "DD", "Soviet 1 Tank", "3055", "mobile attack")
    assert [where(game, name) for name in units] == ["eliminated", "3641*", "eliminated"]
    assert (standing(game, "Romania"), will(game, "Romania")) == ("active axis", 3)


@rule("13.2", "14.1")
def test_a_country_with_no_city_left_is_conquered_when_an_army_arrives():
    game = position({AIR: "2236", ARMY: "2235", "German Airdrop": "events"}, soviet=["Lithuania"])
    assert standing(play(game, "German Airdrop", "Kaunas", dice=(1, 1)), "Lithuania") == "active soviet"
    assert standing(play(game, ARMY, "2236", "2237"), "Lithuania") == "conquered soviet"


@rule("13.2.1.1", "13.2")
def test_the_uk_collapses_once_and_is_never_conquered():
    units = SPARE | {ARMY: "2612", BEF: "Hull", "Home Fleet": "North Atlantic"}
    game = play(position(units, will={"United Kingdom": 4}), ARMY, "London", "Iraq")
    assert [where(game, name) for name in (BEF, "Home Fleet", "German 9 Army")] == ["2411*", "eliminated", "eliminated"]
    assert (will(game, "Germany"), standing(game, "Iraq"), cup(game)[4]) == (45 + 16, "neutral pro-axis", 1)
    play(game, "2610", "Southampton")
    assert len(happened(game, "collapse")) == 1 and standing(game, "United Kingdom") == "active western"


def soviet_collapse(units=None, **more):
    return play(position({ARMY: "2951"} | (units or {}), will={"USSR": 2}, **more), ARMY, "Kharkov")


@rule("13.2.1.1")
@pytest.mark.parametrize(("last", "treaty"), [("Jul 1945", "Dec 1943"), ("Jul 1944", "Jun 1943")])
def test_example_the_date_of_the_moscow_treaty(last, treaty):
    """The example has Dec-42 for the short game, and its rule Jun-43."""
    assert due(soviet_collapse(turn="Aug 1942", last_turn=last), "moscow treaty") == treaty


@rule("13.2")
def test_the_ussr_stands_from_1943():
    assert not happened(soviet_collapse(turn="Jan 1943"), "collapse")


@rule("13.2.1.1", "10.3.6", "2.2.1")
def test_the_ussr_collapses():
    units = {"Soviet 3 Army": "Kiev", "Soviet 4 Army": "Moscow", "Moscow Fort": "Moscow", "German 2 Army": "Minsk"}
    game = soviet_collapse(SPARE | units | {"Soviet 1 Air": "Tula"}, lost={"USSR": 3})
    assert game.view().subject == ARMY and number("Kiev") in offered(game) and number("Berlin") not in offered(game)
    play(game, "Kiev")
    assert number("Odessa") not in offered(game)
    play(game, "Kharkov", "done")
    assert [controller(game, city) for city in ("Odessa", "Kharkov")] == ["axis", "soviet"]
    assert [where(game, name) for name in ("Soviet 4 Army", "Moscow Fort", "Soviet 1 Air")] == [
        "2154*",
        "removed",
        "eliminated",
    ]
    assert (will(game, "Germany"), country(game, "USSR").lost, offered(game, "unit")) == (45 + 16, 0, set())
    assert not offered(wait(game, "activate", "soviet"), "unit")
    assert "2847" not in offered(play(wait(game, "activate", "axis"), ARMY))


@rule("15.14", "10.3.6.1")
def test_the_treaty_ends_on_four_or_more():
    more = {"policies": [TREATY], "timers": {"moscow treaty": "Dec 1942"}, "will": {"USSR": 0}}
    kept, ended = (new_turn("Nov 1942", dice=[die], **more) for die in (3, 4))
    assert due(kept, "moscow treaty") == "Jan 1943"
    assert (due(ended, "moscow treaty"), will(ended, "USSR"), country(ended, "USSR").lost) == (None, 45, 1)


@rule("13.2.2", "10.4", "2.2")
def test_poland_is_divided_under_the_pact():
    units = {ARMY: "2634", PANZER: "Lwow", "Soviet 3 Army": "conditional", "German Surprise Attack": "events"}
    game = position(units, western=["Poland"], will={"Poland": 4}, policies=[PACT])
    play(game, "German Surprise Attack", "Wilno", ARMY, "Warsaw", "done", "Danzig")
    assert [controller(game, city) for city in ("Danzig", "Lwow", "Wilno", "Lodz")] == [
        "axis",
        "soviet",
        "soviet",
        "western",
    ]
    assert (will(game, "USSR"), where(game, "Soviet 3 Army"), where(game, "German Surprise Attack")) == (
        87,
        "eliminated",
        "holding",
    )
    assert PANZER not in offered(play(game, "done"), "unit")


@rule("13.2.2")
def test_italy_is_worth_eight_and_two_markers():
    game = play(position({ARMY: "3521"}, western=["Italy"], will={"Italy": 2}), ARMY, "Milan", "done")
    assert (will(game, "Germany"), cup(game)[4]) == (45 + 8, 2)


@rule("13.2.2")
def test_the_axis_gains_when_the_soviets_conquer_a_western_country():
    units = SPARE | {"Soviet 3 Army": "1640", "Soviet 4 Army": "conditional"}
    game = position(units, phasing="soviet", western=["Estonia"], **but("east invaded"))
    assert asked(play(game, "Soviet 3 Army", "Tallinn", "done")) == ("axis", "choose country")
    play(game, "done")
    assert (will(game, "USSR"), will(game, "Germany"), cup(game)[4:]) == (87, 47, [1, 0, 1])
    assert where(game, "Soviet 4 Army") == where(game, "German 9 Army") == "eliminated"


@rule("13.2.2", "10.4")
def test_a_western_army_leaves_a_country_that_the_soviets_conquer_and_annex():
    units = SPARE | {"Soviet 3 Army": "1640", BEF: "1739"}
    game = position(
        units, phasing="soviet", western=["Estonia"], policies=["cooperation limits"], **but("east invaded")
    )
    play(game, "Soviet 3 Army", "Tallinn", "done", "done")
    assert asked(game) == ("western", "place")
    assert controller(play(game, "London"), "Tallinn") == "soviet" and where(game, BEF) == number("London")


@rule("13.2.2.1", "2.2.1")
@pytest.mark.parametrize("pact", [False, True])
def test_france_falls(pact):
    units = SPARE | {ARMY: "2915", BEF: "Marseille", "Free Forces": "conditional", "Western Partisans": "conditional"}
    game = position(units, turn="Jun 1940", will={"France": 4}, policies=[PACT] * pact, **but(*["east invaded"] * pact))
    play(game, ARMY, "Paris", "Iraq", *["London"] * pact)
    assert (will(game, "Germany"), cup(game)[4], controller(game, "Metz")) == (45 + 8, 1, "axis")
    assert [where(game, name) for name in ("Free Forces", "Western Partisans")] == [
        "Dec 1940",
        "Dec 1941" if pact else "Dec 1940",
    ]
    assert {standing(game, name) for name in ("Vichy", "Syria", "French North Africa")} == {
        "neutral" if pact else "absent"
    }
    assert where(game, BEF) == number("London" if pact else "Marseille")


@rule("13.3")
def test_example_an_air_strike_invades_the_east_at_the_end_of_the_phase():
    game = position(
        {AIR: "Wilno", "Soviet 1 Air": "Minsk"}, turn="Jun 1941", conquered={"Poland": "western"}, **but("east invaded")
    )
    assert not events(play(game, AIR, "Soviet 1 Air"))
    assert events(wait(game, "activate", "western", "Jun 1941")) == ["east invaded"]


@rule("13.3")
def test_example_latvia_joins_the_axis_by_diplomacy():
    game = drawing("political success", turn="Oct 1940", leanings={"Latvia": "axis"}, **but("east invaded"))
    assert not events(wait(play(game, "Latvia", "on map", "Riga"), "activate", "axis", "Nov 1940"))
    assert events(wait(game, "activate", "western", "Nov 1940")) == ["east invaded"]


@rule("13.3")
def test_example_all_that_east_invaded_brings():
    markers = (
        "Soviet Tanks 1",
        "Soviet Partisans 1",
        "Soviet Partisans 2",
        "Soviet Surprise Attack 1",
        "Soviet Surprise Attack 2",
    )
    units = dict.fromkeys((*RESERVES, *markers, "Soviet 3 Air"), "conditional") | {ARMY: "2441"}
    more = {"conquered": {"Poland": "western"}, "ceded": ["Estonia", "Latvia"], "policies": [APPEASEMENT]}
    game = position(units, turn="Jun 1941", **more, **but("east invaded", "west invaded"))
    wait(play(game, ARMY, "Minsk"), "activate", "western")
    assert [where(game, name) for name in markers] == ["Dec 1941", "Dec 1941", "Dec 1942", "Jan 1944", "Jan 1945"]
    places = [where(game, name) for name in RESERVES]
    assert (sum(map(str.isdigit, places)), places.count("Dec 1941"), places.count("eliminated")) == (5, 4, 6 - 2)
    timers = ("lend lease to ussr", "policy evaluation", "russian winter", "urals factories")
    assert [due(game, timer) for timer in timers] == ["Jun 1942", "Jul 1942", "Dec 1941", "Jul 1941"]
    assert [country(game, name).lost for name in ("USSR", "Germany")] == [1, 1] and sorties(game, "Soviet 3 Air") == [4]


@rule("13.3", "4.1.2")
@pytest.mark.parametrize(("goal", "invaded"), [("Konigsberg", True), ("Breslau", False)])
def test_a_strategic_move_across_axis_poland_invades_the_east(goal, invaded):
    game = play(position({ARMY: "Berlin"}, "strategic movement", axis=["Poland"], **but("east invaded")), ARMY, goal)
    assert events(wait(game, "activate", "western")) == ["east invaded"] * invaded


@rule("13.3", "4.2.2")
@pytest.mark.parametrize(("base", "invaded"), [("Brno", True), ("Breslau", False)])
def test_an_air_move_invades_only_if_it_cannot_go_round(base, invaded):
    game = play(position({AIR: base}, axis=["Poland"], **but("east invaded")), AIR, "rebase", "Konigsberg")
    assert events(wait(game, "activate", "western")) == ["east invaded"] * invaded


@rule("13.4")
def test_example_turkey_borders_on_cyprus():
    units = {ARMY: "3942", "British 9 Army": "conditional", "British 1 Convoy": "London"}
    more = {"western": ["Turkey"], "axis": ["Bulgaria"], "conquered": {"France": "western"}, "vichy": True}
    game = play(position(units, **more, **but("mediterranean crisis")), ARMY, "4042")
    assert events(game) == ["mediterranean crisis"] and number("Cairo") not in offered(game)
    play(game, "Jerusalem", "British 1 Convoy", "Alexandria")
    assert [where(game, name) for name in ("British 9 Army", "British 1 Convoy")] == ["5451", "5445"]
    assert asked(game) == ("axis", "move")


@rule("13.6")
def test_example_soviet_armies_meet_the_first_finn():
    game = drawing("political success", units=BORDER_ARMIES, leanings={"Finland": "axis"}, **but("northern border"))
    play(game, "Finland", "on map", "1545")
    assert game.to_move == "soviet" and max(offered(game)) < "15"
    assert play(game, "1146", "0646").view().subject == "Finnish 2 Army"


@rule("13.6", "13.0")
def test_an_attack_sets_off_an_event_before_its_combat():
    units = BORDER_ARMIES | {ARMY: "1648", "Soviet 9 Army": "Volkhov"}
    game = play(position(units, **but("northern border")), ARMY, "Volkhov", "mobile attack")
    assert asked(game) == ("soviet", "place") and not results(game)


@rule("13.7")
def test_example_soviet_armies_appear_in_the_middle_of_a_move():
    game = play(position(BORDER_ARMIES | {PANZER: "3661"}, **but("southern border")), PANZER, "3761")
    assert min(offered(game)) > "38"
    assert asked(play(game, "3961", "3862")) == ("axis", "move")


@rule("13.8", "15.6")
def test_example_all_that_west_invaded_brings():
    more = {"turn": "May 1940", "western": ["Belgium"], "policies": [PACT]}
    game = position({ARMY: "Aachen", "French 2 Air": "conditional"}, **more, **but("west invaded", "east invaded"))
    assert not events(play(game, ARMY, "2817", "done"))
    play(game, "done", "Paris")
    timers = ("commonwealth trade", "lend lease to uk", "policy evaluation")
    assert [due(game, timer) for timer in timers] == ["Nov 1940", "May 1941", "Jun 1941"]
    assert [country(game, name).lost for name in ("United Kingdom", "Germany")] == [1, 1]
    assert sorties(game, "French 2 Air") == [4]
