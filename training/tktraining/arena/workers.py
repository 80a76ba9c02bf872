"""Sharing a plan's tasks out: in this process, or among Ray actors that are replaced when they die."""

import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

from tkenv.errors import TkError
from tktraining.arena.plan import Plan, count_games
from tktraining.arena.referee import Played, Referee
from tktraining.cluster import ONE_THREAD, ClusterError, cpu_count, joined_ray, local_ray

TRIAL_SECONDS = 3.0  # spent playing here before the rest is estimated
WORTH_RAY_SECONDS = 30.0  # less than this is over before workers would have earned their start
ATTEMPTS = 3
START_SECONDS = 600.0  # a worker on another machine may have to compile the kernels

Notice = Callable[[str], None]


def results(
    plan: Plan, tasks: list[int], workers: int | None, address: str | None, notice: Notice
) -> Generator[tuple[int, Played], None, None]:
    """Each task's number and result, as they finish. Closing the generator stops the workers."""
    waiting = deque(tasks)
    if workers == 0 or (workers is None and address is None):
        yield from _here(plan, waiting, for_good=workers == 0 or cpu_count() < 2 or _ray_is_running())
    if not waiting:
        return
    with ExitStack() as stack:
        cpus = stack.enter_context(joined_ray(address)) if address else cpu_count()
        if cpus == 0:
            raise ClusterError(f"the Ray cluster at {address} has no free CPU")
        if workers is not None and workers > cpus:
            notice(f"{workers} workers were asked for, but only {cpus} CPUs are available; using {cpus}.")
        count = min(cpus, workers or cpus, len(waiting))
        if not address:
            stack.enter_context(local_ray(count))
        yield from stack.enter_context(closing(_Actors(plan, count, notice))).play(waiting)


def _ray_is_running() -> bool:
    return "ray" in sys.modules and bool(sys.modules["ray"].is_initialized())


def _here(plan: Plan, waiting: deque[int], for_good: bool) -> Iterator[tuple[int, Played]]:
    """Play in this process: everything, or until the rest looks long enough to be worth starting Ray."""
    left, done, start = sum(count_games(plan.tasks[task]) for task in waiting), 0, time.monotonic()
    with closing(Referee(plan)) as referee:
        while waiting:
            seconds = time.monotonic() - start
            is_long = done > 0 and seconds > TRIAL_SECONDS and seconds * (left - done) > WORTH_RAY_SECONDS * done
            if is_long and not for_good and len(waiting) > 1:
                return
            task = waiting.popleft()
            yield task, referee.run(plan.tasks[task])
            done += count_games(plan.tasks[task])


class _Actors:
    """An actor gets a task only once it has started, so one that the cluster has no room for holds nothing up."""

    def __init__(self, plan: Plan, count: int, notice: Notice) -> None:
        import ray

        self._tasks, self._notice = plan.tasks, notice
        self._plan = ray.put(replace(plan, tasks=[], known=()))
        self._class = ray.remote(Referee).options(num_cpus=1, runtime_env={"env_vars": ONE_THREAD})
        self._calls: dict[Any, tuple[Any, int | None]] = {}  # each call's actor, and its task unless it is starting
        self._idle: list[Any] = []
        self._failures: Counter[int | None] = Counter()
        self._count = count
        for _ in range(count):
            self._start()

    def _start(self) -> None:
        actor: Any = self._class.remote(self._plan)
        self._calls[actor.ready.remote()] = actor, None

    def play(self, waiting: deque[int]) -> Iterator[tuple[int, Played]]:
        import ray

        while True:
            while waiting and self._idle:
                actor, number = self._idle.pop(), waiting.popleft()
                self._calls[actor.run.remote(self._tasks[number])] = actor, number
            busy = any(task is not None for _, task in self._calls.values())
            if not busy and not waiting:
                return
            finished, _ = ray.wait(list(self._calls), timeout=None if busy else START_SECONDS)
            if not finished:
                raise ClusterError(f"no Ray worker has started in {START_SECONDS:g} seconds")
            actor, task = self._calls.pop(finished[0])
            try:
                played = ray.get(finished[0])
            except ray.exceptions.RayError as problem:
                ray.kill(actor)
                self._replace(task, problem)
                waiting.extendleft([] if task is None else [task])
                continue
            self._idle.append(actor)
            if task is None:
                self._failures[None] = 0
            else:
                yield task, played

    def _replace(self, task: int | None, problem: Exception) -> None:
        import ray

        if isinstance(problem, ray.exceptions.RayTaskError):  # our own code failed, and would again
            raise problem.cause if isinstance(problem.cause, TkError) else problem from None
        self._failures[task] += 1
        if self._failures[task] >= ATTEMPTS * (self._count if task is None else 1):
            what = "while starting" if task is None else "on the same games"
            raise ClusterError(f"{self._failures[task]} Ray workers died {what}: {problem}") from None
        self._notice("A worker died. Another takes its place, and plays its games again.")
        self._start()

    def close(self) -> None:
        """Free the actors' CPUs, which a cluster that outlives us needs back."""
        import ray

        for actor in (*self._idle, *(actor for actor, _ in self._calls.values())):
            ray.kill(actor)
