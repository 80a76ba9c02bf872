"""What the political steps write in the log."""

from dataclasses import dataclass
from string import Formatter

from tkenv.engine.ruleset import Event
from tkenv.games.totaler_krieg.pack.names import Names
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES, Leaning, Posture, PostureBox, War
from tkenv.jit.records import NONE

MAX_FIELDS = 4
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


@dataclass(frozen=True)
class News:
    """A kind of event, and its sentence. The sentence's fields say what the numbers given to `europe.tell` are:

    `{country}`, `{land}`, `{faction}`, `{rival}` (a faction too), `{place}`, `{unit}`, `{card}`, `{table}`, `{turn}`,
    `{posture}`, `{box}`, `{leaning}`, `{war}`, `{event}`, and `{number}`, `{die}` and `{modifier}` for plain numbers.
    """

    number: int
    kind: str
    sentence: str
    fields: tuple[str, ...]


BULLETINS: list[News] = []


def news(kind: str, sentence: str) -> News:
    """Declare a kind of news, at the top level of a module."""
    fields = tuple(dict.fromkeys(field for _, field, _, _ in Formatter().parse(sentence) if field))
    if len(fields) > MAX_FIELDS:
        raise ValueError(f"{sentence!r} has more than {MAX_FIELDS} fields")
    BULLETINS.append(News(len(BULLETINS), kind, sentence, fields))
    return BULLETINS[-1]


OCCURS = news("event", "{event}, for {faction}.")
OCCURS_IN = news("event", "{event} in {country}, for {faction}.")


def _read(names: Names, field: str, value: int) -> tuple[str | int, str | int]:
    """A field as the event's details hold it, and as its sentence says it."""
    if field in ("faction", "rival"):
        return FACTION_NAMES[value], FACTION_TITLES[value]
    if field == "event":
        return EVENT_RULES[value], f"{EVENTS[EVENT_RULES[value]]} ({EVENT_RULES[value]})"
    if field == "place":
        return names.places[value], names.describe_place(value)
    if field == "card":
        return names.cards[value], names.describe_card(value)
    if field == "box":
        return PostureBox(value).name.lower().replace("_", " "), BOX_TITLES[value]
    if members := {"posture": Posture, "leaning": Leaning, "war": War}.get(field):
        name = members(value).name.lower().replace("_", " ")
        return name, name.title()
    lists = {"country": names.areas, "land": names.areas, "unit": names.counters, "turn": names.turns}
    if listed := names.tables_to_roll if field == "table" else lists.get(field):
        return ("nobody",) * 2 if value == NONE else (listed[value],) * 2
    return value, value


def unpack_news(names: Names, number: int, values: tuple[int, ...]) -> Event:
    item = BULLETINS[number]
    read = {field: _read(names, field, value) for field, value in zip(item.fields, values, strict=False)}
    text = item.sentence.format_map({field: said for field, (_, said) in read.items()})
    details = {field: stored for field, (stored, _) in read.items()}
    return Event(item.kind, details={**details, "text": text[0].upper() + text[1:]})
