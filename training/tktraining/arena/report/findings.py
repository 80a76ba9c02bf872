"""What a tournament shows, worked out once for every kind of output."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import fmean

import numpy as np

from tktraining import puzzles
from tktraining.arena import blunders
from tktraining.arena.blunders import BlunderReport
from tktraining.arena.payoffs import SeatResult, payoff_matrix, seat_results
from tktraining.arena.ratings import Ratings, rate
from tktraining.arena.results import Conditions, Forfeit, GameResult
from tktraining.arena.selection import first_side_points, team
from tktraining.arena.storage import Tournament
from tktraining.arena.strongest import Call, calls
from tktraining.evaluate.intervals import Rate, win_rate

WEAK_SPOTS = 3


@dataclass(frozen=True)
class Post:
    """An agent's games of one scenario with the same factions, against all its opponents."""

    scenario: str
    agent: str
    factions: tuple[str, ...]
    result: Rate
    mean_margin: float | None  # from its side, over the games that nobody forfeited
    forfeits: int  # its own
    hardest: tuple[str, ...]  # the opponents against which it won least
    mixed: bool  # whether another agent was its ally

    @property
    def seat(self) -> str:
        return "+".join(self.factions) + (", mixed allies" if self.mixed else "")


@dataclass(frozen=True)
class Lapse:
    """A forfeited game, and who forfeited it."""

    agent: str
    forfeit: Forfeit
    game: GameResult


@dataclass(frozen=True)
class Regret:
    """An agent's regret over some puzzles."""

    mean: float
    puzzles: int
    perfect: int  # of them, without regret


