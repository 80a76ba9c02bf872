"""What the bots of The Supreme Commander see, and what the script does with it."""

import numpy as np
import pytest

import tkagents
import tkenv
from supreme_positions import controller, east, nation, play, position
from tkenv.games.supreme_commander.rules.terms import Status

ARMY = "German 4 Army"


def column(game, feature, part="hex"):
    view = game.view()
    values = view.features().features[:, view.feature_names.index(feature)]
    return {
        getattr(view.action(action), part): value for action, value in zip(view.legal_actions(), values, strict=True)
    }


def play_segment(game, name="scripted"):
    bot, segment = tkagents.load(name), game.view().segment
    while game.view().segment == segment:
        game.step(bot.act(game.view()))
    return game


def test_the_losses_that_an_attack_promises_are_the_means_over_the_ten_rolls():
    game = east({ARMY: "2523", "Soviet Corps": ["2522", "2522", "2522"]}, "combat")
    results = []
    for die in range(1, 11):
        copy = play(game.clone(), "2522", dice=[die])
        while not any(event.kind == "combat" for event in copy.events()):
            copy.step(copy.legal_actions()[0])
        results.append(next(event.details for event in copy.events() if event.kind == "combat"))
    assert column(game, "harm")["2522"] == pytest.approx(np.mean([each["defender_losses"] for each in results]))
    assert column(game, "self_harm")["2522"] == pytest.approx(
        np.mean([min(each["attacker_losses"], 3) for each in results])
    )


@pytest.mark.parametrize(("enemy", "stays"), [("2227", True), ("Moscow", False)])
def test_the_last_unit_in_a_capital_is_wanted_there_while_an_enemy_is_near(enemy, stays):
    game = east({ARMY: "Berlin", "Soviet Corps": enemy})
    assert {value for place, value in column(game, "undoes").items() if place} == {float(stays)}


def test_the_planes_show_each_side_from_the_observers():
    game = position({ARMY: "Berlin", "French Corps": "Paris", "Soviet Corps": "Moscow"})
    hexes = [game._rules.names.hex(city) for city in ("Berlin", "Paris", "Moscow")]
    for faction, ours in (("axis", [True, False, False]), ("soviet", [False, True, True])):
        view = game.view(faction)
        planes = dict(zip(view.plane_names, view.planes().reshape(48, -1), strict=True))
        assert (planes["ours_steps"][hexes] > 0).tolist() == ours == (planes["theirs_steps"][hexes] == 0).tolist()
        assert np.abs(view.planes()).max() == 1


def test_a_city_that_is_taken_is_a_gain_in_its_own_region_alone():
    game = east({ARMY: "2423", "German Corps": "Berlin"})
    games = tkenv.VectorGame(game, 1, seed=0, autoreset=False)
    games._table.seat(0, game._state)
    log = games._table.region_log()
    log.begin(8)
    log.note(np.arange(1))
    games.step([games.view(0).find_action(hex="Kiev")])
    gains, site = log.close().gains.sum(0), game._rules.board.hexes[game._rules.names.hex("Kiev")]
    assert ((gains > 1e-6).sum(), (gains < -1e-6).sum()) == (1, 0)
    assert gains.max() > 0.12 * 1.2 * 2, "a Victory Location is worth over two"
    assert np.abs(log.centres[gains.argmax()] - (site.q, site.r + 1)).max() < 3


@pytest.mark.parametrize("name", ["scripted", "trained"])
def test_a_bot_takes_an_open_victory_location(name):
    game = play_segment(east({ARMY: "2423", "German Corps": "Berlin"}), name)
    assert controller(game, "Kiev") == "Germany"


@pytest.mark.parametrize("name", ["greedy", "scripted", "trained"])
def test_a_bot_does_not_throw_a_corps_at_an_army(name):
    game = play_segment(east({"German Corps": "2523", "Soviet Army": "2522"}, "combat"), name)
    assert "combat" not in {event.kind for event in game.events()}


@pytest.mark.parametrize("name", ["scripted", "trained"])
def test_a_bot_usually_conquers_poland_and_always_leaves_the_ussr_alone_while_france_fights(name):
    games, bot = tkenv.VectorGame("tsc-europe-at-war", seeds=range(12)), tkagents.load(name)
    for slot in range(12):
        while not games.view(slot).turn.endswith("1940"):
            games.play(bot, 40, [slot])
    ends = [games.game(slot) for slot in range(12)]
    assert sum(nation(game, "Poland").status == Status.CONQUERED for game in ends) >= 9
    assert {nation(game, "USSR").status for game in ends} == {Status.INACTIVE}


def test_a_game_in_a_batch_is_played_as_it_would_be_alone():
    games, bot = tkenv.VectorGame("tsc-great-crusade", seeds=[3, 4]), tkagents.load("scripted")
    for _ in range(150):
        actions = bot.act_batch(games, np.arange(2))
        assert [bot.act(games.view(slot)) for slot in range(2)] == actions.tolist()
        games.step(actions)


def test_a_unit_that_stays_with_one_of_a_nation_that_it_may_not_stack_with_is_marked():
    """6.3.1: a British army may not end its move with the French."""
    game = position({"British 8 Army": "Paris", "French Corps": "Paris"}, side="allies")
    assert column(game, "overstacks", "option")["stay"] == 0, "the other may still leave"
    assert column(play(game, "stay"), "overstacks", "option")["stay"] == 1
