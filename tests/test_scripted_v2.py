"""`scripted-v2`: its strategies, that its plan depends on the position alone, and its play in small positions."""

import copy
import pickle

import numpy as np
import pytest

import tkenv
from positions import THREE, TWO, campaign, marker
from tkagents.scripted.seeds import Mixer, told_seed
from tkagents.scripted.v2 import STRATEGIES, ScriptedAgent
from tkenv.engine.seeds import agent_seed
from tkenv.errors import AgentError
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES

CORPS = "german-infantry-detachment"


def play_turn(game, bot=None, until=None):
    """To the end of the phasing faction's turn, or to a segment. Returns each decision's kind and action."""
    bot, start, played = bot or ScriptedAgent(), game.view(), []
    while not game.is_over and (view := game.view()).phasing == start.phasing and view.turn == start.turn:
        if view.segment == until:
            break
        played.append((view.decision_kind, view.action(action := bot.act(view))))
        game.step(action)
    return played


def holds(game, place):
    return [unit.name for unit in game.view().units(place) if unit.steps]


def played_to(scenario, turn, seed=0, **options):
    games, bot = tkenv.VectorGame(scenario, seeds=[seed], autoreset=False), ScriptedAgent(**options)
    while games.to_move[0] >= 0 and games.view(0).turn != turn:
        games.play(bot, 25)
    return games.game(0)


@pytest.mark.parametrize("seed", [0, 1, 2**32 - 1, 2**32, 2**61 + 12345, 2**63 - 1])
def test_the_kernel_derives_an_agents_seed_as_numpy_does(seed):
    for number, faction in enumerate(FACTION_NAMES):
        assert told_seed(Mixer(), seed, number) == agent_seed(seed, faction)


def test_seeds_draw_every_strategy():
    drawn = {ScriptedAgent(seed).first_strategy(faction) for seed in range(200) for faction in FACTION_NAMES}
    assert drawn == set(STRATEGIES)


@pytest.mark.parametrize(
    ("strategy", "message"), [("sealion", "sea lion"), (["sea lion", "west first"], "only one strategy")]
)
def test_a_bad_choice_of_strategy_is_named(strategy, message):
    with pytest.raises(AgentError, match=message):
        ScriptedAgent(strategy=strategy)


def test_a_strategy_gives_way_to_the_cards_that_were_played():
    game = tkenv.Game("campaign-1941", 0)  # France has fallen, and Barbarossa is at hand
    for name in ("east first", "sea lion", "mediterranean"):
        assert ScriptedAgent(strategy=name).strategy(game.view("axis")) == "west first"
    assert ScriptedAgent(strategy="southern flank").strategy(game.view("western")) == "southern flank"


@pytest.mark.parametrize(
    ("strategy", "card"), [("west first", "axis 23a"), ("sea lion", "axis 23b"), ("mediterranean", "axis 25")]
)
def test_the_strategies_part_ways_after_the_fall_of_france(strategy, card):
    games = (played_to("campaign-1939", "June-July 1941", seed, strategy=strategy) for seed in range(9))
    view = next(game.view() for game in games if game._state.displays.vichy)
    assert view.current_card_name("axis") == card


@pytest.mark.parametrize("scenario", ["campaign-1939", "great-crusade", "barbarossa", "munich-little-entente"])
def test_the_compiled_loop_a_batch_and_a_newcomer_all_choose_alike(scenario):
    """The newcomer has never seen the game, and so has no plan in store."""
    fused, stepped = (tkenv.VectorGame(scenario, 2, seed=3, autoreset=False) for _ in range(2))
    fused.play(ScriptedAgent(), 700)
    bot = ScriptedAgent()
    for number in range(700):
        live = np.flatnonzero(stepped.to_move >= 0)
        if not len(live):
            break
        actions = bot.act_batch(stepped, live)
        if number % 9 == 0:
            view, newcomer = stepped.view(live[-1]), ScriptedAgent()
            newcomer.reset(view.faction, agent_seed(int(stepped.seeds[live[-1]]), view.faction))
            assert newcomer.act(view) == actions[-1]
        stepped.step(actions, live)
    assert [fused.game(slot).digest() for slot in range(2)] == [stepped.game(slot).digest() for slot in range(2)]


def test_a_copy_keeps_the_strategy_and_plays_alike():
    game, bot = tkenv.Game("campaign-1939", 0), ScriptedAgent(strategy="east first")
    expected = play_turn(game.clone(), bot)
    for other in (copy.deepcopy(bot), pickle.loads(pickle.dumps(bot))):
        assert other.strategy(game.view("axis")) == "east first"
        assert play_turn(game.clone(), other) == expected


def test_another_factions_pending_card_changes_no_choice():
    game = played_to("campaign-1939", "Apr-May 1941")
    while game.view().phasing != "soviet":
        play_turn(game)
    digests = set()
    for seed in range(4):
        games = tkenv.VectorGame("campaign-1939", seeds=[0], autoreset=False)
        games.place(0, game.view().sample_game(seed))
        games.play(ScriptedAgent(), 12)
        digests.add(tuple((unit.name, unit.place) for unit in games.view(0, "soviet").own_units()))
    assert len(digests) == 1


