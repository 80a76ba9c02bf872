"""What a view tells a bot, against positions worked out from the rulebook and the charts."""

import math

import numpy as np
import pytest

import tkagents
import tkenv
from positions import counter, field, marker, pick, play, skip_to
from tkenv.jit.records import to_bytes

SUPPORT = ("airstrike", "airlift", "bombardment", "transport", "special forces")
KINDS = {
    "army": counter("Germany", "6-4-3", steps=2),
    "corps": counter("Germany", "2-2-2"),
    "staff": counter("Germany", "2-1-2", "hq"),
    "rifles": counter("Russia", "1-2-1"),
    "front": counter("Russia", "3-3-2", steps=2),
    "stavka": counter("Russia", "1-2-2", "hq"),
}
ARMY = ("army", "army", "e3604")


def plain(*units, **more):
    """Germany is columns 1 to 4 and Russia 5 to 14, with a railway along row 36 between the cities e3603 and e3612."""
    return field(*units, counters=KINDS, **more)


def names(units):
    return {unit.name for unit in units}


def test_units_are_listed_by_side_and_by_distance():
    others = [("corps", "corps", "e3601"), ("spare", "corps", "pool")]
    game = plain(ARMY, *others, ("near", "rifles", "e3606"), ("far", "rifles", "e3609"))
    axis, soviet = game.view(), game.view("soviet")
    assert names(axis.own_units()) == names(soviet.enemy_units()) == {"army", "corps"}
    assert names(axis.enemy_units()) == names(soviet.own_units()) == {"near", "far"}
    nearby = [names(axis.enemy_units("e3604", within)) for within in (1, 2, 4, 5)]
    assert nearby == [set(), {"near"}, {"near"}, {"near", "far"}]
    assert names(axis.own_units("e3604", within=0)) == names(axis.units("e3604")) == {"army"}


def test_an_ally_is_neither_own_nor_enemy():
    game = tkenv.Game("campaign-1941", seed=0)
    enemies = {faction: {unit.faction for unit in game.view(faction).enemy_units()} for faction in game.factions}
    assert enemies == {"axis": {"western", "soviet"}, "western": {"axis"}, "soviet": {"axis"}}
    assert {unit.faction for unit in game.view("western").own_units()} == {"western"}


def test_the_map_is_described_as_it_is_printed():
    hexes = {"e3505": {"terrain": "forest", "name": "Wood"}}
    view = plain(ARMY, hexes=hexes, hexsides={"river": ["e3604 e3605"], "mountain": ["e3504 e3505"]}).view()
    wood, city = view.hex("Wood"), view.hex("e3603")
    assert (wood.number, wood.terrain, wood.city, wood.cost, wood.shift) == ("e3505", "forest", False, 2, 1)
    assert (city.name, city.city, city.cost, city.shift) == (None, True, 1, 1)
    sides = [view.hexside("e3604", "e3605"), view.hexside("e3505", "e3504"), view.hexside("e3505", "e3506")]
    assert [tuple(vars(side).values()) for side in sides] == [
        ("river", "rail", 1),
        ("mountain", None, 2),
        ("open", None, 0),
    ]
    assert view.cities() == ["e3603", "e3612"] and view.cities("Russia") == ["e3612"]
    # Odd rows sit half a hex to the east.
    assert view.neighbours("e3606") == ["e3607", "e3706", "e3705", "e3605", "e3505", "e3506"]
    assert view.neighbours("e3201") == ["e3202", "e3301"]
    assert [view.distance("e3606", to) for to in ("e3606", "e3705", "e3612", "e4006", "e4009")] == [0, 1, 6, 4, 5]


@pytest.mark.rule("3.1.1")
def test_movement_points_count_terrain_railways_and_neutrals_but_no_enemy():
    hexes = {f"e{number}08": {"terrain": "forest"} for number in range(32, 41)} | {"e4014": {"area": "Sweden"}}
    view = plain(ARMY, ("corps", "corps", "e3604"), ("foe", "rifles", "e3607"), hexes=hexes).view()
    assert (view.movement_points("army", "e3612"), view.movement_points("corps", "e3612")) == (8, 4)
    assert view.movement_points("army", "e3208", start="e3207") == 2
    assert view.movement_points("army", "e3207", start="e3208") == 1
    assert view.movement_points("army", "e3604") == 0
    assert view.movement_points("army", "e4014") == math.inf


@pytest.mark.rule("3.1", "8")
def test_an_enemys_reach_is_known_before_its_turn():
    game = plain(ARMY, ("foe", "rifles", "e3606"))
    around = dict.fromkeys(["e3505", "e3506", "e3705", "e3706"], 1)
    # Half a point a hex on the railway, where the German ZOC stops it in e3605.
    expected = around | {"e3605": 0.5, "e3607": 0.5, "e3608": 1}
    assert game.view().reach("foe") == expected and game.view().destinations("foe") == {}
    skip_to(game, "move", "soviet")
    assert game.view().destinations("foe") == expected


