"""Saved games: gzipped JSON that holds the scenario whole, the position by name, the events and the actions."""

import json
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from tkenv.catalogue.scenarios import load_stored, rules_version_of
from tkenv.engine.events import Event
from tkenv.engine.naming import to_names
from tkenv.engine.ruleset import Ruleset
from tkenv.errors import SaveError, ScenarioError
from tkenv.files import Spec, validate
from tkenv.files.sizes import MB, read_bytes
from tkenv.play.history import History, HistorySpec, read_history, read_position
from tkenv.storage.atomic import write_atomically

KIND = "tkenv game"
FORMAT = 2  # format 1 holds no actions
UNSETTLED = 500  # the latest events, which an undo may take back
MAX_BYTES = 256 * MB  # packed or unpacked

Saved = tuple[Ruleset[Any], Any, list[Event], History]


class _SaveSpec(Spec):
    kind: Literal["tkenv game"]
    format: Literal[1, 2]
    rules_version: int
    scenario: dict[str, Any]
    position: dict[str, Any]
    events: list[tuple[str, str | None, str | None, str | None, dict[str, str | int]]]
    history: HistorySpec | None = None
    players: dict[str, Any] | None = None  # in a game exported from the page


@lru_cache(maxsize=8)
def _scenario_text(rules: Ruleset[Any]) -> str:
    """The greater part of every save, and the slowest to write out."""
    return json.dumps(rules.as_data())


class Encoder:
    """Encodes the positions of one game. It keeps its older events compressed, so a long log costs no time."""

    def __init__(self, rules: Ruleset[Any]) -> None:
        self._rules, self._known = rules, dict[tuple[type, bytes], Any]()
        self._restart()

    def _restart(self) -> None:
        head = json.dumps({"kind": KIND, "format": FORMAT, "rules_version": self._rules.rules_version})[:-1]
        self._packer, self._count = zlib.compressobj(1, wbits=31), 0
        self._last: Event | None = None
        self._packed = self._packer.compress(f'{head}, "scenario": {_scenario_text(self._rules)}, "events": ['.encode())

    def _text(self, events: Sequence[Event]) -> bytes:
        listed = json.dumps([[event.kind, event.unit, event.origin, event.place, event.details] for event in events])
        return f"{', ' * bool(self._count and events)}{listed[1:-1]}".encode()

    def encode(self, game: Any, players: dict[str, Any] | None = None) -> bytes:
        state, events, history = game._state, game.events(), game._history
        if self._count and (len(events) < self._count or events[self._count - 1] is not self._last):
            self._restart()
        if settled := events[self._count : max(0, len(events) - UNSETTLED)]:
            self._packed += self._packer.compress(self._text(settled))
            self._count, self._last = self._count + len(settled), settled[-1]
        position = to_names(state, self._rules.name_tables, self._known)
        rest = {"position": position, **({"players": players} if players else {})}
        rest |= {} if history.start is None else {"history": history.as_data(self._rules)}
        packer, tail = self._packer.copy(), self._text(events[self._count :]) + f"], {json.dumps(rest)[1:]}".encode()
        return self._packed + packer.compress(tail) + packer.flush()


def encode(game: Any, players: dict[str, Any] | None = None) -> bytes:
    return Encoder(game._rules).encode(game, players)


def decode(packed: bytes, origin: str) -> Saved:
    try:
        unpacker = zlib.decompressobj(wbits=31)
        data = json.loads(unpacker.decompress(packed, MAX_BYTES))
    except (zlib.error, ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("kind") != KIND or not unpacker.eof:
        raise SaveError(f"{origin} is not a saved game, or is damaged")
    if data.get("format") not in (1, FORMAT):
        raise SaveError(f"{origin} has save format {data.get('format')!r} and this tkenv reads {FORMAT}; upgrade tkenv")
    _check_rules_version(data, origin)
    save = validate(_SaveSpec, data, origin, SaveError)
    try:
        rules = load_stored(save.scenario, "its scenario")
        state = read_position(rules, save.position)
        history = read_history(rules, save.history) if save.history else History()
    except (ScenarioError, ValueError) as problem:
        raise SaveError(f"{origin} is damaged: {problem}") from None
    return rules, state, _events_of(save, rules, origin), history


def _events_of(save: _SaveSpec, rules: Any, origin: str) -> list[Event]:
    events = [Event(*event) for event in save.events]
    try:
        for faction in rules.info.factions:
            rules.censor(events, faction)
    except KeyError as missing:
        raise SaveError(f"{origin} is damaged: an event lacks {missing}, which says who may know of it") from None
    return events


def players_of(packed: bytes) -> dict[str, Any] | None:
    """Of a save that `decode` has accepted."""
    players: dict[str, Any] | None = json.loads(zlib.decompressobj(wbits=31).decompress(packed)).get("players")
    return players


def _check_rules_version(data: dict[str, Any], origin: str) -> None:
    """Before anything else is read, since newer rules may come with fields that would look like damage."""
    saved, scenario = data.get("rules_version"), data.get("scenario")
    if not isinstance(saved, int) or not isinstance(scenario, dict):
        return
    try:
        ours = rules_version_of(scenario.get("game"))
    except ScenarioError as problem:
        raise SaveError(f"{origin} is not of a game that this tkenv has: {problem}") from None
    if saved > ours:
        raise SaveError(f"{origin} was played under rules version {saved} and this tkenv has {ours}; upgrade tkenv")


def write(path: Path, packed: bytes) -> None:
    try:
        write_atomically(path, packed)
    except OSError as problem:
        raise SaveError(f"cannot write {path}: {problem.strerror}") from None


def read(path: Path) -> Saved:
    return decode(read_bytes(path, MAX_BYTES, SaveError), str(path))
