"""Loading agents, and what every agent must do."""

import subprocess
import sys
from collections import Counter
from importlib.metadata import entry_points

import numpy as np
import pytest
from scipy.stats import chisquare

import tkagents
import tkenv
from campaigns import CAMPAIGNS, SHORT
from skirmish import SKIRMISH
from tkagents.scripted import GreedyAgent
from tkenv.play.agents import act_in

EVERY_KIND = [*SHORT, *CAMPAIGNS, "skirmish", "use-ussr-1941", "use-france-1944", "use-main-event"]
EVERY_KIND += ["tsc-europe-at-war"]
BOTS = """
from dataclasses import dataclass

class First:
    def act(self, view):
        return view.legal_actions()[0]

@dataclass
class Seeded(First):
    seed: int

class Needy(First):
    def __init__(self, size): ...

class Idle: ...

class Fragile(First):
    def __init__(self):
        {}["book"]
"""
FAULTY = {
    "broken": "1 / 0",
    "unfinished": "\nclass Bot(",
    "indirect": "\n\nimport broken",
    "library": "import json\njson.loads('')",
    "quitter": "raise SystemExit(3)",
}


@pytest.fixture
def bots(tmp_path):
    (path := tmp_path / "my bots.py").write_text(BOTS)
    return path


@pytest.mark.parametrize("name", ["random", "greedy", "scripted", "attacker", "defender"])
def test_a_named_agent_plays_a_whole_game(name):
    assert name in tkagents.names()
    game, bot = tkenv.Game(SKIRMISH, seed=0), tkagents.load(name, seed=0)
    while not game.is_over:
        action = bot.act(game.view())
        assert type(action) is int and action in game.legal_actions()
        game.step(action)


@pytest.mark.parametrize("name", ["greedy", "scripted-v1"])
@pytest.mark.parametrize("scenario", EVERY_KIND)
def test_a_script_decides_alone_as_it_does_in_a_batch(name, scenario):
    games, bot, noise = tkenv.VectorGame(scenario, 3, seed=0), tkagents.load(name), tkagents.load("random")
    which, other = np.array([2, 0]), np.array([1])
    for number in range(400 if scenario in SHORT else 200):
        together = bot.act_batch(games, which)
        assert together.tolist() == [bot.act(games.view(slot)) for slot in which]
        games.step(together if number % 7 else noise.act_batch(games, which), which)
        games.step(noise.act_batch(games, other), other)


@pytest.mark.parametrize("name", ["greedy", "scripted", "trained"])
@pytest.mark.parametrize("scenario", EVERY_KIND)
def test_a_shipped_agent_plays_a_stretch_of_every_scenario_and_does_not_dither(name, scenario):
    games, bot, only = tkenv.VectorGame(scenario, 1, seed=0, autoreset=False), tkagents.load(name), np.arange(1)
    for _ in range(2000):
        if games.step(bot.act_batch(games, only)).terminated[0] or games.progress().faction_turn[0] >= 4:
            return
    pytest.fail(f"it is still asked: {games.view(0).prompt}")


