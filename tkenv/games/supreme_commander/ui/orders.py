"""What the page needs to know of moving and attacking: who may, and at what cost and odds."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any

from tkenv.engine.agenda import top
from tkenv.play.game import Game
from tkenv.ui import Attack, Json, Response, Selection
from tkenv.ui.orders import try_pick
from tkenv.ui.protocol import GONE, NOTHING, target
from tkenv.ui.trials import TrialOrders

from ..rules.board import IMPASSABLE
from ..rules.movement import may_march, search_moves
from ..rules.numbering import BOXES, NUM_HEXES
from ..rules.stacking import fits
from ..rules.terms import Kind, Mode
from ..view.questions import SupremeView
from ..view.units import Unit
from . import refusals
from .odds import column, is_rash, shown_odds
from .words import counted


def likeness(view: SupremeView, name: str) -> Hashable:
    """Equal for the counters of which a decision offers only one."""
    unit = view.unit(name)
    return view._rules.board.prints[view._number(name)].model, unit.nation, unit.face, unit.at, unit.is_used


class SupremeOrders(TrialOrders):
    view: SupremeView
    stacking_rule, move_note = "6.4", " Moves by sea and air come afterwards."
    attack_prompt = "Declare all your attacks, and then the dice are rolled. Click a red hex to see its odds."

    def __init__(self, view: Any) -> None:
        super().__init__(view)
        self.board, self.state = view._rules.board, view._state
        self.under_way = self.is_marching and top(self.state.agenda).mode != Mode.PLAIN

    @cached_property
    def _counters(self) -> dict[str, Unit]:
        return self.view._named

    def place(self, unit: str) -> str | None:
        return self._counters[unit].at if unit in self._counters else None

    def stack(self, place: str) -> list[str]:
        return [name for name, each in self._counters.items() if each.at == place]

    def is_drawn(self, place: str | None) -> bool:
        return place in self.names.hexes or place in BOXES

    def find_movers(self) -> list[str]:
        faction = self.names.factions.numbers[self.view.faction]
        troops = (name for name, each in self._counters.items() if each.is_land and self.is_drawn(each.place))
        return [
            name
            for name in troops
            if name == self.view.subject or may_march(self.board, self.state, faction, self.names.counter(name))
        ]

    def costs(self, trial: Any) -> dict[str, int]:
        scratch = trial._rules.scratch
        search_moves(self.board, trial._state, scratch, top(trial._state.agenda))
        reached = scratch.search.reached[: scratch.search.count]
        return {self.names.places[hex_]: scratch.search.nodes[hex_].cost for hex_ in reached}

    def destination(self, units: Sequence[str], place: str, cost: int) -> Json:
        kinds = {(self._counters[unit].nation, self._counters[unit].kind == "hq"): unit for unit in units}
        cut_off = not all(self.view.is_supplied(unit, place) for unit in kinds.values())
        full = not all(fits(self.board, self.state, self.names.counter(unit), self.names.hex(place)) for unit in units)
        risks = ["Out of supply there (7.0)."] * cut_off + ["Overstacked, until another unit leaves (6.4)."] * full
        tip = f"Costs {counted(cost, 'movement point')}." if cost else "Go here."
        return target(tip, "go", str(cost or ""), risks)

    def crowded(self) -> list[str]:
        stacked = {
            each.place: self.names.counter(name)
            for name, each in self._counters.items()
            if each.is_land and each.faction == self.view.faction and each.place in self.names.hexes
        }
        return [at for at, unit in stacked.items() if not fits(self.board, self.state, unit, self.names.hex(at))]

    def enemies(self) -> list[int]:
        foes = 0
        for nation, relations in zip(self.state.nations, self.state.relations, strict=True):
            foes |= relations.foes * (nation.faction == self.names.factions.numbers[self.view.faction])
        hexes = {self.names.hex(each.place) for each in self.view._units if each.place in self.names.hexes}
        return [hex_ for hex_ in sorted(hexes) if self.state.cells[hex_].units & foes]

    def ways_into(self, unit: str, hex_: int) -> list[tuple[int, int]]:
        number, hexes = self.names.counter(unit), self.board.hexes
        if not self.state.relations[self.state.counters[number].nation].enters >> hexes[hex_].area & 1:
            return []
        gait = 2 * self.board.days[self.state.turn].weather + (self.board.prints[number].kind > Kind.FORT)
        sides = enumerate(hexes[hex_].sides)
        costs = [(edge.to, hexes[edge.to].sides[(at + 3) % 6].costs[gait]) for at, edge in sides if edge.to < NUM_HEXES]
        return [(origin, cost) for origin, cost in costs if cost < IMPASSABLE]

    def why_stays(self, unit: str) -> str | None:
        return refusals.why_stays(self.view, unit)

    def why_not_there(self, unit: str, place: str) -> str:
        return refusals.why_not_there(self.view, unit, place)

    def why_no_attack(self, place: str, selection: Selection) -> str | None:
        return refusals.why_no_attack(self.view, place)

    def offer_moves(self, selection: Selection) -> Json:
        found = super().offer_moves(selection)
        may_stay = any(self.view.action(number).option == "stay" for number in self.view.legal_actions())
        return found | {"buttons": [each for each in found["buttons"] if may_stay or each["id"] != "stay"]}

    def attack(self, hex_: str, chosen: Sequence[str] | None = None) -> Attack:
        """Choosing a unit of another stack hands the attack to that stack."""
        stacks = self.view.attackers(hex_)
        able = [name for stack in stacks.values() for name in stack]
        if chosen is None:
            units = max(stacks.values(), key=lambda stack: self._margin(hex_, stack))
        elif units := [name for name in chosen if name in able]:
            last = self._counters[units[-1]].place
            units = units if all(name in stacks[last] for name in units) else stacks[last]
        else:
            return Attack(able, [], None, "An attack needs at least one unit (13.0).")
        odds = self.view.odds(hex_, units)
        note = " One stack attacks, and free stacks beside the hex give a flank bonus." * (len(stacks) > 1)
        return Attack(able, units, shown_odds(self.view, odds), None, note, is_rash(odds))

    def _margin(self, hex_: str, stack: Sequence[str]) -> int:
        odds = self.view.odds(hex_, stack)
        return odds.attack.total - odds.defence.total

    def offer_attacks(self, selection: Selection) -> Json:
        found, battles = super().offer_attacks(selection), self.view.battles()
        end = f"Resolve {counted(len(battles), 'attack')}" if battles else "Make no attack"
        labels = {"attack": "Declare this attack", "option:done": end}
        buttons = [each | {"label": labels.get(each["id"], each["label"])} for each in found["buttons"]]
        declared = {at: target("An attack is declared here.", "chosen", column(self.view.odds(at))) for at in battles}
        buttons = [each for each in buttons if each["id"] != "attack:advance"]  # the advance comes long afterwards
        return found | {"buttons": buttons, "hexes": declared | found["hexes"]}

    def _declare(self, game: Game, hex_: str, attack: Attack) -> Response:
        """Of units that are alike only one is offered, and it is taken unasked if there is no other choice."""
        try_pick(game, "hex", hex_)
        wanted = Counter(likeness(self.view, name) for name in attack.chosen)
        view: Any
        while (view := game.view()).decision_kind in self.enlisting_kinds:
            left = wanted - Counter(likeness(view, name) for name in attack.able if view.unit(name).battle)
            offered = filter(None, (view.action(number).unit for number in view.legal_actions()))
            unit = next((name for name in offered if likeness(view, name) in left), None)
            if not (try_pick(game, "unit", unit) if unit else try_pick(game, "option", "done")):
                return Response(NOTHING, GONE)
        return Response(NOTHING)
