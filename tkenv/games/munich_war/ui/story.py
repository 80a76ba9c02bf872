"""A game's events as beats. It works from censored events too, and so cannot tell more than they do."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tkenv.engine.ruleset import Event
from tkenv.games.munich_war.log import HIDDEN
from tkenv.games.munich_war.pack.names import Names
from tkenv.games.munich_war.ui.chart import TERROR, unknown_piece
from tkenv.games.munich_war.words import RESULTS, SIDES
from tkenv.ui.presenter import Json, Narrator

_CHANGES = {
    "move": "{unit} moves from {origin} to {place}.",
    "rail": "{unit} goes by rail from {origin} to {place}.",
    "flight": "{unit} is flown from {origin} to {place}.",
    "voyage": "{unit} sails to {place}.",
    "retreat": "{unit} retreats to {place}.",
    "advance": "{unit} advances to {place}.",
    "overstacking": "{unit} is eliminated in {origin} for overstacking (9.1).",
    "surrender": "{unit} lays down its arms.",
    "mobilization": "{unit} is mobilized.",
    "arrival": "{unit} arrives in {place}.",
    "refit": "{unit} is brought to full strength.",
    "mission": "{unit} is committed to {place}.",
    "return": "{unit} returns.",
    "uncovered": "{unit} is now on top in {place}.",
    "examined": "{unit} is seen in {place}.",
}
_EVENTS = {
    "weather": ("The weather holds.", "The weather turns."),
    "intervention": ("Nobody is left to intervene.", "The neutrals intervene (5.3)."),
    "crisis elsewhere": tuple(f"A crisis elsewhere gives {side} 2 Replacement Points." for side in SIDES.values()),
    "putsch": ("Success stifles a putsch.", "A putsch in Berlin: the Axis gets no Replacement Points in this turn."),
    "blitzkrieg": ("There is no blitzkrieg.", "Blitzkrieg: the Allies get no Replacement Points in this turn."),
}
_DOGFIGHTS = {
    "AE": "The interceptor is destroyed.",
    "AL": "The interceptor is reduced.",
    "DB": "The mission is aborted.",
    "DE": "The intercepted unit is destroyed.",
    "DL": "The intercepted unit is reduced.",
    "ML": "Both air units are reduced.",
}
_BOMBINGS = {
    "none": "No effect.",
    "defiance": "The air unit is reduced.",
    "flak": "Anti-aircraft guns or a fortification would reduce the air unit.",
    "terror": "The city is terrorized, or a unit reduced.",
}


class Lying(NamedTuple):
    name: str | None
    nation: str
    face: int


class KnownStacks:
    """Where the counters lie, as far as some events tell."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.stacks: dict[str, list[Lying]] = defaultdict(list)
        self.loose: dict[str, tuple[str, int]] = {}  # the place and face of each named counter that is in no stack

    def apply(self, event: Event) -> None:
        name, details, hexes = None if event.unit == HIDDEN else event.unit, event.details, self._names.hexes
        stacked = name is None or self._names.models[self._names.counter_numbers[name]].values.count("-") == 2
        counter = Lying(name, str(details["nation"]), int(details["face"]))
        if stacked and event.origin in hexes:
            self.stacks[event.origin or ""].pop(int(details["from_level"]))
        self.loose.pop(name or "", None)
        if stacked and event.place in hexes:
            self.stacks[event.place or ""].insert(int(details["level"]), counter)
        elif name:
            self.loose[name] = event.place or "", counter.face

    def pieces(self, places: Sequence[str | None]) -> Json:
        found = {name: {"hex": place, "face": face} for name, (place, face) in self.loose.items() if place in places}
        for place in filter(None, places):
            for level, each in enumerate(self.stacks.get(place, ())):
                found[each.name or unknown_piece(each.nation, place, level)] = {"hex": place, "face": each.face}
        return found


