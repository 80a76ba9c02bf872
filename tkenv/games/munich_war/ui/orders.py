"""What the page needs to know of moving and attacking: who may, at what odds, and why not."""

from collections.abc import Mapping, Sequence
from typing import Any

from tkenv.engine.agenda import top
from tkenv.games.munich_war.rules.attacks import strongest_nation
from tkenv.games.munich_war.rules.combat import RESULTS
from tkenv.games.munich_war.rules.movement import can_move
from tkenv.games.munich_war.rules.odds import may_attack
from tkenv.games.munich_war.rules.stacking import first_overstack, has_other_nation
from tkenv.games.munich_war.rules.terms import ALPINE, EDGE, Mode, Result, Terrain
from tkenv.games.munich_war.rules.territory import is_barred, is_neutral, is_open_to
from tkenv.games.munich_war.ui.drawing import MunichWarDrawing
from tkenv.games.munich_war.view import Prospect
from tkenv.jit.records import NONE
from tkenv.ui import Json, Selection
from tkenv.ui.protocol import outcomes

_RULES = {"terrain": "11.11", "river": "11.11", "entrenchment": "11.12", "supply": "11.13", "concentric": "11.14"}
_RULES |= {"support": "11.15", "storms": "20"}
_RISKS = {  # by feature
    "invades": "This invades a neutral (5.4).",
    "overstacks": "Overstacked: a unit is lost if it still is when the phase ends (9.1).",
    "retreat_losses": "An enemy zone of control costs a step on the way (12.1).",
}


class MunichWarPresenter(MunichWarDrawing):
    routine_decisions, revealing_events = ("lose step", "retreat"), ("examined",)
    harmless_options = {"set up": "default deployment", "attack": "done"}  # noqa: RUF012 (never changed)
    attack_prompt = f"{MunichWarDrawing.attack_prompt} Each shows its column before support."
    attackers_prompt = f"{MunichWarDrawing.attackers_prompt} Nations attack apart (11.3)."
    no_attackers = "An attack needs at least one unit (11)."

    def prompt(self, view: Any) -> str:
        words = view.prompt.partition(": ")[2]
        purse = ", ".join(f"{name or 'any country'} {points}" for name, points in view.replacement_points().items())
        left = f" Left: {purse}. Mechanized and air units cost 2 to refit, and all else 1."
        return f"{words[0].upper()}{words[1:]}.{left if view.decision_kind == 'mobilize' else ''}"

    def inspect(self, view: Any, selection: Selection) -> list[str]:
        units = view.units()
        covered = {each.name for each in units if any(u.place == each.place and u.level > each.level for u in units)}
        lines = {u.name: f"{u.name}: {u.values} {u.type} of {u.nation}." for u in units if u.name in selection.pieces}
        return [line + " It lies under another unit." * (name in covered) for name, line in lines.items()]

    def warnings(self, view: Any) -> Mapping[int, Sequence[str]]:
        batch, moves, found = view.features(), view.decision_kind in ("move", "rail", "retreat", "advance"), {}
        for number, values in zip(view.legal_actions(), batch.features.tolist(), strict=True):
            row = dict(zip(batch.feature_names, values, strict=True))
            found[number] = [risk for feature, risk in _RISKS.items() if row[feature]]
            found[number] += ["No line of supply there (14.3)."] * (moves and not row["supplied"])
        return found

    def movers(self, view: Any) -> Sequence[str] | None:
        board, state = self.rules.board, view._state
        able = [name for unit, name in enumerate(self.names.counters) if can_move(board, state, unit, state.phasing)]
        return able if top(state.agenda).mode == Mode.PLAIN else None

    def warn_before_ending(self, view: Any) -> str:
        where = first_overstack(self.rules.board, view._state, view._state.phasing)
        warning = f"Overstacked: {self.names.describe_place(where)}. Thin it out or undo, or a unit is lost at the end"
        return "" if where == EDGE else f"{warning} (9.1)."

    def explain_refusal(self, view: Any, unit: str, hex_: str) -> str:
        board, state, to = self.rules.board, view._state, self.names.hex(hex_)
        site, model = board.hexes[to], board.prints[self.names.counter(unit)]
        closed = not is_open_to(board, state, model.nation, to, True)
        steep = site.terrain == Terrain.MOUNTAIN and model.gait != ALPINE and not site.rail
        reasons = {
            "Land units cross the sea only by naval transport (18.2).": site.terrain == Terrain.SEA,
            "That country is neutral, and this unit may not invade it (5.5).": closed and is_neutral(board, state, to),
            "Poland's allies and its army keep out of each other's land (23.5).": closed,
            "Enemy units are there; attack them in the Combat Phase (8.2).": is_barred(state, state.phasing, to),
            "Units of two nations may not end a move together (8.2).": has_other_nation(board, state, to, model.nation),
            "Only alpine units enter mountains, except along a railway (19).": steep,
        }
        far = f"{unit} cannot get there in this phase: it is too far, or enemy zones of control stop it (8.1, 10.3)."
        return next(filter(reasons.get, reasons), far)

    def attackers(self, view: Any, selection: Selection) -> tuple[list[str], list[str]]:
        """By default, all of the strongest nation's."""
        board, state, target = self.rules.board, view._state, self.names.hex(selection.hex or "")
        counters = enumerate(self.names.counters)
        able = {name: board.prints[unit].nation for unit, name in counters if may_attack(board, state, unit, target)}
        picked = [name for name in selection.pieces if name in able]
        nation = able[picked[-1]] if picked else strongest_nation(board, state, target)
        return [*able], [name for name in dict.fromkeys(picked or able) if able[name] == nation]

    def is_rash(self, view: Any, hex_: str) -> bool:
        return is_neutral(self.rules.board, view._state, self.names.hex(hex_))

    def combat_preview(self, view: Any, hex_: str, attackers: Sequence[str]) -> Json:
        notes = ["The table and any support are chosen once the attack is declared, and the stacks examined (11.8)."]
        covered = attackers and any(not unit.name for unit in view.units(hex_))
        notes += ["Each covered defender is counted as 3 (15)."] * bool(covered) + [_RISKS["invades"]] * self.is_rash(
            view, hex_
        )
        return self._odds(view.prospect(hex_, attackers), hex_, None, notes)

    def offer(self, view: Any, selection: Selection) -> Json:
        found, battle = super().offer(view, selection), view._state.battle
        if view.decision_kind in ("choose table", "support"):
            table = ("assault", "mobile")[battle.mobile] if view.decision_kind == "support" else None
            notes = ["Special forces give a column more if their roll succeeds (17.1)."] * (battle.special != NONE)
            found["odds"] = self._odds(view.prospect(), self.names.places[battle.hex], table, notes)
        return found

    def _odds(self, odds: Prospect, hex_: str, table: str | None, notes: list[str]) -> Json:
        tables = {name: results for name, results in odds.results.items() if table in (None, name)}
        rows = (
            outcomes(results, lambda each: RESULTS[Result[each]][-1], name.title()) for name, results in tables.items()
        )
        shifts = [{"reason": why.capitalize(), "columns": n, "rule": _RULES[why]} for why, n in odds.shifts.items()]
        found = {key: getattr(odds, key) for key in ("attack", "defence", "base_column", "column")}
        found |= {"title": f"Attack on {self.names.describe(hex_)}", "shifts": shifts, "notes": notes}
        return found | {"outcomes": [row for each in rows for row in each]}
