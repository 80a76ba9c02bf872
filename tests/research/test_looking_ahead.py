"""Outcomes with their chances, keys, and OpenSpiel."""

import pickle
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts

import tkagents
import tkenv
import tkenv.openspiel

SCENARIOS = ["case-white", "munich-little-entente", "use-poland", "tsc-barbarossa"]


def before_a_battle(scenario, seed=0):
    game, bot = tkenv.Game(scenario, seed), tkagents.load("scripted")
    while True:
        (after := game.clone()).step(action := bot.act(game.view()))
        if any(event.kind == "combat" for event in after.events()[len(game.events()) :]):
            return game, action, after
        game = after


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_outcomes_are_what_fixed_dice_lead_to(scenario):
    game, action, after = before_a_battle(scenario)
    before, outcomes = game.digest(), game.outcomes(action)
    assert game.digest() == before and len(outcomes) > 1 and all(each.exact for each in outcomes)
    assert sum(each.chance for each in outcomes) == pytest.approx(1)
    assert after.view().key() in [each.game.view().key() for each in outcomes]
    sides = 10 if scenario.startswith("tsc") else 6
    for each in outcomes:
        assert each.chance == pytest.approx(sum(sides ** -len(rolls) for rolls in each.rolls))
        (trial := game.clone()).set_dice(*each.rolls[0])
        trial.step(action)
        assert (trial.digest(), trial.events()) == (each.game.digest(), each.game.events())


def test_the_chances_of_a_duel_of_two_dice():
    """The attacker needs the higher total, and the event gives both sides' bonuses."""
    game, bot = tkenv.Game("bridgehead", 0), tkagents.load("random", 0)
    while game.view().decision_kind != "spend":
        game.step(bot.act(game.view()))
        game = tkenv.Game("bridgehead", 0) if game.is_over else game
    attacker, outcomes = game.view().subject, game.outcomes(game.view().find_action(amount=2))
    combat = [event for event in outcomes[0].game.events() if event.kind == "combat"][-1].details
    wins = sum(a + combat["bonus"] > d + combat["cover"] for a in range(1, 11) for d in range(1, 11))
    lost = [
        each.chance for each in outcomes if any(e.kind == "loss" and e.unit == attacker for e in each.game.events())
    ]
    assert len(outcomes) == 2 and lost == [pytest.approx(1 - wins / 100)]


def test_an_action_without_dice_has_one_outcome_and_too_many_dice_are_sampled():
    game = tkenv.Game("use-poland", 0)
    (only,) = game.outcomes(game.legal_actions()[-1])
    assert (only.chance, only.rolls, only.exact) == (1, ((),), True)
    game, action, _ = before_a_battle("use-poland")
    outcomes = game.outcomes(action, most=10)
    assert [(each.chance, each.exact) for each in outcomes] == [(pytest.approx(1 / 6), False)] * 6
    with pytest.raises(tkenv.IllegalActionError):
        game.outcomes(-1)


@pytest.mark.parametrize("scenario", [*SCENARIOS, "campaign-1939"])
def test_a_key_knows_neither_dice_nor_secrets(scenario):
    game, bot, keys = tkenv.Game(scenario, 0), tkagents.load("scripted"), set()
    for number in range(60):
        view = game.view()
        assert view.sample_game(number).view().key() == view.key() == pickle.loads(pickle.dumps(view)).key()
        keys.add(view.key())
        assert len({game.view(faction).key() for faction in game.factions}) == len(game.factions)
        game.step(bot.act(view))
    assert len(keys) == 60


def test_two_orders_of_the_same_moves_have_one_key():
    def after(*names):
        game, bot = tkenv.Game("case-white", 0), tkagents.load("scripted")
        while game.view().decision_kind != "move":
            game.step(bot.act(game.view()))
        first = game.view().subject
        for name in names:
            game.step(game.view().find_action(option="another unit"))
            game.step(game.view().find_action(unit=name or game.view().action(game.legal_actions()[-1]).unit))
            chosen = game.view().subject
            game.step(game.view().find_action(option="stay"))
            yield chosen
        assert game.view().subject == first
        yield game.view().key()

    one, other, key = after(None, None)
    assert [*after(other, one)] == [other, one, key]


