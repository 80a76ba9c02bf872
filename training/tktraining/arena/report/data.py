"""Results for programs and spreadsheets: the summary, and tables of games and ratings."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from tkenv.files.formulas import escape_formulas
from tktraining.arena.report.findings import Findings, Post
from tktraining.arena.report.words import printable
from tktraining.evaluate.intervals import Rate

KIND = "tkenv arena summary"
FORMAT_VERSION = 1
Cell = str | float | None


def summary(found: Findings) -> dict[str, Any]:
    tournament, ratings = found.tournament, found.ratings
    seeds: dict[str, list[int]] = defaultdict(list)
    for game in tournament.games:
        seeds[game.scenario].append(game.seed)
    return {
        "kind": KIND,
        "format_version": FORMAT_VERSION,
        "suite": tournament.suite,
        "seed": tournament.seed,
        "games": len(tournament.games),
        "agents": dict(tournament.agents),
        "limits": _plain(tournament.limits) if tournament.limits else None,
        "conditions": [
            _plain(each) | {"games": len(seeds[each.scenario]), "seeds": sorted(set(seeds[each.scenario]))}
            for each in tournament.conditions
        ],
        "ratings": _plain(ratings),
        "matrix": _matrix(found.matrix),
        "matrix_by_scenario": {name: _matrix(matrix) for name, matrix in found.matrices.items()},
        "seats": [_plain(seat) for seat in found.seats],
        "weak_spots": {agent: [_spot(post) for post in found.weak_spots(agent)] for agent in found.agents},
        "forfeits": [
            {"agent": lapse.agent, **_plain(lapse.forfeit)}
            | {"scenario": lapse.game.scenario, "seed": lapse.game.seed, "replay": lapse.game.replay}
            for lapse in found.lapses
        ],
        "blunders": {
            name: {agent: {faction: _plain(each) for faction, each in own.items()} for agent, own in agents.items()}
            for name, agents in found.blunders.items()
        },
        "games_without_blunders": found.without_blunders,
        "verdicts": [_plain(verdict) for verdict in tournament.verdicts],
        "puzzles_digest": tournament.puzzles_digest,
        "regrets": {agent: dict(regrets) for agent, regrets in tournament.regrets.items()},
        "regrets_by_theme": {
            agent: {theme: _plain(each[agent]) for theme, each in found.regrets.items() if agent in each}
            for agent in tournament.regrets
        },
    }


def _plain(record: Any) -> dict[str, Any]:
    """A dataclass as JSON would give it back."""
    return asdict(record, dict_factory=lambda items: {k: list(v) if isinstance(v, tuple) else v for k, v in items})


def _spot(post: Post) -> dict[str, Any]:
    return {key: value for key, value in _plain(post).items() if key != "mixed"}


def _matrix(matrix: Mapping[str, Mapping[str, Rate]]) -> dict[str, Any]:
    return {agent: {other: _plain(rate) for other, rate in row.items()} for agent, row in matrix.items()}


def games_csv(found: Findings) -> bytes:
    header = ["scenario", "seed", *(f"agent_{faction}" for faction in found.factions), "points", "score", "decisions"]
    header += ["forfeit_faction", "forfeit_kind", "forfeit_reason", "replay", "rules_version", "digest"]
    rows: list[list[Cell]] = []
    for game in found.tournament.games:
        rules, forfeit = found.conditions[game.scenario], game.forfeit
        seats = dict(zip(rules.factions, game.seats, strict=True))
        why = (forfeit.faction, forfeit.kind, forfeit.reason) if forfeit else (None, None, None)
        played = (game.scenario, game.seed, *map(seats.get, found.factions), game.points, game.score, game.decisions)
        rows.append([*played, *why, game.replay, rules.rules_version, rules.digest])
    return _csv(header, rows)


def ratings_csv(found: Findings) -> bytes:
    ratings = found.ratings
    rows = [
        (agent, faction, rating.elo, rating.low, rating.high, rating.games, ratings.anchor)
        for agent, overall in ratings.agents.items()
        for faction, rating in [("all", overall), *ratings.factions[agent].items()]
    ]
    return _csv(("agent", "faction", "elo", "low", "high", "games", "anchor"), rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    file = io.StringIO()
    table = csv.writer(file)
    table.writerow(map(_cell, [*header, "format_version"]))
    table.writerows(map(_cell, [*row, FORMAT_VERSION]) for row in rows)
    text = file.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark to read UTF-8


def _cell(value: Cell) -> Cell:
    return escape_formulas(printable(value)) if isinstance(value, str) else value
