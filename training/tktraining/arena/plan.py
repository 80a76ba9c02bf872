"""A tournament's work, cut into chunks that are the same whoever plays them and in whatever order."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import tkenv
from tkenv.catalogue.scenarios import Scenario, is_family, load_ruleset
from tktraining.arena.entrants import Entrant, storable
from tktraining.arena.results import Conditions, GameResult, Limits
from tktraining.config import ConfigError

LONG_TURNS = 12  # a scenario with more turns is played in smaller chunks
SEEDS_BETWEEN_LOOKS = 8  # of the sequential test

Seats = tuple[str, ...]


@dataclass(frozen=True)
class Field:
    """A scenario, in a form that needs no file."""

    conditions: Conditions
    source: Scenario
    turns: int
    like_versions: tuple[int, ...] = ()

    @staticmethod
    def of(scenario: Scenario) -> "Field":
        rules = load_ruleset(tkenv.draw_scenario(scenario, 0, test=True))
        name = storable(rules.info.name if isinstance(scenario, Mapping) else str(scenario))
        if len(set(rules.sides)) < 2:
            raise ConfigError(f"a match needs two sides, and {name} has only {', '.join(rules.info.factions)}")
        digest = tkenv.scenario_digest(scenario)
        conditions = Conditions(name, rules.rules_version, digest, rules.info.factions, rules.sides, rules.game)
        generated = isinstance(scenario, str) and (is_family(scenario) or scenario in tkenv.scenarios())
        return Field(conditions, scenario if generated else rules.as_data(), rules.info.turns, rules.like_versions)

    @property
    def has_one_map(self) -> bool:
        return not is_family(self.source)

    def for_seed(self, seed: int) -> Scenario:
        return tkenv.draw_scenario(self.source, seed, test=True)


@dataclass(frozen=True)
class Chunk:
    """The games of two agents, or of one against itself, on some seeds."""

    conditions: Conditions
    agents: tuple[str, str]
    seeds: range
    mixed: bool = False
    fixed: tuple[Seats, ...] = field(default=(), repr=False)  # played on each seed, in place of a pair

    def games(self) -> list[tuple[int, Seats]]:
        return [(seed, seats) for seed in self.seeds for seats in self.fixed or self._lineups(seed)]

    def _lineups(self, seed: int) -> Iterator[Seats]:
        """The pair, and then the same two games with one ally's seat changing hands. The allies take turns by seed."""
        sides = self.conditions.sides
        allies = [seat for seat, side in enumerate(sides) if sides.count(side) > 1]
        orders = dict.fromkeys([self.agents, self.agents[::-1]])
        swaps = [None, allies[seed % len(allies)]] if self.mixed and allies and len(orders) > 1 else [None]
        for swapped in swaps:
            for order in orders:
                yield tuple(order[(side < 0) != (seat == swapped)] for seat, side in enumerate(sides))


@dataclass(frozen=True)
class Exam:
    """An agent's puzzles."""

    agent: str


Task = Chunk | Exam


@dataclass(frozen=True)
class Plan:
    fields: dict[str, Field]
    entrants: dict[str, Entrant]
    tasks: list[Task]
    limits: Limits
    watched: frozenset[str]  # the agents that get heat maps and replays
    command: dict[str, Any]  # what a resumed tournament must repeat, by the name under which a difference is reported
    seed: int = 0
    suite: str | None = None
    puzzles_digest: str | None = None
    until_settled: bool = False
    known: tuple[GameResult, ...] = field(default=(), repr=False)  # games that count without being played
    courses: bool = False  # whether to record how each war went


def chunks(
    field: Field, one: Entrant, other: Entrant, seeds: range, mixed: bool = False, most: int | None = None
) -> list[Chunk]:
    """Large enough to be quick in a batch, and small enough to share out and to lose to an interruption."""
    agents, at_once = (one.name, other.name), one.batched and other.batched and field.has_one_map
    games = (16 if at_once else 2) if field.turns > LONG_TURNS and field.has_one_map else (64 if at_once else 16)
    fixed = own_seats(field, one, other) or ()
    size = max(1, games // len(Chunk(field.conditions, agents, seeds[:1], mixed, fixed).games()))
    size = min(size, most or size)
    return [Chunk(field.conditions, agents, seeds[at : at + size], mixed, fixed) for at in range(0, len(seeds), size)]


def own_seats(field: Field, one: Entrant, other: Entrant) -> tuple[Seats, ...] | None:
    """None if both agents can play every faction. Otherwise the games, if any, that keep each to its own factions.

    In each, an agent that lacks some takes all the seats that it can on one side, and the other takes the rest.
    """
    scenario, factions, sides = field.conditions.scenario, field.conditions.factions, field.conditions.sides
    if scenario not in one.seats and scenario not in other.seats:
        return None
    lineups = []
    for limited, rest in ((one, other), (other, one)):
        for side in (1, -1):
            held = [
                f
                for f, own in zip(factions, sides, strict=True)
                if own == side and f in limited.seats.get(scenario, ())
            ]
            if held and set(factions) <= {*held, *rest.seats.get(scenario, factions)}:
                lineups.append(tuple(limited.name if faction in held else rest.name for faction in factions))
    return tuple(dict.fromkeys(lineups))


def check_every_seat(entrants: Iterable[Entrant], purpose: str) -> None:
    for entrant in entrants:
        for scenario, seats in entrant.seats.items():
            raise ConfigError(
                f"{entrant.name} was trained only for {' and '.join(seats)}, and {purpose} needs every faction "
                f"of {scenario}; play it in a plain match, which rates its own seats"
            )


def count_games(task: Task) -> int:
    return len(task.games()) if isinstance(task, Chunk) else 0