def spiel(scenario):
    return pyspiel.load_game(f"tkenv_{tkenv.scenario_info(scenario).game.replace('-', '_')}(scenario={scenario})")


def played(state, rng, decisions=10**9, choose=None):
    while not state.is_terminal() and (decisions or state.is_chance_node()):
        decisions -= not state.is_chance_node()
        state.apply_action(
            choose(state) if choose and not state.is_chance_node() else rng.choice(state.legal_actions())
        )
    return state


@pytest.mark.parametrize(
    "scenario",
    [
        "bridgehead",
        "skirmish-small-train-0",
        *(pytest.param(each, marks=pytest.mark.slow) for each in (*SCENARIOS[:3], "tsc-great-crusade")),
    ],
)
def test_openspiels_own_test_passes(scenario):
    pyspiel.random_sim_test(spiel(scenario), num_sims=1, serialize=scenario == "bridgehead", verbose=False)


@pytest.mark.parametrize("scenario", [*SCENARIOS, "use-main-event"])
def test_a_state_plays_as_a_game_does_with_those_dice(scenario):
    state, rng, bot = spiel(scenario).new_initial_state(), np.random.default_rng(0), tkagents.load("scripted")
    played(state, rng, 0)
    game, sides = tkenv.Game._resume(state._node.rules, state.clone()._node.state).clone(), Counter()
    for _ in range(120):
        assert (state.legal_actions(), state.view().key()) == (game.legal_actions(), game.view().key())
        if state.is_terminal():
            break
        state.apply_action(action := bot.act(game.view()))
        rolls = []
        while state.is_chance_node():
            sides[len(state.chance_outcomes())] += 1
            state.apply_action(outcome := rng.choice(state.legal_actions()))
            rolls.append(outcome + 1)
        game._state.dice.num_loaded, game._state.dice.loaded[: len(rolls)] = len(rolls), rolls[::-1]
        game.step(action)
    assert sides[10 if scenario.startswith("tsc") else 6]


def test_an_information_state_holds_a_players_own_secrets_alone():
    state, rng = spiel("bridgehead").new_initial_state(), np.random.default_rng(0)
    while state.is_chance_node() or state.view().decision_kind != "ambush":
        played(state, rng, 0 if state.is_chance_node() else 1)
    one, other = (state.child(action) for action in state.legal_actions()[:2])
    assert one.information_state_string(0) != other.information_state_string(0)
    assert one.information_state_string(1) == other.information_state_string(1)
    assert (one.observation_string(1), one.observation_tensor(1)) == (
        other.observation_string(1),
        other.observation_tensor(1),
    )


def test_mcts_meets_every_roll():
    """Its tree has many outcomes below each choice of an attack, which it would not if it knew the dice."""
    game, rng = spiel("bridgehead"), np.random.RandomState(0)
    state = played(game.new_initial_state(), rng, 0)
    while state.view().decision_kind != "spend":
        state = played(game.new_initial_state(), rng, 0) if state.is_terminal() else played(state, rng, 1)
    bot = mcts.MCTSBot(game, 2, 150, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    best = bot.mcts_search(state).best_child()
    assert sum(roll.explore_count > 0 for roll in best.children) > 5


@pytest.mark.slow
def test_mcts_beats_random_play():
    game, rng = spiel("bridgehead"), np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 40, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)

    def choose(state):
        return rng.choice(state.legal_actions()) if state.current_player() else bot.step(state)

    assert sum(played(game.new_initial_state(), rng, choose=choose).returns()[0] for _ in range(10)) >= 5


def test_information_set_mcts_draws_the_secrets_afresh():
    game, rng = spiel("bridgehead"), np.random.RandomState(0)
    state = played(game.new_initial_state(), rng, 6)
    assert len({str(state.resample_from_infostate(state.current_player(), rng.rand)) for _ in range(20)}) > 1
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2, 20, random_state=rng)
    assert bot.step(state) in state.legal_actions()


def test_a_scenario_of_another_game_is_refused():
    with pytest.raises(tkenv.ScenarioError, match="scenario of munich-war"):
        pyspiel.load_game("tkenv_totaler_krieg(scenario=munich-little-entente)")
