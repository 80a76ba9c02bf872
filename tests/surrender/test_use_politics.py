"""National Will, war, diplomacy and the policies (2, 10, 12)."""

import pytest

from surrender_politics import (
    AIR,
    APPEASEMENT,
    ARMY,
    BEF,
    FRENCH,
    FRONTS,
    HOME,
    PACT,
    PANZER,
    TREATY,
    but,
    cup,
    drawing,
    events,
    new_turn,
    will,
)
from surrender_positions import (
    after,
    asked,
    controller,
    counter,
    country,
    due,
    fight,
    happened,
    number,
    offered,
    on,
    play,
    position,
    sorties,
    standing,
    wait,
    where,
)

rule = pytest.mark.surrender


@rule("2.1")
def test_example_crete_is_greek_but_overseas():
    game = play(position(at="declare war", policies=[PACT]), "Greece", "on map")
    assert standing(game, "Greece") == "active western" and controller(game, "Heraklion") == "western"
    game = position({"Greek 1 Army": "mobilization"}, "mobilization", "western", western=["Greece"])
    assert offered(play(game, "Greek 1 Army")) == {*map(number, ("Athens", "Patras", "Salonika"))}


@rule("2.1.2.1", "2.1.2", "15.31")
def test_example_paris_falls():
    game = position({PANZER: "3015", FRENCH: on("Paris", reduced=True)}, will={"France": 15})
    assert will(fight(game, "DE", PANZER, "Paris", "mobile attack"), "France") == 14
    assert will(play(game, PANZER), "France") == 10


@rule("2.1.2")
def test_will_returns_with_a_city_but_stops_at_99():
    game = position({"Soviet 3 Army": "2155"}, phasing="soviet", control={"Moscow": "axis"}, will={"USSR": 97})
    assert will(play(game, "Soviet 3 Army", "Moscow"), "USSR") == 99


@rule("2.2", "14.2", "15.5", "17.0")
def test_example_bessarabia_is_ceded():
    game = play(drawing("area seized", units={"Soviet 3 Army": "conditional"}), "Romania")
    assert (will(game, "USSR"), controller(game, "Kishinev")) == (85 + 2, "soviet")
    assert standing(game, "Romania") == "neutral pro-axis" and where(game, "Soviet 3 Army") == "eliminated"
    for holder, factories in (("soviet", 10), ("axis", 9)):
        game = position(at="economy", axis=["Romania"], ceded=["Bessarabia"], control={"Kishinev": holder})
        wait(game, "activate")
        assert [country(game, name).production for name in ("USSR", "Romania")] == [2 * factories, 1]


@rule("2.2.1", "14.2", "17.0", "2.1.1")
def test_what_can_be_seized():
    units = {"Estonian Army": "Tallinn", BEF: "1739", ARMY: "Warsaw"}
    game = drawing(
        "area seized", units=units, western=["Estonia", "Poland"], axis=["Finland"], leanings={"Romania": "western"}
    )
    assert asked(game) == ("soviet", "choose country")
    assert offered(game, "country") == {"Estonia", "Latvia", "Lithuania", "Romania"}
    assert standing(after(game, "Romania"), "Romania") == "neutral"
    play(game, "Estonia", "London")
    assert (standing(game, "Estonia"), where(game, "Estonian Army"), where(game, BEF)) == ("absent", "removed", "2611")


@rule("14.2", "10.2.2")
def test_area_seized_is_thrown_out_once_the_pact_has_ended():
    game = drawing("area seized", policies=[APPEASEMENT])
    assert not happened(game, "cession") and not any(cup(game)) and not any(game._state.box)


@rule("2.3", "15.19")
def test_example_a_pro_axis_marker_invades_nobody():
    game = play(drawing("political success", **but("west invaded")), "Belgium")
    assert standing(game, "Belgium") == "neutral pro-axis"
    assert not events(wait(game, "activate", "western"))


