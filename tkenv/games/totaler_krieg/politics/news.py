"""The game's events: what the kernels note, and the news that the political steps tell."""

from typing import Any

from tkenv.engine.events import Event, Events, Noted
from tkenv.engine.words import word
from tkenv.jit.records import NONE

from ..pack.names import Names
from ..rules.numbering import ASIDE, NOWHERE, POOL
from ..rules.state import State
from ..rules.terms import FACTION_NAMES, Cause, Leaning, MarkerKind, Posture, PostureBox, Segment, War

FACTION_TITLES = ("the Axis", "the West", "the Soviet faction")
BOX_TITLES = ("the United States", "Britain", "France", "the Western minors", "Russia", "the Soviet minors")

EVENTS = {
    "15.1": "Allies Support Resistance", "15.2": "Border War", "15.3": "Ceded Land", "15.4": "Civil War Defeat",
    "15.5": "Civil War Victory", "15.6": "Country Joins Axis", "15.7": "Country Resists", "15.8": "Coup Attempt",
    "15.9": "Coup d'Etat", "15.10": "Declare War", "15.11": "Delay Reduction", "15.12": "Diplomatic Settlement",
    "15.13": "Diplomatic Success", "15.14": "Failure", "15.15": "Free Passage", "15.16": "Further Concessions",
    "15.17": "Gradual Decline", "15.18": "Hitler Supports Nationalists", "15.19": "Influence",
    "15.20": "Mandated Offensive", "15.21": "Military Aid", "15.22": "Military Defeat", "15.23": "Military Takeover",
    "15.24": "Military Victory", "15.25": "Minor Country Created", "15.26": "Minor Country Politics",
    "15.27": "Neutrality", "15.28": "Neutrals Pressured", "15.29": "No Pasaran", "15.30": "Pacific Commitment",
    "15.31": "Political Option", "15.32": "Production Success", "15.33": "Project Success",
    "15.34": "Provincial Independence", "15.35": "Republican Infighting", "15.36": "Special Weapons Success",
    "15.37": "Successful Challenge", "15.38": "Successful Improvements", "15.39": "The Bell Tolls for Thee",
    "15.40": "Volkssturm",
    "16.1.1": "Allied Minor Country Conquest", "16.1.2": "Axis Minor Country Occupation", "16.2.1": "Case Yellow",
    "16.2.2": "Ostland Accord", "16.3.1": "Western Reactivation", "16.3.2": "Western Liberation",
    "16.3.3": "Their Finest Hour", "16.3.4": "Paris Threatened", "16.3.5": "Reduced US Impact",
    "16.3.6": "France Rises", "16.3.7": "Lend-Lease to France", "16.4.1": "French Liberation",
    "16.4.2": "Operation Avalanche", "16.5.1": "Soviet Reactivation", "16.5.2": "Soviet Liberation",
    "16.5.3": "Russian Emergency Mobilization", "16.5.4": "Border Defense Check", "16.5.5": "Russia Rises",
    "16.5.6": "Lend-Lease to Russia", "16.7": "Internment",
}  # fmt: skip
EVENT_RULES = tuple(EVENTS)


def _read(rules: Any, field: str, value: int) -> tuple[str | int, str | int]:
    """A field as the event's details hold it, and as its sentence says it. `rival` is a faction, and `land` an area."""
    names: Names = rules.names
    if field in ("faction", "rival"):
        return FACTION_NAMES[value], FACTION_TITLES[value]
    if field == "event":
        return EVENT_RULES[value], f"{EVENTS[EVENT_RULES[value]]} ({EVENT_RULES[value]})"
    if field == "place":
        return names.places[value], names.describe_place(value)
    if field == "card":
        return names.cards[value], names.describe_card(value)
    if field == "box":
        return word(PostureBox(value)), BOX_TITLES[value]
    if members := {"posture": Posture, "leaning": Leaning, "war": War, "segment": Segment}.get(field):
        name = word(members(value))
        return name, name.title()
    lists = {"country": names.areas, "land": names.areas, "unit": names.counters, "turn": names.turns}
    if listed := names.tables_to_roll if field == "table" else lists.get(field):
        return ("nobody",) * 2 if value == NONE else (listed[value],) * 2
    return value, value


def _moved(rules: Any, entry: Noted) -> Event:
    """`steps` is the change in the steps that the counter has in play."""
    (cause, unit, origin, place, face, was), names, faces = entry, rules.names, rules.board.prints[entry.unit].faces
    steps = faces[face].steps * (place < POOL) - faces[was].steps * (origin < POOL)
    details = {"face": face, "steps": steps}
    return Event(word(Cause(cause)), names.counters[unit], names.places[origin], names.places[place], details)


def _marker(rules: Any, entry: Noted) -> Event:
    start, end = (None if hex_ == NOWHERE else rules.names.places[hex_] for hex_ in (entry.origin, entry.place))
    details = {"marker": word(MarkerKind(entry.value)), "faction": FACTION_NAMES[entry.detail]}
    return Event("marker", None, start, end, details)


def _combat(rules: Any, entry: Noted) -> Event:
    table, die, column = rules.pack.charts.combat, entry.value, entry.detail
    details = {"column": table.columns[column], "die": die, "result": table.rows[die - 1][column]}
    return Event("combat", place=rules.names.places[entry.place], details=details)


def _fall(rules: Any, entry: Noted) -> Event:
    details = {"country": rules.names.areas[entry.value], "rule": "16.2.1" if entry.detail else "16.1.1"}
    return Event("country falls", details=details)


def set_up_events(rules: Any, state: State) -> list[Event]:
    counters, markers = enumerate(state.counters[: rules.board.num_counters]), state.markers[: state.num_markers]
    return [
        *(_moved(rules, Noted(Cause.SET_UP, unit, ASIDE, each.place, each.face, 0)) for unit, each in counters),
        *(_marker(rules, Noted(Cause.MARKER, NONE, NOWHERE, each.hex, each.kind, each.faction)) for each in markers),
    ]


LOG = Events(Cause, _moved, _read)  # `ui.sentences` has their words, which depend on more than the event
for _cause in list(Cause)[: Cause.SEGMENT]:
    LOG.counter(_cause)
LOG.add(Cause.SEGMENT, unit="turn", detail="faction", value="segment")
LOG.add(Cause.MARKER, decode=_marker)
LOG.add(Cause.COMBAT, decode=_combat)
LOG.add(Cause.COUNTRY_FALLS, decode=_fall)
LOG.add(Cause.ATTACKER, unit="unit")
news = LOG.news
OCCURS = news("event", "{event}, for {faction}.")
OCCURS_IN = news("event", "{event} in {country}, for {faction}.")
