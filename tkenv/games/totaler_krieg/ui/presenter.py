"""The game's presenter. It draws boxes, cards and countries, and tells its own story."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property

from tkenv.engine.events import Event
from tkenv.jit.records import NONE
from tkenv.play.game import Game, View
from tkenv.ui import Gesture, Json, Milestone, Presenter, Response, Selection
from tkenv.ui.narrator import Narrator

from ..features.theatres import theatre_of
from ..pack.ruleset import TotalerKrieg
from ..politics import explanations
from ..rules.geography import controller
from ..rules.numbering import NOWHERE
from ..rules.stacking import is_overstacked
from ..rules.terms import Step
from ..view.politics import faction_name
from . import chart, deck, landings, milestones, picking, tutorial
from .duties import REASONS, THEATRES, duties_in
from .layout import seat_of
from .orders import TotalerKriegOrders
from .records import ViewRecords
from .scenery import Painter, goals, status
from .standing import standing
from .story import Story
from .supply_line import supply_line


class TotalerKriegPresenter(Presenter):
    orders, reasons, retreat_kinds = TotalerKriegOrders, REASONS, ("defender retreat",)
    interchangeable_kinds = ("lose step", "choose remnant", "overstack", "combine part", "take part", "convert from")

    def __init__(self, rules: TotalerKrieg) -> None:
        super().__init__(rules)
        self._rules = rules
        self._painter = Painter(rules)
        self.duties = duties_in(rules.board)
        self.goals = goals(rules)
        self.tutorial = tutorial.tutorial_for(rules)
        self.has_secrets = bool(rules.board.political)  # the Pending Cards, which only `controls` shows

    def draw_map(self) -> Json:
        return chart.map_info(self._rules)

    def position(self, view: View, public: bool = False) -> Json:
        return chart.position(ViewRecords(view))

    def scenery(self, view: View, public: bool = False) -> Json:
        return self._painter.scenery(ViewRecords(view)) | self.race(view)

    def standing(self, view: View) -> list[Json]:
        return standing(ViewRecords(view))

    def holder(self, view: View, hex_: str) -> str | None:
        return faction_name(controller(self._rules.board, view._state, self.names.places.numbers[hex_]))

    def terms(self) -> Mapping[str, str]:
        return explanations.terms() | deck.table_terms(self._rules)

    @cached_property
    def theatres(self) -> Mapping[str, str]:
        if not self._rules.board.political:
            return super().theatres
        lands = {number: spec.area for number, spec in self.names.hexes.items() if spec.area}
        return {number: THEATRES[theatre_of(self._rules.pack.map, area)] for number, area in lands.items()}

    def battle_hex(self, view: View) -> str | None:
        return None if (hex_ := view._state.battle.target) == NOWHERE else self.names.places[hex_]

    def has_room(self, view: View, hex_: str) -> bool:
        unit = self.names.counter(view.subject or "")
        return not is_overstacked(self._rules.board, view._state, self.names.hex(hex_), unit)

    def likeness(self, name: str) -> Hashable:
        unit = self.names.counters.find(name)
        return name if unit == NONE else self._rules.board.prints[unit].model

    def is_pressing(self, view: View) -> bool:
        now = ViewRecords(view)
        return now.step == Step.PLACE_CONVOY and landings.is_under_way(now)

    def may_pass(self, view: View) -> bool:
        return super().may_pass(view) or ViewRecords(view).view.question in picking.HARMLESS_QUESTIONS

    def status(self, view: View) -> Json:
        return status(ViewRecords(view))

    def controls(self, view: View, selection: Selection, playing: bool) -> Json:
        found, now = super().controls(view, selection, playing), ViewRecords(view)
        units = now.selected(Selection(**found["selection"]))
        line = [now.names.places[hex_] for hex_ in supply_line(now, units[0])] if units else []
        info = [] if found["odds"] else [_describe(now, unit) for unit in units]
        found["checklist"] = landings.checklist(now, now.place_named(selection.hex)) if playing else None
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
