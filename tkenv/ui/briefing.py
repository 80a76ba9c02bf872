"""A decision in words, for a language model: the goal, the choices, and the pieces nearest to them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tkenv.play.answers import name_of
from tkenv.play.game import View
from tkenv.ui.presenter import presenter_for

MOST_CHARACTERS = 3990
# The most that each part may take. The pieces get what the others leave.
SITUATION, GOALS, CHOICES, STANDING = 700, 550, 1700, 400
_COMPASS = ("E", "NE", "N", "NW", "W", "SW", "S", "SE")


def brief(view: View) -> str:
    return _Briefing(view).text()


def _within(lines: Iterable[str], room: int, count: int, separator: str = "\n") -> str:
    """The first of `count` lines that fit, and how many are left out."""
    kept, room = [], room - len(f"{separator}(and {count} more)")
    for line in lines:
        if (room := room - len(line) - len(separator)) < 0:
            break
        kept.append(line)
    return separator.join(kept + [f"(and {count - len(kept)} more)"] * (len(kept) < count))


class _Briefing:
    def __init__(self, view: View) -> None:
        self.view, self.presenter, self.rules = view, presenter_for(view), view._rules
        self.chart, self.sides = self.presenter.map_info(), dict(zip(view.factions, self.rules.sides, strict=True))
        self.stacks: dict[str, list[tuple[str, str]]] = defaultdict(list)  # each piece's faction and label
        position = self.presenter.position(view)
        owners = {piece.name: piece.faction for piece in self.rules.scene(view._state, view.faction).pieces}
        for name, at in position.items():
            printed = self.chart["pieces"].get(name) or self.chart["pieces"][name.partition("@")[0]]
            self.stacks[at["hex"]].append((owners.get(name, printed["faction"]), printed["faces"][at["face"]]["label"]))
        self.legal, places = view.legal_actions(), {name: at["hex"] for name, at in position.items()}
        picked = (each.hex or places.get(each.unit or "") for each in map(view.action, self.legal))
        self.places = dict(zip(self.legal, picked, strict=True))
        self.centre = self.presenter.place_in_question(view) if self.legal else None
        ours = (at for at, stack in self.stacks.items() if stack[0][0] == view.faction)
        foci = [self.centre] if self.centre else [*filter(None, self.places.values())] or [*ours]
        self.foci = [self.rules.names.hex(at) for at in dict.fromkeys(foci) if at in self.rules.names.hexes][:40]

    def text(self) -> str:
        goals, standing = self.presenter.goals, list(self._standing())
        first = [" ".join(self._situation())[:SITUATION], "Goal: " + _within(goals, GOALS, len(goals), " ")]
        first += ["Standing: " + _within(standing, STANDING, len(standing), " ")] * bool(standing)
        last = self._decision()
        heading = f"Pieces, the nearest{f' to {self.centre}' if self.centre else ''} first:"
        room = MOST_CHARACTERS - len("\n\n".join([*first, heading, last])) - 1
        pieces = _within(map(self._stack, sorted(self.stacks, key=self._distance)), room, len(self.stacks))
        return "\n\n".join([*first, f"{heading}\n{pieces}", last])[:MOST_CHARACTERS]

    def _situation(self) -> Iterator[str]:
        view, status = self.view, self.presenter.status(self.view)
        yield f"You play the {view.faction.title()} faction in {view.info.title[:100]}, a hex wargame."
        yield f"It is {view.turn}, turn {status['turn_number']} of {status['turns']}:"
        yield f"{view.phasing.title()} {view.segment}."
        yield f"Your margin is {view.score * self.sides[view.faction] + 0:+g} ({status['score_note']})."
        for name, fact in (("Weather", status["weather"]), *status["facts"]):
            if fact:
                yield f"{name}: {fact}."

    def _standing(self) -> Iterator[str]:
        """The objectives, the nearest first."""
        lines = [(line, each) for each in self.presenter.standing(self.view) for line in each.get("lines", ())]
        for line, section in sorted(lines, key=lambda each: self._distance(each[0]["hex"])):
            where = f" ({line['hex']}{self._bearing(line['hex'])})" if line["hex"] else ""
            yield f"[{section['heading']}] {line['label']}{where}, {line['note']}."

    def _decision(self) -> str:
        view = self.view
        if not self.legal:
            return self.presenter.status(view)["result"] or f"The {str(view.to_move).title()} faction decides now."
        order = sorted(self.legal, key=lambda action: self._distance(self.places[action], elsewhere=-1))
        warnings = self.presenter.warnings(view)
        for line in (
            lambda action: self._choice(action, warnings.get(action, ())),
            lambda action: f"{name_of(view, action)}: {view.describe(action)}",
        ):
            if not (choices := _within(map(line, order), CHOICES, len(order))).endswith(" more)"):
                ask = "Answer with the name before one of the colons."
                break
        else:
            choices = _within((name_of(view, action) for action in order), CHOICES, len(order), ", ")
            ask = "Answer with one of these names."
        return f"Decision: {view.prompt[:400]}\n{choices}\n{ask}"

    def _choice(self, action: int, warnings: Iterable[str]) -> str:
        place, about = self.places[action], ""
        if place and place in self.rules.names.hexes:
            terrain = self.chart["hexes"][place]["label"].partition(": ")[2]
            about = f" [{terrain if self.view.action(action).hex else place}{self._bearing(place)}]"
        remarks = (*self.presenter.remarks(self.view, action), *warnings)
        return " ".join([f"{name_of(self.view, action)}: {self.view.describe(action)}{about}.", *remarks])

    def _stack(self, place: str) -> str:
        by_owner = defaultdict(list)
        for faction, label in self.stacks[place]:
            side = self.sides.get(faction, 0) * self.sides[self.view.faction]
            by_owner["yours" if faction == self.view.faction else ("neutral", "allied", "enemy")[side]].append(label)
        held = " ".join(f"{owner.capitalize()}: {'; '.join(labels)}." for owner, labels in by_owner.items())
        return f"{self.chart['hexes'][place]['label']}{self._bearing(place)}. {held}"

    def _distance(self, place: str | None, elsewhere: float = math.inf) -> float:
        if not place or place not in self.rules.names.hexes:
            return elsewhere
        here = self.rules.names.hex(place)
        return min((self.rules.hexmap.grid.distance(here, focus) for focus in self.foci), default=0)

    def _bearing(self, place: str) -> str:
        """From the hex that the decision is about, as in ", 3 NE"."""
        if not self.centre or place == self.centre or place not in self.rules.names.hexes:
            return ""
        (x, y), (east, north) = (self.rules.hexmap.grid.centre(self.rules.names.hex(at)) for at in (self.centre, place))
        return f", {self._distance(place)} {_COMPASS[round(math.atan2(north - y, east - x) * 4 / math.pi)]}"
