"""What happened in a game. One declaration gives an event's fields, its sentence and who may see it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import partial
from string import Formatter
from typing import Any, NamedTuple, NoReturn

import numpy as np

from tkenv.engine.log import Entry
from tkenv.engine.words import word
from tkenv.jit.records import NONE, dtype_of

NEWS, RECORD = 1000, 1001  # the kinds of entry that tasks and the ledger write
MAX_FIELDS = 4  # of news
HIDDEN = "hidden unit"  # in place of the name of a counter that may not be examined
_TABLES = {"country": "area", "unit": "counter"}


class Details(dict[str, str | int]):
    """A dictionary that cannot be changed, because a game shares its events with its clones."""

    def _refuse(self, *arguments: object, **named: object) -> NoReturn:
        raise TypeError("an event's details cannot be changed; dict(event.details) is a copy that can")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Details, (dict(self),)


@dataclass(frozen=True)
class Event:
    """Something that happened. When a counter changes its place or face, `kind` is the reason."""

    kind: str
    unit: str | None = None
    origin: str | None = None
    place: str | None = None
    details: Mapping[str, str | int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "details", Details(self.details))


class Noted(NamedTuple):
    """What a kernel gave to `note`."""

    kind: int
    unit: int
    origin: int
    place: int
    value: int
    detail: int


class Roll(NamedTuple):
    die: int
    sides: int = 6
    label: str = ""  # whose it is
    modifiers: Sequence[tuple[str, int]] = ()  # each with its reason


class Combat(NamedTuple):
    """How a page shows an event in which dice settle something."""

    rolls: Sequence[Roll]
    result: str
    meaning: str
    column: str = ""


Sentence = str | Callable[[Event], str]  # its blanks are the event's details, {unit}, {origin} and {place}


class EventType(NamedTuple):
    decode: Callable[[Any, Noted], Event]  # given the ruleset
    sentence: Sentence  # an empty one is not told
    beat: str = ""  # its kind on the page, if not the usual one
    secret: bool = False  # only the faction in its details may know of it
    combat: Callable[[Event], Combat] | None = None
    marker: str = ""  # a piece that it leaves in its place
    replay: Callable[[Any, Any, Event], None] | None = None  # writes what it says into the ruleset's position


class News(NamedTuple):
    number: int
    kind: str
    sentence: str
    fields: tuple[str, ...]


def read_field(rules: Any, name: str, value: int) -> tuple[str | int, str | int]:
    """A field as an event's details hold it, and as news says it. One that is called after a table of names, such as
    "faction", "country" or "turn", holds a name. Any other is a plain number.
    """
    table = rules.name_tables.get(_TABLES.get(name, name))
    return (value, value) if table is None else (table.get(value, ""),) * 2


def _moved(rules: Any, entry: Noted) -> Event:
    names, kind = rules.names, word(rules.definition.events.kinds(entry.kind))
    places = names.places[entry.origin], names.places[entry.place]
    return Event(kind, names.counters[entry.unit], *places, {"face": entry.value})


def _attack(events: Sequence[Event]) -> tuple[list[str], str | None]:
    return [str(event.details["unit"]) for event in events if event.kind == "attacker"], None


class Events:
    """`kinds` is the game's enum of what kernels `note`. It has a member SET_UP, which puts the counters in place.

    `moved` decodes a change to a counter; by default the entry is `(cause, unit, origin, place, face, 0)`.
    `attack` finds the attackers in the events that lead up to a "combat", and their faction if it is not phasing.
    """

    def __init__(
        self,
        kinds: type[IntEnum],
        moved: Callable[[Any, Noted], Event] = _moved,
        read: Callable[[Any, str, int], tuple[str | int, str | int]] = read_field,
        attack: Callable[[Sequence[Event]], tuple[list[str], str | None]] = _attack,
    ) -> None:
        self.kinds, self.moved, self._read, self._attack = kinds, moved, read, attack
        self.types: dict[str, EventType] = {}
        self._news: list[News] = []
        self.counter(kinds["SET_UP"])

    def counter(self, kind: IntEnum, sentence: Sentence = "", beat: str = "") -> None:
        """A reason for which a counter changes its place or face."""
        self.types[word(kind)] = EventType(self.moved, sentence, beat)

    def add(
        self,
        kind: IntEnum,
        sentence: Sentence = "",
        *,
        decode: Callable[[Any, Noted], Event] | None = None,
        secret: bool = False,
        combat: Callable[[Event], Combat] | None = None,
        marker: str = "",
        replay: Callable[[Any, Any, Event], None] | None = None,
        **fields: str,
    ) -> None:
        """Any other event. `fields` name the entry's numbers, as in `origin="country", value="die"`.

        The kind SEGMENT, with the fields "turn", "faction" and "segment", opens a part of a turn.
        """
        decode = decode or partial(self._by_fields, word(kind), fields)
        self.types[word(kind)] = EventType(decode, sentence, "", secret, combat, marker, replay)

    def _by_fields(self, kind: str, fields: Mapping[str, str], rules: Any, entry: Noted) -> Event:
        details = {name: self._read(rules, name, getattr(entry, slot))[0] for slot, name in fields.items()}
        unplaced = "place" in fields or entry.place in (NONE, rules.definition.steps.nowhere)
        return Event(kind, place=None if unplaced else rules.names.places[entry.place], details=details)

    def news(self, kind: str, sentence: str) -> News:
        """What a task may `tell`. The sentence's blanks are its fields. Declare it at the top level of a module."""
        fields = tuple(dict.fromkeys(field for _, field, _, _ in Formatter().parse(sentence) if field))
        if len(fields) > MAX_FIELDS:
            raise ValueError(f"{sentence!r} has more than {MAX_FIELDS} fields")
        self._news.append(News(len(self._news), kind, sentence, fields))
        return self._news[-1]

    def _told(self, rules: Any, entry: Noted) -> Event:
        news = self._news[entry.unit]
        read = {name: self._read(rules, name, value) for name, value in zip(news.fields, entry[2:], strict=False)}
        text = news.sentence.format_map({name: said for name, (_, said) in read.items()})
        details = {name: stored for name, (stored, _) in read.items()}
        return Event(news.kind, details={**details, "text": text[0].upper() + text[1:]})

    def close(self) -> None:
        for kind in (kind for kind in self.kinds if word(kind) not in self.types):
            raise ValueError(f"the event {kind.name} is not declared: add EVENTS.add or EVENTS.counter")
        self._decoders = {kind.value: self.types[word(kind)].decode for kind in self.kinds}
        self._decoders |= {NEWS: self._told, RECORD: lambda rules, entry: rules.ledger.event(entry.unit, entry.value)}

    def unpack(self, rules: Any, packed: bytes) -> list[Event]:
        entries = map(Noted._make, np.frombuffer(packed, dtype_of(Entry)).tolist())
        return [self._decoders[entry.kind](rules, entry) for entry in entries]

    def name_attackers(self, events: list[Event], turn: str, phasing: str) -> None:
        """Complete each combat. `turn` and `phasing` are those at the first event."""
        since = 0
        for index, event in enumerate(events):
            if event.kind == "segment":
                turn, phasing, since = str(event.details["turn"]), str(event.details["faction"]), index
            elif event.kind == "combat":
                (attackers, faction), since = self._attack(events[since:index]), index
                more = {"attackers": "; ".join(attackers), "faction": faction or phasing, "turn": turn}
                events[index] = replace(event, details={**event.details, **more})

    def censor(self, events: Sequence[Event], faction: str) -> list[Event]:
        secret = {kind for kind, each in self.types.items() if each.secret}
        return [event for event in events if event.kind not in secret or event.details["faction"] == faction]
