"""What each side may know, whole games, and the interfaces that every game shares."""

import json
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import tkagents
import tkenv
from munich_positions import AIR, FLAK, SCENARIOS, TANKS, attack, play, position, scenario, unit
from tkagents.search import SearchAgent
from tkenv.games.munich_war.rules.fog import are_alike
from tkenv.games.munich_war.rules.pieces import rebuild_index
from tkenv.jit.records import copy_of, to_bytes
from tkenv.testing import check_game
from tkenv.ui import Gesture, Selection, presenter_for
from tktraining.selfplay.players import play_games
from tools.soak_game import scenarios_of, soak

rule = pytest.mark.munich
STACKS = unit("C1", "0705", **TANKS), unit("C2", "0705"), unit("C3", "1005", **FLAK, zone="fixed"), unit("C4", "1005")


def names_in(game, place, faction="axis"):
    return [each.name for each in game.view(faction).units(place)]


@rule("15.0")
def test_only_the_top_of_an_enemy_stack_shows_and_nothing_of_the_displays():
    game = position(unit("G1", "0305"), *STACKS, unit("CAir", **AIR), unit("C8", ""))
    assert names_in(game, "0705") == [None, "C2"] and names_in(game, "0705", "allied") == ["C1", "C2"]
    assert names_in(game, "available") == names_in(game, "reinforcements") == []
    assert {event.unit for event in game.events("axis")} == {None, "hidden unit", "G1", "C2", "C4", "CAir"}
    assert "C1" not in game.view("axis").to_svg() and "C1" in game.view("allied").to_svg()


@rule("15.0")
def test_battles_and_air_units_lift_the_fog_for_a_while_and_samples_remember():
    game = attack(position(unit("G1", "0605", **TANKS), *STACKS, at="combat", result="AS"), "0705")
    assert names_in(game, "0705") == ["C1", "C2"] and names_in(game, "1005") == [None, "C4"]
    assert names_in(play(game, "assault"), "0705") == [None, "C2"]
    assert {names_in(game.view("axis").sample_game(seed), "0705", "allied")[0] for seed in range(8)} == {"C1"}
    game = position(unit("G1", "0305"), unit("GAir", **AIR), *STACKS, at="air missions")
    assert names_in(play(game, "GAir", "elsewhere", "0605"), "0705") == ["C1", "C2"]


@rule("15.0")
def test_samples_draw_the_hidden_units_afresh_and_only_where_they_could_be():
    game = position(unit("G1", "0305"), *STACKS, unit("C5", "0905", type="cavalry"), unit("C6", "0905"), unit("C8", ""))
    drawn = [game.view("axis").sample_game(seed) for seed in range(16)]
    assert {names_in(each, "0705", "allied")[0] for each in drawn} == {"C1", "C5"}
    assert {names_in(each, "1005", "allied")[0] for each in drawn} == {"C3"}, "guns stand only where they were set up"


@rule("15.0")
def test_the_whole_of_an_attacking_stack_is_examined():
    game = position(unit("G1", "0605"), unit("G2", "0605", **TANKS), *STACKS, at="combat")
    play(game, "0705", "G2", "done")
    assert game.view().decision_kind == "choose table" and names_in(game, "0605", "allied") == ["G1", "G2"]


@rule("15.0", "7.2.1")
def test_a_purchase_and_its_roll_are_secret():
    games = []
    for picks, die in ((["G8"], 1), (["G8"], 5), (["done"], 1)):
        game = position(unit("G1", "0101"), unit("G8", ""), *STACKS, at="mobilization", turn=2, dice=[die])
        games.append(play(game, *picks))
    assert len({(game.view("allied").sample_game(0).digest(), str(game.events("allied"))) for game in games}) == 1


@rule("15.0", "3.4.1")
def test_the_order_of_a_free_deployment_differs_from_game_to_game():
    def order(seed):
        game, names = tkenv.Game({"extends": SCENARIOS[0], "options": {"deployment": "free"}}, seed), []
        while game.view().decision_kind == "deploy":
            names.append(game.view().subject)
            game.step(game.legal_actions()[0])
        return names

    assert order(0) == order(0) != order(1)


def received(game, faction):
    """All that a faction can be given."""
    view, presenter = game.view(faction), presenter_for(game)
    page = presenter.position(view), presenter.scenery(view), presenter.controls(view, Selection(), True)
    arrays = *view.features()[:6], view.planes(), view.unit_features()
    sample = view.sample_game(1).digest()
    return (
        to_bytes(view._state),
        view.prompt,
        view.units(),
        json.dumps(page),
        sample,
        [each.tobytes() for each in arrays],
    )


