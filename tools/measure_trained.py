"""The figures of docs/trained.md and docs/munich-war.md: python -m tools.measure_trained PART...

The parts are short, levels, search, long, seats and munich. All play the arena's seeds, which no training uses.
"""

import sys
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from scipy import stats

import tkagents
import tkenv
from tkenv.catalogue import is_family
from tktraining.intervals import Rate, paired_score, win_rate
from tktraining.lengths import is_long, short_scenarios
from tktraining.players import Outcomes, play_games
from tktraining.seeds import arena_seeds

PAIRS, FEW_PAIRS, SEAT_GAMES = 200, 100, 200
LEVELS = ("random", "greedy", "scripted", "trained")


@cache
def _play(scenario: str, names: tuple[str, ...], first: int, count: int) -> Outcomes:
    agents = {name: tkagents.load(name) for name in names}
    return play_games(scenario, [agents[name] for name in names], arena_seeds(0, first + count)[first:])


def _pairs(scenario: str, ours: str, theirs: str, count: int, first: int = 0) -> tuple[Outcomes, Outcomes]:
    allies = len(tkenv.scenario_info(scenario).factions) - 1
    return _play(scenario, (ours, *[theirs] * allies), first, count), _play(
        scenario, (theirs, *[ours] * allies), first, count
    )


def _match(scenario: str, ours: str, opponents: Sequence[str], count: int) -> list[Rate]:
    """Prints each seat's result against the first opponent, and the paired score against each."""
    games = [(scenario, count, 0)]
    if is_family(scenario):
        games = [(tkenv.draw_scenario(scenario, seed, test=True), 1, seed) for seed in range(count)]
    played = [[_pairs(member, ours, theirs, *seeds) for theirs in opponents] for member, *seeds in games]
    points = [
        [np.concatenate([pair[seat].points[:, seat] for pair in pairs]) for seat in (0, 1)]
        for pairs in zip(*played, strict=True)
    ]
    paired = [paired_score(*each) for each in points]
    print(f"| `{scenario}` |", *(f"{rate} |" for rate in (*map(win_rate, points[0]), *paired)), flush=True)
    return paired


def _seats(scenario: str) -> None:
    factions = tkenv.scenario_info(scenario).factions

    def scores(seat: int) -> np.ndarray:
        names = tuple("trained" if each == seat else "scripted" for each in range(len(factions)))
        return np.concatenate(
            [_play(scenario, names, first, FEW_PAIRS).scores for first in range(0, SEAT_GAMES, FEW_PAIRS)]
        )

    for seat, faction in enumerate(factions):
        gains = (scores(seat) - scores(-1)) * (-1 if seat else 1)
        half = stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains)
        print(
            f"| {faction} | {gains.mean():+.2f} ({gains.mean() - half:+.2f} to {gains.mean() + half:+.2f}) |",
            flush=True,
        )


def _by_margin(ours: str, theirs: str) -> None:
    """A pair goes to the agent that made the better score as the Axis."""
    scenarios = [name for name in tkenv.scenarios() if tkenv.scenario_info(name).game == "munich-war"]
    leads = [
        np.subtract(*(each.scores for each in _pairs(name, ours, theirs, PAIRS // len(scenarios))))
        for name in scenarios
    ]
    by_scenario = {name: f"{each.mean() / 2:+.1f}" for name, each in zip(scenarios, leads, strict=True)}
    print(ours, theirs, win_rate((np.sign(np.concatenate(leads)) + 1) / 2), by_scenario, flush=True)


def main(part: str) -> None:
    if part == "short":
        for scenario in (*short_scenarios(), "skirmish"):
            _match(scenario, "trained", ("scripted", "attacker", "defender"), PAIRS)
    elif part == "levels":
        for lower, higher in pairwise(LEVELS):
            _match("barbarossa", higher, [lower], PAIRS)
    elif part == "search":
        _match("barbarossa", "search", ["trained"], FEW_PAIRS)
    elif part == "long":
        for scenario in filter(is_long, tkenv.scenarios()):
            _match(scenario, "trained", ["scripted"], FEW_PAIRS)
    elif part == "seats":
        _seats("campaign-1939")
    elif part == "munich":
        _by_margin("scripted", "random")
        _by_margin("trained", "scripted")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    for argument in sys.argv[1:] or [""]:
        main(argument)
