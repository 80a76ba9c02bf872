"""A game's events as beats: plain sentences, with the changes on the map that go with them."""

from collections import Counter

from tkenv.engine.events import Combat, Event, Roll
from tkenv.ui import Json
from tkenv.ui.narrator import Narrator, locate

from ..pack.names import ZONE_BOXES
from ..pack.ruleset import TotalerKrieg
from ..politics.explanations import gist_of
from ..politics.rolls import modified
from ..rules.odds import result_in
from ..rules.terms import FACTION_NAMES, Result, Weather
from . import sentences
from .layout import UNDRAWN, seat_of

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
    def __init__(self, rules: TotalerKrieg) -> None:
        super().__init__(rules)
        self._rules, self._names = rules, rules.names
        areas = zip(rules.names.areas, rules.opening(0).areas, strict=False)
        self._factions = {name: FACTION_NAMES[area.faction] for name, area in areas if area.faction >= 0}
        self._returned: list[str] = []  # from the Turn Track; told in one line, when the next turn opens
        self._phases = _PHASES | ({"option card": "Option card"} if rules.board.political else {})
        self._segment = ""
        self._cards: dict[str, str] = {}  # each faction's Current Card
        self._remnant: Event | None = None  # told with the next event, which removes the unit that it is left of

    def narrate(self, event: Event) -> None:
        if event.kind == "record":
            self._note_alignment(event)
        elif "text" in event.details:
            self._tell_news(event)
        elif not self.turn:
            change = _change(event)
            if change["hex"] is not None:
                self.opening[change["piece"]] = {"hex": change["hex"], "face": change["face"]}
        elif event.kind == "marker":
            self._tell_marker(event)
        elif event.kind == "combat":
            self._tell_combat(event)
        elif event.kind == "country falls":
            self.tell("news", f"{event.details['country']} is conquered ({event.details['rule']}).")
        else:
            self._tell_change(event)

    def open_segment(self, event: Event) -> None:
        before = self.turn, self.phasing
        super().open_segment(event)
        if self._returned and before != (self.turn, self.phasing):
            self.untold_phase = None
            self.tell("other", f"Back in the Force Pools: {_listing(self._returned)}.")
            self._returned = []
        self._enter(str(event.details["segment"]))

    def _enter(self, segment: str) -> None:
        self._segment, self.untold_phase = segment, self._phases.get(segment, segment.capitalize())

    def _enter_end_of_turn(self) -> None:
        """The log has no event for that phase, but the Turn Track is busy only then."""
        if self._segment == "conditional events" and self.phasing == self._rules.info.factions[-1]:
            self._enter("end of turn")

    def _note_alignment(self, event: Event) -> None:
        table, _, rest = str(event.details["field"]).partition("/")
        if table == "areas" and rest.endswith("/faction"):
            self._factions[rest.removesuffix("/faction")] = str(event.details["value"])

    def _tell_news(self, event: Event) -> None:
        details, names = event.details, self._names
        area = names.area_numbers.get(str(details.get("land", details.get("country"))))
        place = details.get("place") or (area and seat_of(self._rules, area))
        hex_ = str(place) if place in names.hexes else None
        text, faction = str(details["text"]), str(details.get("faction", ""))
        if rule := details.get("event"):
            text = f"{text.replace(f' ({rule})', '').removesuffix('.')}: {gist_of(str(rule))} ({rule})."
        elif event.kind == "roll" and "modifier" in details:
            purpose = "" if "table" in details else f" for {self._cards.get(faction, 'its card')}"
            total, change = modified(int(details["die"]), int(details["modifier"])), details["modifier"]
            text = (
                text.partition(", with a modifier")[0]
                + purpose
                + (f", which {change:+d} makes {total}." if change else ".")
            )
        elif event.kind == "roll" and "number" in details:
            text = text.replace(", needing", f" for {self._cards.get(faction, 'its card')}, needing")
        elif event.kind == "card":
            self._cards[faction] = names.describe_card(names.card(str(details["card"])))
        self.tell("news", text, hex_, faction=faction)

    def _place(self, place: str | None) -> str:
        if place and (place == "strategic warfare" or place.endswith(ZONE_BOXES)):
            return f"the {place.title()} Box"
        return locate(self.rules, place) if place else ""

    def _tell_marker(self, event: Event) -> None:
        faction, kind = str(event.details["faction"]), str(event.details["marker"]).title()
        if event.place:
            text = f"A {kind} marker is placed in {self._place(event.place)}."
        else:
            text = f"The {kind} marker in {self._place(event.origin)} is removed."
        self.tell("other", text, event.place or event.origin, [_change(event)], faction)

    def _tell_combat(self, event: Event) -> None:
        board, names = self._rules.board, self._names
        area = board.hexes[names.hex(str(event.place))].weather_area
        weather = Weather(board.turns[names.turn(self.turn)].weather[area])
        die, column, rolled = event.details["die"], event.details["column"], str(event.details["result"])
        result = result_after_weather(rolled, weather != Weather.CLEAR)
        outcome = result if result == rolled else f"{rolled}, cut to {result} by {weather.name.lower()}"
        attack = f"{_SIDES[self.phasing]} attacks {self._place(event.place)}{self.name_attackers()}"
        text = f"{attack} at {column} and rolls {die}: {outcome}. {result_meaning(result)}"
        combat = Combat([Roll(int(die))], result, result_meaning(result), str(column))
        self.tell("combat", _sentence(text), event.place, combat=combat)

    def _tell_change(self, event: Event) -> None:
        origin, place = _on_map(event.origin), _on_map(event.place)
        unit = self._names.counters.numbers[str(event.unit)]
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
        faction = self._factions.get(self._names.models[unit].nation) or self.phasing
        self.tell(kind, text, place or origin, [*map(_change, events)], faction, event=event)


def _on_map(place: str | None) -> str | None:
    return None if place in UNDRAWN else place


def _change(event: Event) -> Json:
    if event.kind == "marker":
        name = marker_name(
            str(event.details["marker"]), str(event.details["faction"]), str(event.place or event.origin)
        )
        return {"piece": name, "hex": event.place, "face": 0}
    return {"piece": event.unit, "hex": _on_map(event.place), "face": event.details["face"]}