@rule("2.1.1.1", "10.3.3")
def test_a_neutral_country_is_closed():
    game = position({ARMY: "Aachen", AIR: "Konigsberg"})
    assert not {"2817", "2918"} & offered(after(game, ARMY))
    assert number("Brno") not in offered(play(game, AIR, "rebase"))  # eight hexes away across Poland


@rule("10.1.1", "10.3.4.1", "10.3.4")
def test_example_the_powers_fight_without_a_declaration_once_appeasement_ends():
    game = position({FRENCH: "3019", ARMY: "2919"}, "declare war", policies=[APPEASEMENT])
    assert not {"France", "United Kingdom"} & offered(game, "country")
    assert "2919" not in offered(play(wait(game.clone(), "activate", "western"), FRENCH))
    assert "2919" in offered(play(wait(play(game, "war on the west"), "activate", "western"), FRENCH))


@rule("10.1.2", "10.1", "10.1.1.1", "10.3.5.1")
def test_example_germany_turns_east_in_1939():
    game = position(at="declare war", turn="Sep 1939", policies=[APPEASEMENT, PACT], will={"France": 20})
    assert not offered(game, "country")
    play(game, "war on the soviets", "Poland")
    assert (standing(game, "Poland"), asked(game), will(game, "France")) == (
        "active soviet",
        ("soviet", "choose set up"),
        30,
    )
    assert play(game, "off map", "done").view().segment != "declare war"


@rule("10.1.1.1", "13.1.1", "10.3.6")
def test_the_allies_declare_war_only_when_no_policy_stops_them():
    game = position(at="declare war", phasing="western", policies=[TREATY], leanings={"Spain": "western"})
    assert not {"Switzerland", "USA", "Vichy"} & offered(game, "country")
    assert standing(play(game, "Spain"), "Spain") == "active axis"
    assert play(game, "off map", "done").view().segment != "declare war"


@rule("13.1", "13.1.1", "15.25")
@pytest.mark.parametrize(
    ("policies", "leaning", "die", "joins"),
    [
        ([PACT], "soviet", 1, "soviet"),
        ([APPEASEMENT], "western", 6, "western"),
        ([APPEASEMENT], "axis", 1, "soviet"),
        ([PACT], None, 6, "western"),
        ([TREATY], None, 6, "western"),
        ([], None, 3, "western"),
        ([APPEASEMENT, TREATY], None, 3, "western"),
        ([], None, 4, "soviet"),
    ],
)
def test_which_ally_a_victim_joins(policies, leaning, die, joins):
    marker = {"leanings": {"Sweden": leaning}} if leaning else {"strict": {"Sweden": True}}
    game = play(position(at="declare war", policies=policies, **marker), "Sweden", dice=[die])
    assert standing(game, "Sweden") == f"active {joins}" and not country(game, "Sweden").strict


@rule("13.1.2", "16.0")
def test_a_country_sets_up_on_the_map_or_off_it():
    game = play(position(at="declare war", policies=[PACT], ceded=["Eastern Poland"]), "Poland")
    assert (will(game, "Poland"), country(game, "Poland").production) == (12, 3)
    assert where(after(game, "off map"), "Polish Air") == "mobilization"
    play(game, "on map")
    assert {"2534", number("Danzig")} <= offered(game) and not {number("Lwow"), number("Breslau")} & offered(game)
    while game.view().subject != "Polish Air":
        play(game, min(offered(game)))
    assert "2634" in offered(game) and "2534" not in offered(game)
    assert not counter(game, "Polish 1 Army").reduced and sorties(play(game, "Warsaw"), "Polish Air") == [0]


