"""Bradley-Terry ratings on an Elo scale, for each agent and for each agent as each faction.

The log-odds that the first side wins are the scenario's seat advantage, plus the mean rating in that side's seats,
less the mean rating in the other side's.
"""

import math
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from tkenv.files import unknown
from tktraining.arena.logistic import Indexes, Sample, fit
from tktraining.arena.results import ANCHOR, Conditions, GameResult
from tktraining.arena.selection import first_side_points, select
from tktraining.arena.storage import Tournament
from tktraining.config import ConfigError

ELO = 400 / math.log(10)  # Elo points in one unit of log-odds
RESAMPLES = 2000
FEWEST_RESAMPLES = 39  # with fewer, none lies in a tail of 2.5%


@dataclass(frozen=True)
class Rating:
    """Elo points and their 95% interval. An end is None if the games set no limit there, as after winning them all."""

    elo: float
    low: float | None
    high: float | None
    games: int

    def __str__(self) -> str:
        if self.low == self.elo == self.high == 0:
            return "0 (anchor)"
        if self.low is None:
            interval = "no limits" if self.high is None else f"at most {round(self.high):+}"
        elif self.high is None:
            interval = f"at least {round(self.low):+}"
        else:
            interval = f"{round(self.low):+} to {round(self.high):+}"
        return f"{round(self.elo):+} ({interval})"


@dataclass(frozen=True)
class Ratings:
    """Whatever the games do not identify is left out."""

    anchor: str  # rated 0, overall and as every faction
    agents: dict[str, Rating]  # best first
    factions: dict[str, dict[str, Rating]]  # by agent, then faction
    advantages: dict[str, Rating]  # by scenario: what the first side's seats are worth between equals
    unrated: tuple[str, ...]  # agents that no chain of games ties to the anchor


class Role(NamedTuple):
    """What has a rating: an agent, or an agent as one faction."""

    agent: str
    faction: str | None


def rate(
    tournament: Tournament, scenario: str | None = None, *, anchor: str | None = None, resamples: int = RESAMPLES
) -> Ratings:
    """Rate the agents on all the games, or on those of one scenario. The same games always give the same figures.

    The anchor is `scripted-v1` or, if that played no game of the tournament, the first agent that did.
    """
    if resamples < FEWEST_RESAMPLES:
        raise ConfigError(f"a 95% interval needs at least {FEWEST_RESAMPLES} resamples, not {resamples}")
    conditions, games = select(tournament, scenario)
    names = _names(tournament)
    if anchor is not None and anchor not in names:
        raise ConfigError(unknown("anchor", anchor, names))
    anchor = anchor or (names[0] if names and ANCHOR not in names else ANCHOR)
    overall = _estimate(games, conditions, anchor, resamples, by_faction=False)
    by_faction = _estimate(games, conditions, anchor, resamples, by_faction=True)
    # With no limit at either end, a split between factions would rest on the imaginary games alone.
    by_faction = {role: rating for role, rating in by_faction.items() if (rating.low, rating.high) != (None, None)}

    rated = {name: overall[Role(name, None)] for name in names if Role(name, None) in overall}
    rated = dict(sorted(rated.items(), key=lambda item: -item[1].elo))
    all_factions = dict.fromkeys(faction for each in conditions.values() for faction in each.factions)
    factions = {
        name: {
            faction: by_faction[Role(name, faction)] for faction in all_factions if Role(name, faction) in by_faction
        }
        for name in rated
    }
    advantages = {name: overall[name] for name in conditions if name in overall}
    unrated = tuple(name for name in dict.fromkeys([*tournament.agents, *names]) if name not in rated)
    return Ratings(anchor, rated, factions, advantages, unrated)


