"""Matches between agents, on paired seeds in both seats."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import tkagents
import tkenv
from tkenv.errors import AgentError
from tktraining.config import ConfigError
from tktraining.intervals import Rate, paired_score, win_rate
from tktraining.players import Outcomes, play_games
from tktraining.seeds import arena_seeds

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Seat:
    """An agent's games in one seat. The lists follow the match's seeds."""

    factions: tuple[str, ...]
    result: Rate
    mean_margin: float  # in victory points, from this seat's side
    points: list[float]
    margins: list[float]


@dataclass(frozen=True)
class Match:
    """Two agents' games, from the side of `agent`. An agent against itself has one seat and no paired score."""

    agent: str
    opponent: str
    paired: Rate | None
    seats: list[Seat]
    seeds: list[int]


@dataclass(frozen=True)
class Tournament:
    """Every match of a round robin."""

    scenario: str
    rules_version: int
    seed: int
    matches: list[Match]

    def standings(self) -> dict[str, float]:
        """Each agent's mean paired score, best first."""
        scores: dict[str, list[float]] = {}
        for match in self.matches:
            if match.paired is not None:
                scores.setdefault(match.agent, []).append(match.paired.share)
                scores.setdefault(match.opponent, []).append(1 - match.paired.share)
        means = {agent: sum(each) / len(each) for agent, each in scores.items()}
        return dict(sorted(means.items(), key=lambda item: -item[1]))

    def to_json(self) -> str:
        """The stored form."""
        return json.dumps({"format_version": FORMAT_VERSION, **asdict(self), "standings": self.standings()})


def play(
    scenario: str | Path,
    agents: Sequence[Any],
    games: int = 100,
    seed: int = 0,
    on_game: Callable[[int, int], None] = lambda done, total: None,
) -> Tournament:
    """Play `games` games, rounded up to whole pairs, between every two of the agents.

    An agent is anything that `tkagents.load` takes, or an object with `act(view)`.
    """
    if len(agents) < 2:
        raise ConfigError("a match needs two agents; name one twice to play it against itself")
    seeds = arena_seeds(seed, games)
    pair_seeds = seeds[: (games + 1) // 2]
    scenario = str(scenario)
    probe = tkenv.VectorGame(scenario, num_games=1, seed=0)
    factions = tuple(probe.factions)
    if len(factions) < 2:
        raise ConfigError(f"a match needs two factions, and {scenario} has only {factions[0]}")
    entrants = [str(agent) if isinstance(agent, Path) else agent for agent in agents]
    for entrant in entrants:
        _agent(entrant, seed)  # a misspelt name fails before any game is played
    keys = [entrant if isinstance(entrant, str) else id(entrant) for entrant in entrants]
    by_key = dict(zip(keys, entrants, strict=True))
    names = _names(by_key)
    fixtures = list({frozenset(fixture): fixture for fixture in reversed(list(combinations(keys, 2)))}.values())[::-1]
    total, done = sum(games if one == other else 2 * len(pair_seeds) for one, other in fixtures), 0

    def played() -> None:
        nonlocal done
        done += 1
        on_game(done, total)

    def leg(first: str | int, others: str | int, on: range) -> Outcomes:
        seated = [_agent(by_key[first], 2 * seed)] + [_agent(by_key[others], 2 * seed + 1)] * (len(factions) - 1)
        return play_games(scenario, seated, on, played)

    def seat(outcomes: Outcomes, index: int) -> Seat:
        points, margins = outcomes.points[:, index], outcomes.scores * probe.sides[index] + 0.0
        held = factions[1:] if index else factions[:1]
        return Seat(held, win_rate(points), float(margins.mean()), points.tolist(), margins.tolist())

    matches = []
    for one, other in fixtures:
        if one == other:  # swapping seats would repeat the game, so every game has its own seed
            matches.append(Match(names[one], names[one], None, [seat(leg(one, one, seeds), 0)], list(seeds)))
        else:
            home, away = leg(one, other, pair_seeds), leg(other, one, pair_seeds)
            paired = paired_score(home.points[:, 0], away.points[:, 1])
            matches.append(Match(names[one], names[other], paired, [seat(home, 0), seat(away, 1)], list(pair_seeds)))
    return Tournament(scenario, probe.rules_version, seed, matches)


def _agent(entrant: Any, seed: int) -> Any:
    if isinstance(entrant, str):
        return tkagents.load(entrant, seed=seed)
    if isinstance(entrant, type) or not hasattr(entrant, "act"):
        raise AgentError(f"{entrant!r} is not an agent: pass a name, a path or an object with act(view)")
    return entrant


def _names(entrants: dict[str | int, Any]) -> dict[str | int, str]:
    names: dict[str | int, str] = {}
    for key, entrant in entrants.items():
        name = entrant if isinstance(entrant, str) else type(entrant).__name__
        names[key] = f"{name} {len(names) + 1}" if name in names.values() else name
    return names
