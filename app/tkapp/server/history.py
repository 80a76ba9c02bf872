"""A game's past: the log as the page tells it, the positions that Undo returns to, and the questions passed over."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tkapp.server import engine
from tkapp.server.store import Folder
from tkenv import Event, Game
from tkenv.ui import Presenter, rolls
from tkenv.ui.narrator import Narrator


class Rewound(NamedTuple):
    narrator: Narrator
    kept: int  # how many of the present beats it begins with


class History:
    """Positions are known by the names of their files."""

    def __init__(self, folder: Folder, presenter: Presenter, game: Game, people: Sequence[str]) -> None:
        self._folder, self._presenter, self._people = folder, presenter, people
        self._games: dict[str, Game] = {}  # the undo positions that need no loading
        self._narrators: dict[str, Narrator] = {}  # as they were at the undo positions
        self.skipped: dict[str, dict[str, Game]] = {}  # by position: the routine duties that can still be opened
        self.narrator = presenter.narrator()
        self.narrator.feed(self._censored(game, game.events()))

    def game_at(self, name: str) -> Game:
        if name not in self._games:
            self._games[name] = self._folder.load(name)
        return self._games[name]

    def remember(self, name: str, game: Game) -> None:
        """The present position, so that Undo can return to it quickly."""
        self._games[name], self._narrators[name] = game, self.narrator
        self.narrator = self.narrator.fork()

    def advance(self, start: Game, game: Game, undo: Sequence[str], skipped: Mapping[str, dict[str, Game]]) -> None:
        """Tell what has happened since `start`, and forget the positions that Undo no longer reaches."""
        self._games = {name: self._games[name] for name in undo if name in self._games}
        self._narrators = {name: self._narrators[name] for name in undo if name in self._narrators}
        self.skipped = {name: self.skipped.get(name, {}) for name in undo} | dict(skipped)
        self.narrator.feed(self._censored(start, game.events()[len(start.events()) :]))

    def rewound(self, present: Game, name: str, game: Game, undo: Sequence[str]) -> Rewound:
        """The log of an earlier position, which is the beginning of the present one's."""
        known = next((each for each in (name, *undo[::-1]) if each in self._narrators), None)
        narrator = self._narrators[known].fork() if known else self._presenter.narrator()
        narrator.feed(self._censored(present, game.events()[len(self.game_at(known).events()) if known else 0 :]))
        pairs = enumerate(zip(narrator.beats, self.narrator.beats, strict=False))
        kept = next((index for index, (new, old) in pairs if new is not old and new != old), len(narrator.beats))
        return Rewound(narrator, kept)

    def is_final(self, start: Game, game: Game, viewer: str | None) -> bool:
        """Whether the way from one position to a later one cannot be taken back."""
        handed_over = game.to_move in self._people and game.to_move != (viewer or start.to_move)
        news = game.events()[len(start.events()) :]
        laid_open = self._presenter.reveals(news) or (game.is_over and self._presenter.has_secrets)
        return handed_over or laid_open or rolls(game) != rolls(start)

    def _censored(self, game: Game, events: list[Event]) -> list[Event]:
        """People who share the page share its log, which then holds only what all of them may know."""
        return engine.known_to(game, events, self._people or game.factions[:1])
