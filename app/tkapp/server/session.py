"""One game being played: its requests, its bots' thread, and its place on disk.

A change is made on a clone, written to disk, and only then kept, so a failed request changes nothing.
"""

import logging
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any

from tkapp.server import engine
from tkapp.server.autoplay import Autoplay, Wishes
from tkapp.server.bodies import Turn
from tkapp.server.errors import StaleError
from tkapp.server.history import History
from tkapp.server.replay import Replay
from tkapp.server.roster import HUMAN, Roster, adviser, has_adviser
from tkapp.server.screen import TAKE_OVER, Screen
from tkapp.server.snapshots import Situation, Snapshots
from tkapp.server.store import FORMAT, Folder, Seat, Settings, Summary
from tkapp.server.wishes import END_TURN, GO_ON, HALT, MARCH, REOPEN, duties_of, lasting_marches
from tkenv import Game, SaveError, TkError, View
from tkenv.errors import AgentError
from tkenv.files import unknown, validate
from tkenv.play.agents import Agent
from tkenv.ui import Gesture, Json, Selection, presenter_for
from tkenv.ui.protocol import GONE, NOTHING

KEPT_CUTS = 100

log = logging.getLogger(__name__)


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
        self.presenter = presenter_for(self._game)
        self.closed = False
        self._lock = threading.RLock()
        self._bots: dict[str, Agent] = {}
        self._worker: threading.Thread | None = None
        self._wishes = Wishes()
        if self._record.version > 1 and not self._game.is_over:  # it opens at the question at which it was left
            self._wishes = Wishes(opened=self._asked(self._game.view()))
        self._planned: tuple[object, bool] = None, False  # whether an agent is to play, with what that depends on
        self._problem: str | None = None
        self._screen = Screen(self._game.factions, self._people(), self.presenter.has_secrets)
        self._snapshots = Snapshots(self.id, self.presenter, self._record.lessons)
        self._replay: Replay | None = None  # the last that was asked for
        self._history = History(folder, self.presenter, self._game, self._people())
        self._follow()

    @property
    def state(self) -> tuple[int, str | None]:
        """Changes whenever a waiting page should be answered. The first item is the version."""
        return self._record.version, self._problem

    @property
    def seats(self) -> dict[str, Seat]:
        return self._record.seats

    def game(self) -> Game:
        with self._lock:
            return self._game.clone()

    def as_seen(self) -> tuple[Game, str | None]:
        """For an export or a replay: the game without what the person at the page may not know, and their faction."""
        with self._lock:
            return engine.as_seen_by(self._game, self._screen.viewer), self._screen.viewer

    def replay(self, version: int | None = None) -> Replay:
        """The game so far; or as it was at the version of an open replay, if the same person still holds the screen."""
        with self._lock:
            wanted = self._record.version if version is None else version, self._screen.viewer
            if self._replay and (self._replay.version, self._replay.viewer) == wanted:
                return self._replay
            if wanted[0] != self._record.version:
                raise StaleError("The game has moved on since this replay was opened.")
            game, viewer = self.as_seen()
        self._replay = replay = Replay(game, viewer, wanted[0])
        return replay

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
            if self._screen.awaited and gesture.button == TAKE_OVER:
                self._write()
                self._screen.take_over()
                return self._snapshot(turn, NOTHING)
            if (viewer := self._screen.viewer) is None:
                return self._snapshot(turn, NOTHING)
            game, playing, button = self._game.clone(), self._playing(), gesture.button or ""
            if playing and (button in (END_TURN, GO_ON, MARCH, HALT) or button.startswith(REOPEN)):
                return self._snapshot(turn, NOTHING, refusal=self._grant(button, turn.selection))
            selection, refusal = self.presenter.respond(game, viewer, turn.selection, gesture, playing)
            if playing and refusal is None and game.digest() != self._game.digest():
                self._keep_move(game, self._wishes, turn.selection.pieces)
            return self._snapshot(turn, selection, refusal=refusal)

    def _keep_move(self, game: Game, wishes: Wishes, by_hand: Iterable[str] = ()) -> None:
        """A person has played up to this position. Units that were moved by hand give up their marches."""
        view, autoplay = self._game.view(), Autoplay(self.presenter, self._record, wishes)
        marches = lasting_marches(self.presenter, view, self._record.marches.get(view.faction, {}))
        if marches and self.presenter.orders:
            before, after = self.presenter.orders(view), self.presenter.orders(game.view(view.faction))
            moved = {unit for unit in by_hand if before.place(unit) != after.place(unit)}
            marches = {unit: goal for unit, goal in marches.items() if unit not in moved}
        autoplay.play(game, None)
        undo, marching = (*self._record.undo, self._record.position), self._record.marches | {view.faction: marches}
        self._commit(game, undo, autoplay, marches=marching)
        self._follow()

    def _grant(self, button: str, selection: Selection) -> str | None:
        """One of the buttons of `wishes.py`. Returns why not, if it is refused."""
        view, wishes, record = self._game.view(), self._wishes, self._record
        marches, skipped = dict(record.marches.get(view.faction, {})), self._history.skipped.get(record.position, {})
        orders = self.presenter.orders and self.presenter.orders(view)
        if button == END_TURN and view.phasing == view.faction and self.presenter.may_pass(view):
            self._keep_move(self._game.clone(), wishes._replace(ending=(view.faction, view.faction_turn)))
        elif (duty := button.removeprefix(REOPEN)) in skipped:
            game, earlier = skipped[duty], dict(takewhile(lambda each: each[0] != duty, skipped.items()))
            self._go_back(self._folder.add(game), game, record.undo)
            self._wishes = wishes._replace(opened=wishes.opened | {(view.faction, game.view().faction_turn, duty)})
            self._history.skipped[self._record.position] = earlier
        elif button == MARCH and orders and orders.may_march(selection):
            marches |= dict.fromkeys(orders.moving(selection), selection.hex or "")
            self._write(marches=record.marches | {view.faction: marches})
            self._wishes = wishes._replace(held=None)
        elif button == HALT:
            marches = {unit: goal for unit, goal in marches.items() if unit not in selection.pieces}
            self._write(marches=record.marches | {view.faction: marches})
        elif button == GO_ON:
            self._write()
            self._wishes = wishes._replace(held=None)
        else:
            return GONE
        self._follow()
        return None

    def undo(self, turn: Turn) -> Json:
        with self._request(turn):
            if not self._can_undo():
                raise TkError(
                    "There is nothing to undo: a die roll, a revealed secret, a bot's decision or a hand-over to "
                    "another player cannot be taken back."
                )
            *rest, name = self._record.undo
            self._go_back(name, game := self._history.game_at(name), tuple(rest))
            opened = self._wishes.opened | self._asked(view := game.view())
            waits = has_adviser(view.info) and self._autoplay().order(view) is not None
            self._wishes = Wishes(held=(view.faction, view.phase) if waits else None, opened=opened)
            self._follow()
            return self._snapshot(turn, NOTHING)

    def _asked(self, view: View) -> frozenset[tuple[str, int, str]]:
        """The entry of `Wishes.opened` that keeps this decision from being passed over."""
        return frozenset({(view.faction, view.faction_turn, self.presenter.duty_of(view) or "")})

    def _go_back(self, name: str, game: Game, undo: tuple[str, ...]) -> None:
        """To an earlier position, whose log is the beginning of the present one's."""
        narrator, kept = self._history.rewound(self._game, name, game, undo)
        cuts = (*self._record.cuts, (self._record.version + 1, kept))[-KEPT_CUTS:]
        self._write(position=name, undo=undo, cuts=cuts, summary=self._summary(game))
        self._game, self._history.narrator = game, narrator

    def hint(self, turn: Turn) -> Json:
        """In the tutorial it is the lesson's own advice."""
        with self._request(turn):
            self._check_playing()
            view = self._game.view()
            if self._record.tutorial and (lesson := self.presenter.lesson(view, turn.selection)):
                hint = {"text": lesson["advice"], "hex": lesson["hex"], "pieces": [], "choices": []}
                return self._snapshot(turn, turn.selection, hint=hint)
            hint, selection = self.presenter.hint(view, adviser(view.info).ranking, turn.selection)
            return self._snapshot(turn, selection, hint=hint)

    def finish(self, turn: Turn) -> Json:
        with self._request(turn):
            self._check_playing()
            view = self._game.view()
            adviser(view.info)  # which refuses if there is none
            self._write(undo=(*self._record.undo, self._record.position))
            self._history.remember(self._record.position, self._game)
            self._wishes = self._wishes._replace(errand=(view.faction, self.presenter.phase(view)))
            return self._snapshot(turn, NOTHING)

    def configure(self, turn: Turn, changes: Mapping[str, bool], duties: Mapping[str, str]) -> Json:
        """Settings mean the same in any position, so any version will do: a pause cannot lose a race with a bot."""
        with self._lock:
            settings = validate(Settings, self._record.settings.model_dump() | dict(changes), "settings")
            self._write(settings=settings, duties=self._record.duties | self._duties_after(duties))
            self._wishes = self._wishes._replace(held=None) if duties else self._wishes
            self._follow()
            return self._snapshot(turn, turn.selection)

    def _duties_after(self, changes: Mapping[str, str]) -> dict[str, dict[str, str]]:
        if not changes:
            return {}
        if (viewer := self._screen.viewer) not in self._people():
            raise TkError("Only a player who holds the screen can hand anything to the AI.")
        ways = {each["id"]: each["way"] for each in duties_of(self.presenter, self._game.view(viewer), self._record)}
        for name in changes.keys() - ways.keys():
            raise TkError(unknown("duty or theatre", name[:60], ways))
        return {viewer or "": {name: way for name, way in (ways | dict(changes)).items() if way != "usual"}}

    @contextmanager
    def _request(self, turn: Turn) -> Iterator[None]:
        with self._lock:
            if turn.version != self._record.version:
                raise StaleError("The game has moved on since this page last saw it.")
            yield

    def _people(self) -> list[str]:
        return [faction for faction in self._game.factions if self._record.seats[faction].agent == HUMAN]

    def _follow(self) -> None:
        self._screen.follow(self._game, self._deciding())

    def _autoplay(self) -> Autoplay:
        return Autoplay(self.presenter, self._record, self._wishes)

    def _thinking(self) -> bool:
        if self._planned[0] != (key := (self._game, self._record.version, self._wishes)):
            self._planned = key, self._autoplay().plan(self._game) is not None
        return self._problem is None and self._planned[1]

    def _deciding(self) -> str | None:
        """The faction whose person must decide now."""
        return self._game.to_move if self._game.to_move in self._people() and not self._thinking() else None

    def _playing(self) -> bool:
        return self._screen.viewer is not None and self._screen.viewer == self._deciding()

    def _check_playing(self) -> None:
        if self._screen.awaited:
            raise TkError(f"The {self._screen.awaited.title()} player must take over first.")
        if not self._playing():
            raise TkError("The game is over." if self._game.is_over else "It is not your turn to decide.")

    def _can_undo(self) -> bool:
        if not self._record.undo or self._thinking():
            return False
        if len(self._people()) < 2:
            return True
        with suppress(SaveError):  # a stored game's list may run back into another person's turn
            return self._history.game_at(self._record.undo[-1]).to_move == self._screen.viewer
        return False

    def _summary(self, game: Game) -> Summary:
        return summary(game, self.presenter.status(game.view()))

    def _commit(self, game: Game, undo: tuple[str, ...], autoplay: Autoplay, **changes: Any) -> None:
        """Keep a later position, to which `autoplay` has played last."""
        before, history, viewer = self._record.position, self._history, self._screen.viewer
        self._check_current()
        undo = () if history.is_final(self._game, game, viewer) else undo
        self._write(position=self._folder.add(game), undo=undo, summary=self._summary(game), **changes)
        goes_on = autoplay.decided_for == {game.to_move} and autoplay.has_ordered
        kept = history.skipped.get(before, {}) if goes_on else {}
        skipped = {duty: at for duty, at in (kept | autoplay.skipped).items() if at.to_move == game.to_move}
        skipped = {duty: at for duty, at in skipped.items() if not history.is_final(at, game, viewer)}
        start, self._game, self._wishes = self._game, game, autoplay.wishes
        history.remember(before, start)
        history.advance(start, game, undo, {self._record.position: skipped})

    def _check_current(self) -> None:
        if self.closed or not self._folder.exists() or self._folder.read() != self._record:
            self.closed = True
            raise StaleError("This game has been changed or deleted elsewhere.")

    def _write(self, **changes: Any) -> None:
        """Store the next version. After any change, a bot that failed is tried again."""
        self._check_current()
        fresh = {"format": FORMAT, "version": self._record.version + 1, "lessons": tuple(self._snapshots.lessons)}
        record = self._record.model_copy(update=changes | fresh)
        self._folder.write(record)
        self._record, self._problem = record, None

    def _snapshot(self, turn: Turn, selection: Selection, refusal: str | None = None, hint: Json | None = None) -> Json:
        now = Situation(
            game=self._game,
            record=self._record,
            screen=self._screen,
            wishes=self._wishes,
            beats=self._history.narrator.beats,
            skipped=self._history.skipped.get(self._record.position, {}),
            playing=self._playing(),
            thinking=self._thinking(),
            can_undo=self._can_undo(),
            problem=self._problem,
        )
        return self._snapshots.take(now, turn, selection) | {"refusal": refusal, "hint": hint}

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
            failure = f"The bot for {game.to_move} failed: {_explain(problem, self.presenter.has_secrets)}"
        with self._lock:
            self._worker = None
            try:
                if wanted():
                    if game.digest() != self._game.digest():
                        undo = (*self._record.undo, *[self._record.position] * autoplay.has_ordered)
                        self._commit(game, undo if autoplay.decided_for == {self._screen.viewer} else (), autoplay)
                    elif failure:
                        self._write()  # a new version, so that a page which polls only now is answered at once
                    self._wishes, self._problem = autoplay.wishes, failure
            except Exception as problem:
                self._problem = f"The bot's moves could not be kept: {_explain(problem, self.presenter.has_secrets)}"
            self._follow()
            if self._people() or game is not self._game:
                self._start()

    def _bot(self, faction: str) -> Agent:
        if faction not in self._bots:
            self._bots[faction] = self._roster.load(self._record.seats[faction].agent, faction, self._record.bot_seed)
        return self._bots[faction]


def _explain(problem: BaseException, has_secrets: bool) -> str:
    """What a bot raises may name its card or a covered unit, so where there are secrets only the terminal gets it."""
    if isinstance(problem, (AgentError, SaveError, StaleError) if has_secrets else TkError):
        return str(problem)
    log.error("A bot's turn failed.", exc_info=problem)
    return f"{type(problem).__name__}. The terminal has the details." if has_secrets else repr(problem)
