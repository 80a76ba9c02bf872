"""The four scenarios against the rulebook's set-ups (19 to 21)."""

from collections import Counter

import pytest

import tkenv
from supreme_affairs import EAST, UK, WEST, kinds_until, lying, money, owner, standing, told, until
from supreme_positions import SCENARIOS, controller, offered, play, position, ruleset, stack, where
from tkenv.games.supreme_commander.rules.lands import NATIONS
from tkenv.games.supreme_commander.rules.numbering import NOWHERE, NUM_HEXES, POOL, TRACK
from tkenv.games.supreme_commander.rules.terms import Kind

rule = pytest.mark.supreme
WAR, BARBAROSSA, TO_BERLIN, CRUSADE = (
    "tsc-europe-at-war",
    "tsc-barbarossa",
    "tsc-barbarossa-to-berlin",
    "tsc-great-crusade",
)
LETTERS = dict(
    zip(
        Kind,
        [
            "inf",
            "para",
            "cav",
            "tank",
            "partisan",
            "fort",
            "army",
            "mech",
            "panzer",
            "pza",
            "hq",
            "flak",
            "ftr",
            "bmr",
            "decoy",
            "decoy",
            "fleet",
            "sub",
            "decoy",
        ],
        strict=True,
    )
)

# What each power has on the map, in its Force Pool, and arriving in each turn.
AMERICANS = (
    "2 decoy | | 23: 17 inf 10 tank fleet 2 ftr 2 bmr | 30: mech para hq 2 ftr 2 bmr fleet | "
    "36: 2 mech hq fleet | 42: 2 mech hq ftr bmr | 45: mech ftr bmr"
)
BRITISH = (
    "19: mech hq ftr bmr | 21: mech partisan | 28: mech hq bmr partisan | 32: 2 inf fleet tank | 34: mech hq | "
    "41: tank mech hq para"
)
SOVIETS = (
    "17: 3 army panzer | 19: partisan | 20: 4 army hq bmr para | 24: 2 army panzer hq | 28: partisan | "
    "30: 2 army panzer hq | 34: 2 army ftr | 37: partisan | 41: 2 panzer hq ftr bmr"
)
GERMANS = "19: pza hq ftr | 30: panzer bmr 2 fort sub | 36: 2 army hq 3 flak | 47: panzer hq"
SOVIETS_1941 = f"10 army 4 inf 2 tank cav 4 hq 3 fort ftr bmr fleet | 23 inf 8 tank 3 army ftr fort | {SOVIETS}"
FORCES = {
    (WAR, UK): "5 inf tank fort ftr bmr 3 fleet decoy | 4 inf 3 tank flak army ftr | 3: army hq fort | 5: 3 inf ftr | "
    f"12: ftr bmr | {BRITISH}",
    (WAR, "France"): "3 army 5 inf tank ftr fleet 3 fort | 13 inf 5 army 2 hq flak ftr 2 bmr cav fleet",
    (WAR, "USSR"): "10 inf 2 tank cav fleet ftr | 17 inf 8 tank 5 army 4 fort hq | 3: 4 army hq bmr | 6: 4 army hq | "
    f"16: hq ftr | {SOVIETS}",
    (WAR, "Germany"): "6 army 5 inf 3 tank 2 ftr bmr hq sub fleet decoy | 30 inf 7 tank para army 2 sub | "
    f"3: panzer 4 army 2 ftr bmr 2 hq | 6: 2 army fleet | 12: 3 panzer 3 army hq ftr bmr 2 flak | {GERMANS}",
    (WAR, "Italy"): "5 inf tank ftr fleet | 7 inf fort | 3: 2 army | 6: 3 army hq | 12: army para fort",
    (WAR, "USA"): f"{AMERICANS} | 30: inf | 41: inf tank mech",
    (WAR, "Poland"): "army 5 inf ftr",
    (BARBAROSSA, "USSR"): SOVIETS_1941,
    (BARBAROSSA, "Germany"): "8 army 4 panzer 3 hq 2 ftr 2 bmr 2 decoy fleet | 10 inf 4 tank 3 army ftr bmr | "
    "19: hq ftr | 30: bmr fort | 36: 2 army hq flak",
    (BARBAROSSA, "Italy"): "| army 3 inf",
    (BARBAROSSA, "Romania"): "2 army inf ftr | 2 inf cav",
    (BARBAROSSA, "Finland"): "3 inf cav ftr | army",
    (BARBAROSSA, "Hungary"): "2 inf | 2 army",
    (BARBAROSSA, "Bulgaria"): "2 inf | army",
    (
        TO_BERLIN,
        UK,
    ): f"6 inf 2 tank army hq flak 2 ftr bmr 3 fleet 2 decoy 2 fort | 6 inf 2 tank army 2 ftr bmr | {BRITISH}",
    (TO_BERLIN, "USSR"): SOVIETS_1941,
    (TO_BERLIN, "USA"): AMERICANS,
    (TO_BERLIN, "Germany"): "10 army 4 panzer 4 hq 16 inf 2 tank 3 ftr 2 bmr 2 decoy fleet 3 sub | "
    f"19 inf 8 tank 6 army para 2 ftr bmr 2 flak fleet | {GERMANS}",
    (TO_BERLIN, "Italy"): "10 inf army tank ftr | 2 inf 5 army para hq fleet",
    (TO_BERLIN, "Vichy"): "3 inf",
    (CRUSADE, UK): "3 ftr 2 bmr 3 fleet 2 fort mech 6 inf 2 tank 2 hq flak 3 decoy | "
    "2 inf 4 tank para 2 partisan 2 army 4 mech 3 hq 2 bmr 2 ftr fleet",
    (CRUSADE, "USSR"): "3 ftr 2 bmr decoy 11 army 3 panzer 3 hq 2 fort 7 inf | "
    "20 inf 10 tank 2 panzer 15 army ftr bmr fleet 5 hq 3 partisan para cav 2 fort",
    (CRUSADE, "USA"): "3 ftr 2 bmr mech 3 decoy 3 fleet 6 inf 2 tank para | 13 inf 9 tank 5 mech 3 hq 2 ftr 3 bmr | "
    "45: mech ftr bmr",
    (CRUSADE, "Germany"): "6 ftr 3 bmr 3 decoy 2 sub 2 flak fort 30 inf 6 tank 9 army 3 panzer 6 hq | "
    "5 inf 4 tank 2 panzer 9 army para 3 flak fort 2 fleet 2 sub bmr | 47: panzer hq",
    (CRUSADE, "Romania"): "2 army inf ftr | 2 inf cav",
    (CRUSADE, "Vichy"): "| 3 inf",
}


