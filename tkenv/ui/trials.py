"""`Orders` that find a unit's destinations by trying its move on a sample of the game, and so need few answers."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from tkenv.play.game import View
from tkenv.ui.orders import Orders, steer
from tkenv.ui.presenter import presenter_for
from tkenv.ui.protocol import Json, button, target


class TrialOrders(Orders):
    cost_unit = 1  # a movement point, in the numbers of `costs`

    def __init__(self, view: Any) -> None:
        super().__init__(view)
        self._trials: dict[str, View | None] = {}
        self._risks: dict[str, Mapping[str | None, Sequence[str]]] = {}

    def costs(self, trial: Any) -> Mapping[str, int]:
        """Of the moves that are on offer in this view, by hex."""
        return {}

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
        hexes = [each.hex for each in self._offered(unit) if each.hex]
        costs = self.costs(self._trials[unit]) if hexes else {}
        return {hex_: costs.get(hex_, 0) for hex_ in hexes}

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

    def enemies(self) -> list[int]:
        counters = self.view._rules.counters(self.view._state, self.view.faction)
        return [
            self.names.hex(each.place) for each in counters if each.place in self.names.hexes and self.is_enemy(each)
        ]

    def is_enemy(self, counter: Any) -> bool:
        sides = self.view._rules.definition.factions
        return bool(sides[counter.faction] != sides[self.view.faction])

    def ways_into(self, unit: str, hex_: int) -> list[tuple[int, int]]:
        hexmap = self.view._rules.hexmap
        return [(origin, 1) for origin in hexmap.grid.neighbours(hex_) if origin in hexmap.hexes]

    def why_stays(self, unit: str) -> str | None:
        ours = self._counters[unit].faction == self.view.faction
        return f"{unit} has moved already, or cannot move in this phase." if ours else None