class Story(Narrator):
    def __init__(self, names: Names) -> None:
        self.opening, self.beats, self.tableau = {}, [], KnownStacks(names)
        self._names, self._turn, self._phasing = names, "", ""
        self._untold_segment: str | None = None

    def feed(self, events: Sequence[Event]) -> None:
        for event in events:
            if event.unit is not None:
                self._tell_counter(event)
            elif event.kind == "segment":
                self._open_segment(event)
            elif "result" in event.details:
                self._tell_roll(event)
            elif event.kind == "terrorized":
                change = {"piece": f"{TERROR}@{event.place}", "hex": event.place, "face": 0}
                self._tell("news", f"{self._place(event.place)} is terrorized (16.8.2).", event.place, [change])
            elif event.kind != "control":
                self._tell("news", _news(event), event.place)

    def _tell(
        self, kind: str, text: str, hex_: str | None = None, changes: Sequence[Json] = (), **more: object
    ) -> None:
        if self._untold_segment and kind != "turn":
            segment, self._untold_segment = self._untold_segment, None
            self._tell("phase", segment.capitalize())
        beat = {
            "kind": kind,
            "faction": self._phasing,
            "text": text,
            "hex": hex_,
            "changes": list(changes),
            "combat": None,
        }
        self.beats.append(beat | more)

    def _open_segment(self, event: Event) -> None:
        turn, faction = str(event.details["turn"]), str(event.details["faction"])
        if (turn, faction) != (self._turn, self._phasing):
            self._turn, self._phasing = turn, faction
            self._tell("turn", f"{turn}: {faction.title()} turn")
        self._untold_segment = str(event.details["segment"])

    def _place(self, place: str | None) -> str:
        spec = self._names.hexes.get(place or "")
        return (spec.name or place or "") if spec else "the east" if place == "off the east edge" else "its display"

    def _tell_roll(self, event: Event) -> None:
        die, column, result = (event.details[key] for key in ("die", "column", "result"))
        meanings = {"combat": RESULTS, "dogfight": _DOGFIGHTS, "bombing": _BOMBINGS}[event.kind]
        deed = {"dogfight": "Interception over", "bombing": "Terror bombing of"}.get(event.kind)
        deed = deed or f"{str(event.details['table']).title()} attack on"
        combat = {"die": die, "column": column, "result": result, "meaning": meanings[str(result)]}
        text = f"{deed} {self._place(event.place)} at {column}: a roll of {die} gives {result}."
        self._tell("combat", text, event.place, combat=combat)

    def _tell_counter(self, event: Event) -> None:
        places = [place for place in (event.place, event.origin) if place in self._names.hexes]
        before = self.tableau.pieces(places)
        self.tableau.apply(event)
        after = self.tableau.pieces(places)
        if not self._turn:
            self.opening = {name: at for name, at in self.opening.items() if name not in before} | after
            return
        changes = [{"piece": name, "hex": None, "face": 0} for name in before if name not in after]
        changes += [{"piece": name, **at} for name, at in after.items() if before.get(name) != at]
        if not changes and event.kind in ("return", "uncovered", "examined", "surrender"):
            return
        template = _CHANGES.get(event.kind)
        if event.kind == "loss":
            template = "{unit} is eliminated." if event.place == "eliminated" else "{unit} is reduced."
        elif template is None:
            template = "{unit} is taken up." if event.place == "aside" else "{unit} deploys in {place}."
        unit = f"A unit of {event.details['nation']}" if event.unit == HIDDEN else event.unit
        text = template.format(unit=unit, origin=self._place(event.origin), place=self._place(event.place))
        kind = "loss" if event.kind in ("loss", "overstacking") else "move" if len(set(places)) == 2 else "other"
        self._tell(kind, text, next(iter(places), None), changes, faction=event.details["faction"])


def _news(event: Event) -> str:
    details, country, die = event.details, event.details.get("country"), int(event.details.get("die", 0))
    if event.kind == "event":
        storms = " Storms set in (20)." * (details["event"] == "weather" and bool(details["effect"]))
        return f"Event roll {die}. {_EVENTS[str(details['event'])][int(details['effect'])]}{storms}"
    if event.kind == "belligerent":
        return f"{country}{' is invaded, and' * int(details['invaded'])} joins {SIDES[str(details['faction'])]}."
    if event.kind == "surrender roll":
        return f"{country} rolls {die} and {'surrenders' if details['surrenders'] else 'fights on'} (21)."
    if event.kind == "special forces":
        return f"Special forces roll {die} and {'succeed' if details['succeeds'] else 'fail'} (17.1)."
    alert = die == 6 and details["faction"] == "allied"
    effect = "its air units are caught on the ground" if die <= 3 else "it is on the alert" if alert else "no effect"
    return f"Surprise attack: {country} rolls {die}, and {effect} (23.2).".replace(", and no effect", ", to no effect")
