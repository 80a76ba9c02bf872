"""Cards and diplomacy. A strategy chooses the cards and the victims; the rest is as `scripted-v1` has it."""

from tkagents.scripted.grand_strategies import Strategy
from tkagents.scripted.v1 import politics
from tkagents.scripted.v2.cards import CARDS
from tkenv.games.totaler_krieg.view.battles import TotalerKriegView

# The allies that a Treaty can win; and then, since an approach may backfire, those that would do least harm as enemies.
COURTED = ("Italy", "Rumania", "Hungary", "Finland", "Bulgaria", "Yugoslavia", "Ireland", "Portugal", "Persia")


def _is_open_to_attack(view: TotalerKriegView, country: str) -> bool:
    return view.status(country) == "neutral" and not view.is_off_limits(country)


def _victim(view: TotalerKriegView, strategy: int) -> str | None:
    """The neutral that stands in the way of the Axis's Current Card."""
    card = view.current_card_name() if view.faction == "axis" else None
    countries: tuple[str, ...] = ()
    if card in ("axis 22a", "axis 22c") and view.status("France") == "active":
        countries = ("Belgium-Holland",)
    elif card in ("axis 22b", "axis 23a"):
        countries = ("Poland",)
    elif card == "axis 25" and strategy == Strategy.MEDITERRANEAN:
        countries = ("Greece",) if view.nation("Bulgaria").faction == "axis" else ("Yugoslavia", "Greece")
    return next((country for country in countries if _is_open_to_attack(view, country)), None)


def decide(view: TotalerKriegView, strategy: int) -> int:
    kind = view.decision_kind
    if kind != "choose card" and view.question != "case yellow":
        offered, victim = view.named_actions(), _victim(view, strategy)
        if kind == "war and peace" and victim and "declare war" in offered:
            return offered["declare war"]
        if kind == "choose target" and victim in offered:
            return offered[victim]
        if kind == "choose friend" and view.faction == "axis":
            courted = [name for name in COURTED if name in offered and view.status(name) == "neutral"]
            if courted or "done" in offered:
                return offered[(*courted, "done")[0]]
        if kind == "choose course" and view.current_card_name() in ("axis 22b", "axis 25") and "second" in offered:
            wanted = victim is not None and view.about.country in (None, victim)
            return offered["first" if wanted and "first" in offered else "second"]
    return politics.decide(view, {view.faction: CARDS[strategy]})
