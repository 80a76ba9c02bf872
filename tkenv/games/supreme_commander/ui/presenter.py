"""What a click means, and which decisions need no person."""

from collections.abc import Hashable
from typing import Any

from tkenv.jit.records import NONE
from tkenv.play.game import Game
from tkenv.ui import Gesture, Json, Response, Selection
from tkenv.ui.orders import try_pick
from tkenv.ui.protocol import NOTHING

from ..pack.ruleset import SupremeCommander
from ..rules.terms import Segment
from ..view.units import Unit
from . import decisions, tutorial
from .drawing import SupremeDrawing
from .duties import DECLINED, DEFENDERS_CHORES, DUTIES
from .labels import battle_hex, label
from .odds import column
from .orders import SupremeOrders
from .words import counted

_REASONS = {  # by feature
    "keeps_capital": (1, "It keeps a capital safe."),
    "prize": (0.1, "There is a city worth taking."),
    "clears": (0.5, "The hex will probably fall."),
    "guarding": (0.1, "It guards a city."),
    "flanking": (0.1, "It flanks an enemy."),
    "completes": (1, "It brings together the corps for an army."),
    "supplying": (0.1, "It keeps other units in supply."),
    "goal_approach": (0.25, "It gets closer to the next objective."),
    "cover": (0.3, "The ground there favours the defender."),
    "supplied": (1, "It stays in supply."),
}


class SupremePresenter(SupremeDrawing):
    orders, duties, routine_decisions, reasons = SupremeOrders, DUTIES, DEFENDERS_CHORES, _REASONS
    revealing_events, interchangeable_kinds = ("reveal",), ("lose step", "remnant", "form")

    def __init__(self, rules: SupremeCommander) -> None:
        super().__init__(rules)
        self.tutorial = tutorial.TUTORIAL if rules.info.name == tutorial.SCENARIO else None

    def offer(self, view: Any, selection: Selection) -> Json:
        if view.decision_kind in ("move", "attack"):
            return super().offer(view, selection)
        return decisions.offer(view, selection)

    def respond(self, game: Game, faction: str, selection: Selection, gesture: Gesture, playing: bool) -> Response:
        if playing and self.is_drawn(place := (gesture.button or "").removeprefix(decisions.OPEN)):
            return Response(Selection(hex=place))
        return super().respond(game, faction, selection, gesture, playing)

    def click(self, game: Game, view: Any, selection: Selection, gesture: Gesture) -> Response:
        return decisions.click(game, view, gesture)

    def inspect(self, view: Any, selection: Selection) -> list[str]:
        units = (view._named[name] for name in dict.fromkeys(selection.pieces) if name in view._named)
        return [f"{each.name} {', and '.join(marks)}." for each in units if (marks := self._marks(view, each))]

    def _marks(self, view: Any, unit: Unit) -> list[str]:
        if not self.is_drawn(unit.at):
            return []
        if not unit.is_land:
            return ["is face up, and used for this turn" if unit.is_used else "is face down"] * (unit.kind != "flak")
        marks = ["is out of supply (7.3)"] * (not view.is_supplied(unit.name))
        if unit.movement and view.segment == "movement":
            marks.append(f"has {counted(view.movement_points(unit.name), 'movement point')} for a whole move")
        return marks + [f"is in the battle for {self.names.in_sentence(unit.battle or '')}"] * bool(unit.battle)

    def battle_hex(self, view: Any) -> str | None:
        return battle_hex(view) if view.decision_kind in decisions.IN_BATTLE and view._state.num_attacks else None

    def _advance(self, game: Game, start: Any, forward: bool) -> Response:
        """The next battle's advance can follow at once, and is left to the person. A corps at sea has to land."""
        hex_ = battle_hex(start)
        while (view := game.view()).decision_kind == "advance" and (view.phase, self.battle_hex(view)) == (
            start.phase,
            hex_,
        ):
            if not ((forward and try_pick(game, "hex", hex_)) or try_pick(game, "option", "stay")):
                game.step(view.legal_actions()[0])
        return Response(NOTHING)

    def duty_of(self, view: Any) -> str | None:
        is_paid = view.decision_kind == "declare war" and view._state.segment == Segment.ORGANIZATION
        return "paid declarations" if is_paid else super().duty_of(view)

    def may_pass(self, view: Any) -> bool:
        """Spending is never passed over by "End turn"."""
        if view.decision_kind == "move":
            return super().may_pass(view)
        return view.decision_kind in DECLINED and view._state.segment >= Segment.MOVEMENT

    def likeness(self, name: str) -> Hashable:
        unit = self.names.counters.find(name)
        return name if unit == NONE else self.rules.board.prints[unit].model

    def remarks(self, view: Any, number: int) -> list[str]:
        hex_, words = view.action(number).hex, label(view, number)
        if hex_ and view.decision_kind in ("attack", "air target", "next battle"):
            return [f"The column is {column(view.odds(hex_))}."]
        return [f"{words}."] * (view.decision_kind in ("purchase", "research", "diplomacy", "pressure", "give ground"))

    def lesson(self, view: Any, selection: Selection) -> Json | None:
        return tutorial.lesson(view, selection) if self.tutorial else None
