"""Measures what each technique is worth: python -m tools.ablate FOLDER [CONFIG...]

Trains the configs of experiments/ablations on three seeds, a run on each core, and prints a table. Every run plays
`scripted-v1`, and the plain run of its seed. Runs and matches that FOLDER already holds are not repeated.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from joblib import cpu_count
from scipy import stats

import tkagents
from tkenv.storage.atomic import write_atomically
from tktraining import runs
from tktraining.config_file import read_settings
from tktraining.seeds import arena_seeds
from tktraining.selfplay.players import play_games
from tktraining.trainer import train

CONFIGS = Path(__file__).parents[1] / "experiments" / "ablations"
PLAIN, SEEDS, PAIRS = "plain", (1, 2, 3), 200
NO_EVALUATION = {"times": 0, "opponents": [], "final_opponents": []}


def _train(folder: Path, name: str, seed: int) -> None:
    run = folder / f"{name}-{seed}"
    if not (done := run.with_suffix(".trained")).exists():
        resume = (run / runs.TRAINER_FILE).exists()
        summary = train(str(CONFIGS / f"{name}.toml"), run, resume=resume, seed=seed, evaluation=NO_EVALUATION)
        write_atomically(done, str(summary.progress.decisions).encode())


def _measure(folder: Path, name: str, seed: int) -> list[float]:
    """The millions of decisions played, and the paired scores against the script and the plain run."""
    run = folder / f"{name}-{seed}"
    if not (done := run.with_suffix(".json")).exists():
        (scenario,) = read_settings(str(CONFIGS / f"{name}.toml"))["scenarios"]
        figures, bot = [int(run.with_suffix(".trained").read_text()) / 1e6], tkagents.load(str(run))
        for other in map(tkagents.load, ["scripted-v1", *([str(folder / f"{PLAIN}-{seed}")] * (name != PLAIN))]):
            first, second = (play_games(scenario, pair, arena_seeds(0, PAIRS)) for pair in ([bot, other], [other, bot]))
            figures.append(50 * float(first.points[:, 0].mean() + second.points[:, 1].mean()))
        write_atomically(done, json.dumps(figures).encode())
    return list(json.loads(done.read_text()))


def over_seeds(values: list[float], sign: str = "") -> str:
    """The mean, with Student's 95% interval."""
    mean, half = np.mean(values), stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{mean:{sign}.0f} ({mean - half:{sign}.0f} to {mean + half:{sign}.0f})"


def main(folder: Path, names: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    names = list(dict.fromkeys([PLAIN, *(names or sorted(path.stem for path in CONFIGS.glob("*.toml")))]))
    jobs = [(folder, name, seed) for name in names for seed in SEEDS]
    with ProcessPoolExecutor(cpu_count(), get_context("spawn")) as pool:
        list(pool.map(_train, *zip(*sorted(jobs, key=lambda job: job[2]), strict=True)))
        measured = list(pool.map(_measure, *zip(*jobs, strict=True)))
    print("| Config | Million decisions | Against `scripted-v1`, by seed | Gain over plain | Against plain |")
    print("|---|---|---|---|---|")
    plain = np.array(measured[: len(SEEDS)])[:, 1]
    for at, name in enumerate(names):
        decisions, scores, *duels = np.array(measured[at * len(SEEDS) :][: len(SEEDS)]).T
        compared = [over_seeds(list(scores - plain), "+"), over_seeds(list(duels[0]))] if duels else ["", ""]
        cells = [f"`{name}`", f"{decisions.mean():.1f}", ", ".join(f"{score:.0f}" for score in scores), *compared]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
