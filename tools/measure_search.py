"""Times `search-v2`, or plays it against its own policy.

python -m tools.measure_search time campaign-1939 --games 2
python -m tools.measure_search match barbarossa --games 100 --decisions 70000
"""

import argparse
import time

import numpy as np

import tkagents
import tkenv
from tkagents.search_v2 import DECISIONS, SearchAgent
from tktraining.evaluate.intervals import Z, paired_score
from tktraining.seeds import arena_seeds
from tktraining.selfplay.players import play_games

TURNS = 6  # faction turns that are timed in a row
STRIDE = 3000  # decisions of the policy alone between them


def _time(scenario: str, agent: SearchAgent, games: int) -> None:
    """Processor time, with the search in every seat."""
    policy, seconds = tkagents.load("trained-v2"), []
    agent.act(tkenv.Game(scenario, 0).view())  # which loads its kernels
    for seed in arena_seeds(0, games):
        ahead = tkenv.VectorGame(scenario, seeds=[seed], autoreset=False)
        while not ahead.play(policy, STRIDE).terminated[0]:
            game = ahead.game(0)
            for turn in range(first := game.view().faction_turn, first + TURNS):
                began = time.process_time()
                while not game.is_over and game.view().faction_turn == turn:
                    game.step(agent.act(game.view()))
                seconds.append(time.process_time() - began)
    print(f"{len(seconds)} faction turns: median {np.median(seconds):.1f} s, longest {max(seconds):.1f} s")


def _match(scenario: str, agent: SearchAgent, games: int) -> None:
    policy, seeds = tkagents.load("trained-v2"), arena_seeds(0, games // 2)
    others = len(tkenv.scenario_info(scenario).factions) - 1
    first = play_games(scenario, [agent, *[policy] * others], seeds)
    second = play_games(scenario, [policy, *[agent] * others], seeds)
    margins = (first.scores - second.scores) / 2
    score, error = paired_score(first.points[:, 0], second.points[:, 1]), margins.std(ddof=1) / len(margins) ** 0.5
    print(f"{scenario}, {score.games} games: {score}, margin {margins.mean():+.2f} ± {Z * error:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=("time", "match"))
    parser.add_argument("scenario")
    parser.add_argument("--games", type=int, required=True)
    parser.add_argument("--decisions", type=int, default=DECISIONS)
    options = parser.parse_args()
    measure = _time if options.part == "time" else _match
    measure(options.scenario, SearchAgent(decisions=options.decisions), options.games)


if __name__ == "__main__":
    main()
