"""`make play` installs a part of the dependencies, which must be enough to play."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from tkapp.cli import NOT_FOR_PLAYING

ROOT = Path(__file__).parents[2]
WITHOUT = f"import sys; sys.modules.update(dict.fromkeys({sorted(NOT_FOR_PLAYING)}))\n"
PLAY = """
import pathlib, tkagents, tkapp.cli, tkapp.server.launch, tkenv
for scenario in ("case-white", "munich-little-entente"):
    game = tkenv.Game(scenario, seed=0)
    game.step(tkagents.load("trained").act(game.view()))
    game.view().sample_game(0)
tkagents.load("search")
tkenv.warm_up()
tkapp.server.launch.Editor("case-white", None, pathlib.Path("saves")).state()
"""


def test_every_dependency_is_installed_for_playing_or_known_to_be_left_out():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    installed = re.findall(r"^\w[\w-]*", (ROOT / "requirements-play.txt").read_text(), re.MULTILINE)
    left_out = {packages_distributions()[module][0].replace("_", "-").lower() for module in NOT_FOR_PLAYING}
    assert {re.match(r"[\w-]+", each)[0] for each in needed} - set(installed) == left_out


def test_playing_needs_nothing_that_is_left_out(tmp_path):
    done = subprocess.run([sys.executable, "-c", WITHOUT + PLAY], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_training_says_what_to_install(tmp_path):
    command = [sys.executable, "-c", WITHOUT + "from tkapp.cli import main; main()", "train", "case-white"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "run `make install`" in done.stderr) == (2, True), done.stderr
