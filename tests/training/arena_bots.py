"""Agents for the arena's tests. Most play as `greedy` does, until they misbehave as the Axis."""

import ctypes
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from tkagents.scripted import GreedyAgent

FATAL_DECISION = 5


def hang_in_c():
    """Deaf to signals, and holding the interpreter's lock."""
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    ctypes.PyDLL(None).sleep(600)


def hang_in_python():
    while True:
        try:  # noqa: SIM105
            time.sleep(600)
        except BaseException:
            pass


MISDEEDS = {
    "raise": lambda: 1 / 0,
    "exit": lambda: sys.exit(3),
    "hard exit": lambda: os._exit(7),
    "segfault": lambda: ctypes.string_at(0),
    "interrupt": lambda: os.kill(os.getpid(), signal.SIGINT) or time.sleep(600),
    "hang": hang_in_python,
    "hang in C": hang_in_c,
    "illegal": lambda: 4095,
    "negative": lambda: -1,
    "huge": lambda: 10**5000,
    "none": lambda: None,
    "float": lambda: 1.0,
    "text": lambda: "attack",
}


class Plain:
    def act(self, view):
        return GreedyAgent().act(view)


class Batched(Plain):
    def act_batch(self, games, which):
        return GreedyAgent().act_batch(games, which)


class Faulty(Plain):
    def __init__(self, misdeed, method="act"):
        self.misdeed, self.method = misdeed, method

    def reset(self, faction, seed):
        self.decisions = 0
        if (faction, self.method) == ("axis", "reset"):
            MISDEEDS[self.misdeed]()

    def act(self, view):
        self.decisions += 1
        if (view.faction, self.method, self.decisions) == ("axis", "act", FATAL_DECISION):
            return MISDEEDS[self.misdeed]()
        return super().act(view)


class FaultyBatch(Batched):
    """Misbehaves as the Axis in one game only: the one whose label it is given."""

    def __init__(self, misdeed, label):
        self.misdeed, self.label = misdeed, label

    def act_batch(self, games, which):
        chosen = super().act_batch(games, which).tolist()
        for row, slot in enumerate(which):
            if games.seeds[slot] == self.label and games.to_move[slot] == 0:
                chosen[row] = MISDEEDS[self.misdeed]()
        return chosen


class Slow(Plain):
    def __init__(self, seconds):
        self.seconds = seconds

    def act(self, view):
        time.sleep(self.seconds * (view.faction == "axis"))
        return super().act(view)


class Erratic:
    """Draws on global generators and on the order of a set, and prints."""

    def act(self, view):
        print("thinking")
        os.write(1, b"{not json\n")
        legal = [int(action) for action in {str(action) for action in view.legal_actions()}]
        return legal[(random.randrange(99) + np.random.randint(99)) % len(legal)]


class Stalling(Erratic):
    """When it is told to, starts a process, notes its own number, that one's and its worker's, and hangs."""

    def reset(self, faction, seed):
        folder = Path(os.environ["ARENA_TEST_FOLDER"])
        try:
            (folder / f"stall-{seed}").unlink()
        except FileNotFoundError:
            return
        worker = Path(f"/proc/{os.getppid()}/stat").read_text().rpartition(")")[2].split()[1]
        (folder / "draft").write_text(f"{worker} {os.getpid()} {subprocess.Popen(['sleep', '600']).pid}")
        (folder / "draft").rename(folder / "stalled")
        hang_in_c()
