"""The speed of training beside MaskablePPO's, what each has learned in that time, and where its workers' time goes."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from joblib import cpu_count
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator  # type: ignore[import-untyped]

import tkagents
import tkenv
from tktraining import runs, trainer
from tktraining.bench import peers
from tktraining.bench.memory import sampled_memory
from tktraining.bench.timing import Json, ratio, summary
from tktraining.config import make_config
from tktraining.evaluate.intervals import win_rate
from tktraining.learn.ppo import message_size
from tktraining.seeds import arena_seeds
from tktraining.selfplay.players import play_games

OPPONENTS, GAMES = ("random", "scripted"), 32
NO_EVALUATION = {"times": 0, "opponents": [], "final_opponents": []}


def _results(scenario: str, agent: Any) -> Json:
    """As the first faction, on seeds that neither learner has trained on."""
    others, results = len(tkenv.scenario_info(scenario).factions) - 1, {}
    for name in OPPONENTS:
        played = play_games(scenario, [agent, *[tkagents.load(name)] * others], arena_seeds(0, GAMES))
        results[name] = asdict(win_rate(played.points[:, 0])) | {"mean_margin": float(played.scores.mean())}
    return results


def costs_of(folder: Path) -> Json:
    """From a run's log: the seconds of a second that its average worker gave to each thing, and what it exchanged.

    The first update is left out, since it loads kernels and connects the workers.
    """
    log, saved = EventAccumulator(str(folder), {"scalars": 0}).Reload(), runs.load(folder)
    speeds = log.Scalars("speed/decisions_per_second")
    timed = slice(len(speeds) > 1, None)
    played = np.diff([0, *(each.step for each in speeds)])[timed]
    seconds = played / [each.value for each in speeds[timed]]
    shares = {
        part: float(np.average([each.value for each in log.Scalars(f"speed/{part}")[timed]], weights=seconds))
        for part in ("playing", "learning", "all_reducing")
    }
    return {
        "decisions_per_second": float(played.sum() / seconds.sum()),
        "shares": shares | {"waiting": 1 - sum(shares.values())},
        "decisions_per_step": saved.notes["progress"]["decisions"] / saved.notes["adam_steps"]["value.head"],
        "bytes_per_step": message_size(saved.network) * np.float32().itemsize,
    }


def measure_training(scenario: str, seconds: float, repeats: int) -> Json:
    """Each repeat trains both from nothing, on a new seed and on all the CPUs."""
    ours: list[float] = []
    theirs: list[float] = []
    played, games, memory, maskable = [], [], 0, None
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(repeats):
            options: Json = {"minutes": seconds / 60, "seed": seed, "evaluation": NO_EVALUATION}
            options["teacher"] = {"agent": "none"}  # the peer has none
            with sampled_memory() as samples:
                run = trainer.train(scenario, Path(folder, str(seed)), **options)
            memory = memory or max(samples)  # later this process holds the peer's too
            config, progress = make_config({"scenarios": [scenario]}, options), run.progress
            played.append(progress.decisions / progress.seconds)
            games.append(progress.games / progress.seconds)
            ours.append(played[-1] * config.rollout.keep)
            if peers.has("sb3_contrib"):
                torch.set_num_threads(cpu_count())
                maskable = peers.Maskable(scenario, seed)
                theirs.append(maskable.learn(seconds))
        agent, costs = tkagents.load(run.folder), costs_of(run.folder)
    info = tkenv.scenario_info(scenario)
    return {
        "scenario": scenario,
        "seconds": seconds,
        "cpus": cpu_count(),
        "decisions_per_second": summary(played),
        "turns_per_second": summary(games)["median"] * info.turns * len(info.factions),
        "games_per_second": summary(games)["median"],
        "learned_per_second": summary(ours),
        "bytes": memory,
        "results": _results(scenario, agent),
        "maskable_ppo": maskable and {"learned_per_second": summary(theirs), "results": _results(scenario, maskable)},
        "times_maskable_ppo": ratio(ours, theirs) if theirs else None,
        "costs": costs,
    }
