"""Results as they were played, with no model behind them: the payoff matrix, and each agent's games seat by seat."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tktraining.arena.results import GameResult
from tktraining.arena.selection import first_side_points, select, team
from tktraining.arena.storage import Tournament
from tktraining.evaluate.intervals import Rate, paired_score, win_rate


@dataclass(frozen=True)
class SeatResult:
    """An agent's games of one scenario with the same agents in the same seats."""

    scenario: str
    agent: str
    factions: tuple[str, ...]  # that it held
    partners: tuple[str, ...]  # other agents on its side
    opponents: tuple[str, ...]  # the agents on the other side, each once, in the order of their seats
    result: Rate
    mean_margin: float | None  # in points beyond par, from its side, over the games that nobody forfeited
    forfeits: int  # its own


def payoff_matrix(tournament: Tournament, scenario: str | None = None) -> dict[str, dict[str, Rate]]:
    """`matrix[agent][opponent]` is the agent's paired score. Two agents that finished no pair have no entry."""
    matrix: dict[str, dict[str, Rate]] = {agent: {} for agent in tournament.agents}
    for (agent, opponent), pairs in _pairs(tournament, scenario).items():
        if agent < opponent:
            rate = paired_score(*np.array(pairs).T)
            matrix.setdefault(agent, {})[opponent] = rate
            matrix.setdefault(opponent, {})[agent] = Rate(1 - rate.share, 1 - rate.high, 1 - rate.low, rate.games)
    return {agent: {other: row[other] for other in matrix if other in row} for agent, row in matrix.items()}


def pair_scores(tournament: Tournament, agent: str, opponent: str, scenario: str | None = None) -> list[float]:
    """The agent's share of each finished pair against the opponent, by scenario and then by seed."""
    return [(home + away) / 2 for home, away in _pairs(tournament, scenario).get((agent, opponent), [])]


def seat_results(tournament: Tournament, scenario: str | None = None) -> list[SeatResult]:
    """Every agent's results, by scenario, seat, partner and opponent. An agent against itself has one for each side."""
    conditions, games = select(tournament, scenario)
    tables: dict[tuple[str, tuple[str, ...]], list[GameResult]] = defaultdict(list)
    for game in games:
        tables[game.scenario, game.seats].append(game)
    results = []
    for (name, seats), played in tables.items():
        rules = conditions[name]
        points = np.array([first_side_points(game, rules) for game in played], np.float64)
        scores = [game.score for game in played if game.forfeit is None]
        for side in (1, -1):
            own = team(played[0], rules, side)
            for agent in own:
                places = zip(rules.factions, seats, rules.sides, strict=True)
                held = tuple(faction for faction, holder, its_side in places if (holder, its_side) == (agent, side))
                results.append(
                    SeatResult(
                        scenario=name,
                        agent=agent,
                        factions=held,
                        partners=tuple(other for other in own if other != agent),
                        opponents=team(played[0], rules, -side),
                        result=win_rate(points if side > 0 else 1 - points),
                        mean_margin=side * float(np.mean(scores)) + 0.0 if scores else None,
                        forfeits=sum(game.forfeit is not None and game.forfeit.faction in held for game in played),
                    )
                )
    return sorted(results, key=lambda each: (each.agent, each.scenario, each.factions, each.partners, each.opponents))


def _pairs(tournament: Tournament, scenario: str | None) -> dict[tuple[str, str], list[tuple[float, float]]]:
    """For each agent and opponent, its points on the first side and on the other, for every seed with both games."""
    conditions, games = select(tournament, scenario)
    points = {}
    for game in games:
        rules = conditions[game.scenario]
        first, second = team(game, rules, 1), team(game, rules, -1)
        if len(first) == len(second) == 1 and first != second:
            points[game.scenario, game.seed, first[0], second[0]] = first_side_points(game, rules)
    pairs = defaultdict(list)
    for (name, seed, agent, opponent), home in points.items():
        if (away := points.get((name, seed, opponent, agent))) is not None:
            pairs[agent, opponent].append((home, 1 - away))
    return pairs
