"""The kit, tried on the small game of docs/adding-a-game.md."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from enum import IntEnum
from pathlib import Path

import pytest

import tkagents
import tkenv
from tkenv import kit
from tkenv.engine.actions import Choices, Offers, collect
from tkenv.engine.dice import Dice
from tkenv.games.bridgehead import game as bridgehead
from tkenv.testing import check_game
from tktraining import arena
from tktraining.trainer import train

SOURCE = Path(bridgehead.__file__)
MANUAL = Path(__file__).parents[1] / "docs" / "adding-a-game.md"
BESIDE = {
    "game": "bridgehead", "turns": 2, "supply": 3, "towns": {"0302": "Town"},
    "units": [
        {"name": "Red", "faction": "red", "strength": 4, "at": "0202"},
        {"name": "Blue", "faction": "blue", "strength": 3, "at": "0302"},
    ],
}  # fmt: skip


def pick(game, **picked):
    game.step(game.view().find_action(**picked))


def test_the_tutorial_quotes_the_whole_game():
    quoted = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)[:-1])
    lines = [line for line in SOURCE.read_text().splitlines() if line and not line.startswith("# The ")]
    assert [line for line in quoted.splitlines() if line and not line.startswith("# The ")] == lines
    assert len(SOURCE.read_text().splitlines()) <= 300


@pytest.mark.parametrize("seed", range(4))
def test_it_conforms(seed):
    assert check_game("bridgehead", [tkagents.load("random", seed)] * 2, seed).is_over


@pytest.mark.parametrize(("spent", "dice", "loser"), [(0, (9, 10), "Red"), (1, (9, 10), "Blue"), (3, (1, 5), "Red")])
def test_an_attack_spends_an_amount_and_rolls_ten_sided_dice(spent, dice, loser):
    game = tkenv.Game(BESIDE, 0)
    pick(game, hex="Town")
    assert [game.view().action(each).amount for each in game.legal_actions()] == [0, 1, 2, 3]
    game.set_dice(*dice)
    pick(game, amount=spent)
    assert [event.unit for event in game.events() if event.kind == "loss"] == [loser]
    with pytest.raises(tkenv.TkError, match="from 1 to 10"):
        game.set_dice(11)


def test_a_secret_choice_is_asked_even_with_one_answer_and_told_to_nobody_else():
    game = tkenv.Game(BESIDE, 0)
    pick(game, option="stay")
    assert (game.view().decision_kind, len(game.legal_actions())) == ("ambush", 1)
    pick(game, unit="Red")
    assert [sum(event.kind == "ambush" for event in game.events(each)) for each in game.factions] == [1, 0]
    assert [bool(game.view(each)._state.counters[0].in_ambush) for each in game.factions] == [True, False]


def test_check_game_notices_a_leak(monkeypatch):
    monkeypatch.setattr(bridgehead.GAME, "conceal", None)
    monkeypatch.setattr(bridgehead.GAME, "determinize", lambda rules, state, seed: state.supply.__setitem__(1, 0))
    with pytest.raises(AssertionError, match="depends on a secret"):
        check_game("bridgehead", [tkagents.load("random")] * 2)


@pytest.mark.parametrize("name", ["scripted", "scripted-v1", "greedy", "trained"])
def test_another_games_bot_refuses_it(name):
    with pytest.raises(tkenv.AgentError, match="bridgehead"):
        tkagents.load(name).act(tkenv.Game("bridgehead", 0).view())


def test_it_trains_and_is_rated(tmp_path):
    train("bridgehead", tmp_path / "run", decisions=400_000, workers=0, seed=0)
    played = arena.play("bridgehead", [str(tmp_path / "run"), "random"], games=100, workers=0)
    assert sum(len(set(game.seats)) == 2 for game in played.games) == 100
    bot, wins = tkagents.load(str(tmp_path / "run")), 0
    for seed in range(100):
        game, other, ours = tkenv.Game("bridgehead", seed), tkagents.load("random", seed), ("red", "blue")[seed % 2]
        while not game.is_over:
            game.step((bot if game.to_move == ours else other).act(game.view()))
        wins += game.returns[ours] > 0
    assert wins > 65


def test_a_package_registers_a_game_by_an_entry_point(tmp_path):
    package = shutil.copytree(SOURCE.parent, tmp_path / "my_package")
    scenario = (package / "data/scenarios/bridgehead.toml").rename(package / "data/scenarios/crossing.toml")
    for path in (package / "game.py", scenario):
        path.write_text(path.read_text().replace('"bridgehead"', '"crossing"'))
    (info := tmp_path / "my_package-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-package\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tkenv.games]\ncrossing = my_package\n")
    program = """import tkagents, tkenv, tkenv.testing
game = tkenv.testing.check_game("crossing", [tkagents.load("random")] * 2)
print("crossing" in tkenv.scenarios(), game.view().info.game)"""
    path = os.pathsep.join([str(tmp_path), *sys.path])
    run = subprocess.run([sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": path}, capture_output=True)
    assert run.stdout.split() == [b"True", b"crossing"], run.stderr.decode()


def steps_of(names):
    kinds = IntEnum("Step", names, start=0)
    return kinds, kit.Steps(kinds, bridgehead.ACTIONS, bridgehead.Option, nowhere=0)


def test_a_forgotten_step_or_prompt_or_event_is_named():
    kinds, steps = steps_of("MOVE FIGHT")
    steps.decision(kinds.MOVE, bridgehead.offer_moves, bridgehead.move)
    with pytest.raises(ValueError, match="FIGHT is not declared"):
        steps.close()
    steps.procedure(kinds.FIGHT, bridgehead.fight)
    with pytest.raises(ValueError, match="MOVE has no prompt"):
        steps.close()
    with pytest.raises(ValueError, match="FIGHT is declared twice"):
        steps.procedure(kinds.FIGHT, bridgehead.fight)
    with pytest.raises(ValueError, match="label for 'zone'"):
        steps.words(kinds.MOVE, "Move.", zone="Sail")
    with pytest.raises(ValueError, match="LOSS is not declared"):
        kit.Events(IntEnum("Cause", "SET_UP LOSS", start=0)).close()


def test_numbers_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="below 128"):
        steps_of([f"S{number}" for number in range(129)])
    with pytest.raises(ValueError, match="8,192 actions"):
        kit.ActionSpace(unit=4096, hex=4097)


def test_offers_reach_the_last_action():
    offers, choices, actions = Offers(), Choices(), [0, 63, 64, 4095, 4096, 8127, 8191]
    for action in [*reversed(actions), 4096]:
        kit.offer(offers, action)
    collect(offers, choices)
    assert choices.actions[: choices.count] == actions


def test_a_cup_is_drawn_by_its_counts_until_it_is_empty():
    firsts = Counter()
    for seed in range(2000):
        dice, cup = Dice(), kit.Cup()
        dice.seed, cup.counts[2], cup.counts[40] = seed, 1, 3
        drawn = [kit.draw(dice, cup) for _ in range(5)]
        assert (sorted(drawn[:4]), drawn[4], dice.rolls) == ([2, 40, 40, 40], kit.NONE, 4)
        firsts[drawn[0]] += 1
    assert abs(firsts[2] - 500) < 4 * (2000 * 0.25 * 0.75) ** 0.5