@pytest.mark.rule("11.3")
def test_a_reach_has_the_weather_of_the_turn_in_which_the_unit_moves():
    units = (ARMY, ("corps", "corps", "e3601"), ("foe", "rifles", "e3605"))
    game = plain(*units, turn="Aug-Sept 1941", last_turn="Sept-Oct 1941")
    assert game.view().subject == "army" and game.view().reach("army") == game.view().destinations("army") != {}
    play(game, "stay")
    assert game.view().reach("army") == {}  # next turn's mud pins it
    assert game.view().reach("foe") != {}


def test_a_unit_has_no_reach_after_its_last_move():
    game = plain(ARMY, ("corps", "corps", "e3601"))
    play(game, "stay")
    assert game.view().reach("army") == {} != game.view().reach("corps")


@pytest.mark.rule("14.12", "4.3")
def test_a_failure_marker_limits_the_next_move_and_none_after_it():
    units = (ARMY, ("corps", "corps", "e3601"), ("foe", "rifles", "e3605"), ("other", "rifles", "e3612"))
    game = plain(*units, markers=marker("command failure", "e3605", "soviet"), last_turn="July-Aug 1941")
    assert game.view().reach("foe") == {}
    game = plain(
        *units, markers=marker("command failure", "e3605"), last_turn="July-Aug 1941", segment="regular combat"
    )
    assert game.view().markers() and game.view().reach("army") != {}


@pytest.mark.rule("10.2")
def test_supply_is_traced_from_where_a_unit_would_stand():
    view = plain(ARMY, ("foe", "rifles", "e3609")).view()
    before = to_bytes(view._state)
    assert view.is_supplied("army", at="e3805")  # two hexes from the railway
    assert not view.is_supplied("army", at="e3905")
    assert not view.is_supplied("army", at="e3613")  # beyond the enemy, and an enemy City
    assert view.is_supplied("army", at="e3609")  # with the defender gone, and its ZOC
    assert to_bytes(view._state) == before


def battle(**more):
    units = [("corps", "corps", "e3504"), ("staff", "staff", "e3603"), ("stavka", "stavka", "e3607")]
    return plain(ARMY, *units, ("foe", "front", "e3605"), segment="regular combat", **more)


@pytest.mark.rule("4.2.2", "4.2.3.5")
def test_the_odds_of_each_action_of_an_attack():
    game = battle()

    def odds(**picked):
        view = game.view()
        found = view.odds_of(view.find_action(**picked))
        return found and (found.attack, found.defence, found.column, found.attackers, found.support)

    assert game.view().defence_supports("e3605") == ["stavka"]
    assert odds(option="done") is None
    assert odds(hex="e3605") == (10, 3, "4-1", ("army", "corps"), "staff")  # 3-1, and a shift for the HQ
    play(game, hex="e3605")
    assert odds(option="everything")[:3] == (10, 3, "4-1")
    assert odds(unit="corps") == (4, 3, "3-2", ("corps",), "staff")
    pick(game, "army")
    assert (odds(option="done")[:3], odds(unit="corps")[:3]) == ((8, 3, "3-1"), (10, 3, "4-1"))
    pick(game, "done")
    assert (odds(option="done"), odds(unit="staff")[2]) == ((6, 3, "2-1", ("army",), None), "3-1")
    pick(game, "staff")
    assert (odds(option="done")[:3], odds(unit="stavka")[:3]) == ((8, 3, "3-1"), (8, 5, "3-2"))


@pytest.mark.rule("4.2.4", "11.2")
@pytest.mark.parametrize(
    ("turn", "sixths", "retreats"),
    [  # The 2-1 column reads Dr2, Dr1, Dr1, Ex, Ex, Ad, with no attrition.
        ("June-July 1941", {("Dr2", 2): 1, ("Dr1", 1): 2, ("Ex", 0): 2, ("Ad", 0): 1}, 3),
        ("Nov-Dec 1941", {("Dr1", 1): 1, ("Ex", 0): 4, ("Ad", 0): 1}, 1),
    ],
)
def test_the_chances_of_each_result(turn, sixths, retreats):
    odds = battle(turn=turn).view().odds("e3605", ["army"])
    assert (odds.column, odds.ratio, odds.retreat_chance * 6) == ("2-1", 2, pytest.approx(retreats))
    assert {(each.result, each.retreat): each.chance * 6 for each in odds.outcomes} == pytest.approx(sixths)


