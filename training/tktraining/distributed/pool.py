"""A run's workers. One that is lost is replaced if the cluster has room, and done without until then."""

import itertools
import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np
from joblib import cpu_count

from tkagents.network import Network
from tkenv.errors import TkError
from tktraining.cluster import MOST_DEFAULT_WORKERS, ONE_THREAD, ClusterError, joined_ray, local_ray
from tktraining.distributed import allreduce
from tktraining.distributed.workers import Brief, Fixture, Learned, Played, Worker
from tktraining.learn.minibatches import Digest, Plan
from tktraining.learn.ppo import Learner
from tktraining.selfplay.lineups import Rivals
from tktraining.selfplay.players import Outcomes

ATTEMPTS = 3  # losses for each worker, with no work done in between, before the run gives up
GRACE = 30.0  # seconds that a run waits for its other workers, once the first is ready
# The workers of a node share its GPUs, which Ray would hide from those that reserve none.
WORKER_VARIABLES = ONE_THREAD | {"RAY_EXPERIMENTAL_NOSET_CUDA_VISIBLE_DEVICES": "1"}
PACE_MEMORY = 0.9  # of a worker's running time for a decision, for each update

Notice = Callable[[str], None]


@dataclass(frozen=True)
class Update:
    """What was played and learned in one update."""

    digests: list[Digest]
    diagnostics: dict[str, float]
    steps: int  # of Adam
    seconds: dict[str, float]  # that the average worker spent on each thing; for the rest of the time it waited


def _accept(learner: Learner, played: Sequence[Played], plans: Sequence[Plan], learned: Sequence[Learned]) -> Update:
    digests, result = [digest for each in played for digest in each.digests], learned[0].result
    assert result is not None
    seconds = {
        "playing": fmean(each.seconds for each in played),
        "learning": fmean(each.seconds - each.reducing for each in learned),
        "all_reducing": fmean(each.reducing for each in learned),
    }
    return Update(digests, learner.accept(result, digests, plans), plans[0].steps * learner.config.ppo.epochs, seconds)


def shares_by_pace(paces: Sequence[float], count: int) -> list[float]:
    """Divide `count` shares so that workers who take these times for a decision finish together, within limits."""
    speeds = 1 / np.array(paces)
    speeds = speeds.clip(np.median(speeds) / 2, np.median(speeds) * 2)
    return [float(share) for share in count * speeds / speeds.sum()]


class WorkerPool:
    """One worker in this process."""

    count = 0  # of Ray workers

    def __init__(self, brief: Brief, notice: Notice = print) -> None:
        self._worker = Worker(brief)
        if not (brief.games_snapshot and self._worker.resume()):
            if brief.games_snapshot:
                notice("The settings or the rules have changed, so the run goes on with new games.")
            self._worker.prepare(0, 1)

    def games_snapshot(self) -> bytes:
        """Where the games stand. Ray workers keep none, and start new games on resuming."""
        return b"" if self.count else self._worker.games_snapshot()

    def update(self, learner: Learner, spent: float, rivals: Rivals, left: int | None = None) -> Update:
        """Play with the learner's weights, for no more of a budget than is `left`, and then improve them."""
        played = self._worker.play(learner.current(), spent, 1.0, rivals, left)
        plans = learner.plan(played.digests)
        learned = self._worker.learn(learner.start(spent), plans, allreduce.Membership("", 0, 1, 0))
        assert isinstance(learned, Learned)
        return _accept(learner, [played], plans, [learned])

    def evaluate(self, network: Network, fixtures: list[Fixture]) -> list[list[Outcomes]]:
        """The fixtures' games, in shares."""
        return [self._worker.evaluate(network, fixtures, 0, 1)]


