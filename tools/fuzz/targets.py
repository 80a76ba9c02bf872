"""Each loader, with sound input for it to start from. Whatever one accepts is then played."""

import gzip
import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, Protocol

import numpy as np
import safetensors.numpy
import tomli_w
from fastapi.testclient import TestClient

import tkagents
import tkenv
from tkagents.checkpoint import HEADER_KEY, Checkpoint
from tkagents.network import Layout, Network
from tkapp.server import create_app
from tkenv import Game, TkError
from tkenv.catalogue import authoring
from tkenv.catalogue.scenarios import load_ruleset, shipped_files
from tkenv.engine.naming import from_names, to_names
from tkenv.play.agents import Agent
from tools.fuzz.damage import NUMBERS, damaged, scrambled
from tools.fuzz.subjects import Subject

DECISIONS = 60


class Target(Protocol):
    def offer(self, rng: Random) -> None:
        """Raises a TkError if the input is refused."""


@contextmanager
def _accepted() -> Iterator[None]:
    """Once input is accepted, even one of our own errors is a fault."""
    try:
        yield
    except TkError as error:
        raise RuntimeError("it was accepted, and then failed") from error


def _play(game: Game, rng: Random, decisions: int = DECISIONS, agent: Agent | None = None) -> Game:
    with _accepted():
        for number in range(decisions):
            if game.is_over:
                break
            if number % 15 == 0:
                game.view().features()
                game.describe(game.legal_actions()[-1])
            game.step(int(agent.act(game.view())) if agent else rng.choice(game.legal_actions()))
        game.events()
    return game


def _write_toml(path: Path, data: Any) -> None:
    try:
        path.write_bytes(tomli_w.dumps(data).encode(errors="surrogatepass"))
    except TypeError:  # TOML has no null
        path.write_text(json.dumps(data), encoding="utf-8")


def _as_written(name: str) -> dict[str, Any]:
    """A generated map has no file."""
    file = shipped_files().get(name, Path(name))
    return tomllib.loads(file.read_text("utf-8")) if file.is_file() else load_ruleset(name).as_data()


class Scenarios:
    """Whole scenarios as mappings, as TOML, and as the sheets that `tk copy` writes."""

    def __init__(self, subject: Subject, folder: Path) -> None:
        self._file, self._names = folder / "scenario.toml", subject.scenarios
        distinct = dict.fromkeys(self._names)
        self._data = {name: _as_written(name) for name in distinct}
        self._copies = {name: authoring.copy_out(name, folder / str(number)) for number, name in enumerate(distinct)}

    def offer(self, rng: Random) -> None:
        data, die = damaged(self._data[name := rng.choice(self._names)], rng), rng.random()
        if die < 0.45:
            _play(Game(data, seed=0), rng)
        elif die < 0.7:
            _write_toml(self._file, data)
            _play(Game(self._file, seed=0), rng)
        else:
            copy = self._copies[name]
            file = rng.choice([copy, *sorted(copy.parent.glob("*.csv"))])
            file.write_bytes(scrambled(sound := file.read_bytes(), rng))
            try:
                _play(Game(copy, seed=0), rng)
            finally:
                file.write_bytes(sound)


class Packs:
    """Parts of the shipped data, laid over a scenario. Some go through `tk check`, which reads on past a fault."""

    def __init__(self, subject: Subject, folder: Path) -> None:
        self._pack, self._scenario, self._packs = folder / "pack.toml", folder / "scenario.toml", subject.packs

    def offer(self, rng: Random) -> None:
        base, pack = rng.choice(self._packs)(rng)
        _write_toml(self._pack, damaged(pack, rng))
        if rng.random() < 0.15:
            self._pack.write_bytes(scrambled(self._pack.read_bytes(), rng))
        _write_toml(self._scenario, {"extends": [base, self._pack.name]})
        if rng.random() < 0.2:
            authoring.check(str(self._scenario))
        _play(Game(self._scenario, seed=0), rng)


