"""Each blunder of Unconditional Surrender! in a position where it happens, beside near misses."""

import pytest

import tkagents
import tkenv
from surrender_positions import number, offered, on, play, position, wait
from test_blunders import watched
from tktraining import arena

ARMY = "German 1 Army"


def beside(city):
    rules = position({ARMY: "Berlin"})._rules
    return rules.names.places[rules.board.hexes[rules.names.hex(city)].sides[0].to]


def end_actions(game):
    """Passes until the phasing faction's Actions are over."""
    turn = game.view().faction_turn
    while game.view().faction_turn == turn and game.view().segment == "actions":
        play(game, min(offered(game, "option") & {"done", "stay"}))
    return game


@pytest.mark.parametrize(
    ("city", "faction", "counts"),
    [("Moscow", "soviet", (1, 0)), ("Paris", "western", (1, 0)), ("Warsaw", "western", (0, 1))],
)
def test_a_capital_that_is_walked_into_counts_against_its_faction(city, faction, counts):
    game = play(watched(position({ARMY: beside(city)}, western=["Poland"])), ARMY, city)
    found = {each: game.blunders(each)[:2] for each in game.factions}
    assert found == dict.fromkeys(game.factions, (0, 0)) | {faction: counts}


def test_a_capital_that_was_fought_for_is_no_blunder_and_its_defender_is_mapped_as_lost():
    game = position({"German 1 Panzer": beside("Paris"), "French 1 Army": on("Paris", reduced=True)}, dice=(6, 1))
    games = tkenv.VectorGame(game, 1, seed=0, autoreset=False)
    games._table.seat(0, game._state)
    games._table.keep_histories()
    for pick in ({"unit": "German 1 Panzer"}, {"hex": "Paris"}, {"option": "mobile attack"}):
        games.step([games.view(0).find_action(**pick)])
    games.step([games.view(0).find_action(unit="German 1 Panzer")])
    history = games._table.history(0)
    assert games.game(0)._state.cells[game._rules.names.hex("Paris")].city == 0
    assert history.blunders[1].capitals == 0
    assert history.losses == ({}, {number("Paris"): 1}, {})


def test_steps_short_of_supply_are_counted_as_their_actions_begin():
    units = {ARMY: "Berlin", "French 1 Army": "Paris", "French 2 Army": on("Lyon", supply="low", reduced=True)}
    game = wait(watched(position(units)), "actions", "western")
    assert game.blunders("western")[2:4] == (3, 1) and game.blunders("axis")[2:4] == (0, 0)


@pytest.mark.parametrize(
    ("units", "picks", "idle"),
    [
        ({ARMY: "2529"}, (), 2),
        ({ARMY: "2529"}, (ARMY, "2528"), 0),
        ({ARMY: "Berlin"}, (), 0),
        ({ARMY: "2529", "Polish 1 Army": "2532"}, (), 0),
    ],
    ids=["idle", "marching", "garrison", "at-the-front"],
)
def test_an_army_far_from_the_enemy_that_does_nothing_is_idle(units, picks, idle):
    found = end_actions(play(watched(position(units, western=["Poland"])), *picks)).blunders()
    assert (found.mobile_steps, found.idle_steps) == (2, idle)


@pytest.mark.parametrize(("other", "idle"), [("French 1 Army", 2), (ARMY, 0)])
def test_the_allies_are_not_each_others_enemies(other, idle):
    game = watched(position({"Soviet 31 Army": "2529", other: "2527"}, phasing="soviet"))
    assert end_actions(game).blunders("soviet").idle_steps == idle


@pytest.mark.parametrize(("last", "undone"), [("2529", 1), ("2527", 0)])
def test_an_activation_that_ends_where_it_began_is_undone(last, undone):
    game = play(watched(position({ARMY: "2529"})), ARMY, "2528", last)
    assert end_actions(game).blunders().undone_moves == undone


@pytest.mark.parametrize(("attacks", "stray"), [(False, 1), (True, 0)])
def test_a_marker_with_no_combat_near_it_is_out_of_reach(attacks, stray):
    units = {ARMY: "2530", "German 1 Air": "2529", "Polish 1 Army": "2531"}
    units |= {"German 1 Para": "2430", "German Airdrop": "events"}
    game = play(watched(position(units, western=["Poland"])), "German Airdrop", "2531")
    if attacks:
        play(game, ARMY, "2531", "mobile attack")
    bot = tkagents.load("greedy")
    while game.view().decision_kind != "activate" and game.view().segment == "actions":
        game.step(bot.act(game.view()))
    found = end_actions(game).blunders()
    assert (found.markers, found.stray_markers) == (1, stray)


def test_a_scenario_without_the_west_is_mapped_and_reported(tmp_path):
    played = arena.play("use-ussr-1941", ["scripted", "random"], 2, workers=0, pairs_only=True, out=tmp_path)
    assert {heat.faction for heat in played.heat if heat.presence and heat.losses} == {"axis", "soviet"}
    assert all(each.steps > 0 and each.air_units is None for game in played.games for each in game.blunders)
