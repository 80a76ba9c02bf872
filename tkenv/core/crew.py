"""Threads that share out a batch of games. Kernels let go of Python's lock, so they run side by side."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Result = TypeVar("Result")

LEAST_SHARE = 16  # fewer games are played sooner than a thread wakes


class Crew:
    def __init__(self, threads: int) -> None:
        self.size = threads
        self._pool = ThreadPoolExecutor(threads - 1, "tkenv") if threads > 1 else None

    def share(self, job: Callable[[int, int, int], Result], count: int) -> list[Result]:
        """Call `job(thread, start, stop)` for equal parts of `range(count)`. This thread is number 0."""
        parts = min(self.size, count // LEAST_SHARE)
        if self._pool is None or parts < 2:
            return [job(0, 0, count)]
        ends = [count * part // parts for part in range(parts + 1)]
        others = [self._pool.submit(job, part, ends[part], ends[part + 1]) for part in range(1, parts)]
        try:
            own = job(0, 0, ends[1])
        except BaseException:
            wait(others)
            raise
        return [own, *(other.result() for other in others)]
