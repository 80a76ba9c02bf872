"""A game on disk: a folder of `.tkgame` positions, and a record that says which is current and which undo returns to.

A position is written before the record that names it, so a crash at any moment leaves a whole game.
"""

import json
import shutil
import uuid
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import Field

from tkenv import Game, SaveError
from tkenv.files import Spec, validate
from tkenv.files.sizes import MAX_RECORD_BYTES, read_bytes
from tkenv.play import saves
from tkenv.storage.atomic import write_atomically
from tkenv.storage.locks import sole_use

RECORD_FILE = "session.json"
FORMAT = 2  # format 1 lacks the last three fields of a `Record`
PositionFile = Annotated[str, Field(pattern=r"^[0-9a-f]+\.tkgame$")]


class Settings(Spec):
    auto_defence: bool = False
    paused: bool = False


class Seat(Spec):
    agent: str  # "human", or an id in the roster
    label: str


class Summary(Spec):
    """What the list of saves shows, so that listing them loads no game."""

    title: str
    turn: str
    score: float
    over: bool
    updated: str


class Record(Spec):
    format: Literal[1, 2] = 2
    version: int
    seats: dict[str, Seat]
    settings: Settings
    tutorial: bool
    bot_seed: int
    summary: Summary
    position: PositionFile
    undo: tuple[PositionFile, ...] = ()  # the latest last
    cuts: tuple[tuple[int, int], ...] = ()  # recent versions that took beats back, each with how many it kept
    duties: dict[str, dict[str, Literal["ask", "ai"]]] = Field(default={})  # by faction, and then by duty or theatre
    marches: dict[str, dict[str, str]] = Field(default={})  # by faction: the distant hex that each unit makes for
    lessons: tuple[str, ...] = ()  # of the tutorial, in the order in which they have come up


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._encoder: saves.Encoder | None = None

    def exists(self) -> bool:
        return (self.path / RECORD_FILE).is_file()

    def sole_use(self) -> AbstractContextManager[None]:
        return sole_use(self.path, SaveError("This game is open in another `tk play`. Stop that one first."))

    def read(self) -> Record:
        file = self.path / RECORD_FILE
        text = read_bytes(file, MAX_RECORD_BYTES, SaveError)
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict):
            raise SaveError(f"{file} is not the record of a game, or is damaged")
        if (version := data.get("format", FORMAT)) not in (1, FORMAT):
            raise SaveError(f"{file} has format {version!r} and this tkenv reads {FORMAT}; upgrade tkenv")
        return validate(Record, data, str(file), SaveError)

    def load(self, position: str) -> Game:
        return Game.load(self.path / position)

    def add(self, game: Game) -> str:
        """Store a position, and give its name."""
        name = f"{uuid.uuid4().hex[:16]}.tkgame"
        self._encoder = self._encoder or saves.Encoder(game._rules)
        saves.write(self.path / name, self._encoder.encode(game))
        return name

    def write(self, record: Record) -> None:
        """Make the record current, and drop the positions that it does not name."""
        try:
            write_atomically(self.path / RECORD_FILE, record.model_dump_json().encode())
        except OSError as problem:
            raise SaveError(f"cannot write {self.path / RECORD_FILE}: {problem.strerror}") from None
        for name in {file.name for file in self.path.glob("*.tkgame")} - {record.position, *record.undo}:
            with suppress(OSError):  # Windows keeps a file that is being read; the next write drops it
                (self.path / name).unlink()

    def delete(self) -> None:
        (self.path / RECORD_FILE).unlink(missing_ok=True)
        shutil.rmtree(self.path, ignore_errors=True)


def default_saves() -> Path:
    """The usual place for a user's data on this system."""
    return platformdirs.user_data_path("tkenv", appauthor=False) / "saves"
