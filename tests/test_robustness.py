"""A little of what `tools.fuzz` and `tools.kills` do at length."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import tkenv
from tkagents.network import Layout, Network
from tkagents.neural import NeuralAgent
from tools import kills
from tools.fuzz.subjects import SUBJECTS

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
@pytest.mark.parametrize("game", SUBJECTS)
def test_fuzzed_input_is_refused_or_played(game):
    command = [sys.executable, "-m", "tools.fuzz", game, "--inputs", "240"]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert len(re.findall(r"[1-9]\d* refused, [1-9]\d* accepted, 0 faults", done.stdout)) == 6


@pytest.mark.parametrize(
    "trial",
    [
        pytest.param(kills.kill_training, marks=pytest.mark.slow),
        pytest.param(kills.kill_tournaments, marks=pytest.mark.slow),
        pytest.param(kills.kill_servers, marks=pytest.mark.slow),
        pytest.param(kills.kill_editors, marks=pytest.mark.slow),
        pytest.param(kills.kill_balance_tests, marks=pytest.mark.slow),
    ],
)
def test_a_kill_loses_nothing_that_was_reported_saved(trial, tmp_path):
    trial(tmp_path, 1, Random(0))  # raises if it does


def test_two_processes_can_compile_the_same_kernels_at_once(tmp_path):
    code = (
        "import numpy as np; from tkagents import kernels;"
        "print(kernels.find_rows(np.array([4, 7, 9]), np.array([0, 3]), np.array([7])))"
    )
    command, fresh = [sys.executable, "-c", code], os.environ | {"TKENV_CACHE": str(tmp_path)}
    both = [subprocess.Popen(command, env=fresh, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [each.communicate()[0] for each in both] == ["[1]\n"] * 2
    assert any(each.is_file() for each in tmp_path.rglob("*"))
    assert subprocess.check_output(command, env=fresh, text=True) == "[1]\n"


@pytest.mark.parametrize("scenario", ["campaign-1941", "munich-little-entente", "use-main-event", "tsc-europe-at-war"])
def test_no_choice_leads_back_to_itself(scenario):
    """A network that plays its best action would make that choice for ever. Untrained ones have the oddest tastes."""
    for seed in range(6):
        games = tkenv.VectorGame(scenario, 1, seed=seed, autoreset=False)
        network = Network.fresh(Layout.of(games, games.factions), 32, 8, seed)
        for _ in range(3):
            phase = games.progress().phase[0]
            result = games.play(NeuralAgent(replace(network, untrained=())), 4000)
            assert result.terminated[0] or games.progress().phase[0] > phase, games.view(0).prompt
