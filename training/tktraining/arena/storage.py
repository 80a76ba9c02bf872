"""Tournaments as versioned JSON, and several of them as one."""

import gzip
import io
import json
import os
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

from pydantic import ConfigDict

from tkenv.engine.blunders import Blunders
from tkenv.errors import TkError
from tkenv.files import Spec, validate
from tkenv.files.sizes import GB, read_bytes
from tkenv.play import saves
from tkenv.storage.atomic import write_atomically
from tktraining.arena.results import Conditions, GameResult, Heat, Limits, Verdict

KIND = "tkenv tournament"
FORMAT_VERSION = 2
READABLE = (1, FORMAT_VERSION)  # the games of format 1 hold no blunders
MAX_BYTES = GB  # of results or a journal, packed or unpacked
RESULTS_FILE = "arena.json"
JOURNAL_FILE = "journal.jsonl"
REPLAYS = "replays"

T = TypeVar("T")
GameKey = tuple[str, int, tuple[str, ...]]


class ResultsError(TkError, ValueError):
    """A tournament cannot be read, stored, resumed or pooled."""


@dataclass(frozen=True)
class Tournament:
    """`folder / game.replay` is a game's replay. The folder is not stored, and is None if nothing was written."""

    conditions: tuple[Conditions, ...]
    agents: dict[str, str]  # each versioned name, with a digest of its file or weights, or "" if it has none
    games: tuple[GameResult, ...]
    seed: int = 0
    suite: str | None = None
    heat: tuple[Heat, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    regrets: dict[str, dict[str, float]] = field(default_factory=dict)  # by agent and puzzle
    puzzles_digest: str | None = None  # of the puzzles behind `regrets`
    limits: Limits | None = None  # None in a pool of tournaments whose limits differ
    folder: Path | None = field(default=None, compare=False)

    def to_json(self) -> str:
        """The stored form."""
        return encode(self)

    def save(self, folder: str | os.PathLike[str]) -> "Tournament":
        """Write `arena.json` and the replays to a folder that holds no other tournament. Returns what is there."""
        return save(self, Path(folder))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Tournament":
        """Read a tournament's folder, or its JSON file."""
        return load(Path(path))


class _Stored(Spec):
    model_config = ConfigDict(extra="ignore")  # a later release may add keys without raising the version

    conditions: tuple[Conditions, ...]
    agents: dict[str, str]
    games: tuple[GameResult, ...]
    seed: int = 0
    suite: str | None = None
    heat: tuple[Heat, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    regrets: dict[str, dict[str, float]] = {}  # noqa: RUF012 (Pydantic copies it)
    puzzles_digest: str | None = None
    limits: Limits | None = None


def key_of(game: GameResult) -> GameKey:
    """What makes two records the same game."""
    return game.scenario, game.seed, game.seats


def encode(tournament: Tournament) -> str:
    fields = asdict(tournament)
    del fields["folder"]
    return json.dumps({"kind": KIND, "format_version": FORMAT_VERSION, "blunder_fields": Blunders._fields, **fields})


def load(path: Path) -> Tournament:
    file = path / RESULTS_FILE if path.is_dir() else path
    if path.is_dir() and not file.exists() and (path / JOURNAL_FILE).exists():
        raise ResultsError(f"the tournament in {path} is not finished; repeat its command with --resume")
    packed = read_bytes(file, MAX_BYTES, ResultsError)
    try:
        data = json.loads(gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_BYTES) if file.suffix == ".gz" else packed)
    except (OSError, EOFError, zlib.error, ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise ResultsError(f"{file} is not a tournament, or is damaged")
    if (version := data.get("format_version")) not in READABLE:
        raise ResultsError(f"{file} has format {version!r} and this tkenv reads up to {FORMAT_VERSION}; upgrade tkenv")
    tournament = Tournament(**vars(validate(_Stored, data, str(file), ResultsError)), folder=file.parent)
    if flaw := next(iter(_flaws(tournament)), None):
        raise ResultsError(f"{file} is damaged: {flaw}")
    return tournament


def _flaws(tournament: Tournament) -> Iterable[str]:
    factions = {each.scenario: each.factions for each in tournament.conditions}
    if len(factions) < len(tournament.conditions):
        yield "it lists a scenario twice"
    if _mixed_versions(tournament.conditions):
        yield "it mixes rules versions"
    for each in tournament.conditions:
        if len(each.sides) != len(each.factions) or set(each.sides) != {1, -1}:
            yield f"the sides of {each.scenario} do not fit its factions"
    for game in tournament.games:
        which = f"game {game.seed} of {game.scenario}"
        if game.scenario not in factions or len(game.seats) != len(factions[game.scenario]):
            yield f"{which} fits none of its conditions"
        elif game.forfeit and game.forfeit.faction not in factions[game.scenario]:
            yield f"{which} was forfeited by a faction that does not play"
        if not tournament.agents.keys() >= set(game.seats):
            yield f"{which} seats an agent that is not listed"
        if game.points not in (0, 0.5, 1):
            yield f"{which} has {game.points} points"
        if len(game.blunders) not in (0, len(game.seats)) or any(map(_is_negative, game.blunders)):
            yield f"the blunders of {which} do not fit it"
        if game.replay is not None and not _stays_inside(game.replay):
            yield f"the replay of {which} lies outside its folder"
    for heat in tournament.heat:
        if heat.faction not in factions.get(heat.scenario, ()) or heat.agent not in tournament.agents or heat.games < 1:
            yield f"a heat map of {heat.scenario} fits none of its games"


def _mixed_versions(conditions: Sequence[Conditions]) -> set[int]:
    """Those of a game that has several. A scenario whose game is nowhere stated may be of any."""
    games = {each.scenario: each.game for each in conditions if each.game}
    for game in dict.fromkeys(games.values()) or [""]:
        if len(versions := {each.rules_version for each in conditions if games.get(each.scenario, game) == game}) > 1:
            return versions
    return set()


def _is_negative(blunders: Blunders) -> bool:
    return any(isinstance(count, int) and count < 0 for count in blunders)


def _stays_inside(replay: str) -> bool:
    path = PureWindowsPath(replay)  # which splits at both kinds of slash
    return not path.anchor and ".." not in path.parts


def save(tournament: Tournament, folder: Path) -> Tournament:
    if (folder / RESULTS_FILE).exists() or (folder / JOURNAL_FILE).exists():
        raise ResultsError(f"{folder} already holds a tournament; choose another folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        games = [_with_copy(game, number, tournament.folder, folder) for number, game in enumerate(tournament.games)]
        saved = replace(tournament, games=tuple(games), folder=folder)
        write(saved, folder)
    except OSError as problem:
        raise ResultsError(f"cannot write to {folder}: {problem.strerror}") from None
    return saved


def write(tournament: Tournament, folder: Path) -> None:
    write_atomically(folder / RESULTS_FILE, encode(tournament).encode() + b"\n")


def _with_copy(game: GameResult, number: int, old: Path | None, new: Path) -> GameResult:
    if game.replay is None or not (source := (old or Path()) / game.replay).is_file():
        return replace(game, replay=None)
    replay = game.replay if _stays_inside(game.replay) else f"{REPLAYS}/{number}-{source.name}"
    (new / replay).parent.mkdir(parents=True, exist_ok=True)
    write_atomically(new / replay, read_bytes(source, saves.MAX_BYTES, ResultsError))
    return replace(game, replay=replay)


def pool(tournaments: Iterable[Tournament]) -> Tournament:
    """Several tournaments as one. A game that more than one of them holds counts once.

    Raises ResultsError if they differ in their rules, in a scenario's data, or in what an agent's name stands for.
    The replays stay where they are, under absolute paths, until the pool is saved.
    """
    parts = list(tournaments)
    if not parts:
        raise ResultsError("there is no tournament to pool")
    if len(parts) == 1:
        return parts[0]
    if versions := _mixed_versions([each for part in parts for each in part.conditions]):
        raise ResultsError(f"cannot pool results of rules versions {' and '.join(map(str, sorted(versions)))}")
    if len(puzzles := {part.puzzles_digest for part in parts if part.puzzles_digest}) > 1:
        raise ResultsError(f"cannot pool regrets on different puzzles, with digests {' and '.join(sorted(puzzles))}")
    conditions: dict[str, Conditions] = {}
    agents: dict[str, str] = {}
    games: dict[GameKey, GameResult] = {}
    for part in parts:
        for each in part.conditions:
            if (known := conditions.setdefault(each.scenario, each)) != each:
                digests = f"{known.digest[:12]} and {each.digest[:12]}"
                raise ResultsError(f"cannot pool two versions of {each.scenario}, with pack digests {digests}")
        for name, digest in part.agents.items():
            if agents.setdefault(name, digest) != digest:
                digests = f"{agents[name][:12] or 'none'} and {digest[:12] or 'none'}"
                raise ResultsError(f"cannot pool two different agents named {name}, with digests {digests}")
        for game in part.games:
            if game.replay and part.folder:
                game = replace(game, replay=str((part.folder / game.replay).absolute()))
            first = games.setdefault(key_of(game), game)
            if replace(game, replay=first.replay, blunders=first.blunders) == first:
                replay, blunders = first.replay or game.replay, first.blunders or game.blunders
                games[key_of(game)] = replace(first, replay=replay, blunders=blunders)
    return Tournament(
        tuple(conditions.values()),
        agents,
        tuple(games.values()),
        seed=parts[0].seed,
        suite=_shared([part.suite for part in parts]),
        heat=_pooled_heat(parts, conditions),
        verdicts=tuple(dict.fromkeys(verdict for part in parts for verdict in part.verdicts)),
        regrets={agent: regrets for part in reversed(parts) for agent, regrets in part.regrets.items()},
        puzzles_digest=min(puzzles, default=None),
        limits=_shared([part.limits for part in parts]),
        folder=Path(),
    )


def _shared(values: Sequence[T]) -> T | None:
    return values[0] if len(set(values)) == 1 else None


def _pooled_heat(parts: Sequence[Tournament], conditions: dict[str, Conditions]) -> tuple[Heat, ...]:
    """A sum cannot be taken apart, so of two maps that share a game only the larger counts."""
    counted: set[tuple[GameKey, int]] = set()
    chosen = []
    maps = [(heat, part) for part in parts for heat in part.heat]
    for heat, part in sorted(maps, key=lambda each: -each[0].games):
        seat = conditions[heat.scenario].factions.index(heat.faction)
        games = [game for game in part.games if game.scenario == heat.scenario and game.seats[seat] == heat.agent]
        if counted.isdisjoint(played := {(key_of(game), seat) for game in games}):
            counted |= played
            chosen.append(heat)
    return summed(chosen)


def summed(heats: Iterable[Heat]) -> tuple[Heat, ...]:
    """One map for each scenario, agent and faction."""
    groups: dict[tuple[str, str, str], list[Heat]] = {}
    for heat in heats:
        groups.setdefault((heat.scenario, heat.agent, heat.faction), []).append(heat)
    return tuple(
        Heat(
            *key,
            sum(heat.games for heat in group),
            _added(heat.presence for heat in group),
            _added(heat.losses for heat in group),
        )
        for key, group in groups.items()
    )


def _added(maps: Iterable[dict[str, Any]]) -> dict[str, float]:
    total: dict[str, float] = {}
    for each in maps:
        for place, steps in each.items():
            total[place] = total.get(place, 0.0) + steps
    return dict(sorted(total.items()))
