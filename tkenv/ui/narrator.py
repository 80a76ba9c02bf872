"""A game's events as beats. It works from censored events too, and so cannot tell more than they do."""

import copy
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from tkenv.engine.events import HIDDEN, Combat, Event, EventType
from tkenv.engine.ruleset import Ruleset
from tkenv.engine.words import listed
from tkenv.ui.protocol import Json, shown_combat, unknown_piece

NEAR = 4  # hexes
_AFTERMATH = ("loss", "retreat", "advance", "displaced", "uncovered", "examined")
_MARCHES = ("move", "retreat", "advance")


@lru_cache(maxsize=1 << 14)
def locate(rules: Ruleset[Any], place: str) -> str:
    """A place as a person can find it: by its name, or by the nearest hex that has one."""
    names, grid = rules.names, rules.hexmap.grid
    if place not in names.hexes or names.hexes[place].name:
        return names.in_sentence(place)
    here = names.places.numbers[place]
    away, name = min(((grid.distance(here, hex_), name) for hex_, name in _towns(rules)), default=(NEAR + 1, ""))
    return f"{place} (near {name})" if away <= NEAR else place


@lru_cache(maxsize=32)
def _towns(rules: Ruleset[Any]) -> list[tuple[int, str]]:
    return [(hex_, spec.name) for hex_, spec in rules.hexmap.hexes.items() if spec.name]


class Lying(NamedTuple):
    name: str | None
    nation: str
    face: int


class KnownStacks:
    """Where the counters lie, as far as some events tell.

    The events of hidden counters, and of those that are `stacked`, give a "nation", a "from_level" and a "level".
    """

    def __init__(self, hexes: Container[str | None], stacked: Container[str]) -> None:
        self._hexes, self._stacked = hexes, stacked
        self.stacks: dict[str, list[Lying]] = defaultdict(list)
        self.loose: dict[str, tuple[str, int]] = {}  # the place and face of each named counter that is in no stack

    def apply(self, event: Event) -> None:
        name, details, place = None if event.unit == HIDDEN else event.unit, event.details, event.place or ""
        stacked, face = name is None or name in self._stacked, int(details["face"])
        if stacked and event.origin in self._hexes:
            self.stacks[event.origin or ""].pop(int(details["from_level"]))
        self.loose.pop(name or "", None)
        if stacked and place in self._hexes:
            self.stacks[place].insert(int(details["level"]), Lying(name, str(details["nation"]), face))
        elif name:
            self.loose[name] = place, face

    def pieces(self, places: Sequence[str]) -> Json:
        found = {name: {"hex": place, "face": face} for name, (place, face) in self.loose.items() if place in places}
        for place in places:
            for level, each in enumerate(self.stacks.get(place, ())):
                found[each.name or unknown_piece(each.nation, place, level)] = {
                    "hex": place,
                    "face": each.face,
                    "level": level,
                }
        return found


