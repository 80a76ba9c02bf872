"""Fixed suites: named scenarios, seeds and opponents, so that separate runs can be compared."""

import gzip
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Literal

from pydantic import Field as Bounds

from tkenv.files import Spec, read_toml, unknown, validate
from tkenv.storage.atomic import write_atomically
from tktraining import puzzles
from tktraining.arena import storage
from tktraining.arena.director import Venue, admit, conduct
from tktraining.arena.entrants import Agents, Entrant
from tktraining.arena.plan import Chunk, Exam, Field, Plan, Task, check_every_seat, chunks
from tktraining.arena.results import ANCHOR, GameResult, Limits
from tktraining.arena.storage import Tournament
from tktraining.config import ConfigError
from tktraining.seeds import SUITE_SEEDS

SUITES = Path(__file__).parent / "suites"


class _Stage(Spec):
    name: str
    first_seed: int = Bounds(ge=SUITE_SEEDS.start, lt=SUITE_SEEDS.stop)
    pairs: int = Bounds(ge=1)

    @property
    def seeds(self) -> range:
        return range(self.first_seed, self.first_seed + self.pairs)


class Suite(Spec):
    format_version: Literal[1]
    opponents: tuple[str, ...]
    puzzles: bool
    scenarios: tuple[_Stage, ...]
    follows: str | None = None  # an earlier suite, whose stored games serve again wherever they fit


def read_suite(name: str) -> Suite:
    files = {path.stem: path for path in sorted(SUITES.glob("*.toml"))}
    if name not in files:
        raise ConfigError(unknown("suite", name, files))
    return validate(Suite, read_toml(files[name]), str(files[name]))


def reference_file(name: str) -> Path:
    """The opponents' games among themselves."""
    return SUITES / f"{name}-reference.json.gz"


def _reference(name: str | None) -> Tournament | None:
    return storage.load(reference_file(name)) if name and reference_file(name).exists() else None


def play_suite(
    name: str,
    agents: Agents,
    *,
    limits: Limits | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    workers: int | None = None,
    ray_address: str | None = None,
    on_game: Callable[[int, int], None] | None = None,
    on_notice: Callable[[str], None] | None = None,
) -> Tournament:
    """Play each agent against the suite's opponents, and set it the puzzles. The options are those of `play`."""
    venue, limits = Venue(out, resume, workers, ray_address, on_game, on_notice), limits or Limits()
    scenarios = {stage.name: Field.of(stage.name).for_seed(stage.first_seed) for stage in read_suite(name).scenarios}
    if not (entrants := admit(agents, limits, scenarios)):
        raise ConfigError("name at least one agent to rate")
    check_every_seat(entrants, "a suite")
    return conduct(suite_plan(name, entrants, limits, _reference(name), on_notice), venue)


def suite_plan(
    name: str,
    listed: Sequence[Entrant],
    limits: Limits,
    reference: Tournament | None,
    on_notice: Callable[[str], None] | None = None,
) -> Plan:
    suite, entrants = read_suite(name), {entrant.name: entrant for entrant in listed}
    opponents = {opponent.name: opponent for opponent in admit(suite.opponents, limits, {})}
    # An entrant that is also an opponent plays the very games of the reference, for the sake of its maps and replays.
    matches = [(one, other) for one in entrants.values() if one.name not in opponents for other in opponents.values()]
    matches += combinations(opponents.values(), 2)
    matches += [(opponents[ANCHOR], opponents[ANCHOR])]  # these tell the seats' advantages
    fields = {stage.name: Field.of(stage.name) for stage in suite.scenarios}
    stored = _usable(reference, fields, opponents)

    tasks: list[Task] = []
    known: list[GameResult] = []
    stale = []
    for stage in suite.scenarios:
        for one, other in matches:
            for chunk in chunks(fields[stage.name], one, other, stage.seeds, mixed=True):
                if entrants.keys() & set(chunk.agents):
                    tasks.append(chunk)
                elif (games := _look_up(chunk, stored)) is not None:
                    known += games
                else:
                    tasks.append(chunk)
                    stale.append(stage.name)
    if stale and on_notice:
        scenarios = ", ".join(dict.fromkeys(stale))
        on_notice(f"No stored games of the opponents fit these rules and data, so they play again: {scenarios}.")
    exams = [Exam(entrant) for entrant in entrants if suite.puzzles]
    digest = puzzles.digest() if exams else None
    return Plan(
        fields,
        entrants | opponents,
        [*tasks, *exams],
        limits,
        watched=frozenset(entrants),
        command={"the suite": name, "the list of agents": list(entrants), "the puzzles' digest": digest},
        suite=name,
        puzzles_digest=digest,
        known=tuple(known),
    )


def _usable(
    reference: Tournament | None, fields: dict[str, Field], opponents: dict[str, Entrant]
) -> dict[storage.GameKey, GameResult]:
    if reference is None or reference.agents != {name: opponent.digest for name, opponent in opponents.items()}:
        return {}
    fitting = {name for name, field in fields.items() if field.conditions in reference.conditions}
    return {storage.key_of(game): game for game in reference.games if game.scenario in fitting}


def _look_up(chunk: Chunk, stored: dict[storage.GameKey, GameResult]) -> list[GameResult] | None:
    keys = [(chunk.conditions.scenario, seed, seats) for seed, seats in chunk.games()]
    return [stored[key] for key in keys] if all(key in stored for key in keys) else None


def write_reference(name: str, workers: int | None, on_game: Callable[[int, int], None] | None = None) -> Path:
    """Play the opponents' games among themselves, and store them in the package."""
    plan = suite_plan(name, [], Limits(), _reference(read_suite(name).follows))
    tournament = conduct(plan, Venue(None, False, workers, None, on_game, None))
    if tournament.folder is not None:
        raise storage.ResultsError(f"an opponent forfeited a game; see {tournament.folder}")
    text = storage.encode(replace(tournament, limits=None))
    write_atomically(reference_file(name), gzip.compress(text.encode(), mtime=0))
    return reference_file(name)
