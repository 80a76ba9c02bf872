"""Several runs that differ in their seed or their settings, side by side on Ray."""

import itertools
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import cpu_count

import tkagents
import tkenv
from tkagents import sources
from tkagents.own_code import OwnCode
from tkenv.errors import TkError
from tktraining import runs
from tktraining.cluster import MOST_DEFAULT_WORKERS, ONE_THREAD, ClusterError, local_ray
from tktraining.config import ConfigError
from tktraining.config_file import read_settings
from tktraining.lengths import is_long
from tktraining.settings import nested, shown
from tktraining.trainer import BudgetUsedError, settled_config, train

MOST_RUNS = 1000
SWEEP_FILE = "sweep.json"


@dataclass(frozen=True)
class _Job:
    source: str
    folder: Path
    settings: dict[str, Any]


def sweep(
    scenario_or_config: str | Path,
    out: str | Path | None = None,
    resume: bool = False,
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    seeds: int = 1,
    on_notice: Callable[[str], None] = print,
    **overrides: Any,
) -> Path:
    """Train every combination of the values in `vary`, whose keys are as "ppo.epochs", on so many seeds.

    `overrides` are as `train` takes them, but `workers` is the number of runs at a time. Returns the folder of runs.
    """
    source, name = str(scenario_or_config), f"{Path(scenario_or_config).stem}-sweep"
    plans = _plans(source, vary or {}, seeds, overrides)
    config = settled_config(read_settings(source), None, next(iter(plans.values())), source)
    folder = None if out is None else Path(out)
    if resume:
        folder = runs.to_resume(folder, name, SWEEP_FILE)
    with runs.sole_use_of(folder) if resume and folder else runs.new_folder(folder, name, SWEEP_FILE) as new:
        home = new or folder or Path()
        runs.write_json(home / SWEEP_FILE, {"source": source, "runs": list(plans)})
        alone = {} if config.ray_address else {"workers": 0}  # a cluster's nodes may not share this disk
        jobs = [_Job(source, home / place, settings | alone) for place, settings in plans.items()]
        cpus = min(cpu_count(), len(jobs), MOST_DEFAULT_WORKERS if config.workers is None else config.workers)
        count = 0 if config.ray_address or cpus < 2 else cpus
        on_notice(f"Training {len(jobs)} run{'s' * (len(jobs) > 1)} into {home}, {max(count, 1)} at a time.")
        failures = []
        for done, (job, news) in enumerate(_on_ray(jobs, count) if count else _in_turn(jobs), 1):
            on_notice(f"{done} of {len(jobs)}: {job.folder} {'failed: ' * isinstance(news, TkError)}{news}")
            failures += [news] if isinstance(news, TkError) else []
    if failures:
        raise ConfigError(f"{len(failures)} of the runs failed; mend this and repeat with --resume: {failures[0]}")
    return home


def _plans(source: str, vary: Mapping[str, Sequence[Any]], seeds: int, overrides: dict[str, Any]) -> dict[str, Any]:
    """Each run's settings, by its folder. All are checked before the first run begins."""
    for key, values in vary.items():
        if not isinstance(values, list | tuple | range) or not values:
            raise ConfigError(f"{key} is varied over a list of values, and not {values!r:.60}")
    if not isinstance(seeds, int) or not 1 <= seeds * (count := _count(vary)) <= MOST_RUNS:
        raise ConfigError(f"a sweep has from 1 to {MOST_RUNS:,} runs, and not {seeds!r} seeds of {_count(vary):,}")
    plans: dict[str, Any] = {}
    stated, places = read_settings(source), set()
    for number, values in enumerate(itertools.product(*vary.values()), 1):
        settings = nested(dict(zip(vary, values, strict=True)), overrides)
        config = settled_config(stated, None, settings, source)
        tkenv.warm_up(scenarios=config.scenarios)  # once, before the workers would each compile
        OwnCode(*config.own_code)
        for agent in config.agents:
            tkagents.load(agent)
        given = {**stated.get("evaluation", {}), **settings.get("evaluation", {})}
        if "min_seconds" not in given and not any(map(is_long, config.scenarios)):  # every curve gets its points
            settings = nested({"evaluation.min_seconds": 0}, settings)
        words = (f"{key}-{sources.short(v) if _is_path(v) else shown(v)}" for key, v in zip(vary, values, strict=True))
        place = re.sub(r"[^\w.-]+", "-", "_".join(words)).strip("-.")[:120]
        places.add(place := f"{place}_{number}" if place in places else place)
        for seed in range(config.seed, config.seed + seeds):
            plans[f"{place}/seed-{seed}" if count > 1 else f"seed-{seed}"] = settings | {"seed": seed}
    return plans


def _count(vary: Mapping[str, Sequence[Any]]) -> int:
    return math.prod(map(len, vary.values()))


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and os.sep in value


def _run(job: _Job, working_folder: Path | None = None) -> str | TkError:
    """It goes on from wherever it was stopped, so Ray may run it again."""
    if working_folder:
        os.chdir(working_folder)
    try:
        summary = train(job.source, job.folder, (job.folder / runs.TRAINER_FILE).exists(), **job.settings)
    except BudgetUsedError:
        return "was finished already."
    except TkError as problem:
        return problem
    if summary.interrupted:
        raise KeyboardInterrupt
    return f"has played {summary.progress.decisions:,} decisions in {summary.progress.seconds / 60:.1f} minutes."


def _in_turn(jobs: Sequence[_Job]) -> Iterator[tuple[_Job, str | TkError]]:
    return ((job, _run(job)) for job in jobs)


def _on_ray(jobs: Sequence[_Job], count: int) -> Iterator[tuple[_Job, str | TkError]]:
    import ray

    with local_ray(count):
        task: Any = ray.remote(_run).options(num_cpus=1, runtime_env={"env_vars": ONE_THREAD})
        calls = {task.remote(job, Path.cwd()): job for job in jobs}
        while calls:
            (call,), _ = ray.wait(list(calls))
            try:
                yield calls.pop(call), ray.get(call)
            except ray.exceptions.WorkerCrashedError:
                raise ClusterError(
                    "a run's worker keeps dying, perhaps for lack of memory; try fewer --workers"
                ) from None
