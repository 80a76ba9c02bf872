"""The game's presenter. It draws boxes, cards and countries, and tells its own story."""

from collections.abc import Hashable, Sequence

from tkenv.engine.events import Event
from tkenv.play.game import Game, View
from tkenv.ui import Gesture, Json, Milestone, Presenter, Response, Selection
from tkenv.ui.narrator import Narrator

from ..pack.ruleset import TotalerKrieg
from ..rules.terms import Step
from . import chart, deck, milestones, picking, tutorial
from .layout import seat_of
from .orders import TotalerKriegOrders
from .records import ViewRecords
from .scenery import Painter, goals, status
from .story import Story
from .supply_line import supply_line


class TotalerKriegPresenter(Presenter):
    orders = TotalerKriegOrders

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
        found, now = super().controls(view, selection, playing), ViewRecords(view)
        units = now.selected(Selection(**found["selection"]))
        line = [now.names.places[hex_] for hex_ in supply_line(now, units[0])] if units else []
        info = [] if found["odds"] else [_describe(now, unit) for unit in units]
        return found | {"secret": deck.secret(now), "line": line, "info": info}

    def offer_picks(self, view: View, selection: Selection) -> Json:
        return picking.picking(ViewRecords(view), selection)

    def click(self, game: Game, view: View, selection: Selection, gesture: Gesture) -> Response:
        now = ViewRecords(view)
        return picking.click(game, now, selection, now.names.anywhere(gesture.hex or ""), now.unit_named(gesture.piece))

    def advice(self, view: View, number: int) -> tuple[Json, Selection]:
        (hint, shown), country = super().advice(view, number), view.action(number).country
        return hint | ({"hex": seat_of(self._rules, self._rules.names.area(country))} if country else {}), shown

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


def _describe(now: ViewRecords, unit: int) -> str:
    shown = now.view.unit(now.name(unit))
    if not shown.steps:
        return f"{shown.name}: {shown.symbol} ({shown.nation})."
    supply = "in supply" if now.view.is_supplied(shown.name) else "out of supply"
    factors = f"attack {shown.attack}, defence {shown.defence}, movement {shown.movement}"
    return f"{shown.name}: {factors}; {shown.steps} step{'s' * (shown.steps > 1)}, {supply}."
