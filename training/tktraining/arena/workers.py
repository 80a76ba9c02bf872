"""Sharing a plan's tasks out: in this process, or among Ray actors that are replaced when they die or freeze."""

import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

from joblib import cpu_count

from tkenv.errors import TkError
from tktraining.arena.contestants import HANG
from tktraining.arena.plan import Plan, count_games
from tktraining.arena.referee import Played, Referee
from tktraining.cluster import MOST_DEFAULT_WORKERS, ONE_THREAD, ClusterError, joined_ray, local_ray

TRIAL_SECONDS = 3.0  # spent playing here before the rest is estimated
WORTH_RAY_SECONDS = 30.0  # less than this is over before workers would have earned their start
ATTEMPTS = 3
START_SECONDS = 600.0  # a worker on another machine may have to compile the kernels
POLL_SECONDS = 2.0
SILENT_SECONDS = 60.0  # a worker that does not say for this long how it is getting on has frozen

Notice = Callable[[str], None]


def results(
    plan: Plan, tasks: list[int], workers: int | None, address: str | None, notice: Notice
) -> Generator[tuple[int, Played], None, None]:
    """Each task's number and result, as they finish. Closing the generator stops the workers."""
    waiting = deque(tasks)
    if workers == 0 or (workers is None and address is None):
        yield from _here(plan, waiting, for_good=workers == 0)
    if not waiting:
        return
    with ExitStack() as stack:
        cpus = stack.enter_context(joined_ray(address)) if address else cpu_count()
        if cpus == 0:
            raise ClusterError(f"the Ray cluster at {address} has no free CPU")
        if workers is not None and workers > cpus:
            notice(f"{workers} workers were asked for, but only {cpus} CPUs are available; using {cpus}.")
        count = min(cpus, workers or MOST_DEFAULT_WORKERS, len(waiting))
        if not address:
            stack.enter_context(local_ray(count))
        yield from stack.enter_context(closing(_Actors(plan, count, notice))).play(waiting)


def _can_start_ray() -> bool:
    if find_spec("ray") is None or cpu_count() < 2:
        return False
    import ray

    return not ray.is_initialized()


def _here(plan: Plan, waiting: deque[int], for_good: bool) -> Iterator[tuple[int, Played]]:
    """Play in this process: everything, or until the rest looks long enough to be worth starting Ray."""
    left, done, start = sum(count_games(plan.tasks[task]) for task in waiting), 0, time.monotonic()
    with closing(Referee(plan)) as referee:
        while waiting:
            seconds = time.monotonic() - start
            is_long = done > 0 and seconds > TRIAL_SECONDS and seconds * (left - done) > WORTH_RAY_SECONDS * done
            if is_long and not for_good and len(waiting) > 1:
                if _can_start_ray():
                    return
                for_good = True
            task = waiting.popleft()
            yield task, referee.run(plan.tasks[task])
            done += count_games(plan.tasks[task])


@dataclass
class _Pulse:
    """What is known of a busy actor."""

    call: Any  # of `progress`, not yet answered
    progress: int = -1
    silent: float = 0.0  # seconds since its last answer
    stuck: float = 0.0  # seconds since that answer changed


class _Actors:
    """An actor gets a task only once it has started, so one that the cluster has no room for holds nothing up."""

    def __init__(self, plan: Plan, count: int, notice: Notice) -> None:
        import ray

        self._tasks, self._notice = plan.tasks, notice
        self._plan = ray.put(replace(plan, tasks=[], known=()))
        self._class = ray.remote(Referee).options(num_cpus=1, max_concurrency=2, runtime_env={"env_vars": ONE_THREAD})
        # Longer than the referee's own clock lets one request to an agent take.
        self._patience = START_SECONDS + 2 * plan.limits.load + HANG * plan.limits.decision
        self._pulses: dict[Any, _Pulse] = {}  # by call of `run`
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

        looked = time.monotonic()
        while True:
            while waiting and self._idle:
                actor, number = self._idle.pop(), waiting.popleft()
                self._calls[call := actor.run.remote(self._tasks[number])] = actor, number
                self._pulses[call] = _Pulse(actor.progress.remote())
            if not (busy := bool(self._pulses)) and not waiting:
                return
            finished, _ = ray.wait(list(self._calls), timeout=POLL_SECONDS if busy else START_SECONDS)
            if not finished and not busy:
                raise ClusterError(f"no Ray worker has started in {START_SECONDS:g} seconds")
            if (seconds := time.monotonic() - looked) >= POLL_SECONDS:
                looked += seconds
                # Time for which this process was itself suspended counts against nobody.
                for call in self._frozen(min(seconds, 2 * POLL_SECONDS)):
                    if call not in finished:
                        self._replace(call, "froze", "it gave no sign of progress", waiting)
            if not finished:
                continue
            try:
                played = ray.get(finished[0])
            except ray.exceptions.RayTaskError as problem:  # our own code failed, and would again
                raise problem.cause if isinstance(problem.cause, TkError) else problem from None
            except ray.exceptions.RayError as problem:
                self._replace(finished[0], "died", str(problem), waiting)
                continue
            actor, task = self._calls.pop(finished[0])
            self._pulses.pop(finished[0], None)
            self._idle.append(actor)
            if task is None:
                self._failures[None] = 0
            else:
                yield task, played

    def _frozen(self, seconds: float) -> list[Any]:
        """Ask each busy actor how it is getting on, `seconds` after the last time. Returns the calls to give up on."""
        import ray

        for call, pulse in self._pulses.items():
            pulse.silent, pulse.stuck = pulse.silent + seconds, pulse.stuck + seconds
            with suppress(ray.exceptions.RayError):  # no answer yet, or a death, which its task will report
                if (progress := ray.get(pulse.call, timeout=0)) != pulse.progress:
                    pulse.progress, pulse.stuck = progress, 0.0
                pulse.call, pulse.silent = self._calls[call][0].progress.remote(), 0.0
        return [
            call for call, each in self._pulses.items() if each.silent > SILENT_SECONDS or each.stuck > self._patience
        ]

    def _replace(self, call: Any, fate: str, cause: str, waiting: deque[int]) -> None:
        import ray

        actor, task = self._calls.pop(call)
        self._pulses.pop(call, None)
        ray.kill(actor)
        waiting.extendleft([] if task is None else [task])
        self._failures[task] += 1
        if self._failures[task] >= ATTEMPTS * (self._count if task is None else 1):
            what = "while starting" if task is None else "on the same games"
            raise ClusterError(f"{self._failures[task]} Ray workers {fate} {what}: {cause}") from None
        self._notice(f"A worker {fate}. Another takes its place, and plays its games again.")
        self._start()

    def close(self) -> None:
        """Free the actors' CPUs, which a cluster that outlives us needs back."""
        import ray

        for actor in (*self._idle, *(actor for actor, _ in self._calls.values())):
            ray.kill(actor)
