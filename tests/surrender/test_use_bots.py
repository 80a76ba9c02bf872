"""What the bots of Unconditional Surrender! see, and the strategies that the script draws."""

import numpy as np
import pytest

import tkenv
from surrender_positions import number, on, play, position
from tkagents.scripted.v2 import ScriptedAgent
from tkenv.engine.seeds import agent_seed

ARMY, TANKS, CAMPAIGN = "German 1 Army", "German 1 Panzer", "use-main-event"


def marked(game, feature):
    """The hexes whose rows have a feature."""
    view = game.view()
    column = view.features().features[:, view.feature_names.index(feature)]
    return {view.action(action).hex for action, value in zip(view.legal_actions(), column, strict=True) if value}


def beside(city):
    rules = position({ARMY: "Berlin"})._rules
    return rules.names.places[rules.board.hexes[rules.names.hex(city)].sides[0].to]


def test_going_back_to_where_an_activation_began_undoes_it():
    game = play(position({TANKS: beside("Berlin")}), TANKS)
    assert marked(game, "undoes") == set()
    assert marked(play(game, "Berlin"), "undoes") == {beside("Berlin")}


def test_an_attack_before_it_set_out_is_no_reason_to_go_back():
    game = position({TANKS: "Munich", "French 1 Army": on(beside("Munich"), reduced=True)}, dice=(6, 1))
    play(game, TANKS, beside("Munich"), "mobile attack", "stay")
    assert marked(play(game, beside("Munich")), "undoes") == {number("Munich")}


@pytest.mark.parametrize(("enemy", "stays"), [("Warsaw", True), ("Moscow", False)])
def test_even_a_tank_army_is_wanted_in_its_capital_while_an_enemy_is_within_ten_hexes(enemy, stays):
    game = play(position({TANKS: "Berlin", "Soviet 3 Army": enemy}, western=["Poland"]), TANKS)
    ways = {game.view().action(action).hex for action in game.view().legal_actions()} - {None}
    assert marked(game, "undoes") == (ways if stays else set())


def test_with_the_pact_over_an_army_that_can_reach_an_empty_berlin_should_do_nothing_else():
    game = play(position({ARMY: beside("Berlin")}), ARMY)
    ways = {game.view().action(action).hex for action in game.view().legal_actions()}
    assert marked(game, "undoes") == ways - {number("Berlin")}


def test_the_planes_show_each_side_from_the_observers():
    game = position({ARMY: "Berlin", "French 1 Army": on("Paris", reduced=True), "Soviet 3 Army": "Moscow"})
    hexes = [game._rules.names.hex(city) for city in ("Berlin", "Paris", "Moscow")]
    for faction, ours, theirs, own in (("axis", [1, 0, 0], [0, 0.5, 1], 0), ("soviet", [0, 0.5, 1], [1, 0, 0], 2)):
        view = game.view(faction)
        planes = dict(zip(view.plane_names, view.planes().reshape(48, -1), strict=True))
        assert (planes["ours_steps"][hexes].tolist(), planes["theirs_steps"][hexes].tolist()) == (ours, theirs)
        assert np.flatnonzero(planes["own_army"]).tolist() == [hexes[own]]
        assert np.abs(view.planes()).max() == 1


def test_a_city_that_is_taken_is_a_gain_in_its_own_region_alone():
    game = position({ARMY: beside("Paris")})
    games = tkenv.VectorGame(game, 1, seed=0, autoreset=False)
    games._table.seat(0, game._state)
    log = games._table.region_log()
    log.begin(8)
    for pick in ({"unit": ARMY}, {"hex": number("Paris")}):
        log.note(np.arange(1))
        games.step([games.view(0).find_action(**pick)])
    gains, site = log.close().gains.sum(0), game._rules.board.hexes[game._rules.names.hex("Paris")]
    assert (gains > 0).sum() == 1
    assert not (gains < 0).any()
    assert np.abs(log.centres[gains.argmax()] - (site.q, site.r + 1)).max() < 3


def war_until(games, bot, turn):
    while games.view(0).turn != turn:
        games.step(bot.act_batch(games, np.arange(1)))
    return games.view(0)


@pytest.mark.slow
def test_only_the_mediterranean_strategy_attacks_yugoslavia():
    """Within the turns after France's fall in which it could."""
    attacked = {}
    for strategy in ("west first", "mediterranean"):
        views = [
            war_until(tkenv.VectorGame(CAMPAIGN, seeds=[seed]), ScriptedAgent(strategy=strategy), "May 1941")
            for seed in range(6)
        ]
        attacked[strategy] = sum(view.country("Yugoslavia").status == "conquered" for view in views)
    assert attacked["west first"] == 0 < attacked["mediterranean"]


def test_a_game_in_a_batch_is_played_as_it_would_be_alone():
    games, bot = tkenv.VectorGame(CAMPAIGN, seeds=[3, 4]), ScriptedAgent()
    for _ in range(150):
        actions = bot.act_batch(games, np.arange(2))
        for slot, seed in enumerate((3, 4)):
            view, alone = games.view(slot), ScriptedAgent()
            alone.reset(view.faction, agent_seed(seed, view.faction))
            assert alone.act(view) == actions[slot]
        games.step(actions)


@pytest.mark.parametrize(("named", "played"), [("sea lion", "mediterranean"), ("east first", "west first")])
def test_a_strategy_that_does_not_suit_the_game_is_played_as_the_nearest(named, played):
    assert ScriptedAgent(strategy=named).strategy(tkenv.Game(CAMPAIGN, seed=0).view("axis")) == played
