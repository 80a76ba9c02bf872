"""The tab of the countries, the policies, the Turn Track and the Diplomacy Cup."""

from collections import defaultdict

from tkenv.engine.words import listed, word
from tkenv.jit.records import NONE
from tkenv.ui import Json
from tkenv.ui.protocol import entry

from ..rules.events import title
from ..rules.lands import COUNTRIES
from ..rules.numbering import TRACK
from ..rules.state import PERFORMED
from ..rules.terms import Chit, Occasion, Timer
from ..view.questions import SurrenderView
from ..view.units import Country, turn_name
from .words import counted

_CHITS = {Chit.PRO_AXIS: "Pro-Axis", Chit.PRO_WESTERN: "Pro-Western", Chit.PRO_SOVIET: "Pro-Soviet"}


def is_replayed(view: SurrenderView) -> bool:
    """The log does not record production, the cup or the counters' dates, so a replay leaves them out."""
    return view._state.phase == NONE


def summary(view: SurrenderView, country: Country) -> str:
    if country.status == "conquered":
        return f"conquered by the {(country.conqueror or 'enemy').title()} faction"
    if country.status != "active":
        stance = f"Pro-{country.leaning.title()}" if country.leaning else "Strict Neutrality" * country.strictly_neutral
        return f"neutral, {stance}" if stance else "neutral"
    will = "collapsed" if country.will is None else f"National Will {country.will}"
    if country.income is None:
        return f"{will}; unlimited production"
    purse = f"{country.income}" if is_replayed(view) else f"{country.production} of {country.income}"
    return f"{will}; production {purse}; {counted(country.factories, 'factory')}"


def _countries(view: SurrenderView, countries: list[Country]) -> tuple[list[Json], list[Json]]:
    """Those at war, by faction, and the rest."""
    rules, groups = view._rules, defaultdict(list)
    for country in countries:
        capital = rules.names.places[rules.board.nations[COUNTRIES.index(country.name)].capital]
        line = entry(country.name, summary(view, country), capital if capital in rules.names.hexes else None)
        groups[country.faction if country.status == "active" else country.status].append(line)
    found = [{"heading": name.title(), "faction": name, "lines": groups[name]} for name in view.factions]
    others = ("conquered", "neutral") if rules.board.politics else ("conquered",)
    return found, [{"heading": name.title(), "lines": groups[name]} for name in others if groups[name]]


def _calendar(view: SurrenderView) -> list[tuple[str, str]]:
    due, state = defaultdict(list), view._state
    for timer in (timer for timer in Timer if state.tracks[timer].due):
        due[state.tracks[timer].due].append(title(word(timer)))
    for name, counter in zip(view._rules.names.counters, state.counters, strict=False):
        if counter.place == TRACK and not is_replayed(view):
            due[counter.due].append(name)
    return [(turn_name(turn), listed(due[turn])) for turn in sorted(due) if turn <= view._rules.board.last_turn]


def _politics(view: SurrenderView) -> list[Json]:
    state, board = view._state, view._rules.board
    policies = [(name, "in effect") for name in view.policies] + [
        ("Russian Winter", "until March")
    ] * state.world.winter
    dates = [entry(f"{turn}:", things) for turn, things in _calendar(view)]
    found: list[Json] = [{"heading": "Policies", "facts": policies or [("None", "")]}]
    if board.politics and not is_replayed(view):
        counts = {_CHITS.get(chit, title(word(chit))): (state.cup.counts[chit], state.box[chit]) for chit in Chit}
        chits = [(name, f"{cup} in the cup, {out} out") for name, (cup, out) in counts.items() if cup or out]
        events = [
            (title(word(each)), "has occurred" if state.occasions[each] == PERFORMED else "not yet")
            for each in Occasion
        ]
        found += [{"heading": "Diplomacy Cup", "facts": chits}, {"heading": "Conditional Events", "facts": events}]
    extras = [(title(word(timer)), f"+{state.tracks[timer].level}") for timer in Timer if state.tracks[timer].level]
    losses = [
        (f"{name}, in Strategic Warfare", f"-{each.lost}")
        for name, each in zip(COUNTRIES, state.countries, strict=True)
        if each.lost
    ]
    found += [{"heading": "Factories gained and lost", "facts": extras + losses}] * bool(extras or losses)
    return [*found, {"heading": "Turn Track", "lines": dates or [entry("Nothing is due.", "")]}]


def panels(view: SurrenderView, countries: list[Country]) -> list[Json]:
    warring, others = _countries(view, countries)
    return [{"id": "politics", "label": "Politics", "sections": [*warring, *_politics(view), *others]}]