@rule("13.1.2.1", "13.2.2")
@pytest.mark.parametrize(("die", "fate"), [(3, "conquered axis"), (1, "active axis")])
def test_example_vichy_gives_in(die, fate):
    fallen = {"France": "western", "French North Africa": "axis", "Syria": "axis"}
    game = position(at="declare war", phasing="western", turn="Aug 1944", vichy=True, conquered=fallen)
    assert standing(play(game, "Vichy", dice=[die]), "Vichy") == fate
    assert (where(game, "Vichy 1 Army") == "removed") == (die == 3)


@rule("13.1.2.1", "13.4")
def test_italy_has_three_armies_overseas_at_most_and_the_west_waits_for_its_set_up():
    game = play(drawing("political success", leanings={"Italy": "axis"}, **but("mediterranean crisis")), "Italy")
    off_map = after(game, "off map")
    assert where(off_map, "Italian Tobruk Fort") == "5339" and events(off_map) == ["mediterranean crisis"]
    play(game, "on map")
    while game.view().subject != "Italian 1 Army":
        play(game, min(offered(game)))
    play(game, "Tripoli", "Benghazi", "Tobruk", "stay")
    assert not {"5434", number("Tirana")} & offered(game) and not events(game)
    assert events(wait(game, "activate")) == ["mediterranean crisis"]


@rule("10.2.1", "10.2")
def test_example_the_cup_rests_while_no_policy_is_in_effect():
    markers = {"cup": {"no event": 3}, "box": {"no event": 3, "political success": 3, "political failure": 1}}
    game = play(position(at="declare war", turn="Jun 1941", policies=[PACT], **markers), "war on the soviets")
    while game.view().turn == "Jun 1941":
        assert play(game, "done").view().decision_kind != "diplomacy"
    assert (sum(cup(game)), sum(game._state.box)) == (3, 7)
    assert asked(position(at="diplomacy", policies=[TREATY], **markers)) == ("axis", "diplomacy")


@rule("10.2.2", "10.2.1", "14.9")
def test_example_a_diplomacy_phase():
    """The cup is stacked for each draw."""
    more = {"box": {"no event": 3, "political success": 1, "area seized": 1}, "turn": "Oct 1940"}
    more["production"] = dict.fromkeys(("Germany", "United Kingdom", "USSR"), 10)
    game = drawing("area seized", **more)
    assert (game.to_move, country(game, "Germany").production) == ("soviet", 5)
    assert asked(play(game, "Latvia")) == ("western", "diplomacy") and list(game._state.box[:4]) == [3, 1, 0, 2]
    game = drawing("pro axis", "western", **more)
    assert asked(game) == ("soviet", "diplomacy") and sum(game._state.box) == 5 and not any(cup(game))
    assert cup(play(game, "return area seized"))[:4] == [1, 0, 0, 1] and list(game._state.box[:4]) == [2, 1, 0, 0]


@rule("10.2.1", "14.9")
def test_diplomacy_costs_five_which_the_usa_pays_once_it_is_in():
    poor = {"at": "diplomacy", "phasing": "western", "policies": [TREATY], "cup": {"no event": 2}}
    assert position(**poor, production={"United Kingdom": 4}).to_move == "soviet"
    game = play(position(**poor, western=["USA"], production={"United Kingdom": 4}), "draw")
    assert (country(game, "United Kingdom").production, cup(game)[0], game._state.box[0]) == (4, 1, 1)


@rule("10.2.2", "14.11")
@pytest.mark.parametrize(
    ("phasing", "policy", "applies"),
    [("western", PACT, "axis"), ("soviet", PACT, "axis"), ("axis", APPEASEMENT, "soviet"), ("axis", PACT, "western")],
)
def test_who_applies_a_political_failure(phasing, policy, applies):
    assert asked(drawing("political failure", phasing, policies=[policy])) == (applies, "choose country")


@rule("14.11", "1.3.4")
def test_a_political_failure_sways_a_neighbour():
    game = drawing("political failure", axis=["Denmark"], leanings={"Belgium": "western", "Hungary": "axis"})
    assert not {"Sweden", "Spain"} & offered(game, "country")
    swayed = {name: standing(after(game, name), name) for name in ("Poland", "Belgium", "Hungary")}
    assert swayed == {"Poland": "neutral pro-western", "Belgium": "active western", "Hungary": "neutral"}