def test_the_only_corps_at_hand_goes_into_a_capital_that_the_enemy_could_reach():
    game = campaign(
        ("corps", CORPS, "Leipzig"),
        ("raider", "russian-guards-tank", "Poznan"),
        displays={"war": "total war"},
        conquered={"Poland": "western"},
    )
    play_turn(game, until="war and peace")
    assert holds(game, "Berlin") == ["corps"]


def test_a_capitals_last_defender_is_not_lured_out():
    game = campaign(
        ("army", "german-panzer-army", "Berlin", THREE),
        ("raider", "russian-guards-tank", "Poznan"),
        ("bait", "russian-infantry", "Breslau"),
        displays={"war": "total war"},
        conquered={"Poland": "western"},
    )
    play_turn(game, until="war and peace")
    assert holds(game, "Berlin") == ["army"]


def test_every_city_of_occupied_france_gets_a_german_garrison_in_one_turn():
    """Rule 16.3.6. By rail a corps covers twelve hexes in a turn, and the farthest City is nearer than that."""
    game = campaign(
        *((f"corps {number}", CORPS, place) for number, place in enumerate(["Paris"] * 2 + ["Lille"] * 2)),
        displays={"war": "limited war", "vichy": True},
        dependents={"Occupied France": "Germany"},
        ceded={"Alsace-Lorraine": "Germany"},
    )
    play_turn(game, until="war and peace")
    assert all(holds(game, city) for city in ("Paris", "Lille", "Nantes", "Bordeaux"))


def test_a_detachment_is_left_in_a_russian_city_and_not_at_home_nor_picked_up():
    game = campaign(
        ("army", "german-army", "Smolensk", TWO),
        ("reserve", "german-army", "Leipzig", TWO),
        *((f"spare {number}", CORPS, "pool") for number in range(2)),
        segment="organization",
        displays={"war": "total war"},
    )
    detached = [action for kind, action in play_turn(game, until="operational movement") if kind == "detach"]
    assert [action.hex for action in detached if action.kind != "option"] == [game.view().hex("Smolensk").number]


def test_no_blitz_marker_is_placed_across_the_channel():
    game = campaign(
        ("army", "german-panzer-army", "Calais", THREE),
        ("guard", "british-infantry", "London"),
        segment="support",
        displays={"war": "total war", "vichy": True},
        dependents={"Occupied France": "Germany"},
        schedule=[{"faction": "axis", "turns": ["June-July 1941"], "blitz": 1}],
    )
    placed = [action for kind, action in play_turn(game, until="organization") if kind == "place marker"]
    assert [action.option for action in placed] == ["done"]


def test_paratroops_drop_on_the_defenders_of_a_blitz_attack():
    """Rule 4.1.1: the marker shifts an attack of 8 to 3 by a column."""
    start, behind = tkenv.Game("barbarossa", 0).view().neighbours("Poznan")[:2]
    game = campaign(
        ("army", "german-panzer-army", start, THREE),
        ("paratroops", "german-airborne", behind),
        ("guard", "russian-infantry", "Poznan", TWO),
        segment="blitz combat",
        markers=marker("blitz", start),
        displays={"war": "total war"},
        conquered={"Poland": "western"},
    )
    drops = [action.hex for kind, action in play_turn(game, until="regular combat") if kind == "drop zone"]
    assert drops == [game.view().hex("Poznan").number]


def test_the_west_lands_at_an_open_port_and_is_supplied_there():
    """Rules 2.2.3.4 and 10.2. Occupied France is bare, and an army waits in the ports of Britain."""
    ports = ("London", "Southampton", "Plymouth", "Liverpool", "Newcastle", "Glasgow")
    game = campaign(
        *((f"corps {number}", "us-infantry-detachment", ports[number % 6]) for number in range(15)),
        ("fleet", "british-fleet", "pool"),
        *((f"convoy {number}", "british-convoy", "pool") for number in range(3)),
        ("garrison", CORPS, "Berlin"),
        faction="western",
        segment="support",
        turn="May-June 1943",
        last_turn="Aug-Sept 1943",
        displays={"war": "total war", "vichy": True, "uscl": 2},
        dependents={"Occupied France": "Germany"},
        convoys={"western": ["North Atlantic", "North Sea"]},
    )
    while game.view().turn != "Aug-Sept 1943":
        play_turn(game)
    view = game.view("western")
    ashore = [unit.name for unit in view.own_units() if view.country(unit.place) in ("Germany", "France")]
    assert sum(view.unit(name).steps for name in ashore if view.is_supplied(name)) >= 6


@pytest.mark.parametrize("scenario", ["munich-western-guarantee", "munich-little-entente", "munich-general-war"])
def test_a_free_deployment_in_munich_war_garrisons_prague(scenario):
    game, bot = tkenv.Game({"extends": scenario, "options": {"deployment": "free"}}, 1), ScriptedAgent()
    while game.view().decision_kind == "deploy":
        game.step(bot.act(game.view()))
    assert any(not unit.values.endswith("-0") for unit in game.view("allied").units("Prague"))