class Findings:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.conditions = {each.scenario: each for each in tournament.conditions}
        self.factions = tuple(dict.fromkeys(faction for each in tournament.conditions for faction in each.factions))

    @cached_property
    def ratings(self) -> Ratings:
        tournament = self.tournament
        return _ratings(tournament.conditions, tuple(tournament.agents), tournament.games)

    @cached_property
    def calls(self) -> list[Call]:
        return calls(self.tournament)

    @cached_property
    def agents(self) -> tuple[str, ...]:
        """Best first."""
        return (*self.ratings.agents, *self.ratings.unrated)

    @cached_property
    def candidate(self) -> str | None:
        """The agent that the tournament is about: the first of two, or a suite's only entrant."""
        tournament = self.tournament
        if len(self.agents) <= 2 or (tournament.suite and len(tournament.regrets) <= 1):
            return next(iter(tournament.agents), None)
        return None

    @cached_property
    def matrix(self) -> dict[str, dict[str, Rate]]:
        return payoff_matrix(self.tournament)

    @cached_property
    def matrices(self) -> dict[str, dict[str, dict[str, Rate]]]:
        """By scenario."""
        return {name: payoff_matrix(self.tournament, name) for name in self.conditions}

    @cached_property
    def seats(self) -> list[SeatResult]:
        return seat_results(self.tournament)

    @cached_property
    def contests(self) -> list[GameResult]:
        """The games, less those that an agent played against itself in a scenario where it also met others."""
        games = self.tournament.games
        met = {(game.scenario, agent) for game in games if len(set(game.seats)) > 1 for agent in game.seats}
        return [game for game in games if len(set(game.seats)) > 1 or (game.scenario, game.seats[0]) not in met]

    @cached_property
    def is_gauntlet(self) -> bool:
        """Whether the candidate played every match, over several scenarios, so that the matrix says nothing more."""
        others = [agent for agent in self.agents if agent != self.candidate]
        alone = all(set(self.matrix[agent]) <= {self.candidate} for agent in others)
        return alone and self.candidate is not None and len(self.conditions) > 1

    @cached_property
    def posts(self) -> list[Post]:
        """By scenario, then agent, then seat."""
        held: dict[tuple[str, str, tuple[str, ...]], list[GameResult]] = defaultdict(list)
        for game in self.contests:
            for agent, factions in _holdings(game, self.conditions[game.scenario]):
                held[game.scenario, agent, factions].append(game)
        scenarios = list(self.conditions)

        def order(post: Post) -> tuple[int, int, int, int]:
            seat = self.conditions[post.scenario].factions.index(post.factions[0])
            return scenarios.index(post.scenario), self.agents.index(post.agent), seat, -len(post.factions)

        posts = (_post(self.conditions[name], agent, seat, games) for (name, agent, seat), games in held.items())
        return sorted(posts, key=order)

    def weak_spots(self, agent: str) -> list[Post]:
        """The seats in which the agent won least, but not more than half of its seats, nor one that it always won.

        A seat with another agent as its ally does not count, since the fault may be the ally's.
        """
        own = [post for post in self.posts if post.agent == agent and not post.mixed]
        # By the middle of the interval, so that a handful of lost games does not come before a proven weakness.
        own.sort(key=lambda post: (post.result.low + post.result.high, post.mean_margin or 0))
        return [post for post in own if post.result.share < 1][: min(WEAK_SPOTS, -(-len(own) // 2))]

    @cached_property
    def weakest(self) -> list[Post]:
        """The candidate's weak spots or, with no candidate and several scenarios, each agent's weakest seat."""
        if self.candidate:
            return self.weak_spots(self.candidate) if len(self.agents) > 1 else []
        return [post for agent in self.agents for post in self.weak_spots(agent)[:1] if len(self.conditions) > 1]

    def worst_puzzles(self, agent: str) -> dict[str, float]:
        regrets = sorted(self.tournament.regrets.get(agent, {}).items(), key=lambda item: -item[1])
        return {puzzle: regret for puzzle, regret in regrets[:WEAK_SPOTS] if regret > 0}

    @cached_property
    def blunders(self) -> dict[str, dict[str, dict[str, BlunderReport]]]:
        """By scenario, agent and faction, with the candidate first."""
        order, found = sorted(self.agents, key=lambda agent: agent != self.candidate), {}
        for name, rules in self.conditions.items():
            if reports := blunders.reports((game for game in self.contests if game.scenario == name), rules.factions):
                found[name] = {agent: reports[agent] for agent in order if agent in reports}
        return found

    @cached_property
    def without_blunders(self) -> int:
        """How many games were stored without them."""
        return sum(not game.blunders for game in self.tournament.games)

    @cached_property
    def lapses(self) -> list[Lapse]:
        return [
            Lapse(game.seats[self.conditions[game.scenario].factions.index(game.forfeit.faction)], game.forfeit, game)
            for game in self.tournament.games
            if game.forfeit is not None
        ]

    @cached_property
    def regrets(self) -> dict[str, dict[str, Regret]]:
        """By theme, with "all" last, and then by agent."""
        stored = self.tournament.regrets
        grouped: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
        for agent, regrets in stored.items():
            for puzzle, regret in regrets.items():
                grouped[_theme(puzzle)][agent][puzzle] = regret
        groups = [*sorted(grouped.items()), ("all", stored)] if grouped else []
        return {
            theme: {
                agent: Regret(fmean(own.values()), len(own), sum(regret == 0 for regret in own.values()))
                for agent, own in agents.items()
                if own
            }
            for theme, agents in groups
        }


@lru_cache(maxsize=1)
def _ratings(conditions: tuple[Conditions, ...], agents: tuple[str, ...], games: tuple[GameResult, ...]) -> Ratings:
    """One command shows, prints and writes the same ratings, and the bootstrap is the slow part."""
    return rate(Tournament(conditions, dict.fromkeys(agents, ""), games))


def _theme(puzzle: str) -> str:
    """A puzzle's name starts with its theme, so one that is no longer shipped keeps it."""
    return max((theme for theme in puzzles.themes() if puzzle.startswith(f"{theme}-")), key=len, default="other")


def _holdings(game: GameResult, rules: Conditions) -> Iterator[tuple[str, tuple[str, ...]]]:
    seats = list(zip(rules.factions, game.seats, rules.sides, strict=True))
    for side in (1, -1):
        for agent in team(game, rules, side):
            yield agent, tuple(faction for faction, holder, own in seats if (holder, own) == (agent, side))


def _post(rules: Conditions, agent: str, factions: tuple[str, ...], games: Sequence[GameResult]) -> Post:
    side = rules.sides[rules.factions.index(factions[0])]
    points = [0.5 + side * (first_side_points(game, rules) - 0.5) for game in games]
    against: dict[tuple[str, ...], list[tuple[float, float]]] = defaultdict(list)
    for game, won in zip(games, points, strict=True):
        against[team(game, rules, -side)].append((won, side * game.score))
    margins = [side * game.score for game in games if game.forfeit is None]
    return Post(
        rules.scenario,
        agent,
        factions,
        shared_dice_rate(points, [game.seed for game in games]),
        fmean(margins) + 0.0 if margins else None,
        sum(game.forfeit is not None and game.forfeit.faction in factions for game in games),
        min(sorted(against), key=lambda opponents: (agent in opponents, *np.mean(against[opponents], axis=0))),
        len(factions) < rules.sides.count(side),
    )


def shared_dice_rate(points: Sequence[float], seeds: Sequence[int]) -> Rate:
    """Wilson's interval, for as many independent games as these are worth, given that some share a seed.

    That number is the one that explains the variance between seeds, kept between the number of seeds and of games.
    """
    share, games = fmean(points), len(points)
    residuals = np.bincount(np.unique(seeds, return_inverse=True)[1], np.subtract(points, share))
    clusters = len(residuals)
    variance = clusters / max(clusters - 1, 1) * float(residuals @ residuals) / games**2
    worth = share * (1 - share) / variance if variance > 1e-12 else clusters
    return replace(win_rate(np.full(int(min(max(worth, clusters), games)), share)), share=share, games=games)
