"""How much memory processes hold."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

INTERVAL = 2.0


def own_memory() -> int:
    return int(psutil.Process().memory_info().rss)


def tree_memory(pid: int | None = None) -> int:
    """Bytes in a process and its descendants. A shared page counts once where the system can tell, as Linux can."""
    total = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                held = process.memory_full_info()
                total += getattr(held, "pss", held.rss)
    return total


@contextmanager
def sampled_memory() -> Iterator[list[int]]:
    """A list that fills with this process's `tree_memory`, and has at least one entry at the end."""
    samples: list[int] = []
    done = threading.Event()

    def sample() -> None:
        while not done.wait(INTERVAL):
            samples.append(tree_memory())

    thread = threading.Thread(target=sample, daemon=True)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()
        samples.append(tree_memory())
