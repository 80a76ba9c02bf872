"""A bot's file and its neighbours are ordinary modules, and no other bot's."""

import copy
import importlib
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import tkagents
import tkenv
from tkagents import bot_files
from tkagents.neighbours import code_of

HELPER = """
from __future__ import annotations
from dataclasses import dataclass
PICK = {}
@dataclass
class Plan:
    depth: int = 1
    def pick(self):
        return PICK
"""
BOT = """
import importlib, multiprocessing, pickle, sys
from importlib import import_module
from pathlib import Path

def late(_=None):
    import helper
    return helper.PICK

def stored():
    return pickle.loads(Path(__file__).with_name("plan.pickle").read_bytes()).pick()

def in_a_package():
    import tactics.attack
    from tactics import attack
    assert tactics.attack is attack
    return attack.pick()

def without_init():
    from loose.part import PICK
    return PICK

def round_trip():
    from helper import Plan
    assert pickle.loads(pickle.dumps(Plan(3))) == Plan(3)
    return pickle.loads(pickle.dumps(Bot())).early

def circular():
    import friend
    assert friend.bot is sys.modules[__name__]
    return late()

def in_a_process(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        return pool.apply_async(late).get(120)

class Bot:
    def __init__(self):
        self.early = stored()
    def ask(self, expression):
        return eval(expression)
    def act(self, view):
        return view.legal_actions()[late()]
"""


def write_bot(folder, pick):
    files = {
        "bot.py": BOT,
        "helper.py": HELPER.format(pick),
        "friend.py": "import bot\n",
        "tactics/__init__.py": "",
        "tactics/attack.py": "def pick():\n    from . import book\n    return book.PICK\n",
        "tactics/book.py": "from helper import PICK\n",
        "loose/part.py": f"PICK = {pick}\n",
        "unrelated.py": "",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "plan.pickle").write_bytes(b"chelper\nPlan\n(tR.")  # as the bot's own training script would store one
    return f"{folder / 'bot.py'}:Bot"


@pytest.fixture(autouse=True)
def _no_other_bots(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    bot_files.close_folders()
    yield
    bot_files.close_folders()


@pytest.fixture
def two(tmp_path):
    return [write_bot(tmp_path / "old", 0), write_bot(tmp_path / "new é.1", -1)]


@pytest.mark.parametrize(
    "expression",
    [
        "late()",
        "self.early",
        "stored()",
        "in_a_package()",
        "without_init()",
        "round_trip()",
        "circular()",
        "importlib.import_module('helper').PICK",
        "import_module('.book', 'tactics').PICK",
        "__import__('helper').PICK",
        "in_a_process('fork')",
        pytest.param("in_a_process('spawn')", marks=pytest.mark.slow),
    ],
)
def test_each_bot_gets_its_own_neighbours(two, expression):
    old, new = map(tkagents.load, two)
    assert [bot.ask(expression) for bot in (new, old, new)] == [-1, 0, -1]


def test_bots_copy_and_pickle_however_often_their_files_are_loaded(two):
    bots = [tkagents.load(name) for name in two * 2]
    for copied in (copy.deepcopy(bots), pickle.loads(pickle.dumps(bots))):
        assert [bot.ask("late()") for bot in copied] == [0, -1, 0, -1]


def test_an_edit_is_seen_by_the_next_load(two, tmp_path):
    for name in two:
        tkagents.load(name).ask("late()")
        Path(name).with_name("helper.py").write_text(HELPER.format(7))
        assert tkagents.load(name).ask("late()") == 7


def test_a_bot_and_the_program_each_keep_their_own_module_of_one_name(two, tmp_path, monkeypatch):
    (tmp_path / "helper.py").write_text("PICK = 5\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert tkagents.load(two[1]).ask("late(), self.early") == (-1, -1)
    assert importlib.import_module("helper").PICK == 5
    del sys.modules["helper"]


@pytest.mark.parametrize("name", ["random.py", "my bot.py", "bot.v2.py", "tkenv.py", "tactics.py", "__init__.py"])
def test_a_file_may_have_any_name_and_hides_no_standard_module(tmp_path, name):
    write_bot(tmp_path / "own", 4)
    code = "import random, tkenv, helper\nclass Odd:\n    act = lambda *_: (random.Random, tkenv.Game, helper.PICK)\n"
    (tmp_path / "own" / name).write_text(code)
    bot = tkagents.load(f"own/{name}:Odd")
    assert pickle.loads(pickle.dumps(bot)).act(None) == (importlib.import_module("random").Random, tkenv.Game, 4)


def test_a_missing_module_is_blamed_on_the_line_that_imports_it(two, tmp_path):
    tkagents.load(two[0])
    Path(two[1]).with_name("bot.py").write_text("\nimport no_such_module\n")
    with pytest.raises(tkenv.AgentError, match=r"no_such_module.*bot\.py, line 2"):
        tkagents.load(two[1])


def test_the_code_of_a_bot_is_all_that_it_can_import_and_no_more(two, tmp_path):
    folder = tmp_path / "old"
    package = ["tactics/__init__.py", "tactics/attack.py", "tactics/book.py"]
    assert list(code_of(folder, [folder / "bot.py"])) == ["bot.py", "friend.py", "helper.py", "loose/part.py", *package]
    (folder / "any.py").write_text("import importlib\nplan = importlib.import_module(input())\n")
    assert "unrelated.py" in code_of(folder, [folder / "any.py"])


def test_loading_a_bot_needs_neither_torch_nor_ray(two):
    code = f"import sys, tkagents, tktraining.arena.exams; tkagents.load({two[0]!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "helper" in loaded
    assert not {"torch", "ray"} & set(loaded)
