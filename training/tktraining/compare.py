"""Runs side by side: their curves, with intervals over seeds, and their final bots against each other."""

import io
import itertools
import json
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import stats

import tkenv
from tkagents import sources
from tkagents.checkpoint import POLICY_FILE, Checkpoint
from tkagents.own_code import code_for
from tkenv.files import unknown, validate
from tkenv.files.sizes import MAX_RECORD_BYTES, read_bytes
from tkenv.storage.atomic import write_atomically
from tktraining import arena, runs
from tktraining.config import ConfigError, TrainConfig
from tktraining.evaluate.intervals import paired_score
from tktraining.metrics import METRICS_FILE, Row, read_metrics, write_table
from tktraining.settings import flattened, shown

CURVE_POINTS = 60
# The settings that do not make a run another kind of run.
_INCIDENTAL = {"seed", "workers", "ray_address", "worker_timeout", "device", "learner_threads", "checkpoint_seconds"}


class Estimate(NamedTuple):
    """A mean, with its 95% interval over seeds. One seed gives none."""

    mean: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, values: Sequence[float]) -> "Estimate":
        if len(values) < 2:
            return cls(fmean(values), None, None)
        half = float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))
        return cls(fmean(values), fmean(values) - half, fmean(values) + half)


class Match(NamedTuple):
    """The first variant's share of the points. With one seed a side, the interval is over the games."""

    first: str
    second: str
    seeds: int
    games: int
    score: Estimate


class _Run(NamedTuple):
    agent: str
    config: TrainConfig
    rows: list[Row]
    factions: frozenset[str]  # that it can play


@dataclass(frozen=True)
class Comparison:
    """A variant is the runs that differ in nothing but their seed. It draws itself in a notebook."""

    metric: str
    curves: dict[str, list[NDArray[np.float64]]]  # by variant, for each seed: its decisions, and the metric
    matches: list[Match]

    def final(self, variant: str) -> Estimate:
        return Estimate.of([float(curve[1, -1]) for curve in self.curves[variant]])

    def band(self, variant: str) -> tuple[NDArray[np.float64], list[Estimate]]:
        """Over the decisions that all its seeds have reached."""
        curves = self.curves[variant]
        last = min(curve[0, -1] for curve in curves)
        points = np.unique(np.linspace(min(last, max(curve[0, 0] for curve in curves)), last, CURVE_POINTS))
        return points, [Estimate.of(each) for each in np.transpose([np.interp(points, *c) for c in curves]).tolist()]

    def _repr_png_(self) -> bytes:
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        axes, lines = figure.subplots(), []
        for variant, curves in self.curves.items():
            points, estimates = self.band(variant)
            means, lows, highs = np.array(estimates, np.float64).T
            lines += axes.plot(points, means, marker="o" if len(points) < 2 else "")
            axes.fill_between(points, lows, highs, color=lines[-1].get_color(), alpha=0.15, linewidth=0)
            for curve in curves if len(curves) > 1 else ():
                axes.plot(*curve, color=lines[-1].get_color(), alpha=0.35, linewidth=0.6)
        is_share = self.metric.split("/")[0] == "evaluation"
        axes.set(
            xlabel="Decisions played", ylabel=_literal("Share of evaluation games won" if is_share else self.metric)
        )
        axes.set(title="Means, with 95% intervals over seeds", ylim=(0, 1) if is_share else None)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.legend(lines, [_literal(f"{name} (seeds: {len(curves)})") for name, curves in self.curves.items()])
        axes.grid(alpha=0.3)
        figure.savefig(picture := io.BytesIO(), format="png", dpi=110)
        return picture.getvalue()

    def __str__(self) -> str:
        lines = [f"{name}: {self.metric} ends at {_figure(self.final(name), 'g')}" for name in self.curves]
        lines += [
            f"{each.first} scores {_figure(each.score, '%')} against {each.second}, in {each.games:,} games"
            for each in self.matches
        ]
        return "\n".join(lines)

    def save(self, out: Path | None) -> Path:
        """Into an empty folder, by default a new one among the runs."""
        folder = runs.make_folder(out, "comparison")
        write_atomically(folder / "curves.png", self._repr_png_())
        bands = ((name, *each) for name in self.curves for each in zip(*self.band(name), strict=True))
        write_table(folder / "curves.csv", ({"variant": n, "decisions": round(x), **y._asdict()} for n, x, y in bands))
        if self.matches:
            rows = (
                each._asdict() | {"score": each.score.mean, "low": each.score.low, "high": each.score.high}
                for each in self.matches
            )
            write_table(folder / "matches.csv", rows)
        return folder


def _literal(text: str) -> str:
    """Matplotlib reads what lies between dollars as a formula."""
    return text.replace("$", r"\$")


def _figure(estimate: Estimate, kind: str) -> str:
    mean, low, high = (format(each or 0, ".1%" if kind == "%" else ".3g") for each in estimate)
    return mean if estimate.low is None else f"{mean} ({low} to {high})"


