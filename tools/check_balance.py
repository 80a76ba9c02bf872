"""How often `tk balance` calls a scenario different from itself: python -m tools.check_balance

Each comparison takes two samples of one scenario on different seeds, so about one in twenty should be called different.
"""

import argparse

import numpy as np

import tkagents
import tkenv
from tktraining.balance import Change
from tktraining.seeds import arena_seeds


def called_different(scenario: str, agent: str, comparisons: int, games: int) -> tuple[int, int]:
    """In the chance of winning, and in the margin."""
    bot, found = tkagents.load(agent), np.zeros(2, int)
    for comparison in range(comparisons):
        table = tkenv.VectorGame(scenario, seeds=arena_seeds(comparison, 2 * games), autoreset=False)
        samples = table.play(bot).final_score.reshape(2, games)
        found += [change(*samples).is_measurable for change in (Change.in_chance, Change.in_margin)]
    return int(found[0]), int(found[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="case-white")
    parser.add_argument("--agent", default="scripted-v1")
    parser.add_argument("--comparisons", type=int, default=100)
    parser.add_argument("--games", type=int, default=200)
    options = parser.parse_args()
    chance, margin = called_different(options.scenario, options.agent, options.comparisons, options.games)
    print(f"Of {options.comparisons} comparisons, {chance} are called different, and {margin} in their margin.")


if __name__ == "__main__":
    main()
