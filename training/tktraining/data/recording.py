"""Making a data set, from games that agents play or from saved ones."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import tomli_w

import tkagents
import tkenv
from tkagents import sources
from tkagents.seats import check_seats
from tkenv.catalogue.scenarios import digest_of, is_family, is_for_testing, load_ruleset
from tkenv.play.history import History
from tkenv.storage.atomic import write_atomically
from tkenv.storage.locks import is_unused, sole_use
from tktraining.data.following import Follower
from tktraining.data.sets import DATA_SET_FILE, DECISIONS, GAMES_FILE, SCENARIOS, DataError, Description, ScenarioEntry
from tktraining.seeds import MOST_GAMES, training_seed
from tktraining.selfplay.players import GAMES_AT_ONCE, Player, actions_of

NUMBERS_IN_A_PART = 1 << 25  # of features, so that a file is made in 128 MB
ASSISTANT = "assistant"  # the player of a decision that the page took for a person

OnGame = Callable[[int, int], None]


class Played(NamedTuple):
    history: History
    players: tuple[str, ...]  # of each faction


def record(
    scenario: str,
    agents: Sequence[str],
    games: int,
    out: str | os.PathLike[str],
    seed: int = 0,
    on_game: OnGame = lambda done, total: None,
) -> Description:
    """As `tk record`. Two agents change sides from game to game, and a single one takes every seat."""
    if not (1 <= games <= MOST_GAMES and 0 <= seed < 1 << 63):
        raise DataError(f"the number of games must be from 1 to {MOST_GAMES:,}, and the seed zero or more")
    if isinstance(agents, str) or len(agents) not in (1, 2):
        raise DataError("name one agent for every seat, or two that change sides")
    if is_for_testing(scenario):
        raise DataError(f"{scenario} is kept for testing, and no run may see it; name its family instead")
    names = [sources.changed(os.fspath(each), tkagents.versioned_name) for each in agents]
    loaded, table = [tkagents.load(each, seed) for each in names], tkenv.VectorGame(scenario, seed=0)
    for name, agent in zip(names, loaded, strict=True):
        check_seats(agent, name, table, table.factions, "in these games")
    first = training_seed(np.random.default_rng(seed))  # no match is played on these
    with _writing(Path(out)) as writer:
        tkenv.warm_up(scenarios=[scenario])
        for start in range(0, games, GAMES_AT_ONCE):
            on_game(start, games)
            numbers = np.arange(start, min(start + GAMES_AT_ONCE, games))
            table = tkenv.VectorGame(scenario, seeds=(first + numbers).tolist(), autoreset=False)
            seats = (numbers[:, None] + (np.array(table.sides) < 0)) % len(names)
            writer.add(scenario, _play(table, loaded, names, seats))
        return writer.finish()


def _play(games: tkenv.VectorGame, agents: Sequence[Any], names: Sequence[str], seats: Any) -> list[Played]:
    players = [Player(agent, games, name) for agent, name in zip(agents, names, strict=True)]
    actions: list[list[int]] = [[] for _ in seats]
    while len(running := np.flatnonzero(games.to_move >= 0)):
        chosen = actions_of(players, seats[running, games.to_move[running]], running)
        games.step(chosen, running)
        for slot, action in zip(running.tolist(), chosen.tolist(), strict=True):
            actions[slot].append(action)
    return [
        Played(History(seed, np.array(own, "<u2").tobytes(), (), games.rules_version), tuple(names[i] for i in held))
        for seed, own, held in zip(games.seeds.tolist(), actions, seats, strict=True)
    ]


def record_saved(
    games: Sequence[tuple[tkenv.Game, Sequence[str]]], out: Path, on_game: OnGame = lambda done, total: None
) -> Description:
    """Each game comes with the player of each faction, and must hold actions."""
    if len(kinds := {game._rules.game for game, _ in games}) > 1:
        raise DataError(f"a data set is of one game, and these are of {' and '.join(sorted(kinds))}")
    by_rules = defaultdict(list)
    for game, players in games:
        by_rules[game._rules].append((game, Played(game._history, tuple(players))))
    with _writing(out) as writer:
        for alike in by_rules.values():
            for start in range(0, len(alike), GAMES_AT_ONCE):
                on_game(len(writer.games), len(games))
                writer.add(alike[0][0], [played for _, played in alike[start : start + GAMES_AT_ONCE]])
        return writer.finish()


@contextmanager
def _writing(folder: Path) -> Iterator["_Writer"]:
    if not is_unused(folder):
        raise DataError(f"{folder} is not an empty folder; choose another --out")
    folder.mkdir(parents=True, exist_ok=True)
    with sole_use(folder, DataError(f"another command is writing to {folder}; choose another --out")):
        yield _Writer(folder)


class _Writer:
    """It plays each game again, with its features."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._parts = folder, 0
        self._scenarios: dict[str, ScenarioEntry] = {}
        self.games: list[dict[str, Any]] = []

    def add(self, scenario: str | tkenv.Game, played: Sequence[Played]) -> None:
        games = self._table = tkenv.VectorGame(scenario, len(played), seed=0, autoreset=False)
        follower, name, players = Follower(games), self._named(scenario), np.array([each.players for each in played])
        for slot, each in enumerate(played):
            follower.begin(slot, each.history)
        batches, columns, size = list[tkenv.Batch](), list[dict[str, Any]](), 0
        while len(which := np.flatnonzero(~follower.is_spent)):
            batches.append(batch := games.observe(True, which))
            numbers, progress, (rows, assisted) = (
                follower.played[which],
                games.progress(which),
                follower.advance(which, batch),
            )
            columns.append(
                {
                    "game": (len(self.games) + which).astype(np.int32),
                    "decision": numbers.astype(np.int32),
                    "faction_turn": progress.faction_turn,
                    "score": progress.score,
                    "faction": np.array(games.factions)[batch.to_move],
                    "player": np.where(assisted, ASSISTANT, players[which, batch.to_move]),
                    "kind": np.array(games.decision_kinds)[batch.decision_kind],
                    "action": batch.actions[rows],
                    "choice": (rows - batch.offsets[:-1]).astype(np.int32),
                }
            )
            games.step(batch.actions[rows], which)
            if (size := size + batch.features.size) > NUMBERS_IN_A_PART or follower.is_spent.all():
                self._write_part(batches, columns)
                batches, columns, size = [], [], 0
        for slot, (each, score) in enumerate(zip(played, games.progress().score.tolist(), strict=True)):
            history = json.dumps(each.history.as_data(games._rules_in(slot)))
            result = float(np.sign(score)) if games.to_move[slot] < 0 else None
            row = {"game": len(self.games), "scenario": name, "factions": games.factions, "players": each.players}
            row |= {"decisions": int(follower.played[slot]), "score": score, "result": result, "history": history}
            self.games.append(row)

    def _named(self, scenario: str | tkenv.Game) -> str:
        """Note the scenario. Two of one name are told apart by a number."""
        if isinstance(scenario, str) and is_family(scenario):
            self._scenarios[scenario] = ScenarioEntry(digest=tkenv.scenario_digest(scenario))
            return scenario
        data = (load_ruleset(scenario) if isinstance(scenario, str) else scenario._rules).as_data()
        name, digest = self._table.scenario, digest_of(data)
        while name in self._scenarios and self._scenarios[name].digest != digest:
            name = f"{self._table.scenario} {len(self._scenarios) + 1}"
            name = next((known for known, entry in self._scenarios.items() if entry.digest == digest), name)
        if name not in self._scenarios:
            file = f"{len(self._scenarios) + 1}-{re.sub(r'[^A-Za-z0-9]+', '-', name)[:40]}.toml"
            (self._folder / SCENARIOS).mkdir(exist_ok=True)
            write_atomically(self._folder / SCENARIOS / file, tomli_w.dumps(data).encode())
            self._scenarios[name] = ScenarioEntry(digest=digest, file=file)
        return name

    def _write_part(self, batches: Sequence[tkenv.Batch], columns: Sequence[dict[str, Any]]) -> None:
        table = {name: np.concatenate([each[name] for each in columns]) for name in columns[0]}
        batch = tkenv.Batch.join(batches).take(order := np.argsort(table["game"], kind="stable"))
        offsets = batch.offsets.astype(np.int32)
        lists = {
            "actions": pa.ListArray.from_arrays(offsets, batch.actions),
            "features": pa.ListArray.from_arrays(offsets, _rows(batch.features)),
            "state_features": _rows(batch.state_features),
        }
        (self._folder / DECISIONS).mkdir(exist_ok=True)
        whole = pa.table({name: column[order] for name, column in table.items()} | lists)
        _write_table(self._folder / DECISIONS / f"part-{self._parts:05}.parquet", whole)
        self._parts += 1

    def finish(self) -> Description:
        games, table = self._table, pa.Table.from_pylist(self.games)
        table = table.set_column(table.schema.get_field_index("result"), "result", table["result"].cast(pa.float32()))
        _write_table(self._folder / GAMES_FILE, table)
        description = Description(
            game=games.info.game,
            rules_version=games.rules_version,
            scenarios=self._scenarios,
            games=len(self.games),
            decisions=sum(game["decisions"] for game in self.games),
            feature_names=games.feature_names,
            state_feature_names=games.state_feature_names,
        )
        write_atomically(self._folder / DATA_SET_FILE, description.model_dump_json(indent=1).encode() + b"\n")
        return description


def _rows(table: Any) -> Any:
    return pa.FixedSizeListArray.from_arrays(table.ravel(), table.shape[1])


def _write_table(path: Path, table: Any) -> None:
    pq.write_table(table, sink := pa.BufferOutputStream(), compression="zstd")
    write_atomically(path, sink.getvalue().to_pybytes())
