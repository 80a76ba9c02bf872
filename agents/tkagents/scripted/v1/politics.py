"""The scripted bot's cards and diplomacy. These decisions are rare, so they are plain Python on the faction's view."""

from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

from tkagents.scripted.v1.plans import ALLIES_WANTED, SHUNNED, Outlook, Plans
from tkenv.games.totaler_krieg.view.battles import TotalerKriegView

DECISIONS = ("choose card", "war and peace", "choose target", "choose friend", "choose course")

FRIENDS = {
    "axis": (*ALLIES_WANTED, "Yugoslavia", "Sweden", "Ireland", "Persia"),  # Spain and Turkey open new fronts
    "western": ("France", "Italy", "Spain", "Turkey", "Sweden", "Poland", "Rumania", "Greece"),
    "soviet": ("Rumania", "Turkey", "Sweden", "Poland", "Finland", "Bulgaria", "Hungary"),
}
# When an enemy has to be made, one that is worth taking or can do least harm.
VICTIMS = {
    "axis": ("Belgium-Holland", "Baltic States", "Yugoslavia", "Greece", "Denmark-Norway", "Ireland", "Portugal"),
    "western": ("Ireland", "Iraq", "Persia", "Syria", "Portugal"),
    "soviet": ("Baltic States", "Persia", "Ireland", "Iraq"),
}
# Options, from the most welcome. Declining, "done", comes after these and before all the others.
WELCOME = (
    "activate", "remove stronghold", "influence", "wider involvement", "production", "civil war victory",
    "colonial step", "minor step", "partisans", "sabotage", "remove marker", "hasten", "civil war", "supply",
    "attack", "accept", "break down", "intern", "delay", "vichy fleet", "first",
)  # fmt: skip
UNWELCOME = ("minor country politics", "incident", "remove", "hq", "lose step", "end policy", "declare war")


# By ruleset, and by whether the weather will be fair: what each card's action brings, which no position changes.
_WORTH: WeakKeyDictionary[object, tuple[dict[int, float], dict[int, float]]] = WeakKeyDictionary()


def _first(wanted: Iterable[str], offered: dict[str, int]) -> int | None:
    for name in wanted:
        if name in offered:
            return offered[name]
    return None


def _worth(view: TotalerKriegView, fair: bool) -> dict[int, float]:
    batch = view.features()
    column = dict(zip(batch.feature_names, batch.features.T, strict=True))
    worth = column["card_steps"] + column["card_counters"] / 2 + column["card_blitz"] * (0.5 if fair else -0.1)
    worth += column["card_diplomacy"] / 8 - column["card_recyclable"] / 8
    return dict(zip(batch.actions.tolist(), worth.tolist(), strict=True))


def _card(view: TotalerKriegView, offered: dict[str, int], plans: Plans) -> int:
    """The first card of the plan that is allowed, or else the one that brings most."""
    now, deck = Outlook.of(view), f"{view.faction} "
    for number in plans[view.faction](now):
        if deck + number in offered:
            return offered[deck + number]
    ratings, shunned = _WORTH.setdefault(view._rules, ({}, {}))[now.fair], SHUNNED[view.faction]
    if not ratings.keys() >= set(offered.values()):
        ratings.update(_worth(view, now.fair))
    return offered[max(offered, key=lambda name: ratings[offered[name]] - 9 * (name.removeprefix(deck) in shunned))]


def _intended_victim(view: TotalerKriegView) -> str | None:
    """The Axis goes through the Low Countries when it falls on France."""
    imminent = view.current_card_name() == "axis 22a"
    return "Belgium-Holland" if imminent and view.status("Belgium-Holland") == "neutral" else None


def _course(view: TotalerKriegView, offered: dict[str, int]) -> int:
    sides: tuple[str, ...] = ()
    if view.question == "direct lend lease":
        sides = ("soviet",) if view.postures["russia"] == "war" else ("western",)
    elif view.question == "choose who fails":
        sides = ("soviet", "western") if view.faction == "axis" else ("axis",)
    harmless = [name for name in offered if name not in UNWELCOME]
    wanted = _first((*sides, *WELCOME, "done", *harmless, *UNWELCOME), offered)
    assert wanted is not None
    return wanted


def decide(view: TotalerKriegView, plans: Plans) -> int:
    kind, offered = view.decision_kind, view.named_actions()
    done = offered.get("done")
    if kind == "choose card":
        return _card(view, offered, plans)
    if kind == "war and peace":
        hostile = ("declare war",) * bool(view.faction == "axis" and _intended_victim(view))
        wanted: Sequence[str] = (*hostile, *("reduce truce",) * (view.faction != "axis"), "done")
    elif view.question == "case yellow":  # it works once, and is kept for France
        wanted = ("France", "done")
    elif view.question == "operation avalanche":
        wanted = ("Italy", "done")
    elif kind == "choose target":
        wanted = (*filter(None, [_intended_victim(view)]), "done", *VICTIMS[view.faction])
    elif kind == "choose friend":
        neutral = [name for name in FRIENDS[view.faction] if name in offered and view.status(name) == "neutral"]
        countries = [name for name, action in offered.items() if view.action(action).country]
        wanted = (*neutral, *FRIENDS[view.faction], *countries)
    else:
        return _course(view, offered)
    chosen = _first(wanted, offered)
    return chosen if chosen is not None else min(view.legal_actions()) if done is None else done
