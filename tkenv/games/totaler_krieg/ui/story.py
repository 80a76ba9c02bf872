"""A game's events as beats: plain sentences, with the changes on the map that go with them."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tkenv.engine.ruleset import Event
from tkenv.games.totaler_krieg.pack.names import ZONE_BOXES
from tkenv.games.totaler_krieg.rules.odds import result_in
from tkenv.games.totaler_krieg.rules.terms import FACTION_NAMES, Result, Weather
from tkenv.games.totaler_krieg.ui import sentences
from tkenv.games.totaler_krieg.ui.layout import UNDRAWN, seat_of
from tkenv.ui.presenter import Json, Narrator

if TYPE_CHECKING:
    from tkenv.games.totaler_krieg.ruleset import TotalerKrieg

_SIDES = {"axis": "the Axis", "western": "the West", "soviet": "the Soviet Union"}
_PHASES = {"option card": "Reinforcements", "support": "Support", "markers": "Marker removal"}
_LOSSES = ("loss", "overrun", "overstacking", "elimination", "internment", "stranded")


def marker_name(kind: str, faction: str, hex_: str) -> str:
    """The piece that shows a Blitz or Failure marker."""
    return f"{kind} {faction}@{hex_}"


def result_after_weather(result: str, bad_weather: bool) -> str:
    """Bad weather turns "Dr2 0/1" into "Dr1 0/1" (11.2)."""
    retreat, losses = result.split()
    after = result_in(int(Weather.MUD if bad_weather else Weather.CLEAR), int(Result[retreat.upper()]))
    return f"{Result(after).name.title()} {losses}"


def result_meaning(result: str) -> str:
    """A line of the combat table, such as "Dr2 0/1", in words (4.2.4)."""
    retreat, losses = result.split()
    if retreat == "Ad":
        first = "Attacker retreats or loses a step"
    elif retreat == "Ex":
        first = "Attacker retreats, or loses a step so that the defender must do one or the other"
    else:
        first = f"Defender retreats {_count(int(retreat[2]), 'hex', 'hexes')}"
    tolls = [
        f"{side} loses {_count(int(steps), 'step', 'steps')}"
        for side, steps in zip(("attacker", "defender"), losses.split("/"), strict=True)
        if steps != "0"
    ]
    if tolls and retreat in ("Ad", "Ex"):
        tolls[0] = f"then {tolls[0]}"
    return "; ".join([first, *tolls]) + "."


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"


def _listing(things: list[str]) -> str:
    return ", ".join(f"{count} x {thing}" if count > 1 else thing for thing, count in Counter(things).items())


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


class Story(Narrator):
    def __init__(self, rules: "TotalerKrieg") -> None:
        self.opening = {}
        self.beats = []
        self._rules, self._names = rules, rules.names
        self._numbers = {name: unit for unit, name in enumerate(rules.names.counters)}
        areas = zip(rules.names.areas, rules.opening(0).areas, strict=False)
        self._factions = {name: FACTION_NAMES[area.faction] for name, area in areas if area.faction >= 0}
        self._returned: list[str] = []  # from the Turn Track; told in one line, when the next turn opens
        self._phases = _PHASES | ({"option card": "Option card"} if rules.board.political else {})
        self._turn = self._phasing = self._segment = ""  # empty during the set-up
        self._untold_segment: str | None = None
        self._remnant: Event | None = None  # told with the next event, which removes the unit that it is left of

    def feed(self, events: Sequence[Event]) -> None:
        for event in events:
            if event.kind == "segment":
                self._open_segment(event)
            elif event.kind == "record":
                self._note_alignment(event)
            elif "text" in event.details:
                self._tell_news(event)
            elif not self._turn:
                change = _change(event)
                if change["hex"] is not None:
                    self.opening[change["piece"]] = {"hex": change["hex"], "face": change["face"]}
            elif event.kind == "marker":
                self._tell_marker(event)
            elif event.kind == "combat":
                self._tell_combat(event)
            elif event.kind == "country falls":
                country, rule = event.details["country"], event.details["rule"]
                self._tell("news", self._phasing, f"{country} is conquered ({rule}).")
            else:
                self._tell_counter(event)

    def _tell(
        self,
        kind: str,
        faction: str,
        text: str,
        hex_: str | None = None,
        events: Sequence[Event] = (),
        combat: Json | None = None,
    ) -> None:
        if self._untold_segment and kind != "turn":
            segment, self._untold_segment = self._untold_segment, None
            self._tell("phase", self._phasing, self._phases.get(segment, segment.capitalize()))
        changes = [_change(event) for event in events]
        self.beats.append(
            {"kind": kind, "faction": faction, "text": text, "hex": hex_, "changes": changes, "combat": combat}
        )

    def _open_segment(self, event: Event) -> None:
        turn, faction = str(event.details["turn"]), str(event.details["faction"])
        if (turn, faction) != (self._turn, self._phasing):
            self._turn, self._phasing, self._untold_segment = turn, faction, None
            self._tell("turn", faction, f"{turn}: {faction.title()} turn")
            if self._returned:
                self._tell("other", faction, f"Back in the Force Pools: {_listing(self._returned)}.")
                self._returned = []
        self._segment = self._untold_segment = str(event.details["segment"])

    def _enter_end_of_turn(self) -> None:
        """The log has no event for that phase, but the Turn Track is busy only then."""
        if self._segment == "conditional events" and self._phasing == self._rules.info.factions[-1]:
            self._segment = self._untold_segment = "end of turn"

    def _note_alignment(self, event: Event) -> None:
        table, _, rest = str(event.details["field"]).partition("/")
        if table == "areas" and rest.endswith("/faction"):
            self._factions[rest.removesuffix("/faction")] = str(event.details["value"])

    def _tell_news(self, event: Event) -> None:
        details, names = event.details, self._names
        area = names.area_numbers.get(str(details.get("land", details.get("country"))))
        place = details.get("place") or (area and seat_of(self._rules, area))
        hex_ = str(place) if place in names.hexes else None
        self._tell("news", str(details.get("faction", self._phasing)), str(details["text"]), hex_)

    def _place(self, place: str | None) -> str:
        spec = self._names.hexes.get(place or "")
        if place and (place == "strategic warfare" or place.endswith(ZONE_BOXES)):
            return f"the {place.title()} Box"
        return (spec and spec.name) or place or ""

    def _tell_marker(self, event: Event) -> None:
        faction, kind = str(event.details["faction"]), str(event.details["marker"]).title()
        if event.place:
            text = f"A {kind} marker is placed in {self._place(event.place)}."
        else:
            text = f"The {kind} marker in {self._place(event.origin)} is removed."
        self._tell("other", faction, text, event.place or event.origin, [event])

    def _tell_combat(self, event: Event) -> None:
        board, names = self._rules.board, self._names
        area = board.hexes[names.hex(str(event.place))].weather_area
        weather = Weather(board.turns[names.turn(self._turn)].weather[area])
        die, column, rolled = event.details["die"], event.details["column"], str(event.details["result"])
        result = result_after_weather(rolled, weather != Weather.CLEAR)
        outcome = result if result == rolled else f"{rolled}, cut to {result} by {weather.name.lower()}"
        text = f"{_SIDES[self._phasing]} attacks {self._place(event.place)} at {column} and rolls {die}: {outcome}."
        combat = {"die": die, "column": column, "result": result, "meaning": result_meaning(result)}
        self._tell("combat", self._phasing, _sentence(text), event.place, combat=combat)

    def _tell_counter(self, event: Event) -> None:
        origin, place = _on_map(event.origin), _on_map(event.place)
        unit = self._numbers[str(event.unit)]
        if event.kind in ("delay", "arrival") and "turn track" in (event.origin, event.place):
            self._enter_end_of_turn()
        if event.kind in _LOSSES and place and not origin and not self._remnant:
            self._remnant = event
            return
        events = [event]
        if self._remnant:
            template = "{unit} loses a step in {at}, and only {remnant} is left of it."
            events.append(self._remnant)
            self._remnant = None
        elif origin and place == origin:
            told = event.kind in sentences.STAYS and event.kind not in ("move", "beachhead", "convoy")
            template = sentences.STAYS[event.kind] if told else sentences.FLIPS
        elif origin and place:
            template = sentences.STAYS.get(event.kind, sentences.STAYS["move"])
        elif place:
            template = sentences.ENTERS.get(event.kind, sentences.ENTERS["logistics"])
        elif origin:
            template = sentences.LEAVES.get(event.kind, "{unit} is removed from {at}.")
        elif event.kind in sentences.UNSEEN:
            template, events = sentences.UNSEEN[event.kind], []
        elif event.kind == "politics" and event.place in sentences.BOXES and self._names.models[unit].marker:
            template, events = sentences.BOXES[event.place], []
        else:
            if (event.origin, event.place) == ("turn track", "pool") and self._rules.board.political:
                self._returned.append(f"{self._names.models[unit].label} ({self._names.models[unit].nation})")
            return
        text = template.format(
            unit=event.unit,
            at=self._place(origin),
            to=self._place(place),
            steps=_count(self._names.models[unit].faces[int(event.details["face"])].steps, "step", "steps"),
            remnant=events[-1].unit if events else "",
        )
        kind = "loss" if event.kind in _LOSSES else "move" if origin and place and origin != place else "other"
        faction = self._factions.get(self._names.models[unit].nation) or self._phasing
        self._tell(kind, faction, text, place or origin, events)


def _on_map(place: str | None) -> str | None:
    return None if place in UNDRAWN else place


def _change(event: Event) -> Json:
    if event.kind == "marker":
        name = marker_name(
            str(event.details["marker"]), str(event.details["faction"]), str(event.place or event.origin)
        )
        return {"piece": name, "hex": event.place, "face": 0}
    return {"piece": event.unit, "hex": _on_map(event.place), "face": event.details["face"]}
