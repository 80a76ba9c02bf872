"""The blunders of many games, summed by agent and faction, with 95% intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.blunders import Blunders
from tktraining.arena.results import GameResult
from tktraining.evaluate.intervals import Z, win_rate

ALL = "all"  # in place of a faction: every seat that the agent held
LEAST_SEEDS = 5  # for an interval


class Measure(NamedTuple):
    title: str
    parts: tuple[str, ...]  # the fields of `Blunders` that it adds up
    whole: str | None = None  # the field that it is a share of; otherwise it is counted by the game


MEASURES = {
    "capitals": Measure("Capitals lost without a fight", ("capitals",)),
    "minor_capitals": Measure("Minor capitals lost without a fight", ("minor_capitals",)),
    "unsupplied": Measure("Steps out of supply", ("unsupplied_steps",), "steps"),
    "unsupplied_in_total_war": Measure(
        "Steps out of supply in Total War", ("total_war_unsupplied_steps",), "total_war_steps"
    ),
    "idle": Measure("Steps idle", ("idle_steps",), "mobile_steps"),
    "undone": Measure("Actions undone", ("undone_detachments", "undone_combinations", "undone_moves")),
    "undone_detachments": Measure("Detachments undone", ("undone_detachments",)),
    "undone_combinations": Measure("Combinations undone", ("undone_combinations",)),
    "undone_moves": Measure("Moves undone", ("undone_moves",)),
    "overstacked": Measure("Steps lost to overstacking", ("overstacked_steps",)),
    "stray_markers": Measure("Markers out of reach", ("stray_markers",), "markers"),
    "stray_air_units": Measure("Air units out of reach", ("stray_air_units",), "air_units"),
}


@dataclass(frozen=True)
class Figure:
    """`count` out of `of`. `value` is their ratio: a share, or else a number per game. Few seeds give no interval."""

    count: int
    of: int
    is_share: bool
    value: float
    low: float | None = None
    high: float | None = None

    @property
    def interval(self) -> str:
        """In percent, or per 100 games."""
        return (
            "" if self.low is None or self.high is None else f"{self._times_100(self.low)}-{self._times_100(self.high)}"
        )

    @property
    def shown(self) -> str:
        return self._times_100(self.value) + "%" * self.is_share

    def _times_100(self, value: float) -> str:
        return f"{100 * value:,.{int(self.value < 0.2)}f}"

    def __str__(self) -> str:
        return f"{self.shown} ({self.interval})" if self.interval else self.shown


@dataclass(frozen=True)
class BlunderReport:
    """One agent's blunders in one scenario, as one faction or in all its seats."""

    games: int
    figures: dict[str, Figure]  # by key of `MEASURES`, without those that never had a chance to arise
    opening: tuple[str, ...] = ()  # a faction's commonest
    opening_share: Figure | None = None

    def __str__(self) -> str:
        lines = [f"{self.games:,} games"]
        for key, each in self.figures.items():
            amount = each if each.is_share else f"{each.count:,}, or {each} per 100 games"
            lines.append(f"{MEASURES[key].title}: {amount}")
        if self.opening_share:
            lines.append(f"Commonest opening: cards {', '.join(self.opening)}, in {self.opening_share} of games")
        return "\n".join(lines)


Seat = tuple[GameResult, Blunders]


def reports(games: Iterable[GameResult], factions: Sequence[str]) -> dict[str, dict[str, BlunderReport]]:
    """Of one scenario's games: by agent, and then `ALL` and each faction. Games without blunders are left out."""
    held: dict[str, dict[str, list[Seat]]] = defaultdict(lambda: {key: [] for key in (ALL, *factions)})
    for game in games:
        for agent, faction, blunders in zip(game.seats, factions, game.blunders, strict=False):
            held[agent][ALL].append((game, blunders))
            held[agent][faction].append((game, blunders))
    return {
        agent: {faction: _report(seats, faction != ALL) for faction, seats in own.items() if seats}
        for agent, own in held.items()
    }


def _report(seats: Sequence[Seat], with_opening: bool) -> BlunderReport:
    seeds = np.unique([game.seed for game, _ in seats], return_inverse=True)[1]
    games = np.bincount(
        list({(game.seed, game.seats): seed for (game, _), seed in zip(seats, seeds, strict=True)}.values())
    )
    columns = dict(zip(Blunders._fields, zip(*(blunders for _, blunders in seats), strict=True), strict=True))
    by_seed = {
        name: np.bincount(seeds, column) for name, column in columns.items() if name != "opening" and None not in column
    }
    report = BlunderReport(int(games.sum()), _figures(by_seed, games))
    if with_opening and (openings := Counter(filter(None, columns["opening"]))):
        opening = openings.most_common(1)[0][0]
        share = _share(np.bincount(seeds, [each == opening for each in columns["opening"]]), games)
        return replace(report, opening=opening, opening_share=share)
    return report


def _figures(by_seed: Mapping[str, NDArray[np.number]], games: NDArray[np.number]) -> dict[str, Figure]:
    figures = {}
    for key, measure in MEASURES.items():
        if parts := [by_seed[name] for name in measure.parts if name in by_seed]:
            if measure.whole is None:
                figures[key] = _per_game(np.sum(parts, axis=0), games)
            elif measure.whole in by_seed and by_seed[measure.whole].any():
                figures[key] = _share(parts[0], by_seed[measure.whole])
    return figures


def _variance(counts: NDArray[np.number], wholes: NDArray[np.number]) -> float:
    """Of the total count, from how the seeds differ."""
    residuals = counts - wholes * (counts.sum() / wholes.sum())
    return float(residuals @ residuals) * len(counts) / (len(counts) - 1)


def _per_game(counts: NDArray[np.number], games: NDArray[np.number]) -> Figure:
    """The score interval of a Poisson count, widened as far as the blunders come in bunches."""
    count, of = int(counts.sum()), int(games.sum())
    if len(counts) < LEAST_SEEDS:
        return Figure(count, of, False, count / of)
    bunch = max(_variance(counts, games) / max(count, 1), 1.0)
    low, high = (bunch * ((count / bunch + Z**2 / 4) ** 0.5 + sign * Z / 2) ** 2 / of for sign in (-1, 1))
    return Figure(count, of, False, count / of, low if count else 0.0, high)


def _share(counts: NDArray[np.number], wholes: NDArray[np.number]) -> Figure:
    """Wilson's interval, for as many independent trials as explain the variance between seeds."""
    count, of, seeds = int(counts.sum()), int(wholes.sum()), np.count_nonzero(wholes)
    share = min(count / of, 1.0)
    if seeds < LEAST_SEEDS:
        return Figure(count, of, True, share)
    variance = _variance(counts, wholes) / of**2
    worth = share * (1 - share) / variance if variance > 1e-18 else seeds
    rate = win_rate(np.broadcast_to(share, int(min(max(worth, seeds), of, 1e6))))
    return Figure(count, of, True, share, rate.low, rate.high)
