"""The game's presenter. It moves whole stacks, and draws boxes, cards and countries, so it overrides nearly all."""

from collections.abc import Hashable, Sequence

from tkenv.engine.events import Event
from tkenv.games.totaler_krieg.pack.ruleset import TotalerKrieg
from tkenv.games.totaler_krieg.rules.terms import Step
from tkenv.games.totaler_krieg.ui import chart, controls, gestures, hints, milestones, tutorial
from tkenv.games.totaler_krieg.ui.records import ViewRecords
from tkenv.games.totaler_krieg.ui.scenery import Painter, goals, status
from tkenv.games.totaler_krieg.ui.story import Story
from tkenv.play.agents import Agent
from tkenv.play.game import Game, View
from tkenv.ui import Gesture, Json, Milestone, Presenter, Response, Selection
from tkenv.ui.narrator import Narrator


class TotalerKriegPresenter(Presenter):
    def __init__(self, rules: TotalerKrieg) -> None:
        super().__init__(rules)
        self._rules = rules
        self._painter = Painter(rules)
        self.goals = goals(rules)
        self.tutorial = tutorial.tutorial_for(rules)
        self.has_secrets = bool(rules.board.political)  # the Pending Cards, which only `controls` shows

    def draw_map(self) -> Json:
        return chart.map_info(self._rules)

    def position(self, view: View, public: bool = False) -> Json:
        return chart.position(ViewRecords(view))

    def scenery(self, view: View, public: bool = False) -> Json:
        return self._painter.scenery(ViewRecords(view))

    def status(self, view: View) -> Json:
        return status(ViewRecords(view))

    def controls(self, view: View, selection: Selection, playing: bool) -> Json:
        return controls.controls(ViewRecords(view), selection, playing)

    def respond(self, game: Game, faction: str, selection: Selection, gesture: Gesture, playing: bool) -> Response:
        return gestures.respond(game, ViewRecords(game.view(faction)), selection, gesture, playing)

    def hint(self, game: Game, agent: Agent) -> tuple[Json, Selection]:
        return hints.hint(game, agent)

    def is_routine(self, view: View) -> bool:
        now = ViewRecords(view)
        return not view.is_over and view.to_move != now.view.phasing and not (now.board.political and now.view.question)

    def reveals(self, events: Sequence[Event]) -> bool:
        return any(event.kind == "record" and str(event.details["field"]).endswith("/current") for event in events)

    def phase(self, view: View) -> Hashable:
        """What is asked between two game turns is apart from the segments. So is the choice of a Pending Card."""
        state = ViewRecords(view).state
        between_turns = state.agenda.frames[0].step != Step.CLOSE_SEGMENT
        return view.is_over, view.phase, between_turns, view.decision_kind == "choose card"

    def lesson(self, view: View, selection: Selection) -> Json | None:
        return tutorial.lesson(ViewRecords(view).view, selection)

    def narrator(self) -> Narrator:
        return Story(self._rules)

    def milestones(self, events: Sequence[Event]) -> list[Milestone]:
        return milestones.milestones(self._rules, events)