class RayFleet(WorkerPool):
    """An actor gets work only once it is ready, so one that the cluster has no room for holds nothing up."""

    def __init__(self, brief: Brief, count: int, notice: Notice) -> None:
        import ray

        self.count, self._notice, self._timeout = count, notice, brief.config.worker_timeout
        self._class = ray.remote(Worker).options(num_cpus=1, runtime_env={"env_vars": WORKER_VARIABLES})
        self._brief, self._numbers = ray.put(replace(brief, games_snapshot=b"")), itertools.count()
        self._starting: dict[Any, Any] = {}  # each actor by its call of `prepare`
        self._ready: list[Any] = []
        self._losses = 0
        self._group, self._members = secrets.token_hex(16), list[Any]()
        self._paces: dict[Any, float] = {}
        self._is_timed = brief.config.decisions is None  # otherwise no clock may bear on the result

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

    def update(self, learner: Learner, spent: float, rivals: Rivals, left: int | None = None) -> Update:
        """If a worker is lost while they learn, the others make the update again, from its start, on their samples."""
        import ray

        played: dict[Any, Played] = {}
        start, breaks = ray.put(learner.start(spent)), 0
        while True:
            played = played or self._play(learner.current(), spent, rivals, left)
            plans = learner.plan([digest for each in played.values() for digest in each.digests])
            answers = self._learn(start, played, plans)
            if all(isinstance(answer, Learned) for answer in answers):
                self._losses = 0
                return _accept(learner, list(played.values()), plans, answers)
            self._members = []
            if None not in answers and (breaks := breaks + 1) >= ATTEMPTS:
                cause = next(answer for answer in answers if isinstance(answer, str))
                raise ClusterError(f"the Ray workers cannot exchange gradients; they must reach each other: {cause}")
            played = {actor: each for actor, each in played.items() if actor in self._ready}

    def _play(self, network: Network, spent: float, rivals: Rivals, left: int | None) -> dict[Any, Played]:
        """What each actor that lasted has played, of which there is at least one."""
        import ray

        weights, league, played = ray.put(network), ray.put(rivals), dict[Any, Played]()
        while not played:
            actors = self._muster()
            shares = shares_by_pace([self._paces.get(actor, 1.0) for actor in actors], self.count)
            calls = [
                actor.play.remote(weights, spent, own, league, left and left * own / self.count)
                for actor, own in zip(actors, shares, strict=True)
            ]
            answers = zip(actors, self._answers(actors, calls), strict=True)
            played = {actor: answer for actor, answer in answers if answer is not None}
        if self._is_timed:
            self._note_paces(played)
        return played

    def _note_paces(self, played: dict[Any, Played]) -> None:
        """Each is relative to the others', since all play faster or slower as the policy changes."""
        latest = {actor: each.seconds / sum(part.played for part in each.digests) for actor, each in played.items()}
        usual = fmean(latest.values())
        self._paces = {
            actor: PACE_MEMORY * self._paces.get(actor, 1.0) + (1 - PACE_MEMORY) * pace / usual
            for actor, pace in latest.items()
        }

    def _learn(self, start: Any, played: dict[Any, Played], plans: list[Plan]) -> list[Any]:
        """A member waits for the others only half as long as we wait for it, so only a frozen one is replaced."""
        actors, calls, left = list(played), [], iter(plans)
        if actors != self._members:
            allreduce.forget(self._group)
            self._group, self._members = secrets.token_hex(16), actors
        for rank, actor in enumerate(actors):
            own = list(itertools.islice(left, len(played[actor].digests)))
            membership = allreduce.Membership(self._group, rank, len(actors), self._timeout / 2)
            calls.append(actor.learn.remote(start, own, membership))
        return self._answers(actors, calls)

    def _answers(self, actors: Sequence[Any], calls: Sequence[Any]) -> list[Any]:
        deadline = time.monotonic() + self._timeout
        return [self._answer(actor, call, deadline) for actor, call in zip(actors, calls, strict=True)]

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
        allreduce.forget(self._group)


@contextmanager
def start_pool(brief: Brief, notice: Notice) -> Iterator[WorkerPool]:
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
        if config.rollout.stagger and config.rollout.stagger_with and (count or not brief.games_snapshot):
            notice(f"Spreading the first games over the turns, with {config.rollout.stagger_with}.")
        if count == 0:
            yield WorkerPool(brief, notice)
            return
        if not config.ray_address:
            stack.enter_context(local_ray(count))
        pool = RayFleet(brief, count, notice)
        stack.callback(pool.close)
        pool.launch()
        yield pool
