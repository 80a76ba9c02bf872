"""`warm_up` finds every kernel that Python calls, and helper processes compile them without getting in the way."""

import os
import signal
import subprocess
import sys
import time
from importlib import import_module

import psutil
import pytest

from tkenv.catalogue.games import GAMES
from tkenv.catalogue.warming import kernels_of
from tkenv.jit.entries import entries_in, modules_in

SESSION = """
import sys, tempfile
from pathlib import Path
import tkenv
from tkenv.jit.kernels import KERNELS
from tkenv.catalogue.warming import kernels_of

game_name, scenario = sys.argv[1:]
prepared = {each for kernel in kernels_of({game_name}) for each in (kernel, *kernel.called_by_address())}
assert not any(kernel.overloads for kernel in KERNELS.values())

import tkagents
from numba.core import event
from tkapp.server.replay import Replay
from tkenv.ui import Selection, presenter_for

with event.install_recorder("numba:compile") as compiles, tempfile.TemporaryDirectory() as folder:
    game, bots = tkenv.Game(scenario, 1), [tkagents.load(name) for name in ("trained", "scripted", "greedy", "random")]
    presenter = presenter_for(game)
    for number in range(1500):
        if game.is_over:
            break
        view = game.view()
        if number % 100 == 0:
            presenter.controls(view, presenter.hint(view, tkenv.View.legal_actions)[1], True)
            presenter.scenery(view), view.sample_game()
            [view.describe(action) for action in game.legal_actions()[:5]]
        game.step(bots[number % 4].act(view))
    game.save(Path(folder, "game.tkgame"))
    Replay(tkenv.Game.load(Path(folder, "game.tkgame")), None, 1), game.to_svg()
    games = tkenv.VectorGame(scenario, 2, seed=0)
    games.step([games.view(slot).legal_actions()[0] for slot in range(2)]), games.observe(True), games.progress()
    for bot in bots:
        games.play(bot, decisions=50)
    env = tkenv.aec_env(scenario)
    env.reset(seed=0), env.last()
used = {kernel for kernel in KERNELS.values() if kernel.overloads}
assert len(used) > 20 and used <= prepared, used - prepared
others = {each.data["dispatcher"] for _, each in compiles.buffer} - prepared
assert not [each for each in others if each.__module__.startswith("tk") and "core" not in each.__module__], others
"""

