"""Each blunder of The Supreme Commander in a position where it happens, beside near misses."""

import pytest

from supreme_positions import back, east, number, play, position, ruleset
from test_blunders import watched
from tktraining import arena

ARMY = "German 4 Army"


def beside(city):
    rules = ruleset()
    return rules.names.places[rules.board.hexes[rules.names.hex(city)].sides[0].to]


def pass_until(game, done):
    while not done(game.view()):
        game.step(game.legal_actions()[0])  # which passes, where it may
    return game


def end_turn(game):
    faction = game.view().faction
    return pass_until(game, lambda view: view.faction != faction and view.segment == "organization")


@pytest.mark.parametrize(("city", "faction"), [("Moscow", "soviet"), ("Paris", "western")])
def test_a_capital_that_is_walked_into_counts_against_its_faction(city, faction):
    game = play(watched(position({ARMY: beside(city), "German Corps": "Berlin"})), city)
    assert {each: game.blunders(each).capitals for each in game.factions} == dict.fromkeys(game.factions, 0) | {
        faction: 1
    }


def test_a_capital_that_was_fought_for_is_no_blunder():
    units = {"German 1 Panzer Army": beside("Moscow"), "Soviet Corps": "Moscow", "German Corps": "Berlin"}
    game = play(watched(position(units, "combat")), "Moscow", dice=[10])
    while game.view().segment == "combat" and "advance" not in game.view().decision_kind:
        game.step(game.legal_actions()[0])
    game.step(game.legal_actions()[-1])
    assert game._state.control[game._rules.names.hex("Moscow")] == 1, "Germany has not taken it"
    assert game.blunders("soviet").capitals == 0


def test_steps_out_of_supply_are_counted_as_their_movement_begins():
    """An army has three steps, and two when it is reduced."""
    units = {ARMY: "Berlin", "German 6 Army": back("1512"), "German Corps": "Berlin"}
    game = pass_until(watched(east(units, "organization")), lambda view: view.segment == "movement")
    assert game.blunders("axis")[2:4] == (3 + 2 + 1, 2)


@pytest.mark.parametrize(
    ("units", "picks", "idle"),
    [
        ({ARMY: "2523"}, (), 3),
        ({ARMY: "2523"}, ("2524",), 0),
        ({ARMY: "Berlin"}, (), 0),
        ({ARMY: "2523", "Soviet Corps": "2522"}, (), 0),
    ],
    ids=["idle", "marching", "garrison", "at-the-front"],
)
def test_an_army_far_from_the_enemy_that_does_nothing_is_idle(units, picks, idle):
    found = end_turn(play(watched(east(units)), *picks)).blunders("axis")
    assert (found.mobile_steps, found.idle_steps) == (3, idle)


@pytest.mark.parametrize(("last", "undone"), [("2523", 1), ("2525", 0)])
def test_a_third_move_between_the_same_two_hexes_is_undone(last, undone):
    game = watched(east({ARMY: "2524"}))
    for place in ("2523", "2524", last):
        pass_until(game, lambda view: (view.faction, view.segment) == ("axis", "movement"))
        end_turn(play(game, place))
    assert game.blunders("axis").undone_moves == undone


def test_a_scenario_without_the_west_is_mapped_and_reported(tmp_path):
    played = arena.play("tsc-barbarossa", ["scripted", "random"], 2, workers=0, pairs_only=True, out=tmp_path)
    assert {heat.faction for heat in played.heat if heat.presence and heat.losses} == {"axis", "soviet"}
    assert all(each.steps > 0 and each.air_units is None for game in played.games for each in game.blunders)
    assert number("Kiev") in {place for heat in played.heat for place in heat.presence}