def test_no_kernel_is_compiled_or_loaded_until_an_agent_acts():
    code = """
import tkagents, tkenv
from tkagents.scripted import greedy
from tkagents.scripted.v1 import land
from tkenv.jit.linking import BITCODE

def ready():
    kernels = (bitcode.__self__ for bitcode in BITCODE.values())
    return [kernel.symbol for kernel in kernels if kernel.signatures]

bots = {name: tkagents.load(name) for name in tkagents.names()}
assert ready() == [], ready()
view = tkenv.Game("case-white", seed=0).view()
bots["random"].act(view)
assert not [symbol for symbol in ready() if "tkagents" in symbol or "observer" in symbol], ready()
bots["scripted-v1"].act(view)
assert land.choose.signatures and not greedy.choose.signatures
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_the_random_agent_is_uniform_alone_and_in_a_batch():
    games, bot = tkenv.VectorGame(SKIRMISH, 50, seed=0), tkagents.load("random")
    view = games.view(0)
    alone = [bot.act(view) for _ in range(2000)]
    together = np.concatenate([bot.act_batch(games, np.arange(50)) for _ in range(40)]).tolist()
    for picks in map(Counter, (alone, together)):
        assert sorted(picks) == view.legal_actions()
        assert chisquare(list(picks.values())).pvalue > 0.001


def test_the_random_agent_follows_its_own_seed_the_games_and_its_faction():
    view = tkenv.Game(SKIRMISH).view()

    def picks(own, faction, game):
        bot = tkagents.load("random", own)
        bot.reset(faction, game)
        return tuple(bot.act(view) for _ in range(40))

    assert picks(0, "axis", 0) == picks(0, "axis", 0)
    assert len({picks(0, "axis", 0), picks(1, "axis", 0), picks(0, "soviet", 0), picks(0, "axis", 1)}) == 4


def test_a_class_in_a_file_is_an_agent_and_gets_the_seed_if_it_takes_one(bots):
    games = tkenv.VectorGame(SKIRMISH, 2, seed=0)
    first = games.view(0).legal_actions()[0]
    assert act_in(tkagents.load(f"{bots}:First"), games, np.arange(2)).tolist() == [first, first]
    assert tkagents.load(f"{bots}:Seeded", seed=5).seed == 5


def test_a_bot_can_import_the_files_beside_it(tmp_path):
    (tmp_path / "my_opening_book.py").write_text("MOVE = 3")
    (tmp_path / "bot.py").write_text("from my_opening_book import MOVE\nclass Bot:\n    act = lambda self, view: MOVE")
    assert tkagents.load(f"{tmp_path / 'bot.py'}:Bot").act(None) == 3


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("scriptd", "did you mean 'scripted'"),
        ("", "unknown agent"),
        (None, "a name or a path"),
        ("{bots}", "name the class too"),
        ("{bots}:Frist", "did you mean 'First'"),
        ("{bots}:Idle", "class with an act method"),
        ("{bots}:Needy", "size"),
        ("{bots.parent}/missing.py:Bot", "there is no file"),
        ("{bots.parent}/broken.py:Bot", r"ZeroDivisionError.*broken.py, line 1"),
        ("{bots.parent}/unfinished.py:Bot", r"SyntaxError.*unfinished.py, line 2"),
        ("{bots.parent}/indirect.py:Bot", r"indirect.py failed to load.*broken.py, line 1"),
        ("{bots.parent}/library.py:Bot", r"JSONDecodeError.*library.py, line 2"),
        ("{bots.parent}/quitter.py:Bot", r"SystemExit.*quitter.py, line 1"),
        ("{bots}:Fragile", r"KeyError.*my bots.py, line 19"),
    ],
)
def test_an_agent_that_cannot_be_loaded_is_named(bots, agent, message):
    for name, text in FAULTY.items():
        (bots.parent / f"{name}.py").write_text(text)
    with pytest.raises(tkenv.AgentError, match=message):
        tkagents.load(agent and agent.format(bots=bots))


def test_a_folder_or_file_that_holds_no_policy_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("not weights")
    for path in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(tkenv.TkError, match=path.name):
            tkagents.load(path)


def test_two_bots_each_get_their_own_files_of_the_same_name(tmp_path):
    for move in (1, 2):
        (folder := tmp_path / f"version {move}").mkdir()
        (folder / "my_tactics.py").write_text(f"MOVE = {move}")
        (folder / "bot.py").write_text("import my_tactics\nclass Bot:\n    act = lambda self, view: my_tactics.MOVE")
    loaded = [tkagents.load(f"{tmp_path}/version {move}/bot.py:Bot") for move in (1, 2, 1)]
    assert [bot.act(None) for bot in loaded] == [1, 2, 1]


def test_a_dataclass_bot_may_postpone_its_annotations_and_is_read_afresh_after_an_edit(tmp_path):
    text = "from __future__ import annotations\nimport dataclasses\n@dataclasses.dataclass\nclass Bot:\n"
    for move in (1, 2):
        (tmp_path / "bot.py").write_text(f"{text}    move: int = {move}\n    act = lambda self, view: self.move")
        assert tkagents.load(f"{tmp_path}/bot.py:Bot").act(None) == move


def test_a_subclass_that_overrides_act_is_not_played_by_its_parents_batched_form():
    class Last(GreedyAgent):
        def act(self, view):
            return view.legal_actions()[-1]

    games, both = tkenv.VectorGame("case-white", 2, seed=0), np.arange(2)
    last = [games.view(0).legal_actions()[-1]] * 2
    assert act_in(Last(), games, both).tolist() == last != act_in(GreedyAgent(), games, both).tolist()


@pytest.fixture
def distribution(tmp_path, monkeypatch):
    """Installs a package of bots for one test, with these entry points."""

    def install(*entries):
        (info := tmp_path / "rival_bots-1.0.dist-info").mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: rival-bots\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text("\n".join(["[tkenv.agents]", *entries]))
        (tmp_path / "rival_bots.py").write_text(BOTS)
        monkeypatch.syspath_prepend(tmp_path)

    yield install
    sys.modules.pop("rival_bots", None)


def test_an_installed_package_adds_agents_by_name(distribution):
    distribution("first = rival_bots:First", "seeded = rival_bots:Seeded")
    assert {"first", "seeded"} < set(tkagents.names())
    view = tkenv.Game(SKIRMISH).view()
    assert tkagents.load("first").act(view) == view.legal_actions()[0]
    assert tkagents.load("seeded", seed=5).seed == 5


@pytest.mark.parametrize(
    ("name", "target", "message"),
    [
        ("rival", "rival_bots:Missing", "rival_bots:Missing.*AttributeError"),
        ("rival", "rival_bots:Idle", "no act method"),
        ("rival", "rival_bots:Fragile", "rival_bots.py, line 19"),
        ("scripted-v1", "rival_bots:First", "disagree on the agent 'scripted-v1'"),
    ],
)
def test_a_faulty_entry_point_is_named(distribution, name, target, message):
    distribution(f"{name} = {target}")
    with pytest.raises(tkenv.AgentError, match=message):
        tkagents.load(name)


@pytest.mark.parametrize("alias", ["scripted", "trained", "search", "attacker", "defender"])
def test_an_alias_is_the_agent_of_its_versioned_name(alias):
    name = tkagents.versioned_name(alias)
    assert name.startswith(f"{alias}-v") and tkagents.versioned_name(name) == name
    entries = entry_points(group="tkenv.agents")
    assert entries[alias].load() is entries[name].load()
    assert (name in tkagents.HELD_OUT) == (alias in ("attacker", "defender"))
