"""The scale of the ratings, and the curves of score by turn."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from scipy.special import stdtrit

from tkenv.render.geometry import straight
from tkenv.render.markup import element, fill, stroke, text
from tktraining.arena.ratings import Rating
from tktraining.arena.report.words import printable
from tktraining.arena.results import Conditions, GameResult

# Okabe and Ito's colours, which stay apart for colour-blind readers, and then some of Paul Tol's.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#882255", "#999933", "#332288")
_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 420, 250, 44, 12, 10, 38
Values = NDArray[np.float64]


@dataclass(frozen=True)
class Scale:
    ticks: Sequence[float]

    @classmethod
    def around(cls, values: Sequence[float], most: int = 7, integer: bool = False) -> "Scale":
        low, high = min(values, default=0), max(values, default=0)
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=integer)
        return cls([float(tick) + 0.0 for tick in locator.tick_values(low - (low == high), high + (low == high))])

    def share(self, value: float) -> float:
        """How far along the scale the value lies, from 0 to 1."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class Curve(NamedTuple):
    """A mean after each turn, with its 95% interval."""

    mean: Values
    low: Values
    high: Values


def rating_scale(ratings: Sequence[Rating]) -> Scale:
    """With room for an interval that has no end to run off."""
    values = [value for each in ratings for value in (each.low, each.elo, each.high) if value is not None]
    values += [each.elo - 100 for each in ratings if each.low is None]
    values += [each.elo + 100 for each in ratings if each.high is None]
    return Scale.around([-50, 50, *values], most=8)


def curves(rules: Conditions, games: Sequence[GameResult]) -> dict[str, dict[str, Curve]]:
    """By faction and agent, the margin from that faction's side. A game that ended early keeps its last score."""
    played = [game for game in games if game.scenario == rules.scenario and game.scores and game.forfeit is None]
    turns = max((len(game.scores) for game in played), default=0)
    found: dict[str, dict[str, Curve]] = {}
    for seat, (faction, side) in enumerate(zip(rules.factions, rules.sides, strict=True)):
        by_agent: dict[str, dict[int, list[Values]]] = defaultdict(lambda: defaultdict(list))
        for game in played:
            padded = [*game.scores, *[game.score] * (turns - len(game.scores))]
            by_agent[game.seats[seat]][game.seed].append(side * np.array(padded, np.float64))
        if by_agent:
            found[faction] = {agent: _curve(list(by_seed.values())) for agent, by_seed in by_agent.items()}
    return found


def _curve(by_seed: Sequence[Sequence[Values]]) -> Curve:
    """Games on one seed share their dice, so each seed counts once. One seed gives no interval."""
    means = np.array([np.mean(games, axis=0) for games in by_seed])
    mean, seeds = means.mean(axis=0), len(means)
    half = stdtrit(seeds - 1, 0.975) * means.std(axis=0, ddof=1) / seeds**0.5 if seeds > 1 else 0.0
    return Curve(mean, mean - half, mean + half)


def score_charts(panels: Mapping[str, Mapping[str, Curve]], colours: Mapping[str, str]) -> dict[str, Markup]:
    """A chart for each faction."""
    return {faction: _chart(lines, colours, f"Margin by turn as {faction}") for faction, lines in panels.items()}


def _chart(lines: Mapping[str, Curve], colours: Mapping[str, str], label: str) -> Markup:
    means = np.array([curve.mean for curve in lines.values()])
    turns, reach = means.shape[1], max(float(np.ptp(means)), 1.0) / 2  # the band of a few games must not flatten all
    ends = [max(min(each.low.min() for each in lines.values()), means.min() - reach)]
    ends += [min(max(each.high.max() for each in lines.values()), means.max() + reach)]
    scale, right, bottom = Scale.around([0, *ends], most=6), _WIDTH - _RIGHT, _HEIGHT - _BOTTOM

    def x(turn: float) -> float:
        return _LEFT + (right - _LEFT) * ((turn - 1) / (turns - 1) if turns > 1 else 0.5)

    def y(value: float) -> float:
        return bottom - (bottom - _TOP) * min(max(scale.share(value), 0), 1)

    def points(values: Values) -> list[tuple[float, float]]:
        return [(x(turn), y(float(value))) for turn, value in enumerate(values, 1)]

    parts = []
    for tick in scale.ticks:
        parts.append(stroke(f"M{_LEFT} {y(tick):.1f}H{right}", "#e6e0d2" if tick else "#626a70", 1))
        parts.append(text(f"{tick:+g}" if tick else "0", (_LEFT - 7, y(tick) + 4), text_anchor="end"))
    marked = [turn for turn in Scale.around([1, turns], most=9, integer=True).ticks if 1 <= turn <= turns]
    parts += [text(f"{turn:g}", (x(turn), bottom + 16), text_anchor="middle") for turn in marked]
    parts.append(text("after game turn", ((_LEFT + right) / 2, _HEIGHT - 4), text_anchor="middle"))
    drawn = [(agent, colour, lines[agent]) for agent, colour in reversed(list(colours.items())) if agent in lines]
    for _, colour, curve in drawn:
        parts.append(fill(straight([points(curve.low) + points(curve.high)[::-1]]), colour, fill_opacity=0.14))
    for agent, colour, curve in drawn:
        line = points(curve.mean)
        title = element("title", str(Markup.escape(f"{printable(agent)}: {curve.mean[-1]:+.1f} at the end")))
        end = element("circle", cx=line[-1][0], cy=line[-1][1], r=3.2, fill=colour)
        parts.append(element("g", title, stroke(straight([line]), colour, 2.2, stroke_linejoin="round"), end))
    view = f"0 0 {_WIDTH} {_HEIGHT}"
    return Markup(element("svg", *parts, viewBox=view, role="img", aria_label=printable(label)))
