"""What the page needs to know of moving and attacking."""

from collections.abc import Iterator, Sequence

from tkenv.jit.bits import members
from tkenv.jit.records import NONE
from tkenv.play.game import View
from tkenv.ui import Attack, Json, Orders, Selection
from tkenv.ui.protocol import target

from ..fast.supply import trace
from ..rules.geography import has_enemy_unit, may_enter
from ..rules.limits import breaks_policy
from ..rules.marching import can_march
from ..rules.movement import POINT, entry_cost
from ..rules.numbering import NUM_FACTIONS, NUM_HEXES, POOL
from ..rules.stacking import MAX_STEPS, MAX_UNITS, is_overstacked
from ..rules.terms import AXIS, Hexside, Mode, Segment, Step
from ..rules.transport import VOYAGE
from . import refusals
from .assault import Assault
from .records import ViewRecords


class TotalerKriegOrders(Orders):
    marching_kinds, enlisting_kinds, stacking_rule = ("move", "advance"), ("choose attackers", "attack support"), "9.2"

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.now = now = ViewRecords(view)
        self.under_way = self.is_marching and now.frame.mode == Mode.CHOSEN
        if now.state.segment == Segment.RESERVE_MOVEMENT:
            self.move_note = " Reserves may not enter or leave enemy zones of control (5)."
        self.attack_prompt = (
            "Mandated Offensive: you must make one attack, with armor in it. Click a highlighted hex (15.20)."
            if now.frame.mode == Mode.MANDATED
            else f"{view.segment.capitalize()}: click a highlighted enemy hex to see the odds. Each has its column."
        )

    def place(self, unit: str) -> str | None:
        number = self.now.unit_named(unit)
        return None if number is None else self.names.places[self.now.place(number)]

    def is_drawn(self, place: str | None) -> bool:
        return True

    def face(self, unit: str) -> int:
        return int(self.now.state.counters[self.names.counter(unit)].face)

    def stack(self, place: str) -> list[str]:
        return [*map(self.now.name, self.now.stack(self.names.anywhere(place)))]

    def find_movers(self) -> list[str]:
        now, fielded = self.now, members(self.now.state.armies[self.now.state.phasing].fielded)
        return [now.name(unit) for unit in fielded if can_march(now.board, now.state, now.scratch, unit)]

    def reach(self, unit: str) -> dict[str, int]:
        return {self.names.places[place]: cost for place, cost in self.now.reach(self.names.counter(unit)).items()}

    def destination(self, units: Sequence[str], place: str, cost: int) -> Json:
        now, to, movers = self.now, self.names.anywhere(place), [*map(self.names.counter, units)]
        board, state, risks = now.board, now.state, []
        overruns = has_enemy_unit(state, now.faction, to)
        there = [state.counters[unit] for unit in movers + ([] if overruns else now.stack(to))]
        crowded = to < NUM_HEXES and (len(there) > MAX_UNITS or sum(each.steps for each in there) > MAX_STEPS)
        if crowded or (not overruns and any(is_overstacked(board, state, to, unit) for unit in movers)):
            risks.append("Overstacked: steps are lost if it still is when this phase ends (9.2).")
        if breaks_policy(board, state, now.faction, to):
            risks.append("Entering this land ends its Policy (13.6.1).")
        if not trace(board, state, now.scratch, state.counters[movers[0]].nation, to):
            risks.append("Out of supply there (10.2).")
        if now.step == Step.MOVE and cost == VOYAGE:
            return target(
                "Sail here, which ends the move. A convoy carries one unit a turn (3.1.2).", "go", "sea", risks
            )
        points = f"{cost // POINT or ''}{'½' * (cost % POINT)}" if now.step == Step.MOVE else ""
        what = f"Costs {points} movement points." if points else "Advance here."
        return target("Overrun the enemy (3.2)." if overruns else what, "go", points, risks)

    def crowded(self) -> list[str]:
        now = self.now
        stacks = {each.place for each in now.state.counters if each.faction == now.faction and each.place < POOL}
        return [now.names.places[at] for at in sorted(stacks) if is_overstacked(now.board, now.state, at, NONE)]

    def why_stays(self, unit: str) -> str | None:
        now, number = self.now, self.names.counter(unit)
        return refusals.why_unit_stays(now, number) if now.state.counters[number].faction == now.faction else None

    def why_not_there(self, unit: str, place: str) -> str:
        return refusals.why_not_there(self.now, self.names.counter(unit), self.names.anywhere(place))

    def attack(self, hex_: str, chosen: Sequence[str] | None = None) -> Attack:
        assault = Assault(
            self.now, self.names.place(hex_), None if chosen is None else [*map(self.names.counter, chosen)]
        )
        able, units = ([*map(self.now.name, each)] for each in (assault.ready + assault.hqs, assault.units))
        sure = "" if assault.is_defended else " A lone marker is driven off without a roll (4.2.2)."
        return Attack(able, units, assault.preview(), assault.problem(), sure)

    def enemies(self) -> list[int]:
        state, foes = (
            self.now.state,
            [each for each in range(NUM_FACTIONS) if (each == AXIS) != (self.now.faction == AXIS)],
        )
        return [
            hex_
            for faction in foes
            for unit in members(state.armies[faction].fielded)
            if (hex_ := self.now.place(unit)) < NUM_HEXES
        ]

    def ways_into(self, unit: str, hex_: int) -> Iterator[tuple[int, int]]:
        board, state, number = self.now.board, self.now.state, self.names.counter(unit)
        if board.hexes[hex_].land and may_enter(board, state, number, hex_):
            for side in board.hexes[hex_].sides:  # a hexside is taken to cost the same both ways
                if side.to < NUM_HEXES and side.kind != Hexside.SEA:
                    yield side.to, entry_cost(board, state, number, side)

    def column(self, hex_: str) -> str:
        return Assault(self.now, self.names.place(hex_)).column()

    def why_no_attack(self, place: str, selection: Selection) -> str:
        at = self.names.anywhere(place)
        if selection.hex and self.now.state.cells[at].ground_faction == self.now.faction:
            return "A unit attacks once in a segment, from an adjacent hex or as an HQ in range (4.2.1)."
        return refusals.why_no_attack(self.now, at)
