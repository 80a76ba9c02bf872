"""Kills each command that stores something at random, and checks what is left: python -m tools.kills --kills 50

Nothing that was reported saved may be lost. Whatever resumes must end just as if it had not been stopped.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from typing import IO, Any

import httpx
import numpy as np

from tkagents.checkpoint import Checkpoint
from tkapp.server.store import Folder
from tkenv.catalogue.scenarios import load_ruleset
from tktraining import arena, runs
from tktraining.arena.storage import JOURNAL_FILE
from tktraining.balance import measure, report
from tktraining.trainer import train

TK = "from tkapp.cli import main; main()"
ROLLOUT, SCENARIO = 2048, "case-white"
CONFIG = f"""
scenario = "{SCENARIO}"
workers = 0
checkpoint_seconds = 0
rollout = {{ games = 8, decisions = {ROLLOUT} }}
evaluation = {{ times = 0, final_games = 1, final_opponents = ["random"] }}
"""
JOURNALLED = """
import sys, pathlib
from tktraining import arena, balance
out, games = pathlib.Path(sys.argv[1]), int(sys.argv[2])
size = lambda: sum(each.stat().st_size for each in out.glob("*.jsonl"))
before = size()  # games from before the last kill are reported first, and are no cue for the next
report = lambda done, total: size() > before and print(done, "games are done", flush=True)
options = dict(out=out, resume=len(sys.argv) > 3, workers=0, on_game=report)
"""
TOURNAMENT = JOURNALLED + f"arena.play({SCENARIO!r}, ['greedy', 'random'], games, **options)"
BALANCE = JOURNALLED + f"balance.measure([{SCENARIO!r}] * 2, 'greedy', games, **options)"


class LossError(Exception):
    """Something that was reported saved is gone."""


@contextmanager
def _doomed(code: str, *arguments: object) -> Iterator[tuple[IO[str], Callable[[float], None]]]:
    """A process's output, and a way to kill it after so many seconds."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        assert process.stdout is not None
        try:
            yield process.stdout, lambda seconds: threading.Timer(seconds, process.kill).start()
        finally:
            process.kill()
    if process.returncode != (1 if sys.platform == "win32" else -9):
        raise LossError(f"it ended by itself, with status {process.returncode}: {command[3:]}")


def _last_report(cue: str, pattern: str, delay: float, code: str, *arguments: object) -> int:
    """Kills a command some time after its cue, and gives the last number that it reported, or -1."""
    reported, cued = -1, False
    with _doomed(code, *arguments) as (output, kill_after):
        for line in output:
            if found := re.search(pattern, line):
                reported = int(found[1].replace(",", ""))
            if not cued and (cued := cue in line):
                kill_after(delay)
    return reported


def kill_training(folder: Path, kills: int, rng: Random) -> None:
    (config := folder / "config.toml").write_text(
        f"decisions = {ROLLOUT * (12 * kills + 20)}{CONFIG}", encoding="utf-8"
    )
    out = folder / "run"
    for _ in range(kills):
        resume = ["--resume"] * (out / runs.TRAINER_FILE).exists()
        delay = rng.uniform(0, 0.7) ** 2  # often in the first save
        reported = _last_report(
            "on one process", r"saved at ([\d,]+)", delay, TK, "train", config, "--out", out, *resume
        )
        if reported >= 0 and min(_decisions(Checkpoint.load(out)), _decisions(runs.load(out))) < reported:
            raise LossError(f"the run had reported {reported} decisions saved")
    train(config, out, resume=(out / runs.TRAINER_FILE).exists())
    train(config, folder / "whole")
    np.testing.assert_equal(Checkpoint.load(out).network.arrays, Checkpoint.load(folder / "whole").network.arrays)


def _decisions(checkpoint: Checkpoint) -> int:
    return int(checkpoint.notes["progress"]["decisions"])


def _kill_journal(code: str, out: Path, games: int, rng: Random) -> None:
    resume = ["resume"] * (out / JOURNAL_FILE).exists()
    reported = _last_report("games are done", r"(\d+) games are", rng.uniform(0, 0.4), code, out, games, *resume)
    if (kept := (out / JOURNAL_FILE).read_bytes().rpartition(b"\n")[0].count(b'"seats"')) < reported:
        raise LossError(f"{out.name} had reported {reported} games, and has kept {kept}")


