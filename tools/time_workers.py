"""Measures how training scales: python -m tools.time_workers [SCENARIO] [--workers 1 2] [--decisions N] [--repeats N]

Trains with each number of workers in turn, and prints the speed and where a worker's time goes.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from joblib import cpu_count

from tktraining.bench.learning import NO_EVALUATION, costs_of
from tktraining.trainer import train

PARTS = {"playing": "Playing", "learning": "Learning", "all_reducing": "All-reduce", "waiting": "Waiting"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="campaign-1939")
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--decisions", type=int, default=1 << 20)
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    if max(options.workers) > cpu_count():
        parser.error(f"there are only {cpu_count()} CPUs")
    measured: dict[int, list[dict[str, float]]] = {workers: [] for workers in options.workers}
    for seed in range(options.repeats):
        for workers, rows in measured.items():
            with tempfile.TemporaryDirectory() as folder:
                settings = {"workers": workers, "decisions": options.decisions, "seed": seed}
                train(options.scenario, folder, evaluation=NO_EVALUATION, **settings)
                costs = costs_of(Path(folder))
            speed = costs["decisions_per_second"]
            rows.append({"speed": speed} | {p: 1e6 * max(workers, 1) * costs["shares"][p] / speed for p in PARTS})

    print("Medians. The parts are a worker's microseconds for each decision that it plays.\n")
    print(f"| Workers | Decisions a second | Times the first | {' | '.join(PARTS.values())} |\n{'|---' * 7}|")
    first = median(row["speed"] for row in measured[options.workers[0]])
    for workers, rows in measured.items():
        speed, *parts = (median(row[name] for row in rows) for name in ("speed", *PARTS))
        print(f"| {workers} | {speed:,.0f} | {speed / first:.2f} | {' | '.join(f'{part:.2f}' for part in parts)} |")
    print(f"\nA step all-reduces {costs['bytes_per_step']:,} bytes, for {costs['decisions_per_step']:,.0f} decisions.")


if __name__ == "__main__":
    main()
