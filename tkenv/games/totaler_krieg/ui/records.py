"""A view, with the engine's records beneath it."""

from functools import cached_property

from tkenv.engine.actions import Action
from tkenv.engine.agenda import top
from tkenv.play.game import View
from tkenv.ui import Selection

from ..pack.names import ZONE_BOXES
from ..rules.marching import find_destinations
from ..rules.state import stack
from ..rules.terms import FACTION_NAMES, Step
from ..view.battles import TotalerKriegView
from .layout import is_drawn


class ViewRecords:
    def __init__(self, view: View) -> None:
        assert isinstance(view, TotalerKriegView)
        self.view, self.rules, self.state = view, view._rules, view._state
        self.board, self.names, self.scratch = self.rules.board, self.rules.names, self.rules.scratch
        self.faction = FACTION_NAMES.index(view.faction)
        self.frame = top(self.state.agenda)
        self.step = None if view.is_over else Step(self.frame.step)

    @cached_property
    def offered(self) -> dict[Action, int]:
        return {self.view.action(number): number for number in self.view.legal_actions()}

    def reach(self, unit: int) -> dict[int, int]:
        """A marcher's destinations, each with the engine's cost."""
        search = self.scratch.search
        find_destinations(
            self.board, self.state, self.scratch, unit, self.frame.amount if unit == self.frame.unit else 0
        )
        return {
            place: search.nodes[place].cost for place in search.reached[: search.count] if place != self.place(unit)
        }

    def place(self, unit: int) -> int:
        return self.state.counters[unit].place

    def name(self, unit: int) -> str:
        return self.names.counters[unit]

    def stack(self, place: int) -> list[int]:
        """The ground units there."""
        return [*stack(self.state, place)]

    def unit_named(self, name: str | None) -> int | None:
        """The counter on the page's map with this name."""
        unit = self.names.counters.numbers.get(name or "")
        return unit if unit is not None and is_drawn(self.place(unit)) else None

    def place_named(self, name: str | None) -> int | None:
        return self.names.anywhere(name) if name and self._is_drawn(name) else None

    def _is_drawn(self, name: str) -> bool:
        zone_boxes = (f"{zone} {box}" for zone in self.names.zones for box in ZONE_BOXES)
        return name in self.names.hexes or name in (*self.names.boxes, "strategic warfare", *zone_boxes)

    def selected(self, selection: Selection) -> list[int]:
        return [unit for name in dict.fromkeys(selection.pieces) if (unit := self.unit_named(name)) is not None]