class Narrator:
    """Tells each event in the sentence that its game declares. Feed it each event once, in order."""

    def __init__(self, rules: Ruleset[Any], stacked: Container[str] = (), boxes: Iterable[str] = ()) -> None:
        """`boxes` are the places besides hexes that are drawn on the map."""
        self.rules, self.names, self._types = rules, rules.names, rules.definition.events.types
        self._boxes = tuple(boxes)
        self.opening: Json = {}  # the Position before the first beat
        self.beats: list[Json] = []
        self.known = KnownStacks(rules.names.hexes, stacked)
        self.turn = self.phasing = ""  # empty during the set-up
        self.untold_phase: str | None = None  # its heading, which waits until something happens in it
        self.attackers: list[str] = []  # of the combat that is about to be told
        self._deed: tuple[str | None, ...] = ()  # the kind, origin and place of the last beat's event
        self._doer: str | None = None
        self._in_battle = False

    def fork(self) -> "Narrator":
        """A copy that can be fed apart from this one."""
        shared = (self.rules, self.names, self._types, self.opening, self.names.hexes)
        return copy.deepcopy(self, {id(each): each for each in shared} | {id(self.beats): list(self.beats)})

    def feed(self, events: Sequence[Event]) -> None:
        for event in events:
            if event.kind == "segment":
                self.open_segment(event)
            elif event.kind == "attacker":
                self.attackers.append(str(event.details["unit"]))
            else:
                self.narrate(event)

    def turn_heading(self, event: Event) -> str | None:
        """If the segment that is about to be fed opens a turn. By default, a faction's turn is all in one piece."""
        turn, faction = str(event.details["turn"]), str(event.details["faction"])
        return f"{turn}: {faction.title()} turn" if (turn, faction) != (self.turn, self.phasing) else None

    def open_segment(self, event: Event) -> None:
        heading = self.turn_heading(event)
        self.turn, self.phasing = str(event.details["turn"]), str(event.details["faction"])
        if heading:
            self.untold_phase = None
            self.tell("turn", heading)
        self.untold_phase = str(event.details["segment"]).capitalize()

    def tell(
        self,
        kind: str,
        text: str,
        hex_: str | None = None,
        changes: Sequence[Json] = (),
        faction: str | None = None,
        combat: Combat | None = None,
        event: Event | None = None,
    ) -> None:
        """With a counter's `event`, the beat may join the line before it: that of its stack, or of its battle."""
        if self.untold_phase:
            phase, self.untold_phase = self.untold_phase, None
            self.tell("phase", phase)
        beat = {"kind": kind, "faction": faction or self.phasing, "text": text, "hex": hex_, "changes": list(changes)}
        deed = (event.kind, event.origin, event.place) if event else ()
        self._in_battle = kind == "combat" or (self._in_battle and bool(event and event.kind in _AFTERMATH))
        joins = self._briefly(event, text) if self._in_battle and event else None
        if event and event.kind in _MARCHES and deed[::2] == self._deed[::2] and (joins or deed == self._deed):
            joins = f"So does {'another unit' if event.unit == HIDDEN else event.unit}."
        self._deed, self._doer = deed, event.unit if event else None
        self.beats.append(beat | {"combat": combat and shown_combat(combat), "joins": joins})

    def _briefly(self, event: Event, text: str) -> str:
        """A battle's line has said where it is."""
        origin, place = (locate(self.rules, each or "") for each in (event.origin, event.place))
        if (event.kind, event.unit) == ("retreat", self._doer) and self._deed[0] == "retreat" and event.unit != HIDDEN:
            return f"Then to {place}."
        return text.replace(f" from {origin}", "").replace(f" in {origin}", "")

    def name_attackers(self) -> str:
        """ " with A and B", once. Logs that are older than this event name none."""
        attackers, self.attackers = self.attackers, []
        return f" with {listed(attackers)}" if attackers else ""

    def narrate(self, event: Event) -> None:
        hex_ = event.place if self.is_drawn(event.place) else None
        if "text" in event.details:
            self.tell("news", str(event.details["text"]))
        elif event.unit is not None:
            self._tell_counter(event, self._types[event.kind])
        elif event.kind != "record" and (text := self._sentence(event, declared := self._types[event.kind])):
            left = [{"piece": f"{declared.marker}@{hex_}", "hex": hex_, "face": 0}] if declared.marker else []
            combat = declared.combat(event) if declared.combat else None
            text = text.replace(" at ", f"{self.name_attackers()} at ", 1) if event.kind == "combat" else text
            self.tell("combat" if combat else "news", text, hex_, left, combat=combat)

    def _sentence(self, event: Event, declared: EventType) -> str:
        sentence = declared.sentence if isinstance(declared.sentence, str) else declared.sentence(event)
        unit = f"A unit of {event.details['nation']}" if event.unit == HIDDEN else event.unit
        places = {part: locate(self.rules, getattr(event, part) or "") for part in ("origin", "place")}
        text = sentence.format_map({"unit": unit, **places, **event.details})
        return text[:1].upper() + text[1:] if event.unit is None else text

    def is_drawn(self, place: str | None) -> bool:
        return place in self.names.hexes or place in self._boxes

    def _tell_counter(self, event: Event, declared: EventType) -> None:
        places = [place for place in (event.place, event.origin) if place and self.is_drawn(place)]
        before = self.known.pieces(places)
        self.known.apply(event)
        after = self.known.pieces(places)
        if not self.turn:
            self.opening = {name: at for name, at in self.opening.items() if name not in before} | after
            return
        changes = [{"piece": name, "hex": None, "face": 0} for name in before if name not in after]
        changes += [{"piece": name, **at} for name, at in after.items() if before.get(name) != at]
        if changes or declared.beat != "quiet":
            kind = "loss" if declared.beat == "loss" else "move" if len(set(places)) == 2 else "other"
            faction = str(event.details.get("faction", self.phasing))
            self.tell(kind, self._sentence(event, declared), next(iter(places), None), changes, faction, event=event)
