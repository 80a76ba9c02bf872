"""Diplomacy, war, and the minor nations (10.4, 10.5, 16, 17)."""

import pytest

import tkenv
from supreme_affairs import (
    AT_PEACE,
    EAST,
    UK,
    ally_of,
    at_war,
    fallen,
    kinds_until,
    leaning,
    march,
    money,
    mover,
    offers,
    owner,
    standing,
    told,
    until,
    without_france,
)
from supreme_positions import after, asked, back, controller, nation, offered, play, position, stack, where

rule = pytest.mark.supreme
SOVIET_PEACE = {"powers": {"USSR": AT_PEACE}}


def office(kind, power, units=None, turn="clear", **more):
    side = "axis" if power in ("Germany", "Italy") else "allies"
    return until(position(units, "organization", side, turn, **more), kind, saying=power)


def declare(power, target, units=None, **more):
    return play(office("declare war", power, units, **more), target)


def court(power, target, points, die, **more):
    return play(office("diplomacy", power, **more), target, points, dice=[die])


def on_the_map(game, adjective):
    names = [name for name in game._rules.names.counters if name.startswith(adjective)]
    return [name for name in names if where(game, name) not in ("pool", "unused")]


@rule("10.4", "10.4.2", "10.4.3")
@pytest.mark.parametrize(("die", "space"), [(4, "N"), (5, "G1")])
def test_the_example_of_france_courting_spain_for_55(die, space):
    game = court("France", "Spain", 5, die, minors=leaning(Spain="G1"))
    assert (standing(game, "Spain"), money(game, "France")[0]) == (space, 45)


@rule("10.4.3")
@pytest.mark.parametrize(("start", "die", "space"), [("G2", 2, "G3"), ("G2", 3, "G2"), ("A3", 1, "A2")])
def test_the_example_of_germany_needing_two_at_g2(start, die, space):
    game = court("Germany", "Hungary", 0, die, minors=leaning(Hungary=start))
    assert (standing(game, "Hungary"), money(game, "Germany")[0]) == (space, 95)


@rule("10.4.1", "17.4", "23.3")
def test_who_can_be_courted():
    minors = leaning(Hungary="N", Romania="N", Finland="N", Spain="N", Iraq_Iran="N", Ireland="N")

    def reach(power, others=None, **more):
        return offered(office("diplomacy", power, minors=minors | (others or {}), **more), "country")

    assert reach("Germany") == {"Hungary"}
    assert reach("Germany", {"Hungary": ally_of("Germany"), "Norway": fallen()}) == {"Romania", "Finland"}
    assert reach(UK) == {"Spain", "Iraq-Iran", "Ireland"}
    assert reach("Germany", options=["distant diplomacy"]) == set(minors)


@rule("10.4.1")
def test_a_side_makes_one_attempt_in_a_turn():
    game = court(UK, "Spain", 0, 9, minors=leaning(Spain="N", Finland="N"))
    assert "diplomacy" not in {kind for _, kind in kinds_until(game, "purchase", "axis")}


@rule("23.2")
def test_a_failure_helps_in_the_next_turn():
    game = court("Germany", "Hungary", 0, 9, minors=leaning(Hungary="G2"), options=["persistent diplomacy"])
    play(until(game, "diplomacy", turn=27), "Hungary", 0)
    assert told(game, "diplomacy", "needed") == [2, 3]


