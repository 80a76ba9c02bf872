"""Filling the cache of compiled code on all cores.

Helper processes translate and link kernels, and hand them over through the cache alone. Whatever a helper fails to do
is therefore only done again by the process that needs it, which then reports any error in the usual way.
"""

import gc
import importlib
import os
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

from numba.core.compiler_lock import global_compiler_lock

from tkenv.jit import code_cache
from tkenv.jit.fingerprints import digest

Kernel = Any  # `kernels` imports this module
KERNELS: dict[str, Kernel] = {}  # by symbol, all that have been defined

PACKAGES = ("tkenv", "tkagents", "tktraining")  # a helper imports nothing else, and so runs no user's script
MOST_HELPERS = 8  # each takes about 400 MB, and with more the longest link sets the pace
WORK_FOR_A_HELPER = 40  # in translations; starting one costs about as much as 20
PATIENCE_SECONDS = 300  # with another process that is compiling, and may have been suspended
TRANSLATE, LINK = "translate", "link"
_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as filling; filling.serve()"

_is_helper = False


class _Job(NamedTuple):
    task: str
    kernel: Kernel
    cost: int  # in translations


@cache
def announce() -> None:
    """Say once why the program has gone quiet."""
    print("tkenv: compiling kernels, which can take a minute; later starts reuse them", file=sys.stderr)


def fill(kernels: Iterable[Kernel]) -> None:
    """Put these kernels' machine code in the cache. Those that are there already are not loaded."""
    with global_compiler_lock:
        wanted = list(dict.fromkeys(each for kernel in kernels for each in (*kernel.called_by_address(), kernel)))
        if not (jobs := _jobs(wanted)):
            return
        announce()
        with ExitStack() as stack:
            if _helpers_worth_starting(jobs) and not _is_helper and stack.enter_context(_turn_to_compile()):
                jobs = _jobs(wanted)  # the process before may have done them
                if (helpers := min(_helpers_worth_starting(jobs), usable_cpus(), MOST_HELPERS)) > 1:
                    _share(jobs, helpers)
            for each in wanted:
                if not each.is_compiled():
                    each.load()


def usable_cpus() -> int:
    """Under both this process's affinity and its container's quota."""
    from joblib import cpu_count

    return int(cpu_count())


def _jobs(kernels: list[Kernel]) -> list[_Job]:
    """The longest link comes first, and each follows the translations that it needs."""
    jobs, seen = [], set()
    for kernel in sorted((each for each in kernels if not each.is_compiled()), key=lambda each: -len(each.reached())):
        callees = kernel.reached()[1:]
        jobs += [_Job(TRANSLATE, each, 1) for each in callees if each not in seen and not each.is_translated()]
        jobs.append(_Job(LINK, kernel, 1 + len(callees) // 4))
        seen.update(callees)
    return jobs


def _helpers_worth_starting(jobs: list[_Job]) -> int:
    costs = sorted(job.cost for job in jobs)
    beside_the_longest = sum(costs[:-1]) // WORK_FOR_A_HELPER
    return beside_the_longest and beside_the_longest + 1


@contextmanager
def _turn_to_compile() -> Iterator[bool]:
    """Of the processes that start cold together, one at a time compiles. Gives False if the turn cannot be had."""
    from filelock import FileLock

    name = digest(code_cache.cache_folder(), os.path.expanduser("~"))[:16]  # noqa: PTH111 (never raises)
    with ExitStack() as stack:
        had = False
        with suppress(OSError):  # a timeout is one too
            stack.enter_context(FileLock(Path(tempfile.gettempdir(), f"tkenv-{name}.lock"), timeout=PATIENCE_SECONDS))
            had = True
        yield had


def _share(jobs: list[_Job], helpers: int) -> None:
    jobs = [job for job in jobs if job.kernel.__module__.partition(".")[0] in PACKAGES]
    code_cache.make_room({job.kernel.__module__ for job in jobs})
    lines = deque(f"{job.task} {job.kernel.__module__} {job.kernel.symbol}\n".encode() for job in jobs)
    command = [sys.executable, *["-O"] * sys.flags.optimize, "-c", _START, *map(str, sys.path)]
    pipe, feeders = subprocess.PIPE, []
    with ExitStack() as stack, suppress(OSError):
        for _ in range(helpers):
            helper = stack.enter_context(subprocess.Popen(command, 0, None, pipe, pipe, subprocess.DEVNULL))
            stack.callback(helper.kill)
            feeders.append(threading.Thread(target=_feed, args=(helper, lines), daemon=True))
            feeders[-1].start()
        for feeder in feeders:
            feeder.join()


def _feed(helper: "subprocess.Popen[bytes]", lines: deque[bytes]) -> None:
    """Give a helper one job after another, until there is none left or it has gone."""
    assert helper.stdin and helper.stdout
    with suppress(IndexError, OSError, ValueError):
        while helper.stdin.write(lines.popleft()) and helper.stdout.readline():
            pass


def serve() -> None:
    """A helper's life. It ends as soon as its input does, as it will however the parent ends."""
    global _is_helper
    _is_helper = True
    gc.set_threshold(100_000)  # the compiler makes objects by the million
    lines = SimpleQueue[str]()

    def listen() -> None:
        for line in sys.stdin:
            lines.put(line)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        task, module, symbol = lines.get().split()
        with suppress(Exception), global_compiler_lock:
            importlib.import_module(module)
            if task == TRANSLATE:
                KERNELS[symbol].bitcode()
            else:
                KERNELS[symbol].load(runnable=False)
        print(flush=True)
