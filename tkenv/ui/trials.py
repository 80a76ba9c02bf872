"""`Orders` that find a unit's destinations by trying its move on a sample of the game, and so need few answers."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from tkenv.play.game import View
from tkenv.ui.orders import Orders, steer
from tkenv.ui.presenter import presenter_for
from tkenv.ui.protocol import Json, button, target


class TrialOrders(Orders):
    cost_unit = 1  # a movement point, in the numbers of `cost`

    def __init__(self, view: Any) -> None:
        super().__init__(view)
        self._trials: dict[str, View | None] = {}
        self._risks: dict[str, Mapping[str | None, Sequence[str]]] = {}

    def cost(self, trial: Any, place: str) -> int:
        """Of a move that is on offer in this view; 0 if it is not to be shown."""
        return 0

    @cached_property
    def _counters(self) -> dict[str, Any]:
        return {each.name: each for each in self.view._rules.counters(self.view._state, self.view.faction) if each.name}

    def _offered(self, unit: str) -> dict[Any, int]:
        if unit not in self._trials:
            self._trials[unit] = game.view() if steer(game := self.view.sample_game(0), unit) else None
        return {trial.action(each): each for each in trial.legal_actions()} if (trial := self._trials[unit]) else {}

    def place(self, unit: str) -> str | None:
        return self._counters[unit].place if unit in self._counters else None

    def face(self, unit: str) -> int:
        return int(self._counters[unit].face)

    def stack(self, place: str) -> list[str]:
        return [name for name, each in self._counters.items() if each.place == place]

    def reach(self, unit: str) -> dict[str, int]:
        return {each.hex: self.cost(self._trials[unit], each.hex) for each in self._offered(unit) if each.hex}

    def destination(self, units: Sequence[str], place: str, cost: int) -> Json:
        for unit in units:
            if unit not in self._risks and (trial := self._trials[unit]):
                self._risks[unit] = {
                    trial.action(n).hex: risks for n, risks in presenter_for(trial).warnings(trial).items()
                }
        risks = dict.fromkeys(risk for unit in units for risk in self._risks[unit].get(place, ()))
        points = f"{cost // self.cost_unit or ''}{'½' * bool(cost % self.cost_unit)}"
        return target(f"Costs {points} movement points." if points else "Go here.", "go", points, [*risks])

    def other_ways(self, unit: str) -> list[Json]:
        ways = {each.option: number for each, number in self._offered(unit).items()}
        trial, usual = self._trials[unit], (None, "stay", "another unit")
        return [button(f"option:{way}", trial.describe(ways[way])) for way in ways if trial and way not in usual]

    def why_stays(self, unit: str) -> str | None:
        ours = self._counters[unit].faction == self.view.faction
        return f"{unit} has moved already, or cannot move in this phase." if ours else None
