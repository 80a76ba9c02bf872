"""One game being played: its requests, its bots' thread, and its place on disk.

A change is made on a clone, written to disk, and only then kept, so a failed request changes nothing.
"""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from pydantic import ConfigDict, Field

from tkapp.server import engine
from tkapp.server.autoplay import Autoplay, Errand
from tkapp.server.errors import StaleError
from tkapp.server.roster import HUMAN, Roster, adviser
from tkapp.server.store import Folder, Settings, Summary
from tkenv import Event, Game, SaveError, TkError
from tkenv.agents import Agent
from tkenv.files import Spec, validate
from tkenv.guide import Gesture, Json, Narrator, Selection, guide_for, rolls

KEPT_CUTS = 100
NOTHING = Selection()

log = logging.getLogger(__name__)


class Body(Spec):
    """Base of every request's schema. FastAPI needs them built at once."""

    model_config = ConfigDict(defer_build=False)


class Turn(Body):
    """What a page has when it asks for something."""

    version: int
    since: int = Field(default=0, ge=0)
    selection: Selection = NOTHING


def summary(game: Game, status: Json) -> Summary:
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    return Summary(title=engine.info(game).title, turn=status["turn"], score=game.score, over=game.is_over, updated=now)


class Session:
    def __init__(self, folder: Folder, roster: Roster, game: Game | None = None) -> None:
        """`game` is the folder's current position, if the caller has it already."""
        self._folder, self._roster = folder, roster
        self._record = folder.read()
        self._game = game or folder.load(self._record.position)
        if self._record.seats.keys() != set(self._game.factions):
            raise SaveError(f"{folder.path} is damaged: its seats are not its game's factions")
        self.id = folder.path.name
        self.guide = guide_for(self._game)
        self.closed = False
        self._lock = threading.RLock()
        self._earlier: dict[str, Game] = {}  # the undo positions that need no loading
        self._bots: dict[str, Agent] = {}
        self._worker: threading.Thread | None = None
        self._errand: Errand | None = None
        self._problem: str | None = None
        self._drawing = self._draw(self._game)
        self._narrator = self._narrate(self._game)

    @property
    def state(self) -> tuple[int, str | None]:
        """Changes whenever a waiting page should be answered. The first item is the version."""
        return self._record.version, self._problem

    def game(self) -> Game:
        with self._lock:
            return self._game.clone()

    def as_seen(self) -> Game:
        """For an export or a replay, so it holds nothing that the person at the page may not know."""
        with self._lock:
            return engine.as_seen_by(self._game, self._viewer(self._game))

    def close(self) -> None:
        """Nothing is written after this returns."""
        with self._lock:
            self.closed = True

    def wake(self, seen: int | None) -> None:
        """Set the bots thinking. With nobody playing, they wait until a page has seen the latest version."""
        with self._lock:
            if self._people() or seen == self._record.version:
                self._start()

    def snapshot(self, since: int, seen: int | None) -> Json:
        with self._lock:
            version = self._record.version if seen is None else seen
            return self._snapshot(Turn(version=version, since=since), NOTHING)

    def gesture(self, turn: Turn, gesture: Gesture) -> Json:
        with self._request(turn):
            game, playing = self._game.clone(), self._playing()
            selection, refusal = self.guide.respond(game, self._viewer(game), turn.selection, gesture, playing)
            if playing and refusal is None and game.digest() != self._game.digest():
                self._commit(game, (*self._record.undo, self._record.position))
            return self._snapshot(turn, selection, refusal=refusal)

    def undo(self, turn: Turn) -> Json:
        with self._request(turn):
            if not self._can_undo():
                raise TkError(
                    "There is nothing to undo: a die roll, a revealed secret or a bot's decision cannot be taken back."
                )
            *rest, name = self._record.undo
            game = self._earlier.get(name) or self._folder.load(name)
            narrator, drawing = self._narrate(game), self._draw(game)
            pairs = enumerate(zip(narrator.beats, self._narrator.beats, strict=False))
            kept = next((index for index, (new, old) in pairs if new != old), len(narrator.beats))
            cuts = (*self._record.cuts, (self._record.version + 1, kept))[-KEPT_CUTS:]
            self._write(position=name, undo=tuple(rest), cuts=cuts, summary=summary(game, drawing["scenery"]["status"]))
            self._game, self._narrator, self._drawing, self._errand = game, narrator, drawing, None
            return self._snapshot(turn, NOTHING)

    def hint(self, turn: Turn) -> Json:
        with self._request(turn):
            self._check_playing()
            hint, selection = self.guide.hint(self._game.clone(), adviser())
            return self._snapshot(turn, selection, hint=hint)

    def finish(self, turn: Turn) -> Json:
        with self._request(turn):
            self._check_playing()
            view = self._game.view()
            self._write(undo=(*self._record.undo, self._record.position))
            self._earlier[self._record.position] = self._game
            self._errand = Errand(view.faction, self.guide.phase(view))
            return self._snapshot(turn, NOTHING)

    def configure(self, turn: Turn, changes: Mapping[str, bool]) -> Json:
        """Settings mean the same in any position, so any version will do: a pause cannot lose a race with a bot."""
        with self._lock:
            self._write(settings=validate(Settings, self._record.settings.model_dump() | dict(changes), "settings"))
            self.wake(None)
            return self._snapshot(turn, turn.selection)

    @contextmanager
    def _request(self, turn: Turn) -> Iterator[None]:
        with self._lock:
            if turn.version != self._record.version:
                raise StaleError("The game has moved on since this page last saw it.")
            yield
            self.wake(None)

    def _people(self) -> list[str]:
        return [faction for faction in self._game.factions if self._record.seats[faction].agent == HUMAN]

    def _viewer(self, game: Game) -> str:
        people, mover = self._people(), game.to_move
        return mover if mover and mover in people else (people or game.factions)[0]

    def _autoplay(self) -> Autoplay:
        return Autoplay(self.guide, self._record.seats, self._record.settings, self._errand)

    def _thinking(self) -> bool:
        return self._problem is None and self._autoplay().takes(self._game.view())

    def _playing(self) -> bool:
        return self._game.to_move in self._people() and not self._thinking()

    def _check_playing(self) -> None:
        if not self._playing():
            raise TkError("The game is over." if self._game.is_over else "It is not your turn to decide.")

    def _can_undo(self) -> bool:
        return bool(self._record.undo) and not self._thinking()

    def _draw(self, game: Game) -> Json:
        view = game.view(self._viewer(game))
        return {"position": self.guide.position(view), "scenery": self.guide.scenery(view)}

    def _censored(self, events: list[Event]) -> list[Event]:
        """People who share the page share its log, which then holds only what all of them may know."""
        for faction in self._people() or self._game.factions[:1]:
            events = engine.rules(self._game).censor(events, faction)
        return events

    def _narrate(self, game: Game) -> Narrator:
        narrator = self.guide.narrator()
        narrator.feed(self._censored(game.events()))
        return narrator

    def _commit(self, game: Game, undo: tuple[str, ...]) -> None:
        """Keep a later position."""
        drawing, before = self._draw(game), self._record.position
        news = game.events()[len(self._game.events()) :]
        self._check_current()
        self._write(
            position=self._folder.add(game),
            undo=undo if rolls(game) == rolls(self._game) and not self.guide.reveals(news) else (),
            summary=summary(game, drawing["scenery"]["status"]),
        )
        known = self._earlier | {before: self._game}
        self._earlier = {name: known[name] for name in self._record.undo if name in known}
        self._game, self._drawing = game, drawing
        self._narrator.feed(self._censored(news))

    def _check_current(self) -> None:
        if self.closed or not self._folder.exists() or self._folder.read() != self._record:
            self.closed = True
            raise StaleError("This game has been changed or deleted elsewhere.")

    def _write(self, **changes: Any) -> None:
        """Store the next version. After any change, a bot that failed is tried again."""
        self._check_current()
        record = self._record.model_copy(update={"version": self._record.version + 1, **changes})
        self._folder.write(record)
        self._record, self._problem = record, None

    def _snapshot(self, turn: Turn, selection: Selection, refusal: str | None = None, hint: Json | None = None) -> Json:
        record, beats = self._record, self._narrator.beats
        view = self._game.view(self._viewer(self._game))
        first = min(turn.since, len(beats), *(kept for version, kept in record.cuts if version > turn.version))
        return {
            "id": self.id,
            "version": record.version,
            "title": record.summary.title,
            "goals": self.guide.goals,
            "seats": {name: {"human": seat.agent == HUMAN, "label": seat.label} for name, seat in record.seats.items()},
            "settings": record.settings.model_dump(),
            "viewer": view.faction,
            "to_move": view.to_move,
            "thinking": self._thinking(),
            **self._drawing,
            "controls": self.guide.controls(view, selection, self._playing()),
            "first_beat": first,
            "beats": beats[first:],
            "can_undo": self._can_undo(),
            "refusal": refusal,
            "hint": hint,
            "lesson": self.guide.lesson(view, selection) if record.tutorial else None,
            "problem": self._problem,
        }

    def _start(self) -> None:
        if self._worker is None and not self.closed and self._thinking():
            self._worker = threading.Thread(target=self._think, name=f"bots of {self.id}", daemon=True)
            self._worker.start()

    def _think(self) -> None:
        """Play a faction turn at most, without the lock. It is thrown away if the game changes meanwhile."""
        with self._lock:
            game, autoplay, version = self._game.clone(), self._autoplay(), self._record.version
            due = self._thinking()

        def wanted() -> bool:
            return due and not self.closed and self._record.version == version

        failure = None
        try:
            if wanted():
                autoplay.play(game, self._bot, wanted)
        except (Exception, SystemExit) as problem:  # a user's bot may fail in any way
            failure = f"The bot for {game.to_move} failed: {_explain(problem)}"
        with self._lock:
            self._worker = None
            try:
                if wanted():
                    if game.digest() != self._game.digest():
                        self._commit(game, () if autoplay.bot_decided else self._record.undo)
                    self._errand, self._problem = autoplay.errand, failure
            except Exception as problem:
                self._problem = f"The bot's moves could not be kept: {_explain(problem)}"
            if self._people() or game is not self._game:
                self._start()

    def _bot(self, faction: str) -> Agent:
        if faction not in self._bots:
            self._bots[faction] = self._roster.load(self._record.seats[faction].agent, faction, self._record.bot_seed)
        return self._bots[faction]


def _explain(problem: BaseException) -> str:
    if isinstance(problem, TkError):
        return str(problem)
    log.error("A bot's turn failed.", exc_info=problem)
    return repr(problem)
