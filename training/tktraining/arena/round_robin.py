"""A round robin in one scenario."""

import os
from collections.abc import Callable, Sequence
from itertools import combinations

from tkenv.catalogue.scenarios import Scenario
from tktraining.arena.blunders import BlunderReport, reports
from tktraining.arena.director import Venue, admit, conduct
from tktraining.arena.entrants import Agents, Entrant
from tktraining.arena.plan import SEEDS_BETWEEN_LOOKS, Field, Plan, Task, check_every_seat, chunks, own_seats
from tktraining.arena.results import ANCHOR, Limits
from tktraining.arena.storage import Tournament
from tktraining.config import ConfigError
from tktraining.seeds import arena_seeds


def play(
    scenario: Scenario,
    agents: Agents,
    games: int = 100,
    seed: int = 0,
    *,
    until_settled: bool = False,
    pairs_only: bool = False,
    limits: Limits | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    workers: int | None = None,
    ray_address: str | None = None,
    on_game: Callable[[int, int], None] | None = None,
    on_notice: Callable[[str], None] | None = None,
) -> Tournament:
    """Play `games` games, rounded up to whole pairs, between every two agents. The options are those of `tk arena`.

    An agent is anything that `tkagents.load` takes, or an object with `act(view)`; a mapping gives the agents names.
    `on_game` is told how many of how many games are done.
    """
    venue, limits = Venue(out, resume, workers, ray_address, on_game, on_notice), limits or Limits()
    seeds, field = arena_seeds(seed, games), Field.of(scenario)
    listed = admit(agents, limits, {field.conditions.scenario: field.for_seed(seeds[0])})
    entrants = {entrant.name: entrant for entrant in listed}
    if len(listed) < 2:
        raise ConfigError("a match needs two agents; name one twice to play it against itself")
    if until_settled and not len(listed) == len(entrants) == 2:
        raise ConfigError("--until-settled compares two different agents")

    twice = [entrant for entrant in entrants.values() if listed.count(entrant) > 1]
    check_every_seat(twice, "a match against itself")
    check_every_seat(listed if until_settled else (), "--until-settled")

    pair_seeds, extras = seeds[: (games + 1) // 2], not (pairs_only or until_settled)
    tasks: list[Task] = []
    match_seeds, playing = pair_seeds, {entrant.name for entrant in twice}
    for one, other in combinations(entrants.values(), 2):
        if (lineups := own_seats(field, one, other)) != ():
            match_seeds = seeds if lineups and len(lineups) == 1 else pair_seeds
            tasks += chunks(field, one, other, match_seeds, extras, SEEDS_BETWEEN_LOOKS if until_settled else None)
            playing |= {one.name, other.name}
    for entrant in entrants.values():
        for seats in entrant.seats.values():
            trained = f"{entrant.name} was trained only for {' and '.join(seats)}"
            if not set(seats) & set(field.conditions.factions):
                raise ConfigError(f"{trained}, and so has no seat in {field.conditions.scenario}")
            if entrant.name not in playing:
                raise ConfigError(f"{trained}, and no other agent can take the other seats; add one, such as scripted")
            if on_notice:
                on_notice(f"{trained}, so it plays and is rated in no other seat.")
    for entrant in twice:  # swapping seats would repeat the game, so every game has its own seed
        tasks += chunks(field, entrant, entrant, seeds)
    if extras and not twice and len(entrants) == 2 and (yardstick := _yardstick(listed)):
        tasks += chunks(field, yardstick, yardstick, match_seeds)

    command = {
        "the suite": None,
        "the scenario": field.conditions.scenario,
        "the list of agents": [entrant.name for entrant in listed],
        "--games": games,
        "--seed": seed,
        "--until-settled": until_settled,
        "--pairs-only": pairs_only,
    }
    fields, watched = {field.conditions.scenario: field}, frozenset(entrants)
    return conduct(Plan(fields, entrants, tasks, limits, watched, command, seed, until_settled=until_settled), venue)


def count_blunders(
    scenario: Scenario, agents: Agents, games: int = 20, seed: int = 0
) -> dict[str, dict[str, BlunderReport]]:
    """The blunders of a match in this process, by agent and then "all" or a faction. A lone agent takes every seat."""
    if isinstance(agents, Sequence) and len(agents) == 1:
        agents = [*agents, *agents]
    tournament = play(scenario, agents, games, seed, pairs_only=True, workers=0)
    return reports(tournament.games, tournament.conditions[0].factions)


def _yardstick(entrants: Sequence[Entrant]) -> Entrant | None:
    """Two agents' games cannot tell a strong seat from strong play in it. One agent's games against itself can."""
    quick = [entrant for entrant in entrants if not entrant.isolated and not entrant.seats]
    return next((entrant for entrant in quick if entrant.name == ANCHOR), quick[0] if quick else None)