def read(text):
    found = Counter()
    for index, part in enumerate(text.split("|")):
        turn, _, words = part.rpartition(":")
        count = 1
        for each in words.split():
            if not each.isdigit():
                found[int(turn) if turn else ("map", "pool")[index], each] += count
            count = int(each) if each.isdigit() else 1
    return found


def forces(game, nation):
    found, board = Counter(), game._rules.board
    for model, piece in zip(board.prints[: board.num_counters], game._state.counters, strict=False):
        when = "map" if piece.place < NOWHERE else {POOL: "pool", TRACK: piece.due + 1}.get(piece.place)
        if when and NATIONS[piece.nation] == nation:
            found[when, LETTERS[model.kind]] += 1
    return found


@rule("4.0", "19.0", "19.1", "19.2", "19.3", "19.4")
@pytest.mark.parametrize(("scenario", "nation"), FORCES)
def test_the_forces_are_those_listed(scenario, nation):
    assert forces(tkenv.Game(scenario, 0), nation) == read(FORCES[scenario, nation])


@rule("21.0")
@pytest.mark.parametrize(
    ("nations", "listed"),
    [
        (["Baltic States", "Denmark", "Iraq-Iran", "Ireland", "Norway", "Portugal"], "inf"),
        (["Belgium", "Netherlands"], "army inf"),
        (["Bulgaria", "Greece"], "army 2 inf"),
        (["Finland"], "army 3 inf cav ftr"),
        (["Hungary"], "2 army 2 inf"),
        (["Romania"], "2 army 3 inf cav ftr"),
        (["Spain"], "army 4 inf"),
        (["Sweden"], "army 3 inf"),
        (["Turkey"], "army 3 inf cav"),
        (["Yugoslavia"], "army 6 inf"),
    ],
)
def test_the_minors_orders_of_battle(nations, listed):
    assert all(forces(tkenv.Game(WAR, 0), nation) == read(f"| {listed}") for nation in nations)


@rule("19.1", "19.2", "19.3", "19.4")
@pytest.mark.parametrize(
    ("scenario", "moneys"),
    [
        (
            WAR,
            {
                "Germany": (100, 100),
                "Italy": (30, 30),
                UK: (70, 70),
                "France": (55, 55),
                "USSR": (40, 40),
                "USA": (0, 240),
            },
        ),
        (BARBAROSSA, {"Germany": (0, 190)}),
        (TO_BERLIN, {"Germany": (0, 245), "Italy": (45, 45), UK: (80, 80), "USSR": (155, 155), "USA": (0, 240)}),
        (CRUSADE, {"Germany": (0, 290), UK: (0, 95), "USSR": (0, 205), "USA": (0, 250)}),
    ],
)
def test_the_money_at_the_first_purchase(scenario, moneys):
    game = until(tkenv.Game(scenario, 0), "purchase")
    assert {power: money(game, power) for power in moneys} == moneys
    assert game.to_move == ("western" if scenario == CRUSADE else "axis")


