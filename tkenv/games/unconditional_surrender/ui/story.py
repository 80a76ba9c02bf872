"""The log. A combat's several events become one beat, and what follows from a deed joins its line."""

from collections.abc import Iterable

from tkenv.engine.events import Combat, Event, Roll
from tkenv.engine.words import listed
from tkenv.ui.narrator import Narrator, locate

from ..pack.ruleset import UnconditionalSurrender
from ..rules.modifiers import MOST
from .seas import zone_at
from .words import GROUND_FIGHTS, fight_words, meaning, reason_words

_SEQUELS = ("reduction", "loss", "retreat", "advance", "sorties", "control", "landing", "evacuation")
_MINOR = ("control", "fort", "assault", "supply")  # which are no headlines


class Story(Narrator):
    rules: UnconditionalSurrender

    def __init__(self, rules: UnconditionalSurrender, boxes: Iterable[str]) -> None:
        super().__init__(rules, boxes=boxes)
        self._modifiers: list[tuple[str, int]] = []  # of the die that is about to be told
        self._dice: list[tuple[Roll, int]] = []  # each with its final value
        self._pledges: list[str] = []
        self._marcher: str | None = None  # whose move the last line tells
        self._committing = False  # whether the last line tells what is committed to a combat
        self._fighting = False  # whether the last line tells a combat

    def turn_heading(self, event: Event) -> str | None:
        """The phases go round the factions, so only a new month and an Ally's operations open a turn."""
        turn, faction = str(event.details["turn"]), str(event.details["faction"])
        if turn != self.turn:
            return turn
        is_allied = event.details["segment"] == "actions" and faction != "axis"
        return f"{turn}: {faction.title()} operations" if is_allied else None

    def open_segment(self, event: Event) -> None:
        super().open_segment(event)
        self._marcher, self._fighting, segment = None, False, str(event.details["segment"])
        is_common = segment in ("weather", "strategic warfare", "victory check")
        self.untold_phase = segment.capitalize() if is_common else f"{self.phasing.title()} {segment}"

    def narrate(self, event: Event) -> None:
        details, told = event.details, len(self.beats)
        if event.kind == "modifier":
            self._modifiers.append((reason_words(str(details["reason"])), int(details["value"])))
        elif event.kind == "die":
            self._gather_die(event)
        elif event.kind == "pledge":
            self._tell_pledge(event)
        elif event.kind == "combat":
            self._tell_combat(event)
        else:
            super().narrate(event)
        if len(self.beats) > told:
            self._join(event)

    def _join(self, event: Event) -> None:
        beat, follows = self.beats[-1], event.kind in _SEQUELS and (self._fighting or bool(self._marcher))
        if event.kind == "marker" and (zone := zone_at(self.rules, event.place or "")):
            beat["text"] = f"{event.unit} is placed at sea, in {zone}."
        if event.kind == "move" and event.unit == self._marcher:
            beat["joins"] = f"Then {self.names.in_sentence(event.place or '')}."
        else:
            beat["joins"] = beat["text"] if follows or (event.kind == "commitment" and self._committing) else None
        self._committing = event.kind in ("pledge", "commitment")
        beat["kind"] = "other" if event.kind in _MINOR else beat["kind"]
        self._fighting = event.kind == "combat" or (self._fighting and follows)
        self._marcher = event.unit if event.kind in ("move", "rebase") else self._marcher if follows else None

    def _gather_die(self, event: Event) -> None:
        """Limits and halvings are told as what they took away, so that the sum is the final value."""
        die, final = int(event.details["die"]), int(event.details["final"])
        modifiers, halvings = [each for each in self._modifiers if each[1]], [r for r, n in self._modifiers if not n]
        if rest := final - die - sum(amount for _, amount in modifiers):
            limit = "never below 1" if final == 1 else f"at most {MOST} either way"
            modifiers.append((f"halved: {listed(halvings)}" if halvings else limit, rest))
        label = str(event.details["unit"] or str(event.details["faction"]).title())
        self._dice.append((Roll(die, 6, label, modifiers), final))
        self._modifiers = []

    def _tell_pledge(self, event: Event) -> None:
        faction = str(event.details["faction"]).title()
        self._pledges.append(f"{faction} {'will' if event.details['commits'] else 'will not'} commit")
        if len(self._pledges) == 2:
            self.tell("other", f"{listed(self._pledges)}.")
            self._pledges = []

    def _tell_combat(self, event: Event) -> None:
        (attack, ours), (defence, theirs) = self._dice
        fight, result = str(event.details["fight"]), str(event.details["result"])
        where = locate(self.rules, event.place) if event.place else event.details.get("zone")
        effect, attackers = meaning(self.rules, fight, result), listed([attack.label, *self.attackers])
        if fight == "strategic combat":
            deed = f"Strategic combat between the Axis and the {defence.label} faction"
        else:
            deed = f"{fight_words(fight)} with {attackers}{f' at {where}' if where else ''} against {defence.label}"
        is_silent = fight == "strategic combat" or (
            fight in GROUND_FIGHTS and result in ("AS", "NE")
        )  # no beat follows
        text = f"{deed}: {ours} to {theirs}, {result}." + f" {effect}" * is_silent
        self.tell("combat", text, event.place, combat=Combat([attack, defence], result, effect))
        self._dice, self.attackers = [], []
