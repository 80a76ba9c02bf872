"""The workers that play games for a run: Ray actors, or one object in this process."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import tkagents
import tkenv
from tkagents.checkpoint import POLICY_FILE
from tkagents.network import Network
from tkagents.neural import NeuralAgent
from tkenv.catalogue import is_family
from tkenv.errors import TkError
from tktraining.cluster import ClusterError, cpu_count, joined_ray, local_ray
from tktraining.config import TrainConfig
from tktraining.players import Outcomes, play_games
from tktraining.rollout import Collector
from tktraining.samples import Rollout

MOST_DEFAULT_WORKERS = 8
MAPS_AT_ONCE = 8  # all the fixtures of a family play these before the next are made, since few are kept


@dataclass(frozen=True)
class Fixture:
    """Evaluation games: the network in some seats of a scenario, and one opponent in the others."""

    scenario: str
    factions: tuple[str, ...]
    opponent: str
    seeds: range


class Worker:
    """One of `count` equal shares of a run's games. It imports no PyTorch."""

    def __init__(self, index: int, count: int) -> None:
        self.index, self.count = index, count
        self.collectors: list[Collector] = []
        self.steps = 0
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._copies: dict[str, str] = {}

    def prepare(self, config: TrainConfig, factions: tuple[str, ...], updates: int, files: Mapping[str, bytes]) -> None:
        """Set up the games. `files` holds what the config names, in case this machine lacks it."""
        self._unpack(files)
        local = {key: tuple(map(self._local, getattr(config, key))) for key in ("scenarios", "opponents")}
        agent = config.rollout.stagger_with
        rollout = config.rollout.model_copy(update={"stagger_with": agent and self._local(agent)})
        config = config.model_copy(update={**local, "rollout": rollout})
        rng = np.random.default_rng([config.seed, updates, self.index])  # a resumed run meets new games
        scenarios = [
            index
            for index, scenario in enumerate(config.scenarios)
            if config.faction in (None, *tkenv.scenario_info(scenario).factions)
        ]
        groups = self.count * len(scenarios)
        num_games = max(1, round(config.rollout.games / groups))
        self.steps = max(1, config.rollout.decisions // (groups * num_games))
        self.collectors = [Collector(config, scenario, num_games, factions, rng) for scenario in scenarios]
        if config.rollout.stagger:
            for collector in self.collectors:
                collector.stagger()

    def collect(self, network: Network, spent: float) -> list[Rollout]:
        """This worker's share of one update's experience."""
        return [collector.collect(network, self.steps, spent) for collector in self.collectors]

    def evaluate(self, network: Network, fixtures: list[Fixture]) -> list[Outcomes]:
        """Play this worker's share of each fixture."""
        rounds = []
        for number, fixture in enumerate(fixtures):
            scenario, seeds = self._local(fixture.scenario), fixture.seeds[self.index :: self.count]
            ours, theirs = NeuralAgent(network), tkagents.load(self._local(fixture.opponent), seed=self.index)
            agents = [ours if each in fixture.factions else theirs for each in tkenv.scenario_info(scenario).factions]
            size = MAPS_AT_ONCE if is_family(scenario) else len(fixture.seeds)
            rounds += [(at, number, scenario, agents, seeds[at : at + size]) for at in range(0, len(seeds) or 1, size)]
        played: list[list[Outcomes]] = [[] for _ in fixtures]
        for _, number, scenario, agents, seeds in sorted(rounds, key=lambda each: each[:2]):
            played[number].append(play_games(scenario, agents, seeds))
        return [
            Outcomes(np.concatenate([part.points for part in parts]), np.concatenate([part.scores for part in parts]))
            for parts in played
        ]

    def _unpack(self, files: Mapping[str, bytes]) -> None:
        for number, (name, data) in enumerate(files.items()):
            path, suffix = _file_of(name)
            if not path.is_file() or path.read_bytes() != data:
                self._folder = self._folder or tempfile.TemporaryDirectory()
                copy = Path(self._folder.name) / f"{number}-{path.name}"
                copy.write_bytes(data)
                self._copies[name] = f"{copy}{suffix}"

    def _local(self, name: str) -> str:
        return self._copies.get(name, name)


class Workers:
    """Calls a method on every worker. `start` returns at once, and `wait` gives the results in order."""

    def __init__(self, count: int, timeout: float) -> None:
        self.count, self.timeout = count, timeout
        self._own = Worker(0, 1)
        self._actors: list[Any] = []
        if count:
            import ray

            threads = dict.fromkeys(("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
            actor = ray.remote(Worker).options(num_cpus=1, runtime_env={"env_vars": threads})
            self._actors = [actor.remote(index, count) for index in range(count)]

    def start(self, method: str, *args: Any) -> list[Any]:
        """Begin the call; without Ray, make it."""
        if not self.count:
            return [getattr(self._own, method)(*args)]
        import ray

        shared = [ray.put(arg) if isinstance(arg, Network) else arg for arg in args]
        return [getattr(actor, method).remote(*shared) for actor in self._actors]

    def wait(self, pending: list[Any]) -> list[Any]:
        """The results of a call that `start` began."""
        if not self.count:
            return pending
        import ray

        try:
            return list(ray.get(pending, timeout=self.timeout))
        except ray.exceptions.RayTaskError as problem:
            if isinstance(problem.cause, TkError):
                raise problem.cause from None
            raise
        except ray.exceptions.GetTimeoutError:
            raise ClusterError(f"a worker gave no answer in {self.timeout:g} seconds (worker_timeout)") from None
        except ray.exceptions.RayError as problem:
            raise ClusterError(f"a Ray worker failed: {problem}") from None

    def stop(self) -> None:
        """Free the actors' CPUs, which a cluster that outlives us needs back."""
        for actor in self._actors:
            import ray

            ray.kill(actor)


@contextmanager
def start_workers(config: TrainConfig, notice: Callable[[str], None]) -> Iterator[Workers]:
    """The run's workers: never more than there are CPUs, for which Ray would wait for ever."""
    with ExitStack() as stack:
        cpus = stack.enter_context(joined_ray(config.ray_address)) if config.ray_address else cpu_count()
        if cpus == 0:
            raise ClusterError(f"the Ray cluster at {config.ray_address} has no free CPU")
        count = min(cpus, MOST_DEFAULT_WORKERS if config.workers is None else config.workers)
        if config.workers is not None and count < config.workers:
            notice(f"{config.workers} workers were asked for, but only {cpus} CPUs are available; using {count}.")
        if count and not config.ray_address:
            stack.enter_context(local_ray(count))
        workers = Workers(count, config.worker_timeout)
        stack.callback(workers.stop)
        yield workers


def named_files(config: TrainConfig) -> dict[str, bytes]:
    """The scenario files, checkpoints and bots that workers will open."""
    evaluation = config.evaluation
    names = (*config.scenarios, *config.opponents, *evaluation.opponents, *evaluation.final_opponents)
    names += (config.rollout.stagger_with,) if config.rollout.stagger_with else ()
    return {name: path.read_bytes() for name in names if (path := _file_of(name)[0]).is_file()}


def _file_of(name: str) -> tuple[Path, str]:
    """The file behind a scenario's or an agent's name, and what follows it, as in `my_bot.py:MyBot`."""
    file, colon, member = name.rpartition(":")
    if file.endswith(".py"):
        return Path(file), colon + member
    return Path(name) / POLICY_FILE if Path(name).is_dir() else Path(name), ""
