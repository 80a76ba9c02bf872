"""What the page needs to know of moving and attacking: who may, at what cost and odds, and why not."""

from collections.abc import Sequence
from typing import Any

from tkenv.engine.agenda import top
from tkenv.jit.records import copy_of
from tkenv.ui import Attack, Json, Selection
from tkenv.ui.protocol import odds_of, outcomes
from tkenv.ui.trials import TrialOrders

from ..rules.attacks import strongest_nation
from ..rules.board import CLOSED
from ..rules.combat import RESULTS
from ..rules.marching import spread
from ..rules.movement import can_move, why_closed
from ..rules.numbering import EDGE
from ..rules.odds import SHIFTS, may_attack
from ..rules.stacking import first_overstack
from ..rules.terms import POINT, Mode, Result
from ..rules.territory import is_neutral, is_open_to

INVADES = "This invades a neutral (5.4)."


class MunichWarOrders(TrialOrders):
    last_attacker, stacking_rule, cost_unit = "everything", "9.1", POINT
    attack_prompt = "Click a highlighted hex to see the odds. Each shows its column before support."

    def __init__(self, view: Any) -> None:
        super().__init__(view)
        self.board, self.state = view._rules.board, view._state
        self.under_way = self.is_marching and top(self.state.agenda).mode != Mode.PLAIN

    def find_movers(self) -> list[str]:
        counters = enumerate(self.names.counters)
        return [name for unit, name in counters if can_move(self.board, self.state, unit, self.state.phasing)]

    def costs(self, trial: Any) -> dict[str, int]:
        state, scratch = copy_of(trial._state), trial._rules.scratch
        frame, search = top(state.agenda), scratch.search
        spread(self.board, state, scratch, frame.unit, frame.amount, frame.mode in (Mode.PLAIN, Mode.CHOSEN), EDGE)
        return {self.names.places[hex_]: search.nodes[hex_].cost for hex_ in search.reached[: search.count]}

    def crowded(self) -> list[str]:
        return [self.names.places[at] for at in {first_overstack(self.board, self.state, self.state.phasing)} - {EDGE}]

    def is_enemy(self, counter: Any) -> bool:
        return bool(self.view.status(counter.nation) == counter.faction != self.view.faction)

    def ways_into(self, unit: str, hex_: int) -> list[tuple[int, int]]:
        model, site = self.board.prints[self.names.counter(unit)], self.board.hexes[hex_]
        sides = site.sides if is_open_to(self.board, self.state, model.nation, hex_, False) else ()
        costs = [
            (edge.to, self.board.hexes[edge.to].sides[(at + 3) % 6].costs[model.gait]) for at, edge in enumerate(sides)
        ]
        return [(origin, cost) for origin, cost in costs if cost != CLOSED]

    def why_not_there(self, unit: str, place: str) -> str:
        far = f"{unit} cannot get there in this phase: it is too far, or enemy zones of control stop it (8.1, 10.3)."
        return why_closed(self.board, self.state, self.names.counter(unit), self.names.hex(place)) or far

    def attack(self, hex_: str, chosen: Sequence[str] | None = None) -> Attack:
        board, state, at, counters = self.board, self.state, self.names.hex(hex_), enumerate(self.names.counters)
        able = {name: board.prints[unit].nation for unit, name in counters if may_attack(board, state, unit, at)}
        picked = [name for name in chosen or () if name in able]
        nation = able[picked[-1]] if picked else strongest_nation(board, state, at)
        if not (units := [name for name in (able if chosen is None else picked) if able[name] == nation]):
            return Attack([*able], [], None, "An attack needs at least one unit (11).")
        notes = ["The table and any support are chosen once the attack is declared, and the stacks examined (11.8)."]
        notes += ["Each covered defender is counted as 3 (15)."] * any(not unit.name for unit in self.view.units(hex_))
        invades = is_neutral(board, state, at)
        odds = shown_odds(self.view, hex_, units, None, notes + [INVADES] * invades)
        hopeless = all(row["result"].startswith("A") for row in odds["outcomes"])  # the results against the attacker
        note = " It cannot succeed." * hopeless + " Nations attack apart (11.3)."
        return Attack([*able], units, odds, None, note, invades or hopeless)

    def why_no_attack(self, place: str, selection: Selection) -> str:
        return "A unit attacks once in a turn, into a hex beside it that it could enter. Click a highlighted hex (11)."


def shown_odds(view: Any, hex_: str, attackers: Sequence[str], table: str | None, notes: list[str]) -> Json:
    odds, rows = view.prospect(hex_ if attackers else None, attackers), list[Json]()
    for name in [table] if table else odds.results:
        rows += outcomes(odds.results[name], lambda each: RESULTS[Result[each]][-1], name.title())
    shifts, place = {why: (why.capitalize(), rule) for why, rule in SHIFTS.items()}, view._rules.names.describe(hex_)
    return odds_of(odds, place, shifts, base_column=odds.base_column, outcomes=rows, notes=notes)