class Saves:
    def __init__(self, subject: Subject, folder: Path) -> None:
        self._file, self._saves = folder / "game.tkgame", []
        for scenario, moves in subject.saves:
            _play(Game(scenario, seed=moves), Random(moves), moves).save(self._file)
            self._saves.append(json.loads(gzip.decompress(self._file.read_bytes())))

    def offer(self, rng: Random) -> None:
        save, die = dict(rng.choice(self._saves)), rng.random()
        if die < 0.85:
            part = "position" if die < 0.7 else "events" if die < 0.77 else "scenario"
            save[part] = damaged(save[part], rng)
        elif die < 0.9:
            save |= damaged({key: save.pop(key) for key in ("kind", "format", "rules_version")}, rng)
        packed = gzip.compress(json.dumps(save).encode(), compresslevel=1, mtime=0)
        self._file.write_bytes(scrambled(packed, rng) if die >= 0.9 else packed)
        _play(Game.load(self._file), rng)


class Positions:
    """One at each kind of decision, with values and parts that belong to another."""

    def __init__(self, subject: Subject, folder: Path) -> None:
        self._moments: dict[tuple[int, str | None], tuple[Any, Any]] = {}
        self._seen: defaultdict[str, list[Any]] = defaultdict(list)
        rng, bot = Random(0), tkagents.load("scripted")
        for number, scenario in enumerate(subject.wars):
            game = Game(scenario, seed=0)
            for _ in range(8000):
                if game.is_over:
                    break
                view = game.view()
                if (key := (number, view.decision_kind)) not in self._moments:
                    self._moments[key] = game._rules, to_names(game._state, game._rules.name_tables)
                game.step(rng.choice(game.legal_actions()) if rng.random() < 0.3 else int(bot.act(view)))
        for _, position in self._moments.values():
            for table, field in _fields(position):
                if table[field] not in self._seen[field]:
                    self._seen[field].append(table[field])

    def _damaged(self, sound: Any, other: Any, rng: Random) -> Any:
        position = json.loads(json.dumps(sound))
        frames = [each for key, each in position["agenda"]["frames"].items() if int(key) < position["agenda"]["depth"]]
        subjects = [position["counters"][each["unit"]] for each in frames if each.get("unit") in position["counters"]]
        parts = [key for key, value in position.items() if isinstance(value, dict) and key != "dice"]
        for _ in range(rng.choice((1, 1, 2, 4))):
            key, die = rng.choice(parts), rng.random()
            if die < 0.15:
                position[key] = json.loads(json.dumps(other[key]))
                continue
            part = rng.choice(frames + subjects) if die < 0.5 else position[key]
            table, field = rng.choice([*_fields(part if isinstance(part, dict) else {})] or [(position, key)])
            numbers = NUMBERS[:12] if type(table[field]) is int and rng.random() < 0.5 else ()
            table[field] = rng.choice(numbers or self._seen[field] or [None])
        return position

    def offer(self, rng: Random) -> None:
        rules, sound = rng.choice(list(self._moments.values()))
        other = rng.choice([position for each, position in self._moments.values() if each is rules])
        position = self._damaged(sound, other, rng)
        try:
            from_names(state := rules.opening(0), position, rules.name_tables)
            rules.restore(state)
        except ValueError as problem:
            raise tkenv.SaveError(str(problem)) from None
        with _accepted():
            game = Game._resume(rules, state)
        _play(game, rng)