@rule("9.1.9", "16.0", "16.1", "16.1.1", "17.2", "17.4", "17.6", "17.12", "21.0")
@pytest.mark.parametrize(
    ("minor", "adjective", "income", "units", "armies", "far"),
    [
        ("Hungary", "Hungarian", 5, 2, 0, "Debrecen"),
        ("Bulgaria", "Bulgarian", 5, 2, 0, "Varna"),
        ("Finland", "Finnish", 5, 5, 0, "Turku"),
        ("Romania", "Romanian", 15, 7, 2, "2722"),
        ("Yugoslavia", "Yugoslav", 10, 7, 1, "Budapest"),
    ],
)
def test_an_ally_musters_one_unit_to_a_hex_and_brings_its_msp(minor, adjective, income, units, armies, far):
    game = court("Germany", minor, 0, 1, minors=leaning(**{minor: "G3"}), options=["distant diplomacy"])
    assert standing(game, minor) == "ally of Germany" and money(game, "Germany")[1] == 100 + income
    assert at_war(game, minor, "USSR") and not offers(game, far)
    mustered = on_the_map(until(game, "declare war"), adjective)
    assert len({where(game, name) for name in mustered}) == units
    assert sum("Army" in name for name in mustered) == armies


@rule("10.5", "16.1")
def test_a_declaration_costs_fifty_or_nothing_at_the_end_of_the_turn():
    game = office("declare war", "Germany")
    assert not {"Switzerland", "USA", UK} & offered(game, "country")
    assert money(after(game, "Sweden"), "Germany")[0] == 50
    assert money(play(until(game, "politics"), "Sweden"), "Germany")[0] == 100


@rule("10.5")
@pytest.mark.parametrize(
    ("power", "target", "patrons"),
    [
        ("Germany", "Sweden", {UK, "France"}),
        ("Germany", "Finland", {"USSR"}),
        ("Germany", "Ireland", {UK}),
        (UK, "Greece", {"Italy"}),
        (UK, "Yugoslavia", {"Germany", "Italy"}),
    ],
)
def test_a_neighbour_takes_charge_of_the_victim(power, target, patrons):
    game = declare(power, target)
    assert (offered(game, "country") if asked(game)[1] == "choose power" else {standing(game, target)[8:]}) == patrons


@rule("10.5", "17.7")
def test_italy_joins_the_side_that_has_not_attacked_it():
    italy = {"powers": {"Italy": AT_PEACE | {"leaning": "G2"}}}
    assert at_war(declare("Germany", "Italy", **italy), "Italy", "Germany")
    assert at_war(declare(UK, "Italy", **italy), "Italy", "France")
    assert ("axis", "declare war") not in kinds_until(
        play(office("declare war", "Germany", **italy), "done"), "politics"
    )


@rule("17.8", "17.9")
def test_war_on_one_of_the_low_countries_is_war_on_all_three():
    game = office("declare war", "Germany", {"German Corps 1": "2436"})
    assert not offers(mover(game.clone(), "German Corps 1"), "2437")
    march(play(game, "Netherlands"), "German Corps 1", "2437")
    assert money(game, "Germany")[0] == 50 and at_war(game, "Belgium", "Germany")
    assert standing(until(game, "purchase", "western"), "Luxembourg") == "conquered by Germany"


@rule("16.1.5", "17.14.2")
def test_the_example_of_france_attacking_belgium_and_then_the_netherlands():
    game = until(declare("France", "Belgium", minors=leaning(Denmark="A2", Ireland="A2", Turkey="A2")), "declare war")
    assert [standing(game, name) for name in ("Denmark", "Ireland", "Turkey")] == ["A1", "A1", "A2"]
    until(play(game, "Netherlands"), "declare war")
    assert [standing(game, name) for name in ("Denmark", "Ireland")] == ["N", "N"]


@rule("16.1.5")
def test_an_attack_on_italy_moves_spain_twice():
    game = declare(UK, "Italy", powers={"Italy": AT_PEACE}, minors=leaning(Spain="N", Ireland="N", Romania="N"))
    assert [standing(game, name) for name in ("Spain", "Ireland", "Romania")] == ["G2", "G1", "G1"]


@rule("16.1.6", "17.13")
def test_a_soviet_attack_on_germany_alarms_its_neighbours():
    game = declare("USSR", "Germany", minors=leaning(Sweden="N", Spain="N"), **SOVIET_PEACE)
    assert [standing(game, name) for name in ("USSR", "Sweden", "Spain")] == ["active", "G1", "N"]


