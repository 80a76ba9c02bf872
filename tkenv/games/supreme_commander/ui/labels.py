"""What a button says beyond the rules' own label: a price, a chance, or what would come of it."""

from tkenv.engine.actions import Action
from tkenv.engine.agenda import top

from ..rules.diplomacy import DECLARATION, MOST_POINTS
from ..rules.lands import NATIONS
from ..rules.steps import PAIR
from ..rules.terms import TECH_NAMES, Mode
from ..view.questions import SupremeView
from .odds import column
from .words import counted, price_words, short


def battle_hex(view: SupremeView) -> str:
    return view._rules.names.places[view._state.attacks[view._state.battle.index].target]


def label(view: SupremeView, number: int) -> str:
    action, plain = view.action(number), view.describe(number)
    if action.unit:
        return _unit_label(view, action.unit, plain)
    if action.amount is not None:
        return _amount_label(view, action.amount) or plain
    return _political_label(view, action, plain) or plain


def _unit_label(view: SupremeView, name: str, plain: str) -> str:
    kind, unit, names = view.decision_kind, view.unit(name), view._rules.names
    if kind == "purchase" and (price := view.price(name)):
        return f"{names.entries[names.counter(name)].group.title}: {price_words(price)}"
    if kind == "support":
        return f"{plain}, for column {column(view.odds(battle_hex(view), hq=name))}"
    if kind == "build fort":
        listed = view._rules.board.charts.prices[view._rules.board.prints[names.counter(name)].kind].base
        return f"{plain}: {price_words(view.cost(unit.nation, listed))}"
    return f"{plain} ({names.in_sentence(unit.at)})" if unit.at in names.pickable.numbers else plain


def _amount_label(view: SupremeView, amount: int) -> str | None:
    if view.decision_kind == "give ground":
        steps = counted(view._state.battle.losses - amount, "step")
        then = f"retreat {counted(amount, 'hex', 'hexes')}" if amount else "stand fast"
        return f"Lose {steps}, and {then}"
    if view.decision_kind == "pressure":
        courted = NATIONS[top(view._state.agenda).amount % PAIR]
        attempt = view.diplomacy(view.acting_nation or "", courted, amount)
        return f"{attempt.chance:.0%} for {price_words(attempt.price)}"
    return None


def _political_label(view: SupremeView, action: Action, plain: str) -> str | None:
    kind, power, pays = view.decision_kind, view.acting_nation or "", top(view._state.agenda).mode == Mode.PLAIN
    if kind == "research" and action.option in TECH_NAMES and (price := view.research_price(power, action.option)):
        level = view.nation(power).technology[action.option] + 1
        return f"{action.option.title()} level {level}: {price_words(price) if pays else 'free'}"
    if kind == "diplomacy" and action.country:
        least, most = (view.diplomacy(power, action.country, points).chance for points in (0, MOST_POINTS))
        return f"{short(action.country)} ({view.nation(action.country).standing}): {least:.0%} to {most:.0%}"
    if kind == "declare war" and action.country and pays and view.nation(action.country).status != "conquered":
        return f"{plain}: {price_words(view.cost(power, DECLARATION))}"
    return None
