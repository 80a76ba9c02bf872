"""An attack that a person is putting together, and its odds."""

from tkenv.jit.records import NONE
from tkenv.ui import Json
from tkenv.ui.protocol import odds_of, outcomes

from ..rules.attacks import best_support, find_ready, may_defend, may_support, muster
from ..rules.combat import may_convert, retreat_sides
from ..rules.odds import defence_in, raw_column
from ..rules.pieces import minor_of
from ..rules.terms import FIRST_POLICY, Kind, Mode
from .records import ViewRecords
from .story import result_after_weather, result_meaning

_SHIFTS = {
    "attacker air": ("Attacker's air", "4.2.3.1"),
    "attacker armor": ("Armor in a blitz", "4.2.3.3"),
    "attacker hq": ("Attacker's HQ", "4.2.3.5"),
    "attacker airdrop": ("Airdrop", "4.2.3.2"),
    "attacker marines": ("Marines", "4.2.3.6"),
    "defender air": ("Defender's air", "4.2.3.1"),
    "defender hq": ("Defender's HQ", "4.2.3.5"),
    "fortress": ("Fortress", "4.2.3.4"),
    "mud": ("Mud", "4.2.3.7"),
    "terrain": ("City or rough terrain", "4.2.3.8"),
    "hexside": ("River, mountain or strait", "4.2.3.8"),
}


class Assault:
    """`chosen` are the units picked for it; by default, everything."""

    def __init__(self, now: ViewRecords, target: int, chosen: list[int] | None = None) -> None:
        self.now, self.target = now, target
        board, state, scratch = now.board, now.state, now.scratch
        find_ready(board, state, scratch, target)
        self.ready = scratch.ready.units[: scratch.ready.count]
        if chosen is None:
            armor = [unit for unit in self.ready if self._is_mandated and state.counters[unit].kind == Kind.ARMOR]
            leader = max(armor, key=lambda unit: muster(board, state, scratch, target, unit), default=NONE)
            muster(board, state, scratch, target, leader)
            chosen = [*scratch.force.units[: scratch.force.count], best_support(board, state, scratch, target)]
        self.attackers = [unit for unit in self.ready if unit in chosen]
        self._gather([unit for unit in self.attackers if state.counters[unit].kind != Kind.HQ])
        distant = (hq for hq in board.hqs[: board.num_hqs] if hq not in self.ready and self.is_defended)
        self.hqs = [hq for hq in distant if may_support(board, state, scratch, hq, target)]
        self.support = [hq for hq in self.hqs if hq in chosen]

    def _gather(self, units: list[int]) -> None:
        self.now.scratch.force.count, self.now.scratch.force.units[: len(units)] = len(units), units

    @property
    def _is_mandated(self) -> bool:
        return self.now.frame.mode == Mode.MANDATED

    @property
    def is_defended(self) -> bool:
        return self.now.state.cells[self.target].first != NONE

    @property
    def units(self) -> list[int]:
        return self.attackers + self.support

    def problem(self) -> str | None:
        """Why these units may not make the attack."""
        board, state = self.now.board, self.now.state
        counters = [state.counters[unit] for unit in self.units]
        if not self.attackers:
            return "Choose at least one adjacent unit to attack with (4.2.1)."
        if self._is_mandated and all(counter.kind != Kind.ARMOR for counter in counters):
            return "A Mandated Offensive must include an armor unit (15.20)."
        if sum(counter.kind == Kind.HQ for counter in counters) > 1:
            return "Only one HQ may take part in a combat (4.2.1.2)."
        if len({minor_of(board, state, unit) for unit in self.units} - {NONE}) > 1:
            return "Units of different Minor Countries cannot attack together (4.2.1.1)."
        if raw_column(board, sum(counter.attack for counter in counters), defence_in(state, self.target)) == NONE:
            return "An attack needs odds of at least 1-3 (4.2.1.1)."
        return None

    def column(self) -> str:
        return odds(self.now, self.target, self.attackers, self.support)["column"] if self.is_defended else "✓"

    def preview(self) -> Json | None:
        possible = self.is_defended and not self.problem()
        return odds(self.now, self.target, self.attackers, self.support) if possible else None


def odds(now: ViewRecords, target: int, attackers: list[int], support: list[int]) -> Json:
    """The odds as they stand, with a note for each HQ that could yet support the defender."""
    board, state, scratch, table = now.board, now.state, now.scratch, now.rules.pack.charts.combat
    hex_, units, ours = now.names.places[target], [*map(now.name, attackers)], next(map(now.name, support), None)
    notes = [
        f"If {now.name(hq)} supports them, the column is {now.view.odds(hex_, units, ours, now.name(hq)).column} "
        "and the defenders cannot retreat (4.2.1.2)."
        for hq in board.hqs[: board.num_hqs]
        if may_defend(board, state, scratch, hq, target)
    ]
    found, defenders = now.view.odds(hex_, units, ours), [state.counters[unit] for unit in now.stack(target)]
    anchored = any(each.kind == Kind.HQ or each.movement == 0 for each in defenders)
    if anchored or not retreat_sides(board, state, defenders[0].faction, target, target):
        notes.append("The defenders cannot retreat, so they lose a step for each hex of a retreat (4.2.5.3).")
    elif may_convert(board, state, scratch, target):
        notes.append("The defenders may stand, losing steps in place of a retreat (4.2.5.3).")
    if any(state.areas[each.nation].posture >= FIRST_POLICY for each in defenders):
        notes.append("This attack ends the defenders' Policy (13.6.1.2).")
    bad_weather, column = now.view.weather(hex_) != "clear", table.columns.index(found.column)
    if bad_weather:
        notes.append("The weather shortens every retreat by a hex, as shown (11.2).")
    results = [result_after_weather(row[column], bad_weather) for row in table.rows]
    base = table.columns[max(raw_column(board, found.attack, found.defence), 0)]
    rows = outcomes(results, result_meaning)
    return odds_of(found, now.names.describe_place(target), _SHIFTS, base_column=base, outcomes=[*rows], notes=notes)