def compare(
    folders: Sequence[str | os.PathLike[str]],
    metric: str = "evaluation",
    games: int = 100,
    on_notice: Callable[[str], None] = print,
) -> Comparison:
    """As `tk compare`. Each folder is a run or holds runs, and is followed by any code that their bots need.

    `metric` is a column of `metrics.csv`, or the mean of all that lie under it. `games` are for each pair of seeds.
    """
    if isinstance(folders, str | os.PathLike):
        folders = [folders]
    if games < 0:
        raise ConfigError(f"the number of games must be 0 or more, not {games}")
    found = {run.agent: run for folder in folders for run in _runs_in(os.fspath(folder), plays=games > 0)}
    variants = _variants(list(found.values()))
    curves = {name: [_curve(run, metric) for run in seeds] for name, seeds in variants.items()}
    pairs = itertools.combinations(variants if games else (), 2)
    matches = (_match(*pair, variants, games, on_notice) for pair in pairs)
    return Comparison(metric, curves, [each for each in matches if each])


def _runs_in(text: str, plays: bool) -> list[_Run]:
    top, *code = sources.with_code(text)
    patterns = (POLICY_FILE, f"*/{POLICY_FILE}", f"*/*/{POLICY_FILE}")
    if not (folders := sorted(file.parent for each in patterns for file in Path(top).glob(each))):
        raise ConfigError(f"{top} is no run, and holds none")
    found = []
    for folder in folders:
        network, file = Checkpoint.load(folder).network, folder / "config.json"
        try:
            settings = dict(json.loads(read_bytes(file, MAX_RECORD_BYTES, ConfigError)))
        except (ValueError, TypeError):
            raise ConfigError(f"{file} is missing or damaged") from None
        settings.pop("format_version", None)
        agent = "+".join([str(folder.resolve()), *filter(None, code_for(network.own, code, top) if plays else ())])
        factions = frozenset(network.layout.factions) - set(network.untrained)
        found.append(
            _Run(agent, validate(TrainConfig, settings, str(file), ConfigError), read_metrics(folder), factions)
        )
    return found


def _variants(found: Sequence[_Run]) -> dict[str, list[_Run]]:
    """Each is called by the settings in which they differ, but for those that follow from its model."""
    settings = [flattened(run.config.model_dump(exclude=_INCIDENTAL)) for run in found]
    keys = dict.fromkeys(key for each in settings for key in each)
    differing = [key for key in keys if len({shown(each.get(key)) for each in settings}) > 1]
    kinds = [tuple(shown(each.get(key)) for key in differing) for each in settings]
    for key in differing[::-1]:  # a setting that tells no variants apart is left out, the later ones first
        rest = [each for each in differing if each != key]
        if len({tuple(shown(each.get(key)) for key in rest) for each in settings}) == len(set(kinds)):
            differing = rest
    variants = defaultdict(list)
    for run, each in zip(found, settings, strict=True):
        variants[", ".join(f"{key}={shown(each.get(key))}" for key in differing) or "all runs"].append(run)
    return dict(variants)


def _curve(run: _Run, metric: str) -> NDArray[np.float64]:
    known = dict.fromkeys(name for row in run.rows for name in row)
    columns = [name for name in known if name == metric or name.startswith(f"{metric}/")]
    if not columns:
        groups = dict.fromkeys(name.partition("/")[0] for name in known)
        cause = unknown("metric", metric, known if "/" in metric else groups) if known else f"it has no {METRICS_FILE}"
        raise ConfigError(f"{run.agent}: {cause}")
    points = ((row["decisions"], [row[name] for name in columns if name in row]) for row in run.rows)
    return np.transpose([(decisions, fmean(values)) for decisions, values in points if values])


def _match(
    first: str, second: str, variants: dict[str, list[_Run]], games: int, notice: Callable[[str], None]
) -> Match | None:
    """Each seed's bot meets one of the other variant's, on seeds of its own, so the pairs are independent."""
    ours, theirs = variants[first], variants[second]
    scenarios = [name for name in dict.fromkeys(ours[0].config.scenarios) if name in theirs[0].config.scenarios]
    needed = {faction for name in scenarios for faction in tkenv.scenario_info(name).factions}
    if not scenarios or any(not needed <= run.factions for run in (*ours, *theirs)):
        notice(f"{first} and {second} do not meet: that takes a scenario in which both play every seat.")
        return None
    notice(f"Playing {first} against {second}.")
    scores = []
    for seed, (one, other) in enumerate(zip(ours, theirs, strict=False)):
        agents = {"first": one.agent, "second": other.agent}
        played = (arena.play(each, agents, games, seed, pairs_only=True) for each in scenarios)
        points = np.array([game.points for each in played for game in each.games])  # the two games of a pair in turn
        scores.append(paired_score(points[::2], 1 - points[1::2]))
    mean, low, high = Estimate.of([each.share for each in scores])
    low, high = (scores[0].low, scores[0].high) if low is None or high is None else (max(low, 0), min(high, 1))
    return Match(first, second, len(scores), sum(each.games for each in scores), Estimate(mean, low, high))
