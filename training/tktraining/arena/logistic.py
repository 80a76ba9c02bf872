"""Logistic regression on games that come in clusters, with bootstrap intervals. It knows nothing of agents."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog
from scipy.sparse import csr_array
from scipy.special import expit, ndtri, stdtrit

Reals = NDArray[np.float64]
Indexes = NDArray[np.int64]

TAIL = 0.025
ROUNDING = 1e-7
MOST_STEPS = 200
NUMBERS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Sample:
    """Games, each in a cell (a row of the design) and in a cluster. Both are numbered from 0 without gaps."""

    cells: Indexes
    clusters: Indexes
    points: Reals


@dataclass(frozen=True)
class Fit:
    """Log-odds for each contrast: NaN if the design does not identify it, and infinite at open ends."""

    value: Reals
    low: Reals
    high: Reals


def fit(design: Reals, sample: Sample, resamples: int, contrasts: Reals | None = None) -> Fit:
    """Fit P(win) = expit(design @ value), with 95% intervals from a Bayesian bootstrap over the clusters.

    Half an imaginary win and half a loss for each free parameter, shared out over the cells by leverage, keep every
    value finite. They are reweighted like the real games, which for a single cell gives Jeffreys's interval.
    Each row of `contrasts` is a weighted sum of the parameters to report. By default they are the parameters alone.
    """
    contrasts = np.eye(design.shape[1]) if contrasts is None else contrasts
    basis = _row_space(design)
    reduced = design @ basis
    wins, games = np.bincount(sample.cells, sample.points), np.bincount(sample.cells).astype(np.float64)
    imaginary = np.square(np.linalg.qr(reduced * np.sqrt(games)[:, None])[0]).sum(1) / 2
    centre = _maximize(reduced, (wins + imaginary)[None], (games + 2 * imaginary)[None], np.zeros(basis.shape[1]), 1e-6)
    reported = contrasts @ basis
    value = reported @ centre[0]

    where = sample.cells, sample.clusters
    wins_in, games_in = csr_array((sample.points, where)), csr_array((np.ones(len(sample.points)), where))
    rng, draws = np.random.default_rng(0), []
    at_once = max(1, NUMBERS_AT_ONCE // max(*games_in.shape, basis.shape[1] ** 2))
    for first in range(0, resamples, at_once):
        count = min(at_once, resamples - first)
        weights = rng.standard_exponential((games_in.shape[1], count))
        won, lost = rng.standard_gamma(imaginary, (2, count, len(games)))
        draws.append(_maximize(reduced, (wins_in @ weights).T + won, (games_in @ weights).T + won + lost, centre[0]))
    low, high = np.quantile(np.concatenate(draws) @ reported.T, [TAIL, 1 - TAIL], axis=0, method="weibull")

    by_column = np.count_nonzero(games_in.T @ np.abs(design), axis=0)
    clusters = np.where(contrasts != 0, by_column, games_in.shape[1]).min(1)
    known = _spanned(contrasts, basis)
    widening = _widening(np.maximum(clusters, 2))
    falls, rises = _unbounded(design, wins.astype(float), games, contrasts, known)
    low = np.where(falls | (clusters < 2), -np.inf, value - widening * np.maximum(value - low, 0))
    high = np.where(rises | (clusters < 2), np.inf, value + widening * np.maximum(high - value, 0))
    return Fit(*(np.where(known, each, np.nan) for each in (value, low, high)))


def _maximize(design: Reals, wins: Reals, games: Reals, start: Reals, tolerance: float = 0.03) -> Reals:
    """Newton's method for every row of `wins` and `games` at once. The error is about `tolerance` squared."""
    size = design.shape[1]
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    values, active = np.tile(start, (len(wins), 1)), np.arange(len(wins))
    for _ in range(MOST_STEPS):
        chances = expit(values[active] @ design.T)
        expected = games[active] * chances
        curvature = ((expected * (1 - chances) + 1e-12) @ products).reshape(-1, size, size)
        step = np.linalg.solve(curvature, ((wins[active] - expected) @ design)[:, :, None])[:, :, 0]
        # A step shortened like this always raises a logistic likelihood, however far away it starts.
        reach = np.abs(step @ design.T).max(1) + 1e-12
        values[active] += step * (np.log1p(reach) / reach)[:, None]
        if not len(active := active[reach > tolerance]):
            break
    return values


def _widening(clusters: Indexes) -> Reals:
    """From the bootstrap's spread, which is too small when clusters are few, to that of Student's interval."""
    return np.asarray(stdtrit(clusters - 1, TAIL) / ndtri(TAIL) * np.sqrt((clusters + 1) / (clusters - 1)))


def _row_space(design: Reals) -> Reals:
    """An orthonormal basis, in columns."""
    squares, vectors = np.linalg.eigh(design.T @ design)
    return np.asarray(vectors[:, squares > ROUNDING])


def _spanned(contrasts: Reals, basis: Reals) -> NDArray[np.bool_]:
    """The contrasts that lie wholly in a row space, and so are identified by those rows."""
    return np.asarray(np.square(contrasts @ basis).sum(1) > np.square(contrasts).sum(1) - ROUNDING)


def _unbounded(
    design: Reals, wins: Reals, games: Reals, contrasts: Reals, wanted: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Which contrasts can fall, and which can rise, without end while fitting the real games no worse."""
    mixed = (wins > 0) & (wins < games)
    swept = design[~mixed] * np.where(wins[~mixed] > 0, -1, 1)[:, None]
    found = np.zeros((2, len(contrasts)), np.bool_)
    for index in np.flatnonzero(wanted & ~_spanned(contrasts, _row_space(design[mixed]))):
        for end, sign in enumerate((1, -1)):
            cost = sign * contrasts[index]
            best = linprog(cost, swept, np.zeros(len(swept)), design[mixed], np.zeros(mixed.sum()), bounds=(-1, 1))
            found[end, index] = best.fun is None or best.fun < -1e-6
    return found