@rule("19.1")
def test_the_diplomacy_chart_and_the_order_of_setting_up_in_1939():
    game = tkenv.Game(WAR, 0)
    spaces = {"Baltic States": "N", "Bulgaria": "G2", "Hungary": "G3", "Italy": "G2"}
    spaces |= dict.fromkeys(["Finland", "Romania", "Spain", "Sweden"], "G1")
    spaces |= dict.fromkeys(
        [
            "Belgium",
            "Denmark",
            "Greece",
            "Iraq-Iran",
            "Ireland",
            "Netherlands",
            "Norway",
            "Portugal",
            "Turkey",
            "Yugoslavia",
        ],
        "A1",
    )
    assert {name: standing(game, name) for name in spaces} == spaces
    order = [*[("western", "set up")] * 3, ("soviet", "set up"), *[("axis", "research")] * 2, *[("axis", "set up")] * 2]
    assert kinds_until(game, "declare war") == order


def by_hand(game, choose):
    while game.view().segment == "set up":
        options = offered(game, "option") & {"by hand"}
        play(game, "by hand") if options else game.step(choose(game.legal_actions()))
    return game


@rule("19.1", "17.11", "17.5")
def test_a_set_up_by_hand_has_one_unit_to_a_hex_at_home():
    game = by_hand(tkenv.Game(WAR, 0), min)
    board, seen = game._rules.board, Counter()
    for model, piece in zip(board.prints[: board.num_counters], game._state.counters, strict=False):
        seen[piece.place] += piece.place < NUM_HEXES and model.kind <= Kind.HQ and model.kind != Kind.FORT
    assert max(seen.values()) == 1
    assert {owner(game, where(game, f"French Corps {n}")) for n in range(1, 6)} == {"France"}


@rule("19.0")
@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("choose", [min, max])
def test_every_counter_finds_a_place_by_hand(scenario, choose):
    def steps(game):
        return {name: forces(game, name).total() for name in NATIONS[1:] if name != "Germany"}

    game = by_hand(tkenv.Game(scenario, 0), choose)
    assert not lying(game, "waiting") and steps(game) == steps(tkenv.Game(scenario, 0))


@rule("19.2", "3.3")
def test_no_hex_changes_hands_while_the_soviets_are_off_the_map():
    game = play(tkenv.Game(BARBAROSSA, 0), "by hand")
    assert controller(game, "Brest-Litovsk") == "USSR"
    until(game, "place", saying="Soviet Corps")
    assert offered(game, "option") == {"dig in", "merge"}


@rule("19.2")
def test_barbarossa_has_a_die_for_murmansk_and_italians_raised_in_germany():
    game = until(tkenv.Game(BARBAROSSA, 0), "purchase")
    assert 1 <= money(game, "USSR")[0] - 155 == told(game, "murmansk", "arrived")[0] <= 10
    assert {owner(game, hex_) for hex_ in offered(play(game, "Italian Corps 1"))} == {"Germany"}
    assert not {"diplomacy", "declare war"} & {kind for _, kind in kinds_until(game, "mobilize")}


@rule("19.2")
@pytest.mark.parametrize(("held", "collapsed", "over"), [(4, 26, True), (3, 26, False), (4, 0, False)])
def test_germany_needs_four_cities_and_a_collapse(held, collapsed, over):
    goals = ["Leningrad", "Moscow", "Stalingrad", "Rostov"]
    keys = {
        "victory": {"goals": goals},
        "held": {"Germany": goals[:held]},
        "nations": {"USSR": {"collapsed": collapsed}},
    }
    assert position(at="final phase", **keys).is_over == over
    assert position(at="final phase", turn=52, **keys).returns["axis"] == (1 if over else -1)


@rule("19.1", "19.3", "19.4")
@pytest.mark.parametrize(("points", "result"), [(0, -1), (1, -1), (2, 0), (3, 0), (4, 1), (6, 1)])
def test_victory_is_counted_after_the_last_turn(points, result):
    cities = ["Berlin", "Rome", "Tobruk", "Paris", "Kiev", "Cairo"]
    game = position(at="final phase", turn=52, held={"Germany": cities[:points], UK: cities[points:]})
    assert game.is_over and game.returns["axis"] == result


@rule("20.0")
def test_the_victory_locations():
    listed = """Ankara Antwerp Astrakhan Athens Baku Basra Belgrade Berlin Budapest Cairo Damascus Gibraltar Helsinki
    Istanbul Kiev Leningrad London Madrid Moscow Oslo Paris Ploesti Rome Rostov Rotterdam Sevastopol Stalingrad
    Stockholm Tobruk Tunis Voronezh Warsaw"""
    rules = ruleset()
    assert sorted(rules.board.stars[: rules.board.num_stars]) == sorted(map(rules.names.hex, listed.split()))


@rule("23.0", "23.4")
def test_there_may_be_twice_as_many_decoys():
    game = play(until(position(at="organization", options=["double decoys"]), "research"), "aircraft", EAST, WEST)
    assert len(stack(game, EAST) + stack(game, WEST)) == 2
