"""The speed of training beside MaskablePPO's, what each has learned in that time, and what limits one learner."""

import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch

import tkagents
import tkenv
from tkagents.neural import NeuralAgent
from tktraining import trainer
from tktraining.bench import peers
from tktraining.bench.memory import sampled_memory
from tktraining.bench.timing import Json, ratio, summary
from tktraining.cargo import Cargo
from tktraining.cluster import cpu_count, local_ray
from tktraining.config import TrainConfig, make_config
from tktraining.intervals import win_rate
from tktraining.players import play_games
from tktraining.ppo import Learner
from tktraining.seeds import arena_seeds
from tktraining.workers import Brief, Worker

OPPONENTS, GAMES = ("random", "scripted"), 32
NO_EVALUATION = {"times": 0, "opponents": [], "final_opponents": []}


def _results(scenario: str, agent: Any) -> Json:
    """As the first faction, on seeds that neither learner has trained on."""
    others, results = len(tkenv.scenario_info(scenario).factions) - 1, {}
    for name in OPPONENTS:
        played = play_games(scenario, [agent, *[tkagents.load(name)] * others], arena_seeds(0, GAMES))
        results[name] = asdict(win_rate(played.points[:, 0])) | {"mean_margin": float(played.scores.mean())}
    return results


def _seconds(call: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return call(*arguments), time.perf_counter() - start


def _costs(config: TrainConfig, agent: NeuralAgent, repeats: int) -> Json:
    """Microseconds for each decision that is played, with one part working at a time."""
    import ray

    torch.set_num_threads(1)
    network, turns = agent.network, []
    worker, learner = Worker(Brief(config, network.layout.factions, 0, Cargo.of(config))), Learner(network, config.ppo)
    worker.prepare(0, 2)
    with local_ray(1):
        for _ in range(repeats + 1):
            rollouts, playing = _seconds(worker.collect, network, 0.0, 2.0)
            stored, sending = _seconds(ray.put, rollouts)
            received, receiving = _seconds(ray.get, stored)
            _, learning = _seconds(learner.update, received, 0.0)
            parts = [part for each in rollouts for part in (each.positions, *each.decisions)]
            size = sum(np.asarray(array).nbytes for part in parts for array in vars(part).values())
            costs = np.array([1e6 * playing, 1e6 * (sending + receiving), 1e6 * learning, size])
            turns.append(costs / sum(each.played for each in rollouts))
    rollout, transfer, update, size = np.median(turns[1:], axis=0).tolist()
    return {"rollout": rollout, "transfer": transfer, "learner": update, "bytes": size}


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
        agent = tkagents.load(run.folder)
    assert isinstance(agent, NeuralAgent)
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
        "costs_per_decision": _costs(config, agent, repeats),
    }
