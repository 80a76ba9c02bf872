"""A run's workers. One that is lost is replaced if the cluster has room, and done without until then."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from tkagents.network import Network
from tkenv.errors import TkError
from tktraining.cluster import MOST_DEFAULT_WORKERS, ONE_THREAD, ClusterError, cpu_count, joined_ray, local_ray
from tktraining.lineups import Rivals
from tktraining.players import Outcomes
from tktraining.samples import Rollout
from tktraining.workers import Brief, Fixture, Worker

ATTEMPTS = 3  # losses for each worker, with no work done in between, before the run gives up
GRACE = 30.0  # seconds that a run waits for its other workers, once the first is ready

Notice = Callable[[str], None]


class Fleet:
    """One worker in this process, which plays when it is waited for."""

    count = 0  # of Ray workers

    def __init__(self, brief: Brief, notice: Notice = print) -> None:
        self._worker = Worker(brief)
        if not (brief.bookmark and self._worker.resume()):
            if brief.bookmark:
                notice("The settings or the rules have changed, so the run goes on with new games.")
            self._worker.prepare(0, 1)

    def bookmark(self) -> bytes:
        """Where the games stand. Ray workers keep none: they are a rollout ahead, and start new games on resuming."""
        return b"" if self.count else self._worker.bookmark()

    def collect(self, network: Network, spent: float, rivals: Rivals) -> Callable[[], list[Rollout]]:
        """Begin one update's experience. Calling the result waits for it."""
        return lambda: self._worker.collect(network, spent, 1.0, rivals)

    def evaluate(self, network: Network, fixtures: list[Fixture]) -> list[list[Outcomes]]:
        """The fixtures' games, in shares."""
        return [self._worker.evaluate(network, fixtures, 0, 1)]


class RayFleet(Fleet):
    """An actor gets work only once it is ready, so one that the cluster has no room for holds nothing up."""

    def __init__(self, brief: Brief, count: int, notice: Notice) -> None:
        import ray

        self.count, self._notice, self._timeout = count, notice, brief.config.worker_timeout
        self._class = ray.remote(Worker).options(num_cpus=1, runtime_env={"env_vars": ONE_THREAD})
        self._brief, self._numbers = ray.put(replace(brief, bookmark=b"")), itertools.count()
        self._starting: dict[Any, Any] = {}  # each actor by its call of `prepare`
        self._ready: list[Any] = []
        self._losses = 0

    def launch(self) -> None:
        import ray

        for _ in range(self.count):
            self._start()
        ray.wait(list(self._starting), timeout=self._timeout)
        ray.wait(list(self._starting), num_returns=self.count, timeout=GRACE)
        if len(self._muster()) < self.count:
            self._notice(f"Starting with {len(self._ready)} of {self.count} workers; the others join when they can.")

    def _start(self) -> None:
        actor: Any = self._class.remote(self._brief)
        self._starting[actor.prepare.remote(next(self._numbers), self.count)] = actor

    def _muster(self) -> list[Any]:
        """The actors that are ready, of which it waits for at least one."""
        import ray

        while self._starting:
            waiting = list(self._starting)
            if not self._ready and not ray.wait(waiting, timeout=self._timeout)[0]:
                raise ClusterError(f"no Ray worker has been ready for {self._timeout:g} seconds (worker_timeout)")
            done = set(ray.wait(waiting, num_returns=len(waiting), timeout=0)[0])
            for call in filter(done.__contains__, waiting):
                self._ready.append(actor := self._starting.pop(call))
                self._answer(actor, call, time.monotonic() + self._timeout)
            if self._ready:
                break
        return list(self._ready)

    def _answer(self, actor: Any, call: Any, deadline: float) -> Any:
        """The result of a call, or None if the actor is lost."""
        import ray

        if actor not in self._ready:
            return None
        try:
            return ray.get(call, timeout=max(deadline - time.monotonic(), 1.0))
        except ray.exceptions.RayTaskError as problem:  # our own code failed, and would again
            raise problem.cause if isinstance(problem.cause, TkError) else problem from None
        except ray.exceptions.GetTimeoutError:
            self._replace(actor, f"gave no answer in {self._timeout:g} seconds (worker_timeout)")
        except ray.exceptions.RayError as problem:
            self._replace(actor, f"was lost ({type(problem).__name__})")
        return None

    def _replace(self, actor: Any, fate: str) -> None:
        import ray

        ray.kill(actor)
        self._ready.remove(actor)
        self._losses += 1
        if self._losses >= ATTEMPTS * self.count:
            raise ClusterError(f"{self._losses} Ray workers in a row have failed; the last {fate}")
        self._notice(f"A worker {fate}. The run goes on, and another joins it when the cluster has room.")
        self._start()

    def collect(self, network: Network, spent: float, rivals: Rivals) -> Callable[[], list[Rollout]]:
        import ray

        actors, weights, league = self._muster(), ray.put(network), ray.put(rivals)
        calls = [actor.collect.remote(weights, spent, self.count / len(actors), league) for actor in actors]

        def wait() -> list[Rollout]:
            deadline = time.monotonic() + self._timeout
            shares = [self._answer(actor, call, deadline) for actor, call in zip(actors, calls, strict=True)]
            if not any(shares):
                return self.collect(network, spent, rivals)()
            self._losses = 0
            return [rollout for share in shares for rollout in share or ()]

        return wait

    def evaluate(self, network: Network, fixtures: list[Fixture]) -> list[list[Outcomes]]:
        import ray

        weights, waiting, played = ray.put(network), deque(range(self.count)), {}
        while waiting:
            pairs = [(actor, waiting.popleft()) for actor in self._muster() if waiting]
            calls = [actor.evaluate.remote(weights, fixtures, share, self.count) for actor, share in pairs]
            deadline = time.monotonic() + self._timeout
            for (actor, share), call in zip(pairs, calls, strict=True):
                played[share] = self._answer(actor, call, deadline)
                if played[share] is None:
                    waiting.append(share)
        return [played[share] for share in range(self.count)]

    def close(self) -> None:
        """Free the actors' CPUs, which a cluster that outlives us needs back."""
        import ray

        for actor in (*self._ready, *self._starting.values()):
            ray.kill(actor)


@contextmanager
def start_fleet(brief: Brief, notice: Notice) -> Iterator[Fleet]:
    """The run's workers, ready to play: never more than there are CPUs, for which Ray would wait for ever."""
    config = brief.config
    with ExitStack() as stack:
        if config.ray_address:
            cpus = stack.enter_context(joined_ray(config.ray_address))
        else:
            cpus = 1 if config.workers == 0 else cpu_count()
        if cpus == 0:
            raise ClusterError(f"the Ray cluster at {config.ray_address} has no free CPU")
        count = min(cpus, MOST_DEFAULT_WORKERS if config.workers is None else config.workers)
        if config.workers is not None and count < config.workers:
            notice(f"{config.workers} workers were asked for, but only {cpus} CPUs are available; using {count}.")
        if config.rollout.stagger and config.rollout.stagger_with and (count or not brief.bookmark):
            notice(f"Spreading the first games over the turns, with {config.rollout.stagger_with}.")
        if count == 0:
            yield Fleet(brief, notice)
            return
        if not config.ray_address:
            stack.enter_context(local_ray(count))
        fleet = RayFleet(brief, count, notice)
        stack.callback(fleet.close)
        fleet.launch()
        yield fleet