@rule("14.12", "10.2.2", "15.25")
def test_a_political_success_courts_enlists_or_frees_a_country():
    game = drawing("pro axis", leanings={"Iraq": "axis", "Greece": "soviet"}, strict={"Spain": True})
    assert not {"Norway", "Bulgaria"} & offered(game, "country")
    swayed = [standing(after(game, name), name) for name in ("Poland", "Iraq", "Greece", "Spain")]
    assert swayed == ["neutral pro-axis", "active axis", "neutral", "neutral"]
    western = offered(drawing("political success", "western"), "country")
    assert "Greece" in western and "Hungary" not in western  # by a shared Sea Zone


@rule("15.19")
def test_a_faction_has_eight_markers():
    leaning = dict.fromkeys(("Iraq", "Greece", "Spain", "Norway", "Sweden", "Turkey", "Ireland", "Portugal"), "axis")
    assert offered(drawing("political success", leanings=leaning), "country") == set(leaning)


@rule("10.3", "10.3.4", "10.3.4.1")
def test_example_the_end_of_appeasement_gives_the_ussr_forty():
    game = position(at="declare war", policies=[APPEASEMENT, PACT], will={"USSR": 45})
    assert will(play(game, "war on the west"), "USSR") == 85


@rule("10.3.6.1", "10.3.1")
def test_example_a_third_air_unit_may_leave_the_east_front():
    west = {"German 4 Air": "Aachen", "German 5 Air": "Dusseldorf"}
    game = position(FRONTS | west | {AIR: "Konigsberg"}, policies=[HOME])
    assert where(play(game, AIR, "rebase", "Rostock"), AIR) == number("Rostock")


@rule("10.3.6.1", "10.3.3")
def test_example_an_air_unit_flies_round_neutral_poland():

    closed, opened = (
        offered(play(position({AIR: "Konigsberg"}, **more), AIR, "rebase")) for more in ({}, {"axis": ["Poland"]})
    )
    assert number("Stettin") in closed and number("Brno") in opened - closed


@rule("10.3.6.1", "10.3.1")
def test_example_a_needed_unit_moves_only_to_where_it_still_counts():
    game = position(FRONTS, policies=[HOME])
    bases = offered(after(game, "German 2 Air", "rebase"))
    assert number("Konigsberg") in bases and number("Berlin") not in bases
    steps = offered(play(game, "German 2 Army"))
    assert "2629" in steps and "2528" not in steps


@rule("10.3.6.1", "10.3.1")
def test_example_berlin_counts_for_both_fronts_once_the_usa_is_in():
    units = {AIR: "Paris", "German 2 Air": "Berlin", "German 3 Air": "Warsaw", "German 4 Air": "Rome"}
    more = {"policies": [HOME], "axis": ["Italy"], "conquered": {"Poland": "western"}}
    assert asked(position(units, western=["USA"], **more)) == ("axis", "activate")
    assert asked(position(units, **more)) == ("axis", "recall")


@rule("10.3.6.1", "10.3.1")
def test_example_calais_is_near_enough_to_britain():
    units = {"British 1 Air": "London", BEF: "Calais", "British 1 Army": "Marseille"}
    assert asked(position(units, phasing="western", policies=[HOME])) == ("western", "activate")
    assert asked(position(units | {BEF: "Lyon"}, phasing="western", policies=[HOME])) == ("western", "recall")