def kill_tournaments(folder: Path, kills: int, rng: Random) -> None:
    out, games = folder / "tournament", 100 * kills + 100
    for _ in range(kills):
        _kill_journal(TOURNAMENT, out, games, rng)
    ends = [
        arena.play(SCENARIO, ["greedy", "random"], games, out=each, resume=each == out, workers=0)
        for each in (out, folder / "whole")
    ]
    if len({tuple((game.seed, game.seats, game.points, game.score) for game in each.games) for each in ends}) > 1:
        raise LossError("the resumed tournament differs from an uninterrupted one")


def kill_balance_tests(folder: Path, kills: int, rng: Random) -> None:
    out, games, both = folder / "balance", 200 * kills + 100, [SCENARIO, SCENARIO]
    for _ in range(kills):
        _kill_journal(BALANCE, out, games, rng)
    ends = [measure(both, "greedy", games, out=each, resume=each == out, workers=0) for each in (out, None)]
    if report.render(ends[0]) != report.render(ends[1]):
        raise LossError("the resumed balance test differs from an uninterrupted one")


@contextmanager
def _served(*arguments: object) -> Iterator[tuple[httpx.Client, Callable[[float], None]]]:
    with _doomed(TK, *arguments, "--no-browser", "--port", 0) as (output, kill_after):
        address = next(found[0] for line in output if (found := re.search(r"http://[\d.:]+", line)))
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
            yield client, kill_after


def kill_editors(folder: Path, kills: int, rng: Random) -> None:
    """It raises par by one again and again, and sometimes saves."""
    (file := folder / "mine.toml").write_text(f'extends = "{SCENARIO}"  # mine\nvictory.par = 0\n', encoding="utf-8")
    shown = saved = 0
    for killed in range(kills + 1):
        with _served("edit", file, "--saves", folder) as (client, kill_after):
            now = client.get("/api/editor").raise_for_status().json()
            on_disk = load_ruleset(file).spec.victory.par
            if now["data"]["victory"]["par"] < shown or on_disk < saved or "# mine" not in now["text"]:
                raise LossError(f"the editor had shown edit {shown}, and saved edit {saved}")
            kill_after(rng.uniform(0, 1.5))
            with suppress(httpx.TransportError):
                while killed < kills:
                    change = {"do": "set", "path": ["victory", "par"], "value": shown + 1}
                    now = client.post("/api/editor/change", json={"version": now["version"], "change": change}).json()
                    shown += 1
                    if rng.random() < 0.5:
                        client.post("/api/editor/save", json={"version": now["version"]}).raise_for_status()
                        saved = shown
    if not saved and kills > 5:
        raise LossError("the editor never saved, so nothing was tested")


def kill_servers(folder: Path, kills: int, rng: Random) -> None:
    """Two people play a long game, by letting the server finish phases."""
    wish = {"scenario": "barbarossa", "seats": {"axis": "human", "soviet": "human"}, "seed": 0}
    game_id, seen = "", dict[str, Any](version=0, beats=[])
    for killed in range(kills + 1):
        with _served("play", "--saves", folder) as (client, kill_after):
            game_id = game_id or client.post("/api/games", json=wish).json()["id"]
            now = client.get(url := f"/api/games/{game_id}").raise_for_status().json()
            if now["version"] < seen["version"] or now["beats"][: len(seen["beats"])] != seen["beats"]:
                raise LossError(f"the server had shown version {seen['version']} of the game")
            kill_after(rng.uniform(0, 0.6))
            with suppress(httpx.TransportError):
                while killed < kills:
                    seen = client.get(url).raise_for_status().json()
                    if not seen["thinking"]:
                        client.post(f"{url}/finish", json={"version": seen["version"]})
        record = (saved := Folder(folder / game_id)).read()
        for position in (record.position, *record.undo):
            saved.load(position)
    if seen["version"] < 2 and kills > 5:
        raise LossError("the game never moved, so nothing was tested")


TRIALS = kill_training, kill_tournaments, kill_servers, kill_editors, kill_balance_tests


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for number, trial in enumerate(TRIALS):
        with tempfile.TemporaryDirectory() as folder:
            trial(Path(folder), kills := len(range(number, options.kills, len(TRIALS))), Random(options.seed))
        print(f"{trial.__name__.removeprefix('kill_')}: {kills} kills, and nothing lost", flush=True)


if __name__ == "__main__":
    main()
