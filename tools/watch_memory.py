"""Runs a command and reports its memory over time: python -m tools.watch_memory tk train barbarossa --minutes 30"""

import subprocess
import sys
import time

import numpy as np

from tktraining.bench.memory import tree_memory

INTERVAL, PARTS = 10.0, 6


def main() -> None:
    command, samples = subprocess.Popen(sys.argv[1:]), []
    while command.poll() is None:
        samples.append(tree_memory(command.pid) / 2**20)
        time.sleep(INTERVAL)
    for number, part in enumerate(np.array_split(samples, min(PARTS, len(samples))), 1):
        print(f"Part {number} of {PARTS}: median {np.median(part):,.0f} MiB, at most {part.max():,.0f}")


if __name__ == "__main__":
    main()
