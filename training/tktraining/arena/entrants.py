"""The agents of a tournament: their names and digests, and what a worker on another machine needs to load them."""

import hashlib
import os
import re
import sys
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import cloudpickle

import tkagents
from tkagents.checkpoint import MAX_BYTES, POLICY_FILE
from tkenv.agents import ENTRY_POINT_GROUP
from tkenv.errors import AgentError
from tkenv.files import unknown
from tkenv.files.sizes import MAX_RECORD_BYTES, read_bytes

OUR_PACKAGES = ("tkenv", "tkagents", "tktraining", "tkapp")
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

    @property
    def digest(self) -> str:
        parts = [self.release.encode(), _CLASS_ID.sub(b"", self.pickled), *self.files.values()]
        if self.files and self.isolated:
            parts.append(self.source.rpartition(":")[2].encode())
        hashes = b"".join(hashlib.sha256(part).digest() for part in parts)
        return hashlib.blake2b(hashes, digest_size=16).hexdigest() if any(parts) else ""

    def load(self, seed: int) -> Any:
        """A new instance. This runs the agent's own code."""
        return cloudpickle.loads(self.pickled) if self.pickled else tkagents.load(self.source, seed)

    def local_source(self) -> str:
        """The source on this machine as it was when the tournament began: a copy, if it is missing or has changed."""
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
        source = tkagents.versioned_name(os.fspath(agent)) if isinstance(agent, str | os.PathLike) else None
        if label is not None:
            label = _checked_label(label, source)
        order.append(key := label or source or id(agent))
        if key not in entrants:
            name = storable(label or (type(agent).__name__ if source is None else source))
            if source is None and label is None and name in tkagents.names():
                name += " object"
            while name in (each.name for each in entrants.values()):
                name = f"{name} {len(entrants) + 1}"
            entrants[key] = Entrant(name, pickled=_pickled(agent)) if source is None else _named(name, source)
    return [entrants[key] for key in order]


def _checked_label(label: object, source: str | None) -> str:
    if not isinstance(label, str) or not label:
        raise AgentError(f"an agent's name is some text, not {label!r}")
    if label in tkagents.names() and tkagents.versioned_name(label) != source:
        raise AgentError(f"{label} is the name of an installed agent; give this one another")
    return tkagents.versioned_name(label)


def _named(name: str, source: str) -> Entrant:
    for entry in entry_points(group=ENTRY_POINT_GROUP, name=source):
        if entry.module.partition(".")[0] == "tkagents":
            return Entrant(name, source, isolated=False)
        return Entrant(name, source, release=f"{entry.value} {entry.dist.version if entry.dist else ''}")
    file, _, member = source.rpartition(":")
    if file.endswith(".py"):
        path = Path(file).resolve()
        if not path.is_file():
            raise AgentError(f"there is no file {file}")
        return Entrant(name, f"{path}:{member}", files={path.name: read_bytes(path, MAX_RECORD_BYTES, AgentError)})
    if source.endswith(".py"):
        raise AgentError(f"name the class too, as in {source}:MyBot")
    if not source or not os.path.exists(source):  # noqa: PTH110 (which, unlike Path's, accepts any text)
        raise AgentError(f"{unknown('agent', source, tkagents.names())} (nor is there such a file or folder)")
    tkagents.load(source)  # so that an error names the file, and not our copy of it
    path = Path(source, POLICY_FILE) if Path(source).is_dir() else Path(source)
    return Entrant(name, POLICY_FILE, files={POLICY_FILE: read_bytes(path, MAX_BYTES, AgentError)}, isolated=False)


def _pickled(agent: Any) -> bytes:
    """The object with its classes, unless those are installed and so can be imported wherever it goes."""
    if isinstance(agent, type) or not callable(getattr(agent, "act", None)):
        raise AgentError(f"{agent!r:.60} is not an agent: pass a name, a path or an object with act(view)")
    names = {kind.__module__ for kind in type(agent).__mro__} | {n for n in sys.modules if "tkagents_file_" in n}
    names -= cloudpickle.list_registry_pickle_by_value()
    modules = [sys.modules[name] for name in names if _is_loose(name)]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        with suppress(Exception):  # a global of its module may not travel, and importing the module may still work
            return bytes(cloudpickle.dumps(agent))
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(agent))
    except Exception as problem:
        name = type(agent).__name__
        raise AgentError(f"{name} cannot be sent to its own process ({problem}); name it as file.py:{name}") from None


def _is_loose(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    if file is None or module.partition(".")[0] in OUR_PACKAGES:
        return False
    return not file.startswith(tuple(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")))
