"""Damaged saves, and whole games among mixed players."""

import json
from functools import cache, reduce

import pytest

import tkagents
import tkenv
from supreme_positions import SCENARIOS, asked, east, play, position
from tkenv.engine.naming import from_names, to_names
from tkenv.games.supreme_commander.game import GAME
from tkenv.games.supreme_commander.rules import integrity
from tkenv.games.supreme_commander.rules.lands import SWEDEN
from tkenv.games.supreme_commander.rules.steps import PAIR
from tkenv.games.supreme_commander.rules.terms import Affair
from tkenv.testing import check_game
from tools.soak_game import scenarios_of, soak

UNITS = {
    "German 4 Army": "2523", "German 6 Army": "2523", "Soviet Front": "2522", "Soviet Corps": "2522",
    "German Fighter 1": "West Air Box", "German Fleet 1": "Kiel",
}  # fmt: skip


@cache
def moment(name):
    if name == "attack":
        return play(east(UNITS, "combat"), "2522")
    return play(position({"German 4 Army": "Berlin"}, "politics"), "Denmark")


def top(game):
    return f"agenda/frames/{game._state.agenda.depth - 1}"


def load(game, changes):
    """As a save is read, without the time that its scenario takes."""
    rules = game._rules
    data = json.loads(json.dumps(to_names(game._state, rules.name_tables)))
    for path, value in changes.items():
        *keys, last = path.replace("top", top(game)).split("/")
        reduce(dict.__getitem__, keys, data)[last] = value
    from_names(state := rules.opening(0), data, rules.name_tables)
    rules.restore(state)


@pytest.mark.parametrize(("name", "kind"), [("attack", "choose attackers"), ("war", "choose power")])
def test_a_game_is_saved_in_the_middle_of_a_decision(tmp_path, name, kind):
    moment(name).save(file := tmp_path / "game.tkgame")
    loaded = tkenv.Game.load(file)
    assert loaded.digest() == moment(name).digest() and asked(loaded)[1] == kind


@pytest.mark.parametrize(
    ("name", "changes", "problem"),
    [
        ("attack", {"counters/German 4 Army/face": 2}, "impossible state"),
        ("attack", {"counters/German 4 Army/place": "2522"}, "with an enemy"),
        ("attack", {"counters/German 4 Army/place": "Baltic Sea"}, "not on land"),
        ("attack", {"counters/German 4 Army/nation": "Sweden"}, "its nation is not"),
        ("attack", {"counters/German 4 Army/leaving": True}, "on its way home"),
        ("attack", {"counters/German 4 Army/left": None}, "from no place"),
        ("attack", {"counters/German Fighter 1/place": "2523"}, "not in an Air Box"),
        ("attack", {"counters/German Fighter 1/place": "aloft"}, "over no hex"),
        ("attack", {"counters/German Fleet 1/place": "2523"}, "not in a port"),
        ("attack", {f"counters/German Corps {number}/place": "2523" for number in range(1, 31)}, "large stack"),
        ("attack", {"nations/Germany/faction": None}, "no faction"),
        ("attack", {"nations/Germany/techs/tank/level": 99}, "impossible technology"),
        ("attack", {"nations/Sweden/has_purse": True}, "no Major Power"),
        ("attack", {"control/2523": 99}, "held by no nation"),
        ("attack", {"num_attacks": 200}, "attacks are impossible"),
        ("attack", {"battle/retreat": 3}, "battle is impossible"),
        ("attack", {"mission/errand": "airdrop"}, "no corps"),
        ("attack", {"top/step": "crossing"}, "lacks its convoy"),
        ("attack", {"top/step": "air round"}, "lacks its raid"),
        ("attack", {"top/step": "move", "top/unit": "German Fleet 1"}, "wrong unit"),
        ("attack", {"top/step": "levy", "top/amount": SWEDEN}, "about a neutral"),
        ("attack", {"top/step": "close phase"}, "inside another"),
        ("attack", {"top/step": "affair", "top/amount": PAIR**2 * Affair.WAR + SWEDEN}, "lacks its Major Power"),
        ("war", {"top/land": "Sweden"}, "wrong thing"),
        ("war", {"top/country": "none"}, "wrong thing"),
    ],
)
def test_a_damaged_position_is_refused(name, changes, problem):
    with pytest.raises(ValueError, match=problem):
        load(moment(name), changes)


def test_the_checks_name_real_steps():
    named = {*integrity.OF_A_NATION, *integrity.BY_A_POWER, "detach", "lose evacuee"}
    assert named <= {task.name for task in GAME.steps.by_number.values()}


def conform(scenario, match, every):
    agents = [tkagents.load(match[faction != "axis"], 11) for faction in tkenv.scenario_info(scenario).factions]
    check_game(scenario, agents, seed=11, every=every)


def test_conformance_of_one_turn():
    conform({"extends": "tsc-barbarossa", "last_turn": "June-July 1941"}, ("scripted", "random"), 151)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("match", [("scripted", "random"), ("random", "scripted")])
def test_conformance(scenario, match):
    conform(scenario, match, 101)


@pytest.mark.slow
def test_mixed_games_of_every_scenario_keep_their_invariants():
    kinds, faults = soak(scenarios_of("supreme-commander"), len(SCENARIOS), at_once=1)
    assert not faults
    assert len(kinds) > 40 and kinds.total() > 5000