def _fields(table: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    for key, value in table.items():
        yield from _fields(value) if isinstance(value, dict) else [(table, key)]


class Checkpoints:
    """The checksum would stop nearly all of these, so most go without one, as files from another program might."""

    def __init__(self, subject: Subject, folder: Path) -> None:
        self._file, self._sound = folder / "policy.safetensors", []
        self._game = _play(Game(subject.scenarios[0], seed=0), Random(0), 8)
        layout = Layout.of(tkenv.VectorGame(subject.scenarios[0]), self._game.factions)
        for encoder_width in (0, 16):
            Checkpoint(replace(Network.fresh(layout, 32, 8, 0, encoder_width), untrained=())).save(self._file)
            with safetensors.safe_open(self._file, "numpy") as file:
                header = json.loads(file.metadata()[HEADER_KEY]) | {"checksum": None}
            self._sound.append((self._file.read_bytes(), header))

    def offer(self, rng: Random) -> None:
        (data, header), die = rng.choice(self._sound), rng.random()
        arrays = safetensors.numpy.load(data)
        if die < 0.4:
            header = damaged(header, rng)
        elif die < 0.75:
            array = arrays.pop(name := rng.choice(sorted(arrays)))
            forms = [
                array[1:],
                array[..., 1:],
                array.T,
                array.ravel(),
                array[None],
                array * np.inf,
                array * 1e38,
                array,
            ]
            kind = rng.choice(("float32", "float32", "float16", "float64", "int64", "bool"))
            arrays[rng.choice((name, name, name, f"more/{name}", "other"))] = np.ascontiguousarray(
                rng.choice(forms), kind
            )
        made = safetensors.numpy.save(arrays, {HEADER_KEY: json.dumps(header)})
        if die >= 0.75:
            end = rng.choice((8, 2000, len(data)))
            made = scrambled(data[:end], rng) + data[end:]
        self._file.write_bytes(made)
        agent = tkagents.load(self._file)
        agent.act(self._game.view())  # it may yet say that it does not know the game
        _play(self._game.clone(), rng, 1, agent)


class Requests:
    """To a server of its own, with no socket. Any status from 400 to 499 with a message is a refusal."""

    def __init__(self, subject: Subject, folder: Path) -> None:
        app = create_app(folder / "saves", folder / "runs")
        self._client = TestClient(app, base_url="http://127.0.0.1:8000", raise_server_exceptions=False)
        self._games = [self._start(subject.served or subject.scenarios[0]) for _ in range(3)]

    def _start(self, scenario: str) -> tuple[dict[str, Any], str]:
        wish = {"scenario": scenario, "seats": dict.fromkeys(Game(scenario, seed=1).factions, "human"), "seed": 1}
        return wish, f"/api/games/{self._client.post('/api/games', json=wish).json()['id']}"

    def offer(self, rng: Random) -> None:
        wish, url = self._games[number := rng.randrange(len(self._games))]
        now = self._client.get(url).raise_for_status().json()
        controls, die = now["controls"], rng.random()
        if not (buttons := re.findall('"id": "(.*?)"', json.dumps(controls))):  # the game is over
            self._games[number] = self._start(wish["scenario"])
        piece = rng.choice(list(controls["pieces"] or now["position"]))
        places = [*controls["hexes"], now["position"].get(piece, {}).get("hex")]
        gesture = rng.choice(({"button": rng.choice(buttons or [""])}, {"hex": rng.choice(places), "piece": piece}))
        turn = {"version": now["version"], "since": 0, "selection": {"pieces": [piece], "hex": rng.choice(places)}}
        body: Any = turn | {"gesture": gesture}
        path = f"{url}/gesture"
        if die < 0.1:
            path, body = "/api/games", wish | {"tutorial": False}
        elif die < 0.25:
            path, body = f"{url}/{rng.choice(('undo', 'hint'))}", turn
        elif die < 0.3:
            path, body = f"{url}/settings", turn | {"settings": {"paused": False}}
        content = json.dumps(damaged(body, rng) if rng.random() < 0.8 else body).encode()
        if 0.3 <= die < 0.4:
            content = scrambled(content, rng)
        elif 0.4 <= die < 0.45:
            save = json.loads(gzip.decompress(self._client.get(f"{self._games[0][1]}/export").content))
            part = rng.choice(("position", "events"))
            path = "/api/import"
            content = gzip.compress(json.dumps(save | {part: damaged(save[part], rng)}).encode(), 1)
        kind = "application/octet-stream" if path == "/api/import" else "application/json"
        reply = self._client.post(path, content=content, headers={"Content-Type": kind})
        if 400 <= reply.status_code < 500:
            raise TkError(reply.json()["error"])
        if reply.status_code != 200:
            raise RuntimeError(f"{path} {content[:300]!r}: {reply.text}")
        if path in ("/api/games", "/api/import"):
            self._client.get(made := f"/api/games/{reply.json()['id']}").raise_for_status()
            self._client.delete(made).raise_for_status()


TARGETS: dict[str, Callable[[Subject, Path], Target]] = {
    "scenario": Scenarios,
    "pack": Packs,
    "save": Saves,
    "checkpoint": Checkpoints,
    "request": Requests,
    "position": Positions,
}
