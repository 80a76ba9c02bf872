"""`trained-v2`, and the features that it was given."""

import tomllib
from collections import Counter

import numpy as np
import pytest

import tkagents
import tkenv
from tkagents.chances import chances_of_winning
from tkagents.leanings import gained
from tkagents.network import Layout, Network
from tkagents.neural import NeuralAgent
from tkagents.shipped import checkpoint_for, leanings_file, load_weights, tuned_on
from tkagents.trained import weights_for
from tkenv.catalogue.scenarios import load_ruleset
from tkenv.engine.seeds import agent_seed


def test_each_game_but_for_barbarossa_has_one_network_and_none_asks_advice_or_lacks_a_faction():
    by_game = {}
    for scenario in (*tkenv.scenarios(), "skirmish-large-test-0", {"extends": "case-white", "name": "mine"}):
        info = tkenv.scenario_info(scenario)
        network = checkpoint_for(info).network
        key = scenario if scenario == "barbarossa" else info.game
        assert by_game.setdefault(key, weights_for(info)) == weights_for(info, "trained-v2")
        assert network.adviser is None
        assert set(info.factions) <= set(network.layout.factions) - set(network.untrained)
    assert len(set(by_game.values())) == 5
    assert weights_for(tkenv.scenario_info({"extends": "barbarossa", "name": "mine"})) == by_game["barbarossa"]


@pytest.mark.parametrize("agent", ["trained-v1", "search-v1"])
def test_the_first_versions_refuse_a_later_game(agent):
    with pytest.raises(tkenv.AgentError, match="older than unconditional-surrender; use trained or search"):
        tkagents.load(agent).act(tkenv.Game("use-poland", 0).view())


@pytest.mark.parametrize(
    ("scenario", "agent", "stride"),
    [("campaign-1937", "random", 3), ("campaign-1941", "scripted-v1", 5), ("munich-general-war", "random", 1)],
)
def test_two_actions_never_have_the_same_features(scenario, agent, stride):
    games, bot, kinds = tkenv.VectorGame(scenario, 4, seed=0), tkagents.load(agent), set()
    for _ in range(600):
        batch = games.observe(features=True)
        for rows, kind in zip(np.split(batch.features, batch.offsets[1:-1]), batch.decision_kind, strict=True):
            assert len({row.tobytes() for row in rows}) == len(rows), games.decision_kinds[kind]
            kinds.add(kind)
        games.play(bot, stride)
    assert len(kinds) >= 8


def identities(scenario):
    game, bot, found = tkenv.Game(scenario, 0), tkagents.load("scripted-v1"), {}
    while (view := game.view()).faction_turn < 3:
        if view.decision_kind == "choose card":
            column = view.features().features[:, view.feature_names.index("identity_pick")]
            found |= zip((view.action(each).card for each in view.legal_actions()), column.tolist(), strict=True)
        game.step(bot.act(view))
    return found


def test_a_card_has_one_identity_in_every_scenario():
    early, late = identities("campaign-1939"), identities("campaign-1941")
    assert len(shared := early.keys() & late.keys()) > 1
    assert all(early[card] == late[card] > 0 for card in shared)


def openings(games, turns=7):
    played = [[] for _ in range(games.num_games)]
    bot = tkagents.load("trained-v2")
    while len(behind := np.flatnonzero(games.progress().faction_turn < 3 * turns)):
        games.play(bot, 25, behind)
    for slot, cards in enumerate(played):
        cards += [card.name for card in games.view(slot).discards()]
    return [tuple(cards) for cards in played]


def test_its_opening_follows_from_the_seed_and_varies_with_it():
    first, again = (openings(tkenv.VectorGame("campaign-1937", 12, seed=0)) for _ in range(2))
    assert first == again
    assert len(Counter(first)) >= 3


def test_it_draws_the_same_cards_alone_as_in_a_batch():
    games, game, bot = (
        tkenv.VectorGame("campaign-1937", 1, seed=5),
        tkenv.Game("campaign-1937", 5),
        tkagents.load("trained"),
    )
    games.play(bot, 700)
    for faction in game.factions:
        bot.reset(faction, agent_seed(5, faction))
    for _ in range(700):
        game.step(bot.act(game.view()))
    assert game.digest() == games.game(0).digest()


@pytest.mark.parametrize("scenario", ["fall-of-france", "munich-little-entente"])
def test_its_chance_of_winning_foretells_results_better_than_their_average_does(scenario):
    games, bot = tkenv.VectorGame(scenario, 48, seed=0, autoreset=False), tkagents.load("trained-v2")
    latest, results = np.zeros(48), np.zeros(48)
    while len(live := np.flatnonzero(games.to_move >= 0)):
        latest[live] = chances_of_winning(games, games.observe(features=True, which=live).state_features)
        results[live] = games.play(bot, 20, live).rewards[:, 0] > 0
    assert np.mean((latest - results) ** 2) < max(results.var(), 0.02)


@pytest.mark.parametrize("way", ["act", "act_batch", "play"])
def test_a_shunned_feature_is_avoided_however_the_network_rates_it(way):
    games = tkenv.VectorGame("barbarossa", 1, seed=0)
    network = Network.fresh(Layout.of(games, games.factions), 32, 8, 0)
    arrays, column = {name: 0 * each for name, each in network.arrays.items()}, games.feature_names.index("passes")
    arrays["policy.action_in"][:, column, 0] = arrays["policy.hidden"][:, 0, 0] = arrays["policy.head"][:, 0] = 1
    start, passed = games.game(0), []
    (passing,) = (rows := start.view().features()).actions[rows.features[:, column] > 0]
    (after_passing := start.clone()).step(int(passing))
    for shuns in ("", "passes"):
        bot = NeuralAgent(Network(network.layout, arrays), shuns=shuns)
        games.place(0, start)
        if way == "play":
            games.play(bot, 1)
        else:
            games.step([bot.act(games.view(0))] if way == "act" else bot.act_batch(games, np.arange(1)))
        passed.append(games.game(0).digest() == after_passing.digest())
    assert passed == [True, False]


@pytest.mark.parametrize("game", ["totaler-krieg", "munich-war", "unconditional-surrender", "supreme-commander"])
def test_a_scenario_and_its_variants_get_its_own_leanings(game):
    for name, expected in tomllib.loads(leanings_file(game).read_text("utf-8")).items():
        variants = [name] if name == "skirmish" else [name, {"extends": name, "name": "mine"}]
        for variant in variants:
            info = tkenv.scenario_info(variant)
            assert gained(checkpoint_for(info).network, load_weights(weights_for(info)).network) == expected, variant


def test_its_soviets_keep_the_border_manned():
    """The Axis completes a Border Defense that is short (16.5.4), as it must be just after an annexation."""
    games, bot, turns = tkenv.VectorGame("campaign-1939", 4, seed=0), tkagents.load("trained-v2"), set()
    while (games.progress().faction_turn < 3 * 13).all():
        batch = games.observe(features=True)
        for slot in np.flatnonzero(batch.decision_kind == games.decision_kinds.index("strike")):
            turns |= {(slot, view.turn)} if "16.5.4" in (view := games.view(slot)).prompt else set()
        games.step(bot.act_observed(games, np.arange(4), batch))
    assert len(turns) <= 4 * 3


def test_a_generated_map_gets_the_leanings_of_the_family_whatever_it_is_called():
    data = load_ruleset("skirmish-large-test-3").as_data()
    assert {tuned_on(tkenv.scenario_info(data | {"name": name})) for name in ("mine", "barbarossa")} == {"skirmish"}
