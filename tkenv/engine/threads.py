"""Threads that share out a batch of games. Kernels let go of Python's lock, so they run side by side."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import TypeVar

Result = TypeVar("Result")

LEAST_SHARE = 16  # fewer games are played sooner than a thread wakes
PART = 128  # games, in a large batch: a thread that is late or slow then keeps the others waiting little


class ThreadPool:
    def __init__(self, threads: int) -> None:
        self.size = threads
        self._pool = ThreadPoolExecutor(threads - 1, "tkenv") if threads > 1 else None

    def share(self, job: Callable[[int, int, int], Result], count: int) -> list[Result]:
        """Call `job(thread, start, stop)` for parts of `range(count)`. Returns their results in order.

        This thread is number 0. Threads take parts from opposite ends, so that games tend to stay with one core.
        """
        parts = max(min(self.size, count // LEAST_SHARE), count // PART)
        if self._pool is None or parts < 2:
            return [job(0, 0, count)]
        waiting, results = deque(pairwise(count * part // parts for part in range(parts + 1))), dict[int, Result]()

        def work(thread: int) -> None:
            while True:
                try:
                    start, stop = waiting.pop() if thread % 2 else waiting.popleft()
                except IndexError:
                    return
                results[start] = job(thread, start, stop)

        others = [self._pool.submit(work, thread) for thread in range(1, min(self.size, parts))]
        try:
            work(0)
        finally:
            wait(others := [other for other in others if not other.cancel()])
        for other in others:
            other.result()
        return [results[start] for start in sorted(results)]
