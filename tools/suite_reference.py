"""Plays a suite's opponents among themselves, and stores the games in the package.

Run `python -m tools.suite_reference v1` whenever the rules version or the data of one of its scenarios has changed.
A suite that `follows` another takes over that one's games, so write the earlier one first.
"""

import argparse

from tkapp import display
from tktraining.arena.suite import write_reference


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite")
    parser.add_argument("--workers", type=int, help="as in `tk arena`")
    options = parser.parse_args()
    with display.counting("Games") as advance:
        path = write_reference(options.suite, options.workers, advance)
    print(f"Wrote {path}.")


if __name__ == "__main__":
    main()
