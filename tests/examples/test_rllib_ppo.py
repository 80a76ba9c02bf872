"""RLlib changes its process's logging and PyTorch settings, so the example runs in another, with this file as probe."""

import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

import tkenv

EXAMPLE = Path(__file__).parents[2] / "examples" / "rllib_ppo.py"


@pytest.mark.slow
def test_the_example_trains_each_faction_on_a_private_ray_and_leaves_the_home_folder_alone(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))  # the compiled rules stay in reach
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": cache}
    command = [sys.executable, __file__, "--steps", "1", "--games", "2"]
    done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr  # an illegal action, or a masked slot, would raise

    assert re.findall(r"(\w+) won \d of 2 games against random", done.stdout) == ["axis_0", "western_0"]
    seen = json.loads(done.stdout.splitlines()[-1])
    assert seen["changed"] == {"axis_0": True, "western_0": True}
    assert seen["finished"] > 4  # the evaluation's are four
    assert seen["ray_started_by"] == ["local_ray"]
    assert list(home.iterdir()) == []


def probe():
    """Run the example's command, and print what happened inside it."""
    import ray
    import torch

    example = runpy.run_path(str(EXAMPLE))["main"].__globals__
    seen, fresh = {"changed": {}, "finished": 0, "ray_started_by": []}, []
    init, step, setup, play = ray.init, tkenv.Game.step, example["Scorer"].setup, example["play"]

    def guarded_init(*args, **options):
        seen["ray_started_by"].append(caller := sys._getframe(1).f_code.co_name)
        assert caller == "local_ray"
        return init(*args, **options)

    def counted_step(game, action):
        step(game, action)
        seen["finished"] += game.is_over

    def recorded_setup(module):
        setup(module)
        fresh.append(module.row.weight.detach().clone())

    def compared_play(module, agent, *args):
        weights = module.row.weight
        seen["changed"][agent] = bool(weights.isfinite().all()) and not any(torch.equal(weights, w) for w in fresh)
        return play(module, agent, *args)

    example["Scorer"].setup, example["play"] = recorded_setup, compared_play
    with mock.patch.object(ray, "init", guarded_init), mock.patch.object(tkenv.Game, "step", counted_step):
        example["main"]()
    print(json.dumps(seen))


if __name__ == "__main__":
    probe()