@rule("17.13")
@pytest.mark.parametrize(("turn", "victims"), [(3, set()), (4, {"Poland", "Romania", "Hungary"})])
def test_whom_the_ussr_may_attack_in_peace(turn, victims):
    assert offered(office("declare war", "USSR", turn=turn, **SOVIET_PEACE), "country") == {"Germany"} | victims


@rule("17.13")
def test_germany_may_answer_soviet_diplomacy_from_afar():
    game = court("USSR", "Romania", 0, 9, minors=leaning(Romania="N"), **SOVIET_PEACE)
    assert offered(until(game, "diplomacy", "axis"), "country") == {"Romania"}


@rule("16.1.6.1")
def test_a_minor_fights_the_ussr_alone_until_germany_does():
    game = declare("USSR", "Hungary", {"German Corps 1": "Vienna"}, **SOVIET_PEACE)
    assert (game.to_move, standing(game, "Hungary"), money(game, "Germany")[1]) == ("axis", "controlled", 100)
    assert not offers(mover(game.clone(), "German Corps 1"), "2830")
    play(until(game, "purchase", "axis"), "disband", "Hungarian Corps 1")
    assert "Hungarian Corps 1" in offered(game, "unit")
    play(until(game, "declare war"), "USSR")
    assert (standing(game, "Hungary"), money(game, "Germany")[1]) == ("ally of Germany", 105)


@rule("16.1.6.1")
def test_an_attack_on_romania_costs_the_income_of_bessarabia():
    assert money(declare("USSR", "Romania", annexed=["Bessarabia"], **SOVIET_PEACE), "USSR")[1] == 95


@rule("16.1.2", "9.1.6")
def test_powers_that_share_a_conquest_choose_the_conqueror():
    game = position(
        {"German Corps": "Belgrade", "Italian Corps": "Zagreb"}, "politics", minors={"Yugoslavia": ally_of(UK)}
    )
    assert offered(game, "country") == {"Germany", "Italy"}
    assert standing(play(game, "Italy"), "Yugoslavia") == "conquered by Italy"


@rule("16.1.2")
def test_war_on_a_conquered_friend_is_free_and_makes_its_cities_plunder():
    game = declare("USSR", "Poland", {"Soviet Tank Corps 1": "2226"}, minors={"Poland": fallen()})
    assert standing(game, "Poland") == "ally of Germany" and not on_the_map(game, "Polish")
    assert money(march(game, "Soviet Tank Corps 1", "Warsaw"), "USSR") == (110, 105)


@rule("16.1.3")
def test_a_liberated_minor_has_no_units_at_first():
    game = position({"British Corps": "Oslo"}, "politics", "allies", minors={"Norway": fallen()})
    assert standing(after(game, "hold"), "Norway") == "conquered by Germany"
    assert standing(play(game, "Norway"), "Norway") == f"ally of {UK}" and not on_the_map(game, "Norwegian")


@rule("16.1.3.1")
@pytest.mark.parametrize(
    ("unit", "start", "goal", "minors", "allowed"),
    [
        ("Italian Corps 1", "2933", "2833", {}, False),
        ("Italian Corps 1", "3031", "2930", {"Hungary": ally_of("Germany"), "Yugoslavia": fallen()}, False),
        ("Italian Corps 1", "2933", "2932", {"Yugoslavia": ally_of("Italy")}, True),
        ("Hungarian Corps 1", "2827", "2826", {"Hungary": ally_of("Germany"), "Romania": ally_of("Germany")}, False),
        (
            "Hungarian Corps 1",
            "2827",
            "2826",
            {"Hungary": ally_of("Germany"), "Romania": fallen("Germany", "USSR")},
            True,
        ),
    ],
)
def test_the_example_of_where_italians_and_hungarians_may_go(unit, start, goal, minors, allowed):
    assert offers(mover(position({unit: start}, minors=minors), unit), goal) == allowed


