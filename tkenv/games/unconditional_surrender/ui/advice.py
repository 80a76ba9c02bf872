"""An agent's choice, followed until it amounts to something that a person can click."""

from collections.abc import Callable
from typing import NamedTuple

from tkenv.play.game import View
from tkenv.ui import Selection
from tkenv.ui.hints import Reasons, reasons_for
from tkenv.ui.narrator import locate

_OPENINGS = ("activate", "strategic move")
_LEADS = ("rebase", "bomb")  # options that are followed by a hex
REASONS: Reasons = {
    "win_chance": (0.6, "The attack will probably succeed."),
    "prize": (0.05, "A city is at stake there."),
    "overruns": (0.05, "It overruns something of the enemy's."),
    "harm": (0.4, "The enemy can expect to lose a step."),
    "helpers": (0.1, "Other armies can join in."),
    "air_edge": (0.1, "It has the better of the fight in the air."),
    "goal_approach": (0.05, "It gets closer to the next objective."),
    "guarding": (0.05, "It guards a city."),
    "gap_approach": (0.05, "It goes towards a gap in the line."),
    "has_fort": (1, "There is a fort there."),
    "cover": (0.3, "The ground there favours the defender."),
    "leans_to_us": (1, "That country favours you already."),
    "full_supply": (1, "It gives Full Supply."),
    "supplied": (1, "It stays in supply."),
}


class Advice(NamedTuple):
    text: str
    unit: str | None
    hex: str | None
    reasons: list[str]

    @property
    def selection(self) -> Selection:
        return Selection(pieces=(self.unit,) if self.unit else ())


def _reasons(view: View, number: int) -> list[str]:
    known = {name: reason for name, reason in REASONS.items() if name in view.feature_names}
    return reasons_for(view, [number], known)[0]


def _attack(view: View, number: int, choose: Callable[[View], int]) -> str:
    (trial := view.sample_game(0)).step(number)
    if (after := trial.view()).decision_kind == "attack":
        trial.step(choose(after))
    deed = "Mark an Assault" if any(event.kind == "assault" for event in trial.events()) else "Make a Mobile attack"
    return f"{deed} on {locate(view._rules, view.action(number).hex)} with {view.subject}."


def advise(start: View, number: int, choose: Callable[[View], int]) -> Advice:
    """`number` is the first pick. A march is followed to where it stops or turns into an attack."""
    trial, view, rules, marched = start.sample_game(0), start, start._rules, None
    unit = start.subject or start.action(number).unit
    while True:
        action, kind = view.action(number), view.decision_kind
        is_march = bool(kind == "move" and action.hex and not view._state.cells[rules.names.hex(action.hex)].army)
        if marched and not is_march:
            return marched
        if is_march:
            marched = Advice(f"Move {unit} to {locate(rules, action.hex)}.", unit, action.hex, _reasons(view, number))
        elif kind == "move" and action.hex:
            return Advice(_attack(view, number, choose), unit, action.hex, _reasons(view, number))
        leads_on = is_march or (kind in _OPENINGS and action.unit) or (kind == "air action" and action.option in _LEADS)
        if leads_on:
            trial.step(number)
            if (after := trial.view()).subject == unit and after.faction == start.faction:
                view, number = after, choose(after)
                continue
        if marched:
            return marched
        label, is_order = view.describe(number), view.subject and start.decision_kind in (*_OPENINGS, "move")
        text = f"{unit}: {label[0].lower()}{label[1:]}." if is_order else f"{label}."
        return Advice(text, unit, action.hex, _reasons(view, number))