@rule("10.3.6.1", "10.3.1.1", "10.4", "4.1.1")
def test_example_a_gap_in_the_west_front_is_filled_next_turn():
    west = {"German 6 Army": "2919", "German 7 Army": "3020", "German 8 Army": "2920"}
    units = FRONTS | west | {ARMY: "Warsaw", "German 8 Army": "2922"}
    game = position(units, phasing="western", turn="Sep 1939", policies=[HOME], conquered={"Poland": "western"})
    wait(game, "recall")
    assert (game.view().turn, game.view().segment) == ("Oct 1939", "strategic movement")
    assert not {"German 6 Army", "German 7 Army"} & offered(game, "unit")
    assert number("Berlin") not in offered(play(game, ARMY))
    assert ARMY not in offered(wait(play(game, "2322"), "activate"), "unit")


@rule("10.3.6.1", "10.3.2")
def test_example_belgians_stay_out_of_france():
    game = position(
        {"Belgian Army": "2715", FRENCH: "Lille"},
        phasing="western",
        western=["Belgium"],
        policies=["cooperation limits"],
    )
    assert not {"2714", "2814"} & offered(after(game, "Belgian Army"))
    assert number("Brussels") in offered(play(game, FRENCH))


@rule("10.3.6.1", "10.3.4")
def test_example_under_appeasement_everybody_stays_at_home():
    units = {"Belgian Army": "2817", FRENCH: "Lille", ARMY: "2819"}
    more = {"western": ["Belgium"], "policies": [APPEASEMENT]}
    assert "2819" in offered(play(position(units, **more), ARMY, "Aachen"))
    assert number("Brussels") not in offered(play(position(units, phasing="western", **more), FRENCH))
    evaluating = position(units, phasing="western", timers={"policy evaluation": "Jan 1942"}, **more)
    assert number("Brussels") in offered(play(evaluating, FRENCH))


@rule("10.3.1")
def test_fort_garrisons_and_the_empire_wait_for_an_invasion():
    units = {
        "Maginot Fort 2": "Metz",
        FRENCH: on("Metz", fortified=True),
        "British WDF": "Cairo",
        "Home Fleet": "Malta",
    }
    units |= {BEF: "London", "French 2 Army": "Alexandria", "French 3 Army": "Paris", "British 1 Convoy": "Alexandria"}
    more = {"phasing": "western", "policies": [HOME]}
    game = position(units, occurred=[], **more)
    assert offered(game, "unit") == {BEF, "French 2 Army", "French 3 Army"}
    assert "embark" not in offered(play(game, "French 2 Army"), "option")
    assert offered(position(units, occurred=["west invaded"], **more), "unit") == units.keys() - {"Maginot Fort 2"}


@rule("10.3.1", "6.2.2")
def test_an_air_unit_that_may_not_move_may_still_strike():
    units = {"British 1 Air": "Malta", "British 2 Air": "London", AIR: "Catania"}
    game = play(position(units, phasing="western", axis=["Italy"], policies=[HOME], occurred=[]), "British 1 Air")
    assert (offered(game, "unit"), offered(game, "option")) == ({AIR}, {"done"})


@rule("10.3.2")
def test_the_allies_keep_out_of_each_others_homelands_and_minors_pass_through_by_rail():
    limits = {"policies": ["cooperation limits"]}
    game = position({"Soviet 3 Army": "2919"}, phasing="soviet", western=["Belgium"], **limits)
    assert "2918" in offered(play(game, "Soviet 3 Army")) and "3019" not in offered(game)
    assert number("Minsk") not in offered(
        play(position({BEF: "2441"}, phasing="western", soviet=["Poland"], **limits), BEF)
    )
    game = position(
        {"Italian 1 Army": "Milan"}, "strategic movement", axis=["Italy"], conquered={"Poland": "western"}, **limits
    )
    assert number("Warsaw") in offered(play(game, "Italian 1 Army")) and number("Vienna") not in offered(game)


