"""The trained bot's figures in docs/results.md: python -m tools.measure_trained PART...

The parts are short, long, held-out, seats, blunders, chances, levels, munich, surrender and supreme. The last three
each have a `-blunders` part too, and the last two a `-script` part. `long:50` plays 50 pairs a match, and not 200. All
play the arena's seeds, which no training uses.
"""

import sys
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, product
from typing import Any

import numpy as np
from scipy import stats

import tkagents
import tkenv
from tkagents.chances import chances_against_a_stranger
from tkenv.catalogue.scenarios import is_family
from tktraining import arena
from tktraining.evaluate.intervals import Rate, paired_score, win_rate
from tktraining.lengths import is_long, short_scenarios
from tktraining.seeds import arena_seeds
from tktraining.selfplay.players import Outcomes, play_games

PAIRS, BOT = 200, "trained-v2"
LEVELS = ("random", "greedy", "scripted-v2")  # the other parts play the next level against the last
SCRIPTS = ("scripted-v1", "attacker-v1", "defender-v1", "scripted-v2")
CAMPAIGNS = {
    "": "campaign-1939",
    "munich": "munich-general-war",
    "surrender": "use-main-event",
    "supreme": "tsc-europe-at-war",
}


def _scenarios_of(game: str) -> list[str]:
    return [name for name in tkenv.scenarios() if tkenv.scenario_info(name).game == game]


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


def _seats(scenario: str, games: int) -> None:
    factions = tkenv.scenario_info(scenario).factions

    def scores(seat: int) -> np.ndarray:
        return _play(
            scenario, tuple(BOT if each == seat else SCRIPTS[0] for each in range(len(factions))), 0, games
        ).scores

    for seat, faction in enumerate(factions):
        gains = (scores(seat) - scores(-1)) * (-1 if seat else 1)
        half = stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains)
        print(
            f"| {faction} | {gains.mean():+.2f} ({gains.mean() - half:+.2f} to {gains.mean() + half:+.2f}) |",
            flush=True,
        )


def _chances(scenario: str, count: int) -> None:
    """How often the first faction won, by the page's chance, with the bot and a script on either side in turn."""
    games = tkenv.VectorGame(scenario, seeds=arena_seeds(0, count), autoreset=False)
    slots, given, won = [], [], np.zeros(count)
    bot, rivals = tkagents.load(BOT), [tkagents.load(name) for name in ("scripted-v1", "scripted-v2")]
    while len(live := np.flatnonzero(games.to_move >= 0)):
        slots.append(live)
        given.append(chances_against_a_stranger(games, games.observe(features=True, which=live).state_features))
        for number, (rival, side) in enumerate(product(rivals, (1, -1))):
            seats = {name: bot if own == side else rival for name, own in zip(games.factions, games.sides, strict=True)}
            if len(some := live[live % 4 == number]):
                won[some] = games.play(seats, 2 * games.info.ground_units, some).rewards[:, 0] > 0
    chances, results = np.concatenate(given), won[np.concatenate(slots)]
    fifths = [np.minimum(chances * 5 // 1, 4) == fifth for fifth in range(5)]
    cells = [f"{chances[own].mean():.0%} / {results[own].mean():.0%}" if own.any() else "" for own in fifths]
    print(f"| `{scenario}` |", " | ".join(cells), f"| {np.mean((chances - results) ** 2):.3f} | {results.var():.3f} |")


def _by_margin(ours: str, theirs: str, pairs: int) -> None:
    """A pair goes to the agent that made the better score as the Axis."""
    scenarios = _scenarios_of("munich-war")
    leads = [
        np.subtract(*(each.scores for each in _pairs(name, ours, theirs, pairs // len(scenarios))))
        for name in scenarios
    ]
    by_scenario = {name: f"{each.mean() / 2:+.1f}" for name, each in zip(scenarios, leads, strict=True)}
    print(ours, theirs, win_rate((np.sign(np.concatenate(leads)) + 1) / 2), by_scenario, flush=True)


def _by_scenario(campaign: str, ours: str, theirs: str, pairs: int) -> None:
    """Each seat's wins, the paired score, and the share of pairs with the better margin, and then those pooled."""
    pooled = []
    for scenario in sorted(
        _scenarios_of(tkenv.scenario_info(campaign).game), key=lambda name: (name == campaign, is_long(name))
    ):
        axis, allies = _pairs(scenario, ours, theirs, pairs)
        row = np.array([axis.points[:, 0], allies.points[:, 1], (np.sign(axis.scores - allies.scores) + 1) / 2])
        pooled += [row] * (scenario != campaign)
        _print_seats(f"`{scenario}`", *row)
    _print_seats("All but the campaign", *np.hstack(pooled))


def _print_seats(name: str, axis: Any, allies: Any, margins: Any) -> None:
    rates = win_rate(axis), win_rate(allies), paired_score(axis, allies), win_rate(margins)
    print(f"| {name} |", *(f"{rate} |" for rate in rates), flush=True)


def main(part: str, pairs: int) -> None:
    campaign = CAMPAIGNS.get(part.partition("-")[0], CAMPAIGNS[""])
    if part == "short":
        for scenario in (*short_scenarios(), "skirmish"):
            _match(scenario, BOT, (*SCRIPTS, "trained-v1"), pairs)
    elif part in ("long", "held-out"):
        for scenario in filter(is_long, _scenarios_of("totaler-krieg")):
            _match(scenario, BOT, SCRIPTS[::3] if part == "long" else SCRIPTS[1:3], pairs)
    elif part == "seats":
        _seats("campaign-1939", 2 * pairs)
    elif part.endswith("blunders"):
        for seat, found in arena.count_blunders(campaign, [BOT], games=pairs // 2, seed=0)[BOT].items():
            print(f"{seat}: {found}", flush=True)
    elif part == "chances":
        for scenario in ("barbarossa", "munich-little-entente", "fire-in-the-east", "campaign-1939"):
            _chances(scenario, pairs)
    elif part == "levels":
        for scenario, (lower, higher) in product(("barbarossa", "campaign-1939"), pairwise(LEVELS)):
            _match(scenario, higher, [lower], pairs)
    elif part == "munich":
        for ours, theirs in (
            ("scripted-v1", "random"),
            (BOT, "scripted-v1"),
            (BOT, "scripted-v2"),
            (BOT, "trained-v1"),
        ):
            _by_margin(ours, theirs, pairs)
    elif part in ("surrender", "supreme"):
        _by_scenario(campaign, BOT, "scripted-v2", pairs)
    elif part in ("surrender-script", "supreme-script"):
        _by_scenario(campaign, "scripted-v2", "greedy", pairs)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    for argument in sys.argv[1:] or [""]:
        name, _, number = argument.partition(":")
        main(name, int(number or PAIRS))