@rule("15.0")
def test_swapping_hidden_units_changes_nothing_that_the_opponent_receives():
    game, bot, swaps = tkenv.Game("munich-general-war", 3), tkagents.load("scripted-v1"), 0
    board, rng = game._rules.board, np.random.default_rng(0)
    for number in range(600):
        if number % 40 == 20:
            viewer = game.factions[number // 40 % 2]
            veiled = [unit for unit, each in enumerate(game.view(viewer)._state.counters) if each.veiled]
            counters = game._state.counters
            stacked = [unit for unit in veiled if game._rules.names.places[counters[unit].place].isdigit()]
            pairs = [(a, b) for a in stacked for b in stacked if a < b and are_alike(board, a, b)]
            for a, b in rng.permutation(pairs)[:1].tolist():
                twin = game.clone()
                ours = twin._state.counters
                ours[a], ours[b] = copy_of(counters[b]), copy_of(counters[a])
                ours[a].reduced, ours[b].reduced = counters[a].reduced, counters[b].reduced
                rebuild_index(board, twin._state)
                if game.to_move == viewer:
                    assert tkenv.Game._resume(twin._rules, copy_of(twin._state)).legal_actions() == game.legal_actions()
                assert twin.digest() != game.digest() and received(twin, viewer) == received(game, viewer)
                swaps += 1
        game.step(bot.act(game.view()))
    assert swaps >= 10


def test_the_log_tells_nothing_of_which_unit_lies_beneath():
    logs = []
    for beneath in (("C1", "C3"), ("C3", "C1")):
        kinds = {"C1": TANKS, "C3": {}}
        hidden = sorted(
            (unit(name, at, **kinds[name]) for name, at in zip(beneath, ("0805", "1005"), strict=True)), key=str
        )
        game = position(unit("G1", "0305"), *hidden, unit("C2", "0805"), unit("C4", "1005"), phasing="allied")
        logs.append(play(game, "1005", "stay", "stay", "stay").events("axis"))
    assert logs[0] == logs[1] and any(event.kind == "move" and event.unit == "hidden unit" for event in logs[0])


@pytest.mark.parametrize(
    ("name", "match"),
    list(
        zip(
            SCENARIOS,
            [
                ("random", "random"),
                ("scripted", "random"),
                ("greedy", "scripted"),
                ("trained", "scripted"),
                ("random", "trained"),
            ],
            strict=True,
        )
    ),
)
def test_conformance(name, match):
    game = check_game(name, [tkagents.load(bot) for bot in match], seed=11, every=7)
    narrator = presenter_for(game).narrator()
    narrator.feed(game.events())
    drawn = dict(narrator.opening)
    for change in (change for beat in narrator.beats for change in beat["changes"]):
        drawn[change["piece"]] = {key: change[key] for key in ("hex", "face", "level") if key in change}
    for faction in game.factions:
        assert all(
            drawn[piece] == at
            for piece, at in presenter_for(game).position(game.view(faction)).items()
            if "Unknown" not in piece
        )
        assert len(presenter_for(game).milestones(game.events(faction))) >= 2


@pytest.mark.filterwarnings("error", "ignore:action .* is illegal")
@pytest.mark.parametrize("name", SCENARIOS)
def test_gymnasium_accepts_the_environment(name):
    check_env(
        gymnasium.make("tkenv/MunichWar-v0", scenario=name, faction="allied", opponent="scripted"),
        skip_render_check=True,
    )


@pytest.mark.parametrize("name", SCENARIOS)
def test_pettingzoo_accepts_the_environment(name):
    api_test(tkenv.aec_env(name), num_cycles=60)
    seed_test(lambda: tkenv.aec_env(name), num_cycles=20)


@pytest.mark.parametrize(
    ("better", "worse"), [("scripted", "random"), ("scripted", "greedy"), ("trained", "scripted-v1")]
)
def test_the_ladder_of_agents(better, worse):
    bots = [tkagents.load(better), tkagents.load(worse)]
    first, second = (play_games("munich-western-guarantee", seats, range(16)).scores for seats in (bots, bots[::-1]))
    assert (first > second).mean() > 0.6


def test_mixed_games_with_options_keep_their_invariants():
    kinds, faults = soak(scenarios_of("munich-war"), 20, at_once=4)
    assert len(kinds) > 20 and not faults


def test_search_plays_under_fog():
    game, bot = tkenv.Game("munich-little-entente", 0), SearchAgent(rollouts=40)
    while game.view().faction_turn < 2:
        game.step(bot.act(game.view()))


def test_a_refused_click_names_its_rule():
    game = position(unit("G1", "0605"), unit("G2", "0101"), *STACKS)
    response = presenter_for(game).respond(game, "axis", Selection(pieces=("G1",)), Gesture(hex="0705"), True)
    assert "(8.2)" in response.refusal


def test_playing_one_game_compiles_nothing_of_the_other():
    code = """
import sys, tkagents, tkenv
from tkenv.jit.linking import BITCODE
game, bot = tkenv.Game(sys.argv[1], 0), tkagents.load("scripted")
tkenv.warm_up()
for _ in range(50):
    game.step(bot.act(game.view()))
print(*{name.split(".")[3] for name, each in BITCODE.items() if ".games." in name and each.__self__.overloads})
"""
    for name, package in (("munich-little-entente", "munich_war"), ("case-white", "totaler_krieg")):
        assert subprocess.check_output([sys.executable, "-c", code, name], text=True).split() == [package]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"allied": ["Germany"]}, "Germany is listed twice"),
        ({"axis": ["Germny"]}, "did you mean 'Germany'"),
        ({"options": {"suprise_attack": True}}, "options.suprise_attack: unknown key"),
        ({"turns": 9}, "turns"),
    ],
)
def test_a_bad_scenario_names_its_fault(change, message):
    with pytest.raises(tkenv.ScenarioError, match=message):
        tkenv.Game(scenario() | change)


@pytest.mark.parametrize("picks", [[], ["GAir", "0705"]])
def test_a_save_whose_turn_does_not_fit_its_steps_is_refused(picks, tmp_path):
    game = play(position(unit("G1", "0305"), unit("GAir", **AIR), *STACKS, at="air missions"), *picks)
    game._state.phasing = 1
    game.save(tmp_path / "game.tkgame")
    with pytest.raises(tkenv.SaveError, match="out of turn"):
        tkenv.Game.load(tmp_path / "game.tkgame")
