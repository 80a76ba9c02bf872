"""What a run's config names on its own machine's disk, packed for workers that may not share that disk."""

import tempfile
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import tkagents
from tkagents import bot_files, sources
from tkagents.checkpoint import POLICY_FILE
from tkagents.neighbours import code_of
from tkagents.own_code import OwnCode
from tkenv import Game
from tkenv.catalogue.scenarios import Scenario, load_ruleset
from tktraining.config import TrainConfig
from tktraining.data.sets import DataSet, Lesson


@dataclass(frozen=True)
class WorkerFiles:
    scenarios: dict[str, Scenario]  # each file's contents, with all that it refers to
    agents: dict[
        str, dict[str, bytes]
    ]  # of each checkpoint, bot or part: its files by path from its folder, its own first
    positions: tuple[Game, ...] = ()
    lessons: dict[str, list[Lesson]] = field(default_factory=dict)  # by scenario, in a run that clones

    @classmethod
    def of(cls, config: TrainConfig) -> "WorkerFiles":
        OwnCode(*config.own_code)  # only loading code shows all that it imports
        for agent in (each for each in config.agents if any(map(sources.is_code, sources.sources_in(each)))):
            tkagents.load(agent)
        named = [*(name for each in config.agents for name in sources.sources_in(each)), *filter(None, config.own_code)]
        data, who = config.clone.data and DataSet(Path(config.clone.data)), (config.clone.players, config.faction)
        return cls(
            {name: load_ruleset(name).as_data() for name in config.scenarios if Path(name).is_file()},
            {name: _files_of(name) for name in named if name not in tkagents.names() and _split(name)[0].is_file()},
            tuple(map(Game.load, config.rollout.positions)),
            {name: data.lessons(name, *who) for name in config.scenarios} if data else {},
        )

    def scenario(self, name: str) -> Scenario:
        return self.scenarios.get(name, name)

    def agent(self, name: str) -> str:
        """What to load on this machine."""
        return self._local(name) if name in self.agents else sources.changed(name, self._local)

    def code(self, config: TrainConfig) -> OwnCode | None:
        return OwnCode(*(each and self._local(each) for each in config.own_code)) if any(config.own_code) else None

    def _local(self, name: str) -> str:
        """A copy, unless the same files are here. A bot may read others beside it."""
        if name not in self.agents:
            return name
        files, (path, member) = self.agents[name], _split(name)
        if member and all(_holds(path.resolve().parent / each, data) for each, data in files.items()):
            return name
        folder = Path(self._copies.name) / str(list(self.agents).index(name))
        for each, data in files.items():
            (folder / each).parent.mkdir(parents=True, exist_ok=True)
            (folder / each).write_bytes(data)
        return f"{folder / next(iter(files))}{member}"

    @cached_property
    def _copies(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="tkenv-agents-")


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _split(name: str) -> tuple[Path, str]:
    """The file behind an agent's name, and what follows it, as in `my_bot.py:MyBot`."""
    file, colon, member = name.rpartition(":")
    if file.endswith(".py"):
        return Path(file), colon + member
    return Path(name) / POLICY_FILE if Path(name).is_dir() else Path(name), ""


def _files_of(name: str) -> dict[str, bytes]:
    """A checkpoint, or a bot with the modules and packages beside it that it can import."""
    path, member = _split(name)
    if not member:
        return {path.name: path.read_bytes()}
    file = path.resolve()
    return code_of(file.parent, [file, *bot_files.imported_from(file.parent)])
