"""The `Snapshot` of `page/protocol.d.ts`, which answers every request about a game in play."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tkapp.server.autoplay import Wishes
from tkapp.server.bodies import Turn
from tkapp.server.drawings import Drawings
from tkapp.server.roster import HUMAN
from tkapp.server.screen import Screen, onlookers_controls
from tkapp.server.store import Record
from tkapp.server.wishes import duties_of, lasting_marches, with_buttons
from tkenv import Game, View
from tkenv.ui import Json, Presenter, Selection


class Situation(NamedTuple):
    """Where a session stands."""

    game: Game
    record: Record
    screen: Screen
    wishes: Wishes
    beats: Sequence[Json]
    skipped: Iterable[str]  # the routine duties that can still be opened
    playing: bool  # whether the person at the screen must decide
    thinking: bool
    can_undo: bool
    problem: str | None


class Snapshots:
    def __init__(self, game_id: str, presenter: Presenter, lessons: Iterable[str]) -> None:
        self._id, self._presenter, self._drawings = game_id, presenter, Drawings(presenter)
        self.lessons = list(lessons)  # of the tutorial, in the order in which they have come up

    def take(self, now: Situation, turn: Turn, selection: Selection) -> Json:
        record, viewer = now.record, now.screen.viewer
        first = min(turn.since, len(now.beats), *(kept for version, kept in record.cuts if version > turn.version))
        return {
            "id": self._id,
            "version": record.version,
            "title": record.summary.title,
            "goals": self._presenter.goals,
            "seats": {name: {"human": seat.agent == HUMAN, "label": seat.label} for name, seat in record.seats.items()},
            "settings": record.settings.model_dump(),
            "viewer": viewer,
            "handover": now.screen.awaited,
            "to_move": now.game.to_move,
            "thinking": now.thinking,
            **self._choices(now, selection),
            **self._drawings.of(now.game, viewer, turn.holds),
            "first_beat": first,
            "beats": now.beats[first:],
            "can_undo": now.can_undo,
            "problem": now.problem,
        }

    def _choices(self, now: Situation, selection: Selection) -> Json:
        """What the viewer can do, and what they have left to the AI."""
        presenter, record, viewer = self._presenter, now.record, now.screen.viewer
        controls, lesson = onlookers_controls(now.game.to_move, now.screen.awaited), None
        duties, marches = [], {}
        if viewer:
            view = now.game.view(viewer)
            controls = presenter.controls(view, selection, now.playing)
            lesson = self._lesson(view, selection) if record.tutorial else None
            if now.playing:
                controls = with_buttons(controls, presenter, view, record, now.wishes, now.skipped, now.can_undo)
            if record.seats[viewer].agent == HUMAN:
                duties = duties_of(presenter, view, record)
                marches = lasting_marches(presenter, view, record.marches.get(viewer, {}))
        return {"controls": controls, "lesson": lesson, "duties": duties, "marches": marches}

    def _lesson(self, view: View, selection: Selection) -> Json | None:
        """Lessons are numbered as they come up. One that comes up again is a reminder."""
        if not (lesson := self._presenter.lesson(view, selection)):
            return None
        self.lessons += [lesson["title"]] * (lesson["title"] not in self.lessons)
        return lesson | {"step": len(self.lessons) if lesson["title"] == self.lessons[-1] else None}
