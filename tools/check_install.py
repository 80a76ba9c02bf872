"""Installs tkenv outside the checkout, and trains, rates and plays with it: python -m tools.check_install

The installation is read-only, and the commands run in a folder that holds a user's own `agents.py`. With
`--own-network` it also trains a user's network on two Ray workers, kills and resumes that run, and plays the result.
"""

import argparse
import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import venv
from contextlib import suppress
from pathlib import Path

import httpx
import numpy as np
import psutil

from tktraining.arena import Tournament
from tktraining.evaluate.intervals import paired_score

ROOT = Path(__file__).parents[1]
SCENARIO = "case-white"
CONFIG = f'scenario = "{SCENARIO}"\nrollout = {{ games = 8, decisions = 1024 }}\nevaluation.final_games = 1\n'
BOT = "class First:\n    def act(self, view):\n        return view.legal_actions()[0]\n"
WHERE = "import sys, tkenv; assert not {'torch', 'ray'} & sys.modules.keys(); print(tkenv.__file__)"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def _run(folder: Path, *command: object) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def install(home: Path, from_git: bool, fresh: bool) -> Path:
    """Makes the environment, and gives the folder of its programs."""
    venv.create(home)
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    package, pip = f"git+{ROOT.as_uri()}", (sys.executable, "-m", "pip")
    if not from_git:
        _run(home, *pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", home, ROOT)
        package = str(next(home.glob("*.whl")))
    _run(home, *pip, "--python", home, "install", package, *["--no-deps"] * (not fresh))
    if not fresh:
        Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")
    return Path(paths["scripts"])


def use(programs: Path, folder: Path) -> None:
    if programs.parent not in Path(_run(folder, programs / "python", "-c", WHERE).strip()).parents:
        sys.exit("tkenv was imported from somewhere else")
    (folder / "agents.py").write_text(BOT, encoding="utf-8")
    (folder / "quick.toml").write_text(CONFIG, encoding="utf-8")
    tk = programs / "tk"
    print(_run(folder, tk, "train", "quick.toml", "--decisions", 2048, "--workers", 1, "--out", "run"))
    print(_run(folder, tk, "arena", SCENARIO, "run", "trained", "agents.py:First", "--games", 2, "--out", "results"))
    _serve(tk, folder, "agents.py:First")


def use_own_network(programs: Path, folder: Path) -> None:
    shutil.copy(ROOT / "examples" / "hex_convolution.py", folder / "net.py")
    tk, bot = programs / "tk", "own+net.py:HexConvolution"
    train = [str(tk), "train", SCENARIO, "--set=model=net.py:HexConvolution", "--set=teacher.weight=1", "--out=own"]
    train += ["--decisions=250000", "--workers=2", "--set=checkpoint_seconds=5", "--set=evaluation.final_games=1"]
    with subprocess.Popen(train, cwd=folder, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as run:
        print(next(line for line in run.stderr or () if re.search(r"saved at [1-9]", line)), "Killed there.")
        for process in (*psutil.Process(run.pid).children(recursive=True), run):
            with suppress(psutil.NoSuchProcess):
                process.kill()
    print(_run(folder, *train, "--resume"))
    _run(folder, tk, "arena", SCENARIO, bot, "greedy", "--games", 400, "--pairs-only", "--out", "own-results")
    points = np.array([game.points for game in Tournament.load(folder / "own-results").games])
    print(f"It scores {(score := paired_score(points[::2], 1 - points[1::2]))} against greedy, in {len(points)} games.")
    if score.low <= 0.5:
        sys.exit("the user's network does not beat greedy")
    _serve(tk, folder, bot)


def _serve(tk: Path, folder: Path, bot: str) -> None:
    command = [str(tk), "play", "--vs", bot, "--no-browser", "--port", "0", "--saves", "saves"]
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stdout or () if (found := re.search(r"http://[\d.:]+", line)))
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
                _play(client)
        finally:
            server.kill()


def _play(client: httpx.Client) -> None:
    client.get("/").raise_for_status()
    own = client.get("/api/catalogue").raise_for_status().json()["default_agent"]
    wish = {"scenario": SCENARIO, "seats": {"axis": "human", "western": own}, "seed": 0}
    url = f"/api/games/{client.post('/api/games', json=wish).raise_for_status().json()['id']}"
    while not (now := client.get(url).raise_for_status().json())["scenery"]["status"]["result"]:
        if now["problem"]:
            sys.exit(now["problem"])
        if not now["thinking"]:
            client.post(f"{url}/finish", json={"version": now["version"]}).raise_for_status()
    print("A game was played to its end:", now["scenery"]["status"]["result"])


def _stamps(home: Path) -> dict[Path, int]:
    return {path: path.lstat().st_mtime_ns for path in home.rglob("*")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--git", action="store_true", help="install the last commit from its URL, instead of a wheel")
    parser.add_argument("--fresh", action="store_true", help="download the dependencies, instead of borrowing ours")
    parser.add_argument("--own-network", action="store_true", help="also train a network of a user's, for minutes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        programs = install(Path(home).resolve(), options.git, options.fresh)
        for path in (before := _stamps(Path(home))):
            if not path.is_symlink():
                path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
        use(programs, Path(folder))
        if options.own_network:
            use_own_network(programs, Path(folder))
        if changed := _stamps(Path(home)).items() ^ before.items():  # an administrator may write in spite of the modes
            sys.exit(f"the installation was written to: {min(changed)[0]}")


if __name__ == "__main__":
    main()