def leads(tournament: Tournament, scenario: str | None, by_faction: bool) -> dict[tuple[Role, Role], Rating]:
    """How far each role is ahead of each other of its faction, where the games identify that. No anchor enters it."""
    conditions, played = select(tournament, scenario)
    rows, sample, games = _design(played, conditions, by_faction)
    roles = [key for key in games if isinstance(key, Role)]
    if not (pairs := [(one, other) for one, other in combinations(roles, 2) if one.faction == other.faction]):
        return {}
    design = np.array([[row.get(key, 0.0) for key in games] for row in rows])
    contrasts = np.array([[float(key == one) - float(key == other) for key in games] for one, other in pairs])
    found, ahead = fit(design, sample, RESAMPLES, contrasts), {}
    for (one, other), value, low, high in zip(pairs, found.value, found.low, found.high, strict=True):
        if not math.isnan(value):
            fewest = min(games[one], games[other])
            ahead[one, other] = Rating(ELO * float(value), _end(low), _end(high), fewest)
            ahead[other, one] = Rating(-ELO * float(value), _end(-high), _end(-low), fewest)
    return ahead


def _names(tournament: Tournament) -> list[str]:
    """The agents that played, in the tournament's order."""
    played = {agent for game in tournament.games for agent in game.seats}
    return [name for name in dict.fromkeys([*tournament.agents, *sorted(played)]) if name in played]


def _numbered(keys: Iterable[Hashable]) -> Indexes:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def _points(game: GameResult, conditions: Conditions, by_faction: bool) -> float | None:
    """The first side's, or None to leave the game out. An agent that sits on both sides must not gain by a forfeit."""
    if game.forfeit is not None:
        culprit, sides = game.seats[conditions.factions.index(game.forfeit.faction)], conditions.sides
        shares = [side / sides.count(side) for agent, side in zip(game.seats, sides, strict=True) if agent == culprit]
        if min(shares) < 0 < max(shares):
            return None if by_faction or abs(sum(shares)) < 1e-9 else float(sum(shares) < 0)
    return first_side_points(game, conditions)


def _design(
    played: list[GameResult], conditions: dict[str, Conditions], by_faction: bool
) -> tuple[list[dict[Role | str, float]], Sample, Counter[Role | str]]:
    """A row of weights for each seating, the games that count, and how many of them each role and scenario has."""
    points = [_points(game, conditions[game.scenario], by_faction) for game in played]
    played = [game for game, won in zip(played, points, strict=True) if won is not None]
    seatings = [(game.scenario, game.seats) for game in played]
    sample = Sample(
        cells=_numbered(seatings),
        clusters=_numbered((game.scenario, game.seed) for game in played),
        points=np.array([won for won in points if won is not None], np.float64),
    )
    rows: list[dict[Role | str, float]] = []
    games: Counter[Role | str] = Counter()
    for (scenario, agents), count in Counter(seatings).items():
        row: dict[Role | str, float] = {scenario: 1.0}
        sides = conditions[scenario].sides
        for agent, faction, side in zip(agents, conditions[scenario].factions, sides, strict=True):
            role = Role(agent, faction if by_faction else None)
            row[role] = row.get(role, 0.0) + side / sides.count(side)
        rows.append(row)
        games.update(dict.fromkeys(row, count))
    return rows, sample, games


def _estimate(
    played: list[GameResult], conditions: dict[str, Conditions], anchor: str, resamples: int, by_faction: bool
) -> dict[Role | str, Rating]:
    """The identified ratings by role, and seat advantages by scenario."""
    rows, sample, games = _design(played, conditions, by_faction)
    if not rows:
        return {}
    ratings = {key: Rating(0.0, 0.0, 0.0, games[key]) for key in games if isinstance(key, Role) and key.agent == anchor}
    free = [key for key in games if key not in ratings]
    found = fit(np.array([[row.get(key, 0.0) for key in free] for row in rows]), sample, resamples)
    return ratings | {
        key: Rating(ELO * float(value), _end(low), _end(high), games[key])
        for key, value, low, high in zip(free, found.value, found.low, found.high, strict=True)
        if not math.isnan(value)
    }


def _end(log_odds: float) -> float | None:
    return ELO * float(log_odds) if math.isfinite(log_odds) else None