@rule("10.3.5")
def test_the_pact_keeps_the_two_apart():
    units = {ARMY: "2441", "Soviet 3 Army": "2443", "Soviet 1 Air": "Minsk", AIR: "Wilno"}
    more = {"conquered": {"Poland": "western"}, "policies": [PACT]}
    game = position(units, **more)
    assert number("Minsk") not in offered(after(game, ARMY)) and not offered(play(game, AIR), "unit")
    assert not {"2441", "2541"} & offered(play(position(units, phasing="soviet", **more), "Soviet 3 Army", "Minsk"))


@rule("10.3.4.1", "10.3.5.1", "15.21")
@pytest.mark.parametrize("policy", [APPEASEMENT, PACT])
def test_policy_evaluation_ends_a_policy_on_four_or_more(policy):
    more = {"policies": [policy], "timers": {"policy evaluation": "Aug 1941"}}
    kept, ended = (new_turn("Jul 1941", dice=[die], **more) for die in (3, 4))
    assert (due(kept, "policy evaluation"), happened(kept, "policy")) == ("Sep 1941", [])
    assert due(ended, "policy evaluation") is None and happened(ended, "policy")


@rule("15.21", "10.3.5")
def test_the_soviets_may_still_go_abroad_when_only_appeasement_ends():
    more = {"policies": [APPEASEMENT, PACT], "timers": {"policy evaluation": "Aug 1941"}, "soviet": ["Poland"]}
    game = new_turn("Jul 1941", units={"Soviet 3 Army": "Minsk"}, dice=(6, 1), **more)
    assert "2441" in offered(play(wait(game, "activate", "soviet"), "Soviet 3 Army"))


@rule("1.6", "13.5", "15.2")
def test_example_the_usa_enters_six_turns_after_the_policies_end():
    game = new_turn("May 1941", policies=[APPEASEMENT, PACT], timers={"policies end": "Jun 1941"})
    assert len(happened(game, "policy")) == 2 and due(game, "usa entry") == "Dec 1941"


@rule("15.29", "13.5")
def test_the_usa_brings_three_events_with_it():
    game = new_turn("Nov 1941", timers={"usa entry": "Dec 1941"}, occurred=[])
    assert standing(game, "USA") == "active western" and will(game, "USA") == 10
    assert events(wait(game, "activate", "western")) == ["mediterranean crisis", "west invaded", "east invaded"]


@rule("15.2", "12.1")
def test_example_the_last_turn_is_played_out():
    game = new_turn("Jun 1945")
    while not game.is_over:
        play(game, "done")
    assert happened(game, "segment")[-1] == {"turn": "Jul 1945", "faction": "axis", "segment": "victory check"}
    assert game.score > 0


@rule("12.1", "13.2.2")
def test_the_turn_in_which_germany_falls_is_finished():
    units = {"Soviet 3 Army": "2527", ARMY: "Kiel", "Italian 1 Army": on("Rome", reduced=True)}
    game = play(position(units, phasing="soviet", axis=["Italy"], will={"Germany": 4}), "Soviet 3 Army", "Berlin")
    assert (standing(game, "Germany"), where(game, ARMY)) == ("conquered axis", "removed")
    play(wait(game, "replace"), "Italian 1 Army")
    assert game.is_over and game.score < 0


@rule("10.4")
def test_a_repatriated_unit_goes_home_tired_or_is_lost():
    units = {"British 1 Air": "Riga", "Latvian Army": "Riga", ARMY: "2612"}
    game = play(drawing("area seized", units=units, western=["Latvia"]), "Latvia")
    assert {number("Hull"), "2410"} <= offered(game) and not {number("London"), number("Paris")} & offered(game)
    assert sorties(play(game, "Hull"), "British 1 Air") == [1]
    game = drawing(
        "area seized",
        units={"Norwegian 1 Army": "Riga"},
        western=["Latvia", "Norway"],
        control=dict.fromkeys(("Oslo", "Bergen", "Narvik", "Trondheim", "Stavanger", "Kristiansand"), "axis"),
    )
    assert where(play(game, "Latvia"), "Norwegian 1 Army") == "eliminated"
