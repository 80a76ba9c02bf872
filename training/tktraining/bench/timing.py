"""Measurements that take turns, so that a machine whose speed drifts treats them alike."""

import os
import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

Key = TypeVar("Key")
Play = Iterator[int]  # goes on without end, and yields how much it has done each time
Json = dict[str, Any]


def rate(play: Play, seconds: float, clock: Callable[[], float] = time.process_time) -> float:
    """By default per second of this process's CPU time, which other programs disturb less than the wall clock."""
    done, start = 0, clock()
    while (used := clock() - start) < seconds or not done:
        done += next(play)
    return done / used


def take_turns(
    plays: Mapping[Key, Play], seconds: float, repeats: int, clock: Callable[[], float] = time.process_time
) -> dict[Key, list[float]]:
    for play in plays.values():
        next(play)  # loading is not play
    turns = [{key: rate(play, seconds, clock) for key, play in plays.items()} for _ in range(repeats)]
    return {key: [turn[key] for turn in turns] for key in plays}


def summary(values: Sequence[float]) -> Json:
    return {"median": statistics.median(values), "repeats": list(values)}


def ratio(ours: Sequence[float], theirs: Sequence[float]) -> Json:
    """Turn by turn."""
    return summary([one / other for one, other in zip(ours, theirs, strict=True)])


@contextmanager
def one_core() -> Iterator[None]:
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