def test_attrition_is_part_of_an_outcome():
    outcomes = battle().view().odds("e3605", ["army", "corps"], "staff").outcomes  # the 4-1 column
    assert [(each.attacker_losses, each.defender_losses) for each in outcomes] == [
        (0, 0),
        (1, 1),
        (0, 1),
        (1, 2),
        (0, 2),
    ]


def test_the_odds_of_the_last_decision_before_the_die_are_those_that_are_rolled_on():
    game, bot, rolled = tkenv.Game("fall-of-france", seed=3), tkagents.load("attacker"), 0
    while not game.is_over:
        view = game.view()
        odds = view.odds_of(action := bot.act(view))
        game.step(action)
        if odds and view.decision_kind == "defence support":
            assert [each for each in game.events() if each.kind == "combat"][-1].details["column"] == odds.column
            rolled += 1
    assert rolled > 2


def test_objectives_are_open_until_their_deadline():
    objectives = [{"hex": "e3606", "points": 2, "turn": "June-July 1941"}, {"hex": "e3612"}]
    game = plain(ARMY, last_turn="July-Aug 1941", victory={"par": 0.5, "objectives": objectives})

    def listed():
        return [(goal.hex, goal.points, goal.deadline, goal.holder, goal.won) for goal in game.view().objectives()]

    city = ("e3612", 1, "July-Aug 1941", "soviet", None)
    assert (listed(), game.view().turns_left) == ([("e3606", 2, "June-July 1941", "soviet", None), city], 1)
    pick(game, "e3606")
    skip_to(game, "reduce")
    skip_to(game, "move")
    assert game.view().turns_left == 0
    pick(game, "e3605")
    assert listed() == [("e3606", 2, "June-July 1941", "soviet", True), city]


@pytest.mark.parametrize(("scenario", "par"), [("case-white", 8.5), ("barbarossa", 18.5)])
def test_the_objectives_that_were_won_make_up_the_final_score(scenario, par):
    games, bot = tkenv.VectorGame(scenario, 3, seed=0, autoreset=False), tkagents.load("scripted")
    while len(live := np.flatnonzero(games.to_move >= 0)):
        games.step(bot.act_batch(games, live), live)
    for view in map(games.view, range(3)):
        assert None not in {goal.won for goal in view.objectives()}
        assert sum(goal.points for goal in view.objectives() if goal.won) - par == view.score


@pytest.mark.rule("0.1.1")
def test_a_conquest_lists_its_cities_and_a_campaign_its_strategic_hexes():
    view = tkenv.Game("case-white").view()
    poland = view.objectives()[-1]
    assert (poland.kind, poland.country, poland.holder, view.hex(poland.hex).name) == (
        "conquest", "Poland", "western", "Warsaw"
    )  # fmt: skip
    assert {"Warsaw", "Lodz", "Krakow", "Poznan"} <= {view.hex(city).name for city in poland.hexes}
    view = tkenv.Game("campaign-1939").view()
    goals = {view.hex(goal.hex).name: (goal.kind, goal.holder) for goal in view.objectives()}
    assert goals["Berlin"] == ("axis strategic hex", "axis") and goals["Moscow"] == ("soviet strategic hex", "soviet")
    assert goals["Paris"] == ("western strategic hex", "western")


def test_an_off_map_box_is_no_distance_in_hexes():
    assert tkenv.Game("campaign-1939").view().distance("Central Asia", "Moscow") == math.inf


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (lambda view: view.reach("armee"), "did you mean 'army'"),
        (lambda view: view.hexside("e3604", "e3606"), "not adjacent"),
        (lambda view: view.is_supplied("army", at="Atlantis"), "unknown place"),
        (lambda view: view.cities("Rusia"), "did you mean 'Russia'"),
        (lambda view: view.odds_of(4000), "not legal"),
    ],
)
def test_a_bad_question_is_named(question, message):
    with pytest.raises(tkenv.TkError, match=message):
        question(plain(ARMY).view())


@pytest.mark.parametrize("scenario", ["campaign-1939", "case-white", "munich-general-war"])
def test_the_features_of_units_are_from_the_viewers_side(scenario):
    game, bot = tkenv.Game(scenario, 0), tkagents.load("random")
    for _ in range(150 if scenario.startswith("munich") else 0):
        game.step(bot.act(game.view()))
    for faction in game.factions:
        view = game.view(faction)
        column = dict(zip(view.unit_feature_names, view.unit_features().T, strict=True))
        on_map = [unit for unit in view.units() if unit.steps and unit.place[-4:].isdecimal()]
        if scenario.startswith("munich"):
            on_map = [unit for unit in on_map if view.status(unit.nation) != "neutral" and unit.type not in SUPPORT]
        assert column["ours"].sum() == sum(unit.faction == faction for unit in on_map) > 0