TOY = "from tkenv.jit.kernels import kernel, large_kernel\n" + "".join(
    f"@kernel\ndef part{n}() -> int:\n    return {n}\n" for n in range(6)
)
TOY += """
@large_kernel
def total() -> int:
    return part0() + part1() + part2() + part3() + part4() + part5()
@kernel
def twice() -> int:
    return repeat(2)
@large_kernel
def repeat(times: int) -> int:
    return total() + again(times - 1)
@kernel
def again(times: int) -> int:
    return repeat(times) if times else 0
"""
SCRIPT = """
import subprocess
from tkenv.jit import filling
filling.PACKAGES, filling.WORK_FOR_A_HELPER, filling.usable_cpus = ("toy",), 1, lambda: 2
class Popen(subprocess.Popen):
    def __init__(self, *args):
        super().__init__(*args)
        print("helper", self.pid, flush=True)
subprocess.Popen = Popen
import toy
from numba.core import event
with event.install_recorder("numba:compile") as compiles:
    print("result", toy.twice(), "compiled" if compiles.buffer else "loaded")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "case",
    [
        ("totaler-krieg", "campaign-1939"),
        ("munich-war", "munich-little-entente"),
        ("unconditional-surrender", "use-main-event"),
        ("supreme-commander", "tsc-europe-at-war"),
    ],
)
def test_a_session_calls_only_kernels_that_warm_up_prepares(case):
    done = subprocess.run([sys.executable, "-c", SESSION, *case], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_no_module_names_a_kernel_that_warm_up_leaves_out():
    code = "from tkenv.catalogue.warming import *\nfor k in kernels_of({g.name for g in all_games()}): print(k.symbol)"
    prepared = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    modules = [each for package in ("tkenv", "tkagents", "tkapp") for each in modules_in(package)]
    games = [game.definition for game in GAMES]
    linked = frozenset().union(*(game.linked_kernels for game in games))
    named = [kernel for module in modules for kernel in entries_in(*module, linked)]
    assert {kernel.symbol for kernel in (*named, *(each for game in games for each in game.kernels(True)))} == set(
        prepared
    )


def test_one_game_is_prepared_without_the_other_and_without_features_if_asked():
    def modules(*args):
        return {kernel.__module__ for kernel in kernels_of(*args)}

    munich = modules({"munich-war"})
    assert {"tkagents.scripted.munich_v1", "tkenv.games.munich_war.game", "tkenv.engine.playing"} <= munich
    assert not [name for name in munich if "totaler" in name or "scripted.v1" in name or "surrender" in name]
    assert not [name for name in modules({"totaler-krieg"}) if "munich" in name or "surrender" in name]
    assert not [name for name in modules({"unconditional-surrender"}) if "munich" in name or "totaler" in name]
    assert not [name for name in modules({"supreme-commander"}) if "surrender" in name or "totaler" in name]
    assert not [name for name in modules({"totaler-krieg", "unconditional-surrender"}) if "supreme" in name]
    assert not [name for name in modules({"munich-war"}, False) if "features" in name or "scripted" in name]


def test_a_kernel_that_only_kernels_call_needs_no_machine_code(tmp_path, monkeypatch):
    (tmp_path / "toys").mkdir()
    (tmp_path / "toys" / "__init__.py").write_text("")
    (tmp_path / "toys" / "rules.py").write_text(f"{TOY}TABLE = [part1]\ndef plain():\n    return twice()\n")
    (tmp_path / "toys" / "user.py").write_text("from toys import rules\nclass A:\n    def f(self): rules.part3()\n")
    monkeypatch.syspath_prepend(tmp_path)
    rules = import_module("toys.rules")
    assert [each for module in modules_in("toys") for each in entries_in(*module, frozenset())] == [
        rules.part1,
        rules.twice,
        rules.part3,
    ]


@pytest.fixture
def start(tmp_path):
    """Starts a script without a main guard, which calls a kernel that has not been compiled."""
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "temporary").mkdir()

    def start(in_helpers="pass", cache="cache"):
        (tmp_path / "toy.py").write_text(f"import os, sys, time\nif sys.argv[0] == '-c': {in_helpers}\n{TOY}")
        env = os.environ | {"TKENV_CACHE": str(tmp_path / cache), "TMPDIR": str(tmp_path / "temporary")}
        command, pipe = [sys.executable, "script.py"], subprocess.PIPE
        return subprocess.Popen(command, cwd=tmp_path, env=env, stdout=pipe, stderr=pipe, text=True)

    return start


def test_processes_that_start_together_compile_once_in_one_set_of_helpers(start):
    said = "".join(each.communicate()[0] for each in [start(), start()])
    assert (said.count("helper"), said.count("result 30 loaded")) == (2, 2)


@pytest.mark.slow
def test_helpers_hand_their_work_over_when_the_cache_cannot_be_written(start, tmp_path):
    said, warned = start(cache="script.py/cache").communicate()
    assert "result 30 loaded" in said and warned.count("set TKENV_CACHE") == warned.count("compiling kernels") == 1
    assert not [path for path in (tmp_path / "temporary").iterdir() if path.is_dir()]


@pytest.mark.slow
def test_what_helpers_fail_to_compile_is_compiled_without_them(start):
    assert "result 30 compiled" in start("os._exit(1)").communicate()[0]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_helper_outlives_its_parent(start, tmp_path, how):
    with start("open('busy', 'w'); time.sleep(600)") as parent:
        helpers = [psutil.Process(int(parent.stdout.readline().split()[1])) for _ in range(2)]
        while not (tmp_path / "busy").exists() and parent.poll() is None:
            time.sleep(0.05)
        parent.send_signal(how)
    _, alive = psutil.wait_procs(helpers, timeout=30)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
