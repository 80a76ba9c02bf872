"""The prompts, warnings and odds of the decisions that are not moves."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from tkenv.jit.records import NONE
from tkenv.ui import Duty, Json, Selection

from ..rules.numbering import EDGE
from ..rules.stacking import is_in_excess
from .drawing import MunichWarDrawing
from .orders import INVADES, MunichWarOrders, shown_odds
from .supply_line import supply_line

_RISKS = {  # by feature
    "invades": INVADES,
    "overstacks": "Overstacked: a unit is lost if it still is when the phase ends (9.1).",
    "retreat_losses": "An enemy zone of control costs a step on the way (12.1).",
}
_FLYING = ("launch", "air target", "airlift mission", "terror", "terror victim", "ground air")
_DUTIES = {
    "sea supply": Duty("Landing supplies", ("sea supply",), "use"),
    "interception": Duty("Interception", ("intercept", "interception target")),
    "air": Duty("Air missions", _FLYING),
    "support": Duty("The table and support of an attack", ("choose table", "support")),
    "mobilization": Duty("Mobilization", ("mobilize", "choose arrival", "place arrival")),
}
_REASONS = {
    "points_taken": (0.1, "Victory points are at stake there."),
    "clear_chance": (0.5, "The hex will probably fall."),
    "defender_losses": (0.8, "The defender can expect to lose a step or more."),
    "defender_hemmed": (0.8, "The defender can hardly retreat."),
    "attack_gain": (0.1, "It strengthens an attack."),
    "attack_share": (0.1, "It can join a good attack."),
    "air_worth": (0.1, "It improves an attack that you can make."),
    "air_differential": (1, "It has the better of the dogfight."),
    "points_guarded": (0.05, "It guards a hex that is worth points."),
    "points_shielded": (0.05, "It shields a hex that is worth points."),
    "refit_gain": (0.2, "It restores much strength for its price."),
    "in_reserve": (1, "It brings a new unit into play."),
    "goal_approach": (0.25, "It gets closer to the next objective."),
    "has_fort": (1, "There is a fortification there."),
    "cover": (0.5, "The ground there favours the defender."),
    "friends_adjacent": (0.3, "It keeps the line together."),
    "supplied": (1, "It stays in supply."),
}
_MOVES = ("move", "rail", "retreat", "advance", "sail", "fly")


class MunichWarPresenter(MunichWarDrawing):
    routine_decisions, revealing_events = ("lose step", "retreat"), ("examined",)
    harmless_options = {"set up": "default deployment", "attack": "done"}  # noqa: RUF012 (never changed)
    orders, duties, reasons, interchangeable_kinds = MunichWarOrders, _DUTIES, _REASONS, ("lose step", "overstack")

    def prompt(self, view: Any) -> str:
        words = view.prompt.partition(": ")[2]
        purse = ", ".join(f"{name or 'any country'} {points}" for name, points in view.replacement_points().items())
        left = f" Left: {purse}. Mechanized and air units cost 2 to refit, and all else 1."
        return f"{words[0].upper()}{words[1:]}.{left if view.decision_kind == 'mobilize' else ''}"

    def controls(self, view: Any, selection: Selection, playing: bool) -> Json:
        found = super().controls(view, selection, playing)
        own = [u for u in view.units() if u.name in found["selection"]["pieces"] and u.faction == view.faction]
        line = supply_line(self.rules.board, view._state, self.names.counter(own[0].name)) if own else []
        return found | {"line": [self.names.places[hex_] for hex_ in line]}

    def inspect(self, view: Any, selection: Selection) -> list[str]:
        units = view.units()
        covered = {each.name for each in units if any(u.place == each.place and u.level > each.level for u in units)}
        lines = {u.name: f"{u.name}: {u.values} {u.type} of {u.nation}." for u in units if u.name in selection.pieces}
        return [line + " It lies under another unit." * (name in covered) for name, line in lines.items()]

    def warnings(self, view: Any) -> Mapping[int, Sequence[str]]:
        batch, moves, found = view.features(), view.decision_kind in _MOVES, {}
        for number, values in zip(view.legal_actions(), batch.features.tolist(), strict=True):
            row = dict(zip(batch.feature_names, values, strict=True))
            found[number] = [risk for feature, risk in _RISKS.items() if row[feature]]
            found[number] += ["No line of supply there (14.3)."] * (moves and not row["supplied"])
        return found

    def battle_hex(self, view: Any) -> str | None:
        return None if (hex_ := view._state.battle.hex) == EDGE else self.names.places[hex_]

    def has_room(self, view: Any, hex_: str) -> bool:
        return not is_in_excess(self.rules.board, view._state, self.names.counter(view.subject), self.names.hex(hex_))

    def likeness(self, name: str) -> Hashable:
        unit = self.names.counters.find(name)
        return name if unit == NONE else (self.rules.names.nations[unit], id(self.rules.names.models[unit]))

    def _left_to_deploy(self, view: Any) -> list[Json]:
        """By country, beginning with that of the unit in hand."""
        left = [each for each in view.units("aside") if each.faction == view.faction]
        trays = []
        for nation in dict.fromkeys([view.unit(view.subject).nation, *(each.nation for each in left)]):
            pieces = [{"name": u.name, "face": u.face, "note": u.name} for u in left if u.nation == nation]
            trays.append(
                {"label": f"{nation} has yet to place", "faction": None, "count": len(pieces), "pieces": pieces}
            )
        return trays

    def offer(self, view: Any, selection: Selection) -> Json:
        found, battle = super().offer(view, selection), view._state.battle
        if view.decision_kind == "deploy":
            found["left"] = self._left_to_deploy(view)
            found["prompt"] += " The highlighted hexes are where this unit may start."
        if view.decision_kind in ("choose table", "support"):
            table = ("assault", "mobile")[battle.mobile] if view.decision_kind == "support" else None
            notes = ["Special forces give a column more if their roll succeeds (17.1)."] * (battle.special != NONE)
            found["odds"] = shown_odds(view, self.names.places[battle.hex], (), table, notes)
        return found
