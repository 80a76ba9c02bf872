"""An agent's best choices, with what speaks for each."""

from collections.abc import Mapping, Sequence

from tkenv.play.game import View
from tkenv.ui.duties import PASSES, Ranking
from tkenv.ui.orders import Orders, steer
from tkenv.ui.protocol import Selection

CHOICES, REASONS = 3, 3
_DETOURS = ("another unit", "elsewhere", "waypoint")
Reasons = Mapping[str, tuple[float, str]]  # by feature: the value that it must reach, up or down, and what that means


def decision_to_advise(view: View, orders: Orders | None, selection: Selection, ranking: Ranking) -> View | None:
    """The selected unit's move; otherwise the first that the agent would make. None if it would make no more."""
    if not (orders and orders.is_marching) or orders.under_way:
        return view
    trial = view.sample_game(0)
    if (units := [name for name in selection.pieces if name in orders.movers]) and steer(trial, units[0]):
        return trial.view()
    while ((now := trial.view()).decision_kind, now.phase) == (view.decision_kind, view.phase):
        if now.action(best := best_choices(now, ranking)[0]).option != "stay":
            return now
        trial.step(best)
    return None


def best_choices(view: View, ranking: Ranking) -> list[int]:
    ranked = ranking(view)
    return [number for number in ranked if view.action(number).option not in _DETOURS][:CHOICES] or [ranked[0]]


def reasons_for(view: View, numbers: Sequence[int], table: Reasons) -> list[list[str]]:
    """What each action achieves, as its features tell. What all of the decision's actions share is no reason."""
    features, found = view.features().features, []
    columns = {name: features[:, view.feature_names.index(name)] for name in table}
    holds = {name: columns[name] / least >= 1 for name, (least, _) in table.items()}
    for number in numbers:
        row = view.legal_actions().index(number)
        reasons = [table[name][1] for name, rows in holds.items() if rows[row] and not rows.all()][:REASONS]
        passes = view.action(number).option in PASSES
        found.append(reasons or ["It risks and spends nothing." if passes else "No one gain stands out."])
    return found
