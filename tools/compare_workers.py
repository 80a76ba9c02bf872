"""Compares what Ray workers learn with what one process does: python -m tools.compare_workers FOLDER SCENARIO DECISIONS

Trains unaided on three seeds, with `--workers 0` and with `--workers 2`, and prints each run's paired score against
`scripted-v1`. Runs and matches that FOLDER already holds are not repeated.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from joblib import cpu_count

import tkagents
import tkenv
from tkenv.storage.atomic import write_atomically
from tktraining import runs
from tktraining.evaluate.intervals import paired_score
from tktraining.seeds import arena_seeds
from tktraining.selfplay.players import play_games
from tktraining.trainer import train
from tools.ablate import NO_EVALUATION, SEEDS, over_seeds


def _folder(options: argparse.Namespace, workers: int, seed: int) -> Path:
    return Path(options.folder, f"{Path(options.scenario).stem}-{options.decisions}-workers-{workers}-seed-{seed}")


def _train(options: argparse.Namespace, workers: int, seed: int) -> None:
    if not ((run := _folder(options, workers, seed)) / runs.EVALUATION_FILE).exists():
        settings = {"decisions": options.decisions, "workers": workers, "seed": seed, "teacher": {"agent": "none"}}
        train(options.scenario, run, (run / runs.TRAINER_FILE).exists(), evaluation=NO_EVALUATION, **settings)


def _measure(options: argparse.Namespace, workers: int, seed: int) -> list[list[float]]:
    """The run's points and margins: as the first faction, and then as all the others on the same dice."""
    run = _folder(options, workers, seed)
    if not (done := run / f"against-script-{options.pairs}.json").exists():
        bot, script = tkagents.load(str(run)), tkagents.load("scripted-v1")
        others, seeds = len(tkenv.scenario_info(options.scenario).factions) - 1, arena_seeds(seed, options.pairs)
        first = play_games(options.scenario, [bot, *[script] * others], seeds)
        second = play_games(options.scenario, [script, *[bot] * others], seeds)
        columns = first.points[:, 0], 1 - second.points[:, 0], first.scores, -second.scores
        write_atomically(done, json.dumps([column.tolist() for column in columns]).encode())
    return list(json.loads(done.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("scenario")
    parser.add_argument("decisions", type=int)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--pairs", type=int, default=200, help="of games, for each run")
    options = parser.parse_args()
    if not 1 <= options.workers <= cpu_count():
        parser.error(f"--workers must be from 1 to {cpu_count()}")
    with ProcessPoolExecutor(cpu_count(), get_context("spawn")) as pool:
        list(pool.map(partial(_train, options, 0), SEEDS))
        for seed in SEEDS:
            _train(options, options.workers, seed)
        played = {n: np.array(list(pool.map(partial(_measure, options, n), SEEDS))) for n in (0, options.workers)}

    print("| Workers | Seed | Games | Paired score against `scripted-v1` (95%) | Mean margin |\n|---|---|---|---|---|")
    for workers, results in played.items():
        by_seed = dict(zip(map(str, SEEDS), results, strict=True)) | {"all": np.hstack(list(results))}
        for name, (first, second, *margins) in by_seed.items():
            score = paired_score(first, second)
            print(f"| {workers} | {name} | {2 * len(first)} | {score} | {np.mean(margins):+.2f} |")
    gains = 100 * (played[options.workers] - played[0])[:, :2].mean(axis=(1, 2))
    print(f"\nThe gain of {options.workers} workers in points, with 95% over the seeds: {over_seeds(list(gains), '+')}")


if __name__ == "__main__":
    main()
