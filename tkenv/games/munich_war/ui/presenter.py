"""The prompts, warnings and odds of the decisions that are not moves."""

from collections.abc import Mapping, Sequence
from typing import Any

from tkenv.jit.records import NONE
from tkenv.ui import Json, Selection

from .drawing import MunichWarDrawing
from .orders import INVADES, MunichWarOrders, shown_odds

_RISKS = {  # by feature
    "invades": INVADES,
    "overstacks": "Overstacked: a unit is lost if it still is when the phase ends (9.1).",
    "retreat_losses": "An enemy zone of control costs a step on the way (12.1).",
}


class MunichWarPresenter(MunichWarDrawing):
    routine_decisions, revealing_events = ("lose step", "retreat"), ("examined",)
    harmless_options = {"set up": "default deployment", "attack": "done"}  # noqa: RUF012 (never changed)
    orders = MunichWarOrders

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

    def offer(self, view: Any, selection: Selection) -> Json:
        found, battle = super().offer(view, selection), view._state.battle
        if view.decision_kind in ("choose table", "support"):
            table = ("assault", "mobile")[battle.mobile] if view.decision_kind == "support" else None
            notes = ["Special forces give a column more if their roll succeeds (17.1)."] * (battle.special != NONE)
            found["odds"] = shown_odds(view, self.names.places[battle.hex], (), table, notes)
        return found