@rule("16.1.3.1")
def test_the_example_of_romania_changing_sides():
    units = {"Soviet Corps": ["Ploesti", "Bucharest"], "Romanian Army 1": "Cluj"}
    game = position(units, "politics", "allies", minors={"Romania": ally_of("Germany")})
    assert (nation(game, "Romania").leaning, controller(game, "Cluj")) == (-3, "USSR")
    assert "Romania" not in offered(until(game, "declare war", "axis"), "country")
    assert asked(until(game, "diplomacy")) == ("soviet", "diplomacy")
    play(game, "Romania", 0, dice=[3])
    assert standing(game, "Romania") == "ally of USSR" and not on_the_map(game, "Romanian")


def outbreak():
    return until(tkenv.Game("tsc-europe-at-war", 0), "declare war")


@rule("16.2", "17.11")
def test_poland_fights_alone_until_the_allies_political_phase():
    game = until(play(outbreak(), "Poland"), "purchase")
    assert (standing(game, "Poland"), money(game, "Germany")[0]) == ("controlled", 100)
    assert not at_war(until(game, "declare war", "western"), UK, "Germany")
    assert money(after(game, "Germany"), UK) == (20, 80)
    until(game, "politics", "western")
    assert at_war(game, "France", "Germany") and standing(game, "Poland") == f"ally of {UK}"


@rule("16.2", "16.1.6.1")
def test_bombing_poland_before_then_costs_the_uk_nothing():
    game = play(until(play(outbreak(), "Poland"), "bombing"), "Krakow", "German Bomber 1", "done")
    assert told(until(game, "movement"), "bombing", "damage") == [0]


@rule("17.11", "16.2")
def test_a_poland_that_is_spared_leaves_the_map():
    game = play(outbreak(), "done")
    assert standing(game, "Poland") == "A3" and not on_the_map(game, "Polish")
    assert at_war(until(game, "purchase", turn=2), UK, "Germany")


PACT = {"minors": {"Poland": ally_of(UK)}, "world": {"pact": 1}, **SOVIET_PEACE}


@rule("17.11")
def test_the_conquest_of_poland_divides_it():
    game = position({"German Corps": ["Warsaw", "Krakow", "Brest-Litovsk"]}, "politics", turn=2, **PACT)
    assert {owner(game, hex_) for hex_ in offered(game)} == {"Poland"}
    assert (owner(game, "Lvov"), controller(game, "Lvov"), owner(game, "Danzig")) == ("USSR", "USSR", "Germany")


@rule("17.11.1")
def test_eastern_poland_is_lost_even_if_warsaw_holds():
    game = position({"German Corps": "Brest-Litovsk"}, "final phase", turn=3, **PACT)
    assert owner(game, "Lvov") == "USSR" and owner(game, "Danzig") == "Poland"
    assert owner(game, where(until(game, "purchase"), "German Corps 1")) == "Germany"


@rule("17.11.1")
def test_poland_joins_the_ussr_without_its_army():
    game = until(court("USSR", "Poland", 0, 1, minors=leaning(Poland="A3"), **SOVIET_PEACE), "declare war")
    assert (where(game, "Polish Army"), where(game, "Polish Fighter"), len(on_the_map(game, "Polish"))) == (
        "pool",
        EAST,
        6,
    )


@rule("17.13")
def test_eastern_poland_needs_seven_steps_at_the_end_of_1939():
    units = {"Soviet Corps": ["Lvov"] * 5 + ["Moscow"] * 3}
    game = position(units, "final phase", turn=3, annexed=["Eastern Poland"], **SOVIET_PEACE)
    play(game, "Soviet Corps 6", "Soviet Corps 7")
    assert asked(game)[1] != "forfeit" and len(stack(game, "Moscow")) == 1


