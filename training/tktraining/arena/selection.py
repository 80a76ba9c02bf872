"""The games that a statistic is about, and what each was worth."""

from tkenv.files import unknown
from tktraining.arena.results import Conditions, GameResult
from tktraining.arena.storage import Tournament
from tktraining.config import ConfigError


def select(tournament: Tournament, scenario: str | None) -> tuple[dict[str, Conditions], list[GameResult]]:
    """The conditions by scenario, and the games of one or all, in an order that does not depend on how they ran."""
    conditions: dict[str, Conditions] = {}
    for each in tournament.conditions:
        if conditions.setdefault(each.scenario, each) != each:
            raise ConfigError(f"games of {each.scenario} under different rules or data cannot be pooled")
    if scenario is not None and scenario not in conditions:
        raise ConfigError(unknown("scenario", scenario, conditions))
    games = [game for game in tournament.games if scenario in (None, game.scenario)]
    return conditions, sorted(games, key=lambda game: (game.scenario, game.seed, game.seats))


def first_side_points(game: GameResult, conditions: Conditions) -> float:
    """1, 0.5 or 0. A forfeit loses the game for the whole side."""
    if game.forfeit is None:
        return game.points
    return float(conditions.sides[conditions.factions.index(game.forfeit.faction)] < 0)


def team(game: GameResult, conditions: Conditions, side: int) -> tuple[str, ...]:
    """The agents on one side, each once, in the order of their seats."""
    return tuple(dict.fromkeys(agent for agent, own in zip(game.seats, conditions.sides, strict=True) if own == side))
