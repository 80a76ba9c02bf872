"""Playing a scenario and its variants on common seeds. The arena's workers play, and its journal resumes."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from tkenv.catalogue.scenarios import Scenario, load_ruleset
from tkenv.errors import AgentError
from tktraining.arena import workers as arena_workers
from tktraining.arena.director import Venue, admit
from tktraining.arena.entrants import storable
from tktraining.arena.journal import open_journal
from tktraining.arena.plan import Chunk, Field, Plan, check_every_seat, chunks, count_games
from tktraining.arena.referee import Played
from tktraining.arena.results import Limits
from tktraining.balance.results import Balance, Sample
from tktraining.config import ConfigError
from tktraining.seeds import arena_seeds

MOST_SCENARIOS = 20
KIND = "balance test"


def measure(
    scenarios: Sequence[Scenario] | Mapping[str, Scenario],
    agent: object = "trained",
    games: int = 200,
    seed: int = 0,
    *,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    workers: int | None = None,
    ray_address: str | None = None,
    on_game: Callable[[int, int], None] | None = None,
    on_notice: Callable[[str], None] | None = None,
) -> Balance:
    """As `tk balance`. The first scenario is the base, and a mapping gives them names. `agent` takes every seat."""
    Venue(out, resume, workers, ray_address, on_game, on_notice, KIND)
    seeds, fields, limits = arena_seeds(seed, games), _fields(scenarios), Limits()
    (entrant,) = admit([agent], limits, {name: field.for_seed(seeds[0]) for name, field in fields.items()})
    check_every_seat([entrant], f"a {KIND}")
    shares = [chunk for field in fields.values() for chunk in chunks(field, entrant, entrant, seeds)]
    shares.sort(key=lambda chunk: chunk.seeds[0])
    command = {"the command": "tk balance", "the list of scenarios": list(fields), "--agents": entrant.name}
    command |= {"--games": str(games), "--seed": str(seed)}
    plan = Plan(fields, {entrant.name: entrant}, list(shares), limits, frozenset(), command, seed, courses=True)
    with ExitStack() as stack:
        journal = stack.enter_context(open_journal(Path(out), plan, resume, KIND)) if out else None
        finished, total = dict(journal.finished if journal else {}), games * len(fields)
        left = [task for task in range(len(shares)) if task not in finished]
        tell, done = on_game or (lambda done, total: None), sum(count_games(shares[task]) for task in finished)
        tell(done, total)
        results = arena_workers.results(plan, left, workers, ray_address, on_notice or (lambda text: None))
        for task, played in stack.enter_context(closing(results)):
            finished[task] = _whole(played, entrant.name)
            if journal:
                journal.add(task, played)
            tell(done := done + len(played.games), total)
    return Balance(entrant.name, seeds, [_sample(field, shares, finished) for field in fields.values()])


def _fields(scenarios: Sequence[Scenario] | Mapping[str, Scenario]) -> dict[str, Field]:
    if isinstance(scenarios, str | os.PathLike) or not 1 <= len(scenarios) <= MOST_SCENARIOS:
        raise ConfigError(f"a {KIND} takes a list of 1 to {MOST_SCENARIOS} scenarios, of which the first is the base")
    fields: dict[str, Field] = {}
    for label, scenario in scenarios.items() if isinstance(scenarios, Mapping) else (("", each) for each in scenarios):
        conditions = (field := Field.of(scenario)).conditions
        name, base = storable(label or conditions.scenario), next(iter(fields.values()), field).conditions
        while name in fields:
            name += " again"
        if conditions.game != base.game:
            raise ConfigError(
                f"{name} is of {conditions.game}, and so is no variant of {base.scenario}, of {base.game}"
            )
        fields[name] = replace(field, conditions=replace(conditions, scenario=name))
    return fields


def _whole(played: Played, agent: str) -> Played:
    """A forfeit says nothing about a scenario, and leaving its game out would bias the rest."""
    for game in played.games:
        if game.forfeit:
            where = f"as {game.forfeit.faction} in {game.scenario}, on seed {game.seed}"
            raise AgentError(f"{agent} failed {where}: {game.forfeit.reason}")
    return played


def _sample(field: Field, shares: Sequence[Chunk], finished: Mapping[int, Played]) -> Sample:
    own = [finished[task] for task, chunk in enumerate(shares) if chunk.conditions == field.conditions]
    scores = [game.score for played in own for game in played.games]
    courses = [course for played in own for course in played.courses]
    return Sample(field.conditions.scenario, load_ruleset(field.for_seed(0)), scores, courses)
