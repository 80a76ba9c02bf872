"""Munich War for a person at a page: what to draw, what a click means, and why it may not."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from tkenv.engine.ruleset import Event
from tkenv.games.munich_war.ruleset import MunichWar
from tkenv.games.munich_war.ui import chart, controls, gestures, scenery
from tkenv.games.munich_war.ui.milestones import milestones
from tkenv.games.munich_war.ui.story import Story
from tkenv.games.munich_war.view import MunichWarView
from tkenv.play.agents import Agent
from tkenv.play.game import Game
from tkenv.play.view import View
from tkenv.ui.presenter import Gesture, Json, Milestone, Narrator, Presenter, Response, Selection


def _ours(view: View) -> MunichWarView:
    assert isinstance(view, MunichWarView)
    return view


class MunichWarPresenter(Presenter):
    tutorial = None
    has_secrets = True

    def __init__(self, rules: MunichWar) -> None:
        self._rules, self._painter, self.goals = rules, scenery.Painter(rules), scenery.goals(rules)

    @cached_property
    def _map_info(self) -> Json:
        return chart.map_info(self._rules)

    def map_info(self) -> Json:
        return self._map_info

    def position(self, view: View, public: bool = False) -> Json:
        return chart.position(_ours(view), public)

    def scenery(self, view: View, public: bool = False) -> Json:
        return self._painter.scenery(_ours(view), public)

    def status(self, view: View) -> Json:
        return scenery.status(_ours(view))

    def controls(self, view: View, selection: Selection, playing: bool) -> Json:
        return controls.controls(_ours(view), selection, playing)

    def respond(self, game: Game, faction: str, selection: Selection, gesture: Gesture, playing: bool) -> Response:
        return gestures.respond(game, _ours(game.view(faction)), selection, gesture, playing)

    def hint(self, game: Game, agent: Agent) -> tuple[Json, Selection]:
        return gestures.hint(game, agent)

    def is_routine(self, view: View) -> bool:
        return view.decision_kind in ("lose step", "retreat") and view.to_move != _ours(view).phasing

    def reveals(self, events: Sequence[Event]) -> bool:
        return any(event.kind == "examined" for event in events)

    def phase(self, view: View) -> Hashable:
        return view.is_over, view.phase

    def lesson(self, view: View, selection: Selection) -> Json | None:
        return None

    def narrator(self) -> Narrator:
        return Story(self._rules.names)

    def milestones(self, events: Sequence[Event]) -> list[Milestone]:
        return milestones(self._rules, events)


def make_presenter(rules: MunichWar) -> Presenter:
    return MunichWarPresenter(rules)
