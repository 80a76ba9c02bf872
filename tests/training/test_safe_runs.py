"""A run survives stops, rivals for its folder, a full disk and damage."""

import errno
import os
import signal
from pathlib import Path

import numpy as np
import pytest

from tkagents.checkpoint import Checkpoint
from tkenv import TkError
from tktraining import arena, runs
from tktraining.trainer import Watcher, train

STEP = 768
SMALL = {
    "workers": 0,
    "decisions": 4 * STEP,
    "checkpoint_seconds": 0,
    "rollout": {"decisions": STEP, "games": 4},
    "evaluation": {"times": 0, "final_opponents": []},
}


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def at(decisions, action, event="updated"):
    watcher = Watcher()
    setattr(watcher, event, lambda progress, *_: progress.decisions == decisions and action())
    return watcher


def fill_disk(patch):
    def refuse(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    patch.setattr(os, "fsync", refuse)


def assert_same_run(one, other):
    first, second = (runs.load(Path(each)) for each in (one, other))
    np.testing.assert_equal(first.network.arrays, second.network.arrays)
    np.testing.assert_equal(dict(first.extras), dict(second.extras))
    assert first.notes["progress"]["games"] == second.notes["progress"]["games"]


@pytest.mark.parametrize(
    ("scenario", "settings"),
    [
        ("skirmish-small", {"rollout": SMALL["rollout"] | {"games_per_map": 4}}),
        ("case-white", {"faction": "axis", "opponents": ["random", "scripted"]}),
        (
            "case-white",
            {
                "opponents": ["random"],
                "league": {"rival_share": 0.4, "exploiter_share": 0.2, "trials": 2, "trial_pairs": 4},
                "rollout": SMALL["rollout"] | {"restart_share": 0.5},
            },
        ),
        ("campaign-1941", {"rollout": SMALL["rollout"] | {"stagger": False}, "reward": {"radius": 2}}),
        ("munich-little-entente", {}),
    ],
    ids=["family", "opponents", "league", "campaign", "munich"],
)
@pytest.mark.slow
def test_a_resumed_run_equals_an_uninterrupted_one(scenario, settings):
    train(scenario, "whole", **SMALL | settings)
    ctrl_c = at(STEP, lambda: signal.raise_signal(signal.SIGINT))
    assert train(scenario, "parts", watcher=ctrl_c, **SMALL | settings).interrupted
    train(scenario, "parts", resume=True)
    assert_same_run("whole", "parts")


def test_a_full_disk_leaves_the_last_checkpoint_from_which_the_run_goes_on_exactly(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"No space.*parts"):
        train("case-white", "parts", watcher=at(2 * STEP, lambda: fill_disk(patch), "saved"), **SMALL)
    assert Checkpoint.load("parts").notes["progress"]["decisions"] == 2 * STEP
    assert not list(Path("parts").glob("*.tmp"))
    train("case-white", "parts", resume=True)
    train("case-white", "whole", **SMALL)
    assert_same_run("whole", "parts")


def test_a_full_disk_leaves_a_tournament_that_resumes(monkeypatch):
    def play(out, **options):
        return arena.play("case-white", ["greedy", "random"], 8, out=out, workers=0, **options)

    with monkeypatch.context() as patch, pytest.raises((TkError, OSError), match="No space"):
        play("parts", on_game=lambda *_: fill_disk(patch))
    assert play("parts", resume=True).games == play("whole").games


def test_two_commands_cannot_write_one_run():
    refusals = []

    def intrude():
        for resume in (True, False):
            with pytest.raises(TkError) as caught:
                train("case-white", "run", resume, **SMALL)
            refusals.append(str(caught.value))

    assert train("case-white", "run", watcher=at(STEP, intrude), **SMALL).progress.decisions == 4 * STEP
    assert "another command is writing" in refusals[0] and "already holds a run" in refusals[1]


def test_a_damaged_run_is_named_and_left_as_it_is():
    train("case-white", "run", **SMALL | {"decisions": STEP})
    sound = (file := Path("run", runs.TRAINER_FILE)).read_bytes()
    for damaged, cause in [
        (sound[: len(sound) // 2], "cannot read the checkpoint"),
        (sound[:-9] + bytes([sound[-9] ^ 1]) + sound[-8:], "checksum"),
        (Path("run/policy.safetensors").read_bytes(), "without its training state"),
        (sound.replace(b'format_version\\": 2', b'format_version\\": 3', 1), "upgrade tkenv"),
    ]:
        file.write_bytes(damaged)
        with pytest.raises(TkError, match=cause):
            train("case-white", "run", resume=True, decisions=2 * STEP)
        assert file.read_bytes() == damaged
