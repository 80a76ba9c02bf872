"""Threads that share out a batch of games. Kernels let go of Python's lock, so they run side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")
LEAST_SHARE = 16  # fewer games are played sooner than a thread wakes


class ThreadPool:
    def __init__(self, threads: int = 1) -> None:
        self.size, self._executor = threads, ThreadPoolExecutor(threads, "tkenv")

    def share(self, job: Callable[[int, int, int], Result], count: int) -> list[Result]:
        """Call `job(part, start, stop)` for at most `size` parts of `range(count)`. This thread does the first."""
        if (parts := min(self.size, count // LEAST_SHARE)) < 2:
            return [job(0, 0, count)]
        bounds = [count * part // parts for part in range(parts + 1)]
        others = self._executor.map(job, range(1, parts), bounds[1:], bounds[2:])
        return [job(0, 0, bounds[1]), *others]
