"""The log. A combat's several events become one beat, and what follows from a deed joins its line."""

from dataclasses import replace

from tkenv.engine.events import HIDDEN, Event, EventType
from tkenv.ui.narrator import Narrator, locate

from ..pack.ruleset import SupremeCommander
from ..rules.events import show_combat, with_article
from ..rules.numbering import BOXES
from ..rules.terms import Kind
from .face_down import KnownCounters
from .words import PARTS, face_down_words

_SEQUELS = ("reduction", "loss", "remnant", "retreat", "advance", "landing", "display")
_IN_A_ROW = (
    "reveal",
    "patrol",
    "sortie",
    "return",
    "display",
    "declaration",
    "formation",
    "income",
)  # these share a line
_ALIKE = ("sortie", "return", "patrol", "voyage", "move")
_MINOR = ("declaration", "initiative", "torpedoes", "income")  # which are no headlines
_COMMON = {"strategic phase": "Strategic Phase", "final phase": "Final Phase", "set up": "Set-up"}
PHASES = {"follow up combat": "follow-up combat", "strategic phase": "strategic", "final phase": "final"}


class Story(Narrator):
    rules: SupremeCommander

    def __init__(self, rules: SupremeCommander) -> None:
        super().__init__(rules, boxes=BOXES)
        models = zip(rules.names.counters, rules.board.prints, strict=False)
        secretive = {name: rules.names.countries[each.nation] for name, each in models if each.kind >= Kind.FIGHTER}
        self.known = KnownCounters(rules.names.hexes, secretive)
        self._parts: tuple[list[tuple[str, int]], ...] = [], []  # of the strengths in the combat that is to be told
        self._last: Event | None = None  # that the last beat tells
        self._fighting = False  # whether the last line tells a combat

    def turn_heading(self, event: Event) -> str | None:
        """The two Allied factions share a turn."""
        turn, is_axis = str(event.details["turn"]), event.details["faction"] == "axis"
        is_new = (turn, is_axis) != (self.turn, self.phasing == "axis")
        return f"{turn}: {'Axis' if is_axis else 'Allied'} turn" if is_new else None

    def open_segment(self, event: Event) -> None:
        super().open_segment(event)
        self._last, self._fighting, segment = None, False, str(event.details["segment"])
        self.untold_phase = _COMMON.get(segment, f"{self.phasing.title()} {PHASES.get(segment, segment)}")

    def narrate(self, event: Event) -> None:
        details, told = event.details, len(self.beats)
        if event.kind == "strength":
            self._parts[int(details["role"])].append((PARTS[str(details["reason"])], int(details["value"])))
        elif event.kind == "combat":
            self._tell_combat(event)
        else:
            super().narrate(event)
        if len(self.beats) > told:
            self._join(event)

    def _sentence(self, event: Event, declared: EventType) -> str:
        details = {part: with_article(each) if isinstance(each, str) else each for part, each in event.details.items()}
        if event.unit == HIDDEN:
            event = replace(event, unit=face_down_words(str(event.details["country"])))
        return super()._sentence(replace(event, details=details), declared)

    def _join(self, event: Event) -> None:
        beat, last = self.beats[-1], self._last or Event("")
        follows = self._fighting and event.kind in _SEQUELS
        if event.kind == last.kind in ("move", "retreat", "advance") and event.unit == last.unit:
            beat["joins"] = f"Then {self.names.in_sentence(event.place or '')}."
        elif event.kind == "arrival" and last.kind == "purchase" and self.is_drawn(event.place):
            beat["joins"] = f"It is placed in {locate(self.rules, event.place or '')}."
        elif event.kind == last.kind == "display" and beat["text"] == self.beats[-2]["text"]:
            beat["joins"] = " "  # the line has said it for all of them
        elif (event.kind, event.origin, event.place) == (last.kind, last.origin, last.place) and event.kind in _ALIKE:
            beat["joins"] = f"So does {'a face-down counter' if event.unit == HIDDEN else event.unit}."
        elif event.kind == "formation" and last.kind == "display" and event.origin == event.place:
            beat["joins"] = f"{event.unit} is now at full strength."
        elif follows or (event.kind == last.kind in _IN_A_ROW) or (event.kind, last.kind) == ("display", "formation"):
            beat["joins"] = beat["text"]
        if event.details.get("side") == "allies" and beat["faction"] == "axis":
            beat["faction"] = "soviet" if event.details["country"] == "USSR" else self.rules.info.factions[1]
        elif event.details.get("side") == "axis":
            beat["faction"] = "axis"
        beat["kind"] = "other" if event.kind in _MINOR else beat["kind"]
        self._fighting = bool(beat["combat"]) or follows or (self._fighting and event.kind == "control")
        self._last = event

    def _tell_combat(self, event: Event) -> None:
        combat, parts = show_combat(event), self._parts
        ours, theirs = (sum(amount for _, amount in side) for side in parts)
        attack, defence = (", ".join(f"{why} {amount:+d}" for why, amount in side) for side in parts)
        meaning = f"{combat.meaning} Attack {ours}: {attack}. Defence {theirs}: {defence}."
        origin = self.names.in_sentence(event.origin) if event.origin else "the air"
        roll = combat.rolls[0]
        die = " ".join([str(roll.die), *(f"{amount:+d} for {why}" for why, amount in roll.modifiers)])
        text = (
            f"Attack on {locate(self.rules, event.place or '')} from {origin}{self.name_attackers()}, "
            f"{ours} against {theirs}, rolls {die}: {combat.result}."
        )
        self.tell("combat", text, event.place, combat=combat._replace(meaning=meaning))
        self._parts = [], []
