"""Speed against an earlier commit: python -m tools.compare_speed COMMIT [--training]

By default it measures whole games with `trained` in every seat. Each version plays in a process of its own, on one
core, in the fastest way that it has. They take turns of a second, so that a machine whose speed drifts treats them
alike, and each is charged its own CPU time. With `--training`, they take turns at `tk train`, on all the cores.
"""

import argparse
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tktraining.bench.timing import one_core

ROOT = Path(__file__).parents[1]
# It must run on both versions. For each line that it reads it plays a second, and prints its totals.
PLAYER = """
import sys, time, numpy as np, tkagents, tkenv
from tkenv.agents import act_in

def play(count, seed):
    games, live = tkenv.VectorGame(sys.argv[1], count, seed=seed, autoreset=False), np.arange(count)
    while len(live):
        if hasattr(games, "play"):
            result = games.play(bot, 2000, live[:16])
            yield int(result.decisions.sum())
        else:
            games.step(act_in(bot, games, live), live)
            yield len(live)
        live = np.flatnonzero(games.to_move >= 0)

bot = tkagents.load("trained-v1")
sum(play(2, 10**6))
playing, decisions, seconds, more = play(int(sys.argv[2]), 0), 0, 0.0, 1
print("ready", flush=True)
for _ in sys.stdin:
    start = time.process_time()
    while time.process_time() - start < 1 and (more := next(playing, 0)):
        decisions += more
    seconds += time.process_time() - start
    print(decisions, seconds, more, flush=True)
"""


TRAINER = """
import sys, tempfile
from tkagents.checkpoint import Checkpoint
from tktraining.trainer import train

with tempfile.TemporaryDirectory() as folder:
    train(sys.argv[1], folder, minutes=0.4, evaluation={"times": 0, "opponents": [], "final_opponents": []})
    progress = Checkpoint.load(folder).notes["progress"]
print(progress["decisions"] / progress["seconds"])
"""
REPEATS = 3


def _start(tree: Path, *program: str) -> "subprocess.Popen[str]":
    path = os.pathsep.join(str(tree / folder) for folder in ("", "agents", "training", "app"))
    command, environment, pipe = [sys.executable, "-c", *program], os.environ | {"PYTHONPATH": path}, subprocess.PIPE
    return subprocess.Popen(command, cwd=tree, env=environment, stdin=pipe, stdout=pipe, text=True)


def _turn(player: "subprocess.Popen[str]") -> tuple[float, ...]:
    assert player.stdin and player.stdout
    print(file=player.stdin, flush=True)
    return tuple(map(float, player.stdout.readline().split()))


def compare_play(trees: dict[str, Path], scenario: str, games: int) -> None:
    with one_core(), ExitStack() as stack:
        players = {
            name: stack.enter_context(_start(tree, PLAYER, scenario, str(games))) for name, tree in trees.items()
        }
        for player in players.values():
            assert player.stdout and player.stdout.readline() == "ready\n"
        totals = {name: _turn(player) for name, player in players.items()}
        while going := [name for name in players if totals[name][2]]:
            behind = min(going, key=lambda name: totals[name][0])  # so that both end at about the same time
            totals[behind] = _turn(players[behind])
    for name, (decisions, seconds, _) in totals.items():
        print(f"{name}: {games / seconds:.2f} games and {decisions / seconds:,.0f} decisions a second")
    (old_decisions, old, _), (new_decisions, new, _) = totals.values()
    print(f"{old / new:.2f} times the games, and {new_decisions / new * old / old_decisions:.2f} times the decisions")


def compare_training(trees: dict[str, Path], scenario: str) -> None:
    for _ in range(REPEATS):
        old, new = (float(_start(tree, TRAINER, scenario).communicate()[0].split()[-1]) for tree in trees.values())
        print(f"{new:,.0f} decisions a second against {old:,.0f}: {new / old:.2f} times", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--scenario", default="campaign-1939")
    parser.add_argument("--games", type=int, default=128)
    parser.add_argument("--training", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as earlier:
        archive = subprocess.check_output(["git", "archive", options.commit], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(earlier, filter="data")
        trees = {options.commit: Path(earlier), "this tree": ROOT}
        if options.training:
            compare_training(trees, options.scenario)
        else:
            compare_play(trees, options.scenario, options.games)


if __name__ == "__main__":
    main()
