"""How the wars went, as rows for a spreadsheet or a page."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median_low
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tktraining.arena.courses import NOBODY, moments, years_of
from tktraining.balance.results import Balance, Sample, points_of

Row = dict[str, Any]


def chances(balance: Balance) -> Iterator[Row]:
    """A row for each side of each scenario."""
    for sample in balance.samples:
        for side, name in zip((1, -1), sample.sides, strict=True):
            chance, margin = sample.chance(side), side * float(np.mean(sample.scores))
            row: Row = {"scenario": sample.name, "side": name, "games": chance.games, "chance": chance.share}
            row |= {"low": chance.low, "high": chance.high, "margin": margin}
            if sample is not balance.samples[0]:
                change = balance.change(sample) if side > 0 else balance.change(sample).reversed()
                row |= {"change": change.mean, "change_low": change.low, "change_high": change.high}
                row["measurable"] = "yes" if change.is_measurable else "no"
            yield row


def games(balance: Balance) -> Iterator[Row]:
    for sample in balance.samples:
        for seed, score, points in zip(balance.seeds, sample.scores, points_of(sample.scores).tolist(), strict=True):
            yield {"scenario": sample.name, "seed": seed, "score": score, "points": points}


def _turn(sample: Sample, turn: float) -> str:
    turns = sample.rules.turns
    return sample.rules.names.turns[turns[min(int(turn), len(turns) - 1)]]


def countries(sample: Sample) -> Iterator[Row]:
    """When each first enters the war for a faction, or falls, in order of time."""
    turns: dict[tuple[str, str, str], list[int]] = defaultdict(list)
    for course in sample.courses:
        firsts = {(country, what, faction): turn for country, what, faction, turn in course.changes[::-1]}
        for key, turn in firsts.items():
            turns[key].append(turn)
    for (country, what, faction), own in sorted(turns.items(), key=lambda item: (median_low(item[1]), item[0])):
        early, usual, late = (_turn(sample, each) for each in np.quantile(own, [0.1, 0.5, 0.9], method="inverted_cdf"))
        share = len(own) / len(sample.courses)
        yield {"country": country, "event": what, "faction": faction, "share": share} | {
            "median": usual,
            "early": early,
            "late": late,
        }


def choices(sample: Sample) -> Iterator[Row]:
    """Of the games in which each card or strategy was on offer: how often it was chosen, and how its faction did."""
    games: dict[tuple[int, str], list[tuple[int, float]]] = defaultdict(list)
    factions, sides = sample.rules.info.factions, sample.rules.sides
    for course, score in zip(sample.courses, sample.scores, strict=False):
        for faction, options in course.options.items():
            margin = sides[seat := factions.index(faction)] * score
            for label, turn in options.items():
                games[seat, label].append((turn, margin))
    rows = []
    for (seat, label), own in games.items():
        turns, margins = np.array(own).T
        taken = turns != NOBODY
        row: Row = {"faction": factions[seat], "choice": label, "offered": len(own), "chosen": int(taken.sum())}
        row["median"] = _turn(sample, when := median_low(turns[taken])) if taken.any() else ""
        for name, values in (("won", points_of(margins)), ("margin", margins)):
            for key, of in ((name, taken), (f"{name}_without", ~taken)):
                row[key] = float(values[of].mean()) if of.any() else None
        rows.append(((seat, when if taken.any() else np.inf, label), row))
    return (row for _, row in sorted(rows, key=lambda each: each[0]))


def losses(sample: Sample) -> Iterator[Row]:
    """The mean steps that each faction loses in each year."""
    if sample.courses:
        so_far, before = np.mean([course.losses for course in sample.courses], axis=0), 0
        for year, turn in {year: turn for turn, year in enumerate(years_of(sample.rules))}.items():
            lost, before = (so_far[turn] - before).tolist(), so_far[turn]
            yield {"year": year or "all", **dict(zip(sample.rules.info.factions, lost, strict=True))}


def holdings(sample: Sample) -> dict[str, NDArray[np.float64]]:
    """For each moment, the share of the games in which each faction holds each hex."""
    if not sample.courses:
        return {}
    rules, seats = sample.rules, np.arange(len(sample.rules.sides))
    counts = sum(course.holders(len(rules.hexmap.grid))[:, None] == seats[:, None] for course in sample.courses)
    labels = ["At the start" if turn < 0 else f"After {_turn(sample, turn)}" for turn in moments(rules)]
    return dict(zip(labels, np.divide(counts, len(sample.courses)), strict=True))


def cities(sample: Sample) -> Iterator[Row]:
    """The holdings of the hexes that have a name."""
    rules = sample.rules
    for moment, shares in holdings(sample).items():
        for hex_, tile in rules.art.tiles.items():
            if tile.name:
                held = dict(zip(rules.info.factions, shares[:, hex_].tolist(), strict=True))
                yield {"moment": moment, "hex": tile.number, "name": tile.name, **held}
