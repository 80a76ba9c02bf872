"""Feeds damaged input to the loaders: NUMBA_BOUNDSCHECK=1 python -m tools.fuzz GAME --inputs 20000

Each input must be refused with one of tkenv's errors, or give a game that can be played. `--first N --inputs 1` repeats
input N alone, except that a request meets the game as the requests before it left it.
"""

import argparse
import faulthandler
import os
import random
import sys
import tempfile
import threading
import traceback
import warnings
from collections import Counter
from pathlib import Path

import psutil

from tkenv import TkError
from tools.fuzz.subjects import SUBJECTS
from tools.fuzz.targets import TARGETS

HEADROOM = 3 << 30  # bytes of address space, beyond what the process has once everything is loaded
PATIENCE = 300  # seconds for one input, which may have kernels to compile


def cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + HEADROOM,) * 2)


def give_up(number: int) -> None:
    print(f"Input {number} has not ended.", flush=True)
    faulthandler.dump_traceback()
    os._exit(1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game", choices=list(SUBJECTS))
    parser.add_argument("--inputs", type=int, default=20_000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--only", choices=list(TARGETS), nargs="+", default=list(TARGETS))
    options = parser.parse_args()
    if os.environ.get("NUMBA_BOUNDSCHECK") != "1":
        parser.error("set NUMBA_BOUNDSCHECK=1")
    faulthandler.enable()
    warnings.simplefilter("ignore")
    tally: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        subject = SUBJECTS[options.game](Path(folder))
        targets = {name: TARGETS[name](subject, Path(tempfile.mkdtemp(dir=folder))) for name in options.only}
        cap_memory()
        for number in range(options.first, options.first + options.inputs):
            if (name := list(TARGETS)[number % len(TARGETS)]) not in targets:
                continue
            (watchdog := threading.Timer(PATIENCE, give_up, (number,))).start()
            try:
                targets[name].offer(random.Random(number))
                tally[name, "accepted"] += 1
            except TkError:
                tally[name, "refused"] += 1
            except Exception:
                tally[name, "faults"] += 1
                print(f"Input {number}, a {name}:\n{traceback.format_exc(limit=-4)}", flush=True)
            finally:
                watchdog.cancel()
    for name in targets:
        print(f"{name}:", ", ".join(f"{tally[name, end]} {end}" for end in ("refused", "accepted", "faults")))
    return int(any(end == "faults" for _, end in tally))


if __name__ == "__main__":
    sys.exit(main())
