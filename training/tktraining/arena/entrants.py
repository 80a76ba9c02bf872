"""The agents of a tournament: their names and digests, and what a worker on another machine needs to load them."""

import hashlib
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import tkagents
from tkagents import sources
from tkagents.checkpoint import MAX_BYTES, POLICY_FILE, Checkpoint
from tkagents.neighbours import code_of
from tkagents.own_code import code_for
from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.files.sizes import read_bytes
from tkenv.play.agents import ENTRY_POINT_GROUP
from tktraining.arena import objects

_CLASS_ID = re.compile(rb"\x8c\x20[0-9a-f]{32}")  # cloudpickle tags each class with a random one

Agents = Sequence[Any] | Mapping[str, Any]


@dataclass(frozen=True)
class Entrant:
    """An agent is loaded from `source`, as by `tkagents.load`, or else from `pickled`."""

    name: str
    source: str = ""
    pickled: bytes = b""
    files: Mapping[str, bytes] = field(default_factory=dict)  # by path from the source's folder
    release: str = ""  # what else tells one version of it from another
    isolated: bool = True  # whether it runs code that is not ours
    batched: bool = True
    parts: tuple["Entrant", ...] = ()  # the code in bots' folders that `pickled` refers to, a part for each folder
    seats: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by scenario, where it cannot play them all
    members: tuple["Entrant", ...] = ()  # if it has seats or names code, `source` has a blank for each of these

    @property
    def digest(self) -> str:
        parts = [self.release.encode(), _CLASS_ID.sub(b"", self.pickled), *self.files.values()]
        parts += [part.digest.encode() for part in (*self.parts, *self.members)]
        if self.files and self.isolated:
            parts.append(self.source.rpartition(":")[2].encode())
        hashes = b"".join(hashlib.sha256(part).digest() for part in parts)
        return hashlib.blake2b(hashes, digest_size=16).hexdigest() if any(parts) else ""

    def load(self, seed: int) -> Any:
        """A new instance. This runs the agent's own code."""
        if self.pickled:
            return objects.loads(self.pickled, [part.folder for part in self.parts])
        return tkagents.load(self.source, seed)

    @property
    def folder(self) -> Path:
        """Of a bot's file."""
        return Path(self.source.rpartition(":")[0]).parent

    def local(self) -> "Entrant":
        """The entrant as it loads on this machine, without the contents of its files."""
        if self.members:
            source = self.source.format(*(member.local().source for member in self.members))
            return replace(self, source=source, members=())
        return replace(self, source=self._local_source(), files={}, parts=tuple(part.local() for part in self.parts))

    def _local_source(self) -> str:
        """The source as it was when the tournament began: a copy, if it is missing or has changed."""
        if not self.files:
            return self.source
        file, colon, member = self.source.rpartition(":") if self.isolated else (self.source, "", "")
        folder = Path(file).parent
        # A run that is still training may replace its checkpoint at any moment.
        if not self.isolated or not all(_holds(folder / name, data) for name, data in self.files.items()):
            folder = Path(_copies().name) / self.digest
            for name, data in self.files.items():
                if not _holds(folder / name, data):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / name).write_bytes(data)
        return f"{folder / Path(file).name}{colon}{member}"


@cache
def _copies() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="tkenv-agents-")


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.read_bytes() == data
    except OSError:
        return False


def storable(text: str) -> str:
    """Without the lone surrogates that stand for undecodable bytes, which JSON readers refuse."""
    return text.encode(errors="backslashreplace").decode()


def enter(agents: Agents) -> list[Entrant]:
    """One entrant for each agent given. An agent given twice appears twice under one name."""
    if isinstance(agents, str | os.PathLike) or not isinstance(agents, Sequence | Mapping):
        raise AgentError(f"the agents are a list, or a mapping from names to agents, not {agents!r:.60}")
    labelled = agents.items() if isinstance(agents, Mapping) else [(None, agent) for agent in agents]
    entrants: dict[object, Entrant] = {}
    order = []
    for label, agent in labelled:
        source = (
            sources.changed(os.fspath(agent), tkagents.versioned_name) if isinstance(agent, str | os.PathLike) else None
        )
        if label is not None:
            label = _checked_label(label, source)
        order.append(key := label or source or id(agent))
        if key not in entrants:
            name = storable(label or (type(agent).__name__ if source is None else source))
            if source is None and label is None and name in tkagents.names():
                name += " object"
            while name in (each.name for each in entrants.values()):
                name = f"{name} {len(entrants) + 1}"
            entrants[key] = _of_object(name, agent) if source is None else _named(name, source)
    return [entrants[key] for key in order]


def _checked_label(label: object, source: str | None) -> str:
    if not isinstance(label, str) or not label:
        raise AgentError(f"an agent's name is some text, not {label!r}")
    if label in tkagents.names() and tkagents.versioned_name(label) != source:
        raise AgentError(f"{label} is the name of an installed agent; give this one another")
    return tkagents.versioned_name(label)


def _named(name: str, text: str) -> Entrant:
    agents = [sources.with_code(each) for each in sources.seats_in(text).values() or [text]]
    members = tuple(_of_source(name, source) for agent in agents for source in agent)
    for path, *code in agents:  # so that an error names the file, and not our copy of it
        if path not in tkagents.names() and not sources.is_code(path):
            code_for(Checkpoint.load(path).network.own, code, path)
    if agents == [[text]]:
        return members[0]
    template = sources.changed(text, lambda _: "{}")
    return Entrant(name, template, members=members, isolated=any(member.isolated for member in members))


def _of_source(name: str, source: str) -> Entrant:
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=source):
        if entry.module.partition(".")[0] == "tkagents":
            return Entrant(name, source, isolated=False)
        return Entrant(name, source, release=f"{entry.value} {entry.dist.version if entry.dist else ''}")
    file, _, member = source.rpartition(":")
    if file.endswith(".py"):
        path = Path(file).resolve()
        if not path.is_file():
            raise AgentError(f"there is no file {file}")
        return Entrant(name, f"{path}:{member}", files=code_of(path.parent, [path]))
    if source.endswith(".py"):
        raise AgentError(f"name the class too, as in {source}:MyBot")
    if not source or not os.path.exists(source):  # noqa: PTH110 (which, unlike Path's, accepts any text)
        raise AgentError(f"{unknown('agent', source, tkagents.names())} (nor is there such a file or folder)")
    Checkpoint.load(source)
    path = Path(source, POLICY_FILE) if Path(source).is_dir() else Path(source)
    return Entrant(name, POLICY_FILE, files={POLICY_FILE: read_bytes(path, MAX_BYTES, AgentError)}, isolated=False)


def _of_object(name: str, agent: Any) -> Entrant:
    pickled, needed = objects.dumps(agent)
    parts = (Entrant(name, f"{folder / 'any.py'}:", files=code_of(folder, files)) for folder, files in needed.items())
    return Entrant(name, pickled=pickled, parts=tuple(parts))