def annexing(start, turn, **more):
    minors = leaning(Finland="G1", Romania="G1") | {"Baltic States": {"leaning": "N"}}
    return position({"Soviet Corps": [start, start]}, "movement", "allies", turn, minors=minors, **SOVIET_PEACE, **more)


@rule("17.1", "17.4", "17.12", "17.13.7")
@pytest.mark.parametrize(
    ("minor", "start", "goal", "turn", "income", "then"),
    [
        ("Baltic States", "1722", "1723", 6, 110, "conquered by USSR"),
        ("Finland", "Leningrad", "1121", 3, 105, "G2"),
        ("Romania", "2821", "2822", 10, 105, "G2"),
    ],
)
def test_an_annexation_takes_two_corps_that_then_stay(minor, start, goal, turn, income, then):
    assert asked(annexing(start, turn - 1))[1] != "annex"
    game = play(annexing(start, turn), minor, goal, goal, dice=[6])
    assert (money(game, "USSR"), standing(game, minor), controller(game, goal)) == ((100, income), then, "USSR")
    assert len(stack(game, goal)) == 1
    assert not offers(until(game, "move", turn=turn + 1), start)


@rule("17.1")
@pytest.mark.parametrize(("declares", "gain"), [(True, (10, 5)), (False, (0, 0))])
def test_germany_plunders_riga_or_accepts_the_baltic_states(declares, gain):
    units = {"German Corps 1": "1725", "German Corps 2": "Tallinn"}
    game = office("declare war", "Germany", units, minors={"Baltic States": fallen("Germany", "USSR")})
    march(play(game, "Baltic States" if declares else "done"), "German Corps 1", "Riga")
    assert money(game, "Germany") == (100 + gain[0], 100 + gain[1])
    if not declares:
        assert standing(play(until(game, "choose course"), "Baltic States"), "Baltic States") == "ally of Germany"


@rule("17.4")
def test_finland_stirs_in_the_turn_after_the_attack_on_the_ussr():
    game = declare("Germany", "USSR", minors=leaning(Finland="G1"), **SOVIET_PEACE)
    assert standing(until(game, "purchase", "soviet"), "Finland") == "G1"
    assert standing(until(game, "purchase", "axis"), "Finland") == "G2"


@rule("17.2", "17.6", "17.12")
@pytest.mark.parametrize("active", [True, False])
def test_hungary_takes_one_german_army_until_the_soviet_war(active):
    units = {"German 3 Army": "Debrecen", "German 4 Army": "Vienna"}
    game = position(units, minors={"Hungary": ally_of("Germany")}, powers={"USSR": {"active": active}})
    assert offers(mover(game, "German 4 Army"), "2830") == active


@rule("17.7", "17.13")
@pytest.mark.parametrize(
    ("power", "adjective", "army", "place", "full"),
    [
        ("Italy", "Italian", "Italian 1 Army", "Rome", True),
        ("Italy", "Italian", "Italian 1 Army", "Tripoli", False),
        ("USSR", "Soviet", "Soviet Army 1", "Moscow", False),
    ],
)
def test_where_a_power_at_peace_has_full_armies(power, adjective, army, place, full):
    game = office("purchase", power, {army: back(place), f"{adjective} Corps": place}, powers={power: AT_PEACE})
    assert ("combine" in {kind for _, kind in kinds_until(game, "politics")}) == full


@rule("23.6")
def test_an_attack_on_syria_only_moves_vichy():
    game = without_france({}, "organization", "allies", options=["vichy possessions"])
    play(until(game, "declare war"), "Vichy")
    play(game, min(offered(game), key=lambda hex_: hex_[2:]))
    assert (standing(game, "Vichy"), owner(game, "Beirut"), owner(game, "Algiers")) == (
        "G2",
        "Vichy Possessions",
        "Vichy",
    )
    assert at_war(game, UK, "Vichy Possessions")
