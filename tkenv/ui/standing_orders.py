"""What is played for a person who has handed something to the AI, or sent units to distant hexes."""

from collections.abc import Container, Mapping

from tkenv.play.game import View
from tkenv.ui.duties import PASSES, Ranking, best_of, pass_of
from tkenv.ui.presenter import Presenter


def standing_order(
    presenter: Presenter, view: View, handed: Container[str | None], marches: Mapping[str, str], ranking: Ranking
) -> int | None:
    """`handed` holds duties and theatres, and `marches` gives units their goals. None leaves it to the person."""
    kind, theatres = view.decision_kind, presenter.theatres
    if kind in ("move", "choose unit") and presenter.orders:
        return _standing_move(presenter, view, handed, marches, ranking)
    if presenter.duty_of(view) in handed:
        return best_of(view, ranking)
    if kind in view._rules.definition.political_kinds or not any(each in handed for each in theatres.values()):
        return None
    if (place := presenter.place_in_question(view)) is not None:
        return best_of(view, ranking) if theatres.get(place) in handed else None
    places = presenter.position(view)
    actions = {number: view.action(number) for number in view.legal_actions()}
    picks = {
        n: each.hex or places.get(each.unit or "", {}).get("hex") for n, each in actions.items() if not each.option
    }
    theirs = {number for number, place in picks.items() if theatres.get(place or "") in handed}
    if not theirs:
        return None
    if len(theirs) == len(picks):
        return best_of(view, ranking, lambda number: number in theirs or view.action(number).option in PASSES)
    best = best_of(view, ranking, lambda n: n in theirs or n == pass_of(view) or bool(view.subject and n in picks))
    return best if best in theirs else None


def _standing_move(
    presenter: Presenter, view: View, handed: Container[str | None], marches: Mapping[str, str], ranking: Ranking
) -> int | None:
    assert presenter.orders
    orders = presenter.orders(view)

    def is_handed(unit: str) -> bool:
        return presenter.theatres.get(orders.place(unit) or "") in handed

    def is_claimed(unit: str) -> bool:
        return is_handed(unit) or (unit in marches and not orders.is_threatened(unit))

    if view.decision_kind == "choose unit":
        return next((n for n in view.legal_actions() if is_claimed(view.action(n).unit or "")), view.legal_actions()[0])
    if is_handed(unit := view.subject or ""):
        return best_of(view, ranking)
    if is_claimed(unit):
        hex_ = orders.next_stop(unit, marches[unit])
        return view.find_action(hex=hex_) if hex_ else view.find_action(option="stay")
    waits = not orders.under_way and any(map(is_claimed, orders.movers))
    return view.find_action(option="another unit") if waits else None
